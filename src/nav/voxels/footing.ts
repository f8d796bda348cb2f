import type { Vec3 } from "../../query/types.js";
import { BLOCKED, FORBIDDEN, FREE, NOT_LOADED } from "../search/cell-costs.js";
import type { Floor, Floors, WalkerBody } from "./floors.js";
import { Overlaps } from "./overlaps.js";
import { VOXEL } from "./surface.js";
import type { VoxelClearance } from "./voxel-clearance.js";

/** Feet this little off a floor, in voxels, are on it: positions often pass through Float32. */
export const FLOOR_TOLERANCE = 1 / 1024;
const TOLERANCE = VOXEL * FLOOR_TOLERANCE;

/** Tells which floor a walker is on, or is about to land on, from where its feet are. */
export class Footing {
  readonly #clearance: VoxelClearance;
  readonly #floors: Floors;
  readonly #overlaps: Overlaps;
  /** In voxels: how far feet may be above their floor, how far below the highest that bears a wide body, and its height. */
  readonly #reach: number = 0;
  readonly #lift: number = 0;
  readonly #height: number = 0;

  constructor(clearance: VoxelClearance, floors: Floors, { width, height, stepUp, maxDrop }: WalkerBody) {
    this.#clearance = clearance;
    this.#floors = floors;
    this.#overlaps = new Overlaps(width, false);
    this.#reach = Math.ceil(Math.max(stepUp, maxDrop, 1)) | 0;
    this.#lift = Math.ceil(Math.max(stepUp, 1)) | 0;
    this.#height = Math.floor(height) | 0;
  }

  /**
   * For feet at a place in a cell. The floor that really bears them comes first, even if the body's middle is past its
   * edge: a walker sent on from the floor below would turn back before it had left the ledge. Returns `FREE`, or the
   * bits of what is in the way.
   */
  find(x: number, y: number, z: number, place: Vec3, out: Floor): number {
    const feet = Math.round((place.y - y) * VOXEL) | 0;
    const isBuried = this.#clearance.isBuried(x, y, z, 1);
    const state = this.#inColumn(x, y, z, feet, isBuried ? this.#reach : this.#lift, out);
    if (isBuried) {
      // Only a point that is taken straight over a step is in the ground.
      const isMidStep = state === FREE && this.#beside(x, y, z, place, TOLERANCE + 1, this.#reach * VOXEL, out);
      return isMidStep ? FREE : BLOCKED;
    }
    if (state === FREE) {
      const gap = gapOf(y, feet, out);
      if (Math.abs(gap) <= TOLERANCE || (gap < 0 && out.surface.isLevel && out.surface.top < VOXEL)) return FREE;
    } else if (this.#clearance.isBuried(x, y, z, this.#height)) {
      return state;
    }
    if (this.#beside(x, y, z, place, -TOLERANCE, TOLERANCE, out)) return FREE;
    if (state === FREE) return this.#inColumn(x, y, z, feet, this.#lift, out);
    return this.#beside(x, y, z, place, -VOXEL, (this.#reach + 1) * VOXEL, out) ? FREE : state;
  }

  /** Finds the nearest column that the body reaches into, whose floor is between these distances below the feet. */
  #beside(x: number, y: number, z: number, place: Vec3, least: number, most: number, out: Floor): boolean {
    const feet = Math.round((place.y - y) * VOXEL) | 0;
    const { steps } = this.#overlaps;
    for (let at = 0, end = this.#overlaps.list(x, y, z, place); at < end; at += 3) {
      if (this.#inColumn(x + steps[at], y, z + steps[at + 2], feet, 1, out) !== FREE) continue;
      const gap = gapOf(y, feet, out);
      if (gap >= Math.max(least, out.surface.low - out.surface.top - TOLERANCE) && gap <= most) return true;
    }
    return false;
  }

  /** Finds the floor on what the feet are in, up to `lift` voxels higher, or else the first below them. */
  #inColumn(x: number, y: number, z: number, feet: number, lift: number, out: Floor): number {
    const clearance = this.#clearance;
    const floors = this.#floors;
    const own = clearance.layer(x, y, z);
    if (own & BLOCKED) {
      let up = 1;
      while (up < lift && clearance.layer(x, y + up, z) & BLOCKED && floors.read(x, y + up, z, out) !== FREE) up++;
      return floors.read(x, y + up, z, out);
    }
    if (own & (FORBIDDEN | NOT_LOADED)) return own & (FORBIDDEN | NOT_LOADED);
    // It is a platform.
    if (own !== FREE && floors.read(x, y + 1, z, out) === FREE && gapOf(y, feet, out) >= -TOLERANCE) return FREE;
    let down = 0;
    while (down < this.#reach && clearance.layer(x, y - down - 1, z) === FREE) down++;
    return floors.read(x, y - down, z, out);
  }
}

/** How far feet are above a floor. They are `feet` above the bottom of a cell at `y`. */
function gapOf(y: number, feet: number, floor: Floor): number {
  return (y - floor.y + 1) * VOXEL + feet - floor.surface.top;
}
