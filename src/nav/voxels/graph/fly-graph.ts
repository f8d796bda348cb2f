import { Block } from "../../../cells/block.js";
import type { Vec3 } from "../../../query/types.js";
import { BLOCKED, FORBIDDEN, FREE, NOT_LOADED } from "../../search/cell-costs.js";
import type { Metric } from "../../search/metric.js";
import { FlyLine } from "./fly-line.js";
import {
  CELL_COST,
  CELL_STRIDE,
  FLOOR,
  IN_FROM_UNLOADED,
  KNOWN,
  LINKED,
  LINKS,
  MOVE_BITS,
  NONE,
  NodeTable,
  OUT_TO_UNLOADED,
  SOURCED,
  TWO_WAY,
  X,
  Y,
  Z,
} from "./node-table.js";
import { Overlaps } from "./overlaps.js";
import type { VoxelClearance } from "./voxel-clearance.js";
import { VoxelGraph } from "./voxel-graph.js";

const DEGREE = 26;

interface Direction extends Vec3 {
  /** A bit for each shorter move within this one's box, which must all be open. */
  readonly needs: number;
}

/** The moves of agents that need no floor, in air or water. Each can be made both ways. */
export class FlyGraph extends VoxelGraph {
  readonly line: FlyLine;
  readonly #height: number = 0;
  readonly #directions = listDirections();
  readonly #overlaps: Overlaps;
  readonly #found = new Block();

  constructor(clearance: VoxelClearance, metric: Metric, width: number, height: number) {
    super(clearance, metric, new NodeTable(DEGREE));
    this.#height = Math.ceil(height) | 0;
    this.#overlaps = new Overlaps(width, true);
    this.line = new FlyLine(this);
    this.lengths.set(this.#directions.map(({ x, y, z }) => metric.length(x, y, z)));
  }

  /** `FREE`, or the bits of what is in the way. */
  stateAt(x: number, y: number, z: number): number {
    const { clearance } = this;
    let state = clearance.inArea(x, y, z) ? FREE : FORBIDDEN;
    for (let up = 0; up < this.#height && (state & ~NOT_LOADED) === 0; up++) state |= clearance.layer(x, y + up, z);
    return state & (BLOCKED | FORBIDDEN | NOT_LOADED);
  }

  costAt(x: number, y: number, z: number): number {
    return this.clearance.kinds.costOf(this.clearance.voxels.get(x, y, z));
  }

  nodeAt(x: number, y: number, z: number): number {
    const { nodes } = this;
    const known = nodes.findKnown(x, y, z);
    if (known !== NONE) return known;
    const state = this.stateAt(x, y, z);
    if (state !== FREE) return -state;
    const node = nodes.find(x, y, z, true);
    const at = Math.imul(node, nodes.stride >> 1);
    nodes.marks[node] = KNOWN;
    nodes.numbers[at + FLOOR] = y;
    nodes.numbers[at + CELL_COST] = this.costAt(x, y, z);
    return node;
  }

  nodeNear(x: number, y: number, z: number, place: Vec3): number {
    const own = this.nodeAt(x, y, z);
    if (own >= 0 || this.clearance.isBuried(x, y, z, 1)) return own;
    const { steps } = this.#overlaps;
    for (let at = 0, end = this.#overlaps.list(x, y, z, place, true); at < end; at += 3) {
      const node = this.nodeAt(x + steps[at], y + steps[at + 1], z + steps[at + 2]);
      if (node >= 0) return node;
    }
    return own;
  }

  link(node: number): void {
    const { nodes } = this;
    const x = nodes.cell(node, X);
    const y = nodes.cell(node, Y);
    const z = nodes.cell(node, Z);
    let mark = KNOWN | LINKED | SOURCED;
    let open = 0;
    for (let move = 0; move < DEGREE; move++) {
      const way = this.#directions[move];
      const target = way.needs & ~open ? -BLOCKED : this.nodeAt(x + way.x, y + way.y, z + way.z);
      if (target === -NOT_LOADED) mark |= OUT_TO_UNLOADED | IN_FROM_UNLOADED;
      if (target >= 0) open |= 1 << move;
      nodes.words[node * nodes.stride + LINKS + move] = target >= 0 ? (target << MOVE_BITS) | move : NONE;
    }
    nodes.cells[node * CELL_STRIDE + TWO_WAY] = open;
    nodes.marks[node] = mark;
  }

  protected linkSources(node: number): void {
    this.link(node);
  }

  affectedBy({ minX, minY, minZ, maxX, maxY, maxZ }: Block, out: Block): Block {
    const side = this.clearance.after + 1;
    out.set(minX - side, minY - this.#height, minZ - side, maxX + side, maxY + 1, maxZ + side);
    return out;
  }

  narrow(cells: Block): boolean {
    const { store, kinds } = this.clearance;
    const found = this.#found;
    if (kinds.isPaidFor(0))
      return store.keeper === null || store.table.list(store.chunksOfCells(cells, found)).length > 0;
    found.set(0, 0, 0, 0, 0, 0);
    this.clearance.includeContents(cells, found);
    return cells.setIntersection(cells, found);
  }
}

/** Shorter moves come first. */
function listDirections(): Direction[] {
  const directions: Direction[] = [];
  const within = (part: number, whole: number): boolean => part === 0 || part === whole;
  for (let axes = 1; axes <= 3; axes++) {
    for (const z of [-1, 0, 1]) {
      for (const y of [-1, 0, 1]) {
        for (const x of [-1, 0, 1]) {
          if (x * x + y * y + z * z !== axes) continue;
          let needs = 0;
          for (const [move, other] of directions.entries()) {
            if (within(other.x, x) && within(other.y, y) && within(other.z, z)) needs |= 1 << move;
          }
          directions.push({ x, y, z, needs });
        }
      }
    }
  }
  return directions;
}
