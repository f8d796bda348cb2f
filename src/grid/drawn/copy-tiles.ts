import { Block } from "../../cells/block.js";
import { fillCells, writeCells } from "../../cells/store/bulk.js";
import type { ChunkStore } from "../../cells/store/chunk-store.js";
import { TILE_CHUNK_SIZE } from "../tiles/tile-grid.js";

// `convert` never copies, so every grid can share this.
const piece = /* @__PURE__ */ new Uint32Array(TILE_CHUNK_SIZE * TILE_CHUNK_SIZE);

/** Makes a block of `to` hold what `convert` makes of the tiles in `from`, at a cost that goes by what is stored. */
export function copyTiles(from: ChunkStore, to: ChunkStore, cells: Block, convert: (value: number) => number): void {
  fillCells(to, cells, 0);
  const part = new Block();
  const known = new Map([[0, 0]]);
  for (const chunk of from.tree.list(cells)) {
    part.setIntersection(cells, chunk.bounds);
    let [at, last, converted, any] = [0, 0, 0, 0];
    for (let y = part.minY; y < part.maxY; y++) {
      for (let index = chunk.indexOf(part.minX, y, 0), end = index + part.maxX - part.minX; index < end; index++) {
        const value = chunk.valueAt(index);
        if (value !== last) {
          if (!known.has(value)) known.set(value, convert(value));
          last = value;
          converted = known.get(value) as number;
          any |= converted;
        }
        piece[at++] = converted;
      }
    }
    if (any !== 0) writeCells(to, part, piece, false);
  }
}
