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
import type { AnchorHost, ChunkAnchor } from "./anchors.js";
import { ChunkSource } from "./chunk-source.js";
import { byCoordinates } from "./eviction-queue.js";
import { nearestMissing } from "./nearest-missing.js";
import { MIN_IN_FLIGHT, Pace } from "./pace.js";
import { ResidentSet } from "./resident-set.js";
import { Saver } from "./saver.js";
import type { StoreEvents, Thrown } from "./store-events.js";
import { type Failures, Transfers, type Wait } from "./transfers.js";

/**
 * Brings chunks into memory and takes them out. It trusts its arguments, and its blocks are in chunks.
 * Each method that returns a promise waits before it moves a chunk, so a listener or generator may call it.
 */
export class Residency implements AnchorHost {
  readonly chunks: ResidentSet;
  readonly waiting = new Set<ChunkAnchor>();
  readonly pace: Pace;
  readonly loads: Transfers<Uint16Array>;
  readonly saver: Saver | undefined;
  arrivals = 0;
  evictions = 0;
  readonly #field: CellField;
  readonly #events: StoreEvents;
  readonly #resets: Transfers<Uint16Array>;
  /** What finished calls of `load` still hold. */
  readonly #kept = new Set<Chunk>();
  /** For each unfinished call of `unload`, what later calls of `load` have asked for. */
  readonly #unloads = new Set<Block[]>();
  #updating = false;

  constructor(field: CellField, events: StoreEvents, limits: Limits, { storage, generate }: VoxelOptions) {
    const chunks = new ResidentSet(field.store, limits);
    this.chunks = chunks;
    this.pace = new Pace(field.store.chunkVolume);
    this.#field = field;
    this.#events = events;
    const archive = storage && new Archive(storage, 1 << field.store.shift);
    const source = new ChunkSource(field.store, archive, generate);
    this.saver = archive && limits.keepEdits ? new Saver(chunks, archive, events) : undefined;
    // A generator that waits may be waiting for a `load`.
    source.onWait = (): void => this.loads.allowNesting();
    this.loads = new Transfers(chunks, MIN_IN_FLIGHT, {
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
    this.#resets = new Transfers(chunks, MIN_IN_FLIGHT, {
      isNeeded: (): boolean => true,
      work: (chunk): Steps<Uint16Array> => source.fetch(chunk, true),
      end: (chunk, values): void => {
        if (values !== undefined) this.#replace(chunk, values);
        // Nothing tries a reset again.
        else this.#resets.pauses.delete(chunk);
      },
    });
  }

  letGo(chunk: Chunk): void {
    chunk.stamp = this.chunks.now;
    this.#release(chunk);
    if (chunk.anchors === 0 && chunk.holds > 0) this.loads.review(chunk);
  }

