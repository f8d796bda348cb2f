import { closestToPoint, normalOfFace } from "./closest-point.js";
import { Contact, FACE } from "./contact.js";
import type { Convex } from "./convex.js";
import { toleranceFor } from "./overlap.js";
import { Point } from "./point.js";
import type { QueryShape } from "./query-shape.js";

const origin = /* @__PURE__ */ new Point();
const toCorner = /* @__PURE__ */ new Point();
const onTriangle = /* @__PURE__ */ new Contact();

/**
 * Finds where the query's ray meets a triangle from either side, within the limit. `pierced` says that its line is
 * known to pass through. Otherwise it must pass within the tolerance, which seals joints that rounding has parted
 * and those around a triangle without area, which is never hit.
 */
export function raycastTriangle(query: QueryShape, triangle: Convex, pierced: boolean, out: Contact): boolean {
  const { shape, direction } = query;
  const { normal } = out;
  if (!normalOfFace(triangle, normal)) return false;
  const tolerance = toleranceFor(query, triangle);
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
  const gap = toCorner.dot(normal);
  const closing = direction.dot(normal);
  // A ray that starts in the plane either leaves it or grazes.
  if (Math.abs(gap) <= tolerance || closing === 0) return false;
  // At a shallow angle, rounding could put the plane's crossing far outside the triangle.
  const distance = Math.min(Math.max(gap / closing, nearest - tolerance), furthest + tolerance);
  if (!(distance > 0 && distance <= query.limit)) return false;

  out.point.setAlong(origin, direction, distance);
  if (!pierced) {
    closestToPoint(triangle, out.point, onTriangle);
    if (onTriangle.distance > tolerance) return false;
  }
  if (closing > 0) normal.setOpposite(normal);
  out.distance = distance;
  out.inside = false;
  out.depth = 0;
  out.feature = FACE;
  return true;
}
