import { Contact } from "../../geometry/contact.js";
import { Convex, RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { PlaneSet } from "../../geometry/planes.js";
import { Point } from "../../geometry/point.js";
import { QueryShape } from "../../geometry/query-shape.js";
import { visitFound } from "../results/collector.js";
import { createMatch, NO_SOURCE } from "../results/hit.js";
import { Rows } from "../results/rows.js";
import type { SpatialQuery } from "../spatial-query.js";
import type { QueryOptions, Vec3 } from "../types.js";
import type { Frames, Pose } from "./frames.js";
import { answers, offerUnloaded, report } from "./offer.js";
import { reaches } from "./reach.js";
import type { Relay } from "./relay.js";
import { passesFilter, reachesIntoClip } from "./screen.js";
import type { Search } from "./search.js";
import { AT_POINT, type CellVisitor, FRUSTUM, PATH, REGION } from "./search.js";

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
  filter: QueryOptions["filter"] = undefined;
  /** Whether rays and sweeps stop at unloaded space. */
  unloadedIsSolid = true;
  /** A mover's sweeps set this to the least `normal · oneWay` of a face that it walks on. Otherwise 0. */
  walkable = 0;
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
  repeats = false;
  screened = false;
  source = NO_SOURCE;
  /** The first `keyCount` are the keys on the way to `source`, outermost first. */
  readonly keys: number[] = [];
  keyCount = 0;
  /** How many views are around the one that has the probe. */
  #level = 0;
  readonly #movedShape = new Convex();
  readonly #opposite = new Point();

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
    if (this.shape !== this.callerShape) this.#resetOffset();
    this.segment = -1;
    this.instance = -1;
    this.clipped = false;
    this.repeats = false;
    this.#level = 0;
    this.keyCount = 0;
    this.unloadedAt = Infinity;
    this.deepest = 0;
    this.tolerance = 0;
  }

  searchFrom(index: SpatialQuery): void {
    this.#fitRegion();
    this.#beginSource(index);
    index.search(this);
  }

  descend(part: SpatialQuery, pose: Pose | null, key: number): void {
    this.enter(part, key);
    this.#level++;
    if (pose === null) part.search(this);
    else this.#searchMoved(part, pose.position);
    this.#level--;
  }

  enter(source: SpatialQuery, key: number): void {
    this.keys[this.#level] = key;
    this.keyCount = this.#level + 1;
    this.#beginSource(source);
  }

  get isFiltered(): boolean {
    return this.filter !== undefined;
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
    return !this.clipped || (reachesIntoClip(this, item) && (this.relay === null || this.relay.isShown(item)));
  }

  passesFilter(id: number, cellX: number, cellY: number, cellZ: number): boolean {
    if (this.relay !== null) return this.relay.passesFilter(id, cellX, cellY, cellZ);
    return passesFilter(this, id, cellX, cellY, cellZ);
  }

  get seeksUnloaded(): boolean {
    return this.unloadedIsSolid || this.walk !== PATH || this.count > 1;
  }

  reachesUnloaded(box: Convex): boolean {
    // Where it stops nothing, only the distance to the nearest counts.
    return reaches(this, box) && ((this.walk === PATH && this.unloadedIsSolid) || this.entry < this.unloadedAt);
  }

  offerUnloaded(box: Convex, nameCell?: (search: Search) => void): void {
    offerUnloaded(this, box, nameCell);
  }

  get found(): number {
    return this.rows.count;
  }

  visitFound(since: number, visitor: CellVisitor): void {
    if (this.relay === null) visitFound(this, since, visitor);
    else this.relay.visitFound(since, visitor);
  }

  #resetOffset(): void {
    this.shape = this.callerShape;
    this.offset.set(0, 0, 0);
  }

  #beginSource(source: SpatialQuery): void {
    this.source = source;
    this.place = -1;
    this.screened = this.filter !== undefined || this.repeats || this.relay !== null;
    this.cellX = 0;
    this.cellY = 0;
    this.cellZ = 0;
    this.oneWay = null;
  }

  #searchMoved(part: SpatialQuery, position: Readonly<Vec3>): void {
    const { offset, shape, tolerance, minX, minY, minZ, maxX, maxY, maxZ } = this;
    const { x, y, z } = offset;
    offset.setAlong(offset, position, 1);
    this.#moveShape();
    this.tolerance = Math.max(
      tolerance,
      RELATIVE_TOLERANCE * Math.max(Math.abs(offset.x), Math.abs(offset.y), Math.abs(offset.z)),
    );
    this.#fitRegion();
    part.search(this);

    offset.set(x, y, z);
    if (shape === this.callerShape) this.shape = shape;
    else this.#moveShape();
    this.tolerance = tolerance;
    this.minX = minX;
    this.minY = minY;
    this.minZ = minZ;
    this.maxX = maxX;
    this.maxY = maxY;
    this.maxZ = maxZ;
  }

  /** Always from the caller's shape, so that going in and out of views adds no rounding. */
  #moveShape(): void {
    this.#opposite.setScaled(this.offset, -1);
    this.#movedShape.setMoved(this.callerShape, this.#opposite);
    this.shape = this.#movedShape;
  }

  #fitRegion(): void {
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
