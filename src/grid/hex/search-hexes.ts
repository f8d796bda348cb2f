import { CellWalk } from "../../cells/search/cell-walk.js";
import { castRay } from "../../cells/search/search-cells.js";
import type { Chunk } from "../../cells/store/chunk.js";
import { type Convex, RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { Pool } from "../../internal/pool.js";
import type { Search } from "../../query/search/search.js";
import { RAY } from "../../query/search/search.js";
import { APART } from "./hex-shape.js";
import type { HexSpace } from "./hex-space.js";
import { offerHex } from "./offer-hex.js";

/** `isClear` looks at no more cells than this. */
const FEW_CELLS = 64;

// A filter may start another query.
const walks = /* @__PURE__ */ new Pool(() => new CellWalk(offerHexes));

/** Offers the search the cells that it might reach, by the quickest way that serves it. */
export function searchHexes(space: HexSpace, search: Search): void {
  const { root } = space.store.tree;
  if (root === null || (search.mode === RAY && castRay(space, search))) return;
  walks.at(search.depth).run(space, search, root);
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

/** True if it is sure, without a search, that nothing on a layer of `mask` touches `box`. */
export function isClear(space: HexSpace, box: Convex, mask: number): boolean {
  const { store, kinds } = space;
  const { origin, cellsPerUnit: scale, overhang, reach } = space.lattice;
  const pad = 4 * (box.measure().tolerance + reach * RELATIVE_TOLERANCE);
  const fromX = Math.floor((box.minX - pad - overhang.x - origin.x) * scale.x);
  const fromY = Math.floor((box.minY - pad - overhang.y - origin.y) * scale.y);
  const lastX = Math.floor((box.maxX + pad + overhang.x - origin.x) * scale.x);
  const lastY = Math.floor((box.maxY + pad + overhang.y - origin.y) * scale.y);
  if (!((lastX - fromX + 1) * (lastY - fromY + 1) <= FEW_CELLS && (fromX | 0) === fromX && (fromY | 0) === fromY)) {
    return false;
  }
  for (let y = fromY | 0; y <= lastY; y++) {
    for (let x = fromX | 0; x <= lastX; x++) {
      const value = store.get(x, y, 0);
      if (value === 0) continue;
      const { layers, parts } = kinds.colliderOf(value);
      if ((layers & mask) === 0) continue;
      if ((parts !== null && space.hasStrayShapes) || space.shapeAt(x, y, box).meets(box) !== APART) return false;
    }
  }
  return true;
}
