import type { Convex } from "../geometry/convex.js";
import { NO_INTEGERS, NO_REALS, resized } from "../internal/arrays.js";

/** Nodes are stored in pairs of siblings, `n` and `n ^ 1`. The root has none. */
export const ROOT = 0;
export const BOX_STRIDE = 6;
export const MAX = 3;
export const NONE = -1;

/** In the place of the root's sibling, so that it can be measured like a node. */
const NEW_BOX = 1;

/**
 * A dynamic bounding volume hierarchy of items, which are small integers. A leaf goes in where it adds least to the
 * surface area, and the rotations of Kopta and others keep that area low as leaves come, move and go.
 */
export class BoxTree {
  /** For each node, its min and then its max. */
  boxes = NO_REALS;
  /** For each node, its first child; or for a leaf, its item with every bit flipped. */
  links = NO_INTEGERS;
  /** The number of items. */
  size = 0;

  /** For each pair, its parent; or while it is free, the next free pair. */
  #parents = NO_INTEGERS;
  /** For each item, its leaf or `NONE`. */
  #leaves = NO_INTEGERS;
  /** For each item, how far it has moved since it was put in, in its own sizes. */
  #drifts: Float32Array = new Float32Array(0);
  #free = 0;
  #pairCount = 1;
  /** Takes turns between children that cost the same, so that boxes at one place make no chain. */
  #coin = 1;

  /** Makes room for the items below `capacity`. */
  reserve(capacity: number): void {
    const { length } = this.#leaves;
    this.boxes = resized(this.boxes, 2 * BOX_STRIDE * capacity);
    this.links = resized(this.links, 2 * capacity);
    this.#parents = resized(this.#parents, capacity);
    this.#drifts = resized(this.#drifts, capacity);
    this.#leaves = resized(this.#leaves, capacity).fill(NONE, length);
  }

  /** Adds or moves an item. */
  set(item: number, box: Convex): void {
    const { boxes } = this;
    const leaf = this.#leaves[item];
    if (leaf !== NONE) {
      const at = BOX_STRIDE * leaf;
      const moved =
        Math.abs(box.minX - boxes[at]) + Math.abs(box.minY - boxes[at + 1]) + Math.abs(box.minZ - boxes[at + 2]);
      this.#drifts[item] += moved / (box.maxX - box.minX + (box.maxY - box.minY) + (box.maxZ - box.minZ));
      // Until it has left its neighbours, refitting is cheaper and as good.
      if (this.#drifts[item] < 1) {
        this.#store(leaf, box);
        this.#refitAbove(leaf, false);
        return;
      }
      this.delete(item);
    }
    this.#drifts[item] = 0;
    if (this.size++ === 0) {
      this.#store(ROOT, box);
      this.#link(ROOT, ~item);
      return;
    }
    this.#store(NEW_BOX, box);
    const node = this.#bestSibling();
    const pair = this.#free || this.#pairCount++;
    if (this.#free !== 0) this.#free = this.#parents[pair];
    this.#move(node, 2 * pair);
    this.#store(2 * pair + 1, box);
    this.#link(2 * pair + 1, ~item);
    this.#link(node, 2 * pair);
    this.#refitAbove(2 * pair, true);
  }

  delete(item: number): void {
    const leaf = this.#leaves[item];
    if (leaf === NONE) return;
    this.#leaves[item] = NONE;
    if (--this.size === 0) return;
    const pair = leaf >> 1;
    const parent = this.#parents[pair];
    this.#move(leaf ^ 1, parent);
    this.#parents[pair] = this.#free;
    this.#free = pair;
    this.#refitAbove(parent, false);
  }

  /** Goes down, greedily, while a child would be a cheaper sibling for `NEW_BOX`. */
  #bestSibling(): number {
    const { boxes, links } = this;
    let node = ROOT;
    for (let first = links[node]; first >= 0; first = links[node]) {
      const here = areaOf(boxes, node, node);
      // Beside a leaf it makes a new node. Further down, the child grows, and the new node is at least its own size.
      const own = areaOf(boxes, NEW_BOX, NEW_BOX);
      const a = areaOf(boxes, first, NEW_BOX) + (links[first] < 0 ? 0 : own - areaOf(boxes, first, first));
      const b =
        areaOf(boxes, first + 1, NEW_BOX) + (links[first + 1] < 0 ? 0 : own - areaOf(boxes, first + 1, first + 1));
      if (here < a && here < b) break;
      if (a === b) this.#coin = (Math.imul(this.#coin, 1_664_525) + 1_013_904_223) | 0;
      node = first + (a === b ? this.#coin >>> 31 : +(b < a));
    }
    return node;
  }

  /** Without `rotates`, it stops at the first box that stays as it is. */
  #refitAbove(start: number, rotates: boolean): void {
    for (let node = start; node !== ROOT; ) {
      node = this.#parents[node >> 1];
      if (rotates) this.#rotate(node);
      if (!this.#refit(node) && !rotates) return;
    }
  }

  /** Returns whether the box changed. */
  #refit(node: number): boolean {
    const { boxes } = this;
    const to = BOX_STRIDE * node;
    const from = BOX_STRIDE * this.links[node];
    let changed = false;
    for (let axis = 0; axis < MAX; axis++) {
      const min = Math.min(boxes[from + axis], boxes[from + BOX_STRIDE + axis]);
      const max = Math.max(boxes[from + MAX + axis], boxes[from + BOX_STRIDE + MAX + axis]);
      changed ||= min !== boxes[to + axis] || max !== boxes[to + MAX + axis];
      boxes[to + axis] = min;
      boxes[to + MAX + axis] = max;
    }
    return changed;
  }

