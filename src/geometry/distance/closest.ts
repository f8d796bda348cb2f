import { Contact, FACE } from "../contact.js";
import { BOX, type Convex, ORIENTED, POINT, SEGMENT, TRIANGLE } from "../convex.js";
import { isAnyBox, loadCorner } from "../oriented-box.js";
import { Point } from "../point.js";
import { closestToPoint } from "./closest-point.js";
import { closestToSegment } from "./closest-segment.js";

const start = /* @__PURE__ */ new Point();
const end = /* @__PURE__ */ new Point();
const candidate = /* @__PURE__ */ new Contact();

/**
 * Finds the point of the item's core that is closest to the query's core, as `closestToPoint` does.
 * A polygon that wholly contains the other core is not noticed; callers only ask about such shapes in contact.
 */
export function closestBetween(query: Convex, item: Convex, out: Contact): void {
  if (query.kind === POINT || (query.kind === BOX && item.kind <= BOX)) {
    // Between boxes, the point of the query that is nearest to the middle of the item serves.
    item.center(start);
    start.x = Math.min(Math.max(start.x, query.minX), query.maxX);
    start.y = Math.min(Math.max(start.y, query.minY), query.maxY);
    start.z = Math.min(Math.max(start.z, query.minZ), query.maxZ);
    closestToPoint(item, start, out);
  } else if (item.kind === POINT) {
    start.set(item.minX, item.minY, item.minZ);
    closestToPoint(query, start, out);
    swapSides(out);
  } else if (isAnyBox(query) && isAnyBox(item)) {
    out.distance = Infinity;
    tryBoxEdges(query, item, out);
    swapSides(out);
    tryBoxEdges(item, query, out);
  } else if (isAnyBox(query) || (item.kind === SEGMENT && query.kind !== SEGMENT)) {
    closestToEdges(query, item, out);
    swapSides(out);
    if (item.kind === TRIANGLE) tryCorners(query, item, out);
  } else {
    closestToEdges(item, query, out);
  }
  if (item.radius > 0) out.feature = FACE;
}

/** Two boxes come closest at an edge of one or the other. */
function tryBoxEdges(shape: Convex, box: Convex, out: Contact): void {
  // The other may stand for all the space that is not loaded.
  const touching = (shape.kind === ORIENTED ? shape : box).measure().tolerance / 64;
  for (let corner = 0; corner < 7; corner++) {
    for (let bit = 1; bit < 8 && out.distance > touching; bit *= 2) {
      if (corner & bit) continue;
      loadCorner(box, corner, start);
      loadCorner(box, corner | bit, end);
      closestToSegment(shape, start, end, candidate);
      if (candidate.distance < out.distance) out.copy(candidate);
    }
  }
}

function closestToEdges(shape: Convex, outline: Convex, out: Contact): void {
  const edges = outline.kind === SEGMENT ? 1 : outline.count;
  for (let from = outline.count - 1, to = 0; to < edges; from = to++) {
    start.load(outline.vertices, from);
    end.load(outline.vertices, to);
    closestToSegment(shape, start, end, candidate);
    if (to === 0 || candidate.distance < out.distance) out.copy(candidate);
  }
}

/** A corner of a box can be nearer to the middle of a triangle than any of its edges is to the box. */
function tryCorners(box: Convex, triangle: Convex, out: Contact): void {
  for (let corner = 0; corner < 8 && out.distance > 0; corner++) {
    loadCorner(box, corner, start);
    closestToPoint(triangle, start, candidate);
    if (candidate.distance < out.distance) out.copy(candidate);
  }
}

/** Turns a contact on the query into the matching one on the item. */
function swapSides(contact: Contact): void {
  contact.point.setAlong(contact.point, contact.normal, contact.distance);
  contact.normal.setOpposite(contact.normal);
}
