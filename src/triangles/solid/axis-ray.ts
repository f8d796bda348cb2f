import type { Point } from "../../geometry/point.js";
import { type Corners, TRIANGLE_STRIDE } from "../corners.js";

// In tolerances, with no simple ratio. Rounding leaves cracks at T-junctions, and points often lie in line with those.
const ASIDE_U = 1 / Math.PI;
const ASIDE_V = Math.SQRT2 - 1;

/** A ray along an axis, w, which counts the triangles that it crosses. u and v are the next two axes. */
export class AxisRay {
  readonly origin = new Float64Array(3);
  /** A box that holds the ray, as its min and then its max. */
  readonly region = new Float64Array(6);
  w = 0;
  /** 1 along w, or -1 against it. */
  sign = 1;
  crossings = 0;
  /** Crossings from back to front, less those from front to back. */
  winding = 0;

  /** `side` is that of a box which it leaves by: 0 to 2 for the min, 3 to 5 for the max. */
  aim(point: Point, side: number, { tolerance }: { readonly tolerance: number }): void {
    const { origin, region } = this;
    origin[0] = point.x;
    origin[1] = point.y;
    origin[2] = point.z;
    for (let axis = 0; axis < 3; axis++) {
      region[axis] = origin[axis] - tolerance;
      region[axis + 3] = origin[axis] + tolerance;
    }
    this.w = side % 3;
    this.sign = side < 3 ? -1 : 1;
    region[side] = this.sign * Infinity;
    origin[(side + 1) % 3] += tolerance * ASIDE_U;
    origin[(side + 2) % 3] += tolerance * ASIDE_V;
    this.crossings = this.winding = 0;
  }

  /**
   * 1 if it crosses the triangle from back to front, -1 the other way, and 0 if not at all.
   *
   * Slices the triangle at v = 0 and tests that segment in the plane of u and w. The triangles on an edge slice it at
   * the same point, to the bit, so the segments of a closed mesh form closed loops. Zero counts as negative
   * throughout, so a ray through a corner or an edge crosses as often as one beside it.
   */
  crossing(corners: Corners, triangle: number): number {
    const { origin, w, sign } = this;
    const u = (w + 1) % 3;
    const v = (w + 2) % 3;
    const at = triangle * TRIANGLE_STRIDE;
    const a = corners[at + v] > origin[v];
    const b = corners[at + 3 + v] > origin[v];
    const c = corners[at + 6 + v] > origin[v];
    if (a === b && b === c) return 0;

    const loneCorner = a === b ? 2 : +(a === c);
    const lone = at + 3 * loneCorner;
    const isLoneHigh = corners[lone + v] > origin[v];
    let lastU = 0;
    let lastW = 0;
    for (let edge = 1; ; edge++) {
      const other = at + 3 * ((loneCorner + edge) % 3);
      const low = isLoneHigh ? other : lone;
      const high = lone + other - low;
      const t = (origin[v] - corners[low + v]) / (corners[high + v] - corners[low + v]);
      const sliceU = corners[low + u] - origin[u] + t * (corners[high + u] - corners[low + u]);
      const sliceW = corners[low + w] - origin[w] + t * (corners[high + w] - corners[low + w]);
      if (edge === 2) {
        if (lastU > 0 === sliceU > 0) return 0;
        if (lastW + (lastU / (lastU - sliceU)) * (sliceW - lastW) > 0 !== sign > 0) return 0;
        return sliceU > 0 === isLoneHigh ? sign : -sign;
      }
      lastU = sliceU;
      lastW = sliceW;
    }
  }
}
