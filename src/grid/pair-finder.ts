import { Convex } from "../geometry/convex.js";
import { withRoom } from "../internal/arrays.js";
import { loadBox } from "./body-boxes.js";
import type { Buckets } from "./body-buckets.js";
import type { BodyCells } from "./body-cells.js";
import type { Level } from "./body-level.js";

export interface CandidateSink {
  /** `candidates` holds two entries for each pair whose bounding boxes meet, up to `end`. */
  take(cells: BodyCells, candidates: Int32Array, end: number): void;
}

/** Candidates are handed on in runs of about this many numbers, while their boxes are still in the cache. */
const RUN = 2048;
/** What it costs a small body to look at its few cells among the large ones, in box tests. */
const UPWARD_COST = 24;

const box = /* @__PURE__ */ new Convex();
/** From a cell to the first of the three neighbours in each row that comes after its own. */
const rowOffsets = /* @__PURE__ */ new Int32Array(5);

/** Finds each pair of bodies whose bounding boxes meet, once. */
export class PairFinder {
  #candidates: Int32Array = new Int32Array(64);
  #end = 0;

  find(cells: BodyCells, sink: CandidateSink): void {
    cells.tidy();
    const { levels, levelCount, buckets } = cells;
    this.#end = 0;
    for (let i = 0; i < levelCount; i++) {
      const level = levels[i];
      if (!level.flat) this.#findWithin(cells, level, sink);
      for (let j = 0; j < i; j++) {
        if (cheaperDownwards(buckets, level, levels[j])) this.#findAcross(cells, level, levels[j], sink);
        else this.#findAcross(cells, levels[j], level, sink);
      }
    }
    this.#flush(cells, sink);
  }

  #flush(cells: BodyCells, sink: CandidateSink): void {
    sink.take(cells, this.#candidates, this.#end);
    this.#end = 0;
  }

  #findWithin(cells: BodyCells, level: Level, sink: CandidateSink): void {
    const { firstBucket, bucketCount, rowStep, layerStep } = level;
    const { buckets } = cells;
    rowOffsets[1] = rowStep - 1;
    rowOffsets[2] = layerStep - rowStep - 1;
    rowOffsets[3] = layerStep - 1;
    rowOffsets[4] = layerStep + rowStep - 1;
    const end = buckets.starts[firstBucket + bucketCount];
    for (let entry = buckets.starts[firstBucket]; entry < end; ) {
      entry = this.#findRun(buckets, level, entry);
      this.#flush(cells, sink);
    }
  }

  /**
   * Tests entries from `first` on against the half of their neighbours that comes after them, until it has a run
   * of candidates. Returns the next entry.
   */
  #findRun(buckets: Buckets, level: Level, first: number): number {
    const { starts, keys, boxes } = buckets;
    const { firstBucket, bucketCount, solid, count } = level;
    const dimensions = solid ? 3 : 2;
    const rows = solid ? 5 : 2;
    const last = starts[firstBucket + bucketCount];
    let candidates = this.#candidates;
    let end = this.#end;
    let entry = first;
    for (; entry < last && end < RUN; entry++) {
      const cell = keys[entry] - firstBucket;
      const at = 2 * dimensions * entry;
      const minX = boxes[at];
      const minY = boxes[at + 1];
      const maxX = boxes[at + dimensions];
      const maxY = boxes[at + dimensions + 1];
      for (let row = 0; row < rows; row++) {
        const left = (cell + rowOffsets[row]) & (bucketCount - 1);
        const right = left + (row === 0 ? 2 : 3);
        const from = row === 0 ? entry + 1 : starts[firstBucket + left];
        // A row that runs off the table goes on at its start.
        const to =
          right > bucketCount ? starts[firstBucket + right - bucketCount] + count : starts[firstBucket + right];
        if (end + 2 * (to - from) > candidates.length) candidates = withRoom(candidates, end + 2 * (to - from));
        for (let next = from; next < to; next++) {
          const other = next < last ? next : next - count;
          const min = 2 * dimensions * other;
          const max = min + dimensions;
          let meets = +(boxes[min] <= maxX) & +(boxes[max] >= minX);
          meets &= +(boxes[min + 1] <= maxY) & +(boxes[max + 1] >= minY);
          if (solid) meets &= +(boxes[min + 2] <= boxes[at + 5]) & +(boxes[max + 2] >= boxes[at + 2]);
          candidates[end] = entry;
          candidates[end + 1] = other;
          end += 2 * meets;
        }
      }
    }
    this.#candidates = candidates;
    this.#end = end;
    return entry;
  }

  /** Each body of `askers` queries the cells of `level`. */
  #findAcross(cells: BodyCells, askers: Level, level: Level, sink: CandidateSink): void {
    const { buckets } = cells;
    const { starts, boxes, slots, found } = buckets;
    const first = starts[askers.firstBucket];
    for (let entry = first; entry < first + askers.count; entry++) {
      if (slots[entry] < 0) continue;
      loadBox(boxes, entry, cells.list.dimensions, box);
      if (level.cover(box) === 0) continue;
      buckets.foundCount = 0;
      level.gather(buckets, box);
      const { foundCount } = buckets;
      let end = this.#end;
      if (end + 2 * foundCount > this.#candidates.length) {
        this.#candidates = withRoom(this.#candidates, end + 2 * foundCount);
      }
      const candidates = this.#candidates;
      for (let i = 0; i < foundCount; i++) {
        candidates[end++] = entry;
        candidates[end++] = found[i];
      }
      this.#end = end;
      if (end >= RUN) this.#flush(cells, sink);
    }
  }
}

/** Whether the large bodies should look for the small ones, rather than the other way round. */
function cheaperDownwards({ starts, boxes }: Buckets, large: Level, small: Level): boolean {
  const first = starts[large.firstBucket];
  let budget = small.count * UPWARD_COST;
  for (let entry = first; entry < first + large.count && budget > 0; entry++) {
    loadBox(boxes, entry, large.solid ? 3 : 2, box);
    budget -= UPWARD_COST + small.cover(box);
  }
  return budget > 0;
}
