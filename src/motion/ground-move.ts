import { Point } from "../geometry/point.js";
import type { Actor } from "./actor.js";
import { GROUND, GroundProbe, NOTHING, TOO_STEEP } from "./ground-probe.js";
import { SAME_FACE, type Slide } from "./slide.js";
import { StepUp } from "./step-up.js";

/** A walk that has met this many slopes, steps and walls stops where it is. */
const MAX_ITERATIONS = 64;
/** The same for walls in a row. */
const MAX_WALLS = 5;

/** Moves a grounded actor: level first, over slopes and steps and along walls, and then down. */
export class GroundMove {
  readonly #actor: Actor;
  readonly #slide: Slide;
  readonly #groundProbe: GroundProbe;
  readonly #step: StepUp;

  /** The level move as asked, and what is left of it. */
  readonly #wanted = new Point();
  readonly #level = new Point();
  /** Going up the ground last met lifts a level move by its dot product with this. */
  readonly #gradient = new Point();
  /** Level, and unit length; zero for none. */
  readonly #wall = new Point();
  readonly #lastWall = new Point();
  readonly #move = new Point();
  /** The height gained on slopes, which the actor may have overshot at their top. */
  #climbed = 0;
  #fall = 0;

  constructor(actor: Actor, slide: Slide) {
    this.#actor = actor;
    this.#slide = slide;
    this.#groundProbe = new GroundProbe(actor);
    this.#step = new StepUp(actor, this.#groundProbe);
  }

  /** `delta` does not go up. */
  run(delta: Point): void {
    const actor = this.#actor;
    this.#fall = Math.max(-delta.dot(actor.body.up), 0);
    this.#wanted.setAlong(delta, actor.body.up, this.#fall);
    this.#climbed = 0;
    if (this.#wanted.dot(this.#wanted) > 0 && actor.advance(this.#wanted)) this.#goOnLevel();
    if (!actor.stuck) this.#goDown();
  }

  /** After the level move has met something. */
  #goOnLevel(): void {
    const actor = this.#actor;
    const { up } = actor.body;
    const level = this.#level;
    const gradient = this.#gradient;
    level.copy(this.#wanted);
    gradient.set(0, 0, 0);
    this.#lastWall.set(0, 0, 0);

    let lift = 0;
    for (let turns = 0, walls = 0; turns < MAX_ITERATIONS && walls < MAX_WALLS; turns++) {
      if (turns > 0) {
        lift = Math.max(level.dot(gradient), 0);
        this.#move.setAlong(level, up, lift);
        const blocked = actor.advance(this.#move);
        this.#climbed += lift * (1 - actor.rest);
        if (!blocked) return;
      }
      if (actor.stuck) return;
      level.scale(actor.rest);

      if (actor.hitGround) {
        actor.noteContact();
        gradient.setAlong(actor.hit.normal, up, -actor.upDot);
        gradient.scale(-1 / actor.upDot);
        continue;
      }
      // Under an overhang, the lift is part of what runs into it.
      this.#wall.setAlong(actor.hit.normal, up, -actor.upDot);
      if (actor.upDot < 0 && lift > 0) this.#wall.setAlong(this.#wall, gradient, actor.upDot);
      this.#wall.normalize();
      if (this.#stepOrNoteWall()) {
        gradient.set(0, 0, 0);
        walls = 0;
      } else {
        this.#followWall();
        walls++;
      }
      if (actor.stuck || !(level.dot(this.#wanted) > 0)) return;
    }
  }

  #followWall(): void {
    const level = this.#level;
    const wall = this.#wall;
    const last = this.#lastWall;
    level.clip(wall);
    // Meeting the same wall again, by rounding, is no corner.
    if (level.dot(last) < 0 && wall.dot(last) < SAME_FACE) level.set(0, 0, 0);
    last.copy(wall);
  }

  /** Returns whether the wall just met was a step, and is now climbed. */
  #stepOrNoteWall(): boolean {
    const actor = this.#actor;
    const { body, onWall, onCeiling, upDot } = actor;
    const contactCount = actor.kept;
    actor.noteContact();
    if (body.stepHeight === 0 || upDot <= -body.minGroundDot) return false;

    const step = this.#step;
    const found = step.climb(this.#wall, this.#level);
    if (found === TOO_STEEP) return false;
    actor.kept = contactCount;
    if (step.sideHit >= 0) actor.keep(step.sideHit);
    actor.onWall = onWall || step.sideHit >= 0;
    actor.onCeiling = onCeiling;
    if (found === GROUND) actor.standOnHit();
    this.#level.copy(step.level);
    this.#lastWall.set(0, 0, 0);
    return true;
  }

  #goDown(): void {
    const actor = this.#actor;
    const groundProbe = this.#groundProbe;
    const { up, snapDistance, groundMargin: margin } = actor.body;
    groundProbe.reach = this.#fall + this.#climbed + snapDistance + margin;
    const found = groundProbe.lower();
    if (found === GROUND) {
      actor.standOnHit();
      return;
    }
    if (actor.stuck) return;
    actor.grounded = false;
    if (found === NOTHING) {
      actor.position.setAlong(actor.position, up, -this.#fall);
      return;
    }
    // At the foot of a steep face, the ground is a short slide further.
    this.#move.setScaled(up, -Math.max(this.#fall, actor.hit.distance <= margin ? 2 * margin : 0));
    this.#slide.run(this.#move, true);
  }
}
