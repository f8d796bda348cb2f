import { Block } from "../../../cells/block.js";
import type { Vec3 } from "../../../query/types.js";
import { FREE } from "../../search/cell-costs.js";
import type { Metric } from "../../search/metric.js";
import {
  CELL_COST,
  CELL_STRIDE,
  FLOOR,
  HAS_ONE_WAY,
  IN_FROM_UNLOADED,
  KNOWN,
  LINKED,
  LINKS,
  MOVE_BITS,
  MOVE_MASK,
  NONE,
  NodeTable,
  OUT_TO_UNLOADED,
  SOURCED,
  STALE,
  TWO_WAY,
  X,
  Y,
  Z,
} from "../graph/node-table.js";
import type { VoxelClearance } from "../graph/voxel-clearance.js";
import { UNLISTED, VoxelGraph } from "../graph/voxel-graph.js";
import { Floor, Floors, type WalkerBody } from "./floors.js";
import { Footing } from "./footing.js";
import { diagonalMove, FRACTIONAL, moveOf, OVER_CORNER, straightMove } from "./moves.js";
import { steer } from "./steering.js";
import { HEIGHT_SHIFT } from "./surface.js";
import { WalkLine } from "./walk-line.js";

// The links of a node go in these directions: four straight, then the diagonal that follows each.
const DIRECTION_X = [1, 0, -1, 0, 1, -1, -1, 1];
const DIRECTION_Z = [0, 1, 0, -1, 1, 1, -1, -1];
/** The direction for each `4 + dx + 3 * dz`. */
const DIRECTIONS = [6, 3, 7, 2, NONE, 0, 5, 1, 4];

/** A walker has about one floor in this many cells of a column, as a power of two. */
const FLOOR_SPACING_SHIFT = 4;

/** The graph of an agent that needs a floor. */
export class WalkGraph extends VoxelGraph {
  readonly #body: WalkerBody;
  readonly #floors: Floors;
  readonly #footing: Footing;
  readonly #here: Floor;
  readonly #corner: Floor;
  /** Where each straight direction leads. */
  readonly #sides: Floor[];
  readonly #under = new Block();
  readonly #bearers = new Block();
  readonly line: WalkLine;

