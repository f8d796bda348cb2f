import { normalOfFace } from "./closest-point.js";
import { type Contact, FACE } from "./contact.js";
import { type Convex, SEGMENT } from "./convex.js";
import type { Margin } from "./margin.js";
import { Point } from "./point.js";
import type { QueryShape } from "./query-shape.js";

const corner = /* @__PURE__ */ new Point();
const lowEnd = /* @__PURE__ */ new Point();
const highEnd = /* @__PURE__ */ new Point();

/**
 * The commonest contact in closed form: a sphere or capsule that starts clear of a triangle's plane, lands well
 * within its edges and would sink in. False leaves the case to `sweepAgainst`. It ignores the limit, and the
 * triangle's bounds need not be fitted.
 */
export function landsOnFace(query: QueryShape, triangle: Convex, margin: Margin, out: Contact): boolean {
  const { shape, direction } = query;
  const { radius } = shape;
  const { slack } = margin;
  const { normal, point } = out;
  if (radius <= slack || !normalOfFace(triangle, normal)) return false;

  // Heights are towards the side that the move comes from.
  const facing = -Math.sign(direction.dot(normal));
  const closing = -facing * direction.dot(normal);
  corner.load(triangle.vertices, 0);
  if (shape.kind === SEGMENT) {
    lowEnd.load(shape.vertices, 0);
    highEnd.load(shape.vertices, 1);
    point.setDifference(highEnd, lowEnd);
    if (facing * point.dot(normal) < 0) lowEnd.copy(highEnd);
  } else {
    lowEnd.x = shape.minX;
    lowEnd.y = shape.minY;
    lowEnd.z = shape.minZ;
  }
  point.setDifference(lowEnd, corner);
  const gap = facing * point.dot(normal) - radius;
  if (!(gap > slack && closing - gap > slack)) return false;

  const t = gap / closing;
  point.x = lowEnd.x + direction.x * t - facing * radius * normal.x;
  point.y = lowEnd.y + direction.y * t - facing * radius * normal.y;
  point.z = lowEnd.z + direction.z * t - facing * radius * normal.z;
  // It must stay over the face for as long as it takes to sink in.
  out.distance = slack * (1 + Math.sqrt(direction.dot(direction)) / closing);
  if (!isWellWithin(triangle, out)) return false;

  if (facing < 0) normal.setOpposite(normal);
  out.distance = t;
  out.inside = false;
  out.depth = 0;
  out.feature = FACE;
  return true;
}

/** Whether `point` is further than `distance` inside each edge of the triangle, whose own normal is `normal`. */
function isWellWithin({ vertices }: Convex, { point, normal, distance }: Contact): boolean {
  for (let from = 6, to = 0; to < 9; from = to, to += 3) {
    const x = vertices[to] - vertices[from];
    const y = vertices[to + 1] - vertices[from + 1];
    const z = vertices[to + 2] - vertices[from + 2];
    const inward =
      (point.x - vertices[from]) * (normal.y * z - normal.z * y) +
      (point.y - vertices[from + 1]) * (normal.z * x - normal.x * z) +
      (point.z - vertices[from + 2]) * (normal.x * y - normal.y * x);
    if (!(inward > distance * (Math.abs(x) + Math.abs(y) + Math.abs(z)))) return false;
  }
  return true;
}
