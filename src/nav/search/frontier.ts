import { ensureCapacity } from "../../internal/arrays.js";
import { NONE } from "./node-table.js";

/** Totals within this factor are equal but for rounding. */
export const TIE_FACTOR = 1 + 1e-12;

const BUCKETS = 512;
/** 2^29. Higher keys all go through the heap, so that the cursor stays a small integer. */
const MAX_CURSOR = 536_870_912;
const MIN_ENTRIES = 256;
const MAX_KEPT_ENTRIES = 262_144;

/**
 * The open list of A*: a monotone priority queue, for keys that never fall below the last one taken. Entries wait
 * unsorted in a ring of buckets, one for each whole key (Dial's bucket queue), until their turn comes to be sorted in a
 * binary heap, which so stays tiny. Ties with the last key taken skip both and come out newest first, which carries a
 * search straight across open ground.
 */
export class Frontier {
  /** The entries added since `clear`, taken or not. */
  count = 0;
  /** The key for the next `add`. As an argument, V8 would allocate for it wherever it does not inline that. */
  key = 0.5;
  /** The node of each entry. */
  nodes = new Int32Array(MIN_ENTRIES);
  #keys = new Float64Array(MIN_ENTRIES);
  #next = new Int32Array(MIN_ENTRIES);

  #ties = NONE;
  #tiedKey = -0.5;
  #heap = new Int32Array(MIN_ENTRIES);
  #heapSize = 0;
  readonly #buckets = new Int32Array(BUCKETS).fill(NONE);
  #inBuckets = 0;
  /** The whole key whose bucket was last emptied into the heap. */
  #cursor = -BUCKETS;

  clear(): void {
    if (this.#inBuckets > 0) this.#buckets.fill(NONE);
    this.count = this.#heapSize = this.#inBuckets = 0;
    this.#ties = NONE;
    this.#tiedKey = -0.5;
    this.#cursor = -BUCKETS;
    if (this.nodes.length > MAX_KEPT_ENTRIES) this.#resize(MIN_ENTRIES);
  }

  add(node: number): void {
    const { key } = this;
    const entry = this.count++;
    if (entry === this.nodes.length) this.#resize(2 * entry);
    this.nodes[entry] = node;
    this.#keys[entry] = key;
    if (key <= this.#tiedKey) {
      this.#next[entry] = this.#ties;
      this.#ties = entry;
    } else if (key >= this.#cursor + 1 && key < this.#cursor + BUCKETS) {
      const bucket = key & (BUCKETS - 1);
      this.#next[entry] = this.#buckets[bucket];
      this.#buckets[bucket] = entry;
      this.#inBuckets++;
    } else {
      this.#siftUp(entry, this.#heapSize++);
    }
  }

  /** The node with the least key among those that are `open`, or `NONE`. */
  take(open: Uint8Array): number {
    const { nodes } = this;
    for (;;) {
      let entry = this.#ties;
      if (entry !== NONE) {
        this.#ties = this.#next[entry];
      } else {
        this.#fillHeap(open);
        if (this.#heapSize === 0) return NONE;
        entry = this.#popHeap();
        const key = this.#keys[entry];
        this.#tiedKey = key * TIE_FACTOR;
        if (this.#inBuckets === 0) this.#cursor = Math.min(key, MAX_CURSOR) | 0;
      }
      if (open[nodes[entry]] === 1) return nodes[entry];
    }
  }

  /** Empties buckets into the heap until its top is the least of all. */
  #fillHeap(open: Uint8Array): void {
    const buckets = this.#buckets;
    while (this.#inBuckets > 0 && (this.#heapSize === 0 || this.#keys[this.#heap[0]] >= this.#cursor + 1)) {
      const bucket = ++this.#cursor & (BUCKETS - 1);
      for (let entry = buckets[bucket]; entry !== NONE; entry = this.#next[entry]) {
        this.#inBuckets--;
        if (open[this.nodes[entry]] === 1) this.#siftUp(entry, this.#heapSize++);
      }
      buckets[bucket] = NONE;
    }
  }

  #siftUp(entry: number, hole: number): void {
    const heap = this.#heap;
    const keys = this.#keys;
    const key = keys[entry];
    for (let parent = (hole - 1) >> 1; hole > 0 && keys[heap[parent]] > key; parent = (hole - 1) >> 1) {
      heap[hole] = heap[parent];
      hole = parent;
    }
    heap[hole] = entry;
  }

  #popHeap(): number {
    const heap = this.#heap;
    const keys = this.#keys;
    const top = heap[0];
    const size = --this.#heapSize;
    let hole = 0;
    for (let child = 1; child < size; child = 2 * hole + 1) {
      child += +(keys[heap[child + 1]] < keys[heap[child]]);
      heap[hole] = heap[child];
      hole = child;
    }
    if (hole < size) this.#siftUp(heap[size], hole);
    return top;
  }

  #resize(length: number): void {
    const kept = this.count;
    this.nodes = ensureCapacity(this.nodes.subarray(0, kept), length);
    this.#keys = ensureCapacity(this.#keys.subarray(0, kept), length);
    this.#next = ensureCapacity(this.#next.subarray(0, kept), length);
    this.#heap = ensureCapacity(this.#heap.subarray(0, kept), length);
  }
}
