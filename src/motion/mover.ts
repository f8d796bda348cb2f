import { Point, ZERO } from "../geometry/point.js";
import { badType, checkBoolean, checkMask, checkObject } from "../internal/checks.js";
import { SOLID } from "../query/constants.js";
import { copyVec, readMove, readVec } from "../query/input/read-vec.js";
import { areSameShape } from "../query/nearby/follow-shape.js";
import { canMove, Nearby } from "../query/nearby/nearby.js";
import type { Hits } from "../query/results/lists.js";
import { queries } from "../query/search/depth.js";
import { copyShape } from "../query/search/swept-body.js";
import { checkIndex, type SpatialQuery } from "../query/spatial-query.js";
import type { Hit, Shape, Vec, Vec3 } from "../query/types.js";
import type { Actor } from "./actor.js";
import { MoverBody } from "./body.js";
import { type MoveSolver, solvers } from "./move-solver.js";
import type { MoverOptions } from "./options.js";
import { Shortcut } from "./shortcut.js";
import { type MoverState, SavedState, Status } from "./state.js";

// Done with, or copied, before a callback can move another mover.
const target = /* @__PURE__ */ new Point();

/**
 * Moves one shape through any `SpatialQuery`: slides, lands, climbs steps and slopes. It has no velocity of its
 * own. Its vectors, `ground` and `contacts` are updated in place; copy what you keep.
 *
 * Distances are in world units. A bad vector, shape or mask is a `RangeError` or `TypeError`, and a change from its
 * own `filter` or `carry` is an `Error`.
 */
export class Mover {
  readonly #status = new Status();
  /** The point that the shape is around. */
  readonly position: Readonly<Vec3> = this.#status.position;
  /** The displacement of the last `move`, with any carrying and push-out. */
  readonly moved: Readonly<Vec3> = this.#status.moved;
  /** What the last `move` met, in the order met. Distances are those of the sweep that met each. */
  readonly contacts: Hits = this.#status.contacts;

  readonly #body: MoverBody;
  readonly #carry: MoverOptions["carry"];
  /** Null in a world where nothing can move. */
  readonly #nearby: Nearby | null;
  readonly #shortcut: Shortcut;
  #moving = false;

