import { Block } from "../../cells/block.js";
import type { CellField } from "../../cells/cell-field.js";
import { packChunk } from "../../cells/store/bulk.js";
import type { Chunk } from "../../cells/store/chunk.js";
import type { Listeners } from "../../internal/events.js";
import type { Cells } from "../../query/types.js";
import { cellsOf } from "../cells-of.js";
import type { Limits } from "../options.js";
import { Archive } from "../storage/archive.js";
import type { Steps } from "../storage/steps.js";
import type { Signal, VoxelOptions } from "../types.js";
import { type AnchorHost, type ChunkAnchor, nearestMissing } from "./anchors.js";
import { ChunkSource } from "./chunk-source.js";
import { byCoordinates } from "./eviction-queue.js";
import { ResidentSet } from "./resident-set.js";
import { Saver } from "./saver.js";
import type { StoreEvents } from "./store-events.js";
import { type Failures, Transfers } from "./transfers.js";

const MAX_LOADS = 64;

/**
 * Brings chunks into memory and takes them out. It trusts its arguments, and its blocks are in chunks.
 * Each method that returns a promise waits before it moves a chunk, so a listener or generator may call it.
 */
export class Residency implements AnchorHost {
  readonly chunks: ResidentSet;
  readonly waiting = new Set<ChunkAnchor>();
  readonly loads: Transfers<Uint16Array>;
  readonly saver: Saver | undefined;
  arrivals = 0;
  evictions = 0;
  readonly #field: CellField;
  readonly #events: StoreEvents;
  readonly #resets: Transfers<Uint16Array>;
  /** What finished calls of `load` still hold. */
  readonly #kept = new Set<Chunk>();
  #updating = false;

