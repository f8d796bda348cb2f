import { FLIP_SHIFT, ID_MASK } from "../../cells/cell-collider.js";
import { CellField, type GridType } from "../../cells/cell-field.js";
import { castDirectly } from "../../cells/fast/direct.js";
import { overlapDirectly } from "../../cells/fast/direct-overlap.js";
import { allowsFreeMove } from "../../cells/fast/free-move.js";
import { stepTileRay, TILE_SHIFT } from "../../cells/fast/step-tile-ray.js";
import { Lattice } from "../../cells/lattice.js";
import { searchCells } from "../../cells/search/search-cells.js";
import { readRows } from "../../cells/store/read-rows.js";
import { checkInteger, checkObject, checkPositive } from "../../internal/checks.js";
import { subscribe } from "../../internal/events.js";
import type { Extent } from "../../query/extent.js";
import type { CellCache, FreeMove } from "../../query/free-move.js";
import { createVec3, readVec } from "../../query/input/read-vec.js";
import { Matches } from "../../query/results/lists.js";
import type { Search } from "../../query/search/search.js";
import { SpatialQuery } from "../../query/spatial-query.js";
import type {
  Bounds,
  CellKind,
  CellRange,
  Cells,
  Frustum,
  Hit,
  QueryOptions,
  Ray,
  RayOptions,
  Shape,
  Vec,
  Vec3,
} from "../../query/types.js";
import type { HexLayout } from "../hex/hex-layout.js";

export const TILE_CHUNK_SIZE = 1 << TILE_SHIFT;
const TILES: GridType<Uint32Array> = {
  name: "id",
  max: ID_MASK,
  maxValue: 0x7fff_ffff,
  ArrayType: Uint32Array,
  readRows,
  stepRay: stepTileRay,
};

/**
 * A 2D grid of tiles, unbounded and stored sparsely. Tile ids are 0 to 2^28 - 1, and 0 is empty.
 *
 * Cell coordinates are integers within ±2^30. Any method throws a `RangeError` or `TypeError`, and changes
 * nothing, if a cell, a range or an id is not valid.
 */
export class TileGrid extends SpatialQuery {
  /** @hidden */
  declare protected readonly useDefineStructure: never;
  /** The size of a tile in world units. */
  readonly tileSize: Readonly<Vec3>;
  /** @internal */
  readonly field: CellField<Uint32Array>;
  /**
   * Only a `HexGrid` has one. Its `field.lattice` then says nothing of where cells lie.
   * @internal
   */
  declare readonly layout: HexLayout | undefined;

  /** @throws `RangeError` or `TypeError` if an option is not valid. */
  constructor(
    options: {
      /** In world units, above 0, for both axes or each. Default 1. */
      tileSize?: number | Vec;
      /** Where cell (0, 0) begins. Default (0, 0). */
      origin?: Vec;
      /** What ids mean, as `define` takes it. */
      kinds?: Record<number, CellKind>;
    } = {},
  ) {
    super(2);
    checkObject("options", options);
    this.tileSize = Object.freeze(readTileSize(options.tileSize));
    const origin = createVec3();
    if (options.origin !== undefined) readVec(options.origin, true, origin, "options.origin");
    this.field = new CellField(new Lattice(true, this.tileSize, origin), TILE_CHUNK_SIZE, TILES, options.kinds);
  }

  /** The number of tiles that are not empty. */
  get size(): number {
    return this.field.store.filled;
  }

  /**
   * The cells as paths take them, which differ where a level's tiles reach into other cells.
   * @internal
   */
  get footprint(): CellField<Uint32Array> {
    return this.field.kinds.drawn?.footprint() ?? this.field;
  }

  /** The id in a cell, without its flip. */
  get(x: number, y: number): number {
    return this.field.get(x, y, 0) & ID_MASK;
  }

  /** `flip` (default 0) combines `FLIP_X`, `FLIP_Y` and `FLIP_DIAGONAL`, and turns the kind's shape and `oneWay`. */
  set(x: number, y: number, id: number, flip = 0): void {
    this.checkEditable();
    this.field.set(x, y, 0, id, checkInteger("flip", flip, 0, this.field.maxValue >>> FLIP_SHIFT));
  }