  /** @throws `RangeError` or `TypeError` for a bad option. */
  constructor(world: SpatialQuery, options: MoverOptions) {
    checkIndex("world", world);
    checkObject("options", options);
    const { carry = false } = options;
    if (typeof carry !== "boolean" && typeof carry !== "function") {
      throw badType("options.carry", carry, "true, false or a function");
    }
    this.#carry = carry;
    this.#body = new MoverBody(world, options);
    this.#body.mask = options.mask === undefined ? SOLID : checkMask("options.mask", options.mask);
    if (options.position !== undefined) readVec(options.position, this.#body.flat, this.position, "options.position");
    this.#shortcut = new Shortcut(this.#body, this.#status);
    this.#nearby = canMove(world) ? new Nearby(this.#body) : null;
    this.#lookAround(this.position);
  }

  /** The layers that block it. Settable, to drop through a platform. Default `SOLID`. */
  get mask(): number {
    return this.#body.mask;
  }

  set mask(mask: number) {
    this.#checkAtRest();
    this.#body.mask = checkMask("mask", mask);
    if (this.#nearby !== null && (mask & ~this.#nearby.known.mask) !== 0) this.#nearby.doubt();
  }

  /** What it stands on; null in the air. */
  get ground(): Readonly<Hit> | null {
    return this.#status.grounded ? this.#status.ground : null;
  }

  /** The last `move` ran into a face too steep to be ground or ceiling. */
  get onWall(): boolean {
    return this.#status.onWall;
  }

  /** The last `move` ran into a face that would be ground if it were the other way up. */
  get onCeiling(): boolean {
    return this.#status.onCeiling;
  }

  /** Something has squeezed it, or it began inside something, and there is no way out. */
  get crushed(): boolean {
    return this.#status.crushed;
  }

  /**
   * Gives way to whatever has moved since the last call, or holds the shape, then moves as far as it can go.
   * If `delta` is bad, or a callback throws, the mover stays as it was.
   */
  move(delta: Vec): void {
    this.#checkAtRest();
    const carry = this.#carry;
    const nearby = this.#nearby;
    const carried = typeof carry === "function" && this.#status.grounded ? this.#askCarry(carry) : undefined;
    readMove(delta, this.#body.flat, target, "delta");
    if (carried !== undefined || nearby?.mayHaveChanged) this.#moveAmongMoving(target, carried);
    else if (!this.#moveFreely(target, false)) this.#solve(target, false);
  }

  /**
   * Without collision: respawning, wrapping, moving the origin. It takes the world as it is now, so nothing pushes or
   * carries it for having moved before. It leaves the ground unless `keepGround`: then `ground` is what the shape rests
   * on at `position`, or failing that, what it was.
   */
  teleport(position: Vec, options?: { keepGround?: boolean }): void {
    this.#checkAtRest();
    readVec(position, this.#body.flat, target, "position");
    if (options !== undefined) checkObject("options", options);
    if (options?.keepGround !== undefined && checkBoolean("options.keepGround", options.keepGround)) {
      this.#teleportOnGround(target);
    } else {
      this.#lookAround(target);
      this.#status.grounded = false;
      copyVec(target, this.position);
    }
  }

  /**
   * All that later moves depend on, and all that can be read. With the world put back too, what follows `restore`
   * repeats to the bit. Given an earlier state as `out`, it allocates nothing once warm.
   */
  save(out?: MoverState): MoverState {
    const { world, shape, mask } = this.#body;
    const state = out === undefined ? new SavedState(world) : checkState("out", out);
    state.world = world;
    state.status.copy(this.#status);
    copyShape(shape, state.shape);
    state.mask = mask;
    if (this.#nearby === null) state.survey.clear();
    else state.survey.copy(this.#nearby.known);
    return state;
  }

  /**
   * Goes back to a state that this mover saved, or another with the same world and options. It asks the world nothing,
   * so that may be put back before or after.
   */
  restore(state: MoverState): void {
    this.#checkAtRest();
    const body = this.#body;
    const { world, status, shape, mask, survey } = checkState("state", state);
    if (world !== body.world) throw new RangeError("state was saved by a mover in another world.");
    this.#status.copy(status);
    if (!areSameShape(shape, body.shape)) {
      copyShape(shape, body.shape);
      body.measure();
    }
    body.mask = mask;
    this.#shortcut.isResting = false;
    this.#nearby?.known.copy(survey);
    this.#nearby?.doubt();
  }

  /** False, changing nothing, where the new shape does not fit: standing up under a ledge. */
  reshape(shape: Shape): boolean {
    this.#checkAtRest();
    this.#body.takeShape(shape, "shape");
    const solver = this.#begin(this.position);
    let fits = false;
    try {
      fits = !solver.actor.cast(ZERO);
    } finally {
      this.#end(solver);
      if (!fits) this.#body.swapShapes();
    }
    // A larger shape must see further, but not yet: it would miss what has moved since the last move.
    if (fits) this.#nearby?.doubt();
    return fits;
  }

  /** Forgets how things have moved. */
  #lookAround(position: Readonly<Vec3>): void {
    const nearby = this.#nearby;
    if (nearby === null || (nearby.covers(position) && !nearby.mayHaveChanged)) return;
    if (nearby.covers(position)) nearby.lookAgain();
    else nearby.lookAlong(position, position);
    nearby.commit();
  }

  /** The old ground may be that of another place, so the world is asked first. */
  #teleportOnGround(to: Point): void {
    const { x, y, z } = to;
    const position = this.position as Vec3;
    const { up } = this.#body;
    // Moving the origin in the middle of a jump must not end it.
    const staysInAir =
      !this.#status.grounded && (x - position.x) * up.x + (y - position.y) * up.y + (z - position.z) * up.z === 0;
    const solver = this.#begin(to);
    try {
      solver.delta.copy(to);
      const isOnGround = solver.findGround(staysInAir);
      this.#lookAround(solver.delta);
      if (isOnGround) {
        this.#takeGround(solver.actor);
        this.#status.grounded = true;
      } else {
        const { point } = this.#status.ground;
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
    this.#shortcut.isResting = false;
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

  #askCarry(carry: (ground: Readonly<Hit>) => Vec | undefined): Vec | undefined {
    this.#moving = true;
    try {
      return carry(this.#status.ground);
    } finally {
      this.#moving = false;
    }
  }

  #moveFreely(delta: Point, hasLooked: boolean): boolean {
    if (this.#body.world.allowsFreeMove === undefined) return false;
    // A caller's own structure may be asked.
    this.#moving = true;
    try {
      const end = this.#shortcut.attempt(delta, this.#nearby);
      if (end === null) return false;
      this.#arrive(end, hasLooked);
    } finally {
      this.#moving = false;
    }
    if (this.#body.followsGround && this.#nearby !== null) this.#nearby.known.ground = -1;
    this.#status.onWall = false;
    this.#status.onCeiling = false;
    this.#status.crushed = false;
    return true;
  }

  #moveAmongMoving(delta: Point, carried: Vec | undefined): void {
    const body = this.#body;
    const nearby = this.#nearby;
    const { grounded, ground } = this.#status;
    const { motions, delta: wanted } = solvers.at(queries.underWay);
    wanted.copy(delta);
    if (carried === undefined) motions.carried.set(0, 0, 0);
    else readMove(carried, body.flat, motions.carried, "The result of carry");
    try {
      if (nearby !== null) motions.gather(body, nearby, this.position, grounded, ground.point);
      const { x, y, z } = motions.carried;
      const isCalm = motions.areGentle && x === 0 && y === 0 && z === 0;
      if (!(isCalm && this.#moveFreely(wanted, true))) this.#solve(wanted, true);
    } finally {
      motions.clear();
    }
  }

  /** Works on an actor, and publishes the move only when it is whole, since a filter may throw. */
  #solve(delta: Point, hasLooked: boolean): void {
    const solver = this.#begin(this.position);
    const { actor } = solver;
    const status = this.#status;
    try {
      actor.grounded = status.grounded;
      actor.onRiser = status.grounded && status.onRiser;
      actor.groundHeight = this.#body.up.dot(this.position) + status.groundRise;
      actor.nearby = this.#nearby;
      solver.delta.copy(delta);
      const isSqueezed = hasLooked && !solver.giveWay(status.ground);
      status.crushed = isSqueezed || !solver.run();
      this.#publish(actor, hasLooked);
      // A crusher that stands still goes on crushing.
      if (isSqueezed) this.#nearby?.doubt();
    } finally {
      this.#end(solver);
    }
  }

  #publish(actor: Actor, hasLooked: boolean): void {
    const status = this.#status;
    this.#arrive(actor.position, hasLooked);
    status.onWall = actor.onWall;
    status.onCeiling = actor.onCeiling;
    status.grounded = actor.grounded;
    if (actor.grounded && actor.groundHit >= 0) {
      this.#takeGround(actor);
    } else if (actor.grounded) {
      // After a zero move, or a crush, there is no new hit and the old ground stands.
      const { point } = status.ground;
      point.x += status.moved.x;
      point.y += status.moved.y;
      point.z += status.moved.z;
    }
    actor.publish(this.contacts);
  }

  #takeGround(actor: Actor): void {
    actor.readHit(actor.groundHit, this.#status.ground);
    this.#status.groundRise = actor.groundHeight - this.#body.up.dot(actor.position);
    this.#status.onRiser = actor.onRiser;
    const known = this.#nearby?.known;
    if (known !== undefined && this.#body.followsGround) known.ground = actor.findThing(actor.groundHit, known);
  }

  /** If the move `hasLooked` at the world, what it saw becomes what is known. */
  #arrive(at: Point, hasLooked: boolean): void {
    const { position, moved } = this.#status;
    const nearby = this.#nearby;
    const { x, y, z } = at;
    moved.x = x - position.x;
    moved.y = y - position.y;
    moved.z = z - position.z;
    position.x = x;
    position.y = y;
    position.z = z;
    if (hasLooked) nearby?.commit();
    nearby?.keepUp(position, moved);
  }
}

function checkState(name: string, state: MoverState): SavedState {
  if ((state as SavedState)?.survey === undefined) throw badType(name, state, "a state from mover.save()");
  return state as SavedState;
}
