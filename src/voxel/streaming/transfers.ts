import type { Chunk } from "../../cells/store/chunk.js";
import { isPromise } from "../../internal/checks.js";
import { perform, type Steps } from "../storage/steps.js";
import type { Signal } from "../types.js";
import { Wakeup } from "./wakeup.js";

/** In updates: about 17 seconds at 60 a second. */
const MAX_PAUSE = 1024;

/** What was thrown, by chunk. */
export type Failures = Map<Chunk, unknown>;

/** One kind of work on chunks, such as loading. */
interface Job<Result> {
  /** Whether `end` is called as soon as the work is over. Otherwise it waits for `collect`. */
  readonly eager?: boolean;
  isNeeded(chunk: Chunk): boolean;
  /** Runs at once up to its first wait. */
  work(chunk: Chunk): Steps<Result>;
  /** Called once for each start, without a result if the work failed or was cancelled. Must not throw. */
  end(chunk: Chunk, result?: Result): void;
}

/** One call's wait for transfers. */
export interface Wait {
  /** Gains the chunks that failed. */
  readonly failures: Failures;
  readonly signal?: Signal;
  /** Called each time that attempts have been collected. */
  afterStep?(): void;
  /** False once the call has lost interest in a chunk. */
  isWanted?(chunk: Chunk): boolean;
}

/** For how many updates a chunk pauses, and since which. */
export interface Pause {
  readonly length: number;
  since: number;
}

interface Attempt<Result> {
  readonly chunk: Chunk;
  result?: Result;
  failure?: { error: unknown };
  /** The calls of `run` that wait for it, and will report its failure. */
  readonly watchers: Wakeup[];
}

/** Does a job for chunks: a limited number at a time, never twice at once for one, and with a pause after a failure. */
export class Transfers<Result> {
  readonly running = new Map<Chunk, Attempt<Result>>();
  /** For each chunk whose last try failed. */
  readonly pauses = new Map<Chunk, Pause>();
  /** Failures that no promise has reported. */
  readonly unreported: Failures = new Map();
  /** How many may be in flight. */
  limit: number;
  #nesting = false;
  readonly #job: Job<Result>;
  readonly #clock: { readonly now: number };
  /** Attempts that are over and not yet collected. */
  readonly #over: Attempt<Result>[] = [];
  /** The calls of `run` that wait for room. They are woken one at a time, since there may be thousands. */
  readonly #line = new Set<Wakeup>();

  constructor(clock: { readonly now: number }, limit: number, job: Job<Result>) {
    this.limit = limit;
    this.#job = job;
    this.#clock = clock;
  }

  /** How many more may start. */
  get room(): number {
    return Math.max(this.limit - this.running.size, 0);
  }

  /** Whether a call of `run` waits for room. */
  get contended(): boolean {
    return this.#line.size > 0;
  }

