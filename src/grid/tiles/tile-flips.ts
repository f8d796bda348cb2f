import { ID_MASK, MIRROR_X, MIRROR_Y, SWAP_XY } from "../../cells/cell-collider.js";

/** The bits of a value from `TileGrid.read` that are its id. Its flip is `value >>> 28`, and `write` takes both. */
export const TILE_ID: 0x0fffffff = ID_MASK;

/** Mirrors a tile's x, after `FLIP_DIAGONAL`. */
export const FLIP_X: 1 = MIRROR_X;

/** Mirrors a tile's y, after `FLIP_DIAGONAL`. */
export const FLIP_Y: 2 = MIRROR_Y;

/** Swaps a tile's x and y, before any mirroring, as Tiled does. */
export const FLIP_DIAGONAL: 4 = SWAP_XY;
