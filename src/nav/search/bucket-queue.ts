import { ensureCapacity } from "../../internal/arrays.js";

/** What `take` returns from an empty queue. */
export const EMPTY = -1;

const RING = 1024;

/**
 * Dial's bucket queue. Nodes come out in the order of their keys' whole parts, and newest first among those, which
 * carries a search straight across open ground. Buckets are not sorted, so a search must expand a node again if it
 * finds a cheaper way to it, and can only be sure of what lies below `floor`. Keys past the ring wait in a binary heap.
 */
export class BucketQueue {
  /** The key for the next `add`. As an argument, V8 would allocate for it wherever it does not inline that. */
  key = 0.5;
  /** Where the current bucket begins. A lower key joins that bucket. */
  floor = 0.5;

  #cursor = 0;
  #inRing = 0;
  /** Entries are linked by their place in `#entries`, where each has its next and its node. 0 ends a list. */
  readonly #heads = new Int32Array(RING);
  #entries = new Int32Array(512);
  #used = 2;
  #free = 0;

  /** Each key, then its node. */
  #heap = new Float64Array(16);
  #heapEnd = 0;

  /** Empties it, ready for keys from `floor` up. */
  reset(floor: number): void {
    if (this.#inRing > 0) this.#heads.fill(0);
    this.#inRing = this.#heapEnd = this.#free = 0;
    this.#used = 2;
    this.floor = floor;
  }

  /** Keeps what waits, but is ready for keys from `floor` up again. */
  rewind(floor: number): void {
    if (floor >= this.floor) return;
    const entries = this.#entries;
    for (let ahead = 0; this.#inRing > 0; ahead++) {
      const bucket = (this.#cursor + ahead) & (RING - 1);
      this.key = this.floor + ahead;
      for (let entry = this.#heads[bucket]; entry !== 0; entry = entries[entry], this.#inRing--) {
        this.#defer(entries[entry + 1]);
      }
      this.#heads[bucket] = 0;
    }
    this.#used = 2;
    this.#free = 0;
    // The heap is only drawn on when the bucket changes.
    this.floor = floor - 1;
  }

  add(node: number): void {
    const ahead = this.key - this.floor;
    if (ahead < RING) this.#link(node, (this.#cursor + (ahead > 0 ? ahead | 0 : 0)) & (RING - 1));
    else this.#defer(node);
  }

  /** A node of the lowest bucket, or `EMPTY`. One that was added twice comes out twice. */
  take(): number {
    const heads = this.#heads;
    if (heads[this.#cursor] === 0 && !this.#advance()) return EMPTY;
    const entries = this.#entries;
    const entry = heads[this.#cursor];
    heads[this.#cursor] = entries[entry];
    entries[entry] = this.#free;
    this.#free = entry;
    this.#inRing--;
    return entries[entry + 1];
  }

  #link(node: number, bucket: number): void {
    const entry = this.#free || this.#newEntry();
    const entries = this.#entries;
    this.#free = entries[entry];
    entries[entry] = this.#heads[bucket];
    entries[entry + 1] = node;
    this.#heads[bucket] = entry;
    this.#inRing++;
  }

  #newEntry(): number {
    const entry = this.#used;
    this.#used += 2;
    this.#entries = ensureCapacity(this.#entries, this.#used);
    this.#entries[entry] = 0;
    return entry;
  }

  /** Moves on to the next bucket that holds a node. False if there is none. */
  #advance(): boolean {
    const heap = this.#heap;
    while (this.#heads[this.#cursor] === 0) {
      if (this.#inRing > 0) {
        this.#cursor = (this.#cursor + 1) & (RING - 1);
        this.floor++;
      } else if (this.#heapEnd > 0) {
        this.floor = heap[0];
      } else {
        return false;
      }
      while (this.#heapEnd > 0 && heap[0] <= this.floor + 1) this.#link(this.#popHeap(), this.#cursor);
    }
    return true;
  }

  #defer(node: number): void {
    const { key } = this;
    let hole = this.#heapEnd;
    this.#heapEnd += 2;
    this.#heap = ensureCapacity(this.#heap, this.#heapEnd);
    const heap = this.#heap;
    for (let parent = ((hole - 2) >> 2) << 1; hole > 0 && heap[parent] > key; parent = ((hole - 2) >> 2) << 1) {
      heap[hole] = heap[parent];
      heap[hole + 1] = heap[parent + 1];
      hole = parent;
    }
    heap[hole] = key;
    heap[hole + 1] = node;
  }

  #popHeap(): number {
    const heap = this.#heap;
    const node = heap[1] | 0;
    this.#heapEnd -= 2;
    const last = this.#heapEnd;
    let hole = 0;
    for (let child = 2; child < last; child = 2 * hole + 2) {
      if (heap[child + 2] < heap[child]) child += 2;
      if (heap[child] >= heap[last]) break;
      heap[hole] = heap[child];
      heap[hole + 1] = heap[child + 1];
      hole = child;
    }
    heap[hole] = heap[last];
    heap[hole + 1] = heap[last + 1];
    return node;
  }
}
