import type { Bounds, Shape, Vec, Vec3 } from "../types.js";
import { createVec3, readVec } from "./read-vec.js";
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

const point = /* @__PURE__ */ createVec3();
const around = { radius: 0 };

/**
 * Checks a caller's shape and writes its bounding box, for which any outline will do as a polygon. An oriented
 * box counts as the sphere around it.
 * Going through `readShape` would make a bundle of `WrapBounds` half as large again.
 */
export function readShapeBounds(input: Shape, flat: boolean, out: Bounds, name: string): void {
  const shape = input as AnyShape;
  const fits = shapesThatFit(shape, name);
  const { min, max } = out;
  if (fits === IS_BOX) {
    readVec(shape.min, flat, min, name, ".min");
    readVec(shape.max, flat, max, name, ".max");
    if (min.x > max.x || min.y > max.y || min.z > max.z) throw invertedBox(min, max, name);
  } else if (fits === IS_SPHERE) {
    readStart(shape.center, flat, out, name, ".center");
    addRadius(shape, flat, out, name);
  } else if (fits === IS_ORIENTED) {
    readStart(shape.center, flat, out, name, ".center");
    readHalfSize(shape, flat, point, name);
    around.radius = Math.sqrt(point.x * point.x + point.y * point.y + point.z * point.z);
    addRadius(around, flat, out, name);
  } else if (fits === IS_CAPSULE) {
    readStart(shape.start, flat, out, name, ".start");
    readVec(shape.end, flat, point, name, ".end");
    include(point, out);
    addRadius(shape, flat, out, name);
  } else if (fits === IS_RECT && flat) {
    readStart(placeOf(shape, name), flat, out, name, "");
    max.x += checkSize(shape.width, name, ".width");
    max.y += checkSize(shape.height, name, ".height");
  } else if (fits === IS_CIRCLE && flat) {
    readStart(placeOf(shape, name), flat, out, name, "");
    addRadius(shape, flat, out, name);
  } else if (fits === IS_POLYGON && flat) {
    readOutline(shape.points, out, name);
  } else {
    throw badShape(fits, name);
  }
}

/** Starts `out` as one point. */
function readStart(vec: Vec, flat: boolean, { min, max }: Bounds, name: string, field: string): void {
  readVec(vec, flat, min, name, field);
  max.x = min.x;
  max.y = min.y;
  max.z = min.z;
}

/** Borrowed. `readVec` stays fast as long as it sees only vectors. */
function placeOf(shape: AnyShape, name: string): Vec3 {
  const { x, y } = shape;
  if (!(Number.isFinite(x) && Number.isFinite(y))) readVec(shape, true, point, name);
  point.x = x;
  point.y = y;
  return point;
}

function readOutline(points: readonly Vec[], out: Bounds, name: string): void {
  checkPoints(points, name);
  readStart(points[0], true, out, name, ".points[0]");
  for (let i = 1; i < points.length; i++) {
    // Building the name for every point would make garbage.
    const isGood = Number.isFinite(points[i]?.x) && Number.isFinite(points[i].y);
    readVec(points[i], true, point, name, isGood ? "" : `.points[${i}]`);
    include(point, out);
  }
}

function include({ x, y, z }: Vec3, { min, max }: Bounds): void {
  min.x = Math.min(min.x, x);
  min.y = Math.min(min.y, y);
  min.z = Math.min(min.z, z);
  max.x = Math.max(max.x, x);
  max.y = Math.max(max.y, y);
  max.z = Math.max(max.z, z);
}

function addRadius({ radius }: { radius: number }, flat: boolean, { min, max }: Bounds, name: string): void {
  checkSize(radius, name, ".radius");
  min.x -= radius;
  min.y -= radius;
  max.x += radius;
  max.y += radius;
  if (flat) return;
  min.z -= radius;
  max.z += radius;
}
