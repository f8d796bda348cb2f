import { RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import type { Search } from "../../query/search/search.js";
import type { Block } from "../block.js";
import type { CellSpace } from "../cell-space.js";
import { offerCells } from "../search/offer-cell.js";

/** Within this many cells on each axis, looking each chunk up beats descending the tree. */
const MAX_SIDE = 32;

/** Offers the cells in the bounds of a small shape of any kind. False, with nothing done, if it is large. */
export function scanRegion(space: CellSpace, search: Search, stored: Block): boolean {
  const { origin, cellsPerUnit: scale, reach } = space.lattice;
  // Covers the tolerance of any cell and the rounding of its borders.
  const pad = 2 * (search.tolerance + reach * RELATIVE_TOLERANCE);
  const fromX = Math.floor((search.minX - pad - origin.x) * scale.x);
  const fromY = Math.floor((search.minY - pad - origin.y) * scale.y);
  const fromZ = Math.floor((search.minZ - pad - origin.z) * scale.z);
  const lastX = Math.floor((search.maxX + pad - origin.x) * scale.x);
  const lastY = Math.floor((search.maxY + pad - origin.y) * scale.y);
  const lastZ = Math.floor((search.maxZ + pad - origin.z) * scale.z);
  if (lastX < stored.minX || lastY < stored.minY || lastZ < stored.minZ) return true;
  if (fromX >= stored.maxX || fromY >= stored.maxY || fromZ >= stored.maxZ) return true;
  if (!(lastX - fromX < MAX_SIDE && lastY - fromY < MAX_SIDE && lastZ - fromZ < MAX_SIDE)) return false;

  const { table, shift } = space.store;
  const last = (1 << shift) - 1;
  const maxX = (lastX + 1) | 0;
  const maxY = (lastY + 1) | 0;
  const maxZ = (lastZ + 1) | 0;
  for (let z = fromZ | 0, endZ = z; z < maxZ; z = endZ) {
    endZ = Math.min((z | last) + 1, maxZ);
    for (let y = fromY | 0, endY = y; y < maxY; y = endY) {
      endY = Math.min((y | last) + 1, maxY);
      for (let x = fromX | 0, endX = x; x < maxX; x = endX) {
        endX = Math.min((x | last) + 1, maxX);
        const chunk = table.find(x >> shift, y >> shift, z >> shift);
        if (chunk !== null) offerCells(space, search, chunk, x, y, z, endX, endY, endZ);
      }
    }
  }
  return true;
}
