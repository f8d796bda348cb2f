import { ensureCapacity } from "../../internal/arrays.js";
import type { Metric } from "../search/metric.js";
import type { TileArea } from "./tile-area.js";
import { DIRECTION_X, DIRECTION_Y, type WallBitmap } from "./wall-bitmap.js";

/** A jump is its target's node with the direction of arrival in the bits below it. */
export const DIRECTION_BITS = 2;
export const DIRECTION_MASK = 3;

/** Ends a list. */
export const NONE = -1;

// A node is its cell's x and y, then where in `jumps` its list begins for each direction of arrival, or 0.
export const NODE_SHIFT = 3;
const LISTS = 2;
/** 2^19. A table with more nodes than this is dropped between searches. */
const MAX_KEPT_NODES = 524_288;

// Before each list, in `jumps`, is the box of the cells that its scans went through.
export const MIN_X = -4;
export const MIN_Y = -3;
export const MAX_X = -2;
export const MAX_Y = -1;
/** Before each list, in `lengths`, is the version of the walls that it was last seen to hold for. */
const VERSION = -1;
/** 2^26, which no area is wider than. */
const ANY_LENGTH = 67_108_864;

/**
 * The successors of jump point search, cached as in JPS+ but on demand. Among equal paths the canonical one makes its
 * diagonal moves first, or without diagonals those along x. It only turns where a wall ends, at a forced neighbour, so
 * a jump is two legs from one such jump point to the next. Jumps are kept until a wall near them changes.
 */
export class JumpTable {
  nodes = new Int32Array(0);
  size = 0;
  /** Rises when the nodes are numbered anew. */
  epoch = 0;
  /** Lists that end with `NONE`. */
  jumps = new Int32Array(256);
  lengths = new Float64Array(256);
  #count = 0;
  /** The list being written. */
  #first = 0;
  /** The lists that have been replaced, and still take memory. */
  #outdated = 0;
  /** Each cell's node plus 1, for the patches that have any. */
  #nodesByPatch = new Map<number, Int32Array>();
  readonly #area: TileArea;
  readonly #walls: WallBitmap;
  readonly #metric: Metric;
  readonly #diagonal: boolean;

  constructor(area: TileArea, walls: WallBitmap, metric: Metric, diagonal: boolean) {
    this.#area = area;
    this.#walls = walls;
    this.#metric = metric;
    this.#diagonal = diagonal;
  }

