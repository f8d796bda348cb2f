import type { Block } from "../../cells/block.js";
import { ensureCapacity } from "../../internal/arrays.js";
import { PATCH, REACH, type TileArea } from "./tile-area.js";
import type { TileMap } from "./tile-map.js";

/** Marks a cell whose neighbours are all free, and cost what it does. */
export const PLAIN = 256;
/** More pages than this, about 50 MB, are dropped between searches. */
const MAX_KEPT_PAGES = 8192;

const around = /* @__PURE__ */ new Float64Array(9);

/**
 * The cost of each cell and what has been worked out from it, a page for each patch, read when first needed. Patches
 * deep in even, open ground share one page for each cost. Reading a page may replace the arrays.
 */
export class CostPages {
  /** The first slot of each patch's page, or 0. */
  readonly pages: Int32Array;
  /** Infinite where the agent does not fit. */
  costs = new Float64Array(0);
  /** A bit for each open move, and `PLAIN`; 0 until worked out. */
  moves = new Uint16Array(0);
  /** What `WeightedJumps` keeps: eight planes for each page; 0 until worked out. */
  jumps = new Uint16Array(0);

  readonly #map: TileMap;
  readonly #area: TileArea;
  #count = 1;
  #free: number[] = [];
  readonly #shared = new Map<number, number>();
  #changesSeen = 0;

  constructor(map: TileMap) {
    this.#map = map;
    this.#area = map.area;
    this.pages = new Int32Array(map.area.patches);
  }

  refresh(): void {
    const { changes } = this.#map;
    if (this.#count > MAX_KEPT_PAGES) this.clear();
    if (changes.count === this.#changesSeen) return;
    if (this.#count > 1 && !changes.replay(this.#changesSeen, this)) this.clear();
    this.#changesSeen = changes.count;
  }

  changed(cells: Block): void {
    this.#map.forEachAround(cells, (patch) => {
      const page = this.pages[patch];
      if (page > 0 && this.#shared.get(this.costs[page]) !== page) this.#free.push(page);
      this.pages[patch] = 0;
    });
  }

  clear(): void {
    this.costs = new Float64Array(0);
    this.moves = new Uint16Array(0);
    this.jumps = new Uint16Array(0);
    this.pages.fill(0);
    this.#count = 1;
    this.#free = [];
    this.#shared.clear();
  }

  slotOf(cell: number): number {
    return (this.pages[cell >> 8] || this.#load(cell >> 8)) | (cell & 255);
  }

  costOf(cell: number): number {
    const slot = this.slotOf(cell);
    return this.costs[slot];
  }

  /** For a free cell. */
  movesOf(cell: number): number {
    const slot = this.slotOf(cell);
    return (this.moves[slot] || this.findMoves(cell, slot)) & ~PLAIN;
  }

  /** Writes the cost of each neighbour, and then the cell's own. */
  readAround(cell: number, out: Float64Array): void {
    const area = this.#area;
    const count = area.topology.moves.length;
    const first = area.stepsOf(cell);
    const page = this.slotOf(cell) - cell;
    const { costs } = this;
    out[count] = costs[page + cell];
    for (let move = 0; move < count; move++) {
      const next = cell + area.steps[first | move];
      if (next >> 8 === cell >> 8) out[move] = costs[page + next];
      else out[move] = next < 0 ? Infinity : this.#map.plainCost(next >> 8) || this.costOf(next);
    }
  }

  findMoves(cell: number, slot: number): number {
    const { topology } = this.#area;
    const count = topology.moves.length;
    this.readAround(cell, around);
    let free = 0;
    let plain = PLAIN;
    for (let move = 0; move < count; move++) {
      if (around[move] < Infinity) free |= 1 << move;
      if (around[move] !== around[count]) plain = 0;
    }
    this.moves[slot] = topology.openMoves(free) | plain;
    return this.moves[slot];
  }

  /** Whether a patch, and every neighbour of its cells, is free and costs the same. */
  #isPlain(patch: number): boolean {
    const map = this.#map;
    const area = this.#area;
    const cost = map.plainCost(patch);
    if (cost === 0 || !area.isInner(patch)) return false;
    for (let side = 0; side < 9; side++) {
      const dx = (side % 3) - 1;
      const dy = ((side / 3) | 0) - 1;
      const other = patch + (dy << area.rowShift) + dx;
      if (map.plainCost(other) === cost) continue;
      if (map.plainCost(other) > 0) return false;
      const page = this.slotOf(other << 8);
      for (let y = dy < 0 ? PATCH - REACH : 0; y < (dy > 0 ? REACH : PATCH); y++) {
        for (let x = dx < 0 ? PATCH - REACH : 0; x < (dx > 0 ? REACH : PATCH); x++) {
          if (this.costs[page + y * PATCH + x] !== cost) return false;
        }
      }
    }
    return true;
  }

  /** Saves looking round each cell in the middle of rows that all cost the same. */
  #markPlainRows(page: number): void {
    const { costs, moves } = this;
    const plain = PLAIN | ~(-1 << this.#area.topology.moves.length);
    for (let first = page, runStart = page; first < page + 256; first += PATCH) {
      for (let at = first; at < first + PATCH; at++) if (costs[at] !== costs[runStart]) runStart = at;
      if (first - runStart < 2 * REACH * PATCH || costs[first] === Infinity) continue;
      const middle = first - REACH * PATCH;
      for (let at = middle + REACH; at < middle + PATCH - REACH; at++) moves[at] = plain;
    }
  }

  #load(patch: number): number {
    const map = this.#map;
    const isPlain = this.#isPlain(patch);
    let page = isPlain ? this.#shared.get(map.least[patch]) : undefined;
    if (page === undefined) {
      page = this.#free.pop() ?? this.#count++ << 8;
      this.costs = ensureCapacity(this.costs, page + 256);
      this.moves = ensureCapacity(this.moves, page + 256).fill(0, page, page + 256);
      this.jumps = ensureCapacity(this.jumps, (page + 256) << 3).fill(0, page << 3, (page + 256) << 3);
      if (map.plainCost(patch) > 0) this.costs.fill(map.least[patch], page, page + 256);
      else map.reader.read(patch, this.costs, page);
      this.#markPlainRows(page);
      if (isPlain) this.#shared.set(map.least[patch], page);
    }
    this.pages[patch] = page;
    return page;
  }
}
