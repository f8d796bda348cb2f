export { PathFollower } from "./path-follower.js";
export { TilePathfinder } from "./tile-pathfinder.js";
export type { Path, Pathfinder, PathOptions } from "./types.js";
export { VoxelPathfinder } from "./voxel-pathfinder.js";
