import type { Vec3 } from "../query/types.js";
import { FREE, MISSING } from "./costs.js";
import { FLYING, FOUR_WAYS, fold, type Metric } from "./metric.js";
import { LINKED, LINKED_BY_UNLOADED, MOVE_BITS, type Moves, type Room } from "./moves.js";
import { LINKS, NONE, X, Y, Z } from "./nodes.js";
import { OpenLine } from "./open-line.js";

interface Direction {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** A bit for each shorter move within this one's box, which must all be open. */
  readonly needs: number;
}

/** The moves of agents that need no floor: on tiles, and in air or water. */
export class OpenMoves implements Moves {
  readonly room: Room;
  readonly metric: Metric;
  readonly line: OpenLine;
  readonly lengths: Float64Array;
  readonly #directions: Direction[];

  constructor(room: Room, metric: Metric) {
    this.room = room;
    this.metric = metric;
    this.line = new OpenLine(room, metric);
    this.#directions = listDirections(metric.gait);
    this.lengths = Float64Array.from(this.#directions, ({ x, y, z }) => metric.length(x, y, z));
  }

  settle({ x, y, z }: Vec3): number {
    return this.room.stateAt(x | 0, y | 0, z | 0);
  }

  link(node: number): void {
    const { room, metric } = this;
    const { nodes, area } = room;
    let mark = LINKED;
    for (let move = 0, open = 0; move < this.#directions.length; move++) {
      const direction = this.#directions[move];
      const x = fold(nodes.word(node, X) + direction.x, area.minX, metric.periodX);
      const y = fold(nodes.word(node, Y) + direction.y, area.minY, metric.periodY);
      const z = nodes.word(node, Z) + direction.z;
      let link = NONE;
      const state = direction.needs & ~open ? NONE : room.stateAt(x, y, z);
      if (state === MISSING) mark = LINKED_BY_UNLOADED;
      if (state === FREE) {
        const target = nodes.find(x, y, z);
        nodes.setCost(target, room.costAt(x, y, z));
        link = (target << MOVE_BITS) | move;
        open |= 1 << move;
      }
      nodes.words[node * nodes.stride + LINKS + move] = link;
    }
    nodes.marks[node] = mark;
  }
}

/** Shorter moves come first. */
function listDirections(gait: number): Direction[] {
  const directions: Direction[] = [];
  const within = (part: number, whole: number): boolean => part === 0 || part === whole;
  for (let axes = 1; axes <= (gait === FOUR_WAYS ? 1 : 3); axes++) {
    for (const z of gait === FLYING ? [-1, 0, 1] : [0]) {
      for (const y of [-1, 0, 1]) {
        for (const x of [-1, 0, 1]) {
          if (x * x + y * y + z * z !== axes) continue;
          let needs = 0;
          for (const [move, other] of directions.entries()) {
            if (within(other.x, x) && within(other.y, y) && within(other.z, z)) needs |= 1 << move;
          }
          directions.push({ x, y, z, needs });
        }
      }
    }
  }
  return directions;
}
