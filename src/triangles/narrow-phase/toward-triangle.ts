import type { Point } from "../../geometry/point.js";

/**
 * Writes the way from `from` to about the closest point of the triangle at `at`; NaN if that has no area. It is quick
 * and rough, and only gives the culls an axis, along which they measure with care.
 */
export function towardTriangle(corners: Float64Array, at: number, from: Point, out: Point): void {
  // To corner a, and from there along the edges e and f.
  const ax = corners[at] - from.x;
  const ay = corners[at + 1] - from.y;
  const az = corners[at + 2] - from.z;
  const ex = corners[at + 3] - corners[at];
  const ey = corners[at + 4] - corners[at + 1];
  const ez = corners[at + 5] - corners[at + 2];
  const fx = corners[at + 6] - corners[at];
  const fy = corners[at + 7] - corners[at + 1];
  const fz = corners[at + 8] - corners[at + 2];
  const ae = ax * ex + ay * ey + az * ez;
  const af = ax * fx + ay * fy + az * fz;

  // The closest point is a + s e + t f: first in the plane, then on the edge that faces it.
  const ee = ex * ex + ey * ey + ez * ez;
  const ef = ex * fx + ey * fy + ez * fz;
  const ff = fx * fx + fy * fy + fz * fz;
  const area = ee * ff - ef * ef;
  let s = (ef * af - ff * ae) / area;
  let t = (ef * ae - ee * af) / area;
  if (t < 0 && ae < 0 && (s + t <= 1 || -ae < ee)) {
    s = Math.min(-ae / ee, 1);
    t = 0;
  } else if (s < 0 && af < 0 && (s + t <= 1 || -af < ff)) {
    s = 0;
    t = Math.min(-af / ff, 1);
  } else if (s + t > 1) {
    t = Math.min(Math.max((ae - af + ee - ef) / (ee - 2 * ef + ff), 0), 1);
    s = 1 - t;
  } else if (s < 0 || t < 0) {
    s = 0;
    t = 0;
  }

  out.x = ax + s * ex + t * fx;
  out.y = ay + s * ey + t * fy;
  out.z = az + s * ez + t * fz;
}
