/** The layer that items are on by default, and the one that movers and pathfinders avoid. */
export const SOLID = 1;

/** The `id` of a hit on space that is not loaded, and the value of a voxel there. */
export const UNLOADED = -1;

/** 2^24: the most items, or pairs, in one list. */
export const MAX_RESULTS = 16_777_216;
