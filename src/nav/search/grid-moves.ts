import type { Vec3 } from "../../query/types.js";
import { FREE, NOT_LOADED } from "./cell-costs.js";
import { GridLine } from "./grid-line.js";
import { FLYING, FOUR_CONNECTED, type Metric, wrapCell } from "./metric.js";
import { type Clearance, LINKED, LINKED_BY_UNLOADED, MOVE_BITS, type Moves } from "./moves.js";
import { LINKS, NONE, X, Y, Z } from "./node-table.js";

interface Direction {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** A bit for each shorter move within this one's box, which must all be open. */
  readonly needs: number;
}

/** The moves of agents that need no floor: on tiles, and in air or water. */
export class GridMoves implements Moves {
  readonly clearance: Clearance;
  readonly metric: Metric;
  readonly line: GridLine;
  readonly lengths: Float64Array;
  readonly #directions: Direction[];

  constructor(clearance: Clearance, metric: Metric) {
    this.clearance = clearance;
    this.metric = metric;
    this.line = new GridLine(clearance, metric);
    this.#directions = listDirections(metric.movement);
    this.lengths = Float64Array.from(this.#directions, ({ x, y, z }) => metric.length(x, y, z));
  }

  placeAgent({ x, y, z }: Vec3): number {
    return this.clearance.stateAt(x | 0, y | 0, z | 0);
  }

  link(node: number): void {
    const { clearance, metric } = this;
    const { nodes, area } = clearance;
    let mark = LINKED;
    for (let move = 0, open = 0; move < this.#directions.length; move++) {
      const direction = this.#directions[move];
      const x = wrapCell(nodes.word(node, X) + direction.x, area.minX, metric.periodX);
      const y = wrapCell(nodes.word(node, Y) + direction.y, area.minY, metric.periodY);
      const z = nodes.word(node, Z) + direction.z;
      let link = NONE;
      const state = direction.needs & ~open ? NONE : clearance.stateAt(x, y, z);
      if (state === NOT_LOADED) mark = LINKED_BY_UNLOADED;
      if (state === FREE) {
        const target = nodes.find(x, y, z);
        nodes.setCost(target, clearance.costAt(x, y, z));
        link = (target << MOVE_BITS) | move;
        open |= 1 << move;
      }
      nodes.words[node * nodes.stride + LINKS + move] = link;
    }
    nodes.marks[node] = mark;
  }
}

/** Shorter moves come first. */
function listDirections(movement: number): Direction[] {
  const directions: Direction[] = [];
  const within = (part: number, whole: number): boolean => part === 0 || part === whole;
  for (let axes = 1; axes <= (movement === FOUR_CONNECTED ? 1 : 3); axes++) {
    for (const z of movement === FLYING ? [-1, 0, 1] : [0]) {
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
