import type { Vec3 } from "../../../query/types.js";
import { FREE } from "../../search/cell-costs.js";
import { centerOf, cornerOf, LineOfSight, MAX_SPAN, signOf, TIE, timeAt } from "../../search/line-of-sight.js";
import type { PathBuilder } from "../../search/path-builder.js";
import type { FlyGraph } from "./fly-graph.js";

/** A set of axes has a bit for each, from x up. So has a corner of a cube, for those on which it lies ahead. */
const ALL_AXES = 7;

/** The lines of agents that need no floor. */
export class FlyLine extends LineOfSight {
  readonly #graph: FlyGraph;

  constructor(graph: FlyGraph) {
    super();
    this.#graph = graph;
  }

  follow(from: Vec3, to: Vec3, builder?: PathBuilder): boolean {
    const [dx, dy, dz] = [to.x - from.x, to.y - from.y, to.z - from.z];
    const [signX, signY, signZ] = [signOf(from.x, dx), signOf(from.y, dy), signOf(from.z, dz)];
    const span = Math.max(Math.abs(dx), Math.abs(dy), Math.abs(dz));
    if (span > MAX_SPAN) return false;
    const stepLength = span === 0 ? 0 : this.#graph.metric.length(dx, dy, dz) / span;

    let [x, y, z] = [cornerOf(from.x, dx), cornerOf(from.y, dy), cornerOf(from.z, dz)];
    let cost = 0;
    if (this.#graph.stateAt(x, y, z) !== FREE) return false;
    for (let t = 0, costed = 0, entered = ALL_AXES; t < 1; ) {
      if (!this.#isFree(x, y, z, signX, signY, signZ, entered)) return false;
      const leaveX = timeAt(x + signX, from.x, dx);
      const leaveY = timeAt(y + signY, from.y, dy);
      const leaveZ = timeAt(z + signZ, from.z, dz);
      t = Math.min(leaveX, leaveY, leaveZ, 1);
      entered = +(leaveX <= t + TIE) | (+(leaveY <= t + TIE) << 1) | (+(leaveZ <= t + TIE) << 2);
      // How far it has come along its longest axis, if it is at a centre on that.
      let travelled = t === 1 ? span : costed;
      if (entered & 1) x += signX;
      if (entered & 2) y += signY;
      if (entered & 4) z += signZ;
      if (entered & 1 && signX * dx === span) travelled = Math.abs(x - from.x);
      if (entered & 2 && signY * dy === span) travelled = Math.abs(y - from.y);
      if (entered & 4 && signZ * dz === span) travelled = Math.abs(z - from.z);
      if (travelled === costed) continue;

      const cellCost = this.#graph.costAt(
        centerOf(from.x + dx * t),
        centerOf(from.y + dy * t),
        centerOf(from.z + dz * t),
      );
      if (cellCost > this.maxCellCost) return false;
      cost += stepLength * (travelled - costed) * cellCost;
      costed = travelled;
    }
    builder?.add(to.x, to.y, to.z);
    this.cost = cost;
    this.height = to.y;
    return true;
  }

  /** Whether the agent can be at the corners of a cube that lie ahead on an axis of `entered`. The rest are known. */
  #isFree(x: number, y: number, z: number, signX: number, signY: number, signZ: number, entered: number): boolean {
    const axes = (signX & 1) | ((signY & 1) << 1) | ((signZ & 1) << 2);
    for (let corner = axes; corner > 0; corner = (corner - 1) & axes) {
      if ((corner & entered) === 0) continue;
      const state = this.#graph.stateAt(
        corner & 1 ? x + signX : x,
        corner & 2 ? y + signY : y,
        corner & 4 ? z + signZ : z,
      );
      if (state !== FREE) return false;
    }
    return true;
  }
}
