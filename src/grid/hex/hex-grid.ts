import { castDirectly } from "../../cells/fast/direct.js";
import { checkCell, isCell, MAX_CELL } from "../../cells/lattice.js";
import { Convex } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import { badNumber, checkChoice, checkFunction, checkObject } from "../../internal/checks.js";
import type { Extent } from "../../query/extent.js";
import type { FreeMove } from "../../query/free-move.js";
import { createVec3, readVec } from "../../query/input/read-vec.js";
import type { Matches } from "../../query/results/lists.js";
import type { Search } from "../../query/search/search.js";
import { SpatialQuery } from "../../query/spatial-query.js";
import type {
  Bounds,
  CellKind,
  Frustum,
  Hit,
  QueryOptions,
  Ray,
  RayOptions,
  Shape,
  Vec,
  Vec3,
} from "../../query/types.js";
import { TileGrid } from "../tiles/tile-grid.js";
import { HexLayout } from "./hex-layout.js";
import { HexSpace } from "./hex-space.js";
import { isClear, searchHexes } from "./search-hexes.js";

const place = /* @__PURE__ */ new Point();
const box = /* @__PURE__ */ new Convex();

/**
 * Hexagonal cells in staggered rows or columns, addressed as Tiled addresses them; with a `side` of 0 they are the
 * diamonds of a staggered map. Queries meet the hexagon or diamond itself.
 *
 * A kind's shape is in the units of the box around its cell, and one that fills the box means the whole cell. A flip
 * combines `FLIP_X` and `FLIP_Y` with `TURN_60` and `TURN_120`; diamonds take `FLIP_DIAGONAL` in place of `TURN_60`.
 */
export class HexGrid extends TileGrid {
  /** The length of the two sides that run along the staggered axis; 0 for diamonds. */
  readonly side: number;
  /** Which lines of cells are shifted by half a cell. */
  readonly stagger: Readonly<{
    /** Rows for "y", columns for "x". */
    axis: "x" | "y";
    /** Which of them. */
    index: "odd" | "even";
  }>;
  /** @internal */
  declare readonly layout: HexLayout;
  readonly #space: HexSpace;

  /** @throws `RangeError` or `TypeError` if an option is not valid. */
  constructor(options: {
    /** The box around one cell, in world units. */
    tileSize: Vec;
    /** From 0 to the box's size on the staggered axis. Half of that size makes a regular hexagon's proportions. */
    side: number;
    /** Default: odd rows, `{ axis: "y", index: "odd" }`. */
    stagger?: { axis: "x" | "y"; index: "odd" | "even" };
    /** Where the box around cell (0, 0) begins, before any shift. Default (0, 0). */
    origin?: Vec;
    /** What ids mean, as `define` takes it. */
    kinds?: Record<number, CellKind>;
  }) {
    checkObject("options", options, "{ tileSize, side }");
    checkObject("options.tileSize", options.tileSize, "{ x, y }");
    super(options);
    const { side, stagger = { axis: "y", index: "odd" } } = options;
    checkObject("options.stagger", stagger, "{ axis, index }");
    const axis = checkChoice("options.stagger.axis", stagger.axis, ["x", "y"] as const);
    const index = checkChoice("options.stagger.index", stagger.index, ["odd", "even"] as const);
    if (!(typeof side === "number" && side >= 0 && side <= this.tileSize[axis])) {
      throw badNumber("options.side", side, `a number from 0 to tileSize.${axis} (${this.tileSize[axis]})`);
    }
    this.side = side;
    this.stagger = Object.freeze({ axis, index });
    this.layout = new HexLayout(this.tileSize, side, axis === "x", index === "even", this.field.lattice.origin);
    this.#space = new HexSpace(this.layout, this.field, side);
    this.#space.install();
  }

  /** Calls `visit` for each cell that shares a side with this one, empty or not, going round from +x towards +y. */
  forEachNeighbor(x: number, y: number, visit: (x: number, y: number) => void): void {
    checkCell(x, y, 0);
    checkFunction("visit", visit);
    const { layout } = this;
    const steps = layout.neighbors[layout.parityOf(x, y)];
    for (let at = 0; at < steps.length; at += layout.sideStride) {
      if (isCell(x + steps[at]) && isCell(y + steps[at + 1])) visit(x + steps[at], y + steps[at + 1]);
    }
  }

  /**
   * The cell that holds a point given in world units. A border belongs to the later row or column of the stagger,
   * and within one to the later cell.
   * @throws `RangeError` if that cell is past ±2^30.
   */
  override cellAt(point: Vec, out: Vec3 = createVec3()): Vec3 {
    readVec(point, true, place, "point");
    checkObject("out", out, "{ x, y, z }");
    this.layout.locate(place, place);
    const { x, y } = place;
    if (!(isCell(x) && isCell(y))) {
      throw new RangeError(`point must lie within ${MAX_CELL} cells of the origin, but is in cell ${x}, ${y}.`);
    }
    out.x = x | 0;
    out.y = y | 0;
    out.z = 0;
    return out;
  }

  /** The box around a cell, in world units. It overlaps those of the next rows or columns. */
  override cellBox(x: number, y: number, out?: Bounds): Bounds {
    const bounds = super.cellBox(x, y, out);
    this.layout.boxOf(x, y, x, y, box);
    bounds.min.x = box.minX;
    bounds.min.y = box.minY;
    bounds.max.x = box.maxX;
    bounds.max.y = box.maxY;
    return bounds;
  }

  // The shortcuts of `TileGrid` are for rectangles.

  /** @internal */
  override raycast(ray: Ray, options?: RayOptions, out?: Hit): Hit | null {
    const hit = castDirectly(this, this.#space.refresh(), ray, options, out);
    return hit === undefined ? SpatialQuery.prototype.raycast.call(this, ray, options, out) : hit;
  }

  /** @internal */
  override overlap(shape: Shape | Frustum, options?: QueryOptions, out?: Matches): Matches {
    return SpatialQuery.prototype.overlap.call(this, shape, options, out);
  }

  /** @internal */
  override allowsFreeMove(move: FreeMove): boolean {
    return isClear(this.#space.refresh(), move.surroundings(), move.mask);
  }

  /** @internal */
  override search(search: Search): void {
    searchHexes(this.#space.refresh(), search);
  }

  /** @internal */
  override measure(out: Extent): void {
    const { lattice } = this.#space.refresh();
    super.measure(out);
    out.itemSize.setAlong(this.tileSize, lattice.spill, 2);
    out.shapeSize.copy(out.itemSize);
  }
}
