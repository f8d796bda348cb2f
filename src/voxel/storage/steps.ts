import { isPromise } from "../../internal/checks.js";

/**
 * Work that yields whatever may be a promise, and is given its value. Unlike an async function it only waits for
 * real promises, so a store over a `Map` or a plain generator needs no event loop.
 */
export type Steps<Result> = Generator<unknown, Result, unknown>;

/** Returns or throws at once, unless a step has to wait. A rejection is not thrown into the steps: it ends them. */
export function perform<Result>(steps: Steps<Result>, input?: unknown): Result | Promise<Result> {
  for (let step = steps.next(input); ; step = steps.next(step.value)) {
    if (step.done) return step.value;
    if (isPromise(step.value)) return Promise.resolve(step.value).then((value) => perform(steps, value));
  }
}

/** Makes a function that does `work`. While a promise from it is pending, calls share that instead. */
export function shared(work: () => unknown): () => unknown {
  let pending: Promise<unknown> | undefined;
  return (): unknown => {
    if (pending !== undefined) return pending;
    const outcome = work();
    if (!isPromise(outcome)) return outcome;
    pending = Promise.resolve(outcome).finally(() => {
      pending = undefined;
    });
    return pending;
  };
}
