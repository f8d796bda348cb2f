import type { Vec3 } from "../query/types.js";
import { Frontier } from "./frontier.js";
import { type Metric, nearestImage } from "./metric.js";
import { CELL_STRIDE, NONE, type Nodes } from "./nodes.js";

/** The bookkeeping of A*, for whatever kind of move its caller makes. */
export class Search {
  readonly nodes: Nodes;
  readonly #metric: Metric;
  readonly #frontier = new Frontier();
  /** The frontier's buckets for each unit of the cheapest move. */
  readonly #resolution: number = 0.5;
  #keyPerCost = 0.5;
  #keyPerLength = 0.5;
  #goalX = 0;
  #goalY = 0;
  #goalZ = 0;

  constructor(nodes: Nodes, metric: Metric, resolution: number) {
    this.nodes = nodes;
    this.#metric = metric;
    this.#resolution = resolution;
  }

  /** No cell may cost less than `cheapest`. Returns the start's node. */
  begin(start: Vec3, goal: Vec3, cheapest: number): number {
    this.#goalX = goal.x | 0;
    this.#goalY = goal.y | 0;
    this.#goalZ = goal.z | 0;
    this.#keyPerLength = this.#resolution / this.#metric.unit;
    this.#keyPerCost = this.#keyPerLength / cheapest;
    const node = this.nodes.find(start.x | 0, start.y | 0, start.z | 0);
    this.nodes.spent[node] = 0;
    this.reach(node, NONE);
    return node;
  }

  /** Queues a node whose `spent` has just been lowered. */
  reach(node: number, parent: number): void {
    const { nodes } = this;
    nodes.parents[node] = parent;
    nodes.open[node] = 1;
    this.#frontier.add(node, nodes.spent[node] * this.#keyPerCost + this.remaining(node) * this.#keyPerLength);
  }

  /** The node to expand next, or `NONE`. */
  next(): number {
    const { open } = this.nodes;
    const node = this.#frontier.take(open);
    if (node !== NONE) open[node] = 0;
    return node;
  }

  /** The least distance that is left from a node to the goal. */
  remaining(node: number): number {
    const metric = this.#metric;
    const { cells } = this.nodes;
    const at = node * CELL_STRIDE;
    return metric.estimate(
      Math.abs(nearestImage(cells[at] - this.#goalX, metric.periodX)),
      Math.abs(nearestImage(cells[at + 1] - this.#goalY, metric.periodY)),
      Math.abs(cells[at + 2] - this.#goalZ),
    );
  }

  /** The node reached that is nearest to the goal as the crow flies; the cheaper of equals. */
  nearest(): number {
    const metric = this.#metric;
    const { cells, spent } = this.nodes;
    const { nodes: reached, count } = this.#frontier;
    let best = reached[0];
    let least = Infinity;
    for (let entry = 0; entry < count; entry++) {
      const node = reached[entry];
      const at = node * CELL_STRIDE;
      const distance = metric.length(
        nearestImage(cells[at] - this.#goalX, metric.periodX),
        nearestImage(cells[at + 1] - this.#goalY, metric.periodY),
        cells[at + 2] - this.#goalZ,
      );
      if (distance > least || (distance === least && spent[node] >= spent[best])) continue;
      least = distance;
      best = node;
    }
    return best;
  }

  /** Turns the chain of parents round, so that `parents` leads from the start to `last` and then to `NONE`. */
  reverse(last: number): void {
    const { parents } = this.nodes;
    for (let node = last, after = NONE; node !== NONE; ) {
      const before = parents[node];
      parents[node] = after;
      after = node;
      node = before;
    }
  }

  /** Leaves the nodes ready for another search. */
  end(): void {
    const { spent } = this.nodes;
    const { nodes: reached, count } = this.#frontier;
    for (let entry = 0; entry < count; entry++) spent[reached[entry]] = Infinity;
    this.#frontier.clear();
  }
}
