import { Point, ZERO } from "../geometry/point.js";
import { type Actor, skipInitialOverlaps } from "./actor.js";
import type { Shove } from "./shove.js";

const MAX_PUSHES = 8;

/** Frees an actor that is inside something. */
export class Depenetration {
  readonly #actor: Actor;
  readonly #shove: Shove;
  readonly #start = new Point();

  constructor(actor: Actor, shove: Shove) {
    this.#actor = actor;
    this.#shove = shove;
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
    const shove = this.#shove;
    shove.begin();
    for (let pushes = 0; pushes < MAX_PUSHES; pushes++) {
      if (!actor.cast(ZERO)) return true;
      const { normal, depth, unloaded } = actor.hit;
      // Deep in space that is not loaded yet, the right thing is to wait for it.
      if (unloaded && depth > actor.body.size) return false;
      actor.noteContact();
      shove.depth = depth + actor.gap;
      if (!shove.aim(normal)) return false;
      shove.push(skipInitialOverlaps);
    }
    return !actor.cast(ZERO);
  }

  /** Sunk across a joint in a floor, each item's shallowest way may lead into the other. Up is then the way out. */
  #liftOut(): boolean {
    const actor = this.#actor;
    const { position, body } = actor;
    const push = this.#shove.move;
    // Seen from above, a flat world has no way up.
    if (body.flat && body.up.z !== 0) return false;
    push.setScaled(body.up, body.size);
    this.#shove.push(skipInitialOverlaps);
    push.setDifference(this.#start, position);
    actor.stuck = false;
    actor.advance(push);
    return !actor.stuck && push.dot(push) > 0;
  }
}
