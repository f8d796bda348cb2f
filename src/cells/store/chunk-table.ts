import type { Block } from "../block.js";
import type { Chunk } from "./chunk.js";

const MIN_BUCKETS = 16;
// Odd multipliers whose ratios are far from simple fractions, so that a block of chunks spreads evenly.
const SPREAD_X = 0xd1b54a33 | 0;
const SPREAD_Y = 0xabc98389 | 0;
const SPREAD_Z = 0x8cb92ba7 | 0;

/** What the table knows of a chunk. As its base class, this shares a cache line with where the cells are. */
export class TableEntry {
  // In chunks, not cells.
  x = 0;
  y = 0;
  z = 0;
  /** The next chunk in its bucket. */
  next: Chunk | null = null;
}

/** Finds chunks by their coordinates. A `Map` would need a string for a key this wide. */
export class ChunkTable {
  size = 0;
  #buckets: (Chunk | null)[] = [];
  /** Leaves as many of a hash's top bits as it takes to name a bucket. */
  #hashShift = 0;

  constructor() {
    this.#resize(MIN_BUCKETS);
  }

  find(x: number, y: number, z: number): Chunk | null {
    let chunk = this.#buckets[this.#bucketOf(x, y, z)];
    while (chunk !== null && (chunk.x !== x || chunk.y !== y || chunk.z !== z)) chunk = chunk.next;
    return chunk;
  }

  add(chunk: Chunk): void {
    this.#link(chunk);
    if (2 * ++this.size > this.#buckets.length) this.#resize(2 * this.#buckets.length);
  }

  remove(chunk: Chunk): void {
    const buckets = this.#buckets;
    const bucket = this.#bucketOf(chunk.x, chunk.y, chunk.z);
    if (buckets[bucket] === chunk) buckets[bucket] = chunk.next;
    for (let other = buckets[bucket]; other !== null; other = other.next) {
      if (other.next === chunk) other.next = chunk.next;
    }
    chunk.next = null;
    if (16 * --this.size < buckets.length && buckets.length > MIN_BUCKETS) this.#resize(buckets.length >> 1);
  }

  /** The chunks in a block of chunk coordinates, at a cost that follows the smaller of the block and the table. */
  list(block: Block): Chunk[] {
    const found: Chunk[] = [];
    if (block.volume <= this.size) {
      block.visit((x, y, z) => {
        const chunk = this.find(x, y, z);
        if (chunk !== null) found.push(chunk);
      });
      return found;
    }
    for (let chunk of this.#buckets) {
      for (; chunk !== null; chunk = chunk.next) if (block.has(chunk.x, chunk.y, chunk.z)) found.push(chunk);
    }
    return found;
  }

  #bucketOf(x: number, y: number, z: number): number {
    return (Math.imul(x, SPREAD_X) + Math.imul(y, SPREAD_Y) + Math.imul(z, SPREAD_Z)) >>> this.#hashShift;
  }

  #link(chunk: Chunk): void {
    const bucket = this.#bucketOf(chunk.x, chunk.y, chunk.z);
    chunk.next = this.#buckets[bucket];
    this.#buckets[bucket] = chunk;
  }

  #resize(length: number): void {
    const old = this.#buckets;
    this.#buckets = new Array(length).fill(null);
    this.#hashShift = Math.clz32(length - 1);
    for (let chunk of old) {
      while (chunk !== null) {
        const { next } = chunk;
        this.#link(chunk);
        chunk = next;
      }
    }
  }
}
