import type { CellCollider } from "../../../cells/cell-collider.js";

type Parts = NonNullable<CellCollider["parts"]>;

/** Heights are whole numbers, this many to a voxel, so that V8 allocates for none. */
export const HEIGHT_SHIFT = 20;
export const VOXEL = 1 << HEIGHT_SHIFT;
/** Heights this close are equal but for rounding. */
export const ROUNDING = 2;

/** A shape is measured in this many strips each way. A body two strips wide always covers a whole one. */
const STRIPS = 8;
/** No surface is lower, so that each lies in the voxel that makes it. */
const LEAST_TOP = 1 / 65_536;

/**
 * What a walker meets on a voxel, as heights from its bottom. The real body may be narrower than its cells, so there
 * is both the highest that it may meet and the least that is sure to bear it. Sides and directions go +x, +z, -x, -z.
 */
export class Surface {
  /** `top` as a share of the voxel, unrounded. */
  share = 1;
  top = VOXEL;
  /** The underside. */
  bottom = 0;
  /** The least that bears a body anywhere on it; 0 if it has gaps. */
  low = VOXEL;
  /** The same along the middle, on x and on z. */
  spine = [VOXEL, VOXEL];
  /** At each side: the highest point, and what bears a body in the middle. */
  edgeHigh = [VOXEL, VOXEL, VOXEL, VOXEL];
  edgeLow = [VOXEL, VOXEL, VOXEL, VOXEL];
  /** The highest step on the way across, in each direction. */
  climb = [0, 0, 0, 0];
  readonly #unions = new WeakMap<Surface, Surface>();

  get isLevel(): boolean {
    return this.low === this.top;
  }

  /** What a body meets that is over both. */
  union(other: Surface): Surface {
    if (other === this) return this;
    let both = this.#unions.get(other);
    if (both !== undefined) return both;
    both = new Surface();
    both.bottom = Math.min(this.bottom, other.bottom);
    for (const name of ["share", "top", "low"] as const) both[name] = Math.max(this[name], other[name]);
    for (const name of ["spine", "edgeHigh", "edgeLow", "climb"] as const) {
      both[name] = this[name].map((height, i) => Math.max(height, other[name][i]));
    }
    const relief = both.top - both.low;
    both.climb = both.climb.map((step) => Math.min(step, relief));
    // Without this, each order in which the same voxels are met would make a surface of its own.
    both = [this, other].find((one) => JSON.stringify(one) === JSON.stringify(both)) ?? both;
    this.#unions.set(other, both);
    return both;
  }
}

/** The highest step on the way from the middle of one surface to that of the next, which lies `rise` higher. */
export function stepBetween(from: Surface, to: Surface, rise: number, direction: number): number {
  const atEdge = rise + to.edgeHigh[direction ^ 2] - from.edgeLow[direction];
  return Math.max(atEdge, from.climb[direction], to.climb[direction]);
}

/** Measures the parts of a kind. A round one is in the way as its box would be, but is not trusted to bear. */
export function surfaceOf(parts: Parts): Surface {
  const surface = new Surface();
  const boxes = parts.filter((part) => part.radius === 0);
  const strips = Array.from({ length: STRIPS }, (_, strip) => strip);
  surface.share = Math.min(Math.max(LEAST_TOP, ...parts.map((part) => part.maxY + part.radius)), 1);
  surface.top = toHeight(surface.share);
  surface.bottom = toHeight(Math.min(...parts.map((part) => part.minY - part.radius)));
  surface.low = Math.min(...strips.flatMap((x) => strips.map((z) => highest(boxes, 0, x, z, z + 1))));
  for (const axis of [0, 1]) {
    const high = strips.map((strip) => highest(parts, axis, strip, 0, STRIPS));
    const low = strips.map((strip) => highest(boxes, axis, strip, STRIPS / 2 - 1, STRIPS / 2 + 1));
    surface.spine[axis] = Math.min(...low);
    for (const direction of [axis, axis + 2]) {
      surface.edgeHigh[direction] = high[STRIPS - 1];
      surface.edgeLow[direction] = low[STRIPS - 1];
      surface.climb[direction] = Math.max(0, ...high.slice(1).map((height, before) => height - low[before]));
      high.reverse();
      low.reverse();
    }
  }
  return surface;
}

export function toHeight(voxels: number): number {
  return Math.round(voxels * VOXEL) | 0;
}

/** Over one strip along x (axis 0) or z, between two strips of the other axis. */
function highest(parts: Parts, axis: number, strip: number, from: number, to: number): number {
  const [x0, x1, z0, z1] = axis === 0 ? [strip, strip + 1, from, to] : [from, to, strip, strip + 1];
  let top = 0;
  for (const { minX, maxX, minZ, maxZ, maxY, radius } of parts) {
    const overlaps = (min: number, max: number, first: number, end: number): boolean =>
      (min - radius) * STRIPS < end && (max + radius) * STRIPS > first;
    if (overlaps(minX, maxX, x0, x1) && overlaps(minZ, maxZ, z0, z1)) top = Math.max(top, maxY + radius, LEAST_TOP);
  }
  return toHeight(Math.min(top, 1));
}
