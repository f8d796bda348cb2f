import { ensureCapacity } from "../internal/arrays.js";
import type { Metric } from "./metric.js";
import { LINKS, NONE, Nodes, X, Y } from "./nodes.js";
import { WAY_X, WAY_Y, type Walls } from "./walls.js";

/** A jump is its target's node with the way of arrival in the bits below it. */
export const WAY_BITS = 2;
export const WAY_MASK = 3;

// Before each list, in `jumps`, is the box of the cells that its runs went through.
const MIN_X = -4;
const MIN_Y = -3;
const MAX_X = -2;
const MAX_Y = -1;
/** Before each list, in `lengths`, is the version of the walls that it was last seen to hold for. */
const VERSION = -1;
/** 2^26, which no area is wider than. */
const ANY_LENGTH = 67_108_864;

/**
 * The moves of jump point search (Harabor and Grastien). Among equal paths it takes the one that leads with its
 * diagonal moves, or without diagonals with those along x. Such a path only ever turns where a wall ends, so a jump
 * goes from one such place to the next: a lead, then a straight run. Jumps are kept until a wall near them changes.
 */
export class JumpLinks {
  /** A node's links say where in `jumps` its list begins, for each way of arrival. */
  readonly nodes = new Nodes(4);
  /** Lists that end with `NONE`. */
  jumps = new Int32Array(256);
  lengths = new Float64Array(256);
  #count = 0;
  /** The list being written. */
  #first = 0;
  /** The lists that have been replaced, and still take room. */
  #outdated = 0;
  readonly #walls: Walls;
  readonly #metric: Metric;
  readonly #diagonal: boolean;

  constructor(walls: Walls, metric: Metric, diagonal: boolean) {
    this.#walls = walls;
    this.#metric = metric;
    this.#diagonal = diagonal;
  }

  refresh(): void {
    const { nodes } = this;
    nodes.trim();
    if (this.#outdated > nodes.size) nodes.clear();
    if (nodes.size === 0) this.#count = this.#outdated = 0;
  }

  /** The list of jumps in all directions from a cell. It is good until the next list is asked for. */
  fromStart(x: number, y: number): number {
    const count = this.#count;
    const first = this.#open(x, y);
    for (let way = 0; way < 4; way++) {
      if (this.#diagonal || way & 1) this.#run(x, y, 0, 0, way);
      if (this.#diagonal || !(way & 1)) this.#lead(x, y, (way + 1) & 3, way);
    }
    this.#add(NONE);
    this.#count = count;
    return first;
  }

  /** The list of jumps onwards from a node that was reached going `way`. */
  from(node: number, way: number): number {
    const list = this.nodes.word(node, LINKS + way);
    const holds = list > 0 && (this.lengths[list + VERSION] === this.#walls.version || this.#outlasts(list));
    return holds ? list : this.#list(node, way);
  }

  /** Whether a list has outlasted the changes since it was last used. Runs look at the cells beside them too. */
  #outlasts(list: number): boolean {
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
  #open(x: number, y: number): number {
    for (let corner = 0; corner < 2; corner++) {
      this.#add(x);
      this.#add(y);
    }
    this.#first = this.#count;
    this.lengths[this.#first + VERSION] = this.#walls.version;
    return this.#first;
  }

  #list(node: number, way: number): number {
    const walls = this.#walls;
    const x = this.nodes.word(node, X);
    const y = this.nodes.word(node, Y);
    const first = this.#open(x, y);
    this.#run(x, y, 0, 0, way);
    for (let turn = 1; turn < 4; turn += 2) {
      const side = (way + turn) & 3;
      const sideX = x + WAY_X[side];
      const sideY = y + WAY_Y[side];
      if (walls.has(sideX, sideY) || !walls.has(sideX - WAY_X[way], sideY - WAY_Y[way])) continue;
      if (this.#diagonal) this.#run(x, y, 0, 0, side);
      this.#lead(x, y, way, side);
    }
    this.#add(NONE);
    this.nodes.words[node * this.nodes.stride + LINKS + way] = first;
    return first;
  }

  /** Goes diagonally between `way` and `side`, or without diagonals along `side`, and runs off from each cell. */
  #lead(x: number, y: number, way: number, side: number): void {
    const diagonal = this.#diagonal;
    const dx = WAY_X[side] + (diagonal ? WAY_X[way] : 0);
    const dy = WAY_Y[side] + (diagonal ? WAY_Y[way] : 0);
    const moves = this.#walls.lead(x, y, dx, dy, ANY_LENGTH);
    for (let move = 1; move <= moves; move++) {
      const leadX = Math.imul(dx, move);
      const leadY = Math.imul(dy, move);
      this.#run(x, y, leadX, leadY, way);
      this.#run(x, y, leadX, leadY, diagonal ? side : way ^ 2);
    }
  }

  #run(x: number, y: number, leadX: number, leadY: number, way: number): void {
    const found = this.#walls.jump(x + leadX, y + leadY, way);
    const distance = found > 0 ? found : -1 - found;
    const dx = leadX + Math.imul(WAY_X[way], distance);
    const dy = leadY + Math.imul(WAY_Y[way], distance);
    const { jumps } = this;
    const first = this.#first;
    jumps[first + MIN_X] = Math.min(jumps[first + MIN_X], x + dx);
    jumps[first + MIN_Y] = Math.min(jumps[first + MIN_Y], y + dy);
    jumps[first + MAX_X] = Math.max(jumps[first + MAX_X], x + dx);
    jumps[first + MAX_Y] = Math.max(jumps[first + MAX_Y], y + dy);
    if (found < 0) return;
    const at = this.#add((this.nodes.find(x + dx, y + dy, 0) << WAY_BITS) | way);
    this.lengths[at] = this.#metric.measure(Math.abs(dx), Math.abs(dy), 0).estimate;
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
