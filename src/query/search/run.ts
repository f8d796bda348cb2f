import { type Convex, RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { findFirstContact, finish } from "../results/collector.js";
import { checkHit, createHit } from "../results/hit.js";
import type { Rows } from "../results/rows.js";
import type { SpatialQuery } from "../spatial-query.js";
import type { Hit, QueryOptions } from "../types.js";
import type { Probe } from "./probe.js";
import { acquireProbe, checkUnused, releaseProbe } from "./probe-pool.js";
import { NEAREST, OVERLAP, RAY, REGION, SWEEP } from "./search.js";

/** Resets a probe for a new query. Its shape and path are read next, and then it is `run`. */
export function prepare(index: SpatialQuery, probe: Probe, walk: number, mode: number, out: object | undefined): void {
  probe.walk = walk;
  probe.mode = mode;
  probe.count = 1;
  probe.flat = index.dimensions === 2;
  probe.mask = -1;
  probe.unloadedIsSolid = true;
  probe.limit = mode === RAY || mode === NEAREST ? Infinity : 1;
  probe.unlimited = mode === RAY;
  probe.near = 0;
  probe.stepLength = 1;
  probe.stepsPerT = 1;
  probe.nextCut = 0;
  if (probe.depth > 0 && out !== undefined) checkUnused(probe, out);
  probe.out = out;
}

export function runForHit(index: SpatialQuery, probe: Probe, out: Hit | undefined): Hit | null {
  if (out !== undefined) checkHit(out);
  const { rows } = probe;
  if (probe.filter === undefined && probe.near === 0) probe.start(index);
  else searchWithOptions(index, probe);
  if (rows.count === 0) return null;
  if (probe.near > 0) rows.countFromOrigin(probe);
  const hit = out ?? createHit();
  rows.readHit(probe.mode === SWEEP ? findFirstContact(probe) : 0, hit);
  return hit;
}

export function run(index: SpatialQuery, probe: Probe, rows: Rows): void {
  rows.clear();
  rows.ordered = probe.walk !== REGION;
  probe.rows = rows;
  try {
    if (probe.filter === undefined && probe.near === 0) probe.start(index);
    else searchWithOptions(index, probe);
  } catch (error) {
    // Half a list would pass for an answer.
    rows.clear();
    throw error;
  }
  if (probe.walk !== REGION || probe.repeats !== null) finish(probe);
  if (probe.near > 0) rows.countFromOrigin(probe);
  rows.incomplete = probe.unloadedAt < Infinity && probe.unloadedAt <= probe.limit;
}

/** Skips a ray ahead to its `near`, and keeps a filter from editing what it searches. */
function searchWithOptions(index: SpatialQuery, probe: Probe): void {
  const { near, callerShape, contact } = probe;
  if (near > 0) {
    contact.point.setScaled(probe.direction, near);
    callerShape.setMoved(callerShape, contact.point);
    if (probe.limit < near) return;
    // The rounding of the move must not lose a hit at just the greatest distance.
    probe.limit = probe.limit - near + callerShape.measure().tolerance + near * RELATIVE_TOLERANCE;
  }
  index.hold(1);
  try {
    probe.start(index);
  } finally {
    index.hold(-1);
  }
}

/** Whether `box` is in loaded space and overlaps no item that the mask and filter keep. The caller holds `index`. */
export function findsNothing(index: SpatialQuery, box: Convex, mask: number, filter: QueryOptions["filter"]): boolean {
  const probe = acquireProbe();
  try {
    prepare(index, probe, REGION, OVERLAP, undefined);
    probe.mask = mask;
    probe.filter = filter;
    probe.callerShape.copyBounds(box);
    probe.start(index);
    return probe.rows.count === 0 && probe.unloadedAt === Infinity;
  } finally {
    releaseProbe(probe);
  }
}
