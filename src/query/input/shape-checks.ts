import { badNumber, badType } from "../../internal/checks.js";
import type { Box, Capsule, Circle, OrientedBox, Polygon, Rect, Sphere, Vec, Vec3 } from "../types.js";
import { refuseLookAlike } from "./look-alikes.js";
import { readVec } from "./read-vec.js";

export type AnyShape = Box & Sphere & Capsule & Rect & Circle & Polygon & OrientedBox;

// One bit for each shape whose telling fields an object has.
export const IS_BOX = 1;
export const IS_SPHERE = 2;
export const IS_CAPSULE = 4;
export const IS_RECT = 8;
export const IS_CIRCLE = 16;
export const IS_POLYGON = 32;
export const IS_ORIENTED = 64;
const SHAPE_NAMES = ["box", "sphere", "capsule", "rectangle", "circle", "polygon"];

export function shapesThatFit(shape: AnyShape, name: string): number {
  if (typeof shape !== "object" || shape === null) throw badType(name, shape, "a shape");
  refuseLookAlike(shape, name);
  let fits = 0;
  if (shape.min !== undefined && shape.max !== undefined) fits |= IS_BOX;
  if (shape.width !== undefined && shape.height !== undefined && shape.x !== undefined) fits |= IS_RECT;
  if (shape.points !== undefined) fits |= IS_POLYGON;
  // Other shapes may carry a half size, as a cache.
  if (shape.halfSize !== undefined && fits === 0 && shape.radius === undefined) return IS_ORIENTED;
  if (shape.radius !== undefined) {
    if (shape.center !== undefined) fits |= IS_SPHERE;
    if (shape.start !== undefined && shape.end !== undefined) fits |= IS_CAPSULE;
    if (shape.x !== undefined) fits |= IS_CIRCLE;
  }
  return fits;
}

export function badShape(fits: number, name: string): TypeError {
  const names = SHAPE_NAMES.filter((_, bit) => fits & (1 << bit));
  return new TypeError(
    `${name} fits ${fits ? `a ${names.join(" and a ")}` : "no shape"}${names.length === 1 ? ", which is 2D only" : ""}; ` +
      "give one of { min, max }, { center, radius }, { start, end, radius }, { center, halfSize, rotation }, " +
      "or in 2D { x, y, width, height }, { x, y, radius }, { points }.",
  );
}

export function invertedBox(min: Vec3, max: Vec3, name: string): RangeError {
  const axis = min.x > max.x ? "x" : min.y > max.y ? "y" : "z";
  return new RangeError(`${name} is inverted: min.${axis} must not be above max.${axis}, but is ${min[axis]}.`);
}

export function checkSize(size: number, name: string, field: string): number {
  if (!(Number.isFinite(size) && size >= 0)) throw badNumber(name + field, size, "a finite number, 0 or more");
  return size;
}

export function checkPoints(points: readonly Vec[], name: string): void {
  if (!Array.isArray(points)) throw badType(`${name}.points`, points, "an array");
  if (points.length < 3) throw new RangeError(`${name}.points must hold 3 points or more, but has ${points.length}.`);
}

export function readHalfSize({ halfSize }: OrientedBox, flat: boolean, out: Vec3, name: string): void {
  readVec(halfSize, flat, out, name, ".halfSize");
  if (out.x < 0 || out.y < 0 || out.z < 0) checkSize(Math.min(out.x, out.y, out.z), name, ".halfSize");
}
