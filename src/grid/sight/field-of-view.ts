import { isCell, MAX_CELL } from "../../cells/lattice.js";
import { badType, checkFunction, checkMask, checkNonNegative, checkObject } from "../../internal/checks.js";
import { SOLID } from "../../query/constants.js";
import { readVec } from "../../query/input/read-vec.js";
import { ROUNDING_MARGIN } from "../../query/search/search.js";
import type { Vec } from "../../query/types.js";
import type { TileGrid } from "../tiles/tile-grid.js";
import { MAX_DEPTH } from "./sectors.js";
import { Shadowcaster } from "./shadowcaster.js";

/** Null while it is in use, since `visit` may ask for another field of view. */
let spare: Shadowcaster | null = null;

/**
 * Calls `visit` once for each cell that is seen from the centre of the cell at `from`, which is a point in world units.
 * Walls are seen too, and so is the viewer's own cell, which hides nothing. Between open cells, sight is mutual.
 *
 * All the cells are found before the first is visited, in no set order, so `visit` may edit the grid.
 * @throws `RangeError` or `TypeError` if an argument is not valid, or the radius reaches past 2,048 cells.
 */
export function fieldOfView(
  tiles: TileGrid,
  from: Vec,
  options: {
    /** In world units, from centre to centre, inclusive. */
    radius: number;
    /** A tile on one of these layers is a wall, whatever its shape. Default `SOLID`. */
    mask?: number;
  },
  visit: (x: number, y: number) => void,
): void {
  if (tiles?.field?.lattice.flat !== true) throw badType("tiles", tiles, "a TileGrid");
  checkObject("options", options, "{ radius }");
  const { radius, mask = SOLID } = options;
  checkNonNegative("options.radius", radius);
  checkFunction("visit", visit);
  const caster = spare ?? new Shadowcaster();
  spare = null;
  readVec(from, true, caster.viewer, "from");
  const { x, y } = tiles.cellAt(caster.viewer, caster.viewer);
  caster.sectors.radius = radius * ROUNDING_MARGIN;
  caster.cast(tiles, checkMask("options.mask", mask));
  const isInner = Math.max(Math.abs(x), Math.abs(y)) < MAX_CELL - 2 * MAX_DEPTH;
  caster.forEachSeen(isInner ? visit : withinLimits(visit));
  if (caster.isSmall) spare = caster;
}

function withinLimits(visit: (x: number, y: number) => void): (x: number, y: number) => void {
  return (x, y) => {
    if (isCell(x) && isCell(y)) visit(x, y);
  };
}
