import { Block } from "../block.js";
import type { ChunkStore } from "./chunk-store.js";
import type { Branch } from "./chunk-tree.js";
import { PackedCells } from "./packed-cells.js";

/** What V8 spends on a chunk's objects, and its share of the table, the trees and the queue. */
export const CHUNK_OVERHEAD = 600;

/** A bit for each side of a block: lower and upper x, then y, then z. */
const ALL_SIDES = 63;

const cell = /* @__PURE__ */ new Block();

/** A cube of cells, or in 2D a square. They run along x, then y, then z. */
export class Chunk extends PackedCells {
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

  growBounds(x: number, y: number, z: number): void {
    cell.set(x, y, z, x + 1, y + 1, z + 1);
    this.bounds.include(cell);
  }

  /** Draws these sides of `bounds` in until each meets a cell. Returns whether any moved. */
  shrinkBounds(sides = ALL_SIDES): boolean {
    const { bounds } = this;
    if (this.bits === 0 && this.airSlot === 0) {
      bounds.set(0, 0, 0, 0, 0, 0);
      return true;
    }
    let { minX, minY, minZ, maxX, maxY, maxZ } = bounds;
    const girth = maxX - minX + (maxY - minY) + (maxZ - minZ);
    while (sides & 4 && this.isAir(minX, minY, minZ, maxX, minY + 1, maxZ)) minY++;
    while (sides & 8 && this.isAir(minX, maxY - 1, minZ, maxX, maxY, maxZ)) maxY--;
    while (sides & 16 && this.isAir(minX, minY, minZ, maxX, maxY, minZ + 1)) minZ++;
    while (sides & 32 && this.isAir(minX, minY, maxZ - 1, maxX, maxY, maxZ)) maxZ--;
    while (sides & 1 && this.isAir(minX, minY, minZ, minX + 1, maxY, maxZ)) minX++;
    while (sides & 2 && this.isAir(maxX - 1, minY, minZ, maxX, maxY, maxZ)) maxX--;
    if (maxX - minX + (maxY - minY) + (maxZ - minZ) === girth) return false;
    bounds.set(minX, minY, minZ, maxX, maxY, maxZ);
    return true;
  }

  /** Whether a block within the chunk is all air. It reads each row a word at a time. */
  isAir(minX: number, minY: number, minZ: number, maxX: number, maxY: number, maxZ: number): boolean {
    const { data, solidStart, shift, solidBits: bits, solidAir: air } = this;
    if (bits === 0 || air < 0) return air === 0;
    const wordOfAir = Math.imul(air, bits === 1 ? -1 : 0x5555_5555);
    const row = bits << shift;
    const first = ((solidStart << 5) + Math.imul(indexInChunk(minX, minY, minZ, shift), bits)) | 0;
    const width = Math.imul(maxX - minX, bits);
    // Rows are as long as a power of two, so all of them pass from one word to the next at the same cell.
    const inFirstWord = 32 - (first & 31);
    if (width > inFirstWord) {
      const cut = minX + (inFirstWord >> (bits - 1));
      return this.isAir(minX, minY, minZ, cut, maxY, maxZ) && this.isAir(cut, minY, minZ, maxX, maxY, maxZ);
    }
    for (let z = minZ, layer = first; z < maxZ; z++, layer = (layer + (row << shift)) | 0) {
      for (let y = minY, at = layer; y < maxY; y++, at = (at + row) | 0) {
        if (((data[at >> 5] ^ wordOfAir) >> at) << (32 - width) !== 0) return false;
      }
    }
    return true;
  }
}

/** `Chunk.indexOf`, for a caller that has the shift at hand, and so need not wait for that part of the chunk to load. */
export function indexInChunk(x: number, y: number, z: number, shift: number): number {
  const last = (1 << shift) - 1;
  return (x & last) | (((y & last) | ((z & last) << shift)) << shift);
}
