import { BOX, Convex } from "./convex.js";
import { Point } from "./point.js";

/** A shape on its way: everything that a shape test needs to know about a query. */
export class QueryShape {
  /** In 2D, z is ignored. */
  flat = false;
  /** For a ray, its origin as a point. */
  shape = new Convex();
  /** A ray's direction at unit length, or a sweep's whole move. */
  readonly direction = new Point();
  /** Nothing further counts: a multiple of `direction` on a path, otherwise a distance. Shrinks as hits are found. */
  limit = 0;
  /** How far a ray had come from its origin when it began, at `shape`. Distances count from there. */
  near = 0;
  /** The depth of the deepest item that a sweep is known to begin in, which beats any shallower one. */
  deepest = 0;
  /** The depth below which shapes only touch, going by the query's coordinates alone. */
  tolerance = 0;
  /** The same, with the coordinates of the item last met. */
  itemTolerance = 0;

  /** Sets `itemTolerance`. Tests against a box only compute with the sides that are near the query. */
  meet(item: Convex): this {
    this.itemTolerance = item.kind === BOX ? this.tolerance : Math.max(this.tolerance, item.measure().tolerance);
    return this;
  }
}

/** Tells a shortcut which cases are clear. It is an object because V8 would allocate for a bare number. */
export interface Margin {
  /** Several times the largest tolerance of any test in the query, so it covers their rounding too. */
  readonly slack: number;
}
