import type { AxisRay } from "../../triangles/solid/axis-ray.js";
import type { FlatTree } from "./flat-tree.js";
import { ABOVE, BELOW, EMPTY, KIND_BITS, KIND_MASK, LEAF, MAX, triangleOf } from "./layout.js";
import { scratch } from "./scratch.js";
import { acquireTraversal, releaseTraversal } from "./traversal.js";

export function countCrossings(tree: FlatTree, ray: AxisRay, facing: Int8Array): void {
  const { planes, words, corners } = tree;
  const { region } = ray;
  const traversal = acquireTraversal(tree);
  const stack = scratch.links;
  stack[0] = tree.root;
  for (let top = 1; top > 0; ) {
    const link = stack[--top];
    const axis = link & KIND_MASK;
    const first = link >> KIND_BITS;
    if (axis !== LEAF) {
      if (region[axis] <= planes[first >> 1]) stack[top++] = words[first + BELOW];
      if (region[MAX + axis] >= planes[first >> 1]) stack[top++] = words[first + ABOVE];
    } else if (link !== EMPTY) {
      for (let next = first, reference = 0; reference >= 0; next++) {
        reference = words[next];
        const triangle = triangleOf(reference);
        const crossing = ray.crossing(corners, triangle);
        if (crossing === 0 || traversal.claim(triangle) === 0) continue;
        ray.crossings++;
        ray.winding += crossing * facing[triangle];
      }
    }
  }
  releaseTraversal(traversal);
}
