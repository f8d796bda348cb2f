import { Contact, FACE } from "./contact.js";
import type { Convex } from "./convex.js";
import { closestToPoint, normalOfFace } from "./distance/closest-point.js";
import { Point } from "./point.js";
import type { Margin, QueryShape } from "./query-shape.js";

/** The sine of the angle below which rounding moves a crossing of the plane by much. */
const SHALLOW = 1e-3;

const origin = /* @__PURE__ */ new Point();
const toCorner = /* @__PURE__ */ new Point();
const onTriangle = /* @__PURE__ */ new Contact();

/**
 * Finds where the query's ray meets a triangle from either side, within the limit. `pierced` says that its line is
 * known to pass through. Otherwise it must pass within the tolerance, which seals joints that rounding has parted
 * and those around a triangle without area, which is never hit. The triangle's bounds need not be fitted.
 */
export function raycastTriangle(
  query: QueryShape,
  triangle: Convex,
  pierced: boolean,
  margin: Margin,
  out: Contact,
): boolean {
  const { shape, direction } = query;
  const { normal } = out;
  if (!normalOfFace(triangle, normal)) return false;
  const { vertices } = triangle;
  const gap =
    (vertices[0] - shape.minX) * normal.x +
    (vertices[1] - shape.minY) * normal.y +
    (vertices[2] - shape.minZ) * normal.z;
  const closing = direction.x * normal.x + direction.y * normal.y + direction.z * normal.z;
  if (closing === 0) return false;
  out.distance = gap / closing;
  if (query.near > 0 && Math.abs(out.distance) <= margin.slack) {
    // It began on the triangle, but came from before it.
    if (!pierced) return false;
    out.distance = Math.max(out.distance, 0);
  } else if (!(out.distance > 0)) {
    return false;
  } else if (!pierced || Math.abs(gap) <= margin.slack || Math.abs(closing) < SHALLOW) {
    triangle.fitBounds();
    // A ray that starts in the plane either leaves it or grazes.
    if (Math.abs(gap) <= query.meet(triangle).itemTolerance || !settleCrossing(query, triangle, pierced, out))
      return false;
  }
  const { distance } = out;
  if (distance > query.limit) return false;

  const facing = -Math.sign(closing);
  normal.x *= facing;
  normal.y *= facing;
  normal.z *= facing;
  out.point.x = shape.minX + direction.x * distance;
  out.point.y = shape.minY + direction.y * distance;
  out.point.z = shape.minZ + direction.z * distance;
  out.inside = false;
  out.depth = 0;
  out.feature = FACE;
  return true;
}

/** Keeps `out.distance` between the triangle's corners, and returns whether the ray is on the triangle there. */
function settleCrossing(query: QueryShape, triangle: Convex, pierced: boolean, out: Contact): boolean {
  const { shape, direction } = query;
  const tolerance = query.meet(triangle).itemTolerance;
  origin.set(shape.minX, shape.minY, shape.minZ);
  let nearest = Infinity;
  let furthest = -Infinity;
  for (let corner = 0; corner < 3; corner++) {
    toCorner.load(triangle.vertices, corner);
    toCorner.setDifference(toCorner, origin);
    const along = toCorner.dot(direction);
    nearest = Math.min(nearest, along);
    furthest = Math.max(furthest, along);
  }
  out.distance = Math.min(Math.max(out.distance, nearest - tolerance), furthest + tolerance);
  if (out.distance <= 0) return false;
  if (pierced) return true;
  out.point.setAlong(origin, direction, out.distance);
  closestToPoint(triangle, out.point, onTriangle);
  return onTriangle.distance <= tolerance;
}
