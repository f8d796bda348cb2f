import type { Search } from "../../query/search/search.js";
import { NO_AXIS, Y } from "../axes.js";
import type { CellSpace } from "../cell-space.js";
import { larger, smaller } from "../compare.js";
import { type Chunk, indexInChunk } from "../store/chunk.js";
import { NO_DATA } from "../store/packed-cells.js";
import { type CellRay, MAX_CELL_STEPS, NEAR } from "./cell-ray.js";
import { DONE, GO_ON, UNSURE } from "./outcome.js";

export const TILE_SHIFT = 5;
const LAST = (1 << TILE_SHIFT) - 1;
/** A leap over a chunk that is not there counts as this many cells, since the tree would pass many at once. */
const LEAP_COST = 256;
/** 2^28: the most that the error term changes in a step. */
const TICKS = 268_435_456;
/** Above what it can lose to rounding within a chunk, which is a tick at each step. */
const ROUNDED_TICKS = 80;
/** The steps left in a chunk have a byte for each axis, whose top bit is set once they have run out. */
const OUTSIDE = 0x80_80;

/**
 * The `RayLoop` of tiles: the traversal of Amanatides and Woo, with a whole error term as in Bresenham's, whose sign
 * picks the axis without a branch. The ray is mirrored to climb on both axes, cell `x` here being cell `x ^ mirrorX`
 * of the grid.
 */
export function stepTileRay(space: CellSpace, ray: CellRay, search: Search | null): number {
  const { lattice, store } = space;
  const { origin, cellsPerUnit: scale } = lattice;
  const { start, direction } = ray;
  const mirrorX = 0 - +(direction.x < 0);
  const mirrorY = 0 - +(direction.y < 0);
  // In cells.
  const fromX = (start.x - origin.x) * scale.x * (mirrorX | 1);
  const fromY = (start.y - origin.y) * scale.y * (mirrorY | 1);
  const speedX = Math.abs(direction.x) * scale.x;
  const speedY = Math.abs(direction.y) * scale.y;
  let x = Math.floor(fromX) | 0;
  let y = Math.floor(fromY) | 0;
  const near = (lattice.reach * NEAR * MAX_CELL_STEPS + 4 * ray.tolerance) * (scale.x + scale.y);
  // This also refuses a start that is not finite.
  if (!(Math.abs(fromX - x - 0.5) < 0.5 - near && Math.abs(fromY - y - 0.5) < 0.5 - near)) return UNSURE;
  const ticks = TICKS / (speedX + speedY);
  const stepX = (speedY * ticks) | 0;
  const stepY = (speedX * ticks) | 0;
  const slack = (2 * TICKS * near + ROUNDED_TICKS) | 0;
  let crossed = NO_AXIS;

  for (let budget = MAX_CELL_STEPS; budget > 0; budget -= 2 * LAST + 2) {
    // An endless ray along an axis makes NaN here, which `smaller` drops.
    const reach = ray.limit / ray.length;
    const lastX = Math.floor(smaller(fromX + speedX * reach + near, x + LAST)) | 0;
    const lastY = Math.floor(smaller(fromY + speedY * reach + near, y + LAST)) | 0;
    if (x > lastX || y > lastY) return DONE;
    const stopX = (lastX + (((x | LAST) - lastX) & (((x | LAST) - lastX) >> 31))) | 0;
    const stopY = (lastY + (((y | LAST) - lastY) & (((y | LAST) - lastY) >> 31))) | 0;
    const chunk = store.table.find((x ^ mirrorX) >> TILE_SHIFT, (y ^ mirrorY) >> TILE_SHIFT, 0);
    let data: Int32Array = NO_DATA;
    let bits = 0;
    let air = 0;
    let bit = 0;
    if (chunk === null) {
      const bounds = store.tree.root?.bounds;
      if (
        bounds === undefined ||
        x > (mirrorX ? ~bounds.minX : bounds.maxX) ||
        y > (mirrorY ? ~bounds.minY : bounds.maxY)
      )
        return DONE;
      // To a little before it leaves the chunk.
      const time = Math.min((stopX + 1 - fromX) / speedX, (stopY + 1 - fromY) / speedY);
      x = larger(x, Math.floor(fromX + speedX * time - 0.25)) | 0;
      y = larger(y, Math.floor(fromY + speedY * time - 0.25)) | 0;
      budget -= LEAP_COST;
    } else {
      data = chunk.data;
      bits = chunk.solidBits;
      air = chunk.solidAir;
      bit = ((chunk.solidStart << 5) + Math.imul(indexInChunk(x ^ mirrorX, y ^ mirrorY, 0, TILE_SHIFT), bits)) | 0;
    }
    const cellMask = (1 << bits) - 1;
    const strideX = Math.imul(bits, mirrorX | 1);
    const strideY = Math.imul(bits << TILE_SHIFT, mirrorY | 1);
    let place = (x - stopX + 127) | ((y - stopY + 127) << 8);
    // Below zero, the ray passes under the cell's far corner.
    let error = (((x + 1 - fromX) * speedY - (y + 1 - fromY) * speedX) * ticks) | 0;

    for (let isTaken = false; ; isTaken = true) {
      // A call in this loop would keep its variables out of the registers.
      while ((isTaken || ((data[bit >> 5] >> bit) & cellMask) === air) && (error + slack) >>> 0 >= (slack << 1) >>> 0) {
        const alongX = error >> 31;
        error = (error - stepY + ((stepX + stepY) & alongX)) | 0;
        bit = (bit + strideY + ((strideX - strideY) & alongX)) | 0;
        crossed = (Y + alongX) | 0;
        place = (place + 256 - (255 & alongX)) | 0;
        isTaken = false;
        if ((place & OUTSIDE) !== 0) break;
      }
      if (isTaken || (place & OUTSIDE) !== 0 || ((data[bit >> 5] >> bit) & cellMask) === air) break;
      const cellX = (stopX + (place & 255) - 127) ^ mirrorX;
      const cellY = (stopY + (place >> 8) - 127) ^ mirrorY;
      const value = (chunk as Chunk).valueAt(indexInChunk(cellX, cellY, 0, TILE_SHIFT));
      const outcome = ray.meet(space, search, cellX, cellY, 0, value, crossed);
      if (outcome !== GO_ON) return outcome;
    }
    x = (stopX + (place & 255) - 127) | 0;
    y = (stopY + (place >> 8) - 127) | 0;
    if ((place & OUTSIDE) !== 0) continue;

    // Through a corner, as between the middles of tiles, it touches the two cells beside it.
    if (smaller(stepX, stepY) < 64 * slack) return UNSURE;
    for (let side = 0; side < 2; side++) {
      const cellX = (x + side) ^ mirrorX;
      const cellY = (y + 1 - side) ^ mirrorY;
      const value = store.get(cellX, cellY, 0);
      if (value !== 0 && ray.meet(space, search, cellX, cellY, 0, value, NO_AXIS) === UNSURE) return UNSURE;
    }
    crossed = NO_AXIS;
    x++;
    y++;
  }
  return UNSURE;
}
