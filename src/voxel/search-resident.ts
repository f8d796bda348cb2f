import type { CellSpace } from "../cells/cell-space.js";
import { searchCells } from "../cells/search.js";
import { searchUnloaded } from "../cells/search-unloaded.js";
import { FRUSTUM, type Probe } from "../query/probe.js";
import { CELL, CONTACT_STRIDE, DISTANCE, ITEM_STRIDE } from "../query/rows.js";
import type { ResidentSet } from "./streaming/resident-set.js";

/** Searches a store that is only partly in memory, and counts each match as a use of its chunk. */
export function searchResident(space: CellSpace, chunks: ResidentSet, probe: Probe): void {
  const { rows } = probe;
  const first = rows.count;
  searchCells(space, probe);
  const end = rows.count;
  searchUnloaded(space, chunks.coverage, probe);

  const { items, contacts } = rows;
  for (let row = first; row < end; row++) {
    // A hit past the limit has lost to a nearer one.
    if (probe.mode > FRUSTUM && contacts[row * CONTACT_STRIDE + DISTANCE] > probe.limit * probe.distancePerStep)
      continue;
    const cell = row * ITEM_STRIDE + CELL;
    chunks.use(items[cell], items[cell + 1], items[cell + 2]);
  }
}
