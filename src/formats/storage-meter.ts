import type { ChunkStore } from "../cells/store/chunk-store.js";
import type { Budget } from "./budget.js";
import type { Place } from "./files/place.js";

/** Chains of this length come by chance, and are in the price of a cell. */
const SHORT_CHAIN = 8;
/** An edit looks its chunk up several times, and misses the cache at each link. */
const STEPS_PER_LINK = 8;

/**
 * Charges a budget for the edits of one grid. What cells cost depends on how they are scattered and how many values
 * meet in a chunk, which only storing them shows. One edit touches one chunk, so it overdraws by little.
 */
export class StorageMeter {
  readonly #store: ChunkStore;
  readonly #budget: Budget;
  #bytes = 0;
  #peakBytes = 0;
  #chunkCount = 0;
  /** A file can place its chunks so that they share a bucket of the table, which every edit then walks. */
  #longestChain = 0;

  constructor({ field }: { field: { store: ChunkStore } }, budget: Budget) {
    this.#store = field.store;
    this.#budget = budget;
  }

  /** Pays for an edit that was just made at this cell. One that is not `bulk` packs its chunk only to resize it. */
  pay(x: number, y: number, z: number, place: Place, bulk = false): void {
    const budget = this.#budget;
    const { bytes, table, shift, chunkVolume } = this.#store;
    if (this.#longestChain > SHORT_CHAIN) budget.spend("step", STEPS_PER_LINK * this.#longestChain, place);
    if (bytes === this.#bytes && !bulk) return;

    const chunk = table.find(x >> shift, y >> shift, z >> shift);
    const isNew = table.size > this.#chunkCount;
    if (bulk || !isNew) budget.spend("packedCell", chunkVolume, place);
    budget.spend("step", 2 * (chunk?.bytes ?? 0), place);
    budget.spend("byte", Math.max(0, bytes - this.#peakBytes), place);
    let chain = 0;
    for (let link = chunk; link !== null; link = link.next) chain++;
    this.#longestChain = Math.max(this.#longestChain, chain);
    this.#chunkCount = table.size;
    this.#bytes = bytes;
    this.#peakBytes = Math.max(this.#peakBytes, bytes);
  }
}
