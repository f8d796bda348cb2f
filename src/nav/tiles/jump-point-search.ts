import { EMPTY } from "../search/bucket-queue.js";
import { FOUR_CONNECTED, type Metric } from "../search/metric.js";
import { type AStar, type Jumper, TIE } from "./a-star.js";
import {
  DIRECTION_BITS,
  DIRECTION_MASK,
  JumpTable,
  MAX_X,
  MAX_Y,
  MIN_X,
  MIN_Y,
  NODE_SHIFT,
  NONE,
} from "./jump-table.js";
import type { TileArea } from "./tile-area.js";
import type { TileMap } from "./tile-map.js";
import type { WallBitmap } from "./wall-bitmap.js";

// A label's link is the parent, above these and the direction of arrival.
const OPEN = 4;
const START = 8;
const PARENT_SHIFT = 4;

/** Jump point search (Harabor and Grastien) over a `JumpTable`: square tiles that do not wrap, as if each cost 1. */
export class JumpPointSearch implements Jumper {
  readonly table: JumpTable;
  readonly #area: TileArea;
  readonly #walls: WallBitmap;
  readonly #metric: Metric;
  readonly #diagonal: boolean;
  /** For each target: its x and y, the free cells in each direction from it, and the most of those. */
  readonly #sights: number[] = [];

  constructor({ area, walls }: TileMap, metric: Metric) {
    this.#area = area;
    this.#walls = walls;
    this.#metric = metric;
    this.#diagonal = metric.movement !== FOUR_CONNECTED;
    this.table = new JumpTable(area, walls, metric, this.#diagonal);
  }

  begin(search: AStar, start: number): void {
    const x = this.#area.xOf(start);
    const y = this.#area.yOf(start);
    const node = this.table.nodeAt(x, y);
    search.labels.reserve(this.table.size);
    search.start(node, START | OPEN, x, y);
  }

  expand(search: AStar, nodes: number): boolean {
    const { table } = this;
    const { labels, queue } = search;
    const sightsEnd = this.#lookFrom(search.targets);
    const isSliced = nodes < Infinity;
    labels.reserve(table.size);
    for (const end = search.expanded + nodes; ; ) {
      const node = queue.take();
      if (node === EMPTY) return true;
      const slot = labels.slotOf(node);
      const link = labels.links[slot];
      if ((link & OPEN) === 0) continue;
      const x = table.nodes[node << NODE_SHIFT];
      const y = table.nodes[(node << NODE_SHIFT) + 1];
      if (search.best < Infinity) {
        if (search.isSettled) return true;
        if (!search.isPromising(slot, x, y)) continue;
      }
      if (search.expanded >= end) return search.pause(node);
      search.expanded++;
      labels.links[slot] = link ^ OPEN;
      for (let sight = 0; sight < sightsEnd; sight += 7) {
        if (this.#canJumpToTarget(x, y, sight)) this.#arrive(search, node, x, y, sight);
      }
      if (search.best < Infinity && !search.isPromising(slot, x, y)) continue;

      const { size } = table;
      let at = link & START ? table.fromStart(x, y) : table.from(node, link & DIRECTION_MASK);
      if (table.size > size) labels.reserve(table.size);
      const { jumps, lengths, nodes: places } = table;
      if (isSliced) {
        search.include(jumps[at + MIN_X], jumps[at + MIN_Y]);
        search.include(jumps[at + MAX_X], jumps[at + MAX_Y]);
      }
      const cost = labels.costs[slot];
      for (let jump = jumps[at]; jump !== NONE; jump = jumps[++at]) {
        const next = jump >> DIRECTION_BITS;
        const total = cost + lengths[at];
        if (total * TIE >= labels.costs[labels.slotOf(next)]) continue;
        const nextSlot = labels.claim(next);
        labels.costs[nextSlot] = total;
        labels.links[nextSlot] = (node << PARENT_SHIFT) | OPEN | (jump & DIRECTION_MASK);
        search.reach(next, nextSlot, places[next << NODE_SHIFT], places[(next << NODE_SHIFT) + 1]);
      }
    }
  }

  cellOf(node: number): number {
    const { nodes } = this.table;
    return this.#area.cellAt(nodes[node << NODE_SHIFT], nodes[(node << NODE_SHIFT) + 1]);
  }

  trace({ labels, bestNode, bestJump }: AStar, last: number | undefined): number[] {
    const { nodes } = this.table;
    const legs: number[] = [];
    const end = last === undefined ? bestJump : this.cellOf(last);
    let x = this.#area.xOf(end);
    let y = this.#area.yOf(end);
    for (let node = last ?? bestNode; ; ) {
      const dx = x - nodes[node << NODE_SHIFT];
      const dy = y - nodes[(node << NODE_SHIFT) + 1];
      // A jump makes its diagonal moves first, or without diagonals those along x.
      const moves = Math.min(Math.abs(dx), Math.abs(dy));
      const firstX = this.#diagonal ? (dx < 0 ? 0 - moves : moves) : dx;
      const firstY = this.#diagonal ? (dy < 0 ? 0 - moves : moves) : 0;
      legs.push(dy - firstY, dx - firstX, firstY, firstX);
      x -= dx;
      y -= dy;
      const link = labels.links[labels.slotOf(node)];
      if (link & START) return legs;
      node = link >>> PARENT_SHIFT;
    }
  }

  /** Fills `#sights`, and returns how far. */
  #lookFrom(targets: readonly number[]): number {
    const sights = this.#sights;
    let at = 0;
    for (const target of targets) {
      const x = this.#area.xOf(target);
      const y = this.#area.yOf(target);
      sights[at++] = x;
      sights[at++] = y;
      let longest = 0;
      for (let direction = 0; direction < 4; direction++) {
        sights[at] = this.#walls.run(x, y, direction);
        longest = Math.max(longest, sights[at++]);
      }
      sights[at++] = longest;
    }
    return at;
  }

  #canJumpToTarget(x: number, y: number, sight: number): boolean {
    const sights = this.#sights;
    const dx = sights[sight] - x;
    const dy = sights[sight + 1] - y;
    const across = Math.abs(dx);
    const down = Math.abs(dy);
    const diagonal = this.#diagonal;
    const excess = diagonal ? across - down : 0 - down;
    if (Math.abs(excess) > sights[sight + 6]) return false;
    const back = excess > 0 ? (dx > 0 ? 2 : 0) : dy > 0 ? 3 : 1;
    if (Math.abs(excess) > sights[sight + 2 + back]) return false;
    const moves = excess > 0 ? down : across;
    return this.#walls.openSteps(x, y, Math.sign(dx), diagonal ? Math.sign(dy) : 0, moves) === moves;
  }

  #arrive(search: AStar, node: number, x: number, y: number, sight: number): void {
    const targetX = this.#sights[sight];
    const targetY = this.#sights[sight + 1];
    const { estimate } = this.#metric.measure(Math.abs(targetX - x), Math.abs(targetY - y));
    const total = search.labels.costs[search.labels.slotOf(node)] + estimate;
    if (total * TIE >= search.best) return;
    search.best = total;
    search.bestNode = node;
    search.bestJump = this.#area.cellAt(targetX, targetY);
  }
}
