import { closestToPoint } from "./closest-point.js";
import type { Contact } from "./contact.js";
import { type Convex, POINT } from "./convex.js";
import type { Margin } from "./margin.js";
import { Point } from "./point.js";
import type { QueryShape } from "./query-shape.js";

/** The part of the slack by which a contact may be off: well below the tolerance, and above rounding. */
const PRECISION = 1 / 256;

const center = /* @__PURE__ */ new Point();

/**
 * In closed form, a sphere that starts clear of a triangle, strikes an edge or corner and would sink in. False
 * leaves the case to `sweepAgainst`. It ignores the limit, and the triangle's bounds need not be fitted.
 *
 * The time is only a guess until it is checked: the gap is convex in time, so where it is zero and closing, the
 * contact is the first.
 */
export function landsOnRim(query: QueryShape, triangle: Convex, { slack }: Margin, out: Contact): boolean {
  const { shape, direction } = query;
  if (shape.kind !== POINT || shape.radius <= slack) return false;
  guessTime(query, triangle, out);
  const t = out.distance;
  if (t === 1) return false;

  center.x = shape.minX + direction.x * t;
  center.y = shape.minY + direction.y * t;
  center.z = shape.minZ + direction.z * t;
  closestToPoint(triangle, center, out);
  const { x, y, z } = direction;
  const closing = -(out.normal.x * x + out.normal.y * y + out.normal.z * z);
  const touches = Math.abs(out.distance - shape.radius) <= slack * PRECISION;
  const hasRoom = closing * Math.min(t, 1 - t) > 2 * slack;
  const grazes = closing * closing * shape.radius <= 2 * slack * (x * x + y * y + z * z);
  out.distance = t;
  out.inside = false;
  out.depth = 0;
  return touches && hasRoom && !grazes;
}

/** Sets `out.distance` to when the centre first comes within the radius of an edge or corner, or to 1. */
function guessTime({ shape, direction }: QueryShape, { vertices }: Convex, out: Contact): void {
  const { x: dx, y: dy, z: dz } = direction;
  const dd = dx * dx + dy * dy + dz * dz;
  let first = 1;
  for (let from = 6, to = 0; to < 9; from = to, to += 3) {
    // The edge e, and the offset m from its start to the centre.
    const ex = vertices[to] - vertices[from];
    const ey = vertices[to + 1] - vertices[from + 1];
    const ez = vertices[to + 2] - vertices[from + 2];
    const mx = shape.minX - vertices[from];
    const my = shape.minY - vertices[from + 1];
    const mz = shape.minZ - vertices[from + 2];
    const ee = ex * ex + ey * ey + ez * ez;
    const ed = ex * dx + ey * dy + ez * dz;
    const em = ex * mx + ey * my + ez * mz;
    const md = mx * dx + my * dy + mz * dz;
    const excess = mx * mx + my * my + mz * mz - shape.radius * shape.radius;

    // A miss gives NaN, which fails each comparison.
    const atCorner = (-md - Math.sqrt(md * md - dd * excess)) / dd;
    if (atCorner > 0 && atCorner < first) first = atCorner;
    const speed = ee * dd - ed * ed;
    const approach = em * ed - ee * md;
    const atEdge = (approach - Math.sqrt(approach * approach - speed * (ee * excess - em * em))) / speed;
    const along = em + ed * atEdge;
    if (atEdge > 0 && atEdge < first && along > 0 && along < ee) first = atEdge;
  }
  out.distance = first;
}
