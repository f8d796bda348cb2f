import { BOX, POINT } from "../../geometry/convex.js";
import { ensureCapacity } from "../../internal/arrays.js";
import { copyBox } from "../bodies/body-boxes.js";
import { BoxList } from "../bodies/box-list.js";
import type { PairTest } from "./pair-test.js";
import { high, isInside, low, periods, takesPart } from "./seams.js";

/** The shape kind of a piece that is not where its body is, or is only part of it. */
export const CUT = 254;

/**
 * The bounding boxes of the bodies on one side of a call of `pairs`, each grown by half of `within`. In a world that
 * wraps they are cut at the seams and moved into the bounds. The pieces of one body follow each other.
 */
export class Pieces extends BoxList {
  /** How many of its bodies are on the other side as well, and how many are not. */
  sharedCount = 0;
  ownCount = 0;

  gather(test: PairTest, mask: number, otherMask: number): void {
    const { store, masked, wraps } = test;
    const { dimensions, layers, boxes: from } = store;
    const margin = test.within / 2;
    this.count = this.boxCount = this.sphereCount = this.sharedCount = this.ownCount = 0;
    for (let slot = 0; slot < store.count; slot++) {
      if (masked && (layers[slot] & mask) === 0) continue;
      const piece = this.count;
      if (piece + (1 << dimensions) > this.ids.length) this.#grow();
      const { boxes } = this;
      for (let axis = 0; axis < dimensions; axis++) {
        const read = 2 * dimensions * slot + axis;
        const write = 2 * dimensions * piece + axis;
        boxes[write] = from[read] - margin;
        boxes[write + dimensions] = from[read + dimensions] + margin;
      }
      const kind = wraps && !isInside(this, piece) ? CUT : store.shapeKinds[slot];
      if (kind === CUT && !takesPart(store, slot)) continue;
      this.ids[piece] = store.ids[slot];
      this.shapeKinds[piece] = kind;
      this.count++;
      this.boxCount += +(kind === BOX);
      this.sphereCount += +(kind === POINT);
      if ((layers[slot] & otherMask) === 0) this.ownCount++;
      else this.sharedCount++;
      if (kind === CUT) this.#cut(piece);
    }
    this.noteAllEdited();
  }

  #grow(): void {
    this.ids = ensureCapacity(this.ids, this.count + 16);
    this.shapeKinds = ensureCapacity(this.shapeKinds, this.ids.length);
    this.boxes = ensureCapacity(this.boxes, this.ids.length * 2 * this.dimensions);
  }

  #cut(first: number): void {
    const { boxes, ids, dimensions } = this;
    const stride = 2 * dimensions;
    for (let axis = 0; axis < dimensions; axis++) {
      const period = periods[axis];
      const min = boxes[first * stride + axis];
      const max = boxes[first * stride + dimensions + axis];
      if (period === 0 || (min >= low[axis] && max <= high[axis])) continue;
      const fillsPeriod = max - min >= period;
      const wholePeriods = Math.floor((min - low[axis]) / period) * period;
      const start = fillsPeriod ? low[axis] : Math.min(min - wholePeriods, high[axis]);
      const end = fillsPeriod ? high[axis] : max - wholePeriods;
      for (let piece = first, count = this.count; piece < count; piece++) {
        boxes[piece * stride + axis] = start;
        boxes[piece * stride + dimensions + axis] = Math.min(end, high[axis]);
        if (end <= high[axis]) continue;
        const rest = this.count++;
        copyBox(boxes, piece, boxes, rest, stride);
        ids[rest] = ids[first];
        this.shapeKinds[rest] = CUT;
        boxes[rest * stride + axis] = low[axis];
        boxes[rest * stride + dimensions + axis] = Math.max(end - period, low[axis]);
      }
    }
  }
}

/** Two bodies may meet in several pieces; only the first two that do count. */
export function meetFirst(one: BoxList, a: number, other: BoxList, b: number): boolean {
  if (one === other && a > b) return meetFirst(one, b, other, a);
  const { dimensions } = one;
  for (let p = firstPiece(one, a); ; p++) {
    for (let q = firstPiece(other, b); q < other.count && other.ids[q] === other.ids[b]; q++) {
      if (p === a && q === b) return true;
      let meet = true;
      for (let axis = 0; axis < dimensions; axis++) {
        const minP = 2 * dimensions * p + axis;
        const minQ = 2 * dimensions * q + axis;
        meet &&= one.boxes[minP] <= other.boxes[minQ + dimensions] && other.boxes[minQ] <= one.boxes[minP + dimensions];
      }
      if (meet) return false;
    }
  }
}

function firstPiece({ ids }: BoxList, piece: number): number {
  let first = piece;
  while (first > 0 && ids[first - 1] === ids[piece]) first--;
  return first;
}
