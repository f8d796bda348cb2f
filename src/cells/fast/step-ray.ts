import type { Search } from "../../query/search/search.js";
import { NO_AXIS, X, Y, Z } from "../axes.js";
import type { Block } from "../block.js";
import type { CellSpace } from "../cell-space.js";
import { ray } from "../search/cell-ray.js";
import { offerCell } from "../search/offer-cell.js";
import type { Chunk } from "../store/chunk.js";
import { readBits, WIDE } from "../store/packed-cells.js";

// How the stepping ended.
/** There is nothing more to find. */
export const DONE = 0;
/** On a face of a full cell. The ray holds the cell, the axis and the distance. */
export const ON_FACE = 1;
/** Near an edge, where several cells compete, or at something that takes a search. The general walk must start over. */
const UNSURE = 2;
const ONWARDS = 3;

/** After this many chunks, the tree is the quicker way over empty space. */
const MAX_CHUNK_STEPS = 128;
/** Up to this many cells, stepping through them costs less than asking whether the ray misses their bounds. */
const SHORT = 12;

/**
 * Finds the first hit of the shared `ray`, leaping over the chunks that it misses and stepping through the others.
 * A cell that is not simply met on a face is offered to `search`. Without one, it also watches for unloaded space.
 */
export function stepRay(space: CellSpace, stored: Block, search: Search | null): number {
  const { lattice, store } = space;
  if (!ray.aim(lattice, stored)) return UNSURE;
  const watching = search === null && store.keeper !== null;
  const isLong = ray.limit * lattice.cellsPerUnit.x > SHORT;
  if (isLong && !watching) {
    ray.clip(stored);
    if (ray.time > ray.end) return DONE;
    if (ray.time > 0 && !ray.leap()) return UNSURE;
  }

  const { table, shift } = store;
  for (let steps = 0; steps < MAX_CHUNK_STEPS; steps++) {
    const chunk = table.find(
      (ray.x ^ ray.mirrorX) >> shift,
      (ray.y ^ ray.mirrorY) >> shift,
      (ray.z ^ ray.mirrorZ) >> shift,
    );
    if (chunk === null || (isLong && ray.misses(chunk.bounds))) {
      if (watching && chunk === null) return UNSURE;
      ray.leaveCube((1 << shift) - 1);
      if (ray.time > ray.end) return DONE;
      if (!ray.leap()) return UNSURE;
    } else {
      const outcome = crossChunk(space, chunk, search);
      if (outcome !== ONWARDS) return outcome;
    }
  }
  return UNSURE;
}

function crossChunk(space: CellSpace, chunk: Chunk, search: Search | null): number {
  const { data, solidStart, shift } = chunk;
  const bits = chunk.bits >= WIDE ? 1 : chunk.bits;
  const airSlot = chunk.bits >= WIDE ? 0 : chunk.airSlot;
  const last = (1 << shift) - 1;
  const mirror = chunk.indexOf(ray.mirrorX, ray.mirrorY, ray.mirrorZ);
  const { paceX, paceY, paceZ, doubt, end } = ray;
  let { x, y, z, time, crossed } = ray;
  let nextX = (x + 1 - ray.fromX) * paceX;
  let nextY = (y + 1 - ray.fromY) * paceY;
  let nextZ = (z + 1 - ray.fromZ) * paceZ;
  let stepped = 0;

  do {
    const index = chunk.indexOf(x, y, z) ^ mirror;
    const soonest = time + doubt;
    if (readBits(data, solidStart, bits, index) !== airSlot) {
      if (nextX < soonest || nextY < soonest || nextZ < soonest) return UNSURE;
      ray.x = x;
      ray.y = y;
      ray.z = z;
      ray.crossed = crossed;
      const outcome = meetCell(space, chunk.valueAt(index), search);
      if (outcome !== ONWARDS) return outcome;
    }
    if (nextX < nextY && nextX < nextZ) {
      time = nextX;
      nextX += paceX;
      stepped = x = (x + 1) | 0;
      crossed = X;
    } else if (nextY < nextZ) {
      time = nextY;
      nextY += paceY;
      stepped = y = (y + 1) | 0;
      crossed = Y;
    } else {
      time = nextZ;
      nextZ += paceZ;
      stepped = z = (z + 1) | 0;
      crossed = Z;
    }
    if (time < soonest) return UNSURE;
    if (time > end) return DONE;
  } while ((stepped & last) !== 0);

  ray.x = x;
  ray.y = y;
  ray.z = z;
  ray.time = time;
  ray.crossed = crossed;
  return nextX < time + doubt || nextY < time + doubt || nextZ < time + doubt ? UNSURE : ONWARDS;
}

/** The ray comes into a cell that is not air, well away from its edges. */
function meetCell(space: CellSpace, value: number, search: Search | null): number {
  const collider = space.kinds.colliderOf(value);
  if ((collider.layers & ray.mask) === 0) return ONWARDS;
  if (collider.plain && ray.crossed !== NO_AXIS && search?.screened !== true) {
    ray.value = value;
    ray.meetFace(space.lattice);
    return ray.time > ray.limit ? DONE : ON_FACE;
  }
  if (search === null) return UNSURE;
  if (!offerCell(space, search, ray.x ^ ray.mirrorX, ray.y ^ ray.mirrorY, ray.z ^ ray.mirrorZ, value)) return ONWARDS;
  // A shape that is met just where the ray leaves its cell competes with the next one.
  ray.leaveCube(0);
  return ray.time < search.limit + ray.doubt ? UNSURE : DONE;
}
