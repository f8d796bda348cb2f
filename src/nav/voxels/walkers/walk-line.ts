import type { Vec3 } from "../../../query/types.js";
import { centerOf, cornerOf, LineOfSight, MAX_SPAN, signOf, TIE, timeAt } from "../../search/line-of-sight.js";
import type { PathBuilder } from "../../search/path-builder.js";
import { CELL_COST, FLOOR, MOVE_BITS, MOVE_MASK, NONE, X, Z } from "../graph/node-table.js";
import type { WalkerBody } from "./floors.js";
import { FLOOR_TOLERANCE } from "./footing.js";
import { OVER_CORNER } from "./moves.js";
import type { WalkGraph } from "./walk-graph.js";

/** A walker's lines, which are straight seen from above and follow the links from floor to floor. */
export class WalkLine extends LineOfSight {
  /** Whether the last line rode over the corner of a step, or set out where another floor may take the feet. */
  isOverCorner = false;
  readonly #graph: WalkGraph;
  readonly #stepsHigh: boolean;
  readonly #dropsFar: boolean;

  constructor(graph: WalkGraph, { stepUp, maxDrop }: WalkerBody) {
    super();
    this.#graph = graph;
    this.#stepsHigh = stepUp > 1;
    this.#dropsFar = maxDrop > 1;
  }

