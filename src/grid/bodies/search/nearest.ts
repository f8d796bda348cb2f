import { BOX, Convex } from "../../../geometry/convex.js";
import type { Search } from "../../../query/search/search.js";
import { ROUNDING_MARGIN } from "../../../query/search/search.js";
import type { BodyStore } from "../body-store.js";
import type { BodyCells } from "../index/body-cells.js";
import { type BodyTree, ROOT } from "../index/body-tree.js";
import type { Buckets } from "../index/buckets.js";
import type { Runs } from "../index/runs.js";
import { allPlain, offerBody } from "./offer.js";
import { MAX_WINNERS, offerWinners, winners } from "./winners.js";

/** Past this many box tests, or this many rings, the tree is the quicker way. */
const MAX_RING_COST = 256;
const MAX_RINGS = 3;
const RING_GROWTH = 1.5;
/** The first ring is this much wider than recent answers were, so that it is usually the only one. */
const RING_MARGIN = 1.25;
/** The weight of the latest answer among the recent ones. */
const LEARNING_RATE = 1 / 8;

const region = /* @__PURE__ */ new Convex();

/** Entries are measured this many at a time. */
const BATCH = 64;
const scratch = {
  // The entries within the bound, with their squared distances.
  nearEntries: /* @__PURE__ */ new Int32Array(2 * BATCH),
  nearGaps: /* @__PURE__ */ new Float64Array(2 * BATCH),
  // The nodes put off until later, one for each level of the tree, with their squared distances.
  laterNodes: /* @__PURE__ */ new Int32Array(32),
  laterGaps: /* @__PURE__ */ new Float64Array(32),
};

/**
 * Finds the nearest boxes by distance alone, so that only the winners have their contacts worked out. It looks in
 * a few rings of cells, then in the tree. It serves searches that are not screened, so no other query can interrupt.
 */
export class NearestSearch {
  /** By the count wanted, about how far away the last of them has been of late. It only affects speed. */
  readonly #usualReach = new Float64Array(MAX_WINNERS + 1);

  // Squared distances: boxes up to the first have been seen, and those past the second wait for a later ring.
  #inner = 0;
  #outer = 0;
  /** The distance past which nothing can win, rounded up. */
  #reach = 0;
  /** The lesser of its square and `#outer`. */
  #bound = 0;

  /** Starts a search. False if `searchTree` must finish it. */
  searchCells(search: Search, store: BodyStore, cells: BodyCells): boolean {
    const { buckets } = cells;
    cells.refresh();
    winners.count = 0;
    this.#inner = -1;
    this.#tighten(search);
    let radius = this.#usualReach[search.count] * RING_MARGIN;
    let finished = false;
    for (let ring = 0; ring < MAX_RINGS && !finished; ring++) {
      radius = Math.min(radius, this.#reach);
      const margin = radius * ROUNDING_MARGIN;
      region.minX = search.minX - margin;
      region.minY = search.minY - margin;
      region.minZ = search.minZ - margin;
      region.maxX = search.maxX + margin;
      region.maxY = search.maxY + margin;
      region.maxZ = search.maxZ + margin;
      if (!(radius * radius < Infinity) || cells.cover(region) > MAX_RING_COST) break;
      const runs = cells.listRuns();
      runs.prefetch(buckets);
      this.#outer = radius * radius;
      this.#tighten(search);
      this.#consider(search, store, buckets, runs);
      this.#inner = this.#outer;
      finished = this.#reach <= radius;
      radius *= RING_GROWTH;
    }
    offerWinners(search, store, buckets);
    return finished;
  }

  /** Call once the search is over. */
  learn({ count, limit }: Search): void {
    const usual = this.#usualReach[count];
    if (limit === Infinity) return;
    // Capping each step keeps one distant answer from sending the searches after it to the tree.
    this.#usualReach[count] = usual === 0 ? limit : usual + (Math.min(limit, 4 * usual) - usual) * LEARNING_RATE;
  }

  searchTree(search: Search, store: BodyStore, tree: BodyTree, runs: Runs): void {
    const { bounds, leafCount, buckets } = tree;
    const { laterNodes, laterGaps } = scratch;
    const { dimensions } = store;
    const { minX: x, minY: y, minZ: z } = search.shape;
    this.#outer = Infinity;
    this.#tighten(search);
    let bound = this.#bound;
    laterNodes[0] = ROOT;
    laterGaps[0] = 0;
    for (let waiting = 1; waiting > 0; ) {
      let node = laterNodes[--waiting];
      let gap = laterGaps[waiting];
      while (node < leafCount && gap <= bound) {
        const left = squaredGap(bounds, 2 * node, dimensions, x, y, z);
        const right = squaredGap(bounds, 2 * node + 1, dimensions, x, y, z);
        const side = +(right < left);
        // Choosing by index spares a branch that cannot be predicted.
        laterGaps[waiting + 1 - side] = left;
        laterGaps[waiting + side] = right;
        node = 2 * node + side;
        laterNodes[waiting] = node ^ 1;
        gap = laterGaps[++waiting];
      }
      if (!(gap <= bound)) continue;
      runs.clear();
      buckets.addRuns(node - leafCount, node - leafCount + 1, runs);
      this.#consider(search, store, buckets, runs);
      bound = this.#bound;
    }
    offerWinners(search, store, buckets);
  }

  #consider(search: Search, store: BodyStore, buckets: Buckets, { spans, end }: Runs): void {
    let count = 0;
    for (let run = 0; run < end; run += 2) {
      for (let from = spans[run], to = spans[run + 1]; from < to; from += BATCH) {
        count = this.#listNear(search.shape, buckets, from, Math.min(to, from + BATCH), count);
        if (count < BATCH) continue;
        this.#admit(search, store, buckets, count);
        count = 0;
      }
    }
    if (count > 0) this.#admit(search, store, buckets, count);
  }

