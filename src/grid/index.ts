export { BodyGrid } from "./bodies/body-grid.js";
export type { SphereColumns } from "./bodies/body-input.js";
export { HexGrid } from "./hex/hex-grid.js";
export { TURN_60, TURN_120 } from "./hex/hex-turns.js";
export type { PairOptions } from "./pairs/pair-test.js";
export { Pairs } from "./pairs/pairs.js";
export { fieldOfView } from "./sight/field-of-view.js";
export { FLIP_DIAGONAL, FLIP_X, FLIP_Y, TILE_ID } from "./tiles/tile-flips.js";
export { TileGrid } from "./tiles/tile-grid.js";
