import { Block } from "../../../cells/block.js";
import type { Chunk } from "../../../cells/store/chunk.js";
import { ensureCapacity } from "../../../internal/arrays.js";
import { UNLOADED } from "../../../query/constants.js";
import type { VoxelClearance } from "../graph/voxel-clearance.js";

/** Reads the voxels that have some state as rows of bits. A row runs along x, and rows go by y, then z. */
export class VoxelBits {
  readonly #clearance: VoxelClearance;
  readonly #cells = new Block();
  readonly #chunks = new Block();
  readonly #part = new Block();
  #met = 0;
  /** For each byte of a chunk's slots, a bit for each of its cells. Wider slots have an entry each. */
  #table = new Uint8Array(256);

  constructor(clearance: VoxelClearance) {
    this.#clearance = clearance;
  }

  /**
   * Writes the cells of a window, 32 along x, at which the agent's width covers a voxel that has any of `states`.
   * Returns the bits of every state in the chunks that it has read.
   */
  read(window: Block, states: number, out: Int32Array): number {
    const { store, before, after } = this.#clearance;
    const { minX, minY, minZ, maxX, maxY, maxZ } = window;
    const cells = this.#cells;
    const height = maxY - minY;
    const rows = height * (maxZ - minZ);
    out.fill(0, 0, rows + height * (before + after));
    if (states === 0) return 0;
    this.#met = 0;
    for (let dx = -before; dx <= after; dx++) {
      cells.set(minX + dx, minY, minZ - before, maxX + dx, maxY, maxZ + after);
      store.chunksOfCells(cells, this.#chunks).visit((x, y, z) => this.#readChunk(x, y, z, states, out));
    }
    for (let dz = 0; dz < before + after; dz++) {
      for (let row = 0; row < rows + height * (before + after - 1 - dz); row++) out[row] |= out[row + height];
    }
    return this.#met;
  }

  #readChunk(x: number, y: number, z: number, states: number, out: Int32Array): void {
    const { store, kinds } = this.#clearance;
    const { shift } = store;
    const cells = this.#cells;
    const part = this.#part;
    const chunk = store.table.find(x, y, z);
    const slots = chunk?.capacity || 1;
    this.#table = ensureCapacity(this.#table, slots);
    let some = false;
    let all = true;
    for (let slot = 0; slot < slots; slot++) {
      const value = chunk?.valueOfSlot(slot) ?? (store.keeper === null ? 0 : UNLOADED);
      const isVacant = value < UNLOADED;
      const state = isVacant ? 0 : kinds.stateOf(value);
      this.#met |= state;
      this.#table[slot] = +((state & states) !== 0);
      if (state & states) some = true;
      else if (!isVacant) all = false;
    }
    if (!some) return;
    part.set(x << shift, y << shift, z << shift, (x + 1) << shift, (y + 1) << shift, (z + 1) << shift);
    if (chunk !== null && (kinds.stateOf(0) & states) === 0) part.copy(chunk.bounds);
    if (!part.setIntersection(part, cells)) return;
    if (!all) this.#tabulate((chunk as Chunk).bits);
    const { minX, minY, minZ, maxX, maxY, maxZ } = part;
    const ones = -1 >>> (minX - maxX);
    const offset = minX - cells.minX;
    const height = cells.maxY - cells.minY;
    for (let k = minZ; k < maxZ; k++) {
      const first = (k - cells.minZ) * height + minY - cells.minY;
      const end = first + maxY - minY;
      if (all) for (let row = first; row < end; row++) out[row] |= ones << offset;
      else this.#readRows(chunk as Chunk, (chunk as Chunk).indexOf(minX, minY, k), first, end, out);
    }
  }

  /** Those of the part from a cell upwards. */
  #readRows({ data, slotsStart, bits, shift }: Chunk, cell: number, first: number, end: number, out: Int32Array): void {
    const table = this.#table;
    const { minX, maxX } = this.#part;
    const length = maxX - minX;
    const ones = (-1 >>> -length) | 0;
    const offset = minX - this.#cells.minX;
    const entry = bits === 16 ? 0xffff : 0xff;
    const step = bits === 16 ? 1 : (8 / bits) | 0;
    for (let row = first, index = cell; row < end; row++, index += 1 << shift) {
      const early = index & (step - 1);
      let bit = Math.imul(index - early, bits);
      let found = table[(data[slotsStart + (bit >> 5)] >> bit) & entry] >> early;
      for (let at = step - early; at < length; at += step) {
        bit += Math.imul(step, bits);
        found |= table[(data[slotsStart + (bit >> 5)] >> bit) & entry] << at;
      }
      out[row] |= (found & ones) << offset;
    }
  }

  /** Extends the table from one slot to a byte of them. */
  #tabulate(bits: number): void {
    const table = this.#table;
    for (let width = bits, cells = 1; width < 8; width *= 2, cells *= 2) {
      const own = (1 << cells) - 1;
      // Each entry keeps its low bits, which later ones are made of.
      for (let high = 0, both = 0; high < 1 << width; high++) {
        const above = (table[high] & own) << cells;
        for (let low = 0; low < 1 << width; low++) table[both++] = (table[low] & own) | above;
      }
    }
  }
}
