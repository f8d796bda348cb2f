import { type Contact, FACE } from "./contact.js";
import { type Convex, POINT, SEGMENT } from "./convex.js";
import { normalOfFace } from "./distance/closest-point.js";
import type { Margin, QueryShape } from "./query-shape.js";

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
  if (shape.kind !== POINT && shape.kind !== SEGMENT) return false;
  if (radius <= slack || !normalOfFace(triangle, normal)) return false;

  // On locals, since V8 would allocate for each dot product that it has no budget left to inline.
  const { x: normalX, y: normalY, z: normalZ } = normal;
  const { x: moveX, y: moveY, z: moveZ } = direction;
  // Heights are towards the side that the move comes from.
  const along = moveX * normalX + moveY * normalY + moveZ * normalZ;
  const facing = -Math.sign(along);
  const closing = -facing * along;
  let { minX: lowX, minY: lowY, minZ: lowZ } = shape;
  if (shape.kind === SEGMENT) {
    const ends = shape.vertices;
    const rise = (ends[3] - ends[0]) * normalX + (ends[4] - ends[1]) * normalY + (ends[5] - ends[2]) * normalZ;
    const low = facing * rise < 0 ? 3 : 0;
    lowX = ends[low];
    lowY = ends[low + 1];
    lowZ = ends[low + 2];
  }
  const { vertices } = triangle;
  const height = (lowX - vertices[0]) * normalX + (lowY - vertices[1]) * normalY + (lowZ - vertices[2]) * normalZ;
  const gap = facing * height - radius;
  if (!(gap > slack && closing - gap > slack)) return false;

  const t = gap / closing;
  point.x = lowX + moveX * t - facing * radius * normalX;
  point.y = lowY + moveY * t - facing * radius * normalY;
  point.z = lowZ + moveZ * t - facing * radius * normalZ;
  // It must stay over the face for as long as it takes to sink in.
  out.distance = slack * (1 + Math.sqrt(moveX * moveX + moveY * moveY + moveZ * moveZ) / closing);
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
