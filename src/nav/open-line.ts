import type { Vec3 } from "../query/types.js";
import { FREE } from "./costs.js";
import { centerOf, cornerOf, Line, MAX_SPAN, shareAt, wayOf } from "./line.js";
import { FOUR_WAYS, type Metric } from "./metric.js";
import type { Room } from "./moves.js";
import type { Trail } from "./trail.js";

/** A set of axes has a bit for each, from x up. So has a corner of a cube, for those on which it lies ahead. */
const ALL_AXES = 7;

/** The lines of agents that need no floor. */
export class OpenLine extends Line {
  readonly #room: Room;
  readonly #metric: Metric;

  constructor(room: Room, metric: Metric) {
    super();
    this.#room = room;
    this.#metric = metric;
  }

  follow(from: Vec3, to: Vec3, trail?: Trail): boolean {
    const [dx, dy, dz] = [to.x - from.x, to.y - from.y, to.z - from.z];
    const [wayX, wayY, wayZ] = [wayOf(from.x, dx), wayOf(from.y, dy), wayOf(from.z, dz)];
    const span = Math.max(Math.abs(dx), Math.abs(dy), Math.abs(dz));
    if (span > MAX_SPAN || (this.#metric.gait === FOUR_WAYS && wayX !== 0 && wayY !== 0)) return false;
    const pace = span === 0 ? 0 : this.#metric.length(dx, dy, dz) / span;

    let [x, y, z] = [cornerOf(from.x, dx), cornerOf(from.y, dy), cornerOf(from.z, dz)];
    let cost = 0;
    if (this.#room.stateAt(x, y, z) !== FREE) return false;
    for (let share = 0, paid = 0, entered = ALL_AXES; share < 1; ) {
      if (!this.#isFree(x, y, z, wayX, wayY, wayZ, entered)) return false;
      const leaveX = shareAt(x + wayX, from.x, dx);
      const leaveY = shareAt(y + wayY, from.y, dy);
      const leaveZ = shareAt(z + wayZ, from.z, dz);
      share = Math.min(leaveX, leaveY, leaveZ, 1);
      entered = +(leaveX === share) | (+(leaveY === share) << 1) | (+(leaveZ === share) << 2);
      // How far it has come along its longest axis, if it is at a centre on that.
      let come = share === 1 ? span : paid;
      if (leaveX === share) x += wayX;
      if (leaveY === share) y += wayY;
      if (leaveZ === share) z += wayZ;
      if (leaveX === share && wayX * dx === span) come = Math.abs(x - from.x);
      if (leaveY === share && wayY * dy === span) come = Math.abs(y - from.y);
      if (leaveZ === share && wayZ * dz === span) come = Math.abs(z - from.z);
      if (come === paid) continue;

      const rate = this.#room.costAt(
        centerOf(from.x + dx * share),
        centerOf(from.y + dy * share),
        centerOf(from.z + dz * share),
      );
      if (rate > this.dearest) return false;
      cost += pace * (come - paid) * rate;
      paid = come;
    }
    trail?.add(to.x, to.y, to.z);
    this.cost = cost;
    this.height = to.y;
    return true;
  }

  /** Whether the agent can be at the corners of a cube that lie ahead on an axis of `entered`. The rest are known. */
  #isFree(x: number, y: number, z: number, wayX: number, wayY: number, wayZ: number, entered: number): boolean {
    const axes = (wayX & 1) | ((wayY & 1) << 1) | ((wayZ & 1) << 2);
    for (let corner = axes; corner > 0; corner = (corner - 1) & axes) {
      if ((corner & entered) === 0) continue;
      const state = this.#room.stateAt(corner & 1 ? x + wayX : x, corner & 2 ? y + wayY : y, corner & 4 ? z + wayZ : z);
      if (state !== FREE) return false;
    }
    return true;
  }
}
