import type { CellField } from "../../cells/cell-field.js";
import { TILE_SHIFT } from "../../cells/fast/step-tile-ray.js";
import { type Chunk, indexInChunk } from "../../cells/store/chunk.js";
import { ensureCapacity, NO_INTEGERS, NO_REALS } from "../../internal/arrays.js";
import { createVec3 } from "../../query/input/read-vec.js";
import { ROUNDING_MARGIN } from "../../query/search/search.js";
import type { TileGrid } from "../tiles/tile-grid.js";
import { MAX_DEPTH, Sector } from "./sector.js";

/** Slopes are fractions over at most `2 * MAX_DEPTH`, so columns that differ by less than this are equal. */
const TIE = 1e-6;
/** A beam is the depth of its next row, its lowest slope and its highest. */
const BEAM_STRIDE = 3;

/**
 * Albert Ford's symmetric shadowcasting, with a stack in place of recursion. Beams of light cross each sector row by
 * row, and a wall cuts out of them the slopes that meet the middle line of its row within its cell. A wall is seen if
 * any light reaches it, and an open cell only if light reaches its centre, which makes sight mutual.
 */
export class Shadowcaster {
  readonly viewer = createVec3();
  radius = 0;
  /** The first `count` are the cells seen: x from the viewer in the low 16 bits, and y in the high ones. */
  seen = NO_INTEGERS;
  count = 0;
  readonly #sector = new Sector();
  #beams = NO_REALS;
  /** By depth, a bit for each line between two sectors whose cell has been seen. */
  readonly #seenOnBorders = new Uint8Array(MAX_DEPTH + 1);

  cast(tiles: TileGrid, mask: number): void {
    const sector = this.#sector;
    sector.radius = this.radius * ROUNDING_MARGIN;
    sector.begin(tiles, this.viewer);
    this.seen = ensureCapacity(this.seen, 1);
    this.seen[0] = 0;
    this.count = 1;
    // Shadows are at least a cell wide, so there are at most as many beams as cells in the last row.
    this.#beams = ensureCapacity(this.#beams, BEAM_STRIDE * (2 * sector.deepest + 2));
    this.#seenOnBorders.fill(0, 0, sector.deepest + 1);
    for (let index = 0; index < sector.count; index++) {
      sector.turnTo(index);
      this.#castSector(tiles.footprint, mask, 1 << index, 1 << ((index + sector.count - 1) % sector.count));
    }
  }

  /** `highBorder` and `lowBorder` are the bits of the lines that it shares with the next sector and the one before. */
  #castSector({ store: { table }, kinds }: CellField, mask: number, highBorder: number, lowBorder: number): void {
    const sector = this.#sector;
    const { outX, outY, alongX, alongY, shiftX, shiftY, startX, startY, lowestSlope, lastDepth } = sector;
    const { centerSlope, radiusSquared, rowGapSquared } = sector;
    const viewerX = this.viewer.x | 0;
    const viewerY = this.viewer.y | 0;
    const beams = this.#beams;
    const seenOnBorders = this.#seenOnBorders;
    let { seen, count } = this;
    let chunk: Chunk | null = table.find(0, 0, 0);
    let chunkX = 0;
    let chunkY = 0;
    beams[0] = 1;
    beams[1] = lowestSlope;
    beams[2] = 1;

    for (let end = lastDepth > 0 ? BEAM_STRIDE : 0; end > 0; ) {
      end -= BEAM_STRIDE;
      const depth = beams[end] | 0;
      let low = beams[end + 1];
      const high = beams[end + 2];
      // The columns within the radius. A cell on either side of them can still shade one further on.
      const halfChord = Math.sqrt(Math.max(radiusSquared - depth * depth * rowGapSquared, 0));
      const firstNear = Math.ceil(depth * centerSlope - halfChord);
      const lastNear = Math.floor(depth * centerSlope + halfChord);
      const first = Math.max(Math.floor(depth * low + 0.5 + TIE), firstNear - 1) | 0;
      const last = Math.min(Math.ceil(depth * high - 0.5 - TIE), lastNear + 1) | 0;
      const firstLit = Math.ceil(depth * low - TIE) | 0;
      const lastLit = Math.floor(depth * high + TIE) | 0;
      if (count + 2 * depth >= seen.length) seen = ensureCapacity(seen, count + 2 * depth + 1);

      let wasOpen = false;
      for (let column = first; column <= last; column++) {
        const offsetX = (startX + Math.imul(depth, outX) + Math.imul(column, alongX)) >> shiftX;
        const offsetY = (startY + Math.imul(depth, outY) + Math.imul(column, alongY)) >> shiftY;
        const x = (viewerX + offsetX) | 0;
        const y = (viewerY + offsetY) | 0;
        if (x >> TILE_SHIFT !== chunkX || y >> TILE_SHIFT !== chunkY) {
          chunkX = x >> TILE_SHIFT;
          chunkY = y >> TILE_SHIFT;
          chunk = table.find(chunkX, chunkY, 0);
        }
        const value = chunk === null ? 0 : chunk.valueAt(indexInChunk(x, y, 0, TILE_SHIFT));
        const isOpen = value === 0 || (kinds.colliderOf(value).layers & mask) === 0;

        if (column >= firstNear && column <= lastNear && (!isOpen || (column >= firstLit && column <= lastLit))) {
          const border = column === depth ? highBorder : column === Math.imul(depth, lowestSlope) ? lowBorder : 0;
          if (border === 0 || (seenOnBorders[depth] & border) === 0)
            seen[count++] = (offsetX & 0xffff) | (offsetY << 16);
          if (border !== 0) seenOnBorders[depth] |= border;
        }
        if (isOpen === wasOpen) continue;
        wasOpen = isOpen;
        if (isOpen) {
          if (column > first) low = (column - 0.5) / depth;
        } else if (depth < lastDepth) {
          beams[end++] = depth + 1;
          beams[end++] = low;
          beams[end++] = (column - 0.5) / depth;
        }
      }
      if (wasOpen && depth < lastDepth) {
        beams[end++] = depth + 1;
        beams[end++] = low;
        beams[end++] = high;
      }
    }
    this.seen = seen;
    this.count = count;
  }
}
