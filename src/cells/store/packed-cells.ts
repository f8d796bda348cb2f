import { powerOfTwoFor } from "../../internal/arrays.js";
import type { CellMask } from "./cell-mask.js";
import { TableEntry } from "./chunk-table.js";
import { runs } from "./runs.js";
import type { Allocation, SlabPool, SlabPools } from "./slab-pool.js";

/** Marks a free slot of a palette, and the `airSlot` of cells without air. No value is negative. */
const VACANT = -1;
const NO_DATA = /* @__PURE__ */ new Int32Array(1);
/** Slots of this many bits or more come with a bit for each cell that is not air, so that rays read far less. */
const WIDE = 4;

/** A fixed number of values, each stored as a slot of a palette in as few bits as it takes. Air is 0. */
export class PackedCells extends TableEntry implements Allocation {
  /** Holds its block: the palette's values, their counts, the cells' slots, and perhaps their solid bits. */
  data: Int32Array = NO_DATA;
  /** Per cell: 1, 2, 4, 8 or 16, so that none straddles two words; 0 while all cells are equal, and there is no block. */
  bits = 0;
  // Where the parts of the block begin. These change whenever any chunk of the store is edited or dropped.
  blockStart = 0;
  slotsStart = 0;
  #uniformValue = 0;
  /** Narrow slots stand in for solid bits. */
  solidStart = 0;
  /** Cells in any other slot are not air. */
  airSlot = 0;
  #slotsInUse = 1;
  #length = 0;
  readonly #pools: SlabPools;
  #pool: SlabPool | null = null;
  poolIndex = 0;

  /** Starts as air. Before it is dropped, `fill` must give its block back. */
  constructor(length: number, pools: SlabPools) {
    super();
    this.#length = length;
    this.#pools = pools;
  }

  /** The cells that are not air. */
  get filled(): number {
    if (this.airSlot === VACANT) return this.#length;
    return this.bits === 0 ? 0 : this.#length - this.data[this.#countsStart + this.airSlot];
  }

  /** The memory that the cells take, beside this object. */
  get dataBytes(): number {
    return this.#pool === null ? 0 : Int32Array.BYTES_PER_ELEMENT * this.#pool.blockSize;
  }

  /** The bits that each cell has from `solidStart` on: 0, 1 or 2. */
  get solidBits(): number {
    return this.bits >= WIDE ? 1 : this.bits;
  }

  /** What those bits are for air; negative if there is none. */
  get solidAir(): number {
    return this.bits >= WIDE ? 0 : this.airSlot;
  }

