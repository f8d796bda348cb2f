import { Block } from "../cells/block.js";
import { MAX_CELL, toCells } from "../cells/lattice.js";
import type { ChunkStore } from "../cells/store/chunk-store.js";
import type { Cells, Vec3 } from "../query/types.js";

/** A chunk's cells as a range that every method takes: the last chunk on an axis ends with the last cell. */
export function cellsOf(store: ChunkStore, { x, y, z }: Vec3): Cells {
  const cells = toCells(store.cellsOfChunk(x, y, z, new Block()), false);
  const { to } = cells;
  to.x = Math.min(to.x, MAX_CELL + 1);
  to.y = Math.min(to.y, MAX_CELL + 1);
  to.z = Math.min(to.z, MAX_CELL + 1);
  return cells;
}
