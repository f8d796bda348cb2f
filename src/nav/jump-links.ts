import { withRoom } from "../internal/arrays.js";
import type { Metric } from "./metric.js";
import { LINKS, NONE, Nodes, X, Y } from "./nodes.js";
import { WAY_X, WAY_Y, type Walls } from "./walls.js";

/** A jump is its target's node with the way of arrival in the bits below it. */
export const WAY_BITS = 2;
export const WAY_MASK = 3;

/**
 * The moves of jump point search (Harabor and Grastien). Among equal paths it takes the one that leads with its
 * diagonal moves, or without diagonals with those along x. Such a path only ever turns where a wall ends, so a jump
 * goes from one such place to the next: a lead, then a straight run. Jumps are kept until a wall changes.
 */
export class JumpLinks {
  /** A node's links say where in `jumps` its list begins, for each way of arrival. */
  readonly nodes = new Nodes(4);
  /** Lists that end with `NONE`. None begins at 0. */
  jumps = new Int32Array(256);
  lengths = new Float64Array(256);
  #count = 1;
  /** The links that are set. */
  #filled: number[] = [];
  #version = -1;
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
    if (this.#version === this.#walls.version && nodes.size > 0) return;
    this.#version = this.#walls.version;
    for (const slot of this.#filled) nodes.words[slot] = 0;
    this.#filled = [];
    this.#count = 1;
  }

  /** The list of jumps in all directions from a cell. It is good until the next list is asked for. */
  fromStart(x: number, y: number): number {
    const first = this.#count;
    for (let way = 0; way < 4; way++) {
      if (this.#diagonal || way & 1) this.#run(x, y, 0, 0, way);
      if (this.#diagonal || !(way & 1)) this.#lead(x, y, (way + 1) & 3, way);
    }
    this.#add(NONE);
    this.#count = first;
    return first;
  }

  /** The list of jumps onwards from a node that was reached going `way`. */
  from(node: number, way: number): number {
    return this.nodes.word(node, LINKS + way) || this.#list(node, way);
  }

  /** Whether a lead of so many moves is open. */
  canLead(x: number, y: number, dx: number, dy: number, moves: number): boolean {
    const walls = this.#walls;
    for (let left = moves; left > 0; left--, x += dx, y += dy) {
      if (walls.has(x + dx, y + dy) || walls.has(x + dx, y) || walls.has(x, y + dy)) return false;
    }
    return true;
  }

  #list(node: number, way: number): number {
    const walls = this.#walls;
    const x = this.nodes.word(node, X);
    const y = this.nodes.word(node, Y);
    const first = this.#count;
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
    const slot = node * this.nodes.stride + LINKS + way;
    this.nodes.words[slot] = first;
    this.#filled.push(slot);
    return first;
  }

  /** Goes diagonally between `way` and `side`, or without diagonals along `side`, and runs off from each cell. */
  #lead(x: number, y: number, way: number, side: number): void {
    const diagonal = this.#diagonal;
    const dx = WAY_X[side] + (diagonal ? WAY_X[way] : 0);
    const dy = WAY_Y[side] + (diagonal ? WAY_Y[way] : 0);
    for (let leadX = 0, leadY = 0; this.canLead(x + leadX, y + leadY, dx, dy, 1); ) {
      leadX += dx;
      leadY += dy;
      this.#run(x, y, leadX, leadY, way);
      this.#run(x, y, leadX, leadY, diagonal ? side : way ^ 2);
    }
  }

  #run(x: number, y: number, leadX: number, leadY: number, way: number): void {
    const distance = this.#walls.jump(x + leadX, y + leadY, way);
    if (distance <= 0) return;
    const dx = leadX + WAY_X[way] * distance;
    const dy = leadY + WAY_Y[way] * distance;
    const at = this.#add((this.nodes.find(x + dx, y + dy, 0) << WAY_BITS) | way);
    this.lengths[at] = this.#metric.estimate(Math.abs(dx), Math.abs(dy), 0);
  }

  #add(jump: number): number {
    const at = this.#count++;
    this.jumps = withRoom(this.jumps, this.#count);
    this.lengths = withRoom(this.lengths, this.#count);
    this.jumps[at] = jump;
    return at;
  }
}
