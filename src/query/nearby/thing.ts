import { Convex } from "../../geometry/convex.js";
import { Mapping } from "../../geometry/mapping.js";
import { Point, ZERO } from "../../geometry/point.js";
import { NO_SOURCE } from "../results/hit.js";
import type { SpatialQuery } from "../spatial-query.js";
import { areSameShape, followShape } from "./follow-shape.js";

/** The `id` of a structure that moves as one. */
export const WHOLE = -1;

const inverse = /* @__PURE__ */ new Mapping();
const local = /* @__PURE__ */ new Point();
const shift = /* @__PURE__ */ new Point();

/** Something that can move, and where it was seen: a body, or a whole structure in a view that gives it a pose. */
export class Thing {
  source = NO_SOURCE;
  /** Signed, so it is only a body's when `isBody`. */
  id = WHOLE;
  isBody = false;

  /** The number of views on the way to it. These lists have an entry for each, outermost first. */
  depth = 0;
  readonly views: SpatialQuery[] = [];
  /** As in a search. They only hold until the world is edited. */
  readonly keys: number[] = [];
  /** The instance or segment, which lasts; otherwise -1. */
  readonly names: number[] = [];

  /** From its structure's frame to the world's. `before` stays zero. */
  readonly pose = new Mapping();
  /** In its structure's frame: a body's shape, or a box around the whole. */
  readonly shape = new Convex();

  /** For a mover that it has crushed, the way back to the mover's own side of it. Otherwise zero. */
  readonly wayBack = new Point();

  copyFrame({ depth, views, keys, names, pose }: Thing): void {
    for (let i = 0; i < depth; i++) {
      this.views[i] = views[i];
      this.keys[i] = keys[i];
      this.names[i] = names[i];
    }
    this.depth = depth;
    for (let i = 0; i < 9; i++) this.pose.matrix[i] = pose.matrix[i];
    this.pose.after.copy(pose.after);
  }

  copy(other: Thing): void {
    this.copyFrame(other);
    this.source = other.source;
    this.id = other.id;
    this.isBody = other.isBody;
    this.shape.setMoved(other.shape, ZERO);
    this.wayBack.copy(other.wayBack);
  }

  /** Lets go of the caller's objects. */
  release(): void {
    this.source = NO_SOURCE;
    for (let i = 0; i < this.views.length; i++) this.views[i] = NO_SOURCE;
  }

  /** Whether the way to `other` begins with the way to this. */
  leadsTo(other: Thing): boolean {
    const { depth, views, names } = this;
    if (other.depth < depth) return false;
    for (let i = 0; i < depth; i++) if (views[i] !== other.views[i] || names[i] !== other.names[i]) return false;
    return true;
  }

  /** Whether it is `other` at another time, or another image of it in a wrap. */
  is(other: Thing): boolean {
    return this.id === other.id && this.source === other.source && this.depth === other.depth && this.leadsTo(other);
  }

  /** An order that depends only on what the world holds. */
  precedes(other: Thing): boolean {
    for (let i = 0; i < this.depth && i < other.depth; i++) {
      if (this.keys[i] !== other.keys[i]) return this.keys[i] < other.keys[i];
    }
    return this.id < other.id;
  }

  hasMovedSince(old: Thing): boolean {
    const { matrix, after } = this.pose;
    const { pose } = old;
    if (after.x !== pose.after.x || after.y !== pose.after.y || after.z !== pose.after.z) return true;
    return differ(pose.matrix, matrix) || (this.isBody && !areSameShape(this.shape, old.shape));
  }

  /** Writes how far a point of the world has gone if it has kept its place by this thing. */
  follow(old: Thing, flat: boolean, point: Point, out: Point): void {
    const { matrix, after } = this.pose;
    inverse.invert(old.pose);
    inverse.mapPoint(point, local);
    // As a sum of changes, so that what has not changed adds no rounding.
    out.setDifference(after, old.pose.after);
    if (differ(old.pose.matrix, matrix)) {
      for (let i = 0; i < 9; i++) inverse.matrix[i] = matrix[i] - old.pose.matrix[i];
      shift.setTransformed(inverse.matrix, local);
      out.setAlong(out, shift, 1);
    }
    if (!this.isBody || areSameShape(this.shape, old.shape)) return;
    followShape(old.shape, this.shape, flat, local, shift);
    shift.setTransformed(matrix, shift);
    out.setAlong(out, shift, 1);
  }
}

function differ(a: Float64Array, b: Float64Array): boolean {
  for (let i = 0; i < 9; i++) if (a[i] !== b[i]) return true;
  return false;
}
