import { Point } from "../query/caster.js";
import { createVec3 } from "../query/read-vec.js";
import { createHit } from "../query/results.js";
import type { RayOptions } from "../query/types.js";
import { type Actor, copyVec } from "./actor.js";

// What `lower` found.
export const NOTHING = 0;
export const GROUND = 1;
export const TOO_STEEP = 2;

/** Looks for ground below the actor, and sets it down there. */
export class Footing {
  /** How far down `lower` looks. */
  reach = 0;

  readonly #actor: Actor;
  readonly #move = new Point();
  readonly #inwards = new Point();
  readonly #ray = { origin: createVec3(), direction: createVec3() };
  readonly #rayOptions: RayOptions;
  readonly #surface = createHit();

  constructor(actor: Actor) {
    this.#actor = actor;
    this.#move.setOpposite(actor.up);
    copyVec(this.#move, this.#ray.direction);
    this.#rayOptions = { mask: -1, filter: actor.caster.filter, maxDistance: 0.5 };
  }

  /** Moves only if it finds `GROUND`, which is then the actor's `hit`. */
  lower(): number {
    const actor = this.#actor;
    const { up, position } = actor;
    const move = this.#move;
    move.copy(up);
    move.scale(-this.reach);
    if (!actor.cast(move)) return NOTHING;
    if (actor.stuck || !(actor.hitGround || this.#isPerched())) return TOO_STEEP;

    // Straight down, and straight up for the gap, so that standing on a slope does not creep.
    const drop = actor.hit.distance - actor.gap / Math.max(actor.rise, actor.groundRise);
    position.setAlong(position, up, -Math.max(drop, 0));
    if (actor.gap === 0) actor.restOnFace();
    if (drop < -actor.gap / 2) this.#regainGap(-drop);
    return GROUND;
  }

  #regainGap(height: number): void {
    const { caster, position, up } = this.#actor;
    const move = this.#move;
    move.copy(up);
    move.scale(height);
    if (!caster.cast(position, move, this.#surface)) position.setAlong(position, move, 1);
  }

  /**
   * A round foot meets the edge of a step at a steep angle, though the step is flat. It can stand there if the edge
   * is within a step of its lowest point, and a ray just past the edge finds ground.
   */
  #isPerched(): boolean {
    const { hit, up, rise, hair, gait, caster, position, footDepth, skin, groundRise } = this.#actor;
    const inwards = this.#inwards;
    const edgeHeight = up.dot(hit.point) - (up.dot(position) - hit.distance - footDepth);
    if (caster.shape.radius === 0 || rise <= 0 || edgeHeight > gait.stepHeight + skin) return false;

    inwards.setAlong(hit.normal, up, -rise);
    inwards.normalize();
    const above = hair * (2 + Math.min(gait.maxSlope, 16));
    const { origin } = this.#ray;
    origin.x = hit.point.x - inwards.x * hair + up.x * above;
    origin.y = hit.point.y - inwards.y * hair + up.y * above;
    origin.z = hit.point.z - inwards.z * hair + up.z * above;
    this.#rayOptions.mask = caster.mask;
    this.#rayOptions.maxDistance = 2 * above;
    const surface = caster.world.raycast(this.#ray, this.#rayOptions, this.#surface);
    if (surface === null || surface.inside || up.dot(surface.normal) < groundRise) return false;
    copyVec(surface.normal, hit.normal);
    this.#actor.gap = skin;
    return true;
  }
}
