import { Contact } from "../../geometry/contact.js";
import { type Convex, createBox, POINT } from "../../geometry/convex.js";
import { measureDepth } from "../../geometry/overlap.js";
import type { QueryShape } from "../../geometry/query-shape.js";
import { axes, HIGH, LOW, SLAB_STRIDE } from "../../geometry/separating-axes.js";
import { X, Y, Z } from "../axes.js";
import type { Block } from "../block.js";
import { clamp } from "../compare.js";
import type { Lattice } from "../lattice.js";

/**
 * Calls `addRow` for each run of cells in `range` that the query's shape overlaps. `range` counts in squares or cubes
 * of `side` cells; above 1, it may give too many.
 */
export type Rasteriser = (
  lattice: Lattice,
  query: QueryShape,
  side: number,
  range: Block,
  addRow: (minX: number, maxX: number, y: number, z: number) => void,
) => void;

// `addRow` never calls out, so all can share these.
const cell = /* @__PURE__ */ createBox();
const contact = /* @__PURE__ */ new Contact();
/**
 * The slabs, by the first world axis that each one leans along. Each is four numbers, in cells: where a line along that
 * axis enters and leaves it, and how much sooner for each step in y and in z.
 */
const slabs: number[][] = [[], [], []];
const slabEnds = [0, 0, 0];
/** What is left of a line of cells, counted from the corner of the range. */
const span = { min: 0, max: 0 };

/**
 * Scan conversion. The cells that overlap a shape lie within a slab along each separating axis, so the axes are found
 * once, and each row is solved for. That is exact without a radius. A ball's rows are its chords, and Newton's
 * method draws in the ends of a capsule's.
 */
export const rasterise: Rasteriser = (lattice, query, side, range, addRow) => {
  const { minX, minY, minZ } = range;
  const width = range.maxX - minX;
  const height = range.maxY - minY;
  const depth = range.maxZ - minZ;
  const { shape, tolerance } = query;
  const isBall = shape.kind === POINT && shape.radius > 2 * tolerance;
  const place = (x: number, y: number, z: number): Convex => {
    const left = (minX + x) * side;
    const low = (minY + y) * side;
    const near = (minZ + z) * side;
    lattice.boxOfCells(left, low, near, left + side, low + side, near + side, cell);
    return cell;
  };
  /** The first cell of a row that the shape overlaps, going `way` from `x`; or any past `last`. */
  const approach = (x: number, y: number, z: number, way: number, last: number): number => {
    while (way * x <= way * last) {
      measureDepth(query, shape, place(x, y, z), contact);
      if (contact.depth > tolerance) break;
      const gain = way * contact.normal.x * side * lattice.size.x;
      x += way * (gain > 0 ? Math.floor((tolerance - contact.depth) / gain) + 1 : width);
    }
    return x;
  };

  sortSlabs(lattice, query, side, place(0, 0, 0));
  narrow(Z, depth, 0, 0);
  for (let z = span.min, endZ = span.max; z < endZ; z++) {
    narrow(Y, height, 0, z);
    for (let y = span.min, endY = span.max; y < endY; y++) {
      if (isBall) cutChord(lattice, query, side, width, place(0, y, z));
      else narrow(X, width, y, z);
      let { min, max } = span;
      if (shape.radius > 0 && !isBall) {
        min = approach(min, y, z, 1, max - 1);
        max = approach(max - 1, y, z, -1, min + 1) + 1;
      }
      if (min < max) addRow(minX + min, minX + max, minY + y, minZ + z);
    }
  }
};

function sortSlabs({ size }: Lattice, { shape, flat, tolerance }: QueryShape, side: number, first: Convex): void {
  axes.gatherAll(first, shape, flat);
  const { values, end } = axes;
  slabEnds.fill(0);
  for (let slab = 0; slab < end; slab += SLAB_STRIDE) {
    const axis = values[slab] !== 0 ? X : values[slab + Y] !== 0 ? Y : Z;
    const to = slabs[axis];
    const at = slabEnds[axis];
    const step = values[slab + axis] * side * (axis === X ? size.x : axis === Y ? size.y : size.z);
    const low = (values[slab + LOW] + tolerance) / step;
    const high = (values[slab + HIGH] - tolerance) / step;
    to[at] = step > 0 ? low : high;
    to[at + 1] = step > 0 ? high : low;
    to[at + 2] = (values[slab + Y] * side * size.y) / step;
    to[at + 3] = (values[slab + Z] * side * size.z) / step;
    slabEnds[axis] += 4;
  }
}

/** Sets `span` to the cells of a line of `length` along `axis` that are in all of that axis's slabs. */
function narrow(axis: number, length: number, y: number, z: number): void {
  const values = slabs[axis];
  let after = -1;
  let before = length;
  for (let at = 0, end = slabEnds[axis]; at < end; at += 4) {
    const moved = values[at + 2] * y + values[at + 3] * z;
    const enter = values[at] - moved;
    const exit = values[at + 1] - moved;
    if (enter > after) after = enter;
    if (exit < before) before = exit;
  }
  setSpan(after, before, length);
}

/** Sets `span` to the cells that a ball overlaps, in the row of `length` that begins with `first`. */
function cutChord({ size }: Lattice, query: QueryShape, side: number, length: number, first: Convex): void {
  const { minX: x, minY: y, minZ: z, radius } = query.shape;
  const reach = radius - query.tolerance;
  const gapY = y - clamp(y, first.minY, first.maxY);
  const gapZ = z - clamp(z, first.minZ, first.maxZ);
  // NaN if the row passes it by.
  const half = Math.sqrt(reach * reach - gapY * gapY - gapZ * gapZ);
  setSpan((x - half - first.maxX) / (side * size.x), (x + half - first.minX) / (side * size.x), length);
}

function setSpan(after: number, before: number, length: number): void {
  span.min = clamp(Math.floor(after) + 1, 0, length) | 0;
  span.max = clamp(Math.ceil(before), 0, length) | 0;
}
