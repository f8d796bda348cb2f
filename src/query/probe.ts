import { Contact } from "../geometry/contact.js";
import { BOX, Convex, RELATIVE_TOLERANCE } from "../geometry/convex.js";
import { PlaneSet } from "../geometry/planes.js";
import { Point } from "../geometry/point.js";
import { QueryShape } from "../geometry/query-shape.js";
import { createMatch, NO_SOURCE } from "./results.js";
import { Rows } from "./rows.js";
import type { SpatialQuery } from "./spatial-query.js";
import type { QueryOptions, Vec3 } from "./types.js";

// What a probe asks. Up to FRUSTUM it is walked over a region, from RAY on along a path, and NEAREST outwards.
export const AT_POINT = 0;
export const OVERLAP = 1;
export const FRUSTUM = 2;
export const NEAREST = 3;
export const RAY = 4;
export const RAY_ALL = 5;
export const SWEEP = 6;

/**
 * One query on its way through views and structures. Views move its frame and pass it on. A structure calls
 * `enter`, walks its storage, and offers the probe each item on a layer of `mask` that it might reach, once.
 * Unless a comment says otherwise, coordinates are in the frame of the structure being searched.
 */
export class Probe extends QueryShape {
  mode = AT_POINT;
  mask = -1;
  filter: QueryOptions["filter"] = undefined;
  /** Whether rays and sweeps stop at unloaded space. */
  unloadedIsSolid = true;

  // Around the shape where it starts, with its radius and the tolerance. A frustum's may be infinite.
  minX = 0;
  minY = 0;
  minZ = 0;
  maxX = 0;
  maxY = 0;
  maxZ = 0;

  /** In the caller's frame; `shape` is this, or a moved copy. */
  readonly callerShape: Convex = this.shape;
  /** In the caller's frame. */
  readonly planes = new PlaneSet();
  /** With `stepsPerT`, turns a multiple of `direction` into a hit's `distance` and `t`. */
  distancePerStep = 1;
  stepsPerT = 1;
  /** The caller set no `maxDistance`, so `wrapAround` may. */
  unlimited = false;

  /** What the views on the way here add to a structure's coordinates. */
  readonly offset = new Point();
  segment = -1;
  /** Under `wrapAround`, only items that reach into this box are seen. In the caller's frame. */
  readonly clipMin = new Point();
  readonly clipMax = new Point();
  clipped = false;
  /** Set for good by `wrapAround`: an item may be found at several images. */
  wrapped = false;

  source = NO_SOURCE;
  /** Counts the structures entered. Views skip none, so it is the structure's position among the views' parts. */
  part = 0;
  /** The index in `rows` of this visit, or -1 until it finds something. */
  place = -1;
  /** Whether a filter or `wrapAround` needs a look at each item, which rules out `addMatch`. */
  screened = false;

  // The item on offer. A structure sets those that it has.
  id = 0;
  cellX = 0;
  cellY = 0;
  cellZ = 0;
  oneWay: Point | null = null;
  /** For a structure to load the item's shape into. */
  readonly item = new Convex();
  readonly contact = new Contact();
  /** Set by `reaches`: nothing in the box is nearer than this. In the units of `limit`. */
  entry = 0;

  /** For a structure's walk, to grow with `withRoom`. A filter may start another query, which has its own. */
  integers: Int32Array = new Int32Array(64);
  reals: Float64Array = new Float64Array(64);

  /** Holds the contenders of a query that gives one hit. */
  readonly ownRows = new Rows();
  rows = this.ownRows;
  /** Earlier rows are those of a mover's other sweeps. */
  firstRow = 0;
  /** The caller's `out`. */
  out: object | undefined = undefined;
  /** How many hits are wanted. */
  count = 1;
  /** The number of rows at which many nearest hits, or the images of matches, are next cut back. */
  nextCut = 0;
  /** How far away the nearest unloaded space is. */
  unloadedAt = Infinity;
  /** Lent to the filter. */
  readonly match = createMatch();

  readonly #movedShape = new Convex();
  readonly #opposite = new Point();

  /** Whether the caller's shape is a box. */
  get isBox(): boolean {
    return this.mode !== FRUSTUM && this.shape.kind === BOX;
  }

  /** Starts in the caller's frame, once `callerShape` is read. */
  start(): void {
    // Storing an object costs more than comparing it.
    if (this.shape !== this.callerShape) this.shape = this.callerShape;
    this.offset.set(0, 0, 0);
    this.segment = -1;
    this.part = 0;
    this.clipped = false;
    this.wrapped = false;
    this.unloadedAt = Infinity;
    this.tolerance = 0;
    this.#fitRegion();
  }

  /** A structure calls this first, even if it is empty. */
  enter(source: SpatialQuery): void {
    this.source = source;
    this.part++;
    this.place = -1;
    this.screened = this.filter !== undefined || this.wrapped;
    this.cellX = 0;
    this.cellY = 0;
    this.cellZ = 0;
    this.oneWay = null;
  }

  /** Lists an item that the structure has tested itself. Only over a region, and only when not `screened`. */
  addMatch(id: number, cellX: number, cellY: number, cellZ: number): void {
    this.rows.add(this, id, cellX, cellY, cellZ);
  }

  /** Searches `index` as if it were moved by `by`. */
  searchMoved(index: SpatialQuery, by: Vec3): void {
    const { offset, tolerance } = this;
    const { x, y, z } = offset;
    offset.setAlong(offset, by, 1);
    this.#followOffset();
    index.search(this);
    offset.set(x, y, z);
    this.tolerance = tolerance;
    this.#followOffset();
  }

  /** Always from the caller's shape, so that going in and out of views adds no rounding. */
  #followOffset(): void {
    const { x, y, z } = this.offset;
    this.#opposite.setScaled(this.offset, -1);
    this.#movedShape.setMoved(this.callerShape, this.#opposite);
    this.shape = this.#movedShape;
    this.tolerance = Math.max(this.tolerance, RELATIVE_TOLERANCE * Math.max(Math.abs(x), Math.abs(y), Math.abs(z)));
    this.#fitRegion();
  }

  #fitRegion(): void {
    const { shape } = this;
    const { minX, minY, minZ, maxX, maxY, maxZ, radius } = shape;
    if (this.mode !== FRUSTUM) this.tolerance = Math.max(this.tolerance, shape.measure().tolerance);
    const margin = radius + this.tolerance;
    this.minX = minX - margin;
    this.minY = minY - margin;
    this.minZ = minZ - margin;
    this.maxX = maxX + margin;
    this.maxY = maxY + margin;
    this.maxZ = maxZ + margin;
  }
}
