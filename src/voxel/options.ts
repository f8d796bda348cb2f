import { badType, checkBoolean, checkFunction, checkLimit, checkObject } from "../internal/checks.js";
import type { Signal, VoxelOptions } from "./types.js";

/** 128 MiB. */
const DEFAULT_MAX_BYTES = 134_217_728;
/** 256 MiB. */
const DEFAULT_MAX_DIRTY_BYTES = 268_435_456;

export interface Limits {
  readonly maxBytes: number;
  readonly maxChunks: number;
  readonly maxDirtyBytes: number;
  readonly keepEdits: boolean;
}

/** Checks the options that concern residency. */
export function readLimits(options: VoxelOptions): Limits {
  const { storage, generate, maxBytes, maxChunks, maxDirtyBytes, keepEdits = true } = options;
  if (generate !== undefined) checkFunction("options.generate", generate);
  if (storage !== undefined) {
    checkObject("options.storage", storage, "{ get, set }");
    checkFunction("options.storage.get", storage.get);
    checkFunction("options.storage.set", storage.set);
    if (storage.update !== undefined) checkFunction("options.storage.update", storage.update);
  }
  if ((storage ?? generate) === undefined && (maxBytes ?? maxChunks) !== undefined) {
    const name = maxBytes === undefined ? "maxChunks" : "maxBytes";
    throw new TypeError(`options.${name} needs options.storage or options.generate, to bring chunks back.`);
  }
  const dirtyLimit = readLimit("options.maxDirtyBytes", maxDirtyBytes, DEFAULT_MAX_DIRTY_BYTES);
  return {
    maxBytes: readLimit("options.maxBytes", maxBytes, maxChunks === undefined ? DEFAULT_MAX_BYTES : Infinity),
    maxChunks: readLimit("options.maxChunks", maxChunks, Infinity),
    maxDirtyBytes: storage === undefined ? Infinity : dirtyLimit,
    keepEdits: checkBoolean("options.keepEdits", keepEdits),
  };
}

/** Rounds down, so that a share of some total will do. */
export function readLimit<Fallback>(name: string, value: number | undefined, fallback: Fallback): number | Fallback {
  return value === undefined ? fallback : Math.floor(checkLimit(name, value));
}

/** Throws its reason if it is aborted already. */
export function readSignal(options: { signal?: Signal }): Signal | undefined {
  checkObject("options", options);
  const { signal } = options;
  if (signal === undefined) return undefined;
  if (typeof signal?.addEventListener !== "function") throw badType("options.signal", signal, "an AbortSignal");
  if (signal.aborted) throw signal.reason;
  return signal;
}
