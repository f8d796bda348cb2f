import { BOX, Convex, ORIENTED, SEGMENT } from "../../geometry/convex.js";
import { inOwnFrame } from "../../geometry/oriented-box.js";
import { ZERO } from "../../geometry/point.js";
import type { Capable } from "../capabilities.js";
import { readOptions } from "../input/read-query.js";
import { readShape } from "../input/read-shape.js";
import type { SpatialQuery } from "../spatial-query.js";
import type { QueryOptions, Shape } from "../types.js";
import { acquireProbe, releaseProbe } from "./probe-pool.js";

export function createShape(): Convex {
  return new Convex();
}

export function copyShape(from: Convex, to: Convex): void {
  to.setMoved(from, ZERO);
}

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
