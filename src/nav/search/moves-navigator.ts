import type { Block } from "../../cells/block.js";
import type { Lattice } from "../../cells/lattice.js";
import type { Vec3 } from "../../query/types.js";
import type { Path } from "../types.js";
import { FREE, NOT_LOADED } from "./cell-costs.js";
import { CellSearch } from "./cell-search.js";
import { centerOf, type LineOfSight } from "./line-of-sight.js";
import { type Metric, WALKING } from "./metric.js";
import type { Moves } from "./moves.js";
import type { Navigator, PathQuery, PathSearch } from "./navigator.js";
import type { PathBuilder } from "./path-builder.js";

/** Feet this little below a floor, in cells, are on it: positions often pass through Float32. */
const FLOOR_TOLERANCE = 1 / 1024;

/** A quicker search for ground that all costs the same. */
export interface UniformSearch {
  readonly applies: boolean;
  /** Writes the path, whole or partial, to `builder`. */
  run(start: Vec3, goal: Vec3, maxNodes: number, builder: PathBuilder): Path["status"];
}

/** A `Navigator` over stored links. Its searches run whole in their first slice. */
export class MovesNavigator implements Navigator {
  readonly metric: Metric;
  readonly line: LineOfSight;
  readonly area: Block;
  readonly editsToReplay: number;
  readonly #lattice: Lattice;
  readonly #moves: Moves;
  readonly #cells: CellSearch;
  readonly #jumps: UniformSearch | undefined;

  constructor(lattice: Lattice, moves: Moves, jumps?: UniformSearch) {
    this.metric = moves.metric;
    this.line = moves.line;
    this.area = moves.clearance.area;
    this.editsToReplay = moves.clearance.editsToReplay;
    this.#lattice = lattice;
    this.#moves = moves;
    this.#cells = new CellSearch(moves);
    this.#jumps = jumps;
  }

  get minCellCost(): number {
    return this.#moves.clearance.minCellCost;
  }

  changed(cells: Block): void {
    this.#moves.clearance.changed(cells);
  }

  refresh(): void {
    this.#moves.clearance.refresh();
    this.#moves.clearance.nodes.trim();
  }

  clear(): void {
    this.#moves.clearance.nodes.clear();
  }

  locate({ x, y, z }: Vec3, cell: Vec3, name: string): number {
    const lift = this.metric.movement === WALKING ? FLOOR_TOLERANCE * this.#lattice.size.y : 0;
    return this.#moves.placeAgent(this.#lattice.cellAt({ x, y: y + lift, z }, cell, name));
  }

  costNear({ x, y, z }: Vec3): number {
    const cell = { x: centerOf(x), y: centerOf(y), z: centerOf(z) };
    return this.#moves.placeAgent(cell) === FREE ? this.#moves.clearance.costAt(cell.x, cell.y, cell.z) : 1;
  }

  search(query: PathQuery): PathSearch {
    return { step: (_, builder) => this.#run(query, builder), isSpoiled: () => false, release: () => {} };
  }

  #run({ start, goal, goalState, maxNodes, prune }: PathQuery, builder: PathBuilder): Path["status"] {
    const cells = this.#cells;
    builder.begin(start);
    if (goalState & ~NOT_LOADED) return "unreachable";
    if (this.#jumps?.applies) return this.#jumps.run(start, goal, maxNodes, builder);
    // Each pass has the whole budget, so that pruning loses no path.
    if (prune && cells.run(start, goal, maxNodes, true, builder) === "found") return "found";
    const status = cells.run(start, goal, maxNodes, false, builder);
    // A larger budget is worth trying unless the goal itself is yet to load.
    const hopeless = status === "unreachable" || (status === "budget" && goalState === NOT_LOADED);
    return hopeless && cells.metUnloaded ? "unloaded" : status;
  }
}
