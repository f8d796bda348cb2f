import { FACE } from "../geometry/contact.js";
import { RELATIVE_TOLERANCE } from "../geometry/convex.js";
import { report } from "../query/offer.js";
import type { Probe } from "../query/probe.js";
import type { Block } from "./block.js";
import type { CellSpace } from "./cell-space.js";
import type { Chunk } from "./chunk.js";
import { clamp, larger, smaller } from "./compare.js";
import { offerCell, selectCell } from "./offer-cell.js";
import { slotAt } from "./packed-cells.js";

// How a stretch of the ray ended.
const CLEAR = 0;
const FINISHED = 1;
const UNSURE = 2;

/** Passing this near to a border, as a share of the largest coordinate, may touch the cell beyond it. */
const NEAR = 4 * RELATIVE_TOLERANCE;
/** The distance between borders on an axis that the ray does not move along. Unlike infinity, it can be subtracted. */
const NEVER = 1e200;
/** After this many chunks, the tree is the quicker way over empty space. */
const MAX_CHUNK_STEPS = 96;

/** Steps a ray from border to border, first between chunks and then between the cells of those that hold any. */
class RayStepper {
  // The origin, in cells.
  x = 0;
  y = 0;
  z = 0;
  // Cells per unit of distance.
  speedX = 0;
  speedY = 0;
  speedZ = 0;
  // Their inverses, signed.
  paceX = 0;
  paceY = 0;
  paceZ = 0;
  /** Two borders crossed within this distance may be an edge. */
  slack = 0;
  // The stretch of the ray in the block that was last clipped to.
  enter = 0;
  exit = 0;

  run(space: CellSpace, probe: Probe, stored: Block): boolean {
    if (!this.aim(space, probe, stored)) return false;
    if (!this.clip(probe, stored)) return true;

    const { table, shift } = space.store;
    const { paceX, paceY, paceZ, slack, exit } = this;
    const side = 1 << shift;
    const stepX = paceX > 0 ? 1 : -1;
    const stepY = paceY > 0 ? 1 : -1;
    const stepZ = paceZ > 0 ? 1 : -1;
    // Starting a little early puts every border near the entry ahead, where the loop will notice it.
    let t = Math.max(this.enter - 4 * slack, 0);
    let x = Math.floor(this.x + this.speedX * t) >> shift;
    let y = Math.floor(this.y + this.speedY * t) >> shift;
    let z = Math.floor(this.z + this.speedZ * t) >> shift;
    let nextX = ((x + (paceX > 0 ? 1 : 0)) * side - this.x) * paceX;
    let nextY = ((y + (paceY > 0 ? 1 : 0)) * side - this.y) * paceY;
    let nextZ = ((z + (paceZ > 0 ? 1 : 0)) * side - this.z) * paceZ;
    const strideX = Math.abs(paceX) * side;
    const strideY = Math.abs(paceY) * side;
    const strideZ = Math.abs(paceZ) * side;

    for (let steps = 0; steps < MAX_CHUNK_STEPS; steps++) {
      const chunk = table.find(x, y, z);
      if (chunk !== null && this.clip(probe, chunk.bounds)) {
        const outcome = this.crossChunk(space, probe, chunk);
        if (outcome !== CLEAR) return outcome === FINISHED;
      }
      const entered = t;
      if (nextX < nextY && nextX < nextZ) {
        t = nextX;
        nextX += strideX;
        x += stepX;
      } else if (nextY < nextZ) {
        t = nextY;
        nextY += strideY;
        y += stepY;
      } else {
        t = nextZ;
        nextZ += strideZ;
        z += stepZ;
      }
      if (t - entered < slack) return false;
      if (t > exit + slack) return true;
    }
    return false;
  }

