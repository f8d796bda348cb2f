import { FACE } from "../geometry/contact.js";
import { keepHit } from "../query/collect.js";
import type { Probe } from "../query/probe.js";
import type { Block } from "./block.js";
import { CellRay } from "./cell-ray.js";
import type { CellSpace } from "./cell-space.js";
import type { Chunk } from "./chunk.js";
import { larger, smaller } from "./compare.js";
import { offerCell, selectCell } from "./offer-cell.js";
import { slotAt } from "./packed-cells.js";

// How the way through a chunk ended.
const CLEAR = 0;
const STOPPED = 1;
const UNSURE = 2;

/** After this many chunks, the tree is the quicker way over empty space. */
const MAX_CHUNK_STEPS = 128;

// The border by which the ray came into a cell, as a bit. None is set where it starts.
const ACROSS_X = 1;
const ACROSS_Y = 2;
const ACROSS_Z = 4;

// Without a filter no other query can start, so this can be shared.
const ray = /* @__PURE__ */ new CellRay();

/**
 * Finds the first hit of a ray that has no filter, stepping between chunks and then between the cells of those
 * that hold any. It returns false as soon as the ray comes near an edge, where several cells compete; the
 * general walk must then take over.
 */
export function stepRay(space: CellSpace, probe: Probe, stored: Block): boolean {
  if (!ray.aim(space.lattice, probe, stored)) return false;
  if (!ray.clip(probe, stored)) return true;
  const { table, shift } = space.store;
  const { mirrorX, mirrorY, mirrorZ, slack } = ray;
  const side = 1 << shift;
  // From a little before the stored cells, so that every border near them is stepped over.
  let t = larger(ray.enter - 4 * slack, 0);
  const end = smaller(ray.exit, probe.limit) + slack;
  let x = Math.floor(ray.x + ray.speedX * t) >> shift;
  let y = Math.floor(ray.y + ray.speedY * t) >> shift;
  let z = Math.floor(ray.z + ray.speedZ * t) >> shift;
  let nextX = (((x + 1) << shift) - ray.x) * ray.paceX;
  let nextY = (((y + 1) << shift) - ray.y) * ray.paceY;
  let nextZ = (((z + 1) << shift) - ray.z) * ray.paceZ;

  for (let steps = 0; steps < MAX_CHUNK_STEPS; steps++) {
    const chunk = table.find(x ^ mirrorX, y ^ mirrorY, z ^ mirrorZ);
    if (chunk !== null && ray.clip(probe, chunk.bounds)) {
      const outcome = crossChunk(space, probe, chunk);
      if (outcome !== CLEAR) return outcome === STOPPED;
    }
    const soonest = t + slack;
    if (nextX < nextY && nextX < nextZ) {
      t = nextX;
      nextX += side * ray.paceX;
      x++;
    } else if (nextY < nextZ) {
      t = nextY;
      nextY += side * ray.paceY;
      y++;
    } else {
      t = nextZ;
      nextZ += side * ray.paceZ;
      z++;
    }
    if (t < soonest) return false;
    if (t > end) return true;
  }
  return false;
}

/** Steps through the chunk's bounds, to which the ray has been clipped. */
function crossChunk(space: CellSpace, probe: Probe, chunk: Chunk): number {
  const { data, solidStart, shift } = chunk;
  // Solid bits read as slots of one bit, further into the data.
  const bits = solidStart > 0 ? 1 : chunk.bits;
  const airSlot = solidStart > 0 ? 0 : chunk.airSlot;
  const skipped = solidStart << 5;
  const { paceX, paceY, paceZ } = ray;
  const doubt = 2 * ray.slack;
  const end = smaller(ray.exit - ray.slack, probe.limit + ray.slack);
  // Just inside, where rounding cannot put the start in the cell before.
  let t = ray.enter > 0 ? ray.enter + doubt : 0;
  const x = Math.floor(ray.x + ray.speedX * t);
  const y = Math.floor(ray.y + ray.speedY * t);
  const z = Math.floor(ray.z + ray.speedZ * t);
  let nextX = (x + 1 - ray.x) * paceX;
  let nextY = (y + 1 - ray.y) * paceY;
  let nextZ = (z + 1 - ray.z) * paceZ;
  let crossed = 0;
  if (t > 0) {
    const lately = t - 2 * doubt;
    crossed |= +(nextX - paceX > lately) * ACROSS_X;
    crossed |= +(nextY - paceY > lately) * ACROSS_Y;
    crossed |= +(nextZ - paceZ > lately) * ACROSS_Z;
    if ((crossed & (crossed - 1)) !== 0) return UNSURE;
  }
  const mirror = chunk.indexOf(ray.mirrorX, ray.mirrorY, ray.mirrorZ);
  const row = 1 << shift;
  const layer = row << shift;
  let mirrored = chunk.indexOf(x | 0, y | 0, z | 0);

  do {
    const index = mirrored ^ mirror;
    const cameAcross = crossed;
    const soonest = t + doubt;
    if (nextX < nextY && nextX < nextZ) {
      t = nextX;
      nextX += paceX;
      mirrored = (mirrored + 1) | 0;
      crossed = ACROSS_X;
    } else if (nextY < nextZ) {
      t = nextY;
      nextY += paceY;
      mirrored = (mirrored + row) | 0;
      crossed = ACROSS_Y;
    } else {
      t = nextZ;
      nextZ += paceZ;
      mirrored = (mirrored + layer) | 0;
      crossed = ACROSS_Z;
    }
    if (t < soonest) return UNSURE;
    if (slotAt(data, bits, (skipped + index) | 0) !== airSlot && meetCell(space, probe, chunk, index, cameAcross))
      return STOPPED;
  } while (t < end);
  return nextX < t + doubt || nextY < t + doubt || nextZ < t + doubt ? UNSURE : CLEAR;
}

/** Returns whether the cell stopped the ray, which passes through it well away from its edges. */
function meetCell(space: CellSpace, probe: Probe, chunk: Chunk, index: number, crossed: number): boolean {
  const value = chunk.valueAt(index);
  const form = space.kinds.formOf(value);
  if ((form.layers & probe.mask) === 0) return false;
  const { shift } = chunk;
  const last = (1 << shift) - 1;
  const x = (chunk.x << shift) | (index & last);
  const y = (chunk.y << shift) | ((index >> shift) & last);
  const z = (chunk.z << shift) | (index >> (2 * shift));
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
  if (crossed === ACROSS_X) {
    normal.x = direction.x > 0 ? -1 : 1;
    distance = (origin.x + (direction.x > 0 ? x : x + 1) * size.x - shape.minX) / direction.x;
  } else if (crossed === ACROSS_Y) {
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
  keepHit(probe, false);
  return true;
}
