import { overlapDirectly } from "../../cells/fast/direct-overlap.js";
import { Convex } from "../../geometry/convex.js";
import type { Extent } from "../../query/extent.js";
import type { CellCache, FreeMove } from "../../query/free-move.js";
import { Matches } from "../../query/results/lists.js";
import { RAY, type Search } from "../../query/search/search.js";
import { SpatialQuery } from "../../query/spatial-query.js";
import type { Box, Frustum, QueryOptions, Rect, Shape, Vec } from "../../query/types.js";
import { HexGrid } from "../hex/hex-grid.js";
import { HexSpace } from "../hex/hex-space.js";
import { isClear, searchHexes } from "../hex/search-hexes.js";
import { TileGrid } from "../tiles/tile-grid.js";
import type { ShapeSource } from "./drawn-shapes.js";
import { Overhangs } from "./overhangs.js";
import { WideTiles } from "./wide-tiles.js";

const box = /* @__PURE__ */ new Convex();

/** A `TileGrid` whose drawn shapes may leave their cells. */
export class OverhangGrid extends TileGrid {
  readonly #wide = new WideTiles(this.field);
  readonly #overhangs: Overhangs;

  constructor(options: { tileSize: Vec; origin: Vec }, source: ShapeSource) {
    super(options);
    this.#overhangs = new Overhangs(this, source, this.#wide, (search) => super.search(search));
  }

  override overlap(shape: Shape | Frustum, options?: QueryOptions, out: Matches = new Matches()): Matches {
    const isDirect = !this.#overhangs.areCommon && overlapDirectly(this, this.field, shape, options, out);
    if (isDirect && !this.#overhangs.proximity.ofBox(boxOf(shape as Box | Rect))) return out;
    return SpatialQuery.prototype.overlap.call(this, shape, options, out);
  }

  override allowsFreeMove(move: FreeMove, cache: CellCache): boolean {
    return !this.#overhangs.proximity.ofBox(move.surroundings()) && super.allowsFreeMove(move, cache);
  }

  override search(search: Search): void {
    if (!this.#overhangs.searchNarrowly(search)) this.#wide.search(search);
  }

  override measure(out: Extent): void {
    super.measure(out);
    this.#overhangs.addTo(out);
  }
}

/** The same for a `HexGrid`. */
export class OverhangHexGrid extends HexGrid {
  readonly #wide = new HexSpace(this.layout, this.field, this.side);
  readonly #overhangs: Overhangs;

  constructor(options: ConstructorParameters<typeof HexGrid>[0], source: ShapeSource) {
    super(options);
    this.#overhangs = new Overhangs(this, source, this.#wide, (search) => super.search(search));
  }

  override allowsFreeMove(move: FreeMove): boolean {
    const around = move.surroundings();
    const isWide = this.#isSnug || this.#overhangs.areCommon || this.#overhangs.proximity.ofBox(around);
    return isWide ? isClear(this.#wide.refresh(), around, move.mask) : super.allowsFreeMove(move);
  }

  override search(search: Search): void {
    const isWide = this.#isSnug && search.mode !== RAY;
    if (isWide || !this.#overhangs.searchNarrowly(search)) searchHexes(this.#wide.refresh(), search);
  }

  override measure(out: Extent): void {
    super.measure(out);
    this.#overhangs.addTo(out);
  }

  /** Only rays have a loop of their own here. Others look a little further in less time than they could ask. */
  get #isSnug(): boolean {
    const { spill } = this.#overhangs;
    return 2 * spill.x <= this.tileSize.x && 2 * spill.y <= this.tileSize.y;
  }
}

function boxOf(shape: Box | Rect): Convex {
  const { x, y, width, height } = shape as Rect;
  const { min, max } = shape as Box;
  box.minX = min ? min.x : x;
  box.minY = min ? min.y : y;
  box.maxX = min ? max.x : x + width;
  box.maxY = min ? max.y : y + height;
  return box;
}
