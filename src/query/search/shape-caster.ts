import { ONE_WAY_EDGE } from "../../geometry/contact.js";
import { BOX, Convex, ORIENTED, SEGMENT } from "../../geometry/convex.js";
import { inOwnFrame } from "../../geometry/oriented-box.js";
import { Point } from "../../geometry/point.js";
import type { Capable } from "../capabilities.js";
import { readOptions } from "../input/read-query.js";
import { readShape } from "../input/read-shape.js";
import { findFirstContact } from "../results/collector.js";
import { NO_SOURCE } from "../results/hit.js";
import type { Hits } from "../results/lists.js";
import { byItem } from "../results/row-order.js";
import {
  CELL,
  CONTACT_STRIDE,
  ID,
  ITEM_STRIDE,
  KEY_COUNT,
  KEYS,
  PLACE,
  POINT,
  RANK,
  RANK_PER_FEATURE,
  Rows,
  T,
} from "../results/rows.js";
import type { SpatialQuery } from "../spatial-query.js";
import type { Hit, Match, QueryOptions, Shape, Vec3 } from "../types.js";
import type { Probe } from "./probe.js";
import { acquireProbe, releaseProbe } from "./probe-pool.js";
import { OVERLAP, PATH, REGION, SWEEP } from "./search.js";

/** Whether to pass through an item. `inside` says that the sweep begins in it. */
export type Skip = (item: Readonly<Match>, inside: boolean) => boolean;

/** A shape in a world, with options that were checked once. */
export class SweptBody {
  readonly world: Capable;
  readonly flat: boolean;
  /** Around the position. */
  shape = new Convex();
  mask = -1;
  /** The least `normal · up` of ground. */
  minGroundDot = 1;
  /** Too small to see, yet well above rounding. */
  minGap = 0;
  readonly filter: QueryOptions["filter"];
  readonly unloadedIsSolid: boolean;

  constructor(world: SpatialQuery, options: QueryOptions) {
    this.world = world;
    this.flat = world.dimensions === 2;
    const probe = acquireProbe();
    try {
      probe.unloadedIsSolid = true;
      readOptions(probe, options);
      this.filter = probe.filter;
      this.unloadedIsSolid = probe.unloadedIsSolid;
    } finally {
      releaseProbe(probe);
    }
  }

  /** Other shapes only make a `FreeMove` in the air. */
  get isBox(): boolean {
    return this.shape.kind === BOX;
  }

  /** Checks a caller's shape and copies it into something that can become `shape`. */
  read(shape: Shape, name: string, out: Convex = new Convex()): Convex {
    readShape(shape, this.flat, out, name);
    const { kind, minX, minY, minZ, maxX, maxY, maxZ } = out.kind === ORIENTED ? inOwnFrame(out) : out;
    const thin = kind === SEGMENT || minX === maxX || minY === maxY || (!this.flat && minZ === maxZ);
    if (thin && out.radius === 0) throw new RangeError(`${name} has no volume; give a mover some size on every axis.`);
    return out;
  }
}

const IDLE = null as never;
const RANK_OF_ONE_WAY_EDGE = (1 + ONE_WAY_EDGE) * RANK_PER_FEATURE;

/** Sweeps a body again and again on one probe. Each hit has a number until `end`, and those kept make a list. */
export class ShapeCaster<Body extends SweptBody> {
  body: Body = IDLE;
  #probe: Probe = IDLE;
  #rows = new Rows();
  #skip: Skip | null = null;
  /** The hits on joints that this sweep passes. */
  readonly #joints: number[] = [];
  #jointCount = 0;
  readonly #place = new Point();
  /** The rows from this one on are the items around a contact. */
  #firstAround = 0;
  #isJoint = false;

  readonly #screen = (item: Readonly<Match>): boolean => {
    const { filter } = this.body;
    for (let i = 0; i < this.#jointCount; i++) if (this.#isOnOffer(this.#joints[i], item)) return false;
    if (this.#skip?.(item, this.#probe.contact.inside)) return false;
    return filter === undefined || filter(item);
  };

  readonly #noteJoint = (item: Readonly<Match>): boolean => {
    for (let row = this.#firstAround; row < this.#rows.count; row++) this.#isJoint ||= this.#isOnOffer(row, item);
    return false;
  };

  /** `end` must follow, whatever happens. */
  begin(body: Body): void {
    const probe = acquireProbe();
    this.#probe = probe;
    this.body = body;
    probe.walk = PATH;
    probe.mode = SWEEP;
    probe.count = 1;
    probe.near = 0;
    probe.stepsPerT = 1;
    probe.unlimited = false;
    probe.flat = body.flat;
    probe.mask = body.mask;
    probe.unloadedIsSolid = body.unloadedIsSolid;
    probe.walkable = body.minGroundDot;
    probe.nextCut = Infinity;
    probe.rows = this.#rows;
    if (body.filter === undefined) return;
    probe.filter = body.filter;
    body.world.hold(1);
  }

  /** Also lets go of the caller's objects. */
  end(): void {
    const probe = this.#probe;
    if (this.body.filter !== undefined) this.body.world.hold(-1);
    if (this.#rows.count > 0) this.#rows.clear();
    probe.firstRow = 0;
    probe.walkable = 0;
    this.#jointCount = 0;
    releaseProbe(probe);
    this.#skip = null;
    this.body = IDLE;
  }

  /** Until `stopSkipping`, passes through what `skip` picks, and with `unloadedToo` through unloaded space. */
  startSkipping(skip: Skip, unloadedToo: boolean): void {
    this.#skip = skip;
    this.#probe.filter = this.#screen;
    if (unloadedToo) this.#probe.unloadedIsSolid = false;
  }

  stopSkipping(): void {
    const probe = this.#probe;
    this.#skip = null;
    probe.filter = this.body.filter;
    probe.unloadedIsSolid = this.body.unloadedIsSolid;
    probe.match.source = NO_SOURCE;
  }

  /** As `sweep`. Returns the number of the hit, or -1. */
  sweep(position: Point, delta: Point): number {
    const found = this.#findFirst(position, delta);
    return this.#isOnOneWayEdge(found) ? this.#passJoints(found, position, delta) : found;
  }

  #isOnOneWayEdge(hit: number): boolean {
    return hit >= 0 && this.#rows.contacts[hit * CONTACT_STRIDE + RANK] === RANK_OF_ONE_WAY_EDGE;
  }

  /** One-way items make one surface. A shape that is partly through one is partly through its neighbours too. */
  #passJoints(first: number, position: Point, delta: Point): number {
    const probe = this.#probe;
    const { filter } = probe;
    let found = first;
    while (this.#isOnOneWayEdge(found) && this.#isOnJoint(found, position, delta)) {
      this.#joints[this.#jointCount++] = found;
      probe.filter = this.#screen;
      found = this.#findFirst(position, delta);
    }
    this.#jointCount = 0;
    probe.filter = filter;
    probe.match.source = NO_SOURCE;
    return found;
  }

