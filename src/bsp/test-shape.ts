import { landsOnFace } from "../geometry/sweep-face.js";
import { landsOnRim } from "../geometry/sweep-rim.js";
import { FRUSTUM, type Probe } from "../query/probe.js";
import { TRIANGLE_STRIDE } from "./layout.js";
import { firstPlace, loadTriangle, offerTriangle, reportTriangle } from "./offer-triangle.js";
import type { Walk } from "./walk.js";
import { scratch } from "./walk-scratch.js";

/** Tests a still shape or a frustum on the loaded batch. */
export function testOverlap(probe: Probe, walk: Walk, count: number): void {
  const { corners } = scratch;
  const { sieve } = walk;
  if (probe.mode === FRUSTUM) {
    for (let place = 0; place < count; place++) offerTriangle(probe, place);
    return;
  }
  for (let near = sieve.sift(probe, corners, count); near !== 0; near &= near - 1) {
    const place = firstPlace(near);
    if (sieve.holdsCorner(walk, corners, place * TRIANGLE_STRIDE)) {
      if (probe.screened) loadTriangle(place, probe.item);
      reportTriangle(probe, place);
    } else if (sieve.admits(probe, corners, place * TRIANGLE_STRIDE)) {
      offerTriangle(probe, place);
    }
  }
}

/** Tests a moving shape on the loaded batch. */
export function testSweep(probe: Probe, walk: Walk, count: number): void {
  const { corners } = scratch;
  const { sieve, shortlist } = walk;
  const { item, contact } = probe;
  for (let near = sieve.sift(probe, corners, count); near !== 0; near &= near - 1) {
    const place = firstPlace(near);
    if (!sieve.admits(probe, corners, place * TRIANGLE_STRIDE)) continue;
    loadTriangle(place, item);
    if (!landsOnFace(probe, item, walk, contact) && !landsOnRim(probe, item, walk, contact)) {
      probe.entry = sieve.enter;
      shortlist.add(probe, place);
    } else if (contact.distance <= probe.limit) {
      reportTriangle(probe, place);
    }
  }
  shortlist.flush(probe);
}
