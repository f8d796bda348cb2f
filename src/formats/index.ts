export { readLdtk } from "./ldtk/read-ldtk.js";
export { readTiled } from "./tiled/read-tiled.js";
export type { Level, MapFile, ReadOptions } from "./types.js";
export { readVox } from "./vox/read-vox.js";
