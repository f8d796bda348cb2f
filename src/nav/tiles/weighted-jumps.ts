import { EMPTY } from "../search/bucket-queue.js";
import { type AStar, type Jumper, TIE } from "./a-star.js";
import { type CostPages, PLAIN } from "./cost-pages.js";
import { Pruning } from "./pruning.js";
import { PATCH, type TileArea } from "./tile-area.js";

// A label's link has a bit for each move still to be made from it, then the move of its jump, then how many of those.
const MOVES = 255;
const MOVE_SHIFT = 8;
const COUNT_SHIFT = 11;
/** 2^19, so that a count fits in a link. */
const LONGEST_JUMP = 524_288;

// An entry of `CostPages.jumps` is for coming into a cell by one move. It tells how many more of those follow in the
// patch, at the same cost and with nothing to decide, and has a bit for each move worth making after the last.
const RUN_SHIFT = 8;
const KNOWN = 0x1000;

const around = /* @__PURE__ */ new Float64Array(9);

/**
 * Weighted jump point search, for any costs, topology and wrapping. A jump goes on for as long as `Pruning` leaves it
 * no other move, so only cells by a corner or a change of cost, and those on a diagonal, are queued.
 */
export class WeightedJumps implements Jumper {
  readonly #area: TileArea;
  readonly #pages: CostPages;
  readonly #pruning: Pruning;
  readonly #plainSuccessors: Uint8Array;
  /** What a run adds to a cell, at `shifted << 7 | move << 4 | length`; `shifted` is that of the line that it leaves. */
  readonly #runs = new Int32Array(256);
  /** The bit of a cell that tells one staggered line from the next. */
  readonly #lineBit: number = 0;
  // Between the first and the last target, in patches.
  #firstPatch = 0;
  #patchSpan = 0;

  constructor(area: TileArea, pages: CostPages) {
    const { moves, shiftX, shiftY } = area.topology;
    this.#area = area;
    this.#pages = pages;
    this.#pruning = new Pruning(area.topology);
    this.#plainSuccessors = Uint8Array.from(moves, (_, move) => this.#pruning.successors(move, around.fill(1)));
    this.#lineBit = shiftY ? 0 : 4;
    for (let at = 0; at < 256; at++) {
      const { x, y } = moves[(at >> 4) & 7] ?? moves[0];
      const shift = area.shiftOf(at >> 7);
      const length = at & 15;
      this.#runs[at] =
        ((x * length + (shift & shiftX)) >> shiftX) + PATCH * ((y * length + (shift & shiftY)) >> shiftY);
    }
  }

