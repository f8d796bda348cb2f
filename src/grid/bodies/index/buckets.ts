import { NO_INTEGERS, NO_REALS } from "../../../internal/arrays.js";
import { copyBox } from "../body-boxes.js";
import type { BoxList, Entries } from "../box-list.js";
import type { Runs } from "./runs.js";

/** No entry, or the slot of an entry that its body has left. */
export const NONE = -1;

/** There is room for one stray to this many sorted entries, and a few more. */
const ENTRIES_PER_STRAY = 4;
const SPARE_STRAYS = 16;
/** Sorting a body again costs about as much as this many visits to strays. */
const VISITS_PER_SORT = 8;

/**
 * Copies of the boxes, sorted into buckets so that neighbours lie together in memory. A box that changes bucket
 * between sorts leaves a hole, which no test passes, and joins the new bucket's chain of strays.
 */
export class Buckets implements Entries {
  readonly list: BoxList;

  /** By slot. The owner fills this between `reserve` and `tally`. */
  keyOf = NO_INTEGERS;
  #entryOf = NO_INTEGERS;

  // By entry: the sorted ones, then the strays.
  boxes = NO_REALS;
  slots = NO_INTEGERS;
  ids = NO_INTEGERS;
  #sorted = 0;
  #end = 0;
  hasHoles = false;

  /** A bucket's sorted entries run from its start to the next one's. */
  starts = NO_INTEGERS;
  #bucketCount = 0;
  #firstStrays = NO_INTEGERS;
  #nextStrays = NO_INTEGERS;
  #strayVisits = 0;

  constructor(list: BoxList) {
    this.list = list;
  }

  get hasStrays(): boolean {
    return this.#end > this.#sorted;
  }

  /** Whether strays have cost queries as much as a new sort would. */
  get worn(): boolean {
    return this.#strayVisits > VISITS_PER_SORT * (this.#sorted + SPARE_STRAYS);
  }

  /** Makes room for the list as it is now. */
  reserve(): void {
    const { count, dimensions } = this.list;
    const strays = Math.floor(count / ENTRIES_PER_STRAY) + SPARE_STRAYS;
    if (count + strays / 2 <= this.slots.length) return;
    const capacity = count + strays;
    this.keyOf = new Int32Array(capacity);
    this.#entryOf = new Int32Array(capacity);
    this.boxes = new Float64Array(capacity * 2 * dimensions);
    this.slots = new Int32Array(capacity);
    this.ids = new Int32Array(capacity);
  }

  /** Counts the boxes of each bucket, into `starts`. Returns the `crowding` of them all. */
  tally(bucketCount: number): number {
    if (this.starts.length <= bucketCount) this.starts = new Int32Array(bucketCount + (bucketCount >> 3) + 1);
    else this.starts.fill(0, 0, bucketCount + 1);
    this.#bucketCount = bucketCount;
    const { starts, keyOf } = this;
    const { count } = this.list;
    let meetings = 0;
    for (let slot = 0; slot < count; slot++) meetings += starts[keyOf[slot]]++;
    return ((2 * meetings) / count) | 0;
  }

  /** After `tally`: with how many others the average box of these buckets shares its own, rounded down. */
  crowding(from: number, to: number): number {
    const { starts } = this;
    let boxes = 0;
    let meetings = 0;
    for (let bucket = from; bucket < to; bucket++) {
      boxes += starts[bucket];
      meetings += starts[bucket] * (starts[bucket] - 1);
    }
    return (meetings / boxes) | 0;
  }

