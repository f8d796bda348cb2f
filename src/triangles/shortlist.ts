import type { Search } from "../query/search/search.js";
import { BATCH } from "./batch.js";
import { offerTriangle } from "./offer-triangle.js";

/** Triangles of a batch that wait for the general tests. The likeliest goes first, and often rules out the rest. */
export class Shortlist {
  /** Sorted by their entries, which no hit on them can be nearer than. Below 0, that is the most depth at the start. */
  readonly #places = new Int32Array(BATCH);
  readonly #entries = new Float64Array(BATCH);
  #count = 0;

  clear(): void {
    this.#count = 0;
  }

  /** Adds a triangle whose entry is `search.entry`. */
  add({ entry }: Search, place: number): void {
    const places = this.#places;
    const entries = this.#entries;
    let at = this.#count++;
    for (; at > 0 && entry < entries[at - 1]; at--) {
      places[at] = places[at - 1];
      entries[at] = entries[at - 1];
    }
    places[at] = place;
    entries[at] = entry;
  }

  /** Offers those that are still within the limit, and empties the list. */
  flush(search: Search): void {
    for (let i = 0; i < this.#count; i++) {
      if (this.#entries[i] > (search.deepest > 0 ? -search.deepest : search.limit)) break;
      offerTriangle(search, this.#places[i]);
    }
    this.#count = 0;
  }
}
