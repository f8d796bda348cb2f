import { NEAREST, RAY, type Search, SWEEP } from "../../query/search/search.js";
import type { BatchTester } from "../batch.js";
import { testForNearest } from "./nearest.js";
import { testOnRay } from "./ray.js";
import { testOverlap, testSweep } from "./shape.js";

/** The tolerances by which a structure errs towards visiting: more than any shape test allows, with rounding on top. */
export const SLACK_TOLERANCES = 4;

/** Tests the first `count` triangles of the loaded batch, and reports those that answer. */
export function testLoaded(search: Search, tester: BatchTester, count: number): void {
  const { mode } = search;
  if (mode === SWEEP) testSweep(search, tester, count);
  else if (mode === RAY) testOnRay(search, tester, count);
  else if (mode === NEAREST) testForNearest(search, tester, count);
  else testOverlap(search, tester, count);
}
