import type { CellField } from "../cells/cell-field.js";
import type { Lattice } from "../cells/lattice.js";
import type { EditLog } from "../cells/store/edit-log.js";
import { badNumber, checkBoolean, checkNonNegative, checkObject } from "../internal/checks.js";
import { createVec3, readVec } from "../query/input/read-vec.js";
import type { Vec, Vec3 } from "../query/types.js";
import { CellSearch } from "./cell-search.js";
import { FREE, MISSING } from "./costs.js";
import type { JumpSearch } from "./jump-search.js";
import { nearestImage, WALKING } from "./metric.js";
import type { Moves } from "./moves.js";
import { readPoints } from "./read-path.js";
import { Smoother } from "./smooth.js";
import { Trail } from "./trail.js";
import type { Path, Pathfinder, PathOptions } from "./types.js";

/** Feet this little below a floor, in cells, are on it: positions often pass through Float32. */
const SINK = 1 / 1024;

/** All that the pathfinders have in common: checks the caller's arguments, and tries the line and then a search. */
export class Planner implements Pathfinder {
  readonly #lattice: Lattice;
  readonly #moves: Moves;
  readonly #cells: CellSearch;
  readonly #jumps: JumpSearch | undefined;
  readonly #trail: Trail;
  readonly #maxNodes: number;
  readonly #edits: EditLog;
  /** How many of the edits the caches know of. */
  #editsSeen: number;
  #disposed = false;
  readonly #start = createVec3();
  readonly #goal = createVec3();

  constructor(field: CellField, moves: Moves, maxNodes: number, jumps?: JumpSearch) {
    this.#lattice = field.lattice;
    this.#moves = moves;
    this.#cells = new CellSearch(moves);
    this.#jumps = jumps;
    this.#trail = new Trail(field.lattice, moves.metric.gait === WALKING);
    this.#maxNodes = maxNodes;
    this.#edits = field.edits;
    field.edits.reserve(moves.room.editsToReplay);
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
    const trail = this.#trail;
    const startState = this.#moves.settle(this.#start);
    const goalState = this.#moves.settle(this.#goal);
    trail.begin(this.#start);

    let status: Path["status"] = "found";
    const direct = lineFirst && (startState | goalState) === FREE && this.#tryLine(this.#moves.room.cheapest, trail);
    if (direct) trail.cost = this.#moves.line.cost;
    else if ((startState | goalState) & ~MISSING) status = "unreachable";
    else if (startState === MISSING) status = "unloaded";
    else status = this.#search(maxNodes, prune, goalState === MISSING);
    return { status, points: trail.toWorld(), cost: trail.cost, direct };
  }

  canGoStraight(from: Vec, to: Vec): boolean {
    this.#readEnds(from, to);
    return (this.#moves.settle(this.#start) | this.#moves.settle(this.#goal)) === FREE && this.#tryLine(Infinity);
  }

  smooth(path: Path, options: { cornerRadius?: number } = {}): Path {
    checkObject("options", options);
    const { cornerRadius = this.#moves.metric.unit / 2 } = options;
    checkNonNegative("options.cornerRadius", cornerRadius);
    const trail = this.#trail;
    const points = readPoints(path, this.#lattice.flat);
    for (const point of points) this.#lattice.cellAt(point, this.#start, "A point of path");
    this.#refresh();
    const places = points.map((point) => trail.toCells(point));
    new Smoother(this.#moves).run(places, cornerRadius, trail);
    return { status: path.status, points: trail.toWorld(), cost: trail.cost, direct: path.direct };
  }

  dispose(): void {
    this.#disposed = true;
    this.#moves.room.nodes.clear();
  }

  #refresh(): void {
    if (this.#disposed) throw new Error("This pathfinder is disposed; create another.");
    const { room } = this.#moves;
    if (!this.#edits.replay(this.#editsSeen, room)) room.changed(room.area);
    this.#editsSeen = this.#edits.count;
    room.refresh();
    room.nodes.trim();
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
    if (this.#moves.metric.gait === WALKING) out.y += SINK * lattice.size.y;
    return lattice.cellAt(out, out, name);
  }

  #tryLine(dearest: number, trail?: Trail): boolean {
    const { line } = this.#moves;
    line.dearest = dearest;
    return line.reaches(this.#start, this.#goal, trail);
  }

  #search(maxNodes: number, prune: boolean, goalUnloaded: boolean): Path["status"] {
    const start = this.#start;
    const goal = this.#goal;
    const trail = this.#trail;
    const cells = this.#cells;
    if (this.#jumps?.room.even) return this.#jumps.run(start, goal, maxNodes, trail);
    // Each pass has the whole budget, so that pruning loses no path.
    if (prune && cells.run(start, goal, maxNodes, true, trail) === "found") return "found";
    const status = cells.run(start, goal, maxNodes, false, trail);
    // A larger budget is worth trying unless the goal itself is yet to load.
    const hopeless = status === "unreachable" || (status === "budget" && goalUnloaded);
    return hopeless && cells.metUnloaded ? "unloaded" : status;
  }
}
