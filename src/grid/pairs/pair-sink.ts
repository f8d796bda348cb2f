import { BOX, POINT } from "../../geometry/convex.js";
import { excess, LEAST_SLACK, SIZE_SLACK } from "../bodies/body-boxes.js";
import { type BoxList, type Entries, MIXED, slotAt } from "../bodies/box-list.js";
import type { PairTest } from "./pair-test.js";
import { FIRST, type Pairs } from "./pairs.js";
import { CUT, meetFirst } from "./pieces.js";

/** Candidates are handed on in runs of about this many numbers, while their boxes are still in the cache. */
export const RUN = 2048;
export const pairScratch = {
  /** Two entries for each pair whose bounding boxes meet. */
  candidates: /* @__PURE__ */ new Int32Array(2 * RUN),
};

/** Bounding boxes are doing their job while no more than this many of their pairs fail for each that is true. */
const MISSES_PER_PAIR = 8;

/** Lists the candidates that are pairs. Spheres and boxes are judged from their bounds, unless they all but touch. */
export class PairSink {
  readonly #test: PairTest;
  out: Pairs | undefined = undefined;
  /** Between two lists, the one whose bodies come first. Null among one, where the lower id does. */
  firsts: BoxList | null = null;
  /** Whether some bodies are in both lists, so that a pair may be met both ways round. */
  isShared = false;
  /** Falls with each general test that finds no pair, and rises with each that does. At 0 the finder gives up. */
  patience = 0;
  /** Among one list, a slack that is enough for all its bodies. Otherwise infinite. */
  slack = Infinity;

  constructor(test: PairTest) {
    this.#test = test;
  }

  /** Takes `pairScratch.candidates` up to `end`, and overwrites them. */
  take(one: Entries, other: Entries, end: number): void {
    const test = this.#test;
    const { store } = test;
    const { candidates } = pairScratch;
    let left = this.isShared ? this.#dropMirrored(one, other, end) : end;
    if (this.slack < Infinity && one.list.soleKind === BOX && test.within === 0) left = this.#takeBoxes(one, left);
    left = this.#takeClear(one, other, left);
    for (let i = 0; i < left; i += 2) {
      const p = candidates[i];
      const q = candidates[i + 1];
      const a = store.slotOf(one.ids[p]);
      const b = store.slotOf(other.ids[q]);
      if (a === b || (test.wraps && !meetFirst(one.list, slotAt(one, p), other.list, slotAt(other, q)))) continue;
      const inOrder = test.load(a, b) ? test.allows(a, b) : !test.allows(b, a);
      const meets = test.meets(null);
      if (meets) this.out?.addPair(store.ids[inOrder ? a : b], store.ids[inOrder ? b : a]);
      if (this.patience > 0) this.patience += meets ? MISSES_PER_PAIR : -1;
    }
  }