  /** The flip that a tile was set with; 0 for an empty cell. */
  flipAt(x: number, y: number): number {
    return this.field.get(x, y, 0) >>> FLIP_SHIFT;
  }

  /**
   * Gives one id, unflipped, to every cell of a block, or to every cell that a shape or a structure overlaps: for a
   * brush, or for showing bodies to a pathfinder.
   * @throws `RangeError` for an endless structure, and past 2^20 chunks of 32 × 32 tiles unless `id` is 0.
   */
  fill(region: CellRange | Shape | SpatialQuery, id: number): void {
    this.field.fill(this, region, id);
  }

  /**
   * Gives each cell of a block its own id and flip, as `id | (flip << 28)`. `ids` runs along x, then y.
   * @throws `RangeError` past 2^28 cells, or unless there is exactly one id for each.
   */
  write(cells: CellRange, ids: ArrayLike<number>): void {
    this.checkEditable();
    this.field.write(cells, ids);
  }

  /**
   * The tiles of a block, along x, then y, as `write` takes them: the id is `value & TILE_ID`, and the flip
   * `value >>> 28`.
   * @throws `RangeError` past 2^28 cells, or if `out` is too short.
   */
  read(cells: CellRange, out?: Uint32Array): Uint32Array {
    return this.field.read(cells, out);
  }

  /**
   * Says what an id above 0 means, for the tiles that have it already too. Changes the fields given and keeps
   * the rest. `kind` is copied. A radius scales with the shorter side of a tile.
   * @throws `RangeError` or `TypeError` if a field is not valid, or a shape leaves its cell.
   */
  define(id: number, kind: CellKind): void {
    this.checkEditable();
    this.field.define(id, kind);
  }

  /** The fields that have been defined for an id, frozen; undefined if it is undeclared. */
  kindOf(id: number): Readonly<CellKind> | undefined {
    return this.field.kindOf(id);
  }

  /**
   * The cell that holds a point given in world units. A border belongs to the cell above it.
   * @throws `RangeError` if that cell is past ±2^30.
   */
  cellAt(point: Vec, out: Vec3 = createVec3()): Vec3 {
    return this.field.lattice.cellAt(point, out);
  }

  /** Where a cell lies, in world units. */
  cellBox(x: number, y: number, out?: Bounds): Bounds {
    return this.field.cellBox(x, y, 0, out);
  }

  /** The smallest block that holds every tile; null when there is none. */
  extent(): Cells | null {
    return this.field.extent();
  }

  /**
   * Calls `listener` once each edit is whole, with a block that holds every cell that it changed.
   * Returns the function that removes the listener.
   */
  on(event: "change", listener: (cells: Cells) => void): () => void {
    return subscribe({ change: this.field.changes }, event, listener);
  }

  /** @internal */
  override raycast(ray: Ray, options?: RayOptions, out?: Hit): Hit | null {
    const hit = castDirectly(this, this.field, ray, options, out);
    return hit === undefined ? super.raycast(ray, options, out) : hit;
  }

  /** @internal */
  override overlap(shape: Shape | Frustum, options?: QueryOptions, out: Matches = new Matches()): Matches {
    return overlapDirectly(this, this.field, shape, options, out) ? out : super.overlap(shape, options, out);
  }

  /** @internal */
  search(search: Search): void {
    searchCells(this.field, search);
  }

  /** @internal */
  allowsFreeMove(move: FreeMove, cache: CellCache): boolean {
    return allowsFreeMove(this, this.field, move, cache);
  }

  /** @internal */
  measure(out: Extent): void {
    this.field.measure(out);
  }
}

function readTileSize(size: number | Vec = 1): Vec3 {
  if (typeof size === "object" && size !== null) {
    return { x: checkPositive("options.tileSize.x", size.x), y: checkPositive("options.tileSize.y", size.y), z: 0 };
  }
  return { x: checkPositive("options.tileSize", size), y: size, z: 0 };
}
