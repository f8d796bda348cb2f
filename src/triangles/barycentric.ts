import type { Point } from "../geometry/point.js";
import type { Vec3 } from "../query/types.js";
import type { Corners } from "./corners.js";
import { Face } from "./face.js";

const face = /* @__PURE__ */ new Face();
const weights = /* @__PURE__ */ new Float64Array(3);

/** Overwrites `point`. */
export function weighCorners(corners: Corners, triangle: number, point: Point, out: Vec3): void {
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
}
