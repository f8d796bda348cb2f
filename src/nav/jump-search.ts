import type { Vec3 } from "../query/types.js";
import { TIE_FACTOR } from "./frontier.js";
import { JumpLinks, WAY_BITS, WAY_MASK } from "./jump-links.js";
import { FOUR_WAYS, type Metric } from "./metric.js";
import { NONE, SPENT, X, Y } from "./nodes.js";
import { Search } from "./search.js";
import type { TileRoom } from "./tile-room.js";
import type { Trail } from "./trail.js";
import type { Path } from "./types.js";

const BUCKETS_PER_MOVE = 1;

/** A* from jump point to jump point, for tiles that all cost the same and do not wrap. */
export class JumpSearch {
  readonly room: TileRoom;
  readonly #metric: Metric;
  readonly #diagonal: boolean;
  readonly #links: JumpLinks;
  readonly #search: Search;
  /** The free cells each way from the goal. */
  readonly #sight = new Int32Array(4);
  #longestSight = 0;
  #last = NONE;

  constructor(room: TileRoom, metric: Metric) {
    this.room = room;
    this.#metric = metric;
    this.#diagonal = metric.gait !== FOUR_WAYS;
    this.#links = new JumpLinks(room.walls, metric, this.#diagonal);
    this.#search = new Search(this.#links.nodes, metric, BUCKETS_PER_MOVE);
  }

  /** Writes the path, whole or partial, to `trail`. */
  run(start: Vec3, goal: Vec3, maxNodes: number, trail: Trail): Path["status"] {
    const search = this.#search;
    this.#links.refresh();
    const first = search.begin(start, goal, 1);
    const status = this.#explore(first, goal.x | 0, goal.y | 0, maxNodes);

    const { nodes } = search;
    const found = status === "found";
    const last = found ? this.#last : search.nearest();
    const go = (dx: number, dy: number): void => this.#go(dx, dy, trail);
    trail.begin(start);
    trail.cost = (search.spentOn(last) + (found ? search.measureRest(last).estimate : 0)) * this.room.cheapest;
    search.end(last, { go });
    if (found) go(goal.x - nodes.word(last, X), goal.y - nodes.word(last, Y));
    // Jumps pass over most cells, so the nearest one is yet to be found.
    if (status === "unreachable") this.run(start, this.#nearestJoined(start, goal), Infinity, trail);
    return status;
  }

  #explore(first: number, goalX: number, goalY: number, maxNodes: number): Path["status"] {
    const search = this.#search;
    const links = this.#links;
    const { nodes } = search;
    this.#longestSight = 0;
    for (let way = 0; way < 4; way++) {
      this.#sight[way] = this.room.walls.run(goalX, goalY, way);
      this.#longestSight = Math.max(this.#longestSight, this.#sight[way]);
    }
    for (let expanded = 0; ; expanded++) {
      const node = search.next();
      if (node === NONE) return "unreachable";
      if (expanded >= maxNodes) return "budget";
      const x = nodes.word(node, X);
      const y = nodes.word(node, Y);
      // A jump is as short as the estimate, so no node still waiting can do better.
      if (this.#canJumpToGoal(x, y, goalX - x, goalY - y)) {
        this.#last = node;
        return "found";
      }

      // A node's mark is the way that it was reached.
      let at = node === first ? links.fromStart(x, y) : links.from(node, nodes.marks[node]);
      const { jumps, lengths } = links;
      const { numbers, marks } = nodes;
      const soFar = numbers[nodes.at(node, SPENT)];
      for (let jump = jumps[at]; jump !== NONE; jump = jumps[++at]) {
        const target = jump >> WAY_BITS;
        const total = soFar + lengths[at];
        const spent = nodes.at(target, SPENT);
        if (total * TIE_FACTOR >= numbers[spent]) continue;
        numbers[spent] = total;
        marks[target] = jump & WAY_MASK;
        search.reach(target, node);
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
    return this.room.walls.lead(x, y, Math.sign(dx), diagonal ? Math.sign(dy) : 0, moves) === moves;
  }

  /** Adds a jump as its lead and its run. */
  #go(dx: number, dy: number, trail: Trail): void {
    const moves = Math.min(Math.abs(dx), Math.abs(dy));
    const leadX = this.#diagonal ? (dx < 0 ? 0 - moves : moves) : dx;
    const leadY = this.#diagonal ? (dy < 0 ? 0 - moves : moves) : 0;
    trail.go(leadX, leadY, 0);
    trail.go(dx - leadX, dy - leadY, 0);
  }

  /** The cell nearest to the goal among those that can be reached from the start. */
  #nearestJoined(start: Vec3, goal: Vec3): Vec3 {
    const nearest = { ...start };
    let least = this.#metric.length(goal.x - start.x, goal.y - start.y, 0);
    this.room.walls.flood(start.x, start.y, (first, last, y) => {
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
