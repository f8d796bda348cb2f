import { BOX, Convex, ORIENTED, SEGMENT } from "../../geometry/convex.js";
import { inOwnFrame } from "../../geometry/oriented-box.js";
import type { Point } from "../../geometry/point.js";
import type { Capable } from "../capabilities.js";
import { readOptions } from "../input/read-query.js";
import { readShape } from "../input/read-shape.js";
import { findFirstContact } from "../results/collector.js";
import { NO_SOURCE } from "../results/hit.js";
import type { Hits } from "../results/lists.js";
import { byItem } from "../results/row-order.js";
import { Rows } from "../results/rows.js";
import type { SpatialQuery } from "../spatial-query.js";
import type { Hit, Match, QueryOptions, Shape, Vec3 } from "../types.js";
import type { Probe } from "./probe.js";
import { acquireProbe, releaseProbe } from "./probe-pool.js";
import { PATH, SWEEP } from "./search.js";

/** Whether to pass through an item. `inside` says that the sweep begins in it. */
export type Skip = (item: Readonly<Match>, inside: boolean) => boolean;

/** A shape in a world, with options that were checked once. */
export class SweptBody {
  readonly world: Capable;
  readonly flat: boolean;
  /** Around the position. */
  shape = new Convex();
  mask = -1;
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

/** Sweeps a body again and again on one probe. Each hit has a number until `end`, and those kept make a list. */
export class ShapeCaster<Body extends SweptBody> {
  body: Body = IDLE;
  #probe: Probe = IDLE;
  #rows = new Rows();
  #skip: Skip = IDLE;

  readonly #filterWithSkip = (item: Readonly<Match>): boolean => {
    const { filter } = this.body;
    return !this.#skip(item, this.#probe.contact.inside) && (filter === undefined || filter(item));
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
    releaseProbe(probe);
    this.#skip = IDLE;
    this.body = IDLE;
  }

  /** Until `stopSkipping`, passes through what `skip` picks, and with `unloadedToo` through unloaded space. */
  startSkipping(skip: Skip, unloadedToo: boolean): void {
    this.#skip = skip;
    this.#probe.filter = this.#filterWithSkip;
    if (unloadedToo) this.#probe.unloadedIsSolid = false;
  }

  stopSkipping(): void {
    const probe = this.#probe;
    probe.filter = this.body.filter;
    probe.unloadedIsSolid = this.body.unloadedIsSolid;
    probe.match.source = NO_SOURCE;
  }

  /** As `sweep`. Returns the number of the hit, or -1. */
  sweep(position: Point, delta: Point): number {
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

  keep(hit: number): void {
    this.#rows.keep(hit);
  }

  /** As `keep`, but in place of the latest if that is on the same item. */
  keepOnce(hit: number): void {
    const rows = this.#rows;
    if (rows.kept > 0 && byItem(rows, rows.order[rows.kept - 1], hit) === 0) rows.kept--;
    rows.keep(hit);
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
