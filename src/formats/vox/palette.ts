const CUBE_LEVELS = [0xff, 0xcc, 0x99, 0x66, 0x33, 0x00];
const RAMP_LEVELS = [0xee, 0xdd, 0xbb, 0xaa, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11];

const VALUES = 256;
/** Four bytes for each value. */
export const PALETTE_BYTES = 1024;

/**
 * The file's colour index for each slot of the editor's palette, of which 0 is air. Dragging a colour there changes
 * only the IMAP chunk. Whatever that leaves out follows, so that no voxel loses its colour.
 */
export function slotsOf(indexMap: Uint8Array = new Uint8Array()): number[] {
  // MagicaVoxel writes a byte for each, where its specification says four.
  const listed = indexMap.length === 4 * VALUES ? indexMap.filter((_, at) => at % 4 === 0) : indexMap;
  return [...new Set([0, ...listed.subarray(0, VALUES), ...Array(VALUES).keys()])];
}

/** RGBA by slot, from a file's colours or else MagicaVoxel's own. Air is transparent. */
export function paletteOf(slots: readonly number[], colors: Uint8Array = Uint8Array.from(defaultColors())): Uint8Array {
  const palette = new Uint8Array(PALETTE_BYTES);
  // The file's first colour belongs to index 1, and its last to none.
  for (let slot = 1; slot < VALUES; slot++)
    palette.set(colors.subarray(4 * slots[slot] - 4, 4 * slots[slot]), 4 * slot);
  return palette;
}

/** A colour cube without its black, then ramps of red, green, blue and grey. */
function defaultColors(): number[] {
  const cube = CUBE_LEVELS.flatMap((r) => CUBE_LEVELS.flatMap((g) => CUBE_LEVELS.map((b) => [r, g, b])));
  const ramps = [0b100, 0b010, 0b001, 0b111].flatMap((channels) =>
    RAMP_LEVELS.map((level) => [0b100, 0b010, 0b001].map((channel) => (channels & channel ? level : 0))),
  );
  return [...cube.slice(0, -1), ...ramps].flatMap((color) => [...color, 0xff]);
}
