import { RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import type { Point } from "../../geometry/point.js";

/** The lowest level that has bounds: a node of it is 4 × 4 cells, which keeps them to a sixth of Float32 heights. */
export const BASE_LEVEL = 2;
/** Rounding to Float32 moves a number by less than this share of it, or than the least number that it has. */
const SINGLE_ROUNDING = 1.2e-7;
const LEAST_SINGLE = 2e-45;

/**
 * A grid of heights under a min-max quadtree, which is implicit: node (i, j) of a level covers the cells from
 * `i << level` and `j << level`, and cell (i, j) lies between samples (i, j) and (i + 1, j + 1).
 */
export class Samples {
  readonly heights: Float32Array | Float64Array;
  readonly columns: number = 0;
  readonly cellSize: number = 0;
  readonly origin: Point;
  // The last cell on each axis.
  readonly lastI: number = 0;
  readonly lastJ: number = 0;
  /** That of the root. */
  readonly topLevel: number = 0;
  /** For each node, a little under its lowest height and over its highest; inverted if it has only holes. */
  readonly ranges: Float32Array;
  /** For each level, where its nodes begin in `ranges`. */
  readonly starts: Int32Array;
  tolerance = 0;

  constructor(heights: Float32Array | Float64Array, columns: number, cellSize: number, origin: Point) {
    this.heights = heights;
    this.columns = columns | 0;
    this.cellSize = cellSize;
    this.origin = origin;
    this.lastI = (columns - 2) | 0;
    this.lastJ = (heights.length / columns - 2) | 0;
    const { lastI, lastJ } = this;
    this.topLevel = Math.max(32 - Math.clz32(lastI | lastJ), BASE_LEVEL);
    const starts = new Int32Array(this.topLevel + 2);
    for (let level = BASE_LEVEL; level <= this.topLevel; level++) {
      starts[level + 1] = starts[level] + 2 * ((lastI >> level) + 1) * ((lastJ >> level) + 1);
    }
    this.starts = starts;
    this.ranges = new Float32Array(starts[this.topLevel + 1]);
    this.refit(0, 0, lastI, lastJ);
  }

  /** Where a node's lowest height is in `ranges`. Its highest follows. */
  rangeOf(level: number, i: number, j: number): number {
    return this.starts[level] + 2 * (i + j * ((this.lastI >> level) + 1));
  }

  /** Brings the nodes over these cells, the last ones included, up to date. */
  refit(fromI: number, fromJ: number, toI: number, toJ: number): void {
    const { origin, cellSize, lastI, lastJ, topLevel, ranges } = this;
    for (let level = BASE_LEVEL; level <= topLevel; level++) {
      for (let j = fromJ >> level; j <= toJ >> level; j++) {
        for (let i = fromI >> level; i <= toI >> level; i++) {
          if (level === BASE_LEVEL) this.#fitToSamples(i, j);
          else this.#fitToChildren(level, i, j);
        }
      }
    }
    const root = this.rangeOf(topLevel, 0, 0);
    const width = Math.max(Math.abs(origin.x), Math.abs(origin.z)) + cellSize * (Math.max(lastI, lastJ) + 1);
    this.tolerance =
      RELATIVE_TOLERANCE * Math.max(width, Math.abs(origin.y) + Math.max(-ranges[root], ranges[root + 1], 0));
  }

  #fitToSamples(i: number, j: number): void {
    const { heights, columns } = this;
    const lastColumn = Math.min((i + 1) << BASE_LEVEL, this.lastI + 1);
    const lastRow = Math.min((j + 1) << BASE_LEVEL, this.lastJ + 1);
    let low = Infinity;
    let high = -Infinity;
    for (let row = j << BASE_LEVEL; row <= lastRow; row++) {
      for (let column = i << BASE_LEVEL; column <= lastColumn; column++) {
        const height = heights[column + row * columns];
        if (height < low) low = height;
        if (height > high) high = height;
      }
    }
    const at = this.rangeOf(BASE_LEVEL, i, j);
    const rounding = low > high ? 0 : Math.max(-low, high) * SINGLE_ROUNDING + LEAST_SINGLE;
    this.ranges[at] = Math.fround(low) === low ? low : low - rounding;
    this.ranges[at + 1] = Math.fround(high) === high ? high : high + rounding;
  }

  #fitToChildren(level: number, i: number, j: number): void {
    const { ranges } = this;
    let low = Infinity;
    let high = -Infinity;
    for (let row = 2 * j; row <= Math.min(2 * j + 1, this.lastJ >> (level - 1)); row++) {
      for (let column = 2 * i; column <= Math.min(2 * i + 1, this.lastI >> (level - 1)); column++) {
        const child = this.rangeOf(level - 1, column, row);
        low = Math.min(low, ranges[child]);
        high = Math.max(high, ranges[child + 1]);
      }
    }
    const at = this.rangeOf(level, i, j);
    ranges[at] = low;
    ranges[at + 1] = high;
  }
}
