import { BOX, POINT, RELATIVE_TOLERANCE } from "../../../geometry/convex.js";
import { PLANE_STRIDE } from "../../../geometry/planes.js";
import { FRUSTUM, OVERLAP, type Search } from "../../../query/search/search.js";
import { excess, LEAST_SLACK, SIZE_SLACK } from "../body-boxes.js";
import type { BodyStore } from "../body-store.js";
import { type Entries, MIXED, slotAt } from "../box-list.js";
import type { BodyTree } from "../index/body-tree.js";
import { NONE } from "../index/buckets.js";
import type { Runs } from "../index/runs.js";
import { admitsAll, loadEntry, offerEntry } from "./offer.js";

// A plane mask has a bit for each of a frustum's planes that a box may cross. Past 30 planes, they share bits.
export const ALL_PLANES = 0x3fff_ffff;
const OUTSIDE = -1;

/** With a larger tolerance, coordinates are too large to square. */
const MAX_ROUND_TOLERANCE = 1e100;

/** Descends the tree with a plane mask (Assarsson and Möller), and takes a subtree whole once that is empty. */
export function walkRegion(
  search: Search,
  store: BodyStore,
  tree: BodyTree,
  runs: Runs,
  node: number,
  planeMask: number,
): void {
  const { bounds, leafCount, buckets } = tree;
  const { dimensions } = store;
  const min = 2 * dimensions * node;
  const max = min + dimensions;
  if (bounds[min] > search.maxX || bounds[max] < search.minX) return;
  if (bounds[min + 1] > search.maxY || bounds[max + 1] < search.minY) return;
  if (dimensions === 3 && (bounds[min + 2] > search.maxZ || bounds[max + 2] < search.minZ)) return;
  const crossed = planesCrossed(search, bounds, node, dimensions, planeMask);
  if (crossed === OUTSIDE) return;
  const levelsBelow = Math.clz32(node) - Math.clz32(leafCount);
  if (crossed !== 0 && levelsBelow > 1) {
    walkRegion(search, store, tree, runs, 2 * node, crossed);
    walkRegion(search, store, tree, runs, 2 * node + 1, crossed);
    return;
  }
  runs.clear();
  buckets.addRuns((node << levelsBelow) - leafCount, ((node + 1) << levelsBelow) - leafCount, runs);
  matchRuns(search, store, buckets, runs, crossed);
}

/** Finds what a search over a region wants among `runs`. Only the cases that are not clear get the general test. */
export function matchRuns(search: Search, store: BodyStore, entries: Entries, runs: Runs, planeMask: number): void {
  const { mode, shape, tolerance } = search;
  const { dimensions } = store;
  if (mode === OVERLAP && shape.kind === BOX && store.soleKind === BOX) {
    // This makes `find` the very test that `overlaps` makes of two boxes.
    runs.gap = -tolerance;
    runs.find(entries, dimensions, shape);
  } else if (mode !== FRUSTUM && (shape.kind === POINT || shape.kind === BOX) && tolerance < MAX_ROUND_TOLERANCE) {
    runs.prepare(entries, dimensions);
    const { found } = runs;
    const areCircles = dimensions === 2 && shape.kind === POINT && store.soleKind === POINT;
    const unclear = areCircles ? findCircles(search, entries, runs) : findRound(search, store, entries, runs);
    for (let i = unclear; i < found.length; i++) offerEntry(search, store, entries, found[i]);
  } else if (planeMask === 0) {
    runs.prepare(entries, dimensions);
    findAll(entries.slots as Int32Array, runs);
  } else {
    runs.find(entries, dimensions, search);
    if (mode === FRUSTUM) cull(search, entries, runs, planeMask);
    if (mode !== FRUSTUM || store.soleKind !== BOX) offerUnclear(search, store, entries, runs, planeMask);
  }
  reportFound(search, store, entries, runs);
}

/**
 * For a point, sphere or box, among spheres and boxes: each is a box with a radius, so the distance between two comes
 * from their bounds. Finds those that clearly overlap. Those too close to call, and other shapes, are left at the far
 * end of `found`, from the returned index on.
 */
