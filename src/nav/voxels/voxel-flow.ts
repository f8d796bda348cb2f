import type { Vec3 } from "../../query/types.js";
import { BucketQueue, EMPTY } from "../search/bucket-queue.js";
import type { Flow } from "../search/navigator.js";
import { Bookmark } from "./graph/node-history.js";
import { NodeLabels } from "./graph/node-labels.js";
import {
  CELL_COST,
  HAS_ONE_WAY,
  IN_TILE,
  LINKS,
  MOVE_BITS,
  MOVE_MASK,
  NONE,
  SOURCED,
  TILE_SHIFT,
  TWO_WAY,
  X,
  Y,
  Z,
} from "./graph/node-table.js";
import { UNLISTED, type VoxelGraph } from "./graph/voxel-graph.js";
import type { VoxelNavigator } from "./voxel-navigator.js";

/** Ways whose costs are within this factor are as good as one another. */
const TIE_FACTOR = 1 + 1e-12;
/** A label's link is the next node on its way, with this bit below it until it is expanded. */
const OPEN = 1;
/** 2^30 - 1. V8 would allocate to count down from infinity. */
const ENDLESS = 1_073_741_823;
/** A repair may always touch this many nodes. Beyond that, and a quarter of the field, starting over is cheaper. */
const LEAST_REPAIR = 256;

/**
 * Dijkstra's algorithm from the goals, against the moves or with them, on buckets as wide as the cheapest move.
 * Each cost is the least sum to the last bit, in whatever order it was worked out, and directions go by the
 * costs alone.
 */
export class VoxelFlow implements Flow {
  readonly #navigator: VoxelNavigator;
  readonly #graph: VoxelGraph;
  readonly #goals: Vec3[];
  readonly #isOutward: boolean;
  readonly #maxCost: number = 0.5;
  readonly #keyPerCost: number = 0.5;
  readonly #labels = new NodeLabels();
  readonly #queue = new BucketQueue();
  readonly #bookmark = new Bookmark();
  #isWhole = false;
  /** The entries that repairs have queued since it was last whole. */
  #repaired = 0;

  constructor(navigator: VoxelNavigator, goals: readonly Vec3[], maxCost: number, isOutward: boolean) {
    this.#navigator = navigator;
    this.#graph = navigator.graph;
    this.#goals = goals.map((goal) => ({ ...goal }));
    this.#isOutward = isOutward;
    this.#maxCost = maxCost;
    this.#keyPerCost = 1 / (navigator.graph.clearance.kinds.minCost * navigator.metric.unit);
    this.#queue.reset(0);
    this.#seed();
    this.#mark();
  }

  /** Wipes the nodes that have gone stale and all whose way leads through them, and queues those again. */
  catchUp(): boolean {
    const graph = this.#graph;
    const { nodes } = graph;
    const labels = this.#labels;
    const wiped: number[] = [];
    const wipe = (node: number): boolean => {
      const slot = labels.slotOf(node);
      if (labels.costs[slot] === Infinity) return true;
      labels.costs[slot] = Infinity;
      labels.links[slot] = 0;
      wiped.push(node);
      return true;
    };
    labels.reserve(nodes.capacity);
    if (!this.#navigator.history.every(this.#bookmark, wipe)) return false;
    const standing: number[] = [];
    for (const node of wiped) {
      if (wiped.length + this.#repaired > LEAST_REPAIR + labels.size / 4) return false;
      if (graph.nodeAt(nodes.cell(node, X), nodes.cell(node, Y), nodes.cell(node, Z)) !== node) continue;
      standing.push(node);
      this.#forEachNeighbor(node, this.#isOutward, (further) => {
        labels.reserve(nodes.capacity);
        if (labels.links[labels.slotOf(further)] >> 1 === node) wipe(further);
      });
    }
    if (wiped.length > 0) this.#seed();
    for (const node of standing) {
      this.#forEachNeighbor(node, !this.#isOutward, (next, link) => this.#offer(node, link, next));
    }
    this.#repaired += standing.length;
    this.#mark();
    return true;
  }

  costAt(cell: Vec3): number {
    const slot = this.#settle(this.#graph.nodeOf(cell));
    return this.#labels.costs[slot];
  }

