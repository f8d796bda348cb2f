import { Convex } from "../geometry/convex.js";
import { Point } from "../geometry/point.js";
import type { Capable } from "../query/capabilities.js";
import type { Extent } from "../query/extent.js";
import type { View } from "../query/views/view.js";
import { NONE } from "./box-tree.js";

/** Counts the edits of everything that has been a part. While it stands still, only volatile parts can have changed. */
export const clock = { edits: 0 };

/** A structure or view that has instances, and what was last seen of it. */
export class Part {
  readonly index: Capable;
  /** The slot of one of its instances, from which the others are linked. */
  first = NONE;
  /** Its place in its owner's list. */
  place = 0;

  /** Around its loaded items. Empty if it has none. */
  readonly box = new Convex();
  /** No item is larger. */
  readonly itemSize = new Point();
  mayBeUnloaded = false;
  /** No box holds all that can answer in it. */
  isUnbounded = false;
  /** It holds triangles alone, and none that repeat, so it can be stretched. */
  isMesh = true;
  /** It can change without moving the clock. */
  isVolatile = false;

  constructor(index: Capable, extent: Extent) {
    this.index = index;
    this.update(extent);
  }

  get isEmpty(): boolean {
    return this.box.minX > this.box.maxX;
  }

  /** Returns whether anything has changed. `extent` is scratch. */
  update(extent: Extent): boolean {
    const { box, itemSize, isMesh, mayBeUnloaded } = this;
    this.index.measure(extent);
    const { min, max, itemSize: size } = extent;
    const isSame =
      box.minX === min.x &&
      box.minY === min.y &&
      box.minZ === min.z &&
      box.maxX === max.x &&
      box.maxY === max.y &&
      box.maxZ === max.z &&
      itemSize.x === size.x &&
      itemSize.y === size.y &&
      itemSize.z === size.z;
    box.setCorners(min, max);
    itemSize.copy(size);
    this.mayBeUnloaded = this.isVolatile = extent.mayBeUnloaded;
    this.isUnbounded = this.mayBeUnloaded || (!this.isEmpty && box.measure().tolerance === Infinity);
    this.isMesh = !this.isUnbounded;
    this.#watch(this.index);
    return !isSame || isMesh !== this.isMesh || mayBeUnloaded !== this.mayBeUnloaded;
  }

  #watch(index: Capable): void {
    index.clock ??= clock;
    // The package's other build has a clock of its own.
    this.isVolatile ||= index.isVolatile === true || index.clock !== clock;
    const { parts } = index as View;
    if (parts === undefined) this.isMesh &&= index.isMesh === true;
    else for (let i = 0; i < parts.length; i++) this.#watch(parts[i]);
  }
}
