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
  const copies: Vec3[] = [];
  try {
    for (const point of points) copies.push(copyOf(point, flat, "A point of path"));
  } catch (error) {
    // It throws again, with a name that would be too dear to make for every point.
    copyOf(points[copies.length], flat, `path.points[${copies.length}]`);
    throw error;
  }
  return copies;
}

/** The same for its footprint, if it has one. */
export function readFootprint({ footprint }: Path): Path["footprint"] {
  if (footprint === undefined) return;
  checkObject("path.footprint", footprint, "{ min, max }");
  const min = copyOf(footprint.min, false, "path.footprint.min");
  const max = copyOf(footprint.max, false, "path.footprint.max");
  if (min.x < max.x && min.y <= max.y && min.z < max.z) return { min, max };
  throw new RangeError("path.footprint is empty; its max must be above its min.");
}

function copyOf(point: Vec3, flat: boolean, name: string): Vec3 {
  const copy = createVec3();
  readVec(point, flat, copy, name);
  return copy;
}
