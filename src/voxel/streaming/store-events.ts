import { Listeners } from "../../internal/events.js";
import type { Cells } from "../../query/types.js";

/** The events of residency. What a listener throws is put off until the work in hand is done. */
export class StoreEvents {
  readonly load = new Listeners<[Cells]>();
  readonly evict = new Listeners<[Cells]>();
  readonly error = new Listeners<[unknown, Cells]>();
  #pending: { error: unknown } | undefined;

  emit<Arguments extends unknown[]>(listeners: Listeners<Arguments>, ...values: Arguments): void {
    try {
      listeners.emit(...values);
    } catch (error) {
      this.#pending ??= { error };
    }
  }

  /** Without a listener, the error is thrown later. */
  report(error: unknown, cells: Cells): void {
    if (this.error.active) this.emit(this.error, error, cells);
    else this.#pending ??= { error };
  }

  throwPending(): void {
    const pending = this.#pending;
    this.#pending = undefined;
    if (pending !== undefined) throw pending.error;
  }
}
