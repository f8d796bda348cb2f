import { Contact, EDGE, FACE } from "../contact.js";
import { BOX, type Convex, ORIENTED, SEGMENT, TRIANGLE } from "../convex.js";
import { inOwnFrame, intoOwnFrame, outOfOwnFrame } from "../oriented-box.js";
import { Point } from "../point.js";

// Shape tests never call out, so scratch at module level is safe throughout this folder.
const edgeStart = /* @__PURE__ */ new Point();
const edgeEnd = /* @__PURE__ */ new Point();
const onEdge = /* @__PURE__ */ new Contact();
const inBox = /* @__PURE__ */ new Point();
const faceNormal = /* @__PURE__ */ new Point();

/** A triangle this much thinner than it is long, squared, has no trustworthy normal and counts as its edges. */
const SLIVER = 1e-24;

/**
 * Finds the point of `shape`'s core that is closest to `point`: sets `distance`, `point`, `feature`, and
 * `normal`, which leads from it to `point` and may be zero when they coincide.
 */
export function closestToPoint(shape: Convex, point: Point, out: Contact): void {
  if (shape.kind <= BOX) {
    closestOnBox(shape, point, out);
  } else if (shape.kind === SEGMENT) {
    edgeStart.load(shape.vertices, 0);
    edgeEnd.load(shape.vertices, 1);
    closestOnSegment(edgeStart, edgeEnd, point, out);
  } else if (shape.kind === ORIENTED) {
    intoOwnFrame(shape, point, inBox);
    closestOnBox(inOwnFrame(shape), inBox, out);
    outOfOwnFrame(shape, out);
  } else {
    closestOnFace(shape, point, out);
  }
}

export function closestOnBox(box: Convex, point: Point, out: Contact): void {
  const { x, y, z } = point;
  out.point.x = Math.min(Math.max(x, box.minX), box.maxX);
  out.point.y = Math.min(Math.max(y, box.minY), box.maxY);
  out.point.z = Math.min(Math.max(z, box.minZ), box.maxZ);
  aimAt(point, out);
  out.feature = isAlongAxis(out.normal) ? FACE : EDGE;
}

function isAlongAxis({ x, y, z }: Point): boolean {
  return x === 0 ? y === 0 || z === 0 : y === 0 && z === 0;
}

function closestOnSegment(start: Point, end: Point, point: Point, out: Contact): void {
  projectOnSegment(start, end, point, out.point);
  aimAt(point, out);
  out.feature = EDGE;
}

export function projectOnSegment(start: Point, end: Point, point: Point, out: Point): void {
  const dx = end.x - start.x;
  const dy = end.y - start.y;
  const dz = end.z - start.z;
  const along = (point.x - start.x) * dx + (point.y - start.y) * dy + (point.z - start.z) * dz;
  const lengthSquared = dx * dx + dy * dy + dz * dz;
  if (along <= 0) {
    out.copy(start);
  } else if (along >= lengthSquared) {
    out.copy(end);
  } else {
    const t = along / lengthSquared;
    out.x = start.x + dx * t;
    out.y = start.y + dy * t;
    out.z = start.z + dz * t;
  }
}

/** Sets the distance and the normal from `out.point` to `target`. */
export function aimAt(target: Point, out: Contact): void {
  const { normal, point } = out;
  const x = target.x - point.x;
  const y = target.y - point.y;
  const z = target.z - point.z;
  const distance = Math.sqrt(x * x + y * y + z * z);
  const divisor = distance > 0 ? distance : 1;
  out.distance = distance;
  normal.x = x / divisor;
  normal.y = y / divisor;
  normal.z = z / divisor;
}

/** Writes the unit normal of a triangle or polygon. False for a triangle without area. */
export function normalOfFace(face: Convex, out: Point): boolean {
  if (face.kind !== TRIANGLE) {
    out.set(0, 0, 1);
    return true;
  }
  const { vertices } = face;
  const abX = vertices[3] - vertices[0];
  const abY = vertices[4] - vertices[1];
  const abZ = vertices[5] - vertices[2];
  const acX = vertices[6] - vertices[0];
  const acY = vertices[7] - vertices[1];
  const acZ = vertices[8] - vertices[2];
  const x = abY * acZ - abZ * acY;
  const y = abZ * acX - abX * acZ;
  const z = abX * acY - abY * acX;
  const lengthSquared = x * x + y * y + z * z;
  const sizeSquared = abX * abX + abY * abY + abZ * abZ + acX * acX + acY * acY + acZ * acZ;
  if (!(lengthSquared > SLIVER * sizeSquared * sizeSquared)) return false;
  const length = Math.sqrt(lengthSquared);
  out.x = x / length;
  out.y = y / length;
  out.z = z / length;
  return true;
}

/** Only an edge that the point lies beyond can be closest; if there is none, the face is. */
function closestOnFace(face: Convex, point: Point, out: Contact): void {
  const { vertices, count } = face;
  const hasArea = normalOfFace(face, faceNormal);
  const { x: nx, y: ny, z: nz } = faceNormal;
  let beyondAnEdge = false;

  for (let from = count - 1, to = 0; to < count; from = to++) {
    edgeStart.load(vertices, from);
    edgeEnd.load(vertices, to);
    const ex = edgeEnd.x - edgeStart.x;
    const ey = edgeEnd.y - edgeStart.y;
    const ez = edgeEnd.z - edgeStart.z;
    const inward =
      (point.x - edgeStart.x) * (ny * ez - nz * ey) +
      (point.y - edgeStart.y) * (nz * ex - nx * ez) +
      (point.z - edgeStart.z) * (nx * ey - ny * ex);
    if (hasArea && inward >= 0) continue;
    closestOnSegment(edgeStart, edgeEnd, point, onEdge);
    // The edges of a 2D polygon are its faces.
    if (face.kind !== TRIANGLE && !isAt(onEdge.point, edgeStart) && !isAt(onEdge.point, edgeEnd)) onEdge.feature = FACE;
    if (!beyondAnEdge || onEdge.distance < out.distance) out.copy(onEdge);
    beyondAnEdge = true;
  }
  if (beyondAnEdge) return;

  const height = (point.x - vertices[0]) * nx + (point.y - vertices[1]) * ny + (point.z - vertices[2]) * nz;
  out.point.x = point.x - nx * height;
  out.point.y = point.y - ny * height;
  out.point.z = point.z - nz * height;
  if (height < 0) out.normal.setOpposite(faceNormal);
  else out.normal.copy(faceNormal);
  out.distance = Math.abs(height);
  out.feature = FACE;
}

function isAt(a: Point, b: Point): boolean {
  return a.x === b.x && a.y === b.y && a.z === b.z;
}