  update(maxLoads = this.pace.loads): void {
    if (this.#updating) throw new Error("update cannot be called from a listener or generator that update called.");
    const { loads, saver, pace } = this;
    this.#updating = true;
    try {
      this.#beginUpdate();
      loads.limit = pace.inFlight;
      pace.tick();
      loads.collect();
      for (const chunk of nearestMissing(this, Math.min(maxLoads, loads.room), (missing) => loads.isDue(missing))) {
        // A generator or a listener may have moved an anchor.
        if (chunk.holds > 0) loads.start(chunk);
        loads.collect();
      }
      saver?.update();
      this.#evict();
      this.#report(loads.unreported);
      if (saver) this.#report(saver.saves.unreported);
    } finally {
      this.#updating = false;
    }
    const thrown = this.#events.takeThrown();
    if (thrown !== undefined) throw thrown.error;
  }

  async settle(signal: Signal | undefined): Promise<void> {
    const { chunks, loads, saver } = this;
    const saved = new Set<Chunk>();
    const isWanted = (chunk: Chunk): boolean => chunk.anchors > 0;
    this.#beginUpdate();
    await this.#call(true, signal, async (wait) => {
      const { failures } = wait;
      const listMissing = (): Chunk[] => nearestMissing(this, Infinity, (chunk) => !failures.has(chunk));
      // Anchors may move, and edits be made, during any wait.
      for (let busy = true; busy; ) {
        const missing = listMissing();
        await loads.run(missing, { ...wait, isWanted });
        const unsaved = saver && chunks.overBudget ? [...chunks.dirty.keys()] : [];
        const blocking = unsaved.filter((chunk) => chunk.holds === 0 && !saved.has(chunk));
        for (const chunk of blocking) saved.add(chunk);
        await saver?.save(blocking, wait);
        busy = missing.length + blocking.length > 0 || listMissing().length > 0;
      }
      for (const chunk of failures.keys()) if (!isWanted(chunk) && !saved.has(chunk)) failures.delete(chunk);
    });
  }

  /** The chunks stay until the function that it gives has been called, and then up to the next update or load. */
  async load(block: Block, signal: Signal | undefined): Promise<() => void> {
    const held = this.#holdAll(block);
    this.#releaseKept();
    for (const spared of this.#unloads) spared.push(block);
    try {
      await this.#call(true, signal, (wait) => this.loads.run(held, wait));
    } catch (error) {
      this.#keep(held);
      throw error;
    }
    return (): void => this.#keep(held);
  }

  async unload(block: Block): Promise<void> {
    const { chunks, saver } = this;
    const spared: Block[] = [];
    const isToGo = ({ x, y, z }: Chunk): boolean => block.has(x, y, z) && !spared.some((later) => later.has(x, y, z));
    this.#unloads.add(spared);
    await this.#call(false, undefined, async (wait) => {
      let unsaved = chunks.store.table.list(block);
      // A chunk that is edited meanwhile is saved again.
      do {
        await saver?.save(unsaved, wait);
        unsaved = this.#dropAll(block, isToGo).filter((chunk) => chunk.holds === 0 && !wait.failures.has(chunk));
        wait.afterStep?.();
      } while (saver && unsaved.length > 0);
    }).finally(() => this.#unloads.delete(spared));
  }

  async reset(block: Block): Promise<void> {
    this.chunks.checkRoomForEdits(block);
    const held = this.#holdAll(block);
    await this.#call(false, undefined, async (wait) => {
      await this.#resets.run(held, wait);
      for (const chunk of held) this.#release(chunk);
    });
  }

  /** It moves no chunk and calls no listener, so it can begin at once. */
  async flush(): Promise<void> {
    const failures: Failures = new Map();
    await this.saver?.save([...this.chunks.dirty.keys()], { failures });
    throwFirst(failures);
  }

  #beginUpdate(): void {
    this.#releaseKept();
    this.chunks.now++;
  }

  /** Rejects with the first failure of `work`, or else with what a listener threw in one of its steps. */
  async #call(evicts: boolean, signal: Signal | undefined, work: (wait: Wait) => Promise<void>): Promise<void> {
    const failures: Failures = new Map();
    let thrown: Thrown | undefined;
    const afterStep = (): void => {
      if (evicts) this.#evict();
      const latest = this.#events.takeThrown();
      thrown ??= latest;
    };
    await undefined;
    try {
      await work({ failures, signal, afterStep });
      throwFirst(failures);
    } catch (error) {
      if (thrown !== undefined) this.#events.reportAside(thrown.error, thrown.cells);
      throw error;
    }
    if (thrown !== undefined) throw thrown.error;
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
      chunks.changesOf(chunk)?.addAll();
      store.close(chunk);
    } else {
      this.loads.cancel(chunk);
      chunks.admit(chunk, values);
      chunks.changesOf(chunk)?.addAll();
      chunks.noteEdit(chunk);
      this.#announceArrival(chunk);
    }
    this.#announce(this.#field.changes, chunk);
  }

  #evict(): void {
    for (let chunk = this.chunks.nextToGo(); chunk !== undefined; chunk = this.chunks.nextToGo()) this.#drop(chunk);
  }

  /** Drops what may go, and returns the chunks that are left with unsaved edits. */
  #dropAll(block: Block, isToGo: (chunk: Chunk) => boolean): Chunk[] {
    const { chunks, loads } = this;
    // A later `load` must not share a read that began before other writers' latest saves.
    for (const chunk of [...loads.running.keys()]) {
      if (chunk.holds === 1 && isToGo(chunk)) loads.cancel(chunk);
    }
    const resident = chunks.store.table.list(block).sort(byCoordinates);
    for (const chunk of resident) {
      if (!isToGo(chunk)) continue;
      if (this.#kept.delete(chunk)) this.#release(chunk);
      if (chunks.has(chunk) && chunks.mayGo(chunk)) this.#drop(chunk);
    }
    return resident.filter((chunk) => chunks.dirty.has(chunk) && isToGo(chunk));
  }

  #drop(chunk: Chunk): void {
    this.chunks.drop(chunk);
    this.evictions++;
    this.#announce(this.#events.evict, chunk);
  }

  #announce(listeners: Listeners<[Cells]>, chunk: Chunk): void {
    const { edits, store } = this.#field;
    edits?.add(store.cellsOfChunk(chunk.x, chunk.y, chunk.z, new Block()));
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
