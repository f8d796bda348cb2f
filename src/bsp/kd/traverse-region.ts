import { ZERO } from "../../geometry/point.js";
import { FRUSTUM, type Search } from "../../query/search/search.js";
import type { FlatTree } from "./flat-tree.js";
import { ABOVE, BELOW, BOX_STRIDE, EMPTY, KIND_BITS, KIND_MASK, LEAF, MAX } from "./layout.js";
import { addLeaf, testBatch } from "./leaves.js";
import { scratch } from "./scratch.js";
import type { Traversal } from "./traversal.js";

/** Visits the leaves whose cells touch the region and, for a frustum, lie outside none of its planes. */
export function traverseRegion(search: Search, tree: FlatTree, traversal: Traversal): void {
  const { planes, words, bounds } = tree;
  const { region, links: stack, values: cells } = scratch;
  for (let axis = 0; axis < 3; axis++) {
    if (region[axis] > bounds[MAX + axis] || region[MAX + axis] < bounds[axis]) return;
    cells[axis] = bounds[axis];
    cells[MAX + axis] = bounds[MAX + axis];
  }
  stack[0] = tree.root;
  if (search.mode !== FRUSTUM) traversal.culler.aim(search, ZERO, traversal);

  for (let top = 0; top >= 0; ) {
    const link = stack[top];
    const axis = link & KIND_MASK;
    const cell = top * BOX_STRIDE;
    if (link === EMPTY || (search.mode === FRUSTUM && isOutsideFrustum(search, cells, top))) {
      top--;
    } else if (axis === LEAF) {
      addLeaf(search, tree, traversal, link >> KIND_BITS);
      top--;
    } else {
      const node = link >> KIND_BITS;
      const plane = planes[node >> 1];
      if (region[axis] > plane) {
        stack[top] = words[node + ABOVE];
        cells[cell + axis] = plane;
        continue;
      }
      if (region[MAX + axis] >= plane) {
        for (let i = cell; i < cell + BOX_STRIDE; i++) cells[i + BOX_STRIDE] = cells[i];
        stack[top++] = words[node + ABOVE];
        cells[cell + axis] = plane;
      }
      stack[top] = words[node + BELOW];
      cells[top * BOX_STRIDE + MAX + axis] = plane;
    }
  }
  testBatch(search, tree, traversal);
}

function isOutsideFrustum(search: Search, cells: Float64Array, index: number): boolean {
  search.item.loadBox(cells, index, 3);
  return !search.test(search.item);
}
