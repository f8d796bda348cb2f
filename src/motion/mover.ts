import { checkMask, checkObject } from "../internal/checks.js";
import { Caster, Point, type Skip } from "../query/caster.js";
import { SOLID } from "../query/constants.js";
import { createVec3, readVec } from "../query/read-vec.js";
import { createHit, Hits } from "../query/results.js";
import { checkIndex, type SpatialQuery } from "../query/spatial-query.js";
import type { Hit, Shape, Vec, Vec3 } from "../query/types.js";
import { Actor, copyHit, copyVec } from "./actor.js";
import { type MoverOptions, readGait } from "./options.js";
import { PushOut } from "./push-out.js";
import { Slide } from "./slide.js";
import { Walk } from "./walk.js";

/** With a slanted `up`, rounding leaves a level move this part of its length off the level. */
const LEVEL_SLACK = 1e-12;

/**
 * Moves one shape through any `SpatialQuery`: slides, lands, climbs steps and slopes. It has no velocity of its
 * own. Its vectors, `ground` and `contacts` are updated in place; copy what you keep.
 */
export class Mover {
  /** The point that the shape is around. */
  readonly position: Readonly<Vec3> = createVec3();
  /** The displacement of the last `move`, with any carrying and push-out. */
  readonly moved: Readonly<Vec3> = createVec3();
  /** What the last `move` met, in the order met. Distances are those of the sweep that met each. */
  readonly contacts: Hits = new Hits();

  readonly #flat: boolean;
  readonly #carry: MoverOptions["carry"];
  // A move works on the actor, and is published only when it is whole, since a filter may throw.
  readonly #actor: Actor;
  readonly #slide: Slide;
  readonly #walk: Walk;
  readonly #pushOut: PushOut;
  #spareShape: Caster["shape"];
  readonly #delta = new Point();
  readonly #leg = new Point();
  readonly #legStart = new Point();
  #moving = false;

  readonly #ground = createHit();
  #grounded = false;
  #onWall = false;
  #onCeiling = false;
  #crushed = false;

