import { type Caster, Point } from "../query/caster.js";
import { createHit } from "../query/results.js";
import type { Rows } from "../query/rows.js";
import type { Hit, Vec3 } from "../query/types.js";

/** What a mover's options come to. */
export interface Gait {
  readonly up: Point;
  readonly stepHeight: number;
  readonly maxSlope: number;
  readonly snapDistance: number;
  readonly skin: number | undefined;
}

/** 2^-10 of the shape's least width: some hundreds of times the rounding of a Float32 mesh near the origin. */
const DEFAULT_SKIN = 1 / 1024;
/** Keeps `maxSlope` inclusive on a ramp whose corners were rounded to Float32. */
const SLOPE_SLACK = 1 + 1e-5;

/** A shape during one move: where it is, what it has met, and the single sweeps that every kind of move is made of. */
export class Actor {
  readonly caster: Caster;
  readonly up: Point;
  readonly gait: Gait;
  /** The least `normal · up` of ground. */
  readonly groundRise: number;

  readonly position = new Point();
  /** What the last `cast` met. */
  hit = createHit();
  /** Only meaningful while `grounded`. */
  ground = createHit();
  grounded = false;
  onWall = false;
  onCeiling = false;
  /** A sweep began inside something, which ends the move until the shape is pushed out. */
  stuck = false;
  readonly contacts: Rows;

  /** The part of its move that the last `advance` did not make. */
  rest = 0;
  /** The `normal · up` of `hit`. */
  rise = 0;
  /** The gap to keep from `hit`. */
  gap = 0;

  // From the shape.
  skin = 0;
  /** Too small to see, yet well above rounding. */
  hair = 0;
  /** How far the shape reaches below `position`. */
  footDepth = 0;
  /** The longest side of its bounding box. */
  size = 0;

  constructor(caster: Caster, gait: Gait, contacts: Rows) {
    this.caster = caster;
    this.gait = gait;
    this.up = gait.up;
    this.contacts = contacts;
    const slope = gait.maxSlope * SLOPE_SLACK;
    this.groundRise = Math.max(1 / Math.sqrt(1 + slope * slope) - 1e-12, 1e-6);
  }

  /** Call after `caster.shape` has changed. */
  measureShape(): void {
    const { shape, world } = this.caster;
    const { minX, minY, minZ, maxX, maxY, maxZ, radius } = shape;
    const depth = world.dimensions === 3 ? maxZ - minZ : maxX - minX;
    const least = Math.min(maxX - minX, maxY - minY, depth) + 2 * radius;
    this.size = Math.max(maxX - minX, maxY - minY, depth) + 2 * radius;
    this.hair = least * DEFAULT_SKIN;
    this.skin = this.gait.skin ?? this.hair;
    this.footDepth = shape.reachAgainst(this.up);
  }

  /** Sweeps from the position without moving. True if something is in the way, or the shape is `stuck`. */
  cast(delta: Point): boolean {
    const { hit, up } = this;
    if (!this.caster.cast(this.position, delta, hit)) return false;
    const { x, y, z } = hit.normal;
    this.stuck ||= hit.inside;
    this.rise = x * up.x + y * up.y + z * up.z;
    const alongAxis = Math.abs(x) + Math.abs(y) + Math.abs(z) === 1;
    this.gap = alongAxis && !hit.source.isMesh ? 0 : this.skin;
    return true;
  }

  /** Moves by `delta`, or until something is in the way, and then returns true. */
  advance(delta: Point): boolean {
    const { position } = this;
    if (!this.cast(delta)) {
      position.setAlong(position, delta, 1);
      this.rest = 0;
      return false;
    }
    const { t, normal } = this.hit;
    const closing = -delta.dot(normal);
    const made = closing > 0 ? Math.max(t - this.gap / closing, 0) : t;
    position.setAlong(position, delta, made);
    this.rest = 1 - made;
    if (this.gap === 0 && !this.stuck) this.restOnFace();
    return true;
  }

  /** Takes the rounding out of a contact with an axis-aligned face. */
  restOnFace(): void {
    const { position } = this;
    const { shape } = this.caster;
    const { point, normal } = this.hit;
    if (normal.x === 1) position.x = point.x - (shape.minX - shape.radius);
    else if (normal.x === -1) position.x = point.x - (shape.maxX + shape.radius);
    else if (normal.y === 1) position.y = point.y - (shape.minY - shape.radius);
    else if (normal.y === -1) position.y = point.y - (shape.maxY + shape.radius);
    else if (normal.z === 1) position.z = point.z - (shape.minZ - shape.radius);
    else if (normal.z === -1) position.z = point.z - (shape.maxZ + shape.radius);
  }

  get hitGround(): boolean {
    return this.rise >= this.groundRise;
  }

  /** Adds `hit` to the contacts and flags. */
  noteContact(): void {
    this.contacts.addCopy(this.hit);
    if (this.rise <= -this.groundRise) this.onCeiling = true;
    else if (!this.hitGround) this.onWall = true;
  }

  /** Makes `hit` the ground. Afterwards `hit` is stale. */
  standOnHit(): void {
    const { hit } = this;
    this.contacts.addCopy(hit);
    this.hit = this.ground;
    this.ground = hit;
    this.grounded = true;
  }
}

export function copyVec(from: Readonly<Vec3>, to: Vec3): void {
  to.x = from.x;
  to.y = from.y;
  to.z = from.z;
}

export function copyHit(from: Hit, to: Hit): void {
  to.source = from.source;
  to.id = from.id;
  to.segment = from.segment;
  to.distance = from.distance;
  to.t = from.t;
  to.inside = from.inside;
  to.depth = from.depth;
  to.unloaded = from.unloaded;
  copyVec(from.cell, to.cell);
  copyVec(from.offset, to.offset);
  copyVec(from.point, to.point);
  copyVec(from.normal, to.normal);
}
