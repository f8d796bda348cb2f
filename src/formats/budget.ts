import { checkLimit, checkObject } from "../internal/checks.js";
import type { Place } from "./files/place.js";
import type { Properties } from "./types.js";

/** 2^27. The limits below go with it, and grow with a larger `maxCells`. */
const DEFAULT_MAX_CELLS = 134_217_728;
/** 2^20. */
const MAX_CHUNKS = 1_048_576;
/** 2^25. */
const MAX_OUTLINE_STEPS = 33_554_432;
/** 2^20. */
const MAX_INHERITED_VALUES = 1_048_576;
/** So many for each heir keep the cost in proportion to the file, and are not counted. */
const FREE_INHERITED_VALUES = 128;
/** 2^34. */
const MAX_ZSTD_BYTES_MOVED = 17_179_869_184;

/** A corner that is kept costs memory as well as time, so it counts as this many steps. */
export const STEPS_PER_CORNER = 16;

/** A quantity that a file may use only so much of. Callers spend before they allocate. */
export class Allowance {
  readonly #limit: number;
  readonly #units: string;
  readonly #advice: string;
  #spent = 0;

  constructor(limit: number, units: string, advice = "") {
    this.#limit = limit;
    this.#units = units;
    this.#advice = advice;
  }

  /** Throws unless `amount` is left. */
  check(amount: number, place: Place): void {
    const total = this.#spent + amount;
    if (total <= this.#limit) return;
    throw place.error(`the file comes to ${total} ${this.#units}, but the limit is ${this.#limit}${this.#advice}`);
  }

  spend(amount: number, place: Place): void {
    this.check(amount, place);
    this.#spent += amount;
  }
}

/** What one call may take, so that a small file cannot claim much memory or time. */
export class Budget {
  readonly cells: Allowance;
  /** Scattered cells take a chunk of storage each. */
  readonly chunks: Allowance;
  readonly outlines: Allowance;
  /** The zstd decoder moves its whole window after every block. */
  readonly zstd: Allowance;
  readonly #inherited: Allowance;

  constructor(options: { maxCells?: number }) {
    checkObject("options", options);
    const { maxCells = DEFAULT_MAX_CELLS } = options;
    checkLimit("options.maxCells", maxCells);
    const advice = "; raise options.maxCells if that is meant";
    const scaled = (limit: number, units: string): Allowance =>
      new Allowance(Math.floor(limit * Math.max(1, maxCells / DEFAULT_MAX_CELLS)), units, advice);
    this.cells = new Allowance(maxCells, "cells", advice);
    this.chunks = scaled(MAX_CHUNKS, "chunks of storage");
    this.outlines = scaled(MAX_OUTLINE_STEPS, "steps of work on its shapes");
    this.#inherited = scaled(MAX_INHERITED_VALUES, "inherited values");
    this.zstd = scaled(MAX_ZSTD_BYTES_MOVED, "bytes of work on zstd windows");
  }

  /** What many things inherit from one is copied for each, so the file's size does not bound it. */
  spendOnHeir(valueCount: number, heir: Place): void {
    this.#inherited.spend(Math.max(0, valueCount - FREE_INHERITED_VALUES), heir);
  }

  /** A shallow copy for `heir`, paid for. */
  inherit(properties: Properties | undefined, heir: Place): Properties {
    this.spendOnHeir(Object.keys(properties ?? {}).length, heir);
    return { ...properties };
  }
}
