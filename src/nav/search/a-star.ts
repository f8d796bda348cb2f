import type { Vec3 } from "../../query/types.js";
import { Frontier } from "./frontier.js";
import { type Metric, nearestImage } from "./metric.js";
import { G_COST, NONE, type NodeTable, PARENT, X, Y, Z } from "./node-table.js";

/** The bookkeeping of A* (Hart, Nilsson and Raphael), for whatever kind of move its caller makes. */
export class AStar {
  readonly nodes: NodeTable;
  readonly #metric: Metric;
  readonly #frontier = new Frontier();
  /** The frontier's buckets for each unit of the cheapest move. */
  readonly #resolution: number = 0.5;
  #keyPerCost = 0.5;
  #keyPerLength = 0.5;
  #goalX = 0;
  #goalY = 0;
  #goalZ = 0;

  constructor(nodes: NodeTable, metric: Metric, resolution: number) {
    this.nodes = nodes;
    this.#metric = metric;
    this.#resolution = resolution;
  }

  /** No cell may cost less than `minCellCost`. Returns the start's node. */
  begin(start: Vec3, goal: Vec3, minCellCost: number): number {
    this.#goalX = goal.x | 0;
    this.#goalY = goal.y | 0;
    this.#goalZ = goal.z | 0;
    this.#keyPerLength = this.#resolution / this.#metric.unit;
    this.#keyPerCost = this.#keyPerLength / minCellCost;
    const node = this.nodes.find(start.x | 0, start.y | 0, start.z | 0);
    this.nodes.numbers[this.nodes.at(node, G_COST)] = 0;
    this.reach(node, NONE);
    return node;
  }

  /** Queues a node whose `G_COST` has just been lowered. */
  reach(node: number, parent: number): void {
    const { nodes } = this;
    nodes.words[node * nodes.stride + PARENT] = parent;
    nodes.open[node] = 1;
    const frontier = this.#frontier;
    const { estimate } = this.heuristic(node);
    frontier.key = nodes.numbers[nodes.at(node, G_COST)] * this.#keyPerCost + estimate * this.#keyPerLength;
    frontier.add(node);
  }

  /** The node to expand next, or `NONE`. */
  next(): number {
    const { open } = this.nodes;
    const node = this.#frontier.take(open);
    if (node !== NONE) open[node] = 0;
    return node;
  }

  /** Its `estimate` is then the least distance that is left from a node to the goal. */
  heuristic(node: number): Metric {
    const metric = this.#metric;
    const { words, stride } = this.nodes;
    const at = node * stride;
    return metric.measure(
      Math.abs(nearestImage(words[at + X] - this.#goalX, metric.periodX)),
      Math.abs(nearestImage(words[at + Y] - this.#goalY, metric.periodY)),
      Math.abs(words[at + Z] - this.#goalZ),
    );
  }

  /** The node reached that is nearest to the goal as the crow flies; the cheaper of equals. */
  nearest(): number {
    const metric = this.#metric;
    const { words, stride } = this.nodes;
    const { nodes: reached, count } = this.#frontier;
    let best = reached[0];
    let least = Infinity;
    for (let entry = 0; entry < count; entry++) {
      const node = reached[entry];
      const at = node * stride;
      const distance = metric.length(
        nearestImage(words[at + X] - this.#goalX, metric.periodX),
        nearestImage(words[at + Y] - this.#goalY, metric.periodY),
        words[at + Z] - this.#goalZ,
      );
      if (distance > least || (distance === least && this.gCostOf(node) >= this.gCostOf(best))) continue;
      least = distance;
      best = node;
    }
    return best;
  }

  gCostOf(node: number): number {
    return this.nodes.numbers[this.nodes.at(node, G_COST)];
  }

  /** Gives `visitor` each move from the start to `last`, and leaves the nodes ready for another search. */
  end(last: number, visitor: { go(dx: number, dy: number, dz: number): void }): void {
    const { nodes } = this;
    const { words, numbers, stride } = nodes;
    const { periodX, periodY } = this.#metric;
    // The chain of parents is turned round, to lead away from the start.
    let first = NONE;
    for (let node = last; node !== NONE; ) {
      const parent = words[node * stride + PARENT];
      words[node * stride + PARENT] = first;
      first = node;
      node = parent;
    }
    for (let from = first * stride; from !== last * stride; ) {
      const to = words[from + PARENT] * stride;
      visitor.go(
        nearestImage(words[to + X] - words[from + X], periodX),
        nearestImage(words[to + Y] - words[from + Y], periodY),
        words[to + Z] - words[from + Z],
      );
      from = to;
    }
    const { nodes: reached, count } = this.#frontier;
    for (let entry = 0; entry < count; entry++) numbers[nodes.at(reached[entry], G_COST)] = Infinity;
    this.#frontier.clear();
  }
}
