import { Block } from "./block.js";
import { Chunk } from "./chunk.js";
import { ChunkTable } from "./chunk-table.js";
import { ChunkTree } from "./chunk-tree.js";

/** Sparse cells of whole numbers, 0 where nothing is stored. It trusts its arguments. */
export class ChunkStore {
  readonly table = new ChunkTable();
  readonly tree = new ChunkTree();
  /** A chunk's side is `1 << shift` cells. */
  shift = 0;
  /** The cells in a chunk. */
  chunkVolume = 0;
  /** The cells that are not air. */
  filled = 0;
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
    return chunk === null ? 0 : chunk.get(x, y, z);
  }

  /** Returns whether the cell changed. */
  set(x: number, y: number, z: number, value: number): boolean {
    if (this.get(x, y, z) === value) return false;
    const { shift } = this;
    const chunk = this.open(x >> shift, y >> shift, z >> shift);
    chunk.set(x, y, z, value);
    this.close(chunk);
    return true;
  }

  /** Begins an edit of the chunk at these chunk coordinates, which `close` must end before another begins. */
  open(x: number, y: number, z: number): Chunk {
    let chunk = this.table.find(x, y, z);
    if (chunk === null) {
      chunk = new Chunk(x, y, z, this.shift, this.chunkVolume);
      this.table.add(chunk);
    }
    this.filled -= chunk.filled;
    this.#oldBounds.copy(chunk.bounds);
    return chunk;
  }

  /** Takes in the edit, and frees the chunk if it is all air. */
  close(chunk: Chunk): void {
    this.filled += chunk.filled;
    if (!chunk.bounds.equals(this.#oldBounds)) this.tree.update(chunk);
    if (chunk.filled === 0) this.table.remove(chunk);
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