  /** The carrier has moved already, so the shape may begin inside any part of it. */
  readonly #skipCarrier: Skip = ({ source, id, cell }, inside) => {
    const ground = this.#ground;
    const sameCell = cell.x === ground.cell.x && cell.y === ground.cell.y && cell.z === ground.cell.z;
    return source === ground.source && (inside || (id === ground.id && sameCell));
  };

  /** @throws `RangeError` or `TypeError` for a bad option. */
  constructor(world: SpatialQuery, options: MoverOptions) {
    checkIndex("world", world);
    checkObject("options", options);
    this.#flat = world.dimensions === 2;
    this.#carry = options.carry;
    const actor = new Actor(new Caster(world, options), readGait(options, this.#flat), this.contacts.hitRows);
    this.#actor = actor;
    this.#slide = new Slide(actor);
    this.#walk = new Walk(actor, this.#slide);
    this.#pushOut = new PushOut(actor);
    this.mask = options.mask ?? SOLID;
    this.#spareShape = this.#readShape(options.shape);
    this.#swapShapes();
    if (options.position !== undefined) this.teleport(options.position);
  }

  /** The layers that block it. Settable, to drop through a platform. Default `SOLID`. */
  get mask(): number {
    return this.#actor.caster.mask;
  }

  set mask(mask: number) {
    this.#actor.caster.mask = checkMask("mask", mask);
  }

  /** What it stands on; null in the air. */
  get ground(): Readonly<Hit> | null {
    return this.#grounded ? this.#ground : null;
  }

  /** The last `move` ran into a face too steep to be ground or ceiling. */
  get onWall(): boolean {
    return this.#onWall;
  }

  /** The last `move` ran into a face that would be ground if it were the other way up. */
  get onCeiling(): boolean {
    return this.#onCeiling;
  }

  /** It began inside something and found no way out. */
  get crushed(): boolean {
    return this.#crushed;
  }

  /**
   * Pushes the shape out of anything that it is in, then moves it as far as it can go.
   * If `delta` is bad, or a callback throws, the mover stays as it was.
   */
  move(delta: Vec): void {
    this.#checkAtRest();
    readVec(delta, this.#flat, this.#delta, "delta");
    const actor = this.#actor;
    actor.position.copy(this.position);
    actor.grounded = this.#grounded;
    actor.stuck = false;
    actor.contacts.clear();
    copyVec(this.#ground.point, actor.ground.point);

    this.#moving = true;
    try {
      if (this.#grounded && this.#carry !== undefined) this.#ride(this.#carry);
      this.#crushed = !this.#travel();
    } finally {
      this.#moving = false;
      actor.caster.skip = undefined;
    }
    this.#publish();
  }

  /** Without collision: respawning, wrapping, rollback, moving the origin. It leaves the ground unless `keepGround`. */
  teleport(position: Vec, options?: { keepGround?: boolean }): void {
    this.#checkAtRest();
    const to = this.#leg;
    readVec(position, this.#flat, to, "position");
    if (options?.keepGround) {
      const { point } = this.#ground;
      point.x += to.x - this.position.x;
      point.y += to.y - this.position.y;
      point.z += to.z - this.position.z;
    } else {
      this.#grounded = false;
    }
    copyVec(to, this.position);
  }

  /** False, changing nothing, where the new shape does not fit: standing up under a ledge. */
  reshape(shape: Shape): boolean {
    this.#checkAtRest();
    const actor = this.#actor;
    this.#readShape(shape, this.#spareShape);
    actor.position.copy(this.position);
    this.#leg.set(0, 0, 0);

    let fits = false;
    this.#swapShapes();
    this.#moving = true;
    try {
      fits = !actor.cast(this.#leg);
    } finally {
      this.#moving = false;
      if (!fits) this.#swapShapes();
    }
    return fits;
  }

  #checkAtRest(): void {
    if (this.#moving) throw new Error("A mover cannot be changed from its own filter or carry; do it after the move.");
  }

  #readShape(shape: Shape, out?: Caster["shape"]): Caster["shape"] {
    const read = this.#actor.caster.read(shape, "shape", out);
    const thin = read.minX === read.maxX || read.minY === read.maxY || (!this.#flat && read.minZ === read.maxZ);
    if (thin && read.radius === 0) throw new RangeError("shape has no volume; give a mover some size on every axis.");
    return read;
  }

  #swapShapes(): void {
    const { caster } = this.#actor;
    const { shape } = caster;
    caster.shape = this.#spareShape;
    this.#spareShape = shape;
    this.#actor.measureShape();
  }

  #ride(carry: NonNullable<MoverOptions["carry"]>): void {
    const carried = carry(this.#ground);
    if (carried === undefined) return;
    readVec(carried, this.#flat, this.#leg, "The result of carry");
    const actor = this.#actor;
    actor.caster.skip = this.#skipCarrier;
    this.#slide.run(this.#leg, false);
    actor.caster.skip = undefined;
    actor.stuck = false;
  }

  /** Most moves begin free, so the move is tried first, and only made again after a push-out. False if crushed. */
  #travel(): boolean {
    const actor = this.#actor;
    const { grounded, contacts } = actor;
    const contactCount = contacts.count;
    this.#legStart.copy(actor.position);
    actor.onWall = false;
    actor.onCeiling = false;
    this.#follow();
    if (!actor.stuck) return true;

    actor.position.copy(this.#legStart);
    actor.grounded = grounded;
    contacts.count = contactCount;
    if (!this.#pushOut.run()) return false;
    this.#follow();
    return true;
  }

  #follow(): void {
    const actor = this.#actor;
    const delta = this.#delta;
    const length = Math.sqrt(delta.dot(delta));
    const upwards = delta.dot(actor.up) > length * LEVEL_SLACK;
    if (length === 0) {
      actor.cast(delta);
    } else if (actor.grounded && !upwards) {
      actor.grounded = false;
      this.#walk.run(delta);
    } else {
      actor.grounded = false;
      if (!this.#slide.run(delta, !upwards)) return;
      this.#leg.copy(delta);
      this.#leg.scale(this.#slide.rest);
      this.#walk.run(this.#leg);
    }
  }

  #publish(): void {
    const actor = this.#actor;
    const moved = this.moved as Vec3;
    moved.x = actor.position.x - this.position.x;
    moved.y = actor.position.y - this.position.y;
    moved.z = actor.position.z - this.position.z;
    copyVec(actor.position, this.position);
    // After a zero move, or a crush, the old ground stands.
    const keepsGround = this.#crushed || this.#delta.dot(this.#delta) === 0;
    if (!keepsGround) {
      this.#grounded = actor.grounded;
      if (actor.grounded) copyHit(actor.ground, this.#ground);
    }
    this.#onWall = actor.onWall;
    this.#onCeiling = actor.onCeiling;
  }
}
