import { Listeners } from "../../internal/events.js";
import type { Cells } from "../../query/types.js";

declare const console: { error(...values: unknown[]): void };

export interface Thrown {
  readonly error: unknown;
  readonly cells: Cells;
}

/** The events of residency. What a listener throws is kept until the step in hand is done, and its call takes it. */
export class StoreEvents {
  readonly load = new Listeners<[Cells]>();
  readonly evict = new Listeners<[Cells]>();
  readonly error = new Listeners<[unknown, Cells]>();
  #thrown: Thrown | undefined;

  emit(listeners: Listeners<[Cells]>, cells: Cells): void {
    try {
      listeners.emit(cells);
    } catch (error) {
      this.#thrown ??= { error, cells };
    }
  }

  /** Without a listener, the call in hand throws the error. */
  report(error: unknown, cells: Cells): void {
    try {
      if (!this.error.active) throw error;
      this.error.emit(error, cells);
    } catch (thrown) {
      this.#thrown ??= { error: thrown, cells };
    }
  }

  /** For an error that no call can throw. To throw it anyway would end a Node process, with its unsaved edits. */
  reportAside(error: unknown, cells: Cells): void {
    try {
      if (!this.error.active) throw error;
      this.error.emit(error, cells);
    } catch (thrown) {
      console.error("A VoxelStore had an error that nothing handled:", thrown);
    }
  }

  takeThrown(): Thrown | undefined {
    const thrown = this.#thrown;
    this.#thrown = undefined;
    return thrown;
  }
}
