import { RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import type { Search } from "../../query/search/search.js";
import { NO_AXIS, X, Y, Z } from "../axes.js";
import type { CellSpace } from "../cell-space.js";
import { offerCell } from "../search/offer-cell.js";
import { DONE, FaceHit, GO_ON, ON_FACE, reportFace, UNSURE } from "./outcome.js";

/** Passing this near to a border, as a share of the largest coordinate, may touch the cell beyond it. */
export const NEAR = 8 * RELATIVE_TOLERANCE;
/** Added to a speed, so that its inverse stays finite. */
export const STILL = 1e-200;
/** A loop takes a ray no further than this many cells, over which its rounding stays small. */
export const MAX_CELL_STEPS = 8192;

/** Steps a ray through a grid, and returns the outcome. Without a search it stops at the first hit. */
export type RayLoop = (space: CellSpace, ray: CellRay, search: Search | null) => number;

/** What a `RayLoop` is asked. */
export class CellRay extends FaceHit {
  readonly start = new Point();
  /** It is not scaled to unit length, so that the first look-up need not wait for a division. */
  readonly direction = new Point();
  length = 1;
  limit = 0;
  mask = -1;
  tolerance = 0;

  run(space: CellSpace, search: Search | null): number {
    return space.stepRay(space, this, search);
  }

  /** Takes a cell that is not air. The ray enters it across one axis, well clear of its edges, or else `NO_AXIS`. */
  meet(
    space: CellSpace,
    search: Search | null,
    x: number,
    y: number,
    z: number,
    value: number,
    crossed: number,
  ): number {
    const collider = space.kinds.colliderOf(value);
    if ((collider.layers & this.mask) === 0) return GO_ON;
    if (!collider.plain || crossed === NO_AXIS) {
      if (search === null) return UNSURE;
      // A shape that is met just where the ray leaves its cell competes with the next one.
      offerCell(space, search, x, y, z, value);
      this.limit = search.limit;
      return GO_ON;
    }
    const { origin, size } = space.lattice;
    const { x: startX, y: startY, z: startZ } = this.start;
    const { direction, length } = this;
    const wayX = direction.x / length;
    const wayY = direction.y / length;
    const wayZ = direction.z / length;
    // To the same bits as the general test of a box.
    const way = crossed === X ? wayX : crossed === Y ? wayY : wayZ;
    const far = +(way < 0);
    let gap = origin.x + (x + far) * size.x - startX;
    if (crossed === Y) gap = origin.y + (y + far) * size.y - startY;
    if (crossed === Z) gap = origin.z + (z + far) * size.z - startZ;
    const distance = gap / way;
    if (distance > this.limit) return DONE;
    const contact = search === null ? this.contact : search.contact;
    const { point, normal } = contact;
    contact.distance = distance;
    point.x = startX + wayX * distance;
    point.y = startY + wayY * distance;
    point.z = startZ + wayZ * distance;
    normal.x = crossed === X ? 2 * far - 1 : 0;
    normal.y = crossed === Y ? 2 * far - 1 : 0;
    normal.z = crossed === Z ? 2 * far - 1 : 0;
    if (search !== null) return reportFace(space, search, x, y, z, value) && search.count === 1 ? DONE : GO_ON;
    return this.keep(x, y, z, value) ? ON_FACE : GO_ON;
  }
}