  /** Whether the shape, where it makes the hit, is in another item that reaches the same point. */
  #isOnJoint(hit: number, position: Point, delta: Point): boolean {
    const { callerShape } = this.#probe;
    const { shape, minGap, filter } = this.body;
    const rows = this.#rows;
    const place = this.#place;
    const at = hit * CONTACT_STRIDE;
    this.#firstAround = rows.count;
    this.#isJoint = false;
    place.set(rows.contacts[at + POINT], rows.contacts[at + POINT + 1], rows.contacts[at + POINT + 2]);
    callerShape.setPoint(place);
    callerShape.radius = minGap;
    this.#overlap(filter);
    place.setAlong(position, delta, rows.contacts[at + T]);
    callerShape.setMoved(shape, place);
    this.#overlap(this.#noteJoint);
    rows.count = this.#firstAround;
    return this.#isJoint;
  }

  /** Adds a row for each item that the probe's shape overlaps and `filter` keeps. */
  #overlap(filter: QueryOptions["filter"]): void {
    const probe = this.#probe;
    const before = probe.filter;
    probe.filter = filter;
    probe.walk = REGION;
    probe.mode = OVERLAP;
    probe.stepLength = probe.limit = 1;
    probe.start(this.body.world);
    probe.walk = PATH;
    probe.mode = SWEEP;
    probe.filter = before;
    probe.match.source = NO_SOURCE;
  }

  /** Whether a row is of the item that a filter has been given. */
  #isOnOffer(row: number, { id, cell }: Readonly<Match>): boolean {
    const { items, places } = this.#rows;
    const { keys, keyCount } = this.#probe;
    const at = row * ITEM_STRIDE;
    const place = items[at + PLACE];
    if (items[at + ID] !== (id | 0) || places[place + KEY_COUNT] !== keyCount) return false;
    for (let i = 0; i < keyCount; i++) if (places[place + KEYS + i] !== keys[i]) return false;
    return items[at + CELL] === cell.x && items[at + CELL + 1] === cell.y && items[at + CELL + 2] === cell.z;
  }

  #findFirst(position: Point, delta: Point): number {
    const { world, shape } = this.body;
    const probe = this.#probe;
    const rows = this.#rows;
    probe.firstRow = rows.count;
    const { x, y, z } = delta;
    probe.callerShape.setMoved(shape, position);
    probe.direction.copy(delta);
    probe.stepLength = Math.sqrt(x * x + y * y + z * z);
    probe.limit = 1;
    probe.start(world);
    return rows.count === probe.firstRow ? -1 : findFirstContact(probe);
  }

  readHit(hit: number, out: Hit): void {
    this.#rows.readHit(hit, out);
  }

  /** Writes the fields that a hit has and a match has not. */
  readContact(hit: number, out: Hit): void {
    this.#rows.readContact(hit, out);
  }

  isOnMesh(hit: number): boolean {
    return (this.#rows.sourceOf(hit) as Capable).isMesh === true;
  }

  setNormal(hit: number, normal: Vec3): void {
    this.#rows.setNormal(hit, normal);
  }

  /** How many hits are kept. Lowering it drops the latest. */
  get kept(): number {
    return this.#rows.kept;
  }

  set kept(count: number) {
    this.#rows.kept = count;
  }

  /** It takes the place of an earlier hit on the same item. */
  keep(hit: number): void {
    const rows = this.#rows;
    let at = 0;
    while (at < rows.kept && byItem(rows, rows.order[at], hit) !== 0) at++;
    if (at < rows.kept) rows.order[at] = hit;
    else rows.keep(hit);
  }

  /** Makes the hits that were kept the contents of `list`. Only `end` may follow. */
  publish(list: Hits): void {
    const rows = this.#rows;
    rows.ordered = true;
    this.#rows = list.hitRows;
    this.#rows.clear();
    list.hitRows = rows;
  }
}