  follow(from: Vec3, to: Vec3, builder?: PathBuilder): boolean {
    const graph = this.#graph;
    const { nodes } = graph;
    const { unit } = graph.metric;
    const { maxCellCost } = this;
    const { x: fromX, z: fromZ } = from;
    const dx = to.x - fromX;
    const dz = to.z - fromZ;
    const span = Math.max(Math.abs(dx), Math.abs(dz));
    if (span > MAX_SPAN) return false;
    const stepLength = span === 0 ? 0 : graph.metric.length(dx, 0, dz) / span;
    const alongX = Math.abs(dx) === span;

    const signX = signOf(fromX, dx);
    const signZ = signOf(fromZ, dz);
    let x = cornerOf(fromX, dx);
    let z = cornerOf(fromZ, dz);
    let under = graph.nodeNear(centerOf(fromX), Math.floor(from.y + FLOOR_TOLERANCE) | 0, centerOf(fromZ), from);
    if (under < 0) return false;
    let height = nodes.number(under, FLOOR);
    // One that begins off the floor comes to it at the first centre that it passes.
    if (span > 0 && Math.abs(height - from.y) > FLOOR_TOLERANCE) height = from.y;
    const backX = x - nodes.cell(under, X);
    const backZ = z - nodes.cell(under, Z);
    // An agent of even width may count as being in a cell that is no corner of the square.
    if ((backX !== 0 && backX !== -signX) || (backZ !== 0 && backZ !== -signZ)) return false;
    let node = graph.step(under, backX, backZ);
    if (node === NONE || graph.step(node, -backX, -backZ) !== under || graph.step(node, signX, signZ) === NONE)
      return false;

    let leaveX = timeAt(x + signX, fromX, dx);
    let leaveZ = timeAt(z + signZ, fromZ, dz);
    let lastX = fromX;
    let lastZ = fromZ;
    let cost = 0;
    let isOverCorner =
      (this.#dropsFar || graph.clearance.hasShapes) && this.#brushes(under, node, signX, signZ, height);
    const across = graph.fieldOf(signX, signZ);
    const onX = graph.fieldOf(signX, 0);
    const onZ = graph.fieldOf(0, signZ);
    for (let t = span === 0 ? 1 : 0; t < 1; ) {
      // A diagonal link vouches for its whole square, and so for the straight links beside it.
      if (graph.neighbor(node, across) === NONE) return false;
      if ((nodes.word(node, across) & MOVE_MASK) === OVER_CORNER) isOverCorner = true;
      else if (this.#stepsHigh && t * span < 1 && this.#dips(node, signX, signZ)) isOverCorner = true;
      let atX: number;
      let atZ: number;
      // It leaves by one side, by the other, or else by the corner or not at all. One general case is much slower.
      if (leaveX + TIE < leaveZ && leaveX < 1) {
        t = leaveX;
        node = nodes.word(node, onX) >> MOVE_BITS;
        x += signX;
        leaveX = (x + signX - fromX) / dx;
        if (!alongX) continue;
        atX = x;
        atZ = fromZ + dz * t;
        under = centerOf(atZ) === z ? node : graph.neighbor(node, onZ);
      } else if (leaveZ + TIE < leaveX && leaveZ < 1) {
        t = leaveZ;
        node = nodes.word(node, onZ) >> MOVE_BITS;
        z += signZ;
        leaveZ = (z + signZ - fromZ) / dz;
        if (alongX) continue;
        atX = fromX + dx * t;
        atZ = z;
        under = centerOf(atX) === x ? node : graph.neighbor(node, onX);
      } else {
        t = Math.min(leaveX, leaveZ, 1);
        const stepX = leaveX <= t + TIE ? signX : 0;
        const stepZ = leaveZ <= t + TIE ? signZ : 0;
        node = graph.step(node, stepX, stepZ);
        x += stepX;
        z += stepZ;
        leaveX = timeAt(x + signX, fromX, dx);
        leaveZ = timeAt(z + signZ, fromZ, dz);
        atX = stepX !== 0 ? x : to.x;
        atZ = stepZ !== 0 ? z : to.z;
        under = graph.step(node, centerOf(atX) - x, centerOf(atZ) - z);
      }
      if (under === NONE) return false;
      const cellCost = nodes.number(under, CELL_COST);
      if (cellCost > maxCellCost) return false;
      let length = stepLength * Math.abs(alongX ? atX - lastX : atZ - lastZ);
      const floor = nodes.number(under, FLOOR);
      if (floor !== height) {
        const rise = (floor - height) * unit;
        length = Math.sqrt(length * length + rise * rise);
        if (lastX !== fromX || lastZ !== fromZ) builder?.add(lastX, height, lastZ);
        builder?.add(atX, floor, atZ);
        height = floor;
      }
      cost += length * cellCost;
      lastX = atX;
      lastZ = atZ;
    }
    builder?.add(lastX, height, lastZ);
    this.cost = cost;
    this.isOverCorner = isOverCorner;
    // The way through world coordinates rounds.
    this.height = Math.abs(height - to.y) < FLOOR_TOLERANCE ? to.y : height;
    if (under === node) return true;
    return this.#findsSameFloors(node, under, lastX === x ? 0 : signX, lastZ === z ? 0 : signZ);
  }

  /** Whether a side of a diagonal is further from its end than its start is, so that the cheapest way may lead back. */
  #dips(node: number, signX: number, signZ: number): boolean {
    const end = this.#floorAt(node, signX, signZ);
    const rise = end - this.#floorAt(node, 0, 0);
    const climb = end - Math.min(this.#floorAt(node, signX, 0), this.#floorAt(node, 0, signZ), end);
    return climb * climb > rise * rise + 1;
  }

  /** Whether feet in the air would pass by a higher floor than their own, and so might count as being on its edge. */
  #brushes(under: number, node: number, signX: number, signZ: number, feet: number): boolean {
    const own = this.#floorAt(under, 0, 0);
    if (feet <= own || signX === 0 || signZ === 0) return false;
    return [0, signX].some((dx) => [0, signZ].some((dz) => this.#floorAt(node, dx, dz) > own));
  }

  #floorAt(node: number, dx: number, dz: number): number {
    return this.#graph.nodes.number(this.#graph.step(node, dx, dz), FLOOR);
  }

  /**
   * Whether two corners of the square that a line ends in agree on its floors. The next line knows only the floor under
   * the body's middle, and might otherwise go below a ledge that the body has not left.
   */
  #findsSameFloors(corner: number, other: number, signX: number, signZ: number): boolean {
    const graph = this.#graph;
    const { nodes } = graph;
    const backX = nodes.cell(corner, X) - nodes.cell(other, X);
    const backZ = nodes.cell(corner, Z) - nodes.cell(other, Z);
    return [0, signX].every((dx) =>
      [0, signZ].every((dz) => graph.step(corner, dx, dz) === graph.step(other, backX + dx, backZ + dz)),
    );
  }
}
