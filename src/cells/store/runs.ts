import { ensureCapacity } from "../../internal/arrays.js";

/** Up to this many values, searching the palette beats a `Map`. */
const MAX_SEARCHED = 16;

/** Cells as runs of equal values, which is what terrain mostly is. */
class ValueRuns {
  /** The different values, in order of appearance. */
  palette: number[] = [];
  count = 0;
  // For each run, its value's position in the palette, and the index past its last cell.
  slots: Int32Array = new Int32Array(0);
  ends: Int32Array = new Int32Array(0);

  read(values: Int32Array, length: number): this {
    this.slots = ensureCapacity(this.slots, length);
    this.ends = ensureCapacity(this.ends, length);
    const { slots, ends } = this;
    const palette = [values[0]];
    let slotOf: Map<number, number> | undefined;
    let count = 0;
    for (let end = 0; end < length; count++) {
      const value = values[end++];
      while (end + 4 <= length && areFourOf(value, values, end)) end += 4;
      while (end < length && values[end] === value) end++;
      let slot = slotOf === undefined ? palette.indexOf(value) : (slotOf.get(value) ?? -1);
      if (slot < 0) {
        slot = palette.push(value) - 1;
        if (slot === MAX_SEARCHED) slotOf = new Map(palette.map((known, at) => [known, at]));
        slotOf?.set(value, slot);
      }
      slots[count] = slot;
      ends[count] = end;
    }
    this.palette = palette;
    this.count = count;
    return this;
  }
}

/** Runs are mostly long, and a turn of a loop costs more than a comparison. */
function areFourOf(value: number, values: Int32Array, at: number): boolean {
  return ((values[at] ^ value) | (values[at + 1] ^ value) | (values[at + 2] ^ value) | (values[at + 3] ^ value)) === 0;
}

/** Packing never calls out, so all of it can share this. */
export const runs = /* @__PURE__ */ new ValueRuns();
