import { PLANE_STRIDE, type PlaneSet } from "../../geometry/planes.js";
import { Point } from "../../geometry/point.js";
import { badType, checkChoice, checkFinite, checkMatrix, checkObject } from "../../internal/checks.js";
import type { Frustum, Planes } from "../types.js";
import { createVec3, readVec } from "./read-vec.js";

const DEPTH_RANGES = ["-1..1", "0..1"];
const NEAR_PLANE = 4;

const normal = /* @__PURE__ */ new Point();

/**
 * The six planes (left, right, bottom, top, near, far) of a column-major view-projection matrix.
 * `depth` is the clip range: "-1..1" (default) for WebGL, "0..1" for WebGPU.
 * A far plane at infinity comes out with a zero normal, and rules nothing out.
 * @throws `RangeError` or `TypeError` unless the matrix is 16 finite numbers.
 */
export function frustumFromMatrix(
  matrix: ArrayLike<number>,
  options?: { depth?: "-1..1" | "0..1" },
  out: Planes = { planes: [] },
): Planes {
  checkMatrix("matrix", matrix);
  if (options !== undefined) checkObject("options", options);
  const depth = options?.depth === undefined ? "-1..1" : checkChoice("options.depth", options.depth, DEPTH_RANGES);
  if (!Array.isArray(out?.planes)) throw badType("out", out, "an earlier result");

  for (let side = 0; side < 6; side++) {
    // Inside is -w <= x <= w, and likewise for y and z: the matrix's last row plus or minus another.
    const row = side >> 1;
    const sign = side & 1 ? -1 : 1;
    const w = side === NEAR_PLANE && depth === "0..1" ? 0 : 1;
    normal.x = w * matrix[3] + sign * matrix[row];
    normal.y = w * matrix[7] + sign * matrix[4 + row];
    normal.z = w * matrix[11] + sign * matrix[8 + row];
    const length = Math.sqrt(normal.dot(normal)) || 1;
    out.planes[side] ??= { normal: createVec3(), constant: 0 };
    const plane = out.planes[side];
    plane.normal.x = normal.x / length;
    plane.normal.y = normal.y / length;
    plane.normal.z = normal.z / length;
    plane.constant = (w * matrix[15] + sign * matrix[12 + row]) / length;
  }
  out.planes.length = 6;
  return out;
}

/** Checks a caller's frustum and copies it. */
export function readFrustum({ planes }: Frustum, flat: boolean, out: PlaneSet): void {
  if (!Array.isArray(planes)) throw badType("shape.planes", planes, "an array of { normal, constant }");
  const values = out.reset(planes.length + (flat ? 2 : 0));
  let at = 0;
  for (let i = 0; i < planes.length; i++, at += PLANE_STRIDE) {
    const plane = planes[i];
    if (!isPlane(plane, flat)) explainPlane(plane, flat, `shape.planes[${i}]`);
    readVec(plane.normal, flat, normal, "normal");
    const length = Math.sqrt(normal.dot(normal)) || 1;
    values[at] = normal.x / length;
    values[at + 1] = normal.y / length;
    values[at + 2] = normal.z / length;
    values[at + 3] = plane.constant / length;
  }
  if (flat) {
    // Two more planes close the region at z = 0, where 2D items lie, so that it can have corners.
    values.fill(0, at, out.end);
    values[at + 2] = 1;
    values[at + PLANE_STRIDE + 2] = -1;
  }
}

type Plane = Frustum["planes"][number];

function isPlane(plane: Plane, flat: boolean): boolean {
  const vec = plane?.normal;
  const finite = Number.isFinite(vec?.x) && Number.isFinite(vec.y) && (flat || Number.isFinite(vec.z));
  return finite && Number.isFinite(plane.constant);
}

/** Throws the error for a plane that `isPlane` refused. Its name is only built then, to make no garbage. */
function explainPlane(plane: Plane, flat: boolean, name: string): void {
  checkObject(name, plane, "{ normal, constant }");
  readVec(plane.normal, flat, normal, name, ".normal");
  checkFinite(`${name}.constant`, plane.constant);
}
