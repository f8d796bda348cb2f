import { badNumber, checkObject } from "../internal/checks.js";
import type { Place } from "./place.js";

/** 2^27. */
const DEFAULT_MAX_CELLS = 134_217_728;
/** 2^20 chunks go with the default, and more with a larger `maxCells`. */
const CELLS_PER_CHUNK = 128;
/** 2^25. */
const MAX_OUTLINE_STEPS = 33_554_432;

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
  readonly outlines = new Allowance(MAX_OUTLINE_STEPS, "steps of work on its shapes");

  constructor(options: { maxCells?: number }) {
    checkObject("options", options);
    const { maxCells = DEFAULT_MAX_CELLS } = options;
    if (!(typeof maxCells === "number" && maxCells >= 0)) throw badNumber("options.maxCells", maxCells, "0 or more");
    const advice = "; raise options.maxCells if that is meant";
    const maxChunks = Math.floor(Math.max(maxCells, DEFAULT_MAX_CELLS) / CELLS_PER_CHUNK);
    this.cells = new Allowance(maxCells, "cells", advice);
    this.chunks = new Allowance(maxChunks, "chunks of storage", advice);
  }
}