function findRound({ shape, tolerance }: Search, store: BodyStore, entries: Entries, runs: Runs): number {
  const { minX, minY, minZ, maxX, maxY, maxZ, radius } = shape;
  const { dimensions, soleKind, shapeKinds } = store;
  const { boxes, slots } = entries;
  const { spans, end, found } = runs;
  const leastSlack = 8 * tolerance + LEAST_SLACK;
  let count = 0;
  let unclear = found.length;
  for (let run = 0; run < end; run += 2) {
    for (let entry = spans[run], last = spans[run + 1]; entry < last; entry++) {
      const min = Math.imul(entry, dimensions) << 1;
      const max = min + dimensions;
      // A hole's slot is masked to 0; its NaN fails both tests.
      const slot = soleKind !== MIXED || slots === null ? entry : slots[entry] & ~(slots[entry] >> 31);
      const kind = soleKind !== MIXED ? soleKind : shapeKinds[slot];
      const ownRadius = kind === POINT ? (boxes[max] - boxes[min]) * 0.5 : 0;
      const slack = leastSlack + ownRadius * SIZE_SLACK;
      const inset = ownRadius + slack;
      const x = excess(boxes[min] - maxX + inset, minX - boxes[max] + inset);
      const y = excess(boxes[min + 1] - maxY + inset, minY - boxes[max + 1] + inset);
      const z = dimensions === 2 ? 0 : excess(boxes[min + 2] - maxZ + inset, minZ - boxes[max + 2] + inset);
      const square = x * x + y * y + z * z;
      const reach = radius + ownRadius;
      const furthest = reach + 6 * slack;
      const isClear = +(square < reach * reach + Number.MIN_VALUE) & +(kind <= BOX);
      found[count] = entry;
      count += isClear;
      if (+(square <= furthest * furthest) > isClear) found[--unclear] = entry;
    }
  }
  runs.foundCount = count;
  return unclear;
}

/** As `findRound`, for a point or circle among circles alone. Lengths are doubled. */
function findCircles({ shape, tolerance }: Search, { boxes }: Entries, runs: Runs): number {
  const { spans, end, found } = runs;
  const centerX = 2 * shape.minX;
  const centerY = 2 * shape.minY;
  const least = 2 * shape.radius - (16 * tolerance + LEAST_SLACK);
  const most = 2 * shape.radius + (16 * tolerance + LEAST_SLACK);
  let count = 0;
  let unclear = found.length;
  for (let run = 0; run < end; run += 2) {
    for (let entry = spans[run], last = spans[run + 1]; entry < last; entry++) {
      const left = boxes[entry << 2];
      const right = boxes[(entry << 2) | 2];
      const bottom = boxes[(entry << 2) | 1];
      const size = right - left;
      const x = left + right - centerX;
      const y = bottom + (bottom + size) - centerY;
      const square = x * x + y * y;
      const inner = least + size * (1 - SIZE_SLACK);
      const outer = most + size;
      const isClear = +(square < inner * Math.abs(inner));
      found[count] = entry;
      count = (count + isClear) | 0;
      if (+(square <= outer * outer) > isClear) found[--unclear] = entry;
    }
  }
  runs.foundCount = count;
  return unclear;
}

function findAll(slots: Int32Array, runs: Runs): void {
  const { spans, end, found } = runs;
  let count = 0;
  for (let run = 0; run < end; run += 2) {
    for (let entry = spans[run], last = spans[run + 1]; entry < last; entry++) {
      found[count] = entry;
      count += +(slots[entry] !== NONE);
    }
  }
  runs.foundCount = count;
}

