import { CORNER } from "../../geometry/contact.js";
import { Convex, RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { Mapping } from "../../geometry/mapping.js";
import { isAnyBox } from "../../geometry/oriented-box.js";
import { PLANE_STRIDE } from "../../geometry/planes.js";
import { Point } from "../../geometry/point.js";
import { IDLE, Pool } from "../../internal/pool.js";
import type { Capable } from "../capabilities.js";
import { NO_SOURCE } from "../results/hit.js";
import type { SpatialQuery } from "../spatial-query.js";
import { enter, type Frames } from "./frames.js";
import { answers, report } from "./offer.js";
import { Probe } from "./probe.js";
import { AT_POINT, FRUSTUM, NEAREST, RAY, REGION, ROUNDING_MARGIN, SWEEP } from "./search.js";
import { keepUnloaded } from "./unloaded.js";

/** Up to this ratio between the most and the least stretch, a ball is enclosed in a ball. Past it, a box is tighter. */
const ROUND_ENOUGH = 1.25;
/** The tolerances by which an enclosing shape is grown, so that it meets all that the true one does. */
const ENCLOSING_MARGIN = 4;

/** The share of the tolerance by which a point is moved off a border: far more than rounding, and too little to show. */
const NUDGE = 1 / 32;
/** A ray that slopes less than this from a face runs along it, but for the rounding of its direction. */
const ROUNDED_SLOPE = 1e-14;
/** Up every axis, and square to no plane that a level would have. */
const UPWARDS = { x: 1, y: Math.SQRT2, z: Math.PI };

/** A pose that does more than move: a mapping from the part's frame to the view's. */
export class TurnedPose extends Mapping {
  /** No length shrinks to a smaller share. Less than `scale` only for a stretch, which only triangles can take. */
  leastScale = 1;
  /** The part neither wraps nor may hold unloaded space. */
  isBounded = true;
}

/**
 * Searches a part in a turned frame, with a probe of its own. That probe keeps nothing: each item that it reports is
 * brought back to the outer frame, and reported there. Under a stretch, balls and boxes lose their shape, so the part
 * is searched with a shape that encloses the true one, and each triangle is tested again.
 */
export class Relay {
  readonly #inner = new Probe(0);
  /** The probe in the frame around. */
  outer: Probe = IDLE;
  #key = 0;
  #retests = false;
  /** Inner units of `limit` for each outer one. */
  #ratio = 1;
  readonly #outwards = new Mapping();
  readonly #inwards = new Mapping();
  readonly #item = new Convex();
  readonly #normal = new Point();
  /** `UPWARDS` of the caller's frame, in the inner one. */
  readonly #upwards = new Point();
  readonly #nudge = new Point();

  constructor() {
    this.#inner.relay = this;
  }

  get mayRefuse(): boolean {
    return this.#retests || this.outer.mayRefuse;
  }

  search(outer: Probe, part: SpatialQuery, pose: TurnedPose, key: number, mask: number): void {
    const inner = this.#inner;
    const outwards = this.#outwards;
    const inwards = this.#inwards;
    const { mode, tolerance } = outer;
    const { x, y, z } = pose.after;
    for (let i = 0; i < 9; i++) outwards.matrix[i] = pose.matrix[i];
    outwards.after.copy(pose.after);
    outwards.scale = pose.scale;
    inwards.invert(pose);
    inwards.scale = 1 / pose.leastScale;
    this.outer = outer;
    this.#key = key;
    this.#retests = mode === FRUSTUM || (mode !== RAY && pose.leastScale !== pose.scale);
    outer.tolerance = Math.max(tolerance, RELATIVE_TOLERANCE * Math.max(Math.abs(x), Math.abs(y), Math.abs(z)));

    inner.walk = outer.walk;
    inner.mode = mode;
    inner.count = outer.count;
    inner.flat = outer.flat;
    inner.mask = mask;
    inner.unlimited = outer.unlimited;
    inner.near = outer.near;
    inner.filter = outer.filter;
    inner.onItem = outer.onItem;
    inner.unloadedIsSolid = outer.unloadedIsSolid;
    inner.meetOneWay = outer.meetOneWay;
    inner.depth = outer.depth;
    inner.rows = outer.rows;
    try {
      inner.restart();
      inner.tolerance = outer.tolerance * inwards.scale;
      inner.segment = outer.segment;
      inner.repeats = outer.repeats;
      if (outer.clipped && !pose.isBounded) this.#mapClip();
      if (mode === FRUSTUM) this.#mapFrustum();
      else if (this.#retests) this.#enclose(pose);
      else inwards.mapShape(outer.shape, outer.flat, inner.callerShape);
      if (outer.walk === REGION) inner.limit = outer.limit;
      else this.#mapPath();
      this.#nudge.set(0, 0, 0);
      // Triangles have no such rule.
      if ((mode === RAY || mode === AT_POINT) && (part as Capable).isMesh !== true) this.#leaveBorders();
      inner.searchFrom(part);
      outer.unloadedAt = Math.min(outer.unloadedAt, inner.unloadedAt / this.#ratio);
    } finally {
      outer.tolerance = tolerance;
      this.outer = IDLE;
      inner.filter = undefined;
      inner.onItem = null;
      inner.source = NO_SOURCE;
      inner.rows = inner.ownRows;
    }
  }

  report(item: Convex): boolean {
    const outer = this.outer;
    const { segment } = outer;
    this.#carryFrame();
    if (outer.mode === RAY && this.#inner.contact.inside) this.#undoNudge(item);
    if (this.#retests || outer.screened) this.#outwards.mapShape(item, outer.flat, this.#item);
    if (outer.onItem !== null) this.#outwards.keepFront(this.#item);
    const isKept = (this.#retests ? answers(outer, this.#item) : this.#carryContact()) && report(outer, this.#item);
    this.#comeBack(segment);
    return isKept;
  }

  keepUnloaded(): void {
    const { segment } = this.outer;
    this.#carryFrame();
    if (this.#carryContact()) keepUnloaded(this.outer);
    this.#comeBack(segment);
  }

  isShown(item: Convex): boolean {
    const outer = this.outer;
    if (!outer.clipped) return true;
    this.#outwards.before.copy(this.#inner.offset);
    this.#outwards.mapShape(item, outer.flat, this.#item);
    return outer.isShown(this.#item);
  }

  passesFilter(id: number, cellX: number, cellY: number, cellZ: number): boolean {
    const outer = this.outer;
    const { segment } = outer;
    this.#carryFrame();
    const passes = outer.passesFilter(id, cellX, cellY, cellZ);
    outer.segment = segment;
    return passes;
  }

  #mapPath(): void {
    const inner = this.#inner;
    const outer = this.outer;
    const { mode, direction } = inner;
    let ratio = this.#inwards.scale;
    inner.stepLength = 1;
    if (mode !== NEAREST) {
      direction.setTransformed(this.#inwards.matrix, outer.direction);
      const { x, y, z } = direction;
      const length = Math.sqrt(x * x + y * y + z * z);
      ratio = mode === SWEEP ? 1 : length;
      if (mode === SWEEP) inner.stepLength = length;
      else direction.normalize();
    }
    this.#ratio = ratio;
    inner.limit = Infinity;
    this.#drawLimitIn();
  }

  /**
   * A box holds its lower faces but not its upper ones, and a pose may swap them, or round a point on a joint out of
   * both parts. So a point, or a ray along a joint, is moved a little to the side that is upper for the caller.
   */
  #leaveBorders(): void {
    const { callerShape, direction, tolerance, mode, flat } = this.#inner;
    const { relay } = this.outer;
    const upwards = this.#upwards;
    const nudge = this.#nudge;
    upwards.setTransformed(this.#inwards.matrix, relay === null ? UPWARDS : relay.#upwards);
    const unit = Math.max(tolerance, callerShape.measure().tolerance);
    // For a ray, the shape tests put the border a tolerance below the face.
    const up = mode === RAY ? 0 : NUDGE * unit;
    const down = mode === RAY ? -2 * unit : -up;
    const least = mode === RAY ? ROUNDED_SLOPE : Infinity;
    if (Math.abs(direction.x) < least) {
      direction.x = 0;
      nudge.x = upwards.x > 0 ? up : down;
    }
    if (Math.abs(direction.y) < least) {
      direction.y = 0;
      nudge.y = upwards.y > 0 ? up : down;
    }
    if (Math.abs(direction.z) < least && !flat) {
      direction.z = 0;
      nudge.z = upwards.z > 0 ? up : down;
    }
    callerShape.setMoved(callerShape, nudge);
  }

  /** A ray that only the nudge put inside an item starts on its surface. */
  #undoNudge(item: Convex): void {
    const { shape, contact } = this.#inner;
    const { x, y, z } = this.#nudge;
    if (
      shape.minX - 1.5 * x < item.maxX + item.radius &&
      shape.minY - 1.5 * y < item.maxY + item.radius &&
      (z === 0 || shape.minZ - 1.5 * z < item.maxZ + item.radius)
    )
      return;
    contact.inside = false;
    contact.feature = CORNER;
  }

  #drawLimitIn(): void {
    const inner = this.#inner;
    const { limit } = this.outer;
    // Rounding must not hide a tie, or a hit at just the greatest distance. The outer limit has the last word.
    const own = inner.mode === SWEEP ? limit : limit * this.#ratio * ROUNDING_MARGIN + inner.tolerance;
    if (own < inner.limit) inner.limit = own;
    if (!this.#retests) inner.deepest = this.outer.deepest * this.#inwards.scale;
  }

  #enclose(pose: TurnedPose): void {
    const { callerShape: enclosing, tolerance, mode } = this.#inner;
    const { shape } = this.outer;
    if (!isAnyBox(shape) && (shape.radius === 0 || pose.scale < ROUND_ENOUGH * pose.leastScale)) {
      this.#inwards.mapShape(shape, false, enclosing);
      if (mode !== NEAREST) enclosing.radius += ENCLOSING_MARGIN * tolerance;
    } else {
      this.#inwards.mapBounds(shape, enclosing);
      enclosing.tolerance = ENCLOSING_MARGIN * Math.max(tolerance, enclosing.measure().tolerance);
      enclosing.growByTolerance();
    }
  }

  #mapFrustum(): void {
    const inner = this.#inner;
    const { planes, offset, shape, tolerance } = this.outer;
    const { after } = this.#outwards;
    const normal = this.#normal;
    const from = planes.values;
    const to = inner.planes.reset(planes.end / PLANE_STRIDE);
    for (let at = 0; at < planes.end; at += PLANE_STRIDE) {
      normal.set(from[at], from[at + 1], from[at + 2]);
      const constant = from[at + 3] + normal.dot(after) + normal.dot(offset) + ENCLOSING_MARGIN * tolerance;
      this.#outwards.pullNormal(normal, normal);
      const length = Math.sqrt(normal.dot(normal)) || 1;
      to[at] = normal.x / length;
      to[at + 1] = normal.y / length;
      to[at + 2] = normal.z / length;
      to[at + 3] = constant / length;
    }
    this.#inwards.mapBounds(shape, inner.callerShape);
  }

  /** A box around the outer clip bounds unloaded space, and the images of a wrap. Items meet the outer clip itself. */
  #mapClip(): void {
    const inner = this.#inner;
    const { clipMin, clipMax, offset } = this.outer;
    const box = this.#item;
    box.setCorners(clipMin, clipMax);
    this.#normal.setOpposite(offset);
    box.setMoved(box, this.#normal);
    this.#inwards.mapBounds(box, box);
    inner.clipped = true;
    inner.clipMin.set(box.minX, box.minY, box.minZ);
    inner.clipMax.set(box.maxX, box.maxY, box.maxZ);
  }

  /** Puts the outer probe at the inner one's item. */
  #carryFrame(): void {
    const inner = this.#inner;
    const outer = this.outer;
    outer.repeats ??= inner.repeats;
    if (inner.place < 0) {
      inner.place = 0;
      enter(outer, inner.source, this.#key);
      for (let i = 0; i < inner.keyCount; i++) outer.keys[outer.keyCount++] = inner.keys[i];
      this.#outwards.before.copy(inner.offset);
    }
    outer.segment = inner.segment;
    outer.id = inner.id;
    outer.cellX = inner.cellX;
    outer.cellY = inner.cellY;
    outer.cellZ = inner.cellZ;
  }

  /** False if it is past the outer limit. */
  #carryContact(): boolean {
    const outer = this.outer;
    if (outer.walk === REGION) return true;
    const { contact, shape, direction } = outer;
    const found = this.#inner.contact;
    const distance = found.distance / this.#ratio;
    contact.distance = distance;
    contact.inside = found.inside;
    contact.feature = found.feature;
    contact.depth = found.depth * this.#outwards.scale;
    this.#inwards.pullNormal(found.normal, contact.normal);
    contact.normal.normalize();
    if (outer.mode === RAY) {
      contact.point.x = shape.minX + direction.x * distance;
      contact.point.y = shape.minY + direction.y * distance;
      contact.point.z = shape.minZ + direction.z * distance;
    } else {
      this.#outwards.mapPoint(found.point, contact.point);
    }
    return distance <= outer.limit;
  }

  #comeBack(segment: number): void {
    this.outer.segment = segment;
    if (this.outer.walk !== REGION) this.#drawLimitIn();
  }
}

const relays = /* @__PURE__ */ new Pool(() => new Relay());
const nesting = { depth: 0 };

/** `descend`, for a pose that turns or scales. The part is asked for the layers of `mask`. */
export function descendTurned(frames: Frames, part: SpatialQuery, pose: TurnedPose, key: number, mask: number): void {
  const { surveyor } = frames as Probe;
  if (surveyor !== null) {
    surveyor.descendTurned(part, pose, key, mask);
    return;
  }
  try {
    relays.at(nesting.depth++).search(frames as Probe, part, pose, key, mask);
  } finally {
    nesting.depth--;
  }
}
