import { Contact } from "../../geometry/contact.js";
import { Convex } from "../../geometry/convex.js";
import { closestBetween } from "../../geometry/distance/closest.js";
import { measureDepth, overlaps } from "../../geometry/overlap.js";
import { Point } from "../../geometry/point.js";
import { QueryShape } from "../../geometry/query-shape.js";
import { badType, checkMask, checkNonNegative, checkObject } from "../../internal/checks.js";
import { checkWrapBounds, type WrapBounds } from "../../wrap/wrap-bounds.js";
import type { BodyStore } from "../bodies/body-store.js";
import { chooseImages, firstImage, lastImage, loadBounds, periods } from "./seams.js";

/** Which pairs `BodyGrid.pairs` lists. */
export interface PairOptions {
  /**
   * Two masks: the first body is on a layer of one and the second on a layer of the other. Where that holds both ways
   * round, the lower id is first. Without it, layers are ignored.
   */
  between?: readonly [number, number];
  /** Bodies also meet across its seams, and only those that reach into its bounds take part. */
  wrap?: WrapBounds;
  /** Also those whose gap, from surface to surface, is less than this many world units. Default 0. */
  within?: number;
}

const shift = /* @__PURE__ */ new Point();
const measured = /* @__PURE__ */ new Contact();
const image = /* @__PURE__ */ new Convex();

/** The options of one call of `pairs` or `contact`, and the general test of two bodies under them. */
export class PairTest extends QueryShape {
  readonly store: BodyStore;
  masked = false;
  firstMask = -1;
  secondMask = -1;
  within = 0;
  wraps = false;
  /** The body that `shape` is tested against. */
  readonly item = new Convex();

  constructor(store: BodyStore) {
    super();
    this.store = store;
    this.flat = store.dimensions === 2;
  }

  /** Checks and copies what `contact` takes. */
  readWrap(options: PairOptions | undefined): void {
    this.within = 0;
    this.wraps = false;
    if (options === undefined) return;
    checkObject("options", options, "an object or undefined");
    const { wrap } = options;
    if (wrap === undefined) return;
    checkWrapBounds("options.wrap", wrap, this.flat ? 2 : 3);
    loadBounds(wrap);
    this.wraps = true;
  }

  /** Checks and copies what `pairs` takes. */
  readOptions(options: PairOptions | undefined): void {
    this.readWrap(options);
    if (options?.within !== undefined) this.within = checkNonNegative("options.within", options.within);
    const between = options?.between;
    this.masked = between !== undefined;
    if (between === undefined) return;
    if (!Array.isArray(between) || between.length !== 2) throw badType("options.between", between, "two masks");
    this.firstMask = checkMask("options.between[0]", between[0]);
    this.secondMask = checkMask("options.between[1]", between[1]);
  }

  /** Whether `between` allows these slots, this way round. */
  allows(first: number, second: number): boolean {
    const { layers } = this.store;
    return !this.masked || ((layers[first] & this.firstMask) !== 0 && (layers[second] & this.secondMask) !== 0);
  }

  /** The one with the lower id becomes `shape`, so that rounding is the same every time. Returns whether that is `a`. */
  load(a: number, b: number): boolean {
    const { store } = this;
    const inOrder = store.ids[a] >>> 0 < store.ids[b] >>> 0;
    store.load(inOrder ? a : b, this.shape);
    store.load(inOrder ? b : a, this.item);
    return inOrder;
  }

  /**
   * Whether `shape` and some image of `item` are a pair. Given `deepest`, whose depth must be 0, it looks at every image,
   * and leaves the way out of the deepest there, and the offset of that image in `direction`.
   */
  meets(deepest: Contact | null): boolean {
    const { item } = this;
    shift.set(0, 0, 0);
    if (!this.wraps) return this.#meetsImage(item, deepest);
    chooseImages(this.shape, item, this);
    let met = false;
    for (let z = firstImage[2]; z <= lastImage[2]; z++) {
      for (let y = firstImage[1]; y <= lastImage[1]; y++) {
        for (let x = firstImage[0]; x <= lastImage[0]; x++) {
          shift.x = x * periods[0];
          shift.y = y * periods[1];
          shift.z = z * periods[2];
          image.setMoved(item, shift);
          if (!this.#meetsImage(image, deepest)) continue;
          if (deepest === null) return true;
          met = true;
        }
      }
    }
    return met;
  }

  #meetsImage(other: Convex, deepest: Contact | null): boolean {
    const { shape, within } = this;
    this.tolerance = Math.max(shape.measure().tolerance, this.item.measure().tolerance, other.measure().tolerance);
    if (!overlaps(this, other)) {
      if (within === 0) return false;
      closestBetween(shape, other, measured);
      return measured.distance - shape.radius - other.radius < within - this.tolerance;
    }
    if (deepest === null) return true;
    measureDepth(this, shape, other, measured);
    if (measured.depth > deepest.depth) {
      deepest.copy(measured);
      this.direction.copy(shift);
    }
    return true;
  }
}
