import { Point } from "../geometry/point.js";
import type { Actor } from "./actor.js";
import { GROUND, GroundProbe, NOTHING } from "./ground-probe.js";
import { SAME_FACE, type Slide } from "./slide.js";
import { StepUp } from "./step-up.js";

/** A walk that has met this many slopes, steps and walls stops where it is. */
const MAX_ITERATIONS = 64;
/** The same for walls in a row. */
const MAX_WALLS = 5;
/** In widths. A longer move over uneven ground is cut into strides, so that it follows the ground as a slow one does. */
const STRIDE = 1 / 2;
const MAX_STRIDES = 32;

/** Moves a grounded actor: level first, over slopes and steps and along walls, and then down. */
export class GroundMove {
  private readonly actor: Actor;
  private readonly slide: Slide;
  private readonly groundProbe: GroundProbe;
  private readonly step: StepUp;

  /** The level move as asked, and what is left of it. */
  private readonly wanted = new Point();
  private readonly level = new Point();
  /** Going up the ground last met lifts a level move by its dot product with this. */
  private readonly gradient = new Point();
  /** Level, and unit length; zero for none. */
  private readonly wall = new Point();
  private readonly lastWall = new Point();
  private readonly move = new Point();
  /** The height gained on slopes, which the actor may have overshot at their top. */
  private climbed = 0;
  private fall = 0;
  /** How far it may be pulled down beyond that. */
  private snap = 0;
  private readonly stride = new Point();
  private readonly strideStart = new Point();
  private readonly before = new Point();

  constructor(actor: Actor, slide: Slide) {
    this.actor = actor;
    this.slide = slide;
    this.groundProbe = new GroundProbe(actor);
    this.step = new StepUp(actor, this.groundProbe);
  }

  /** `delta` does not go up. */
  run(delta: Point): void {
    const actor = this.actor;
    const { position, body } = actor;
    this.#aim(delta);
    const strides = Math.sqrt(this.wanted.dot(this.wanted)) / (body.width * STRIDE);
    if (strides <= 1) {
      this.#walk();
      return;
    }
    if (this.#crossEvenGround()) return;

    const stride = this.stride;
    const start = this.strideStart;
    const count = Math.min(Math.ceil(strides), MAX_STRIDES);
    stride.setScaled(delta, 1 / count);
    for (let i = 0; i < count && !actor.stuck; i++) {
      start.copy(position);
      const walks = i === 0 || actor.grounded;
      if (!(walks || this.slide.run(stride, true))) continue;
      this.move.setScaled(stride, walks ? 1 : this.slide.rest);
      this.#aim(this.move);
      this.#walk();
      if (start.x === position.x && start.y === position.y && start.z === position.z) return;
    }
  }

  #aim(delta: Point): void {
    const { up, snapDistance, snapSlope } = this.actor.body;
    const wanted = this.wanted;
    this.fall = Math.max(-delta.dot(up), 0);
    wanted.setAlong(delta, up, this.fall);
    this.snap = snapDistance + snapSlope * Math.sqrt(wanted.dot(wanted));
    this.climbed = 0;
  }

