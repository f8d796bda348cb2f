import { inOrder } from "../../internal/in-order.js";
import type { ChunkStorage } from "../types.js";
import { perform, type Steps } from "./steps.js";

/** Takes whatever the storage gave. */
export type Merge = (stored: unknown) => Uint8Array<ArrayBuffer>;

interface Scope {
  isSecureContext?: boolean;
  navigator?: { locks?: { request(name: string, work: () => unknown): Promise<unknown> } };
}

const queuesOf = /* @__PURE__ */ new WeakMap<ChunkStorage, Map<string, Promise<void>>>();

/**
 * Replaces a record with what `merge` makes of it. Without `update`, it reads and writes while it keeps out the
 * writers that it can: other stores on the same object and, if the storage `waits`, a browser's other tabs.
 */
export function updateRecord(storage: ChunkStorage, key: string, merge: Merge, waits: boolean): unknown {
  if (storage.update) return storage.update(key, merge);
  const queues = queuesOf.get(storage) ?? new Map();
  queuesOf.set(storage, queues);
  const work = (): unknown => perform(readAndWrite(storage, key, merge));
  return inOrder(queues, key, waits ? (): unknown => underWebLock(`partitia/${key}`, work) : work);
}

function* readAndWrite(storage: ChunkStorage, key: string, merge: Merge): Steps<void> {
  yield storage.set(key, merge(yield storage.get(key)));
}

function underWebLock(name: string, work: () => unknown): unknown {
  const { isSecureContext, navigator } = globalThis as Scope;
  // Node's locks do not reach other processes, and would only make unrelated worlds wait for each other.
  if (!isSecureContext || !navigator?.locks) return work();
  let granted = false;
  const locked = navigator.locks.request(name, () => {
    granted = true;
    return work();
  });
  // A sandboxed frame is refused every lock.
  return locked.catch((error) => (granted ? Promise.reject(error) : work()));
}
