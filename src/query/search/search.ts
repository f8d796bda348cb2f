import type { Contact } from "../../geometry/contact.js";
import type { Convex } from "../../geometry/convex.js";
import type { PlaneSet } from "../../geometry/planes.js";
import type { Point } from "../../geometry/point.js";
import type { QueryShape } from "../../geometry/query-shape.js";

// A search's `walk`: the order in which a structure had best visit its storage.
/** All that meets the region, in any order. */
export const REGION = 0;
/** What the region meets as it moves along `direction`, earlier things first. */
export const PATH = 1;
/** What lies within `limit` of the region, nearer things first. */
export const OUTWARDS = 2;

// A search's `mode`: the test that items must pass. Only fast loops need to know it.
export const AT_POINT = 0;
export const OVERLAP = 1;
export const FRUSTUM = 2;
export const NEAREST = 3;
export const RAY = 4;
export const SWEEP = 5;

/** Lets a bound that was rounded up still count as within the limit: 1 and four times the relative tolerance. */
export const ROUNDING_MARGIN = 1.000000000003638;

/**
 * One query as a structure sees it, in that structure's coordinates. The structure walks its storage and offers each
 * item on a layer of `mask` that the query might reach: once, in any order. `limit` shrinks as hits are found.
 *
 * `offer` is `test` and then `report`. A fast loop makes its own test, to the same bits, and only reports.
 * Whatever reports may run the caller's filter, and so another query: see `depth`.
 */
export interface Search extends Readonly<QueryShape> {
  readonly walk: number;
  readonly mode: number;
  readonly mask: number;
  /** How many hits are wanted, on a path or outwards. */
  readonly count: number;
  /** The length of `direction` on a path, otherwise 1. */
  readonly stepLength: number;
  /** How many queries are waiting for this one. Scratch that outlasts a report is kept for each, in a `Pool`. */
  readonly depth: number;

  // The region: around the shape where it starts, with its radius and the tolerance. A frustum's may be infinite.
  readonly minX: number;
  readonly minY: number;
  readonly minZ: number;
  readonly maxX: number;
  readonly maxY: number;
  readonly maxZ: number;

  /** A frustum's planes are in the caller's frame, to which `offset` leads. */
  readonly planes: PlaneSet;
  /** What the views on the way here add to coordinates. */
  readonly offset: Readonly<Point>;

  /** Whether anything in `box` could answer; it errs towards yes. It sets `entry`. */
  reaches(box: Convex): boolean;
  /** Nothing in the box last reached is nearer than this, in the units of `limit`. */
  entry: number;

  // The item on offer. A structure sets those that it has.
  id: number;
  cellX: number;
  cellY: number;
  cellZ: number;
  oneWay: Point | null;
  /** For a structure to load a shape into. */
  readonly item: Convex;
  /** What `test` found, on a path or outwards. */
  readonly contact: Contact;

  offer(item: Convex): void;
  /** Rays cannot be tested on triangles here. */
  test(item: Convex): boolean;
  /** False if a filter or a view refuses the item. `item` is only read when `screened`. */
  report(item: Convex): boolean;

  /** Whether a filter or a view must look at each item, and may refuse it. */
  readonly screened: boolean;
  /** False if whatever passes its test is sure to be kept, unless something better is. */
  readonly mayRefuse: boolean;
  /** Is lent each item before the filter. Where it is set, each convex piece of an item is reported by itself. */
  readonly onItem: ((item: Convex) => void) | null;
  /** Whether reporting runs the caller's filter. */
  readonly isFiltered: boolean;
  /** Reports the first `count` of `picks`, which are indices into `ids`. Only over a region, and not when `screened`. */
  reportAll(ids: Int32Array, picks: Int32Array, count: number): void;
  /** Whether the views would show an item with these bounds. */
  isShown(item: Convex): boolean;
  /** Whether the filter would keep an item other than the one on offer. */
  passesFilter(id: number, cellX: number, cellY: number, cellZ: number): boolean;
}
