import { Point } from "../geometry/point.js";
import { checkBoolean, checkFunction, checkMask, checkObject } from "../internal/checks.js";
import { Pool } from "../internal/pool.js";
import { CellCache, FreeMove } from "../query/capabilities.js";
import { SOLID } from "../query/constants.js";
import { copyVec, createVec3, readMove, readVec } from "../query/input/read-vec.js";
import { createHit } from "../query/results/hit.js";
import { clearHits, Hits, holdOnly, moveOnlyPoint } from "../query/results/lists.js";
import { queries } from "../query/search/depth.js";
import { LoneFilter } from "../query/search/lone-filter.js";
import type { Skip } from "../query/search/shape-caster.js";
import { checkIndex, type SpatialQuery } from "../query/spatial-query.js";
import type { Hit, Shape, Vec, Vec3 } from "../query/types.js";
import type { Actor } from "./actor.js";
import { MoverBody } from "./body.js";
import type { MoveSolver } from "./move-solver.js";
import { solvers } from "./move-solver.js";
import type { MoverOptions } from "./options.js";

/** In tolerances. A smaller shape, so far from the origin, is left to the sweeps. */
const LEAST_GAP = 64;
/** Squared: two moves that differ by less than this part of their length are one. */
const SAME_MOVE = 1e-6;

const freeMoves = /* @__PURE__ */ new Pool(() => new FreeMove());
const loneFilters = /* @__PURE__ */ new Pool(() => new LoneFilter());
const STILL = /* @__PURE__ */ new Point();
// Done with, or copied, before a callback can move another mover.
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
  readonly #cellCache = new CellCache();
  #moving = false;

  readonly #ground = createHit();
  #grounded = false;
  /** The actor's `groundHeight`, from the position. */
  #groundRise = 0;
  #onRiser = false;
  /** The last move was free, over `ground`, which is its one contact. */
  #movedFreely = false;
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
    else if (this.#moveFreely(target)) return;
    this.#solve(target, carried === undefined ? undefined : this.#carried);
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
    const solver = this.#begin(this.position);
    let fits = false;
    try {
      fits = !solver.actor.cast(STILL);
    } finally {
      this.#end(solver);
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
    const solver = this.#begin(to);
    try {
      if (solver.findGround(staysInAir)) {
        this.#takeGround(solver.actor);
        this.#grounded = true;
      } else {
        const { point } = this.#ground;
        point.x += x - position.x;
        point.y += y - position.y;
        point.z += z - position.z;
      }
    } finally {
      this.#end(solver);
    }
    position.x = x;
    position.y = y;
    position.z = z;
  }

  /** `#end` must follow, whatever happens. */
  #begin(position: Readonly<Vec3>): MoveSolver {
    const solver = solvers.at(queries.underWay);
    this.#moving = true;
    this.#movedFreely = false;
    solver.actor.place(this.#body, position);
    return solver;
  }

  #end(solver: MoveSolver): void {
    solver.actor.end();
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
  #moveFreely(delta: Point): boolean {
    const { isBox, flat, filter, shape, up, mask, minGap, world } = this.#body;
    if (world.allowsFreeMove === undefined) return false;
    if (delta.x === 0 && delta.y === 0 && delta.z === 0) return false;
    const move = freeMoves.at(queries.underWay);
    move.up = 0;
    if (this.#grounded) {
      if (!isBox || Math.abs(up.y) !== 1 || delta.y * up.y > 0) return false;
      move.up = up.y > 0 ? 1 : -1;
    }
    move.mask = mask;
    move.margin = minGap;
    move.aim(shape, flat, this.position, delta);
    if (minGap < LEAST_GAP * move.tolerance) return false;
    // A caller's own structure may be asked.
    this.#moving = true;
    try {
      if (!(filter === undefined ? this.#isFree(move) : this.#isFreeWithFilter(move))) return false;
      if (move.floor === null) clearHits(this.contacts);
      else this.#restOnFloor(move, move.floor);
    } finally {
      move.floor = null;
      this.#moving = false;
    }
    this.#arrive(move.position);
    this.#onWall = false;
    this.#onCeiling = false;
    this.#crushed = false;
    return true;
  }

  #isFree(move: FreeMove): boolean {
    return this.#body.world.allowsFreeMove?.(move, this.#cellCache) === true && (move.up === 0 || move.floor !== null);
  }

  #isFreeWithFilter(move: FreeMove): boolean {
    const { world, filter } = this.#body;
    const lone = loneFilters.at(queries.underWay);
    lone.begin(world, filter, undefined);
    move.filter = filter;
    try {
      return this.#isFree(move) && (move.floor === null || lone.keepsIn(move.floor, move.id, move.cell));
    } finally {
      move.filter = undefined;
      lone.end(world);
    }
  }

  #restOnFloor({ position, point, cell, id, up }: FreeMove, floor: SpatialQuery): void {
    const ground = this.#ground;
    const { shape } = this.#body;
    position.y = point.y - (up > 0 ? shape.minY : shape.maxY);
    copyVec(point, ground.point);
    const isSameCell = ground.cell.x === cell.x && ground.cell.z === cell.z && ground.id === id;
    if (this.#movedFreely && isSameCell && ground.source === floor && moveOnlyPoint(this.contacts, point)) return;
    this.#movedFreely = true;
    this.#groundRise = -this.#body.footDepth;
    this.#onRiser = false;
    ground.source = floor;
    ground.id = id;
    ground.segment = -1;
    ground.instance = -1;
    ground.unloaded = false;
    ground.distance = 0;
    ground.t = 0;
    ground.normal.x = 0;
    ground.normal.y = up;
    ground.normal.z = 0;
    copyVec(STILL, ground.offset);
    copyVec(cell, ground.cell);
    holdOnly(this.contacts, ground);
  }

  /** Works on an actor, and publishes the move only when it is whole, since a filter may throw. */
  #solve(delta: Point, carried: Point | undefined): void {
    const solver = this.#begin(this.position);
    const { actor } = solver;
    try {
      actor.grounded = this.#grounded;
      actor.onRiser = this.#grounded && this.#onRiser;
      actor.groundHeight = this.#body.up.dot(this.position) + this.#groundRise;
      solver.delta.copy(delta);
      if (carried !== undefined) solver.ride(carried, this.#skipCarrier);
      this.#crushed = !solver.run();
      this.#publish(actor);
    } finally {
      this.#end(solver);
    }
  }

  #publish(actor: Actor): void {
    this.#arrive(actor.position);
    this.#onWall = actor.onWall;
    this.#onCeiling = actor.onCeiling;
    // After a zero move, or a crush, there is no new hit and the old ground stands.
    this.#grounded = actor.grounded;
    if (actor.grounded && actor.groundHit >= 0) this.#takeGround(actor);
    actor.publish(this.contacts);
  }

  #takeGround(actor: Actor): void {
    actor.readHit(actor.groundHit, this.#ground);
    this.#groundRise = actor.groundHeight - this.#body.up.dot(actor.position);
    this.#onRiser = actor.onRiser;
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
