import { Point } from "../geometry/point.js";
import { checkLimit, checkNonNegative, checkObject } from "../internal/checks.js";
import { readDirection } from "../query/input/read-vec.js";
import { SweptBody } from "../query/search/swept-body.js";
import type { SpatialQuery } from "../query/spatial-query.js";
import type { Shape } from "../query/types.js";
import type { MoverOptions } from "./options.js";

/** 2^-10 of the shape's least width: some hundreds of times the rounding of a Float32 mesh near the origin. */
const DEFAULT_SKIN = 1 / 1024;
/** Keeps `maxSlope` inclusive on a ramp whose corners were rounded to Float32. */
const SLOPE_SLACK = 1 + 1e-5;

/** Stands in for a greater `maxSlope` where a distance follows from it. */
export const STEEPEST = 16;

const shadow = /* @__PURE__ */ new Float64Array(2);

/** What a mover's options and shape come to. */
export class MoverBody extends SweptBody {
  readonly #givenSkin: number | undefined;
  #otherShape: SweptBody["shape"] | undefined = undefined;

  readonly up = new Point();
  readonly stepHeight: number = 0;
  readonly maxSlope: number = 0;
  /** A walk is pulled down by this, and by `snapSlope` times its length. */
  readonly snapDistance: number = 0;
  readonly snapSlope: number = 0;
  /** It goes wherever its ground does. */
  readonly rides: boolean;
  /** It does, or at least goes down with it. */
  readonly followsGround: boolean;

  // From the shape.
  skin = 0;
  /** How far below the shape ground may be: a gap, measured square to the steepest slope. */
  groundMargin = 0;
  /** How far the shape reaches below its position. */
  footDepth = 0;
  /** Along `up`. */
  height = 0;
  /** The longest side of its bounding box. */
  size = 0;
  /** The shortest. */
  width = 0;
  /** What moves less than this, and ends outside the shape, has at most grazed it. */
  graze = 0;

  constructor(world: SpatialQuery, options: MoverOptions) {
    super(world, options);
    const { maxSlope = 1, stepHeight = 0, snapDistance, up = { x: 0, y: 1, z: 0 }, skin } = options;
    checkLimit("options.maxSlope", maxSlope);
    checkObject("options.up", up, "{ x, y, z }");
    const topDown = up.x === 0 && up.y === 0 && up.z !== undefined;
    readDirection(up, this.flat && !topDown, this.up, "options.up");
    this.stepHeight = checkNonNegative("options.stepHeight", stepHeight);
    this.snapDistance =
      snapDistance === undefined ? stepHeight : checkNonNegative("options.snapDistance", snapDistance);
    this.snapSlope = snapDistance === undefined ? Math.min(maxSlope, STEEPEST) * SLOPE_SLACK : 0;
    this.rides = options.carry === true;
    this.followsGround = this.rides || (!options.carry && snapDistance === undefined);
    this.maxSlope = maxSlope;
    const slope = maxSlope * SLOPE_SLACK;
    this.minGroundDot = Math.max(1 / Math.sqrt(1 + slope * slope) - 1e-12, 1e-6);
    this.#givenSkin = skin === undefined ? undefined : checkNonNegative("options.skin", skin);
    this.takeShape(options.shape, "options.shape");
  }

  takeShape(shape: Shape, name: string): void {
    this.#otherShape = this.read(shape, name, this.#otherShape);
    this.swapShapes();
  }

  /** After `takeShape`, goes back to the one before. */
  swapShapes(): void {
    const shape = this.#otherShape as SweptBody["shape"];
    this.#otherShape = this.shape;
    this.shape = shape;
    this.measure();
  }

  /** Brings up to date all that follows from `shape`. */
  measure(): void {
    const { shape } = this;
    const { minX, minY, minZ, maxX, maxY, maxZ, radius } = shape;
    const depth = this.flat ? maxX - minX : maxZ - minZ;
    this.size = Math.max(maxX - minX, maxY - minY, depth) + 2 * radius;
    this.width = Math.min(maxX - minX, maxY - minY, depth) + 2 * radius;
    this.graze = this.isBox ? this.width / 2 : radius;
    this.minGap = this.width * DEFAULT_SKIN;
    this.skin = this.#givenSkin ?? this.minGap;
    this.groundMargin = (2 * this.skin) / Math.max(this.minGroundDot, 1 / 8) + this.minGap / 16;
    shape.project(this.up, shadow);
    this.footDepth = radius - shadow[0];
    this.height = this.footDepth + (radius + shadow[1]);
  }
}
