import { BOX, type Convex, POINT, POLYGON, RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import { NO_INTEGERS, NO_REALS, powerOfTwoFor, resized } from "../../internal/arrays.js";
import { SOLID } from "../../query/constants.js";
import type { ItemKind } from "../../query/types.js";
import { copyBox, saveBox } from "./body-boxes.js";
import type { SphereColumns } from "./body-input.js";
import { BoxList } from "./box-list.js";
import { ABSENT, IdTable } from "./id-table.js";

// The core of a sphere or capsule: a vertex, the radius, and a capsule's other vertex.
export const RADIUS = 3;
export const CORE_STRIDE = 7;

/** Shape tests allow for the item's own tolerance, unless it is a box, so the bounding box must too. */
const PADDING = 2 * RELATIVE_TOLERANCE;

const MIN_CAPACITY = 16;
/** Once about one body in this many is edited, sorting them all again beats patching. */
const BODIES_PER_PATCH = 8;
const MIN_JOURNAL = 16;

/** The bodies themselves, packed into slots without gaps. Ids are signed here. */
export class BodyStore extends BoxList {
  /** The numbers of polygons and oriented boxes, by id. */
  readonly #outlines = new Map<number, Float64Array>();
  readonly #oneWays = new Map<number, Point>();
  /** Only the ids that differ from their slots: bodies numbered from 0 need no table. */
  readonly #displaced = new IdTable();

  layers = NO_INTEGERS;
  /** How many bodies are on no layer. While none is, a search without a mask skips a look-up. */
  layerlessCount = 0;

  /** Empty while every body has been a box. */
  cores = NO_REALS;
  /** What `kindOf` has given out, by the blocking side, or without one by the layers. */
  private readonly kinds = new Map<Point | number, Readonly<ItemKind>>();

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
    this.boxCount++;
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
      const side = this.#oneWays.get(id) ?? new Point();
      side.copy(oneWay);
      this.#oneWays.set(id, side);
      this.kinds.delete(side);
    } else if (this.#oneWays.size > 0) {
      this.#oneWays.delete(id);
    }
  }

  kindOf(slot: number): Readonly<ItemKind> {
    const kinds = this.kinds;
    const side = this.oneWayOf(this.ids[slot]);
    const key = side ?? this.layers[slot];
    let kind = kinds.get(key);
    if (kind === undefined) {
      // Kinds that no body has any more must not pile up.
      if (kinds.size > 2 * this.count) kinds.clear();
      kind = Object.freeze({ layers: this.layers[slot] >>> 0, ...(side && { oneWay: Object.freeze({ ...side }) }) });
      kinds.set(key, kind);
    }
    return kind;
  }

  /** The input must have been checked. */
  setBoxes(boxes: Float32Array | Float64Array, ids: ArrayLike<number> | undefined): void {
    const stride = 2 * this.dimensions;
    const count = boxes.length / stride;
    if (count > this.ids.length) this.#resize(Math.max(count, 2 * this.ids.length, MIN_CAPACITY));
    if (ids === undefined && this.idsAreSlots && this.soleKind === BOX && count > this.journal.length) {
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

  /** The input must have been checked. It leaves the same bits as `setShape` would. */
  setSpheres({ x: xs, y: ys, z: zs, radius }: SphereColumns, ids: ArrayLike<number> | undefined): void {
    const { dimensions } = this;
    const count = (ids ?? xs).length;
    const areInPlace = ids === undefined && this.idsAreSlots && this.soleKind === POINT && count <= this.count;
    if (!areInPlace) {
      for (let i = 0; i < count; i++) {
        const slot = this.claim(ids === undefined ? i : ids[i] | 0);
        if (this.shapeKinds[slot] !== POINT) this.#changeShapeKind(slot, POINT);
      }
    }
    const { boxes, cores } = this;
    const isFew = count <= this.journal.length;
    if (!isFew) this.noteAllEdited();
    for (let i = 0; i < count; i++) {
      const row = ids === undefined ? i : ids[i];
      const slot = areInPlace ? i : this.slotOf(row | 0);
      const x = xs[row];
      const y = ys[row];
      const z = dimensions === 2 ? 0 : (zs as ArrayLike<number>)[row];
      const r = typeof radius === "number" ? radius : radius[row];
      const core = slot * CORE_STRIDE;
      cores[core] = x;
      cores[core + 1] = y;
      cores[core + 2] = z;
      cores[core + RADIUS] = r;
      const size = Math.abs(x) + Math.abs(y) + Math.abs(z) + r;
      const margin = r + size * PADDING;
      const min = Math.imul(slot, dimensions) << 1;
      const max = min + dimensions;
      boxes[min] = x - margin;
      boxes[min + 1] = y - margin;
      boxes[max] = x + margin;
      boxes[max + 1] = y + margin;
      if (dimensions === 3) {
        boxes[min + 2] = z - margin;
        boxes[max + 2] = z + margin;
      }
      if (size > Number.MAX_VALUE / 2) this.#keepFinite(slot);
      if (isFew) this.noteEdit(slot);
    }
  }

  /** The last body takes over the slot. Returns whether the store shrank. */
  remove(slot: number): boolean {
    this.#changeShapeKind(slot, BOX);
    this.setKind(slot, SOLID, null);
    this.#unname(slot);
    this.boxCount--;
    const last = --this.count;
    if (slot !== last) {
      this.#unname(last);
      this.#name(slot, this.ids[last]);
      this.layers[slot] = this.layers[last];
      this.shapeKinds[slot] = this.shapeKinds[last];
      copyBox(this.boxes, last, this.boxes, slot, 2 * this.dimensions);
      this.cores.copyWithin(slot * CORE_STRIDE, last * CORE_STRIDE, (last + 1) * CORE_STRIDE);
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
      const cores = this.cores;
      const at = slot * CORE_STRIDE;
      const vertices = out.reset(kind, kind === POINT ? 1 : 2);
      out.minX = out.maxX = vertices[0] = cores[at];
      out.minY = out.maxY = vertices[1] = cores[at + 1];
      out.minZ = out.maxZ = vertices[2] = cores[at + 2];
      if (kind !== POINT) {
        for (let i = 3; i < 6; i++) vertices[i] = cores[at + i + 1];
        out.fitBounds();
      }
      out.radius = cores[at + RADIUS];
    }
  }

  oneWayOf(id: number): Point | null {
    return this.#oneWays.size === 0 ? null : (this.#oneWays.get(id) ?? null);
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
    this.boxCount += +(kind === BOX) - +(this.shapeKinds[slot] === BOX);
    this.sphereCount += +(kind === POINT) - +(this.shapeKinds[slot] === POINT);
    this.shapeKinds[slot] = kind;
    if (kind !== BOX && this.cores.length === 0) this.cores = new Float64Array(this.ids.length * CORE_STRIDE);
  }

  #saveCore(slot: number, shape: Convex): void {
    const cores = this.cores;
    const at = slot * CORE_STRIDE;
    if (shape.kind === POINT) {
      cores[at] = shape.minX;
      cores[at + 1] = shape.minY;
      cores[at + 2] = shape.minZ;
    } else {
      for (let i = 0; i < 6; i++) cores[at + i + +(i >= RADIUS)] = shape.vertices[i];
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

  #padBox(slot: number, { minX, minY, minZ, maxX, maxY, maxZ, radius }: Convex): void {
    const { boxes, dimensions } = this;
    const size = Math.max(-minX, maxX) + Math.max(-minY, maxY) + Math.max(-minZ, maxZ) + radius;
    const margin = radius + size * PADDING;
    for (let axis = 0, min = 2 * dimensions * slot; axis < dimensions; axis++, min++) {
      boxes[min] -= margin;
      boxes[min + dimensions] += margin;
    }
    if (size > Number.MAX_VALUE / 2) this.#keepFinite(slot);
  }

  #keepFinite(slot: number): void {
    const { boxes } = this;
    const stride = 2 * this.dimensions;
    for (let at = slot * stride; at < (slot + 1) * stride; at++) {
      boxes[at] = Math.min(Math.max(boxes[at], -Number.MAX_VALUE), Number.MAX_VALUE);
    }
  }

  #resize(capacity: number): void {
    this.boxes = resized(this.boxes, capacity * 2 * this.dimensions);
    this.ids = resized(this.ids, capacity);
    this.layers = resized(this.layers, capacity);
    this.shapeKinds = resized(this.shapeKinds, capacity);
    this.cores = this.boxCount < this.count ? resized(this.cores, capacity * CORE_STRIDE) : NO_REALS;
    this.journal = new Int32Array(powerOfTwoFor(Math.max(Math.floor(capacity / BODIES_PER_PATCH), MIN_JOURNAL)));
    this.noteAllEdited();
  }
}
