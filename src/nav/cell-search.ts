import type { Vec3 } from "../query/types.js";
import { TIE_FACTOR } from "./frontier.js";
import { fold } from "./metric.js";
import { LINKED_BY_UNLOADED, MAX_NODES, MOVE_BITS, MOVE_MASK, type Moves } from "./moves.js";
import { COST, LINKS, NONE, SPENT, STALE, X, Y, Z } from "./nodes.js";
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
    const { area } = room;
    const { periodX, periodY } = metric;
    const folded = { x: fold(start.x, area.minX, periodX), y: fold(start.y, area.minY, periodY), z: start.z };
    search.begin(folded, goal, room.cheapest);
    this.metUnloaded = false;
    const status = this.#explore(
      fold(goal.x, area.minX, periodX),
      fold(goal.y, area.minY, periodY),
      goal.z,
      maxNodes,
      prune,
    );

    const last = status === "found" ? this.#last : search.nearest();
    trail.begin(start);
    trail.cost = search.spentOn(last);
    search.end(last, trail);
    return status;
  }

  #explore(goalX: number, goalY: number, goalZ: number, maxNodes: number, prune: boolean): Path["status"] {
    const search = this.#search;
    const moves = this.#moves;
    const { nodes } = search;
    const { lengths } = moves;
    const { stride } = nodes;
    for (let expanded = 0; ; expanded++) {
      const node = search.next();
      if (node === NONE) return "unreachable";
      if (nodes.word(node, X) === goalX && nodes.word(node, Z) === goalZ && nodes.word(node, Y) === goalY) {
        this.#last = node;
        return "found";
      }
      if (expanded >= maxNodes || nodes.size > MAX_NODES) return "budget";
      if (nodes.marks[node] === STALE) moves.link(node);
      if (nodes.marks[node] === LINKED_BY_UNLOADED) this.metUnloaded = true;

      const { words, numbers } = nodes;
      const soFar = numbers[nodes.at(node, SPENT)];
      for (let slot = node * stride + LINKS, end = node * stride + stride; slot < end; slot++) {
        const link = words[slot];
        if (link === NONE) continue;
        const target = link >> MOVE_BITS;
        const at = Math.imul(target, stride >> 1);
        const total = soFar + lengths[link & MOVE_MASK] * numbers[at + COST];
        if (total * TIE_FACTOR >= numbers[at + SPENT] || (prune && !this.#isNearer(target, node))) continue;
        numbers[at + SPENT] = total;
        search.reach(target, node);
      }
    }
  }

  #isNearer(node: number, than: number): boolean {
    return this.#search.measureRest(node).estimate < this.#search.measureRest(than).estimate;
  }
}
