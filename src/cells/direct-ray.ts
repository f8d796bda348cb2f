import { LEAST_SQUARE, MOST_SQUARE } from "../query/read-vec.js";
import type { SpatialQuery } from "../query/spatial-query.js";
import type { Hit, Ray, RayOptions, Vec3 } from "../query/types.js";
import { NEAR, STILL } from "./cell-ray.js";
import type { CellSpace } from "./cell-space.js";
import { hitOn, isDirect } from "./direct.js";
import { NO_DATA, slotAt } from "./packed-cells.js";

/** Over more voxels than this, skipping empty space repays the probe. */
const MAX_VOXELS = 48;

const NO_AXIS = -1;
const X = 0;
const Y = 1;
const Z = 2;

/**
 * Steps a short ray from voxel to voxel. It is one function, on locals, because that is twice as fast as any split.
 * As in `CellRay`, the ray is mirrored so that it climbs on every axis.
 */
export function castDirectly(
  source: SpatialQuery,
  { lattice, store, kinds }: CellSpace,
  ray: Ray,
  options: RayOptions | undefined,
  out: Hit | undefined,
): Hit | null | undefined {
  if (!ray?.origin || !ray.direction) return undefined;
  const maxDistance = options?.maxDistance;
  const limit = maxDistance === undefined ? ray.length : maxDistance;
  const scale = lattice.cellsPerUnit.x;
  if (!(typeof limit === "number" && limit >= 0 && limit * scale <= MAX_VOXELS && isDirect(options, out))) {
    return undefined;
  }
  const { x: startX, y: startY, z: startZ } = ray.origin as Vec3;
  const { x: wayX, y: wayY, z: wayZ } = ray.direction as Vec3;
  if (typeof startX !== "number" || typeof startY !== "number" || typeof startZ !== "number") return undefined;
  if (typeof wayX !== "number" || typeof wayY !== "number" || typeof wayZ !== "number") return undefined;
  const square = wayX * wayX + wayY * wayY + wayZ * wayZ;
  if (!(square > LEAST_SQUARE && square < MOST_SQUARE)) return undefined;
  const length = Math.sqrt(square);

  const mirrorX = 0 - +(wayX < 0);
  const mirrorY = 0 - +(wayY < 0);
  const mirrorZ = 0 - +(wayZ < 0);
  const atX = startX * scale * (mirrorX | 1);
  const atY = startY * scale * (mirrorY | 1);
  const atZ = startZ * scale * (mirrorZ | 1);
  let x = Math.floor(atX) | 0;
  let y = Math.floor(atY) | 0;
  let z = Math.floor(atZ) | 0;
  // In voxels. A start that is this near to a border, too far out or not finite fails the test below.
  const near = 4 * NEAR * (Math.abs(atX) + Math.abs(atY) + Math.abs(atZ) + 2 * MAX_VOXELS);
  const clear = 0.5 - near;
  const isClear = Math.abs(atX - x - 0.5) < clear && Math.abs(atY - y - 0.5) < clear && Math.abs(atZ - z - 0.5) < clear;
  if (!(isClear && near < 1 / 1024)) return undefined;

  // From here on, times are distances in voxels.
  const paceX = length / (Math.abs(wayX) + length * STILL);
  const paceY = length / (Math.abs(wayY) + length * STILL);
  const paceZ = length / (Math.abs(wayZ) + length * STILL);
  const doubt = near * ((wayX === 0 ? 0 : paceX) + (wayY === 0 ? 0 : paceY) + (wayZ === 0 ? 0 : paceZ));
  const end = limit * scale + doubt;
  let nextX = (x + 1 - atX) * paceX;
  let nextY = (y + 1 - atY) * paceY;
  let nextZ = (z + 1 - atZ) * paceZ;
  let time = 0;
  let crossed = NO_AXIS;

  const { table, shift } = store;
  const last = (1 << shift) - 1;
  const mirror = (mirrorX & last) | (((mirrorY & last) | ((mirrorZ & last) << shift)) << shift);
  const mask = options?.mask ?? -1;
  for (;;) {
    const chunk = table.find((x ^ mirrorX) >> shift, (y ^ mirrorY) >> shift, (z ^ mirrorZ) >> shift);
    if (chunk === null && store.keeper !== null) return undefined;
    // Solid bits read as slots of one bit, further into the data.
    const skipped = chunk === null ? 0 : chunk.solidStart << 5;
    const data = chunk === null ? NO_DATA : chunk.data;
    const bits = chunk === null ? 0 : skipped > 0 ? 1 : chunk.bits;
    const airSlot = chunk === null || skipped > 0 ? 0 : chunk.airSlot;

    for (let stepped = 1; (stepped & last) !== 0; ) {
      const index = ((x & last) | (((y & last) | ((z & last) << shift)) << shift)) ^ mirror;
      const cellX = x ^ mirrorX;
      const cellY = y ^ mirrorY;
      const cellZ = z ^ mirrorZ;
      const cameAcross = crossed;
      const soonest = time + doubt;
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
      if (time < soonest) return undefined;

      if (slotAt(data, bits, (skipped + index) | 0) !== airSlot && chunk !== null) {
        const value = chunk.valueAt(index);
        const form = kinds.formOf(value);
        if ((form.layers & mask) !== 0) {
          if (!form.plain || cameAcross === NO_AXIS) return undefined;
          const size = lattice.size.x;
          const unitX = wayX / length;
          const unitY = wayY / length;
          const unitZ = wayZ / length;
          let distance = 0;
          if (cameAcross === X) distance = ((cellX - mirrorX) * size - startX) / unitX;
          else if (cameAcross === Y) distance = ((cellY - mirrorY) * size - startY) / unitY;
          else distance = ((cellZ - mirrorZ) * size - startZ) / unitZ;
          if (distance > limit) return null;
          const hit = hitOn(source, value, cellX, cellY, cellZ, out);
          const { point, normal } = hit;
          hit.distance = distance;
          hit.t = distance / length;
          point.x = startX + unitX * distance;
          point.y = startY + unitY * distance;
          point.z = startZ + unitZ * distance;
          normal.x = cameAcross === X ? ~mirrorX | 1 : 0;
          normal.y = cameAcross === Y ? ~mirrorY | 1 : 0;
          normal.z = cameAcross === Z ? ~mirrorZ | 1 : 0;
          return hit;
        }
      }
      if (time > end) return null;
    }
  }
}
