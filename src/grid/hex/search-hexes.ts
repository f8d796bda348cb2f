import { CellWalk } from "../../cells/search/cell-walk.js";
import { selectCell } from "../../cells/search/offer-cell.js";
import { anyPartAnswers, leaveEveryPart, shrinkToParts } from "../../cells/search/parts.js";
import type { Chunk } from "../../cells/store/chunk.js";
import { Point } from "../../geometry/point.js";
import { Pool } from "../../internal/pool.js";
import type { Search } from "../../query/search/search.js";
import { AT_POINT, SWEEP } from "../../query/search/search.js";
import type { HexSpace } from "./hex-space.js";

// A filter may start another query.
const walks = /* @__PURE__ */ new Pool(() => new CellWalk(offerHexes));
const place = /* @__PURE__ */ new Point();

/** Offers the search the cells that it might reach. */
export function searchHexes(space: HexSpace, search: Search): void {
  const { root } = space.store.tree;
  if (root !== null) walks.at(search.depth).run(space, search, root);
}

function offerHexes(
  space: HexSpace,
  search: Search,
  chunk: Chunk,
  minX: number,
  minY: number,
  _minZ: number,
  maxX: number,
  maxY: number,
): void {
  for (let y = minY; y < maxY; y++) {
    const row = chunk.indexOf(minX, y, 0) - minX;
    for (let index = row + minX, end = row + maxX; ; index++) {
      index = chunk.findSolid(index, end);
      if (index >= end) break;
      offerHex(space, search, index - row, y, chunk.valueAt(index));
    }
  }
}

/** Tests a cell that is not air, and reports it if it answers the query. */
function offerHex({ layout, kinds, field }: HexSpace, search: Search, x: number, y: number, value: number): void {
  const { layers, oneWay, parts } = kinds.colliderOf(value);
  if ((layers & search.mask) === 0) return;
  const { item, mode, contact, shape } = search;
  search.oneWay = oneWay;
  if (parts !== null) {
    layout.boxOf(x, y, x, y, item);
    if (!anyPartAnswers(field, search, parts)) return;
    if (mode === SWEEP && contact.inside && parts.length > 1) leaveEveryPart(field, search, parts);
    if (search.screened) shrinkToParts(field, search, parts);
  } else if (mode === AT_POINT) {
    place.set(shape.minX, shape.minY, 0);
    layout.locate(place, place);
    if (place.x !== x || place.y !== y) return;
    layout.boxOf(x, y, x, y, item);
  } else {
    layout.outlineOf(x, y, item);
    if (!search.test(item)) return;
  }
  selectCell(search, x, y, 0, value);
  search.report(item);
}
