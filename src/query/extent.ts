import { Point } from "../geometry/point.js";
import type { Bounds, Vec3 } from "./types.js";

/** Where a structure's loaded items are and how large they get, both perhaps loosely. In 2D, every z is 0. */
export class Extent {
  readonly min = new Point();
  readonly max = new Point();
  /** No item's bounding box is larger. It tells `wrapAround` how far items can hang over a seam. */
  readonly itemSize = new Point();
  /** The same for the items that are not boxes, whose overhang counts beyond one period. */
  readonly shapeSize = new Point();
  /** Whether any space may answer as unloaded. */
  mayBeUnloaded = false;

  constructor() {
    this.clear();
  }

  get empty(): boolean {
    return this.min.x > this.max.x;
  }

  clear(): void {
    this.min.set(Infinity, Infinity, Infinity);
    this.max.set(-Infinity, -Infinity, -Infinity);
    this.itemSize.set(0, 0, 0);
    this.shapeSize.set(0, 0, 0);
    this.mayBeUnloaded = false;
  }

  include(other: Extent): void {
    const { min } = this;
    min.set(Math.min(min.x, other.min.x), Math.min(min.y, other.min.y), Math.min(min.z, other.min.z));
    raise(this.max, other.max);
    raise(this.itemSize, other.itemSize);
    raise(this.shapeSize, other.shapeSize);
    this.mayBeUnloaded ||= other.mayBeUnloaded;
  }

  move({ x, y, z }: Vec3): void {
    const { min, max } = this;
    min.set(min.x + x, min.y + y, min.z + z);
    max.set(max.x + x, max.y + y, max.z + z);
  }

  toBounds(): Bounds | null {
    if (this.empty) return null;
    const { min, max } = this;
    return { min: { x: min.x, y: min.y, z: min.z }, max: { x: max.x, y: max.y, z: max.z } };
  }
}

function raise(point: Point, to: Point): void {
  point.set(Math.max(point.x, to.x), Math.max(point.y, to.y), Math.max(point.z, to.z));
}
