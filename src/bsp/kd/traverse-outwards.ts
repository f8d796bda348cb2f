import type { Search } from "../../query/search/search.js";
import type { FlatTree } from "./flat-tree.js";
import { ABOVE, BELOW, EMPTY, KIND_BITS, KIND_MASK, LEAF, MAX } from "./layout.js";
import { addLeaf, testBatch } from "./leaves.js";
import { scratch } from "./scratch.js";
import type { Traversal } from "./traversal.js";

/** With each subtree on the stack: the squared gap from the region to its cell, on each axis. */
const GAPS_STRIDE = 3;
/** Waiting for more triangles overlaps more cache misses, but draws the limit in later. */
const LEAST_BATCH = 4;

/**
 * Visits the leaves within the limit of the search's point, taking the point's side of each plane first: branch and
 * bound, with Arya and Mount's incremental distances.
 */
export function traverseOutwards(search: Search, tree: FlatTree, traversal: Traversal): void {
  const { planes, words, bounds } = tree;
  const { region, links: stack, values: gaps } = scratch;
  for (let axis = 0; axis < 3; axis++) {
    const gap = Math.max(bounds[axis] - region[MAX + axis], region[axis] - bounds[MAX + axis], 0);
    gaps[axis] = gap * gap;
  }
  const halfWidth = search.tolerance + traversal.slack;
  stack[0] = tree.root;

  for (let top = 0; top >= 0; top--) {
    const limitSquared = search.limit * search.limit;
    const x = gaps[top * GAPS_STRIDE];
    const y = gaps[top * GAPS_STRIDE + 1];
    const z = gaps[top * GAPS_STRIDE + 2];
    const spare = limitSquared - (x + y + z);
    if (spare < 0) continue;

    // The nearer side is as far away as the whole, so x, y and z hold all the way down.
    let link = stack[top];
    for (let axis = link & KIND_MASK; axis !== LEAF; axis = link & KIND_MASK) {
      const node = link >> KIND_BITS;
      // Sides and pushes are both too random to predict, so nothing here branches.
      const height = region[axis] + halfWidth - planes[node >> 1];
      const isAbove = +(height > 0);
      const beyond = Math.abs(height) - halfWidth;
      const gap = (beyond + Math.abs(beyond)) * 0.5;
      const far = words[node + ABOVE - isAbove];
      link = words[node + BELOW + isAbove];
      const at = top * GAPS_STRIDE;
      gaps[at] = x;
      gaps[at + 1] = y;
      gaps[at + 2] = z;
      // Where squares overflow, `spare` is NaN, which must rule nothing out.
      const isWithin = 1 ^ +(gap * gap - gaps[at + axis] > spare);
      gaps[at + axis] = gap * gap;
      stack[top] = far;
      top += isWithin & +(far !== EMPTY);
    }
    if (link === EMPTY) continue;
    addLeaf(search, tree, traversal, link >> KIND_BITS);
    if (traversal.batchCount >= LEAST_BATCH) testBatch(search, tree, traversal);
  }
  testBatch(search, tree, traversal);
}
