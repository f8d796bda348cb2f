import { badType, checkChoice, checkFinite, checkFunction, checkObject } from "../internal/checks.js";
import { createVec3, readVec } from "../query/input/read-vec.js";
import { readShapeBounds } from "../query/input/shape-bounds.js";
import { checkSize, invertedBox } from "../query/input/shape-checks.js";
import type { Bounds, Box, Shape, Vec, Vec3 } from "../query/types.js";
import { carry, MAX_PERIODS, shortest, tooManyPeriods } from "./periodic.js";

/** How a {@link WrapBounds} wraps. */
export interface WrapOptions {
  /** The axes that wrap. Default: every axis given. */
  axes?: readonly ("x" | "y" | "z")[];
  /** "carry" (default): [min, max), the overshoot is kept. "snap": [min, max], lands on the far edge. */
  mode?: "carry" | "snap";
}

type Axis = "x" | "y" | "z";
export const AXES: readonly Axis[] = ["x", "y", "z"];

const here = /* @__PURE__ */ createVec3();
const way = /* @__PURE__ */ createVec3();
const extent: Bounds = { min: /* @__PURE__ */ createVec3(), max: /* @__PURE__ */ createVec3() };

/**
 * The edges of a map that wraps around. Its methods throw a `RangeError` or `TypeError` for a point that is not
 * finite. On an axis that does not wrap, a size of 0 sets no bound.
 */
export class WrapBounds {
  /** The lower corner, which is inside. */
  readonly min: Readonly<Vec3>;
  /** The upper corner, which is inside only in "snap" mode. */
  readonly max: Readonly<Vec3>;
  /**
   * 0 on an axis that does not wrap.
   * @internal
   */
  readonly period: Readonly<Vec3>;
  /** @internal */
  readonly dimensions: 2 | 3;
  readonly #snaps: boolean;
  /** Lent to visitors; absent while one runs, so that a nested call makes its own. */
  #spareOffset: Vec3 | undefined;

  /**
   * A box without depth, such as a 2D structure's `bounds()`, is 2D.
   * @throws `RangeError` if the box is inverted, or has no size on an axis that wraps.
   */
  constructor(box: Box, options: WrapOptions = {}) {
    checkObject("box", box);
    checkObject("options", options);
    const min = createVec3();
    const max = createVec3();
    const flat = box.min?.z === box.max?.z;
    readVec(box.min, flat, min, "box.min");
    readVec(box.max, flat, max, "box.max");
    const { axes = AXES.slice(0, flat ? 2 : 3), mode = "carry" } = options;
    if (!Array.isArray(axes)) throw badType("options.axes", axes, "an array");
    for (const axis of axes) checkChoice("options.axes", axis, AXES);

    const period = createVec3();
    for (const axis of AXES) {
      const size = checkFinite(`box.max.${axis}`, max[axis] - min[axis]);
      if (size < 0) throw invertedBox(min, max, "box");
      if (!axes.includes(axis)) continue;
      if (size === 0) throw new RangeError(`box has no size along ${axis}, so it cannot wrap.`);
      period[axis] = size;
    }
    this.min = min;
    this.max = max;
    this.period = period;
    this.dimensions = flat ? 2 : 3;
    this.#snaps = checkChoice("options.mode", mode, ["carry", "snap"]) === "snap";
  }

  /**
   * A map of this full size, in world units, around the origin. Without `z` it is 2D.
   * @throws `RangeError` if the size is negative, or 0 on an axis that wraps.
   */
  static centered(size: Vec, options?: WrapOptions): WrapBounds {
    readVec(size, size?.z === undefined, here, "size");
    const { x, y, z } = here;
    checkSize(Math.min(x, y, z), "size", "");
    const min = { x: 0 - x / 2, y: 0 - y / 2, z: 0 - z / 2 };
    return new WrapBounds({ min, max: { x: x / 2, y: y / 2, z: z / 2 } }, options);
  }

  /** Whether `point` is within the bounds, on the axes that do not wrap too. */
  contains(point: Vec): boolean {
    readVec(point, this.dimensions === 2, here, "point");
    const { min, max } = this;
    return this.#holds(here.x, min.x, max.x) && this.#holds(here.y, min.y, max.y) && this.#holds(here.z, min.z, max.z);
  }

  /** Moves `point` back inside, in place. True means it teleported: skip interpolation, or use `lerp`. */
  wrap(point: { x: number; y: number; z?: number }): boolean {
    readVec(point, this.dimensions === 2, here, "point");
    const { x, y, z } = here;
    this.#bringInside(here, this.#snaps);
    if (here.x !== x) point.x = here.x;
    if (here.y !== y) point.y = here.y;
    if (here.z !== z) point.z = here.z;
    return here.x !== x || here.y !== y || here.z !== z;
  }

