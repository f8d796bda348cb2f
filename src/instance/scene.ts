import { Convex, RELATIVE_TOLERANCE } from "../geometry/convex.js";
import { Extent } from "../query/extent.js";
import { TurnedPose } from "../query/search/relay.js";
import type { SpatialQuery } from "../query/spatial-query.js";
import { BoxTree, NONE, ROOT } from "./box-tree.js";
import { clock, type Part } from "./part.js";
import { Slots } from "./slots.js";

/** The tolerances by which a leaf's box is grown: more than any test in the part allows. */
const MARGIN = 8;

// Nothing that fills these calls out before it is done with them.
const pose = /* @__PURE__ */ new TurnedPose();
const box = /* @__PURE__ */ new Convex();

/** Instances and their parts, under a tree of boxes that follows both. */
export class Scene {
  readonly slots = new Slots();
  readonly tree = new BoxTree();
  /** Each part, once. */
  readonly indexes: SpatialQuery[] = [];
  /** The parts that can be edited. */
  readonly editable: Part[] = [];
  /** The parts whose instances are not in the tree, and meet every query. */
  readonly unbounded: Part[] = [];
  /** Scratch for measuring a part, which may hold a scene of its own. */
  readonly extent = new Extent();

  readonly #parts = new Map<SpatialQuery, Part>();
  readonly #flat: boolean;
  /** No item has been larger on any axis. */
  #itemSize = 0;
  #capacity = 0;
  #seenEdits = -1;
  #hasVolatile = false;

  constructor(flat: boolean) {
    this.#flat = flat;
  }

  /** Undefined if it has no instance. */
  partFor(index: SpatialQuery): Part | undefined {
    return this.#parts.get(index);
  }

  /** Returns the slot. */
  set(id: number, part: Part, given: TurnedPose): number {
    const { slots } = this;
    const slot = slots.byId.get(id) ?? slots.add(id);
    if (slots.capacity > this.#capacity) {
      this.#capacity = slots.capacity;
      this.tree.reserve(slots.capacity);
    }
    if (slots.parts[slot] !== part) {
      this.#leavePart(slot);
      if (part.first === NONE) this.#addPart(part);
      slots.join(slot, part);
    }
    slots.storePose(slot, given);
    this.#fit(slot, part, given);
    return slot;
  }

  delete(slot: number): void {
    this.tree.delete(slot);
    this.#leavePart(slot);
    this.slots.delete(slot);
  }

  /** Catches up with the parts. */
  refresh(): void {
    const { editable } = this;
    const { edits } = clock;
    const isEdited = edits !== this.#seenEdits;
    if (!(isEdited || this.#hasVolatile)) return;
    let hasVolatile = false;
    for (let i = 0; i < editable.length; i++) {
      const part = editable[i];
      if (isEdited || part.isVolatile) this.update(part);
      hasVolatile ||= part.isVolatile;
    }
    this.#hasVolatile = hasVolatile;
    this.#seenEdits = edits;
  }

  update(part: Part): void {
    if (!part.update(this.extent)) return;
    setMember(this.unbounded, part, part.isUnbounded);
    for (let slot = part.first; slot !== NONE; slot = this.slots.nextOf(slot)) {
      this.slots.loadPose(slot, pose);
      this.#fit(slot, part, pose);
    }
  }

  measure(out: Extent): void {
    const { slots, tree, unbounded } = this;
    out.clear();
    if (tree.size > 0) {
      box.loadBox(tree.boxes, ROOT, 3);
      this.#include(out);
    }
    for (let i = 0; i < unbounded.length; i++) {
      const part = unbounded[i];
      out.mayBeUnloaded ||= part.mayBeUnloaded;
      for (let slot = part.first; slot !== NONE && !part.isEmpty; slot = slots.nextOf(slot)) {
        slots.loadPose(slot, pose);
        pose.mapBounds(part.box, box);
        this.#include(out);
      }
    }
    const size = this.#itemSize;
    out.itemSize.x = out.itemSize.y = size;
    out.itemSize.z = this.#flat ? 0 : size;
    out.shapeSize.copy(out.itemSize);
  }

  #include({ min, max }: Extent): void {
    min.x = Math.min(min.x, box.minX);
    min.y = Math.min(min.y, box.minY);
    min.z = this.#flat ? 0 : Math.min(min.z, box.minZ);
    max.x = Math.max(max.x, box.maxX);
    max.y = Math.max(max.y, box.maxY);
    max.z = this.#flat ? 0 : Math.max(max.z, box.maxZ);
  }

  #fit(slot: number, part: Part, given: TurnedPose): void {
    const { itemSize } = part;
    this.#itemSize = Math.max(this.#itemSize, given.scale * Math.sqrt(itemSize.dot(itemSize)));
    if (part.isEmpty || part.isUnbounded) {
      this.tree.delete(slot);
      return;
    }
    const { x, y, z } = given.after;
    given.mapBounds(part.box, box);
    const own = RELATIVE_TOLERANCE * (Math.abs(x) + Math.abs(y) + Math.abs(z));
    box.tolerance = MARGIN * (own + given.scale * part.box.tolerance);
    box.growByTolerance();
    this.tree.set(slot, box);
  }

  #addPart(part: Part): void {
    part.place = this.indexes.push(part.index) - 1;
    this.#parts.set(part.index, part);
    if (part.index.isConstant !== true) this.editable.push(part);
    if (part.isUnbounded) this.unbounded.push(part);
    this.#hasVolatile ||= part.isVolatile;
  }

  #leavePart(slot: number): void {
    const { indexes } = this;
    const part = this.slots.parts[slot];
    if (part === null) return;
    this.slots.leave(slot, part);
    if (part.first !== NONE) return;
    const last = indexes.pop() as SpatialQuery;
    if (last !== part.index) indexes[part.place] = last;
    (this.#parts.get(last) as Part).place = part.place;
    this.#parts.delete(part.index);
    setMember(this.editable, part, false);
    setMember(this.unbounded, part, false);
  }
}

function setMember(parts: Part[], part: Part, isMember: boolean): void {
  const place = parts.indexOf(part);
  if (isMember && place < 0) parts.push(part);
  if (!isMember && place >= 0) parts.splice(place, 1);
}
