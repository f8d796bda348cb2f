import { ID_MASK } from "../../cells/cell-collider.js";
import type { CellField } from "../../cells/cell-field.js";
import { TILE_SHIFT } from "../../cells/fast/step-tile-ray.js";
import type { Kinds } from "../../cells/kinds.js";
import type { Chunk } from "../../cells/store/chunk.js";
import { ensureCapacity, NO_INTEGERS } from "../../internal/arrays.js";
import { SOLID } from "../../query/constants.js";
import type { Vec3 } from "../../query/types.js";
import type { Sector, Sectors } from "./sectors.js";

const SIDE = 1 << TILE_SHIFT;
const LAST = SIDE - 1;

/** For each slot of a chunk's palette, 1 if its tiles let light through. */
const isClear = /* @__PURE__ */ new Uint8Array(2 * SIDE * SIDE);

/** A bit for each cell near a viewer, set for a wall. A word is one row of one chunk. */
export class WallWindow {
  words = NO_INTEGERS;
  mask = 0;
  // In bits: the length of a row, and where the viewer is.
  #stride = 0;
  #center = 0;
  /** The sector, if columns are staggered. */
  #zigzag: Sector | null = null;
  #startY = 0;
  // The viewer's place and the sector's steps, which are bits once they are shifted.
  #start = 0;
  #out = 0;
  #along = 0;
  #shift = 0;

  /** Takes the cells within `reachX` and `reachY` of the viewer. */
  load({ store, kinds }: CellField, viewer: Vec3, reachX: number, reachY: number): void {
    const minX = (viewer.x - reachX) | 0;
    const lastX = (viewer.x + reachX) | 0;
    const minY = (viewer.y - reachY) | 0;
    const maxY = (viewer.y + reachY + 1) | 0;
    const width = (lastX >> TILE_SHIFT) - (minX >> TILE_SHIFT) + 1;
    // `read` takes a word too many.
    this.words = ensureCapacity(this.words, width * (maxY - minY) + 1);
    const areAllWalls = kinds.version === 0 && (this.mask & SOLID) !== 0;
    this.#stride = width << TILE_SHIFT;
    this.#center = Math.imul(reachY, this.#stride) + (minX & LAST) + reachX;
    for (let y = minY, endY = y; y < maxY; y = endY) {
      endY = Math.min((y | LAST) + 1, maxY);
      for (let x = minX, at = Math.imul(y - minY, width); x <= lastX; x = (x | LAST) + 1, at++) {
        const chunk = store.table.find(x >> TILE_SHIFT, y >> TILE_SHIFT, 0);
        const columns = (-1 << x) & (-1 >>> (LAST - (Math.min(x | LAST, lastX) & LAST)));
        this.#copySolids(chunk, y & LAST, endY - y, at, columns);
        if (chunk === null || areAllWalls || !findClearSlots(chunk, kinds, this.mask)) continue;
        this.#dropClear(chunk, y & LAST, endY - y, at, columns);
      }
    }
  }

  /** Makes `read` follow the rows of a sector, until the next `load`. */
  aim(sector: Sector, { shiftX, shiftY, startX, startY }: Sectors): void {
    const { outX, outY, alongX, alongY } = sector;
    const stride = this.#stride << shiftX;
    this.#zigzag = shiftY === 0 ? null : sector;
    this.#startY = startY;
    this.#shift = shiftX;
    this.#start = (this.#center << shiftX) + startX;
    this.#out = Math.imul(outY, stride) + outX;
    this.#along = Math.imul(alongY, stride) + alongX;
  }

