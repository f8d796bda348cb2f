// A ray or a short sweep through cells can take less time than setting up a search. So a grid that is asked
// directly first runs its loop on the caller's own objects. Wherever the input is unusual or bad, or the loop is unsure,
// these give `undefined` and leave the query to the search. Any answer is the search's, to the last bit.

import { RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { isMask } from "../../internal/checks.js";
import { isOnlyBox } from "../../query/input/read-shape.js";
import { LEAST_SQUARE, MOST_SQUARE } from "../../query/input/read-vec.js";
import { checkHit, createHit } from "../../query/results/hit.js";
import { queries } from "../../query/search/depth.js";
import type { SpatialQuery } from "../../query/spatial-query.js";
import type { Box, Hit, QueryOptions, Ray, RayOptions, Shape, Vec, Vec3 } from "../../query/types.js";
import { ID_MASK } from "../cell-collider.js";
import type { CellSpace } from "../cell-space.js";
import { CellRay } from "./cell-ray.js";
import { DONE, directFilter, type FaceHit, ON_FACE } from "./outcome.js";
import { CellSweep } from "./step-shape.js";

type Pointer = { readonly buttons?: unknown };

// The queries that a filter starts take a search, so these can be shared.
const sharedRay = /* @__PURE__ */ new CellRay();
const sharedSweep = /* @__PURE__ */ new CellSweep();

/** `raycast` without a search. */
export function castDirectly(
  source: SpatialQuery,
  space: CellSpace,
  asked: Ray,
  options: RayOptions | undefined,
  out: Hit | undefined,
): Hit | null | undefined {
  const mask = directMask(options, out);
  const origin = asked?.origin;
  const way = asked?.direction;
  if (mask === 0 || origin === undefined || origin === null || way === undefined || way === null) return undefined;
  let limit = options?.maxDistance;
  if (limit === undefined) limit = asked.length === undefined ? Infinity : asked.length;
  if (!(typeof limit === "number" && limit >= 0 && options?.minDistance === undefined)) return undefined;
  const { flat } = space.lattice;
  const { x, y } = origin;
  const { x: wayX, y: wayY } = way;
  const z = flat ? 0 : origin.z;
  const wayZ = flat ? 0 : way.z;
  // Either may be a pointer, which the search refuses.
  if (flat && ((origin as Pointer).buttons !== undefined || (way as Pointer).buttons !== undefined)) return undefined;
  if (typeof x !== "number" || typeof y !== "number" || typeof z !== "number") return undefined;
  if (typeof wayX !== "number" || typeof wayY !== "number" || typeof wayZ !== "number") return undefined;
  const square = wayX * wayX + wayY * wayY + wayZ * wayZ;
  if (!(square > LEAST_SQUARE && square < MOST_SQUARE)) return undefined;
  const length = Math.sqrt(square);
  // Not through `set`: V8 may not inline it here, and would then allocate for each number.
  const ray = sharedRay;
  const { start, direction } = ray;
  start.x = x;
  start.y = y;
  start.z = z;
  direction.x = wayX;
  direction.y = wayY;
  direction.z = wayZ;
  ray.length = length;
  ray.limit = limit;
  ray.mask = mask;
  ray.tolerance = (Math.abs(x) + Math.abs(y) + Math.abs(z)) * RELATIVE_TOLERANCE;
  const outcome =
    options?.filter === undefined ? space.stepRay(space, ray, null) : runFiltered(source, space, ray, options, out);
  if (outcome !== ON_FACE) return outcome === DONE ? null : undefined;

  const hit = hitOnFace(source, ray, out);
  hit.distance = ray.contact.distance;
  hit.t = ray.contact.distance / length;
  return hit;
}

/** `sweep` of a box without a search. */
export function sweepDirectly(
  source: SpatialQuery,
  space: CellSpace,
  shape: Shape,
  delta: Vec,
  options: QueryOptions | undefined,
  out: Hit | undefined,
): Hit | null | undefined {
  if (!((shape as Box)?.min && isOnlyBox(shape))) return undefined;
  const mask = directMask(options, out);
  if (!(mask !== 0 && delta && shape.max)) return undefined;
  const { x: minX, y: minY, z: minZ } = shape.min as Vec3;
  const { x: maxX, y: maxY, z: maxZ } = shape.max as Vec3;
  const { x: moveX, y: moveY, z: moveZ } = delta as Vec3;
  if (typeof minX !== "number" || typeof minY !== "number" || typeof minZ !== "number") return undefined;
  if (typeof maxX !== "number" || typeof maxY !== "number" || typeof maxZ !== "number") return undefined;
  if (typeof moveX !== "number" || typeof moveY !== "number" || typeof moveZ !== "number") return undefined;
  const sweep = sharedSweep;
  const { x, y, z, contact } = sweep;
  x.min = minX;
  y.min = minY;
  z.min = minZ;
  x.max = maxX;
  y.max = maxY;
  z.max = maxZ;
  x.move = moveX;
  y.move = moveY;
  z.move = moveZ;
  sweep.length = Math.sqrt(moveX * moveX + moveY * moveY + moveZ * moveZ);
  // Twice the largest coordinate. `Math.max` would take branches that the processor guesses wrong.
  const farX = Math.abs(maxX + minX) + (maxX - minX);
  const farY = Math.abs(maxY + minY) + (maxY - minY);
  const farZ = Math.abs(maxZ + minZ) + (maxZ - minZ);
  const farXY = (farX + farY + Math.abs(farX - farY)) / 2;
  sweep.tolerance = (farXY + farZ + Math.abs(farXY - farZ)) * (RELATIVE_TOLERANCE / 4);
  sweep.mask = mask;
  const outcome =
    options?.filter === undefined ? sweep.run(space, null) : runFiltered(source, space, sweep, options, out);
  if (outcome !== ON_FACE) return outcome === DONE ? null : undefined;

  const hit = hitOnFace(source, sweep, out);
  hit.t = contact.distance;
  hit.distance = contact.distance * sweep.length;
  return hit;
}

function runFiltered(
  source: SpatialQuery,
  space: CellSpace,
  loop: { run(space: CellSpace, search: null): number },
  options: QueryOptions,
  out?: Hit,
): number {
  directFilter.begin(source, options.filter, out);
  try {
    return loop.run(space, null);
  } finally {
    directFilter.end(source);
  }
}

/** The query's mask, or 0 if it takes a search. */
export function directMask(options: QueryOptions | undefined, out: Hit | undefined): number {
  // From inside a filter, `out` may be in use, which the search checks.
  if (queries.underWay > 0) return 0;
  if (out !== undefined) checkHit(out);
  if (options === undefined) return -1;
  if (typeof options !== "object" || options === null) return 0;
  const { mask, filter, unloaded } = options;
  return mask === undefined && filter === undefined && unloaded === undefined ? -1 : checkedMask(options);
}

function checkedMask({ mask = -1, filter, unloaded }: QueryOptions): number {
  const isKnown = unloaded === undefined || unloaded === "solid" || unloaded === "empty";
  return (filter === undefined || typeof filter === "function") && isKnown && isMask(mask) ? mask | 0 : 0;
}

/** Its `distance` and `t` are left to write. */
function hitOnFace(source: SpatialQuery, face: FaceHit, out: Hit | undefined): Hit {
  const hit = hitOn(source, face.value & ID_MASK, face.cellX, face.cellY, face.cellZ, out);
  const { point: at, normal: facing } = face.contact;
  const { point, normal } = hit;
  point.x = at.x;
  point.y = at.y;
  point.z = at.z;
  normal.x = facing.x;
  normal.y = facing.y;
  normal.z = facing.z;
  return hit;
}

/** Begins a hit on a face of a cell. Its `distance`, `t`, `point` and `normal` are left to write. */
export function hitOn(source: SpatialQuery, id: number, x: number, y: number, z: number, out = createHit()): Hit {
  const { cell, offset } = out;
  out.source = source;
  out.id = id;
  cell.x = x;
  cell.y = y;
  cell.z = z;
  offset.x = 0;
  offset.y = 0;
  offset.z = 0;
  out.segment = -1;
  out.instance = -1;
  out.inside = false;
  out.depth = 0;
  out.unloaded = false;
  return out;
}
