import { isPromise } from "./checks.js";

/** Runs `work` once the earlier work on `key` is over: at once if there is none. `queues` holds only what is in hand. */
export function inOrder(queues: Map<string, Promise<void>>, key: string, work: () => unknown): unknown {
  const earlier = queues.get(key);
  const outcome = earlier === undefined ? work() : earlier.then(work);
  if (!isPromise(outcome)) return outcome;
  const pending = Promise.resolve(outcome);
  const leave = (): void => {
    if (queues.get(key) === over) queues.delete(key);
  };
  const over = pending.then(leave, leave);
  queues.set(key, over);
  return pending;
}
