import type { Chunk } from "../../cells/store/chunk.js";
import { cellsOf } from "../cells-of.js";
import type { Archive } from "../storage/archive.js";
import type { Steps } from "../storage/steps.js";
import type { ResidentSet } from "./resident-set.js";
import type { StoreEvents } from "./store-events.js";
import { fireWeakTimersAtExit, Timer } from "./timer.js";
import { type Pause, Transfers, type Wait } from "./transfers.js";

const MAX_SAVES = 16;
/** The saves that start before the event loop gets a turn, so that a storage which never waits cannot stall a frame. */
const MAX_BURST = 32;
/** The failed chunks that one update looks at, so that storage that is down does not slow the frame. */
const MAX_LOOKS = 256;
/** What a pause of one update comes to when none is called. Longer than a frame, so that a game's updates come first. */
const PAUSE_MS = 32;
/** Pauses up to this length, a second in all, keep a process alive. */
const MAX_BRIEF_PAUSE = 16;

/**
 * Saves each dirty chunk soon after its edit, whether or not anything is called. One stays in memory until its save
 * has succeeded, so no reload can overtake a save.
 */
export class Saver {
  readonly saves: Transfers<true>;
  readonly #chunks: ResidentSet;
  readonly #events: StoreEvents;
  readonly #guard: (() => void) | undefined;
  /** Chunks take turns, so one that is edited in every frame holds up no other. */
  readonly #queue = new Set<Chunk>();
  /** Always at the head of the queue. A new iterator would step over all that has been deleted. */
  readonly #head = this.#queue.values();
  readonly #retries = new Map<Chunk, Timer>();
  #scheduled = false;
  #burst = 0;
  /** Whether the console has been told, since the last success. */
  #logged = false;

  constructor(chunks: ResidentSet, archive: Archive, events: StoreEvents) {
    const { dirty } = chunks;
    this.#chunks = chunks;
    this.#events = events;
    this.#guard = archive.storage.guardEdits?.(dirty);
    chunks.onEdit = (chunk): void => {
      this.#enqueue(chunk);
      this.#guard?.();
    };
    this.saves = new Transfers(chunks, MAX_SAVES, {
      eager: true,
      isNeeded: (chunk): boolean => dirty.has(chunk),
      work: (chunk): Steps<true> => this.#save(chunk, archive),
      end: (chunk, saved): void => this.#end(chunk, saved),
    });
  }

  /** Ends the pauses that are over, and starts saves even where the event loop never turns. */
  update(): void {
    const { saves } = this;
    const { pauses } = saves;
    let looks = Math.min(pauses.size, MAX_LOOKS);
    for (const [chunk, pause] of pauses) {
      if (looks-- === 0) break;
      pauses.delete(chunk);
      pauses.set(chunk, pause);
      if (saves.isDue(chunk)) this.#queue.add(chunk);
    }
    this.#start(MAX_SAVES);
  }

  /** Saves every edit made so far to these chunks, or adds them to the wait's failures. */
  async save(chunks: Chunk[], wait: Wait): Promise<void> {
    const { saves } = this;
    // A save in flight that lacks an edit must end before the one that has it can start.
    const outdated = chunks.filter((chunk) => saves.running.has(chunk) && this.#chunks.dirty.isFresh(chunk));
    try {
      await saves.run(chunks, wait);
      const remaining = outdated.filter((chunk) => !wait.failures.has(chunk));
      await saves.run(remaining, wait);
    } finally {
      this.#schedule();
    }
  }

  #enqueue(chunk: Chunk): void {
    this.#queue.add(chunk);
    this.#schedule();
  }

  #schedule(): void {
    if (this.#scheduled || this.#queue.size === 0) return;
    this.#scheduled = true;
    Promise.resolve().then(() => {
      this.#scheduled = false;
      if (this.#burst === MAX_BURST) return;
      this.#burst += this.#start(MAX_BURST - this.#burst);
      if (this.#burst === MAX_BURST) new Timer(() => this.#endBurst(), 0);
    });
  }

  #endBurst(): void {
    this.#burst = 0;
    this.#schedule();
  }

  /** Returns how many it started. A chunk that is passed over comes back when its save or its pause ends. */
  #start(count: number): number {
    const { saves } = this;
    let started = 0;
    // A caller who waits goes first.
    while (started < count && this.#queue.size > 0 && saves.room > 0 && !saves.contended) {
      const chunk = this.#head.next().value as Chunk;
      this.#queue.delete(chunk);
      if (!saves.isDue(chunk)) continue;
      saves.start(chunk);
      started++;
    }
    saves.collect();
    return started;
  }

  *#save(chunk: Chunk, archive: Archive): Steps<true> {
    const { dirty } = this.#chunks;
    this.#queue.delete(chunk);
    this.#retries.get(chunk)?.cancel();
    this.#retries.delete(chunk);
    dirty.beginSave(chunk);
    yield* archive.save(chunk, dirty);
    return true;
  }

  #end(chunk: Chunk, saved: true | undefined): void {
    const { dirty } = this.#chunks;
    if (saved) {
      this.#logged = false;
      this.#chunks.noteSaved(chunk);
      if (dirty.has(chunk)) this.#queue.add(chunk);
      else if (dirty.size === 0) this.#guard?.();
    } else {
      const pause = this.saves.pauses.get(chunk) as Pause;
      const brief = pause.length <= MAX_BRIEF_PAUSE;
      if (brief) fireWeakTimersAtExit();
      this.#retries.set(chunk, new Timer(() => this.#retry(chunk, pause), PAUSE_MS * pause.length, !brief));
    }
    this.#schedule();
  }

  /** No update has come in time, to end the pause or to report its cause. */
  #retry(chunk: Chunk, pause: Pause): void {
    const { unreported } = this.saves;
    pause.since = -Infinity;
    this.#enqueue(chunk);
    const heard = this.#events.error.active;
    if (!unreported.has(chunk) || (!heard && (this.#logged || pause.length < MAX_BRIEF_PAUSE))) return;
    const error = unreported.get(chunk);
    if (heard) unreported.delete(chunk);
    else this.#logged = true;
    this.#events.reportAside(error, cellsOf(this.#chunks.store, chunk));
  }
}
