const CUBE_LEVELS = [0xff, 0xcc, 0x99, 0x66, 0x33, 0x00];
const RAMP_LEVELS = [0xee, 0xdd, 0xbb, 0xaa, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11];

/** Four bytes for each of 256 values. */
export const PALETTE_BYTES = 1024;

/** RGBA by voxel value, from a file's colours or else MagicaVoxel's own. Value 0 is air, and transparent. */
export function paletteOf(colors: Uint8Array | undefined): Uint8Array {
  const palette = new Uint8Array(PALETTE_BYTES);
  // The file's first colour belongs to value 1, and its last to none.
  palette.set(colors?.subarray(0, PALETTE_BYTES - 4) ?? defaultColors(), 4);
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
