import { overlapDirectly } from "../../cells/fast/direct-overlap.js";
import { Convex } from "../../geometry/convex.js";
import type { Extent } from "../../query/extent.js";
import type { CellCache, FreeMove } from "../../query/free-move.js";
import { Matches } from "../../query/results/lists.js";
import type { Search } from "../../query/search/search.js";
import { SpatialQuery } from "../../query/spatial-query.js";
import type { Box, CellKind, Frustum, QueryOptions, Rect, Shape } from "../../query/types.js";
import { HexGrid } from "../hex/hex-grid.js";
import { TileGrid } from "../tiles/tile-grid.js";
import type { ShapeSource } from "./drawn-shapes.js";
import { Overhangs } from "./overhangs.js";
import { WideGrid } from "./wide-grid.js";

type GridClass<Options> = new (options: Options) => TileGrid;
type OverhangClass<Options> = new (options: Options, source: ShapeSource) => TileGrid;

const box = /* @__PURE__ */ new Convex();

/** A kind of grid whose drawn shapes may leave their cells. A `Wide` one searches those that do. */
function withOverhangs<Options>(Grid: GridClass<Options>, Wide: GridClass<Options>): OverhangClass<Options> {
  return class OverhangGrid extends Grid {
    readonly overhangs: Overhangs;
    /** A shape that is defined keeps to its cell, and takes the place of one that may not. */
    hasDefinedShapes = false;

    constructor(options: Options, source: ShapeSource) {
      super(options);
      this.overhangs = new Overhangs(this, new Wide(options), source);
    }

    override define(id: number, kind: CellKind): void {
      this.checkEditable();
      // First, since listeners hear of the second.
      this.overhangs.grid.define(id, kind);
      this.hasDefinedShapes ||= kind.shape !== undefined;
      super.define(id, kind);
    }

    override overlap(shape: Shape | Frustum, options?: QueryOptions, out: Matches = new Matches()): Matches {
      const { proximity, areMost } = this.overhangs;
      const isDirect = this.layout === undefined && !areMost && overlapDirectly(this, this.field, shape, options, out);
      if (isDirect && !proximity.ofBox(boxOf(shape as Box | Rect))) return out;
      return SpatialQuery.prototype.overlap.call(this, shape, options, out);
    }

    override allowsFreeMove(move: FreeMove, cache: CellCache): boolean {
      return !this.overhangs.proximity.ofBox(move.surroundings()) && super.allowsFreeMove(move, cache);
    }

    override search(search: Search): void {
      const { grid, proximity, areMost } = this.overhangs;
      if (!areMost) super.search(search);
      if (areMost || proximity.ofSearch(search)) grid.search(search);
      if (areMost && (grid.size < this.size || this.hasDefinedShapes)) super.search(search);
    }

    override measure(out: Extent): void {
      super.measure(out);
      out.include(this.overhangs.extent);
    }
  };
}

export const OverhangGrid = /* @__PURE__ */ withOverhangs(TileGrid, WideGrid);
export const OverhangHexGrid = /* @__PURE__ */ withOverhangs(HexGrid, HexGrid);

function boxOf(shape: Box | Rect): Convex {
  const { x, y, width, height } = shape as Rect;
  const { min, max } = shape as Box;
  box.minX = min ? min.x : x;
  box.minY = min ? min.y : y;
  box.maxX = min ? max.x : x + width;
  box.maxY = min ? max.y : y + height;
  return box;
}
