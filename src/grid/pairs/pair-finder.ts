import { Convex, POINT } from "../../geometry/convex.js";
import { LEAST_SLACK, SIZE_SLACK } from "../bodies/body-boxes.js";
import type { Entries } from "../bodies/box-list.js";
import type { BodyCells } from "../bodies/index/body-cells.js";
import type { Buckets } from "../bodies/index/buckets.js";
import { Runs } from "../bodies/index/runs.js";
import { cellNumber, type Tier } from "../bodies/index/tier.js";
import { listCircles } from "./circle-pairs.js";
import { type PairSink, pairScratch, RUN } from "./pair-sink.js";
import type { Pairs } from "./pairs.js";

/** What it costs a small body to look at its few cells among the large ones, in box tests. */
const UPWARD_COST = 24;
/** For so few bodies, scanning the other list is cheaper than sorting it into cells. */
const MAX_SCANS = 8;

// The rows of neighbours that come after a cell: the rest of its own, the next, and in 3D three in the next layer.
const ROWS_2D = 2;
const ROWS_3D = 5;

const runs = /* @__PURE__ */ new Runs();
const box = /* @__PURE__ */ new Convex();

/** Finds each pair of bodies whose bounding boxes meet, once. */
export class PairFinder {
  readonly #sink: PairSink;
  #end = 0;

  constructor(sink: PairSink) {
    this.#sink = sink;
  }

  /** Among the bodies of one list. */
  findAmong(cells: BodyCells): void {
    cells.tidy();
    const { tiers, tierCount, buckets } = cells;
    let reach = 0;
    for (let i = 0; i < tierCount; i++) reach = Math.max(reach, tiers[i].reach);
    this.#sink.slack = reach * SIZE_SLACK + LEAST_SLACK;
    for (let i = 0; i < tierCount; i++) {
      const large = tiers[i];
      if (!large.isDegenerate) this.#findWithin(buckets, large);
      for (let j = 0; j < i; j++) {
        const first = buckets.starts[large.firstBucket];
        const downwards = canAfford(buckets, first, first + large.count, tiers[j], tiers[j].count);
        const askers = downwards ? large : tiers[j];
        const from = buckets.starts[askers.firstBucket];
        this.#findAcross(buckets, from, from + askers.count, buckets, downwards ? tiers[j] : large);
      }
    }
    this.flush(buckets, buckets);
  }

  /** Between two lists, given their cells. The shorter list asks, unless its bodies would cover too many cells. */
  findBetween(one: BodyCells, other: BodyCells): void {
    let cells = one.list.count < other.list.count ? other : one;
    let askers = (cells === one ? other : one).list;
    if (askers.count <= MAX_SCANS) {
      this.#findAcross(askers, 0, askers.count, cells.list, null);
      this.flush(askers, cells.list);
      return;
    }
    cells.tidy();
    if (!canAfford(askers, 0, askers.count, cells, 2 * cells.list.count)) {
      askers = cells.list;
      cells = cells === one ? other : one;
      cells.tidy();
    }
    for (let i = 0; i < cells.tierCount; i++) this.#findAcross(askers, 0, askers.count, cells.buckets, cells.tiers[i]);
    this.flush(askers, cells.buckets);
  }

  /** Between one body and a range of `slots`. `flush` must follow. */
  findListed(askers: Entries, entry: number, others: Entries, slots: Int32Array, from: number, to: number): void {
    box.loadBox(askers.boxes, entry, askers.list.dimensions);
    runs.clear();
    for (let i = from; i < to; i++) runs.add(slots[i], slots[i] + 1);
    this.#pairWithRuns(askers, entry, others);
  }

  flush(askers: Entries, others: Entries): void {
    const end = this.#end;
    this.#end = 0;
    this.#sink.take(askers, others, end);
  }

  /** Tests each entry against the half of its neighbours that comes after it. */
  #findWithin(buckets: Buckets, tier: Tier): void {
    const first = buckets.starts[tier.firstBucket];
    const last = first + tier.count;
    for (let entry = first; entry < last && this.#sink.patience > 0; ) {
      if (tier.is3D) entry = this.#findRun3D(buckets, tier, entry, last);
      else if (buckets.list.soleKind === POINT)
        entry = listCircles(buckets, tier, entry, last, this.#sink.out as Pairs);
      else entry = this.#findRun2D(buckets, tier, entry, last);
      if (entry < last) this.#findAround(buckets, tier, entry++);
      if (this.#end >= RUN) this.flush(buckets, buckets);
    }
  }

  /**
   * The common case, with nothing in its loop that calls or grows. It returns the first entry that it cannot take:
   * one whose neighbours run off the table of buckets or might not fit among the candidates.
   */
  #findRun2D({ starts, boxes }: Buckets, tier: Tier, first: number, last: number): number {
    const { rowStep, cellsPerX, cellsPerY, firstBucket } = tier;
    const mask = tier.bucketCount - 1;
    const lastKey = tier.firstBucket + tier.bucketCount - rowStep - 2;
    const { candidates } = pairScratch;
    let end = this.#end;
    let entry = first;
    for (; entry < last; entry++) {
      const at = entry << 2;
      const minX = boxes[at];
      const minY = boxes[at + 1];
      const maxX = boxes[at + 2];
      const maxY = boxes[at + 3];
      const key = firstBucket + (cellNumber(minX * cellsPerX, minY * cellsPerY, rowStep) & mask);
      if (key > lastKey) break;
      const rowEnd = starts[key + 2];
      const gap = starts[key + rowStep - 1] - rowEnd;
      const to = starts[key + rowStep + 2] - gap;
      if (end + 2 * (to - entry) > 2 * RUN) break;
      // One loop takes both rows, jumping the gap by arithmetic: the end of a loop is a costly guess.
      for (let next = entry + 1; next < to; next++) {
        const other = next + (gap & ((rowEnd - 1 - next) >> 31));
        const o = other << 2;
        candidates[end] = entry;
        candidates[end | 1] = other;
        const meets = +(boxes[o] <= maxX) & +(boxes[o | 1] <= maxY) & +(boxes[o | 2] >= minX) & +(boxes[o | 3] >= minY);
        end = (end + (meets << 1)) | 0;
      }
    }
    this.#end = end;
    return entry;
  }

