import { type Convex, RELATIVE_TOLERANCE } from "../../geometry/convex.js";

// Boxes lie end to end in an array, each as its min then its max.

/** Writes the bounds of `shape`'s core as the box at `index`. */
export function saveBox(boxes: Float64Array, index: number, dimensions: number, shape: Convex): void {
  const min = 2 * dimensions * index;
  const max = min + dimensions;
  boxes[min] = shape.minX;
  boxes[min + 1] = shape.minY;
  boxes[max] = shape.maxX;
  boxes[max + 1] = shape.maxY;
  if (dimensions === 2) return;
  boxes[min + 2] = shape.minZ;
  boxes[max + 2] = shape.maxZ;
}

export function copyBox(from: Float64Array, source: number, to: Float64Array, target: number, stride: number): void {
  const read = Math.imul(source, stride);
  const write = Math.imul(target, stride);
  to[write] = from[read];
  to[write + 1] = from[read + 1];
  to[write + 2] = from[read + 2];
  to[write + 3] = from[read + 3];
  if (stride === 4) return;
  to[write + 4] = from[read + 4];
  to[write + 5] = from[read + 5];
}

// A shortcut calls a case clear when it is further from touching than its slack: several tolerances, which also cover
// the padding of a sphere's box.
/** 2^-34: the slack for each unit of size. */
export const SIZE_SLACK = 64 * RELATIVE_TOLERANCE;
/** Any less would be lost when squared. */
export const LEAST_SLACK = 1e-150;

/** The sum of the positive ones, without a branch. */
export function excess(a: number, b: number): number {
  return (a + Math.abs(a) + (b + Math.abs(b))) * 0.5;
}
