import { LITTLE_ENDIAN } from "../../internal/arrays.js";
import type { Block } from "../block.js";
import type { Chunk } from "./chunk.js";
import { lowestBitsOf } from "./slot-bits.js";

/** Copies `part` of a chunk to `out`, which runs over `cells` and holds air so far. It may narrow `part`. */
export type RowReader<Ids> = (chunk: Chunk, part: Block, cells: Block, out: Ids) => void;

const values = /* @__PURE__ */ new Int32Array(256);
/** So that reading into the same array again makes no garbage. */
const views = /* @__PURE__ */ new WeakMap<Uint16Array, DataView>();

/** A `RowReader` that goes cell by cell. */
export function readRows(chunk: Chunk, part: Block, cells: Block, out: Uint16Array | Uint32Array): void {
  const { minX, minY, minZ, maxX, maxY, maxZ } = part;
  for (let z = minZ; z < maxZ && minX < maxX; z++) {
    for (let y = minY; y < maxY; y++) {
      let index = chunk.indexOf(minX, y, z);
      for (let at = cells.indexOf(minX, y, z), end = at + maxX - minX; at < end; at++) out[at] = chunk.valueAt(index++);
    }
  }
}

/** A `RowReader` for voxels, which meshers read all the time. It takes the aligned middle of each row in eights. */
export function readVoxelRows(chunk: Chunk, part: Block, cells: Block, out: Uint16Array): void {
  const { minX, maxX } = part;
  const from = (minX + 7) & ~7;
  const to = maxX & ~7;
  if (from < to && chunk.bits <= 8 && LITTLE_ENDIAN) {
    readEights(chunk, part, from, to, cells, out);
    part.maxX = from;
    readRows(chunk, part, cells, out);
    part.minX = to;
    part.maxX = maxX;
  }
  readRows(chunk, part, cells, out);
}

/** Eight cells are in one word, or with slots of a byte in two. A store costs the most, so each is of two cells. */
function readEights(chunk: Chunk, part: Block, from: number, to: number, cells: Block, out: Uint16Array): void {
  const { data, airSlot, bounds } = chunk;
  const minY = Math.max(part.minY, bounds.minY);
  const maxY = Math.min(part.maxY, bounds.maxY);
  const bits = chunk.bits | 0;
  const table = tabulate(chunk);
  const view = views.get(out) ?? new DataView(out.buffer, out.byteOffset);
  views.set(out, view);
  const step = bits << 1;
  const mask = (1 << step) - 1;
  const air = Math.imul(airSlot, lowestBitsOf(bits));
  // Rows that follow each other on both sides are one.
  const side = 1 << chunk.shift;
  const rows = to - from === side && cells.maxX - cells.minX === side ? maxY - minY : 1;
  for (let z = part.minZ; z < part.maxZ; z++) {
    for (let y = minY; y < maxY; y += rows) {
      let at = cells.indexOf(from, y, z) << 1;
      let bit = ((chunk.slotsStart << 5) + Math.imul(chunk.indexOf(from, y, z), bits)) | 0;
      for (const end = (at + 2 * (to - from) * rows) | 0; at < end; at = (at + 16) | 0, bit = (bit + (bits << 3)) | 0) {
        let word = data[bit >> 5] >> bit;
        if (bits === 8) {
          view.setInt32(at, twoOf(word), true);
          view.setInt32(at + 4, twoOf(word >> 16), true);
          word = data[(bit >> 5) + 1];
          view.setInt32(at + 8, twoOf(word), true);
          view.setInt32(at + 12, twoOf(word >> 16), true);
        } else if ((word ^ air) << (0 - (bits << 3)) !== 0 || airSlot < 0) {
          view.setInt32(at, table[word & mask], true);
          word >>= step;
          view.setInt32((at + 4) | 0, table[word & mask], true);
          word >>= step;
          view.setInt32((at + 8) | 0, table[word & mask], true);
          word >>= step;
          view.setInt32((at + 12) | 0, table[word & mask], true);
        }
      }
    }
  }
}

/** Fills `values` with the value of each slot of a byte, or with those of each two narrower slots. */
function tabulate(chunk: Chunk): Int32Array {
  const { bits } = chunk;
  const capacity = Math.max(chunk.capacity, 1);
  for (let second = 0; second < capacity; second++) {
    const value = chunk.valueOfSlot(second);
    if (bits === 8) values[second] = value;
    for (let first = 0; first < capacity && bits < 8 && value >= 0; first++) {
      values[(second << bits) | first] = chunk.valueOfSlot(first) | (value << 16);
    }
  }
  return values;
}

function twoOf(slots: number): number {
  return values[slots & 255] | (values[(slots >> 8) & 255] << 16);
}
