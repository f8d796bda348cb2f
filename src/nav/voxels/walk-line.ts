import type { Vec3 } from "../../query/types.js";
import { centerOf, cornerOf, LineOfSight, MAX_SPAN, signOf, timeAt } from "../search/line-of-sight.js";
import { MOVE_BITS } from "../search/moves.js";
import { NONE, X, Y, Z } from "../search/node-table.js";
import type { PathBuilder } from "../search/path-builder.js";
import type { WalkMoves } from "./walk-moves.js";

/** A walker's lines, which are straight seen from above and follow the links from floor to floor. */
export class WalkLine extends LineOfSight {
  readonly #moves: WalkMoves;

  constructor(moves: WalkMoves) {
    super();
    this.#moves = moves;
  }

  follow(from: Vec3, to: Vec3, builder?: PathBuilder): boolean {
    const moves = this.#moves;
    const { nodes } = moves.clearance;
    const { unit } = moves.metric;
    const { maxCellCost } = this;
    const { x: fromX, z: fromZ } = from;
    const dx = to.x - fromX;
    const dz = to.z - fromZ;
    const span = Math.max(Math.abs(dx), Math.abs(dz));
    if (span > MAX_SPAN || !Number.isInteger(from.y)) return false;
    const stepLength = span === 0 ? 0 : moves.metric.length(dx, 0, dz) / span;
    const alongX = Math.abs(dx) === span;

    const signX = signOf(fromX, dx);
    const signZ = signOf(fromZ, dz);
    let x = cornerOf(fromX, dx);
    let z = cornerOf(fromZ, dz);
    let height = from.y | 0;
    let node = moves.enter(centerOf(fromX), height, centerOf(fromZ));
    if (node !== NONE) node = moves.step(node, x - centerOf(fromX), z - centerOf(fromZ));
    if (node === NONE) return false;

    let leaveX = timeAt(x + signX, fromX, dx);
    let leaveZ = timeAt(z + signZ, fromZ, dz);
    let lastX = fromX;
    let lastZ = fromZ;
    let cost = 0;
    let under = node;
    const across = moves.fieldOf(signX, signZ);
    const onX = moves.fieldOf(signX, 0);
    const onZ = moves.fieldOf(0, signZ);
    for (let t = span === 0 ? 1 : 0; t < 1; ) {
      // A diagonal link vouches for its whole square, and so for the straight links beside it.
      if (moves.neighbor(node, across) === NONE) return false;
      let atX: number;
      let atZ: number;
      // It leaves by one side, by the other, or else by the corner or not at all. One general case is much slower.
      if (leaveX < leaveZ && leaveX < 1) {
        t = leaveX;
        node = nodes.word(node, onX) >> MOVE_BITS;
        x += signX;
        leaveX = (x + signX - fromX) / dx;
        if (!alongX) continue;
        atX = x;
        atZ = fromZ + dz * t;
        under = centerOf(atZ) === z ? node : moves.neighbor(node, onZ);
      } else if (leaveZ < leaveX && leaveZ < 1) {
        t = leaveZ;
        node = nodes.word(node, onZ) >> MOVE_BITS;
        z += signZ;
        leaveZ = (z + signZ - fromZ) / dz;
        if (alongX) continue;
        atX = fromX + dx * t;
        atZ = z;
        under = centerOf(atX) === x ? node : moves.neighbor(node, onX);
      } else {
        t = Math.min(leaveX, leaveZ, 1);
        const stepX = leaveX === t ? signX : 0;
        const stepZ = leaveZ === t ? signZ : 0;
        node = moves.step(node, stepX, stepZ);
        x += stepX;
        z += stepZ;
        leaveX = timeAt(x + signX, fromX, dx);
        leaveZ = timeAt(z + signZ, fromZ, dz);
        atX = stepX !== 0 ? x : to.x;
        atZ = stepZ !== 0 ? z : to.z;
        under = moves.step(node, centerOf(atX) - x, centerOf(atZ) - z);
      }
      if (under === NONE) return false;
      const cellCost = nodes.costOf(under);
      if (cellCost > maxCellCost) return false;
      let length = stepLength * Math.abs(alongX ? atX - lastX : atZ - lastZ);
      const floor = nodes.word(under, Y);
      if (floor !== height) {
        const rise = (floor - height) * unit;
        length = Math.sqrt(length * length + rise * rise);
        builder?.add(lastX, height, lastZ);
        builder?.add(atX, floor, atZ);
        height = floor;
      }
      cost += length * cellCost;
      lastX = atX;
      lastZ = atZ;
    }
    builder?.add(lastX, height, lastZ);
    this.cost = cost;
    this.height = height;
    if (under === node) return true;
    const [overX, overZ] = [lastX === x ? 0 : signX, lastZ === z ? 0 : signZ];
    return this.#findsSameFloors(node, under, overX, overZ);
  }

  /**
   * Whether two corners of the square that a line ends in agree on its floors. The next line knows only the floor under
   * the body's middle, and might otherwise go below a ledge that the body has not left.
   */
  #findsSameFloors(corner: number, other: number, signX: number, signZ: number): boolean {
    const moves = this.#moves;
    const { nodes } = moves.clearance;
    const backX = nodes.word(corner, X) - nodes.word(other, X);
    const backZ = nodes.word(corner, Z) - nodes.word(other, Z);
    return [0, signX].every((dx) =>
      [0, signZ].every((dz) => moves.step(corner, dx, dz) === moves.step(other, backX + dx, backZ + dz)),
    );
  }
}
