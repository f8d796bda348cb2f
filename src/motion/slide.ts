import { Point } from "../query/caster.js";
import type { Actor } from "./actor.js";

/** A move that has turned this often stops where it is. */
const MAX_TURNS = 8;

/** Moves through the air, sliding along whatever is met and along the creases between. */
export class Slide {
  /** After a landing, the part of the move that was left. */
  rest = 0;

  readonly #actor: Actor;
  readonly #wanted = new Point();
  readonly #move = new Point();
  readonly #normal = new Point();
  readonly #lastNormal = new Point();
  readonly #axis = new Point();

  constructor(actor: Actor) {
    this.#actor = actor;
  }

  /** With `lands`, ground ends the move: the actor stands on it, and this returns true. */
  run(delta: Point, lands: boolean): boolean {
    const actor = this.#actor;
    const wanted = this.#wanted;
    const move = this.#move;
    wanted.copy(delta);
    move.copy(delta);
    this.#lastNormal.set(0, 0, 0);
    this.rest = 1;

    for (let turns = 0; turns < MAX_TURNS; turns++) {
      if (!actor.advance(move) || actor.stuck) return false;
      this.rest *= actor.rest;
      if (lands && actor.hitGround) {
        actor.standOnHit();
        return true;
      }
      actor.noteContact();
      wanted.scale(actor.rest);
      move.scale(actor.rest);
      this.#deflect();
      // Going against the wish would shake the shape in a corner.
      if (!(move.dot(wanted) > 0)) return false;
    }
    return false;
  }

  #deflect(): void {
    const { subject: body, hit, rise, hitGround } = this.#actor;
    const { up } = body;
    const move = this.#move;
    const normal = this.#normal;
    const last = this.#lastNormal;
    const axis = this.#axis;
    normal.copy(hit.normal);

    const steep = rise > 0 && !hitGround;
    if (steep) {
      // Pushing against a steep face must neither climb it nor slow the fall.
      axis.setAlong(normal, up, -rise);
      axis.normalize();
      move.clip(axis);
      this.#wanted.clip(axis);
    }
    move.clip(normal);

    axis.setCross(normal, last);
    if (move.dot(last) < 0 && axis.normalize()) {
      move.setScaled(axis, this.#wanted.dot(axis));
      // Nor may a crease be a way up.
      const lift = move.dot(up);
      const allowed = Math.max(this.#wanted.dot(up), 0);
      if (lift > allowed && !hitGround && last.dot(up) < body.groundRise) move.scale(allowed / lift);
    }
    last.copy(normal);
  }
}
