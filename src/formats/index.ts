export { readLdtk } from "./ldtk.js";
export { readTiled } from "./tiled.js";
export type { Level, MapFile, ReadOptions } from "./types.js";
export { readVox } from "./vox.js";
