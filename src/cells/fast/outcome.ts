import { Contact, FACE } from "../../geometry/contact.js";
import { LoneFilter } from "../../query/search/lone-filter.js";
import type { Search } from "../../query/search/search.js";
import { ID_MASK } from "../cell-collider.js";
import type { CellSpace } from "../cell-space.js";
import { selectCell } from "../search/offer-cell.js";

// How a loop that runs with or without a search ended.
/** There is nothing to find, or the search has it all. */
export const DONE = 0;
/** Without a search: it stopped at the face of a full cell. */
export const ON_FACE = 1;
/** The answer hangs on the tolerance, or on something that the loop does not test. A slower way must start over. */
export const UNSURE = 2;
/** It has not ended. */
export const GO_ON = 3;

/** The filter of a loop without a search. Only one such runs at a time. */
export const directFilter = /* @__PURE__ */ new LoneFilter();

/** The face of a full cell that a loop without a search has stopped at. */
export class FaceHit {
  readonly contact = new Contact();
  cellX = 0;
  cellY = 0;
  cellZ = 0;
  value = 0;

  /** Takes a cell that it meets squarely. False if the filter refuses it. */
  keep(x: number, y: number, z: number, value: number): boolean {
    if (!directFilter.keeps(value & ID_MASK, x, y, z)) return false;
    this.cellX = x;
    this.cellY = y;
    this.cellZ = z;
    this.value = value;
    return true;
  }
}

/** Reports a full cell that the query meets squarely, as `search.contact` says. True if it was kept. */
export function reportFace(space: CellSpace, search: Search, x: number, y: number, z: number, value: number): boolean {
  const contact: Contact = search.contact;
  contact.inside = false;
  contact.depth = 0;
  contact.feature = FACE;
  selectCell(search, x, y, z, value);
  if (search.screened) space.lattice.boxOfCell(x, y, z, search.item);
  return search.report(search.item);
}
