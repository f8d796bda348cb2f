import type { Probe } from "../query/probe.js";
import type { FlatTree } from "./flat-tree.js";
import { offerTriangle } from "./offer-triangle.js";

const CAPACITY = 16;

/** Triangles that wait for the general tests. The likeliest goes first, and its hit often rules out the rest. */
export class Shortlist {
  /** Sorted by their entries, which no hit on them can be nearer than. */
  readonly #triangles = new Int32Array(CAPACITY);
  readonly #entries = new Float64Array(CAPACITY);
  #count = 0;

  clear(): void {
    this.#count = 0;
  }

  /** Adds a triangle whose entry is `probe.entry`. */
  add(probe: Probe, tree: FlatTree, triangle: number): void {
    const triangles = this.#triangles;
    const entries = this.#entries;
    const { entry } = probe;
    let at = this.#count++;
    for (; at > 0 && entry < entries[at - 1]; at--) {
      triangles[at] = triangles[at - 1];
      entries[at] = entries[at - 1];
    }
    triangles[at] = triangle;
    entries[at] = entry;
    if (this.#count === CAPACITY) this.flush(probe, tree);
  }

  /** Offers those that are still within the limit, and empties the list. */
  flush(probe: Probe, tree: FlatTree): void {
    for (let i = 0; i < this.#count && this.#entries[i] <= probe.limit; i++) {
      offerTriangle(probe, tree, this.#triangles[i]);
    }
    this.#count = 0;
  }
}
