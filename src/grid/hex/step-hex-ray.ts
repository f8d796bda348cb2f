import type { CellSpace } from "../../cells/cell-space.js";
import { type CellRay, MAX_CELL_STEPS, NEAR } from "../../cells/fast/cell-ray.js";
import { DONE, GO_ON, ON_FACE, UNSURE } from "../../cells/fast/outcome.js";
import { TILE_SHIFT } from "../../cells/fast/step-tile-ray.js";
import { MAX_CELL } from "../../cells/lattice.js";
import { type Chunk, indexInChunk } from "../../cells/store/chunk.js";
import { NO_DATA } from "../../cells/store/packed-cells.js";
import { Point } from "../../geometry/point.js";
import { Pool } from "../../internal/pool.js";
import type { Search } from "../../query/search/search.js";
import { MEETS } from "./hex-shape.js";
import type { HexSpace } from "./hex-space.js";
import { offerHex } from "./offer-hex.js";

/** A chunk that is not there counts as this many cells, since the tree would pass many at once. */
const LEAP_COST = 2048;

// For each side that the ray can leave by: how far to the left of the centre its ends are, and how far on the next
// centre is.
const LOW = 0;
const HIGH = 1;
const GAIN = 2;
const EXIT_STRIDE = 3;
// A filter may start another query.
const exitTables = /* @__PURE__ */ new Pool(() => new Float64Array(3 * EXIT_STRIDE));

// Only used between calls of the filter.
const cell = /* @__PURE__ */ new Point();
const way = /* @__PURE__ */ new Point();

/**
 * The `RayLoop` of staggered cells. A ray leaves every cell by one of the same three sides, or two of a diamond. Which
 * one goes by how far to the left of the cell's centre it passes, which changes by a constant at each kind of step.
 */
export function stepHexRay(cells: CellSpace, ray: CellRay, search: Search | null): number {
  const space = cells as HexSpace;
  const { layout, store, lattice } = space;
  const { start, direction, length } = ray;
  const near = lattice.reach * NEAR * MAX_CELL_STEPS + 64 * ray.tolerance;
  layout.locate(start, cell);
  // This also refuses a start that is not finite.
  if (space.hasStrayShapes || !(Math.abs(cell.x) + Math.abs(cell.y) < MAX_CELL / 2)) return UNSURE;
  let x = cell.x | 0;
  let y = cell.y | 0;
  const shape = space.shapeAt(x, y, ray);
  shape.margin = near;
  if (!shape.holds(start)) return UNSURE;

  const { center, corners, half } = shape;
  const { halfSteps, sides } = layout;
  const wayX = direction.x / length;
  const wayY = direction.y / length;
  const first = shape.firstSideFacing(direction);
  const exits = exitTables.at(search === null ? 0 : search.depth);
  for (let exit = 0, side = first; exit < 3; exit++, side++) {
    const from = corners[side];
    const to = corners[side + 1];
    exits[EXIT_STRIDE * exit + LOW] = wayX * from.y - wayY * from.x;
    exits[EXIT_STRIDE * exit + HIGH] = wayX * to.y - wayY * to.x;
    exits[EXIT_STRIDE * exit + GAIN] = wayX * (from.x + to.x) + wayY * (from.y + to.y);
  }
  const secondFrom = exits[HIGH];
  const thirdFrom = sides === 4 ? Infinity : exits[EXIT_STRIDE + HIGH];
  let left = wayX * (start.y - center.y) - wayY * (start.x - center.x);
  // No part of the cell is nearer than this.
  let passed = wayX * (center.x - start.x) + wayY * (center.y - start.y);
  passed -= Math.abs(wayX) * half.x + Math.abs(wayY) * half.y + near;
  // The cell is also counted in the layout's half steps.
  const shiftY = +layout.inColumns;
  const shiftX = 1 - shiftY;
  let stepsX = (x << shiftX) | (layout.shiftOf(x, y) & shiftX);
  let stepsY = (y << shiftY) | (layout.shiftOf(x, y) & shiftY);

  for (let budget = MAX_CELL_STEPS; budget > 0; ) {
    const chunkX = x >> TILE_SHIFT;
    const chunkY = y >> TILE_SHIFT;
    const chunk = store.table.find(chunkX, chunkY, 0);
    if (chunk === null && hasLeft(space, direction, x, y)) return DONE;
    const data = chunk === null ? NO_DATA : chunk.data;
    const solidStart = chunk === null ? 0 : chunk.solidStart;
    const bits = chunk === null ? 0 : chunk.solidBits;
    const air = chunk === null ? 0 : chunk.solidAir;
    if (chunk === null) budget -= LEAP_COST;
    do {
      const index = indexInChunk(x, y, 0, TILE_SHIFT);
      const bit = Math.imul(index, bits);
      if (((data[solidStart + (bit >> 5)] >> bit) & ~(-1 << bits)) !== air) {
        const outcome = meet(space, ray, search, x, y, (chunk as Chunk).valueAt(index));
        if (outcome !== GO_ON) return outcome;
      }
      const exit = +(left >= secondFrom) + +(left >= thirdFrom);
      const side = first + exit;
      const low = exits[EXIT_STRIDE * exit + LOW];
      const high = exits[EXIT_STRIDE * exit + HIGH];
      // Through a corner, as between the centres of cells, it touches all the cells there.
      if (left - low < near && !isCornerClear(space, search ?? ray, x, y, side)) return UNSURE;
      if (high - left < near && !isCornerClear(space, search ?? ray, x, y, side + 1)) return UNSURE;
      passed += exits[EXIT_STRIDE * exit + GAIN];
      if (passed > ray.limit) return DONE;
      left -= low + high;
      stepsX = (stepsX + halfSteps[2 * side]) | 0;
      stepsY = (stepsY + halfSteps[2 * side + 1]) | 0;
      x = stepsX >> shiftX;
      y = stepsY >> shiftY;
      budget--;
    } while (x >> TILE_SHIFT === chunkX && y >> TILE_SHIFT === chunkY);
  }
  return UNSURE;
}

