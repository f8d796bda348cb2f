import { Block } from "../../cells/block.js";
import type { Lattice } from "../../cells/lattice.js";
import { EditLog } from "../../cells/store/edit-log.js";
import { Point } from "../../geometry/point.js";
import type { Vec3 } from "../../query/types.js";
import { BLOCKED, FREE } from "../search/cell-costs.js";
import { centerOf, type LineOfSight } from "../search/line-of-sight.js";
import { type Metric, WALKING } from "../search/metric.js";
import type { Navigator, PathQuery, PathSearch } from "../search/navigator.js";
import type { Path } from "../types.js";
import { NodeHistory } from "./graph/node-history.js";
import { CELL_COST, X, Z } from "./graph/node-table.js";
import { ShapeWatch } from "./graph/shape-watch.js";
import type { VoxelGraph } from "./graph/voxel-graph.js";
import { Sectors } from "./regions/sectors.js";
import { AStar } from "./search/a-star.js";
import { CostBound } from "./search/cost-bound.js";
import type { Approach } from "./search/reach.js";
import { VoxelSearch } from "./search/voxel-search.js";
import type { WalkerBody } from "./walkers/floors.js";
import { FLOOR_TOLERANCE } from "./walkers/footing.js";

const EDITS_KEPT_FOR_SEARCHES = 256;

/** One kind of agent among voxels, and all that is cached for it. */
export class VoxelNavigator implements Navigator {
  readonly #lattice: Lattice;
  readonly #walks: boolean;
  /** The whole voxels in the agent's height. */
  readonly #height: number = 0;
  readonly #shapes: ShapeWatch;
  /** The last one made, until the next edit. */
  #bound: CostBound | undefined = undefined;
  readonly #around = new Block();
  readonly #onStale = (node: number): void => this.history.add(node);

  readonly graph: VoxelGraph;
  readonly metric: Metric;
  readonly line: LineOfSight;
  readonly area: Block;
  readonly editsToReplay = 4096;
  readonly history = new NodeHistory();
  /** The cells whose regions each edit or sweep may have dropped. */
  readonly edits = new EditLog();
  readonly sectors: Sectors;
  /** The last point that was located. */
  readonly place = new Point();
  /** To the last goal that was out of reach. */
  approach: Approach | undefined = undefined;
  /** The memory of the last search that ended. */
  spare: AStar | undefined = undefined;

  constructor(lattice: Lattice, makeGraph: () => VoxelGraph, body: WalkerBody) {
    const graph = makeGraph();
    this.graph = graph;
    this.metric = graph.metric;
    this.line = graph.line;
    this.area = graph.clearance.area;
    this.#lattice = lattice;
    this.#height = Math.floor(body.height) | 0;
    this.#walks = graph.metric.movement === WALKING;
    this.#shapes = new ShapeWatch(graph.clearance);
    this.sectors = new Sectors(makeGraph(), body);
    this.edits.reserve(EDITS_KEPT_FOR_SEARCHES);
  }

  changed(cells: Block): void {
    const { graph } = this;
    if (this.#shapes.changed(cells)) this.clear();
    const around = graph.affectedBy(cells, this.#around);
    graph.clearance.voxels.invalidate();
    this.#bound = this.approach = undefined;
    this.edits.add(around);
    this.sectors.invalidate(cells, around);
    graph.invalidate(cells, around, this.#onStale);
  }

  refresh(): void {
    const { nodes, clearance } = this.graph;
    if (clearance.kinds.refresh()) {
      this.#shapes.reset();
      this.clear();
    } else if (this.history.isWasteful(nodes)) this.#clearNodes();
  }

  clear(): void {
    this.sectors.clear();
    this.#clearNodes();
  }

  locate(point: Vec3, cell: Vec3, name: string, isGoal: boolean): number {
    const lattice = this.#lattice;
    const { origin, size } = lattice;
    const { place } = this;
    place.x = point.x;
    // A point on the ground may have been rounded into it.
    place.y = point.y + FLOOR_TOLERANCE * size.y;
    place.z = point.z;
    lattice.cellAt(place, cell, name);
    place.x = (point.x - origin.x) / size.x - 0.5;
    place.y = (point.y - origin.y) / size.y - (this.#walks ? 0 : 0.5);
    place.z = (point.z - origin.z) / size.z - 0.5;
    const { graph } = this;
    const x = cell.x | 0;
    const y = cell.y | 0;
    const z = cell.z | 0;
    const node = graph.nodeNear(x, y, z, place);
    if (node < 0) return -node;
    if (isGoal) {
      const isAside = graph.nodes.cell(node, X) !== x || graph.nodes.cell(node, Z) !== z;
      if (graph.clearance.isBuried(x, y, z, isAside ? this.#height : 1)) return BLOCKED;
    }
    graph.placeOf(node, cell);
    return FREE;
  }

  costNear(place: Vec3): number {
    const y = this.#walks ? Math.floor(place.y + FLOOR_TOLERANCE) | 0 : centerOf(place.y);
    const node = this.graph.nodeNear(centerOf(place.x), y, centerOf(place.z), place);
    return node < 0 ? 1 : this.graph.nodes.number(node, CELL_COST);
  }

  leastCost(from: Vec3, goal: Vec3): number {
    const { minCost, maxCost } = this.graph.clearance.kinds;
    return minCost === maxCost ? minCost : this.boundFor(from, goal, FREE).leastCost(from);
  }

  search(query: PathQuery): PathSearch {
    if (this.sectors.sweep()) {
      this.approach = undefined;
      // Searches in slices then check their regions, and renew them.
      this.edits.add(this.area);
    }
    const aStar = this.spare ?? new AStar(this.graph);
    this.spare = undefined;
    return new VoxelSearch(this, query, aStar);
  }

  /** It spans the middles of the body's voxels, and so has the floor of the cell that the feet are in. */
  footprint(): Path["footprint"] {
    const { before, after } = this.graph.clearance;
    if (after === 0 || !this.#walks) return;
    const { unit } = this.metric;
    // Without a margin, it could slip into a slot that is just as wide.
    const margin = FLOOR_TOLERANCE * unit;
    const [min, max] = [-before * unit - margin, after * unit + margin];
    return { min: { x: min, y: 0, z: min }, max: { x: max, y: margin, z: max } };
  }

  /** The heuristic for a way between two cells. */
  boundFor(start: Vec3, goal: Vec3, goalState: number): CostBound {
    const { clearance } = this.graph;
    const rings = CostBound.ringsFor(clearance, start, goal);
    // The estimate for a climb holds only for whole voxels, and is no guide to a goal that is off the ground.
    const countsHeight = !this.#walks || (goalState === FREE && !clearance.hasShapes);
    if (this.#bound?.isFor(goal, rings, countsHeight)) return this.#bound;
    this.#bound = new CostBound(clearance, this.metric, goal, rings, countsHeight);
    return this.#bound;
  }

  #clearNodes(): void {
    this.graph.clear();
    this.history.forget();
    this.#bound = this.approach = this.spare = undefined;
  }
}
