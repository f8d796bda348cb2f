import { type Contact, FACE, ONE_WAY_EDGE } from "../../geometry/contact.js";
import { Convex, POLYGON } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import { IDLE } from "../../internal/pool.js";
import type { Capable } from "../capabilities.js";
import type { Nearby } from "../nearby/nearby.js";
import type { Survey } from "../nearby/survey.js";
import type { Thing } from "../nearby/thing.js";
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
import type { Hit, Match, QueryOptions, Vec3 } from "../types.js";
import type { Probe } from "./probe.js";
import { acquireProbe, releaseProbe } from "./probe-pool.js";
import { OVERLAP, PATH, REGION, SWEEP } from "./search.js";
import type { SweptBody } from "./swept-body.js";

/** Whether to pass through an item. `inside` says that the sweep begins in it. */
export type Skip = (item: Readonly<Match>, inside: boolean) => boolean;

const RANK_OF_ONE_WAY_EDGE = (1 + ONE_WAY_EDGE) * RANK_PER_FEATURE;

/** A polygon's corner passes for a face where the side opposite is square to the normal. */
function isOnFace({ feature, normal }: Contact, { kind, vertices, count }: Convex): boolean {
  if (feature !== FACE || kind !== POLYGON) return feature === FACE;
  for (let from = 3 * count - 3, to = 0; to < 3 * count; from = to, to += 3) {
    const x = vertices[to] - vertices[from];
    const y = vertices[to + 1] - vertices[from + 1];
    if (normal.x * y - normal.y * x > Math.sqrt(x * x + y * y) * (1 - 1e-9)) return true;
  }
  return false;
}

/** Sweeps a body again and again on one probe. Each hit has a number until `end`, and those kept make a list. */
export class ShapeCaster<Body extends SweptBody> {
  body: Body = IDLE;
  /** Until `end`, what is known of the bodies around, if it is up to date. */
  nearby: Nearby | null = null;
  readonly #path = new Convex();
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

  /** A level move does not go against the blocking side of a ramp, yet must climb it. */
  readonly #meetOneWay = ({ contact }: Probe, item: Convex, oneWay: Point): boolean => {
    if (!isOnFace(contact, item)) contact.feature = ONE_WAY_EDGE;
    return contact.normal.dot(oneWay) >= this.body.minGroundDot;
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
    probe.meetOneWay = this.#meetOneWay;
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
    probe.meetOneWay = null;
    probe.avoidsBodies = false;
    this.nearby = null;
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
    const { minGap, filter } = this.body;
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
    this.visitOverlaps(place, this.#noteJoint);
    rows.count = this.#firstAround;
    return this.#isJoint;
  }

  /** Gives `visit`, which returns false, each item on a layer of the mask that the shape overlaps. */
  visitOverlaps(position: Point, visit: (item: Readonly<Match>) => boolean): void {
    this.#probe.callerShape.setMoved(this.body.shape, position);
    this.#overlap(visit);
  }

  /** Whether an item that a `Skip` or a visitor has been given is of this thing. */
  isOffering(thing: Thing, { id }: Readonly<Match>): boolean {
    const { keys, keyCount } = this.#probe;
    if (thing.depth !== keyCount || (thing.isBody && thing.id !== (id | 0))) return false;
    for (let i = 0; i < keyCount; i++) if (thing.keys[i] !== keys[i]) return false;
    return true;
  }

  /** The index of the thing that a hit is on, or -1. */
  findThing(hit: number, survey: Survey): number {
    const { items, places, contacts } = this.#rows;
    const place = items[hit * ITEM_STRIDE + PLACE];
    const at = hit * CONTACT_STRIDE + POINT;
    this.#place.set(contacts[at], contacts[at + 1], contacts[at + 2]);
    let found = -1;
    for (let i = 0; i < survey.count; i++) {
      const { depth, keys, isBody, id } = survey.things[i];
      let isHit = depth === places[place + KEY_COUNT] && (!isBody || id === items[hit * ITEM_STRIDE + ID]);
      for (let level = 0; level < depth; level++) isHit &&= keys[level] === places[place + KEYS + level];
      if (isHit && (found < 0 || survey.isNearer(i, found, this.#place))) found = i;
    }
    return found;
  }

  /** Adds a row for each item that the probe's shape overlaps and `filter` keeps. */
  #overlap(filter: QueryOptions["filter"]): void {
    const probe = this.#probe;
    const before = probe.filter;
    probe.filter = filter;
    probe.avoidsBodies = false;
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
    if (this.nearby !== null) probe.avoidsBodies = this.nearby.showsClear(this.#fitPath());
    probe.start(world);
    return rows.count === probe.firstRow ? -1 : findFirstContact(probe);
  }

  #fitPath(): Convex {
    const { callerShape: shape, direction, flat } = this.#probe;
    const { x, y, z } = direction;
    const { radius } = shape;
    const path = this.#path;
    path.minX = shape.minX + (x - Math.abs(x)) / 2 - radius;
    path.minY = shape.minY + (y - Math.abs(y)) / 2 - radius;
    path.minZ = flat ? 0 : shape.minZ + (z - Math.abs(z)) / 2 - radius;
    path.maxX = shape.maxX + (x + Math.abs(x)) / 2 + radius;
    path.maxY = shape.maxY + (y + Math.abs(y)) / 2 + radius;
    path.maxZ = flat ? 0 : shape.maxZ + (z + Math.abs(z)) / 2 + radius;
    return path;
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
