import { RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { refuseLookAlike } from "../../query/input/look-alikes.js";
import type { AnyShape } from "../../query/input/shape-checks.js";
import { type CellList, type Matches, rowsOfMatches } from "../../query/results/lists.js";
import type { SpatialQuery } from "../../query/spatial-query.js";
import type { Frustum, QueryOptions, Shape } from "../../query/types.js";
import { ID_MASK } from "../cell-collider.js";
import type { CellSpace } from "../cell-space.js";
import { type Chunk, indexInChunk } from "../store/chunk.js";
import { directMask } from "./direct.js";
import { ROUNDING } from "./is-air.js";
import { TILE_SHIFT } from "./step-tile-ray.js";

/** Past this many tiles, skipping air a word at a time repays a search. */
const MAX_TILES = 36;

/** `overlap` of a small box with full tiles, without a search: see direct.ts. False if it takes one after all. */
export function overlapDirectly(
  source: SpatialQuery,
  { lattice, store, kinds }: CellSpace,
  asked: Shape | Frustum,
  options: QueryOptions | undefined,
  out: Matches,
): boolean {
  const shape = asked as AnyShape & Frustum & { min?: { buttons?: unknown }; max?: { buttons?: unknown } };
  // The rest of the look-ups then see only one or two kinds of object, which makes them several times as fast.
  const isRect = shape?.width !== undefined;
  if (!isRect && shape?.min === undefined) return false;
  const { min, max } = shape;
  if (shape.radius !== undefined || shape.points !== undefined || shape.planes !== undefined) return false;
  const mask = options?.filter === undefined ? directMask(options, undefined) : 0;
  let minX = 0;
  let minY = 0;
  let maxX = 0;
  let maxY = 0;
  if (isRect) {
    const { x, y, width, height } = shape;
    if (typeof x !== "number" || typeof y !== "number" || typeof width !== "number" || typeof height !== "number")
      return false;
    if (min !== undefined || !(width >= 0 && height >= 0)) return false;
    if (shape.constructor !== Object) refuseLookAlike(shape, "shape");
    minX = x;
    minY = y;
    maxX = x + width;
    maxY = y + height;
  } else {
    if (!(min && max) || min.buttons !== undefined || max.buttons !== undefined) return false;
    const { x: left, y: bottom } = min;
    const { x: right, y: top } = max;
    if (typeof left !== "number" || typeof bottom !== "number" || typeof right !== "number" || typeof top !== "number")
      return false;
    minX = left;
    minY = bottom;
    maxX = right;
    maxY = top;
  }

  const { origin, size, cellsPerUnit: scale, reach } = lattice;
  // One to four times the search's tolerance. Near that depth, only the search can tell a touch from an overlap.
  const most = (Math.abs(minX) + Math.abs(minY) + Math.abs(maxX) + Math.abs(maxY)) * RELATIVE_TOLERANCE;
  const inset = most / 8 - reach * ROUNDING;
  const fromX = Math.floor((minX + inset - origin.x) * scale.x);
  const fromY = Math.floor((minY + inset - origin.y) * scale.y);
  const lastX = Math.floor((maxX - inset - origin.x) * scale.x);
  const lastY = Math.floor((maxY - inset - origin.y) * scale.y);
  const isSmall = (lastX - fromX + 2) * (lastY - fromY + 2) <= MAX_TILES && minX <= maxX && minY <= maxY;
  // Further out, tiles are no longer small integers. This also refuses what is not finite.
  if (!(mask !== 0 && isSmall && (most + reach * RELATIVE_TOLERANCE) * (scale.x + scale.y) < 1 / 1024)) return false;

  const list: CellList = rowsOfMatches(out);
  list.clear();
  let chunk: Chunk | null = null;
  const isOneChunk = ((fromX ^ lastX) | (fromY ^ lastY)) >> TILE_SHIFT === 0;
  if (isOneChunk) chunk = store.table.find(fromX >> TILE_SHIFT, fromY >> TILE_SHIFT, 0);
  for (let y = fromY | 0; y <= (lastY | 0); y++) {
    for (let x = fromX | 0; x <= (lastX | 0); x++) {
      const value = chunk === null ? store.get(x, y, 0) : chunk.valueAt(indexInChunk(x, y, 0, TILE_SHIFT));
      if (value === 0) continue;
      const collider = kinds.colliderOf(value);
      if ((collider.layers & mask) === 0) continue;
      const isWellInX = maxX - (origin.x + x * size.x) > 2 * most && origin.x + (x + 1) * size.x - minX > 2 * most;
      const isWellInY = maxY - (origin.y + y * size.y) > 2 * most && origin.y + (y + 1) * size.y - minY > 2 * most;
      if (!(isWellInX && isWellInY && collider.parts === null)) return false;
      list.addUnmoved(source, value & ID_MASK, x, y, 0);
    }
  }
  return true;
}
