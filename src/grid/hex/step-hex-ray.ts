import type { CellSpace } from "../../cells/cell-space.js";
import { type CellRay, MAX_CELL_STEPS, NEAR } from "../../cells/fast/cell-ray.js";
import { DONE, GO_ON, ON_FACE, UNSURE } from "../../cells/fast/outcome.js";
import { TILE_SHIFT } from "../../cells/fast/step-tile-ray.js";
import { MAX_CELL } from "../../cells/lattice.js";
import { indexInChunk } from "../../cells/store/chunk.js";
import { Point } from "../../geometry/point.js";
import type { Search } from "../../query/search/search.js";
import { MEETS } from "./hex-shape.js";
import type { HexSpace } from "./hex-space.js";
import { offerHex } from "./offer-hex.js";

/** A step through a chunk that is not there counts as this many, since the tree would pass many at once. */
const EMPTY_COST = 64;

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

  const { center, corners, normals, sides, half } = shape;
  const wayX = direction.x / length;
  const wayY = direction.y / length;
  let first = 0;
  while (!(normals[first].dot(direction) > 0 && normals[first + sides - 1].dot(direction) <= 0)) first++;
  // How far to the left of the centre the corners of those sides lie, and how far ahead.
  const left0 = wayX * corners[first].y - wayY * corners[first].x;
  const left1 = wayX * corners[first + 1].y - wayY * corners[first + 1].x;
  const left2 = wayX * corners[first + 2].y - wayY * corners[first + 2].x;
  const ahead0 = wayX * corners[first].x + wayY * corners[first].y;
  const ahead1 = wayX * corners[first + 1].x + wayY * corners[first + 1].y;
  const ahead2 = wayX * corners[first + 2].x + wayY * corners[first + 2].y;
  let left = wayX * (start.y - center.y) - wayY * (start.x - center.x);
  // No part of the cell is nearer than this.
  let passed = wayX * (center.x - start.x) + wayY * (center.y - start.y);
  passed -= Math.abs(wayX) * half.x + Math.abs(wayY) * half.y + near;
  let chunkX = x >> TILE_SHIFT;
  let chunkY = y >> TILE_SHIFT;
  let chunk = store.table.find(chunkX, chunkY, 0);

  for (let budget = MAX_CELL_STEPS; budget > 0; budget--) {
    if (chunk === null) {
      if (hasLeft(space, direction, x, y)) return DONE;
      budget -= EMPTY_COST;
    } else {
      const value = chunk.valueAt(indexInChunk(x, y, 0, TILE_SHIFT));
      const outcome = value === 0 ? GO_ON : meet(space, ray, search, x, y, value);
      if (outcome !== GO_ON) return outcome;
    }

    let side = first;
    let low = left0;
    let high = left1;
    if (left < left1) {
      passed += ahead0 + ahead1;
    } else if (left < left2 || sides === 4) {
      side += 1;
      low = left1;
      high = left2;
      passed += ahead1 + ahead2;
    } else {
      side += 2;
      low = left2;
      high = -left0;
      passed += ahead2 - ahead0;
    }
    // Through a corner, as between the centres of cells, it touches all the cells there.
    if (left - low < near && !isCornerClear(space, search ?? ray, x, y, side)) return UNSURE;
    if (high - left < near && !isCornerClear(space, search ?? ray, x, y, side + 1)) return UNSURE;
    if (passed > ray.limit) return DONE;
    left -= low + high;
    const steps = layout.neighbors[layout.parityOf(x, y)];
    const at = (side < sides ? side : side - sides) * layout.sideStride;
    x += steps[at];
    y += steps[at + 1];
    if (x >> TILE_SHIFT === chunkX && y >> TILE_SHIFT === chunkY) continue;
    chunkX = x >> TILE_SHIFT;
    chunkY = y >> TILE_SHIFT;
    chunk = store.table.find(chunkX, chunkY, 0);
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
