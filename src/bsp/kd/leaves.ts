import { RAY, type Search } from "../../query/search/search.js";
import { BATCH, batch } from "../../triangles/batch.js";
import { loadCorners } from "../../triangles/load-corners.js";
import { testLoaded } from "../../triangles/narrow-phase/dispatch.js";
import type { FlatTree } from "./flat-tree.js";
import { triangleOf } from "./layout.js";
import type { Traversal } from "./traversal.js";

/** Adds the triangles of the leaf whose references begin at `first` to the batch, unless they are claimed. */
export function addLeaf(search: Search, tree: FlatTree, traversal: Traversal, first: number): void {
  const { words } = tree;
  const { triangles } = batch;
  const isMasked = !tree.layers.areAllOn(search.mask);
  // A ray's own test costs little more than a claim, so it claims only what passes.
  const isRay = search.mode === RAY;
  let count = traversal.batchCount;
  for (let next = first, reference = 0; reference >= 0; next++) {
    reference = words[next];
    const triangle = triangleOf(reference);
    if (isMasked && !tree.layers.isOn(triangle, search.mask)) continue;
    triangles[count] = triangle;
    count += isRay ? 1 : traversal.claim(triangle);
    if (count < BATCH) continue;
    traversal.batchCount = count;
    testBatch(search, tree, traversal);
    count = 0;
  }
  traversal.batchCount = count;
}

/** Tests the batch and empties it. */
export function testBatch(search: Search, tree: FlatTree, traversal: Traversal): void {
  const count = traversal.batchCount;
  if (count === 0) return;
  traversal.batchCount = 0;
  loadCorners(tree, count);
  testLoaded(search, traversal, count);
}
