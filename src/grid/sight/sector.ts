import type { Vec3 } from "../../query/types.js";
import type { TileGrid } from "../tiles/tile-grid.js";

/** The most rows of cells that a radius may reach across. */
export const MAX_DEPTH = 2048;

/** The step to each tile that shares a side, as x, y. */
const TILE_STEPS = [1, 0, 0, 1, -1, 0, 0, -1];

/**
 * A quarter of the view among tiles or diamonds, or a sixth among hexagons. Its row at `depth` has the columns from
 * `depth * lowestSlope` to `depth`, and a cell is `depth` steps out and `column` steps along from the viewer's.
 *
 * Along a staggered line, steps count in half cells, which makes them the same from every cell.
 */
export class Sector {
  /** In world units. */
  radius = 0;
  /** How many sectors make the view. */
  count = 4;
  lowestSlope = -1;
  /** The last depth within the radius, of any sector. */
  deepest = 0;
  // Where steps start from, and the shift that then makes cells of them.
  startX = 0;
  startY = 0;
  shiftX = 0;
  shiftY = 0;

  outX = 0;
  outY = 0;
  alongX = 0;
  alongY = 0;
  lastDepth = 0;
  /** Of the line that is square to the rows. */
  centerSlope = 0;
  // In columns.
  radiusSquared = 0;
  rowGapSquared = 0;

  #steps: readonly number[] = TILE_STEPS;
  // The world units in a step of 1.
  #unitX = 0;
  #unitY = 0;

  /** @throws `RangeError` if the radius reaches too far. */
  begin({ layout, tileSize }: TileGrid, viewer: Vec3): void {
    this.#steps = layout === undefined ? TILE_STEPS : layout.halfSteps;
    this.#unitX = layout === undefined ? tileSize.x : layout.halfStep.x;
    this.#unitY = layout === undefined ? tileSize.y : layout.halfStep.y;
    this.count = this.#steps.length >> 1;
    this.lowestSlope = this.count === 4 ? -1 : 0;
    this.shiftX = +(layout?.inColumns === false);
    this.shiftY = +(layout?.inColumns === true);
    const shift = layout?.shiftOf(viewer.x, viewer.y) ?? 0;
    this.startX = shift & this.shiftX;
    this.startY = shift & this.shiftY;
    this.deepest = 0;
    // Opposite sectors are alike.
    for (let index = 0; 2 * index < this.count; index++) {
      this.turnTo(index);
      this.deepest = Math.max(this.deepest, this.lastDepth);
    }
  }

  turnTo(index: number): void {
    const steps = this.#steps;
    // A row of hexagons runs from one neighbour's direction to the next one's.
    const along = (index + (this.count === 4 ? 1 : 2)) % this.count;
    this.outX = steps[2 * index];
    this.outY = steps[2 * index + 1];
    this.alongX = steps[2 * along];
    this.alongY = steps[2 * along + 1];
    const outX = this.outX * this.#unitX;
    const outY = this.outY * this.#unitY;
    const alongX = this.alongX * this.#unitX;
    const alongY = this.alongY * this.#unitY;
    const columnSquared = alongX * alongX + alongY * alongY;
    const rowGap = (outX * alongY - outY * alongX) / columnSquared;
    this.centerSlope = -(outX * alongX + outY * alongY) / columnSquared;
    this.rowGapSquared = rowGap * rowGap;
    this.radiusSquared = (this.radius * this.radius) / columnSquared;
    const depth = Math.floor(Math.sqrt(this.radiusSquared) / rowGap);
    if (!(depth <= MAX_DEPTH)) {
      throw new RangeError(`options.radius reaches across ${depth} cells, but the limit is ${MAX_DEPTH}.`);
    }
    this.lastDepth = depth | 0;
  }
}
