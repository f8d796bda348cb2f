import { clamp } from "../../cells/compare.js";
import { ensureCapacity, NO_INTEGERS } from "../../internal/arrays.js";
import type { Vec3 } from "../../query/types.js";
import type { XY } from "../hex/hex-layout.js";
import type { TileGrid } from "../tiles/tile-grid.js";

/** The most rows of cells that a radius may reach across. */
export const MAX_DEPTH = 2048;
/** `Sector.rowsTo` has four numbers for each depth. */
export const ROW_SHIFT = 2;
/** A column that no row has. */
const FAR = 2 * MAX_DEPTH;
/** The steps across the sides of a tile as x, y, and the first again. */
const TILE_STEPS = /* @__PURE__ */ Int8Array.of(1, 0, 0, 1, -1, 0, 0, -1, 1, 0);

/**
 * A quarter of the view among tiles or diamonds, or a sixth among hexagons. Its row at `depth` has the columns from
 * `depth * lowestSlope` to `depth`, and a cell is `depth` steps out and `column` steps along from the viewer's.
 */
export class Sector {
  outX = 0;
  outY = 0;
  alongX = 0;
  alongY = 0;
  lowestSlope = 0;
  /** Of the last row that comes within the radius. */
  lastDepth = 0;
  /** 1 if the columns run the other way round the viewer. */
  #mirrored = 0;
  #rows = NO_INTEGERS;
  /** The depth to which `rows` is filled. */
  #filled = 0;
  /** Of the line that is square to the rows. */
  #centerSlope = 0;
  // In columns.
  #radius = 0;
  #rowGap = 0;

  /** @throws `RangeError` if the radius reaches too far. */
  set(steps: Int8Array, side: number, sides: number, unit: XY, radius: number): void {
    // A row of hexagons runs from one neighbour's direction to the next one's.
    const along = side + (sides === 4 ? 1 : 2);
    this.lowestSlope = sides === 4 ? -1 : 0;
    this.outX = steps[2 * side];
    this.outY = steps[2 * side + 1];
    // A quarter is its own mirror image, and rows that run towards +x are the quickest to read.
    const isMirrored = sides === 4 && steps[2 * along] < 0;
    this.alongX = isMirrored ? 0 - steps[2 * along] : steps[2 * along];
    this.alongY = isMirrored ? 0 - steps[2 * along + 1] : steps[2 * along + 1];
    this.#mirrored = +isMirrored;
    const outX = this.outX * unit.x;
    const outY = this.outY * unit.y;
    const alongX = this.alongX * unit.x;
    const alongY = this.alongY * unit.y;
    const columnSquared = alongX * alongX + alongY * alongY;
    this.#centerSlope = -(outX * alongX + outY * alongY) / columnSquared;
    this.#rowGap = Math.abs(outX * alongY - outY * alongX) / columnSquared;
    this.#radius = radius / Math.sqrt(columnSquared);
    this.#filled = 0;
    const depth = Math.floor(this.#radius / this.#rowGap);
    if (!(depth <= MAX_DEPTH)) {
      throw new RangeError(`options.radius reaches across ${depth} cells, but the limit is ${MAX_DEPTH}.`);
    }
    this.lastDepth = depth | 0;
  }

  /** For each depth up to `reach`: the first and last columns that can cast a shadow, then those that it may report. */
  rowsTo(reach: number): Int32Array {
    if (reach <= this.#filled) return this.#rows;
    const rows = ensureCapacity(this.#rows, (reach + 1) << ROW_SHIFT);
    // In skewed rows, a cell just outside the radius can shade one within it.
    const fringe = +(this.#centerSlope !== 0);
    for (let depth = this.#filled + 1; depth <= reach; depth++) {
      const gap = depth * this.#rowGap;
      const halfChord = Math.sqrt(Math.abs(this.#radius * this.#radius - gap * gap));
      const first = clamp(Math.ceil(depth * this.#centerSlope - halfChord), -FAR, FAR);
      const last = clamp(Math.floor(depth * this.#centerSlope + halfChord), -FAR, FAR);
      const at = depth << ROW_SHIFT;
      rows[at] = first - fringe;
      rows[at + 1] = last + fringe;
      // Only a wall on the line between two sectors can hide a cell on it. So both see the same, and one reports it.
      rows[at + 2] = Math.max(first, depth * this.lowestSlope + 1 - this.#mirrored);
      rows[at + 3] = Math.min(last, depth - this.#mirrored);
    }
    this.#rows = rows;
    this.#filled = reach;
    return rows;
  }
}

/** The sectors around a viewer. Along a staggered line, steps count in half cells, to be the same from every cell. */
export class Sectors {
  /** In world units. */
  radius = 0;
  /** The first `count` make the view. */
  readonly list = Array.from({ length: 6 }, () => new Sector());
  count = 0;
  /** The largest `lastDepth`. */
  deepest = 0;
  // Where steps start from, and the shift that then makes cells of them.
  startX = 0;
  startY = 0;
  shiftX = 0;
  shiftY = 0;
  // The most cells that the view reaches for each depth.
  spreadX = 1;
  spreadY = 1;
  // What the list was last made for. Each grid has a unit of its own: the size of a step of 1.
  #unit: XY | null = null;
  #radius = 0;

  /** @throws `RangeError` if the radius reaches too far. */
  begin(tiles: TileGrid, viewer: Vec3): void {
    const { layout } = tiles;
    const unit = layout === undefined ? tiles.tileSize : layout.halfStep;
    if (unit !== this.#unit || this.radius !== this.#radius) this.#make(tiles, unit);
    const shift = layout === undefined ? 0 : layout.shiftOf(viewer.x, viewer.y);
    this.startX = shift & this.shiftX;
    this.startY = shift & this.shiftY;
  }

  #make({ layout }: TileGrid, unit: XY): void {
    this.count = layout?.sides ?? 4;
    this.shiftX = +(layout?.inColumns === false);
    this.shiftY = +(layout?.inColumns === true);
    // The corner neighbours of a diamond are two lines away.
    this.spreadX = 1 + (this.shiftY & +(this.count === 4));
    this.spreadY = 1 + (this.shiftX & +(this.count === 4));
    this.deepest = 0;
    for (let side = 0; side < this.count; side++) {
      this.list[side].set(layout?.halfSteps ?? TILE_STEPS, side, this.count, unit, this.radius);
      this.deepest = Math.max(this.deepest, this.list[side].lastDepth);
    }
    this.#unit = unit;
    this.#radius = this.radius;
  }
}
