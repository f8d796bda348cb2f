import { creatureRows } from "./paths-creatures.js";
import { tilePathRows } from "./paths-tiles.js";
import { voxelPathRows } from "./paths-voxels.js";

export const pathRows = [...tilePathRows, ...voxelPathRows, ...creatureRows];
