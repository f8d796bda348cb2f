import { CORNER, Contact, FACE } from "./contact.js";
import { type Convex, RELATIVE_TOLERANCE, SEGMENT } from "./convex.js";
import { closestToPoint } from "./distance/closest-point.js";
import { Point } from "./point.js";
import type { QueryShape } from "./query-shape.js";
import { axes, HIGH, LOW, NO_SLAB, SLAB_STRIDE, SPEED } from "./separating-axes.js";

const origin = /* @__PURE__ */ new Point();
const fromCenter = /* @__PURE__ */ new Point();
const heading = /* @__PURE__ */ new Point();
const axis = /* @__PURE__ */ new Point();
const onCore = /* @__PURE__ */ new Contact();

/** Finds where the query's ray enters a solid item, within the limit. Triangles have a test of their own. */
export function raycastSolid(query: QueryShape, item: Convex, out: Contact): boolean {
  const { shape } = query;
  origin.set(shape.minX, shape.minY, shape.minZ);
  out.inside = false;
  out.depth = 0;
  out.feature = FACE;
  if (!(item.radius > 0 ? enterRound(query, item, out) : enterSlabs(query, item, out))) return false;
  out.point.setAlong(origin, query.direction, out.distance);
  return true;
}

/** The item is grown by the tolerance, so that no ray slips between neighbours that rounding has parted. */
function enterSlabs(query: QueryShape, item: Convex, out: Contact): boolean {
  axes.gatherAll(query.shape, item, query.flat);
  axes.orient(query.direction);
  const tolerance = query.meet(item).itemTolerance;
  const { values, end, worldEnd } = axes;
  let enter = -1;
  let earliest = 0;
  let latest = Infinity;
  let entered = NO_SLAB;
  let onSurface = false;

  for (let slab = 0; slab < end; slab += SLAB_STRIDE) {
    const low = values[slab + LOW];
    const high = values[slab + HIGH];
    const speed = values[slab + SPEED];
    if (speed === 0) {
      // Like a point, a ray in the plane between two cells belongs to the upper one.
      if (low > tolerance || high <= (slab < worldEnd ? tolerance : -tolerance)) return false;
      onSurface ||= low >= -tolerance || high <= tolerance;
      continue;
    }
    if (high <= tolerance) {
      // Rounding tilts slanted sides, so a ray along a joint can seem to point away from both of its items.
      if (slab < worldEnd || speed * (item.maxX - item.minX + (item.maxY - item.minY)) > tolerance) return false;
      onSurface = true;
    }
    latest = Math.min(latest, (high + Math.max(tolerance, high * RELATIVE_TOLERANCE)) / speed);
    if (low < -tolerance) continue;
    const t = low > tolerance ? low / speed : 0;
    earliest = Math.max(earliest, (low - Math.max(tolerance, low * RELATIVE_TOLERANCE)) / speed);
    if (t === enter && !axes.areParallel(slab, entered)) out.feature = CORNER;
    if (t > enter) {
      enter = t;
      entered = slab;
      out.feature = FACE;
    }
  }
  out.distance = Math.max(Math.min(enter, latest), 0);
  if (earliest > latest || out.distance > query.limit) return false;

  if (entered === NO_SLAB) {
    out.normal.setOpposite(query.direction);
    out.inside = !onSurface;
    out.feature = onSurface ? CORNER : FACE;
  } else {
    axes.lowNormal(entered, out.normal);
  }
  return true;
}

function enterRound(query: QueryShape, item: Convex, out: Contact): boolean {
  const { direction } = query;
  const tolerance = query.meet(item).itemTolerance;
  closestToPoint(item, origin, onCore);
  const gap = onCore.distance - item.radius;
  out.distance = 0;
  if (gap < -tolerance) {
    out.inside = true;
    out.normal.setOpposite(direction);
    return true;
  }
  if (onCore.normal.dot(direction) >= 0) return false;

  if (gap > tolerance) {
    out.distance = Infinity;
    if (item.kind === SEGMENT) enterCapsule(direction, item, out);
    else enterSphere(direction, item, onCore.point, out);
    if (out.distance === Infinity || out.distance > query.limit) return false;
    out.point.setAlong(origin, direction, out.distance);
    closestToPoint(item, out.point, onCore);
  }
  // A radius below the rounding of its position leaves no direction to measure.
  if (onCore.distance > 0) out.normal.copy(onCore.normal);
  else out.normal.setOpposite(direction);
  return true;
}

function enterCapsule(direction: Point, capsule: Convex, out: Contact): void {
  const cap = onCore.point;
  axis.load(capsule.vertices, 1);
  enterSphere(direction, capsule, axis, out);
  cap.load(capsule.vertices, 0);
  enterSphere(direction, capsule, cap, out);

  // Seen along its axis, the side is a circle.
  axis.setDifference(axis, cap);
  const length = Math.sqrt(axis.dot(axis));
  if (!axis.normalize()) return;
  fromCenter.setDifference(origin, cap);
  const height = fromCenter.dot(axis);
  const climb = direction.dot(axis);
  fromCenter.setAlong(fromCenter, axis, -height);
  heading.setAlong(direction, axis, -climb);
  const throughCaps = out.distance;
  enterCircle(capsule, out);
  const heightAtEntry = height + climb * out.distance;
  if (!(heightAtEntry >= 0 && heightAtEntry <= length)) out.distance = throughCaps;
}

function enterSphere(direction: Point, item: Convex, center: Point, out: Contact): void {
  fromCenter.setDifference(origin, center);
  heading.copy(direction);
  enterCircle(item, out);
}

/**
 * Lowers `out.distance` to where `fromCenter`, moving by `heading`, comes within the item's radius of zero.
 * Going by the closest approach keeps the digits that the quadratic formula loses on far items.
 */
function enterCircle({ radius }: Convex, out: Contact): void {
  const speedSquared = heading.dot(heading);
  const closest = -fromCenter.dot(heading) / speedSquared;
  if (!(closest > 0)) return;
  fromCenter.setAlong(fromCenter, heading, closest);
  const t = closest - Math.sqrt((radius * radius - fromCenter.dot(fromCenter)) / speedSquared);
  if (t >= 0 && t < out.distance) out.distance = t;
}
