import type { Place } from "./files/place.js";

/** Also the bits of a GID that are not flags. */
export const MAX_TILE_ID = 0x0fff_ffff;
/** 2^22. The longest side of a block in cells, and of a tile or an image in pixels. */
export const MAX_SIDE = 4_194_304;
/** 2^29. A block that begins within this stays among a grid's cells. */
export const MAX_START = 536_870_912;

export function checkStart(cell: number, place: Place): void {
  if (Math.abs(cell) > MAX_START) throw place.error(`it lies over ${MAX_START} cells away`);
}

export function checkTileId(id: number, place: Place): void {
  if (id > MAX_TILE_ID) throw place.error(`its tile ids pass the limit of ${MAX_TILE_ID}`);
}
