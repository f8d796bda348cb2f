declare function setTimeout(action: () => void, milliseconds: number): { unref?(): void };
declare function clearTimeout(handle: unknown): void;

type Listen = (event: "beforeExit", listener: () => void) => void;

const weakTimers = /* @__PURE__ */ new Set<WeakRef<Timer>>();

/** Calls `action` once, after a wait. */
export class Timer {
  readonly #action: () => void;
  readonly #handle: unknown;
  readonly #reference = new WeakRef(this);

  /** A `weak` one keeps neither a process nor its own owner alive. */
  constructor(action: () => void, milliseconds: number, weak = false) {
    this.#action = action;
    this.#handle = weak ? startWeakly(this.#reference, milliseconds) : setTimeout(this.fire.bind(this), milliseconds);
  }

  fire(): void {
    this.cancel();
    this.#action();
  }

  cancel(): void {
    clearTimeout(this.#handle);
    weakTimers.delete(this.#reference);
  }
}

/** Fires the weak timers early, the next time that a Node process runs out of work. */
export function fireWeakTimersAtExit(): void {
  const { process } = globalThis as { process?: { off?: Listen; once?: Listen } };
  process?.off?.("beforeExit", fireAllWeak);
  process?.once?.("beforeExit", fireAllWeak);
}

function startWeakly(reference: WeakRef<Timer>, milliseconds: number): unknown {
  weakTimers.add(reference);
  const handle = setTimeout(() => fireWeak(reference), milliseconds);
  handle.unref?.();
  return handle;
}

function fireWeak(reference: WeakRef<Timer>): void {
  weakTimers.delete(reference);
  reference.deref()?.fire();
}

function fireAllWeak(): void {
  for (const reference of [...weakTimers]) fireWeak(reference);
}