  moveOn(cell: Vec3): boolean {
    const graph = this.#graph;
    const { nodes } = graph;
    const labels = this.#labels;
    const node = graph.nodeOf(cell);
    const slot = this.#settle(node);
    const cost = labels.costs[slot];
    if (cost === 0 || cost === Infinity) return false;
    if (this.#isOutward) return this.#moveBack(node, cell);
    for (let field = LINKS; field < nodes.stride; field++) {
      const link = nodes.word(node, field);
      if (link === NONE) continue;
      const next = link >> MOVE_BITS;
      const rest = labels.costs[labels.slotOf(next)];
      if (
        rest >= cost ||
        rest + graph.measure(link, node, next).length * nodes.numbers[next * (nodes.stride >> 1) + CELL_COST] >
          cost * TIE_FACTOR
      )
        continue;
      graph.aim(node, next, this.#navigator.place, cell);
      return true;
    }
    return false;
  }

  advance(nodes: number): boolean {
    this.#spread(nodes, NONE);
    return this.#isWhole;
  }

  /** Spreads the field until a node's cost is final. Returns its slot. */
  #settle(node: number): number {
    this.#spread(Infinity, node);
    return this.#labels.slotOf(node);
  }

  /** Expands up to so many nodes, and none once all that cost no more than `until` are done. */
  #spread(count: number, until: number): void {
    const graph = this.#graph;
    const { nodes, lengths } = graph;
    const { stride } = nodes;
    const labels = this.#labels;
    const queue = this.#queue;
    const keyPerCost = this.#keyPerCost;
    const maxCost = this.#maxCost;
    labels.reserve(nodes.capacity);
    for (let left = this.#isWhole ? 0 : Math.min(count, ENDLESS) | 0; left > 0; ) {
      if (until !== NONE && queue.floor > labels.costOf(until) * keyPerCost) break;
      const node = queue.take();
      if (node === EMPTY) {
        this.#isWhole = true;
        this.#repaired = 0;
        break;
      }
      const own = labels.slotOf(node);
      if ((labels.links[own] & OPEN) === 0) continue;
      labels.links[own] ^= OPEN;
      left--;
      if (this.#isOutward) {
        this.#offerOnward(node);
        continue;
      }
      if ((nodes.marks[node] & SOURCED) === 0) {
        graph.twoWayOf(node);
        labels.reserve(nodes.capacity);
      }
      const { words } = nodes;
      const { firsts } = labels;
      let { costs } = labels;
      const record = Math.imul(node, stride);
      const twoWay = nodes.cell(node, TWO_WAY);
      const cost = costs[own];
      const rate = nodes.numbers[(record >> 1) + CELL_COST];
      for (let bits = twoWay & ~HAS_ONE_WAY, at = record + LINKS; bits !== 0; bits >>= 1, at++) {
        if ((bits & 1) === 0) continue;
        const link = words[at];
        const source = link >> MOVE_BITS;
        let length = lengths[link & MOVE_MASK];
        if (length === UNLISTED) length = graph.measure(link, source, node).length;
        const total = cost + length * rate;
        let slot = firsts[source >> TILE_SHIFT] | (source & IN_TILE);
        if (total >= costs[slot] || total > maxCost) continue;
        if (slot <= IN_TILE) {
          slot = labels.claim(source);
          costs = labels.costs;
        }
        costs[slot] = total;
        labels.links[slot] = (node << 1) | OPEN;
        queue.key = total * keyPerCost;
        queue.add(source);
      }
      if (twoWay & HAS_ONE_WAY) {
        for (const link of graph.oneWaySources.get(node) as number[]) this.#offer(link >> MOVE_BITS, link, node);
      }
    }
    this.#mark();
  }

  #seed(): void {
    for (const goal of this.#goals) this.#offer(this.#graph.nodeOf(goal), NONE, NONE);
  }

  #forEachNeighbor(node: number, isTarget: boolean, visit: (other: number, link: number) => void): void {
    if (isTarget) this.#graph.forEachTarget(node, visit);
    else this.#graph.forEachSource(node, visit);
  }

  #offerOnward(node: number): void {
    this.#graph.forEachTarget(node, (target, link) => this.#offer(target, link, node));
  }

  /** Moves a cell to the one that its way out has come from. */
  #moveBack(node: number, cell: Vec3): boolean {
    const labels = this.#labels;
    const cost = labels.costOf(node);
    let last = NONE;
    this.#graph.forEachSource(node, (source, link) => {
      labels.reserve(this.#graph.nodes.capacity);
      if (labels.costOf(source) < cost && this.#costBy(node, link, source) <= cost * TIE_FACTOR) last = source;
    });
    if (last !== NONE) this.#graph.placeOf(last, cell);
    return last !== NONE;
  }

  /** Of a node's way through `next`. A move pays for the cell that it enters. */
  #costBy(node: number, link: number, next: number): number {
    const graph = this.#graph;
    const rate = graph.nodes.number(this.#isOutward ? node : next, CELL_COST);
    return this.#labels.costOf(next) + graph.measure(link, node, next).length * rate;
  }

  /** Offers a node the way through `next`, by the move of `link`. With `NONE` for those, it is a goal. */
  #offer(node: number, link: number, next: number): void {
    const graph = this.#graph;
    const labels = this.#labels;
    const queue = this.#queue;
    labels.reserve(graph.nodes.capacity);
    const cost = next === NONE ? 0 : this.#costBy(node, link, next);
    if (cost >= labels.costOf(node) || cost > this.#maxCost) return;
    const slot = labels.claim(node);
    labels.costs[slot] = cost;
    labels.links[slot] = (next << 1) | OPEN;
    queue.rewind(cost * this.#keyPerCost);
    queue.key = cost * this.#keyPerCost;
    queue.add(node);
    this.#isWhole = false;
  }

  #mark(): void {
    this.#navigator.history.mark(this.#bookmark, this.#labels.size);
  }
}
