import { type Rasteriser, rasterise } from "../../cells/fill/rasterise.js";
import { Convex } from "../../geometry/convex.js";
import { overlaps } from "../../geometry/overlap.js";
import { MEETS, UNCLEAR } from "./hex-shape.js";
import type { HexSpace } from "./hex-space.js";

const outline = /* @__PURE__ */ new Convex();

/** The `Rasteriser` of a grid of staggered cells. It leaves whole chunks to that of boxes. */
export function hexRasteriser(space: HexSpace): Rasteriser {
  return (lattice, query, side, range, addRow) => {
    if (side > 1) {
      rasterise(lattice, query, side, range, addRow);
      return;
    }
    /** Adds the cell if the shape overlaps it. */
    const add = (x: number, y: number): boolean => {
      const verdict = space.shapeAt(x, y, query).meets(query.shape);
      if (verdict === UNCLEAR) space.layout.outlineOf(x, y, outline);
      const isMet = verdict === UNCLEAR ? overlaps(query, outline) : verdict === MEETS;
      if (isMet) addRow(x, x + 1, y, 0);
      return isMet;
    };
    /** Adds cells from `x` towards `end`, and returns where it has got to once two in a row were overlapped. */
    const approach = (x: number, y: number, way: number, end: number): number => {
      for (let inRow = 0; x !== end && inRow < 2; x += way) inRow = add(x, y) ? inRow + 1 : 0;
      return x;
    };
    // A row may zigzag, but its odd cells are in line and so are its even ones. So a convex shape overlaps all the
    // cells between two such pairs.
    for (let y = range.minY; y < range.maxY; y++) {
      const first = approach(range.minX, y, 1, range.maxX);
      const last = approach(range.maxX - 1, y, -1, first - 1);
      if (first <= last) addRow(first, last + 1, y, 0);
    }
  };
}
