import type { Search } from "../query/search/search.js";
import { type BatchTester, batch } from "./batch.js";
import { TRIANGLE_STRIDE } from "./corners.js";
import { firstPlace } from "./offer-triangle.js";

/** Offers those triangles of the loaded batch that may be within the limit. */
export function testForNearest(search: Search, tester: BatchTester, count: number): void {
  const { shortlist } = tester;
  for (let near = cull(search, tester, count); near !== 0; near &= near - 1) {
    const place = firstPlace(near);
    if (mayBeWithinLimit(search, tester, place * TRIANGLE_STRIDE)) shortlist.add(search, place);
  }
  shortlist.flush(search);
}

/**
 * A bit for each triangle that the axis through its middle does not rule out. It does rule out most that are small
 * for their distance, too unpredictably for a branch.
 */
function cull({ shape, limit }: Search, { slack }: BatchTester, count: number): number {
  const { corners } = batch;
  const { minX, minY, minZ } = shape;
  const reachSquared = (limit + slack) * (limit + slack);
  let near = 0;
  for (let place = 0, at = 0; place < count; place++, at += TRIANGLE_STRIDE) {
    const ax = corners[at] - minX;
    const ay = corners[at + 1] - minY;
    const az = corners[at + 2] - minZ;
    const bx = corners[at + 3] - minX;
    const by = corners[at + 4] - minY;
    const bz = corners[at + 5] - minZ;
    const cx = corners[at + 6] - minX;
    const cy = corners[at + 7] - minY;
    const cz = corners[at + 8] - minZ;
    const x = ax + bx + cx;
    const y = ay + by + cy;
    const z = az + bz + cz;
    const a = x * ax + y * ay + z * az;
    const b = x * bx + y * by + z * bz;
    const c = x * cx + y * cy + z * cz;
    const lowOfTwo = (a + b - Math.abs(a - b)) * 0.5;
    const low = (lowOfTwo + c - Math.abs(lowOfTwo - c)) * 0.5;
    near |= (1 - +(low * (Math.abs(low) / (x * x + y * y + z * z)) > reachSquared)) << place;
  }
  return near;
}

/**
 * Sets `search.entry` to just under the triangle's distance. Along any axis, no point of a triangle is nearer than
 * its nearest corner. The axis through the closest point makes that tight, and rounding in it can only loosen it.
 */
function mayBeWithinLimit(search: Search, { slack }: BatchTester, at: number): boolean {
  const { corners } = batch;
  const { shape, limit } = search;
  // From the search's point to corner a, and from there along the edges e and f.
  const ax = corners[at] - shape.minX;
  const ay = corners[at + 1] - shape.minY;
  const az = corners[at + 2] - shape.minZ;
  const ex = corners[at + 3] - corners[at];
  const ey = corners[at + 4] - corners[at + 1];
  const ez = corners[at + 5] - corners[at + 2];
  const fx = corners[at + 6] - corners[at];
  const fy = corners[at + 7] - corners[at + 1];
  const fz = corners[at + 8] - corners[at + 2];
  const ae = ax * ex + ay * ey + az * ez;
  const af = ax * fx + ay * fy + az * fz;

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
  search.entry = nearestCorner / Math.sqrt(x * x + y * y + z * z) - slack || 0;
  return search.entry <= limit;
}