  /** False if the ray starts on a border, or the tolerance is no small part of a cell. */
  aim({ lattice }: CellSpace, probe: Probe, stored: Block): boolean {
    const { origin, cellsPerUnit: scale } = lattice;
    const { shape, direction } = probe;
    const x = (shape.minX - origin.x) * scale.x;
    const y = (shape.minY - origin.y) * scale.y;
    const z = lattice.flat ? 0.5 : (shape.minZ - origin.z) * scale.z;
    this.x = x;
    this.y = y;
    this.z = z;
    const speedX = direction.x * scale.x;
    const speedY = direction.y * scale.y;
    const speedZ = direction.z * scale.z;
    this.speedX = speedX;
    this.speedY = speedY;
    this.speedZ = speedZ;
    this.paceX = speedX === 0 ? NEVER : 1 / speedX;
    this.paceY = speedY === 0 ? NEVER : 1 / speedY;
    this.paceZ = speedZ === 0 ? NEVER : 1 / speedZ;

    const cells = Math.max(-stored.minX, -stored.minY, -stored.minZ, stored.maxX, stored.maxY, stored.maxZ);
    const largest = lattice.reach + cells * (lattice.size.x + lattice.size.y);
    const near = (largest * NEAR + 4 * probe.tolerance) * (scale.x + scale.y);
    const slowness =
      (speedX === 0 ? 0 : Math.abs(this.paceX)) +
      (speedY === 0 ? 0 : Math.abs(this.paceY)) +
      (speedZ === 0 ? 0 : Math.abs(this.paceZ));
    this.slack = near * slowness;
    const offCenter = Math.max(
      Math.abs(x - Math.floor(x) - 0.5),
      Math.abs(y - Math.floor(y) - 0.5),
      Math.abs(z - Math.floor(z) - 0.5),
    );
    return offCenter < 0.5 - near && this.slack * (scale.x + scale.y) < 1 / 8;
  }

  /** Sets `enter` and `exit`. False if the ray surely misses the block. */
  clip({ limit }: Probe, block: Block): boolean {
    const { x, y, z, paceX, paceY, paceZ } = this;
    const lowX = ((paceX > 0 ? block.minX : block.maxX) - x) * paceX;
    const lowY = ((paceY > 0 ? block.minY : block.maxY) - y) * paceY;
    const lowZ = ((paceZ > 0 ? block.minZ : block.maxZ) - z) * paceZ;
    const highX = ((paceX > 0 ? block.maxX : block.minX) - x) * paceX;
    const highY = ((paceY > 0 ? block.maxY : block.minY) - y) * paceY;
    const highZ = ((paceZ > 0 ? block.maxZ : block.minZ) - z) * paceZ;
    this.enter = larger(larger(lowX, lowY), larger(lowZ, 0));
    this.exit = smaller(smaller(highX, highY), smaller(highZ, limit));
    return this.enter <= this.exit + this.slack;
  }

