import type { Vec3 } from "../../query/types.js";
import { AStar } from "../search/a-star.js";
import { TIE_FACTOR } from "../search/frontier.js";
import { FOUR_CONNECTED, type Metric } from "../search/metric.js";
import type { UniformSearch } from "../search/moves-navigator.js";
import { G_COST, NONE, X, Y } from "../search/node-table.js";
import type { PathBuilder } from "../search/path-builder.js";
import type { Path } from "../types.js";
import { DIRECTION_BITS, DIRECTION_MASK, JumpTable } from "./jump-table.js";
import type { TileClearance } from "./tile-clearance.js";

const BUCKETS_PER_MOVE = 1;

/** Jump point search (Harabor and Grastien): A* over a `JumpTable`, for tiles that cost the same and do not wrap. */
export class JumpPointSearch implements UniformSearch {
  readonly #clearance: TileClearance;
  readonly #metric: Metric;
  readonly #diagonal: boolean;
  readonly #links: JumpTable;
  readonly #aStar: AStar;
  /** The free cells in each direction from the goal. */
  readonly #sight = new Int32Array(4);
  #longestSight = 0;
  #last = NONE;

  constructor(clearance: TileClearance, metric: Metric) {
    this.#clearance = clearance;
    this.#metric = metric;
    this.#diagonal = metric.movement !== FOUR_CONNECTED;
    this.#links = new JumpTable(clearance.walls, metric, this.#diagonal);
    this.#aStar = new AStar(this.#links.nodes, metric, BUCKETS_PER_MOVE);
  }

  get applies(): boolean {
    return this.#clearance.isUniform;
  }

  run(start: Vec3, goal: Vec3, maxNodes: number, builder: PathBuilder): Path["status"] {
    const aStar = this.#aStar;
    this.#links.refresh();
    const first = aStar.begin(start, goal, 1);
    const status = this.#explore(first, goal.x | 0, goal.y | 0, maxNodes);

    const { nodes } = aStar;
    const found = status === "found";
    const last = found ? this.#last : aStar.nearest();
    const go = (dx: number, dy: number): void => this.#go(dx, dy, builder);
    builder.begin(start);
    builder.cost = (aStar.gCostOf(last) + (found ? aStar.heuristic(last).estimate : 0)) * this.#clearance.minCellCost;
    aStar.end(last, { go });
    if (found) go(goal.x - nodes.word(last, X), goal.y - nodes.word(last, Y));
    // Jumps pass over most cells, so the nearest one is yet to be found.
    if (status === "unreachable") this.run(start, this.#nearestReachable(start, goal), Infinity, builder);
    return status;
  }

  #explore(first: number, goalX: number, goalY: number, maxNodes: number): Path["status"] {
    const aStar = this.#aStar;
    const links = this.#links;
    const { nodes } = aStar;
    this.#longestSight = 0;
    for (let direction = 0; direction < 4; direction++) {
      this.#sight[direction] = this.#clearance.walls.run(goalX, goalY, direction);
      this.#longestSight = Math.max(this.#longestSight, this.#sight[direction]);
    }
    for (let expanded = 0; ; expanded++) {
      const node = aStar.next();
      if (node === NONE) return "unreachable";
      if (expanded >= maxNodes) return "budget";
      const x = nodes.word(node, X);
      const y = nodes.word(node, Y);
      // A jump is as short as the estimate, so no node still waiting can do better.
      if (this.#canJumpToGoal(x, y, goalX - x, goalY - y)) {
        this.#last = node;
        return "found";
      }

      // A node's mark is the direction in which it was reached.
      let at = node === first ? links.fromStart(x, y) : links.from(node, nodes.marks[node]);
      const { jumps, lengths } = links;
      const { numbers, marks } = nodes;
      const gCost = numbers[nodes.at(node, G_COST)];
      for (let jump = jumps[at]; jump !== NONE; jump = jumps[++at]) {
        const target = jump >> DIRECTION_BITS;
        const total = gCost + lengths[at];
        const gCostAt = nodes.at(target, G_COST);
        if (total * TIE_FACTOR >= numbers[gCostAt]) continue;
        numbers[gCostAt] = total;
        marks[target] = jump & DIRECTION_MASK;
        aStar.reach(target, node);
      }
    }
  }

  #canJumpToGoal(x: number, y: number, dx: number, dy: number): boolean {
    const across = Math.abs(dx);
    const down = Math.abs(dy);
    const diagonal = this.#diagonal;
    const excess = diagonal ? across - down : 0 - down;
    if (Math.abs(excess) > this.#longestSight) return false;
    const back = excess > 0 ? (dx > 0 ? 2 : 0) : dy > 0 ? 3 : 1;
    if (Math.abs(excess) > this.#sight[back]) return false;
    const moves = excess > 0 ? down : across;
    return this.#clearance.walls.openSteps(x, y, Math.sign(dx), diagonal ? Math.sign(dy) : 0, moves) === moves;
  }

  /** Adds a jump as its two legs. */
  #go(dx: number, dy: number, builder: PathBuilder): void {
    const moves = Math.min(Math.abs(dx), Math.abs(dy));
    const firstX = this.#diagonal ? (dx < 0 ? 0 - moves : moves) : dx;
    const firstY = this.#diagonal ? (dy < 0 ? 0 - moves : moves) : 0;
    builder.go(firstX, firstY, 0);
    builder.go(dx - firstX, dy - firstY, 0);
  }

  /** The cell nearest to the goal among those that can be reached from the start. */
  #nearestReachable(start: Vec3, goal: Vec3): Vec3 {
    const nearest = { ...start };
    let least = this.#metric.length(goal.x - start.x, goal.y - start.y, 0);
    this.#clearance.walls.flood(start.x, start.y, (first, last, y) => {
      const x = Math.max(first, Math.min(goal.x, last));
      const distance = this.#metric.length(goal.x - x, goal.y - y, 0);
      if (distance >= least) return;
      least = distance;
      nearest.x = x;
      nearest.y = y;
    });
    return nearest;
  }
}
