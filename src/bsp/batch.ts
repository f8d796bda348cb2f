import type { Search } from "../query/search/search.js";
import { NEAREST, RAY, SWEEP } from "../query/search/search.js";
import type { FlatTree } from "./flat-tree.js";
import { triangleOf } from "./layout.js";
import { loadCorners } from "./load-corners.js";
import { testForNearest } from "./test-nearest.js";
import { testOnRay } from "./test-ray.js";
import { testOverlap, testSweep } from "./test-shape.js";
import type { Walk } from "./walk.js";
import { BATCH, scratch } from "./walk-scratch.js";

/** Adds the triangles of the leaf whose references begin at `first` to the batch, unless they are claimed. */
export function addLeaf(search: Search, tree: FlatTree, walk: Walk, first: number): void {
  const { words } = tree;
  const { triangles } = scratch;
  const isMasked = !tree.isAllOnLayer(search.mask);
  // A ray's own test costs little more than a claim, so it claims only what passes.
  const isRay = search.mode === RAY;
  let count = walk.batchCount;
  for (let next = first, reference = 0; reference >= 0; next++) {
    reference = words[next];
    const triangle = triangleOf(reference);
    if (isMasked && !tree.isOnLayer(triangle, search.mask)) continue;
    triangles[count] = triangle;
    count += isRay ? 1 : walk.claim(triangle);
    if (count < BATCH) continue;
    walk.batchCount = count;
    testBatch(search, tree, walk);
    count = 0;
  }
  walk.batchCount = count;
}

/** Tests the batch and empties it. */
export function testBatch(search: Search, tree: FlatTree, walk: Walk): void {
  const { mode } = search;
  const count = walk.batchCount;
  if (count === 0) return;
  walk.batchCount = 0;
  loadCorners(tree, count);
  if (mode === SWEEP) testSweep(search, walk, count);
  else if (mode === RAY) testOnRay(search, walk, count);
  else if (mode === NEAREST) testForNearest(search, walk, count);
  else testOverlap(search, walk, count);
}
