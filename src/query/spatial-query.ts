import { badType } from "../internal/checks.js";
import { Extent } from "./extent.js";
import { readFrustum } from "./input/frustum.js";
import { ALL, readNearestOptions, readOptions, readPoint, readRay, readRayOptions } from "./input/read-query.js";
import { readShape } from "./input/read-shape.js";
import { readMove } from "./input/read-vec.js";
import { Hits, Matches, rowsOfHits, rowsOfMatches } from "./results/lists.js";
import type { Frames } from "./search/frames.js";
import { acquireProbe, releaseProbe } from "./search/probe-pool.js";
import { prepare, run, runForHit } from "./search/run.js";
import { AT_POINT, FRUSTUM, NEAREST, OUTWARDS, OVERLAP, PATH, RAY, REGION, SWEEP } from "./search/search.js";
import type { Bounds, Frustum, Hit, NearestOptions, QueryOptions, Ray, RayOptions, Shape, Vec } from "./types.js";

/**
 * The one query interface, which every structure and view extends. To add a structure of your own, use
 * {@link defineStructure}.
 *
 * Without `out` a query returns a new object; with it, a warm query allocates nothing. Bad input throws a
 * `RangeError` or `TypeError` that names the argument, and leaves `out` as it was.
 */
export abstract class SpatialQuery {
  /** 2D structures ignore `z`; 3D structures need it. */
  readonly dimensions: 2 | 3;
  /** The queries under way that have a filter. */
  #readers = 0;
  /**
   * Changes with each edit, just before it.
   * @internal
   */
  version = 0;
  /**
   * Counts its edits, once an index of instances keeps its bounds.
   * @internal
   */
  clock: { edits: number } | null = null;
  /**
   * Keeps a subclass outside the library from compiling, with an error that says what to do.
   * @hidden
   */
  protected abstract readonly useDefineStructure: never;

  /** @internal */
  constructor(dimensions: 2 | 3) {
    this.dimensions = dimensions;
  }

  /**
   * A structure takes a `Search` and offers it items; a view takes `Frames` and descends into its parts.
   * @internal
   */
  abstract search(frames: Frames): void;

  /**
   * Overwrites `out`. `wrapAround` asks at each query, so it must be cheap.
   * @internal
   */
  abstract measure(out: Extent): void;

  /**
   * Counts a reader in or out. Views extend this to their parts.
   * @internal
   */
  hold(change: 1 | -1): void {
    this.#readers += change;
  }

  /**
   * Whether a query that has a filter is reading it.
   * @internal
   */
  get isHeld(): boolean {
    return this.#readers > 0;
  }

  /**
   * Every edit calls this first.
   * @internal
   */
  checkEditable(): void {
    if (this.#readers > 0) {
      throw new Error("A structure cannot be edited from the filter of its own query; edit it after the query.");
    }
    this.version = (this.version + 1) | 0;
    if (this.clock !== null) this.clock.edits++;
  }

  /** Contains every loaded item, perhaps loosely; null when there is none. */
  bounds(): Bounds | null {
    const extent = new Extent();
    this.measure(extent);
    return extent.toBounds();
  }

  /** The items that hold `point`. A box or cell holds `[min, max)`; a triangle holds nothing. */
  overlapPoint(point: Vec, options?: QueryOptions, out: Matches = new Matches()): Matches {
    const probe = acquireProbe();
    try {
      prepare(this, probe, REGION, AT_POINT, out);
      if (options !== undefined) readOptions(probe, options);
      readPoint(probe, point, "point");
      run(this, probe, rowsOfMatches(out));
      return out;
    } finally {
      releaseProbe(probe);
    }
  }

  /**
   * The items that overlap `shape`. Touching is not overlapping. A frustum may add items whose bounding box
   * no single plane rules out.
   */
  overlap(shape: Shape | Frustum, options?: QueryOptions, out: Matches = new Matches()): Matches {
    const probe = acquireProbe();
    try {
      prepare(this, probe, REGION, OVERLAP, out);
      if (options !== undefined) readOptions(probe, options);
      if ((shape as Frustum)?.planes === undefined) {
        readShape(shape as Shape, probe.flat, probe.callerShape, "shape");
      } else {
        probe.mode = FRUSTUM;
        readFrustum(shape as Frustum, probe.flat, probe.planes);
        probe.planes.fitBox(probe.callerShape);
      }
      run(this, probe, rowsOfMatches(out));
      return out;
    } finally {
      releaseProbe(probe);
    }
  }

  /** The first item on the ray, or null, leaving `out` as it was. Starting inside an item is a hit at 0. */
  raycast(ray: Ray, options?: RayOptions, out?: Hit): Hit | null {
    const probe = acquireProbe();
    try {
      prepare(this, probe, PATH, RAY, out);
      if (options !== undefined) readRayOptions(probe, options);
      readRay(probe, ray);
      return runForHit(this, probe, out);
    } finally {
      releaseProbe(probe);
    }
  }

  /** Every item on the ray, once each, nearest first. If the ray stops at unloaded space, that is the last hit. */
  raycastAll(ray: Ray, options?: RayOptions, out: Hits = new Hits()): Hits {
    const probe = acquireProbe();
    try {
      prepare(this, probe, PATH, RAY, out);
      if (options !== undefined) readRayOptions(probe, options);
      probe.count = ALL;
      readRay(probe, ray);
      run(this, probe, rowsOfHits(out));
      return out;
    } finally {
      releaseProbe(probe);
    }
  }

  /**
   * The first contact of `shape` moving by `delta`, or null, leaving `out` as it was. Moving along or away from a
   * surface is free. Starting inside an item is a hit at 0, which is all that a zero `delta` tests.
   */
  sweep(shape: Shape, delta: Vec, options?: QueryOptions, out?: Hit): Hit | null {
    const probe = acquireProbe();
    try {
      prepare(this, probe, PATH, SWEEP, out);
      if (options !== undefined) readOptions(probe, options);
      const { direction } = probe;
      readShape(shape, probe.flat, probe.callerShape, "shape");
      readMove(delta, probe.flat, direction, "delta");
      probe.stepLength = Math.sqrt(direction.dot(direction));
      return runForHit(this, probe, out);
    } finally {
      releaseProbe(probe);
    }
  }

  /** The `count` items nearest to `point`, nearest first. An item that holds the point is at distance 0. */
  nearest(point: Vec, options?: NearestOptions, out: Hits = new Hits()): Hits {
    const probe = acquireProbe();
    try {
      prepare(this, probe, OUTWARDS, NEAREST, out);
      if (options !== undefined) readNearestOptions(probe, options);
      readPoint(probe, point, "point");
      probe.nextCut = probe.count;
      probe.stepsPerT = Infinity;
      const rows = rowsOfHits(out);
      if (probe.count > 0) run(this, probe, rows);
      else rows.clear();
      return out;
    } finally {
      releaseProbe(probe);
    }
  }
}

/** Checks that `index` is a structure or view, of these dimensions if they are given. */
export function checkIndex(name: string, index: SpatialQuery, dimensions?: 2 | 3): void {
  if (typeof index?.search !== "function" || index.dimensions === undefined) {
    throw badType(name, index, "a partitia structure or view");
  }
  if (dimensions !== undefined && index.dimensions !== dimensions) {
    throw new TypeError(`${name} is ${index.dimensions}D, but the dimensions must match: give a ${dimensions}D one.`);
  }
}
