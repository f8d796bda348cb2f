import { BOX, type Convex, POINT, POLYGON } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import { NO_INTEGERS, NO_REALS, powerOfTwoFor, resized } from "../../internal/arrays.js";
import { SOLID } from "../../query/constants.js";
import { copyBox, saveBox } from "./body-boxes.js";
import { BoxList } from "./box-list.js";
import { ABSENT, IdTable } from "./id-table.js";

// The core of a sphere or capsule: one or two vertices, then the radius.
const RADIUS = 6;
const CORE_STRIDE = 7;

const MIN_CAPACITY = 16;
/** Once about one body in this many is edited, sorting them all again beats patching. */
const BODIES_PER_PATCH = 8;
const MIN_JOURNAL = 16;

/** The bodies themselves, packed into slots without gaps. Ids are signed here. */
export class BodyStore extends BoxList {
  layers = NO_INTEGERS;
  /** The kind of each core. The bounding box of a `BOX` is the body; any other's is slightly too large. */
  shapeKinds: Uint8Array = new Uint8Array(0);
  /** How many bodies are not boxes, and how many are on no layer. While 0, hot loops skip a look-up. */
  shapedCount = 0;
  layerlessCount = 0;

  /** Empty while every body has been a box. */
  #cores = NO_REALS;
  /** The numbers of polygons and oriented boxes, by id. */
  readonly #outlines = new Map<number, Float64Array>();
  readonly #oneWays = new Map<number, Point>();
  /** Only the ids that differ from their slots: bodies numbered from 0 need no table. */
  readonly #displaced = new IdTable();

  override get idsAreSlots(): boolean {
    return this.#displaced.size === 0;
  }

  slotOf(id: number): number {
    return id >= 0 && id < this.count && this.ids[id] === id ? id : this.#displaced.get(id);
  }

  /** The id's slot. If it is new, the caller must give it a shape. */
  claim(id: number): number {
    const known = this.slotOf(id);
    if (known !== ABSENT) return known;
    const slot = this.count;
    if (slot === this.ids.length) this.#resize(Math.max(2 * slot, MIN_CAPACITY));
    this.count++;
    this.#name(slot, id);
    this.layers[slot] = SOLID;
    this.shapeKinds[slot] = BOX;
    return slot;
  }

  setShape(slot: number, shape: Convex): void {
    if (this.shapeKinds[slot] !== shape.kind) this.#changeShapeKind(slot, shape.kind);
    saveBox(this.boxes, slot, this.dimensions, shape);
    if (shape.kind !== BOX) {
      if (shape.kind >= POLYGON) this.#saveOutline(slot, shape);
      else this.#saveCore(slot, shape);
      this.#padBox(slot, shape);
    }
    this.noteEdit(slot);
  }

