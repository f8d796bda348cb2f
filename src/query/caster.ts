import { Convex } from "../geometry/convex.js";
import { Point } from "../geometry/point.js";
import { type Probe, SWEEP } from "./probe.js";
import { acquireProbe, readOptions, releaseProbe } from "./probe-pool.js";
import { readShape } from "./read-shape.js";
import { prepare, runForHit } from "./run.js";
import type { SpatialQuery } from "./spatial-query.js";
import type { Hit, Match, QueryOptions, Shape } from "./types.js";

export { Point };

/** Whether to pass through an item. `inside` says that the sweep begins in it. */
export type Skip = (item: Readonly<Match>, inside: boolean) => boolean;

/** Sweeps one shape again and again, checking it and the options only once. */
export class Caster {
  readonly world: SpatialQuery;
  /** Around the position. */
  shape = new Convex();
  mask = -1;
  readonly filter: QueryOptions["filter"];
  unloadedIsSolid: boolean;
  skip: Skip | undefined = undefined;

  #probe: Probe | undefined = undefined;
  readonly #filterWithSkip = (item: Readonly<Match>): boolean => {
    const { filter, skip } = this;
    return !skip?.(item, (this.#probe as Probe).contact.inside) && (filter === undefined || filter(item));
  };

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

  /** Checks a caller's shape and returns a copy that can become `shape`. */
  read(shape: Shape, name: string, out: Convex = new Convex()): Convex {
    readShape(shape, this.world.dimensions === 2, out, name);
    return out;
  }

  /** As `sweep`. */
  cast(position: Point, delta: Point, out: Hit): boolean {
    const probe = acquireProbe();
    try {
      prepare(this.world, probe, SWEEP, undefined, undefined);
      this.#probe = probe;
      probe.mask = this.mask;
      probe.filter = this.skip === undefined ? this.filter : this.#filterWithSkip;
      probe.unloadedIsSolid = this.unloadedIsSolid;
      probe.callerShape.setMoved(this.shape, position);
      probe.direction.copy(delta);
      probe.distancePerStep = Math.sqrt(delta.dot(delta));
      return runForHit(this.world, probe, out) !== null;
    } finally {
      releaseProbe(probe);
    }
  }
}
