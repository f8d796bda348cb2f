import { NO_REALS, powerOfTwoFor } from "../../../internal/arrays.js";
import { copyBox } from "../body-boxes.js";
import { type BoxList, Follower } from "../box-list.js";
import { Buckets } from "./buckets.js";
import { quickselect } from "./quickselect.js";

/** The children of node `n` are `2n` and `2n + 1`. */
export const ROOT = 1;
/** A fresh leaf holds between half this many bodies and all. */
const LEAF_SIZE = 8;
/** Space is divided anew once a body shares its leaf with this many others. */
const CROWDED = 3 * LEAF_SIZE;

/**
 * A coarse hierarchy for the queries that cross empty space. Space is halved at medians, and each body lies in the
 * leaf whose territory holds its centre. Territories outlast many moves; only the bounds follow the bodies.
 */
export class BodyTree extends Follower {
  /** A bucket for each leaf. */
  readonly buckets: Buckets;
  /** Also the number of the first leaf's node. */
  leafCount = 0;
  /** A box for each node, around its bodies. */
  bounds = NO_REALS;

  #territories = NO_REALS;
  #patches = 0;

  constructor(list: BoxList) {
    super(list);
    this.buckets = new Buckets(list);
  }

  patch(slot: number): boolean {
    const { buckets, list } = this;
    // Patches only ever grow the bounds.
    if (++this.#patches > list.count + LEAF_SIZE) return false;
    if (slot >= list.count) {
      buckets.vacate(slot);
      return true;
    }
    if (slot >= buckets.keyOf.length) return false;
    const leaf = this.#leafFor(slot);
    let node = this.leafCount + leaf;
    while (node >= ROOT && this.#grow(node, slot)) node >>= 1;
    return buckets.refile(slot, leaf);
  }

  rebuild(): void {
    const { buckets } = this;
    const leafCount = powerOfTwoFor(Math.ceil(this.list.count / LEAF_SIZE));
    buckets.reserve();
    if (leafCount > 2 * this.leafCount || 2 * leafCount < this.leafCount || !this.#fileByTerritory())
      this.#divide(leafCount);
    buckets.sort();
    this.#fitBounds();
    this.#patches = 0;
  }

  /** Files every body by the present territories. False if they no longer suit. */
  #fileByTerritory(): boolean {
    const { buckets, leafCount } = this;
    const { keyOf } = buckets;
    for (let slot = 0; slot < this.list.count; slot++) keyOf[slot] = this.#leafFor(slot);
    return buckets.tally(leafCount) < CROWDED;
  }

  #leafFor(slot: number): number {
    const { leafCount } = this;
    const last = this.buckets.keyOf[slot];
    if (last < leafCount && this.#holds(leafCount + last, slot)) return last;
    let node = ROOT;
    while (node < leafCount) node = this.#holds(2 * node, slot) ? 2 * node : 2 * node + 1;
    return node - leafCount;
  }

  #holds(node: number, slot: number): boolean {
    const { boxes, dimensions } = this.list;
    const territories = this.#territories;
    for (let axis = 0; axis < dimensions; axis++) {
      const center = centerAt(boxes, 2 * dimensions * slot + axis, dimensions);
      const min = 2 * dimensions * node + axis;
      if (center < territories[min] || center > territories[min + dimensions]) return false;
    }
    return true;
  }

  #divide(leafCount: number): void {
    const { buckets } = this;
    const { count, dimensions } = this.list;
    const stride = 2 * dimensions;
    if (leafCount !== this.leafCount) {
      this.leafCount = leafCount;
      this.bounds = new Float64Array(2 * leafCount * stride);
      this.#territories = new Float64Array(2 * leafCount * stride);
    }
    this.#territories.fill(-Infinity, ROOT * stride, ROOT * stride + dimensions);
    this.#territories.fill(Infinity, ROOT * stride + dimensions, (ROOT + 1) * stride);
    // The entries are about to be rewritten, so their arrays serve as scratch.
    for (let slot = 0; slot < count; slot++) buckets.slots[slot] = slot;
    this.#halve(ROOT, 0, count);
    buckets.tally(leafCount);
  }

  #halve(node: number, from: number, to: number): void {
    const { slots, keyOf, boxes: centers } = this.buckets;
    if (node >= this.leafCount) {
      for (let i = from; i < to; i++) keyOf[slots[i]] = node - this.leafCount;
      return;
    }
    const { boxes, dimensions } = this.list;
    const stride = 2 * dimensions;
    const axis = this.#longestAxis(from, to);
    const middle = (from + to) >> 1;
    for (let i = from; i < to; i++) centers[i] = centerAt(boxes, stride * slots[i] + axis, dimensions);
    quickselect(centers, slots, from, to - 1, middle);

    const territories = this.#territories;
    copyBox(territories, node, territories, 2 * node, stride);
    copyBox(territories, node, territories, 2 * node + 1, stride);
    territories[2 * node * stride + dimensions + axis] = centers[middle];
    territories[(2 * node + 1) * stride + axis] = centers[middle];
    this.#halve(2 * node, from, middle);
    this.#halve(2 * node + 1, middle, to);
  }

  /** Going by a sample of the centres. */
  #longestAxis(from: number, to: number): number {
    const { boxes, dimensions } = this.list;
    const { slots } = this.buckets;
    const step = 1 + ((to - from) >> 5);
    let longest = 0;
    let length = 0;
    for (let axis = 0; axis < dimensions; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let i = from; i < to; i += step) {
        const center = centerAt(boxes, 2 * dimensions * slots[i] + axis, dimensions);
        if (center < low) low = center;
        if (center > high) high = center;
      }
      if (high - low <= length) continue;
      length = high - low;
      longest = axis;
    }
    return longest;
  }

  #fitBounds(): void {
    const { bounds, leafCount } = this;
    const { starts, boxes } = this.buckets;
    for (let leaf = 0; leaf < leafCount; leaf++) this.#fit(leafCount + leaf, boxes, starts[leaf], starts[leaf + 1]);
    for (let node = leafCount - 1; node >= ROOT; node--) this.#fit(node, bounds, 2 * node, 2 * node + 2);
  }

  #fit(node: number, boxes: Float64Array, from: number, to: number): void {
    const { dimensions } = this.list;
    const stride = 2 * dimensions;
    for (let axis = 0; axis < dimensions; axis++) {
      let min = Infinity;
      let max = -Infinity;
      for (let at = from * stride + axis; at < to * stride; at += stride) {
        min = Math.min(min, boxes[at]);
        max = Math.max(max, boxes[at + dimensions]);
      }
      this.bounds[node * stride + axis] = min;
      this.bounds[node * stride + dimensions + axis] = max;
    }
  }

  /** Returns whether the node had to grow to hold the slot's box. */
  #grow(node: number, slot: number): boolean {
    const { bounds } = this;
    const { boxes, dimensions } = this.list;
    let grew = false;
    for (let axis = 0; axis < dimensions; axis++) {
      const at = 2 * dimensions * node + axis;
      const min = boxes[2 * dimensions * slot + axis];
      const max = boxes[2 * dimensions * slot + dimensions + axis];
      if (min >= bounds[at] && max <= bounds[at + dimensions]) continue;
      bounds[at] = Math.min(bounds[at], min);
      bounds[at + dimensions] = Math.max(bounds[at + dimensions], max);
      grew = true;
    }
    return grew;
  }
}

function centerAt(boxes: Float64Array, min: number, dimensions: number): number {
  return boxes[min] / 2 + boxes[min + dimensions] / 2;
}
