import type { Vec3 } from "../../query/types.js";
import { BLOCKED, FORBIDDEN, FREE, NOT_LOADED } from "../search/cell-costs.js";
import type { Metric } from "../search/metric.js";
import { LINKED, LINKED_BY_UNLOADED, MOVE_BITS, MOVE_MASK, type Moves } from "../search/moves.js";
import { LINKS, NONE, STALE, X, Y, Z } from "../search/node-table.js";
import type { AgentBody, VoxelClearance } from "./voxel-clearance.js";
import { WalkLine } from "./walk-line.js";

// The first eight links of a node go in these directions: four straight, then the diagonal that follows each.
const DIRECTION_X = [1, 0, -1, 0, 1, -1, -1, 1];
const DIRECTION_Z = [0, 1, 0, -1, 1, 1, -1, -1];
/** The direction for each `4 + dx + 3 * dz`. */
const DIRECTIONS = [6, 3, 7, 2, NONE, 0, 5, 1, 4];

/** A diagonal past the corner of a step. A line may ride over it, but for a search it is endless. */
const OVER_CORNER = MOVE_MASK;
/** Stands for a height, from the feet, where there is no floor to go to. */
const NO_FLOOR = 1024;

/** The links that a walker's node needs. One that steps higher than its head has a choice of floors. */
export function walkDegree({ height, stepUp }: AgentBody): number {
  return 8 + 4 * Math.floor(stepUp / (height + 1));
}

/** The moves of an agent that needs a floor. A move is twice its change of height, plus 1 on a diagonal. */
export class WalkMoves implements Moves {
  readonly clearance: VoxelClearance;
  readonly metric: Metric;
  readonly line: WalkLine = new WalkLine(this);
  readonly lengths: Float64Array;
  /** Of the lowest floor that each straight direction leads to. */
  readonly #rises = new Int32Array(4);
  #mark = LINKED;

  constructor(clearance: VoxelClearance, metric: Metric) {
    this.clearance = clearance;
    this.metric = metric;
    this.lengths = new Float64Array(MOVE_MASK + 1).map((_, move) => metric.length(1, move >> 1, move & 1));
    this.lengths[OVER_CORNER] = Infinity;
  }

  /** Feet may be on part of a voxel, a step below what bears a wide body, or in the air a step or a drop above it. */
  placeAgent(cell: Vec3): number {
    const { clearance } = this;
    const { x, z } = cell;
    const { stepUp, maxDrop } = clearance.body;
    const reach = Math.max(stepUp, maxDrop, 1);
    let { y } = cell;
    if (!clearance.inArea(x, y, z) || clearance.isBuried(x, y, z)) return FORBIDDEN;
    while (y < cell.y + Math.max(stepUp, 1) && clearance.layer(x, y, z) & BLOCKED) y++;
    while (y > cell.y - reach && (clearance.layer(x, y, z) | clearance.layer(x, y - 1, z)) === FREE) y--;
    const floor = clearance.layer(x, y - 1, z);
    const state = clearance.stateAt(x, y, z) || (floor === FREE ? FORBIDDEN : floor & ~BLOCKED);
    if (state === FREE) cell.y = y;
    return state;
  }

  link(node: number): void {
    const { nodes, body } = this.clearance;
    const x = nodes.word(node, X);
    const y = nodes.word(node, Y);
    const z = nodes.word(node, Z);
    const first = node * nodes.stride + LINKS;
    const rises = this.#rises;
    this.#mark = LINKED;
    for (let slot = first; slot < (node + 1) * nodes.stride; slot++) nodes.words[slot] = NONE;

    for (let direction = 0, spare = first + 8; direction < 4; direction++) {
      let rise = this.#lowestFloor(x, y, z, direction);
      rises[direction] = rise;
      for (let slot = first + direction; rise !== NO_FLOOR; slot = spare) {
        this.#addLink(slot, x + DIRECTION_X[direction], y + rise, z + DIRECTION_Z[direction], 2 * Math.abs(rise));
        if (slot === spare) spare++;
        rise = this.#floorAbove(x, y, z, direction, Math.max(rise, 0) + body.height);
      }
    }

    for (let direction = 4; direction < 8; direction++) {
      const left = direction & 3;
      const right = (direction + 1) & 3;
      if (rises[left] === NO_FLOOR || rises[right] === NO_FLOOR) continue;
      const rise = this.#lowestFloor(x, y, z, direction);
      const lowSide = Math.min(rises[left], rises[right]);
      const highSide = Math.max(rises[left], rises[right]);
      if (rise - lowSide > body.stepUp || highSide - rise > body.maxDrop) continue;
      // The body is over all four columns at once, and so as high as the highest.
      const top = Math.max(0, rise, highSide);
      const fits =
        this.#hasHeadroom(x, y, z, left, rises[left], top) &&
        this.#hasHeadroom(x, y, z, right, rises[right], top) &&
        this.#hasHeadroom(x, y, z, direction, rise, top);
      const move = top > Math.max(0, rise) ? OVER_CORNER : 2 * Math.abs(rise) + 1;
      if (fits)
        this.#addLink(first + direction, x + DIRECTION_X[direction], y + rise, z + DIRECTION_Z[direction], move);
    }
    nodes.marks[node] = this.#mark;
  }

