import { Point } from "../geometry/point.js";
import { badNumber, checkObject } from "../internal/checks.js";
import { readVec } from "../query/input/read-vec.js";
import type { Vec, Vec3 } from "../query/types.js";
import type { Corners } from "./corners.js";
import { Face } from "./face.js";

const point = /* @__PURE__ */ new Point();
const face = /* @__PURE__ */ new Face();
const weights = /* @__PURE__ */ new Float64Array(3);

/** Checks the arguments of `barycentric`, and keeps its point for `weighCorners`. */
export function checkWeighing(triangle: number, count: number, given: Vec, out: Vec3): void {
  if (!(Number.isInteger(triangle) && triangle >= 0 && triangle < count)) {
    throw badNumber("triangle", triangle, `the index of one of the ${count} triangles`);
  }
  readVec(given, false, point, "point");
  checkObject("out", out, "{ x, y, z }");
}

export function weighCorners(corners: Corners, triangle: number, out: Vec3): Vec3 {
  face.load(corners, triangle);
  const { corner, start, base, height } = face;
  point.setDifference(point, start);
  const third = face.hasArea ? point.dot(height) / height.dot(height) : 0;
  const second = (point.dot(base) / base.dot(base) || 0) - third * face.foot;
  weights[corner] = 1 - second - third;
  weights[(corner + 1) % 3] = second;
  weights[(corner + 2) % 3] = third;
  out.x = weights[0];
  out.y = weights[1];
  out.z = weights[2];
  return out;
}
