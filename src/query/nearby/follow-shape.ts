import { BOX, CENTER, type Convex, HALF_SIZE, POINT, POLYGON, SEGMENT } from "../../geometry/convex.js";
import { isAnyBox } from "../../geometry/oriented-box.js";
import { Point } from "../../geometry/point.js";

// A body has a shape and no pose, so its motion is read from two of its shapes.

const start = /* @__PURE__ */ new Point();
const edge = /* @__PURE__ */ new Point();
const newStart = /* @__PURE__ */ new Point();
const newEdge = /* @__PURE__ */ new Point();
const away = /* @__PURE__ */ new Point();
const oldBox = /* @__PURE__ */ new Float64Array(15);
const newBox = /* @__PURE__ */ new Float64Array(15);

export function areSameShape(a: Convex, b: Convex): boolean {
  if (a.kind !== b.kind || a.radius !== b.radius) return false;
  if (a.minX !== b.minX || a.minY !== b.minY || a.minZ !== b.minZ) return false;
  if (a.maxX !== b.maxX || a.maxY !== b.maxY || a.maxZ !== b.maxZ) return false;
  if (a.kind <= BOX) return true;
  for (let i = 0; i < 3 * a.count; i++) if (a.vertices[i] !== b.vertices[i]) return false;
  return a.count === b.count;
}

/** Writes how far `point` goes if it keeps its place by the nearest part of a shape that moves, turns or grows. */
export function followShape(from: Convex, to: Convex, flat: boolean, point: Point, out: Point): void {
  if (from.kind === BOX && to.kind === BOX) {
    const x = Math.min(Math.max((point.x - from.minX) / (from.maxX - from.minX) || 0, 0), 1);
    const y = Math.min(Math.max((point.y - from.minY) / (from.maxY - from.minY) || 0, 0), 1);
    const z = Math.min(Math.max((point.z - from.minZ) / (from.maxZ - from.minZ) || 0, 0), 1);
    out.x = (to.minX - from.minX) * (1 - x) + (to.maxX - from.maxX) * x;
    out.y = (to.minY - from.minY) * (1 - y) + (to.maxY - from.maxY) * y;
    out.z = (to.minZ - from.minZ) * (1 - z) + (to.maxZ - from.maxZ) * z;
  } else if (!flat && isAnyBox(from) && isAnyBox(to)) {
    followBox(from, to, point, out);
  } else if (from.kind !== POINT && countCorners(from) === countCorners(to) && (flat || from.kind === to.kind)) {
    followOutline(from, to, point, out);
  } else {
    from.center(start);
    to.center(out);
    out.setDifference(out, start);
    away.setDifference(point, start);
    if (from.kind === to.kind && away.normalize()) out.setAlong(out, away, to.radius - from.radius);
  }
}

/** A box that comes square to the axes forgets which of its own is which, so each goes to the one most like it. */
function followBox(from: Convex, to: Convex, point: Point, out: Point): void {
  loadOriented(from, oldBox);
  loadOriented(to, newBox);
  away.load(oldBox, CENTER / 3);
  away.setDifference(point, away);
  out.load(newBox, CENTER / 3);
  for (let axis = 0; axis < 3; axis++) {
    edge.load(oldBox, axis);
    let match = 0;
    let likeness = 0;
    for (let other = 0; other < 3; other++) {
      newEdge.load(newBox, other);
      if (Math.abs(edge.dot(newEdge)) <= Math.abs(likeness)) continue;
      likeness = edge.dot(newEdge);
      match = other;
    }
    const half = oldBox[HALF_SIZE + axis];
    const along = away.dot(edge);
    const growth = Math.min(Math.max(along / half || 0, -1), 1) * (newBox[HALF_SIZE + match] - half);
    newEdge.load(newBox, match);
    out.setAlong(out, newEdge, Math.sign(likeness) * (along + growth));
  }
  out.setDifference(out, point);
}

function loadOriented(box: Convex, out: Float64Array): void {
  for (let i = 0; i < 15; i++) out[i] = box.kind === BOX ? +(i % 4 === 0) : box.vertices[i];
  if (box.kind !== BOX) return;
  box.center(start);
  start.store(out, CENTER / 3);
  out[HALF_SIZE] = box.maxX - start.x;
  out[HALF_SIZE + 1] = box.maxY - start.y;
  out[HALF_SIZE + 2] = box.maxZ - start.z;
}

/** By the nearest edge of a polygon or a 2D box, or by a capsule's axis. */
function followOutline(from: Convex, to: Convex, point: Point, out: Point): void {
  let nearest = 0;
  let share = 0;
  for (let i = 0, least = Infinity; i < countCorners(from); i++) {
    loadEdge(from, i, start, edge);
    away.setDifference(point, start);
    const t = Math.min(Math.max(away.dot(edge) / edge.dot(edge) || 0, 0), 1);
    away.setAlong(away, edge, -t);
    if (away.dot(away) >= least) continue;
    least = away.dot(away);
    nearest = i;
    share = t;
  }
  const shift = findShift(from, to);
  loadEdge(from, nearest, start, edge);
  loadEdge(to, nearest + shift, newStart, newEdge);
  start.setAlong(start, edge, share);
  out.setAlong(newStart, newEdge, share);
  out.setDifference(out, start);
  away.setDifference(point, start);
  if (edge.normalize() && newEdge.normalize() && edge.dot(newEdge) > 0) {
    // The least turn from one edge to the other, as two reflections.
    start.setAlong(edge, newEdge, 1);
    out.setAlong(out, start, -away.dot(start) / (1 + edge.dot(newEdge)));
    out.setAlong(out, newEdge, 2 * away.dot(edge));
  }
  if (away.normalize()) out.setAlong(out, away, to.radius - from.radius);
}

/** Which edge of `to` was the first of `from`: its own first, unless the corners are plainly listed another way. */
function findShift(from: Convex, to: Convex): number {
  loadEdge(from, 0, start, edge);
  edge.normalize();
  let shift = 0;
  for (let i = 0, most = -1; i < countCorners(to) && most < Math.SQRT1_2; i++) {
    loadEdge(to, i, newStart, newEdge);
    if (!newEdge.normalize() || edge.dot(newEdge) <= most) continue;
    most = edge.dot(newEdge);
    shift = i;
  }
  return shift;
}

function countCorners({ kind, count }: Convex): number {
  return kind === SEGMENT || kind === POLYGON ? count : kind === BOX ? 4 : 0;
}

function loadEdge(shape: Convex, index: number, corner: Point, way: Point): void {
  loadCorner(shape, index, corner);
  loadCorner(shape, index + 1, way);
  way.setDifference(way, corner);
}

/** Counter-clockwise, and round again past the last. */
function loadCorner(shape: Convex, index: number, out: Point): void {
  if (shape.kind !== BOX) {
    out.load(shape.vertices, index % shape.count);
    return;
  }
  out.x = (index + 1) & 2 ? shape.maxX : shape.minX;
  out.y = index & 2 ? shape.maxY : shape.minY;
  out.z = 0;
}
