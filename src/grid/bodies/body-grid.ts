import { BOX, Convex, ORIENTED, POINT, SEGMENT } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import { badType, checkMask, checkObject, checkPositive, readDimensions, readId } from "../../internal/checks.js";
import type { Extent } from "../../query/extent.js";
import { readLayers } from "../../query/input/read-kind.js";
import { readShape } from "../../query/input/read-shape.js";
import { readDirection } from "../../query/input/read-vec.js";
import type { Search } from "../../query/search/search.js";
import { SpatialQuery } from "../../query/spatial-query.js";
import type { ItemKind, Shape, StoredOrientedBox, StoredShape, Vec3 } from "../../query/types.js";
import { checkWrapBounds, type WrapBounds } from "../../wrap/wrap-bounds.js";
import { PairTest } from "../pairs/pair-test.js";
import { Pairs } from "../pairs/pairs.js";
import { BodyIndex } from "./body-index.js";
import { checkBoxes } from "./body-input.js";
import { BodyStore } from "./body-store.js";
import { ABSENT } from "./id-table.js";

const body = /* @__PURE__ */ new Convex();
const blockingSide = /* @__PURE__ */ new Point();

/**
 * Moving bodies of any shape and size under the caller's ids, which are integers from 0 to 2^32 - 1.
 * Queries see each edit at once.
 *
 * Bad input throws a `RangeError` or `TypeError` and changes nothing. So does, as an `Error`, an edit from the
 * filter of a query on this grid.
 */
export class BodyGrid extends SpatialQuery {
  /** @hidden */
  declare protected readonly useDefineStructure: never;
  /** 0 when the grid chooses. */
  readonly #cellSize: number = 0;
  #store: BodyStore;
  #index: BodyIndex;
  #pairTest: PairTest | undefined = undefined;

  /**
   * An empty grid of 2 or 3 `dimensions`. `cellSize` is in world units and only affects speed. Without it the grid
   * chooses one, and chooses again as the bodies change.
   * @throws `RangeError` or `TypeError` unless `dimensions` is 2 or 3 and `cellSize` is finite and above 0.
   */
  constructor(options: { dimensions: 2 | 3; cellSize?: number }) {
    super(readDimensions(options));
    if (options.cellSize !== undefined) this.#cellSize = checkPositive("options.cellSize", options.cellSize);
    this.#store = new BodyStore(this.dimensions);
    this.#index = new BodyIndex(this.#store, this.#cellSize);
  }

  /** The number of bodies. */
  get size(): number {
    return this.#store.count;
  }

