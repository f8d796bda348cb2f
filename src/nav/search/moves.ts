import type { Block } from "../../cells/block.js";
import type { Vec3 } from "../../query/types.js";
import type { LineOfSight } from "./line-of-sight.js";
import type { Metric } from "./metric.js";
import type { NodeTable } from "./node-table.js";

/** A link is a node with a move in the bits below it, or `NONE`. */
export const MOVE_BITS = 8;
export const MOVE_MASK = 255;
/** 2^23, which is what a link can name, less what one step of a search may add. */
export const MAX_NODES = 8_388_608 - 1024;

// The marks of a node that is not stale.
export const LINKED = 1;
export const LINKED_BY_UNLOADED = 2;

/** Where an agent's body fits. A cell stands for the whole body placed at it. */
export interface Clearance {
  /** What the nodes have learned from it, which it keeps up to date. */
  readonly nodes: NodeTable;
  readonly area: Block;
  /** No cell costs less. */
  readonly minCellCost: number;
  /** After more edits than this between two queries, starting over costs about as much as following them. */
  readonly editsToReplay: number;
  /** Takes note that cells have changed, arrived or left. */
  changed(cells: Block): void;
  /** Catches up before a query. */
  refresh(): void;
  /** `FREE`, or the bits of what is in the way. */
  stateAt(x: number, y: number, z: number): number;
  /** For a cell where the agent can be. */
  costAt(x: number, y: number, z: number): number;
}

/** How an agent gets from cell to cell. */
export interface Moves {
  readonly clearance: Clearance;
  readonly metric: Metric;
  readonly line: LineOfSight;
  /** The length of each move. */
  readonly lengths: Float64Array;
  /** Moves a caller's cell to where the agent would be. Returns `FREE` if it can be there. */
  placeAgent(cell: Vec3): number;
  /** Writes a node's links and mark, and the costs of the nodes that they lead to. */
  link(node: number): void;
}
