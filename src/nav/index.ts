export { FlowField } from "./flow-field.js";
export { PathFollower } from "./path-follower.js";
export { TilePathfinder } from "./tiles/tile-pathfinder.js";
export type { Path, Pathfinder, PathOptions, PendingPath } from "./types.js";
export { VoxelPathfinder } from "./voxels/voxel-pathfinder.js";
