import { BLOCKED, FORBIDDEN, FREE, NOT_LOADED } from "../../search/cell-costs.js";
import type { VoxelClearance } from "../graph/voxel-clearance.js";
import { bears, PLATFORM, SHAPED } from "../graph/voxel-kinds.js";
import { HEIGHT_SHIFT, ROUNDING, type Surface, toHeight, VOXEL } from "./surface.js";

/** A walker's measures, in voxels. */
export interface WalkerBody {
  readonly width: number;
  readonly height: number;
  readonly stepUp: number;
  readonly maxDrop: number;
}

/** One place to stand. */
export class Floor {
  /** Its node's cell, which is above the voxels that bear it. */
  x = 0;
  y = 0;
  z = 0;
  surface: Surface;
  isPlatform = false;
  /** Whether whole voxels lie under any gaps in the surface. */
  isBacked = true;

  constructor(surface: Surface) {
    this.surface = surface;
  }

  set(x: number, y: number, z: number, surface: Surface): void {
    this.x = x;
    this.y = y;
    this.z = z;
    this.surface = surface;
    this.isPlatform = false;
    this.isBacked = true;
  }

  /** How far it is above another. */
  above(other: Floor): number {
    return (this.y - other.y) * VOXEL + this.surface.top - other.surface.top;
  }

  /** The same for its lowest part. */
  lowAbove(other: Floor): number {
    return this.above(other) - this.surface.top + this.surface.low;
  }
}

/** Finds a walker's floors in the columns of voxels. */
export class Floors {
  // The walker's measures, as heights.
  readonly height: number = 0;
  readonly stepUp: number = 0;
  readonly maxDrop: number = 0;
  /** Set whenever something that is not loaded decides an answer. */
  metUnloaded = false;
  readonly clearance: VoxelClearance;

  constructor(clearance: VoxelClearance, { height, stepUp, maxDrop }: WalkerBody) {
    this.clearance = clearance;
    this.height = toHeight(height);
    this.stepUp = toHeight(stepUp);
    this.maxDrop = toHeight(maxDrop);
  }

  /** Reads the floor of a cell. Returns `FREE` if the walker can stand on it, or else the bits of what prevents that. */
  read(x: number, y: number, z: number, out: Floor): number {
    const { clearance } = this;
    const under = clearance.layer(x, y - 1, z);
    if (under === FREE || under & FORBIDDEN) return FORBIDDEN;
    this.#describe(x, y, z, under & NOT_LOADED ? BLOCKED : under, out);
    const feet = out.surface.top - VOXEL;
    if (!clearance.inArea(x, feet < 0 ? y - 1 : y, z)) return FORBIDDEN;
    if (!out.isBacked && out.surface.spine[0] === 0 && out.surface.spine[1] === 0) return FORBIDDEN;
    return this.#note(clearance.between(x, y, z, feet, feet + this.height) | (under & NOT_LOADED));
  }

