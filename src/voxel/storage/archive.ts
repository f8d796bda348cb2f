import type { Chunk } from "../../cells/store/chunk.js";
import { describe, isPromise, tagOf } from "../../internal/checks.js";
import { crc32 } from "../../internal/crc32.js";
import { isSealed } from "../../internal/envelope.js";
import { FormatError } from "../../internal/format-error.js";
import type { ChunkStorage, UnsavedEdits } from "../types.js";
import { checkMeta, decodeChunk, encodeMeta, keyOf, META_KEY, mergeChunk, valuesOf } from "./chunk-codec.js";
import { perform, type Steps, shared } from "./steps.js";
import { type Merge, updateRecord } from "./update-record.js";

/** Reads and writes chunks in the caller's storage, once it has seen that the storage suits this store. */
export class Archive {
  readonly storage: ChunkStorage;
  readonly #chunkSize: number;
  /** "ours" is a write that may have left anything behind. Bytes that do not suit leave it as it was. */
  #meta: "unread" | "absent" | "ours" | "good" = "unread";
  /** Whether a chunk has come back whole from a save. */
  #trusted = false;
  /** Whether `get` gives promises. */
  #waits = false;
  readonly #readMeta = shared(() => this.storage.get(META_KEY));
  readonly #writeMeta = shared(() => perform(this.#updateAndCheck(META_KEY, (stored) => this.#mergeMeta(stored))));

  constructor(storage: ChunkStorage, chunkSize: number) {
    this.storage = storage;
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
    const bytes = checkBytes(key, yield this.storage.get(key));
    if (bytes !== undefined) decodeChunk(bytes, chunk, values);
    return bytes !== undefined;
  }

  /** Lays the chunk's unsaved voxels over its record, as they are whenever the storage gets to it. */
  *save(chunk: Chunk, unsaved: UnsavedEdits): Steps<void> {
    const key = keyOf(chunk);
    const merge: Merge = (stored) => {
      const changed = unsaved.changedIn(chunk);
      if (changed === undefined) throw new Error(`Chunk ${key} has been saved already.`);
      return mergeChunk(changed.full ? undefined : checkBytes(key, stored), chunk, valuesOf(chunk), changed);
    };
    // Another process may have written it since it was last read.
    if (this.#meta !== "good") yield* this.#checkMeta(chunk);
    if (this.#meta !== "good") {
      this.#meta = "ours";
      yield this.#writeMeta();
      this.#meta = "good";
    }
    if (this.#trusted) yield updateRecord(this.storage, key, merge, this.#waits);
    else yield* this.#updateAndCheck(key, merge);
    this.#trusted = true;
  }

  *#checkMeta(chunk: Chunk): Steps<void> {
    const reading = this.#readMeta();
    this.#waits ||= isPromise(reading);
    const stored = yield reading;
    // What a failed write of ours left may be replaced, but not another store's record.
    if (this.#meta === "ours" && !isRecord(stored)) return;
    const bytes = checkBytes(META_KEY, stored);
    if (bytes === undefined) {
      if (this.#meta === "unread") this.#meta = "absent";
      return;
    }
    checkMeta(bytes, this.#chunkSize, `Chunk ${keyOf(chunk)} is in a storage whose "${META_KEY}" record`);
    this.#meta = "good";
  }

  #mergeMeta(stored: unknown): Uint8Array<ArrayBuffer> {
    if (isRecord(stored)) checkMeta(stored, this.#chunkSize, `The storage's "${META_KEY}" record`);
    return encodeMeta(this.#chunkSize);
  }

  /** Another writer may come in between, so any whole record will do, except the one that was to be replaced. */
  *#updateAndCheck(key: string, merge: Merge): Steps<void> {
    const { storage } = this;
    let written: number | undefined;
    let replaced: number | undefined;
    const mergeAndNote: Merge = (stored) => {
      const bytes = merge(stored);
      written = crc32(bytes);
      // Where there may be several writers, another could have put it back.
      if (isRecord(stored) && !storage.update) replaced = crc32(stored);
      return bytes;
    };
    yield updateRecord(storage, key, mergeAndNote, this.#waits);
    const method = storage.update ? "update" : "set";
    if (written === undefined) {
      throw new Error(`storage.update("${key}") did not call merge. It must return a promise if it finishes later.`);
    }
    const found = checkBytes(key, yield storage.get(key));
    if (isRecord(found) && (crc32(found) !== replaced || written === replaced)) return;
    throw new Error(
      `storage.get("${key}") did not give back what storage.${method} was given. ` +
        `The storage must keep bytes, not text, and ${method} must return a promise if it finishes later.`,
    );
  }
}

function isRecord(value: unknown): value is Uint8Array {
  return tagOf(value) === "Uint8Array" && isSealed(value as Uint8Array);
}

/** Takes what `storage.get` gave. */
function checkBytes(key: string, value: unknown): Uint8Array | undefined {
  if (value === null || value === undefined) return undefined;
  if (tagOf(value) === "Uint8Array") return value as Uint8Array;
  const found = typeof value === "string" ? "text" : describe(value);
  throw new FormatError(`storage.get("${key}") must give a Uint8Array, null or undefined, but gave ${found}.`);
}
