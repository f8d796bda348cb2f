import { withRoom } from "../internal/arrays.js";
import { Block } from "./block.js";
import type { Chunk } from "./chunk.js";
import type { ChunkStore } from "./chunk-store.js";

/** An edit of less than this share of a chunk goes cell by cell; a larger one repacks it. */
const REPACK_SHARE = 1 / 16;

// Bulk edits never call out, so they can share their scratch.
const unpacked = { values: /* @__PURE__ */ new Int32Array(0) };
const whole = /* @__PURE__ */ new Block();
const part = /* @__PURE__ */ new Block();

type ValueAt = (x: number, y: number, z: number) => number;

/** Clearing visits only the chunks that hold something. */
export function fillCells(store: ChunkStore, cells: Block, value: number): void {
  const fillChunk = (x: number, y: number, z: number): void => {
    const chunk = store.open(x, y, z);
    part.setIntersection(cells, store.cellsOfChunk(x, y, z, whole));
    if (part.equals(whole)) {
      chunk.fill(value);
      fitBounds(chunk);
    } else {
      editPart(chunk, () => value);
    }
    store.close(chunk);
  };
  if (value !== 0) store.chunksOfCells(cells, new Block()).visit(fillChunk);
  else for (const { x, y, z } of store.tree.list(cells)) fillChunk(x, y, z);
}

export function writeCells(store: ChunkStore, cells: Block, values: ArrayLike<number>): void {
  const valueAt: ValueAt = (x, y, z) => values[positionIn(cells, x, y, z)] | 0;
  store.chunksOfCells(cells, new Block()).visit((x, y, z) => {
    const chunk = store.open(x, y, z);
    part.setIntersection(cells, store.cellsOfChunk(x, y, z, whole));
    editPart(chunk, valueAt);
    store.close(chunk);
  });
}

/** Gives all its cells to a chunk that is open, or not yet in the store. */
export function packChunk(store: ChunkStore, chunk: Chunk, values: Uint16Array): void {
  store.cellsOfChunk(chunk.x, chunk.y, chunk.z, whole);
  unpacked.values = withRoom(unpacked.values, values.length);
  unpacked.values.set(values);
  chunk.pack(unpacked.values);
  fitBounds(chunk);
}

/** Keeps the bits of each value that are in `mask`, and puts `absent` where there is no chunk. */
export function readCells(
  store: ChunkStore,
  cells: Block,
  mask: number,
  absent: number,
  out: Uint16Array | Uint32Array,
): void {
  out.fill(absent, 0, cells.volume);
  for (const chunk of store.table.list(store.chunksOfCells(cells, new Block()))) {
    part.setIntersection(cells, absent === 0 ? chunk.bounds : store.cellsOfChunk(chunk.x, chunk.y, chunk.z, whole));
    const { minX, minY, minZ, maxX, maxY, maxZ } = part;
    for (let z = minZ; z < maxZ; z++) {
      for (let y = minY; y < maxY; y++) {
        for (let x = minX, at = positionIn(cells, x, y, z); x < maxX; x++) out[at++] = chunk.get(x, y, z) & mask;
      }
    }
  }
}

/** Gives new values to `part` of the chunk whose cells are `whole`. */
function editPart(chunk: Chunk, valueAt: ValueAt): void {
  if (part.volume < whole.volume * REPACK_SHARE) {
    part.visit((x, y, z) => chunk.set(x, y, z, valueAt(x, y, z)));
    return;
  }
  unpacked.values = withRoom(unpacked.values, whole.volume);
  const { values } = unpacked;
  if (!part.equals(whole)) chunk.unpack(values);
  const { minX, minY, minZ, maxX, maxY, maxZ } = part;
  for (let z = minZ; z < maxZ; z++) {
    for (let y = minY; y < maxY; y++) {
      for (let x = minX, index = chunk.indexOf(x, y, z); x < maxX; x++) values[index++] = valueAt(x, y, z);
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