  /**
   * Adds or moves a body. The shape is copied. A `kind` replaces the whole of the old one; without it a body keeps
   * the one it had, and a new body is `SOLID`.
   * @throws `RangeError` or `TypeError` for a bad id, shape or kind.
   */
  set(id: number, shape: Shape, kind?: ItemKind): void {
    this.checkEditable();
    const store = this.#store;
    const key = readId(id);
    readShape(shape, this.dimensions === 2, body, "shape");
    store.setShape(kind === undefined ? store.claim(key) : this.#claimAs(key, kind), body);
  }

  /**
   * Adds or moves many boxes, each as its min then its max: 4 numbers in 2D, 6 in 3D. Without `ids` they are 0, 1, 2
   * and so on; of an id given twice, the last box counts. Bodies keep their kinds, and those not named stay.
   * @throws `RangeError` or `TypeError`, before any change, for a bad box or id, or lengths that do not match.
   */
  setBoxes(boxes: Float32Array | Float64Array, ids?: ArrayLike<number>): void {
    this.checkEditable();
    checkBoxes(boxes, ids, this.dimensions);
    this.#store.setBoxes(boxes, ids);
  }

  /**
   * A copy of the body's shape, or undefined. A polygon comes back counter-clockwise. An oriented box comes back as
   * a box if it is square to the axes, and otherwise in 2D as a polygon.
   * @throws `RangeError` or `TypeError` for a bad id.
   */
  get(id: number): StoredShape | StoredOrientedBox | undefined {
    const slot = this.#store.slotOf(readId(id));
    if (slot === ABSENT) return undefined;
    this.#store.load(slot, body);
    return toStoredShape(body);
  }

  /**
   * Whether there is a body with this id.
   * @throws `RangeError` or `TypeError` for a bad id.
   */
  has(id: number): boolean {
    return this.#store.slotOf(readId(id)) !== ABSENT;
  }

  /**
   * Removes a body, and returns whether there was one.
   * @throws `RangeError` or `TypeError` for a bad id.
   */
  delete(id: number): boolean {
    this.checkEditable();
    const slot = this.#store.slotOf(readId(id));
    if (slot === ABSENT) return false;
    const shrank = this.#store.remove(slot);
    if (shrank) this.#index = new BodyIndex(this.#store, this.#cellSize);
    return true;
  }

  /** Removes every body and gives back the memory. */
  clear(): void {
    this.checkEditable();
    this.#store = new BodyStore(this.dimensions);
    this.#index = new BodyIndex(this.#store, this.#cellSize);
    this.#pairTest = undefined;
  }

  /**
   * Each pair of bodies whose true shapes overlap, once, lower id first. Touching is not overlapping.
   *
   * With `between`, the first is on a layer of one mask and the second on a layer of the other; where that holds
   * both ways round, the lower id is first. With `wrap`, bodies also meet across its seams, and only those that
   * reach into its bounds take part.
   * @throws `RangeError` or `TypeError` for bad options, leaving `out` as it was. `RangeError`, leaving it empty,
   * past 2^24 pairs.
   */
  pairs(options?: { between?: readonly [number, number]; wrap?: WrapBounds }, out: Pairs = new Pairs()): Pairs {
    if (options !== undefined) checkObject("options", options, "an object or undefined");
    // Told by a method, since the ESM and CJS builds each have their own class.
    if (typeof out?.addPair !== "function") throw badType("out", out, "a Pairs list");
    const wrap = options?.wrap;
    if (wrap !== undefined) checkWrapBounds("options.wrap", wrap, this.dimensions);
    this.#pairTest ??= new PairTest(this.#store);
    const test = this.#pairTest;
    readBetween(options?.between, test);

    out.endPairsAt(0);
    test.out = out;
    try {
      this.#index.findPairs(test, wrap);
    } finally {
      test.out = undefined;
    }
    return out;
  }

  /** @internal */
  search(search: Search): void {
    if (this.#store.count > 0) this.#index.search(search);
  }

  /** @internal */
  measure(out: Extent): void {
    this.#index.measure(out);
  }

  /** Checks the kind before it claims a slot. */
  #claimAs(id: number, kind: ItemKind): number {
    const layers = readLayers(kind, "kind");
    const { oneWay = null } = kind;
    if (oneWay !== null) readDirection(oneWay, this.dimensions === 2, blockingSide, "kind.oneWay");
    const slot = this.#store.claim(id);
    this.#store.setKind(slot, layers, oneWay === null ? null : blockingSide);
    return slot;
  }
}

function readBetween(between: readonly [number, number] | undefined, test: PairTest): void {
  test.masked = between !== undefined;
  if (between === undefined) return;
  if (!Array.isArray(between) || between.length !== 2) throw badType("options.between", between, "two masks");
  test.firstMask = checkMask("options.between[0]", between[0]);
  test.secondMask = checkMask("options.between[1]", between[1]);
}

function toStoredShape({
  kind,
  radius,
  vertices,
  count,
  minX,
  minY,
  minZ,
  maxX,
  maxY,
  maxZ,
}: Convex): StoredShape | StoredOrientedBox {
  if (kind === BOX) return { min: { x: minX, y: minY, z: minZ }, max: { x: maxX, y: maxY, z: maxZ } };
  const points: Vec3[] = [];
  for (let at = 0; at < 3 * count; at += 3) points.push({ x: vertices[at], y: vertices[at + 1], z: vertices[at + 2] });
  if (kind === POINT) return { center: points[0], radius };
  if (kind === ORIENTED) {
    return { center: points[3], halfSize: points[4], rotation: { elements: [...vertices.subarray(0, 9)] } };
  }
  return kind === SEGMENT ? { start: points[0], end: points[1], radius } : { points };
}
