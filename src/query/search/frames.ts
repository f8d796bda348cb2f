import { RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import type { SpatialQuery } from "../spatial-query.js";
import type { Vec3 } from "../types.js";
import type { Probe } from "./probe.js";
import type { Search } from "./search.js";

/** Where a part lies in a view. A pose that also turns or scales goes through `descendTurned`, in relay.ts. */
export interface MovedPose {
  readonly position: Readonly<Vec3>;
}

/**
 * One query as a view sees it. A view passes it on to the parts that it may reach, in any order, each in a frame of
 * its own. A part that may hold unloaded space is never out of reach.
 */
export interface Frames extends Search {
  // Results carry these. A view that sets one puts it back.
  segment: number;
  instance: number;

  /**
   * While `clipped`, only items that reach into this box are shown. It is in the frame that `offset` leads to. A view
   * that sets it calls `startRepeating`.
   */
  readonly clipMin: Point;
  readonly clipMax: Point;
  clipped: boolean;

  /** A mover knows that no body grid has anything in reach. */
  readonly avoidsBodies: boolean;

  /** The caller set no `maxDistance`, so an endless view may draw `limit` in for its own parts. */
  readonly unlimited: boolean;
  limit: number;
  /** How far away the nearest unloaded space is. */
  readonly unloadedAt: number;
}

// These are functions, not methods, so that a bundle without views leaves them out.

const opposite = /* @__PURE__ */ new Point();

/**
 * Searches `part`, which lies at `pose`, or without one just where the view does. Ties go to the lower `key`, and
 * the same item under the same keys is one item, however many poses show it.
 */
export function descend(frames: Frames, part: SpatialQuery, pose: MovedPose | null, key: number): void {
  const probe = frames as Probe;
  if (probe.surveyor !== null) {
    probe.surveyor.descend(probe, part, pose, key);
    return;
  }
  enter(probe, part, key);
  probe.level++;
  if (pose === null) part.search(probe);
  else searchMoved(probe, part, pose.position);
  probe.level--;
}

/** For a view that offers something itself: what follows is from `source`, and ranks as a part with this key. */
export function enter(frames: Frames, source: SpatialQuery, key: number): void {
  const probe = frames as Probe;
  probe.keys[probe.level] = key;
  probe.keyCount = probe.level + 1;
  probe.beginSource(source);
}

function searchMoved(probe: Probe, part: SpatialQuery, position: Readonly<Vec3>): void {
  const { offset, shape, tolerance, minX, minY, minZ, maxX, maxY, maxZ } = probe;
  const { x, y, z } = offset;
  offset.setAlong(offset, position, 1);
  moveShape(probe);
  probe.tolerance = Math.max(
    tolerance,
    RELATIVE_TOLERANCE * Math.max(Math.abs(offset.x), Math.abs(offset.y), Math.abs(offset.z)),
  );
  probe.fitRegion();
  part.search(probe);

  offset.set(x, y, z);
  if (shape === probe.callerShape) probe.shape = shape;
  else moveShape(probe);
  probe.tolerance = tolerance;
  probe.minX = minX;
  probe.minY = minY;
  probe.minZ = minZ;
  probe.maxX = maxX;
  probe.maxY = maxY;
  probe.maxZ = maxZ;
}

/** Always from the caller's shape, so that going in and out of views adds no rounding. */
function moveShape(probe: Probe): void {
  opposite.setScaled(probe.offset, -1);
  probe.movedShape.setMoved(probe.callerShape, opposite);
  probe.shape = probe.movedShape;
}
