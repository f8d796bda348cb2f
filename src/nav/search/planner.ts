import type { CellField } from "../../cells/cell-field.js";
import type { Lattice } from "../../cells/lattice.js";
import { EditLog } from "../../cells/store/edit-log.js";
import { badNumber, checkBoolean, checkNonNegative, checkObject } from "../../internal/checks.js";
import { createVec3, readVec } from "../../query/input/read-vec.js";
import type { Vec, Vec3 } from "../../query/types.js";
import { readPoints } from "../read-path.js";
import type { Path, Pathfinder, PathOptions } from "../types.js";
import { FREE, NOT_LOADED } from "./cell-costs.js";
import { CellSearch } from "./cell-search.js";
import { nearestImage, WALKING } from "./metric.js";
import type { Moves } from "./moves.js";
import { PathBuilder } from "./path-builder.js";
import { Smoother } from "./smoother.js";

/** Feet this little below a floor, in cells, are on it: positions often pass through Float32. */
const FLOOR_TOLERANCE = 1 / 1024;

/** A quicker search for ground that all costs the same. */
export interface UniformSearch {
  readonly applies: boolean;
  /** Writes the path, whole or partial, to `builder`. */
  run(start: Vec3, goal: Vec3, maxNodes: number, builder: PathBuilder): Path["status"];
}

/** All that the pathfinders have in common: checks the caller's arguments, and tries the line and then a search. */
export class Planner implements Pathfinder {
  readonly #lattice: Lattice;
  readonly #moves: Moves;
  readonly #cells: CellSearch;
  readonly #jumps: UniformSearch | undefined;
  readonly #builder: PathBuilder;
  readonly #maxNodes: number;
  readonly #edits: EditLog;
  /** How many of the edits the caches know of. */
  #editsSeen: number;
  #disposed = false;
  readonly #start = createVec3();
  readonly #goal = createVec3();

  constructor(field: CellField, moves: Moves, maxNodes: number, jumps?: UniformSearch) {
    this.#lattice = field.lattice;
    this.#moves = moves;
    this.#cells = new CellSearch(moves);
    this.#jumps = jumps;
    this.#builder = new PathBuilder(field.lattice, moves.metric.movement === WALKING);
    this.#maxNodes = maxNodes;
    field.edits ??= new EditLog();
    this.#edits = field.edits;
    field.edits.reserve(moves.clearance.editsToReplay);
    this.#editsSeen = field.edits.count;
  }

  findPath(from: Vec, to: Vec, options: PathOptions = {}): Path {
    checkObject("options", options);
    const { lineFirst = true, prune = false, maxNodes = this.#maxNodes } = options;
    checkBoolean("options.lineFirst", lineFirst);
    checkBoolean("options.prune", prune);
    if (maxNodes !== Infinity && !(Number.isInteger(maxNodes) && maxNodes > 0)) {
      throw badNumber("options.maxNodes", maxNodes, "an integer above 0, or Infinity");
    }
    this.#readEnds(from, to);
    const builder = this.#builder;
    const startState = this.#moves.placeAgent(this.#start);
    const goalState = this.#moves.placeAgent(this.#goal);
    builder.begin(this.#start);

    let status: Path["status"] = "found";
    const direct =
      lineFirst && (startState | goalState) === FREE && this.#tryLine(this.#moves.clearance.minCellCost, builder);
    if (direct) builder.cost = this.#moves.line.cost;
    else if ((startState | goalState) & ~NOT_LOADED) status = "unreachable";
    else if (startState === NOT_LOADED) status = "unloaded";
    else status = this.#search(maxNodes, prune, goalState === NOT_LOADED);
    return { status, points: builder.toWorld(), cost: builder.cost, direct };
  }

  canGoStraight(from: Vec, to: Vec): boolean {
    this.#readEnds(from, to);
    return (
      (this.#moves.placeAgent(this.#start) | this.#moves.placeAgent(this.#goal)) === FREE && this.#tryLine(Infinity)
    );
  }

  smooth(path: Path, options: { cornerRadius?: number } = {}): Path {
    checkObject("options", options);
    const { cornerRadius = this.#moves.metric.unit / 2 } = options;
    checkNonNegative("options.cornerRadius", cornerRadius);
    const builder = this.#builder;
    const points = readPoints(path, this.#lattice.flat);
    for (const point of points) this.#lattice.cellAt(point, this.#start, "A point of path");
    this.#refresh();
    const places = points.map((point) => builder.toCells(point));
    new Smoother(this.#moves).run(places, cornerRadius, builder);
    return { status: path.status, points: builder.toWorld(), cost: builder.cost, direct: path.direct };
  }

  dispose(): void {
    this.#disposed = true;
    this.#moves.clearance.nodes.clear();
  }

  #refresh(): void {
    if (this.#disposed) throw new Error("This pathfinder is disposed; create another.");
    const { clearance } = this.#moves;
    if (!this.#edits.replay(this.#editsSeen, clearance)) clearance.changed(clearance.area);
    this.#editsSeen = this.#edits.count;
    clearance.refresh();
    clearance.nodes.trim();
  }

  /** The goal becomes its copy nearest to the start. */
  #readEnds(from: Vec, to: Vec): void {
    const start = this.#readCell(from, "from", this.#start);
    const goal = this.#readCell(to, "to", this.#goal);
    const { periodX, periodY } = this.#moves.metric;
    goal.x = start.x + nearestImage(goal.x - start.x, periodX);
    goal.y = start.y + nearestImage(goal.y - start.y, periodY);
    this.#refresh();
  }

  #readCell(point: Vec, name: string, out: Vec3): Vec3 {
    const lattice = this.#lattice;
    readVec(point, lattice.flat, out, name);
    if (this.#moves.metric.movement === WALKING) out.y += FLOOR_TOLERANCE * lattice.size.y;
    return lattice.cellAt(out, out, name);
  }

  #tryLine(maxCellCost: number, builder?: PathBuilder): boolean {
    const { line } = this.#moves;
    line.maxCellCost = maxCellCost;
    return line.reaches(this.#start, this.#goal, builder);
  }

  #search(maxNodes: number, prune: boolean, goalUnloaded: boolean): Path["status"] {
    const start = this.#start;
    const goal = this.#goal;
    const builder = this.#builder;
    const cells = this.#cells;
    if (this.#jumps?.applies) return this.#jumps.run(start, goal, maxNodes, builder);
    // Each pass has the whole budget, so that pruning loses no path.
    if (prune && cells.run(start, goal, maxNodes, true, builder) === "found") return "found";
    const status = cells.run(start, goal, maxNodes, false, builder);
    // A larger budget is worth trying unless the goal itself is yet to load.
    const hopeless = status === "unreachable" || (status === "budget" && goalUnloaded);
    return hopeless && cells.metUnloaded ? "unloaded" : status;
  }
}
