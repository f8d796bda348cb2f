import { Contact, EDGE } from "../contact.js";
import { BOX, type Convex, ORIENTED, SEGMENT, TRIANGLE } from "../convex.js";
import { inOwnFrame, intoOwnFrame, outOfOwnFrame } from "../oriented-box.js";
import { Point } from "../point.js";
import { aimAt, closestOnBox, closestToPoint, normalOfFace, projectOnSegment } from "./closest-point.js";

const direction = /* @__PURE__ */ new Point();
const sample = /* @__PURE__ */ new Point();
const edgeStart = /* @__PURE__ */ new Point();
const edgeEnd = /* @__PURE__ */ new Point();
const edge = /* @__PURE__ */ new Point();
const across = /* @__PURE__ */ new Point();
const candidate = /* @__PURE__ */ new Contact();
/** Where along the segment it starts, ends, and crosses each plane of a box. */
const crossings = /* @__PURE__ */ new Float64Array(8);

/** As `closestToPoint`, to the nearest point of the segment from `start` to `end`. */
export function closestToSegment(shape: Convex, start: Point, end: Point, out: Contact): void {
  if (shape.kind === ORIENTED) {
    intoOwnFrame(shape, start, edgeStart);
    intoOwnFrame(shape, end, edgeEnd);
    closestToSegment(inOwnFrame(shape), edgeStart, edgeEnd, out);
    outOfOwnFrame(shape, out);
    return;
  }
  direction.setDifference(end, start);
  if (shape.kind <= BOX) {
    closestBoxToSegment(shape, start, out);
    return;
  }
  closestToPoint(shape, start, out);
  closestToPoint(shape, end, candidate);
  keepNearer(out);

  const edges = shape.kind === SEGMENT ? 1 : shape.count;
  for (let from = shape.count - 1, to = 0; to < edges; from = to++) {
    edgeStart.load(shape.vertices, from);
    edgeEnd.load(shape.vertices, to);
    closestEdgeToSegment(start, end);
    keepNearer(out);
  }
  if (shape.kind === TRIANGLE && findPlaneCrossing(shape, start)) {
    closestToPoint(shape, sample, candidate);
    keepNearer(out);
  }
}

function keepNearer(out: Contact): void {
  if (candidate.distance < out.distance) out.copy(candidate);
}

/** Starts where the two lines are closest, then projects onto the edge and back, which settles the clamping. */
function closestEdgeToSegment(start: Point, end: Point): void {
  edge.setDifference(edgeEnd, edgeStart);
  across.setCross(direction, edge);
  sample.setDifference(edgeStart, start);
  sample.setCross(sample, edge);
  const { x, y, z } = across;
  const skew = x * x + y * y + z * z;
  const t = skew > 0 ? Math.min(Math.max((sample.x * x + sample.y * y + sample.z * z) / skew, 0), 1) : 0;
  sample.x = start.x + direction.x * t;
  sample.y = start.y + direction.y * t;
  sample.z = start.z + direction.z * t;

  projectOnSegment(edgeStart, edgeEnd, sample, candidate.point);
  projectOnSegment(start, end, candidate.point, sample);
  aimAt(sample, candidate);
  candidate.feature = EDGE;
}

/** Puts in `sample` the point at which the segment passes through the triangle's plane, if it does. */
function findPlaneCrossing(triangle: Convex, start: Point): boolean {
  if (!normalOfFace(triangle, across)) return false;
  const { vertices } = triangle;
  const { x, y, z } = across;
  const height = (vertices[0] - start.x) * x + (vertices[1] - start.y) * y + (vertices[2] - start.z) * z;
  const t = height / (direction.x * x + direction.y * y + direction.z * z);
  sample.x = start.x + direction.x * t;
  sample.y = start.y + direction.y * t;
  sample.z = start.z + direction.z * t;
  return t > 0 && t < 1;
}

/**
 * The slope of the squared distance only rises along the segment, and is linear between crossings of the
 * box's planes. So the last crossing with a falling slope and the first with a rising one bracket its zero.
 */
function closestBoxToSegment(box: Convex, start: Point, out: Contact): void {
  const { x: dx, y: dy, z: dz } = direction;
  crossings[0] = 0;
  crossings[1] = 1;
  crossings[2] = (box.minX - start.x) / dx;
  crossings[3] = (box.maxX - start.x) / dx;
  crossings[4] = (box.minY - start.y) / dy;
  crossings[5] = (box.maxY - start.y) / dy;
  crossings[6] = (box.minZ - start.z) / dz;
  crossings[7] = (box.maxZ - start.z) / dz;

  let low = 0;
  let high = 1;
  let lowSlope = 0;
  let highSlope = 0;
  for (let i = 0; i < crossings.length; i++) {
    const t = crossings[i];
    if (!(t >= low && t <= high)) continue;
    const x = start.x + dx * t;
    const y = start.y + dy * t;
    const z = start.z + dz * t;
    const slope =
      dx * (x - Math.min(Math.max(x, box.minX), box.maxX)) +
      dy * (y - Math.min(Math.max(y, box.minY), box.maxY)) +
      dz * (z - Math.min(Math.max(z, box.minZ), box.maxZ));
    if (slope < 0) {
      low = t;
      lowSlope = slope;
    } else {
      high = t;
      highSlope = slope;
    }
  }
  sample.setAlong(start, direction, low === high ? low : low + ((high - low) * lowSlope) / (lowSlope - highSlope));
  closestOnBox(box, sample, out);
}
