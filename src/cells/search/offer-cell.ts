import type { Search } from "../../query/search/search.js";
import { PATH, SWEEP } from "../../query/search/search.js";
import { ID_MASK } from "../cell-collider.js";
import type { CellSpace } from "../cell-space.js";
import { enterByExposedFace, leaveByExposedFace } from "./exposed-faces.js";
import { anyPartAnswers, leaveEveryPart, shrinkToParts } from "./parts.js";

/** Makes a cell the search's current item. */
export function selectCell(search: Search, x: number, y: number, z: number, value: number): void {
  search.id = value & ID_MASK;
  search.cellX = x;
  search.cellY = y;
  search.cellZ = z;
}

/** Tests a cell that is not air, and reports it, once, if it answers the query. True if it was kept. */
export function offerCell(space: CellSpace, search: Search, x: number, y: number, z: number, value: number): boolean {
  const collider = space.kinds.colliderOf(value);
  if ((collider.layers & search.mask) === 0) return false;
  const { item, walk, mode, contact } = search;
  space.lattice.boxOfCell(x, y, z, item);
  search.oneWay = collider.oneWay;
  if (!(collider.parts === null ? search.test(item) : anyPartAnswers(space, search, collider.parts))) return false;

  selectCell(search, x, y, z, value);
  if (collider.plain && walk === PATH) {
    if (mode === SWEEP && contact.inside) leaveByExposedFace(space, search);
    else if (mode !== SWEEP && !contact.inside) enterByExposedFace(space, search);
  }
  if (collider.parts !== null) {
    if (mode === SWEEP && contact.inside && collider.parts.length > 1) leaveEveryPart(space, search, collider.parts);
    if (search.screened) shrinkToParts(space, search, collider.parts);
  }
  return search.report(item);
}
