import { Point } from "../geometry/point.js";
import { type Actor, skipInitialOverlaps } from "./actor.js";
import { GROUND, type GroundProbe, NOTHING, TOO_STEEP } from "./ground-probe.js";
import { SAME_FACE } from "./slide.js";

/** A step that is still blocked after coming down this often is a wall. */
const MAX_DUCKS = 8;

/** Takes a walking actor over a low wall: up, forwards past the wall, and down. */
export class StepUp {
  /** What is left of the level move after a step. */
  readonly level = new Point();
  /** The number of the hit on another wall that the step went along, or -1. */
  sideHit = -1;

  readonly #actor: Actor;
  readonly #groundProbe: GroundProbe;
  readonly #before = new Point();
  /** The highest place from which the shape may still fit through the wall. */
  readonly #highest = new Point();
  readonly #move = new Point();
  readonly #otherWall = new Point();

  constructor(actor: Actor, groundProbe: GroundProbe) {
    this.#actor = actor;
    this.#groundProbe = groundProbe;
  }

  /** Returns what it came down on. Every failure is `TOO_STEEP`, and leaves the actor where it was. */
  climb(wall: Point, level: Point): number {
    const actor = this.#actor;
    this.#before.copy(actor.position);
    const found = this.#try(wall, level);
    if (found === TOO_STEEP) {
      actor.position.copy(this.#before);
      actor.stuck = false;
    }
    return found;
  }

  #try(wall: Point, level: Point): number {
    const actor = this.#actor;
    const { position } = actor;
    const { up, stepHeight, footDepth, skin, minGap } = actor.body;
    const start = up.dot(position);
    const base = Math.max(start - footDepth, Math.min(actor.groundHeight, start - footDepth + stepHeight));

    this.#move.setScaled(up, stepHeight + skin + minGap);
    actor.advance(this.#move);
    if (actor.stuck) return TOO_STEEP;
    this.#highest.copy(position);
    for (let ducks = 0; !this.#pass(wall, level); ducks++) {
      if (ducks === MAX_DUCKS || !this.#duck(wall)) return TOO_STEEP;
    }

    const raised = up.dot(position) - start;
    this.#groundProbe.reach = raised;
    const found = this.#groundProbe.lower();
    if (found === NOTHING) position.setAlong(position, up, -raised);
    if (found === GROUND && up.dot(actor.hit.point) - base > stepHeight + minGap / 16) return TOO_STEEP;
    return found;
  }

  /** Goes on at its height, along any other wall, until it is over the step. False if it does not get there. */
  #pass(wall: Point, wanted: Point): boolean {
    const actor = this.#actor;
    const { level } = this;
    const other = this.#otherWall;
    const start = actor.position.dot(wall);
    level.copy(wanted);
    this.sideHit = -1;

    for (let walls = 0; walls < 2 && level.dot(wall) < 0; walls++) {
      const blocked = actor.advance(level);
      level.scale(actor.rest);
      if (actor.stuck) return false;
      if (!blocked || start - actor.position.dot(wall) > actor.body.skin + actor.body.minGap) return true;
      other.setAlong(actor.hit.normal, actor.body.up, -actor.upDot);
      if (!other.normalize() || other.dot(wall) > SAME_FACE) return false;
      level.clip(other);
      if (Math.abs(actor.upDot) < actor.body.minGroundDot) this.sideHit = actor.hitNumber;
    }
    return false;
  }

  /**
   * What stopped the raised shape may be the lintel over a lower step. This feels for the step from just inside the
   * wall, and comes down to its height. False if there is none.
   */
  #duck(wall: Point): boolean {
    const actor = this.#actor;
    const { position } = actor;
    const { up, skin, minGap, height } = actor.body;
    const start = up.dot(this.#before);
    position.setAlong(this.#highest, wall, -4 * (skin + minGap));
    this.#move.setScaled(up, start + skin + minGap - up.dot(position));
    if (this.#move.dot(up) >= 0) return false;
    actor.stuck = false;
    actor.startSkipping(skipInitialOverlaps, true);
    const found = actor.advance(this.#move);
    actor.stopSkipping();
    position.setAlong(this.#before, up, up.dot(position) - start);
    // If that was a face within the lintel, the opening is wholly below it.
    this.#highest.setAlong(position, up, minGap - height);
    return found;
  }
}
