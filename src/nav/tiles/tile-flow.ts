import type { Block } from "../../cells/block.js";
import type { Vec3 } from "../../query/types.js";
import { BucketQueue, EMPTY } from "../search/bucket-queue.js";
import { Labels } from "../search/labels.js";
import type { Flow } from "../search/navigator.js";
import { type CostPages, PLAIN } from "./cost-pages.js";
import { REACH, type TileArea } from "./tile-area.js";
import type { TileMap } from "./tile-map.js";
import type { TileNavigator } from "./tile-navigator.js";

// A label's link has a bit for each move that begins a cheapest way, and these.
const WAYS = 255;
const OPEN = 256;

/** 2^13. Prices are rounded as if added to so many of the cheapest move. Their sums are then exact, and so are ties. */
const EXACT_MOVES = 8192;
/** Mending a cell costs several times as much as spreading to it, so past this many it is quicker to start over. */
const MAX_LOST_A_PATCH = 48;
/** 2^30 - 1: more cells than any area has, and a small integer to V8. */
const MAX_STEP = 1_073_741_823;

const onwardTables = /* @__PURE__ */ new Map<number, Uint8Array>();

/**
 * A flow field on tiles: Dijkstra's algorithm from the goals, on buckets as wide as the cheapest move. After an edit
 * only the cells that have lost every cheapest way are worked out again (Ramalingam and Reps).
 */
export class TileFlow implements Flow {
  readonly #map: TileMap;
  readonly #area: TileArea;
  readonly #pages: CostPages;
  readonly #labels = new Labels();
  readonly #queue = new BucketQueue();
  readonly #isOutward: boolean;
  readonly #maxCost: number = 0.5;
  readonly #minCellCost: number = 0.5;
  readonly #keyPerCost: number = 0.5;
  readonly #rounding: number = 0.5;
  /** The bit of each move's opposite. */
  readonly #opposites: Int32Array;
  readonly #onward: Uint8Array;
  #isWhole = false;
  #changesSeen = 0;
  /** The cells by the edits that are being followed. */
  private touched: number[] = [];

  constructor({ map, pages }: TileNavigator, goals: readonly Vec3[], maxCost: number, isOutward: boolean) {
    const { area } = map;
    const { moves, shortest } = area.topology;
    this.#map = map;
    this.#area = area;
    this.#pages = pages;
    this.#isOutward = isOutward;
    this.#maxCost = maxCost;
    this.#minCellCost = map.minCellCost;
    this.#keyPerCost = 1 / (shortest * map.minCellCost);
    this.#rounding = EXACT_MOVES * shortest * map.minCellCost;
    this.#opposites = Int32Array.from(moves, (_, move) => 1 << ((move + moves.length / 2) % moves.length));
    this.#onward = tabulateOnward(moves.length);
    this.#changesSeen = map.changes.count;
    this.#labels.reserve(area.patches << 8);
    this.#queue.reset(0);
    this.#queue.key = 0;
    for (const { x, y } of goals) {
      const cell = area.cellNear(x, y);
      const slot = this.#labels.claim(cell);
      this.#labels.costs[slot] = 0;
      this.#labels.links[slot] = OPEN;
      this.#queue.add(cell);
    }
  }

  costAt(cell: Vec3): number {
    const slot = this.#settle(this.#area.cellOf(cell));
    return this.#labels.costs[slot];
  }

  moveOn(cell: Vec3): boolean {
    const slot = this.#settle(this.#area.cellOf(cell));
    const ways = this.#labels.links[slot] & WAYS;
    if (ways === 0) return false;
    const { x, y } = this.#area.topology.moves[31 - Math.clz32(ways)];
    cell.x += x;
    cell.y += y;
    return true;
  }

  advance(nodes: number): boolean {
    const area = this.#area;
    const pages = this.#pages;
    const labels = this.#labels;
    const queue = this.#queue;
    const opposites = this.#opposites;
    const rounding = this.#rounding;
    const isOutward = this.#isOutward;
    const maxCost = this.#maxCost;
    const keyPerCost = this.#keyPerCost;
    const { steps, wraps, topology } = area;
    const { lengths } = topology;
    const onward = this.#onward;
    const labelPages = labels.pages;
    for (let left = Math.min(nodes, MAX_STEP) | 0; left > 0; ) {
      const cell = queue.take();
      if (cell === EMPTY) {
        this.#isWhole = true;
        return true;
      }
      const slot = labelPages[cell >> 8] | (cell & 255);
      const { costs, links } = labels;
      if ((links[slot] & OPEN) === 0) continue;
      links[slot] ^= OPEN;
      left--;
      const cost = costs[slot];
      const page = pages.slotOf(cell);
      const moves = pages.moves[page] || pages.findMoves(cell, page);
      const rate = pages.costs[page];
      const first = wraps ? area.stepsOf(cell) : (cell & 255) << 3;
      for (let rest = moves & onward[(moves & PLAIN) | links[slot]]; rest !== 0; rest &= rest - 1) {
        const move = 31 - Math.clz32(rest & -rest);
        const next = (cell + steps[first | move]) | 0;
        const total = cost + (lengths[move] * (isOutward ? pages.costOf(next) : rate) + rounding - rounding);
        const known = labels.costs[labelPages[next >> 8] | (next & 255)];
        if (total > known || total > maxCost) continue;
        const nextSlot = labels.claim(next);
        if (total < known) {
          labels.costs[nextSlot] = total;
          labels.links[nextSlot] = OPEN | opposites[move];
          queue.key = total * keyPerCost;
          queue.add(next);
        } else if (total > cost) {
          // Behind a cell that is dear enough a move adds nothing, and such ties could lead round in a circle.
          labels.links[nextSlot] |= opposites[move];
        }
      }
    }
    return false;
  }

