import { Point } from "../../geometry/point.js";
import {
  badNumber,
  badType,
  checkInteger,
  checkMask,
  checkObject,
  checkPositive,
  tagOf,
} from "../../internal/checks.js";
import { Pool } from "../../internal/pool.js";
import { SOLID } from "../../query/constants.js";
import type { Extent } from "../../query/extent.js";
import { readVec } from "../../query/input/read-vec.js";
import { AT_POINT, type Search } from "../../query/search/search.js";
import { SpatialQuery } from "../../query/spatial-query.js";
import type { Vec } from "../../query/types.js";
import { borrowBatch, returnBatch } from "../../triangles/batch.js";
import { Samples } from "./samples.js";
import { TerrainWalk } from "./terrain-walk.js";

/** 2^28. */
const MAX_SAMPLES = 268_435_456;
/** Within the range of Float32, which the bounds are kept in. */
const MAX_HEIGHT = 1e38;

const walks = /* @__PURE__ */ new Pool(() => new TerrainWalk());

/**
 * Terrain, y up, queried as its triangles. Sample (i, j) is `heights[i + j * columns]`, at x = i and z = j cells from
 * `origin`; NaN is a hole. Triangles are split and numbered as in three.js's `PlaneGeometry`.
 */
export class HeightField extends SpatialQuery {
  /** @hidden */
  declare protected readonly useDefineStructure: never;
  readonly #samples: Samples;
  readonly #layers: number;

  /** @throws `RangeError` or `TypeError` for a bad option. For a bad height, the message names its place. */
  constructor(options: {
    /** Two whole rows or more, which are copied: a `Float32Array` in single precision, anything else in double. */
    heights: ArrayLike<number>;
    /** The samples in a row: 2 or more. */
    columns: number;
    /** In world units. Default 1. */
    cellSize?: number;
    /** Where sample (0, 0) would be at height 0. Default: the origin. */
    origin?: Vec;
    /** A 32-bit mask. Default `SOLID`. */
    layers?: number;
  }) {
    super(3);
    checkObject("options", options, "{ heights, columns }");
    const { heights, columns, cellSize = 1, layers = SOLID } = options;
    if (typeof heights !== "object" || !Number.isInteger(heights?.length)) {
      throw badType("options.heights", heights, "an array or typed array of numbers");
    }
    checkInteger("options.heights.length", heights.length, 4, MAX_SAMPLES);
    checkInteger("options.columns", columns, 2, heights.length >> 1);
    if (heights.length % columns !== 0) {
      throw new RangeError(`options.heights must hold whole rows of ${columns} columns, but has ${heights.length}.`);
    }
    checkPositive("options.cellSize", cellSize);
    this.#layers = checkMask("options.layers", layers);
    const origin = new Point();
    if (options.origin !== undefined) readVec(options.origin, false, origin, "options.origin");
    const copy = new (tagOf(heights) === "Float32Array" ? Float32Array : Float64Array)(heights.length);
    for (let at = 0; at < copy.length; at++) {
      if (!isHeight(heights[at])) throw badHeight(`options.heights[${at}]`, heights[at]);
      copy[at] = heights[at];
    }
    this.#samples = new Samples(copy, columns, cellSize, origin);
  }

  /**
   * The y of the surface. NaN outside it and over a hole.
   * @throws `RangeError` or `TypeError` if `x` or `z` is not a finite number.
   */
  heightAt(x: number, z: number): number {
    if (!Number.isFinite(x)) throw badNumber("x", x, "a finite number");
    if (!Number.isFinite(z)) throw badNumber("z", z, "a finite number");
    const { heights, columns, cellSize, origin, lastI, lastJ } = this.#samples;
    const column = (x - origin.x) / cellSize;
    const row = (z - origin.z) / cellSize;
    // On an edge, the triangle on either side will do, since the other may be missing.
    const slack = this.#samples.tolerance / cellSize;
    for (let j = Math.min(Math.floor(row + slack), lastJ); j >= 0 && j + 1 >= row - slack; j--) {
      for (let i = Math.min(Math.floor(column + slack), lastI); i >= 0 && i + 1 >= column - slack; i--) {
        const u = column - i;
        const v = row - j;
        const first = i + j * columns;
        const nearRight = heights[first + 1];
        const farLeft = heights[first + columns];
        const lower = (1 - u - v) * heights[first] + u * nearRight + v * farLeft;
        if (u + v <= 1 + slack && !Number.isNaN(lower)) return origin.y + lower;
        const upper = (u + v - 1) * heights[first + columns + 1] + (1 - v) * nearRight + (1 - u) * farLeft;
        if (u + v >= 1 - slack && !Number.isNaN(upper)) return origin.y + upper;
      }
    }
    return Number.NaN;
  }

  /**
   * Changes a sample, in the precision of the others. NaN takes away the triangles around it.
   * @throws `RangeError` or `TypeError` if there is no such sample, or `height` is neither NaN nor within ±1e38.
   */
  setHeight(i: number, j: number, height: number): void {
    this.checkEditable();
    const samples = this.#samples;
    const { lastI, lastJ } = samples;
    checkInteger("i", i, 0, lastI + 1);
    checkInteger("j", j, 0, lastJ + 1);
    if (!isHeight(height)) throw badHeight("height", height);
    samples.heights[i + j * samples.columns] = height;
    samples.refit(Math.max(i - 1, 0), Math.max(j - 1, 0), Math.min(i, lastI), Math.min(j, lastJ));
  }

  /** @internal */
  get isMesh(): boolean {
    return true;
  }

  /** @internal */
  search(search: Search): void {
    if (search.mode === AT_POINT || (search.mask & this.#layers) === 0) return;
    borrowBatch();
    try {
      walks.at(search.depth).search(search, this.#samples);
    } finally {
      returnBatch();
    }
  }

  /** @internal */
  measure(out: Extent): void {
    const { ranges, starts, topLevel, origin, cellSize, lastI, lastJ } = this.#samples;
    const low = ranges[starts[topLevel]];
    const high = ranges[starts[topLevel] + 1];
    out.clear();
    if (low > high) return;
    out.min.set(origin.x, origin.y + low, origin.z);
    out.max.set(origin.x + (lastI + 1) * cellSize, origin.y + high, origin.z + (lastJ + 1) * cellSize);
    out.itemSize.set(cellSize, high - low, cellSize);
    out.shapeSize.copy(out.itemSize);
  }
}

function isHeight(height: number): boolean {
  return typeof height === "number" && !(Math.abs(height) > MAX_HEIGHT);
}

function badHeight(name: string, height: number): Error {
  return badNumber(name, height, "within ±1e38, or NaN for a hole");
}
