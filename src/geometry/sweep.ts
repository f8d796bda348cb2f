import { CORNER, Contact, EDGE, FACE } from "./contact.js";
import { BOX, Convex, ORIENTED, RELATIVE_TOLERANCE, SEGMENT } from "./convex.js";
import { closestBetween } from "./distance/closest.js";
import { inOwnFrame } from "./oriented-box.js";
import { markInside, measureDepth } from "./overlap.js";
import { Point } from "./point.js";
import type { QueryShape } from "./query-shape.js";
import { axes, HIGH, LOW, NO_SLAB, SLAB_STRIDE, SPEED } from "./separating-axes.js";

/** A path that only grazes halves its gap with each step, and a double has 53 bits. */
const MAX_STEPS = 64;
/** The part of the tolerance to which a round contact is refined. */
const CONTACT_PRECISION = 1 / 64;

const travel = /* @__PURE__ */ new Point();
const moved = /* @__PURE__ */ new Convex();
const step = /* @__PURE__ */ new Contact();

/** Finds the first contact of a move that begins in the item or would sink into it deeper than the tolerance. */
export function sweepAgainst(query: QueryShape, item: Convex, out: Contact): boolean {
  const { shape } = query;
  const round = shape.radius + item.radius > 0;
  // Faces alone bound a round pair well enough to reject most items and to start near the contact.
  if (round) axes.gatherFaces(shape, item, query.flat);
  else axes.gatherAll(shape, item, query.flat);
  axes.orient(query.direction);

  const sheet = round || hasVolume(query) ? NO_SLAB : findSheet(query, item);
  if (sheet !== NO_SLAB) return crossSheet(query, item, sheet, out);

  const tolerance = query.meet(item).itemTolerance;
  const { values, end } = axes;
  let touch = 0;
  let sinkStart = 0;
  let sinkEnd = 1;
  let lastEntered = NO_SLAB;
  for (let slab = 0; slab < end; slab += SLAB_STRIDE) {
    const low = values[slab + LOW];
    const high = values[slab + HIGH];
    const speed = values[slab + SPEED];
    if (high <= tolerance) return false;
    if (speed > 0) sinkEnd = Math.min(sinkEnd, (high - Math.max(tolerance, high * RELATIVE_TOLERANCE)) / speed);
    if (low < -tolerance) continue;
    if (speed === 0) return false;
    if (low > tolerance) touch = Math.max(touch, low / speed);
    const sunk = (low + Math.max(tolerance, low * RELATIVE_TOLERANCE)) / speed;
    if (sunk > sinkStart || lastEntered === NO_SLAB) {
      sinkStart = sunk;
      lastEntered = slab;
    }
  }
  if (sinkStart >= sinkEnd || touch > query.limit) return false;

  out.distance = touch;
  if (round) return approachRound(query, item, out);
  if (lastEntered === NO_SLAB) {
    measureDepth(query, shape, item, out);
    markInside(query, item, out);
  } else {
    describeFlatContact(query, item, lastEntered, out);
  }
  return true;
}

function hasVolume({ shape: given, flat, tolerance }: QueryShape): boolean {
  const shape = given.kind === ORIENTED ? inOwnFrame(given) : given;
  const least = 2 * tolerance;
  return (
    shape.kind !== SEGMENT &&
    shape.maxX - shape.minX > least &&
    shape.maxY - shape.minY > least &&
    (flat || shape.maxZ - shape.minZ > least)
  );
}

/** A slab ahead that is too thin to sink into, as between a point and a triangle. Passing through it must still hit. */
function findSheet(query: QueryShape, item: Convex): number {
  const tolerance = query.meet(item).itemTolerance;
  const { values, end } = axes;
  for (let slab = 0; slab < end; slab += SLAB_STRIDE) {
    const low = values[slab + LOW];
    if (values[slab + HIGH] - low <= 2 * tolerance && low > tolerance && values[slab + SPEED] > 0) return slab;
  }
  return NO_SLAB;
}

