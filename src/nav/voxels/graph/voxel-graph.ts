import type { Block } from "../../../cells/block.js";
import type { Vec3 } from "../../../query/types.js";
import type { LineOfSight } from "../../search/line-of-sight.js";
import type { Metric } from "../../search/metric.js";
import {
  FLOOR,
  HAS_ONE_WAY,
  LINKED,
  LINKS,
  MOVE_BITS,
  MOVE_MASK,
  NONE,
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
  /** What `measure` found. V8 would allocate for a returned number wherever it does not inline the call. */
  length = 0.5;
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

  /** Shrinks a block, but not past any cell that has a node. Returns whether anything is left. */
  abstract narrow(cells: Block): boolean;

  /** After an edit of `cells`, with what is `affectedBy` them. */
  invalidate(cells: Block, around: Block, onStale?: (node: number) => void): void {
    if (this.nodes.size === 0) return;
    this.nodes.invalidate(cells, around, (node) => {
      this.oneWaySources.delete(node);
      onStale?.(node);
    });
  }

  clear(): void {
    this.nodes.clear();
    this.oneWaySources.clear();
  }

  /** A node's `TWO_WAY` word. */
  twoWayOf(node: number): number {
    if ((this.nodes.marks[node] & SOURCED) === 0) this.linkSources(node);
    return this.nodes.cell(node, TWO_WAY);
  }

  /** Visits the nodes that have a move to this one. */
  forEachSource(node: number, visit: (source: number, link: number) => void): void {
    const { nodes } = this;
    const twoWay = this.twoWayOf(node);
    for (let field = LINKS; field < nodes.stride; field++) {
      const link = nodes.word(node, field);
      if ((twoWay >> (field - LINKS)) & 1) visit(link >> MOVE_BITS, link);
    }
    if (twoWay & HAS_ONE_WAY)
      for (const link of this.oneWaySources.get(node) as number[]) visit(link >> MOVE_BITS, link);
  }

  /** Visits the nodes that this one has a move to. */
  forEachTarget(node: number, visit: (target: number, link: number) => void): void {
    const { nodes } = this;
    if ((nodes.marks[node] & LINKED) === 0) this.link(node);
    for (let field = LINKS; field < nodes.stride; field++) {
      const link = nodes.word(node, field);
      if (link !== NONE && this.lengths[link & MOVE_MASK] !== Infinity) visit(link >> MOVE_BITS, link);
    }
  }

  /** Sets `length` to that of a link's move between two nodes, either way. */
  measure(link: number, node: number, other: number): this {
    const { nodes } = this;
    this.length = this.lengths[link & MOVE_MASK];
    if (this.length !== UNLISTED) return this;
    const half = nodes.stride >> 1;
    const dx = nodes.cell(node, X) - nodes.cell(other, X);
    const dy = nodes.numbers[node * half + FLOOR] - nodes.numbers[other * half + FLOOR];
    const dz = nodes.cell(node, Z) - nodes.cell(other, Z);
    this.length = this.metric.unit * Math.sqrt(dx * dx + dy * dy + dz * dz);
    return this;
  }

  /** Writes where a node is. */
  placeOf(node: number, out: Vec3): Vec3 {
    const { nodes } = this;
    out.x = nodes.cell(node, X);
    out.y = nodes.number(node, FLOOR);
    out.z = nodes.cell(node, Z);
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
