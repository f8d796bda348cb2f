import type { Probe } from "../query/probe.js";
import type { FlatTree } from "./flat-tree.js";
import { ABOVE, BELOW, EMPTY, KIND_BITS, KIND_MASK, LEAF, MAX } from "./layout.js";
import { nearestInLeaf } from "./nearest-leaf.js";
import type { Walk } from "./walk.js";

/** With each subtree on the stack: the squared gap from the region to its cell, on each axis. */
const GAPS_STRIDE = 3;

/** Visits the leaves within the limit of the probe's point, taking the point's side of each plane first. */
export function walkOutwards(probe: Probe, tree: FlatTree, walk: Walk): void {
  const { planes, words, bounds } = tree;
  const { region, links: stack, values: gaps } = walk;
  for (let axis = 0; axis < 3; axis++) {
    const gap = Math.max(bounds[axis] - region[MAX + axis], region[axis] - bounds[MAX + axis], 0);
    gaps[axis] = gap * gap;
  }
  stack[0] = tree.root;

  for (let top = 0; top >= 0; top--) {
    const limitSquared = probe.limit * probe.limit;
    const x = gaps[top * GAPS_STRIDE];
    const y = gaps[top * GAPS_STRIDE + 1];
    const z = gaps[top * GAPS_STRIDE + 2];
    if (x + y + z > limitSquared) continue;

    // The nearer side is as far away as the whole, so x, y and z hold all the way down.
    let link = stack[top];
    for (let axis = link & KIND_MASK; axis !== LEAF; axis = link & KIND_MASK) {
      const node = link >> KIND_BITS;
      const plane = planes[node >> 1];
      const toAbove = plane - region[MAX + axis];
      const toBelow = region[axis] - plane;
      const isAbove = +(toBelow > toAbove);
      const gap = Math.max(toAbove, toBelow, 0);
      const far = words[node + ABOVE - isAbove];
      link = words[node + BELOW + isAbove];
      if (far === EMPTY || gap * gap > limitSquared) continue;
      const at = top * GAPS_STRIDE;
      gaps[at] = x;
      gaps[at + 1] = y;
      gaps[at + 2] = z;
      gaps[at + axis] = gap * gap;
      stack[top++] = far;
    }
    if (link !== EMPTY) nearestInLeaf(probe, tree, walk, link >> KIND_BITS);
  }
}
