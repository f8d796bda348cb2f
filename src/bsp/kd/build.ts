import { ensureCapacity } from "../../internal/arrays.js";
import { TRIANGLE_STRIDE } from "../../triangles/corners.js";
import type { Triangles } from "../../triangles/read-mesh.js";
import { ABOVE, BELOW, BOX_STRIDE, EMPTY, evenUp, KIND_BITS, LEAF, MAX, MAX_DEPTH, NODE_WORDS } from "./layout.js";
import { SplitFinder } from "./split-finder.js";

/** A node with no more triangles than this is not split. */
const LEAF_SIZE = 3;
/** A triangle that crosses a plane goes to both sides. This bounds the references, however the triangles tangle. */
const REFERENCES_PER_TRIANGLE = 8;
/** 2^29: what a link can address. */
const MAX_WORDS = 0x2000_0000;
/** Levels allowed beyond twice those of a balanced tree, for cutting off empty space. */
const SPARE_DEPTH = 24;

/** The nodes and leaves over some triangles, with their extent. */
export interface Partition {
  readonly root: number;
  readonly words: Int32Array;
  readonly bounds: Float64Array;
  readonly itemSize: Float64Array;
}

/** Builds a k-d tree top down, in O(n log n), since both the depth and the references on each level are bounded. */
export function partition({ count, corners }: Triangles): Partition {
  const boxes = new Float64Array(count * BOX_STRIDE);
  const bounds = new Float64Array(BOX_STRIDE);
  const itemSize = new Float64Array(3);
  if (count > 0) bounds.fill(Infinity, 0, MAX).fill(-Infinity, MAX);
  for (let triangle = 0; triangle < count; triangle++) {
    for (let axis = 0; axis < 3; axis++) {
      const at = triangle * TRIANGLE_STRIDE + axis;
      const min = Math.min(corners[at], corners[at + 3], corners[at + 6]);
      const max = Math.max(corners[at], corners[at + 3], corners[at + 6]);
      boxes[triangle * BOX_STRIDE + axis] = min;
      boxes[triangle * BOX_STRIDE + MAX + axis] = max;
      if (min < bounds[axis]) bounds[axis] = min;
      if (max > bounds[MAX + axis]) bounds[MAX + axis] = max;
      if (max - min > itemSize[axis]) itemSize[axis] = max - min;
    }
  }
  return { ...new Builder(boxes, bounds).build(count), bounds, itemSize };
}

class Builder {
  readonly #boxes: Float64Array;
  /** Of the node being built. */
  readonly #cell: Float64Array;
  readonly #finder: SplitFinder;
  /** A stack of runs of triangles: that of the node being built, on top of those that wait their turn. */
  #pending = new Int32Array(0);
  /** Set by `#divide`. */
  #belowCount = 0;
  #aboveCount = 0;

  #planes = new Float64Array(0);
  #words = new Int32Array(0);
  #wordCount = 0;
  #referenceCount = 0;

  constructor(boxes: Float64Array, bounds: Float64Array) {
    this.#boxes = boxes;
    this.#cell = bounds.slice();
    this.#finder = new SplitFinder(boxes, this.#cell);
  }

  build(count: number): Pick<Partition, "root" | "words"> {
    this.#pending = new Int32Array(3 * count);
    for (let triangle = 0; triangle < count; triangle++) this.#pending[triangle] = triangle;
    const levels = Math.min(2 * (32 - Math.clz32(count)) + SPARE_DEPTH, MAX_DEPTH);
    const root = this.#buildNode(0, count, count * REFERENCES_PER_TRIANGLE, levels);
    return { root, words: this.#words.subarray(0, evenUp(this.#wordCount)) };
  }

  /** Builds over the top run, with at most `budget` references and `levels` levels, and returns the link. */
  #buildNode(start: number, end: number, budget: number, levels: number): number {
    const finder = this.#finder;
    if (end - start <= LEAF_SIZE || levels === 0 || !finder.find(this.#pending, start, end)) {
      return this.#addLeaf(start, end);
    }
    this.#divide(start, end);
    const belowCount = this.#belowCount;
    const aboveCount = this.#aboveCount;
    if (belowCount + aboveCount > budget) return this.#addLeaf(start, end);

    const { axis, plane } = finder;
    const node = this.#take(evenUp(this.#wordCount), NODE_WORDS);
    const cell = this.#cell;
    const min = cell[axis];
    const max = cell[MAX + axis];
    const referencesBefore = this.#referenceCount;
    const belowBudget = Math.floor((budget * belowCount) / (belowCount + aboveCount));
    const middle = start + aboveCount;
    const aboveStart = 2 * end - start;
    // Most runs are short, and for those a call of copyWithin costs more than the copying.
    const pending = this.#pending;
    for (let i = 0; i < aboveCount; i++) pending[start + i] = pending[aboveStart + i];
    for (let i = 0; i < belowCount; i++) pending[middle + i] = pending[end + i];

    cell[MAX + axis] = plane;
    const below = this.#buildNode(middle, middle + belowCount, belowBudget, levels - 1);
    cell[MAX + axis] = max;
    cell[axis] = plane;
    const above = this.#buildNode(start, middle, budget - (this.#referenceCount - referencesBefore), levels - 1);
    cell[axis] = min;

    this.#planes[node >> 1] = plane;
    this.#words[node + BELOW] = below;
    this.#words[node + ABOVE] = above;
    return (node << KIND_BITS) | axis;
  }

  /** Lists the top run's triangles below the plane just after it, and those above one run's length further on. */
  #divide(start: number, end: number): void {
    const aboveStart = 2 * end - start;
    this.#pending = ensureCapacity(this.#pending, aboveStart + end - start);
    const pending = this.#pending;
    const boxes = this.#boxes;
    const { axis, plane, flatsGoBelow } = this.#finder;
    const flatsBelow = +flatsGoBelow;
    const flatsAbove = 1 - flatsBelow;
    let below = end;
    let above = aboveStart;
    for (let i = start; i < end; i++) {
      const triangle = pending[i];
      const reachesBelow = +(boxes[triangle * BOX_STRIDE + axis] < plane);
      const reachesAbove = +(boxes[triangle * BOX_STRIDE + MAX + axis] > plane);
      // Sides are too random to predict, so both lists take it and only the right ones move on.
      pending[below] = triangle;
      pending[above] = triangle;
      below += reachesBelow | (flatsBelow & ~reachesAbove);
      above += reachesAbove | (flatsAbove & ~reachesBelow);
    }
    this.#belowCount = below - end;
    this.#aboveCount = above - aboveStart;
  }

  #addLeaf(start: number, end: number): number {
    if (start === end) return EMPTY;
    const first = this.#take(this.#wordCount, end - start);
    const words = this.#words;
    const pending = this.#pending;
    for (let i = start; i < end; i++) words[first + i - start] = pending[i];
    words[this.#wordCount - 1] = ~pending[end - 1];
    this.#referenceCount += end - start;
    return (first << KIND_BITS) | LEAF;
  }

  /** Makes `count` words from `first` on the last in use, and returns `first`. */
  #take(first: number, count: number): number {
    this.#wordCount = first + count;
    if (this.#wordCount > MAX_WORDS) throw new RangeError("mesh is too large for one tree; combine several.");
    if (this.#wordCount > this.#words.length) {
      this.#words = ensureCapacity(this.#words, evenUp(this.#wordCount));
      this.#planes = new Float64Array(this.#words.buffer);
    }
    return first;
  }
}