  /** Of a pair that is met both ways round, keeps the one with the lower id first. Returns the new end. */
  #dropMirrored(one: Entries, other: Entries, end: number): number {
    const test = this.#test;
    const { store } = test;
    const { candidates } = pairScratch;
    const isFirst = one.list === this.firsts;
    let kept = 0;
    for (let i = 0; i < end; i += 2) {
      const a = one.ids[candidates[i]];
      const b = other.ids[candidates[i + 1]];
      const first = isFirst ? a : b;
      const second = isFirst ? b : a;
      if (first >>> 0 >= second >>> 0 && test.allows(store.slotOf(second), store.slotOf(first))) continue;
      candidates[kept++] = candidates[i];
      candidates[kept++] = candidates[i + 1];
    }
    return kept;
  }

  /** As `#takeClear`, for the commonest case: boxes of one list that overlap by more than `slack`. */
  #takeBoxes({ boxes, ids, list: { dimensions } }: Entries, end: number): number {
    const out = this.out as Pairs;
    const words = out.reservePairs(end >> 1);
    if (words === undefined) return end;
    const { candidates } = pairScratch;
    const { slack } = this;
    let at = 2 * out.length;
    let left = 0;
    for (let i = 0; i < end; i += 2) {
      const p = candidates[i];
      const q = candidates[i | 1];
      const a = Math.imul(p, dimensions) << 1;
      const b = Math.imul(q, dimensions) << 1;
      if (
        boxes[a + dimensions] - boxes[b] > slack &&
        boxes[b + dimensions] - boxes[a] > slack &&
        boxes[a + dimensions + 1] - boxes[b | 1] > slack &&
        boxes[b + dimensions + 1] - boxes[a | 1] > slack &&
        (dimensions === 2 || (boxes[a + 5] - boxes[b + 2] > slack && boxes[b + 5] - boxes[a + 2] > slack))
      ) {
        const idA = ids[p];
        const idB = ids[q];
        const side = FIRST ^ +(idA >>> 0 > idB >>> 0);
        words[at | side] = idA;
        words[at | (side ^ 1)] = idB;
        at += 2;
      } else {
        candidates[left++] = p;
        candidates[left++] = q;
      }
    }
    out.endPairsAt(at >> 1);
    return left;
  }

  /**
   * Each entry is taken as a box with a radius. Lists those that clearly are pairs, drops those that clearly are not,
   * and moves the rest to the front. Returns where those end.
   */
  #takeClear(one: Entries, other: Entries, end: number): number {
    const out = this.out as Pairs;
    const words = out.reservePairs(end >> 1);
    if (words === undefined) return end;
    const { candidates } = pairScratch;
    const { boxes: boxesA, ids: idsA, list: listA } = one;
    const { boxes: boxesB, ids: idsB, list: listB } = other;
    const { dimensions, soleKind: soleA } = listA;
    const { soleKind: soleB } = listB;
    const { within } = this.#test;
    const byId = +(this.firsts === null);
    const sideOfA = FIRST ^ +(this.firsts === listB);
    let at = 2 * out.length;
    let left = 0;
    for (let i = 0; i < end; i += 2) {
      const p = candidates[i];
      const q = candidates[i + 1];
      const kindA = soleA === MIXED ? listA.shapeKinds[slotAt(one, p)] : soleA;
      const kindB = soleB === MIXED ? listB.shapeKinds[slotAt(other, q)] : soleB;
      const a = Math.imul(p, dimensions) << 1;
      const b = Math.imul(q, dimensions) << 1;
      // On each axis, how far each box reaches past the near side of the other. Together they make the two sizes.
      const aX = boxesA[(a + dimensions) | 0] - boxesB[b];
      const bX = boxesB[(b + dimensions) | 0] - boxesA[a];
      const aY = boxesA[(a + dimensions + 1) | 0] - boxesB[b | 1];
      const bY = boxesB[(b + dimensions + 1) | 0] - boxesA[a | 1];
      let size = aX + bX + (aY + bY) + Math.abs(boxesA[a]) + Math.abs(boxesA[a | 1]);
      let aZ = Number.MAX_VALUE;
      let bZ = Number.MAX_VALUE;
      if (dimensions === 3) {
        aZ = boxesA[a + 5] - boxesB[b + 2];
        bZ = boxesB[b + 5] - boxesA[a + 2];
        size += aZ + bZ + Math.abs(boxesA[a + 2]);
      }
      const slack = size * SIZE_SLACK + LEAST_SLACK;
      let isClear = 0;
      let isApart = 0;
      if (kindA === BOX && kindB === BOX && within === 0) {
        isClear = +(aX > slack && bX > slack && aY > slack && bY > slack && aZ > slack && bZ > slack);
      } else if (kindA === POINT && kindB === POINT) {
        const square = (aX - bX) * (aX - bX) + (aY - bY) * (aY - bY) + (aZ - bZ) * (aZ - bZ);
        const inner = aX + bX - slack;
        const outer = aX + bX + slack;
        isClear = +(square < inner * Math.abs(inner));
        isApart = +(square > outer * outer);
      } else if (kindA !== CUT && kindB !== CUT) {
        const widthA = kindA === POINT ? boxesA[a + dimensions] - boxesA[a] : within;
        const widthB = kindB === POINT ? boxesB[b + dimensions] - boxesB[b] : within;
        const reach = (widthA + widthB) * 0.5;
        const inset = reach + slack;
        const x = excess(inset - aX, inset - bX);
        const y = excess(inset - aY, inset - bY);
        const z = excess(inset - aZ, inset - bZ);
        const square = x * x + y * y + z * z;
        const outer = reach + 6 * slack;
        isClear = +(square < reach * reach) & +(kindA <= BOX && kindB <= BOX);
        isApart = +(square > outer * outer);
      }
      // Each id goes straight to its side: a branch on their order would be wrong half the time.
      const idA = idsA[p];
      const idB = idsB[q];
      const side = sideOfA ^ (byId & +(idA >>> 0 > idB >>> 0));
      words[at | side] = idA;
      words[at | (side ^ 1)] = idB;
      at = (at + (isClear << 1)) | 0;
      if ((isClear | isApart) === 0) {
        candidates[left++] = p;
        candidates[left++] = q;
      }
    }
    out.endPairsAt(at >> 1);
    return left;
  }
}
