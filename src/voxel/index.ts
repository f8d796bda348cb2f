export { Terrain, terrainKinds, WATER } from "./terrain.js";
export { VoxelStore } from "./voxel-store.js";
