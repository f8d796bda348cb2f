import { RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import type { Search } from "../../query/search/search.js";
import { FRUSTUM, OUTWARDS, PATH, REGION } from "../../query/search/search.js";
import { Block } from "../block.js";
import type { CellSpace } from "../cell-space.js";
import type { Chunk } from "../store/chunk.js";
import type { Branch, TreeNode } from "../store/chunk-tree.js";

/** Covers the tolerance of any cell and the rounding of its borders, as a share of the largest coordinate. */
const PADDING = 4 * RELATIVE_TOLERANCE;
/** Within this many chunks, looking each one up beats descending the tree. */
const FEW_CHUNKS = 27;
/** Blocks are halved down to this many cells. */
const FEW_CELLS = 32;
/** Eight children for each bit of a coordinate. */
const MAX_PENDING = 8 * 32;

/** Offers the cells of a block within a chunk. */
type BlockOffer<Space> = (
  space: Space,
  search: Search,
  chunk: Chunk,
  minX: number,
  minY: number,
  minZ: number,
  maxX: number,
  maxY: number,
  maxZ: number,
) => void;

/**
 * The general walks: over a region, along a path, and outwards from a point. All three go down the tree, nearer
 * nodes first, and differ in how they cross a chunk. Each offers a cell at most once.
 */
export class CellWalk<Space extends Pick<CellSpace, "lattice" | "store">> {
  readonly #offer: BlockOffer<Space>;
  // The search's region where it starts, padded, and its motion; in cells, by axis.
  readonly #low = new Float64Array(3);
  readonly #high = new Float64Array(3);
  readonly #speed = new Float64Array(3);
  /** All the cells that the search can reach. */
  readonly #range = new Block();
  readonly #chunks = new Block();
  /** The part of `range` in the chunk being crossed. */
  readonly #part = new Block();
  // That part, and a slice of it: the minimum by axis, then the maximum.
  readonly #partByAxis = new Int32Array(6);
  readonly #slice = new Int32Array(6);
  // The children of the branches being visited, as positions in their branch, and how far away they begin.
  readonly #pending = new Uint8Array(MAX_PENDING);
  readonly #entries = new Float64Array(MAX_PENDING);
  /** The bounds of a chunk that is done with. The chunk itself would keep its store alive. */
  #crossed: Block | null = null;

  constructor(offer: BlockOffer<Space>) {
    this.#offer = offer;
  }

  run(space: Space, search: Search, root: TreeNode): void {
    this.#crossed = null;
    if (search.walk === OUTWARDS) this.#crossOwnChunk(space, search);
    if (!this.#findRange(space, search, root.bounds)) return;
    const chunks = space.store.chunksOfCells(this.#range, this.#chunks);
    if (chunks.volume > (search.walk === REGION ? FEW_CHUNKS : search.walk === PATH ? 2 : 8)) {
      this.#visit(space, search, root, 0);
      return;
    }
    for (let z = chunks.minZ; z < chunks.maxZ; z++) {
      for (let y = chunks.minY; y < chunks.maxY; y++) {
        for (let x = chunks.minX; x < chunks.maxX; x++) {
          const chunk = space.store.table.find(x, y, z);
          if (chunk !== null) this.#cross(space, search, chunk);
        }
      }
    }
  }

  /** The nearest are mostly in the chunk that holds the point, which then draws the range in to a few. */
  #crossOwnChunk(space: Space, search: Search): void {
    const { origin, cellsPerUnit: scale } = space.lattice;
    const { table, shift } = space.store;
    const x = Math.floor((search.minX - origin.x) * scale.x) >> shift;
    const y = Math.floor((search.minY - origin.y) * scale.y) >> shift;
    const chunk = table.find(x, y, Math.floor((search.minZ - origin.z) * scale.z) >> shift);
    if (chunk === null) return;
    this.#range.copy(chunk.bounds);
    this.#cross(space, search, chunk);
    this.#crossed = chunk.bounds;
  }

  #findRange({ lattice }: Space, search: Search, stored: Block): boolean {
    const { origin, cellsPerUnit: scale, flat, overhang } = lattice;
    const { item, direction, walk, limit } = search;
    const low = this.#low;
    const high = this.#high;
    const speed = this.#speed;
    lattice.boxOfBlock(stored, item);
    const largest = Math.max(-item.minX, -item.minY, -item.minZ, item.maxX, item.maxY, item.maxZ) + lattice.reach;
    const pad = largest * PADDING + 2 * search.tolerance + (walk === OUTWARDS ? limit : 0);
    low[0] = (search.minX - pad - overhang.x - origin.x) * scale.x;
    low[1] = (search.minY - pad - overhang.y - origin.y) * scale.y;
    low[2] = flat ? 0 : (search.minZ - pad - origin.z) * scale.z;
    high[0] = (search.maxX + pad + overhang.x - origin.x) * scale.x;
    high[1] = (search.maxY + pad + overhang.y - origin.y) * scale.y;
    high[2] = flat ? 0 : (search.maxZ + pad - origin.z) * scale.z;
    speed[0] = walk === PATH ? direction.x * scale.x : 0;
    speed[1] = walk === PATH ? direction.y * scale.y : 0;
    speed[2] = walk === PATH ? direction.z * scale.z : 0;

    const ends = this.#slice;
    toAxes(stored, ends);
    for (let axis = 0; axis < 3; axis++) {
      const travel = speed[axis] === 0 ? 0 : speed[axis] * limit;
      const min = Math.max(ends[axis], Math.floor(low[axis] + Math.min(travel, 0)));
      const max = Math.min(ends[3 + axis], Math.floor(high[axis] + Math.max(travel, 0)) + 1);
      if (!(min < max)) return false;
      ends[axis] = min;
      ends[3 + axis] = max;
    }
    this.#range.set(ends[0], ends[1], ends[2], ends[3], ends[4], ends[5]);
    return true;
  }

  /** `start` is the first free place in `pending`. */
  #visit(space: Space, search: Search, node: TreeNode, start: number): void {
    if (node.children === null) {
      this.#cross(space, search, node);
      return;
    }
    const end = this.#queueChildren(space, search, node, start);
    for (let at = start; at < end && this.#entries[at] <= search.limit; at++) {
      this.#visit(space, search, node.children[this.#pending[at]], end);
    }
  }

  /** Queues the children that the search reaches, nearest first, and returns where they end. */
  #queueChildren({ lattice }: Space, search: Search, { children }: Branch, start: number): number {
    const pending = this.#pending;
    const entries = this.#entries;
    let end = start;
    for (let child = 0; child < children.length; child++) {
      if (!this.#part.setIntersection(this.#range, children[child].bounds)) continue;
      lattice.boxOfBlock(this.#part, search.item);
      if (!search.reaches(search.item)) continue;
      let at = end++;
      for (; at > start && entries[at - 1] > search.entry; at--) {
        pending[at] = pending[at - 1];
        entries[at] = entries[at - 1];
      }
      pending[at] = child;
      entries[at] = search.entry;
    }
    return end;
  }

  #cross(space: Space, search: Search, chunk: Chunk): void {
    const part = this.#part;
    if (chunk.bounds === this.#crossed || !part.setIntersection(this.#range, chunk.bounds)) return;
    const { minX, minY, minZ, maxX, maxY, maxZ } = part;
    if (search.walk === PATH) this.#crossBySlices(space, search, chunk);
    else if (search.walk === OUTWARDS || search.mode === FRUSTUM)
      this.#crossByHalves(space, search, chunk, minX, minY, minZ, maxX, maxY, maxZ);
    else this.#offer(space, search, chunk, minX, minY, minZ, maxX, maxY, maxZ);
  }

  /** Takes one layer of cells at a time along the path's fastest axis, and of each only what the shape passes over. */
  #crossBySlices(space: Space, search: Search, chunk: Chunk): void {
    const low = this.#low;
    const high = this.#high;
    const speed = this.#speed;
    const part = this.#partByAxis;
    const slice = this.#slice;
    toAxes(this.#part, part);
    let main = Math.abs(speed[1]) > Math.abs(speed[0]) ? 1 : 0;
    if (Math.abs(speed[2]) > Math.abs(speed[main])) main = 2;
    const forwards = speed[main] >= 0;
    const pace = Math.abs(speed[main]);

    for (let done = 0; done < part[3 + main] - part[main]; done++) {
      const layer = forwards ? part[main] + done : part[3 + main] - 1 - done;
      const gap = forwards ? layer - high[main] : low[main] - layer - 1;
      const enter = gap > 0 ? gap / pace : 0;
      if (enter > search.limit) return;
      const exit = pace > 0 ? Math.min((gap + 1 + (high[main] - low[main])) / pace, search.limit) : 0;
      for (let axis = 0; axis < 3; axis++) {
        const rate = speed[axis];
        const min = axis === main ? layer : Math.floor(low[axis] + rate * (rate > 0 ? enter : exit));
        const last = axis === main ? layer : Math.floor(high[axis] + rate * (rate > 0 ? exit : enter));
        slice[axis] = Math.min(Math.max(min, part[axis]), part[3 + axis]);
        slice[3 + axis] = Math.min(Math.max(last + 1, part[axis]), part[3 + axis]);
      }
      this.#offer(space, search, chunk, slice[0], slice[1], slice[2], slice[3], slice[4], slice[5]);
    }
  }

  /** Splits the longest side, and takes the half that holds the query's point first. */
  #crossByHalves(
    space: Space,
    search: Search,
    chunk: Chunk,
    minX: number,
    minY: number,
    minZ: number,
    maxX: number,
    maxY: number,
    maxZ: number,
  ): void {
    space.lattice.boxOfCells(minX, minY, minZ, maxX, maxY, maxZ, search.item);
    if (!search.reaches(search.item)) return;
    const width = maxX - minX;
    const height = maxY - minY;
    const depth = maxZ - minZ;
    if (width * height * depth <= FEW_CELLS) {
      this.#offer(space, search, chunk, minX, minY, minZ, maxX, maxY, maxZ);
      return;
    }
    const { item } = search;
    const axis = width >= height && width >= depth ? 0 : height >= depth ? 1 : 2;
    let upper = 2 * search.minX > item.minX + item.maxX;
    if (axis === 1) upper = 2 * search.minY > item.minY + item.maxY;
    if (axis === 2) upper = 2 * search.minZ > item.minZ + item.maxZ;
    // Each half is the block less this much on one side.
    const cutX = axis === 0 ? width >> 1 : 0;
    const cutY = axis === 1 ? height >> 1 : 0;
    const cutZ = axis === 2 ? depth >> 1 : 0;
    for (let half = 0; half < 2; half++, upper = !upper) {
      if (upper) {
        this.#crossByHalves(space, search, chunk, minX + cutX, minY + cutY, minZ + cutZ, maxX, maxY, maxZ);
      } else {
        const endX = minX + (cutX || width);
        const endY = minY + (cutY || height);
        this.#crossByHalves(space, search, chunk, minX, minY, minZ, endX, endY, minZ + (cutZ || depth));
      }
    }
  }
}

function toAxes(block: Block, out: Int32Array): void {
  out[0] = block.minX;
  out[1] = block.minY;
  out[2] = block.minZ;
  out[3] = block.maxX;
  out[4] = block.maxY;
  out[5] = block.maxZ;
}
