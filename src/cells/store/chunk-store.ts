import type { Block } from "../block.js";
import type { CellMask } from "./cell-mask.js";
import { CHUNK_OVERHEAD, Chunk, indexInChunk } from "./chunk.js";
import { ChunkTable } from "./chunk-table.js";
import { ChunkTree } from "./chunk-tree.js";
import { SlabPools } from "./slab-pool.js";

/** Looks after a store of which only a part is in memory. There, a chunk that is not in the table is unloaded. */
export interface ChunkKeeper {
  /** Throws unless all of `cells`, which is not empty, is in memory. */
  checkResident(cells: Block): void;
  /** Throws unless all of `cells`, which is not empty, may be edited. */
  checkWritable(cells: Block): void;
  /** Where an edit of an open chunk must mark the cells that it changes, if anywhere. */
  changesOf(chunk: Chunk): CellMask | undefined;
  noteEdit(chunk: Chunk): void;
}

/** Sparse cells of whole numbers, 0 where nothing is stored. It trusts its arguments. */
export class ChunkStore {
  readonly table = new ChunkTable();
  readonly tree = new ChunkTree();
  readonly pools = new SlabPools();
  /** A chunk's side is `1 << shift` cells. */
  shift = 0;
  /** The cells in a chunk. */
  chunkVolume = 0;
  /** The cells that are not air. */
  filled = 0;
  /** Rises whenever a chunk is edited, comes or goes. */
  changes = 0;
  keeper: ChunkKeeper | null = null;
  readonly #flat: boolean;

  constructor(flat: boolean, chunkSize: number) {
    this.#flat = flat;
    this.shift = 31 - Math.clz32(chunkSize);
    this.chunkVolume = chunkSize * chunkSize * (flat ? 1 : chunkSize);
  }

  /** The memory that the chunks take. */
  get bytes(): number {
    return CHUNK_OVERHEAD * this.table.size + this.pools.bytes;
  }

  get(x: number, y: number, z: number): number {
    const { shift } = this;
    const chunk = this.table.find(x >> shift, y >> shift, z >> shift);
    return chunk === null ? 0 : chunk.valueAt(indexInChunk(x, y, z, shift));
  }

  /** Returns whether the cell changed. */
  set(x: number, y: number, z: number, value: number): boolean {
    const { shift, keeper } = this;
    let chunk = this.table.find(x >> shift, y >> shift, z >> shift);
    if (chunk === null) {
      if (value === 0) return false;
      chunk = this.#create(x >> shift, y >> shift, z >> shift);
    }
    const index = indexInChunk(x, y, z, shift);
    const old = chunk.exchange(index, value);
    if (old === value) return false;
    this.changes++;
    const { minX, minY, minZ, maxX, maxY, maxZ } = chunk.bounds;
    let hasNewBounds = false;
    if (old === 0) {
      this.filled++;
      hasNewBounds = x < minX || y < minY || z < minZ || x >= maxX || y >= maxY || z >= maxZ;
      if (hasNewBounds) chunk.growBounds(x, y, z);
    } else if (value === 0) {
      this.filled--;
      // Only the sides that the cell is on can move. Tiles have none in z.
      const lower = +(x === minX) | (+(y === minY) << 2) | (+(z === minZ) << 4);
      const upper = +(x + 1 === maxX) | (+(y + 1 === maxY) << 2) | (+(z + 1 === maxZ) << 4);
      const sides = (lower | (upper << 1)) & (this.#flat ? 15 : 63);
      hasNewBounds = sides !== 0 && chunk.shrinkBounds(sides);
    }
    if (keeper !== null) keeper.changesOf(chunk)?.add(index);
    if (keeper !== null || hasNewBounds) this.#settle(chunk, hasNewBounds);
    return true;
  }

  /** Begins an edit of the chunk at these chunk coordinates, which `close` must end before another begins. */
  open(x: number, y: number, z: number): Chunk {
    const chunk = this.table.find(x, y, z) ?? this.#create(x, y, z);
    this.#count(chunk, -1);
    return chunk;
  }

  close(chunk: Chunk): void {
    this.#count(chunk, 1);
    this.#settle(chunk, true);
  }

  /** Takes in an edit. Without a keeper, a chunk that is all air is freed. */
  #settle(chunk: Chunk, hasNewBounds: boolean): void {
    if (hasNewBounds) this.tree.update(chunk);
    if (this.keeper !== null) this.keeper.noteEdit(chunk);
    else if (hasNewBounds && chunk.filled === 0) this.remove(chunk);
  }

  /** Takes in a chunk as it is, which is no edit. */
  add(chunk: Chunk): void {
    this.#count(chunk, 1);
    this.table.add(chunk);
    this.tree.update(chunk);
  }

  /** Drops a chunk for good, which is no edit. */
  remove(chunk: Chunk): void {
    this.#count(chunk, -1);
    this.table.remove(chunk);
    chunk.fill(0);
    chunk.bounds.set(0, 0, 0, 0, 0, 0);
    this.tree.update(chunk);
  }

  #create(x: number, y: number, z: number): Chunk {
    const chunk = new Chunk(x, y, z, this);
    this.add(chunk);
    return chunk;
  }

  #count(chunk: Chunk, sign: 1 | -1): void {
    this.changes++;
    // A -0 would make V8 store the count as a double, and recompile all that reads the store.
    this.filled += (sign * chunk.filled) | 0;
  }

  /** Writes all the cells of the chunk at these chunk coordinates. */
  cellsOfChunk(x: number, y: number, z: number, out: Block): Block {
    const { shift } = this;
    out.set(x << shift, y << shift, z << shift, (x + 1) << shift, (y + 1) << shift, this.#flat ? 1 : (z + 1) << shift);
    return out;
  }

  /** Writes the chunks that `cells`, which must not be empty, reaches into. */
  chunksOfCells({ minX, minY, minZ, maxX, maxY, maxZ }: Block, out: Block): Block {
    const { shift } = this;
    out.minX = minX >> shift;
    out.minY = minY >> shift;
    out.minZ = minZ >> shift;
    out.maxX = ((maxX - 1) >> shift) + 1;
    out.maxY = ((maxY - 1) >> shift) + 1;
    out.maxZ = ((maxZ - 1) >> shift) + 1;
    return out;
  }
}
