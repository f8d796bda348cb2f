import type { Vec3 } from "../query/types.js";
import { BARRED, FREE, HARD, MISSING } from "./costs.js";
import type { Metric } from "./metric.js";
import { LINKED, LINKED_BY_UNLOADED, MOVE_BITS, MOVE_MASK, type Moves } from "./moves.js";
import { LINKS, NONE, STALE, X, Y, Z } from "./nodes.js";
import type { AgentBody, VoxelRoom } from "./voxel-room.js";
import { WalkLine } from "./walk-line.js";

// The first eight links of a node go these ways: four straight, then the diagonal that follows each.
const WAY_X = [1, 0, -1, 0, 1, -1, -1, 1];
const WAY_Z = [0, 1, 0, -1, 1, 1, -1, -1];
/** The way for each `4 + dx + 3 * dz`. */
const WAYS = [6, 3, 7, 2, NONE, 0, 5, 1, 4];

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
  readonly room: VoxelRoom;
  readonly metric: Metric;
  readonly line: WalkLine = new WalkLine(this);
  readonly lengths: Float64Array;
  /** Of the lowest floor that each straight way leads to. */
  readonly #rises = new Int32Array(4);
  #mark = LINKED;

  constructor(room: VoxelRoom, metric: Metric) {
    this.room = room;
    this.metric = metric;
    this.lengths = new Float64Array(MOVE_MASK + 1).map((_, move) => metric.length(1, move >> 1, move & 1));
    this.lengths[OVER_CORNER] = Infinity;
  }

  /** Feet may be on part of a voxel, a step below what bears a wide body, or in the air a step or a drop above it. */
  settle(cell: Vec3): number {
    const { room } = this;
    const { x, z } = cell;
    const { stepUp, maxDrop } = room.body;
    const reach = Math.max(stepUp, maxDrop, 1);
    let { y } = cell;
    if (!room.holds(x, y, z) || room.isBuried(x, y, z)) return BARRED;
    while (y < cell.y + Math.max(stepUp, 1) && room.layer(x, y, z) & HARD) y++;
    while (y > cell.y - reach && (room.layer(x, y, z) | room.layer(x, y - 1, z)) === FREE) y--;
    const floor = room.layer(x, y - 1, z);
    const state = room.stateAt(x, y, z) || (floor === FREE ? BARRED : floor & ~HARD);
    if (state === FREE) cell.y = y;
    return state;
  }

  link(node: number): void {
    const { nodes, body } = this.room;
    const x = nodes.word(node, X);
    const y = nodes.word(node, Y);
    const z = nodes.word(node, Z);
    const first = node * nodes.stride + LINKS;
    const rises = this.#rises;
    this.#mark = LINKED;
    for (let slot = first; slot < (node + 1) * nodes.stride; slot++) nodes.words[slot] = NONE;

    for (let way = 0, spare = first + 8; way < 4; way++) {
      let rise = this.#lowestFloor(x, y, z, way);
      rises[way] = rise;
      for (let slot = first + way; rise !== NO_FLOOR; slot = spare) {
        this.#join(slot, x + WAY_X[way], y + rise, z + WAY_Z[way], 2 * Math.abs(rise));
        if (slot === spare) spare++;
        rise = this.#floorAbove(x, y, z, way, Math.max(rise, 0) + body.height);
      }
    }

    for (let way = 4; way < 8; way++) {
      const left = way & 3;
      const right = (way + 1) & 3;
      if (rises[left] === NO_FLOOR || rises[right] === NO_FLOOR) continue;
      const rise = this.#lowestFloor(x, y, z, way);
      const lowSide = Math.min(rises[left], rises[right]);
      const highSide = Math.max(rises[left], rises[right]);
      if (rise - lowSide > body.stepUp || highSide - rise > body.maxDrop) continue;
      // The body is over all four columns at once, and so as high as the highest.
      const top = Math.max(0, rise, highSide);
      const roomy =
        this.#hasHeadroom(x, y, z, left, rises[left], top) &&
        this.#hasHeadroom(x, y, z, right, rises[right], top) &&
        this.#hasHeadroom(x, y, z, way, rise, top);
      const move = top > Math.max(0, rise) ? OVER_CORNER : 2 * Math.abs(rise) + 1;
      if (roomy) this.#join(first + way, x + WAY_X[way], y + rise, z + WAY_Z[way], move);
    }
    nodes.marks[node] = this.#mark;
  }

  /** The node of a cell, or `NONE` if the walker cannot stand there. */
  enter(x: number, y: number, z: number): number {
    const { room } = this;
    return room.stateAt(x, y, z) === FREE && room.layer(x, y - 1, z) === HARD ? this.#nodeAt(x, y, z) : NONE;
  }

  /** The field of a node that links it to the lowest floor of a column beside it. */
  fieldOf(dx: number, dz: number): number {
    return LINKS + WAYS[4 + dx + 3 * dz];
  }

  /** The node that such a field leads to, or `NONE`. */
  beside(node: number, field: number): number {
    const { nodes } = this.room;
    if (nodes.marks[node] === STALE) this.link(node);
    return nodes.word(node, field) >> MOVE_BITS;
  }

  /** The same for an offset, which may be zero. */
  step(node: number, dx: number, dz: number): number {
    return (dx | dz) === 0 ? node : this.beside(node, this.fieldOf(dx, dz));
  }

  #nodeAt(x: number, y: number, z: number): number {
    const { room } = this;
    const node = room.nodes.find(x, y, z);
    room.nodes.setCost(node, room.costAt(x, y, z));
    return node;
  }

  #join(slot: number, x: number, y: number, z: number, move: number): void {
    // Adding the node may replace the words.
    const target = this.#nodeAt(x, y, z);
    this.room.nodes.words[slot] = (target << MOVE_BITS) | move;
  }

  /** The rise to where a walker that goes this way ends up: it climbs only what is in its way. */
  #lowestFloor(x: number, y: number, z: number, way: number): number {
    const { room } = this;
    const toX = x + WAY_X[way];
    const toZ = z + WAY_Z[way];
    if (!room.holds(toX, y, toZ)) return NO_FLOOR;
    if (!this.#isFree(toX, toZ, y, y + room.body.height)) return this.#floorAbove(x, y, z, way, 0);
    for (let drop = 0; drop <= room.body.maxDrop && y - drop >= room.area.minY; drop++) {
      const floor = this.#read(toX, y - drop - 1, toZ);
      if (floor === HARD) return 0 - drop;
      if (floor !== FREE) break;
    }
    return this.#floorAbove(x, y, z, way, room.body.height);
  }

  /** The least rise above `least` that leads to a floor. */
  #floorAbove(x: number, y: number, z: number, way: number, least: number): number {
    const { body, area } = this.room;
    const toX = x + WAY_X[way];
    const toZ = z + WAY_Z[way];
    for (let rise = least + 1; rise <= body.stepUp && y + rise < area.maxY; rise++) {
      const head = y + rise + body.height;
      if (this.#read(toX, y + rise - 1, toZ) !== HARD || !this.#isFree(toX, toZ, y + rise, head)) continue;
      return this.#isFree(x, z, y + body.height, head) ? rise : NO_FLOOR;
    }
    return NO_FLOOR;
  }

  /** Whether the column that a move of `rise` leads to is free for a body raised to `top`. */
  #hasHeadroom(x: number, y: number, z: number, way: number, rise: number, top: number): boolean {
    const head = y + this.room.body.height;
    return this.#isFree(x + WAY_X[way], z + WAY_Z[way], head + Math.max(rise, 0), head + top);
  }

  #isFree(x: number, z: number, from: number, to: number): boolean {
    const state = this.room.column(x, z, from, to);
    if (state === MISSING) this.#mark = LINKED_BY_UNLOADED;
    return state === FREE;
  }

  #read(x: number, y: number, z: number): number {
    const state = this.room.layer(x, y, z);
    if ((state & ~HARD) === MISSING) this.#mark = LINKED_BY_UNLOADED;
    return state;
  }
}