  /** `oneWay` is copied. */
  setKind(slot: number, layers: number, oneWay: Point | null): void {
    this.layerlessCount += Number(layers === 0) - Number(this.layers[slot] === 0);
    this.layers[slot] = layers;
    const id = this.ids[slot];
    if (oneWay !== null) {
      if (!this.#oneWays.has(id)) this.#oneWays.set(id, new Point());
      this.#oneWays.get(id)?.copy(oneWay);
    } else if (this.#oneWays.size > 0) {
      this.#oneWays.delete(id);
    }
  }

  /** The input must have been checked. */
  setBoxes(boxes: Float32Array | Float64Array, ids: ArrayLike<number> | undefined): void {
    const stride = 2 * this.dimensions;
    const count = boxes.length / stride;
    if (count > this.ids.length) this.#resize(Math.max(count, 2 * this.ids.length, MIN_CAPACITY));
    if (ids === undefined && this.idsAreSlots && this.shapedCount === 0 && count > this.journal.length) {
      while (this.count < count) this.claim(this.count);
      this.boxes.set(boxes);
      this.noteAllEdited();
      return;
    }
    for (let i = 0; i < count; i++) {
      const slot = this.claim(ids === undefined ? i : ids[i] | 0);
      if (this.shapeKinds[slot] !== BOX) this.#changeShapeKind(slot, BOX);
      for (let field = 0; field < stride; field++) this.boxes[slot * stride + field] = boxes[i * stride + field];
      this.noteEdit(slot);
    }
  }

  /** The last body takes over the slot. Returns whether the store shrank. */
  remove(slot: number): boolean {
    this.#changeShapeKind(slot, BOX);
    this.setKind(slot, SOLID, null);
    this.#unname(slot);
    const last = --this.count;
    if (slot !== last) {
      this.#unname(last);
      this.#name(slot, this.ids[last]);
      this.layers[slot] = this.layers[last];
      this.shapeKinds[slot] = this.shapeKinds[last];
      copyBox(this.boxes, last, this.boxes, slot, 2 * this.dimensions);
      this.#cores.copyWithin(slot * CORE_STRIDE, last * CORE_STRIDE, (last + 1) * CORE_STRIDE);
      this.noteEdit(slot);
    }
    this.noteEdit(last);
    if (4 * (last + MIN_CAPACITY) > this.ids.length) return false;
    this.#resize(2 * last + MIN_CAPACITY);
    return true;
  }

  /** Makes `out` the body's true shape. */
  load(slot: number, out: Convex): void {
    const kind = this.shapeKinds[slot];
    if (kind === BOX) {
      out.loadBox(this.boxes, slot, this.dimensions);
    } else if (kind >= POLYGON) {
      const outline = this.#outlines.get(this.ids[slot]) as Float64Array;
      out.reset(kind, outline.length / 3).set(outline);
      out.fitBounds();
    } else {
      const cores = this.#cores;
      const at = slot * CORE_STRIDE;
      const vertices = out.reset(kind, kind === POINT ? 1 : 2);
      for (let i = 0; i < 3 * out.count; i++) vertices[i] = cores[at + i];
      out.fitBounds();
      out.radius = cores[at + RADIUS];
    }
  }

  oneWayOf(slot: number): Point | null {
    return this.#oneWays.size === 0 ? null : (this.#oneWays.get(this.ids[slot]) ?? null);
  }

  #name(slot: number, id: number): void {
    this.ids[slot] = id;
    if (id !== slot) this.#displaced.add(id, slot);
  }

  #unname(slot: number): void {
    if (this.ids[slot] !== slot) this.#displaced.remove(this.ids[slot]);
  }

  #changeShapeKind(slot: number, kind: number): void {
    if (this.shapeKinds[slot] >= POLYGON) this.#outlines.delete(this.ids[slot]);
    this.shapedCount += Number(kind !== BOX) - Number(this.shapeKinds[slot] !== BOX);
    this.shapeKinds[slot] = kind;
  }

  #saveCore(slot: number, shape: Convex): void {
    if (this.#cores.length === 0) this.#cores = new Float64Array(this.ids.length * CORE_STRIDE);
    const cores = this.#cores;
    const at = slot * CORE_STRIDE;
    if (shape.kind === POINT) {
      cores[at] = shape.minX;
      cores[at + 1] = shape.minY;
      cores[at + 2] = shape.minZ;
    } else {
      for (let i = 0; i < RADIUS; i++) cores[at + i] = shape.vertices[i];
    }
    cores[at + RADIUS] = shape.radius;
  }

  #saveOutline(slot: number, { vertices, count }: Convex): void {
    let outline = this.#outlines.get(this.ids[slot]);
    if (outline?.length !== 3 * count) {
      outline = new Float64Array(3 * count);
      this.#outlines.set(this.ids[slot], outline);
    }
    for (let i = 0; i < outline.length; i++) outline[i] = vertices[i];
  }

  /** Shape tests allow for the item's own tolerance, unless it is a box, so the bounding box must too. */
  #padBox(slot: number, shape: Convex): void {
    const { boxes, dimensions } = this;
    const margin = shape.radius + 2 * shape.measure().tolerance;
    for (let axis = 0, min = 2 * dimensions * slot; axis < dimensions; axis++, min++) {
      boxes[min] = Math.max(boxes[min] - margin, -Number.MAX_VALUE);
      boxes[min + dimensions] = Math.min(boxes[min + dimensions] + margin, Number.MAX_VALUE);
    }
  }

  #resize(capacity: number): void {
    this.boxes = resized(this.boxes, capacity * 2 * this.dimensions);
    this.ids = resized(this.ids, capacity);
    this.layers = resized(this.layers, capacity);
    this.shapeKinds = resized(this.shapeKinds, capacity);
    this.#cores = this.shapedCount > 0 ? resized(this.#cores, capacity * CORE_STRIDE) : NO_REALS;
    this.journal = new Int32Array(powerOfTwoFor(Math.max(Math.floor(capacity / BODIES_PER_PATCH), MIN_JOURNAL)));
    this.noteAllEdited();
  }
}