  get #countsStart(): number {
    return (this.blockStart + this.slotsStart) >> 1;
  }

  valueOfSlot(slot: number): number {
    // One of the two is always 0. A branch would wait for this object to come into the cache, and often be misguessed.
    return this.#uniformValue | this.data[this.blockStart + slot];
  }

  slotAt(index: number): number {
    return readBits(this.data, this.slotsStart, this.bits, index);
  }

  valueAt(index: number): number {
    return this.valueOfSlot(this.slotAt(index));
  }

  /** The first cell from `index` on that is not air, or any number from `end` up. */
  findSolid(index: number, end: number): number {
    const { data, solidStart, solidBits: bits, solidAir: air } = this;
    if (bits === 0 || air < 0) return air === 0 ? end : index;
    const wordOfAir = Math.imul(air, bits === 1 ? -1 : 0x5555_5555);
    const log = bits - 1;
    for (let bit = index << log; bit < end << log; bit = (bit | 31) + 1) {
      const solid = (data[solidStart + (bit >> 5)] ^ wordOfAir) >> bit;
      if (solid !== 0) return (bit + 31 - Math.clz32(solid & -solid)) >> log;
    }
    return end;
  }

  moveBlock(page: Int32Array, start: number): void {
    this.data = page;
    this.slotsStart += start - this.blockStart;
    this.solidStart += start - this.blockStart;
    this.blockStart = start;
  }

  /** `value` must differ from the one that is there. */
  replace(index: number, value: number): void {
    if (this.bits === 0) this.#repack(2);
    let slot = this.#findSlot(value);
    if (slot === VACANT) slot = this.#addSlot(value);

    const { data, bits } = this;
    const counts = this.#countsStart;
    const oldSlot = this.slotAt(index);
    data[this.slotsStart + ((index * bits) >> 5)] ^= (oldSlot ^ slot) << (index * bits);
    if (bits >= WIDE && (value === 0 || oldSlot === this.airSlot)) data[this.solidStart + (index >> 5)] ^= 1 << index;
    data[counts + slot]++;
    if (--data[counts + oldSlot] > 0) return;

    data[this.blockStart + oldSlot] = VACANT;
    if (oldSlot === this.airSlot) this.airSlot = VACANT;
    const inUse = --this.#slotsInUse;
    if (inUse === 1) this.fill(value);
    // Shrinking late keeps a value that comes and goes from repacking the cells each time.
    else if (4 * inUse < counts - this.blockStart) this.#repack(inUse);
  }

  fill(value: number): void {
    this.#pool?.remove(this);
    this.#pool = null;
    this.data = NO_DATA;
    this.bits = 0;
    this.blockStart = 0;
    this.slotsStart = 0;
    this.solidStart = 0;
    this.airSlot = value === 0 ? 0 : VACANT;
    this.#slotsInUse = 1;
    this.#uniformValue = value;
  }

  /** Adds the cells that do not hold `value`, of which there must be some, to `found`. */
  findOthers(value: number, found: CellMask): void {
    const slot = this.#findSlot(value);
    if (slot === VACANT) {
      found.addAll();
      return;
    }
    const { data, bits } = this;
    const lowestBits = lowestBitsOf(bits);
    const cellsInWord = 32 / bits;
    const log = 31 - Math.clz32(bits);
    for (let index = 0, word = this.slotsStart; index < this.#length; index += cellsInWord) {
      // Most words hold that slot throughout, or nowhere.
      let others = data[word++] ^ Math.imul(slot, lowestBits);
      for (let step = 1; step < bits; step *= 2) others |= others >>> step;
      others &= lowestBits;
      if (others === lowestBits) found.add(index, -1 >>> -cellsInWord);
      else for (; others !== 0; others &= others - 1) found.add(index + ((31 - Math.clz32(others & -others)) >> log));
    }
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
    const { data, bits, slotsStart, solidStart, airSlot } = this;
    const counts = this.#countsStart;
    const lowestBits = lowestBitsOf(bits);
    for (let run = 0, index = 0; run < count; index = ends[run++]) {
      const slot = slots[run];
      const end = ends[run];
      data[counts + slot] += end - index;
      setBits(data, 32 * slotsStart + index * bits, 32 * slotsStart + end * bits, Math.imul(slot, lowestBits));
      if (bits >= WIDE && slot !== airSlot) setBits(data, 32 * solidStart + index, 32 * solidStart + end, -1);
    }
  }

  #findSlot(value: number): number {
    const { data } = this;
    const start = this.blockStart;
    for (let at = start, end = this.#countsStart; at < end; at++) {
      if (data[at] === value) return at - start;
    }
    return VACANT;
  }

  #addSlot(value: number): number {
    if (this.#findSlot(VACANT) === VACANT) this.#repack(this.#slotsInUse + 1);
    const slot = this.#findSlot(VACANT);
    this.data[this.blockStart + slot] = value;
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
    const capacity = bits <= 4 ? 1 << bits : powerOfTwoFor(room);
    const words = this.#length >> 5;
    const pool = this.#pools.of(2 * capacity + words * (bits >= WIDE ? bits + 1 : bits));
    if (pool !== this.#pool) {
      this.fill(0);
      pool.add(this);
      this.#pool = pool;
    }
    const start = this.blockStart;
    this.data
      .fill(0, start, start + pool.blockSize)
      .fill(VACANT, start, start + capacity)
      .set(palette, start);
    this.slotsStart = start + 2 * capacity;
    this.solidStart = this.slotsStart + (bits >= WIDE ? words * bits : 0);
    this.bits = bits;
    this.airSlot = palette.indexOf(0);
    this.#uniformValue = 0;
    this.#slotsInUse = palette.length;
  }
}

/** Times a slot of this many bits, it repeats the slot all through a word. */
function lowestBitsOf(bits: number): number {
  return (0xffff_ffff / ((1 << bits) - 1)) | 0;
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

/** Number `index` of those of `bits` bits that begin at word `start`. A shift only counts its low five bits. */
export function readBits(data: Int32Array, start: number, bits: number, index: number): number {
  const bit = Math.imul(index, bits);
  return (data[start + (bit >> 5)] >> bit) & ((1 << bits) - 1);
}
