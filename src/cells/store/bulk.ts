import { ensureCapacity } from "../../internal/arrays.js";
import { Block } from "../block.js";
import { ID_MASK } from "../cell-collider.js";
import type { CellMask } from "./cell-mask.js";
import type { Chunk } from "./chunk.js";
import type { ChunkStore } from "./chunk-store.js";

/** An edit of less than this share of a chunk goes cell by cell; a larger one repacks it. */
const REPACK_SHARE = 1 / 16;

// Bulk edits never call out, so they can share their scratch.
const unpacked = { values: /* @__PURE__ */ new Int32Array(0) };
const whole = /* @__PURE__ */ new Block();
const part = /* @__PURE__ */ new Block();

type ValueAt = (x: number, y: number, z: number) => number;

/** Returns whether any cell changed. Clearing visits only the chunks that hold something. */
export function fillCells(store: ChunkStore, cells: Block, value: number): boolean {
  const before = store.changes;
  const fillChunk = (x: number, y: number, z: number): void => {
    const old = store.table.find(x, y, z);
    if (old?.bits === 0 && old.valueAt(0) === value) return;
    part.setIntersection(cells, store.cellsOfChunk(x, y, z, whole));
    if (part.equals(whole)) {
      const chunk = store.open(x, y, z);
      const changed = store.keeper?.changesOf(chunk);
      if (changed) chunk.findOthers(value, changed);
      chunk.fill(value);
      fitBounds(chunk);
      store.close(chunk);
    } else if (differs(old, () => value)) {
      editPart(store, store.open(x, y, z), () => value);
    }
  };
  if (value !== 0) store.chunksOfCells(cells, new Block()).visit(fillChunk);
  else for (const { x, y, z } of store.tree.list(cells)) fillChunk(x, y, z);
  return store.changes !== before;
}

/** Returns whether any cell changed. */
export function writeCells(store: ChunkStore, cells: Block, values: ArrayLike<number>): boolean {
  const before = store.changes;
  const valueAt: ValueAt = (x, y, z) => {
    const value = values[positionIn(cells, x, y, z)] | 0;
    // An empty cell has no flip.
    return (value & ID_MASK) === 0 ? 0 : value;
  };
  store.chunksOfCells(cells, new Block()).visit((x, y, z) => {
    part.setIntersection(cells, store.cellsOfChunk(x, y, z, whole));
    if (differs(store.table.find(x, y, z), valueAt)) editPart(store, store.open(x, y, z), valueAt);
  });
  return store.changes !== before;
}

/** Gives all its cells to a chunk that is open, or not yet in the store. */
export function packChunk(store: ChunkStore, chunk: Chunk, values: Uint16Array): void {
  store.cellsOfChunk(chunk.x, chunk.y, chunk.z, whole);
  unpacked.values = ensureCapacity(unpacked.values, values.length);
  unpacked.values.set(values);
  chunk.pack(unpacked.values);
  fitBounds(chunk);
}

/** Puts `absent` where there is no chunk. */
export function readCells(store: ChunkStore, cells: Block, absent: number, out: Uint16Array | Uint32Array): void {
  out.fill(absent, 0, cells.volume);
  for (const chunk of store.table.list(store.chunksOfCells(cells, new Block()))) {
    part.setIntersection(cells, absent === 0 ? chunk.bounds : store.cellsOfChunk(chunk.x, chunk.y, chunk.z, whole));
    const { minX, minY, minZ, maxX, maxY, maxZ } = part;
    for (let z = minZ; z < maxZ; z++) {
      for (let y = minY; y < maxY; y++) {
        for (let x = minX, at = positionIn(cells, x, y, z); x < maxX; x++) out[at++] = chunk.get(x, y, z);
      }
    }
  }
}

/** Whether `part` of a chunk, which is air if it is null, would change. */
function differs(chunk: Chunk | null, valueAt: ValueAt): boolean {
  const { minX, minY, minZ, maxX, maxY, maxZ } = part;
  for (let z = minZ; z < maxZ; z++) {
    for (let y = minY; y < maxY; y++) {
      for (let x = minX; x < maxX; x++) if (valueAt(x, y, z) !== (chunk?.get(x, y, z) ?? 0)) return true;
    }
  }
  return false;
}

/** Gives new values to `part` of the open chunk whose cells are `whole`, and closes it. */
function editPart(store: ChunkStore, chunk: Chunk, valueAt: ValueAt): void {
  const changed = store.keeper?.changesOf(chunk);
  if (part.volume < whole.volume * REPACK_SHARE) {
    part.visit((x, y, z) => {
      if (chunk.set(x, y, z, valueAt(x, y, z))) changed?.add(chunk.indexOf(x, y, z));
    });
  } else {
    repackPart(chunk, valueAt, changed);
  }
  store.close(chunk);
}

function repackPart(chunk: Chunk, valueAt: ValueAt, changed: CellMask | undefined): void {
  unpacked.values = ensureCapacity(unpacked.values, whole.volume);
  const { values } = unpacked;
  if (changed || !part.equals(whole)) chunk.unpack(values);
  const { minX, minY, minZ, maxX, maxY, maxZ } = part;
  for (let z = minZ; z < maxZ; z++) {
    for (let y = minY; y < maxY; y++) {
      for (let x = minX, index = chunk.indexOf(x, y, z); x < maxX; x++, index++) {
        const value = valueAt(x, y, z);
        if (changed !== undefined && values[index] !== value) changed.add(index);
        values[index] = value;
      }
    }
  }
  chunk.pack(values);
  fitBounds(chunk);
}

function fitBounds(chunk: Chunk): void {
  chunk.bounds.copy(whole);
  chunk.shrinkBounds();
}

function positionIn({ minX, minY, minZ, maxX, maxY }: Block, x: number, y: number, z: number): number {
  return x - minX + (maxX - minX) * (y - minY + (maxY - minY) * (z - minZ));
}
