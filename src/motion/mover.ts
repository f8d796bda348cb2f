import { checkBoolean, checkFunction, checkMask, checkObject } from "../internal/checks.js";
import { Point, type Skip } from "../query/caster.js";
import { Coast, Surroundings } from "../query/coast.js";
import { SOLID } from "../query/constants.js";
import { copyVec, createVec3, readMove, readVec } from "../query/read-vec.js";
import { createHit, Hits } from "../query/results.js";
import { checkIndex, type SpatialQuery } from "../query/spatial-query.js";
import type { Hit, Shape, Vec, Vec3 } from "../query/types.js";
import type { Actor } from "./actor.js";
import { MoverBody } from "./body.js";
import type { MoverOptions } from "./options.js";
import { acquireTravel, releaseTravel, type Travel } from "./travel.js";

/** In tolerances. A smaller shape, so far from the origin, is left to the sweeps. */
const LEAST_HAIR = 64;
/** Squared: two moves that differ by less than this part of their length are one. */
const SAME_MOVE = 1e-6;

const STILL = /* @__PURE__ */ new Point();
// Done with, or copied, before a callback can move another mover.
const coast = /* @__PURE__ */ new Coast();
const lag = /* @__PURE__ */ new Point();
const target = /* @__PURE__ */ new Point();

/**
 * Moves one shape through any `SpatialQuery`: slides, lands, climbs steps and slopes. It has no velocity of its
 * own. Its vectors, `ground` and `contacts` are updated in place; copy what you keep.
 *
 * Distances are in world units. A bad vector, shape or mask is a `RangeError` or `TypeError`, and a change from its
 * own `filter` or `carry` is an `Error`.
 */
export class Mover {
  /** The point that the shape is around. */
  readonly position: Readonly<Vec3> = createVec3();
  /** The displacement of the last `move`, with any carrying and push-out. */
  readonly moved: Readonly<Vec3> = createVec3();
  /** What the last `move` met, in the order met. Distances are those of the sweep that met each. */
  readonly contacts: Hits = new Hits();

  readonly #body: MoverBody;
  readonly #carry: MoverOptions["carry"];
  readonly #carried = new Point();
  readonly #surroundings = new Surroundings();
  #moving = false;

  readonly #ground = createHit();
  #grounded = false;
  /** The last move coasted over `ground`, which is its one contact. */
  #coasted = false;
  #onWall = false;
  #onCeiling = false;
  #crushed = false;

