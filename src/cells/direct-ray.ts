import { RELATIVE_TOLERANCE } from "../geometry/convex.js";
import { LEAST_SQUARE, MOST_SQUARE } from "../query/read-vec.js";
import type { SpatialQuery } from "../query/spatial-query.js";
import type { Hit, Ray, RayOptions, Vec3 } from "../query/types.js";
import { ray } from "./cell-ray.js";
import type { CellSpace } from "./cell-space.js";
import { hitOn, isDirect } from "./direct.js";
import { DONE, ON_FACE, stepRay } from "./step-ray.js";

/** `raycast` in 3D, without a probe. */
export function castDirectly(
  source: SpatialQuery,
  space: CellSpace,
  asked: Ray,
  options: RayOptions | undefined,
  out: Hit | undefined,
): Hit | null | undefined {
  const { root } = space.store.tree;
  if (!(root !== null && asked?.origin && asked.direction && isDirect(options, out))) return undefined;
  const maxDistance = options?.maxDistance;
  const limit = maxDistance === undefined ? asked.length : maxDistance;
  const mask = options?.mask ?? -1;
  const { x, y, z } = asked.origin as Vec3;
  const { x: wayX, y: wayY, z: wayZ } = asked.direction as Vec3;
  if (typeof x !== "number" || typeof y !== "number" || typeof z !== "number") return undefined;
  if (typeof wayX !== "number" || typeof wayY !== "number" || typeof wayZ !== "number") return undefined;
  if (limit !== undefined && !(typeof limit === "number" && limit >= 0)) return undefined;
  const square = wayX * wayX + wayY * wayY + wayZ * wayZ;
  if (!(square > LEAST_SQUARE && square < MOST_SQUARE)) return undefined;

  const length = Math.sqrt(square);
  ray.start.set(x, y, z);
  ray.direction.set(wayX / length, wayY / length, wayZ / length);
  ray.limit = limit ?? Infinity;
  ray.mask = mask | 0;
  ray.tolerance = (Math.abs(x) + Math.abs(y) + Math.abs(z)) * RELATIVE_TOLERANCE;
  const outcome = stepRay(space, root.bounds, null);
  if (outcome !== ON_FACE) return outcome === DONE ? null : undefined;

  const hit = hitOn(source, ray.value, ray.x ^ ray.mirrorX, ray.y ^ ray.mirrorY, ray.z ^ ray.mirrorZ, out);
  hit.distance = ray.time;
  hit.t = ray.time / length;
  ray.describeContact(hit.point, hit.normal);
  return hit;
}
