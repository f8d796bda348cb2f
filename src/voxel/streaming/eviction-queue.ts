import type { Chunk } from "../../cells/store/chunk.js";

/**
 * The chunks that may go: the oldest stamp first, ties by z, y, then x. It is a binary heap of the stamps that
 * they had when they were placed. A use only raises `chunk.stamp`; the chunk is placed anew if it reaches the top.
 */
export class EvictionQueue {
  readonly #chunks: Chunk[] = [];
  readonly #stamps: number[] = [];

  add(chunk: Chunk): void {
    if (chunk.queuePlace < 0) this.#place(chunk, chunk.stamp, this.#chunks.length);
  }

  remove(chunk: Chunk): void {
    const place = chunk.queuePlace;
    if (place < 0) return;
    chunk.queuePlace = -1;
    const last = this.#chunks.pop() as Chunk;
    const stamp = this.#stamps.pop() as number;
    if (last !== chunk) this.#place(last, stamp, place);
  }

  oldest(): Chunk | undefined {
    const chunks = this.#chunks;
    while (chunks.length > 0 && chunks[0].stamp !== this.#stamps[0]) this.#place(chunks[0], chunks[0].stamp, 0);
    return chunks[0];
  }

  /** Moves a vacant place up or down to where the chunk belongs, and puts it there. */
  #place(chunk: Chunk, stamp: number, vacant: number): void {
    const chunks = this.#chunks;
    const stamps = this.#stamps;
    let place = vacant;
    for (let parent = (place - 1) >> 1; place > 0; place = parent, parent = (parent - 1) >> 1) {
      if (!this.#precedes(chunk, stamp, parent)) break;
      this.#put(chunks[parent], stamps[parent], place);
    }
    for (let child = 2 * place + 1; child < chunks.length; place = child, child = 2 * child + 1) {
      if (child + 1 < chunks.length && this.#precedes(chunks[child + 1], stamps[child + 1], child)) child++;
      if (this.#precedes(chunk, stamp, child)) break;
      this.#put(chunks[child], stamps[child], place);
    }
    this.#put(chunk, stamp, place);
  }

  #precedes(chunk: Chunk, stamp: number, place: number): boolean {
    return (stamp - this.#stamps[place] || byCoordinates(chunk, this.#chunks[place])) < 0;
  }

  #put(chunk: Chunk, stamp: number, place: number): void {
    this.#chunks[place] = chunk;
    this.#stamps[place] = stamp;
    chunk.queuePlace = place;
  }
}

export function byCoordinates(a: Chunk, b: Chunk): number {
  return a.z - b.z || a.y - b.y || a.x - b.x;
}
