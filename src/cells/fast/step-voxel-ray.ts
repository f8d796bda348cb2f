import { RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import type { Search } from "../../query/search/search.js";
import { NO_AXIS, Y, Z } from "../axes.js";
import type { CellSpace } from "../cell-space.js";
import { larger, smaller } from "../compare.js";
import { indexInChunk } from "../store/chunk.js";
import { type CellRay, MAX_CELL_STEPS, NEAR, STILL } from "./cell-ray.js";
import { DONE, GO_ON, UNSURE } from "./outcome.js";

/** After this many chunks, the tree is the quicker way over empty space. */
const MAX_CHUNK_STEPS = MAX_CELL_STEPS / 64;
/** Up to this many borders, stepping through the cells costs less than asking whether the ray misses their bounds. */
const SHORT = 24;

/** 2^21: the ticks between two borders, on average. The largest chunk is crossed in less than `NEVER`. */
const TICKS_PER_STEP = 2_097_152;
const NEVER = 536_870_912;
/** Above what two axes can lose to rounding within a chunk, which is a tick at each step. */
const ROUNDED_TICKS = 160;
/** A place in a chunk has a byte for each axis, whose top bit is set once the ray has left. */
const OUTSIDE = 0x80_80_80;

/**
 * The `RayLoop` of voxels, which are cubes that begin at zero: the traversal of Amanatides and Woo, which also leaps
 * over the chunks that it misses. Without a search it watches for unloaded space.
 *
 * The processor would guess half of the usual branches wrong. So the ray is mirrored to climb on every axis, cell `x`
 * here being cell `x ^ mirrorX` of the grid, and within a chunk it counts time in whole ticks, whose signs pick the
 * axis. It is one function on locals, since fields would take a third of a short ray's time.
 */
export function stepVoxelRay(space: CellSpace, ray: CellRay, search: Search | null): number {
  const { lattice, store } = space;
  const { start, direction, limit } = ray;
  const { x: wayX, y: wayY, z: wayZ } = direction;
  const scale = lattice.cellsPerUnit.x;
  const mirrorX = 0 - +(wayX < 0);
  const mirrorY = 0 - +(wayY < 0);
  const mirrorZ = 0 - +(wayZ < 0);
  // In cells. A time is a distance along the ray, and a pace is the time from one border to the next.
  const fromX = start.x * scale * (mirrorX | 1);
  const fromY = start.y * scale * (mirrorY | 1);
  const fromZ = start.z * scale * (mirrorZ | 1);
  const rate = scale / ray.length;
  const speedX = Math.abs(wayX) * rate;
  const speedY = Math.abs(wayY) * rate;
  const speedZ = Math.abs(wayZ) * rate;
  const paceX = 1 / (speedX + STILL);
  const paceY = 1 / (speedY + STILL);
  const paceZ = 1 / (speedZ + STILL);
  const speed = speedX + speedY + speedZ;
  let x = Math.floor(fromX) | 0;
  let y = Math.floor(fromY) | 0;
  let z = Math.floor(fromZ) | 0;

  const isLong = limit * speed > SHORT;
  const watching = search === null && store.keeper !== null;
  const { root } = store.tree;
  let time = 0;
  let end = limit;
  if (isLong && !watching && root !== null) {
    const { minX, minY, minZ, maxX, maxY, maxZ } = root.bounds;
    const enterX = ((minX & ~mirrorX) - (maxX & mirrorX) - fromX) * paceX;
    const enterY = ((minY & ~mirrorY) - (maxY & mirrorY) - fromY) * paceY;
    const enterZ = ((minZ & ~mirrorZ) - (maxZ & mirrorZ) - fromZ) * paceZ;
    const exitX = ((maxX & ~mirrorX) - (minX & mirrorX) - fromX) * paceX;
    const exitY = ((maxY & ~mirrorY) - (minY & mirrorY) - fromY) * paceY;
    const exitZ = ((maxZ & ~mirrorZ) - (minZ & mirrorZ) - fromZ) * paceZ;
    time = larger(larger(enterX, enterY), larger(enterZ, 0));
    end = smaller(smaller(exitX, exitY), smaller(exitZ, end));
  }

  const largest = lattice.reach * MAX_CELL_STEPS + larger(smaller(time, end), 0);
  const near = (largest * NEAR + 4 * ray.tolerance) * 2 * scale;
  const clear = 0.5 - near;
  // This also refuses a start that is not finite.
  if (!(Math.abs(fromX - x - 0.5) < clear && Math.abs(fromY - y - 0.5) < clear && Math.abs(fromZ - z - 0.5) < clear))
    return UNSURE;
  // Two borders crossed within this time may be an edge. An axis that drifts less than `near` in all has no border.
  const still = RELATIVE_TOLERANCE * scale;
  const doubt = 2 * near * ((speedX < still ? 0 : paceX) + (speedY < still ? 0 : paceY) + (speedZ < still ? 0 : paceZ));
  if (!(doubt * speed < 1 / 16)) return UNSURE;
  end += doubt;

  const { table, shift } = store;
  const last = (1 << shift) - 1;
  const ticks = speed * TICKS_PER_STEP;
  const slack = ((doubt * ticks) | 0) + ROUNDED_TICKS;
  const stepX = smaller(paceX * ticks, NEVER) | 0;
  const stepY = smaller(paceY * ticks, NEVER) | 0;
  const stepZ = smaller(paceZ * ticks, NEVER) | 0;
  let crossed = NO_AXIS;
  let leaps = time > 0;

  for (let steps = 0; steps < MAX_CHUNK_STEPS; steps++) {
    if (leaps) {
      // To the cell beyond the border that the ray crosses at `time`.
      if (time > end) return DONE;
      x = Math.floor(fromX + speedX * (time + doubt)) | 0;
      y = Math.floor(fromY + speedY * (time + doubt)) | 0;
      z = Math.floor(fromZ + speedZ * (time + doubt)) | 0;
      const acrossX = +((x - fromX) * paceX > time - doubt);
      const acrossY = +((y - fromY) * paceY > time - doubt);
      const acrossZ = +((z - fromZ) * paceZ > time - doubt);
      if (acrossX + acrossY + acrossZ !== 1) return UNSURE;
      crossed = acrossY * Y + acrossZ * Z;
    }
    const chunk = table.find((x ^ mirrorX) >> shift, (y ^ mirrorY) >> shift, (z ^ mirrorZ) >> shift);
    leaps = chunk === null;
    if (chunk !== null && isLong) {
      const { minX, minY, minZ, maxX, maxY, maxZ } = chunk.bounds;
      const enterX = ((minX & ~mirrorX) - (maxX & mirrorX) - fromX) * paceX;
      const enterY = ((minY & ~mirrorY) - (maxY & mirrorY) - fromY) * paceY;
      const enterZ = ((minZ & ~mirrorZ) - (maxZ & mirrorZ) - fromZ) * paceZ;
      const pastX = ((maxX & ~mirrorX) - (minX & mirrorX) - fromX) * paceX + doubt;
      const pastY = ((maxY & ~mirrorY) - (minY & mirrorY) - fromY) * paceY + doubt;
      const pastZ = ((maxZ & ~mirrorZ) - (minZ & mirrorZ) - fromZ) * paceZ + doubt;
      const soonest = time - slack / ticks;
      // Adding up the comparisons leaves one branch to guess in place of nine.
      const behind = +(pastX < soonest) + +(pastY < soonest) + +(pastZ < soonest);
      const besideX = +(enterX > pastY) + +(enterX > pastZ);
      const besideY = +(enterY > pastX) + +(enterY > pastZ);
      const besideZ = +(enterZ > pastX) + +(enterZ > pastY);
      leaps = behind + besideX + besideY + besideZ > 0;
    }
    if (chunk === null || leaps) {
      if (watching && chunk === null) return UNSURE;
      const exitX = ((x | last) + 1 - fromX) * paceX;
      const exitY = ((y | last) + 1 - fromY) * paceY;
      const exitZ = ((z | last) + 1 - fromZ) * paceZ;
      time = smaller(smaller(exitX, exitZ), exitY);
      continue;
    }

    const { data, solidBits: bits, solidAir: air } = chunk;
    const cellMask = (1 << bits) - 1;
    const strideX = Math.imul(bits, mirrorX | 1);
    const strideY = Math.imul(bits << shift, mirrorY | 1);
    const strideZ = Math.imul((bits << shift) << shift, mirrorZ | 1);
    let bit =
      ((chunk.solidStart << 5) + Math.imul(indexInChunk(x ^ mirrorX, y ^ mirrorY, z ^ mirrorZ, shift), bits)) | 0;
    const high = 127 ^ last;
    let place = (x & last) | high | (((y & last) | high) << 8) | (((z & last) | high) << 16);
    x = (x | last) - 127;
    y = (y | last) - 127;
    z = (z | last) - 127;
    let nextX = smaller(((x + (place & 255) + 1 - fromX) * paceX - time) * ticks, NEVER) | 0;
    let nextY = smaller(((y + ((place >> 8) & 255) + 1 - fromY) * paceY - time) * ticks, NEVER) | 0;
    let nextZ = smaller(((z + (place >> 16) + 1 - fromZ) * paceZ - time) * ticks, NEVER) | 0;
    let stop = (smaller((end - time) * ticks, NEVER) | 0) + slack;
    let now = crossed === NO_AXIS ? -slack : 0;

    for (;;) {
      // Each of these is -1 if it holds, and 0 if not.
      const xBeforeY = (nextX - nextY) >> 31;
      const sooner = (nextY + ((nextX - nextY) & xBeforeY)) | 0;
      const beforeZ = (sooner - nextZ) >> 31;
      const next = (nextZ + ((sooner - nextZ) & beforeZ)) | 0;
      if (((next - now) | 0) < slack) return UNSURE;
      if (now > stop) return DONE;
      if ((place & OUTSIDE) !== 0) break;

      if (((data[bit >> 5] >> bit) & cellMask) !== air) {
        const cellX = (x + (place & 255)) ^ mirrorX;
        const cellY = (y + ((place >> 8) & 255)) ^ mirrorY;
        const cellZ = (z + (place >> 16)) ^ mirrorZ;
        const value = chunk.valueAt(indexInChunk(cellX, cellY, cellZ, shift));
        const outcome = ray.meet(space, search, cellX, cellY, cellZ, value, crossed);
        if (outcome !== GO_ON) return outcome;
        end = smaller(end, ray.limit + doubt);
        stop = (smaller((end - time) * ticks, NEVER) | 0) + slack;
      }

      const alongX = xBeforeY & beforeZ;
      const alongY = ~xBeforeY & beforeZ;
      nextX = (nextX + (stepX & alongX)) | 0;
      nextY = (nextY + (stepY & alongY)) | 0;
      nextZ = (nextZ + (stepZ & ~beforeZ)) | 0;
      bit = (bit + (strideX & alongX) + (strideY & alongY) + (strideZ & ~beforeZ)) | 0;
      crossed = (Y & alongY) | (Z & ~beforeZ);
      place = (place + (1 << (crossed << 3))) | 0;
      now = next;
    }
    x += place & 255;
    y += (place >> 8) & 255;
    z += place >> 16;
    time += now / ticks;
  }
  return UNSURE;
}
