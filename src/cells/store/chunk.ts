import { Block } from "../block.js";
import type { ChunkStore } from "./chunk-store.js";
import type { Branch } from "./chunk-tree.js";
import { PackedCells, readBits } from "./packed-cells.js";

/** What V8 spends on a chunk's objects, and its share of the table, the trees and the queue. */
const CHUNK_OVERHEAD = 600;

const scratch = /* @__PURE__ */ new Block();

/** A cube of cells, or in 2D a square. They run along x, then y, then z. */
export class Chunk extends PackedCells {
  /** The side is `1 << shift` cells. */
  shift = 0;
  /** Exactly around the cells that are not air. */
  readonly bounds = new Block();
  parent: Branch | null = null;
  /** Tells a chunk from a branch of the tree. */
  readonly children = null;
  // For a store that evicts: when it was last used, how many keep it in memory, and its place in the queue to go, or -1.
  stamp = 0;
  holds = 0;
  queuePlace = -1;
  /** How many of `holds` are anchors. */
  anchors = 0;

  constructor(x: number, y: number, z: number, { shift, chunkVolume, pools }: ChunkStore) {
    super(chunkVolume, pools);
    // As in `Block.set`.
    this.x = x | 0;
    this.y = y | 0;
    this.z = z | 0;
    this.shift = shift;
  }

  /** The memory that it takes in all. */
  get bytes(): number {
    return CHUNK_OVERHEAD + this.dataBytes;
  }

  /** The position of a cell, given in the coordinates of the whole grid. */
  indexOf(x: number, y: number, z: number): number {
    return indexInChunk(x, y, z, this.shift);
  }

  get(x: number, y: number, z: number): number {
    return this.valueAt(this.indexOf(x, y, z));
  }

  /** Returns whether the cell changed. */
  set(x: number, y: number, z: number, value: number): boolean {
    const index = this.indexOf(x, y, z);
    if (this.valueAt(index) === value) return false;
    this.replace(index, value);
    if (value === 0) {
      this.shrinkBounds();
    } else {
      scratch.set(x, y, z, x + 1, y + 1, z + 1);
      this.bounds.include(scratch);
    }
    return true;
  }

  /** Draws each side of `bounds` in until it meets a cell. */
  shrinkBounds(): void {
    const { bounds } = this;
    if (this.filled === 0) {
      bounds.set(0, 0, 0, 0, 0, 0);
      return;
    }
    let { minX, minY, minZ, maxX, maxY, maxZ } = bounds;
    while (this.#isAir(minX, minY, minZ, maxX, minY + 1, maxZ)) minY++;
    while (this.#isAir(minX, maxY - 1, minZ, maxX, maxY, maxZ)) maxY--;
    while (this.#isAir(minX, minY, minZ, maxX, maxY, minZ + 1)) minZ++;
    while (this.#isAir(minX, minY, maxZ - 1, maxX, maxY, maxZ)) maxZ--;
    while (this.#isAir(minX, minY, minZ, minX + 1, maxY, maxZ)) minX++;
    while (this.#isAir(maxX - 1, minY, minZ, maxX, maxY, maxZ)) maxX--;
    bounds.set(minX, minY, minZ, maxX, maxY, maxZ);
  }

  #isAir(minX: number, minY: number, minZ: number, maxX: number, maxY: number, maxZ: number): boolean {
    const { data, slotsStart, bits, airSlot } = this;
    for (let z = minZ; z < maxZ; z++) {
      for (let y = minY; y < maxY; y++) {
        for (let index = this.indexOf(minX, y, z), end = index + maxX - minX; index < end; index++) {
          if (readBits(data, slotsStart, bits, index) !== airSlot) return false;
        }
      }
    }
    return true;
  }
}

export function indexInChunk(x: number, y: number, z: number, shift: number): number {
  const last = (1 << shift) - 1;
  return (x & last) | (((y & last) | ((z & last) << shift)) << shift);
}
