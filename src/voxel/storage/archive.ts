import type { Chunk } from "../../cells/store/chunk.js";
import { describe, tagOf } from "../../internal/checks.js";
import { isSealed } from "../../internal/envelope.js";
import { FormatError } from "../../internal/format-error.js";
import type { ChunkStorage } from "../types.js";
import { checkMeta, decodeChunk, encodeChunk, encodeMeta, keyOf } from "./chunk-codec.js";
import { perform, type Steps, shared } from "./steps.js";

const META_KEY = "meta";

/** Reads and writes chunks in the caller's storage, once it has seen that the storage suits this store. */
export class Archive {
  readonly #storage: ChunkStorage;
  readonly #chunkSize: number;
  /** "ours" is a write that may have left anything behind. Bytes that do not suit leave it as it was. */
  #meta: "unread" | "absent" | "ours" | "good" = "unread";
  /** Whether a chunk has come back just as it was saved. */
  #trusted = false;
  readonly #readMeta = shared(() => this.#storage.get(META_KEY));
  readonly #writeMeta = shared(() => perform(this.#setAndCompare(META_KEY, encodeMeta(this.#chunkSize))));

  constructor(storage: ChunkStorage, chunkSize: number) {
    this.#storage = storage;
    this.#chunkSize = chunkSize;
  }

  /**
   * Fills `values`, and returns false if the storage lacks the chunk. Without `values` it reads no record, and only
   * fails if the storage was made for another chunk size or by a newer version.
   */
  *load(chunk: Chunk, values?: Uint16Array): Steps<boolean> {
    if (this.#meta === "unread") yield* this.#checkMeta(chunk);
    if (values === undefined) return false;
    const key = keyOf(chunk);
    const bytes = checkBytes(key, yield this.#storage.get(key));
    if (bytes !== undefined) decodeChunk(bytes, chunk, values);
    return bytes !== undefined;
  }

  *save(chunk: Chunk): Steps<void> {
    const bytes = encodeChunk(chunk);
    // Another process may have written it since it was last read.
    if (this.#meta !== "good") yield* this.#checkMeta(chunk);
    if (this.#meta !== "good") {
      this.#meta = "ours";
      yield this.#writeMeta();
      this.#meta = "good";
    }
    if (this.#trusted) yield this.#storage.set(keyOf(chunk), bytes);
    else yield* this.#setAndCompare(keyOf(chunk), bytes);
    this.#trusted = true;
  }

  *#checkMeta(chunk: Chunk): Steps<void> {
    const stored = yield this.#readMeta();
    // What a failed write of ours left may be replaced, but not another store's record.
    if (this.#meta === "ours" && !(tagOf(stored) === "Uint8Array" && isSealed(stored as Uint8Array))) return;
    const bytes = checkBytes(META_KEY, stored);
    if (bytes === undefined) {
      if (this.#meta === "unread") this.#meta = "absent";
      return;
    }
    checkMeta(bytes, this.#chunkSize, `Chunk ${keyOf(chunk)} is in a storage whose "${META_KEY}" record`);
    this.#meta = "good";
  }

  *#setAndCompare(key: string, bytes: Uint8Array<ArrayBuffer>): Steps<void> {
    // The storage may keep, change or transfer what it is given.
    yield this.#storage.set(key, bytes.slice());
    const stored = checkBytes(key, yield this.#storage.get(key));
    if (stored?.length === bytes.length && stored.every((byte, at) => byte === bytes[at])) return;
    throw new Error(
      `storage.get("${key}") did not give back what storage.set was given. ` +
        "The storage must keep bytes, not text, and set must return a promise if it finishes later.",
    );
  }
}

/** Takes what `storage.get` gave. */
function checkBytes(key: string, value: unknown): Uint8Array | undefined {
  if (value === null || value === undefined) return undefined;
  if (tagOf(value) === "Uint8Array") return value as Uint8Array;
  const found = typeof value === "string" ? "text" : describe(value);
  throw new FormatError(`storage.get("${key}") must give a Uint8Array, null or undefined, but gave ${found}.`);
}