  /** Attempts that wait for calls of `run` could take up all the room, so from here on each call may have one past it. */
  allowNesting(): void {
    if (this.#nesting) return;
    this.#nesting = true;
    for (const wakeup of this.#line) wakeup.wake();
  }

  /** Has the calls that wait for the chunk ask whether they still want it. */
  review(chunk: Chunk): void {
    const attempt = this.running.get(chunk);
    if (attempt !== undefined) this.#wake(attempt);
  }

  /** Whether an update may start the chunk. */
  isDue(chunk: Chunk): boolean {
    const pause = this.pauses.get(chunk);
    return !this.running.has(chunk) && (pause === undefined || this.#clock.now >= pause.since + pause.length);
  }

  start(chunk: Chunk): Attempt<Result> {
    const attempt: Attempt<Result> = { chunk, result: undefined, failure: undefined, watchers: [] };
    this.running.set(chunk, attempt);
    const succeed = (result: Result): void => {
      attempt.result = result;
      this.#over.push(attempt);
    };
    const fail = (error: unknown): void => {
      attempt.failure = { error };
      this.#over.push(attempt);
    };
    try {
      const outcome = perform(this.#job.work(chunk));
      if (isPromise(outcome)) outcome.then(succeed, fail).then(() => this.#wake(attempt));
      else succeed(outcome);
    } catch (error) {
      fail(error);
    }
    return attempt;
  }

  /** Ends the attempts that are over. */
  collect(): void {
    // A listener may come back in here, so the list is never left half read.
    for (let attempt = this.#over.shift(); attempt !== undefined; attempt = this.#over.shift()) {
      const { chunk, result, failure, watchers } = attempt;
      if (this.running.get(chunk) !== attempt) continue;
      this.running.delete(chunk);
      if (failure === undefined) {
        this.pauses.delete(chunk);
      } else {
        const length = Math.min(2 * (this.pauses.get(chunk)?.length ?? 0) || 1, MAX_PAUSE);
        this.pauses.set(chunk, { length, since: this.#clock.now });
      }
      if (failure !== undefined && watchers.length === 0) this.unreported.set(chunk, failure.error);
      else this.unreported.delete(chunk);
      this.#job.end(chunk, result);
    }
  }

  /** Forgets the chunk's failures, and whatever comes of its attempt in flight. */
  cancel(chunk: Chunk): void {
    const attempt = this.running.get(chunk);
    this.pauses.delete(chunk);
    this.unreported.delete(chunk);
    if (attempt === undefined) return;
    this.running.delete(chunk);
    this.#job.end(chunk);
    this.#wake(attempt);
  }

  /**
   * Tries each chunk that needs it once, sharing any attempt in flight, whatever its pause.
   * @throws The signal's reason.
   */
  async run(chunks: readonly Chunk[], { failures, signal, afterStep, isWanted }: Wait): Promise<void> {
    const isNeeded = (chunk: Chunk): boolean => this.#job.isNeeded(chunk) && (isWanted?.(chunk) ?? true);
    const watched = new Set<Attempt<Result>>();
    const wakeup = new Wakeup();
    const unwatch = (attempt: Attempt<Result>): void => {
      watched.delete(attempt);
      attempt.watchers.splice(attempt.watchers.indexOf(wakeup), 1);
    };
    try {
      for (let next = 0; ; ) {
        if (signal?.aborted) throw signal.reason;
        this.collect();
        afterStep?.();
        for (const attempt of watched) {
          const { chunk, failure } = attempt;
          if (this.running.get(chunk) === attempt && isWanted?.(chunk) !== false) continue;
          unwatch(attempt);
          if (failure !== undefined && isNeeded(chunk)) failures.set(chunk, failure.error);
        }
        for (; next < chunks.length; next++) {
          const chunk = chunks[next];
          if (!isNeeded(chunk)) continue;
          const mayStart = this.room > 0 || (this.#nesting && watched.size === 0);
          const attempt = this.running.get(chunk) ?? (mayStart ? this.start(chunk) : undefined);
          if (attempt === undefined) break;
          attempt.watchers.push(wakeup);
          watched.add(attempt);
        }
        if (next === chunks.length && watched.size === 0) return;
        if (this.#over.length > 0) continue;
        this.#line.delete(wakeup);
        if (next < chunks.length) this.#line.add(wakeup);
        this.#callNextInLine();
        await wakeup.sleep(signal);
      }
    } finally {
      for (const attempt of watched) unwatch(attempt);
      this.#line.delete(wakeup);
      this.#callNextInLine();
    }
  }

  #wake({ watchers }: Attempt<Result>): void {
    if (this.#job.eager) this.collect();
    // The line comes first, so that a large run cannot keep all the room to itself.
    this.#callNextInLine();
    for (const wakeup of watchers) wakeup.wake();
  }

  #callNextInLine(): void {
    const [first] = this.#line;
    if (this.room > 0 || this.#over.length > 0) first?.wake();
  }
}