  /** After `tally`: makes the entries. */
  sort(): void {
    const { count, dimensions, boxes, ids } = this.list;
    // Each pass jumps about in one array only, which then stays in the cache.
    accumulate(this.starts, this.#bucketCount);
    place(this.keyOf, this.starts, this.#entryOf, count);
    invert(this.#entryOf, this.slots, count);
    if (this.list.idsAreSlots) this.ids.set(this.slots);
    else pick(ids, this.slots, this.ids, count);
    scatterBoxes(boxes, this.#entryOf, this.boxes, count, 2 * dimensions);
    this.#entryOf.fill(NONE, count);
    this.#sorted = count;
    this.#end = count;
    this.hasHoles = false;
    this.#strayVisits = 0;
  }

  /** Brings the slot's entry up to date, in bucket `key`. False if there is no room. */
  refile(slot: number, key: number): boolean {
    if (slot >= this.#entryOf.length) return false;
    let entry = this.#entryOf[slot];
    if (entry === NONE || this.keyOf[slot] !== key) {
      if (this.#end === this.slots.length) return false;
      this.vacate(slot);
      entry = this.#addStray(key);
      this.slots[entry] = slot;
      this.#entryOf[slot] = entry;
      this.keyOf[slot] = key;
    }
    const { boxes, ids, dimensions } = this.list;
    copyBox(boxes, slot, this.boxes, entry, 2 * dimensions);
    this.ids[entry] = ids[slot];
    return true;
  }

  vacate(slot: number): void {
    if (slot >= this.#entryOf.length || this.#entryOf[slot] === NONE) return;
    const entry = this.#entryOf[slot];
    this.boxes[entry * 2 * this.list.dimensions] = Number.NaN;
    this.slots[entry] = NONE;
    this.hasHoles = true;
    this.#entryOf[slot] = NONE;
  }

  /** Adds the entries of these buckets to `runs`. */
  addRuns(from: number, to: number, runs: Runs): void {
    runs.add(this.starts[from], this.starts[to]);
    if (this.hasStrays) this.#addStrayRuns(from, to, runs);
  }

  #addStrayRuns(from: number, to: number, runs: Runs): void {
    const firstStrays = this.#firstStrays;
    for (let bucket = from; bucket < to; bucket++) {
      for (let entry = firstStrays[bucket]; entry !== NONE; entry = this.#nextStrays[entry - this.#sorted]) {
        this.#strayVisits++;
        runs.add(entry, entry + 1);
      }
    }
  }

  #addStray(key: number): number {
    if (!this.hasStrays) this.#startChains();
    const entry = this.#end++;
    this.#nextStrays[entry - this.#sorted] = this.#firstStrays[key];
    this.#firstStrays[key] = entry;
    return entry;
  }

  /** Put off until the first stray, since worlds in which everything moves never have one. */
  #startChains(): void {
    const room = this.slots.length - this.#sorted;
    if (this.#nextStrays.length < room) this.#nextStrays = new Int32Array(room + (room >> 1));
    if (this.#firstStrays.length < this.#bucketCount) this.#firstStrays = new Int32Array(this.starts.length);
    this.#firstStrays.fill(NONE, 0, this.#bucketCount);
  }
}

/** Turns the count of each bucket into its end. */
function accumulate(starts: Int32Array, bucketCount: number): void {
  for (let bucket = 0, end = 0; bucket <= bucketCount; bucket++) {
    end = (end + starts[bucket]) | 0;
    starts[bucket] = end;
  }
}

/** Fills each bucket from its end, which leaves its start. */
function place(keyOf: Int32Array, starts: Int32Array, entryOf: Int32Array, count: number): void {
  for (let slot = count - 1; slot >= 0; slot--) entryOf[slot] = --starts[keyOf[slot]];
}

function invert(entryOf: Int32Array, slots: Int32Array, count: number): void {
  for (let slot = 0; slot < count; slot++) slots[entryOf[slot]] = slot;
}

function pick(values: Int32Array, slots: Int32Array, out: Int32Array, count: number): void {
  for (let entry = 0; entry < count; entry++) out[entry] = values[slots[entry]];
}

function scatterBoxes(
  boxes: Float64Array,
  entryOf: Int32Array,
  out: Float64Array,
  count: number,
  stride: number,
): void {
  for (let slot = 0; slot < count; slot++) copyBox(boxes, slot, out, entryOf[slot], stride);
}
