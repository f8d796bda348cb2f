import { Block } from "../../cells/block.js";
import { MAX_CELL } from "../../cells/lattice.js";
import { CellWalk } from "../../cells/search/cell-walk.js";
import { castRay } from "../../cells/search/search-cells.js";
import type { Chunk } from "../../cells/store/chunk.js";
import { Convex, RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { Pool } from "../../internal/pool.js";
import { fitReach } from "../../query/search/reach.js";
import type { Search } from "../../query/search/search.js";
import { RAY } from "../../query/search/search.js";
import { APART } from "./hex-shape.js";
import type { HexSpace } from "./hex-space.js";
import { offerHex } from "./offer-hex.js";

/** Up to this many cells, looking at each beats walking them in order. */
const FEW_CELLS = 64;

// A filter may start another query.
const walks = /* @__PURE__ */ new Pool(() => new CellWalk(offerHexes));
// Only used before the filter is called.
const reach = /* @__PURE__ */ new Convex();
const few = /* @__PURE__ */ new Block();

/** Offers the search the cells that it might reach, by the quickest way that serves it. */
export function searchHexes(space: HexSpace, search: Search): void {
  const { root } = space.store.tree;
  if (root === null || (search.mode === RAY ? castRay(space, search) : scanFewCells(space, search))) return;
  walks.at(search.depth).run(space, search, root);
}

/** Offers all that a small shape or a short move reaches. False, with nothing done, if that is many cells. */
function scanFewCells(space: HexSpace, search: Search): boolean {
  fitReach(search, reach);
  reach.tolerance = search.tolerance;
  if (!findFewCells(space, reach)) return false;
  const { table, shift } = space.store;
  const { minX, minY, maxX, maxY } = few;
  const last = (1 << shift) - 1;
  for (let y = minY; y < maxY; y = (y | last) + 1) {
    for (let x = minX; x < maxX; x = (x | last) + 1) {
      const chunk = table.find(x >> shift, y >> shift, 0);
      if (chunk === null) continue;
      offerHexes(space, search, chunk, x, y, 0, Math.min((x | last) + 1, maxX), Math.min((y | last) + 1, maxY));
    }
  }
  return true;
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
  if (!findFewCells(space, box.measure())) return false;
  for (let y = few.minY; y < few.maxY; y++) {
    for (let x = few.minX; x < few.maxX; x++) {
      const value = store.get(x, y, 0);
      if (value === 0) continue;
      const { layers, parts } = kinds.colliderOf(value);
      if ((layers & mask) === 0) continue;
      if ((parts !== null && space.hasStrayShapes) || space.shapeAt(x, y, box).meets(box) !== APART) return false;
    }
  }
  return true;
}

/** Sets `few` to the cells that may touch a box, whose tolerance is set. False if they are many, or far out. */
function findFewCells({ lattice }: HexSpace, box: Convex): boolean {
  const { origin, cellsPerUnit: scale, overhang } = lattice;
  const pad = 4 * (box.tolerance + lattice.reach * RELATIVE_TOLERANCE);
  const minX = Math.floor((box.minX - pad - overhang.x - origin.x) * scale.x);
  const minY = Math.floor((box.minY - pad - overhang.y - origin.y) * scale.y);
  const maxX = Math.floor((box.maxX + pad + overhang.x - origin.x) * scale.x) + 1;
  const maxY = Math.floor((box.maxY + pad + overhang.y - origin.y) * scale.y) + 1;
  if (!((maxX - minX) * (maxY - minY) <= FEW_CELLS && Math.abs(minX) + Math.abs(minY) < MAX_CELL)) return false;
  few.set(minX | 0, minY | 0, 0, maxX | 0, maxY | 0, 1);
  return true;
}
