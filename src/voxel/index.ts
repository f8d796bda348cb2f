export { decodeVoxels, encodeVoxels } from "./block-codec.js";
export { indexedDbStorage } from "./storage/indexed-db.js";
export { Terrain, terrainKinds, WATER } from "./terrain.js";
export type { Anchor, ChunkStorage } from "./types.js";
export { VoxelStore } from "./voxel-store.js";
