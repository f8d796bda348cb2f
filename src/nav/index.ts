export { PathFollower } from "./path-follower.js";
export { TilePathfinder } from "./tiles/tile-pathfinder.js";
export type { Path, Pathfinder, PathOptions } from "./types.js";
export { VoxelPathfinder } from "./voxels/voxel-pathfinder.js";
