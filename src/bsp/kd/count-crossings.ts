import type { Point } from "../../geometry/point.js";
import { type Corners, TRIANGLE_STRIDE } from "../../triangles/corners.js";
import type { FlatTree } from "./flat-tree.js";
import { ABOVE, BELOW, EMPTY, KIND_BITS, KIND_MASK, LEAF, MAX, triangleOf } from "./layout.js";
import { scratch } from "./scratch.js";
import type { Traversal } from "./traversal.js";

// In tolerances, with no simple ratio. Rounding leaves cracks at T-junctions, and points often lie in line with those.
const ASIDE_U = 1 / Math.PI;
const ASIDE_V = Math.SQRT2 - 1;

const origin = /* @__PURE__ */ new Float64Array(3);

/** Whether a ray from the point crosses the mesh an odd number of times. It takes the shortest way out of the bounds. */
export function encloses(tree: FlatTree, point: Point, traversal: Traversal): boolean {
  const { planes, words, corners, bounds, tolerance } = tree;
  const { region, links: stack } = scratch;
  origin[0] = point.x;
  origin[1] = point.y;
  origin[2] = point.z;
  let exit = 0;
  let shortest = Infinity;
  for (let side = 0; side < 2 * MAX; side++) {
    const outwards = side < MAX ? -1 : 1;
    const gap = (bounds[side] - origin[side % 3]) * outwards;
    region[side] = origin[side % 3] + tolerance * outwards;
    if (gap < shortest) {
      shortest = gap;
      exit = side;
    }
  }
  if (shortest <= 0) return false;
  region[exit] = bounds[exit];
  origin[(exit + 1) % 3] += tolerance * ASIDE_U;
  origin[(exit + 2) % 3] += tolerance * ASIDE_V;

  let inside = false;
  stack[0] = tree.root;
  for (let top = 1; top > 0; ) {
    const link = stack[--top];
    const axis = link & KIND_MASK;
    const first = link >> KIND_BITS;
    if (axis !== LEAF) {
      if (region[axis] <= planes[first >> 1]) stack[top++] = words[first + BELOW];
      if (region[MAX + axis] >= planes[first >> 1]) stack[top++] = words[first + ABOVE];
    } else if (link !== EMPTY) {
      for (let next = first, reference = 0; reference >= 0; next++) {
        reference = words[next];
        const triangle = triangleOf(reference);
        if (crosses(corners, triangle * TRIANGLE_STRIDE, exit) && traversal.claim(triangle) === 1) inside = !inside;
      }
    }
  }
  return inside;
}

/**
 * With the ray along w, slices the triangle at v = 0 and tests that segment in the plane of u and w. The triangles
 * on an edge slice it at the same point, to the bit, so the segments of a closed mesh form closed loops. Zero counts
 * as negative throughout, so a ray through a corner or an edge crosses as often as one beside it.
 */
function crosses(corners: Corners, at: number, exit: number): boolean {
  const w = exit % 3;
  const u = (exit + 1) % 3;
  const v = (exit + 2) % 3;
  const a = corners[at + v] > origin[v];
  const b = corners[at + 3 + v] > origin[v];
  const c = corners[at + 6 + v] > origin[v];
  if (a === b && b === c) return false;

  const loneCorner = a === b ? 2 : +(a === c);
  const lone = at + 3 * loneCorner;
  let lastU = 0;
  let lastW = 0;
  for (let edge = 1; ; edge++) {
    const other = at + 3 * ((loneCorner + edge) % 3);
    const low = corners[lone + v] > origin[v] ? other : lone;
    const high = lone + other - low;
    const t = (origin[v] - corners[low + v]) / (corners[high + v] - corners[low + v]);
    const sliceU = corners[low + u] - origin[u] + t * (corners[high + u] - corners[low + u]);
    const sliceW = corners[low + w] - origin[w] + t * (corners[high + w] - corners[low + w]);
    if (edge === 2) {
      return lastU > 0 !== sliceU > 0 && lastW + (lastU / (lastU - sliceU)) * (sliceW - lastW) > 0 === exit >= MAX;
    }
    lastU = sliceU;
    lastW = sliceW;
  }
}
