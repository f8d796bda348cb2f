import type { Probe } from "../query/probe.js";
import type { FlatTree } from "./flat-tree.js";
import { type Corners, TRIANGLE_STRIDE, triangleOf } from "./layout.js";
import type { Walk } from "./walk.js";

/** Offers those triangles of the leaf whose references begin at `first` that may be within the limit. */
export function nearestInLeaf(probe: Probe, tree: FlatTree, walk: Walk, first: number): void {
  const { words, corners } = tree;
  const { shortlist } = walk;
  for (let next = first, reference = 0; reference >= 0; next++) {
    reference = words[next];
    const triangle = triangleOf(reference);
    if (!walk.claim(triangle) || !tree.isOnLayer(triangle, probe.mask)) continue;
    if (mayBeWithinLimit(probe, walk, corners, triangle * TRIANGLE_STRIDE)) shortlist.add(probe, tree, triangle);
  }
  shortlist.flush(probe, tree);
}

/**
 * Sets `probe.entry` to just under the triangle's distance. Along any axis, no point of a triangle is nearer than
 * its nearest corner. The axis through the closest point makes that tight, and rounding in it can only loosen it.
 */
function mayBeWithinLimit(probe: Probe, { slack }: Walk, corners: Corners, at: number): boolean {
  const { shape, limit } = probe;
  // From the probe's point to corner a, and from there along the edges e and f.
  const ax = corners[at] - shape.minX;
  const ay = corners[at + 1] - shape.minY;
  const az = corners[at + 2] - shape.minZ;
  const ex = corners[at + 3] - corners[at];
  const ey = corners[at + 4] - corners[at + 1];
  const ez = corners[at + 5] - corners[at + 2];
  const fx = corners[at + 6] - corners[at];
  const fy = corners[at + 7] - corners[at + 1];
  const fz = corners[at + 8] - corners[at + 2];
  const aa = ax * ax + ay * ay + az * az;
  const ae = ax * ex + ay * ey + az * ez;
  const af = ax * fx + ay * fy + az * fz;
  // The axis through a rules out most triangles that are small for their distance. `v - |v|` is twice min(v, 0).
  if (aa + (ae - Math.abs(ae) + af - Math.abs(af)) / 2 > (limit + slack) * Math.sqrt(aa)) return false;

  // The closest point is a + s e + t f: first in the plane, then on the edge that faces it.
  const ee = ex * ex + ey * ey + ez * ez;
  const ef = ex * fx + ey * fy + ez * fz;
  const ff = fx * fx + fy * fy + fz * fz;
  const area = ee * ff - ef * ef;
  let s = (ef * af - ff * ae) / area;
  let t = (ef * ae - ee * af) / area;
  if (t < 0 && ae < 0 && (s + t <= 1 || -ae < ee)) {
    s = Math.min(-ae / ee, 1);
    t = 0;
  } else if (s < 0 && af < 0 && (s + t <= 1 || -af < ff)) {
    s = 0;
    t = Math.min(-af / ff, 1);
  } else if (s + t > 1) {
    t = Math.min(Math.max((ae - af + ee - ef) / (ee - 2 * ef + ff), 0), 1);
    s = 1 - t;
  } else if (s < 0 || t < 0) {
    s = 0;
    t = 0;
  }

  const x = ax + s * ex + t * fx;
  const y = ay + s * ey + t * fy;
  const z = az + s * ez + t * fz;
  const nearestCorner = x * ax + y * ay + z * az + Math.min(0, x * ex + y * ey + z * ez, x * fx + y * fy + z * fz);
  // NaN comes of a triangle without area or a point on the triangle.
  probe.entry = nearestCorner / Math.sqrt(x * x + y * y + z * z) - slack || 0;
  return probe.entry <= limit;
}
