import { badType, checkObject } from "../internal/checks.js";
import { createVec3, readVec } from "../query/input/read-vec.js";
import type { Vec3 } from "../query/types.js";
import type { Path } from "./types.js";

/** Checks a caller's path and copies its points. */
export function readPoints(path: Path, flat: boolean): Vec3[] {
  checkObject("path", path, "a result of findPath");
  const { points } = path;
  if (!Array.isArray(points)) throw badType("path.points", points, "an array of points");
  if (points.length === 0) throw new RangeError("path.points is empty; give at least the start.");
  return Array.from(points, (point, i) => {
    const copy = createVec3();
    readVec(point, flat, copy, `path.points[${i}]`);
    return copy;
  });
}
