import { RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { isGiven } from "../../internal/checks.js";
import { LEAST_SQUARE, MOST_SQUARE } from "../../query/input/read-vec.js";
import type { SpatialQuery } from "../../query/spatial-query.js";
import type { Hit, Ray, RayOptions, Vec3 } from "../../query/types.js";
import type { CellSpace } from "../cell-space.js";
import { ray } from "../search/cell-ray.js";
import { directMask, hitOn } from "./direct.js";
import { castShortRay, SHORT_RAY } from "./short-ray.js";
import { DONE, ON_FACE, stepRay } from "./step-ray.js";

/** `raycast` through voxels, without a search. */
export function castDirectly(
  source: SpatialQuery,
  space: CellSpace,
  asked: Ray,
  options: RayOptions | undefined,
  out: Hit | undefined,
): Hit | null | undefined {
  const mask = directMask(options, out);
  if (!(mask !== 0 && isGiven(asked) && isGiven(asked.origin) && isGiven(asked.direction))) return undefined;
  let limit = options === undefined ? undefined : options.maxDistance;
  if (limit === undefined) limit = asked.length === undefined ? Infinity : asked.length;
  if (!(typeof limit === "number" && limit >= 0)) return undefined;
  ray.limit = limit;
  if (limit * space.lattice.cellsPerUnit.x <= SHORT_RAY) return castShortRay(source, space, asked, mask, out);

  const { root } = space.store.tree;
  const { x, y, z } = asked.origin as Vec3;
  const { x: wayX, y: wayY, z: wayZ } = asked.direction as Vec3;
  if (typeof x !== "number" || typeof y !== "number" || typeof z !== "number") return undefined;
  if (typeof wayX !== "number" || typeof wayY !== "number" || typeof wayZ !== "number") return undefined;
  const square = wayX * wayX + wayY * wayY + wayZ * wayZ;
  if (!(square > LEAST_SQUARE && square < MOST_SQUARE) || root === null) return undefined;
  const length = Math.sqrt(square);
  // Not through `set`: V8 may not inline it here, and would then allocate for each number.
  const { start, direction } = ray;
  start.x = x;
  start.y = y;
  start.z = z;
  direction.x = wayX / length;
  direction.y = wayY / length;
  direction.z = wayZ / length;
  ray.mask = mask;
  ray.tolerance = (Math.abs(x) + Math.abs(y) + Math.abs(z)) * RELATIVE_TOLERANCE;
  const outcome = stepRay(space, root.bounds, null);
  if (outcome !== ON_FACE) return outcome === DONE ? null : undefined;

  const hit = hitOn(source, ray.value, ray.x ^ ray.mirrorX, ray.y ^ ray.mirrorY, ray.z ^ ray.mirrorZ, out);
  hit.distance = ray.time;
  hit.t = ray.time / length;
  ray.describeContact(hit.point, hit.normal);
  return hit;
}
