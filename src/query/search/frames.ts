import type { Point } from "../../geometry/point.js";
import type { SpatialQuery } from "../spatial-query.js";
import type { Vec3 } from "../types.js";
import type { Search } from "./search.js";

/** Where a part lies in a view. A pose that also turns or scales goes through `descendTurned`, in relay.ts. */
export interface Pose {
  readonly position: Readonly<Vec3>;
}

/**
 * One query as a view sees it. A view passes it on to the parts that it may reach, in any order, each in a frame of
 * its own. A part that may hold unloaded space is never out of reach.
 */
export interface Frames extends Search {
  /**
   * Searches `part`, which lies at `pose`, or without one just where the view does. Ties go to the lower `key`, and
   * the same item under the same keys is one item, however many poses show it.
   */
  descend(part: SpatialQuery, pose: Pose | null, key: number): void;
  /** For a view that offers something itself: what follows is from `source`, and ranks as a part with this key. */
  enter(source: SpatialQuery, key: number): void;

  // Results carry these. A view that sets one puts it back.
  segment: number;
  instance: number;

  /** While `clipped`, only items that reach into this box are shown. It is in the frame that `offset` leads to. */
  readonly clipMin: Point;
  readonly clipMax: Point;
  clipped: boolean;
  /** A view sets this, for good, before it shows a part at several poses. */
  repeats: boolean;

  /** The caller set no `maxDistance`, so an endless view may draw `limit` in for its own parts. */
  readonly unlimited: boolean;
  limit: number;
  /** How far away the nearest unloaded space is. */
  readonly unloadedAt: number;
}
