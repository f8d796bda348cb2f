import { Point } from "../geometry/point.js";
import { SOLID } from "../query/constants.js";
import { createHit } from "../query/results/hit.js";
import type { SpatialQuery } from "../query/spatial-query.js";
import type { Hit, Vec3 } from "../query/types.js";
import type { Path } from "./types.js";

/** A look for the floor starts this far above the path: a share of a world unit, or of a leg that is shorter. */
const FIRST_LIFT = 1 / 1024;
/** A ray that starts inside something tries again from twice as high, so many times. */
const MAX_LIFTS = 20;
/** A footprint is swept down by this many times its width. */
const DEPTH = 1024;
const ON_SOLID = { mask: SOLID };

/** Feels for the ground around a walker: with rays, or with its footprint if it is wide. */
export class GroundProbe {
  footprint: Path["footprint"] = undefined;
  readonly #ground: SpatialQuery;
  readonly #position: Vec3;
  readonly #origin = new Point();
  readonly #down = { origin: this.#origin, direction: { x: 0, y: -1, z: 0 } };
  readonly #ahead: { origin: Vec3; direction: Vec3; length: number };
  readonly #box = { min: new Point(), max: new Point() };
  readonly #delta = new Point();
  readonly #hit = createHit();

  /** It follows `position` and `heading` as they change. */
  constructor(ground: SpatialQuery, position: Vec3, heading: Vec3) {
    this.#ground = ground;
    this.#position = position;
    this.#ahead = { origin: position, direction: heading, length: 0.5 };
  }

  /** Whether the feet would meet something within a distance ahead. */
  isBlocked(distance: number): boolean {
    const ahead = this.#ahead;
    if (this.footprint !== undefined) {
      this.#delta.set(ahead.direction.x * distance, 0, ahead.direction.z * distance);
      return this.#sweep(this.footprint, this.#position.y) !== null;
    }
    ahead.length = distance;
    return this.#ground.raycast(ahead, ON_SOLID, this.#hit) !== null;
  }

  /**
   * Looks down from the path's own height, and so finds the floor under a bridge and not its deck. A footprint that is
   * caught on something is over no hollow, and finds nothing below `least`.
   */
  findFloor(height: number, least: number, legLength: number): Hit | null {
    const { footprint } = this;
    let lift = Math.min(legLength, 1) * FIRST_LIFT;
    if (footprint !== undefined) {
      this.#delta.set(0, (footprint.min.x - footprint.max.x) * DEPTH, 0);
      const hit = this.#sweep(footprint, height + lift);
      if (hit === null || hit.unloaded) return null;
      // From higher up, the footprint would climb any wall that it brushes. A ray climbs only what the point is in.
      if (!hit.inside) return hit;
    }
    for (let tries = 0; tries < MAX_LIFTS; tries++, lift *= 2) {
      this.#origin.set(this.#position.x, height + lift, this.#position.z);
      const hit = this.#ground.raycast(this.#down, ON_SOLID, this.#hit);
      if (hit === null || hit.unloaded) break;
      if (!hit.inside) return footprint === undefined || hit.point.y > least ? hit : null;
    }
    return null;
  }

  #sweep({ min, max }: NonNullable<Path["footprint"]>, y: number): Hit | null {
    const { x, z } = this.#position;
    this.#box.min.set(x + min.x, y + min.y, z + min.z);
    this.#box.max.set(x + max.x, y + max.y, z + max.z);
    return this.#ground.sweep(this.#box, this.#delta, ON_SOLID, this.#hit);
  }
}
