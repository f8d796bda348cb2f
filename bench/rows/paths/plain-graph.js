// What a game writes by hand for a world that never changes: a graph baked into typed arrays, and a binary heap.

import { Heap } from "./plain-tiles.js";

export class PlainGraph {
  /** `cells` are the nodes, each with its `rate`. `linksOf` lists the numbers of a cell's neighbours, both ways. */
  constructor(cells, linksOf) {
    const links = cells.map(linksOf);
    [this.xs, this.ys, this.zs] = ["x", "y", "z"].map((axis) => Int32Array.from(cells, (cell) => cell[axis]));
    this.rates = Float64Array.from(cells, ({ rate }) => rate);
    this.cheapest = this.rates.reduce((a, b) => Math.min(a, b));
    this.firsts = new Int32Array(cells.length + 1);
    for (let node = 0; node < cells.length; node++) this.firsts[node + 1] = this.firsts[node] + links[node].length;
    this.targets = Int32Array.from(links.flat());
    const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
    this.lengths = Float64Array.from(links.flatMap((ends, node) => ends.map((end) => gap(cells[node], cells[end]))));
    this.costs = new Float64Array(cells.length);
    this.parents = new Int32Array(cells.length);
    /** Twice the number of the search that reached a node, plus 1 once it is closed. */
    this.stamps = new Int32Array(cells.length);
    this.stamp = 0;
    this.heap = new Heap(this.targets.length);
  }

  /** A*, with the same estimate of distance as ours. */
  findPath(start, goal) {
    const { xs, ys, zs, rates, firsts, targets, lengths, costs, parents, stamps, heap, cheapest } = this;
    this.stamp += 2;
    const { stamp } = this;
    heap.size = costs[start] = 0;
    stamps[start] = stamp;
    for (let node = start; node !== goal; node = heap.pop()) {
      if (stamps[node] !== stamp) continue;
      stamps[node]++;
      for (let link = firsts[node]; link < firsts[node + 1]; link++) {
        const next = targets[link];
        const cost = costs[node] + lengths[link] * rates[next];
        if (stamps[next] > stamp || (stamps[next] === stamp && cost >= costs[next])) continue;
        stamps[next] = stamp;
        costs[next] = cost;
        parents[next] = node;
        const dx = Math.abs(xs[next] - xs[goal]);
        const dy = Math.abs(ys[next] - ys[goal]);
        const dz = Math.abs(zs[next] - zs[goal]);
        const narrow = Math.min(dx, dz);
        const turns = (Math.SQRT2 - 1) * Math.max(narrow, dy) + (Math.sqrt(3) - Math.SQRT2) * Math.min(narrow, dy);
        heap.push(next, cost + cheapest * (dx + dz - narrow + turns));
      }
    }
    const nodes = [goal];
    while (nodes.at(-1) !== start) nodes.push(parents[nodes.at(-1)]);
    return { nodes: nodes.reverse(), cost: costs[goal] };
  }

  /** Dijkstra from the goal, into `costs` and `parents`. */
  spread(goal) {
    const { rates, firsts, targets, lengths, costs, parents, stamps, heap } = this;
    this.stamp += 2;
    const { stamp } = this;
    costs.fill(Infinity);
    heap.size = costs[goal] = 0;
    heap.push(goal, 0);
    while (heap.size > 0) {
      const node = heap.pop();
      if (stamps[node] === stamp) continue;
      stamps[node] = stamp;
      for (let link = firsts[node]; link < firsts[node + 1]; link++) {
        const next = targets[link];
        const cost = costs[node] + lengths[link] * rates[node];
        if (cost >= costs[next]) continue;
        costs[next] = cost;
        parents[next] = node;
        heap.push(next, cost);
      }
    }
  }
}
