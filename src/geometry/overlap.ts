import { Contact, FACE } from "./contact.js";
import { BOX, type Convex, TRIANGLE } from "./convex.js";
import { closestBetween } from "./distance/closest.js";
import { closestToPoint } from "./distance/closest-point.js";
import { Point } from "./point.js";
import type { QueryShape } from "./query-shape.js";
import { axes, HIGH, LOW, SLAB_STRIDE } from "./separating-axes.js";

const middle = /* @__PURE__ */ new Point();
const scratch = /* @__PURE__ */ new Contact();

/** Whether the query's shape enters the item deeper than the tolerance. */
export function overlaps(query: QueryShape, item: Convex): boolean {
  const { shape } = query;
  const tolerance = query.meet(item).itemTolerance;
  const reach = shape.radius + item.radius - tolerance;
  if (item.minX - shape.maxX >= reach || shape.minX - item.maxX >= reach) return false;
  if (item.minY - shape.maxY >= reach || shape.minY - item.maxY >= reach) return false;
  if (!query.flat && (item.minZ - shape.maxZ >= reach || shape.minZ - item.maxZ >= reach)) return false;
  if (shape.kind === BOX && item.kind === BOX) return true;
  measureDepth(query, shape, item, scratch);
  return scratch.depth > tolerance;
}

/** Whether the query's point lies in `[min, max)` of a box, or in the interior of another shape. */
export function containsPoint(query: QueryShape, item: Convex): boolean {
  if (item.kind !== BOX) return item.kind !== TRIANGLE && overlaps(query, item);
  const { minX: x, minY: y, minZ: z } = query.shape;
  if (x < item.minX || x >= item.maxX || y < item.minY || y >= item.maxY) return false;
  return query.flat || (z >= item.minZ && z < item.maxZ);
}

/**
 * Sets `depth` and `normal` to the shortest way for `shape` out of the item, and for round shapes `point` and
 * `feature` too. Apart, the depth is negative: minus their distance if either is round, else no more than that.
 */
export function measureDepth(query: QueryShape, shape: Convex, item: Convex, out: Contact): void {
  const radius = shape.radius + item.radius;
  if (radius > 0) {
    closestBetween(shape, item, out);
    if (out.distance > query.meet(item).itemTolerance) {
      out.depth = radius - out.distance;
      out.point.setAlong(out.point, out.normal, item.radius);
      return;
    }
  }
  axes.gatherAll(shape, item, query.flat);
  takeShallowestSide(out);
}

function takeShallowestSide(out: Contact): void {
  const { values, end } = axes;
  let depth = Infinity;
  let side = 0;
  for (let slab = 0; slab < end; slab += SLAB_STRIDE) {
    if (values[slab + HIGH] < depth) {
      depth = values[slab + HIGH];
      side = slab + HIGH;
    }
    if (-values[slab + LOW] < depth) {
      depth = -values[slab + LOW];
      side = slab + LOW;
    }
  }
  axes.lowNormal(side - (side % SLAB_STRIDE), out.normal);
  if (side % SLAB_STRIDE === HIGH) out.normal.setOpposite(out.normal);
  out.depth = depth;
  out.feature = FACE;
}

/** Completes the contact of a query that begins inside the item, with a point of the item. */
export function markInside(query: QueryShape, item: Convex, out: Contact): void {
  query.shape.center(middle);
  closestToPoint(item, middle, scratch);
  out.point.copy(scratch.point);
  out.distance = 0;
  out.inside = true;
  out.feature = FACE;
}

/** Finds the item's closest point to the query's point. False if it is past the limit. */
export function findNearest(query: QueryShape, item: Convex, out: Contact): boolean {
  const { shape } = query;
  const tolerance = query.meet(item).itemTolerance;
  middle.set(shape.minX, shape.minY, shape.minZ);
  closestToPoint(item, middle, out);
  const distance = Math.max(out.distance - item.radius, 0);
  if (distance > query.limit) return false;

  if (distance > tolerance) {
    out.point.setAlong(out.point, out.normal, item.radius);
    out.inside = false;
  } else {
    // On or in the item, the line between the points gives no normal.
    measureDepth(query, shape, item, out);
    out.point.copy(middle);
    out.inside = out.depth > tolerance;
  }
  if (!out.inside) out.depth = 0;
  out.distance = distance;
  out.feature = FACE;
  return true;
}
