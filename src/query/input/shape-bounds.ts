import type { Bounds, Shape, Vec } from "../types.js";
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

/**
 * Checks a caller's shape and writes its bounding box, for which any outline will do as a polygon. An oriented
 * box counts as the sphere around it.
 * Going through `readShape` would make a bundle of `WrapBounds` half as large again.
 */
export function readShapeBounds(input: Shape, flat: boolean, out: Bounds, name: string): void {
  const shape = input as AnyShape;
  const fits = shapesThatFit(shape, name);
  const { min, max } = out;
  min.x = min.y = min.z = Infinity;
  max.x = max.y = max.z = -Infinity;
  let radius = 0;
  if (fits === IS_BOX) {
    readVec(shape.min, flat, min, name, ".min");
    readVec(shape.max, flat, max, name, ".max");
    if (min.x > max.x || min.y > max.y || min.z > max.z) throw invertedBox(min, max, name);
  } else if (fits === IS_SPHERE || fits === IS_ORIENTED) {
    include(shape.center, flat, out, name, ".center");
  } else if (fits === IS_CAPSULE) {
    include(shape.start, flat, out, name, ".start");
    include(shape.end, flat, out, name, ".end");
  } else if ((fits === IS_RECT || fits === IS_CIRCLE) && flat) {
    // A copy, since `readVec` stays fast as long as it sees only vectors.
    const { x, y } = shape;
    if (!(Number.isFinite(x) && Number.isFinite(y))) readVec(shape, flat, point, name);
    point.x = x;
    point.y = y;
    include(point, flat, out, name, "");
  } else if (fits === IS_POLYGON && flat) {
    const { points } = shape;
    checkPoints(points, name);
    for (let i = 0; i < points.length; i++) {
      // Building the name for every point would make garbage.
      const isGood = Number.isFinite(points[i]?.x) && Number.isFinite(points[i].y);
      include(points[i], flat, out, name, isGood ? "" : `.points[${i}]`);
    }
  } else {
    throw badShape(fits, name);
  }
  if (fits & (IS_SPHERE | IS_CAPSULE | IS_CIRCLE)) radius = checkSize(shape.radius, name, ".radius");
  if (fits === IS_ORIENTED) {
    readHalfSize(shape, flat, point, name);
    radius = Math.sqrt(point.x * point.x + point.y * point.y + point.z * point.z);
  }
  max.x += fits === IS_RECT ? checkSize(shape.width, name, ".width") : radius;
  max.y += fits === IS_RECT ? checkSize(shape.height, name, ".height") : radius;
  max.z += flat ? 0 : radius;
  min.x -= radius;
  min.y -= radius;
  min.z -= flat ? 0 : radius;
}

function include(vec: Vec, flat: boolean, { min, max }: Bounds, name: string, field: string): void {
  readVec(vec, flat, point, name, field);
  min.x = Math.min(min.x, point.x);
  min.y = Math.min(min.y, point.y);
  min.z = Math.min(min.z, point.z);
  max.x = Math.max(max.x, point.x);
  max.y = Math.max(max.y, point.y);
  max.z = Math.max(max.z, point.z);
}
