import { NEAREST, type Probe, RAY, SWEEP } from "../query/probe.js";
import type { FlatTree } from "./flat-tree.js";
import { triangleOf } from "./layout.js";
import { loadCorners } from "./load-corners.js";
import { testForNearest } from "./test-nearest.js";
import { testOnRay } from "./test-ray.js";
import { testOverlap, testSweep } from "./test-shape.js";
import type { Walk } from "./walk.js";
import { BATCH, scratch } from "./walk-scratch.js";

/** Adds the triangles of the leaf whose references begin at `first` to the batch, unless they are claimed. */
export function addLeaf(probe: Probe, tree: FlatTree, walk: Walk, first: number): void {
  const { words } = tree;
  const { triangles } = scratch;
  const isMasked = !tree.isAllOnLayer(probe.mask);
  // A ray's own test costs little more than a claim, so it claims only what passes.
  const isRay = probe.mode >= RAY && probe.mode !== SWEEP;
  let count = walk.batchCount;
  for (let next = first, reference = 0; reference >= 0; next++) {
    reference = words[next];
    const triangle = triangleOf(reference);
    if (isMasked && !tree.isOnLayer(triangle, probe.mask)) continue;
    triangles[count] = triangle;
    count += isRay ? 1 : walk.claim(triangle);
    if (count < BATCH) continue;
    walk.batchCount = count;
    testBatch(probe, tree, walk);
    count = 0;
  }
  walk.batchCount = count;
}

/** Tests the batch and empties it. */
export function testBatch(probe: Probe, tree: FlatTree, walk: Walk): void {
  const { mode } = probe;
  const count = walk.batchCount;
  if (count === 0) return;
  walk.batchCount = 0;
  loadCorners(tree, count);
  if (mode === SWEEP) testSweep(probe, walk, count);
  else if (mode >= RAY) testOnRay(probe, walk, count);
  else if (mode === NEAREST) testForNearest(probe, walk, count);
  else testOverlap(probe, walk, count);
}
