import type { Point } from "../../geometry/point.js";
import { badNumber, badType } from "../../internal/checks.js";
import type { Vec, Vec3 } from "../types.js";
import { isPointer } from "./look-alikes.js";

// Between these, a vector's squared length has neither overflowed nor lost digits.
export const LEAST_SQUARE = 1e-200;
export const MOST_SQUARE = 1e200;

/** Checks a caller's vector and copies it, with z = 0 when `flat`. `field` is appended to `name` in errors. */
export function readVec(vec: Vec, flat: boolean, out: Vec3, name: string, field = ""): void {
  // V8 allocates for each number read at a place that has seen over four kinds of object, so each has its own.
  if (!(typeof vec === "object" && vec !== null && (flat ? copy2D(vec, out) : copy3D(vec as Vec3, out)))) {
    throw badVec(vec, flat, name + field);
  }
}

function copy2D(vec: Vec, out: Vec3): boolean {
  const { x, y } = vec;
  if (!(Number.isFinite(x) && Number.isFinite(y)) || isPointer(vec)) return false;
  out.x = x;
  out.y = y;
  out.z = 0;
  return true;
}

function copy3D({ x, y, z }: Vec3, out: Vec3): boolean {
  if (!(Number.isFinite(x) && Number.isFinite(y) && Number.isFinite(z))) return false;
  out.x = x;
  out.y = y;
  out.z = z;
  return true;
}

/** As `readVec`, for a vector whose length must be finite too. */
export function readMove(move: Vec, flat: boolean, out: Point, name: string): void {
  readVec(move, flat, out, name);
  if (out.dot(out) === Infinity) throw new RangeError(`${name} is too long; keep its length below 1e154.`);
}

/** As `readVec`, scaled to unit length. Returns the length that it had. */
export function readDirection(vec: Vec, flat: boolean, out: Point, name: string): number {
  readVec(vec, flat, out, name);
  const { x, y, z } = out;
  const square = x * x + y * y + z * z;
  if (!(square > LEAST_SQUARE && square < MOST_SQUARE)) return normalizeExtreme(out, flat, name);
  const length = Math.sqrt(square);
  out.set(x / length, y / length, z / length);
  return length;
}

/** Dividing first keeps the squares of very long and very short vectors in range. */
function normalizeExtreme(vec: Point, flat: boolean, name: string): number {
  const largest = Math.max(Math.abs(vec.x), Math.abs(vec.y), Math.abs(vec.z));
  if (largest === 0) throw new RangeError(`${name} is zero; give it a length${flat ? " in x or y" : ""}.`);
  vec.set(vec.x / largest, vec.y / largest, vec.z / largest);
  const length = Math.sqrt(vec.dot(vec));
  vec.normalize();
  return largest * length;
}

export function badVec(vec: Vec, flat: boolean, name: string): Error {
  if (typeof vec !== "object" || vec === null) return badType(name, vec, flat ? "{ x, y }" : "{ x, y, z }");
  if (isPointer(vec)) return new TypeError(`${name} is a pointer; give { x, y } in the world.`);
  const axis = Number.isFinite(vec.x) ? (Number.isFinite(vec.y) ? "z" : "y") : "x";
  if (axis === "z" && vec.z === undefined) return new TypeError(`${name}.z is missing; in 3D, give { x, y, z }.`);
  return badNumber(`${name}.${axis}`, vec[axis], "a finite number");
}

/** Not a literal: V8 would lay it out like a caller's `{ x, y, radius }` of columns, and then box every number. */
export function createVec3(): Vec3 {
  const vec = {} as Vec3;
  vec.x = 0;
  vec.y = 0;
  vec.z = 0;
  return vec;
}

export function copyVec(from: Readonly<Vec3>, to: Vec3): void {
  to.x = from.x;
  to.y = from.y;
  to.z = from.z;
}

export function storeVec({ x, y, z }: Readonly<Vec3>, values: Float64Array, at: number): Float64Array {
  values[at] = x;
  values[at + 1] = y;
  values[at + 2] = z;
  return values;
}
