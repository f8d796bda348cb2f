import { findFirstContact, finish, IMAGES_PER_CUT } from "./collect.js";
import { FRUSTUM, type Probe, SWEEP } from "./probe.js";
import { readOptions } from "./probe-pool.js";
import { checkHit, createHit } from "./results.js";
import type { Rows } from "./rows.js";
import type { SpatialQuery } from "./spatial-query.js";
import type { Hit, QueryOptions } from "./types.js";

/** Resets a probe for a new query. Its shape and path are read next, and then it is `run`. */
export function prepare(
  index: SpatialQuery,
  probe: Probe,
  mode: number,
  options: QueryOptions | undefined,
  out: object | undefined,
): void {
  probe.mode = mode;
  probe.flat = index.dimensions === 2;
  probe.limit = 1;
  probe.unlimited = false;
  probe.distancePerStep = 1;
  probe.stepsPerT = 1;
  probe.nextCut = IMAGES_PER_CUT;
  readOptions(probe, options, out);
}

export function runForHit(index: SpatialQuery, probe: Probe, out: Hit | undefined): Hit | null {
  if (out !== undefined) checkHit(out);
  const { rows } = probe;
  search(index, probe);
  if (rows.count === 0) return null;
  const hit = out ?? createHit();
  rows.readHit(probe.mode === SWEEP ? findFirstContact(probe) : rows.order[0], hit);
  return hit;
}

export function run(index: SpatialQuery, probe: Probe, rows: Rows): void {
  rows.clear();
  rows.ordered = probe.mode > FRUSTUM;
  probe.rows = rows;
  try {
    search(index, probe);
  } catch (error) {
    // Half a list would pass for an answer.
    rows.clear();
    throw error;
  }
  finish(probe);
}

function search(index: SpatialQuery, probe: Probe): void {
  probe.start();
  if (probe.filter === undefined) {
    index.search(probe);
    return;
  }
  index.hold(1);
  try {
    index.search(probe);
  } finally {
    index.hold(-1);
  }
}