/** Takes a cell that is not air. */
function meet(space: HexSpace, ray: CellRay, search: Search | null, x: number, y: number, value: number): number {
  const { layers, plain } = space.kinds.colliderOf(value);
  if ((layers & ray.mask) === 0) return GO_ON;
  if (search !== null) {
    offerHex(space, search, x, y, value);
    ray.limit = search.limit;
    return GO_ON;
  }
  const { start, direction, length, contact } = ray;
  way.x = direction.x / length;
  way.y = direction.y / length;
  if (!plain || space.shapeAt(x, y, ray).enter(start, way, contact) !== MEETS) return UNSURE;
  if (contact.distance > ray.limit) return DONE;
  return ray.keep(x, y, 0, value) ? ON_FACE : GO_ON;
}

/** Whether none of the other cells at a corner of this one is on a layer of the mask. */
function isCornerClear(
  space: HexSpace,
  { mask }: { readonly mask: number },
  x: number,
  y: number,
  corner: number,
): boolean {
  const { layout, store, kinds } = space;
  const steps = layout.neighbors[layout.parityOf(x, y)];
  for (let step = (corner - 1) * layout.sideStride; step <= corner * layout.sideStride; step += 2) {
    const at = (step + steps.length) % steps.length;
    const value = store.get(x + steps[at], y + steps[at + 1], 0);
    if (value !== 0 && (kinds.colliderOf(value).layers & mask) !== 0) return false;
  }
  return true;
}

/** Whether the ray is past all the cells. The stagger can take it back by a cell or two. */
function hasLeft({ store }: HexSpace, direction: Point, x: number, y: number): boolean {
  const bounds = store.tree.root?.bounds;
  if (bounds === undefined) return true;
  const isPastX = direction.x < 0 ? x < bounds.minX - 2 : x > bounds.maxX + 1;
  return isPastX || (direction.y < 0 ? y < bounds.minY - 2 : y > bounds.maxY + 1);
}
