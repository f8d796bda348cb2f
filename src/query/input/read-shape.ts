import { BOX, CENTER, type Convex, HALF_SIZE, POLYGON, SEGMENT } from "../../geometry/convex.js";
import { settleOriented, startOriented } from "../../geometry/oriented-box.js";
import { Point } from "../../geometry/point.js";
import { dropDents, isConvex, windCounterClockwise } from "../../geometry/polygon.js";
import type { Box, Capsule, Circle, OrientedBox, Polygon, Rect, Shape, Sphere } from "../types.js";
import { isPointer } from "./look-alikes.js";
import { readRotation } from "./read-rotation.js";
import { readVec } from "./read-vec.js";
import {
  type AnyShape,
  badShape,
  checkPoints,
  checkSize,
  IS_BOX,
  IS_CAPSULE,
  IS_CIRCLE,
  IS_ORIENTED,
  IS_POLYGON,
  IS_RECT,
  IS_SPHERE,
  invertedBox,
  readHalfSize,
  shapesThatFit,
} from "./shape-checks.js";

const first = /* @__PURE__ */ new Point();
const second = /* @__PURE__ */ new Point();

/** Checks a caller's shape and copies it. After an error, `out` holds nothing of use. */
export function readShape(input: Shape, flat: boolean, out: Convex, name: string): void {
  const shape = input as AnyShape;
  // Boxes and spheres turn off first: V8 is slower at each look-up below, which has seen every kind of shape.
  if (shape?.min !== undefined && isOnlyBox(shape)) readBox(shape, flat, out, name);
  else if (shape?.center !== undefined && isPlainSphere(shape)) readSphere(shape, flat, out, name);
  else readAnyShape(shape, flat, out, name);
}

/** For a shape that has `min`. */
export function isOnlyBox(shape: Shape): shape is Box {
  const { max, width, points, radius } = shape as AnyShape;
  return max !== undefined && width === undefined && points === undefined && radius === undefined;
}

/** For a shape that has `center`. An instance may be a look-alike, so it takes the long way. */
function isPlainSphere(shape: AnyShape): boolean {
  const { radius, min, x, points, start } = shape;
  const fitsNoOther = min === undefined && x === undefined && points === undefined && start === undefined;
  return fitsNoOther && radius !== undefined && shape.constructor === Object;
}

function readAnyShape(shape: AnyShape, flat: boolean, out: Convex, name: string): void {
  const fits = shapesThatFit(shape, name);
  if (fits === IS_BOX) readBox(shape, flat, out, name);
  else if (fits === IS_SPHERE) readSphere(shape, flat, out, name);
  else if (fits === IS_CAPSULE) readCapsule(shape, flat, out, name);
  else if (fits === IS_ORIENTED) readOrientedBox(shape, flat, out, name);
  else if (fits === IS_RECT && flat) readRect(shape, out, name);
  else if (fits === IS_CIRCLE && flat) readCircle(shape, out, name);
  else if (fits === IS_POLYGON && flat) readPolygon(shape, out, name);
  else throw badShape(fits, name);
}

function readBox({ min, max }: Box, flat: boolean, out: Convex, name: string): void {
  if (typeof min === "object" && typeof max === "object" && min !== null && max !== null) {
    const { x: minX, y: minY } = min;
    const { x: maxX, y: maxY } = max;
    const minZ = flat ? 0 : (min.z as number);
    const maxZ = flat ? 0 : (max.z as number);
    if (
      isRange(minX, maxX) &&
      isRange(minY, maxY) &&
      isRange(minZ, maxZ) &&
      !(flat && (isPointer(min) || isPointer(max)))
    ) {
      out.kind = BOX;
      out.radius = 0;
      out.minX = minX;
      out.minY = minY;
      out.minZ = minZ;
      out.maxX = maxX;
      out.maxY = maxY;
      out.maxZ = maxZ;
      return;
    }
  }
  readVec(min, flat, first, name, ".min");
  readVec(max, flat, second, name, ".max");
  throw invertedBox(first, second, name);
}

function isRange(min: number, max: number): boolean {
  return Number.isFinite(min) && Number.isFinite(max) && min <= max;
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

function readOrientedBox(box: OrientedBox, flat: boolean, out: Convex, name: string): void {
  const values = startOriented(out);
  readVec(box.center, flat, first, name, ".center");
  first.store(values, CENTER / 3);
  readHalfSize(box, flat, first, name);
  first.store(values, HALF_SIZE / 3);
  readRotation(box.rotation, flat, values, name);
  settleOriented(out, flat);
}

function readRect(rect: Rect, out: Convex, name: string): void {
  readPlace(rect, name);
  second.x = first.x + checkSize(rect.width, name, ".width");
  second.y = first.y + checkSize(rect.height, name, ".height");
  second.z = 0;
  out.setCorners(first, second);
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

function readPolygon({ points }: Polygon, out: Convex, name: string): void {
  checkPoints(points, name);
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
  if (!(isConvex(out) || isConvex(dropDents(out)))) {
    throw new RangeError(`${name}.points must outline a convex polygon; split it into convex parts.`);
  }
}
