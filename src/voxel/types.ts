import type { CellMask } from "../cells/store/cell-mask.js";
import type { Chunk } from "../cells/store/chunk.js";
import type { CellKind, Cells, Vec } from "../query/types.js";

/**
 * Where edited chunks are kept, as bytes under short string keys. A `Map` fits as it is. Each method reports a
 * failure by throwing or rejecting.
 */
export interface ChunkStorage {
  /** Only null or undefined means absent. */
  get(key: string): Uint8Array | null | undefined | Promise<Uint8Array | null | undefined>;
  /** `bytes` is a fresh buffer of exactly its size. A returned promise is awaited. */
  set(key: string, bytes: Uint8Array<ArrayBuffer>): unknown;
  /**
   * Replaces a record atomically with what `merge` makes of it, so that any number of writers are safe. It may call
   * `merge` more than once, and must write nothing if that throws. A store that finds it saves through it alone.
   */
  update?(key: string, merge: (stored: Uint8Array | undefined) => Uint8Array<ArrayBuffer>): unknown;
  /** Every key, for backups and exports. `fileStorage` and `indexedDbStorage` have it. */
  keys?(): Iterable<string> | AsyncIterable<string>;
  /**
   * Offers to rescue a store's unsaved edits when there is no time to save them. The store calls what it returns at
   * each edit, and once none is left.
   * @internal
   */
  guardEdits?(unsaved: UnsavedEdits): () => void;
}

/** @internal */
export interface UnsavedEdits {
  /** In chunks. */
  readonly size: number;
  keys(): Iterable<Chunk>;
  changedIn(chunk: Chunk): CellMask | undefined;
}

/** Keeps the chunks around a moving thing resident. */
export interface Anchor {
  /**
   * Holds the chunks around `point`, in world units, instead. The next `update` starts to load them.
   * @throws `RangeError` or `TypeError` if the point is not valid; `Error` after `release`.
   */
  moveTo(point: Vec): void;
  /** Whether all its chunks are resident. False after `release`. */
  readonly ready: boolean;
  /** Lets its chunks go. A second call does nothing. */
  release(): void;
}

/** @inline */
export interface VoxelOptions {
  /** In world units, above 0. Default 1. */
  voxelSize?: number;
  /** A power of two from 4 to 64. Default 16. */
  chunkSize?: number;
  /** What values mean, as `define` takes it. */
  kinds?: Record<number, CellKind>;
  /** Keeps edited chunks. Without it they stay in memory for good. */
  storage?: ChunkStorage;
  /** False for a client whose server owns the world: an edited chunk is never saved, and leaves like any other. */
  keepEdits?: boolean;
  /**
   * Fills the zeroed `values` of a chunk that storage lacks, along x, then y, then z. They are only lent, until it
   * returns or its promise settles. It may await a `load` of other chunks that do not wait for this one. Default: air.
   */
  generate?: (cells: Cells, values: Uint16Array) => void | Promise<void>;
  /**
   * Past this much memory, the least recently used chunks go. Needs `storage` or `generate`. Default 128 MiB, or no
   * limit if `maxChunks` is given.
   */
  maxBytes?: number;
  /** Past this many chunks, the least recently used go. Needs `storage` or `generate`. Default: no limit. */
  maxChunks?: number;
  /** Past this many unsaved bytes, a write to a clean chunk throws. Default 256 MiB; applies with `storage`. */
  maxDirtyBytes?: number;
}

/** @inline */
export interface VoxelStats {
  /** Resident chunks, all-air ones included. */
  chunks: number;
  /** The memory that they take, with their overhead. */
  bytes: number;
  /** Chunks with edits that are not in storage. */
  dirty: number;
  /** Loads in flight, or finished and not yet taken in. */
  loading: number;
  /** Saves in flight. */
  saving: number;
  /** Chunks that wait for another try at a load or a save. */
  failed: number;
  /** Chunks that have arrived, in all. */
  loads: number;
  /** Chunks that have left, in all. */
  evictions: number;
  /** Whether `maxBytes` or `maxChunks` is passed. */
  overBudget: boolean;
}

/**
 * An `AbortSignal`, spelled out so that these types need neither the DOM's nor Node's.
 * @inline
 */
export interface Signal {
  /** Whether to stop waiting. */
  readonly aborted: boolean;
  /** What to reject with. */
  readonly reason?: unknown;
  /** As on an `EventTarget`. */
  addEventListener(type: "abort", listener: () => void): void;
  /** As on an `EventTarget`. */
  removeEventListener(type: "abort", listener: () => void): void;
}
