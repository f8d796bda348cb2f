import { BOX, Convex } from "../geometry/convex.js";
import { Point } from "../geometry/point.js";
import { withRoom } from "../internal/arrays.js";
import { reachesInto } from "../query/offer.js";
import { MAX_PERIODS } from "../wrap/periodic.js";
import type { WrapBounds } from "../wrap/wrap-bounds.js";
import { BoxList, copyBox, saveBox } from "./body-boxes.js";
import { BodyCells } from "./body-cells.js";
import type { BodyStore } from "./body-store.js";
import type { CandidateSink, PairFinder } from "./pair-finder.js";
import type { PairTest } from "./pair-test.js";

// The bounds, by axis.
const low = /* @__PURE__ */ new Float64Array(3);
const high = /* @__PURE__ */ new Float64Array(3);
const periods = /* @__PURE__ */ new Float64Array(3);

const body = /* @__PURE__ */ new Convex();
const core = /* @__PURE__ */ new Float64Array(6);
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
    readBounds(bounds);
    this.#test = test;
    this.#firstPieces = withRoom(this.#firstPieces, count + 1);
    pieces.count = 0;
    for (let slot = 0; slot < count; slot++) {
      if (this.#takesPart(slot)) this.#cut(slot);
      this.#firstPieces[slot + 1] = pieces.count;
    }
    pieces.noteAllEdited();
    finder.find(this.#cells, this);
  }

  take({ buckets }: BodyCells, candidates: Int32Array, end: number): void {
    const test = this.#test as PairTest;
    const { ids, slots } = buckets;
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
    saveBox(core, 0, 3, body);
    const slack = body.tolerance();
    for (let axis = 0; axis < dimensions; axis++) {
      const min = core[axis] - body.radius;
      const max = core[3 + axis] + body.radius;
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
      pieces.ids = withRoom(pieces.ids, most);
      pieces.boxes = withRoom(pieces.boxes, pieces.ids.length * stride);
    }
    const { boxes, ids } = pieces;
    copyBox(this.#store.boxes, slot, boxes, first, stride);
    ids[first] = slot;

    for (let axis = 0; axis < dimensions; axis++) {
      const period = periods[axis];
      const min = boxes[first * stride + axis];
      const max = boxes[first * stride + dimensions + axis];
      if (period === 0 || (min >= low[axis] && max <= high[axis])) continue;
      const whole = max - min >= period;
      const laps = Math.floor((min - low[axis]) / period) * period;
      const start = whole ? low[axis] : Math.min(min - laps, high[axis]);
      const end = whole ? high[axis] : max - laps;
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

function readBounds({ min, max, period }: WrapBounds): void {
  low[0] = min.x;
  low[1] = min.y;
  low[2] = min.z;
  high[0] = max.x;
  high[1] = max.y;
  high[2] = max.z;
  periods[0] = period.x;
  periods[1] = period.y;
  periods[2] = period.z;
}

function overlapsAnyImage(test: PairTest): boolean {
  const { item } = test;
  const { shape, flat } = test.query;
  clampWideBox(shape);
  clampWideBox(item);
  const reach = shape.radius + item.radius;
  const firstX = 0 - laps(item.maxX - shape.minX + reach, 0);
  const firstY = 0 - laps(item.maxY - shape.minY + reach, 1);
  const firstZ = flat ? 0 : 0 - laps(item.maxZ - shape.minZ + reach, 2);
  const lastX = laps(shape.maxX - item.minX + reach, 0);
  const lastY = laps(shape.maxY - item.minY + reach, 1);
  const lastZ = flat ? 0 : laps(shape.maxZ - item.minZ + reach, 2);
  for (let z = firstZ; z <= lastZ; z++) {
    for (let y = firstY; y <= lastY; y++) {
      for (let x = firstX; x <= lastX; x++) {
        shift.set(x * periods[0], y * periods[1], z * periods[2]);
        image.setMoved(item, shift);
        if (test.overlapsItem(image)) return true;
      }
    }
  }
  return false;
}

/** The whole periods in `length`. As under `wrapAround`, an overhang is followed only so far. */
function laps(length: number, axis: number): number {
  return periods[axis] === 0 ? 0 : Math.min(Math.floor(length / periods[axis]), MAX_PERIODS + 1);
}

/** A box two periods wide covers all that a wider one does, the seam included. */
function clampWideBox(box: Convex): void {
  if (box.kind !== BOX) return;
  if (periods[0] > 0 && box.maxX - box.minX > 2 * periods[0]) {
    box.minX = low[0];
    box.maxX = high[0] + periods[0];
  }
  if (periods[1] > 0 && box.maxY - box.minY > 2 * periods[1]) {
    box.minY = low[1];
    box.maxY = high[1] + periods[1];
  }
  if (periods[2] > 0 && box.maxZ - box.minZ > 2 * periods[2]) {
    box.minZ = low[2];
    box.maxZ = high[2] + periods[2];
  }
}
