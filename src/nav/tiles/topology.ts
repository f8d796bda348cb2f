import { Lattice } from "../../cells/lattice.js";
import type { HexLayout } from "../../grid/hex/hex-layout.js";
import { createVec3 } from "../../query/input/read-vec.js";

export interface Step {
  readonly x: number;
  readonly y: number;
}

const KING: readonly Step[] = /* @__PURE__ */ [1, 1, 0, -1, -1, -1, 0, 1].map((x, i, all) => ({
  x,
  y: all[(i + 6) & 7],
}));
/** 2^20. The spacing of cells is measured over this many, so that the origin's rounding does not count. */
const FAR = 1_048_576;

/**
 * How cells lie and meet. Along a staggered row or column, places count half cells ("doubled coordinates"), so that a
 * move is the same step from every cell and the world is a plain scaling of places.
 */
export class Topology {
  /** Takes places to the world. */
  readonly lattice: Lattice;
  /** 1 on the axis that is doubled. */
  readonly shiftX: number = 0;
  readonly shiftY: number = 0;
  /** 1 if the even lines are the shifted ones. */
  readonly even: number = 0;
  /** The cells around one, in turning order. Of eight, the odd ones only share a corner. */
  readonly around: readonly Step[] = KING;
  /** Those that the agent moves to. The opposite of each is half the list away. */
  readonly moves: readonly Step[];
  /** Of each move, in world units. */
  readonly lengths: Float64Array;
  readonly shortest: number = 0.5;

  constructor(lattice: Lattice, layout: HexLayout | undefined, diagonal: boolean) {
    this.lattice = lattice;
    if (layout !== undefined) {
      const [first, next, far] = [0, 1, FAR].map((cell) => {
        const center = createVec3();
        layout.centerOf(cell, cell, center);
        return center;
      });
      this.shiftY = +layout.inColumns;
      this.shiftX = 1 - this.shiftY;
      const size = { x: (far.x - first.x) / (FAR << this.shiftX), y: (far.y - first.y) / (FAR << this.shiftY), z: 0 };
      const along = layout.inColumns ? "y" : "x";
      this.even = +(next[along] - first[along] < 2 * size[along]);
      const [u, v] = [this.placeX(0, 0), this.placeY(0, 0)];
      this.lattice = new Lattice(true, size, {
        x: first.x - (u + 0.5) * size.x,
        y: first.y - (v + 0.5) * size.y,
        z: 0,
      });
      const [steps] = layout.neighbors;
      this.around = Array.from({ length: steps.length / 2 }, (_, i) => {
        const [x, y] = steps.subarray(2 * i);
        return { x: (this.placeX(x, y) - u) | 0, y: (this.placeY(x, y) - v) | 0 };
      });
    }
    const { size } = this.lattice;
    this.moves = this.around.filter((_, i, { length }) => diagonal || length < 8 || i % 2 === 0);
    this.lengths = Float64Array.from(this.moves, ({ x, y }) =>
      Math.sqrt(x * size.x * (x * size.x) + y * size.y * (y * size.y)),
    );
    this.shortest = Math.min(...this.lengths);
  }

  placeX(x: number, y: number): number {
    return x + this.shiftX * (x + ((y + this.even) & 1));
  }

  placeY(x: number, y: number): number {
    return y + this.shiftY * (y + ((x + this.even) & 1));
  }

  /** The moves that stay within `free`, a bit for each. One past a corner needs both cells beside it. */
  openMoves(free: number): number {
    return this.moves.length < 8 ? free : free & (0x55 | ((free << 1) & ((free >> 1) | (free << 7))));
  }
}
