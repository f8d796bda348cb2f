import type { Chunk } from "../../../cells/store/chunk.js";
import type { TreeNode } from "../../../cells/store/chunk-tree.js";
import type { Vec3 } from "../../../query/types.js";
import { type Metric, minInt, WALKING } from "../../search/metric.js";
import type { VoxelClearance } from "../graph/voxel-clearance.js";

// What a move between voxels gains in length with a second axis and with a third: √2 - 1 and √3 - √2.
const SECOND_AXIS = Math.SQRT2 - 1;
const THIRD_AXIS = 0.31783724519578205;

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
  // What the last `measure` found: the octile distance in cells, and the bound.
  distance = 0.5;
  estimate = 0.5;
  readonly #goalX: number = 0;
  readonly #goalY: number = 0;
  readonly #goalZ: number = 0;
  /** All bits if differences of height count, and if height can be the longest axis; otherwise 0. */
  readonly #heightMask: number = 0;
  readonly #flightMask: number = 0;
  readonly #rings: number;
  /** The least cost within each ring. */
  readonly #costs: number[];
  /** For each ring, the bound as a line: its rate, and its value at a distance of 0. The last goes on for ever. */
  readonly #lines = [0.5, 0];
  #lastRing = 0;

  /** How many rings a way from `start` needs: they reach half as far again. */
  static ringsFor({ kinds }: VoxelClearance, start: Vec3, goal: Vec3): number {
    if (kinds.minCost === kinds.maxCost) return 0;
    const [dx, dy, dz] = [start.x - goal.x, start.y - goal.y, start.z - goal.z];
    const batches = Math.ceil((1.5 * Math.sqrt(dx * dx + dy * dy + dz * dz)) / (RING * RINGS_AT_ONCE) + 0.25);
    return Math.min(batches * RINGS_AT_ONCE, MAX_RINGS);
  }

  constructor(clearance: VoxelClearance, metric: Metric, goal: Vec3, rings: number, countsHeight: boolean) {
    const { kinds, store } = clearance;
    this.#goalX = goal.x | 0;
    this.#goalY = Math.ceil(goal.y) | 0;
    this.#goalZ = goal.z | 0;
    this.#heightMask = countsHeight ? -1 : 0;
    // One move of a walker may climb many voxels.
    this.#flightMask = metric.movement === WALKING ? 0 : -1;
    this.#rings = rings;
    // Air may be anywhere.
    const costs = new Array<number>(rings).fill(kinds.isPaidFor(0) ? kinds.costOf(0) : kinds.maxCost);
    costs.push(kinds.minCost);
    this.#costs = costs;
    if (store.tree.root !== null) this.#survey(clearance, store.tree.root);
    this.#lastRing = costs.indexOf(kinds.minCost);
    for (let ring = 0, sum = 0; ring <= this.#lastRing; ring++) {
      const rate = costs[ring] * metric.unit;
      this.#lines[2 * ring] = rate;
      this.#lines[2 * ring + 1] = sum - rate * ring * RING;
      sum += rate * RING;
    }
  }

  /** Whether it was made for these arguments. */
  isFor(goal: Vec3, rings: number, countsHeight: boolean): boolean {
    const isGoal = goal.x === this.#goalX && Math.ceil(goal.y) === this.#goalY && goal.z === this.#goalZ;
    return isGoal && rings === this.#rings && countsHeight === (this.#heightMask !== 0);
  }

  /** For two with the same arguments. */
  equals(other: CostBound): boolean {
    return this.#costs.every((cost, ring) => cost === other.#costs[ring]);
  }

  /** For the node of a cell. */
  measure(x: number, y: number, z: number): this {
    const dx = Math.abs(x - this.#goalX);
    const dy = Math.abs(y - this.#goalY) & this.#heightMask;
    const dz = Math.abs(z - this.#goalZ);
    const narrow = minInt(dx, dz);
    const wide = dx + dz - narrow;
    const longest = wide + ((dy - minInt(wide, dy)) & this.#flightMask);
    const shortest = minInt(narrow, dy);
    const distance = longest + SECOND_AXIS * (dx + dy + dz - longest - shortest) + THIRD_AXIS * shortest;
    const ring = this.#lastRing === 0 ? 0 : minInt((distance / RING) | 0, this.#lastRing);
    this.distance = distance;
    this.estimate = this.#lines[2 * ring] * distance + this.#lines[2 * ring + 1];
    return this;
  }

  /** The least cost of any voxel that is as near to the goal as a place is. */
  leastCost({ x, y, z }: Vec3): number {
    const { distance } = this.measure(Math.round(x) | 0, Math.ceil(y) | 0, Math.round(z) | 0);
    return this.#costs[Math.min(Math.floor(distance / RING), this.#lastRing)];
  }

  #survey(clearance: VoxelClearance, node: TreeNode): void {
    const costs = this.#costs;
    const { minX, minY, minZ, maxX, maxY, maxZ } = node.bounds;
    const { area } = clearance;
    if (minX >= area.maxX || maxX <= area.minX || minZ >= area.maxZ || maxZ <= area.minZ) return;
    // A wide walker may be this far from the voxel that it pays for.
    const margin = clearance.after;
    const { distance } = this.measure(
      Math.min(Math.max(this.#goalX, minX - margin), maxX + margin),
      Math.min(Math.max(this.#goalY, minY), maxY),
      Math.min(Math.max(this.#goalZ, minZ - margin), maxZ + margin),
    );
    const first = Math.floor(distance / RING);
    if (first >= costs.length || costs[first] === clearance.kinds.minCost) return;
    if (node.children === null) {
      const cost = cheapestIn(node, clearance);
      for (let ring = first; costs[ring] > cost; ring++) costs[ring] = cost;
    } else {
      for (const child of node.children) this.#survey(clearance, child);
    }
  }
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
