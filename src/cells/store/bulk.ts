import { Block } from "../block.js";
import { ID_MASK } from "../cell-collider.js";
import type { CellMask } from "./cell-mask.js";
import { Chunk } from "./chunk.js";
import type { ChunkStore } from "./chunk-store.js";
import { scratchFor } from "./packed-cells.js";
import type { RowReader } from "./read-rows.js";

/** An edit of less than this share of a chunk goes cell by cell; a larger one repacks it. */
const REPACK_SHARE = 1 / 8;
/** 2^20, in one fill or load. */
const MAX_BULK_CHUNKS = 1_048_576;

// Bulk edits never call out, so they can share their scratch.
const chunks = /* @__PURE__ */ new Block();
const whole = /* @__PURE__ */ new Block();
const part = /* @__PURE__ */ new Block();

export function checkChunkCount(name: string, count: number): void {
  if (count <= MAX_BULK_CHUNKS) return;
  throw new RangeError(`${name} spans at least ${count} chunks, but the limit is ${MAX_BULK_CHUNKS}; split it.`);
}

/** Returns whether any cell changed. Clearing visits only the chunks that hold something. */
export function fillCells(store: ChunkStore, cells: Block, value: number): boolean {
  const before = store.changes;
  const fillChunk = (x: number, y: number, z: number): void => {
    const old = store.table.find(x, y, z);
    if (old?.bits === 0 && old.valueAt(0) === value) return;
    part.setIntersection(cells, store.cellsOfChunk(x, y, z, whole));
    if (part.equals(whole)) {
      const chunk = store.open(x, y, z);
      store.keeper?.changesOf(chunk)?.addOthers(chunk, value);
      chunk.fill(value);
      fitBounds(store, chunk);
      store.close(chunk);
    } else {
      editPart(store, x, y, z, cells, [value], 0);
    }
  };
  if (value !== 0) store.chunksOfCells(cells, chunks).visit(fillChunk);
  else for (const { x, y, z } of store.tree.list(cells)) fillChunk(x, y, z);
  return store.changes !== before;
}

/** Gives a value to the cells of one chunk that have a bit in `words`. */
export function fillMarked(store: ChunkStore, x: number, y: number, z: number, words: Int32Array, value: number): void {
  const old = store.table.find(x, y, z);
  const differs = (marks: number, word: number): boolean => {
    for (let left = marks; left !== 0; left &= left - 1) {
      if ((old?.valueAt(32 * word + 31 - Math.clz32(left & -left)) ?? 0) !== value) return true;
    }
    return false;
  };
  if (!words.some(differs)) return;
  const chunk = store.open(x, y, z);
  const changed = store.keeper?.changesOf(chunk);
  for (let word = 0; word < words.length; word++) {
    if (words[word] === 0) continue;
    const bits = chunk.assign(32 * word, words[word], value);
    changed?.add(32 * word, bits);
  }
  fitBounds(store, chunk);
  store.close(chunk);
}

/** Returns whether any cell changed. `areNarrow` says that `values` is a typed array without room for flips. */
export function writeCells(store: ChunkStore, cells: Block, values: ArrayLike<number>, areNarrow: boolean): boolean {
  const before = store.changes;
  store.chunksOfCells(cells, chunks).visit((x, y, z) => {
    part.setIntersection(cells, store.cellsOfChunk(x, y, z, whole));
    if (areNarrow && cells.equals(whole) && store.table.find(x, y, z) === null) {
      const chunk = new Chunk(x, y, z, store);
      packChunk(store, chunk, values);
      if (chunk.filled > 0) store.add(chunk);
    } else {
      editPart(store, x, y, z, cells, values, 1);
    }
  });
  return store.changes !== before;
}

/** Gives all its cells to a chunk that is open, or not yet in the store. */
export function packChunk(store: ChunkStore, chunk: Chunk, values: ArrayLike<number>): void {
  const held = scratchFor(store.chunkVolume);
  held.set(values);
  chunk.pack(held);
  fitBounds(store, chunk);
}

