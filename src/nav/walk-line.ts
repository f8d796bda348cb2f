import type { Vec3 } from "../query/types.js";
import { centerOf, cornerOf, Line, MAX_SPAN, shareAt, wayOf } from "./line.js";
import { MOVE_BITS } from "./moves.js";
import { NONE, X, Y, Z } from "./nodes.js";
import type { Trail } from "./trail.js";
import type { WalkMoves } from "./walk-moves.js";

/** A walker's lines, which are straight seen from above and follow the links from floor to floor. */
export class WalkLine extends Line {
  readonly #moves: WalkMoves;

  constructor(moves: WalkMoves) {
    super();
    this.#moves = moves;
  }

  follow(from: Vec3, to: Vec3, trail?: Trail): boolean {
    const moves = this.#moves;
    const { nodes } = moves.room;
    const { unit } = moves.metric;
    const { dearest } = this;
    const { x: fromX, z: fromZ } = from;
    const dx = to.x - fromX;
    const dz = to.z - fromZ;
    const span = Math.max(Math.abs(dx), Math.abs(dz));
    if (span > MAX_SPAN || !Number.isInteger(from.y)) return false;
    const pace = span === 0 ? 0 : moves.metric.length(dx, 0, dz) / span;
    const alongX = Math.abs(dx) === span;

    const wayX = wayOf(fromX, dx);
    const wayZ = wayOf(fromZ, dz);
    let x = cornerOf(fromX, dx);
    let z = cornerOf(fromZ, dz);
    let height = from.y | 0;
    let node = moves.enter(centerOf(fromX), height, centerOf(fromZ));
    if (node !== NONE) node = moves.step(node, x - centerOf(fromX), z - centerOf(fromZ));
    if (node === NONE) return false;

    let leaveX = shareAt(x + wayX, fromX, dx);
    let leaveZ = shareAt(z + wayZ, fromZ, dz);
    let lastX = fromX;
    let lastZ = fromZ;
    let cost = 0;
    let under = node;
    const across = moves.fieldOf(wayX, wayZ);
    const onX = moves.fieldOf(wayX, 0);
    const onZ = moves.fieldOf(0, wayZ);
    for (let share = span === 0 ? 1 : 0; share < 1; ) {
      // A diagonal link vouches for its whole square, and so for the straight links beside it.
      if (moves.beside(node, across) === NONE) return false;
      let atX: number;
      let atZ: number;
      // It leaves by one side, by the other, or else by the corner or not at all. One general case is much slower.
      if (leaveX < leaveZ && leaveX < 1) {
        share = leaveX;
        node = nodes.word(node, onX) >> MOVE_BITS;
        x += wayX;
        leaveX = (x + wayX - fromX) / dx;
        if (!alongX) continue;
        atX = x;
        atZ = fromZ + dz * share;
        under = centerOf(atZ) === z ? node : moves.beside(node, onZ);
      } else if (leaveZ < leaveX && leaveZ < 1) {
        share = leaveZ;
        node = nodes.word(node, onZ) >> MOVE_BITS;
        z += wayZ;
        leaveZ = (z + wayZ - fromZ) / dz;
        if (alongX) continue;
        atX = fromX + dx * share;
        atZ = z;
        under = centerOf(atX) === x ? node : moves.beside(node, onX);
      } else {
        share = Math.min(leaveX, leaveZ, 1);
        const stepX = leaveX === share ? wayX : 0;
        const stepZ = leaveZ === share ? wayZ : 0;
        node = moves.step(node, stepX, stepZ);
        x += stepX;
        z += stepZ;
        leaveX = shareAt(x + wayX, fromX, dx);
        leaveZ = shareAt(z + wayZ, fromZ, dz);
        atX = stepX !== 0 ? x : to.x;
        atZ = stepZ !== 0 ? z : to.z;
        under = moves.step(node, centerOf(atX) - x, centerOf(atZ) - z);
      }
      if (under === NONE) return false;
      const rate = nodes.costOf(under);
      if (rate > dearest) return false;
      let length = pace * Math.abs(alongX ? atX - lastX : atZ - lastZ);
      const floor = nodes.word(under, Y);
      if (floor !== height) {
        const rise = (floor - height) * unit;
        length = Math.sqrt(length * length + rise * rise);
        trail?.add(lastX, height, lastZ);
        trail?.add(atX, floor, atZ);
        height = floor;
      }
      cost += length * rate;
      lastX = atX;
      lastZ = atZ;
    }
    trail?.add(lastX, height, lastZ);
    this.cost = cost;
    this.height = height;
    if (under === node) return true;
    const [overX, overZ] = [lastX === x ? 0 : wayX, lastZ === z ? 0 : wayZ];
    return this.#findsSameFloors(node, under, overX, overZ);
  }

  /**
   * Whether two corners of the square that a line ends in agree on its floors. The next line knows only the floor under
   * the body's middle, and might otherwise go below a ledge that the body has not left.
   */
  #findsSameFloors(corner: number, other: number, wayX: number, wayZ: number): boolean {
    const moves = this.#moves;
    const { nodes } = moves.room;
    const backX = nodes.word(corner, X) - nodes.word(other, X);
    const backZ = nodes.word(corner, Z) - nodes.word(other, Z);
    return [0, wayX].every((dx) =>
      [0, wayZ].every((dz) => moves.step(corner, dx, dz) === moves.step(other, backX + dx, backZ + dz)),
    );
  }
}
