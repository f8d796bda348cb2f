import type { RayLoop } from "./fast/cell-ray.js";
import type { Kinds } from "./kinds.js";
import type { Lattice } from "./lattice.js";
import type { ChunkStore } from "./store/chunk-store.js";

/** What a query needs of a grid: where its cells are, what they hold, and what that means. */
export interface CellSpace {
  readonly lattice: Lattice;
  readonly store: ChunkStore;
  readonly kinds: Kinds;
  readonly stepRay: RayLoop;
}
