import { RELATIVE_TOLERANCE } from "../geometry/convex.js";
import type { Coast, Surroundings } from "../query/coast.js";
import type { CellSpace } from "./cell-space.js";
import type { ChunkStore } from "./chunk-store.js";
import { clamp } from "./compare.js";
import { ID_MASK } from "./form.js";
import { isLoadedAir } from "./is-air.js";
import { MAX_SWEPT_CELLS, ROUNDING } from "./sweep-box.js";

/** True if the box's path is empty and, unless it is in the air, it ends on a full cell, which `coast` is given. */
export function coastBox(space: CellSpace, coast: Coast, known: Surroundings): boolean {
  const { origin, cellsPerUnit: scale, reach } = space.lattice;
  const { path } = coast;
  // Further out, cells are no longer small integers.
  if ((coast.tolerance + reach * RELATIVE_TOLERANCE) * (scale.x + scale.y) > 1 / 1024) return false;
  const inset = coast.tolerance / 2 - reach * ROUNDING;
  const fromX = Math.floor((path.minX + inset - origin.x) * scale.x);
  const fromY = Math.floor((path.minY + inset - origin.y) * scale.y);
  const fromZ = Math.floor((path.minZ + inset - origin.z) * scale.z);
  const toX = Math.floor((path.maxX - inset - origin.x) * scale.x) + 1;
  const toY = Math.floor((path.maxY - inset - origin.y) * scale.y) + 1;
  const toZ = Math.floor((path.maxZ - inset - origin.z) * scale.z) + 1;
  const volume = (toX - fromX) * (toY - fromY) * (toZ - fromZ);
  if (!(volume > 0 && volume <= MAX_SWEPT_CELLS)) return false;
  if (!isClear(space.store, known, fromX | 0, fromY | 0, fromZ | 0, toX | 0, toY | 0, toZ | 0)) return false;
  return coast.up === 0 || findFloor(space, coast, known, coast.up > 0 ? (fromY - 1) | 0 : toY | 0);
}

/** `isLoadedAir`, unless the answer is known. If true, `known` is up to date. */
function isClear(
  store: ChunkStore,
  known: Surroundings,
  fromX: number,
  fromY: number,
  fromZ: number,
  toX: number,
  toY: number,
  toZ: number,
): boolean {
  const isCurrent = known.changes === store.changes;
  const startsWithin = fromX >= known.fromX && fromY >= known.fromY && fromZ >= known.fromZ;
  if (isCurrent && startsWithin && toX <= known.toX && toY <= known.toY && toZ <= known.toZ) return true;
  if (!isLoadedAir(store, fromX, fromY, fromZ, toX, toY, toZ)) return false;
  if (!isCurrent) known.floorValue = 0;
  known.changes = store.changes;
  known.fromX = fromX;
  known.fromY = fromY;
  known.fromZ = fromZ;
  known.toX = toX;
  known.toY = toY;
  known.toZ = toZ;
  return true;
}

/** The first cell of layer `y` under the box wins, as in a sweep. */
function findFloor({ lattice, store, kinds }: CellSpace, coast: Coast, known: Surroundings, y: number): boolean {
  const { origin, size, cellsPerUnit: scale, flat } = lattice;
  const { end, cell, point, tolerance, up } = coast;
  point.y = origin.y + (up > 0 ? y + 1 : y) * size.y;
  if (Math.abs((up > 0 ? end.minY : end.maxY) - point.y) > tolerance) return false;
  // Less overlap than this may be a mere touch or a corner, which only a sweep can tell.
  const sure = 4 * tolerance;
  const minX = Math.floor((end.minX - origin.x) * scale.x) | 0;
  const minZ = Math.floor((end.minZ - origin.z) * scale.z) | 0;
  const maxX = Math.floor((end.maxX - origin.x) * scale.x) | 0;
  const maxZ = Math.floor((end.maxZ - origin.z) * scale.z) | 0;
  for (let z = minZ; z <= maxZ; z++) {
    for (let x = minX; x <= maxX; x++) {
      const isKnown = x === known.floorX && y === known.floorY && z === known.floorZ && known.floorValue !== 0;
      const value = isKnown ? known.floorValue : store.get(x, y, z);
      if (value === 0) continue;
      known.floorX = x;
      known.floorY = y;
      known.floorZ = z;
      known.floorValue = value;
      const form = kinds.formOf(value);
      if (!form.plain || (form.layers & coast.mask) === 0) return false;
      const left = origin.x + x * size.x;
      const right = origin.x + (x + 1) * size.x;
      const back = origin.z + z * size.z;
      const front = origin.z + (z + 1) * size.z;
      if (end.maxX - left < sure || right - end.minX < sure) return false;
      if (!flat && (end.maxZ - back < sure || front - end.minZ < sure)) return false;
      coast.id = value & ID_MASK;
      cell.x = x;
      cell.y = y;
      cell.z = z;
      point.x = clamp(left / 2 + right / 2, end.minX, end.maxX);
      point.z = clamp(back / 2 + front / 2, end.minZ, end.maxZ);
      return true;
    }
  }
  return false;
}
