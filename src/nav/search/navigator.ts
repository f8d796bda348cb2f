import type { Block } from "../../cells/block.js";
import type { Vec3 } from "../../query/types.js";
import type { Path } from "../types.js";
import type { LineOfSight } from "./line-of-sight.js";
import type { Metric } from "./metric.js";
import type { PathBuilder } from "./path-builder.js";

/** The most cells in any measure of an agent. */
export const MAX_AGENT_SIZE = 64;

/**
 * One kind of agent in one world, as a `Planner` sees it. It works in places: cell coordinates in which whole numbers
 * are centres, or for a walker's y the floor. A cell stands for the agent's whole body placed at it.
 */
export interface Navigator {
  readonly metric: Metric;
  readonly line: LineOfSight;
  readonly area: Block;
  /** After more edits than this between two queries, starting over costs about as much as following them. */
  readonly editsToReplay: number;
  /** Takes note that cells have changed, arrived or left. */
  changed(cells: Block): void;
  /** Catches up before a query. */
  refresh(): void;
  /** Frees what it has cached. */
  clear(): void;
  /**
   * Sets `cell` to where an agent at a point of the world stands, or else to the cell that holds the point. Returns
   * `FREE`, or the bits of what is in the way. Throws, with the point's `name`, if that is out of range. An agent
   * may be on its way through the corner of a step, but a goal there is in the ground.
   */
  locate(point: Vec3, cell: Vec3, name: string, isGoal: boolean): number;
  /** What the cell at a place costs; 1 if the agent cannot be there. */
  costNear(place: Vec3): number;
  /** No way between two places is cheaper than a line over cells that cost this. */
  leastCost(from: Vec3, goal: Vec3): number;
  search(query: PathQuery): PathSearch;
  /** A new one for a path, if the agent needs one. */
  footprint?(): Path["footprint"];
}

export interface PathQuery {
  /** The agent can be here. */
  readonly start: Vec3;
  /** On a map that wraps, the copy nearest to the start. */
  readonly goal: Vec3;
  /** What `locate` said of the goal. */
  readonly goalState: number;
  readonly prune: boolean;
  readonly maxNodes: number;
  /** Whether the caller chose that. */
  readonly hasBudget: boolean;
}

/** One search under way. However it is sliced, it ends with the same path. */
export interface PathSearch {
  /** Expands up to so many nodes. If that ends it, writes the path, whole or partial, and returns its status. */
  step(nodes: number, builder: PathBuilder): Path["status"] | undefined;
  /** Whether the world has changed where it has looked. Asked before each step but the first. */
  isSpoiled(): boolean;
  /** It is done with, and its memory may serve another. One that is abandoned is just collected. */
  release(): void;
}

/** The cheapest way between each cell and the nearest of some goals, worked out as far as it is asked for. */
export interface Flow {
  /** Follows the edits since the last call. False if it cannot, and must be replaced. */
  catchUp(): boolean;
  /** For a cell where the agent can be. */
  costAt(cell: Vec3): number;
  /** Moves such a cell one nearer to a goal, running on past a seam. False at a goal, and where there is no way. */
  moveOn(cell: Vec3): boolean;
  /** Expands up to so many nodes. True once it is whole. */
  advance(nodes: number): boolean;
}
