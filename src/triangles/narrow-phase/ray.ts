import { raycastTriangle } from "../../geometry/ray-triangle.js";
import type { Search } from "../../query/search/search.js";
import { type BatchTester, batch } from "../batch.js";
import { TRIANGLE_STRIDE } from "../corners.js";
import { loadTriangle, reportTriangle } from "../offer-triangle.js";

/**
 * Tests the ray on the loaded batch, after Woop, Benthin and Wald's watertight method.
 * A corner's place in the ray's frame depends on that corner alone, so the triangles on either side of an edge
 * agree to the bit on which side of it the ray passes.
 */
export function testOnRay(search: Search, tester: BatchTester, count: number): void {
  const { triangles, corners } = batch;
  const { axisU, axisV, axisW, slopeU, slopeV, shiftU, shiftV } = tester.ray;
  const { slack } = tester;

  for (let place = 0; place < count; place++) {
    const at = place * TRIANGLE_STRIDE;
    const aw = corners[at + axisW];
    const bw = corners[at + 3 + axisW];
    const cw = corners[at + 6 + axisW];
    const au = corners[at + axisU] - slopeU * aw - shiftU;
    const av = corners[at + axisV] - slopeV * aw - shiftV;
    const bu = corners[at + 3 + axisU] - slopeU * bw - shiftU;
    const bv = corners[at + 3 + axisV] - slopeV * bw - shiftV;
    const cu = corners[at + 6 + axisU] - slopeU * cw - shiftU;
    const cv = corners[at + 6 + axisV] - slopeV * cw - shiftV;

    // The areas between the ray and each edge have one sign if it passes inside. One sum tells without branching.
    const ab = au * bv - av * bu;
    const bc = bu * cv - bv * cu;
    const ca = cu * av - cv * au;
    const disagreement = Math.abs(ab) + Math.abs(bc) + Math.abs(ca) - Math.abs(ab + bc + ca);
    const spread = Math.abs(au) + Math.abs(av) + Math.abs(bu) + Math.abs(bv) + Math.abs(cu) + Math.abs(cv);
    if (disagreement > 2 * slack * spread) continue;

    // Areas also vanish when the ray is merely in line with a triangle seen edge-on.
    if (disagreement !== 0 || ab * bc * ca === 0) {
      if (Math.min(au, bu, cu) > slack || Math.max(au, bu, cu) < -slack) continue;
      if (Math.min(av, bv, cv) > slack || Math.max(av, bv, cv) < -slack) continue;
    }
    if (tester.claim(triangles[place]) === 0) continue;
    loadTriangle(place, search.item);
    if (raycastTriangle(search, search.item, disagreement === 0, tester, search.contact)) reportTriangle(search, place);
  }
}
