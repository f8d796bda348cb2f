import { LEAST_SQUARE, MOST_SQUARE } from "../../query/input/read-vec.js";
import type { SpatialQuery } from "../../query/spatial-query.js";
import type { Hit, Ray, RayOptions, Vec3 } from "../../query/types.js";
import { NO_AXIS, X, Y, Z } from "../axes.js";
import type { CellSpace } from "../cell-space.js";
import { indexInChunk } from "../store/chunk.js";
import { NO_DATA } from "../store/packed-cells.js";
import { NEAR, STILL } from "./cell-ray.js";
import { castDirectly, directMask, hitOn } from "./direct.js";

/** In voxels. Past this, leaping over empty space repays the setting up of `stepVoxelRay`. */
const SHORT_RAY = 16;

/**
 * `castDirectly` for voxels. The ray that picks a voxel has this one function on locals to itself, since the calls
 * and fields of the usual way would take a fifth of its time.
 */
export function castAtVoxels(
  source: SpatialQuery,
  space: CellSpace,
  asked: Ray,
  options: RayOptions | undefined,
  out: Hit | undefined,
): Hit | null | undefined {
  const { lattice, store, kinds } = space;
  const scale = lattice.cellsPerUnit.x;
  if (!(asked?.origin && asked.direction)) return undefined;
  const given = options?.maxDistance;
  const limit = given === undefined ? asked.length : given;
  const isShort = typeof limit === "number" && limit >= 0 && limit * scale <= SHORT_RAY;
  if (!isShort || options?.filter !== undefined || options?.minDistance !== undefined) {
    return castDirectly(source, space, asked, options, out);
  }
  const mask = directMask(options, out);
  if (mask === 0) return undefined;
  const { x: startX, y: startY, z: startZ } = asked.origin as Vec3;
  const { x: wayX, y: wayY, z: wayZ } = asked.direction as Vec3;
  if (typeof startX !== "number" || typeof startY !== "number" || typeof startZ !== "number") return undefined;
  if (typeof wayX !== "number" || typeof wayY !== "number" || typeof wayZ !== "number") return undefined;
  const mirrorX = 0 - +(wayX < 0);
  const mirrorY = 0 - +(wayY < 0);
  const mirrorZ = 0 - +(wayZ < 0);
  const fromX = startX * scale * (mirrorX | 1);
  const fromY = startY * scale * (mirrorY | 1);
  const fromZ = startZ * scale * (mirrorZ | 1);
  let x = Math.floor(fromX) | 0;
  let y = Math.floor(fromY) | 0;
  let z = Math.floor(fromZ) | 0;
  const near = 8 * NEAR * (Math.abs(fromX) + Math.abs(fromY) + Math.abs(fromZ) + SHORT_RAY);
  const clear = 0.5 - near;
  // This also refuses a start that is not finite.
  if (!(Math.abs(fromX - x - 0.5) < clear && Math.abs(fromY - y - 0.5) < clear && Math.abs(fromZ - z - 0.5) < clear))
    return undefined;

  // Times are distances in voxels.
  const square = wayX * wayX + wayY * wayY + wayZ * wayZ;
  if (!(square > LEAST_SQUARE && square < MOST_SQUARE)) return undefined;
  const length = Math.sqrt(square);
  const paceX = length / (Math.abs(wayX) + length * STILL);
  const paceY = length / (Math.abs(wayY) + length * STILL);
  const paceZ = length / (Math.abs(wayZ) + length * STILL);
  const doubt = near * ((wayX === 0 ? 0 : paceX) + (wayY === 0 ? 0 : paceY) + (wayZ === 0 ? 0 : paceZ));
  if (doubt > 1 / 16) return undefined;
  const end = limit * scale + doubt;
  let nextX = (x + 1 - fromX) * paceX;
  let nextY = (y + 1 - fromY) * paceY;
  let nextZ = (z + 1 - fromZ) * paceZ;
  let time = 0;
  let crossed = NO_AXIS;

  const { table, shift } = store;
  const last = (1 << shift) - 1;
  const strideY = (mirrorY | 1) << shift;
  const strideZ = ((mirrorZ | 1) << shift) << shift;
  let value = 0;
  search: for (;;) {
    const chunk = table.find((x ^ mirrorX) >> shift, (y ^ mirrorY) >> shift, (z ^ mirrorZ) >> shift);
    let data: Int32Array = NO_DATA;
    let bits = 0;
    let airSlot = 0;
    let solidStart = 0;
    if (chunk !== null) {
      data = chunk.data;
      solidStart = chunk.solidStart;
      bits = chunk.solidBits;
      airSlot = chunk.solidAir;
    } else if (store.keeper !== null) {
      return undefined;
    }

    let index = indexInChunk(x ^ mirrorX, y ^ mirrorY, z ^ mirrorZ, shift);
    const cellMask = ~(-1 << bits);
    for (let stepped = 1; (stepped & last) !== 0; ) {
      const bit = Math.imul(index, bits);
      if (((data[(solidStart + (bit >> 5)) | 0] >> bit) & cellMask) !== airSlot && chunk !== null) {
        value = chunk.valueAt(index);
        const collider = kinds.colliderOf(value);
        if ((collider.layers & mask) !== 0) {
          if (collider.plain) break search;
          return undefined;
        }
      }
      const soonest = time + doubt;
      if (nextX < nextY && nextX < nextZ) {
        time = nextX;
        nextX += paceX;
        stepped = x = (x + 1) | 0;
        index = (index + (mirrorX | 1)) | 0;
        crossed = X;
      } else if (nextY < nextZ) {
        time = nextY;
        nextY += paceY;
        stepped = y = (y + 1) | 0;
        index = (index + strideY) | 0;
        crossed = Y;
      } else {
        time = nextZ;
        nextZ += paceZ;
        stepped = z = (z + 1) | 0;
        index = (index + strideZ) | 0;
        crossed = Z;
      }
      if (time < soonest) return undefined;
      if (time > end) return null;
    }
  }
  if (crossed === NO_AXIS || nextX < time + doubt || nextY < time + doubt || nextZ < time + doubt) return undefined;

  // To the same bits as `CellRay.meet`.
  const size = lattice.size.x;
  const unitX = wayX / length;
  const unitY = wayY / length;
  const unitZ = wayZ / length;
  let distance = 0;
  if (crossed === X) distance = (Math.imul(x, mirrorX | 1) * size - startX) / unitX;
  else if (crossed === Y) distance = (Math.imul(y, mirrorY | 1) * size - startY) / unitY;
  else distance = (Math.imul(z, mirrorZ | 1) * size - startZ) / unitZ;
  if (distance > limit) return null;
  const hit = hitOn(source, value, x ^ mirrorX, y ^ mirrorY, z ^ mirrorZ, out);
  const { point, normal } = hit;
  hit.distance = distance;
  hit.t = distance / length;
  point.x = startX + unitX * distance;
  point.y = startY + unitY * distance;
  point.z = startZ + unitZ * distance;
  normal.x = (~mirrorX | 1) & (0 - +(crossed === X));
  normal.y = (~mirrorY | 1) & (0 - +(crossed === Y));
  normal.z = (~mirrorZ | 1) & (0 - +(crossed === Z));
  return hit;
}
