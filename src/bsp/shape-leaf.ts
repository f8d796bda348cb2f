import { landsOnFace } from "../geometry/sweep-face.js";
import { landsOnRim } from "../geometry/sweep-rim.js";
import { FRUSTUM, type Probe } from "../query/probe.js";
import type { FlatTree } from "./flat-tree.js";
import { TRIANGLE_STRIDE, triangleOf } from "./layout.js";
import { offerTriangle, reportTriangle } from "./offer-triangle.js";
import type { Walk } from "./walk.js";

/** Tests a still shape or a frustum on the leaf whose references begin at `first`. */
export function overlapLeaf(probe: Probe, tree: FlatTree, walk: Walk, first: number): void {
  const { words, corners } = tree;
  const { sieve } = walk;
  for (let next = first, reference = 0; reference >= 0; next++) {
    reference = words[next];
    const triangle = triangleOf(reference);
    if (!walk.claim(triangle) || !tree.isOnLayer(triangle, probe.mask)) continue;
    if (probe.mode === FRUSTUM) {
      offerTriangle(probe, tree, triangle);
    } else if (sieve.load(probe, corners, triangle * TRIANGLE_STRIDE)) {
      if (sieve.holdsCorner(walk)) {
        if (probe.screened) tree.loadTriangle(triangle, probe.item);
        reportTriangle(probe, triangle);
      } else if (sieve.admits(probe)) {
        offerTriangle(probe, tree, triangle);
      }
    }
  }
}

/** Tests a moving shape on the leaf whose references begin at `first`. */
export function sweepLeaf(probe: Probe, tree: FlatTree, walk: Walk, first: number): void {
  const { words, corners } = tree;
  const { sieve, shortlist } = walk;
  const { item, contact } = probe;
  for (let next = first, reference = 0; reference >= 0; next++) {
    reference = words[next];
    const triangle = triangleOf(reference);
    if (!walk.claim(triangle) || !tree.isOnLayer(triangle, probe.mask)) continue;
    if (!sieve.load(probe, corners, triangle * TRIANGLE_STRIDE) || !sieve.admits(probe)) continue;
    tree.loadTriangle(triangle, item);
    if (!landsOnFace(probe, item, walk, contact) && !landsOnRim(probe, item, walk, contact)) {
      probe.entry = sieve.enter;
      shortlist.add(probe, tree, triangle);
    } else if (contact.distance <= probe.limit) {
      reportTriangle(probe, triangle);
    }
  }
  shortlist.flush(probe, tree);
}