function crossSheet(query: QueryShape, item: Convex, sheet: number, out: Contact): boolean {
  const { shape } = query;
  const { values, end } = axes;
  const tolerance = Math.max(query.meet(item).itemTolerance, item.measure().tolerance);
  const t = values[sheet + LOW] / values[sheet + SPEED];
  if (t > query.limit || values[sheet + LOW] + tolerance >= values[sheet + SPEED]) return false;

  // Like a ray, a point must not slip between neighbours. Anything larger may brush past an edge.
  const isPoint = shape.minX === shape.maxX && shape.minY === shape.maxY && shape.minZ === shape.maxZ;
  for (let slab = 0; slab < end; slab += SLAB_STRIDE) {
    const at = values[slab + SPEED] * t;
    const depth = Math.min(at - values[slab + LOW], values[slab + HIGH] - at);
    const thin = values[slab + HIGH] - values[slab + LOW] <= 2 * tolerance;
    if (depth <= (isPoint || thin ? -tolerance : tolerance)) return false;
  }
  out.distance = t;
  describeFlatContact(query, item, sheet, out);
  axes.lowNormal(sheet, out.normal);
  return true;
}

/** Fills in the contact of two shapes without radius, at `out.distance`. */
function describeFlatContact(query: QueryShape, item: Convex, lastEntered: number, out: Contact): void {
  const t = out.distance;
  travel.set(query.direction.x * t, query.direction.y * t, query.direction.z * t);
  moved.setMoved(query.shape, travel);
  const tolerance = Math.max(query.meet(item).itemTolerance, moved.measure().tolerance);

  const { values, end } = axes;
  let chosen = lastEntered;
  let ambiguous = false;
  for (let slab = 0; slab < end; slab += SLAB_STRIDE) {
    if (values[slab + SPEED] * t - values[slab + LOW] > tolerance) continue;
    if (!axes.areParallel(slab, lastEntered)) ambiguous = true;
    if (axes.isFace(slab) && !axes.isFace(chosen)) chosen = slab;
  }
  axes.lowNormal(chosen, out.normal);
  if (ambiguous) out.feature = CORNER;
  else out.feature = axes.isFace(chosen) ? FACE : EDGE;

  closestBetween(moved, item, step);
  out.point.copy(step.point);
  if (item.kind === BOX) moveOntoFace(item, out);
  out.inside = false;
  out.depth = 0;
}

/** Rounding may leave the point just inside, and a mover rests exactly on it. */
function moveOntoFace(box: Convex, { point, normal }: Contact): void {
  if (Math.abs(normal.x) === 1) point.x = normal.x > 0 ? box.maxX : box.minX;
  else if (Math.abs(normal.y) === 1) point.y = normal.y > 0 ? box.maxY : box.minY;
  else if (Math.abs(normal.z) === 1) point.z = normal.z > 0 ? box.maxZ : box.minZ;
}

/**
 * Newton's method from `out.distance`. The gap between convex shapes is convex in time, so a step to where its
 * tangent closes never passes the contact. Past the contact, steps go on until the shape has truly sunk in.
 */
function approachRound(query: QueryShape, item: Convex, out: Contact): boolean {
  const { shape } = query;
  const { x: dx, y: dy, z: dz } = query.direction;
  const startTolerance = query.meet(item).itemTolerance;
  let t = out.distance;
  let touched = false;

  for (let steps = 0; steps < MAX_STEPS; steps++) {
    travel.x = dx * t;
    travel.y = dy * t;
    travel.z = dz * t;
    moved.setMoved(shape, travel);
    measureDepth(query, moved, item, step);
    const { depth } = step;
    const tolerance = Math.max(startTolerance, moved.measure().tolerance);

    if (!touched && depth >= -tolerance * (t === 0 ? 1 : CONTACT_PRECISION)) {
      touched = true;
      out.copy(step);
      if (t === 0 && depth > tolerance) {
        markInside(query, item, out);
        return true;
      }
      out.distance = t;
      out.inside = false;
      out.depth = 0;
      if (out.feature !== FACE && axes.snapToFace(out.normal)) out.feature = FACE;
    }
    if (depth > tolerance) return true;

    const closing = -(step.normal.x * dx + step.normal.y * dy + step.normal.z * dz);
    if (closing <= 0 || t === 1) return false;
    t = Math.min(t + ((touched ? 2 * tolerance : 0) - depth) / closing, 1);
    if (!touched && t > query.limit) return false;
  }
  return false;
}