  /** As `#findRun2D`. */
  #findRun3D({ starts, boxes }: Buckets, tier: Tier, first: number, last: number): number {
    const { rowStep, layerStep } = tier;
    const lastKey = tier.firstBucket + tier.bucketCount - layerStep - rowStep - 2;
    const { candidates } = pairScratch;
    let end = this.#end;
    for (let entry = first; entry < last; entry++) {
      const at = 6 * entry;
      const key = tier.keyAt(boxes, at);
      if (key > lastKey) return entry;
      const minX = boxes[at];
      const minY = boxes[at + 1];
      const minZ = boxes[at + 2];
      const maxX = boxes[at + 3];
      const maxY = boxes[at + 4];
      const maxZ = boxes[at + 5];
      for (let row = 0; row < ROWS_3D; row++) {
        const middle = key + rowOffset(rowStep, layerStep, row);
        const from = row === 0 ? entry + 1 : starts[middle - 1];
        const to = starts[middle + 2];
        if (end + 2 * (to - from) > 2 * RUN) return entry;
        for (let other = from; other < to; other++) {
          const o = 6 * other;
          const below = +(boxes[o] <= maxX) & +(boxes[o + 1] <= maxY) & +(boxes[o + 2] <= maxZ);
          const above = +(boxes[o + 3] >= minX) & +(boxes[o + 4] >= minY) & +(boxes[o + 5] >= minZ);
          candidates[end] = entry;
          candidates[end + 1] = other;
          end += (below & above) << 1;
        }
      }
      this.#end = end;
    }
    return last;
  }

  /** The general case, for one entry. */
  #findAround(buckets: Buckets, tier: Tier, entry: number): void {
    const { starts, boxes } = buckets;
    const { firstBucket, is3D } = tier;
    const dimensions = is3D ? 3 : 2;
    const cell = tier.keyAt(boxes, 2 * dimensions * entry) - firstBucket;
    box.loadBox(boxes, entry, dimensions);
    runs.clear();
    runs.add(entry + 1, starts[firstBucket + cell + 1]);
    tier.addRow(buckets, cell + 1, 1, runs);
    for (let row = 1; row < (is3D ? ROWS_3D : ROWS_2D); row++) {
      tier.addRow(buckets, cell + rowOffset(tier.rowStep, tier.layerStep, row) - 1, 3, runs);
    }
    this.#pairWithRuns(buckets, entry, buckets);
  }

  /** `box` is the entry's. */
  #pairWithRuns(askers: Entries, entry: number, others: Entries): void {
    runs.find(others, others.list.dimensions, box);
    const { found, foundCount } = runs;
    const { candidates } = pairScratch;
    for (let i = 0; i < foundCount; i++) {
      if (this.#end >= RUN) this.flush(askers, others);
      candidates[this.#end++] = entry;
      candidates[this.#end++] = found[i];
    }
  }

  /** Each of a range of `askers` queries the cells of `tier`, or without one, all the others. */
  #findAcross(askers: Entries, from: number, to: number, others: Entries, tier: Tier | null): void {
    for (let entry = from; entry < to && this.#sink.patience > 0; entry++) {
      box.loadBox(askers.boxes, entry, askers.list.dimensions);
      runs.clear();
      if (tier === null) runs.add(0, others.list.count);
      else if (tier.cover(box) > 0) tier.addRuns(others as Buckets, runs);
      if (runs.entryCount > 0) this.#pairWithRuns(askers, entry, others);
    }
  }
}

/** From a cell to the middle of one of its rows of neighbours. */
function rowOffset(rowStep: number, layerStep: number, row: number): number {
  return row < ROWS_2D ? row * rowStep : layerStep + (row - 3) * rowStep;
}

/** Whether it is cheaper for these entries to ask `cells` than for `count` bodies to ask the other way round. */
function canAfford(
  { boxes, list }: Entries,
  from: number,
  to: number,
  cells: Tier | BodyCells,
  count: number,
): boolean {
  let budget = count * UPWARD_COST;
  for (let entry = from; entry < to && budget > 0; entry++) {
    box.loadBox(boxes, entry, list.dimensions);
    budget -= UPWARD_COST + cells.cover(box);
  }
  return budget > 0;
}
