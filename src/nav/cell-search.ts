import type { Vec3 } from "../query/types.js";
import { ROUNDING } from "./frontier.js";
import { fold, nearestImage } from "./metric.js";
import { LINKED_BY_UNLOADED, MAX_NODES, MOVE_BITS, MOVE_MASK, type Moves } from "./moves.js";
import { CELL_STRIDE, NONE, STALE } from "./nodes.js";
import { Search } from "./search.js";
import type { Trail } from "./trail.js";
import type { Path } from "./types.js";

const BUCKETS_PER_MOVE = 128;

/** A* from cell to cell, over links that are worked out when first needed and then kept. */
export class CellSearch {
  /** Whether the last search had to pass by unloaded space. */
  metUnloaded = false;
  readonly #moves: Moves;
  readonly #search: Search;
  #last = NONE;

  constructor(moves: Moves) {
    this.#moves = moves;
    this.#search = new Search(moves.room.nodes, moves.metric, BUCKETS_PER_MOVE);
  }

  /** Writes the path, whole or partial, to `trail`. With `prune`, only moves that get nearer are made. */
  run(start: Vec3, goal: Vec3, maxNodes: number, prune: boolean, trail: Trail): Path["status"] {
    const search = this.#search;
    const { room, metric } = this.#moves;
    const { nodes, area } = room;
    const { periodX, periodY } = metric;
    const folded = { x: fold(start.x, area.minX, periodX), y: fold(start.y, area.minY, periodY), z: start.z };
    const first = search.begin(folded, goal, room.cheapest);
    this.metUnloaded = false;
    const status = this.#explore(
      fold(goal.x, area.minX, periodX),
      fold(goal.y, area.minY, periodY),
      goal.z,
      maxNodes,
      prune,
    );

    const last = status === "found" ? this.#last : search.nearest();
    const { cells, parents } = nodes;
    search.reverse(last);
    trail.begin(start);
    trail.cost = nodes.spent[last];
    for (let node = first; node !== last; node = parents[node]) {
      const from = node * CELL_STRIDE;
      const to = parents[node] * CELL_STRIDE;
      trail.go(
        nearestImage(cells[to] - cells[from], periodX),
        nearestImage(cells[to + 1] - cells[from + 1], periodY),
        cells[to + 2] - cells[from + 2],
      );
    }
    search.end();
    return status;
  }

  #explore(goalX: number, goalY: number, goalZ: number, maxNodes: number, prune: boolean): Path["status"] {
    const search = this.#search;
    const moves = this.#moves;
    const { nodes } = search;
    const { lengths } = moves;
    const { degree } = nodes;
    for (let expanded = 0; ; expanded++) {
      const node = search.next();
      if (node === NONE) return "unreachable";
      const at = node * CELL_STRIDE;
      if (nodes.cells[at] === goalX && nodes.cells[at + 2] === goalZ && nodes.cells[at + 1] === goalY) {
        this.#last = node;
        return "found";
      }
      if (expanded >= maxNodes || nodes.size > MAX_NODES) return "budget";
      if (nodes.marks[node] === STALE) moves.link(node);
      if (nodes.marks[node] === LINKED_BY_UNLOADED) this.metUnloaded = true;

      const { links, costs, spent } = nodes;
      const soFar = spent[node];
      for (let slot = node * degree, end = slot + degree; slot < end; slot++) {
        const link = links[slot];
        if (link === NONE) continue;
        const target = link >> MOVE_BITS;
        const total = soFar + lengths[link & MOVE_MASK] * costs[target];
        if (total * ROUNDING >= spent[target] || (prune && !this.#isNearer(target, node))) continue;
        spent[target] = total;
        search.reach(target, node);
      }
    }
  }

  #isNearer(node: number, than: number): boolean {
    return this.#search.remaining(node) < this.#search.remaining(than);
  }
}
