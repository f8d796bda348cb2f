import { Block } from "../../cells/block.js";
import { packChunk } from "../../cells/store/bulk.js";
import type { CellMask } from "../../cells/store/cell-mask.js";
import { Chunk } from "../../cells/store/chunk.js";
import type { ChunkKeeper, ChunkStore } from "../../cells/store/chunk-store.js";
import { ChunkTable } from "../../cells/store/chunk-table.js";
import { Coverage } from "../../cells/store/coverage.js";
import { UNLOADED } from "../../query/constants.js";
import type { Limits } from "../options.js";
import { DirtyChunks } from "./dirty-chunks.js";
import { EvictionQueue } from "./eviction-queue.js";

const span = /* @__PURE__ */ new Block();

/** Which chunks are in memory, wanted, or unsaved, and which goes next. It neither waits nor calls the caller's code. */
export class ResidentSet implements ChunkKeeper {
  readonly store: ChunkStore;
  readonly coverage = new Coverage();
  /** The count of updates. */
  now = 0;
  readonly dirty = new DirtyChunks();
  /** Told of each edit, where there is a storage to save it to. */
  onEdit: ((chunk: Chunk) => void) | undefined;
  readonly #limits: Limits;
  /** Chunks that are held and not resident. Each is empty until it arrives. */
  readonly #awaited = new ChunkTable();
  readonly #queue = new EvictionQueue();

  constructor(store: ChunkStore, limits: Limits) {
    this.store = store;
    this.#limits = limits;
    store.keeper = this;
  }

  get overBudget(): boolean {
    return this.store.bytes > this.#limits.maxBytes || this.store.table.size > this.#limits.maxChunks;
  }

  has(chunk: Chunk): boolean {
    return this.store.table.find(chunk.x, chunk.y, chunk.z) === chunk;
  }

  /** The value of a cell, or `UNLOADED`. It counts as a use of the chunk. */
  use(x: number, y: number, z: number): number {
    const { table, shift } = this.store;
    const chunk = table.find(x >> shift, y >> shift, z >> shift);
    if (chunk === null) return UNLOADED;
    chunk.stamp = this.now;
    return chunk.get(x, y, z);
  }

  /** The chunk at these chunk coordinates, if it is resident or held. */
  find(x: number, y: number, z: number): Chunk | null {
    return this.store.table.find(x, y, z) ?? this.#awaited.find(x, y, z);
  }

  /** Keeps a chunk from going, or if it is not resident from being forgotten, until `release`. */
  hold(x: number, y: number, z: number): Chunk {
    let chunk = this.find(x, y, z);
    if (chunk === null) {
      chunk = new Chunk(x, y, z, this.store);
      this.#awaited.add(chunk);
    }
    chunk.holds++;
    this.#queue.remove(chunk);
    return chunk;
  }

  /** Returns whether the chunk is forgotten: it never arrived, and nothing waits for it. */
  release(chunk: Chunk): boolean {
    if (--chunk.holds > 0) return false;
    if (this.has(chunk)) {
      this.#offerUp(chunk);
      return false;
    }
    this.#awaited.remove(chunk);
    return true;
  }

  /** Makes a held chunk resident. */
  admit(chunk: Chunk, values: Uint16Array): void {
    this.#awaited.remove(chunk);
    packChunk(this.store, chunk, values);
    chunk.stamp = this.now;
    this.store.add(chunk);
    this.coverage.add(chunk.x, chunk.y, chunk.z);
  }

  /** The chunk that the budget should take now, if any. */
  nextToGo(): Chunk | undefined {
    return this.overBudget ? this.#queue.oldest() : undefined;
  }

  mayGo(chunk: Chunk): boolean {
    return chunk.holds === 0 && !this.dirty.has(chunk);
  }

  drop(chunk: Chunk): void {
    this.#queue.remove(chunk);
    this.store.remove(chunk);
    this.coverage.remove(chunk.x, chunk.y, chunk.z);
  }

  changesOf(chunk: Chunk): CellMask | undefined {
    return this.onEdit && this.dirty.changesOf(chunk);
  }

  noteEdit(chunk: Chunk): void {
    chunk.stamp = this.now;
    if (!this.#limits.keepEdits) return;
    this.dirty.add(chunk);
    this.#queue.remove(chunk);
    this.onEdit?.(chunk);
  }

  noteSaved(chunk: Chunk): void {
    this.dirty.endSave(chunk);
    this.#offerUp(chunk);
  }

  /** Stops at the first chunk that is missing, so it costs no more than the resident ones however large `cells` is. */
  checkResident(cells: Block, advice = ""): void {
    this.store.chunksOfCells(cells, span).visit((x, y, z) => {
      if (this.store.table.find(x, y, z) !== null) return;
      throw new Error(`Chunk ${x}_${y}_${z} is not loaded; first load it, or wait until its anchor is ready${advice}.`);
    });
  }

  checkWritable(cells: Block): void {
    this.checkResident(cells);
    this.checkRoomForEdits(span);
  }

  checkRoomForEdits(chunks: Block): void {
    const { maxDirtyBytes } = this.#limits;
    if (this.dirty.bytes <= maxDirtyBytes) return;
    chunks.visit((x, y, z) => {
      if (this.dirty.has(this.find(x, y, z) as Chunk)) return;
      throw new RangeError(
        `Chunk ${x}_${y}_${z} cannot be edited: ${this.dirty.bytes} bytes are unsaved, and maxDirtyBytes is ` +
          `${maxDirtyBytes}. Await flush first.`,
      );
    });
  }

  #offerUp(chunk: Chunk): void {
    if (this.mayGo(chunk)) this.#queue.add(chunk);
  }
}
