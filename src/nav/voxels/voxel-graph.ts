import type { Block } from "../../cells/block.js";
import type { Vec3 } from "../../query/types.js";
import type { LineOfSight } from "../search/line-of-sight.js";
import type { Metric } from "../search/metric.js";
import {
  FLOOR,
  HAS_ONE_WAY,
  LINKS,
  MOVE_BITS,
  MOVE_MASK,
  type NodeTable,
  SOURCED,
  TWO_WAY,
  X,
  Z,
} from "./node-table.js";
import type { VoxelClearance } from "./voxel-clearance.js";

/** Stands for the length of a move that must be worked out from its ends. */
export const UNLISTED = -1;

/** The places where an agent can be, and the moves between them, each worked out when first needed and then kept. */
export abstract class VoxelGraph {
  readonly clearance: VoxelClearance;
  readonly metric: Metric;
  readonly nodes: NodeTable;
  abstract readonly line: LineOfSight;
  /** Of each move. */
  readonly lengths = new Float64Array(MOVE_MASK + 1);
  /** The links that have no twin the other way, by the node that they lead to. Each names the node that it leaves. */
  readonly oneWaySources = new Map<number, number[]>();

  constructor(clearance: VoxelClearance, metric: Metric, nodes: NodeTable) {
    this.clearance = clearance;
    this.metric = metric;
    this.nodes = nodes;
  }

  /** The node of a cell. If the agent cannot be there, it is negative: minus the bits of what is in the way. */
  abstract nodeAt(x: number, y: number, z: number): number;

  /** The same for an agent that is at `place`, which lies in the cell. Its node may be that of a cell beside it. */
  abstract nodeNear(x: number, y: number, z: number, place: Vec3): number;

  /** Writes a node's links and mark, and the numbers of the nodes that they lead to. */
  abstract link(node: number): void;

  /** Links a node if need be, and writes its `TWO_WAY` bits and any `oneWaySources`. */
  protected abstract linkSources(node: number): void;

  /** Writes the cells whose nodes, or their links in or out, may depend on `cells`. */
  abstract affectedBy(cells: Block, out: Block): Block;

  /** False only if no cell of the block has a node. */
  abstract mayHoldNodes(cells: Block): boolean;

  /** A node's `TWO_WAY` word. */
  twoWayOf(node: number): number {
    if ((this.nodes.marks[node] & SOURCED) === 0) this.linkSources(node);
    return this.nodes.word(node, TWO_WAY);
  }

  /** Visits the nodes that have a move to this one. */
  forEachSource(node: number, visit: (source: number) => void): void {
    const { nodes } = this;
    const twoWay = this.twoWayOf(node);
    for (let link = 0; link < nodes.stride - LINKS; link++) {
      if ((twoWay >> link) & 1) visit(nodes.word(node, LINKS + link) >> MOVE_BITS);
    }
    if (twoWay & HAS_ONE_WAY) for (const link of this.oneWaySources.get(node) as number[]) visit(link >> MOVE_BITS);
  }

  /** Of the move of a link between two nodes, either way. */
  lengthOf(link: number, node: number, other: number): number {
    const length = this.lengths[link & MOVE_MASK];
    if (length !== UNLISTED) return length;
    const { nodes } = this;
    return this.metric.length(
      nodes.word(node, X) - nodes.word(other, X),
      nodes.number(node, FLOOR) - nodes.number(other, FLOOR),
      nodes.word(node, Z) - nodes.word(other, Z),
    );
  }

  /** Writes where a node is. */
  placeOf(node: number, out: Vec3): Vec3 {
    const { nodes } = this;
    out.x = nodes.word(node, X);
    out.y = nodes.number(node, FLOOR);
    out.z = nodes.word(node, Z);
    return out;
  }

  /** Writes the place to head for, for an agent at `place` that is to make a move. */
  aim(_node: number, next: number, _place: Vec3, out: Vec3): void {
    this.placeOf(next, out);
  }

  /** The node at such a place. */
  nodeOf({ x, y, z }: Vec3): number {
    return this.nodeAt(x | 0, Math.ceil(y) | 0, z | 0);
  }
}
