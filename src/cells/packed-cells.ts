import { runs } from "./runs.js";

/** Marks a free slot of a palette, and the `airSlot` of cells without air. No value is negative. */
const VACANT = -1;
export const NO_DATA = /* @__PURE__ */ new Int32Array(1);
/** What V8 spends on a typed array and its buffer, beside the elements. */
const ARRAY_OVERHEAD = 200;

/** A fixed number of values, each stored as a slot of a palette in as few bits as it takes. Air is 0. */
export class PackedCells {
  /** The cells' slots, perhaps their solid bits, the palette's values, and their counts. Shared while uniform. */
  data: Int32Array = NO_DATA;
  /** Per cell: 1, 2, 4, 8 or 16, so that none straddles two words; 0 while all cells are equal. */
  bits = 0;
  /** Cells in any other slot are not air. */
  airSlot = 0;
  /** Where in `data` a bit for each cell that is not air begins, or 0. Rays then read far less than wide slots. */
  solidStart = 0;
  #paletteStart = 0;
  #slotsInUse = 1;
  #uniformValue = 0;
  #length = 0;

  /** Starts as air. */
  constructor(length: number) {
    this.#length = length;
  }

  /** The cells that are not air. */
  get filled(): number {
    if (this.airSlot === VACANT) return this.#length;
    return this.bits === 0 ? 0 : this.#length - this.data[this.#countsStart + this.airSlot];
  }

  /** The memory that the cells take, beside this object. */
  get dataBytes(): number {
    return this.bits === 0 ? 0 : ARRAY_OVERHEAD + this.data.byteLength;
  }

  get #countsStart(): number {
    return (this.data.length + this.#paletteStart) >> 1;
  }

  valueOfSlot(slot: number): number {
    return this.bits === 0 ? this.#uniformValue : this.data[this.#paletteStart + slot];
  }

  valueAt(index: number): number {
    return this.valueOfSlot(slotAt(this.data, this.bits, index));
  }

  /** `value` must differ from the one that is there. */
  replace(index: number, value: number): void {
    if (this.bits === 0) this.#repack(2);
    let slot = this.#findSlot(value);
    if (slot === VACANT) slot = this.#addSlot(value);

    const { data, bits } = this;
    const counts = this.#countsStart;
    const oldSlot = slotAt(data, bits, index);
    data[(index * bits) >> 5] ^= (oldSlot ^ slot) << (index * bits);
    if (this.solidStart > 0 && (value === 0 || oldSlot === this.airSlot))
      data[this.solidStart + (index >> 5)] ^= 1 << index;
    data[counts + slot]++;
    if (--data[counts + oldSlot] > 0) return;

    data[this.#paletteStart + oldSlot] = VACANT;
    if (oldSlot === this.airSlot) this.airSlot = VACANT;
    const inUse = --this.#slotsInUse;
    if (inUse === 1) this.fill(value);
    // Shrinking late keeps a value that comes and goes from repacking the cells each time.
    else if (4 * inUse < counts - this.#paletteStart) this.#repack(inUse);
  }

  fill(value: number): void {
    this.data = NO_DATA;
    this.bits = 0;
    this.solidStart = 0;
    this.airSlot = value === 0 ? 0 : VACANT;
    this.#slotsInUse = 1;
    this.#uniformValue = value;
  }

  unpack(out: Int32Array): void {
    if (this.bits === 0) out.fill(this.#uniformValue, 0, this.#length);
    else for (let index = 0; index < this.#length; index++) out[index] = this.valueAt(index);
  }

  /** Takes all its cells from `values`. Leaves room for at least `room` different ones. */
  pack(values: Int32Array, room = 1): void {
    const { palette, slots, ends, count } = runs.read(values, this.#length);
    const needed = Math.max(palette.length, room);
    if (needed === 1) {
      this.fill(palette[0]);
      return;
    }
    this.#allocate(palette, needed);
    const { data, bits, solidStart, airSlot } = this;
    const counts = this.#countsStart;
    // Times a slot, this repeats it all through a word.
    const lowestBits = (0xffff_ffff / ((1 << bits) - 1)) | 0;
    for (let run = 0, index = 0; run < count; index = ends[run++]) {
      const slot = slots[run];
      const end = ends[run];
      data[counts + slot] += end - index;
      setBits(data, index * bits, end * bits, Math.imul(slot, lowestBits));
      if (solidStart > 0 && slot !== airSlot) setBits(data, 32 * solidStart + index, 32 * solidStart + end, -1);
    }
  }

  #findSlot(value: number): number {
    const { data } = this;
    const start = this.#paletteStart;
    for (let at = start, end = this.#countsStart; at < end; at++) {
      if (data[at] === value) return at - start;
    }
    return VACANT;
  }

  #addSlot(value: number): number {
    if (this.#findSlot(VACANT) === VACANT) this.#repack(this.#slotsInUse + 1);
    const slot = this.#findSlot(VACANT);
    this.data[this.#paletteStart + slot] = value;
    this.#slotsInUse++;
    if (value === 0) this.airSlot = slot;
    return slot;
  }

  #repack(room: number): void {
    if (this.bits === 0) {
      this.#allocate([this.#uniformValue], room);
      this.data[this.#countsStart] = this.#length;
    } else {
      const values = new Int32Array(this.#length);
      this.unpack(values);
      this.pack(values, room);
    }
  }

  /** Starts over with every cell in slot 0 and every count at 0. */
  #allocate(palette: number[], room: number): void {
    const bits = bitsFor(room);
    const capacity = bits <= 4 ? 1 << bits : 1 << (32 - Math.clz32(room - 1));
    const words = this.#length >> 5;
    this.solidStart = bits >= 4 ? words * bits : 0;
    const start = words * (bits >= 4 ? bits + 1 : bits);
    this.data = new Int32Array(start + 2 * capacity);
    this.data.fill(VACANT, start, start + capacity).set(palette, start);
    this.bits = bits;
    this.airSlot = palette.indexOf(0);
    this.#paletteStart = start;
    this.#slotsInUse = palette.length;
  }
}

/** Sets those of the bits from `from` up to `to` that are set in `pattern`, which stands for every word. */
function setBits(data: Int32Array, from: number, to: number, pattern: number): void {
  const last = (to - 1) >> 5;
  let mask = -1 << from;
  for (let word = from >> 5; word < last; word++, mask = -1) data[word] |= pattern & mask;
  data[last] |= pattern & mask & (-1 >>> -to);
}

/** The bits that a slot takes in a palette of this many values. */
export function bitsFor(count: number): number {
  let bits = 0;
  while (1 << bits < count) bits = 2 * bits || 1;
  return bits;
}

/** The palette slot of a cell. A shift only counts its low five bits, which are the place in the word. */
export function slotAt(data: Int32Array, bits: number, index: number): number {
  const bit = Math.imul(index, bits);
  return (data[bit >> 5] >> bit) & ((1 << bits) - 1);
}
