import { landsOnFace } from "../../geometry/sweep-face.js";
import { FRUSTUM, type Search } from "../../query/search/search.js";
import { BATCH, type BatchTester, batch } from "../batch.js";
import { TRIANGLE_STRIDE } from "../corners.js";
import { firstPlace, loadTriangle, offerTriangle, reportTriangle } from "../offer-triangle.js";
import { meetsFrustum } from "./clip-triangle.js";

/** Only used where no filter can run. */
const held = /* @__PURE__ */ new Int32Array(BATCH);

/** Tests a still shape or a frustum on the loaded batch. */
export function testOverlap(search: Search, tester: BatchTester, count: number): void {
  const { corners } = batch;
  const { culler } = tester;
  if (search.mode === FRUSTUM) {
    for (let place = 0; place < count; place++) {
      loadTriangle(place, search.item);
      search.item.fitBounds();
      if (meetsFrustum(search)) reportTriangle(search, place);
    }
    return;
  }
  let heldCount = 0;
  for (let near = culler.cull(search, corners, count); near !== 0; near &= near - 1) {
    const place = firstPlace(near);
    if (!culler.holdsCorner(tester, corners, place * TRIANGLE_STRIDE)) {
      if (culler.mayTouch(search, corners, place * TRIANGLE_STRIDE)) offerTriangle(search, place);
    } else if (search.screened) {
      loadTriangle(place, search.item);
      reportTriangle(search, place);
    } else {
      held[heldCount++] = place;
    }
  }
  if (heldCount > 0) search.reportAll(batch.triangles, held, heldCount);
}

/** Tests a moving shape on the loaded batch. */
export function testSweep(search: Search, tester: BatchTester, count: number): void {
  const { corners } = batch;
  const { culler, shortlist } = tester;
  const { item, contact } = search;
  for (let near = culler.cull(search, corners, count); near !== 0; near &= near - 1) {
    const place = firstPlace(near);
    if (
      !culler.mayTouch(search, corners, place * TRIANGLE_STRIDE) ||
      (search.deepest > 0 && culler.depth < search.deepest)
    )
      continue;
    loadTriangle(place, item);
    if (!landsOnFace(search, item, tester, contact)) {
      if (!culler.advance(search, corners, place * TRIANGLE_STRIDE)) continue;
      search.entry = culler.enter > 0 ? culler.enter : -Math.max(culler.depth, 0);
      shortlist.add(search, place);
    } else if (contact.distance <= search.limit) {
      reportTriangle(search, place);
    }
  }
  shortlist.flush(search);
}
