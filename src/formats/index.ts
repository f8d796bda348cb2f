export { readLdtk } from "./ldtk/read-ldtk.js";
export { resolveUrl } from "./resolve-url.js";
export { readTiled, readTiledWorld } from "./tiled/read-tiled.js";
export type {
  Frame,
  ImageLayer,
  Level,
  LevelLayer,
  LevelObject,
  MapFile,
  ObjectLayer,
  ReadOptions,
  Tile,
  TileLayer,
} from "./types.js";
export type { VoxMaterial } from "./vox/materials.js";
export { readVox } from "./vox/read-vox.js";
