import { Block } from "../../../cells/block.js";
import type { Vec3 } from "../../../query/types.js";
import type { VoxelGraph } from "../graph/voxel-graph.js";
import { NearestFirst } from "./nearest-first.js";
import type { NearbyRegion } from "./sector.js";
import { cellsOf, type Sectors, sectorsOf } from "./sectors.js";

/** Hands out the regions around a place, nearest first, by a best-first walk of an implicit octree (Hjaltason and Samet). */
export class NearbyRegions {
  readonly #graph: VoxelGraph;
  readonly #sectors: Sectors;
  readonly #center: Vec3;
  readonly #cells = new Block();
  /** A block is of sectors, and yet to be opened. */
  readonly #queue = new NearestFirst<NearbyRegion | Block>();

  /** It looks as far as the square root of `limit`, in cells. */
  constructor(graph: VoxelGraph, sectors: Sectors, center: Vec3, limit: number) {
    this.#graph = graph;
    this.#sectors = sectors;
    this.#center = center;
    const { minX, minY, minZ, maxX, maxY, maxZ } = graph.clearance.area;
    const radius = Math.sqrt(limit) + 3;
    const from = (at: number, min: number): number => Math.max(at - radius, min);
    const to = (at: number, max: number): number => Math.min(at + radius, max + 1);
    const { x, y, z } = center;
    const all = new Block();
    all.set(from(x, minX), from(y, minY), from(z, minZ), to(x, maxX), to(y, maxY), to(z, maxZ));
    this.#offer(sectorsOf(all, all));
  }

  /** No place that is still to come is nearer than the square root of this. */
  get distance(): number {
    return this.#queue.distance;
  }

  /** Undefined while there is a block to open first. */
  get next(): NearbyRegion | undefined {
    const { first } = this.#queue;
    return first instanceof Block ? undefined : first;
  }

  /** Passes the next region, or works at opening the next block. */
  advance(): void {
    const queue = this.#queue;
    const block = queue.first;
    if (!(block instanceof Block)) {
      queue.removeFirst();
    } else if (block.volume > 1) {
      queue.removeFirst();
      this.#split(block);
    } else {
      const sector = this.#sectors.ready(block.minX, block.minY, block.minZ);
      if (sector === undefined) return;
      queue.removeFirst();
      for (const nearby of sector.regionsNear(this.#center)) queue.add(nearby, nearby.distance);
    }
  }

  #split(lower: Block): void {
    const longest = Math.max(lower.maxX - lower.minX, lower.maxY - lower.minY, lower.maxZ - lower.minZ);
    const upper = new Block();
    upper.copy(lower);
    if (lower.maxX - lower.minX === longest) lower.maxX = upper.minX += longest >> 1;
    else if (lower.maxY - lower.minY === longest) lower.maxY = upper.minY += longest >> 1;
    else lower.maxZ = upper.minZ += longest >> 1;
    this.#offer(lower);
    this.#offer(upper);
  }

  #offer(block: Block): void {
    const cells = cellsOf(block, this.#cells);
    if (block.empty || !this.#graph.narrow(cells)) return;
    const { x, y, z } = this.#center;
    // A walker's floor is up to a voxel below its cell.
    const dx = Math.max(cells.minX - x, x - cells.maxX + 1, 0);
    const dy = Math.max(cells.minY - 1 - y, y - cells.maxY + 1, 0);
    const dz = Math.max(cells.minZ - z, z - cells.maxZ + 1, 0);
    this.#queue.add(block, dx * dx + dy * dy + dz * dz);
  }
}
