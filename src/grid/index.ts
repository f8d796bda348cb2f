export { BodyGrid } from "./bodies/body-grid.js";
export type { SphereColumns } from "./bodies/body-input.js";
export type { PairOptions } from "./pairs/pair-test.js";
export { Pairs } from "./pairs/pairs.js";
export { FLIP_DIAGONAL, FLIP_X, FLIP_Y, TILE_ID } from "./tiles/tile-flips.js";
export { TileGrid } from "./tiles/tile-grid.js";
