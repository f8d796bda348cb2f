import { Block } from "../block.js";
import type { CellMask } from "./cell-mask.js";
import { Chunk, indexInChunk } from "./chunk.js";
import { ChunkTable } from "./chunk-table.js";
import { ChunkTree } from "./chunk-tree.js";
import { SlabPools } from "./slab-pool.js";

/** Looks after a store of which only a part is in memory. There, a chunk that is not in the table is unloaded. */
export interface ChunkKeeper {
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
  /** The memory that the chunks take. */
  bytes = 0;
  /** Rises whenever a chunk is edited, comes or goes. */
  changes = 0;
  keeper: ChunkKeeper | null = null;
  readonly #flat: boolean;
  readonly #oldBounds = new Block();

  constructor(flat: boolean, chunkSize: number) {
    this.#flat = flat;
    this.shift = 31 - Math.clz32(chunkSize);
    this.chunkVolume = chunkSize * chunkSize * (flat ? 1 : chunkSize);
  }

  get(x: number, y: number, z: number): number {
    const { shift } = this;
    const chunk = this.table.find(x >> shift, y >> shift, z >> shift);
    return chunk === null ? 0 : chunk.valueAt(indexInChunk(x, y, z, shift));
  }

  /** Returns whether the cell changed. */
  set(x: number, y: number, z: number, value: number): boolean {
    if (this.get(x, y, z) === value) return false;
    const { shift } = this;
    const chunk = this.open(x >> shift, y >> shift, z >> shift);
    chunk.set(x, y, z, value);
    this.keeper?.changesOf(chunk)?.add(chunk.indexOf(x, y, z));
    this.close(chunk);
    return true;
  }

  /** Begins an edit of the chunk at these chunk coordinates, which `close` must end before another begins. */
  open(x: number, y: number, z: number): Chunk {
    let chunk = this.table.find(x, y, z);
    if (chunk === null) {
      chunk = new Chunk(x, y, z, this);
      this.add(chunk);
    }
    this.#count(chunk, -1);
    this.#oldBounds.copy(chunk.bounds);
    return chunk;
  }

  /** Takes in the edit. Without a keeper, a chunk that is all air is freed. */
  close(chunk: Chunk): void {
    this.#count(chunk, 1);
    if (!chunk.bounds.equals(this.#oldBounds)) this.tree.update(chunk);
    if (this.keeper !== null) this.keeper.noteEdit(chunk);
    else if (chunk.filled === 0) this.remove(chunk);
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

  #count(chunk: Chunk, sign: 1 | -1): void {
    this.changes++;
    this.filled += sign * chunk.filled;
    this.bytes += sign * chunk.bytes;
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
