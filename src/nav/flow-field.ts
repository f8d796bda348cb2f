import { badType, checkBoolean, checkLimit, checkObject } from "../internal/checks.js";
import { createVec3, readVec } from "../query/input/read-vec.js";
import type { Vec, Vec3 } from "../query/types.js";
import { FREE } from "./search/cell-costs.js";
import type { Flow } from "./search/navigator.js";
import { checkNodes, Planner, replace } from "./search/planner.js";
import { TileFlow } from "./tiles/tile-flow.js";
import { TileNavigator } from "./tiles/tile-navigator.js";
import type { TilePathfinder } from "./tiles/tile-pathfinder.js";
import { VoxelFlow } from "./voxels/voxel-flow.js";
import type { VoxelNavigator } from "./voxels/voxel-navigator.js";
import type { VoxelPathfinder } from "./voxels/voxel-pathfinder.js";

/** A cost this little over `maxCost` is within it: ten steps of 0.1 add up to more than 1. */
const SLACK = 1 + 1e-9;

/**
 * The cheapest way to the nearest goal from everywhere, for crowds and movement ranges. It is worked out only as far as
 * it is asked for, and follows edits. Its methods throw a `RangeError` or `TypeError` for an argument that is not valid,
 * and an `Error` once its pathfinder is disposed.
 */
export class FlowField {
  readonly #planner: Planner;
  readonly #maxCost: number;
  readonly #isOutward: boolean;
  readonly #goals: { readonly point: Vec3; readonly cell: Vec3; isFree: boolean }[];
  #flow: Flow | undefined = undefined;
  #version = -1;
  readonly #point = createVec3();
  readonly #cell = createVec3();

  /**
   * The agent and its world are those of `finder`. `goals` are points of the world, and are copied; one where the agent
   * cannot be does not count until it can.
   * @throws `RangeError` or `TypeError` if an argument is not valid, or there is neither an `area` nor a `maxCost`.
   */
  constructor(
    finder: TilePathfinder | VoxelPathfinder,
    goals: readonly Vec[],
    options: {
      /** Cells from which the way costs more have none. Needed if `finder` has no `area`. Default: no limit. */
      maxCost?: number;
      /**
       * For a movement range: ways lead out from the goals, which on weighted ground or over a drop is not the same.
       * `directionAt` then points at the cell before. Default false.
       */
      outward?: boolean;
    } = {},
  ) {
    const planner: Planner = finder?.planner;
    if (!(planner instanceof Planner)) throw badType("finder", finder, "a TilePathfinder or a VoxelPathfinder");
    if (!Array.isArray(goals)) throw badType("goals", goals, "an array of points");
    checkObject("options", options);
    const { maxCost = Infinity, outward = false } = options;
    this.#isOutward = checkBoolean("options.outward", outward);
    this.#maxCost = checkLimit("options.maxCost", maxCost) * SLACK;
    if (maxCost === Infinity && !planner.isBounded) {
      throw new RangeError("options.maxCost must be finite, since the pathfinder has no area to end the field.");
    }
    this.#planner = planner;
    planner.refresh();
    this.#goals = Array.from(goals, (goal, i) => {
      const [point, cell] = [createVec3(), createVec3()];
      readVec(goal, planner.isFlat, point, `goals[${i}]`);
      return { point, cell, isFree: planner.navigator.locate(point, cell, `goals[${i}]`, !outward) === FREE };
    });
  }

  /** As `findPath`'s cost without `lineFirst`, or `Infinity`. It spreads the field as far as it needs to. */
  costAt(point: Vec): number {
    const flow = this.#refresh();
    return this.#locate(point) ? flow.costAt(this.#cell) : Infinity;
  }

  /** A unit vector from `point` towards the middle of the next cell; null at a goal, and where there is no way. */
  directionAt(point: Vec, out: Vec3 = createVec3()): Vec3 | null {
    checkObject("out", out, "{ x, y, z }");
    const flow = this.#refresh();
    const next = this.#cell;
    if (!(this.#locate(point) && flow.moveOn(next))) return null;
    this.#planner.builder.moveToWorld(next);
    const from = this.#point;
    const x = next.x - from.x;
    const y = next.y - from.y;
    const z = next.z - from.z;
    const length = Math.sqrt(x * x + y * y + z * z);
    out.x = x / length;
    out.y = y / length;
    out.z = z / length;
    return out;
  }

  /** Spreads it ahead of need, by so many cells. True once it is whole. */
  advance(nodes: number): boolean {
    checkNodes("nodes", nodes);
    return this.#refresh().advance(nodes);
  }

  #locate(point: Vec): boolean {
    readVec(point, this.#planner.isFlat, this.#point, "point");
    return this.#planner.navigator.locate(this.#point, this.#cell, "point", this.#isOutward) === FREE;
  }

  #refresh(): Flow {
    const planner = this.#planner;
    planner.refresh();
    if (this.#flow !== undefined && this.#version === planner.version) return this.#flow;
    this.#version = planner.version;
    if (this.#moveGoals() || !this.#flow?.catchUp()) {
      const cells = this.#goals.filter((goal) => goal.isFree).map((goal) => goal.cell);
      this.#flow = createFlow(planner, cells, this.#maxCost, this.#isOutward);
    }
    return this.#flow;
  }

  /** Finds the goals' cells again. Returns whether an edit has moved, blocked or freed any. */
  #moveGoals(): boolean {
    let moved = false;
    for (const goal of this.#goals) {
      const isFree = this.#planner.navigator.locate(goal.point, this.#cell, "A goal", !this.#isOutward) === FREE;
      if (replace(goal.cell, this.#cell) || isFree !== goal.isFree) moved = true;
      goal.isFree = isFree;
    }
    return moved;
  }
}

function createFlow({ navigator }: Planner, goals: Vec3[], maxCost: number, isOutward: boolean): Flow {
  if (navigator instanceof TileNavigator) return new TileFlow(navigator, goals, maxCost, isOutward);
  return new VoxelFlow(navigator as VoxelNavigator, goals, maxCost, isOutward);
}