  /** Finds where a walker ends up that goes from a floor to a column beside it. It climbs only what is in its way. */
  beside(from: Floor, x: number, z: number, out: Floor): boolean {
    const { clearance } = this;
    const { y } = from;
    const feet = from.surface.top - VOXEL;
    if (!clearance.inArea(x, feet < 0 ? y - 1 : y, z)) return false;
    // Between uneven floors, the steps may all be lower than the difference of their tops.
    const slack = ROUNDING + (clearance.hasShapes ? VOXEL : 0);
    if (this.isFree(x, y, z, feet, feet + this.height)) {
      for (let up = 0; up * VOXEL >= feet - this.maxDrop - slack; up--) {
        const under = clearance.layer(x, y + up - 1, z);
        if (under === FREE) continue;
        if (!this.#bears(under)) return false;
        this.#describe(x, y + up, z, under, out);
        if (out.above(from) > ROUNDING) continue;
        return clearance.inArea(x, out.surface.top < VOXEL ? out.y - 1 : out.y, z);
      }
      return false;
    }
    for (let up = (feet >> HEIGHT_SHIFT) + 1; up * VOXEL <= feet + this.stepUp + 2 * slack; up++) {
      if (this.read(x, y + up, z, out) !== FREE || out.isPlatform || out.above(from) <= 0) continue;
      return this.hasRoom(from, out.above(from)) && this.leadsUp(from, out, 0);
    }
    return false;
  }

  /**
   * Whether a walker whose feet are `sink` below a floor's top is led up to another. To one above its head, that takes a
   * sheer face with no opening as high as the walker: a `Mover` takes the lowest way, even one that is to be avoided.
   */
  leadsUp(from: Floor, to: Floor, sink: number): boolean {
    if (to.above(from) + sink <= this.height) return true;
    const { clearance } = this;
    let sill = (from.y - 1 - to.y) * VOXEL + from.surface.top - sink;
    for (let up = sill >> HEIGHT_SHIFT; up < 0; up++) {
      const state = clearance.layer(to.x, to.y + up, to.z);
      if ((state & BLOCKED) === 0) continue;
      const { top, bottom, isLevel } = clearance.surface(to.x, to.y + up, to.z, state);
      if (up * VOXEL + top <= sill + ROUNDING) continue;
      if ((up < -1 && !isLevel) || up * VOXEL + bottom >= sill + this.height - ROUNDING) return false;
      sill = up * VOXEL + top;
    }
    return true;
  }

  /** Whether a walker that stands on a floor could be raised so far. */
  hasRoom({ x, y, z, surface }: Floor, rise: number): boolean {
    const head = surface.top - VOXEL + this.height;
    return rise <= 0 || this.isFree(x, y, z, head, head + rise);
  }

  /** Whether a floor is higher than `level` above another, with nothing under it at that height. */
  hangsAbove(floor: Floor, other: Floor, level: number): boolean {
    const height = floor.above(other) - level;
    const { top, bottom } = floor.surface;
    const at = top - VOXEL - height;
    return height > top - bottom && this.isFree(floor.x, floor.y, floor.z, at, at + 4 * ROUNDING);
  }

  /** Whether a column has a platform more than `least` and at most `most` above a floor. */
  hasPlatform(x: number, z: number, floor: Floor, least: number, most: number): boolean {
    const { clearance } = this;
    const feet = floor.surface.top - VOXEL;
    for (let up = (feet + least) >> HEIGHT_SHIFT; up * VOXEL < feet + most; up++) {
      const state = clearance.layer(x, floor.y + up, z);
      if ((state & PLATFORM) === 0) continue;
      const rise = up * VOXEL + clearance.surface(x, floor.y + up, z, PLATFORM | SHAPED).top - feet;
      if (rise > least + ROUNDING && rise <= most + ROUNDING) return true;
    }
    return false;
  }

  /** Whether anything that could bear a body is over the head of a walker on a floor, and at most `most` above that. */
  hasDeck({ x, y, z, surface }: Floor, most: number): boolean {
    const { clearance } = this;
    const feet = surface.top - VOXEL;
    for (let up = (feet + this.height) >> HEIGHT_SHIFT; up * VOXEL < feet + most; up++) {
      const state = clearance.layer(x, y + up, z);
      if ((state & BLOCKED) === 0 || (clearance.layer(x, y + up + 1, z) & (BLOCKED | SHAPED)) === BLOCKED) continue;
      if (up * VOXEL + clearance.surface(x, y + up, z, state).low <= feet + most + ROUNDING) return true;
    }
    return false;
  }

  isFree(x: number, y: number, z: number, from: number, to: number): boolean {
    return this.#note(this.clearance.between(x, y, z, from, to)) === FREE;
  }

  #describe(x: number, y: number, z: number, under: number, out: Floor): void {
    const { clearance } = this;
    out.set(x, y, z, clearance.surface(x, y - 1, z, under));
    out.isPlatform = (under & BLOCKED) === 0;
    if (out.surface.low > 0) return;
    const below = clearance.layer(x, y - 2, z);
    out.isBacked = this.#bears(below) && (below & BLOCKED) !== 0 && clearance.surface(x, y - 2, z, below).low === VOXEL;
  }

  /** For a state of which any bit is in the way. */
  #note(state: number): number {
    if (state === NOT_LOADED) this.metUnloaded = true;
    return state;
  }

  #bears(state: number): boolean {
    if ((state & (NOT_LOADED | FORBIDDEN)) === NOT_LOADED) this.metUnloaded = true;
    return bears(state);
  }
}