  /** The bits of 32 columns from `first` on. Those after `last` mean nothing. */
  read(depth: number, first: number, last: number): number {
    if (this.#zigzag !== null) return this.#readZigzag(this.#zigzag, depth, first, last);
    const { words } = this;
    const along = this.#along;
    const shift = this.#shift;
    const start = (this.#start + Math.imul(depth, this.#out) + Math.imul(first, along)) | 0;
    if (along >> shift === 1) {
      const bit = start >> shift;
      return (words[bit >> 5] >>> bit) | ((words[(bit >> 5) + 1] << 1) << ~bit);
    }
    let walls = 0;
    for (let at = (start + Math.imul(Math.min(last - first, 31), along)) | 0; ; at = (at - along) | 0) {
      const bit = at >> shift;
      walls = (walls << 1) | ((words[bit >> 5] >> bit) & 1);
      if (at === start) return walls;
    }
  }

  /** In staggered columns, the half steps in y do not add up to a constant number of bits. */
  #readZigzag({ outX, outY, alongX, alongY }: Sector, depth: number, first: number, last: number): number {
    let walls = 0;
    for (let column = Math.min(last, first + 31); column >= first; column--) {
      const y = (this.#startY + Math.imul(depth, outY) + Math.imul(column, alongY)) >> 1;
      const bit = this.#center + Math.imul(y, this.#stride) + Math.imul(depth, outX) + Math.imul(column, alongX);
      walls = (walls << 1) | ((this.words[bit >> 5] >> bit) & 1);
    }
    return walls;
  }

  /** Sets the bits of the cells that are not air, at least in the `columns` whose bits are set. */
  #copySolids(chunk: Chunk | null, firstRow: number, rows: number, start: number, columns: number): void {
    const { words } = this;
    const width = this.#stride >> TILE_SHIFT;
    const end = start + Math.imul(rows, width);
    if (chunk === null || chunk.bits === 0 || chunk.solidAir < 0) {
      for (let at = start; at < end; at += width) words[at] = chunk === null ? 0 : -1;
      return;
    }
    const { data, solidBits: bits } = chunk;
    const air = Math.imul(chunk.solidAir, bits === 1 ? -1 : 0x5555_5555);
    for (let at = start, from = chunk.solidStart + firstRow * bits; at < end; at += width, from += bits) {
      let word = data[from] ^ air;
      if (bits === 2) {
        if (columns << 16 !== 0) word = anyOfPairs(word);
        if (columns >> 16 !== 0) word = (word & 0xffff) | (anyOfPairs(data[from + 1] ^ air) << 16);
      }
      words[at] = word;
    }
  }

  /** Clears the bits of the tiles that are no walls, in the `columns` whose bits are set. */
  #dropClear({ data, bits, slotsStart }: Chunk, firstRow: number, rows: number, start: number, columns: number): void {
    const { words } = this;
    const width = this.#stride >> TILE_SHIFT;
    const slotMask = ~(-1 << bits);
    for (let row = firstRow, at = start; row < firstRow + rows; row++, at += width) {
      let word = words[at];
      for (let left = word & columns; left !== 0; left &= left - 1) {
        const column = 31 - Math.clz32(left & -left);
        const bit = Math.imul((row << TILE_SHIFT) | column, bits);
        word ^= isClear[(data[slotsStart + (bit >> 5)] >> bit) & slotMask] << column;
      }
      words[at] = word;
    }
  }
}

/** Fills `isClear`, and returns whether the chunk has any such tile. */
function findClearSlots(chunk: Chunk, kinds: Kinds, mask: number): boolean {
  let any = 0;
  for (let slot = Math.max(chunk.capacity, 1) - 1; slot >= 0; slot--) {
    const value = chunk.valueOfSlot(slot);
    // Neither air nor a free slot has an id.
    isClear[slot] = +((value & ID_MASK) !== 0 && (kinds.colliderOf(value).layers & mask) === 0);
    any |= isClear[slot];
  }
  return any !== 0;
}

/** One bit for each pair of bits, set if either is. */
function anyOfPairs(word: number): number {
  let bits = (word | (word >> 1)) & 0x5555_5555;
  bits = (bits | (bits >> 1)) & 0x3333_3333;
  bits = (bits | (bits >> 2)) & 0x0f0f_0f0f;
  bits = (bits | (bits >> 4)) & 0x00ff_00ff;
  return (bits | (bits >> 8)) & 0xffff;
}