  /** The shortest way from `from` to `to`, across the seam where that is shorter. */
  delta(from: Vec, to: Vec, out: Vec3 = createVec3()): Vec3 {
    readVec(from, this.dimensions === 2, here, "from");
    readVec(to, this.dimensions === 2, way, "to");
    checkObject("out", out);
    const { period } = this;
    out.x = shortest(way.x - here.x, period.x);
    out.y = shortest(way.y - here.y, period.y);
    out.z = shortest(way.z - here.z, period.z);
    return out;
  }

  /** The length of `delta`. */
  distance(from: Vec, to: Vec): number {
    const { x, y, z } = this.delta(from, to, way);
    return Math.sqrt(x * x + y * y + z * z);
  }

  /** The point a fraction `t` of the shortest way from `from` to `to`, inside the bounds. */
  lerp(from: Vec, to: Vec, t: number, out: Vec3 = createVec3()): Vec3 {
    checkFinite("t", t);
    checkObject("out", out);
    const { x, y, z } = this.delta(from, to, way);
    out.x = here.x + x * t;
    out.y = here.y + y * t;
    out.z = here.z + z * t;
    this.#bringInside(out, false);
    return out;
  }

  /**
   * Every offset at which the bounding box of `shape` shows inside the bounds, for drawing it on both sides of a
   * seam. An oriented box counts as the sphere around it. `offset` is borrowed for the call.
   * @throws `RangeError` if the shape spans more than 64 periods; that or a `TypeError` if it is not valid.
   */
  forEachImage(shape: Shape, visit: (offset: Readonly<Vec3>) => void): void {
    checkFunction("visit", visit);
    readShapeBounds(shape, this.dimensions === 2, extent, "shape");
    const { min, max, period } = this;
    const firstX = firstImage(extent.min.x, extent.max.x, min.x, period.x);
    const firstY = firstImage(extent.min.y, extent.max.y, min.y, period.y);
    const firstZ = firstImage(extent.min.z, extent.max.z, min.z, period.z);
    const countX = imageCount(extent.min.x, extent.max.x, min.x, max.x, period.x, "x");
    const countY = imageCount(extent.min.y, extent.max.y, min.y, max.y, period.y, "y");
    const countZ = imageCount(extent.min.z, extent.max.z, min.z, max.z, period.z, "z");

    const offset = this.#spareOffset ?? createVec3();
    this.#spareOffset = undefined;
    for (let z = 0; z < countZ; z++) {
      for (let y = 0; y < countY; y++) {
        for (let x = 0; x < countX; x++) {
          offset.x = (firstX + x) * period.x;
          offset.y = (firstY + y) * period.y;
          offset.z = (firstZ + z) * period.z;
          visit(offset);
        }
      }
    }
    this.#spareOffset = offset;
  }

  #holds(value: number, min: number, max: number): boolean {
    return min === max || (value >= min && (value < max || (this.#snaps && value === max)));
  }

  #bringInside(point: Vec3, snap: boolean): void {
    const { min, max, period } = this;
    const { x, y, z } = point;
    if (period.x > 0 && !this.#holds(x, min.x, max.x)) point.x = comeBack(x, min.x, max.x, snap);
    if (period.y > 0 && !this.#holds(y, min.y, max.y)) point.y = comeBack(y, min.y, max.y, snap);
    if (period.z > 0 && !this.#holds(z, min.z, max.z)) point.z = comeBack(z, min.z, max.z, snap);
  }
}

function comeBack(value: number, min: number, max: number, snap: boolean): number {
  if (!snap) return carry(value, min, max);
  return value < min ? max : min;
}

/** The fewest periods that bring the span from `low` to `high` past `min`. A span without length may lie on it. */
function firstImage(low: number, high: number, min: number, period: number): number {
  if (period === 0) return 0;
  return low === high ? Math.ceil((min - high) / period) + 0 : Math.floor((min - high) / period) + 1;
}

function imageCount(low: number, high: number, min: number, max: number, period: number, axis: Axis): number {
  if (period === 0) return min === max || (low < max && (high > min || low === min)) ? 1 : 0;
  if (high - low > MAX_PERIODS * period) throw tooManyPeriods(axis);
  return low === high ? 1 : Math.ceil((max - low) / period) - firstImage(low, high, min, period);
}

/** Checks that `bounds` is a `WrapBounds`, from either build, of these dimensions. */
export function checkWrapBounds(name: string, bounds: WrapBounds, dimensions: 2 | 3): void {
  if (bounds?.period === undefined) throw badType(name, bounds, "a WrapBounds");
  if (bounds.dimensions !== dimensions) {
    const fix = dimensions === 3 ? "give its box a depth in z" : "leave z out of its box";
    throw new TypeError(`${name} is ${bounds.dimensions}D, but the dimensions must match: ${fix}.`);
  }
}