  constructor(field: CellField, events: StoreEvents, limits: Limits, { storage, generate }: VoxelOptions) {
    const chunks = new ResidentSet(field.store, limits);
    this.chunks = chunks;
    this.#field = field;
    this.#events = events;
    const archive = storage && new Archive(storage, 1 << field.store.shift);
    const source = new ChunkSource(field.store, archive, generate);
    this.saver = archive && new Saver(chunks, archive);
    this.loads = new Transfers(chunks, {
      limit: MAX_LOADS,
      isNeeded: (chunk): boolean => chunk.holds > 0 && !chunks.has(chunk),
      // A load holds its chunk, so that whoever asks for it meanwhile finds the same one.
      work: ({ x, y, z }): Steps<Uint16Array> => source.fetch(chunks.hold(x, y, z), false),
      end: (chunk, values): void => {
        if (values !== undefined) {
          chunks.admit(chunk, values);
          source.recycle(values);
          this.#announceArrival(chunk);
        }
        this.#release(chunk);
      },
    });
    this.#resets = new Transfers(chunks, {
      limit: MAX_LOADS,
      isNeeded: (): boolean => true,
      work: (chunk): Steps<Uint16Array> => source.fetch(chunk, true),
      end: (chunk, values): void => {
        if (values !== undefined) this.#replace(chunk, values);
        // Nothing tries a reset again.
        else this.#resets.pauses.delete(chunk);
      },
    });
  }

  letGo(x: number, y: number, z: number): void {
    const chunk = this.chunks.find(x, y, z) as Chunk;
    chunk.stamp = this.chunks.now;
    this.#release(chunk);
  }

  update(maxLoads: number): void {
    if (this.#updating) throw new Error("update cannot be called from a listener or generator that update called.");
    const { loads, saver } = this;
    this.#updating = true;
    try {
      this.#beginUpdate();
      loads.collect();
      const count = Math.min(maxLoads, loads.room);
      for (const chunk of nearestMissing(this, count, (missing) => loads.isDue(missing))) {
        // A generator may have moved an anchor.
        if (chunk.holds > 0) loads.start(chunk);
      }
      loads.collect();
      saver?.update();
      this.#evict();
      this.#report(loads.unreported);
      if (saver) this.#report(saver.saves.unreported);
    } finally {
      this.#updating = false;
    }
    this.#events.throwPending();
  }

  async settle(signal: Signal | undefined): Promise<void> {
    const { chunks, loads, saver } = this;
    const failures: Failures = new Map();
    const saved = new Set<Chunk>();
    const evict = (): void => this.#evict();
    const listMissing = (): Chunk[] => nearestMissing(this, Infinity, (chunk) => !failures.has(chunk));
    this.#beginUpdate();
    await undefined;
    // Anchors may move, and edits be made, during any wait.
    for (let busy = true; busy; ) {
      const missing = listMissing();
      await loads.run(missing, failures, signal, evict);
      const unsaved = saver && chunks.overBudget ? [...chunks.dirty.keys()] : [];
      const blocking = unsaved.filter((chunk) => chunk.holds === 0 && !saved.has(chunk));
      for (const chunk of blocking) saved.add(chunk);
      await saver?.save(blocking, failures, signal, evict);
      busy = missing.length + blocking.length > 0 || listMissing().length > 0;
    }
    if (failures.size === 0) saver?.update();
    this.#finish(failures);
  }

  /** The chunks stay until the function that it gives has been called, and then up to the next update or load. */
  async load(block: Block, signal: Signal | undefined): Promise<() => void> {
    const failures: Failures = new Map();
    const held = this.#holdAll(block);
    this.#releaseKept();
    await undefined;
    try {
      await this.loads.run(held, failures, signal, () => this.#evict());
      this.#finish(failures);
    } catch (error) {
      this.#keep(held);
      throw error;
    }
    return (): void => this.#keep(held);
  }

  async unload(block: Block): Promise<void> {
    const { chunks, saver } = this;
    const failures: Failures = new Map();
    await undefined;
    let unsaved = chunks.store.table.list(block);
    // A chunk that is edited meanwhile is saved again: it cannot be handed over with an edit missing.
    do {
      await saver?.save(unsaved, failures);
      unsaved = this.#dropAll(block).filter((chunk) => chunk.holds === 0 && !failures.has(chunk));
    } while (saver && unsaved.length > 0);
    this.#finish(failures);
  }

  async reset(block: Block): Promise<void> {
    const failures: Failures = new Map();
    this.chunks.checkRoomForEdits(block);
    const held = this.#holdAll(block);
    await undefined;
    await this.#resets.run(held, failures);
    for (const chunk of held) this.#release(chunk);
    this.#finish(failures);
  }

  async flush(): Promise<void> {
    const failures: Failures = new Map();
    const unsaved = [...this.chunks.dirty.keys()];
    await undefined;
    await this.saver?.save(unsaved, failures);
    // It calls no listener, so an error that is pending is another call's.
    throwFirst(failures);
  }

  #beginUpdate(): void {
    this.#releaseKept();
    this.chunks.now++;
  }

  #finish(failures: Failures): void {
    throwFirst(failures);
    this.#events.throwPending();
  }

  #holdAll(block: Block): Chunk[] {
    const held: Chunk[] = [];
    block.visit((x, y, z) => held.push(this.chunks.hold(x, y, z)));
    return held;
  }

  #release(chunk: Chunk): void {
    if (this.chunks.release(chunk)) this.loads.pauses.delete(chunk);
  }

  #keep(held: Chunk[]): void {
    for (const chunk of held) {
      if (this.chunks.has(chunk) && !this.#kept.has(chunk)) this.#kept.add(chunk);
      else this.#release(chunk);
    }
  }

  #releaseKept(): void {
    if (this.#kept.size === 0) return;
    for (const chunk of this.#kept) this.#release(chunk);
    this.#kept.clear();
  }

  #announceArrival(chunk: Chunk): void {
    this.arrivals++;
    this.#announce(this.#events.load, chunk);
  }

  #replace(chunk: Chunk, values: Uint16Array): void {
    const { chunks } = this;
    const { store } = chunks;
    if (chunks.has(chunk)) {
      packChunk(store, store.open(chunk.x, chunk.y, chunk.z), values);
      store.close(chunk);
    } else {
      this.loads.cancel(chunk);
      chunks.admit(chunk, values);
      chunks.noteEdit(chunk);
      this.#announceArrival(chunk);
    }
    this.#announce(this.#field.changes, chunk);
  }

  #evict(): void {
    for (let chunk = this.chunks.nextToGo(); chunk !== undefined; chunk = this.chunks.nextToGo()) this.#drop(chunk);
  }

  /** Drops what may go, and returns the chunks that are left with unsaved edits. */
  #dropAll(block: Block): Chunk[] {
    const { chunks, loads } = this;
    // What such a read brings could be out of date as soon as another process has taken over.
    for (const chunk of [...loads.running.keys()]) {
      if (chunk.holds === 1 && block.has(chunk.x, chunk.y, chunk.z)) loads.cancel(chunk);
    }
    const resident = chunks.store.table.list(block).sort(byCoordinates);
    for (const chunk of resident) {
      if (this.#kept.delete(chunk)) this.#release(chunk);
      if (chunks.has(chunk) && chunks.mayGo(chunk)) this.#drop(chunk);
    }
    return resident.filter((chunk) => chunks.dirty.has(chunk));
  }

  #drop(chunk: Chunk): void {
    this.chunks.drop(chunk);
    this.evictions++;
    this.#announce(this.#events.evict, chunk);
  }

  #announce(listeners: Listeners<[Cells]>, chunk: Chunk): void {
    const { edits, store } = this.#field;
    edits.add(store.cellsOfChunk(chunk.x, chunk.y, chunk.z, new Block()));
    if (listeners.active) this.#events.emit(listeners, cellsOf(this.#field.store, chunk));
  }

  #report(failures: Failures): void {
    for (const [chunk, error] of failures) {
      failures.delete(chunk);
      this.#events.report(error, cellsOf(this.#field.store, chunk));
    }
  }
}

function throwFirst(failures: Failures): void {
  if (failures.size > 0) throw failures.values().next().value;
}
