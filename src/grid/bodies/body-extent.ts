import { BOX } from "../../geometry/convex.js";
import { NO_REALS, powerOfTwoFor } from "../../internal/arrays.js";
import type { Extent } from "../../query/extent.js";
import type { BodyStore } from "./body-store.js";
import { Follower } from "./box-list.js";

// Each node holds four greatest values for each axis: of minus the min, the max, the size, and the size unless a box.
const LOW = 0;
const HIGH = 3;
const SIZE = 6;
const SHAPE_SIZE = 9;
const NODE_STRIDE = 12;
const ROOT = 1;
const BLOCK_SHIFT = 5;

/**
 * The tight extent of the bodies, from a binary tree over blocks of slots. Bounds that only grew would be
 * cheaper, but would depend on the history of edits.
 */
export class BodyExtent extends Follower<BodyStore> {
  #nodes = NO_REALS;
  #blocks = 0;

  measure(out: Extent): void {
    out.clear();
    if (this.list.count === 0) return;
    this.catchUp();
    const nodes = this.#nodes;
    const at = ROOT * NODE_STRIDE;
    // Adding to zero turns -0 into 0.
    out.min.set(0 - nodes[at + LOW], 0 - nodes[at + LOW + 1], 0 - nodes[at + LOW + 2]);
    out.max.set(0 + nodes[at + HIGH], 0 + nodes[at + HIGH + 1], 0 + nodes[at + HIGH + 2]);
    out.itemSize.set(nodes[at + SIZE], nodes[at + SIZE + 1], nodes[at + SIZE + 2]);
    out.shapeSize.set(nodes[at + SHAPE_SIZE], nodes[at + SHAPE_SIZE + 1], nodes[at + SHAPE_SIZE + 2]);
  }

  rebuild(): void {
    const blocks = powerOfTwoFor((this.list.count >> BLOCK_SHIFT) + 1);
    if (this.#nodes.length < 2 * blocks * NODE_STRIDE) this.#nodes = new Float64Array(2 * blocks * NODE_STRIDE);
    this.#blocks = blocks;
    for (let block = 0; block < blocks; block++) this.#fitBlock(block);
    for (let node = blocks - 1; node >= ROOT; node--) this.#fitNode(node);
  }

  patch(slot: number): boolean {
    const block = slot >> BLOCK_SHIFT;
    if (block >= this.#blocks) return false;
    this.#fitBlock(block);
    for (let node = (this.#blocks + block) >> 1; node >= ROOT; node >>= 1) this.#fitNode(node);
    return true;
  }

  #fitBlock(block: number): void {
    const { boxes, shapeKinds, dimensions, count } = this.list;
    const stride = 2 * dimensions;
    const end = Math.min((block + 1) << BLOCK_SHIFT, count);
    for (let axis = 0; axis < dimensions; axis++) {
      let low = Infinity;
      let high = -Infinity;
      let size = 0;
      let shapeSize = 0;
      for (let slot = block << BLOCK_SHIFT; slot < end; slot++) {
        const at = slot * stride + axis;
        const min = boxes[at];
        const max = boxes[at + dimensions];
        if (min < low) low = min;
        if (max > high) high = max;
        if (max - min > size) size = max - min;
        if (shapeKinds[slot] !== BOX && max - min > shapeSize) shapeSize = max - min;
      }
      const field = (this.#blocks + block) * NODE_STRIDE + axis;
      this.#nodes[field + LOW] = -low;
      this.#nodes[field + HIGH] = high;
      this.#nodes[field + SIZE] = size;
      this.#nodes[field + SHAPE_SIZE] = shapeSize;
    }
  }

  #fitNode(node: number): void {
    const nodes = this.#nodes;
    const at = node * NODE_STRIDE;
    for (let field = 0; field < NODE_STRIDE; field++) {
      nodes[at + field] = Math.max(nodes[2 * at + field], nodes[2 * at + NODE_STRIDE + field]);
    }
  }
}
