import type { FlatTree } from "./flat-tree.js";
import { ABOVE, BELOW, KIND_BITS, KIND_MASK, LEAF, MAX } from "./layout.js";

/** Visits every link in the order of storage. Nothing is read through a link until `visit` has returned. */
export function visitNodes(
  { root, bounds, planes, words }: FlatTree,
  visit: (link: number, depth: number, cell: Float64Array) => void,
): void {
  const cell = bounds.slice();
  const descend = (link: number, depth: number): void => {
    visit(link, depth, cell);
    const axis = link & KIND_MASK;
    if (axis === LEAF) return;
    const node = link >> KIND_BITS;
    const min = cell[axis];
    const max = cell[MAX + axis];
    cell[MAX + axis] = planes[node >> 1];
    descend(words[node + BELOW], depth + 1);
    cell[MAX + axis] = max;
    cell[axis] = planes[node >> 1];
    descend(words[node + ABOVE], depth + 1);
    cell[axis] = min;
  };
  descend(root, 0);
}