  begin(search: AStar, start: number): void {
    const area = this.#area;
    search.labels.reserve(area.patches << 8);
    search.start(start, this.#pages.movesOf(start), area.uOf(start), area.vOf(start));
    if (search.targets.includes(start)) {
      search.best = search.bestJump = 0;
      search.bestNode = start;
    }
  }

  expand(search: AStar, nodes: number): boolean {
    const area = this.#area;
    const { labels, queue, targets } = search;
    this.#firstPatch = Math.min(...targets) >> 8;
    this.#patchSpan = (Math.max(...targets) >> 8) - this.#firstPatch;
    const isSliced = nodes < Infinity;
    for (const end = search.expanded + nodes; ; ) {
      const cell = queue.take();
      if (cell === EMPTY) return true;
      const slot = labels.slotOf(cell);
      const link = labels.links[slot];
      if ((link & MOVES) === 0) continue;
      if (search.best < Infinity) {
        if (search.isSettled) return true;
        if (!search.isPromising(slot, area.uOf(cell), area.vOf(cell))) continue;
      }
      if (search.expanded >= end) return search.pause(cell);
      search.expanded++;
      labels.links[slot] = link & ~MOVES;
      this.#jumpFrom(search, cell, slot, link & MOVES, isSliced);
    }
  }

  cellOf(node: number): number {
    return node;
  }

  trace({ labels, bestNode, bestJump }: AStar, last: number | undefined): number[] {
    const area = this.#area;
    const legs: number[] = [];
    let cell = last ?? bestNode;
    const add = (link: number): void => {
      const { x, y } = area.topology.moves[(link >> MOVE_SHIFT) & 7];
      legs.push(Math.imul(y, link >> COUNT_SHIFT), Math.imul(x, link >> COUNT_SHIFT));
    };
    if (last === undefined) add(bestJump);
    for (
      let link = labels.links[labels.slotOf(cell)];
      link >> COUNT_SHIFT > 0;
      link = labels.links[labels.slotOf(cell)]
    ) {
      add(link);
      cell = area.moved(cell, (link >> MOVE_SHIFT) & 7, -(link >> COUNT_SHIFT));
    }
    return legs;
  }

  #jumpFrom(search: AStar, from: number, fromSlot: number, moves: number, isSliced: boolean): void {
    const area = this.#area;
    const pages = this.#pages;
    const runs = this.#runs;
    const lineBit = this.#lineBit;
    const firstPatch = this.#firstPatch;
    const patchSpan = this.#patchSpan;
    const { steps, wraps, topology } = area;
    const { lengths } = topology;
    const { labels } = search;
    const labelPages = labels.pages;
    const costPages = pages.pages;
    const cost = labels.costs[fromSlot];
    for (let rest = moves; rest !== 0; rest &= rest - 1) {
      const move = 31 - Math.clz32(rest & -rest);
      let cell = (from + steps[(wraps ? area.stepsOf(from) : (from & 255) << 3) | move]) | 0;
      let price = lengths[move] * pages.costOf(cell);
      if ((cost + price) * TIE >= labels.costs[labelPages[cell >> 8] | (cell & 255)]) continue;
      // Jumps pass over cells without a trace. A label on the first one stops those that would run side by side.
      let slot = labels.claim(cell);
      labels.costs[slot] = cost + price;
      labels.links[slot] = (1 << COUNT_SHIFT) | (move << MOVE_SHIFT);

      let count = 0;
      let total = cost;
      let onward = 0;
      let checkAt = PATCH;
      for (;;) {
        const jump =
          pages.jumps[(costPages[cell >> 8] << 3) | (move << 8) | (cell & 255)] || this.#findJump(cell, move);
        const run = (jump >> RUN_SHIFT) & 15;
        const firstRun = (((cell >> lineBit) & 1) << 7) | (move << 4);
        if (((cell >> 8) - firstPatch) >>> 0 <= patchSpan) {
          for (let i = 0; i <= run; i++) {
            if (!search.targets.includes(cell + runs[firstRun | i]) || (total + price * (i + 1)) * TIE >= search.best)
              continue;
            search.best = total + price * (i + 1);
            search.bestNode = from;
            search.bestJump = ((count + i + 1) << COUNT_SHIFT) | (move << MOVE_SHIFT);
          }
        }
        cell = (cell + runs[firstRun | run]) | 0;
        count = (count + run + 1) | 0;
        total += price * (run + 1);
        onward = jump & MOVES;
        if (onward !== 1 << move) break;
        if (count >= checkAt) {
          search.estimate(area.uOf(cell), area.vOf(cell));
          if (total + search.left > search.horizon || count >= LONGEST_JUMP) break;
          checkAt = count + (count >> 2) + PATCH;
        }
        cell = (cell + steps[(wraps ? area.stepsOf(cell) : (cell & 255) << 3) | move]) | 0;
        price = lengths[move] * pages.costOf(cell);
      }

      if (isSliced) search.include(area.uOf(cell), area.vOf(cell));
      if (onward === 0) continue;
      if (count > 1) {
        if (total * TIE >= labels.costs[labelPages[cell >> 8] | (cell & 255)]) continue;
        slot = labels.claim(cell);
        labels.costs[slot] = total;
      }
      labels.links[slot] = (count << COUNT_SHIFT) | (move << MOVE_SHIFT) | onward;
      search.reach(cell, slot, area.uOf(cell), area.vOf(cell));
    }
  }

  #findJump(cell: number, move: number): number {
    const area = this.#area;
    const pages = this.#pages;
    const slot = pages.slotOf(cell);
    const isPlain = ((pages.moves[slot] || pages.findMoves(cell, slot)) & PLAIN) !== 0;
    if (!isPlain) pages.readAround(cell, around);
    let jump = KNOWN | (isPlain ? this.#plainSuccessors[move] : this.#pruning.successors(move, around));
    const next = cell + area.steps[((cell & 255) << 3) | move];
    const plane = ((slot & ~255) << 3) | (move << 8);
    const goesOn = jump === (KNOWN | (1 << move)) && (isPlain || around[move] === pages.costs[slot]);
    if (goesOn && next >> 8 === cell >> 8 && next === area.next(cell, move)) {
      jump = (pages.jumps[plane | (next & 255)] || this.#findJump(next, move)) + (1 << RUN_SHIFT);
    }
    pages.jumps[plane | (cell & 255)] = jump;
    return jump;
  }
}
