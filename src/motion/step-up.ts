import { Point } from "../geometry/point.js";
import { type Actor, skipInitialOverlaps } from "./actor.js";
import { GROUND, type GroundProbe, NOTHING, TOO_STEEP } from "./ground-probe.js";

/** A step that is still blocked after coming down this often is a wall. */
const MAX_DUCKS = 8;
/** A step that is higher than the shape is tried at this many heights at most. */
const MAX_STAGES = 8;

/** The top of a step is sought this many times, each further on. */
const MAX_LOOKS = 8;
/** The way between a step and what is above it is sought by changing height this many times. */
const MAX_DODGES = 16;
/** A normal that is this little off the level is that of an upright face. */
const LEVEL = 1e-4;
/** The dot product of normals of one wall. On a curve or a corner, the skin alone turns them by some degrees. */
const SAME_WALL = 0.99;
/** In widths. A round foot needs many climbs to pass an edge, so each goes this far if the move does. */
const LEAST_ADVANCE = 1 / 8;

/**
 * Takes a walking actor over a low wall: up, forwards and down. It first seeks the top, whatever the length of the
 * move, so that the same walls are steps at any speed.
 */
export class StepUp {
  readonly #actor: Actor;
  readonly #groundProbe: GroundProbe;
  readonly #before = new Point();
  /** The highest place from which the shape may still fit through the wall. */
  readonly #highest = new Point();
  /** The places above the step's foot, and above its top. */
  readonly #raised = new Point();
  readonly #overTop = new Point();
  // Along `up`: the ground that the step is measured from, and its top.
  #base = 0;
  #top = 0;
  /** How high the position may be raised. */
  #limit = 0;
  readonly #move = new Point();
  readonly #otherWall = new Point();
  readonly #lift = new Point();
  readonly #stop = new Point();
  readonly #rest = new Point();

  /** What is left of the level move after a step. */
  readonly level = new Point();
  /** The number of the hit on another wall that the step went along, or -1. */
  sideHit = -1;

  constructor(actor: Actor, groundProbe: GroundProbe) {
    this.#actor = actor;
    this.#groundProbe = groundProbe;
  }

