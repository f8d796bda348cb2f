import { Point } from "../geometry/point.js";
import { about, checkMask, checkObject, isId, readDimensions, readId } from "../internal/checks.js";
import { Pool } from "../internal/pool.js";
import type { Extent } from "../query/extent.js";
import { copyVec, createVec3, readVec } from "../query/input/read-vec.js";
import type { Frames } from "../query/search/frames.js";
import { descendTurned, TurnedPose } from "../query/search/relay.js";
import { SpatialQuery } from "../query/spatial-query.js";
import type { Vec, Vec3 } from "../query/types.js";
import { checkPart } from "../query/views/view.js";
import { NONE } from "./box-tree.js";
import { Part } from "./part.js";
import { type Pose, readPose, unstretch } from "./read-pose.js";
import { Scene } from "./scene.js";
import { TreeWalk } from "./tree-walk.js";

const stored = /* @__PURE__ */ new TurnedPose();
const given = /* @__PURE__ */ new TurnedPose();
const inverse = /* @__PURE__ */ new TurnedPose();
const place = /* @__PURE__ */ new Point();

const walks = /* @__PURE__ */ new Pool(() => new TreeWalk());
const nesting = { depth: 0 };

/**
 * Many placed copies of structures or views, under an index. A part is shared, never copied, and its edits show at once.
 * Triangles take any invertible pose. Other parts take a uniform scale, mirrored or not; more is a `RangeError`.
 * Points, normals and distances are the caller's. Ties go to the lower instance.
 */
export class Instances extends SpatialQuery {
  /** @hidden */
  declare protected readonly useDefineStructure: never;
  #scene: Scene;
  #searches = 0;

  /**
   * No instances yet, in 2 or 3 `dimensions`, which every part must have too.
   * @throws `RangeError` or `TypeError` unless `dimensions` is 2 or 3.
   */
  constructor(options: { dimensions: 2 | 3 }) {
    super(readDimensions(options));
    this.#scene = new Scene(this.dimensions === 2);
  }

  /** The number of instances. */
  get size(): number {
    return this.#scene.slots.byId.size;
  }

  /**
   * Adds or moves one. The pose is copied. `layers`, if given, stands in for those of its items. A `kind` replaces the
   * old one; without it an instance keeps the one it had.
   * @throws `RangeError` or `TypeError`, which names the instance, for a bad id, part, pose or kind.
   */
  set(id: number, part: SpatialQuery, pose: Pose, kind?: { layers?: number }): void {
    this.checkEditable();
    const key = readId(id);
    const scene = this.#scene;
    let known = scene.partFor(part);
    let layers: number | undefined;
    try {
      if (known === undefined) {
        checkPart("part", part, this);
        known = new Part(part, scene.extent);
      }
      if (kind !== undefined) checkObject("kind", kind);
      if (kind?.layers !== undefined) layers = checkMask("kind.layers", kind.layers);
      readPose(pose, this.dimensions === 2, given, inverse);
      if (given.leastScale !== given.scale) {
        if (known.index.isConstant !== true) scene.update(known);
        if (!(known.isMesh || unstretch(given))) throw stretched();
      }
    } catch (error) {
      throw about(`Instance ${id}`, error);
    }
    const slot = scene.set(key, known, given);
    if (kind !== undefined) scene.slots.setLayers(slot, layers);
  }

  /** Whether there is an instance with this id. */
  has(id: number): boolean {
    return isId(id) && this.#scene.slots.byId.has(id | 0);
  }

  /** Returns whether it was there. */
  delete(id: number): boolean {
    this.checkEditable();
    if (!this.has(id)) return false;
    if (this.size === 1) this.clear();
    else this.#scene.delete(this.#slotOf(id));
    return true;
  }

  /** Deletes every instance, and gives their memory back. */
  clear(): void {
    this.checkEditable();
    this.#scene = new Scene(this.dimensions === 2);
  }

  /**
   * A point in the coordinates of the instance's part.
   * @throws `RangeError` or `TypeError` if there is no such instance, or `point` is not finite.
   */
  toLocal(id: number, point: Vec, out: Vec3 = createVec3()): Vec3 {
    this.#scene.slots.loadPose(this.#slotOf(id), stored);
    inverse.invert(stored);
    return this.#map(inverse, point, out);
  }

  /** The reverse of `toLocal`, with the same errors. */
  toWorld(id: number, point: Vec, out: Vec3 = createVec3()): Vec3 {
    this.#scene.slots.loadPose(this.#slotOf(id), stored);
    return this.#map(stored, point, out);
  }

  /** @internal */
  get parts(): SpatialQuery[] {
    return this.#scene.indexes;
  }

  /** @internal */
  override hold(change: 1 | -1): void {
    super.hold(change);
    const { editable } = this.#scene;
    for (let i = 0; i < editable.length; i++) editable[i].index.hold(change);
  }

  /** @internal */
  override checkEditable(): void {
    super.checkEditable();
    if (this.#searches > 0) throw new Error("Instances cannot be edited while a query is in them; edit them after it.");
  }

  /** @internal */
  search(frames: Frames): void {
    const scene = this.#scene;
    if (this.#searches === 0) scene.refresh();
    const { slots, tree, unbounded } = scene;
    const walk = walks.at(nesting.depth++);
    this.#searches++;
    try {
      walk.begin(tree);
      for (let slot = walk.next(tree, frames); slot !== NONE; slot = walk.next(tree, frames)) this.#visit(frames, slot);
      for (let i = 0; i < unbounded.length; i++) {
        for (let slot = unbounded[i].first; slot !== NONE; slot = slots.nextOf(slot)) this.#visit(frames, slot);
      }
    } finally {
      this.#searches--;
      nesting.depth--;
    }
  }

  /** @internal */
  searchInstance(frames: Frames, id: number): void {
    if (this.has(id)) this.#visit(frames, this.#slotOf(id));
  }

  /** @internal */
  measure(out: Extent): void {
    if (this.#searches === 0) this.#scene.refresh();
    this.#scene.measure(out);
  }

  #visit(frames: Frames, slot: number): void {
    const { slots } = this.#scene;
    const part = slots.parts[slot] as Part;
    const mask = slots.maskFor(slot, frames.mask);
    if (mask === 0 && !part.mayBeUnloaded) return;
    const id = slots.idOf(slot);
    slots.loadPose(slot, stored);
    // A view may have gained other items since the pose was set.
    if (!(part.isMesh || unstretch(stored))) throw about(`Instance ${id}`, stretched());
    stored.isBounded = !part.isUnbounded;
    frames.instance = id;
    descendTurned(frames, part.index, stored, id, mask);
    frames.instance = -1;
  }

  #slotOf(id: number): number {
    const slot = this.#scene.slots.byId.get(readId(id));
    if (slot === undefined) throw new RangeError(`id must be that of an instance, but there is no instance ${id}.`);
    return slot;
  }

  #map(mapping: TurnedPose, point: Vec, out: Vec3): Vec3 {
    readVec(point, this.dimensions === 2, place, "point");
    checkObject("out", out, "{ x, y, z }");
    mapping.mapPoint(place, place);
    copyVec(place, out);
    return out;
  }
}

function stretched(): RangeError {
  return new RangeError("pose stretches or shears a part that is not just triangles; give it a uniform scale.");
}
