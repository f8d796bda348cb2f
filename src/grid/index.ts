export { BodyGrid } from "./body-grid.js";
export { Pairs } from "./pairs.js";
export { FLIP_DIAGONAL, FLIP_X, FLIP_Y, TILE_ID } from "./tile-flips.js";
export { TileGrid } from "./tile-grid.js";
