import { FLIP_SHIFT } from "../cells/cell-collider.js";
import { FLIP_DIAGONAL, FLIP_X, FLIP_Y } from "../grid/tiles/tile-flips.js";
import { TILE_CHUNK_SIZE, type TileGrid } from "../grid/tiles/tile-grid.js";
import type { Budget } from "./budget.js";
import type { Fields } from "./files/fields.js";
import { type Place, quote } from "./files/place.js";
import { MAX_SIDE, MAX_TILE_ID } from "./limits.js";

export const MAX_GID = 0xffff_ffff;

/** A rectangle of cells. */
export interface TileBlock {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** The flip in the top bits of a GID. */
export function flipOf(gid: number): number {
  return (gid & 0x8000_0000 ? FLIP_X : 0) | (gid & 0x4000_0000 ? FLIP_Y : 0) | (gid & 0x2000_0000 ? FLIP_DIAGONAL : 0);
}

/** Reads the size of a block of cells, and pays for it. */
export function claimBlock(fields: Fields, widthKey: string, heightKey: string, budget: Budget): TileBlock {
  const width = fields.integer(widthKey, 0, MAX_SIDE);
  const height = fields.integer(heightKey, 0, MAX_SIDE);
  budget.cells.spend(width * height, fields);
  budget.chunks.spend(Math.ceil(width / TILE_CHUNK_SIZE) * Math.ceil(height / TILE_CHUNK_SIZE), fields);
  return { x: 0, y: 0, width, height };
}

export function checkCellCount(count: number, { width, height }: TileBlock, place: Place): void {
  if (count === width * height) return;
  throw place.error(`the data holds ${count} cells, but ${width} × ${height} makes ${width * height}`);
}

/** Checks an array that should hold an integer up to `max` for each cell of a block. */
export function checkCells(cells: readonly unknown[], block: TileBlock, max: number, place: Place): readonly number[] {
  checkCellCount(cells.length, block, place);
  const wrong = cells.findIndex((cell) => typeof cell !== "number" || cell >>> 0 !== cell || cell > max);
  if (wrong >= 0) throw badCell(wrong, cells[wrong], max, place);
  return cells as readonly number[];
}

export function badCell(index: number, value: unknown, max: number, place: Place): Error {
  return place.error(`cell ${index} must be an integer from 0 to ${max}, but is ${quote(value)}`);
}

/** Writes GIDs, flips included, a band of rows at a time so that the converted copy stays small. */
export function writeBlock(tiles: TileGrid, { x, y, width, height }: TileBlock, gids: ArrayLike<number>): void {
  const band = new Uint32Array(width * Math.min(height, TILE_CHUNK_SIZE));
  for (let row = 0; row < height && width > 0; row += TILE_CHUNK_SIZE) {
    const rows = Math.min(TILE_CHUNK_SIZE, height - row);
    const ids = band.subarray(0, width * rows);
    const first = row * width;
    for (let i = 0; i < ids.length; i++) {
      const gid = gids[first + i];
      ids[i] = gid > MAX_TILE_ID ? (gid & MAX_TILE_ID) | (flipOf(gid) << FLIP_SHIFT) : gid;
    }
    tiles.write({ from: { x, y: y + row }, to: { x: x + width, y: y + row + rows } }, ids);
  }
}
