import { Block } from "../../../cells/block.js";
import type { Vec3 } from "../../../query/types.js";
import { FLOOR, NONE, X, Z } from "../graph/node-table.js";
import type { VoxelGraph } from "../graph/voxel-graph.js";

const MAX_KEPT_PATCHES = 16_384;
/** Reading this many cells for their nodes is about as much work as expanding one. */
const CELLS_PER_NODE = 16;

/** The nodes in each cube of cells that has been asked for. */
export class Patches {
  /** A cube's side is `1 << shift` cells. */
  readonly shift: number;
  /** The work done so far, in nodes. */
  work = 0;
  readonly #graph: VoxelGraph;
  readonly #lists = new Map<string, number[]>();
  readonly #cubes = new Block();

  constructor(graph: VoxelGraph, shift: number) {
    this.#graph = graph;
    this.shift = shift;
  }

  /** For a block that is one cube. */
  nodesIn(cube: Block): readonly number[] {
    const { shift } = this;
    const key = `${cube.minX >> shift},${cube.minY >> shift},${cube.minZ >> shift}`;
    const known = this.#lists.get(key);
    if (known !== undefined) return known;
    const list: number[] = [];
    cube.visit((x, y, z) => {
      const node = this.#graph.nodeAt(x, y, z);
      if (node >= 0) list.push(node);
    });
    this.work += cube.volume / CELLS_PER_NODE;
    if (this.#lists.size === MAX_KEPT_PATCHES) this.clear();
    this.#lists.set(key, list);
    return list;
  }

  invalidate({ minX, minY, minZ, maxX, maxY, maxZ }: Block): void {
    if (this.#lists.size === 0) return;
    const { shift } = this;
    const cubes = this.#cubes;
    const end = (max: number): number => ((max - 1) >> shift) + 1;
    cubes.set(minX >> shift, minY >> shift, minZ >> shift, end(maxX), end(maxY), end(maxZ));
    if (cubes.volume > MAX_KEPT_PATCHES) this.clear();
    else cubes.visit((x, y, z) => this.#lists.delete(`${x},${y},${z}`));
  }

  clear(): void {
    this.#lists.clear();
  }
}

interface Entry {
  /** Squared, in cells. */
  readonly distance: number;
  /** A node, or a block of whole patches that is yet to be opened. */
  readonly item: number | Block;
}

/** Hands out the nodes around a place, nearest first, by a best-first walk of an implicit octree (Hjaltason and Samet). */
export class NearbyPlaces {
  readonly #graph: VoxelGraph;
  readonly #patches: Patches;
  readonly #center: Vec3;
  readonly #narrowed = new Block();
  /** A binary heap. */
  readonly #heap: Entry[] = [];

  /** It looks as far as the square root of `limit`, in cells. */
  constructor(graph: VoxelGraph, patches: Patches, center: Vec3, limit: number) {
    this.#graph = graph;
    this.#patches = patches;
    this.#center = center;
    const { area } = graph.clearance;
    const side = 1 << patches.shift;
    const radius = Math.sqrt(limit) + 2;
    const from = (at: number, min: number): number => Math.floor(Math.max(at - radius, min) / side) * side;
    const to = (at: number, max: number): number => Math.ceil(Math.min(at + radius, max + 1) / side) * side;
    const { x, y, z } = center;
    const all = new Block();
    all.set(
      from(x, area.minX),
      from(y, area.minY),
      from(z, area.minZ),
      to(x, area.maxX),
      to(y, area.maxY),
      to(z, area.maxZ),
    );
    this.#offer(all);
  }

  /** No node that is still to come is nearer than the square root of this. */
  get distance(): number {
    return this.#heap[0]?.distance ?? Infinity;
  }

  /** The next node, or `NONE` while there is a block to open first. */
  get node(): number {
    const item = this.#heap[0]?.item;
    return typeof item === "number" ? item : NONE;
  }

  /** Passes the next node, or opens the next block and queues those of its nodes that `skips` is false of. */
  advance(skips: (node: number) => boolean): void {
    const { item } = this.#pop();
    if (typeof item === "number") return;
    const { shift } = this.#patches;
    const longest = Math.max(item.maxX - item.minX, item.maxY - item.minY, item.maxZ - item.minZ);
    if (longest === 1 << shift) {
      for (const node of this.#patches.nodesIn(item)) {
        if (!skips(node)) this.#push({ distance: distanceTo(this.#graph, node, this.#center), item: node });
      }
      return;
    }
    const half = (longest >> (shift + 1)) << shift;
    const upper = new Block();
    upper.copy(item);
    if (item.maxX - item.minX === longest) item.maxX = upper.minX += half;
    else if (item.maxY - item.minY === longest) item.maxY = upper.minY += half;
    else item.maxZ = upper.minZ += half;
    this.#offer(item);
    this.#offer(upper);
  }

  #offer(item: Block): void {
    const cells = this.#narrowed;
    cells.copy(item);
    if (item.empty || !this.#graph.narrow(cells)) return;
    const { x, y, z } = this.#center;
    // A walker's floor is up to a voxel below its cell.
    const dx = Math.max(cells.minX - x, x - cells.maxX + 1, 0);
    const dy = Math.max(cells.minY - 1 - y, y - cells.maxY + 1, 0);
    const dz = Math.max(cells.minZ - z, z - cells.maxZ + 1, 0);
    this.#push({ distance: dx * dx + dy * dy + dz * dz, item });
  }

  #push(entry: Entry): void {
    const heap = this.#heap;
    let hole = heap.length;
    for (; hole > 0 && heap[(hole - 1) >> 1].distance > entry.distance; hole = (hole - 1) >> 1) {
      heap[hole] = heap[(hole - 1) >> 1];
    }
    heap[hole] = entry;
  }

  #pop(): Entry {
    const heap = this.#heap;
    const [top] = heap;
    const last = heap.pop() as Entry;
    let hole = 0;
    for (let child = 1; child < heap.length; child = 2 * hole + 1) {
      if (child + 1 < heap.length && heap[child + 1].distance < heap[child].distance) child++;
      if (heap[child].distance >= last.distance) break;
      heap[hole] = heap[child];
      hole = child;
    }
    if (heap.length > 0) heap[hole] = last;
    return top;
  }
}

/** Squared, in cells. */
export function distanceTo({ nodes }: VoxelGraph, node: number, { x, y, z }: Vec3): number {
  const dx = nodes.cell(node, X) - x;
  const dy = nodes.number(node, FLOOR) - y;
  const dz = nodes.cell(node, Z) - z;
  return dx * dx + dy * dy + dz * dz;
}
