import { badNumber, badType, checkChoice, checkFunction, checkMask } from "../internal/checks.js";
import { Probe } from "./probe.js";
import { NO_SOURCE } from "./results.js";
import type { QueryOptions } from "./types.js";

const UNLOADED_CHOICES = ["solid", "empty"];

/** One probe for each depth of nesting: a filter may start another query. */
const pool = { probes: [] as Probe[], depth: 0 };

/** Takes a probe, which must be released whatever happens. */
export function acquireProbe(): Probe {
  if (pool.depth === pool.probes.length) pool.probes.push(new Probe());
  return pool.probes[pool.depth++];
}

export function isQuerying(): boolean {
  return pool.depth > 0;
}

/** Also lets go of the caller's objects. */
export function releaseProbe(probe: Probe): void {
  pool.depth--;
  if (probe.filter !== undefined) probe.match.source = NO_SOURCE;
  probe.filter = undefined;
  probe.out = undefined;
  probe.source = NO_SOURCE;
  probe.rows = probe.ownRows;
  if (probe.ownRows.count > 0) probe.ownRows.clear();
}

/** Checks and copies what every query takes. */
export function readOptions(probe: Probe, options: QueryOptions | undefined, out: object | undefined): void {
  for (let outer = 0; outer < pool.depth - 1; outer++) {
    if (out !== undefined && pool.probes[outer].out === out) {
      throw new Error("out is in use by the query whose filter is running; give the inner query its own.");
    }
  }
  probe.out = out;
  probe.mask = -1;
  probe.unloadedIsSolid = true;
  if (options === undefined) return;
  if (typeof options !== "object" || options === null) throw badType("options", options, "an object or undefined");

  const { mask, filter, unloaded } = options;
  if (mask !== undefined) probe.mask = checkMask("options.mask", mask);
  if (filter !== undefined) checkFunction("options.filter", filter);
  probe.filter = filter;
  if (unloaded !== undefined) {
    probe.unloadedIsSolid = checkChoice("options.unloaded", unloaded, UNLOADED_CHOICES) === "solid";
  }
}

export function readMaxDistance(probe: Probe, name: string, distance: number | undefined): void {
  if (distance !== undefined && !(typeof distance === "number" && distance >= 0)) {
    throw badNumber(name, distance, "0 or more");
  }
  probe.limit = distance ?? Infinity;
  // Babylon gives a ray without a length the largest number.
  probe.unlimited = distance === undefined || distance === Number.MAX_VALUE;
}

export function readCount(probe: Probe, count = 1): void {
  if (!((Number.isInteger(count) || count === Infinity) && count >= 0)) {
    throw badNumber("options.count", count, "an integer, 0 or more");
  }
  // No list gets longer than this, and it keeps the field a small integer.
  probe.count = Math.min(count, 0x1000_0000) | 0;
  probe.nextCut = probe.count;
}
