import { RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import type { Vec3 } from "../../query/types.js";
import { NO_AXIS, X, Y, Z } from "../axes.js";
import type { Block } from "../block.js";
import { larger, smaller } from "../compare.js";
import type { Lattice } from "../lattice.js";

/** Passing this near to a border, as a share of the largest coordinate, may touch the cell beyond it. */
export const NEAR = 4 * RELATIVE_TOLERANCE;
/** Added to each speed, so that its inverse stays finite. */
export const STILL = 1e-200;

/** When the ray comes level with a block on each axis; then, from `PAST` on, when it has passed it. */
const passages = /* @__PURE__ */ new Float64Array(6);
const PAST = 3;

/**
 * A ray on its way through cells. It is mirrored so that it climbs on every axis: cell `x` here is cell
 * `x ^ mirrorX` of the grid. That leaves its loops no branch on a sign, which the processor would guess wrong half
 * the time. A time is a distance along it.
 */
class CellRay {
  // What is asked, as a search has it.
  readonly start = new Point();
  readonly direction = new Point();
  limit = 0;
  mask = -1;
  tolerance = 0;

  // -1 on a mirrored axis, otherwise 0.
  mirrorX = 0;
  mirrorY = 0;
  mirrorZ = 0;
  // The start, in cells.
  fromX = 0;
  fromY = 0;
  fromZ = 0;
  // Cells per unit of time, and the inverses.
  speedX = 0;
  speedY = 0;
  speedZ = 0;
  paceX = 0;
  paceY = 0;
  paceZ = 0;
  /** Two borders crossed within this time may be an edge. */
  doubt = 0;
  /** Nothing is met later than this. */
  end = 0;

  // The cell that it has come to, when, and across which axis.
  x = 0;
  y = 0;
  z = 0;
  time = 0;
  crossed = NO_AXIS;
  /** Of the cell that stopped it. */
  value = 0;

  /** False if the ray starts on a border, or the tolerance is no small part of a cell. */
  aim(lattice: Lattice, stored: Block): boolean {
    const { origin, size, cellsPerUnit: scale } = lattice;
    const { start, direction } = this;
    const mirrorX = 0 - +(direction.x < 0);
    const mirrorY = 0 - +(direction.y < 0);
    const mirrorZ = 0 - +(direction.z < 0);
    const fromX = (start.x - origin.x) * scale.x * (mirrorX | 1);
    const fromY = (start.y - origin.y) * scale.y * (mirrorY | 1);
    const fromZ = lattice.flat ? 0.5 : (start.z - origin.z) * scale.z * (mirrorZ | 1);
    const x = Math.floor(fromX) | 0;
    const y = Math.floor(fromY) | 0;
    const z = Math.floor(fromZ) | 0;
    const speedX = Math.abs(direction.x) * scale.x;
    const speedY = Math.abs(direction.y) * scale.y;
    const speedZ = Math.abs(direction.z) * scale.z;
    const paceX = 1 / (speedX + STILL);
    const paceY = 1 / (speedY + STILL);
    const paceZ = 1 / (speedZ + STILL);
    this.mirrorX = mirrorX;
    this.mirrorY = mirrorY;
    this.mirrorZ = mirrorZ;
    this.fromX = fromX;
    this.fromY = fromY;
    this.fromZ = fromZ;
    this.speedX = speedX;
    this.speedY = speedY;
    this.speedZ = speedZ;
    this.paceX = paceX;
    this.paceY = paceY;
    this.paceZ = paceZ;
    this.x = x;
    this.y = y;
    this.z = z;
    this.time = 0;
    this.crossed = NO_AXIS;

    const cells = Math.max(-stored.minX | 0, -stored.minY | 0, -stored.minZ | 0, stored.maxX, stored.maxY, stored.maxZ);
    const largest = lattice.reach + cells * (size.x + size.y);
    const near = (largest * NEAR + 4 * this.tolerance) * (scale.x + scale.y);
    const doubt = 2 * near * ((speedX === 0 ? 0 : paceX) + (speedY === 0 ? 0 : paceY) + (speedZ === 0 ? 0 : paceZ));
    this.doubt = doubt;
    this.end = this.limit + doubt;
    const clear = 0.5 - near;
    return (
      Math.abs(fromX - x - 0.5) < clear &&
      Math.abs(fromY - y - 0.5) < clear &&
      Math.abs(fromZ - z - 0.5) < clear &&
      doubt * (scale.x + scale.y) < 1 / 16
    );
  }

  /** Whether, from now on, the ray surely misses the block. */
  misses(block: Block): boolean {
    this.#measure(block);
    const { time, doubt } = this;
    const pastX = passages[PAST + X] + doubt;
    const pastY = passages[PAST + Y] + doubt;
    const pastZ = passages[PAST + Z] + doubt;
    // Adding up the comparisons leaves one branch to guess in place of nine.
    const behind = +(pastX < time) + +(pastY < time) + +(pastZ < time);
    const besideX = +(passages[X] > pastY) + +(passages[X] > pastZ);
    const besideY = +(passages[Y] > pastX) + +(passages[Y] > pastZ);
    const besideZ = +(passages[Z] > pastX) + +(passages[Z] > pastY);
    return behind + besideX + besideY + besideZ > 0;
  }

  /** Ends the ray where it leaves the block, and sets `time` to when it enters. */
  clip(block: Block): void {
    this.#measure(block);
    const exit = smaller(smaller(passages[PAST + X], passages[PAST + Y]), passages[PAST + Z]);
    this.end = smaller(this.end, exit + this.doubt);
    this.time = larger(larger(passages[X], passages[Y]), larger(passages[Z], 0));
  }

  /** Sets `time` to when the ray leaves the aligned cube of side `last + 1` that it is in: a chunk, or a cell. */
  leaveCube(last: number): void {
    const exitX = ((this.x | last) + 1 - this.fromX) * this.paceX;
    const exitY = ((this.y | last) + 1 - this.fromY) * this.paceY;
    const exitZ = ((this.z | last) + 1 - this.fromZ) * this.paceZ;
    this.time = smaller(smaller(exitX, exitZ), exitY);
  }

  /** Moves to the cell beyond the border that the ray crosses at `time`. False if that is near an edge. */
  leap(): boolean {
    const { fromX, fromY, fromZ, time, doubt } = this;
    const x = Math.floor(fromX + this.speedX * (time + doubt));
    const y = Math.floor(fromY + this.speedY * (time + doubt));
    const z = Math.floor(fromZ + this.speedZ * (time + doubt));
    const acrossX = +((x - fromX) * this.paceX > time - doubt);
    const acrossY = +((y - fromY) * this.paceY > time - doubt);
    const acrossZ = +((z - fromZ) * this.paceZ > time - doubt);
    this.x = x | 0;
    this.y = y | 0;
    this.z = z | 0;
    this.crossed = acrossY * Y + acrossZ * Z;
    return acrossX + acrossY + acrossZ === 1;
  }

  /** Sets `time` to when the ray comes into its cell, to the same bits as the general test of a box. */
  meetFace({ origin, size }: Lattice): void {
    const { start, direction, crossed } = this;
    // Mirrored, a cell begins at minus its maximum.
    if (crossed === X) this.time = (origin.x + Math.imul(this.x, this.mirrorX | 1) * size.x - start.x) / direction.x;
    else if (crossed === Y)
      this.time = (origin.y + Math.imul(this.y, this.mirrorY | 1) * size.y - start.y) / direction.y;
    else this.time = (origin.z + Math.imul(this.z, this.mirrorZ | 1) * size.z - start.z) / direction.z;
  }

  /** After `meetFace`. */
  describeContact(point: Vec3, normal: Vec3): void {
    const { start, direction, time, crossed } = this;
    point.x = start.x + direction.x * time;
    point.y = start.y + direction.y * time;
    point.z = start.z + direction.z * time;
    normal.x = (~this.mirrorX | 1) & (0 - +(crossed === X));
    normal.y = (~this.mirrorY | 1) & (0 - +(crossed === Y));
    normal.z = (~this.mirrorZ | 1) & (0 - +(crossed === Z));
  }

  #measure({ minX, minY, minZ, maxX, maxY, maxZ }: Block): void {
    const { mirrorX, mirrorY, mirrorZ, fromX, fromY, fromZ, paceX, paceY, paceZ } = this;
    passages[X] = ((minX & ~mirrorX) - (maxX & mirrorX) - fromX) * paceX;
    passages[Y] = ((minY & ~mirrorY) - (maxY & mirrorY) - fromY) * paceY;
    passages[Z] = ((minZ & ~mirrorZ) - (maxZ & mirrorZ) - fromZ) * paceZ;
    passages[PAST + X] = ((maxX & ~mirrorX) - (minX & mirrorX) - fromX) * paceX;
    passages[PAST + Y] = ((maxY & ~mirrorY) - (minY & mirrorY) - fromY) * paceY;
    passages[PAST + Z] = ((maxZ & ~mirrorZ) - (minZ & mirrorZ) - fromZ) * paceZ;
  }
}

/** Only rays without a filter are stepped. No other query can start meanwhile, so they all share this. */
export const ray = /* @__PURE__ */ new CellRay();
