import type { Block } from "../cells/block.js";
import { withRoom } from "../internal/arrays.js";

export const NONE = -1;
/** Each node has x, y, z and the next node of its bucket. */
export const CELL_STRIDE = 4;
const NEXT = 3;

/** A node's mark until its links are worked out, and again after an edit nearby. */
export const STALE = 0;

const MIN_CAPACITY = 256;
/** 2^22. A cache with more links than this is dropped between searches. */
const MAX_KEPT_LINKS = 4_194_304;
// x is not spread, so that a row of cells stays together in memory.
const SPREAD_Y = 0x9e3779b1 | 0;
const SPREAD_Z = 0x7feb352d;

/** The cells that searches have met, numbered, with what is known about each. Adding one may replace the arrays. */
export class Nodes {
  /** The nodes in use. */
  size = 0;
  /** The links that each node has room for. */
  readonly degree: number = 0;
  cells = new Int32Array(0);
  links = new Int32Array(0);
  marks = new Uint8Array(0);
  /** Per unit of distance, for entering the cell. */
  costs = new Float64Array(0);

  // The state of the search in progress.
  /** The cost from the start; infinite until reached. */
  spent = new Float64Array(0);
  parents = new Int32Array(0);
  /** 1 while reached and not yet expanded. */
  open = new Uint8Array(0);

  #buckets = new Int32Array(0);
  #free = NONE;
  /** Cells of one column share a bucket in runs of `1 << #runShift`, which speeds up `forget` where floors are few. */
  readonly #runShift: number = 0;

  constructor(degree: number, runShift = 0) {
    this.degree = degree;
    this.#runShift = runShift;
    this.clear();
  }

  clear(): void {
    this.size = 0;
    this.#free = NONE;
    this.#resize(0, MIN_CAPACITY);
  }

  /** Gives the memory back if the cache has grown too large. */
  trim(): void {
    if (this.size * this.degree > MAX_KEPT_LINKS) this.clear();
  }

  /** The node of a cell, which is added if need be. */
  find(x: number, y: number, z: number): number {
    const { cells } = this;
    let node = this.#buckets[this.#bucketOf(x, y, z)];
    while (node !== NONE) {
      const at = node * CELL_STRIDE;
      if (cells[at] === x && cells[at + 1] === y && cells[at + 2] === z) return node;
      node = cells[at + NEXT];
    }
    return this.#add(x, y, z);
  }

  /** Removes the nodes in `changed`, and makes those in `around` stale: all that could link to them or read them. */
  forget(changed: Block, around: Block): void {
    const buckets = this.#buckets;
    const run = 1 << this.#runShift;
    if (around.volume > buckets.length * run) {
      for (let bucket = 0; bucket < buckets.length; bucket++) this.#sift(bucket, changed, around);
    } else {
      for (let z = around.minZ; z < around.maxZ; z++) {
        for (let y = around.minY & -run; y < around.maxY; y += run) {
          for (let x = around.minX; x < around.maxX; x++) this.#sift(this.#bucketOf(x, y, z), changed, around);
        }
      }
    }
    // Starting over is the cheapest way to shrink.
    if (buckets.length > MIN_CAPACITY && 16 * this.size < buckets.length) this.clear();
  }

  #sift(bucket: number, changed: Block, around: Block): void {
    const { cells } = this;
    for (let node = this.#buckets[bucket], previous = NONE; node !== NONE; ) {
      const at = node * CELL_STRIDE;
      const next = cells[at + NEXT];
      if (holds(around, cells, at)) this.marks[node] = STALE;
      if (holds(changed, cells, at)) {
        if (previous === NONE) this.#buckets[bucket] = next;
        else cells[previous * CELL_STRIDE + NEXT] = next;
        cells[at + NEXT] = this.#free;
        this.#free = node;
        this.size--;
      } else {
        previous = node;
      }
      node = next;
    }
  }

  #bucketOf(x: number, y: number, z: number): number {
    const row = Math.imul(y >> this.#runShift, SPREAD_Y) + Math.imul(z, SPREAD_Z);
    return (x + (row >> 7)) & (this.#buckets.length - 1);
  }

  #add(x: number, y: number, z: number): number {
    let node = this.#free;
    if (node === NONE) {
      node = this.size;
      if (node === this.marks.length) this.#resize(node, 2 * node);
    } else {
      this.#free = this.cells[node * CELL_STRIDE + NEXT];
    }
    const { cells } = this;
    cells[node * CELL_STRIDE] = x;
    cells[node * CELL_STRIDE + 1] = y;
    cells[node * CELL_STRIDE + 2] = z;
    this.spent[node] = Infinity;
    this.#file(node);
    this.size++;
    return node;
  }

  #file(node: number): void {
    const { cells } = this;
    const at = node * CELL_STRIDE;
    const bucket = this.#bucketOf(cells[at], cells[at + 1], cells[at + 2]);
    cells[at + NEXT] = this.#buckets[bucket];
    this.#buckets[bucket] = node;
  }

  /** Keeps the first `count` nodes, which must all be in use. */
  #resize(count: number, capacity: number): void {
    for (const name of ["cells", "links", "marks", "costs", "spent", "parents", "open"] as const) {
      const stride = name === "cells" ? CELL_STRIDE : name === "links" ? this.degree : 1;
      this[name] = withRoom(this[name].subarray(0, count * stride), capacity * stride) as never;
    }
    this.#buckets = new Int32Array(capacity).fill(NONE);
    for (let node = 0; node < count; node++) this.#file(node);
  }
}

function holds({ minX, minY, minZ, maxX, maxY, maxZ }: Block, cells: Int32Array, at: number): boolean {
  const x = cells[at];
  const y = cells[at + 1];
  const z = cells[at + 2];
  return x >= minX && x < maxX && y >= minY && y < maxY && z >= minZ && z < maxZ;
}
