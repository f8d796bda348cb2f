import { Convex } from "../geometry/convex.js";
import { Point } from "../geometry/point.js";
import { findFirstContact } from "./collect.js";
import { type Probe, SWEEP } from "./probe.js";
import { acquireProbe, readOptions, releaseProbe } from "./probe-pool.js";
import { readShape } from "./read-shape.js";
import { Rows } from "./rows.js";
import { prepare } from "./run.js";
import type { SpatialQuery } from "./spatial-query.js";
import type { Match, QueryOptions, Shape } from "./types.js";

export { Point };

/** Whether to pass through an item. `inside` says that the sweep begins in it. */
export type Skip = (item: Readonly<Match>, inside: boolean) => boolean;

/** A shape in a world, with options that were checked once. */
export class Subject {
  readonly world: SpatialQuery;
  /** Around the position. */
  shape = new Convex();
  mask = -1;
  readonly filter: QueryOptions["filter"];
  readonly unloadedIsSolid: boolean;

  constructor(world: SpatialQuery, options: QueryOptions) {
    this.world = world;
    const probe = acquireProbe();
    try {
      readOptions(probe, options, undefined);
      this.filter = probe.filter;
      this.unloadedIsSolid = probe.unloadedIsSolid;
    } finally {
      releaseProbe(probe);
    }
  }

  /** Checks a caller's shape and copies it into something that can become `shape`. */
  read(shape: Shape, name: string, out: Convex = new Convex()): Convex {
    readShape(shape, this.world.dimensions === 2, out, name);
    return out;
  }
}

const IDLE = null as never;

/** Sweeps a subject again and again on one probe, and leaves every hit in `rows`, for the caller to keep or not. */
export class Caster {
  /** Empty at `begin`. */
  rows = new Rows();
  #subject: Subject = IDLE;
  #probe: Probe = IDLE;
  #skip: Skip = IDLE;

  readonly #filterWithSkip = (item: Readonly<Match>): boolean => {
    const { filter } = this.#subject;
    return !this.#skip(item, this.#probe.contact.inside) && (filter === undefined || filter(item));
  };

  /** `end` must follow, whatever happens. */
  begin(subject: Subject): void {
    const probe = acquireProbe();
    prepare(subject.world, probe, SWEEP, undefined, undefined);
    probe.mask = subject.mask;
    probe.filter = subject.filter;
    probe.unloadedIsSolid = subject.unloadedIsSolid;
    probe.rows = this.rows;
    this.rows.ordered = true;
    this.#subject = subject;
    this.#probe = probe;
    if (subject.filter !== undefined) subject.world.hold(1);
  }

  end(): void {
    const { world, filter } = this.#subject;
    if (filter !== undefined) world.hold(-1);
    releaseProbe(this.#probe);
    this.rows.clear();
    this.#subject = IDLE;
    this.#skip = IDLE;
  }

  /** Until `stopSkipping`, passes through what `skip` picks, and with `unloadedToo` through unloaded space. */
  startSkipping(skip: Skip, unloadedToo: boolean): void {
    this.#skip = skip;
    this.#probe.filter = this.#filterWithSkip;
    if (unloadedToo) this.#probe.unloadedIsSolid = false;
  }

  stopSkipping(): void {
    this.#probe.filter = this.#subject.filter;
    this.#probe.unloadedIsSolid = this.#subject.unloadedIsSolid;
  }

  /** As `sweep`. Returns the row of the hit, or -1. */
  cast(position: Point, delta: Point): number {
    const { world, shape } = this.#subject;
    const probe = this.#probe;
    const firstRow = this.rows.count;
    const { x, y, z } = delta;
    probe.callerShape.setMoved(shape, position);
    probe.direction.set(x, y, z);
    probe.distancePerStep = Math.sqrt(x * x + y * y + z * z);
    probe.limit = 1;
    probe.start();
    world.search(probe);
    return findFirstContact(probe, firstRow);
  }
}