  constructor(clearance: VoxelClearance, metric: Metric, body: WalkerBody) {
    super(clearance, metric, new NodeTable(8, FLOOR_SPACING_SHIFT));
    this.#body = body;
    this.line = new WalkLine(this, body);
    this.#floors = new Floors(clearance, body);
    this.#footing = new Footing(this, this.#floors, body);
    [this.#here, this.#corner, ...this.#sides] = Array.from({ length: 6 }, () => new Floor(clearance.kinds.whole));
    for (let move = 0; move < FRACTIONAL; move++) this.lengths[move] = metric.length(1, move >> 1, move & 1);
    this.lengths[FRACTIONAL] = UNLISTED;
    this.lengths[OVER_CORNER] = Infinity;
  }

  nodeAt(x: number, y: number, z: number): number {
    const known = this.nodes.findKnown(x, y, z);
    if (known !== NONE) return known;
    const state = this.#floors.read(x, y, z, this.#here);
    return state === FREE ? this.nodeOn(this.#here) : -state;
  }

  nodeNear(x: number, y: number, z: number, place: Vec3): number {
    const { nodes } = this;
    const known = nodes.findKnown(x, y, z);
    if (known !== NONE && nodes.number(known, FLOOR) === place.y) return known;
    return this.#footing.find(x, y, z, place);
  }

  link(node: number): void {
    const { nodes, clearance } = this;
    const floors = this.#floors;
    const here = this.#here;
    const first = node * nodes.stride + LINKS;
    clearance.met = FREE;
    floors.read(nodes.cell(node, X), nodes.cell(node, Y), nodes.cell(node, Z), here);
    floors.metUnloaded = false;
    let open = 0;
    for (let direction = 0; direction < 8; direction++) {
      const to = direction < 4 ? this.#sides[direction] : this.#corner;
      const needs = direction < 4 ? 0 : (1 << (direction & 3)) | (1 << ((direction + 1) & 3));
      const link = needs & ~open ? NONE : this.#linkTo(direction, to);
      if (link !== NONE) open |= 1 << direction;
      nodes.words[first + direction] = link;
    }
    nodes.marks[node] = KNOWN | LINKED | (floors.metUnloaded ? OUT_TO_UNLOADED : 0);
  }

  affectedBy({ minX, minY, minZ, maxX, maxY, maxZ }: Block, out: Block): Block {
    const { height, stepUp, maxDrop } = this.#body;
    const side = this.clearance.after + 1;
    // The way in from a floor depends on all that the ways out of that floor do.
    const reach = Math.ceil(stepUp) + Math.ceil(maxDrop) + (this.clearance.hasShapes ? 5 : 1);
    const overhead = Math.ceil(Math.max(height, stepUp));
    out.set(minX - side, minY - overhead - reach, minZ - side, maxX + side, maxY + reach, maxZ + side);
    return out;
  }

  narrow(cells: Block): boolean {
    const { before, after } = this.clearance;
    const under = this.#under;
    const bearers = this.#bearers;
    under.set(
      cells.minX - before,
      cells.minY - 1,
      cells.minZ - before,
      cells.maxX + after,
      cells.maxY - 1,
      cells.maxZ + after,
    );
    bearers.set(0, 0, 0, 0, 0, 0);
    this.clearance.includeContents(under, bearers);
    const { minX, minY, minZ, maxX, maxY, maxZ, empty } = bearers;
    bearers.set(minX - after, minY + 1, minZ - after, maxX + before, maxY + 1, maxZ + before);
    return !empty && cells.setIntersection(cells, bearers);
  }

  override aim(node: number, next: number, place: Vec3, out: Vec3): void {
    steer(this, node, next, place, out);
  }

  /** The field of a node that links it to a column beside it. */
  fieldOf(dx: number, dz: number): number {
    return LINKS + DIRECTIONS[4 + dx + 3 * dz];
  }

  /** The node that such a field leads to, or `NONE`. */
  neighbor(node: number, field: number): number {
    const { nodes } = this;
    if ((nodes.marks[node] & LINKED) === 0) this.link(node);
    return nodes.word(node, field) >> MOVE_BITS;
  }

  /** The same for an offset, which may be zero. */
  step(node: number, dx: number, dz: number): number {
    return (dx | dz) === 0 ? node : this.neighbor(node, this.fieldOf(dx, dz));
  }

  /** The node of a floor that the walker can stand on. */
  nodeOn({ x, y, z, surface }: Floor): number {
    const { nodes } = this;
    const node = nodes.find(x, y, z, true);
    if (nodes.marks[node] !== STALE) return node;
    const at = Math.imul(node, nodes.stride >> 1);
    nodes.marks[node] = KNOWN;
    nodes.numbers[at + FLOOR] = y - 1 + surface.share;
    nodes.numbers[at + CELL_COST] = this.clearance.costOn(x, y - 1, z);
    return node;
  }

  /** Writes the floor that the link leads to. */
  #linkTo(direction: number, to: Floor): number {
    const here = this.#here;
    const x = here.x + DIRECTION_X[direction];
    const z = here.z + DIRECTION_Z[direction];
    const isWhole = !this.clearance.hasShapes;
    const level = isWhole ? this.nodes.findKnown(x, here.y, z) : NONE;
    if (level !== NONE) to.set(x, here.y, z, here.surface);
    else if (!this.#floors.beside(here, x, z, to)) return NONE;
    // Among whole voxels, `beside` has seen to all that a straight move needs.
    const move =
      direction > 3
        ? diagonalMove(this.#floors, here, this.#sides[direction & 3], this.#sides[(direction + 1) & 3], to)
        : isWhole
          ? moveOf(to.above(here), 0)
          : straightMove(this.#floors, here, to, direction);
    return move === NONE ? NONE : ((level === NONE ? this.nodeOn(to) : level) << MOVE_BITS) | move;
  }

  protected linkSources(node: number): void {
    const { nodes } = this;
    const floors = this.#floors;
    if ((nodes.marks[node] & LINKED) === 0) this.link(node);
    const y = nodes.cell(node, Y);
    const slack = this.clearance.hasShapes ? 2 : 0;
    const lowest = y - (floors.stepUp >> HEIGHT_SHIFT) - slack;
    const highest = y + (floors.maxDrop >> HEIGHT_SHIFT) + slack;
    let oneWay: number[] | undefined;
    let twoWay = 0;
    let mark = SOURCED;
    for (let direction = 0; direction < 8; direction++) {
      const x = nodes.cell(node, X) + DIRECTION_X[direction];
      const z = nodes.cell(node, Z) + DIRECTION_Z[direction];
      for (let floor = lowest; floor <= highest; floor++) {
        floors.metUnloaded = false;
        const source = this.nodeAt(x, floor, z);
        if (floors.metUnloaded) mark |= IN_FROM_UNLOADED;
        if (source < 0) continue;
        const leadsHere = this.neighbor(source, LINKS + (direction ^ 2)) === node;
        if (!leadsHere && nodes.marks[source] & OUT_TO_UNLOADED) mark |= IN_FROM_UNLOADED;
        const move = nodes.word(source, LINKS + (direction ^ 2)) & MOVE_MASK;
        if (!leadsHere || move === OVER_CORNER) continue;
        const link = (source << MOVE_BITS) | move;
        if (link === nodes.word(node, LINKS + direction)) twoWay |= 1 << direction;
        else oneWay = [...(oneWay ?? []), link];
      }
    }
    if (oneWay !== undefined) this.oneWaySources.set(node, oneWay);
    nodes.cells[node * CELL_STRIDE + TWO_WAY] = twoWay | (oneWay === undefined ? 0 : HAS_ONE_WAY);
    nodes.marks[node] |= mark;
  }
}