  /** Steps through the stretch in the chunk's bounds. */
  crossChunk(space: CellSpace, probe: Probe, chunk: Chunk): number {
    const { paceX, paceY, paceZ, slack, exit } = this;
    const { data, bits, airSlot, shift, bounds } = chunk;
    let t = this.enter;
    let x = clamp(Math.floor(this.x + this.speedX * t) | 0, bounds.minX, bounds.maxX - 1);
    let y = clamp(Math.floor(this.y + this.speedY * t) | 0, bounds.minY, bounds.maxY - 1);
    let z = clamp(Math.floor(this.z + this.speedZ * t) | 0, bounds.minZ, bounds.maxZ - 1);
    let nextX = (x + (paceX > 0 ? 1 : 0) - this.x) * paceX;
    let nextY = (y + (paceY > 0 ? 1 : 0) - this.y) * paceY;
    let nextZ = (z + (paceZ > 0 ? 1 : 0) - this.z) * paceZ;
    const strideX = Math.abs(paceX);
    const strideY = Math.abs(paceY);
    const strideZ = Math.abs(paceZ);

    // The axis whose border was crossed last, as a bit; none where the ray starts.
    const recently = t - slack;
    let crossed =
      (nextX - strideX > recently ? 1 : 0) |
      (nextY - strideY > recently ? 2 : 0) |
      (nextZ - strideZ > recently ? 4 : 0);
    if ((crossed & (crossed - 1)) !== 0) return UNSURE;

    const stepX = paceX > 0 ? 1 : -1;
    const stepY = paceY > 0 ? 1 : -1;
    const stepZ = paceZ > 0 ? 1 : -1;
    const endX = paceX > 0 ? bounds.maxX : bounds.minX - 1;
    const endY = paceY > 0 ? bounds.maxY : bounds.minY - 1;
    const endZ = paceZ > 0 ? bounds.maxZ : bounds.minZ - 1;
    const end = exit + slack;
    let index = chunk.indexOf(x, y, z);

    for (;;) {
      const slot = slotAt(data, bits, index);
      if (slot !== airSlot) {
        if (smaller(nextX, smaller(nextY, nextZ)) - t < slack) return UNSURE;
        if (meetCell(space, probe, x, y, z, chunk.valueOfSlot(slot), crossed)) return FINISHED;
      }
      const entered = t;
      if (nextX < nextY && nextX < nextZ) {
        t = nextX;
        nextX += strideX;
        x += stepX;
        index += stepX;
        crossed = 1;
      } else if (nextY < nextZ) {
        t = nextY;
        nextY += strideY;
        y += stepY;
        index += stepY << shift;
        crossed = 2;
      } else {
        t = nextZ;
        nextZ += strideZ;
        z += stepZ;
        index += stepZ << (2 * shift);
        crossed = 4;
      }
      if (t - entered < slack) return UNSURE;
      if (t > end || x === endX || y === endY || z === endZ) {
        return smaller(nextX, smaller(nextY, nextZ)) - t < slack ? UNSURE : CLEAR;
      }
    }
  }
}

const stepper = /* @__PURE__ */ new RayStepper();

/**
 * Finds the first hit of a ray that has no filter. It returns false as soon as the ray comes near an edge, where
 * several cells compete; the general walk must then take over. A hit that both find counts once.
 */
export function stepRay(space: CellSpace, probe: Probe, stored: Block): boolean {
  return stepper.run(space, probe, stored);
}

/** Returns whether the cell stopped the ray, which passes through it well away from its edges. */
function meetCell(
  space: CellSpace,
  probe: Probe,
  x: number,
  y: number,
  z: number,
  value: number,
  crossed: number,
): boolean {
  const form = space.kinds.formOf(value);
  if ((form.layers & probe.mask) === 0) return false;
  if (!form.plain || crossed === 0 || probe.screened) {
    const found = probe.rows.count;
    offerCell(space, probe, x, y, z, value);
    return probe.rows.count > found;
  }
  const { origin, size } = space.lattice;
  const { shape, direction, contact } = probe;
  const { normal, point } = contact;
  normal.set(0, 0, 0);
  let distance = 0;
  if (crossed === 1) {
    normal.x = direction.x > 0 ? -1 : 1;
    distance = (origin.x + (direction.x > 0 ? x : x + 1) * size.x - shape.minX) / direction.x;
  } else if (crossed === 2) {
    normal.y = direction.y > 0 ? -1 : 1;
    distance = (origin.y + (direction.y > 0 ? y : y + 1) * size.y - shape.minY) / direction.y;
  } else {
    normal.z = direction.z > 0 ? -1 : 1;
    distance = (origin.z + (direction.z > 0 ? z : z + 1) * size.z - shape.minZ) / direction.z;
  }
  if (distance > probe.limit) return true;
  contact.distance = distance;
  contact.inside = false;
  contact.depth = 0;
  contact.feature = FACE;
  point.x = shape.minX + direction.x * distance;
  point.y = shape.minY + direction.y * distance;
  point.z = shape.minZ + direction.z * distance;
  selectCell(probe, x, y, z, value);
  report(probe, probe.item);
  return true;
}
