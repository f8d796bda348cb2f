import { BOX, Convex, RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { overlaps } from "../../geometry/overlap.js";
import { QueryShape } from "../../geometry/query-shape.js";
import type { BodyStore } from "../bodies/body-store.js";
import type { BodyCells } from "../bodies/index/body-cells.js";
import type { Buckets } from "../bodies/index/buckets.js";
import { type CandidateSink, pairScratch } from "./pair-finder.js";
import { FIRST, type Pairs } from "./pairs.js";

/** One call of `pairs`: its options, and the test of candidates by layers and true shapes. */
export class PairTest implements CandidateSink {
  readonly #store: BodyStore;
  out: Pairs | undefined = undefined;
  masked = false;
  firstMask = -1;
  secondMask = -1;

  /** Of the bodies last loaded, the one with the lower id is the query, so that rounding is the same every time. */
  readonly query = new QueryShape();
  readonly item = new Convex();

  /** Boxes that overlap by more than any tolerance in the world, a negative gap, need no closer look. */
  #certainGap = 0;

  constructor(store: BodyStore) {
    this.#store = store;
    this.query.flat = store.dimensions === 2;
  }

  take(cells: BodyCells, end: number): void {
    this.#fitCertainGap(cells);
    const plain = !this.masked && this.#store.shapedCount === 0;
    const left = plain ? this.#takeCertain(cells.buckets, end) : end;
    if (left > 0) this.#takeEach(cells.buckets, left);
  }

  #fitCertainGap({ tiers, tierCount }: BodyCells): void {
    let largest = 0;
    for (let i = 0; i < tierCount; i++) {
      const { minX, minY, minZ, maxX, maxY, maxZ, sizeX, sizeY, sizeZ } = tiers[i];
      largest = Math.max(largest, Math.max(-minX, -minY, -minZ, maxX, maxY, maxZ) + 2 * Math.max(sizeX, sizeY, sizeZ));
    }
    this.#certainGap = -RELATIVE_TOLERANCE * largest;
  }

  #takeEach({ boxes, slots }: Buckets, end: number): void {
    const { shapeKinds, dimensions } = this.#store;
    const { candidates } = pairScratch;
    const gap = this.#certainGap;
    for (let i = 0; i < end; i += 2) {
      const a = slots[candidates[i]];
      const b = slots[candidates[i + 1]];
      if (!this.wants(a, b)) continue;
      const areBoxes = shapeKinds[a] === BOX && shapeKinds[b] === BOX;
      if (!(areBoxes && areWithin(boxes, candidates[i], candidates[i + 1], dimensions, gap))) {
        this.load(a, b);
        if (!this.overlapsItem(this.item)) continue;
      }
      this.add(a, b);
    }
  }

  /** Lists the boxes that plainly overlap and moves the other candidates to the front. Returns where those end. */
  #takeCertain({ boxes, ids }: Buckets, end: number): number {
    const out = this.out as Pairs;
    const words = out.reservePairs(end >> 1);
    if (words === undefined) return end;
    const { candidates } = pairScratch;
    const { dimensions } = this.#store;
    const gap = this.#certainGap;
    let at = 2 * out.length;
    let left = 0;
    for (let i = 0; i < end; i += 2) {
      const a = candidates[i];
      const b = candidates[i + 1];
      if (areWithin(boxes, a, b, dimensions, gap)) {
        // Each id goes straight to its side: a branch on their order would be wrong half the time.
        const side = FIRST ^ +(ids[a] >>> 0 > ids[b] >>> 0);
        words[at + side] = ids[a];
        words[at + (side ^ 1)] = ids[b];
        at += 2;
      } else {
        candidates[left++] = a;
        candidates[left++] = b;
      }
    }
    out.endPairsAt(at >> 1);
    return left;
  }

  /** Whether the masks allow these slots, either way round. */
  wants(a: number, b: number): boolean {
    return this.#allows(a, b) || this.#allows(b, a);
  }

  load(a: number, b: number): void {
    const inOrder = this.#hasLowerId(a, b);
    this.#store.load(inOrder ? a : b, this.query.shape);
    this.#store.load(inOrder ? b : a, this.item);
  }

  /** `image` is `item` or a moved copy. */
  overlapsItem(image: Convex): boolean {
    const { query } = this;
    query.tolerance = Math.max(query.shape.measure().tolerance, this.item.measure().tolerance);
    if (image !== this.item) query.tolerance = Math.max(query.tolerance, image.measure().tolerance);
    return overlaps(query, image);
  }

  /** Lists two slots that are wanted and overlap. */
  add(a: number, b: number): void {
    const { ids } = this.#store;
    const inOrder = this.#hasLowerId(a, b) ? this.#allows(a, b) : !this.#allows(b, a);
    this.out?.addPair(ids[inOrder ? a : b], ids[inOrder ? b : a]);
  }

  #hasLowerId(a: number, b: number): boolean {
    return this.#store.ids[a] >>> 0 < this.#store.ids[b] >>> 0;
  }

  #allows(first: number, second: number): boolean {
    const { layers } = this.#store;
    return !this.masked || ((layers[first] & this.firstMask) !== 0 && (layers[second] & this.secondMask) !== 0);
  }
}

/** Whether the boxes of two entries are less than `gap` apart on every axis. */
function areWithin(boxes: Float64Array, first: number, second: number, dimensions: number, gap: number): boolean {
  const a = Math.imul(first, dimensions) << 1;
  const b = Math.imul(second, dimensions) << 1;
  return (
    boxes[a] - boxes[b + dimensions] < gap &&
    boxes[b] - boxes[a + dimensions] < gap &&
    boxes[a + 1] - boxes[b + dimensions + 1] < gap &&
    boxes[b + 1] - boxes[a + dimensions + 1] < gap &&
    (dimensions === 2 || (boxes[a + 2] - boxes[b + 5] < gap && boxes[b + 2] - boxes[a + 5] < gap))
  );
}
