import type { CellField } from "../../cells/cell-field.js";
import { EditLog } from "../../cells/store/edit-log.js";
import { badNumber, checkBoolean, checkNonNegative, checkObject } from "../../internal/checks.js";
import { createVec3, readVec } from "../../query/input/read-vec.js";
import type { Vec, Vec3 } from "../../query/types.js";
import { readPoints } from "../read-path.js";
import type { Path, Pathfinder, PathOptions, PendingPath } from "../types.js";
import { FREE, NOT_LOADED } from "./cell-costs.js";
import { startAt } from "./exact-start.js";
import { nearestImage } from "./metric.js";
import type { Navigator, PathSearch } from "./navigator.js";
import type { PathBuilder } from "./path-builder.js";
import { Smoother } from "./smoother.js";

const DEFAULT_MAX_NODES = 65_536;
/** After this many fresh starts, each further one doubles a search's slices, so that edits cannot hold it off for ever. */
const FREE_RESTARTS = 3;

/** A caller's arguments, checked and copied, and how far their search has come. */
class Request {
  readonly from = createVec3();
  readonly to = createVec3();
  lineFirst = true;
  exactStart = false;
  prune = false;
  maxNodes = 0.5;
  hasBudget = false;

  readonly start = createVec3();
  readonly goal = createVec3();
  startState = FREE;
  goalState = FREE;
  search: PathSearch | undefined = undefined;
  /** Of the world in which the line was tried. */
  version = 0;
}

/** All that the pathfinders have in common: checks the caller's arguments, and tries the line and then a search. */
export class Planner<Agent extends Navigator = Navigator> implements Pathfinder {
  readonly navigator: Agent;
  readonly builder: PathBuilder;
  readonly isFlat: boolean;
  /** Whether it has an `area`. */
  readonly isBounded: boolean;
  /** Rises at each `refresh` that finds the world changed. */
  version = 0;
  readonly #field: CellField;
  readonly #edits: EditLog;
  /** How many of the edits, and which version of the kinds, the navigator knows of. */
  #editsSeen: number;
  #kindsSeen = -1;
  #disposed = false;
  /** For the calls that end at once. */
  readonly #request = new Request();
  readonly #cell = createVec3();

  constructor(field: CellField, navigator: Agent, builder: PathBuilder, isBounded: boolean) {
    this.navigator = navigator;
    this.builder = builder;
    this.#field = field;
    this.isFlat = field.lattice.flat;
    this.isBounded = isBounded;
    field.edits ??= new EditLog();
    this.#edits = field.edits;
    field.edits.reserve(navigator.editsToReplay);
    this.#editsSeen = field.edits.count;
  }

  findPath(from: Vec, to: Vec, options?: PathOptions): Path {
    return this.#step(this.#read(from, to, options, this.#request), Infinity) as Path;
  }

  begin(from: Vec, to: Vec, options?: PathOptions): PendingPath {
    const request = this.#read(from, to, options, new Request());
    let path: Path | undefined;
    let restarts = 0;
    let pace = 1;
    const step = (nodes: number): Path | undefined => {
      checkNodes("nodes", nodes);
      if (path !== undefined) return path;
      this.refresh();
      const moved = this.#locateEnds(request);
      if (request.search !== undefined && (moved || request.search.isSpoiled())) {
        request.search.release();
        request.search = undefined;
        if (++restarts > FREE_RESTARTS) pace *= 2;
      }
      path = this.#step(request, nodes * pace);
      return path;
    };
    return { step };
  }

  canGoStraight(from: Vec, to: Vec): boolean {
    const { start, goal, startState, goalState } = this.#read(from, to, undefined, this.#request);
    const { line } = this.navigator;
    line.maxCellCost = Infinity;
    return (startState | goalState) === FREE && line.reaches(start, goal);
  }

