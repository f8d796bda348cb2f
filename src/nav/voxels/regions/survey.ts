import type { Block } from "../../../cells/block.js";
import { FLOOR, IN_FROM_UNLOADED, OUT_TO_UNLOADED, X, Y, Z } from "../graph/node-table.js";
import type { VoxelGraph } from "../graph/voxel-graph.js";
import { lowestOf, Runs } from "./runs.js";

/** The zone of a sector's own runs. Those of each sector around it have another. */
export const OWN = 0;
/** That of a cell that has turned out to be no place. */
const NOWHERE = 999;

// The ways that moves go between two runs.
export const FORTH = 1;
export const BACK = 2;
export const BOTH = FORTH | BACK;

const AT_UNLOADED = IN_FROM_UNLOADED | OUT_TO_UNLOADED;

const SURVEY_BYTES = 7000;
const RUN_BYTES = 30;
const DOUBT_BYTES = 60;

/** A sector's regions, numbered from 0. Cells count from the corner of its window. */
export interface Layout {
  /** Tagged with their regions. */
  readonly runs: Runs;
  /** By run, the height of a floor that is not at the bottom of its cell, or else NaN. Undefined if all are. */
  readonly floors: Float64Array | undefined;
  /** By region, its nodes' `IN_FROM_UNLOADED` and `OUT_TO_UNLOADED`. */
  readonly marks: readonly number[];
}

/** Moves from a region to a cell of another, or the other way. */
export interface Crossing {
  readonly region: number;
  readonly isExit: boolean;
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** Some cells of a run that only the graph can tell of. */
interface Doubt {
  readonly run: number;
  bits: number;
  /** Whether they may have more moves than were found. If not, they are just near what is not loaded. */
  readonly hasMoves: boolean;
}

/** The places in and around a sector, as a union-find. Runs of one zone are united where moves join them both ways. */
export class Survey {
  /** Tagged with their zones. */
  readonly runs: Runs;
  readonly doubts: Doubt[] = [];
  /** A root is the first of its runs. */
  readonly #parents: Int32Array;
  /** The other moves: a run that one leaves, then the run that it enters. */
  readonly #moves: number[] = [];
  #floors: Float64Array | undefined = undefined;
  readonly #marks = new Map<number, number>();
  #result: [Layout, Crossing[]] | undefined = undefined;

  constructor(runs: Runs) {
    this.runs = runs;
    this.#parents = new Int32Array(runs.count);
    for (let run = 0; run < runs.count; run++) this.#parents[run] = run;
  }

  /** About what V8 takes for it. */
  get bytes(): number {
    return SURVEY_BYTES + RUN_BYTES * this.runs.count + DOUBT_BYTES * this.doubts.length;
  }

  get isDone(): boolean {
    return this.#result !== undefined;
  }

  join(run: number, other: number, ways: number): void {
    const zones = this.runs.tags;
    if (ways === BOTH && zones[run] === zones[other]) {
      const one = this.#rootOf(run);
      const two = this.#rootOf(other);
      this.#parents[Math.max(one, two)] = Math.min(one, two);
    } else if (zones[run] === OWN || zones[other] === OWN) {
      if (ways & FORTH) this.#moves.push(run, other);
      if (ways & BACK) this.#moves.push(other, run);
    }
  }

  /** Asks the graph about one cell that is in doubt. Once there is none, it returns what has been found. */
  advance(graph: VoxelGraph, window: Block): [Layout, Crossing[]] | undefined {
    const { doubts } = this;
    for (; doubts.length > 0; doubts.pop()) {
      const doubt = doubts[doubts.length - 1];
      if (doubt.bits === 0 || (!doubt.hasMoves && this.#marks.get(this.#rootOf(doubt.run)) === AT_UNLOADED)) continue;
      this.#ask(graph, window, doubt);
      return;
    }
    this.#result ??= this.#label();
    return this.#result;
  }

  #rootOf(run: number): number {
    const parents = this.#parents;
    let root = run;
    for (; parents[root] !== root; root = parents[root]) parents[root] = parents[parents[root]];
    return root;
  }

  #ask(graph: VoxelGraph, { minX, minY, minZ }: Block, doubt: Doubt): void {
    const { nodes } = graph;
    const { runs } = this;
    const { run, bits } = doubt;
    const y = minY + runs.yOf(run);
    const node = graph.nodeAt(minX + lowestOf(bits), y, minZ + runs.zOf(run));
    doubt.bits &= bits - 1;
    if (node < 0) {
      runs.tags[run] = NOWHERE;
    } else if (doubt.hasMoves) {
      if (nodes.number(node, FLOOR) !== y) {
        this.#floors ??= new Float64Array(runs.count).fill(NaN);
        this.#floors[run] = nodes.number(node, FLOOR);
      }
      graph.forEachTarget(node, (target) => {
        const other = runs.find(
          nodes.cell(target, X) - minX,
          nodes.cell(target, Y) - minY,
          nodes.cell(target, Z) - minZ,
        );
        // An edit that changes a move between two cells outside need not drop this sector.
        if (other < 0 || (runs.tags[run] !== OWN && runs.tags[other] !== OWN)) return;
        if (this.#rootOf(other) === this.#rootOf(run)) return;
        let ways = FORTH;
        graph.forEachTarget(target, (next) => {
          if (next === node) ways = BOTH;
        });
        this.join(run, other, ways);
      });
    } else {
      graph.twoWayOf(node);
      const root = this.#rootOf(run);
      this.#marks.set(root, (this.#marks.get(root) ?? 0) | (nodes.marks[node] & AT_UNLOADED));
    }
  }

  #label(): [Layout, Crossing[]] {
    const all = this.runs;
    const { count, tags: zones } = all;
    const labels = new Int32Array(count);
    const marks: number[] = [];
    let own = 0;
    for (let run = 0; run < count; run++) if (zones[run] === OWN) own++;
    const runs = new Runs(all.height, own);
    const floors = this.#floors?.filter((_, run) => zones[run] === OWN);
    for (let run = 0; run < count; run++) {
      if (zones[run] !== OWN) continue;
      const root = this.#rootOf(run);
      labels[run] = root === run ? marks.push(0) - 1 : labels[root];
      runs.add(all.rows[run], all.bits[run], labels[run]);
    }
    for (const [run, bits] of this.#marks) marks[labels[run]] |= bits;

    const moves = this.#moves;
    const crossings: Crossing[] = [];
    const cross = (run: number, isExit: boolean, other: number): void => {
      if (zones[run] !== OWN) return;
      crossings.push({
        region: labels[run],
        isExit,
        x: lowestOf(all.bits[other]),
        y: all.yOf(other),
        z: all.zOf(other),
      });
    };
    const seen = new Set<number>();
    for (let at = 0; at < moves.length; at += 2) {
      const from = this.#rootOf(moves[at]);
      const to = this.#rootOf(moves[at + 1]);
      if (from === to || seen.has(from * count + to)) continue;
      seen.add(from * count + to);
      cross(from, true, to);
      cross(to, false, from);
    }
    return [{ runs, floors, marks }, crossings];
  }
}
