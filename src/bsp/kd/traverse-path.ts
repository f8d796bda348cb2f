import { type Search, SWEEP } from "../../query/search/search.js";
import type { FlatTree } from "./flat-tree.js";
import { ABOVE, BELOW, EMPTY, KIND_BITS, KIND_MASK, LEAF, MAX } from "./layout.js";
import { addLeaf, testBatch } from "./leaves.js";
import { scratch } from "./scratch.js";
import type { Traversal } from "./traversal.js";

// With each subtree put off: the stretch of the path over which the region touches its cell.
const ENTER = 0;
const EXIT = 1;
const SPAN_STRIDE = 2;

/**
 * Front-to-back k-d traversal, with a stack of intervals: visits the leaves that the region touches on its way.
 * Even a ray's region has a width, so the stretches on the two sides of a plane overlap, and nothing slips
 * between them or past a flat cell.
 *
 * On an axis without motion, times are infinite, or NaN when the region just touches a plane. Each comparison is
 * written so that NaN rules nothing out.
 */
export function traversePath(search: Search, tree: FlatTree, traversal: Traversal): void {
  const { planes, words, bounds } = tree;
  const { region, inverse, links: laterLinks, values: laterSpans } = scratch;
  const { direction } = search;
  inverse[0] = 1 / direction.x;
  inverse[1] = 1 / direction.y;
  inverse[2] = 1 / direction.z;

  let enter = 0;
  let exit = search.limit;
  /** A bit for each axis on which the path descends. */
  let descending = 0;
  for (let axis = 0; axis < 3; axis++) {
    const descends = +(inverse[axis] < 0);
    const front = axis + MAX - descends * MAX;
    const back = axis + descends * MAX;
    const arrives = (bounds[back] - region[front]) * inverse[axis];
    const leaves = (bounds[front] - region[back]) * inverse[axis];
    if (arrives > enter) enter = arrives;
    if (leaves < exit) exit = leaves;
    descending |= descends << axis;
  }
  if (enter > exit) return;

  if (search.mode !== SWEEP) traversal.ray.aim(search);
  else traversal.culler.aim(search, search.direction, traversal);
  let link = tree.root;
  let later = 0;
  for (;;) {
    for (let axis = link & KIND_MASK; axis !== LEAF; axis = link & KIND_MASK) {
      const node = link >> KIND_BITS;
      const descends = (descending >> axis) & 1;
      const plane = planes[node >> 1];
      const reachesFar = (plane - region[axis + MAX - descends * MAX]) * inverse[axis];
      const leavesNear = (plane - region[axis + descends * MAX]) * inverse[axis];
      const near = words[node + BELOW + descends];
      const far = words[node + ABOVE - descends];
      if (reachesFar > exit) {
        link = near;
      } else if (leavesNear < enter) {
        link = far;
      } else {
        laterLinks[later] = far;
        laterSpans[later * SPAN_STRIDE + ENTER] = enter;
        if (reachesFar > enter) laterSpans[later * SPAN_STRIDE + ENTER] = reachesFar;
        laterSpans[later * SPAN_STRIDE + EXIT] = exit;
        later += +(far !== EMPTY);
        link = near;
        if (leavesNear < exit) exit = leavesNear;
      }
    }
    if (link !== EMPTY) {
      addLeaf(search, tree, traversal, link >> KIND_BITS);
      testBatch(search, tree, traversal);
    }

    const { limit } = search;
    do {
      if (later-- === 0) return;
      enter = laterSpans[later * SPAN_STRIDE + ENTER];
    } while (enter > limit);
    link = laterLinks[later];
    exit = Math.min(laterSpans[later * SPAN_STRIDE + EXIT], limit);
  }
}
