import type { Signal } from "./types.js";

/** Lets an async function sleep until there is news for it. */
export class Alarm {
  #wake: (() => void) | undefined;

  /** Resolves at the next `ring`, or once `signal` is aborted. */
  sleep(signal: Signal | undefined): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        signal?.removeEventListener("abort", wake);
        resolve();
      };
      this.#wake = wake;
      signal?.addEventListener("abort", wake);
      if (signal?.aborted) wake();
    });
  }

  ring(): void {
    this.#wake?.();
  }
}
