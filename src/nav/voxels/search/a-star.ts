import type { Vec3 } from "../../../query/types.js";
import { BucketQueue, EMPTY } from "../../search/bucket-queue.js";
import { WALKING } from "../../search/metric.js";
import type { PathBuilder } from "../../search/path-builder.js";
import { NodeLabels } from "../graph/node-labels.js";
import { NodeSet } from "../graph/node-set.js";
import {
  CELL_COST,
  CELL_STRIDE,
  FLOOR,
  IN_TILE,
  LINKED,
  LINKS,
  MAX_NODES,
  MOVE_BITS,
  MOVE_MASK,
  NONE,
  OUT_TO_UNLOADED,
  TILE_SHIFT,
  X,
  Y,
  Z,
} from "../graph/node-table.js";
import { UNLISTED, type VoxelGraph } from "../graph/voxel-graph.js";
import type { CostBound } from "./cost-bound.js";

/** Totals within this factor are equal but for rounding. */
const TIE_FACTOR = 1 + 1e-12;
const BUCKETS_PER_MOVE = 32;
/** More than any one step of a search adds to the table. */
const SPARE_NODES = 65_536;

// A label's link is its parent, with these bits below it.
const OPEN = 1;
const EXPANDED = 2;
const PARENT_SHIFT = 2;

export interface Aim {
  readonly start: number;
  /** Negative if the agent cannot be at `place`. */
  readonly goal: number;
  readonly place: Vec3;
  readonly bound: CostBound;
  /** The cost of the cheapest ground around. */
  readonly rate: number;
  readonly maxNodes: number;
  /** The most in a flood that shows the goal to be out of reach. */
  readonly maxRegions: number;
}

/** A* (Hart, Nilsson and Raphael), which can be stopped and resumed. It also keeps the node nearest to the goal. */
export class AStar {
  readonly labels = new NodeLabels();
  /** Why it cannot go on, once it cannot. */
  end: "found" | "exhausted" | "budget" | undefined = undefined;
  /** The nodes that have been expanded, each counted once. */
  expanded = 0;
  metUnloaded = false;
  /** The nearest node taken so far, the cheapest of equals; its squared distance in cells; and `expanded` at the time. */
  nearest = NONE;
  distance = 0.5;
  nearerAt = 0;

  readonly #graph: VoxelGraph;
  readonly #queue = new BucketQueue();
  #aim!: Aim;
  #prunes = false;
  #keyPerCost = 0.5;

  constructor(graph: VoxelGraph) {
    this.#graph = graph;
  }

