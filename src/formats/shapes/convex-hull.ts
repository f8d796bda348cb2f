import type { Vec3 } from "../../query/types.js";

/** 2^-40: an area below this share of a polygon's extent squared is rounding. */
const THINNEST = 9.094947017729282e-13;

export function leftToRight(a: Vec3, b: Vec3): number {
  return a.x - b.x || a.y - b.y;
}

/** The convex polygon around some points, as a list of one; an empty list if it has no area. */
export function polygonAround(corners: readonly Vec3[]): { points: Vec3[] }[] {
  const sorted = [...corners].sort(leftToRight);
  const points = [...halfHull(sorted), ...halfHull(sorted.reverse())];
  let area = 0;
  let extent = 0;
  for (let i = 1; i < points.length; i++) {
    area += turnOf(points[0], points[i - 1], points[i]);
    extent = Math.max(extent, Math.abs(points[i].x - points[0].x), Math.abs(points[i].y - points[0].y));
  }
  return area > THINNEST * extent * extent ? [{ points }] : [];
}

/** Leaves out the last point, with which the other half begins. */
function halfHull(sorted: readonly Vec3[]): Vec3[] {
  const hull: Vec3[] = [];
  for (const corner of sorted) {
    while (hull.length > 1 && turnOf(hull[hull.length - 2], hull[hull.length - 1], corner) <= 0) hull.pop();
    hull.push(corner);
  }
  return hull.slice(0, -1);
}

function turnOf(a: Vec3, b: Vec3, c: Vec3): number {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}
