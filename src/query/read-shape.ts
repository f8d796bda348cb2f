import { type Convex, POLYGON, RELATIVE_TOLERANCE, SEGMENT } from "../geometry/convex.js";
import { Point } from "../geometry/point.js";
import { badNumber, badType } from "../internal/checks.js";
import { readVec } from "./read-vec.js";
import type { Box, Capsule, Circle, Polygon, Rect, Shape, Sphere } from "./types.js";

type AnyShape = Box & Sphere & Capsule & Rect & Circle & Polygon;

// One bit for each shape whose telling fields an object has.
const IS_BOX = 1;
const IS_SPHERE = 2;
const IS_CAPSULE = 4;
const IS_RECT = 8;
const IS_CIRCLE = 16;
const IS_POLYGON = 32;
const SHAPE_NAMES = ["box", "sphere", "capsule", "rectangle", "circle", "polygon"];

const first = /* @__PURE__ */ new Point();
const second = /* @__PURE__ */ new Point();

/** Checks a caller's shape and copies it. After an error, `out` holds nothing of use. */
export function readShape(input: Shape, flat: boolean, out: Convex, name: string): void {
  if (typeof input !== "object" || input === null) throw badType(name, input, "a shape, such as { min, max }");
  const shape = input as AnyShape;
  // Boxes turn off first: V8 is slower at each look-up below, which has seen every kind of shape.
  if (shape.min !== undefined && isOnlyBox(shape)) readBox(shape, flat, out, name);
  else readAnyShape(shape, flat, out, name);
}

/** For a shape that has `min`. */
export function isOnlyBox(shape: Shape): shape is Box {
  const { max, width, points, radius } = shape as AnyShape;
  return max !== undefined && width === undefined && points === undefined && radius === undefined;
}

function readAnyShape(shape: AnyShape, flat: boolean, out: Convex, name: string): void {
  let fits = 0;
  if (shape.min !== undefined && shape.max !== undefined) fits |= IS_BOX;
  if (shape.width !== undefined && shape.height !== undefined && shape.x !== undefined) fits |= IS_RECT;
  if (shape.points !== undefined) fits |= IS_POLYGON;
  if (shape.radius !== undefined) {
    if (shape.center !== undefined) fits |= IS_SPHERE;
    if (shape.start !== undefined && shape.end !== undefined) fits |= IS_CAPSULE;
    if (shape.x !== undefined) fits |= IS_CIRCLE;
  }

  if (fits === IS_BOX) readBox(shape, flat, out, name);
  else if (fits === IS_SPHERE) readSphere(shape, flat, out, name);
  else if (fits === IS_CAPSULE) readCapsule(shape, flat, out, name);
  else if (fits === IS_RECT && flat) readRect(shape, out, name);
  else if (fits === IS_CIRCLE && flat) readCircle(shape, out, name);
  else if (fits === IS_POLYGON && flat) readPolygon(shape, out, name);
  else throw badShape(fits, name);
}

function badShape(fits: number, name: string): TypeError {
  const names = SHAPE_NAMES.filter((_, bit) => fits & (1 << bit));
  const solids = "{ min, max }, { center, radius } or { start, end, radius }";
  if (names.length > 1) return new TypeError(`${name} fits a ${names.join(" and a ")}; give the fields of only one.`);
  if (names.length === 1) return new TypeError(`${name} is a ${names[0]}, which is 2D only; in 3D, give ${solids}.`);
  return new TypeError(
    `${name} fits no shape; give ${solids}, or in 2D { x, y, width, height }, { x, y, radius } or { points }.`,
  );
}

export function readBox(box: Box, flat: boolean, out: Convex, name: string): void {
  readVec(box.min, flat, first, name, ".min");
  readVec(box.max, flat, second, name, ".max");
  if (first.x > second.x || first.y > second.y || first.z > second.z) throw invertedBox(name);
  out.setBox(first.x, first.y, first.z, second.x, second.y, second.z);
}

function invertedBox(name: string): RangeError {
  const axis = first.x > second.x ? "x" : first.y > second.y ? "y" : "z";
  return new RangeError(
    `${name} is inverted: min.${axis} (${first[axis]}) must not be above max.${axis} (${second[axis]}).`,
  );
}

function readSphere(sphere: Sphere, flat: boolean, out: Convex, name: string): void {
  readVec(sphere.center, flat, first, name, ".center");
  out.setPoint(first);
  out.radius = checkSize(sphere.radius, name, ".radius");
}

