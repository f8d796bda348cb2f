import type { Block } from "../../cells/block.js";
import type { Chunk } from "../../cells/store/chunk.js";
import type { TreeNode } from "../../cells/store/chunk-tree.js";
import type { Vec3 } from "../../query/types.js";
import type { Metric } from "../search/metric.js";
import type { VoxelClearance } from "./voxel-clearance.js";

/** The width of a ring, in cells. */
const RING = 4;
/** Rings are surveyed this many at a time, so that agents at about the same distance share a survey. */
const RINGS_AT_ONCE = 8;
const MAX_RINGS = 128;

/**
 * A*'s heuristic: the least that the rest of the way to a goal can cost. The last so many cells of any path lie within
 * that distance of the goal, and so cost at least the cheapest voxel that the chunks there hold. It goes by the
 * world's contents alone, in rings around the goal, and is consistent since the rate only falls outwards.
 */
export class CostBound {
  /** What the last `measure` found. */
  estimate = 0.5;
  readonly #metric: Metric;
  readonly #goalX: number = 0;
  readonly #goalY: number = 0;
  readonly #goalZ: number = 0;
  /** 0 if differences of height do not count, and otherwise all bits. */
  readonly #heightMask: number = 0;
  readonly #ringsPerUnit: number = 0.5;
  /** For each ring: the least cost within it, and the bound at its inner edge. The last goes on for ever. */
  readonly #rates: number[];
  readonly #sums: number[] = [];
  readonly #rings: number;

  /** How many rings a way from `start` needs. */
  static ringsFor({ kinds }: VoxelClearance, metric: Metric, start: Vec3, goal: Vec3): number {
    if (kinds.minCost === kinds.maxCost) return 0;
    const { estimate } = metric.measure(...gapsOf(start, goal));
    const batches = Math.ceil((1.5 * estimate) / metric.unit / (RING * RINGS_AT_ONCE) + 0.25);
    return Math.min(batches * RINGS_AT_ONCE, MAX_RINGS);
  }

  constructor(clearance: VoxelClearance, metric: Metric, goal: Vec3, rings: number, countsHeight: boolean) {
    const { kinds, store } = clearance;
    this.#metric = metric;
    this.#goalX = goal.x | 0;
    this.#goalY = Math.ceil(goal.y) | 0;
    this.#goalZ = goal.z | 0;
    this.#heightMask = countsHeight ? -1 : 0;
    this.#ringsPerUnit = 1 / (RING * metric.unit);
    this.#rings = rings;
    // Air may be anywhere.
    const rates = new Array<number>(rings).fill(kinds.isPaidFor(0) ? kinds.costOf(0) : kinds.maxCost);
    rates.push(kinds.minCost);
    this.#rates = rates;
    if (store.tree.root !== null) this.#survey(clearance, store.tree.root);
    while (rates.length > 1 && rates.at(-2) === kinds.minCost) rates.pop();
    for (let ring = 0, sum = 0; ring < rates.length; sum += rates[ring++] / this.#ringsPerUnit) this.#sums.push(sum);
  }

  /** Whether it was made for these arguments. */
  isFor(goal: Vec3, rings: number, countsHeight: boolean): boolean {
    const isGoal = goal.x === this.#goalX && Math.ceil(goal.y) === this.#goalY && goal.z === this.#goalZ;
    return isGoal && rings === this.#rings && countsHeight === (this.#heightMask !== 0);
  }

  /** For two with the same arguments. */
  equals(other: CostBound): boolean {
    return `${this.#rates}` === `${other.#rates}`;
  }

  /** Sets `estimate` for the node of a cell. */
  measure(x: number, y: number, z: number): this {
    const rates = this.#rates;
    const { estimate } = this.#distance(x - this.#goalX, y - this.#goalY, z - this.#goalZ);
    if (rates.length === 1) {
      this.estimate = estimate * rates[0];
    } else {
      const ring = Math.min(estimate * this.#ringsPerUnit, rates.length - 1) | 0;
      this.estimate = this.#sums[ring] + (estimate - ring / this.#ringsPerUnit) * rates[ring];
    }
    return this;
  }

  /** The least cost of any voxel that is as near to the goal as a place is. */
  rateAt({ x, y, z }: Vec3): number {
    const { estimate } = this.#distance(
      Math.round(x) - this.#goalX,
      Math.ceil(y) - this.#goalY,
      Math.round(z) - this.#goalZ,
    );
    return this.#rates[Math.min(estimate * this.#ringsPerUnit, this.#rates.length - 1) | 0];
  }

  #distance(dx: number, dy: number, dz: number): Metric {
    return this.#metric.measure(Math.abs(dx), Math.abs(dy) & this.#heightMask, Math.abs(dz));
  }

  #survey(clearance: VoxelClearance, node: TreeNode): void {
    const rates = this.#rates;
    const first = this.#ringOf(node.bounds, clearance.after + 1);
    if (first >= rates.length || rates[first] === clearance.kinds.minCost) return;
    if (node.children === null) {
      const cost = cheapestIn(node, clearance);
      for (let ring = first; rates[ring] > cost; ring++) rates[ring] = cost;
    } else {
      for (const child of node.children) this.#survey(clearance, child);
    }
  }

  /** The first ring with a node within `margin` cells of a block. */
  #ringOf({ minX, minY, minZ, maxX, maxY, maxZ }: Block, margin: number): number {
    const gap = (at: number, min: number, max: number): number => Math.max(min - at, at - max + 1, margin) - margin;
    const { estimate } = this.#distance(
      gap(this.#goalX, minX, maxX),
      gap(this.#goalY, minY, maxY),
      gap(this.#goalZ, minZ, maxZ),
    );
    return Math.floor(estimate * this.#ringsPerUnit);
  }
}

function gapsOf(a: Vec3, b: Vec3): [number, number, number] {
  return [Math.abs(a.x - b.x) | 0, Math.abs(a.y - b.y) | 0, Math.abs(a.z - b.z) | 0];
}

/** By its palette, in which a vacant slot is negative. */
function cheapestIn(chunk: Chunk, { kinds }: VoxelClearance): number {
  let least = Infinity;
  for (let slot = 0; slot < Math.max(chunk.capacity, 1); slot++) {
    const value = chunk.valueOfSlot(slot);
    if (value >= 0 && kinds.isPaidFor(value)) least = Math.min(least, kinds.costOf(value));
  }
  return least;
}
