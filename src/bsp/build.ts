import { withRoom } from "../internal/arrays.js";
import {
  ABOVE,
  BELOW,
  BOX_STRIDE,
  EMPTY,
  KIND_BITS,
  LEAF,
  LINK_STRIDE,
  MAX,
  MAX_DEPTH,
  PLANE_STRIDE,
  TRIANGLE_STRIDE,
} from "./layout.js";
import type { Triangles } from "./read-mesh.js";
import { SplitFinder } from "./split-finder.js";

/** A node with no more triangles than this is not split. */
const LEAF_SIZE = 6;
/** A triangle that crosses a plane goes to both sides. This bounds the references, however the triangles tangle. */
const REFERENCES_PER_TRIANGLE = 8;
/** 2^29 - 1: what a link can address. */
const MAX_REFERENCES = 0x1fff_ffff;
/** Levels allowed beyond twice those of a balanced tree, for cutting off empty space. */
const SPARE_DEPTH = 24;

/** The nodes and leaves over some triangles, with their extent. */
export interface Partition {
  readonly root: number;
  readonly nodes: Int32Array;
  readonly references: Int32Array;
  readonly bounds: Float64Array;
  readonly itemSize: Float64Array;
}

/** Takes time in proportion to n log n, since both the depth and the references on each level are bounded. */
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
  #links = new Int32Array(0);
  #nodeCount = 0;
  #references = new Int32Array(0);
  #referenceCount = 0;

  constructor(boxes: Float64Array, bounds: Float64Array) {
    this.#boxes = boxes;
    this.#cell = bounds.slice();
    this.#finder = new SplitFinder(boxes, this.#cell);
  }

  build(count: number): Pick<Partition, "root" | "nodes" | "references"> {
    this.#pending = new Int32Array(3 * count);
    for (let triangle = 0; triangle < count; triangle++) this.#pending[triangle] = triangle;
    const levels = Math.min(2 * (32 - Math.clz32(count)) + SPARE_DEPTH, MAX_DEPTH);
    const root = this.#buildNode(0, count, Math.min(count * REFERENCES_PER_TRIANGLE, MAX_REFERENCES), levels);
    return {
      root,
      nodes: this.#links.subarray(0, this.#nodeCount * LINK_STRIDE),
      references: this.#references.subarray(0, this.#referenceCount),
    };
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
    const node = this.#addNode();
    const cell = this.#cell;
    const min = cell[axis];
    const max = cell[MAX + axis];
    const referencesBefore = this.#referenceCount;
    const belowBudget = Math.floor((budget * belowCount) / (belowCount + aboveCount));
    const middle = start + aboveCount;
    const aboveStart = 2 * end - start;
    this.#pending.copyWithin(start, aboveStart, aboveStart + aboveCount).copyWithin(middle, end, end + belowCount);

    cell[MAX + axis] = plane;
    const below = this.#buildNode(middle, middle + belowCount, belowBudget, levels - 1);
    cell[MAX + axis] = max;
    cell[axis] = plane;
    const above = this.#buildNode(start, middle, budget - (this.#referenceCount - referencesBefore), levels - 1);
    cell[axis] = min;

    this.#planes[node * PLANE_STRIDE] = plane;
    this.#links[node * LINK_STRIDE + BELOW] = below;
    this.#links[node * LINK_STRIDE + ABOVE] = above;
    return (node << KIND_BITS) | axis;
  }

  /** Lists the top run's triangles below the plane just after it, and those above one run's length further on. */
  #divide(start: number, end: number): void {
    const aboveStart = 2 * end - start;
    this.#pending = withRoom(this.#pending, aboveStart + end - start);
    const pending = this.#pending;
    const boxes = this.#boxes;
    const { axis, plane, flatsGoBelow } = this.#finder;
    let below = end;
    let above = aboveStart;
    for (let i = start; i < end; i++) {
      const triangle = pending[i];
      const reachesBelow = boxes[triangle * BOX_STRIDE + axis] < plane;
      const reachesAbove = boxes[triangle * BOX_STRIDE + MAX + axis] > plane;
      if (reachesBelow || (flatsGoBelow && !reachesAbove)) pending[below++] = triangle;
      if (reachesAbove || (!flatsGoBelow && !reachesBelow)) pending[above++] = triangle;
    }
    this.#belowCount = below - end;
    this.#aboveCount = above - aboveStart;
  }

  #addNode(): number {
    if (this.#nodeCount * PLANE_STRIDE === this.#planes.length) {
      this.#links = withRoom(this.#links, (this.#nodeCount + 1) * LINK_STRIDE);
      this.#planes = new Float64Array(this.#links.buffer);
    }
    return this.#nodeCount++;
  }

  #addLeaf(start: number, end: number): number {
    if (start === end) return EMPTY;
    const first = this.#referenceCount;
    this.#referenceCount += end - start;
    this.#references = withRoom(this.#references, this.#referenceCount);
    const references = this.#references;
    const pending = this.#pending;
    for (let i = start; i < end; i++) references[first + i - start] = pending[i];
    references[this.#referenceCount - 1] = ~pending[end - 1];
    return (first << KIND_BITS) | LEAF;
  }
}