  /** Starts over if it has grown too large, or is mostly waste. */
  trim(): void {
    if (this.size > MAX_KEPT_NODES || this.#outdated > this.size) this.clear();
  }

  clear(): void {
    this.epoch++;
    this.size = this.#count = this.#outdated = 0;
    this.nodes = new Int32Array(0);
    this.jumps = new Int32Array(256);
    this.lengths = new Float64Array(256);
    this.#nodesByPatch = new Map();
  }

  /** The node of a cell, which is added if need be. That may replace `nodes`. */
  nodeAt(x: number, y: number): number {
    const cell = this.#area.cellAt(x, y);
    let page = this.#nodesByPatch.get(cell >> 8);
    if (page === undefined) {
      page = new Int32Array(256);
      this.#nodesByPatch.set(cell >> 8, page);
    }
    if (page[cell & 255] === 0) {
      const at = this.size << NODE_SHIFT;
      page[cell & 255] = ++this.size;
      this.nodes = ensureCapacity(this.nodes, this.size << NODE_SHIFT);
      this.nodes[at] = x;
      this.nodes[at + 1] = y;
    }
    return page[cell & 255] - 1;
  }

  /** The list of jumps in all directions from a cell. It is good until the next list is asked for. */
  fromStart(x: number, y: number): number {
    const count = this.#count;
    const first = this.#beginList(x, y);
    for (let direction = 0; direction < 4; direction++) {
      if (this.#diagonal || direction & 1) this.#jumpStraight(x, y, 0, 0, direction);
      if (this.#diagonal || !(direction & 1)) this.#jumpWithTurn(x, y, (direction + 1) & 3, direction);
    }
    this.#add(NONE);
    this.#count = count;
    return first;
  }

  /** The list of jumps onwards from a node that was reached going in `direction`. */
  from(node: number, direction: number): number {
    const list = this.nodes[(node << NODE_SHIFT) + LISTS + direction];
    const isValid = list > 0 && (this.lengths[list + VERSION] === this.#walls.version || this.#isStillValid(list));
    return isValid ? list : this.#listSuccessors(node, direction);
  }

  /** Whether a list is untouched by the changes since it was last used. Scans look at the cells beside them too. */
  #isStillValid(list: number): boolean {
    const { jumps, lengths } = this;
    const walls = this.#walls;
    const minX = jumps[list + MIN_X] - 1;
    const minY = jumps[list + MIN_Y] - 1;
    if (walls.mayHaveChanged(minX, minY, jumps[list + MAX_X] + 1, jumps[list + MAX_Y] + 1, lengths[list + VERSION])) {
      this.#outdated++;
      return false;
    }
    lengths[list + VERSION] = walls.version;
    return true;
  }

  /** Begins a list with its box. */
  #beginList(x: number, y: number): number {
    for (let corner = 0; corner < 2; corner++) {
      this.#add(x);
      this.#add(y);
    }
    this.#first = this.#count;
    this.lengths[this.#first + VERSION] = this.#walls.version;
    return this.#first;
  }

  #listSuccessors(node: number, direction: number): number {
    const walls = this.#walls;
    const x = this.nodes[node << NODE_SHIFT];
    const y = this.nodes[(node << NODE_SHIFT) + 1];
    const first = this.#beginList(x, y);
    this.#jumpStraight(x, y, 0, 0, direction);
    for (let turn = 1; turn < 4; turn += 2) {
      const side = (direction + turn) & 3;
      const sideX = x + DIRECTION_X[side];
      const sideY = y + DIRECTION_Y[side];
      if (walls.has(sideX, sideY) || !walls.has(sideX - DIRECTION_X[direction], sideY - DIRECTION_Y[direction]))
        continue;
      if (this.#diagonal) this.#jumpStraight(x, y, 0, 0, side);
      this.#jumpWithTurn(x, y, direction, side);
    }
    this.#add(NONE);
    this.nodes[(node << NODE_SHIFT) + LISTS + direction] = first;
    return first;
  }

  /** Goes diagonally between `direction` and `side`, or without diagonals along `side`, and jumps straight from each cell. */
  #jumpWithTurn(x: number, y: number, direction: number, side: number): void {
    const diagonal = this.#diagonal;
    const dx = DIRECTION_X[side] + (diagonal ? DIRECTION_X[direction] : 0);
    const dy = DIRECTION_Y[side] + (diagonal ? DIRECTION_Y[direction] : 0);
    const moves = this.#walls.openSteps(x, y, dx, dy, ANY_LENGTH);
    for (let move = 1; move <= moves; move++) {
      const offsetX = Math.imul(dx, move);
      const offsetY = Math.imul(dy, move);
      this.#jumpStraight(x, y, offsetX, offsetY, direction);
      this.#jumpStraight(x, y, offsetX, offsetY, diagonal ? side : direction ^ 2);
    }
  }

  #jumpStraight(x: number, y: number, offsetX: number, offsetY: number, direction: number): void {
    const found = this.#walls.jump(x + offsetX, y + offsetY, direction);
    const distance = found > 0 ? found : -1 - found;
    const dx = offsetX + Math.imul(DIRECTION_X[direction], distance);
    const dy = offsetY + Math.imul(DIRECTION_Y[direction], distance);
    const { jumps } = this;
    const first = this.#first;
    jumps[first + MIN_X] = Math.min(jumps[first + MIN_X], x + dx);
    jumps[first + MIN_Y] = Math.min(jumps[first + MIN_Y], y + dy);
    jumps[first + MAX_X] = Math.max(jumps[first + MAX_X], x + dx);
    jumps[first + MAX_Y] = Math.max(jumps[first + MAX_Y], y + dy);
    if (found < 0) return;
    const at = this.#add((this.nodeAt(x + dx, y + dy) << DIRECTION_BITS) | direction);
    this.lengths[at] = this.#metric.measure(Math.abs(dx), Math.abs(dy)).estimate;
  }

  #add(jump: number): number {
    const at = this.#count++;
    if (at === this.jumps.length) {
      this.jumps = ensureCapacity(this.jumps, this.#count);
      this.lengths = ensureCapacity(this.lengths, this.#count);
    }
    this.jumps[at] = jump;
    return at;
  }
}
