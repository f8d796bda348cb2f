import type { CellSpace } from "../cells/cell-space.js";
import { searchCells } from "../cells/search/search-cells.js";
import { searchUnloaded } from "../cells/search/search-unloaded.js";
import type { Search } from "../query/search/search.js";
import { countFound, visitFound } from "../query/search/unloaded.js";
import type { ResidentSet } from "./streaming/resident-set.js";

/** Searches a store that is only partly in memory, and counts each match as a use of its chunk. */
export function searchResident(space: CellSpace, chunks: ResidentSet, search: Search): void {
  const first = countFound(search);
  searchCells(space, search);
  searchUnloaded(space, chunks.coverage, search);
  visitFound(search, first, chunks);
}
