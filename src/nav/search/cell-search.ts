import type { Vec3 } from "../../query/types.js";
import type { Path } from "../types.js";
import { AStar } from "./a-star.js";
import { TIE_FACTOR } from "./frontier.js";
import { wrapCell } from "./metric.js";
import { LINKED_BY_UNLOADED, MAX_NODES, MOVE_BITS, MOVE_MASK, type Moves } from "./moves.js";
import { CELL_COST, G_COST, LINKS, NONE, STALE, X, Y, Z } from "./node-table.js";
import type { PathBuilder } from "./path-builder.js";

const BUCKETS_PER_MOVE = 128;

/** A* from cell to cell, over links that are worked out when first needed and then kept. */
export class CellSearch {
  /** Whether the last search had to pass by unloaded space. */
  metUnloaded = false;
  readonly #moves: Moves;
  readonly #aStar: AStar;
  #last = NONE;

  constructor(moves: Moves) {
    this.#moves = moves;
    this.#aStar = new AStar(moves.clearance.nodes, moves.metric, BUCKETS_PER_MOVE);
  }

  /** Writes the path, whole or partial, to `builder`. With `prune`, only moves that get nearer are made. */
  run(start: Vec3, goal: Vec3, maxNodes: number, prune: boolean, builder: PathBuilder): Path["status"] {
    const aStar = this.#aStar;
    const { clearance, metric } = this.#moves;
    const { area } = clearance;
    const { periodX, periodY } = metric;
    const wrapped = { x: wrapCell(start.x, area.minX, periodX), y: wrapCell(start.y, area.minY, periodY), z: start.z };
    aStar.begin(wrapped, goal, clearance.minCellCost);
    this.metUnloaded = false;
    const status = this.#explore(
      wrapCell(goal.x, area.minX, periodX),
      wrapCell(goal.y, area.minY, periodY),
      goal.z,
      maxNodes,
      prune,
    );

    const last = status === "found" ? this.#last : aStar.nearest();
    builder.begin(start);
    builder.cost = aStar.gCostOf(last);
    aStar.end(last, builder);
    return status;
  }

  #explore(goalX: number, goalY: number, goalZ: number, maxNodes: number, prune: boolean): Path["status"] {
    const aStar = this.#aStar;
    const moves = this.#moves;
    const { nodes } = aStar;
    const { lengths } = moves;
    const { stride } = nodes;
    for (let expanded = 0; ; expanded++) {
      const node = aStar.next();
      if (node === NONE) return "unreachable";
      if (nodes.word(node, X) === goalX && nodes.word(node, Z) === goalZ && nodes.word(node, Y) === goalY) {
        this.#last = node;
        return "found";
      }
      if (expanded >= maxNodes || nodes.size > MAX_NODES) return "budget";
      if (nodes.marks[node] === STALE) moves.link(node);
      if (nodes.marks[node] === LINKED_BY_UNLOADED) this.metUnloaded = true;

      const { words, numbers } = nodes;
      const gCost = numbers[nodes.at(node, G_COST)];
      for (let slot = node * stride + LINKS, end = node * stride + stride; slot < end; slot++) {
        const link = words[slot];
        if (link === NONE) continue;
        const target = link >> MOVE_BITS;
        const at = Math.imul(target, stride >> 1);
        const total = gCost + lengths[link & MOVE_MASK] * numbers[at + CELL_COST];
        if (total * TIE_FACTOR >= numbers[at + G_COST] || (prune && !this.#isNearer(target, node))) continue;
        numbers[at + G_COST] = total;
        aStar.reach(target, node);
      }
    }
  }

  #isNearer(node: number, than: number): boolean {
    return this.#aStar.heuristic(node).estimate < this.#aStar.heuristic(than).estimate;
  }
}
