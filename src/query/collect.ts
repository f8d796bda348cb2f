import { RELATIVE_TOLERANCE } from "../geometry/convex.js";
import { insertLast } from "../internal/sort.js";
import { FRUSTUM, NEAREST, type Probe, RAY, SWEEP } from "./probe.js";
import { byArrival, byDistance, byRank, dropFurtherImages, sortRows } from "./row-order.js";
import { CONTACT_STRIDE, DISTANCE, type Rows } from "./rows.js";

/** Up to this many nearest items are kept sorted as they come; more are cut back in batches. */
const MAX_KEPT_SORTED = 32;

/** A list of images is cut back when it has doubled, and grown by this many rows more. */
export const IMAGES_PER_CUT = 65_536;

/** Keeps the probe's contact if it may be part of the answer, and draws the limit in. */
export function keepHit(probe: Probe, unloaded: boolean): void {
  const { rows, mode } = probe;
  const { distance } = probe.contact;
  const row = rows.addHit(probe, unloaded);
  if (mode === SWEEP) {
    // All contacts within the tolerance of the first stay in the running, so the order of the walk cannot matter.
    const window = probe.distancePerStep > 0 ? probe.tolerance / probe.distancePerStep : 0;
    probe.limit = Math.min(probe.limit, distance + distance * RELATIVE_TOLERANCE + window);
    if (row > probe.firstRow) settleTie(rows, row);
    return;
  }
  rows.keep(row);
  if (mode === NEAREST) {
    keepNearest(probe);
  } else if (mode === RAY) {
    if (rows.kept > 1 && byArrival(rows, row, rows.order[0]) < 0) rows.order[0] = row;
    rows.kept = 1;
    probe.limit = Math.min(probe.limit, distance);
  } else if (unloaded) {
    probe.limit = Math.min(probe.limit, distance);
  }
}

/** Of the last two rows, if they are equally far, only one can answer a sweep. A large shape makes millions of these. */
function settleTie(rows: Rows, last: number): void {
  const { contacts } = rows;
  if (contacts[last * CONTACT_STRIDE + DISTANCE] !== contacts[(last - 1) * CONTACT_STRIDE + DISTANCE]) return;
  if (byRank(rows, last, last - 1) < 0) rows.move(last, last - 1);
  rows.count = last;
}

/** Keeps the probe's contact as an image of a match. The list takes room for its items, not for all their images. */
export function keepImage(probe: Probe): void {
  const { rows } = probe;
  rows.addHit(probe, false);
  if (rows.count < probe.nextCut) return;
  rows.startOrder();
  dropFurtherImages(rows);
  rows.compact();
  probe.nextCut = 2 * rows.count + IMAGES_PER_CUT;
}

/** For the row last kept. */
export function keepNearest(probe: Probe): void {
  const { rows, count } = probe;
  if (count <= MAX_KEPT_SORTED && !probe.wrapped) {
    insertLast(rows.order, rows.kept, byDistance, rows);
    cutToCount(probe);
  } else if (rows.kept >= probe.nextCut) {
    sortNearest(probe);
    probe.nextCut = rows.kept + count;
  }
}

function sortNearest(probe: Probe): void {
  if (probe.wrapped) dropFurtherImages(probe.rows);
  sortRows(probe.rows, byDistance);
  cutToCount(probe);
}

function cutToCount(probe: Probe): void {
  const { rows, count } = probe;
  if (rows.kept < count) return;
  rows.kept = count;
  probe.limit = rows.contacts[rows.order[count - 1] * CONTACT_STRIDE + DISTANCE];
}

/** Once the search for a list is over, leaves in the probe's rows just the answer, in order. */
export function finish(probe: Probe): void {
  const { rows, mode } = probe;
  if (mode <= FRUSTUM) {
    if (probe.wrapped) dropFurtherImages(rows);
  } else if (mode === NEAREST) {
    if (probe.count > MAX_KEPT_SORTED || probe.wrapped) sortNearest(probe);
  } else {
    sortAlongRay(probe);
  }
  rows.incomplete = probe.unloadedAt < Infinity && probe.unloadedAt <= probe.limit;
}

/** The row that answers a sweep, or -1. */
export function findFirstContact({ rows, limit, distancePerStep, firstRow }: Probe): number {
  let best = -1;
  for (let row = firstRow; row < rows.count; row++) {
    if (rows.contacts[row * CONTACT_STRIDE + DISTANCE] > limit * distancePerStep) continue;
    if (best < 0 || byRank(rows, row, best) < 0) best = row;
  }
  return best;
}

/** Sorts every hit, and ends the list with the first unloaded one. */
function sortAlongRay({ rows, limit, wrapped }: Probe): void {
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
  if (wrapped) dropFurtherImages(rows);
  sortRows(rows, byArrival);
  if (stop >= 0) rows.keep(stop);
}