function readCapsule(capsule: Capsule, flat: boolean, out: Convex, name: string): void {
  readVec(capsule.start, flat, first, name, ".start");
  readVec(capsule.end, flat, second, name, ".end");
  const vertices = out.reset(SEGMENT, 2);
  vertices[0] = first.x;
  vertices[1] = first.y;
  vertices[2] = first.z;
  vertices[3] = second.x;
  vertices[4] = second.y;
  vertices[5] = second.z;
  out.fitBounds();
  out.radius = checkSize(capsule.radius, name, ".radius");
}

function readRect(rect: Rect, out: Convex, name: string): void {
  readPlace(rect, name);
  const maxX = first.x + checkSize(rect.width, name, ".width");
  const maxY = first.y + checkSize(rect.height, name, ".height");
  out.setBox(first.x, first.y, 0, maxX, maxY, 0);
}

function readCircle(circle: Circle, out: Convex, name: string): void {
  readPlace(circle, name);
  out.setPoint(first);
  out.radius = checkSize(circle.radius, name, ".radius");
}

/** As `readVec` into `first`, which stays fast as long as it sees only vectors. */
function readPlace(shape: Rect | Circle, name: string): void {
  const { x, y } = shape;
  if (Number.isFinite(x) && Number.isFinite(y)) first.set(x, y, 0);
  else readVec(shape, true, first, name);
}

function checkSize(size: number, name: string, field: string): number {
  if (!(Number.isFinite(size) && size >= 0)) throw badNumber(name + field, size, "a finite number, 0 or more");
  return size;
}

function readPolygon({ points }: Polygon, out: Convex, name: string): void {
  if (!Array.isArray(points)) throw badType(`${name}.points`, points, "an array of { x, y }");
  if (points.length < 3) throw new RangeError(`${name}.points must hold 3 points or more, but has ${points.length}.`);
  const vertices = out.reset(POLYGON, points.length);
  for (let i = 0; i < points.length; i++) {
    const point = points[i];
    // Building the name for every point would make garbage, so only a bad one goes through `readVec`.
    if (!(Number.isFinite(point?.x) && Number.isFinite(point.y))) readVec(point, true, first, `${name}.points[${i}]`);
    vertices[3 * i] = point.x;
    vertices[3 * i + 1] = point.y;
    vertices[3 * i + 2] = 0;
  }
  out.fitBounds();
  if (!windCounterClockwise(out)) throw new RangeError(`${name}.points enclose no area; use a capsule for a line.`);
  if (!isConvex(out)) throw new RangeError(`${name}.points must outline a convex polygon; split it into convex parts.`);
}

/** Reverses a clockwise polygon. False if it has no area, and so no winding. */
export function windCounterClockwise({ vertices, count }: Convex): boolean {
  let area = 0;
  for (let at = 3; at + 3 < 3 * count; at += 3) {
    area +=
      (vertices[at] - vertices[0]) * (vertices[at + 4] - vertices[1]) -
      (vertices[at + 1] - vertices[1]) * (vertices[at + 3] - vertices[0]);
  }
  for (let low = 0, high = 3 * (count - 1); area < 0 && low < high; low += 3, high -= 3) {
    const x = vertices[low];
    const y = vertices[low + 1];
    vertices[low] = vertices[high];
    vertices[low + 1] = vertices[high + 1];
    vertices[high] = x;
    vertices[high + 1] = y;
  }
  return area !== 0;
}

/** Every vertex against every edge: looking only at each turn would let a five-pointed star through. */
function isConvex(polygon: Convex): boolean {
  const { vertices, count, minX, minY, maxX, maxY } = polygon;
  const rounding = RELATIVE_TOLERANCE * Math.max(-minX, -minY, maxX, maxY) * (maxX - minX + (maxY - minY));
  for (let from = 3 * (count - 1), to = 0; to < 3 * count; from = to, to += 3) {
    const edgeX = vertices[to] - vertices[from];
    const edgeY = vertices[to + 1] - vertices[from + 1];
    for (let at = 0; at < 3 * count; at += 3) {
      const left = edgeX * (vertices[at + 1] - vertices[from + 1]) - edgeY * (vertices[at] - vertices[from]);
      if (left < -rounding) return false;
    }
  }
  return true;
}
