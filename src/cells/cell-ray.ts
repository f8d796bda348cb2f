import { RELATIVE_TOLERANCE } from "../geometry/convex.js";
import type { Probe } from "../query/probe.js";
import type { Block } from "./block.js";
import { larger, smaller } from "./compare.js";
import type { Lattice } from "./lattice.js";

/** Passing this near to a border, as a share of the largest coordinate, may touch the cell beyond it. */
export const NEAR = 4 * RELATIVE_TOLERANCE;
/** Added to each speed, so that its inverse stays finite. */
export const STILL = 1e-200;

/**
 * A ray in cell units, mirrored so that it climbs on every axis: cell `x` here is cell `x ^ mirrorX` of the grid.
 * That leaves its loops no branch on a sign, which the processor would guess wrong half the time.
 */
export class CellRay {
  // -1 on a mirrored axis, otherwise 0.
  mirrorX = 0;
  mirrorY = 0;
  mirrorZ = 0;
  x = 0;
  y = 0;
  z = 0;
  // Cells per unit of distance, and the inverses.
  speedX = 0;
  speedY = 0;
  speedZ = 0;
  paceX = 0;
  paceY = 0;
  paceZ = 0;
  /** Two borders crossed within this distance may be an edge. */
  slack = 0;
  // Where the ray enters and leaves the block that it was last clipped to.
  enter = 0;
  exit = 0;

  /** False if the ray starts on a border, or the tolerance is no small part of a cell. */
  aim(lattice: Lattice, probe: Probe, stored: Block): boolean {
    const { origin, size, cellsPerUnit: scale } = lattice;
    const { shape, direction } = probe;
    const mirrorX = 0 - +(direction.x < 0);
    const mirrorY = 0 - +(direction.y < 0);
    const mirrorZ = 0 - +(direction.z < 0);
    const x = (shape.minX - origin.x) * scale.x * (mirrorX | 1);
    const y = (shape.minY - origin.y) * scale.y * (mirrorY | 1);
    const z = lattice.flat ? 0.5 : (shape.minZ - origin.z) * scale.z * (mirrorZ | 1);
    const speedX = Math.abs(direction.x) * scale.x;
    const speedY = Math.abs(direction.y) * scale.y;
    const speedZ = Math.abs(direction.z) * scale.z;
    const paceX = 1 / (speedX + STILL);
    const paceY = 1 / (speedY + STILL);
    const paceZ = 1 / (speedZ + STILL);
    this.mirrorX = mirrorX;
    this.mirrorY = mirrorY;
    this.mirrorZ = mirrorZ;
    this.x = x;
    this.y = y;
    this.z = z;
    this.speedX = speedX;
    this.speedY = speedY;
    this.speedZ = speedZ;
    this.paceX = paceX;
    this.paceY = paceY;
    this.paceZ = paceZ;

    const cells = Math.max(-stored.minX | 0, -stored.minY | 0, -stored.minZ | 0, stored.maxX, stored.maxY, stored.maxZ);
    const largest = lattice.reach + cells * (size.x + size.y);
    const near = (largest * NEAR + 4 * probe.tolerance) * (scale.x + scale.y);
    const slack = near * ((speedX === 0 ? 0 : paceX) + (speedY === 0 ? 0 : paceY) + (speedZ === 0 ? 0 : paceZ));
    this.slack = slack;
    const clear = 0.5 - near;
    return (
      Math.abs(x - Math.floor(x) - 0.5) < clear &&
      Math.abs(y - Math.floor(y) - 0.5) < clear &&
      Math.abs(z - Math.floor(z) - 0.5) < clear &&
      slack * (scale.x + scale.y) < 1 / 32
    );
  }

  /** Sets `enter` and `exit`. False if the ray surely misses the block within the probe's limit. */
  clip({ limit }: Probe, { minX, minY, minZ, maxX, maxY, maxZ }: Block): boolean {
    const { mirrorX, mirrorY, mirrorZ, paceX, paceY, paceZ, slack } = this;
    // Mirrored, a block begins at minus its maximum.
    const toX = ((minX & ~mirrorX) - (maxX & mirrorX) - this.x) * paceX;
    const toY = ((minY & ~mirrorY) - (maxY & mirrorY) - this.y) * paceY;
    const toZ = ((minZ & ~mirrorZ) - (maxZ & mirrorZ) - this.z) * paceZ;
    const pastX = ((maxX & ~mirrorX) - (minX & mirrorX) - this.x) * paceX;
    const pastY = ((maxY & ~mirrorY) - (minY & mirrorY) - this.y) * paceY;
    const pastZ = ((maxZ & ~mirrorZ) - (minZ & mirrorZ) - this.z) * paceZ;
    const enter = larger(larger(toX, toY), larger(toZ, 0));
    const exit = smaller(smaller(pastX, pastY), pastZ);
    this.enter = enter;
    this.exit = exit;
    return enter <= exit + slack && enter <= limit + slack;
  }
}
