import { Point } from "../geometry/point.js";
import type { Actor } from "./actor.js";

/** A move that has turned this often stops where it is. */
const MAX_ITERATIONS = 8;
/** The dot product of two normals that differ only by rounding. */
export const SAME_FACE = 1 - 1e-9;

// How a slide ended.
const DONE = 0;
const LANDED = 1;
const BLOCKED = 2;

/** Collide and slide: moves through the air, sliding along whatever is met and along the creases between. */
export class Slide {
  /** After a landing, the part of the move that was left. */
  rest = 0;

  /** No overhang turns the move down, into the ground that carries the actor. */
  isCarried = false;

  readonly #actor: Actor;
  readonly #wanted = new Point();
  readonly #move = new Point();
  readonly #normal = new Point();
  readonly #lastNormal = new Point();
  readonly #axis = new Point();
  /** Where the last face was met. */
  readonly #lastStop = new Point();
  readonly #beforeFall = new Point();
  /** Along `up`, the lowest point at which a face has turned the move. */
  #lowestTouch = 0;

  constructor(actor: Actor) {
    this.#actor = actor;
  }

  /** With `lands`, ground ends the move: the actor stands on it, and this returns true. */
  run(delta: Point, lands: boolean): boolean {
    this.#wanted.copy(delta);
    this.rest = 1;
    const end = this.#slide(lands);
    return end === BLOCKED && lands ? this.#fall(delta) : end === LANDED;
  }

  /** Pushing into a corner must not hold the actor up. What stops even a plain fall is a pit, and can be stood in. */
  #fall(delta: Point): boolean {
    const actor = this.#actor;
    const { up, minGap } = actor.body;
    const lift = delta.dot(up) * this.rest;
    if (!(lift < 0)) return false;
    this.#wanted.setScaled(up, lift);
    this.#beforeFall.copy(actor.position);
    const end = this.#slide(true);
    if (end !== BLOCKED || up.dot(this.#beforeFall) - up.dot(actor.position) > minGap) return end === LANDED;
    this.#standBetweenFaces(up);
    return true;
  }

  #slide(lands: boolean): number {
    const actor = this.#actor;
    const wanted = this.#wanted;
    const move = this.#move;
    move.copy(wanted);
    this.#lastNormal.set(0, 0, 0);
    this.#lowestTouch = Infinity;

    for (let turns = 0; turns < MAX_ITERATIONS; turns++) {
      if (!actor.advance(move) || actor.stuck) return DONE;
      this.rest *= actor.rest;
      if (lands && actor.hitGround) {
        actor.noteContact();
        actor.standOnHit();
        return LANDED;
      }
      if (lands && turns > 0 && this.#standInCrease()) return LANDED;
      actor.noteContact();
      wanted.scale(actor.rest);
      this.#deflect();
      // Going against the wish would shake the shape in a corner.
      if (!(move.dot(wanted) > 0)) break;
    }
    return BLOCKED;
  }

  /** Two faces that are each too steep are ground together, if the crease between them is not too steep itself. */
  #standInCrease(): boolean {
    const actor = this.#actor;
    const { body, hit, upDot, position } = actor;
    const { up, minGap } = body;
    const last = this.#lastNormal;
    const floor = this.#axis;
    floor.setDifference(position, this.#lastStop);
    if (floor.dot(floor) > minGap * minGap) return false;

    // How much of the weight each face bears.
    const lastUpDot = last.dot(up);
    const alike = last.dot(hit.normal);
    const onHit = upDot - alike * lastUpDot;
    const onLast = lastUpDot - alike * upDot;
    if (onHit <= 0 || onLast <= 0) return false;
    floor.setScaled(hit.normal, onHit);
    floor.setAlong(floor, last, onLast);
    if (!floor.normalize() || floor.dot(up) < body.minGroundDot) return false;
    this.#standBetweenFaces(floor);
    return true;
  }

  /** Steep faces bear the shape together. One may touch it high up, and no step is measured from there. */
  #standBetweenFaces(normal: Point): void {
    const actor = this.#actor;
    actor.setNormal(actor.hitNumber, normal);
    actor.standOnHit();
    actor.groundHeight = Math.min(actor.groundHeight, this.#lowestTouch);
  }

  /** Turns what is wanted along the face just met, or along its crease with the one before. */
  #deflect(): void {
    const { body, hit, upDot, hitGround, position } = this.#actor;
    const { up } = body;
    const wanted = this.#wanted;
    const move = this.#move;
    const normal = this.#normal;
    const last = this.#lastNormal;
    const axis = this.#axis;
    normal.copy(hit.normal);

    if (upDot > 0 ? !hitGround : this.isCarried) {
      // Pushing against a steep face must neither climb it nor slow the fall.
      axis.setAlong(normal, up, -upDot);
      axis.normalize();
      wanted.clip(axis);
    }
    move.copy(wanted);
    move.clip(normal);

    axis.setCross(normal, last);
    if (move.dot(last) < 0 && normal.dot(last) < SAME_FACE && axis.normalize()) {
      move.setScaled(axis, wanted.dot(axis));
      // Nor may a crease be a way up.
      const lift = move.dot(up);
      const allowed = Math.max(wanted.dot(up), 0);
      if (lift > allowed && !hitGround && last.dot(up) < body.minGroundDot) move.scale(allowed / lift);
    }
    last.copy(normal);
    this.#lastStop.copy(position);
    this.#lowestTouch = Math.min(this.#lowestTouch, up.dot(hit.point));
  }
}
