import { BOX, Convex, ORIENTED, POINT, SEGMENT } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import { checkPositive, readDimensions, readId } from "../../internal/checks.js";
import type { Extent } from "../../query/extent.js";
import { readLayers } from "../../query/input/read-kind.js";
import { readShape } from "../../query/input/read-shape.js";
import { readDirection } from "../../query/input/read-vec.js";
import { checkHit, createHit } from "../../query/results/hit.js";
import type { Search } from "../../query/search/search.js";
import { SpatialQuery } from "../../query/spatial-query.js";
import type { Hit, ItemKind, Shape, StoredOrientedBox, StoredShape, Vec3 } from "../../query/types.js";
import { findContact, writeContact } from "../pairs/contact.js";
import { PairSearch } from "../pairs/pair-search.js";
import { type PairOptions, PairTest } from "../pairs/pair-test.js";
import { checkPairs, Pairs } from "../pairs/pairs.js";
import { BodyExtent } from "./body-extent.js";
import { BodyIndex } from "./body-index.js";
import { aboutBody, checkBoxes, checkSpheres, type SphereColumns } from "./body-input.js";
import { BodyStore } from "./body-store.js";
import { fixLayouts } from "./fix-layouts.js";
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
  // Each is made when first needed.
  #extent: BodyExtent | undefined;
  #pairTest: PairTest | undefined;
  #pairSearch: PairSearch | undefined;

  /**
   * An empty grid of 2 or 3 `dimensions`. `cellSize` is in world units and only affects speed. Without it the grid
   * chooses one, and chooses again as the bodies change.
   * @throws `RangeError` or `TypeError` unless `dimensions` is 2 or 3 and `cellSize` is finite and above 0.
   */
  constructor(options: { dimensions: 2 | 3; cellSize?: number }) {
    super(readDimensions(options));
    if (options.cellSize !== undefined) this.#cellSize = checkPositive("options.cellSize", options.cellSize);
    fixLayouts();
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
    try {
      readShape(shape, this.dimensions === 2, body, "shape");
      store.setShape(kind === undefined ? store.claim(key) : this.#claimAs(key, kind), body);
    } catch (error) {
      throw aboutBody(id, error);
    }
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
   * Adds or moves many circles or spheres from an entity system's columns. Body `id` is row `id`; without `ids`, every
   * row is a body. The numbers are copied. Bodies keep their kinds, and those not named stay.
   * @throws `RangeError` or `TypeError`, before any change, for a bad number or id, or without `ids`, for columns of
   * different lengths.
   */
  setSpheres(columns: SphereColumns, ids?: ArrayLike<number>): void {
    this.checkEditable();
    checkSpheres(columns, ids, this.dimensions);
    this.#store.setSpheres(columns, ids);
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
   * The body's layers, as an unsigned number, and its `oneWay` at unit length if it has one; or undefined. The object
   * is frozen, and may be shared with other bodies.
   * @throws `RangeError` or `TypeError` for a bad id.
   */
  kindOf(id: number): Readonly<ItemKind> | undefined {
    const slot = this.#store.slotOf(readId(id));
    return slot === ABSENT ? undefined : this.#store.kindOf(slot);
  }

  /** The ids of all bodies, lowest first. It is a copy, so a loop over it may edit the grid. */
  ids(): Iterable<number> {
    const { ids, count } = this.#store;
    return new Uint32Array(ids.subarray(0, count)).sort();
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
    if (shrank) this.#dropIndexes();
    return true;
  }

  /** Removes every body and gives back the memory. */
  clear(): void {
    this.checkEditable();
    this.#store = new BodyStore(this.dimensions);
    this.#dropIndexes();
  }

  /**
   * Each pair of bodies whose true shapes overlap, once, lower id first. Touching is not overlapping.
   * @throws `RangeError` or `TypeError` for bad options, leaving `out` as it was. `RangeError`, leaving it empty,
   * past 2^24 pairs.
   */
  pairs(options?: PairOptions, out: Pairs = new Pairs()): Pairs {
    checkPairs("out", out);
    this.#pairTest ??= new PairTest(this.#store);
    this.#pairTest.readOptions(options);
    this.#pairSearch ??= new PairSearch(this.#pairTest, this.#cellSize);
    // A query whose filter has made this call is still reading the grid's cells.
    this.#pairSearch.find(this.isHeld ? null : this.#index.cells, out);
    return out;
  }

  /**
   * How two bodies overlap: a hit on `b`, whose `normal * depth` is the shortest way for `a` out of it, and whose `point`
   * is the point of `b` nearest to the middle of `a`. With `wrap` it is the deepest image of `b`, which lies at `offset`.
   *
   * Null, leaving `out` as it was, unless `pairs` would list the two; so also if either has been deleted.
   * @throws `RangeError` or `TypeError` for a bad id, options or `out`.
   */
  contact(a: number, b: number, options?: Pick<PairOptions, "wrap">, out?: Hit): Hit | null {
    const store = this.#store;
    const slotA = store.slotOf(readId(a, "a"));
    const slotB = store.slotOf(readId(b, "b"));
    this.#pairTest ??= new PairTest(store);
    const test = this.#pairTest;
    test.readWrap(options);
    if (out !== undefined) checkHit(out);
    if (slotA === ABSENT || slotB === ABSENT || slotA === slotB || !findContact(test, slotA, slotB)) return null;
    const hit = out ?? createHit();
    hit.source = this;
    hit.id = b;
    writeContact(test, hit);
    return hit;
  }

  /** @internal */
  search(search: Search): void {
    if (this.#store.count > 0) this.#index.search(search);
  }

  /** @internal */
  isClear(box: Convex, mask: number): boolean {
    return this.#store.count === 0 || this.#index.isClear(box, mask);
  }

  /** @internal */
  loadBody(id: number, out: Convex): boolean {
    const slot = this.#store.slotOf(id);
    if (slot !== ABSENT) this.#store.load(slot, out);
    return slot !== ABSENT;
  }

  /** @internal */
  measure(out: Extent): void {
    this.#extent ??= new BodyExtent(this.#store);
    this.#extent.measure(out);
  }

  #dropIndexes(): void {
    this.#index = new BodyIndex(this.#store, this.#cellSize);
    this.#extent = this.#pairTest = this.#pairSearch = undefined;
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
