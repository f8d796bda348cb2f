import { Block } from "../../cells/block.js";
import { readRange } from "../../cells/lattice.js";
import {
  badNumber,
  badType,
  checkChoice,
  checkInteger,
  checkMask,
  checkObject,
  checkRecord,
} from "../../internal/checks.js";
import { SOLID } from "../../query/constants.js";
import type { CellRange, Vec } from "../../query/types.js";
import { WATER } from "../../voxel/terrain.js";
import type { VoxelStore } from "../../voxel/voxel-store.js";
import { FLYING, Metric, WALKING } from "../search/metric.js";
import { MAX_AGENT_SIZE } from "../search/navigator.js";
import { PathBuilder } from "../search/path-builder.js";
import { Planner } from "../search/planner.js";
import type { Path, Pathfinder, PathOptions, PendingPath } from "../types.js";
import { FlyGraph } from "./graph/fly-graph.js";
import { VoxelClearance } from "./graph/voxel-clearance.js";
import { VoxelKinds } from "./graph/voxel-kinds.js";
import { VoxelNavigator } from "./voxel-navigator.js";
import { WalkGraph } from "./walkers/walk-graph.js";

/** 2^30, less what an agent may read beyond its cell. */
const EDGE_OF_SPACE = 1_073_741_824 - 256;

/** Finds paths through a `VoxelStore`, where y is up. Walkers take slabs and stairs by their true height. */
export class VoxelPathfinder implements Pathfinder {
  /** @internal */
  readonly planner: Planner<VoxelNavigator>;

  /** @throws `RangeError` or `TypeError` if an option is not valid. */
  constructor(
    voxels: VoxelStore,
    options: {
      /** Default "walk". "swim" stays on the `WATER` layer. It and "fly" take 26 directions without cutting corners. */
      mode?: "walk" | "swim" | "fly";
      /** The cells that the agent's feet stay within, at its full width. Default: all of space. */
      area?: CellRange;
      /** In whole voxels, 1 (default) to 64. An even width extends towards the positive axes. */
      width?: number;
      /** In voxels, any number from 1 to 64, upwards from the path. Default 2. */
      height?: number;
      /** The highest step that a walker climbs, in voxels: any number from 0 to 64. Default 1. */
      stepUp?: number;
      /** The deepest drop that a walker takes, in voxels: any number from 0 to 64. Default 1. */
      maxDrop?: number;
      /** The layers that block, and that bear a walker. Default `SOLID`. */
      mask?: number;
      /** This agent's cost by voxel value, above 0, over the kinds'. Infinity forbids being on or in it. */
      costs?: Record<number, number>;
    } = {},
  ) {
    if (voxels?.field?.lattice.flat !== false) throw badType("voxels", voxels, "a VoxelStore");
    checkObject("options", options);
    const { field } = voxels;
    const { mode = "walk", area, width = 1, height = 2, stepUp = 1, maxDrop = 1, mask = SOLID, costs = {} } = options;
    const walks = checkChoice("options.mode", mode, ["walk", "swim", "fly"]) === "walk";
    const body = {
      width: checkInteger("options.width", width, 1, MAX_AGENT_SIZE),
      height: checkMeasure("options.height", height, 1),
      stepUp: checkMeasure("options.stepUp", stepUp, 0),
      maxDrop: checkMeasure("options.maxDrop", maxDrop, 0),
    };
    const medium = mode === "swim" ? WATER : 0;
    const kinds = new VoxelKinds(field.kinds, walks, checkMask("options.mask", mask), medium, readCosts(costs));

    const { lattice } = field;
    const metric = new Metric(walks ? WALKING : FLYING, lattice.size);
    const clearance = new VoxelClearance(field.store, kinds, readArea(area), width);
    const makeGraph = (): WalkGraph | FlyGraph =>
      walks ? new WalkGraph(clearance, metric, body) : new FlyGraph(clearance, metric, width, height);
    const navigator = new VoxelNavigator(lattice, makeGraph, body);
    this.planner = new Planner(field, navigator, new PathBuilder(lattice, walks), area !== undefined);
  }

  /** The cheapest path between the voxels that hold two points. A walker's points are its feet. */
  findPath(from: Vec, to: Vec, options?: PathOptions): Path {
    return this.planner.findPath(from, to, options);
  }

  /** `findPath` in slices, any number at a time. One that an edit has spoiled starts over. */
  begin(from: Vec, to: Vec, options?: PathOptions): PendingPath {
    return this.planner.begin(from, to, options);
  }

  /** Whether the agent fits all along the line between two points' voxels. A walker follows the floor. */
  canGoStraight(from: Vec, to: Vec): boolean {
    return this.planner.canGoStraight(from, to);
  }

  /** A new path without needless turns, curved from `cornerRadius` (default half a voxel) before each corner. */
  smooth(path: Path, options?: { cornerRadius?: number }): Path {
    return this.planner.smooth(path, options);
  }

  /** Frees its cached moves at once; later queries throw. One that is simply dropped is collected. */
  dispose(): void {
    this.planner.dispose();
  }
}

function checkMeasure(name: string, voxels: number, least: number): number {
  if (typeof voxels === "number" && voxels >= least && voxels <= MAX_AGENT_SIZE) return voxels;
  throw badNumber(name, voxels, `a number from ${least} to ${MAX_AGENT_SIZE}`);
}

function readArea(range: CellRange | undefined): Block {
  const area = new Block();
  area.set(-EDGE_OF_SPACE, -EDGE_OF_SPACE, -EDGE_OF_SPACE, EDGE_OF_SPACE, EDGE_OF_SPACE, EDGE_OF_SPACE);
  if (range === undefined) return area;
  checkObject("options.area", range, "{ from, to }");
  if (area.setIntersection(area, readRange(range, false, "options.area"))) return area;
  throw new RangeError("options.area holds no cells; its to must be above its from on every axis.");
}

function readCosts(costs: Record<number, number>): Map<number, number> {
  checkRecord("options.costs", costs);
  const copy = new Map<number, number>();
  for (const [key, cost] of Object.entries(costs)) {
    if (!(typeof cost === "number" && cost > 0)) throw badNumber(`options.costs[${key}]`, cost, "above 0, or Infinity");
    copy.set(checkInteger("A key of options.costs", Number(key), 0, 0xffff), cost);
  }
  return copy;
}
