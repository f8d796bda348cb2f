import { type Contact, FACE } from "../../geometry/contact.js";
import type { Search } from "../../query/search/search.js";
import type { CellSpace } from "../cell-space.js";
import { selectCell } from "../search/offer-cell.js";

// How a loop that runs with or without a search ended.
/** There is nothing to find, or the search has it all. */
export const DONE = 0;
/** Without a search: it stopped at the face of a full cell. */
export const ON_FACE = 1;
/** The answer hangs on the tolerance, or on something that the loop does not test. A slower way must start over. */
export const UNSURE = 2;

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
