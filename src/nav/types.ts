import type { Vec, Vec3 } from "../query/types.js";

/** How to look for one path. */
export interface PathOptions {
  /** Take the straight line, unsearched, when it is clear and on the cheapest ground. Default true. */
  lineFirst?: boolean;
  /** Begin at `from` itself, not the middle of its cell, and keep the clearance. For repathing on the move. Default false. */
  exactStart?: boolean;
  /** On voxels, search first only cells that get nearer to the goal, then all. Misses no path; not always shortest. Default false. */
  prune?: boolean;
  /** The most cells, or jump points, that a search expands. Default: no limit within an `area`, 65,536 without one. */
  maxNodes?: number;
}

/** A way through the world, or as much of one as was found. The caller owns it. */
export interface Path {
  /** Unless "found", `points` leads to the place nearest to the goal that was reached. */
  status: "found" | "unreachable" | "unloaded" | "budget";
  /** Start first, then at least every turn and change of height: tile centres, feet, or voxel centres in air and water. */
  points: Vec3[];
  /** World distance times the cost of the tile entered, the voxel underfoot, or the voxel flown or swum through. */
  cost: number;
  /** The straight line served. */
  direct: boolean;
  /** Only for a walker wider than a voxel: the box, around its feet, under which a `PathFollower` looks for ground. */
  footprint?: {
    /** Its lowest corner. */
    min: Vec3;
    /** Its highest corner. */
    max: Vec3;
  };
}

/** A search under way. Drop it to cancel it. */
export interface PendingPath {
  /** Expands up to so many cells, or jump points. Returns the path once it is known, and from then on. */
  step(nodes: number): Path | undefined;
}

/**
 * Works in world coordinates, and follows edits to its grid or store by itself. Its methods throw a `RangeError` or
 * `TypeError` for a point, a path or an option that is not valid, and an `Error` once it is disposed.
 */
export interface Pathfinder {
  /** The cheapest path between the cells that hold two points. */
  findPath(from: Vec, to: Vec, options?: PathOptions): Path;
  /** `findPath` in slices, any number at a time. One that an edit has spoiled starts over. */
  begin(from: Vec, to: Vec, options?: PathOptions): PendingPath;
  /** Whether the agent fits all along the line between two points' cells, whatever it costs. False past 65,536 cells. */
  canGoStraight(from: Vec, to: Vec): boolean;
  /**
   * A new path that drops needless turns and rounds the rest, never through an obstacle. A curve begins up to
   * `cornerRadius` world units before its corner: half a cell by default, and 0 keeps corners sharp.
   */
  smooth(path: Path, options?: { cornerRadius?: number }): Path;
  /** Frees its cached moves at once; later queries throw. One that is simply dropped is collected. */
  dispose(): void;
}
