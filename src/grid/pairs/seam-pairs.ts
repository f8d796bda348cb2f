import { BOX, Convex } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import { ensureCapacity } from "../../internal/arrays.js";
import { storeVec } from "../../query/input/read-vec.js";
import { MAX_PERIODS } from "../../wrap/periodic.js";
import type { WrapBounds } from "../../wrap/wrap-bounds.js";
import { copyBox, saveBox } from "../bodies/body-boxes.js";
import type { BodyStore } from "../bodies/body-store.js";
import { BoxList } from "../bodies/box-list.js";
import { BodyCells } from "../bodies/index/body-cells.js";
import { type CandidateSink, type PairFinder, pairScratch } from "./pair-finder.js";
import type { PairTest } from "./pair-test.js";

// The bounds, by axis.
const low = /* @__PURE__ */ new Float64Array(3);
const high = /* @__PURE__ */ new Float64Array(3);
const periods = /* @__PURE__ */ new Float64Array(3);

// The bounds of up to two cores, by axis: the min, then the max.
const CORE_MAX = 3;
const CORE_STRIDE = 6;
const cores = /* @__PURE__ */ new Float64Array(2 * CORE_STRIDE);

// The images to test, by axis, in periods.
const firstImage = /* @__PURE__ */ new Int32Array(3);
const lastImage = /* @__PURE__ */ new Int32Array(3);

const body = /* @__PURE__ */ new Convex();
const image = /* @__PURE__ */ new Convex();
const shift = /* @__PURE__ */ new Point();

/**
 * Pairs in a world that wraps. Bounding boxes are cut at the seams and the pieces moved into the bounds; bodies
 * whose pieces meet are then tested at every shift that could bring them together.
 */
export class SeamPairs implements CandidateSink {
  readonly #store: BodyStore;
  /** The id of a piece is its body's slot. The pieces of one body follow each other. */
  readonly #pieces: BoxList;
  readonly #cells: BodyCells;
  /** By slot: the body's first piece. The next slot's is where its pieces end. */
  #firstPieces: Int32Array = new Int32Array(1);
  #test: PairTest | undefined = undefined;

  constructor(store: BodyStore, cellSize: number) {
    this.#store = store;
    this.#pieces = new BoxList(store.dimensions);
    this.#cells = new BodyCells(this.#pieces, cellSize);
  }

