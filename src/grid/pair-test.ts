import { BOX, Convex, RELATIVE_TOLERANCE } from "../geometry/convex.js";
import { overlaps } from "../geometry/overlap.js";
import { QueryShape } from "../geometry/query-shape.js";
import type { BodyCells } from "./body-cells.js";
import type { BodyStore } from "./body-store.js";
import type { CandidateSink } from "./pair-finder.js";
import type { Pairs } from "./pairs.js";

/** One call of `pairs`: its options, and the test of candidates by layers and true shapes. */
export class PairTest implements CandidateSink {
  readonly store: BodyStore;
  out: Pairs | undefined = undefined;
  masked = false;
  firstMask = -1;
  secondMask = -1;

  /** Of the bodies last loaded, the one with the lower id is the query, so that rounding is the same every time. */
  readonly query = new QueryShape();
  readonly item = new Convex();

  constructor(store: BodyStore) {
    this.store = store;
    this.query.flat = store.dimensions === 2;
  }

  take(cells: BodyCells, candidates: Int32Array, end: number): void {
    const { boxes, ids, slots } = cells.buckets;
    const { dimensions, kinds, shapedCount } = this.store;
    const { masked } = this;
    const out = this.out as Pairs;
    const clearly = -RELATIVE_TOLERANCE * largestCoordinate(cells);

    for (let i = 0; i < end; i += 2) {
      const a = candidates[i];
      const b = candidates[i + 1];
      if (masked && !this.wants(slots[a], slots[b])) continue;
      // Boxes that overlap by more than any tolerance in this world need no closer look.
      const minA = 2 * dimensions * a;
      const minB = 2 * dimensions * b;
      const maxA = minA + dimensions;
      const maxB = minB + dimensions;
      const certain =
        (shapedCount === 0 || (kinds[slots[a]] === BOX && kinds[slots[b]] === BOX)) &&
        boxes[minA] - boxes[maxB] < clearly &&
        boxes[minB] - boxes[maxA] < clearly &&
        boxes[minA + 1] - boxes[maxB + 1] < clearly &&
        boxes[minB + 1] - boxes[maxA + 1] < clearly &&
        (dimensions === 2 ||
          (boxes[minA + 2] - boxes[maxB + 2] < clearly && boxes[minB + 2] - boxes[maxA + 2] < clearly));
      if (!certain) {
        this.load(slots[a], slots[b]);
        if (!this.overlapsItem(this.item)) continue;
      }
      if (masked) {
        this.add(slots[a], slots[b]);
      } else {
        // Swaps without a branch, which would be wrong half the time.
        const swap = (ids[a] ^ ids[b]) & -(ids[a] >>> 0 > ids[b] >>> 0);
        out.addPair(ids[a] ^ swap, ids[b] ^ swap);
      }
    }
  }

  /** Whether the masks allow these slots, either way round. */
  wants(a: number, b: number): boolean {
    return this.#allows(a, b) || this.#allows(b, a);
  }

  load(a: number, b: number): void {
    const inOrder = this.#hasLowerId(a, b);
    this.store.load(inOrder ? a : b, this.query.shape);
    this.store.load(inOrder ? b : a, this.item);
  }

  /** `image` is `item` or a moved copy. */
  overlapsItem(image: Convex): boolean {
    const { query } = this;
    query.tolerance = Math.max(query.shape.tolerance(), this.item.tolerance(), image.tolerance());
    return overlaps(query, image);
  }

  /** Lists two slots that are wanted and overlap. */
  add(a: number, b: number): void {
    const { ids } = this.store;
    const inOrder = this.#hasLowerId(a, b) ? this.#allows(a, b) : !this.#allows(b, a);
    this.out?.addPair(ids[inOrder ? a : b], ids[inOrder ? b : a]);
  }

  #hasLowerId(a: number, b: number): boolean {
    return this.store.ids[a] >>> 0 < this.store.ids[b] >>> 0;
  }

  #allows(first: number, second: number): boolean {
    const { layers } = this.store;
    return !this.masked || ((layers[first] & this.firstMask) !== 0 && (layers[second] & this.secondMask) !== 0);
  }
}

/** No coordinate of any body is further from zero. */
function largestCoordinate({ levels, levelCount }: BodyCells): number {
  let largest = 0;
  for (let i = 0; i < levelCount; i++) {
    const { minX, minY, minZ, maxX, maxY, maxZ, sizeX, sizeY, sizeZ } = levels[i];
    largest = Math.max(largest, Math.max(-minX, -minY, -minZ, maxX, maxY, maxZ) + 2 * Math.max(sizeX, sizeY, sizeZ));
  }
  return largest;
}