  /** For the wall that is the actor's `hit`. False, leaving the actor where it was, if that is no step. */
  climb(wall: Point, level: Point): boolean {
    const actor = this.#actor;
    const { position, hitNumber } = actor;
    const { stepHeight, height, shape } = actor.body;
    // A step that is higher than the shape could lead over an opening, so the lowest way is tried first.
    const stage = stepHeight > height ? Math.max(height - shape.radius, stepHeight / MAX_STAGES) : stepHeight;
    this.#before.copy(position);
    for (let most = stage; ; most += stage) {
      const isStep = this.#rise(wall, Math.min(most, stepHeight)) && this.#findTop(wall);
      if (isStep && this.#stepOn(wall, level)) return true;
      position.copy(this.#before);
      actor.stuck = false;
      if (isStep || most >= stepHeight) return false;
      actor.meet(hitNumber);
    }
  }

  /** Goes up by `most` from the ground, and just past the wall. */
  #rise(wall: Point, most: number): boolean {
    const actor = this.#actor;
    const { position, groundHeight, upDot } = actor;
    const { up, stepHeight, footDepth, skin, minGap } = actor.body;
    const move = this.#move;
    const foot = up.dot(position) - footDepth;
    this.#base = actor.onRiser ? groundHeight : Math.max(foot, Math.min(groundHeight, foot + stepHeight));
    if (up.dot(actor.hit.point) - this.#base > most + minGap) return false;
    const lift = Math.max(this.#base + most - foot, 0) + skin + minGap;
    this.#limit = foot + footDepth + lift;
    move.setScaled(up, lift);
    actor.advance(move);
    if (actor.stuck) return false;
    this.#highest.copy(position);
    for (let ducks = 0; ; ducks++) {
      this.#raised.copy(position);
      move.setScaled(wall, (-2 * (skin + minGap)) / Math.sqrt(Math.max(1 - upDot * upDot, 1 / 256)));
      if (this.#pass(wall, move)) return true;
      if (ducks === MAX_DUCKS || !this.#duck(wall)) return false;
    }
  }

  /** A slanted or rounded face has its top further on. */
  #findTop(wall: Point): boolean {
    const actor = this.#actor;
    const { up, stepHeight, maxSlope, minGap, shape } = actor.body;
    const move = this.#move;
    move.setScaled(wall, -Math.max(stepHeight / Math.max(maxSlope, 1 / 4), shape.radius) / 4);
    for (let looks = 0, dodges = 0, blocked = false; ; ) {
      // If the last advance was blocked, this is the way from what it met.
      const away = actor.upDot > LEVEL ? this.#limit : up.dot(this.#before);
      this.#overTop.copy(actor.position);
      const found = this.#lower();
      this.#top = found === GROUND ? up.dot(actor.hit.point) : this.#base;
      if (found !== TOO_STEEP) return this.#top - this.#base <= stepHeight + minGap / 16;
      if (actor.stuck) return false;
      // A face that falls away is past the top.
      if (wall.dot(actor.hit.normal) < -LEVEL) return true;
      if (blocked ? dodges++ === MAX_DODGES || !this.#dodge(away) : looks++ === MAX_LOOKS) return false;
      blocked = actor.advance(move);
    }
  }

  /** Makes as much of the level move as leads onto the step. Short of the top, the actor stands on the face. */
  #stepOn(wall: Point, level: Point): boolean {
    const actor = this.#actor;
    const { up, stepHeight, minGap, width } = actor.body;
    const toTop = this.#raised.dot(wall) - this.#overTop.dot(wall);
    const forwards = -level.dot(wall);
    const share = Math.min(Math.max(toTop, width * LEAST_ADVANCE) / forwards, 1);
    actor.position.copy(this.#raised);
    this.#move.setScaled(level, share);
    if (!(forwards > 0 && this.#pass(wall, this.#move))) return false;
    this.level.setAlong(this.level, level, 1 - share);

    const found = this.#lower();
    if (found === NOTHING) {
      actor.position.setAlong(actor.position, up, -this.#groundProbe.reach);
      return true;
    }
    const base = forwards < toTop ? this.#base : Math.max(this.#top, this.#base);
    if (actor.stuck || up.dot(actor.hit.point) - base > stepHeight + minGap / 16) return false;
    if (found === GROUND) {
      actor.standOnHit();
    } else {
      this.#groundProbe.setDown();
      actor.standOnRiser();
      actor.groundHeight = base;
    }
    return true;
  }

  /** No further than to where the climb began. */
  #lower(): number {
    const { position, body } = this.#actor;
    this.#groundProbe.reach = body.up.dot(position) - body.up.dot(this.#before);
    return this.#groundProbe.lower();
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
      if (Math.abs(actor.upDot) > LEVEL && this.#squeeze(wall)) return true;
      other.setAlong(actor.hit.normal, actor.body.up, -actor.upDot);
      if (!other.normalize() || other.dot(wall) > SAME_WALL) return false;
      level.clip(other);
      if (Math.abs(actor.upDot) < actor.body.minGroundDot) this.sideHit = actor.hitNumber;
    }
    return false;
  }

  /** Takes `level` past a slanted contact by changing height. If that fails, the actor and its `hit` are as before. */
  #squeeze(wall: Point): boolean {
    const actor = this.#actor;
    const { position, hitNumber, body } = actor;
    const rest = this.#rest;
    this.#stop.copy(position);
    rest.copy(this.level);
    let least = body.up.dot(this.#before);
    for (let dodges = 0; dodges < MAX_DODGES; dodges++) {
      // An upright face that it meets after sinking is the step's own.
      const rises = actor.upDot >= -LEVEL;
      if (rises) least = body.up.dot(position);
      if (!this.#dodge(rises ? this.#limit : least)) break;
      const blocked = actor.advance(rest);
      rest.scale(actor.rest);
      if (actor.stuck) break;
      if (blocked && this.#stop.dot(wall) - position.dot(wall) <= body.skin + body.minGap) continue;
      this.level.copy(rest);
      return true;
    }
    position.copy(this.#stop);
    actor.stuck = false;
    actor.meet(hitNumber);
    return false;
  }

  /** Rises towards a height as far as it can, or sinks half as far as it can. False if there is no room. */
  #dodge(height: number): boolean {
    const actor = this.#actor;
    const { position } = actor;
    const { up, minGap } = actor.body;
    const start = up.dot(position);
    const room = height - start;
    if (Math.abs(room) < minGap) return false;
    this.#lift.setScaled(up, room);
    actor.advance(this.#lift);
    const made = up.dot(position) - start;
    if (room < 0) position.setAlong(position, up, -made / 2);
    return !actor.stuck && Math.abs(made) >= minGap;
  }

  /**
   * What stopped the raised shape may be the lintel over a lower step. This feels for the step from just inside the
   * wall, and comes down to its height. False if there is none.
   */
  #duck(wall: Point): boolean {
    const actor = this.#actor;
    const { position } = actor;
    const { up, skin, minGap, height, footDepth } = actor.body;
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
    this.#highest.setAlong(position, up, up.dot(actor.hit.point) - (up.dot(position) - footDepth) + minGap - height);
    return found;
  }
}
