import { BOX, Convex } from "../geometry/convex.js";
import { Point } from "../geometry/point.js";
import { findFirstContact } from "./collect.js";
import { Probe, SWEEP } from "./probe.js";
import { acquireProbe, readOptions, releaseProbe } from "./probe-pool.js";
import { readShape } from "./read-shape.js";
import { NO_SOURCE } from "./results.js";
import type { Rows } from "./rows.js";
import type { SpatialQuery } from "./spatial-query.js";
import type { Match, QueryOptions, Shape } from "./types.js";

// For `motion` and `nav`, which import no geometry themselves.
export { Point };

/** Whether to pass through an item. `inside` says that the sweep begins in it. */
export type Skip = (item: Readonly<Match>, inside: boolean) => boolean;

/** A shape in a world, with options that were checked once. */
export class Subject {
  readonly world: SpatialQuery;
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
      readOptions(probe, options, undefined);
      this.filter = probe.filter;
      this.unloadedIsSolid = probe.unloadedIsSolid;
    } finally {
      releaseProbe(probe);
    }
  }

  /** Only a box without a filter can coast. */
  get canCoast(): boolean {
    return this.shape.kind === BOX && this.filter === undefined;
  }

  /** Checks a caller's shape and copies it into something that can become `shape`. */
  read(shape: Shape, name: string, out: Convex = new Convex()): Convex {
    readShape(shape, this.flat, out, name);
    return out;
  }
}

const IDLE = null as never;

/** Sweeps a subject again and again on a probe of its own, and leaves the hits in `rows`, to be kept or not. */
export class Caster<Kind extends Subject> {
  subject: Kind = IDLE;
  readonly #probe = new Probe();
  #skip: Skip = IDLE;

  readonly #filterWithSkip = (item: Readonly<Match>): boolean => {
    const { filter } = this.subject;
    return !this.#skip(item, this.#probe.contact.inside) && (filter === undefined || filter(item));
  };

  constructor() {
    this.#probe.mode = SWEEP;
  }

  /** Empty at `begin`. */
  get rows(): Rows {
    return this.#probe.rows;
  }

  /** Gives up `rows` for others, which it empties. */
  exchangeRows(others: Rows): Rows {
    const { rows } = this;
    rows.ordered = true;
    others.clear();
    this.#probe.rows = others;
    return rows;
  }

  /** `end` must follow, whatever happens. */
  begin(subject: Kind): void {
    const probe = this.#probe;
    this.subject = subject;
    probe.flat = subject.flat;
    probe.mask = subject.mask;
    probe.unloadedIsSolid = subject.unloadedIsSolid;
    if (subject.filter === undefined) return;
    probe.filter = subject.filter;
    subject.world.hold(1);
  }

  /** Also lets go of the caller's objects. */
  end(): void {
    const probe = this.#probe;
    if (probe.filter !== undefined) {
      this.stopSkipping();
      if (probe.filter !== undefined) this.subject.world.hold(-1);
      probe.filter = undefined;
    }
    if (probe.rows.count > 0) probe.rows.clear();
    probe.source = NO_SOURCE;
    this.subject = IDLE;
  }

  /** Until `stopSkipping`, passes through what `skip` picks, and with `unloadedToo` through unloaded space. */
  startSkipping(skip: Skip, unloadedToo: boolean): void {
    this.#skip = skip;
    this.#probe.filter = this.#filterWithSkip;
    if (unloadedToo) this.#probe.unloadedIsSolid = false;
  }

  stopSkipping(): void {
    const probe = this.#probe;
    this.#skip = IDLE;
    probe.filter = this.subject.filter;
    probe.unloadedIsSolid = this.subject.unloadedIsSolid;
    probe.match.source = NO_SOURCE;
  }

  /** As `sweep`. Returns the row of the hit, or -1. */
  sweep(position: Point, delta: Point): number {
    const { world, shape } = this.subject;
    const probe = this.#probe;
    probe.firstRow = probe.rows.count;
    const { x, y, z } = delta;
    probe.callerShape.setMoved(shape, position);
    probe.direction.copy(delta);
    probe.distancePerStep = Math.sqrt(x * x + y * y + z * z);
    probe.limit = 1;
    probe.start();
    world.search(probe);
    return probe.rows.count === probe.firstRow ? -1 : findFirstContact(probe);
  }
}