/** Puts `absent` where there is no chunk. */
export function readCells<Ids extends Uint16Array | Uint32Array>(
  store: ChunkStore,
  cells: Block,
  absent: number,
  out: Ids,
  readRows: RowReader<Ids>,
): void {
  out.fill(0, 0, cells.volume);
  const { minX, minY, minZ, maxX, maxY, maxZ } = store.chunksOfCells(cells, chunks);
  for (let z = minZ; z < maxZ; z++) {
    for (let y = minY; y < maxY; y++) {
      for (let x = minX; x < maxX; x++) {
        const chunk = store.table.find(x, y, z);
        if (chunk === null ? absent === 0 : chunk.filled === 0) continue;
        part.setIntersection(cells, store.cellsOfChunk(x, y, z, whole));
        if (chunk === null) fillRows(cells, absent, out);
        else readRows(chunk, part, cells, out);
      }
    }
  }
}

function fillRows(cells: Block, value: number, out: Uint16Array | Uint32Array): void {
  const { minX, minY, minZ, maxX, maxY, maxZ } = part;
  for (let z = minZ; z < maxZ; z++) {
    for (let y = minY; y < maxY; y++) {
      for (let at = cells.indexOf(minX, y, z), end = at + maxX - minX; at < end; at++) out[at] = value;
    }
  }
}

/**
 * Gives new values to `part` of the chunk at these coordinates, whose cells are `whole`. `values` runs over `cells`,
 * or with a `stride` of 0 has one for all.
 */
function editPart(
  store: ChunkStore,
  chunkX: number,
  chunkY: number,
  chunkZ: number,
  cells: Block,
  values: ArrayLike<number>,
  stride: number,
): void {
  const { minX, minY, minZ, maxX, maxY, maxZ } = part;
  if (part.volume < whole.volume * REPACK_SHARE) {
    part.visit((x, y, z) => store.set(x, y, z, stored(values[stride * cells.indexOf(x, y, z)])));
    return;
  }
  const scratch = scratchFor(whole.volume);
  const held = store.table.find(chunkX, chunkY, chunkZ)?.unpack(scratch) ?? scratch.fill(0);
  let chunk: Chunk | undefined;
  let changed: CellMask | undefined;
  for (let z = minZ; z < maxZ; z++) {
    for (let y = minY; y < maxY; y++) {
      for (let x = minX; x < maxX; x = (x | 31) + 1) {
        const index = whole.indexOf(x, y, z);
        const length = Math.min((x | 31) + 1, maxX) - x;
        const differing = copyRow(values, stride * cells.indexOf(x, y, z), stride, held, index, length);
        if (differing === 0) continue;
        if (chunk === undefined) {
          chunk = store.open(chunkX, chunkY, chunkZ);
          changed = store.keeper?.changesOf(chunk);
        }
        changed?.add(index, differing);
      }
    }
  }
  if (chunk === undefined) return;
  chunk.pack(held);
  fitBounds(store, chunk);
  store.close(chunk);
}

/** Returns a bit for each of up to 32 cells that changed. */
function copyRow(
  values: ArrayLike<number>,
  at: number,
  stride: number,
  to: Int32Array,
  index: number,
  length: number,
): number {
  let differing = 0;
  for (let i = 0, from = at | 0; i < length; i++, from = (from + stride) | 0) {
    const value = stored(values[from]);
    differing |= +(to[(index + i) | 0] !== value) << i;
    to[(index + i) | 0] = value;
  }
  return differing;
}

/** An empty cell has no flip. */
function stored(value: number): number {
  return value & ((0 - (value & ID_MASK)) >> 31);
}

function fitBounds(store: ChunkStore, chunk: Chunk): void {
  store.cellsOfChunk(chunk.x, chunk.y, chunk.z, chunk.bounds);
  chunk.shrinkBounds();
}
