import { add, length, vec } from "./vector.js";

export function boundsOfPoints(points, margin = 0) {
  const min = vec(Infinity, Infinity, Infinity);
  const max = vec(-Infinity, -Infinity, -Infinity);
  for (const { x, y, z } of points) {
    min.x = Math.min(min.x, x - margin);
    min.y = Math.min(min.y, y - margin);
    min.z = Math.min(min.z, z - margin);
    max.x = Math.max(max.x, x + margin);
    max.y = Math.max(max.y, y + margin);
    max.z = Math.max(max.z, z + margin);
  }
  return { min, max };
}

export const moveBounds = ({ min, max }, offset) => ({ min: add(min, offset), max: add(max, offset) });

/** How far apart two boxes are along one axis; negative where their ranges overlap. */
export const gapAlong = (axis, a, b) => Math.max(a.min[axis] - b.max[axis], b.min[axis] - a.max[axis]);

export function boundsDistance(a, b) {
  const gap = (axis) => Math.max(0, gapAlong(axis, a, b));
  return length(vec(gap("x"), gap("y"), gap("z")));
}

export const boundsWithin = (a, b, reach) =>
  a.min.x - reach <= b.max.x &&
  b.min.x - reach <= a.max.x &&
  a.min.y - reach <= b.max.y &&
  b.min.y - reach <= a.max.y &&
  a.min.z - reach <= b.max.z &&
  b.min.z - reach <= a.max.z;
