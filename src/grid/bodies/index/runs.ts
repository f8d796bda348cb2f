import type { Convex } from "../../../geometry/convex.js";
import { ensureCapacity } from "../../../internal/arrays.js";
import type { Entries } from "../box-list.js";

type Bounds = Readonly<Pick<Convex, "minX" | "minY" | "minZ" | "maxX" | "maxY" | "maxZ">>;

/** The stretches of entries that a search must look at, and the entries in them that it has found. */
export class Runs {
  /** For each run, its first entry and the one past its last. */
  spans: Int32Array = new Int32Array(32);
  end = 0;
  entryCount = 0;

  found: Int32Array = new Int32Array(64);
  foundCount = 0;
  /** `find` keeps the boxes that are less far than this from its region. `clear` sets it so that touching counts. */
  gap = 0;
  /** Never read: it keeps the compiler from dropping the loads of `prepare`. */
  prefetched = 0;

  clear(): void {
    this.end = 0;
    this.gap = Number.MIN_VALUE;
    this.entryCount = 0;
  }

  add(from: number, to: number): void {
    const { end } = this;
    if (end === this.spans.length) this.spans = ensureCapacity(this.spans, end + 2);
    this.spans[end] = from;
    this.spans[end + 1] = to;
    this.end = end + 2;
    this.entryCount += to - from;
  }

  /** Makes room in `found`, and starts loading the runs. Cache misses overlap here; between runs they would queue. */
  prepare({ boxes, ids }: Entries, dimensions: number): void {
    if (this.entryCount >= this.found.length) this.found = ensureCapacity(this.found, this.entryCount + 1);
    const { spans, end } = this;
    if (end === 2) return;
    const stride = 2 * dimensions;
    let sum = 0;
    for (let run = 0; run < end; run += 2) {
      const from = spans[run];
      const at = from * stride;
      const step = ((spans[run + 1] - from) * stride) >> 2;
      sum += ids[from] + boxes[at] + boxes[at + step] + boxes[at + 2 * step] + boxes[at + 3 * step];
    }
    this.prefetched = sum;
  }

  /** Leaves in `found` the entries whose boxes meet `region`. */
  find(entries: Entries, dimensions: number, region: Bounds): void {
    const { boxes } = entries;
    this.prepare(entries, dimensions);
    this.foundCount = dimensions === 2 ? this.#find2D(boxes, region) : this.#find3D(boxes, region);
  }

  // Each entry is written, and kept by adding its test to the count: a branch would often be mispredicted.
  #find2D(boxes: Float64Array, { minX, minY, maxX, maxY }: Bounds): number {
    const { spans, end, found, gap } = this;
    let count = 0;
    for (let run = 0; run < end; run += 2) {
      for (let entry = spans[run], last = spans[run + 1]; entry < last; entry++) {
        const at = entry << 2;
        const below = +(boxes[at] - maxX < gap) & +(boxes[at + 1] - maxY < gap);
        const above = +(minX - boxes[at + 2] < gap) & +(minY - boxes[at + 3] < gap);
        found[count] = entry;
        count += below & above;
      }
    }
    return count;
  }

  #find3D(boxes: Float64Array, { minX, minY, minZ, maxX, maxY, maxZ }: Bounds): number {
    const { spans, end, found, gap } = this;
    let count = 0;
    for (let run = 0; run < end; run += 2) {
      for (let entry = spans[run], last = spans[run + 1]; entry < last; entry++) {
        const at = 6 * entry;
        const below = +(boxes[at] - maxX < gap) & +(boxes[at + 1] - maxY < gap) & +(boxes[at + 2] - maxZ < gap);
        const above = +(minX - boxes[at + 3] < gap) & +(minY - boxes[at + 4] < gap) & +(minZ - boxes[at + 5] < gap);
        found[count] = entry;
        count += below & above;
      }
    }
    return count;
  }
}
