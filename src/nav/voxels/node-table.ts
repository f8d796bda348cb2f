import type { Block } from "../../cells/block.js";
import { ensureCapacity } from "../../internal/arrays.js";

export const NONE = -1;

/** A link is a node with a move in the bits below it, or `NONE`. */
export const MOVE_BITS = 8;
export const MOVE_MASK = 255;
/** 2^23, which is what a link can name. */
export const MAX_NODES = 8_388_608;

/** A node's mark until its links are worked out, and again after an edit nearby. */
export const STALE = 0;
// The bits of any other mark.
export const LINKED = 1;
/** What is not loaded may hold more ways out. */
export const OUT_TO_UNLOADED = 2;
/** The ways in are worked out too. */
export const SOURCED = 4;
export const IN_FROM_UNLOADED = 8;

// A node is one record, so that visiting it takes one trip to memory. It begins with two `numbers`:
/** Its y as a place, which for a walker is the true height of the floor. */
export const FLOOR = 0;
/** Per unit of distance, for entering the cell. */
export const CELL_COST = 1;
// The rest are `words`:
export const X = 4;
export const Y = 5;
export const Z = 6;
/** A bit for each link that can be taken the other way too. */
export const TWO_WAY = 7;
export const LINKS = 8;

export const MIN_CAPACITY = 256;
// x is not spread, so that a row of cells stays together in memory.
const SPREAD_Y = 0x9e3779b1 | 0;
const SPREAD_Z = 0x7feb352d;

/** The cells that searches have met, in a hash table with separate chaining. Adding one may replace the arrays. */
export class NodeTable {
  /** The nodes in use. */
  size = 0;
  /** The words in a record, which begins at `node * stride`, or at half that in `numbers`. */
  readonly stride: number = 0;
  words = new Int32Array(0);
  numbers = new Float64Array(0);
  marks = new Uint8Array(0);

  #buckets = new Int32Array(0);
  /** The next node of the same bucket, or the next free one. */
  #next = new Int32Array(0);
  #free = NONE;
  /** Cells of one column share a bucket in runs of `1 << #runShift`, which speeds up `invalidate` where floors are few. */
  readonly #runShift: number = 0;

  /** Each node has room for an even number of `links`. */
  constructor(links: number, runShift = 0) {
    this.stride = LINKS + links;
    this.#runShift = runShift;
    this.clear();
  }

  word(node: number, field: number): number {
    return this.words[Math.imul(node, this.stride) + field];
  }

  number(node: number, field: number): number {
    return this.numbers[(Math.imul(node, this.stride) >> 1) + field];
  }

  /** Above the number of every node. */
  get capacity(): number {
    return this.marks.length;
  }

  clear(): void {
    this.size = 0;
    this.#free = NONE;
    this.#resize(0, MIN_CAPACITY);
  }

  /** The node of a cell, or `NONE`. */
  find(x: number, y: number, z: number): number {
    const { words, stride } = this;
    for (let node = this.#buckets[this.#bucketOf(x, y, z)]; node !== NONE; node = this.#next[node]) {
      const at = node * stride;
      if (words[at + X] === x && words[at + Y] === y && words[at + Z] === z) return node;
    }
    return NONE;
  }

  /** The same, but adds it if need be. */
  take(x: number, y: number, z: number): number {
    const node = this.find(x, y, z);
    return node === NONE ? this.#add(x, y, z) : node;
  }

  /** Removes the nodes in `changed`, and makes those in `around` stale: all that could link to them or read them. */
  invalidate(changed: Block, around: Block, onStale: (node: number) => void): void {
    const buckets = this.#buckets;
    const run = 1 << this.#runShift;
    if (around.volume > buckets.length * run) {
      for (let bucket = 0; bucket < buckets.length; bucket++) this.#invalidateBucket(bucket, changed, around, onStale);
    } else {
      for (let z = around.minZ; z < around.maxZ; z++) {
        for (let y = around.minY & -run; y < around.maxY; y += run) {
          for (let x = around.minX; x < around.maxX; x++)
            this.#invalidateBucket(this.#bucketOf(x, y, z), changed, around, onStale);
        }
      }
    }
  }

  #invalidateBucket(bucket: number, changed: Block, around: Block, onStale: (node: number) => void): void {
    const nexts = this.#next;
    for (let node = this.#buckets[bucket], previous = NONE; node !== NONE; ) {
      const next = nexts[node];
      const isNear = this.#isIn(around, node);
      if (isNear) {
        this.marks[node] = STALE;
        onStale(node);
      }
      if (isNear && this.#isIn(changed, node)) {
        if (previous === NONE) this.#buckets[bucket] = next;
        else nexts[previous] = next;
        nexts[node] = this.#free;
        this.#free = node;
        this.size--;
      } else {
        previous = node;
      }
      node = next;
    }
  }

  #isIn(block: Block, node: number): boolean {
    return block.has(this.word(node, X), this.word(node, Y), this.word(node, Z));
  }

  #bucketOf(x: number, y: number, z: number): number {
    const row = Math.imul(y >> this.#runShift, SPREAD_Y) + Math.imul(z, SPREAD_Z);
    return (x + (row >> 7)) & (this.#buckets.length - 1);
  }

  #add(x: number, y: number, z: number): number {
    let node = this.#free;
    if (node === NONE) {
      node = this.size;
      if (node === MAX_NODES)
        throw new RangeError(`A pathfinder holds at most ${MAX_NODES} cells; lower maxCost or area.`);
      if (node === this.marks.length) this.#resize(node, 2 * node);
    } else {
      this.#free = this.#next[node];
    }
    const { words, stride } = this;
    words[node * stride + X] = x;
    words[node * stride + Y] = y;
    words[node * stride + Z] = z;
    this.#insert(node);
    this.size++;
    return node;
  }

  #insert(node: number): void {
    const bucket = this.#bucketOf(this.word(node, X), this.word(node, Y), this.word(node, Z));
    this.#next[node] = this.#buckets[bucket];
    this.#buckets[bucket] = node;
  }

  /** Keeps the first `count` nodes, which must all be in use. */
  #resize(count: number, capacity: number): void {
    this.words = ensureCapacity(this.words.subarray(0, count * this.stride), capacity * this.stride);
    this.numbers = new Float64Array(this.words.buffer);
    this.marks = ensureCapacity(this.marks.subarray(0, count), capacity);
    this.#next = new Int32Array(capacity);
    this.#buckets = new Int32Array(capacity).fill(NONE);
    for (let node = 0; node < count; node++) this.#insert(node);
  }
}
