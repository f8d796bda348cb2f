import type { Signal } from "../types.js";

/** Lets an async function sleep until there is news for it. */
export class Wakeup {
  #resume: (() => void) | undefined;

  /** Resolves at the next `wake`, or once `signal` is aborted. */
  sleep(signal: Signal | undefined): Promise<void> {
    return new Promise((resolve) => {
      const resume = (): void => {
        signal?.removeEventListener("abort", resume);
        resolve();
      };
      this.#resume = resume;
      signal?.addEventListener("abort", resume);
      if (signal?.aborted) resume();
    });
  }

  wake(): void {
    this.#resume?.();
  }
}