/** Drops the entries found whose boxes a plane rules out, by the test of `PlaneSet.excludes`, a plane at a time. */
function cull({ planes, offset }: Search, { boxes, list }: Entries, runs: Runs, planeMask: number): void {
  const { values, end } = planes;
  const { x: offsetX, y: offsetY, z: offsetZ } = offset;
  const { dimensions } = list;
  const { found } = runs;
  for (let plane = 0, bit = 1; plane < end; plane += PLANE_STRIDE, bit = (bit << 1) & ALL_PLANES || 1) {
    if ((planeMask & bit) === 0) continue;
    const nx = values[plane];
    const ny = values[plane + 1];
    const nz = values[plane + 2];
    const constant = values[plane + 3];
    const sideX = nx > 0 ? dimensions : 0;
    const sideY = ny > 0 ? dimensions + 1 : 1;
    const sideZ = nz > 0 ? dimensions + 2 : 2;
    let count = 0;
    for (let i = 0, last = runs.foundCount; i < last; i++) {
      const entry = found[i];
      const at = Math.imul(entry, dimensions) << 1;
      const x = nx * (boxes[at + sideX] + offsetX);
      const y = ny * (boxes[at + sideY] + offsetY);
      const z = dimensions === 2 ? 0 : nz * (boxes[at + sideZ] + offsetZ);
      found[count] = entry;
      count += 1 - +(x + y + z + constant < (Math.abs(x) + Math.abs(y) + Math.abs(z)) * -RELATIVE_TOLERANCE);
    }
    runs.foundCount = count;
  }
}

/** Gives the entries found the general test, but for those wholly in a frustum, which stay. */
function offerUnclear(search: Search, store: BodyStore, entries: Entries, runs: Runs, planeMask: number): void {
  const { found, foundCount } = runs;
  let count = 0;
  for (let i = 0; i < foundCount; i++) {
    const entry = found[i];
    if (planesCrossed(search, entries.boxes, entry, store.dimensions, planeMask) === 0) found[count++] = entry;
    else offerEntry(search, store, entries, entry);
  }
  runs.foundCount = count;
}

/** Those of the planes in the mask that the box at `index` crosses, or `OUTSIDE`. Without a frustum, the mask. */
function planesCrossed(search: Search, boxes: Float64Array, index: number, dimensions: number, mask: number): number {
  if (search.mode !== FRUSTUM) return mask;
  const { planes, offset } = search;
  const { values, end } = planes;
  const min = Math.imul(index, dimensions) << 1;
  const max = min + dimensions;
  const halfX = boxes[max] * 0.5 - boxes[min] * 0.5;
  const halfY = boxes[max + 1] * 0.5 - boxes[min + 1] * 0.5;
  const halfZ = dimensions === 2 ? 0 : boxes[max + 2] * 0.5 - boxes[min + 2] * 0.5;
  const x = boxes[min] + halfX + offset.x;
  const y = boxes[min + 1] + halfY + offset.y;
  const z = dimensions === 2 ? 0 : boxes[min + 2] + halfZ + offset.z;
  const rounding = (Math.abs(x) + Math.abs(y) + Math.abs(z) + halfX + halfY + halfZ) * -RELATIVE_TOLERANCE;
  let crossed = 0;
  for (let plane = 0, bit = 1; plane < end; plane += PLANE_STRIDE, bit = (bit << 1) & ALL_PLANES || 1) {
    if ((mask & bit) === 0) continue;
    const nx = values[plane];
    const ny = values[plane + 1];
    const nz = values[plane + 2];
    const middle = nx * x + ny * y + nz * z + values[plane + 3];
    const half = Math.abs(nx) * halfX + Math.abs(ny) * halfY + Math.abs(nz) * halfZ;
    crossed |= (bit & (0 - +(middle < half))) | (0 - +(middle + half < rounding));
  }
  return crossed;
}

/** Reports the entries found that are on a layer of the mask. */
function reportFound(search: Search, store: BodyStore, entries: Entries, { found, foundCount }: Runs): void {
  let count = foundCount;
  if (!admitsAll(search, store)) {
    const { layers } = store;
    const { mask } = search;
    count = 0;
    for (let i = 0; i < foundCount; i++) {
      const entry = found[i];
      found[count] = entry;
      count += +((layers[slotAt(entries, entry)] & mask) !== 0);
    }
  }
  if (search.screened) {
    for (let i = 0; i < count; i++) {
      loadEntry(search, store, entries, found[i]);
      search.report(search.item);
    }
  } else {
    search.reportAll(entries.ids, found, count);
  }
}