  /** With `prune`, only moves that get nearer are made. */
  begin(aim: Aim, prune: boolean): void {
    const { labels } = this;
    const queue = this.#queue;
    this.#aim = aim;
    this.#prunes = prune;
    this.#keyPerCost = BUCKETS_PER_MOVE / (aim.rate * this.#graph.metric.unit);
    this.end = undefined;
    this.expanded = this.nearerAt = 0;
    this.metUnloaded = false;
    this.nearest = aim.start;
    this.distance = distanceTo(this.#graph, aim.start, aim.place);
    labels.clear();
    labels.reserve(this.#graph.nodes.capacity);
    const slot = labels.claim(aim.start);
    labels.costs[slot] = 0;
    labels.links[slot] = (NONE << PARENT_SHIFT) | OPEN;
    queue.key = this.#boundAt(aim.start).estimate * this.#keyPerCost;
    // The ties of open ground must not straddle two buckets.
    queue.reset(queue.key - 1 / 16);
    queue.add(aim.start);
  }

  has(node: number): boolean {
    const { labels } = this;
    return node >> TILE_SHIFT < labels.firsts.length && labels.costOf(node) < Infinity;
  }

  /** All that `has` is true of. */
  reached(): NodeSet {
    const nodes = new NodeSet();
    this.labels.forEach((node) => void nodes.add(node));
    return nodes;
  }

  /** Whether it is too late for a way to `node` that costs no more than that to the nearest. */
  hasPassed(node: number): boolean {
    const total = this.labels.costOf(this.nearest) + this.#boundAt(node).estimate;
    return this.#queue.floor > total * this.#keyPerCost * TIE_FACTOR;
  }

  /** Expands up to so many nodes. */
  advance(count: number): void {
    const graph = this.#graph;
    const { nodes, lengths } = graph;
    const { stride } = nodes;
    const { labels } = this;
    const queue = this.#queue;
    const { bound, goal, maxNodes } = this.#aim;
    const { x: placeX, z: placeZ } = this.#aim.place;
    const keyPerCost = this.#keyPerCost;
    const prunes = this.#prunes;
    const { minCost, maxCost } = graph.clearance.kinds;
    const isEven = minCost === maxCost;
    labels.reserve(nodes.capacity);
    for (let left = count; left > 0; ) {
      const node = queue.take();
      const hasArrived = this.nearest === goal;
      if (node === EMPTY || (hasArrived && queue.floor >= this.labels.costOf(goal) * this.#keyPerCost)) {
        this.end = hasArrived ? "found" : "exhausted";
        return;
      }
      const own = labels.slotOf(node);
      const state = labels.links[own];
      if ((state & OPEN) === 0) continue;
      labels.links[own] = (state & ~OPEN) | EXPANDED;
      const cost = labels.costs[own];
      if (hasArrived) {
        // The rest of the goal's bucket may still hold a cheaper way.
        if ((cost + this.#boundAt(node).estimate) * TIE_FACTOR >= this.labels.costOf(goal)) continue;
      } else {
        const dx = nodes.cell(node, X) - placeX;
        const dz = nodes.cell(node, Z) - placeZ;
        if (dx * dx + dz * dz <= this.distance) this.#noteDistance(node);
        if (node === goal) continue;
        if ((state & EXPANDED) === 0 && (this.expanded++ === maxNodes || nodes.size > MAX_NODES - SPARE_NODES)) {
          this.end = "budget";
          return;
        }
      }
      left--;
      if ((nodes.marks[node] & LINKED) === 0) {
        graph.link(node);
        labels.reserve(nodes.capacity);
      }
      if (nodes.marks[node] & OUT_TO_UNLOADED) this.metUnloaded = true;

      const { cells, words, numbers } = nodes;
      const { firsts } = labels;
      let { costs } = labels;
      for (let at = Math.imul(node, stride) + LINKS, end = at - LINKS + stride; at < end; at++) {
        const link = words[at];
        if (link === NONE) continue;
        const target = link >> MOVE_BITS;
        let slot = firsts[target >> TILE_SHIFT] | (target & IN_TILE);
        let length = lengths[link & MOVE_MASK];
        if (length === UNLISTED) length = graph.measure(link, node, target).length;
        const total = cost + length * (isEven ? minCost : numbers[Math.imul(target, stride >> 1) + CELL_COST]);
        if (total * TIE_FACTOR >= costs[slot] || (prunes && !this.#isNearer(target, node))) continue;
        if (slot <= IN_TILE) {
          slot = labels.claim(target);
          costs = labels.costs;
        }
        costs[slot] = total;
        labels.links[slot] = (node << PARENT_SHIFT) | (labels.links[slot] & EXPANDED) | OPEN;
        const cell = target * CELL_STRIDE;
        const { estimate } = bound.measure(cells[cell + X], cells[cell + Y], cells[cell + Z]);
        queue.key = (total + estimate) * keyPerCost;
        queue.add(target);
      }
    }
  }

  /** Writes the way to the nearest node. */
  write(start: Vec3, builder: PathBuilder): void {
    const { labels } = this;
    const { nodes, metric } = this.#graph;
    const way: number[] = [];
    for (let node = this.nearest; node !== NONE; node = labels.links[labels.slotOf(node)] >> PARENT_SHIFT)
      way.push(node);
    builder.begin(start);
    for (let i = way.length - 1; i > 0; i--) {
      const from = way[i];
      const to = way[i - 1];
      const dx = nodes.cell(to, X) - nodes.cell(from, X);
      const dy = nodes.number(to, FLOOR) - nodes.number(from, FLOOR);
      const dz = nodes.cell(to, Z) - nodes.cell(from, Z);
      if (dy === 0 || metric.movement !== WALKING) builder.go(dx, dy, dz);
      else builder.add(nodes.cell(to, X), nodes.number(to, FLOOR), nodes.cell(to, Z));
      // A label may be out of date where the budget ran out.
      builder.cost += metric.length(dx, dy, dz) * nodes.number(to, CELL_COST);
    }
  }

  #noteDistance(node: number): void {
    const distance = distanceTo(this.#graph, node, this.#aim.place);
    if (distance > this.distance) return;
    if (distance === this.distance && this.labels.costOf(node) * TIE_FACTOR >= this.labels.costOf(this.nearest)) return;
    this.nearest = node;
    this.distance = distance;
    this.nearerAt = this.expanded;
  }

  #boundAt(node: number): CostBound {
    const { nodes } = this.#graph;
    return this.#aim.bound.measure(nodes.cell(node, X), nodes.cell(node, Y), nodes.cell(node, Z));
  }

  #isNearer(node: number, than: number): boolean {
    return this.#boundAt(node).estimate < this.#boundAt(than).estimate;
  }
}

/** Squared, in cells. */
function distanceTo({ nodes }: VoxelGraph, node: number, { x, y, z }: Vec3): number {
  const dx = nodes.cell(node, X) - x;
  const dy = nodes.number(node, FLOOR) - y;
  const dz = nodes.cell(node, Z) - z;
  return dx * dx + dy * dy + dz * dz;
}
