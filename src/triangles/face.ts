import { RELATIVE_TOLERANCE } from "../geometry/convex.js";
import { Point } from "../geometry/point.js";
import { type Corners, TRIANGLE_STRIDE } from "./corners.js";

/** Squares of anything much smaller lose their digits. */
const LEAST_HEIGHT = 1e-140;

/** A triangle seen from its longest edge, which keeps the sums about a sliver accurate. */
export class Face {
  /** The corner, 0 to 2, at which the longest edge starts. */
  corner = 0;
  readonly start = new Point();
  /** Along that edge. */
  readonly base = new Point();
  /** From that edge straight to the third corner. */
  readonly height = new Point();
  /** Where `height` stands on `base`, from 0 to 1. */
  foot = 0;
  tolerance = 0;
  /** Whether the height is more than rounding could have made it. */
  hasArea = false;

  load(corners: Corners, triangle: number): void {
    const { start, base, height } = this;
    const at = triangle * TRIANGLE_STRIDE;
    let longest = -1;
    let largest = 0;
    for (let corner = 0; corner < 3; corner++) {
      loadCorner(corners, at, corner, start);
      loadCorner(corners, at, corner + 1, base);
      base.setDifference(base, start);
      largest = Math.max(largest, Math.abs(start.x), Math.abs(start.y), Math.abs(start.z));
      if (base.dot(base) > longest) {
        longest = base.dot(base);
        this.corner = corner;
      }
    }
    loadCorner(corners, at, this.corner, start);
    loadCorner(corners, at, this.corner + 1, base);
    loadCorner(corners, at, this.corner + 2, height);
    base.setDifference(base, start);
    height.setDifference(height, start);
    this.foot = 0;
    // The second pass takes out what rounding left along the base.
    for (let pass = 0; pass < 2; pass++) {
      const along = height.dot(base) / longest || 0;
      height.setAlong(height, base, -along);
      this.foot += along;
    }
    this.tolerance = RELATIVE_TOLERANCE * largest;
    this.hasArea = Math.sqrt(height.dot(height)) > 4 * Number.EPSILON * largest + LEAST_HEIGHT;
  }
}

function loadCorner(corners: Corners, first: number, corner: number, out: Point): void {
  const at = first + 3 * (corner % 3);
  out.x = corners[at];
  out.y = corners[at + 1];
  out.z = corners[at + 2];
}
