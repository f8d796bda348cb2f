import { raycastTriangle } from "../geometry/ray-triangle.js";
import type { Probe } from "../query/probe.js";
import type { FlatTree } from "./flat-tree.js";
import { TRIANGLE_STRIDE, triangleOf } from "./layout.js";
import { reportTriangle } from "./offer-triangle.js";
import type { Walk } from "./walk.js";

/**
 * Tests the ray on the leaf whose references begin at `first`, after Woop, Benthin and Wald's watertight method.
 * A corner's place in the ray's frame depends on that corner alone, so the triangles on either side of an edge
 * agree to the bit on which side of it the ray passes.
 */
export function raycastLeaf(probe: Probe, tree: FlatTree, walk: Walk, first: number): void {
  const { words, corners } = tree;
  const { axisU, axisV, axisW, slopeU, slopeV, shiftU, shiftV } = walk.ray;
  const { slack } = walk;

  for (let next = first, reference = 0; reference >= 0; next++) {
    reference = words[next];
    const triangle = triangleOf(reference);
    const at = triangle * TRIANGLE_STRIDE;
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
    offerToRay(probe, tree, walk, triangle, disagreement === 0);
  }
}

function offerToRay(probe: Probe, tree: FlatTree, walk: Walk, triangle: number, pierced: boolean): void {
  if (!tree.isOnLayer(triangle, probe.mask) || !walk.claim(triangle)) return;
  tree.loadTriangle(triangle, probe.item);
  if (raycastTriangle(probe, probe.item, pierced, walk, probe.contact)) reportTriangle(probe, triangle);
}
