import { powerOfTwoFor } from "../../internal/arrays.js";
import { TableEntry } from "./chunk-table.js";
import { hashOf, runs } from "./runs.js";
import type { Allocation, SlabPool, SlabPools } from "./slab-pool.js";
import { bitsFor, lowestBitsOf, prefixXor } from "./slot-bits.js";

/** Marks a free slot of a palette, and the `airSlot` of cells without air. As a value it would be air with a flip. */
const VACANT = -0x1000_0000;
export const NO_DATA = /* @__PURE__ */ new Int32Array(1);
/** Slots of this many bits or more come with a bit for each cell that is not air, so that rays read far less. */
const WIDE = 4;

const scratch: Int32Array[] = [];

/** Room for the values of a chunk, for work that never calls out. */
export function scratchFor(length: number): Int32Array {
  scratch[Math.clz32(length)] ??= new Int32Array(length);
  return scratch[Math.clz32(length)];
}

/**
 * A fixed number of values, each stored as a slot of a palette in as few bits as it takes. Air is 0. The palette is
 * itself a hash table with linear probing, so that an edit need not search all of a large one.
 */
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
  /** For a chunk, whose side is `1 << shift` cells. Here it shares a cache line with the fields above. */
  shift = 0;
  /** No value is more slots than this past the one that it hashes to. */
  #longestProbe = 0;
  #slotsInUse = 1;
  // A `#` field past the fifteenth slot can make V8 turn the object into a hash table.
  private readonly length: number = 0;
  private readonly pools: SlabPools;
  private pool: SlabPool | null = null;
  poolIndex = 0;

  /** Starts as air. Before it is dropped, `fill` must give its block back. */
  constructor(length: number, pools: SlabPools) {
    super();
    this.length = length;
    this.pools = pools;
  }

  /** The cells that are not air. */
  get filled(): number {
    if (this.airSlot === VACANT) return this.length;
    return this.bits === 0 ? 0 : this.length - this.data[this.#countsStart + this.airSlot];
  }

  /** The memory that the cells take, beside this object. */
  get dataBytes(): number {
    return this.pool === null ? 0 : Int32Array.BYTES_PER_ELEMENT * this.pool.blockSize;
  }

  /** The bits that each cell has from `solidStart` on: 0, 1 or 2. */
  get solidBits(): number {
    return this.bits >= WIDE ? 1 : this.bits;
  }

  /** What those bits are for air; negative if there is none. */
  get solidAir(): number {
    return this.bits >= WIDE ? 0 : this.airSlot;
  }

  /** The slots of the palette, in use or not. */
  get capacity(): number {
    return (this.slotsStart - this.blockStart) >> 1;
  }

  get #countsStart(): number {
    return (this.blockStart + this.slotsStart) >> 1;
  }

  valueOfSlot(slot: number): number {
    // One of the two is always 0. A branch would wait for this object to come into the cache, and often be misguessed.
    return this.#uniformValue | this.data[this.blockStart + slot];
  }

  valueAt(index: number): number {
    const { bits } = this;
    const bit = Math.imul(index, bits);
    // A shift only counts its low five bits.
    return this.valueOfSlot((this.data[this.slotsStart + (bit >> 5)] >> bit) & ~(-1 << bits));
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

  /** Gives a cell a value, and returns the one that it had. */
  exchange(index: number, value: number): number {
    const { data, bits, blockStart, slotsStart, airSlot } = this;
    const bit = Math.imul(index, bits);
    const word = data[(slotsStart + (bit >> 5)) | 0];
    const oldSlot = (word >> bit) & ~(-1 << bits);
    const old = this.#uniformValue | data[blockStart + oldSlot];
    if (old === value) return old;
    const slot = value === 0 ? airSlot : this.findSlot(value);
    if (slot === VACANT) return this.#exchangeForNew(index, value);
    const counts = (blockStart + slotsStart) >> 1;
    data[(slotsStart + (bit >> 5)) | 0] = word ^ ((oldSlot ^ slot) << bit);
    if (bits >= WIDE && (value === 0 || old === 0)) data[this.solidStart + (index >> 5)] ^= 1 << index;
    data[counts + slot]++;
    if (--data[counts + oldSlot] === 0) this.#dropSlot(oldSlot, value);
    return old;
  }

  /** Gives a value to the cells from `start`, a multiple of 32, that `marks` has a bit for. Returns those that changed. */
  assign(start: number, marks: number, value: number): number {
    const { data, bits, slotsStart, airSlot } = this;
    const counts = this.#countsStart;
    const slot = this.findSlot(value);
    let changed = 0;
    for (let left = marks; left !== 0; left &= left - 1) {
      const mark = left & -left;
      const index = (start + 31 - Math.clz32(mark)) | 0;
      const bit = Math.imul(index, bits);
      const at = (slotsStart + (bit >> 5)) | 0;
      const oldSlot = (data[at] >> bit) & ~(-1 << bits);
      if (oldSlot === slot) continue;
      if (slot === VACANT || data[counts + oldSlot] === 1) {
        // The palette changes, and may move. The value is new to this cell, or else to none.
        if (this.exchange(index, value) === value) return 0;
        return changed | mark | this.assign(start, left ^ mark, value);
      }
      data[at] ^= (oldSlot ^ slot) << bit;
      if (bits >= WIDE && (slot === airSlot || oldSlot === airSlot)) data[this.solidStart + (start >> 5)] ^= mark;
      data[counts + slot]++;
      data[counts + oldSlot]--;
      changed |= mark;
    }
    return changed;
  }

  #exchangeForNew(index: number, value: number): number {
    if (this.bits === 0 || this.#slotsInUse === this.capacity) this.#repack(this.#slotsInUse + 1);
    this.#addSlot(value);
    return this.exchange(index, value);
  }

  #dropSlot(slot: number, remaining: number): void {
    this.data[this.blockStart + slot] = VACANT;
    if (slot === this.airSlot) this.airSlot = VACANT;
    const inUse = --this.#slotsInUse;
    if (inUse === 1) this.fill(remaining);
    // Shrinking late keeps a value that comes and goes from repacking the cells each time.
    else if (4 * inUse < this.capacity) this.#repack(inUse);
  }

  fill(value: number): void {
    this.pool?.remove(this);
    this.pool = null;
    this.data = NO_DATA;
    this.bits = 0;
    this.blockStart = 0;
    this.slotsStart = 0;
    this.solidStart = 0;
    this.airSlot = value === 0 ? 0 : VACANT;
    this.#slotsInUse = 1;
    this.#uniformValue = value;
  }

  unpack(out: Int32Array): Int32Array {
    const { data, bits, blockStart, airSlot } = this;
    const length = this.length;
    out.fill(this.#uniformValue, 0, length);
    if (bits === 0) return out;
    const mask = (1 << bits) - 1;
    const wordOfAir = Math.imul(airSlot, lowestBitsOf(bits));
    const cellsInWord = (32 / bits) | 0;
    for (let index = 0, at = this.slotsStart; index < length; index += cellsInWord) {
      let word = data[at++];
      if (word === wordOfAir && airSlot !== VACANT) continue;
      for (let cell = 0; cell < cellsInWord; cell++, word >>= bits)
        out[index + cell] = data[blockStart + (word & mask)];
    }
    return out;
  }

  /** Takes all its cells from `values`. Leaves room for at least `room` different ones. */
  pack(values: Int32Array, room = 1): void {
    const length = this.length;
    const { palette, slots, ends, count } = runs.read(values, length);
    const needed = Math.max(palette.length, room);
    if (needed === 1) {
      this.fill(palette[0]);
      return;
    }
    this.#allocate(needed);
    const slotOf = palette.map((value) => this.#addSlot(value));
    const { data, bits, slotsStart, solidStart, airSlot } = this;
    const counts = this.#countsStart;
    // Each run only marks how its first cell differs from the one before, which takes no branch.
    for (let run = 0, index = 0, before = 0, wasSolid = 0; run < count; index = ends[run++]) {
      const slot = slotOf[slots[run]];
      const bit = Math.imul(index, bits);
      const solid = +(slot !== airSlot);
      data[counts + slot] += ends[run] - index;
      data[(slotsStart + (bit >> 5)) | 0] ^= (slot ^ before) << bit;
      if (bits >= WIDE) data[solidStart + (index >> 5)] ^= (solid ^ wasSolid) << index;
      before = slot;
      wasSolid = solid;
    }
    prefixXor(data, slotsStart, (length * bits) >> 5, bits);
    if (bits >= WIDE) prefixXor(data, solidStart, length >> 5, 1);
  }

  /** Negative if the palette lacks the value, or there is none. */
  findSlot(value: number): number {
    if (this.bits === 0) return VACANT;
    const { data, blockStart } = this;
    const capacity = this.capacity;
    for (let at = hashOf(value, capacity), last = at + this.#longestProbe; at <= last; at++) {
      if (data[blockStart + (at & (capacity - 1))] === value) return at & (capacity - 1);
    }
    return VACANT;
  }

  /** There must be room. */
  #addSlot(value: number): number {
    const { data, blockStart } = this;
    const capacity = this.capacity;
    let slot = hashOf(value, capacity);
    let probes = 0;
    for (; data[blockStart + slot] !== VACANT; probes++) slot = (slot + 1) & (capacity - 1);
    data[blockStart + slot] = value;
    this.#longestProbe = Math.max(this.#longestProbe, probes);
    this.#slotsInUse++;
    if (value === 0) this.airSlot = slot;
    return slot;
  }

  #repack(room: number): void {
    if (this.bits === 0) {
      const value = this.#uniformValue;
      this.#allocate(room);
      const slot = this.#addSlot(value);
      this.data[this.#countsStart + slot] = this.length;
      if (slot === 1) this.data.fill(-1, this.slotsStart, this.slotsStart + (this.length >> 5));
    } else {
      this.pack(this.unpack(scratchFor(this.length)), room);
    }
  }

  /** Starts over with an empty palette, and every cell in slot 0. */
  #allocate(room: number): void {
    const bits = bitsFor(room);
    const capacity = bits <= 4 ? 1 << bits : powerOfTwoFor(room);
    const words = this.length >> 5;
    const pool = this.pools.of(2 * capacity + words * (bits >= WIDE ? bits + 1 : bits));
    if (pool !== this.pool) {
      this.fill(0);
      pool.add(this);
      this.pool = pool;
    }
    const start = this.blockStart;
    this.data.fill(0, start, start + pool.blockSize).fill(VACANT, start, start + capacity);
    this.slotsStart = start + 2 * capacity;
    this.solidStart = this.slotsStart + (bits >= WIDE ? words * bits : 0);
    this.bits = bits;
    this.airSlot = VACANT;
    this.#uniformValue = 0;
    this.#slotsInUse = 0;
    this.#longestProbe = 0;
  }
}