  /** Adds to the `listed` near entries, and returns their new number. */
  #listNear(point: Convex, { boxes, list }: Buckets, from: number, to: number, listed: number): number {
    const { minX: x, minY: y, minZ: z } = point;
    const { dimensions } = list;
    const { nearEntries, nearGaps } = scratch;
    const inner = this.#inner;
    const bound = this.#bound;
    let count = listed;
    for (let entry = from; entry < to; entry++) {
      const gap = squaredGap(boxes, entry, dimensions, x, y, z);
      nearEntries[count] = entry;
      nearGaps[count] = gap;
      count += +(gap <= bound) & +(gap > inner);
    }
    return count;
  }

  /** Sorts the near entries in among the winners. */
  #admit(search: Search, store: BodyStore, buckets: Buckets, listed: number): void {
    const count = allPlain(search, store) ? listed : keepBoxes(search, store, buckets, listed);
    const wanted = search.count;
    const { ids } = buckets;
    const { nearEntries, nearGaps } = scratch;
    const { entries, distances } = winners;
    let length = winners.count;
    for (let i = 0; i < count; i++) {
      const entry = nearEntries[i];
      // The same bits as the contact's distance, so that ties fall the same way.
      const distance = Math.sqrt(nearGaps[i]);
      let at = length;
      for (; at > 0 && distance <= distances[at - 1]; at--) {
        if (distance === distances[at - 1] && ids[entry] >>> 0 > ids[entries[at - 1]] >>> 0) break;
        distances[at] = distances[at - 1];
        entries[at] = entries[at - 1];
      }
      distances[at] = distance;
      entries[at] = entry;
      length += +(length < wanted);
    }
    winners.count = length;
    this.#tighten(search);
  }

  #tighten({ limit, count }: Search): void {
    const last = winners.count === count ? winners.distances[count - 1] : limit;
    this.#reach = Math.min(last, limit) * ROUNDING_MARGIN;
    this.#bound = Math.min(this.#reach * this.#reach, this.#outer);
  }
}

/** Offers the near entries that have other shapes, and returns how many boxes on the right layers are left. */
function keepBoxes(search: Search, store: BodyStore, { slots }: Buckets, count: number): number {
  const { nearEntries, nearGaps } = scratch;
  let kept = 0;
  for (let i = 0; i < count; i++) {
    const slot = slots[nearEntries[i]];
    if (store.shapeKinds[slot] === BOX) {
      nearEntries[kept] = nearEntries[i];
      nearGaps[kept] = nearGaps[i];
      kept += +((store.layers[slot] & search.mask) !== 0);
    } else if (Math.sqrt(nearGaps[i]) <= search.limit * ROUNDING_MARGIN) {
      offerBody(search, store, slot);
    }
  }
  return kept;
}

/** From a point to the box at `index`. NaN for a hole. */
function squaredGap(boxes: Float64Array, index: number, dimensions: number, x: number, y: number, z: number): number {
  const min = Math.imul(index, dimensions) << 1;
  const max = min + dimensions;
  const gapX = excess(boxes[min] - x, x - boxes[max]);
  const gapY = excess(boxes[min + 1] - y, y - boxes[max + 1]);
  if (dimensions === 2) return gapX * gapX + gapY * gapY;
  const gapZ = excess(boxes[min + 2] - z, z - boxes[max + 2]);
  return gapX * gapX + gapY * gapY + gapZ * gapZ;
}

/** `Math.max(a, b, 0)` without a branch, where at most one is positive. */
function excess(a: number, b: number): number {
  return (a + Math.abs(a) + (b + Math.abs(b))) * 0.5;
}