  catchUp(): boolean {
    const map = this.#map;
    if (map.minCellCost !== this.#minCellCost || !map.changes.replay(this.#changesSeen, this)) return false;
    this.#changesSeen = map.changes.count;
    const touched = this.touched;
    this.touched = [];
    const lost: number[] = [];
    for (const cell of touched) this.#dropBrokenWays(cell, lost);
    for (let i = 0; i < lost.length; i++) {
      if (i > MAX_LOST_A_PATCH * this.#labels.taken.length) return false;
      this.#dropWaysThrough(lost[i], lost);
    }
    this.#reconnect(touched.concat(lost));
    return true;
  }

  changed(cells: Block): void {
    const { pages } = this.#labels;
    let isReached = false;
    this.#map.forEachAround(cells, (patch) => {
      isReached ||= pages[patch] > 0;
    });
    for (let y = cells.minY - REACH; isReached && y < cells.maxY + REACH; y++) {
      for (let x = cells.minX - REACH; x < cells.maxX + REACH; x++) {
        const cell = this.#area.cellAt(x, y);
        if (cell >= 0) this.touched.push(cell);
      }
    }
  }

  /** Spreads the field until nothing can change a cell's label. Returns its slot. */
  #settle(cell: number): number {
    const labels = this.#labels;
    while (!this.#isWhole && labels.costs[labels.slotOf(cell)] * this.#keyPerCost >= this.#queue.floor)
      this.advance(64);
    return labels.slotOf(cell);
  }

  /** What the way between a cell and the goal costs through one neighbour. A move pays for the cell that it enters. */
  #costBy(cell: number, move: number): number {
    const next = this.#area.next(cell, move);
    const price = this.#area.topology.lengths[move] * this.#pages.costOf(this.#isOutward ? cell : next);
    return this.#labels.costs[this.#labels.slotOf(next)] + (price + this.#rounding - this.#rounding);
  }

  #dropBrokenWays(cell: number, lost: number[]): void {
    const labels = this.#labels;
    const slot = labels.slotOf(cell);
    if ((labels.links[slot] & WAYS) === 0) return;
    const moves = this.#map.isFree(cell) ? this.#pages.movesOf(cell) : 0;
    for (let rest = labels.links[slot] & WAYS; rest !== 0; rest &= rest - 1) {
      const way = rest & -rest;
      if ((moves & way) === 0 || this.#costBy(cell, 31 - Math.clz32(way)) > labels.costs[slot])
        labels.links[slot] ^= way;
    }
    if ((labels.links[slot] & WAYS) === 0) lost.push(cell);
  }

  #dropWaysThrough(cell: number, lost: number[]): void {
    const labels = this.#labels;
    const { costs, links } = labels;
    costs[labels.slotOf(cell)] = Infinity;
    links[labels.slotOf(cell)] = 0;
    // The ways into a cell that is now blocked have been dropped already.
    for (let rest = this.#map.isFree(cell) ? this.#pages.movesOf(cell) : 0; rest !== 0; rest &= rest - 1) {
      const move = 31 - Math.clz32(rest & -rest);
      const next = this.#area.next(cell, move);
      const slot = labels.slotOf(next);
      if ((links[slot] & this.#opposites[move]) === 0) continue;
      links[slot] ^= this.#opposites[move];
      if ((links[slot] & WAYS) === 0) lost.push(next);
    }
  }

  /** Queues each neighbour of these cells that has a cost, so that it offers them its ways again. */
  #reconnect(cells: number[]): void {
    const labels = this.#labels;
    const { costs, links } = labels;
    const queue = this.#queue;
    const offers: number[] = [];
    let least = Infinity;
    for (const cell of cells) {
      for (let rest = this.#map.isFree(cell) ? this.#pages.movesOf(cell) : 0; rest !== 0; rest &= rest - 1) {
        const next = this.#area.next(cell, 31 - Math.clz32(rest & -rest));
        const slot = labels.slotOf(next);
        if (costs[slot] === Infinity || links[slot] & OPEN) continue;
        links[slot] |= OPEN;
        offers.push(next);
        least = Math.min(least, costs[slot]);
      }
    }
    queue.rewind(least * this.#keyPerCost);
    for (const cell of offers) {
      queue.key = costs[labels.slotOf(cell)] * this.#keyPerCost;
      queue.add(cell);
      this.#isWhole = false;
    }
  }
}

/**
 * For each set of ways from a cell, with `PLAIN` or without, the neighbours whose own cheapest way could lead through it.
 * The others are nearer to where one of those ways leads.
 */
function tabulateOnward(count: number): Uint8Array {
  if (onwardTables.has(count)) return onwardTables.get(count) as Uint8Array;
  const table = new Uint8Array(2 * PLAIN).map((_, at) => {
    let moves = ~at;
    for (let way = 0; at & PLAIN && way < count; way++) {
      const ahead = 7 << ((way + count / 2 - 1) % count);
      if ((at >> way) & 1) moves &= ahead | (ahead >> count);
    }
    return moves;
  });
  onwardTables.set(count, table);
  return table;
}
