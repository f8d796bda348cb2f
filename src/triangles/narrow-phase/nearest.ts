import { Point } from "../../geometry/point.js";
import type { Search } from "../../query/search/search.js";
import { type BatchTester, batch } from "../batch.js";
import { TRIANGLE_STRIDE } from "../corners.js";
import { firstPlace } from "../offer-triangle.js";
import { towardTriangle } from "./toward-triangle.js";

const way = /* @__PURE__ */ new Point();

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
  const { minX, minY, minZ } = shape;
  way.x = minX;
  way.y = minY;
  way.z = minZ;
  towardTriangle(corners, at, way, way);
  const { x, y, z } = way;
  const nearestCorner = Math.min(
    x * (corners[at] - minX) + y * (corners[at + 1] - minY) + z * (corners[at + 2] - minZ),
    x * (corners[at + 3] - minX) + y * (corners[at + 4] - minY) + z * (corners[at + 5] - minZ),
    x * (corners[at + 6] - minX) + y * (corners[at + 7] - minY) + z * (corners[at + 8] - minZ),
  );
  // NaN comes of a triangle without area or a point on the triangle.
  search.entry = nearestCorner / Math.sqrt(x * x + y * y + z * z) - slack || 0;
  return search.entry <= limit;
}
