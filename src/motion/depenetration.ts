import { Point } from "../geometry/point.js";
import { createHit } from "../query/results/hit.js";
import { type Actor, skipInitialOverlaps } from "./actor.js";

const MAX_PUSHES = 8;
/** Two sides this near to opposite leave no way out between them. */
const SQUEEZED = 1e-3;

/** Frees an actor that is inside something. */
export class Depenetration {
  readonly #actor: Actor;
  readonly #start = new Point();
  readonly #push = new Point();
  /** The normal of the last surface that it was pushed out of, or against. */
  readonly #lastNormal = new Point();
  readonly #still = new Point();
  readonly #blocker = createHit();

  constructor(actor: Actor) {
    this.#actor = actor;
  }

  /** False, leaving the actor where it was, if there is no way out. */
  run(): boolean {
    const actor = this.#actor;
    this.#start.copy(actor.position);
    let free = this.#pushShallowestWay();
    if (!free) {
      actor.position.copy(this.#start);
      free = this.#liftOut();
    }
    if (!free) actor.position.copy(this.#start);
    actor.stuck = false;
    return free;
  }

  #pushShallowestWay(): boolean {
    const actor = this.#actor;
    const push = this.#push;
    const last = this.#lastNormal;
    last.set(0, 0, 0);
    for (let pushes = 0; pushes < MAX_PUSHES; pushes++) {
      if (!actor.cast(this.#still)) return true;
      const { normal, depth, unloaded } = actor.hit;
      // Deep in space that is not loaded yet, the right thing is to wait for it.
      if (unloaded && depth > actor.body.size) return false;
      actor.noteContact();

      // Along the last surface rather than back into it, so that a wedge takes two pushes and not dozens.
      push.copy(normal);
      push.clip(last);
      const gain = push.dot(normal);
      if (gain < SQUEEZED || (gain < 0.5 && depth > actor.body.size * Math.sqrt(gain))) return false;
      push.scale((depth + actor.gap) / gain);
      last.copy(this.#pushUntilBlocked() ? this.#blocker.normal : normal);
    }
    return !actor.cast(this.#still);
  }

  /** Sunk across a joint in a floor, each item's shallowest way may lead into the other. Up is then the way out. */
  #liftOut(): boolean {
    const actor = this.#actor;
    const { position, body } = actor;
    const push = this.#push;
    // Seen from above, a flat world has no way up.
    if (body.flat && body.up.z !== 0) return false;
    push.setScaled(body.up, body.size);
    this.#pushUntilBlocked();
    push.setDifference(this.#start, position);
    actor.stuck = false;
    actor.advance(push);
    return !actor.stuck && push.dot(push) > 0;
  }

  /** A push is swept, so that it cannot carry the shape through a thin wall. */
  #pushUntilBlocked(): boolean {
    const actor = this.#actor;
    const { position } = actor;
    actor.startSkipping(skipInitialOverlaps, true);
    const found = actor.sweep(position, this.#push);
    actor.stopSkipping();
    const blocked = found >= 0;
    if (blocked) actor.readContact(found, this.#blocker);
    position.setAlong(position, this.#push, blocked ? this.#blocker.t : 1);
    return blocked;
  }
}