  #walk(): void {
    const actor = this.actor;
    if (this.wanted.dot(this.wanted) > 0 && actor.advance(this.wanted)) this.#goOnLevel();
    if (!actor.stuck) this.#goDown();
  }

  /** Makes a long move at once, unless it meets something, or ends above lower ground. */
  #crossEvenGround(): boolean {
    const actor = this.actor;
    const { position } = actor;
    const { up, groundMargin } = actor.body;
    if (actor.cast(this.wanted)) return actor.stuck;
    this.before.copy(position);
    position.setAlong(position, this.wanted, 1);
    const found = this.#lower();
    if (found === NOTHING) {
      actor.grounded = false;
      position.setAlong(position, up, -this.fall);
    } else if (found === GROUND && actor.hit.distance <= groundMargin) {
      actor.standOnHit();
    } else {
      position.copy(this.before);
      return false;
    }
    return true;
  }

  #lower(): number {
    this.groundProbe.reach = this.fall + this.climbed + this.snap + this.actor.body.groundMargin;
    return this.groundProbe.lower();
  }

  /** After the level move has met something. */
  #goOnLevel(): void {
    const actor = this.actor;
    const { up } = actor.body;
    const level = this.level;
    const gradient = this.gradient;
    level.copy(this.wanted);
    gradient.set(0, 0, 0);
    this.lastWall.set(0, 0, 0);

    let lift = 0;
    for (let turns = 0, walls = 0; turns < MAX_ITERATIONS && walls < MAX_WALLS; turns++) {
      if (turns > 0) {
        lift = Math.max(level.dot(gradient), 0);
        this.move.setAlong(level, up, lift);
        const blocked = actor.advance(this.move);
        this.climbed += lift * (1 - actor.rest);
        if (!blocked) return;
      }
      if (actor.stuck) return;
      const hasTravelled = actor.hit.distance > actor.body.groundMargin;
      level.scale(actor.rest);

      if (!actor.hitGround && hasTravelled && this.#regainGround()) {
        gradient.set(0, 0, 0);
        continue;
      }
      if (actor.hitGround) {
        actor.noteContact();
        actor.standOnHit();
        gradient.setAlong(actor.hit.normal, up, -actor.upDot);
        gradient.scale(-1 / actor.upDot);
        continue;
      }
      // Under an overhang, the lift is part of what runs into it.
      this.wall.setAlong(actor.hit.normal, up, -actor.upDot);
      if (actor.upDot < 0 && lift > 0) this.wall.setAlong(this.wall, gradient, actor.upDot);
      this.wall.normalize();
      if (this.#stepOrNoteWall()) {
        gradient.set(0, 0, 0);
        walls = 0;
      } else {
        this.#followWall();
        walls++;
      }
      if (actor.stuck || !(level.dot(this.wanted) > 0)) return;
    }
  }

  /**
   * Downhill or past a crest, the move has left the ground behind, and may meet a ceiling or a step as a walker would
   * not. True if the actor has come down; otherwise its `hit` is as it was.
   */
  #regainGround(): boolean {
    const actor = this.actor;
    const { hitNumber, body } = actor;
    if (this.#lower() === GROUND) {
      actor.standOnHit();
      this.climbed = 0;
      if (actor.hit.distance > body.groundMargin) return true;
    }
    actor.meet(hitNumber);
    return false;
  }

  #followWall(): void {
    const level = this.level;
    const wall = this.wall;
    const last = this.lastWall;
    level.clip(wall);
    // Meeting the same wall again, by rounding, is no corner.
    if (level.dot(last) < 0 && wall.dot(last) < SAME_FACE) level.set(0, 0, 0);
    last.copy(wall);
  }

  /** Returns whether the wall just met was a step, and is now climbed. */
  #stepOrNoteWall(): boolean {
    const actor = this.actor;
    const { body, onWall, onCeiling, upDot } = actor;
    const contactCount = actor.kept;
    actor.noteContact();
    if (body.stepHeight === 0 || upDot <= -body.minGroundDot) return false;

    const step = this.step;
    if (!step.climb(this.wall, this.level)) return false;
    actor.kept = contactCount;
    if (step.sideHit >= 0) actor.keep(step.sideHit);
    actor.onWall = onWall || step.sideHit >= 0;
    actor.onCeiling = onCeiling;
    if (actor.groundHit >= 0) actor.keep(actor.groundHit);
    this.level.copy(step.level);
    this.lastWall.set(0, 0, 0);
    return true;
  }

  #goDown(): void {
    const actor = this.actor;
    const { position, hit } = actor;
    const { up } = actor.body;
    const found = this.#lower();
    if (actor.stuck) return;
    if (found === GROUND) {
      actor.standOnHit();
    } else if (found === NOTHING) {
      actor.grounded = false;
      position.setAlong(position, up, -this.fall);
    } else if (actor.onRiser && up.dot(hit.point) >= actor.groundHeight) {
      this.groundProbe.setDown();
      actor.standOnRiser();
    } else if (!this.#slideToGround()) {
      this.move.setScaled(up, -this.fall);
      this.slide.run(this.move, true);
    }
  }

  /** The way down may lead along a steep face: a leaning wall, or a kerb. False, without moving, if it finds no ground. */
  #slideToGround(): boolean {
    const actor = this.actor;
    const { position, body, upDot, kept, onWall, onCeiling } = actor;
    const { distance } = actor.hit;
    const rest = this.groundProbe.reach - distance + body.groundMargin;
    this.before.copy(position);
    this.move.setScaled(body.up, -distance - rest / Math.max(1 - upDot * upDot, 1 / 4));
    actor.grounded = this.slide.run(this.move, true);
    if (!actor.grounded) position.copy(this.before);
    actor.kept = kept;
    actor.onWall = onWall;
    actor.onCeiling = onCeiling;
    return actor.grounded;
  }
}
