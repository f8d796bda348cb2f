import { Block } from "../../cells/block.js";
import { toCells } from "../../cells/lattice.js";
import type { Chunk } from "../../cells/store/chunk.js";
import type { ChunkStore } from "../../cells/store/chunk-store.js";
import { isPromise } from "../../internal/checks.js";
import type { Archive } from "../storage/archive.js";
import { keyOf } from "../storage/chunk-codec.js";
import type { Steps } from "../storage/steps.js";
import type { VoxelOptions } from "../types.js";

/** 2^19: one for each load in flight at the default chunk size, with room to spare, and two at the largest. */
const MAX_SPARE_VALUES = 524_288;

const block = /* @__PURE__ */ new Block();

/** Where a chunk's values come from: storage, or else the generator. */
export class ChunkSource {
  /** Called whenever the generator returns a promise. */
  onWait: (() => void) | undefined;
  readonly #store: ChunkStore;
  readonly #archive: Archive | undefined;
  readonly #generate: VoxelOptions["generate"];
  /** A new buffer for every load would bring on full collections, which stall a frame. */
  readonly #spares: Uint16Array[] = [];

  constructor(store: ChunkStore, archive: Archive | undefined, generate: VoxelOptions["generate"]) {
    this.#store = store;
    this.#archive = archive;
    this.#generate = generate;
  }

  /** With `afresh` it ignores the chunk's record, but not a storage that could never take the new one. */
  *fetch(chunk: Chunk, afresh: boolean): Steps<Uint16Array> {
    const archive = this.#archive;
    const generate = this.#generate;
    const values = this.#spares.pop()?.fill(0) ?? new Uint16Array(this.#store.chunkVolume);
    if (archive !== undefined && (yield* archive.load(chunk, afresh ? undefined : values))) return values;
    const cells = toCells(this.#store.cellsOfChunk(chunk.x, chunk.y, chunk.z, block), false);
    const outcome = generate?.(cells, values);
    if (isPromise(outcome)) this.onWait?.();
    const result = yield outcome;
    if (values.length === 0) {
      throw new TypeError(
        `generate transferred the values of chunk ${keyOf(chunk)}; copy a worker's result into them.`,
      );
    }
    if (ArrayBuffer.isView(result) && result.buffer !== values.buffer) {
      throw new TypeError(`generate returned an array for chunk ${keyOf(chunk)}; fill the values that it is given.`);
    }
    return values;
  }

  /** Takes back values that have been packed. */
  recycle(values: Uint16Array): void {
    if (this.#spares.length * values.length < MAX_SPARE_VALUES) this.#spares.push(values);
  }
}