  /** The node of a cell, or `NONE` if the walker cannot stand there. */
  enter(x: number, y: number, z: number): number {
    const { clearance } = this;
    return clearance.stateAt(x, y, z) === FREE && clearance.layer(x, y - 1, z) === BLOCKED
      ? this.#nodeAt(x, y, z)
      : NONE;
  }

  /** The field of a node that links it to the lowest floor of a column beside it. */
  fieldOf(dx: number, dz: number): number {
    return LINKS + DIRECTIONS[4 + dx + 3 * dz];
  }

  /** The node that such a field leads to, or `NONE`. */
  neighbor(node: number, field: number): number {
    const { nodes } = this.clearance;
    if (nodes.marks[node] === STALE) this.link(node);
    return nodes.word(node, field) >> MOVE_BITS;
  }

  /** The same for an offset, which may be zero. */
  step(node: number, dx: number, dz: number): number {
    return (dx | dz) === 0 ? node : this.neighbor(node, this.fieldOf(dx, dz));
  }

  #nodeAt(x: number, y: number, z: number): number {
    const { clearance } = this;
    const node = clearance.nodes.find(x, y, z);
    clearance.nodes.setCost(node, clearance.costAt(x, y, z));
    return node;
  }

  #addLink(slot: number, x: number, y: number, z: number, move: number): void {
    // Adding the node may replace the words.
    const target = this.#nodeAt(x, y, z);
    this.clearance.nodes.words[slot] = (target << MOVE_BITS) | move;
  }

  /** The rise to where a walker that goes in `direction` ends up: it climbs only what is in its way. */
  #lowestFloor(x: number, y: number, z: number, direction: number): number {
    const { clearance } = this;
    const toX = x + DIRECTION_X[direction];
    const toZ = z + DIRECTION_Z[direction];
    if (!clearance.inArea(toX, y, toZ)) return NO_FLOOR;
    if (!this.#isFree(toX, toZ, y, y + clearance.body.height)) return this.#floorAbove(x, y, z, direction, 0);
    for (let drop = 0; drop <= clearance.body.maxDrop && y - drop >= clearance.area.minY; drop++) {
      const floor = this.#read(toX, y - drop - 1, toZ);
      if (floor === BLOCKED) return 0 - drop;
      if (floor !== FREE) break;
    }
    return this.#floorAbove(x, y, z, direction, clearance.body.height);
  }

  /** The least rise above `least` that leads to a floor. */
  #floorAbove(x: number, y: number, z: number, direction: number, least: number): number {
    const { body, area } = this.clearance;
    const toX = x + DIRECTION_X[direction];
    const toZ = z + DIRECTION_Z[direction];
    for (let rise = least + 1; rise <= body.stepUp && y + rise < area.maxY; rise++) {
      const head = y + rise + body.height;
      if (this.#read(toX, y + rise - 1, toZ) !== BLOCKED || !this.#isFree(toX, toZ, y + rise, head)) continue;
      return this.#isFree(x, z, y + body.height, head) ? rise : NO_FLOOR;
    }
    return NO_FLOOR;
  }

  /** Whether the column that a move of `rise` leads to is free for a body raised to `top`. */
  #hasHeadroom(x: number, y: number, z: number, direction: number, rise: number, top: number): boolean {
    const head = y + this.clearance.body.height;
    return this.#isFree(x + DIRECTION_X[direction], z + DIRECTION_Z[direction], head + Math.max(rise, 0), head + top);
  }

  #isFree(x: number, z: number, from: number, to: number): boolean {
    const state = this.clearance.column(x, z, from, to);
    if (state === NOT_LOADED) this.#mark = LINKED_BY_UNLOADED;
    return state === FREE;
  }

  #read(x: number, y: number, z: number): number {
    const state = this.clearance.layer(x, y, z);
    if ((state & ~BLOCKED) === NOT_LOADED) this.#mark = LINKED_BY_UNLOADED;
    return state;
  }
}
