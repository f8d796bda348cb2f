import type { Chunk } from "../../../cells/store/chunk.js";
import type { ChunkStore } from "../../../cells/store/chunk-store.js";
import { UNLOADED } from "../../../query/constants.js";

/** No chunk has this coordinate. */
const NOWHERE = -1_073_741_824;

/** Reads cells that lie near one another. It does not count as a use of their chunks. */
export class CellReader {
  readonly #store: ChunkStore;
  #chunk: Chunk | null = null;
  #x = NOWHERE;
  #y = 0;
  #z = 0;

  constructor(store: ChunkStore) {
    this.#store = store;
  }

  /** Must follow every change to the store. */
  invalidate(): void {
    this.#chunk = null;
    this.#x = NOWHERE;
  }

  get(x: number, y: number, z: number): number {
    const store = this.#store;
    const { shift } = store;
    if (((x >> shift) ^ this.#x) | ((y >> shift) ^ this.#y) | ((z >> shift) ^ this.#z)) {
      this.#x = x >> shift;
      this.#y = y >> shift;
      this.#z = z >> shift;
      this.#chunk = store.table.find(this.#x, this.#y, this.#z);
    }
    if (this.#chunk !== null) return this.#chunk.get(x, y, z);
    return store.keeper === null ? 0 : UNLOADED;
  }
}
