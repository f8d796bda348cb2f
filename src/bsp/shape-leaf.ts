import { offer } from "../query/offer.js";
import type { Probe } from "../query/probe.js";
import type { FlatTree } from "./flat-tree.js";
import { triangleOf } from "./layout.js";
import type { Walk } from "./walk.js";

/** Offers the probe, which is not a ray, the triangles of the leaf whose references begin at `first`. */
export function offerLeaf(probe: Probe, tree: FlatTree, walk: Walk, first: number): void {
  const { references } = tree;
  const { item, mask } = probe;
  for (let next = first, reference = 0; reference >= 0; next++) {
    reference = references[next];
    const triangle = triangleOf(reference);
    if (!walk.claim(triangle) || !tree.isOnLayer(triangle, mask)) continue;
    tree.loadTriangle(triangle, item);
    probe.id = triangle;
    offer(probe, item);
  }
}
