import type { Convex } from "../geometry/convex.js";
import type { CellCache, FreeMove } from "./free-move.js";
import type { Frames } from "./search/frames.js";
import type { SpatialQuery } from "./spatial-query.js";

/** What some structures can tell a mover or a view beyond the six queries. */
export interface Capabilities {
  /** Its items are triangles, whose joints are only as flush as their coordinates' precision. */
  readonly isMesh?: boolean;
  /** It shows its `parts` where they are, each under its index as the key. */
  readonly isGroup?: boolean;
  /** Its items can move, and keep their ids. False if it has none with this signed id. */
  loadBody?(id: number, out: Convex): boolean;
  /** Searches one instance, if it has it, wherever that is. */
  searchInstance?(frames: Frames, id: number): void;
  /** It is never edited. */
  readonly isConstant?: boolean;
  /** Its bounds follow the caller's objects, and can change without an edit. */
  readonly isVolatile?: boolean;
  /**
   * True if it is sure that the shape meets nothing of it but a flat floor, which it has put in `move`. Where `move` has
   * a floor already, it must have none itself. False promises nothing.
   */
  allowsFreeMove?(move: FreeMove, cache: CellCache): boolean;
  /** True if it is sure, without a search, that nothing on a layer of `mask` touches `box`. False promises nothing. */
  isClear?(box: Convex, mask: number): boolean;
}

export type Capable = SpatialQuery & Capabilities;
