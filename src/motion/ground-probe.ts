import { Point } from "../geometry/point.js";
import { copyVec } from "../query/input/read-vec.js";
import { createHit, NO_SOURCE } from "../query/results/hit.js";
import type { RayOptions } from "../query/types.js";
import type { Actor } from "./actor.js";
import { STEEPEST } from "./body.js";

// What `lower` found.
export const NOTHING = 0;
export const GROUND = 1;
export const TOO_STEEP = 2;

/** Looks for ground below the actor, and sets it down there. */
export class GroundProbe {
  /** How far down `lower` looks. */
  reach = 0;

  readonly #actor: Actor;
  readonly #move = new Point();
  readonly #inwards = new Point();
  readonly #ray = { origin: new Point(), direction: new Point() };
  readonly #rayOptions: RayOptions = { mask: -1, filter: undefined, maxDistance: 0.5 };
  readonly #surface = createHit();

  constructor(actor: Actor) {
    this.#actor = actor;
  }

  /** Moves only if it finds `GROUND`, which is then the actor's `hit`. */
  lower(): number {
    const actor = this.#actor;
    const move = this.#move;
    move.setScaled(actor.body.up, -this.reach);
    if (!actor.cast(move)) return NOTHING;
    if (actor.stuck || !(actor.hitGround || this.#isOnLedge())) return TOO_STEEP;
    this.setDown();
    return GROUND;
  }

  /** On what `lower` found: straight down, and straight up for the gap, so that standing on a slope does not creep. */
  setDown(): void {
    const actor = this.#actor;
    const { position } = actor;
    const { up, minGroundDot } = actor.body;
    const drop = actor.hit.distance - actor.gap / Math.max(actor.upDot, minGroundDot);
    position.setAlong(position, up, -Math.max(drop, 0));
    if (actor.gap === 0) actor.restOnFace();
    if (drop < -actor.gap / 2) this.#regainGap(-drop);
  }

  #regainGap(height: number): void {
    const actor = this.#actor;
    const { position, body } = actor;
    const move = this.#move;
    move.setScaled(body.up, height);
    if (actor.sweep(position, move) < 0) position.setAlong(position, move, 1);
  }

  /**
   * A round foot meets the edge of a step at a steep angle, though the step is flat. It can stand there if the edge
   * is within a step of its lowest point, and a ray just past the edge finds ground.
   */
  #isOnLedge(): boolean {
    const { hit, hitNumber, upDot, body, position } = this.#actor;
    const { up, minGap, footDepth, skin, minGroundDot } = body;
    const inwards = this.#inwards;
    const edgeHeight = up.dot(hit.point) - (up.dot(position) - hit.distance - footDepth);
    if (body.shape.radius === 0 || upDot <= 0 || edgeHeight > body.stepHeight + skin) return false;

    inwards.setAlong(hit.normal, up, -upDot);
    inwards.normalize();
    const above = minGap * (2 + Math.min(body.maxSlope, STEEPEST));
    const { origin, direction } = this.#ray;
    origin.x = hit.point.x - inwards.x * minGap + up.x * above;
    origin.y = hit.point.y - inwards.y * minGap + up.y * above;
    origin.z = hit.point.z - inwards.z * minGap + up.z * above;
    direction.setOpposite(up);
    const options = this.#rayOptions;
    options.mask = body.mask;
    options.filter = body.filter;
    options.maxDistance = 2 * above;
    const surface = body.world.raycast(this.#ray, options, this.#surface);
    // This object outlives the mover, and must not keep its world alive.
    options.filter = undefined;
    this.#surface.source = NO_SOURCE;
    if (surface === null || surface.inside || up.dot(surface.normal) < minGroundDot) return false;
    this.#actor.setNormal(hitNumber, surface.normal);
    copyVec(surface.normal, hit.normal);
    this.#actor.gap = skin;
    return true;
  }
}
