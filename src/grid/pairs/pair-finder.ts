import { Convex } from "../../geometry/convex.js";
import type { BodyCells } from "../bodies/index/body-cells.js";
import type { Buckets } from "../bodies/index/buckets.js";
import { cellNumber, type Tier } from "../bodies/index/tier.js";

export interface CandidateSink {
  /** Takes `pairScratch.candidates` up to `end`, and may overwrite them. */
  take(cells: BodyCells, end: number): void;
}

/** Candidates are handed on in runs of about this many numbers, while their boxes are still in the cache. */
const RUN = 2048;
export const pairScratch = {
  /** Two entries for each pair whose bounding boxes meet. */
  candidates: /* @__PURE__ */ new Int32Array(2 * RUN),
};
/** What it costs a small body to look at its few cells among the large ones, in box tests. */
const UPWARD_COST = 24;

// The rows of neighbours that come after a cell: the rest of its own, the next, and in 3D three in the next layer.
const ROWS_2D = 2;
const ROWS_3D = 5;

const box = /* @__PURE__ */ new Convex();

/** Finds each pair of bodies whose bounding boxes meet, once. */
export class PairFinder {
  #end = 0;

  find(cells: BodyCells, sink: CandidateSink): void {
    cells.tidy();
    const { tiers, tierCount, buckets } = cells;
    this.#end = 0;
    for (let i = 0; i < tierCount; i++) {
      const tier = tiers[i];
      if (!tier.isDegenerate) this.#findWithin(cells, tier, sink);
      for (let j = 0; j < i; j++) {
        if (cheaperDownwards(buckets, tier, tiers[j])) this.#findAcross(cells, tier, tiers[j], sink);
        else this.#findAcross(cells, tiers[j], tier, sink);
      }
    }
    this.#flush(cells, sink);
  }

  #flush(cells: BodyCells, sink: CandidateSink): void {
    sink.take(cells, this.#end);
    this.#end = 0;
  }

  /** Tests each entry against the half of its neighbours that comes after it. */
  #findWithin(cells: BodyCells, tier: Tier, sink: CandidateSink): void {
    const { buckets } = cells;
    const first = buckets.starts[tier.firstBucket];
    const last = first + tier.count;
    for (let entry = first; entry < last; ) {
      entry = tier.is3D ? this.#findRun3D(buckets, tier, entry, last) : this.#findRun2D(buckets, tier, entry, last);
      if (entry < last) this.#findAround(cells, tier, entry++, sink);
      if (this.#end >= RUN) this.#flush(cells, sink);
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
        candidates[end + 1] = other;
        end += (+(boxes[o] <= maxX) & +(boxes[o + 1] <= maxY) & +(boxes[o + 2] >= minX) & +(boxes[o + 3] >= minY)) << 1;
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
  #findAround(cells: BodyCells, tier: Tier, entry: number, sink: CandidateSink): void {
    const { buckets, runs } = cells;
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
    runs.find(buckets, box);
    this.#pairWithFound(cells, entry, sink);
  }

  #pairWithFound(cells: BodyCells, entry: number, sink: CandidateSink): void {
    const { found, foundCount } = cells.runs;
    const { candidates } = pairScratch;
    for (let i = 0; i < foundCount; ) {
      if (this.#end >= RUN) this.#flush(cells, sink);
      let end = this.#end;
      for (const last = Math.min(foundCount, i + RUN / 2); i < last; i++) {
        candidates[end++] = entry;
        candidates[end++] = found[i];
      }
      this.#end = end;
    }
  }

  /** Each body of `askers` queries the cells of `tier`. */
  #findAcross(cells: BodyCells, askers: Tier, tier: Tier, sink: CandidateSink): void {
    const { buckets, runs } = cells;
    const { starts, boxes } = buckets;
    const first = starts[askers.firstBucket];
    for (let entry = first; entry < first + askers.count; entry++) {
      box.loadBox(boxes, entry, cells.list.dimensions);
      if (tier.cover(box) === 0) continue;
      runs.clear();
      tier.addRuns(buckets, runs);
      runs.find(buckets, box);
      this.#pairWithFound(cells, entry, sink);
    }
  }
}

/** From a cell to the middle of one of its rows of neighbours. */
function rowOffset(rowStep: number, layerStep: number, row: number): number {
  return row < ROWS_2D ? row * rowStep : layerStep + (row - 3) * rowStep;
}

/** Whether the large bodies should look for the small ones, rather than the other way round. */
function cheaperDownwards({ starts, boxes }: Buckets, large: Tier, small: Tier): boolean {
  const first = starts[large.firstBucket];
  let budget = small.count * UPWARD_COST;
  for (let entry = first; entry < first + large.count && budget > 0; entry++) {
    box.loadBox(boxes, entry, large.is3D ? 3 : 2);
    budget -= UPWARD_COST + small.cover(box);
  }
  return budget > 0;
}
