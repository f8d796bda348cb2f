import type { Vec3 } from "../../../query/types.js";
import { BLOCKED, FORBIDDEN, FREE, NOT_LOADED } from "../../search/cell-costs.js";
import { Overlaps } from "../graph/overlaps.js";
import type { VoxelClearance } from "../graph/voxel-clearance.js";
import type { Floor, Floors, WalkerBody } from "./floors.js";
import { VOXEL } from "./surface.js";

/** Feet this little off a floor, in voxels, are on it: positions often pass through Float32. */
export const FLOOR_TOLERANCE = 1 / 1024;
const TOLERANCE = VOXEL * FLOOR_TOLERANCE;

// The floors that may be wanted beside a column: one at just the height of the feet, or any at most a drop below them.
const BEARING = 0;
const ANY = 1;
/** Also where a body of even width would be, had it been given by its middle. */
const ANY_OR_MIDDLE = 2;

/** Tells which floor a walker is on, or is about to land on, from where its feet are. */
export class Footing {
  readonly #clearance: VoxelClearance;
  readonly #floors: Floors;
  readonly #overlaps: Overlaps;
  /** In voxels: how far feet may be above their floor, and how far below what bears a wide body. */
  readonly #reach: number = 0;
  readonly #lift: number = 0;

  constructor(clearance: VoxelClearance, floors: Floors, { width, stepUp, maxDrop }: WalkerBody) {
    this.#clearance = clearance;
    this.#floors = floors;
    this.#overlaps = new Overlaps(width, false);
    this.#reach = Math.ceil(Math.max(stepUp, maxDrop, 1)) | 0;
    this.#lift = Math.ceil(Math.max(stepUp, 1)) | 0;
  }

  /**
   * For feet at a place in a cell. The floor that really bears them comes first, even if the body's middle is past its
   * edge: a walker sent on from the floor below would turn back before it had left the ledge. Returns `FREE`, or the
   * bits of what is in the way.
   */
  find(x: number, y: number, z: number, place: Vec3, out: Floor): number {
    const feet = Math.round((place.y - y) * VOXEL) | 0;
    if (this.#clearance.isBuried(x, y, z, 1)) {
      // A point that goes straight from floor to floor passes through the corner of a step.
      const isStep =
        this.#inColumn(x, y, z, feet, this.#reach + 1, out) === FREE && gapOf(y, feet, out) >= -this.#reach * VOXEL;
      if (!isStep || this.#overlaps.list(x, y, z, place, false) === 0) return BLOCKED;
      return this.#beside(x, y, z, place, ANY, out) ? FREE : this.#inColumn(x, y, z, feet, this.#reach + 1, out);
    }
    const state = this.#inColumn(x, y, z, feet, this.#lift, out);
    if (state === FREE) {
      const gap = gapOf(y, feet, out);
      if (Math.abs(gap) <= TOLERANCE || isSunk(gap, out)) return FREE;
    }
    if (this.#beside(x, y, z, place, BEARING, out)) return FREE;
    if (state === FREE) return this.#inColumn(x, y, z, feet, this.#lift, out);
    return this.#beside(x, y, z, place, ANY_OR_MIDDLE, out) ? FREE : state;
  }

  /** Finds the nearest floor of the other columns that the body reaches into. */
  #beside(x: number, y: number, z: number, place: Vec3, wanted: number, out: Floor): boolean {
    const feet = Math.round((place.y - y) * VOXEL) | 0;
    const { steps } = this.#overlaps;
    for (let at = 0, end = this.#overlaps.list(x, y, z, place, wanted === ANY_OR_MIDDLE); at < end; at += 3) {
      if (this.#inColumn(x + steps[at], y, z + steps[at + 2], feet, 1, out) !== FREE) continue;
      const gap = gapOf(y, feet, out);
      if (wanted === BEARING ? Math.abs(gap) <= TOLERANCE : !isSunk(gap, out)) return true;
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

/** Whether feet that are `gap` above a floor's top are below every part of it. */
function isSunk(gap: number, { surface }: Floor): boolean {
  return gap < surface.low - surface.top - TOLERANCE;
}
