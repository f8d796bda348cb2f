import { resized } from "../../../internal/arrays.js";

/** A sector is this many cells along x and z, so that a row of it and a cell to each side fill a word. */
export const SIDE = 30;
export const SPAN = SIDE + 2;
/** It is `1 << TALL_SHIFT` cells high. */
export const TALL_SHIFT = 5;
/** No two places of one are this far apart on any axis. */
export const SECTOR_REACH = 34;

/** The place of the lowest bit that is set. */
export function lowestOf(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}

/** Runs of cells along x, in the order of their rows. Each row has `SPAN` cells, and they go by y, then z. */
export class Runs {
  count = 0;
  rows: Uint16Array;
  bits: Int32Array;
  /** A number for each, in its owner's terms. */
  tags: Int32Array;
  /** The rows at each z. */
  readonly height: number;

  constructor(height: number, capacity: number) {
    this.rows = new Uint16Array(capacity);
    this.bits = new Int32Array(capacity);
    this.tags = new Int32Array(capacity);
    this.height = height;
  }

  add(row: number, bits: number, tag: number): void {
    const run = this.count++;
    if (run === this.rows.length) {
      this.rows = resized(this.rows, 2 * run);
      this.bits = resized(this.bits, 2 * run);
      this.tags = resized(this.tags, 2 * run);
    }
    this.rows[run] = row;
    this.bits[run] = bits;
    this.tags[run] = tag;
  }

  /** The run that holds a cell, counted from the first of the first row; or -1. */
  find(x: number, y: number, z: number): number {
    const { rows, bits, height, count } = this;
    if (x < 0 || x >= SPAN || y < 0 || y >= height) return -1;
    const row = z * height + y;
    let low = 0;
    for (let high = count; low < high; ) {
      const middle = (low + high) >> 1;
      if (rows[middle] < row) low = middle + 1;
      else high = middle;
    }
    for (; low < count && rows[low] === row; low++) if ((bits[low] >> x) & 1) return low;
    return -1;
  }

  yOf(run: number): number {
    return this.rows[run] % this.height;
  }

  zOf(run: number): number {
    return (this.rows[run] / this.height) | 0;
  }
}
