import { Point } from "../geometry/point.js";
import { Pool } from "../internal/pool.js";
import type { Skip } from "../query/search/shape-caster.js";
import type { Hit } from "../query/types.js";
import { Actor } from "./actor.js";
import { Depenetration } from "./depenetration.js";
import { GroundMove } from "./ground-move.js";
import { Motions } from "./motions.js";
import { Pushing } from "./pushing.js";
import { Shove } from "./shove.js";
import { Slide } from "./slide.js";

/** With a slanted `up`, rounding leaves a level move this part of its length off the level. */
const LEVEL_SLACK = 1e-12;

/** In units of `minGap`: how much further a shape at rest may settle, as it does between steep faces. */
const RESTING_DROP = 8;
/** The same for a shape that may only be passing the surface. */
const EXACT_DROP = 1 / 1024;

/** Works out one move. Movers share these, so that a crowd of them works in memory that is already cached. */
export class MoveSolver {
  readonly actor = new Actor();
  readonly delta = new Point();
  readonly motions = new Motions();

  readonly #slide = new Slide(this.actor);
  readonly #groundMove = new GroundMove(this.actor, this.#slide);
  readonly #shove = new Shove(this.actor);
  readonly #depenetration = new Depenetration(this.actor, this.#shove);
  readonly #pushing = new Pushing(this.actor, this.motions, this.#shove, this.#groundMove);
  readonly #start = new Point();
  readonly #rest = new Point();
  #carrier: Readonly<Hit> | null = null;

  /** What has moved has its turn after the ride. So has a carrier that was moved by edits, as cells are. */
  readonly #skipForRide: Skip = (item, inside) => {
    const { source, id, cell } = this.#carrier as Hit;
    const isSameCell = cell.x === item.cell.x && cell.y === item.cell.y && cell.z === item.cell.z;
    return this.#pushing.hasMoved(item) || (source === item.source && (inside || (id === item.id && isSameCell)));
  };

  /** Goes with the ground, and gives way to the `motions`. False if crushed. */
  giveWay(ground: Readonly<Hit>): boolean {
    const { actor, motions } = this;
    const { carried } = motions;
    const { up } = actor.body;
    if (carried.dot(carried) > 0) {
      actor.groundHeight -= up.dot(actor.position);
      this.#carrier = ground;
      this.#slide.isCarried = true;
      actor.startSkipping(this.#skipForRide, false);
      try {
        this.#slide.run(carried, false);
      } finally {
        this.#carrier = null;
        this.#slide.isCarried = false;
      }
      actor.stopSkipping();
      actor.stuck = false;
      actor.groundHeight += up.dot(actor.position);
    }
    return motions.count === 0 || this.#pushing.run();
  }

  /** Whether the actor rests on ground just where it is. */
  findGround(mayBePassing: boolean): boolean {
    const { actor } = this;
    const { up, minGap, size } = actor.body;
    const height = up.dot(actor.position);
    actor.grounded = false;
    actor.onRiser = false;
    this.#rest.setScaled(up, -size);
    this.#groundMove.run(this.#rest);
    const allowed = mayBePassing ? EXACT_DROP : RESTING_DROP;
    return actor.grounded && height - up.dot(actor.position) < allowed * minGap;
  }

  /** Moves by `delta`. Most moves begin free, so it is tried first, and only made again after a push-out. False if crushed. */
  run(): boolean {
    const { actor } = this;
    const { grounded, groundHeight, onRiser } = actor;
    const contactCount = actor.kept;
    this.#start.copy(actor.position);
    this.#follow();
    if (!actor.stuck) return true;

    actor.position.copy(this.#start);
    actor.grounded = grounded;
    actor.groundHeight = groundHeight;
    actor.onRiser = onRiser;
    actor.groundHit = -1;
    actor.kept = contactCount;
    if (!this.#depenetration.run()) return false;
    this.#follow();
    return true;
  }

  #follow(): void {
    const { actor, delta } = this;
    const { x, y, z } = delta;
    const { up } = actor.body;
    const length = Math.sqrt(x * x + y * y + z * z);
    if (length === 0) {
      actor.cast(delta);
      return;
    }
    const upwards = x * up.x + y * up.y + z * up.z > length * LEVEL_SLACK;
    const walks = actor.grounded && !upwards;
    actor.grounded = false;
    if (walks) {
      this.#groundMove.run(delta);
    } else if (this.#slide.run(delta, !upwards)) {
      this.#rest.setScaled(delta, this.#slide.rest);
      this.#groundMove.run(this.#rest);
    }
    if (actor.grounded && actor.groundHit >= 0) actor.keep(actor.groundHit);
  }
}

export const solvers = /* @__PURE__ */ new Pool(() => new MoveSolver());
