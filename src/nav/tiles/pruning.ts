import { TIE } from "./a-star.js";
import type { Topology } from "./topology.js";

/** A way from the cell before to the cell after that leaves out the one between. */
interface Bypass {
  /** The neighbours that must be free for it, a bit for each. */
  readonly needs: number;
  /** The neighbour that it goes through, and the lengths of its two moves. One of a single move has 0 for the first. */
  readonly through: number;
  readonly first: number;
  readonly second: number;
  /** What its cost is multiplied by before it is compared: below 1 if it wins a tie. */
  readonly handicap: number;
}

/**
 * Which moves are worth making from a cell, given the move that led there: the neighbourhood pruning of weighted jump
 * point search (Carlson, Moghadam, Harabor, Stuckey and Ebrahimi), for any topology. A move is dropped if there is a
 * cheaper bypass. An equal one counts only if it makes the last move an even one, so no two ways defer to each other.
 */
export class Pruning {
  readonly #topology: Topology;
  /** At `arrival << 3 | move`. */
  readonly #bypasses: Bypass[][] = [];

  constructor(topology: Topology) {
    this.#topology = topology;
    const count = topology.moves.length;
    for (let pair = 0; pair < 64; pair++) {
      this.#bypasses.push(pair >> 3 < count && (pair & 7) < count ? listBypasses(topology, pair >> 3, pair & 7) : []);
    }
  }

  /** `costs` has that of each neighbour, and then the cell's own. Returns a bit for each move. */
  successors(arrival: number, costs: Float64Array): number {
    const { lengths } = this.#topology;
    const count = lengths.length;
    let free = 0;
    for (let move = 0; move < count; move++) if (costs[move] < Infinity) free |= 1 << move;
    let moves = this.#topology.openMoves(free) & ~(1 << ((arrival + (count >> 1)) % count));
    for (let move = 0; move < count; move++) {
      if (((moves >> move) & 1) === 0) continue;
      const cost = lengths[arrival] * costs[count] + lengths[move] * costs[move];
      for (const { needs, through, first, second, handicap } of this.#bypasses[(arrival << 3) | move]) {
        if (needs & ~free || (first * costs[through] + second * costs[move]) * handicap >= cost) continue;
        moves ^= 1 << move;
        break;
      }
    }
    return moves;
  }
}

function listBypasses({ moves, lengths }: Topology, arrival: number, move: number): Bypass[] {
  const find = (x: number, y: number): number => moves.findIndex((step) => step.x === x && step.y === y);
  /** The neighbours beside a move past a corner. Bit 31, which is never free, stands for any cell further out. */
  const beside = (x: number, y: number, made: number): number => {
    if (moves.length < 8 || made % 2 === 0) return 0;
    const cells = [moves[made - 1], moves[(made + 1) & 7]].map((step) => [x + step.x, y + step.y]);
    return cells.reduce((bits, [u, v]) => bits | (u === 0 && v === 0 ? 0 : 1 << find(u, v)), 0);
  };
  const [fromX, fromY] = [-moves[arrival].x, -moves[arrival].y];
  const to = moves[move];
  const bypasses: Bypass[] = [];
  for (const [made, step] of moves.entries()) {
    const [x, y] = [fromX + step.x, fromY + step.y];
    const through = find(x, y);
    const last = find(to.x - x, to.y - y);
    if (through === move) {
      bypasses.unshift({ needs: beside(fromX, fromY, made), through, first: 0, second: lengths[made], handicap: TIE });
    } else if (through >= 0 && last >= 0) {
      const needs = (1 << through) | beside(fromX, fromY, made) | beside(x, y, last);
      const handicap = move % 2 > last % 2 ? 1 / TIE : TIE;
      bypasses.push({ needs, through, first: lengths[made], second: lengths[last], handicap });
    }
  }
  return bypasses;
}