  /** Swaps a child with one of the other's children, if that shrinks the other. */
  #rotate(node: number): void {
    const { boxes, links } = this;
    const first = links[node];
    let mostSaved = 0;
    let uncle = NONE;
    let nephew = NONE;
    for (let child = first; child <= first + 1; child++) {
      const grandchild = links[child];
      if (grandchild < 0) continue;
      const area = areaOf(boxes, child, child);
      for (let leaving = grandchild; leaving <= grandchild + 1; leaving++) {
        const saved = area - areaOf(boxes, child ^ 1, leaving ^ 1);
        if (!(saved > mostSaved)) continue;
        mostSaved = saved;
        uncle = child ^ 1;
        nephew = leaving;
      }
    }
    if (uncle === NONE) return;
    this.#move(uncle, NEW_BOX);
    this.#move(nephew, uncle);
    this.#move(NEW_BOX, nephew);
    this.#refit(uncle ^ 1);
  }

  #move(from: number, to: number): void {
    const { boxes } = this;
    for (let i = 0; i < BOX_STRIDE; i++) boxes[BOX_STRIDE * to + i] = boxes[BOX_STRIDE * from + i];
    this.#link(to, this.links[from]);
  }

  #link(node: number, link: number): void {
    this.links[node] = link;
    if (link < 0) this.#leaves[~link] = node;
    else this.#parents[link >> 1] = node;
  }

  #store(node: number, box: Convex): void {
    const { boxes } = this;
    const at = BOX_STRIDE * node;
    boxes[at] = box.minX;
    boxes[at + 1] = box.minY;
    boxes[at + 2] = box.minZ;
    boxes[at + MAX] = box.maxX;
    boxes[at + MAX + 1] = box.maxY;
    boxes[at + MAX + 2] = box.maxZ;
  }
}

/** Half the surface of the box around two nodes. */
function areaOf(boxes: Float64Array, first: number, second: number): number {
  const a = BOX_STRIDE * first;
  const b = BOX_STRIDE * second;
  const x = Math.max(boxes[a + MAX], boxes[b + MAX]) - Math.min(boxes[a], boxes[b]);
  const y = Math.max(boxes[a + MAX + 1], boxes[b + MAX + 1]) - Math.min(boxes[a + 1], boxes[b + 1]);
  const z = Math.max(boxes[a + MAX + 2], boxes[b + MAX + 2]) - Math.min(boxes[a + 2], boxes[b + 2]);
  return x * y + y * z + z * x;
}
