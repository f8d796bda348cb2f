import type { Chunk } from "../../cells/store/chunk.js";
import type { Archive } from "../storage/archive.js";
import type { Steps } from "../storage/steps.js";
import type { Signal } from "../types.js";
import type { ResidentSet } from "./resident-set.js";
import { type Failures, Transfers } from "./transfers.js";

const MAX_SAVES = 16;
/** The dirty chunks that one update looks at, so that storage that is down does not slow the frame. */
const MAX_LOOKS = 256;

/** Saves dirty chunks. One stays in memory until its save has succeeded, so no reload can overtake a save. */
export class Saver {
  readonly saves: Transfers<true>;
  readonly #chunks: ResidentSet;

  constructor(chunks: ResidentSet, archive: Archive) {
    this.#chunks = chunks;
    this.saves = new Transfers(chunks, {
      limit: MAX_SAVES,
      eager: true,
      isNeeded: (chunk): boolean => chunks.dirty.has(chunk),
      *work(chunk): Steps<true> {
        chunks.edited.delete(chunk);
        yield* archive.save(chunk);
        return true;
      },
      end(chunk, saved): void {
        if (saved) chunks.noteSaved(chunk);
      },
    });
  }

  /** Starts saves. Chunks take turns, so one that is edited in every frame holds up no other. */
  update(): void {
    const { saves } = this;
    const { dirty } = this.#chunks;
    let looks = Math.min(dirty.size, MAX_LOOKS);
    for (const [chunk, bytes] of dirty) {
      if (looks-- === 0 || saves.room === 0) break;
      dirty.delete(chunk);
      dirty.set(chunk, bytes);
      if (saves.isDue(chunk)) saves.start(chunk);
    }
    saves.collect();
  }

  /** Saves every edit made so far to these chunks, or adds them to `failures`. */
  async save(chunks: Chunk[], failures: Failures, signal?: Signal, afterStep?: () => void): Promise<void> {
    const { saves } = this;
    // A save in flight that lacks an edit must end before the one that has it can start.
    const outdated = chunks.filter((chunk) => saves.running.has(chunk) && this.#chunks.edited.has(chunk));
    await saves.run(chunks, failures, signal, afterStep);
    const remaining = outdated.filter((chunk) => !failures.has(chunk));
    await saves.run(remaining, failures, signal, afterStep);
  }
}
