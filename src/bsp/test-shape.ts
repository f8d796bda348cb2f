import { landsOnFace } from "../geometry/sweep-face.js";
import { landsOnRim } from "../geometry/sweep-rim.js";
import type { Search } from "../query/search/search.js";
import { FRUSTUM } from "../query/search/search.js";
import { TRIANGLE_STRIDE } from "./layout.js";
import { firstPlace, loadTriangle, offerTriangle, reportTriangle } from "./offer-triangle.js";
import type { Walk } from "./walk.js";
import { scratch } from "./walk-scratch.js";

/** Tests a still shape or a frustum on the loaded batch. */
export function testOverlap(search: Search, walk: Walk, count: number): void {
  const { corners } = scratch;
  const { sieve } = walk;
  if (search.mode === FRUSTUM) {
    for (let place = 0; place < count; place++) offerTriangle(search, place);
    return;
  }
  for (let near = sieve.sift(search, corners, count); near !== 0; near &= near - 1) {
    const place = firstPlace(near);
    if (sieve.holdsCorner(walk, corners, place * TRIANGLE_STRIDE)) {
      if (search.screened) loadTriangle(place, search.item);
      reportTriangle(search, place);
    } else if (sieve.admits(search, corners, place * TRIANGLE_STRIDE)) {
      offerTriangle(search, place);
    }
  }
}

/** Tests a moving shape on the loaded batch. */
export function testSweep(search: Search, walk: Walk, count: number): void {
  const { corners } = scratch;
  const { sieve, shortlist } = walk;
  const { item, contact } = search;
  for (let near = sieve.sift(search, corners, count); near !== 0; near &= near - 1) {
    const place = firstPlace(near);
    if (!sieve.admits(search, corners, place * TRIANGLE_STRIDE)) continue;
    loadTriangle(place, item);
    if (!landsOnFace(search, item, walk, contact) && !landsOnRim(search, item, walk, contact)) {
      search.entry = sieve.enter;
      shortlist.add(search, place);
    } else if (contact.distance <= search.limit) {
      reportTriangle(search, place);
    }
  }
  shortlist.flush(search);
}