  find(finder: PairFinder, test: PairTest, bounds: WrapBounds): void {
    const { count } = this.#store;
    const pieces = this.#pieces;
    storeVec(bounds.min, low, 0);
    storeVec(bounds.max, high, 0);
    storeVec(bounds.period, periods, 0);
    this.#test = test;
    this.#firstPieces = ensureCapacity(this.#firstPieces, count + 1);
    pieces.count = 0;
    for (let slot = 0; slot < count; slot++) {
      if (this.#takesPart(slot)) this.#cut(slot);
      this.#firstPieces[slot + 1] = pieces.count;
    }
    pieces.noteAllEdited();
    finder.find(this.#cells, this);
  }

  take({ buckets }: BodyCells, end: number): void {
    const test = this.#test as PairTest;
    const { ids, slots } = buckets;
    const { candidates } = pairScratch;
    for (let i = 0; i < end; i += 2) {
      const a = ids[candidates[i]];
      const b = ids[candidates[i + 1]];
      if (a === b || !test.wants(a, b) || !this.#meetFirst(slots[candidates[i]], slots[candidates[i + 1]])) continue;
      test.load(a, b);
      if (overlapsAnyImage(test)) test.add(a, b);
    }
  }

  #takesPart(slot: number): boolean {
    const store = this.#store;
    const { dimensions, boxes } = store;
    let inside = true;
    for (let axis = 0, at = 2 * dimensions * slot; axis < dimensions; axis++, at++) {
      inside &&= low[axis] === high[axis] || (boxes[at] >= low[axis] && boxes[at + dimensions] <= high[axis]);
    }
    if (inside) return true;

    store.load(slot, body);
    saveBox(cores, 0, 3, body);
    const slack = body.measure().tolerance;
    for (let axis = 0; axis < dimensions; axis++) {
      const min = cores[axis] - body.radius;
      const max = cores[CORE_MAX + axis] + body.radius;
      if (low[axis] < high[axis] && !reachesInto(min, max, low[axis], high[axis], slack)) return false;
    }
    return true;
  }

  #cut(slot: number): void {
    const pieces = this.#pieces;
    const { dimensions } = pieces;
    const stride = 2 * dimensions;
    const first = pieces.count++;
    const most = first + (1 << dimensions);
    if (most > pieces.ids.length) {
      pieces.ids = ensureCapacity(pieces.ids, most);
      pieces.boxes = ensureCapacity(pieces.boxes, pieces.ids.length * stride);
    }
    const { boxes, ids } = pieces;
    copyBox(this.#store.boxes, slot, boxes, first, stride);
    ids[first] = slot;

    for (let axis = 0; axis < dimensions; axis++) {
      const period = periods[axis];
      const min = boxes[first * stride + axis];
      const max = boxes[first * stride + dimensions + axis];
      if (period === 0 || (min >= low[axis] && max <= high[axis])) continue;
      const fillsPeriod = max - min >= period;
      const wholePeriods = Math.floor((min - low[axis]) / period) * period;
      const start = fillsPeriod ? low[axis] : Math.min(min - wholePeriods, high[axis]);
      const end = fillsPeriod ? high[axis] : max - wholePeriods;
      for (let piece = first, count = pieces.count; piece < count; piece++) {
        boxes[piece * stride + axis] = start;
        boxes[piece * stride + dimensions + axis] = Math.min(end, high[axis]);
        if (end <= high[axis]) continue;
        const rest = pieces.count++;
        copyBox(boxes, piece, boxes, rest, stride);
        ids[rest] = slot;
        boxes[rest * stride + axis] = low[axis];
        boxes[rest * stride + dimensions + axis] = Math.max(end - period, low[axis]);
      }
    }
  }

  /** Two bodies may meet in several pieces; only the first two that do count. */
  #meetFirst(one: number, other: number): boolean {
    const firstPieces = this.#firstPieces;
    const { ids } = this.#pieces;
    const a = Math.min(one, other);
    const b = Math.max(one, other);
    for (let p = firstPieces[ids[a]]; p <= a; p++) {
      const end = p === a ? b : firstPieces[ids[b] + 1];
      for (let q = firstPieces[ids[b]]; q < end; q++) {
        if (this.#meet(p, q)) return false;
      }
    }
    return true;
  }

  #meet(a: number, b: number): boolean {
    const { boxes, dimensions } = this.#pieces;
    for (let axis = 0; axis < dimensions; axis++) {
      const minA = 2 * dimensions * a + axis;
      const minB = 2 * dimensions * b + axis;
      if (boxes[minA] > boxes[minB + dimensions] || boxes[minB] > boxes[minA + dimensions]) return false;
    }
    return true;
  }
}

function overlapsAnyImage(test: PairTest): boolean {
  chooseImages(test.query.shape, test.item);
  for (let z = firstImage[2]; z <= lastImage[2]; z++) {
    for (let y = firstImage[1]; y <= lastImage[1]; y++) {
      for (let x = firstImage[0]; x <= lastImage[0]; x++) {
        shift.x = x * periods[0];
        shift.y = y * periods[1];
        shift.z = z * periods[2];
        image.setMoved(test.item, shift);
        if (test.overlapsItem(image)) return true;
      }
    }
  }
  return false;
}

/** Finds by how many periods `item` can be moved on each axis so that its bounding box meets that of `shape`. */
function chooseImages(shape: Convex, item: Convex): void {
  saveCore(shape, 0);
  saveCore(item, 1);
  const reach = shape.radius + item.radius;
  for (let axis = 0; axis < 3; axis++) {
    const period = periods[axis] || Infinity;
    const back = cores[CORE_STRIDE + CORE_MAX + axis] - cores[axis] + reach;
    const ahead = cores[CORE_MAX + axis] - cores[CORE_STRIDE + axis] + reach;
    // As under `wrapAround`, an overhang is followed only so far.
    firstImage[axis] = -Math.min(Math.floor(back / period), MAX_PERIODS + 1);
    lastImage[axis] = Math.min(Math.floor(ahead / period), MAX_PERIODS + 1);
  }
}

/** A box is first cut down to two periods, which cover all that more would, the seam included. */
function saveCore(shape: Convex, index: number): void {
  saveBox(cores, index, 3, shape);
  if (shape.kind !== BOX) return;
  for (let axis = 0, min = index * CORE_STRIDE; axis < 3; axis++, min++) {
    if (periods[axis] === 0 || cores[min + CORE_MAX] - cores[min] <= 2 * periods[axis]) continue;
    cores[min] = low[axis];
    cores[min + CORE_MAX] = high[axis] + periods[axis];
  }
  shape.loadBox(cores, index, 3);
}

/** As `wrapAround` has it: a body next to the bounds stays out, and a flat one on either edge is in. */
function reachesInto(min: number, max: number, clipMin: number, clipMax: number, slack: number): boolean {
  return (max > clipMin + slack || min >= clipMin - slack) && (min < clipMax - slack || max <= clipMax + slack);
}
