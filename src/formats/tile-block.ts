import { FLIP_SHIFT } from "../cells/cell-collider.js";
import { TURN_120 } from "../grid/hex/hex-turns.js";
import { FLIP_DIAGONAL, FLIP_X, FLIP_Y } from "../grid/tiles/tile-flips.js";
import { TILE_CHUNK_SIZE, type TileGrid } from "../grid/tiles/tile-grid.js";
import type { Budget } from "./budget.js";
import type { Fields } from "./files/fields.js";
import type { Place } from "./files/place.js";
import { MAX_SIDE, MAX_TILE_ID } from "./limits.js";
import { StorageMeter } from "./storage-meter.js";

export const MAX_GID = 0xffff_ffff;

/** A rectangle of cells. */
export interface TileBlock {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** The flip in the top bits of a GID. Tiled leaves the fourth set in maps that were once hexagonal. */
export function flipOf(gid: number, isHexagonal: boolean): number {
  const mirrors = (gid & 0x8000_0000 ? FLIP_X : 0) | (gid & 0x4000_0000 ? FLIP_Y : 0);
  return mirrors | (gid & 0x2000_0000 ? FLIP_DIAGONAL : 0) | (isHexagonal && gid & 0x1000_0000 ? TURN_120 : 0);
}

/** Reads the size of a block of cells, and pays for decoding them. */
export function claimBlock(fields: Fields, widthKey: string, heightKey: string, budget: Budget): TileBlock {
  const width = fields.integer(widthKey, 0, MAX_SIDE);
  const height = fields.integer(heightKey, 0, MAX_SIDE);
  budget.spendCells("cell", width * height, fields);
  return { x: 0, y: 0, width, height };
}

export function checkCellCount(count: number, { width, height }: TileBlock, place: Place): void {
  if (count === width * height) return;
  throw place.error(`the data holds ${count} cells, but its width and height make ${width * height}`);
}

/** Checks an array that should hold an integer up to `max` for each cell of a block. */
export function checkCells(cells: readonly unknown[], block: TileBlock, max: number, place: Place): readonly number[] {
  checkCellCount(cells.length, block, place);
  const wrong = cells.findIndex((cell) => typeof cell !== "number" || cell >>> 0 !== cell || cell > max);
  if (wrong >= 0) throw badCell(wrong, cells[wrong], max, place);
  return cells as readonly number[];
}

export function badCell(index: number, value: unknown, max: number, place: Place): Error {
  return place.error(`cell ${index} must be an integer from 0 to ${max}${place.butIs(value)}`);
}

/** Writing never calls out, so every grid can share this. */
const piece = /* @__PURE__ */ new Uint32Array(TILE_CHUNK_SIZE * TILE_CHUNK_SIZE);

/** Is told the id and flip of each run of cells, and its length, before it is written. */
export type RunListener = (value: number, count: number, place: Place) => void;

/** Fills a new grid with blocks of GIDs, a chunk at a time, and pays as it goes. */
export class BlockWriter {
  readonly #tiles: TileGrid;
  readonly #budget: Budget;
  readonly #meter: StorageMeter;
  readonly #isHexagonal: boolean;
  readonly #meet: RunListener | undefined;

  constructor(tiles: TileGrid, budget: Budget, isHexagonal = false, meet?: RunListener) {
    this.#isHexagonal = isHexagonal;
    this.#meet = meet;
    this.#tiles = tiles;
    this.#budget = budget;
    this.#meter = new StorageMeter(tiles, budget);
  }

  write({ x, y, width, height }: TileBlock, gids: ArrayLike<number>, place: Place): void {
    const toBorder = (cell: number): number => TILE_CHUNK_SIZE - (cell & (TILE_CHUNK_SIZE - 1));
    for (let row = 0, rows = 0; row < height && width > 0; row += rows) {
      rows = Math.min(toBorder(y + row), height - row);
      for (let column = 0, columns = 0; column < width; column += columns) {
        columns = Math.min(toBorder(x + column), width - column);
        const runs = this.#cutPiece(gids, row * width + column, width, columns, rows);
        if (runs === 0) continue;
        this.#budget.spend("run", this.#meet ? 1.5 * runs : runs, place);
        const values = piece.subarray(0, columns * rows);
        if (this.#meet) tellRuns(values, this.#meet, place);
        const from = { x: x + column, y: y + row };
        this.#tiles.write({ from, to: { x: from.x + columns, y: from.y + rows } }, values);
        this.#meter.pay(from.x, from.y, 0, place, true);
      }
    }
  }

  /** Copies a rectangle of GIDs to `piece`, with the grid's flips. Returns how often the GID changes, from 0. */
  #cutPiece(gids: ArrayLike<number>, first: number, stride: number, columns: number, rows: number): number {
    let [runs, last, value] = [0, 0, 0];
    for (let row = 0, to = 0; row < rows; row++) {
      for (let at = first + row * stride, end = at + columns; at < end; at++) {
        const gid = gids[at] | 0;
        if (gid !== last) {
          runs++;
          last = gid;
          value = (gid & MAX_TILE_ID) | (flipOf(gid, this.#isHexagonal) << FLIP_SHIFT);
        }
        piece[to++] = value;
      }
    }
    return runs;
  }
}

function tellRuns(values: Uint32Array, listener: RunListener, place: Place): void {
  for (let start = 0, end = 1; start < values.length; start = end++) {
    while (end < values.length && values[end] === values[start]) end++;
    listener(values[start] | 0, end - start, place);
  }
}
