import { RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import type { CellCache, FreeMove } from "../../query/free-move.js";
import type { SpatialQuery } from "../../query/spatial-query.js";
import { ID_MASK } from "../cell-collider.js";
import type { CellSpace } from "../cell-space.js";
import { clamp } from "../compare.js";
import type { ChunkStore } from "../store/chunk-store.js";
import { isLoadedAir, ROUNDING } from "./is-air.js";

/** A move that spans more cells than this is left to the sweeps. */
const MAX_SWEPT_CELLS = 128;

/** `Capabilities.allowsFreeMove`: the box's path is air, and it ends on a full cell or on none. */
export function allowsFreeMove(source: SpatialQuery, space: CellSpace, move: FreeMove, cache: CellCache): boolean {
  const { origin, cellsPerUnit: scale, reach } = space.lattice;
  const { path } = move;
  // Further out, cells are no longer small integers.
  if ((move.tolerance + reach * RELATIVE_TOLERANCE) * (scale.x + scale.y) > 1 / 1024) return false;
  const inset = move.tolerance / 2 - reach * ROUNDING;
  const fromX = Math.floor((path.minX + inset - origin.x) * scale.x);
  const fromY = Math.floor((path.minY + inset - origin.y) * scale.y);
  const fromZ = Math.floor((path.minZ + inset - origin.z) * scale.z);
  const toX = Math.floor((path.maxX - inset - origin.x) * scale.x) + 1;
  const toY = Math.floor((path.maxY - inset - origin.y) * scale.y) + 1;
  const toZ = Math.floor((path.maxZ - inset - origin.z) * scale.z) + 1;
  const volume = (toX - fromX) * (toY - fromY) * (toZ - fromZ);
  if (!(volume > 0 && volume <= MAX_SWEPT_CELLS)) return false;
  if (!isClear(space.store, cache, fromX | 0, fromY | 0, fromZ | 0, toX | 0, toY | 0, toZ | 0)) return false;
  return move.up === 0 || findFloor(source, space, move, cache, move.up > 0 ? (fromY - 1) | 0 : toY | 0);
}

/** `isLoadedAir`, unless the answer is known. If true, `cache` is up to date. */
function isClear(
  store: ChunkStore,
  cache: CellCache,
  fromX: number,
  fromY: number,
  fromZ: number,
  toX: number,
  toY: number,
  toZ: number,
): boolean {
  const isCurrent = cache.store === store && cache.changes === store.changes;
  const startsWithin = fromX >= cache.fromX && fromY >= cache.fromY && fromZ >= cache.fromZ;
  if (isCurrent && startsWithin && toX <= cache.toX && toY <= cache.toY && toZ <= cache.toZ) return true;
  if (!isLoadedAir(store, fromX, fromY, fromZ, toX, toY, toZ)) return false;
  if (!isCurrent) cache.floorValue = 0;
  cache.store = store;
  cache.changes = store.changes;
  cache.fromX = fromX;
  cache.fromY = fromY;
  cache.fromZ = fromZ;
  cache.toX = toX;
  cache.toY = toY;
  cache.toZ = toZ;
  return true;
}

/** The first cell of layer `y` under the box wins, as in a sweep. False if it is not sure which, or whether any. */
function findFloor(
  source: SpatialQuery,
  { lattice, store, kinds }: CellSpace,
  move: FreeMove,
  cache: CellCache,
  y: number,
): boolean {
  const { origin, size, cellsPerUnit: scale, flat } = lattice;
  const { end, cell, point, tolerance, up } = move;
  const height = origin.y + (up > 0 ? y + 1 : y) * size.y;
  const gap = Math.abs((up > 0 ? end.minY : end.maxY) - height);
  if (gap > tolerance) return gap > move.margin;
  // Less overlap than this may be a mere touch or a corner, which only a sweep can tell.
  const sure = 4 * tolerance;
  const minX = Math.floor((end.minX - origin.x) * scale.x) | 0;
  const minZ = Math.floor((end.minZ - origin.z) * scale.z) | 0;
  const maxX = Math.floor((end.maxX - origin.x) * scale.x) | 0;
  const maxZ = Math.floor((end.maxZ - origin.z) * scale.z) | 0;
  for (let z = minZ; z <= maxZ; z++) {
    for (let x = minX; x <= maxX; x++) {
      const isKnown = x === cache.floorX && y === cache.floorY && z === cache.floorZ && cache.floorValue !== 0;
      const value = isKnown ? cache.floorValue : store.get(x, y, z);
      if (value === 0) continue;
      cache.floorX = x;
      cache.floorY = y;
      cache.floorZ = z;
      cache.floorValue = value;
      const collider = kinds.colliderOf(value);
      if (!collider.plain || (collider.layers & move.mask) === 0) return false;
      const left = origin.x + x * size.x;
      const right = origin.x + (x + 1) * size.x;
      const back = origin.z + z * size.z;
      const front = origin.z + (z + 1) * size.z;
      if (end.maxX - left < sure || right - end.minX < sure) return false;
      if (!flat && (end.maxZ - back < sure || front - end.minZ < sure)) return false;
      if (move.floor !== null) return false;
      move.floor = source;
      move.id = value & ID_MASK;
      cell.x = x;
      cell.y = y;
      cell.z = z;
      point.x = clamp(left / 2 + right / 2, end.minX, end.maxX);
      point.y = height;
      point.z = clamp(back / 2 + front / 2, end.minZ, end.maxZ);
      return true;
    }
  }
  return true;
}
