import { checkChoice, checkFunction } from "./checks.js";

/** The listeners of one event. Those added or removed during an `emit` count from the next one. */
export class Listeners<Arguments extends unknown[]> {
  // Each entry is its own object, so that a function added twice is removed once.
  #entries: readonly { listener: (...values: Arguments) => void }[] = [];

  /** Whether anyone listens, so that callers can skip building the arguments. */
  get active(): boolean {
    return this.#entries.length > 0;
  }

  /** Returns the function that removes the listener. */
  add(listener: (...values: Arguments) => void): () => void {
    checkFunction("listener", listener);
    const entry = { listener };
    this.#entries = [...this.#entries, entry];
    return (): void => {
      this.#entries = this.#entries.filter((other) => other !== entry);
    };
  }

  /** Calls every listener, even after one has thrown, then throws the first error. */
  emit(...values: Arguments): void {
    let failure: { error: unknown } | undefined;
    for (const { listener } of this.#entries) {
      try {
        listener(...values);
      } catch (error) {
        failure ??= { error };
      }
    }
    if (failure) throw failure.error;
  }
}

/** The body of an `on` method: checks the event's name and adds the listener. */
export function subscribe(
  events: Record<string, { add(listener: never): () => void }>,
  event: string,
  listener: unknown,
): () => void {
  return events[checkChoice("event", event, Object.keys(events))].add(listener as never);
}
