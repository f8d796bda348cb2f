import { checkFunction, checkMask, checkObject } from "../internal/checks.js";
import { Point, type Skip } from "../query/caster.js";
import { SOLID } from "../query/constants.js";
import { createVec3, readVec } from "../query/read-vec.js";
import { createHit, Hits } from "../query/results.js";
import { checkIndex, type SpatialQuery } from "../query/spatial-query.js";
import type { Hit, Shape, Vec, Vec3 } from "../query/types.js";
import { type Actor, copyVec } from "./actor.js";
import { Body } from "./body.js";
import type { MoverOptions } from "./options.js";
import { acquireTravel, releaseTravel, type Travel } from "./travel.js";

const STILL = /* @__PURE__ */ new Point();
const target = /* @__PURE__ */ new Point();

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

  readonly #body: Body;
  readonly #carry: MoverOptions["carry"];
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
    if (options.carry !== undefined) checkFunction("carry", options.carry);
    this.#carry = options.carry;
    this.#body = new Body(world, options);
    this.mask = options.mask ?? SOLID;
    if (options.position !== undefined) this.teleport(options.position);
  }

  /** The layers that block it. Settable, to drop through a platform. Default `SOLID`. */
  get mask(): number {
    return this.#body.mask;
  }

  set mask(mask: number) {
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
    const travel = acquireTravel();
    this.#moving = true;
    try {
      readVec(delta, this.#body.flat, travel.delta, "delta");
      const carried = this.#grounded ? this.#carry?.(this.#ground) : undefined;
      if (carried !== undefined) readVec(carried, this.#body.flat, travel.carried, "The result of carry");
      this.#travel(travel, carried !== undefined);
    } finally {
      this.#moving = false;
      releaseTravel();
    }
  }

  /** Without collision: respawning, wrapping, rollback, moving the origin. It leaves the ground unless `keepGround`. */
  teleport(position: Vec, options?: { keepGround?: boolean }): void {
    this.#checkAtRest();
    readVec(position, this.#body.flat, target, "position");
    if (options?.keepGround) {
      const { point } = this.#ground;
      point.x += target.x - this.position.x;
      point.y += target.y - this.position.y;
      point.z += target.z - this.position.z;
    } else {
      this.#grounded = false;
    }
    copyVec(target, this.position);
  }

  /** False, changing nothing, where the new shape does not fit: standing up under a ledge. */
  reshape(shape: Shape): boolean {
    this.#checkAtRest();
    this.#body.takeShape(shape);
    const { actor } = acquireTravel();
    let fits = false;
    this.#moving = true;
    actor.place(this.#body, this.position);
    try {
      fits = !actor.cast(STILL);
    } finally {
      actor.end();
      releaseTravel();
      this.#moving = false;
      if (!fits) this.#body.swapShapes();
    }
    return fits;
  }

  #checkAtRest(): void {
    if (this.#moving) throw new Error("A mover cannot be changed from its own filter or carry; do it after the move.");
  }

  /** Works on the actor, and publishes the move only when it is whole, since a filter may throw. */
  #travel(travel: Travel, carried: boolean): void {
    const { actor } = travel;
    actor.place(this.#body, this.position);
    try {
      actor.grounded = this.#grounded;
      if (this.#grounded) actor.groundHeight = this.#body.up.dot(this.#ground.point);
      if (carried) travel.ride(this.#skipCarrier);
      this.#crushed = !travel.run();
      this.#publish(actor);
    } finally {
      actor.end();
    }
  }

  #publish(actor: Actor): void {
    const { position, contacts } = this;
    const moved = this.moved as Vec3;
    moved.x = actor.position.x - position.x;
    moved.y = actor.position.y - position.y;
    moved.z = actor.position.z - position.z;
    copyVec(actor.position, position);
    this.#onWall = actor.onWall;
    this.#onCeiling = actor.onCeiling;
    // After a zero move, or a crush, there is no new row and the old ground stands.
    this.#grounded = actor.grounded;
    if (actor.grounded && actor.groundRow >= 0) actor.rows.readHit(actor.groundRow, this.#ground);
    if (actor.rows.kept > 0 || contacts.hitRows.count > 0) contacts.hitRows = actor.exchangeRows(contacts.hitRows);
  }
}
