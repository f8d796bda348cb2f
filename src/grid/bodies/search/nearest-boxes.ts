import { BOX } from "../../../geometry/convex.js";
import { reportNearestBoxes } from "../../../query/search/ranking.js";
import { OUTWARDS, ROUNDING_MARGIN, type Search } from "../../../query/search/search.js";
import { excess } from "../body-boxes.js";
import type { BodyStore } from "../body-store.js";
import { type Entries, slotAt } from "../box-list.js";
import { type BodyTree, ROOT } from "../index/body-tree.js";
import type { Runs } from "../index/runs.js";
import type { BestFirst } from "./best-first.js";
import { admitsAll, offerEntry } from "./offer.js";

const MAX_WINNERS = 32;
/** Entries are measured this many at a time, and then the bound is drawn in. */
const BATCH = 64;

// No filter runs during these searches, so they can share their scratch. A gap is a squared distance.
const near = { entries: /* @__PURE__ */ new Int32Array(BATCH), gaps: /* @__PURE__ */ new Float64Array(BATCH) };
/** The point of the search, by axis. */
const place = /* @__PURE__ */ new Float64Array(3);
/** The nodes put off until later, one for each level of the tree. */
const later = { nodes: /* @__PURE__ */ new Int32Array(32), gaps: /* @__PURE__ */ new Float64Array(32) };
/** The nearest so far, in order. The extra place is for the one that drops out. */
const winners = {
  count: 0,
  entries: /* @__PURE__ */ new Int32Array(MAX_WINNERS + 1),
  distances: /* @__PURE__ */ new Float64Array(MAX_WINNERS + 1),
  /** Gaps up to this were seen in an earlier stage. */
  inner: -Infinity,
  /** Gaps past this cannot win. */
  bound: Infinity,
};

/** Whether the distance to a body's bounds alone says if it is among the few nearest. That needs no heap. */
export function ranksByBounds(search: Search, store: BodyStore): boolean {
  return search.walk === OUTWARDS && !search.screened && search.count <= MAX_WINNERS && store.soleKind === BOX;
}

export function rankRuns(search: Search, store: BodyStore, entries: Entries, runs: Runs, stage: BestFirst): void {
  start(search, stage);
  runs.prepare(entries, store.dimensions);
  rank(search, store, entries, runs);
  reportWinners(search, store, entries);
}

/** Branch and bound, nearer child first (Friedman, Bentley and Finkel). */
export function rankTree(search: Search, store: BodyStore, tree: BodyTree, runs: Runs, stage: BestFirst): void {
  const { bounds, leafCount, buckets } = tree;
  const { nodes, gaps } = later;
  const { dimensions } = store;
  start(search, stage);
  place[0] = search.shape.minX;
  place[1] = search.shape.minY;
  place[2] = search.shape.minZ;
  nodes[0] = ROOT;
  gaps[0] = 0;
  for (let waiting = 1; waiting > 0; ) {
    const { bound } = winners;
    let node = nodes[--waiting];
    while (node < leafCount && gaps[waiting] <= bound) {
      // The gaps are worked out in place: V8 allocates for the numbers of a call that it does not inline.
      const leftMin = Math.imul(node, dimensions) << 2;
      const leftMax = leftMin + dimensions;
      const rightMin = leftMax + dimensions;
      const rightMax = rightMin + dimensions;
      let left = 0;
      let right = 0;
      for (let axis = 0; axis < dimensions; axis++) {
        const at = place[axis];
        const toLeft = excess(bounds[leftMin + axis] - at, at - bounds[leftMax + axis]);
        const toRight = excess(bounds[rightMin + axis] - at, at - bounds[rightMax + axis]);
        left += toLeft * toLeft;
        right += toRight * toRight;
      }
      // Choosing by index spares a branch that cannot be predicted.
      const side = +(right < left);
      gaps[waiting + 1 - side] = left;
      gaps[waiting + side] = right;
      node = 2 * node + side;
      nodes[waiting++] = node ^ 1;
    }
    if (!(gaps[waiting] <= bound)) continue;
    runs.clear();
    buckets.addRuns(node - leafCount, node - leafCount + 1, runs);
    rank(search, store, buckets, runs);
  }
  reportWinners(search, store, buckets);
}

function start({ limit }: Search, { inner, outer }: BestFirst): void {
  winners.count = 0;
  winners.inner = inner;
  winners.bound = Math.min(limit * limit * ROUNDING_MARGIN, outer);
}

function rank(search: Search, store: BodyStore, entries: Entries, { spans, end }: Runs): void {
  const { minX: x, minY: y, minZ: z } = search.shape;
  const { dimensions } = store;
  const { boxes } = entries;
  const { entries: listed, gaps } = near;
  const { inner } = winners;
  let count = 0;
  for (let run = 0; run < end; run += 2) {
    for (let entry = spans[run], last = spans[run + 1]; entry < last; ) {
      const { bound } = winners;
      for (const stop = Math.min(last, entry + BATCH - count); entry < stop; entry++) {
        const min = Math.imul(entry, dimensions) << 1;
        const max = min + dimensions;
        const gapX = excess(boxes[min] - x, x - boxes[max]);
        const gapY = excess(boxes[min + 1] - y, y - boxes[max + 1]);
        const gapZ = dimensions === 2 ? 0 : excess(boxes[min + 2] - z, z - boxes[max + 2]);
        const gap = gapX * gapX + gapY * gapY + gapZ * gapZ;
        listed[count] = entry;
        gaps[count] = gap;
        count += +(gap <= bound) & +(gap > inner);
      }
      if (count < BATCH) continue;
      admit(search, store, entries, count);
      count = 0;
    }
  }
  if (count > 0) admit(search, store, entries, count);
}

/** Sorts the first `listed` near entries in among the winners. */
function admit(search: Search, store: BodyStore, from: Entries, listed: number): void {
  const { ids } = from;
  const { entries, distances } = winners;
  const wanted = search.count;
  const isMasked = !admitsAll(search, store);
  let { count } = winners;
  for (let i = 0; i < listed; i++) {
    const entry = near.entries[i];
    if (isMasked && (store.layers[slotAt(from, entry)] & search.mask) === 0) continue;
    // The same bits as the contact's distance, so that ties fall the same way.
    const distance = Math.sqrt(near.gaps[i]);
    let at = count;
    for (; at > 0 && distance <= distances[at - 1]; at--) {
      if (distance === distances[at - 1] && ids[entry] >>> 0 > ids[entries[at - 1]] >>> 0) break;
      distances[at] = distances[at - 1];
      entries[at] = entries[at - 1];
    }
    distances[at] = distance;
    entries[at] = entry;
    count += +(count < wanted);
  }
  winners.count = count;
  const last = distances[wanted - 1];
  if (count === wanted) winners.bound = Math.min(last * last * ROUNDING_MARGIN, winners.bound);
}

/** A winner that touches the point needs the general test, for its normal. */
function reportWinners(search: Search, store: BodyStore, from: Entries): void {
  const { entries, distances } = winners;
  let clear = 0;
  for (let i = 0; i < winners.count && distances[i] <= search.limit; i++) {
    if (distances[i] <= search.tolerance) {
      offerEntry(search, store, from, entries[i]);
    } else {
      entries[clear] = entries[i];
      distances[clear++] = distances[i];
    }
  }
  winners.count = clear;
  reportNearestBoxes(search, from, winners);
}
