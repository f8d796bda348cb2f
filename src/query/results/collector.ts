import { RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { insertLast } from "../../internal/sort.js";
import type { Probe } from "../search/probe.js";
import { NEAREST, OUTWARDS, RAY, REGION, SWEEP } from "../search/search.js";
import { byArrival, byDistance, byRank, sortRows } from "./row-order.js";
import { CONTACT_STRIDE, DISTANCE, type Rows } from "./rows.js";

/** Up to this many nearest items are kept sorted as they come; more are cut back in batches. */
const MAX_KEPT_SORTED = 32;

/** Keeps the probe's contact if it may be part of the answer, and draws the limit in. */
export function keepHit(probe: Probe, unloaded: boolean): void {
  const { rows, mode } = probe;
  if (mode === RAY && probe.count === 1) {
    keepFirstOnRay(probe, unloaded);
    return;
  }
  const { distance } = probe.contact;
  const row = rows.addHit(probe, unloaded);
  if (mode === SWEEP) {
    // All contacts within the tolerance of the first stay in the running, so the order of the walk cannot matter.
    const window = probe.stepLength > 0 ? probe.tolerance / probe.stepLength : 0;
    probe.limit = Math.min(probe.limit, distance + distance * RELATIVE_TOLERANCE + window);
    if (probe.contact.inside) probe.deepest = Math.max(probe.deepest, probe.contact.depth);
    if (row > probe.firstRow) settleTie(rows, row);
    return;
  }
  rows.keep(row);
  if (mode === NEAREST) keepNearest(probe);
  else if (unloaded) probe.limit = Math.min(probe.limit, distance);
}

/** The first hit of a ray is row 0. Only a tie needs a second, for the comparison. */
function keepFirstOnRay(probe: Probe, unloaded: boolean): void {
  const { rows } = probe;
  const { distance } = probe.contact;
  if (distance < probe.limit) {
    probe.limit = distance;
    if (rows.count > 0 && distance < rows.contacts[DISTANCE]) rows.count = 0;
  }
  if (rows.addHit(probe, unloaded) === 0) return;
  if (byArrival(rows, 1, 0) < 0) rows.move(1, 0);
  rows.count = 1;
}

/** Of the last two rows, if they are equally far, only one can answer a sweep. A large shape makes millions of these. */
function settleTie(rows: Rows, last: number): void {
  const { contacts } = rows;
  if (contacts[last * CONTACT_STRIDE + DISTANCE] !== contacts[(last - 1) * CONTACT_STRIDE + DISTANCE]) return;
  if (byRank(rows, last, last - 1) < 0) rows.move(last, last - 1);
  rows.count = last;
}

/** For the row last kept. */
export function keepNearest(probe: Probe): void {
  const { rows, count } = probe;
  if (count <= MAX_KEPT_SORTED && probe.repeats === null) {
    insertLast(rows.order, rows.kept, byDistance, rows);
    cutToCount(probe);
  } else if (rows.kept >= probe.nextCut) {
    sortNearest(probe);
    probe.nextCut = rows.kept + count;
  }
}

function sortNearest(probe: Probe): void {
  probe.repeats?.dropFurtherImages(probe.rows);
  sortRows(probe.rows, byDistance);
  cutToCount(probe);
}

function cutToCount(probe: Probe): void {
  const { rows, count } = probe;
  if (rows.kept < count) return;
  rows.kept = count;
  probe.limit = rows.contacts[rows.order[count - 1] * CONTACT_STRIDE + DISTANCE];
}

/** Once the search for hits, or for images of matches, is over, leaves in the probe's rows just the answer, in order. */
export function finish(probe: Probe): void {
  const { rows, walk } = probe;
  if (walk === REGION) {
    probe.repeats?.dropFurtherImages(rows);
  } else if (walk === OUTWARDS) {
    if (probe.count > MAX_KEPT_SORTED || probe.repeats !== null) sortNearest(probe);
  } else {
    sortAlongRay(probe);
  }
}

/** The row that answers a sweep, or -1. */
export function findFirstContact({ rows, limit, stepLength, firstRow }: Probe): number {
  let best = -1;
  for (let row = firstRow; row < rows.count; row++) {
    if (rows.contacts[row * CONTACT_STRIDE + DISTANCE] > limit * stepLength) continue;
    if (best < 0 || byRank(rows, row, best) < 0) best = row;
  }
  return best;
}

/** Sorts every hit, and ends the list with the first unloaded one. */
function sortAlongRay({ rows, limit, repeats }: Probe): void {
  const { order, contacts } = rows;
  let stop = -1;
  let kept = 0;
  for (let i = 0; i < rows.kept; i++) {
    const row = order[i];
    if (contacts[row * CONTACT_STRIDE + DISTANCE] > limit) continue;
    if (!rows.isUnloaded(row)) order[kept++] = row;
    else if (stop < 0 || byArrival(rows, row, stop) < 0) stop = row;
  }
  rows.kept = kept;
  repeats?.dropFurtherImages(rows);
  sortRows(rows, byArrival);
  if (stop >= 0) rows.keep(stop);
}
