import { Contact } from "../../geometry/contact.js";
import { Convex, RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { PlaneSet } from "../../geometry/planes.js";
import { Point } from "../../geometry/point.js";
import { QueryShape } from "../../geometry/query-shape.js";
import type { Surveyor } from "../nearby/surveyor.js";
import { createMatch, NO_SOURCE } from "../results/hit.js";
import { Rows } from "../results/rows.js";
import type { SpatialQuery } from "../spatial-query.js";
import type { QueryOptions } from "../types.js";
import type { Frames } from "./frames.js";
import { answers, passesFilter, report } from "./offer.js";
import { reaches } from "./reach.js";
import type { Relay } from "./relay.js";
import type { Repeats } from "./repeats.js";
import { AT_POINT, FRUSTUM, REGION } from "./search.js";

/**
 * One query under way. It is a single object, since each further one would cost a load in every hot loop, but
 * structures see only its `Search` and views its `Frames`. The members of those are described there.
 */
export class Probe extends QueryShape implements Frames {
  // The request.
  walk = REGION;
  mode = AT_POINT;
  mask = -1;
  count = 1;
  stepLength = 1;
  unlimited = false;
  avoidsBodies = false;
  filter: QueryOptions["filter"] = undefined;
  onItem: ((item: Convex) => void) | null = null;
  /** Whether rays and sweeps stop at unloaded space. */
  unloadedIsSolid = true;
  /** A mover is told of each contact on a blocking side, and returns true for one that stops it whichever way it goes. */
  meetOneWay: ((probe: Probe, item: Convex, oneWay: Point) => boolean) | null = null;
  /** In the caller's frame; `shape` is this, or a moved copy. */
  readonly callerShape: Convex = this.shape;
  readonly planes = new PlaneSet();
  /** A multiple of `direction` over this is a hit's `t`. */
  stepsPerT = 1;
  /** The caller's `out`. */
  out: object | undefined = undefined;
  depth = 0;
  /** For a probe in a turned frame, what takes its items to the frame around it. */
  relay: Relay | null = null;
  /** For a mover that looks around, what goes into a view's parts in place of the probe. */
  surveyor: Surveyor | null = null;

  // The frame.
  minX = 0;
  minY = 0;
  minZ = 0;
  maxX = 0;
  maxY = 0;
  maxZ = 0;
  readonly offset = new Point();
  segment = -1;
  instance = -1;
  readonly clipMin = new Point();
  readonly clipMax = new Point();
  clipped = false;
  repeats: Repeats | null = null;
  screened = false;
  source = NO_SOURCE;
  /** The first `keyCount` are the keys on the way to `source`, outermost first. */
  readonly keys: number[] = [];
  keyCount = 0;
  /** How many views are around the one that has the probe. */
  level = 0;
  readonly movedShape = new Convex();

  // The item on offer.
  id = 0;
  cellX = 0;
  cellY = 0;
  cellZ = 0;
  oneWay: Point | null = null;
  readonly item = new Convex();
  readonly contact = new Contact();
  entry = 0;
  /** Lent to the filter. */
  readonly match = createMatch();

  // What has been collected.
  /** Holds the contenders of a query that gives one hit. */
  readonly ownRows = new Rows();
  rows = this.ownRows;
  /** Earlier rows are those of a mover's other sweeps. */
  firstRow = 0;
  /** Where `rows` describes this frame, or -1 until something is found in it. */
  place = -1;
  /** The number of rows at which many nearest hits, or the images of matches, are next cut back. */
  nextCut = 0;
  unloadedAt = Infinity;

  constructor(depth: number) {
    super();
    this.depth = depth;
  }

  /** Searches `index` in the caller's frame, once the request is whole. */
  start(index: SpatialQuery): void {
    this.restart();
    this.searchFrom(index);
  }

  restart(): void {
    // A pose of an earlier query leaves its moved shape behind, and its offset too if the query failed.
    if (this.shape !== this.callerShape) this.offset.set(0, 0, 0);
    this.shape = this.callerShape;
    this.segment = -1;
    this.instance = -1;
    this.clipped = false;
    this.repeats = null;
    this.level = 0;
    this.keyCount = 0;
    this.unloadedAt = Infinity;
    this.deepest = 0;
    this.tolerance = 0;
  }

  searchFrom(index: SpatialQuery): void {
    this.fitRegion();
    this.beginSource(index);
    index.search(this);
  }

  get isFiltered(): boolean {
    return this.filter !== undefined;
  }

  get mayRefuse(): boolean {
    return this.isFiltered || this.repeats !== null || this.relay?.mayRefuse === true;
  }

  reaches(box: Convex): boolean {
    return reaches(this, box);
  }

  offer(item: Convex): void {
    if (answers(this, item)) report(this, item);
  }

  test(item: Convex): boolean {
    return answers(this, item);
  }

  report(item: Convex): boolean {
    return report(this, item);
  }

  reportAll(ids: Int32Array, picks: Int32Array, count: number): void {
    this.rows.addPicked(this, ids, picks, count);
  }

  isShown(item: Convex): boolean {
    return (
      this.repeats === null || (this.repeats.isShown(this, item) && (this.relay === null || this.relay.isShown(item)))
    );
  }

  passesFilter(id: number, cellX: number, cellY: number, cellZ: number): boolean {
    if (this.relay !== null) return this.relay.passesFilter(id, cellX, cellY, cellZ);
    return passesFilter(this, id, cellX, cellY, cellZ);
  }

  beginSource(source: SpatialQuery): void {
    this.source = source;
    this.place = -1;
    this.screened = this.filter !== undefined || this.repeats !== null || this.relay !== null;
    this.cellX = 0;
    this.cellY = 0;
    this.cellZ = 0;
    this.oneWay = null;
  }

  fitRegion(): void {
    const { minX, minY, minZ, maxX, maxY, maxZ, radius } = this.shape;
    // Half the largest coordinate. `Math.max` would take branches that the processor guesses wrong.
    const x = Math.abs(maxX / 4 + minX / 4) + (maxX / 4 - minX / 4);
    const y = Math.abs(maxY / 4 + minY / 4) + (maxY / 4 - minY / 4);
    const z = Math.abs(maxZ / 4 + minZ / 4) + (maxZ / 4 - minZ / 4);
    const xy = (x + y + Math.abs(x - y)) / 2;
    const own = this.mode === FRUSTUM ? 0 : (xy + z + Math.abs(xy - z) + radius) * RELATIVE_TOLERANCE;
    const tolerance = Math.max(own, this.tolerance);
    const margin = radius + tolerance;
    this.tolerance = tolerance;
    this.minX = minX - margin;
    this.minY = minY - margin;
    this.minZ = minZ - margin;
    this.maxX = maxX + margin;
    this.maxY = maxY + margin;
    this.maxZ = maxZ + margin;
  }
}
