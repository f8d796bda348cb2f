import { PLANE_STRIDE } from "../../geometry/planes.js";
import { ensureCapacity, NO_REALS } from "../../internal/arrays.js";
import type { Search } from "../../query/search/search.js";

const scratch = { corners: NO_REALS };

/**
 * Whether any of the triangle in `search.item` is left once the frustum's planes have clipped it, by Sutherland and
 * Hodgman. Going by its bounds would make the answer depend on the index that led to it.
 */
export function meetsFrustum(search: Search): boolean {
  const { planes, offset, item } = search;
  const { values, end } = planes;
  const tolerance = search.meet(item).itemTolerance;
  // Two polygons take turns. Each plane adds a corner at most, or with rounding a few.
  const half = 3 * (3 + end);
  scratch.corners = ensureCapacity(scratch.corners, 2 * half);
  const { corners } = scratch;
  for (let at = 0; at < 9; at++) corners[at] = item.vertices[at];
  for (let plane = 0, first = 0, last = 6; plane < end; plane += PLANE_STRIDE) {
    const x = values[plane];
    const y = values[plane + 1];
    const z = values[plane + 2];
    const constant = values[plane + 3] + x * offset.x + y * offset.y + z * offset.z + tolerance;
    let to = half - first;
    let lastSide = x * corners[last] + y * corners[last + 1] + z * corners[last + 2] + constant;
    for (let from = last, at = first; at <= last; from = at, at += 3) {
      const side = x * corners[at] + y * corners[at + 1] + z * corners[at + 2] + constant;
      if (side < 0 !== lastSide < 0) {
        const t = lastSide / (lastSide - side);
        for (let i = 0; i < 3; i++) corners[to++] = corners[from + i] + t * (corners[at + i] - corners[from + i]);
      }
      if (side >= 0) for (let i = 0; i < 3; i++) corners[to++] = corners[at + i];
      lastSide = side;
    }
    first = half - first;
    if (to === first) return false;
    last = to - 3;
  }
  return true;
}
