import { badType } from "../../internal/checks.js";
import type { ChunkStorage } from "../types.js";
import { browser, type IdbDatabase, type IdbStore, resultOf } from "./browser.js";
import { checkMeta, keyOf, META_KEY, mergeChunk } from "./chunk-codec.js";
import { Journal, listEntries, supersedes } from "./journal.js";
import { decodePatches } from "./journal-codec.js";

// The names that idb-keyval uses.
const DEFAULT_NAME = "keyval-store";
const STORE = "keyval";
/** Lists the journal entries that were folded in last, as they outlive that moment in other tabs or after a crash. */
const RECEIPTS_KEY = "partitia/folded";
const MAX_RECEIPTS = 64;

type Work<Result> = (store: IdbStore) => Promise<Result>;
type Bytes = Uint8Array | undefined;

/** By name. A browser never collects an open connection that has listeners, so storages share one. */
const databases = /* @__PURE__ */ new Map<string, Database>();

class Database {
  readonly #name: string;
  #connection: Promise<IdbDatabase> | undefined;
  /** The writes that will share the next transaction, and so one wait for the disk. */
  #batch: { writes: Work<void>[]; done: Promise<void> } | undefined;

  constructor(name: string) {
    this.#name = name;
  }

  /** Resolves once the transaction has committed. It first folds in the journal. */
  async transact<Result>(writes: boolean, work: Work<Result>): Promise<Result> {
    const connection = await this.#connect();
    const entries = listEntries(this.#name);
    const mode = writes || entries.length > 0 ? "readwrite" : "readonly";
    const transaction = connection.transaction(STORE, mode, { durability: "strict" });
    const committed = new Promise<void>((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = (): void => reject(transaction.error ?? new Error("IndexedDB aborted a transaction."));
    });
    const store = transaction.objectStore(STORE);
    const working = mode === "readonly" ? work(store) : this.#foldJournal(store, entries).then(() => work(store));
    // An abort fails the requests too, but only the transaction knows why.
    working.catch(() => undefined);
    await committed;
    const result = await working;
    for (const entry of entries) browser.localStorage.removeItem(entry);
    return result;
  }

  async write(work: Work<void>): Promise<void> {
    let failure: { error: unknown } | undefined;
    if (this.#batch === undefined) {
      const writes: Work<void>[] = [];
      const done = Promise.resolve().then(() => {
        this.#batch = undefined;
        return this.transact(true, async (store) => {
          for (const write of writes) await write(store);
        });
      });
      this.#batch = { writes, done };
    }
    this.#batch.writes.push((store) =>
      work(store).catch((error) => {
        failure = { error };
      }),
    );
    await this.#batch.done;
    if (failure !== undefined) throw failure.error;
  }

  /** Adds to `entries` those that were written while the transaction waited for its turn. */
  async #foldJournal(store: IdbStore, entries: string[]): Promise<void> {
    const receipts = ((await resultOf(store.get(RECEIPTS_KEY))) ?? []) as string[];
    entries.splice(0, entries.length, ...listEntries(this.#name));
    const unfolded = entries.filter((entry) => !receipts.some((folded) => supersedes(folded, entry)));
    if (unfolded.length === 0) return;
    const patches = unfolded.flatMap((entry) => [...decodePatches(browser.localStorage.getItem(entry) ?? "")]);
    // All are asked for at once, since a busy page may get one answer a frame.
    const keys = [META_KEY, ...patches.map(({ place }) => keyOf(place))];
    const records = new Map(await Promise.all(keys.map(async (key) => [key, await read(store, key)] as const)));
    const meta = records.get(META_KEY);
    for (const { place, values, changed } of patches) {
      const key = keyOf(place);
      try {
        if (meta !== undefined) checkMeta(meta, 1 << place.shift, META_KEY);
        records.set(key, mergeChunk(records.get(key), place, values, changed));
      } catch {
        // Its save would have been refused too.
        continue;
      }
      store.put(records.get(key), key);
    }
    store.put([...receipts.slice(-MAX_RECEIPTS), ...unfolded], RECEIPTS_KEY);
  }

  #connect(): Promise<IdbDatabase> {
    this.#connection ??= this.#open().catch((error) => {
      this.#connection = undefined;
      throw error;
    });
    return this.#connection;
  }

  async #open(): Promise<IdbDatabase> {
    if (!browser.indexedDB) throw new Error("There is no IndexedDB here. In Node, use fileStorage from partitia/node.");
    const request = browser.indexedDB.open(this.#name);
    request.onupgradeneeded = (): void => {
      request.result.createObjectStore(STORE);
      // Any journal is that of a world which has been deleted.
      for (const entry of listEntries(this.#name)) browser.localStorage.removeItem(entry);
    };
    const connection = await resultOf(request);
    const close = (): void => {
      connection.close();
      this.#connection = undefined;
    };
    // An open connection would block `deleteDatabase`.
    connection.onversionchange = close;
    connection.onclose = close;
    if (connection.objectStoreNames.contains(STORE)) return connection;
    close();
    throw new Error(
      `The IndexedDB database "${this.#name}" has no "${STORE}" store; give the world a name of its own.`,
    );
  }
}

function read(store: IdbStore, key: string): Promise<Bytes> {
  return resultOf(store.get(key)) as Promise<Bytes>;
}

/**
 * Chunks in an IndexedDB database, which any number of tabs may edit at once. Edits that are still unsaved when the
 * page is reloaded, left or closed wait in localStorage, and are there when the world is next opened.
 * @param name Of the database. Without one it opens what idb-keyval's default store holds.
 * @throws `TypeError` if `name` is not a string.
 */
export function indexedDbStorage(name: string = DEFAULT_NAME): ChunkStorage & Required<Pick<ChunkStorage, "keys">> {
  if (typeof name !== "string") throw badType("name", name, "a string");
  const database = databases.get(name) ?? new Database(name);
  databases.set(name, database);
  return {
    get: (key): Promise<Bytes> => database.transact(false, (store) => read(store, key)),
    set: (key, bytes): Promise<void> => database.write(async (store) => store.put(bytes, key)),
    update: (key, merge): Promise<void> =>
      database.write(async (store) => store.put(merge(await read(store, key)), key)),
    async *keys(): AsyncGenerator<string> {
      const keys = await database.transact(false, (store) => resultOf(store.getAllKeys()));
      for (const key of keys) if (typeof key === "string" && key !== RECEIPTS_KEY) yield key;
    },
    guardEdits(unsaved): () => void {
      const journal = browser.document && new Journal(name, unsaved);
      return (): void => journal?.refresh();
    },
  };
}
