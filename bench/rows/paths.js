import { chaseRows } from "./paths/paths-chase.js";
import { creatureRows } from "./paths/paths-creatures.js";
import { tilePathRows } from "./paths/paths-tiles.js";
import { voxelPathRows } from "./paths/paths-voxels.js";

export const pathRows = [...tilePathRows, ...voxelPathRows, ...creatureRows, ...chaseRows];