  smooth(path: Path, options: { cornerRadius?: number } = {}): Path {
    checkObject("options", options);
    const { navigator, builder } = this;
    const { cornerRadius = navigator.metric.unit / 2 } = options;
    checkNonNegative("options.cornerRadius", cornerRadius);
    const { lattice } = this.#field;
    const points = readPoints(path, lattice.flat);
    for (const point of points) lattice.cellAt(point, this.#cell, "A point of path");
    this.refresh();
    new Smoother(navigator).run(
      points.map((point) => builder.toCells(point)),
      cornerRadius,
      builder,
    );
    return this.#toPath(path.status, path.direct);
  }

  dispose(): void {
    this.#disposed = true;
    this.navigator.clear();
  }

  /** Catches up with the world. Every query begins with it. */
  refresh(): void {
    if (this.#disposed) throw new Error("This pathfinder is disposed; create another.");
    const { navigator } = this;
    const edits = this.#edits;
    const { version } = this.#field.kinds;
    if (edits.count !== this.#editsSeen || version !== this.#kindsSeen) {
      if (!edits.replay(this.#editsSeen, navigator)) navigator.changed(navigator.area);
      this.#editsSeen = edits.count;
      this.#kindsSeen = version;
      this.version++;
    }
    navigator.refresh();
  }

  #read(from: Vec, to: Vec, options: PathOptions = {}, request: Request): Request {
    checkObject("options", options);
    const { lineFirst = true, exactStart = false, prune = false } = options;
    const { maxNodes = this.isBounded ? Infinity : DEFAULT_MAX_NODES } = options;
    request.lineFirst = checkBoolean("options.lineFirst", lineFirst);
    request.exactStart = checkBoolean("options.exactStart", exactStart);
    request.prune = checkBoolean("options.prune", prune);
    request.maxNodes = checkNodes("options.maxNodes", maxNodes);
    request.hasBudget = options.maxNodes !== undefined;
    request.search = undefined;
    readVec(from, this.isFlat, request.from, "from");
    readVec(to, this.isFlat, request.to, "to");
    this.refresh();
    this.#locateEnds(request);
    return request;
  }

  /** Returns whether they differ from the last time. The goal becomes its copy nearest to the start. */
  #locateEnds(request: Request): boolean {
    const { navigator } = this;
    const { start, goal, startState, goalState } = request;
    const cell = this.#cell;
    request.startState = navigator.locate(request.from, cell, "from", false);
    const startMoved = replace(start, cell);
    request.goalState = navigator.locate(request.to, cell, "to", true);
    cell.x = start.x + nearestImage(cell.x - start.x, navigator.metric.periodX);
    cell.y = start.y + nearestImage(cell.y - start.y, navigator.metric.periodY);
    return replace(goal, cell) || startMoved || request.startState !== startState || request.goalState !== goalState;
  }

  #step(request: Request, nodes: number): Path | undefined {
    const { builder, navigator } = this;
    const { start, startState } = request;
    const exact = request.exactStart ? builder.toCells(request.from) : undefined;
    if (startState !== FREE) {
      builder.begin(exact ?? start);
      return this.#finish(request, startState === NOT_LOADED ? "unloaded" : "unreachable", false);
    }
    // An edit may clear the line where the search has not looked.
    if (request.search === undefined || request.version !== this.version) {
      request.version = this.version;
      if (exact !== undefined && this.#tryLine(request, exact)) return this.#finish(request, "found", true);
      if (this.#tryLine(request, start)) return this.#finish(request, "found", true, exact);
    }
    request.search ??= navigator.search(request);
    const status = request.search.step(nodes, builder);
    if (status === undefined) return;
    request.search.release();
    request.search = undefined;
    return this.#finish(request, status, false, exact);
  }

  /** Writes the straight line to the goal, if it serves. */
  #tryLine({ lineFirst, goal, goalState }: Request, from: Vec3): boolean {
    if (!lineFirst || goalState !== FREE) return false;
    const { builder } = this;
    const { line } = this.navigator;
    builder.begin(from);
    line.maxCellCost = this.navigator.leastCost(from, goal);
    if (!line.reaches(from, goal, builder)) return false;
    builder.cost = line.cost;
    return true;
  }

  /** With `lead`, the path that has been written is yet to be joined to that place. */
  #finish(request: Request, status: Path["status"], direct: boolean, lead?: Vec3): Path {
    if (lead !== undefined) startAt(lead, this.navigator, this.builder);
    const path = this.#toPath(status, direct);
    // The way through places and back rounds.
    if (request.exactStart) replace(path.points[0], request.from);
    return path;
  }

  #toPath(status: Path["status"], direct: boolean): Path {
    const { builder } = this;
    const path: Path = { status, points: builder.toWorld(), cost: builder.cost, direct };
    const footprint = this.navigator.footprint?.();
    if (footprint !== undefined) path.footprint = footprint;
    return path;
  }
}

export function checkNodes(name: string, nodes: number): number {
  if (nodes === Infinity || (Number.isInteger(nodes) && nodes > 0)) return nodes;
  throw badNumber(name, nodes, "an integer above 0, or Infinity");
}

/** Copies `cell` to `out`, and returns whether that changed it. */
export function replace(out: Vec3, { x, y, z }: Vec3): boolean {
  const differs = out.x !== x || out.y !== y || out.z !== z;
  out.x = x;
  out.y = y;
  out.z = z;
  return differs;
}
