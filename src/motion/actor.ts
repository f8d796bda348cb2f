import { Point } from "../geometry/point.js";
import { createHit } from "../query/results/hit.js";
import { ShapeCaster, type Skip } from "../query/search/shape-caster.js";
import type { Vec3 } from "../query/types.js";
import type { MoverBody } from "./body.js";

export const skipInitialOverlaps: Skip = (_, inside) => inside;

/** A body during one move: where it is, what it has met, and the single sweeps that every kind of move is made of. */
export class Actor extends ShapeCaster<MoverBody> {
  readonly position = new Point();
  grounded = false;
  /** The number of the hit on the ground, once this move has found one. */
  groundHit = -1;
  /** Along `up`, where the shape touches the ground. A step is measured from here. */
  groundHeight = 0;
  /** It is part of the way up the steep face of a step, and `groundHeight` is still that of its foot. */
  onRiser = false;
  onWall = false;
  onCeiling = false;
  /** A sweep began inside something, which ends the move until the shape is pushed out. */
  stuck = false;

  /** What the last `cast` met: only the contact, not the item. */
  readonly hit = createHit();
  hitNumber = -1;
  /** The `normal · up` of `hit`. */
  upDot = 0;
  /** The gap to keep from `hit`. */
  gap = 0;
  /** The part of its move that the last `advance` did not make. */
  rest = 0;

  /** `end` must follow, whatever happens. */
  place(body: MoverBody, position: Readonly<Vec3>): void {
    this.begin(body);
    this.position.copy(position);
    this.groundHit = -1;
    this.onWall = false;
    this.onCeiling = false;
    this.stuck = false;
  }

  /** Sweeps from the position without moving. True if something is in the way, or the shape is `stuck`. */
  cast(delta: Point): boolean {
    const found = this.sweep(this.position, delta);
    if (found >= 0) this.meet(found);
    return found >= 0;
  }

  /** Makes an earlier hit the `hit` again. */
  meet(found: number): void {
    const { hit, body } = this;
    this.hitNumber = found;
    this.readContact(found, hit);
    const { x, y, z } = hit.normal;
    const { up } = body;
    this.stuck ||= hit.inside;
    this.upDot = x * up.x + y * up.y + z * up.z;
    const alongAxis = Math.abs(x) + Math.abs(y) + Math.abs(z) === 1;
    this.gap = alongAxis && !this.isOnMesh(found) ? 0 : body.skin;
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
    const { shape } = this.body;
    const { point, normal } = this.hit;
    if (normal.x === 1) position.x = point.x - (shape.minX - shape.radius);
    else if (normal.x === -1) position.x = point.x - (shape.maxX + shape.radius);
    else if (normal.y === 1) position.y = point.y - (shape.minY - shape.radius);
    else if (normal.y === -1) position.y = point.y - (shape.maxY + shape.radius);
    else if (normal.z === 1) position.z = point.z - (shape.minZ - shape.radius);
    else if (normal.z === -1) position.z = point.z - (shape.maxZ + shape.radius);
  }

  get hitGround(): boolean {
    return this.upDot >= this.body.minGroundDot;
  }

  /** Adds `hit` to the contacts and flags. */
  noteContact(): void {
    this.keep(this.hitNumber);
    if (this.upDot <= -this.body.minGroundDot) this.onCeiling = true;
    else if (!this.hitGround) this.onWall = true;
  }

  standOnHit(): void {
    this.groundHit = this.hitNumber;
    this.groundHeight = this.body.up.dot(this.hit.point);
    this.grounded = true;
    this.onRiser = false;
  }

  standOnRiser(): void {
    this.setNormal(this.hitNumber, this.body.up);
    this.groundHit = this.hitNumber;
    this.grounded = true;
    this.onRiser = true;
  }
}
