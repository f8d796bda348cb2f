import { Point } from "../geometry/point.js";
import { createHit } from "../query/results/hit.js";
import type { Skip } from "../query/search/shape-caster.js";
import type { Vec3 } from "../query/types.js";
import type { Actor } from "./actor.js";
import { SAME_FACE } from "./slide.js";

/** Two sides this near to opposite leave no way out between them. */
const SQUEEZED = 1e-3;

/** Pushes an actor out of one surface after another. */
export class Shove {
  /** How far the actor must go along the normal of its `hit`. */
  depth = 0;
  /** The next push. */
  readonly move = new Point();
  /** The part of it that the last `push` did not make. */
  rest = 0;

  readonly #actor: Actor;
  /** The normals of the last two surfaces that it was pushed out of, or against. */
  readonly #last = new Point();
  readonly #earlier = new Point();
  readonly #crease = new Point();
  readonly #blocker = createHit();

  constructor(actor: Actor) {
    this.#actor = actor;
  }

  begin(): void {
    this.#last.set(0, 0, 0);
    this.#earlier.set(0, 0, 0);
  }

  /**
   * Goes by `way`, but along the last surfaces rather than back into them, so that a wedge takes two pushes and not
   * dozens. False if they leave no way out.
   */
  aim(way: Readonly<Vec3>): boolean {
    const { move, depth } = this;
    const { hit, body } = this.#actor;
    const crease = this.#crease;
    move.copy(this.#last.dot(way) < 0 ? hit.normal : way);
    move.clip(this.#last);
    crease.setCross(this.#last, this.#earlier);
    if (move.dot(this.#earlier) < -1e-9 && crease.normalize()) move.setScaled(crease, crease.dot(hit.normal));
    const gain = move.dot(hit.normal);
    if (gain < SQUEEZED || (gain < 0.5 && depth > body.size * Math.sqrt(gain))) return false;
    move.scale(depth / gain);
    return true;
  }

  /** A push is swept, so that it cannot carry the shape through a thin wall. Returns whether one stopped it. */
  push(skip: Skip): boolean {
    const actor = this.#actor;
    const { position } = actor;
    actor.startSkipping(skip, true);
    const found = actor.sweep(position, this.move);
    actor.stopSkipping();
    const blocked = found >= 0;
    if (blocked) actor.readContact(found, this.#blocker);
    position.setAlong(position, this.move, blocked ? this.#blocker.t : 1);
    this.rest = blocked ? 1 - this.#blocker.t : 0;

    const { normal } = blocked ? this.#blocker : actor.hit;
    if (this.#last.dot(normal) < SAME_FACE) this.#earlier.copy(this.#last);
    this.#last.copy(normal);
    return blocked;
  }
}
