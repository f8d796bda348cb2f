import { ensureCapacity, NO_INTEGERS } from "../../internal/arrays.js";

/** Cells as runs of equal values, which is what terrain mostly is. */
class ValueRuns {
  /** The different values, in order of appearance. */
  palette: number[] = [];
  count = 0;
  // For each run, its value's position in the palette, and the index past its last cell.
  slots = NO_INTEGERS;
  ends = NO_INTEGERS;
  /** A hash table of those positions, with linear probing. */
  #table = NO_INTEGERS;

  /** `length` is a power of two. */
  read(values: Int32Array, length: number): this {
    this.slots = ensureCapacity(this.slots, length);
    this.ends = ensureCapacity(this.ends, length);
    this.#table = ensureCapacity(this.#table, length);
    const { slots, ends } = this;
    const table = this.#table.fill(-1, 0, length);
    const palette: number[] = [];
    let count = 0;
    for (let end = 0; end < length; count++) {
      const value = values[end++];
      while (end + 4 <= length && areFourOf(value, values, end)) end += 4;
      while (end < length && values[end] === value) end++;
      let at = hashOf(value, length);
      while (table[at] >= 0 && palette[table[at]] !== value) at = (at + 1) & (length - 1);
      if (table[at] < 0) table[at] = palette.push(value) - 1;
      slots[count] = table[at];
      ends[count] = end;
    }
    this.palette = palette;
    this.count = count;
    return this;
  }
}

/** Fibonacci hashing: a number below `size`, which is a power of two above 1. */
export function hashOf(value: number, size: number): number {
  return Math.imul(value, 0x9e37_79b9 | 0) >>> Math.clz32(size - 1);
}

/** Runs are mostly long, and a turn of a loop costs more than a comparison. */
function areFourOf(value: number, values: Int32Array, at: number): boolean {
  return ((values[at] ^ value) | (values[at + 1] ^ value) | (values[at + 2] ^ value) | (values[at + 3] ^ value)) === 0;
}

/** Packing never calls out, so all of it can share this. */
export const runs = /* @__PURE__ */ new ValueRuns();