  /** The carrier has moved already, so the shape may begin inside any part of it, or beyond. */
  readonly #skipCarrier: Skip = ({ source, id, cell, offset }, inside) => {
    const ground = this.#ground;
    const carried = this.#carried;
    const sameCell = cell.x === ground.cell.x && cell.y === ground.cell.y && cell.z === ground.cell.z;
    // A view that moved the whole structure as far as the rider has left none of it in the way.
    lag.setAlong(carried, offset, -1);
    lag.setAlong(lag, ground.offset, 1);
    const movedAlong = lag.dot(lag) < carried.dot(carried) * SAME_MOVE;
    return source === ground.source && (inside || movedAlong || (id === ground.id && sameCell));
  };

  /** @throws `RangeError` or `TypeError` for a bad option. */
  constructor(world: SpatialQuery, options: MoverOptions) {
    checkIndex("world", world);
    checkObject("options", options);
    if (options.carry !== undefined) checkFunction("options.carry", options.carry);
    this.#carry = options.carry;
    this.#body = new MoverBody(world, options);
    this.mask = options.mask === undefined ? SOLID : options.mask;
    if (options.position !== undefined) readVec(options.position, this.#body.flat, this.position, "options.position");
  }

  /** The layers that block it. Settable, to drop through a platform. Default `SOLID`. */
  get mask(): number {
    return this.#body.mask;
  }

  set mask(mask: number) {
    this.#checkAtRest();
    this.#body.mask = checkMask("mask", mask);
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
    const { flat } = this.#body;
    const carried = this.#grounded && this.#carry !== undefined ? this.#askCarry(this.#carry) : undefined;
    readMove(delta, flat, target, "delta");
    if (carried !== undefined) readMove(carried, flat, this.#carried, "The result of carry");
    else if (this.#coast(target)) return;
    this.#travel(target, carried === undefined ? undefined : this.#carried);
  }

  /**
   * Without collision: respawning, wrapping, rollback, moving the origin. It leaves the ground unless `keepGround`:
   * then `ground` is what the shape rests on at `position`, or failing that, what it was.
   */
  teleport(position: Vec, options?: { keepGround?: boolean }): void {
    this.#checkAtRest();
    readVec(position, this.#body.flat, target, "position");
    if (options !== undefined) checkObject("options", options);
    if (options?.keepGround !== undefined && checkBoolean("options.keepGround", options.keepGround)) {
      this.#teleportOnGround(target);
    } else {
      this.#grounded = false;
      copyVec(target, this.position);
    }
  }

  /** False, changing nothing, where the new shape does not fit: standing up under a ledge. */
  reshape(shape: Shape): boolean {
    this.#checkAtRest();
    this.#body.takeShape(shape, "shape");
    const travel = this.#begin(this.position);
    let fits = false;
    try {
      fits = !travel.actor.cast(STILL);
    } finally {
      this.#end(travel);
      if (!fits) this.#body.swapShapes();
    }
    return fits;
  }

  /** After a rollback the old ground is that of another time, so the world is asked first. */
  #teleportOnGround(to: Point): void {
    const { x, y, z } = to;
    const position = this.position as Vec3;
    const { up } = this.#body;
    // Moving the origin in the middle of a jump must not end it.
    const staysInAir =
      !this.#grounded && (x - position.x) * up.x + (y - position.y) * up.y + (z - position.z) * up.z === 0;
    const travel = this.#begin(to);
    try {
      if (travel.findGround(staysInAir)) {
        travel.actor.rows.readHit(travel.actor.groundRow, this.#ground);
        this.#grounded = true;
      } else {
        const { point } = this.#ground;
        point.x += x - position.x;
        point.y += y - position.y;
        point.z += z - position.z;
      }
    } finally {
      this.#end(travel);
    }
    position.x = x;
    position.y = y;
    position.z = z;
  }

  /** `#end` must follow, whatever happens. */
  #begin(position: Readonly<Vec3>): Travel {
    const travel = acquireTravel();
    this.#moving = true;
    this.#coasted = false;
    travel.actor.place(this.#body, position);
    return travel;
  }

  #end(travel: Travel): void {
    travel.actor.end();
    releaseTravel();
    this.#moving = false;
  }

  #checkAtRest(): void {
    if (this.#moving) throw new Error("A mover cannot be changed from its own filter or carry; do it after the move.");
  }

  #askCarry(carry: NonNullable<MoverOptions["carry"]>): Vec | undefined {
    this.#moving = true;
    try {
      return carry(this.#ground);
    } finally {
      this.#moving = false;
    }
  }

  /** Makes the move without a sweep, if the world can vouch for it. */
  #coast(delta: Point): boolean {
    const { canCoast, shape, up, mask, hair, world } = this.#body;
    if (!canCoast || (delta.x === 0 && delta.y === 0 && delta.z === 0)) return false;
    coast.up = 0;
    if (this.#grounded) {
      if (Math.abs(up.y) !== 1 || delta.y * up.y > 0) return false;
      coast.up = up.y > 0 ? 1 : -1;
    }
    coast.mask = mask;
    coast.aim(shape, this.position, delta);
    if (hair < LEAST_HAIR * coast.tolerance || !world.coast(coast, this.#surroundings)) return false;

    if (coast.up === 0) this.contacts.hitRows.clear();
    else this.#restOnFloor();
    this.#arrive(coast.position);
    this.#onWall = false;
    this.#onCeiling = false;
    this.#crushed = false;
    return true;
  }

  /** The old ground was in the same structure. */
  #restOnFloor(): void {
    const ground = this.#ground;
    const { shape } = this.#body;
    coast.position.y = coast.point.y - (coast.up > 0 ? shape.minY : shape.maxY);
    const { cell } = ground;
    const rows = this.contacts.hitRows;
    // A query that was given `contacts` to fill has left them ordered or empty.
    const isIntact = this.#coasted && rows.count === 1 && !rows.ordered;
    if (isIntact && cell.x === coast.cell.x && cell.z === coast.cell.z && ground.id === coast.id) {
      ground.point.x = coast.point.x;
      ground.point.z = coast.point.z;
      rows.setPoint(0, coast.point);
      return;
    }
    this.#coasted = true;
    ground.id = coast.id;
    ground.unloaded = false;
    ground.distance = 0;
    ground.t = 0;
    ground.normal.x = 0;
    ground.normal.y = coast.up;
    ground.normal.z = 0;
    copyVec(coast.cell, ground.cell);
    copyVec(coast.point, ground.point);
    rows.holdOnly(ground);
  }

  /** Works on an actor, and publishes the move only when it is whole, since a filter may throw. */
  #travel(delta: Point, carried: Point | undefined): void {
    const travel = this.#begin(this.position);
    const { actor } = travel;
    try {
      actor.grounded = this.#grounded;
      if (this.#grounded) actor.groundHeight = this.#body.up.dot(this.#ground.point);
      travel.delta.copy(delta);
      if (carried !== undefined) travel.ride(carried, this.#skipCarrier);
      this.#crushed = !travel.run();
      this.#publish(actor);
    } finally {
      this.#end(travel);
    }
  }

  #publish(actor: Actor): void {
    const { contacts } = this;
    this.#arrive(actor.position);
    this.#onWall = actor.onWall;
    this.#onCeiling = actor.onCeiling;
    // After a zero move, or a crush, there is no new row and the old ground stands.
    this.#grounded = actor.grounded;
    if (actor.grounded && actor.groundRow >= 0) actor.rows.readHit(actor.groundRow, this.#ground);
    contacts.hitRows = actor.exchangeRows(contacts.hitRows);
  }

  #arrive(at: Point): void {
    const { position } = this;
    const moved = this.moved as Vec3;
    moved.x = at.x - position.x;
    moved.y = at.y - position.y;
    moved.z = at.z - position.z;
    copyVec(at, position);
  }
}
