import { Convex } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import { Thing } from "./thing.js";

const box = /* @__PURE__ */ new Convex();
const middle = /* @__PURE__ */ new Point();

/** The things that were near a mover at one time. */
export class Survey {
  /** It serves for any position in this box. */
  readonly range = new Convex();
  /** In sizes: how far the range went beyond the mover. */
  room = 0;
  /** The layers that it covers. */
  mask = 0;
  /** The first `count` count, in the order of `precedes`. */
  readonly things: Thing[] = [];
  count = 0;
  /** The one that the mover rides, or -1. */
  ground = -1;

  clear(): void {
    for (let i = 0; i < this.count; i++) this.things[i].release();
    this.count = 0;
    this.ground = -1;
  }

  /** A thing to fill. */
  add(): Thing {
    if (this.count === this.things.length) this.things.push(new Thing());
    return this.things[this.count++];
  }

  /** An insertion sort, since there are few and a rollback must not depend on the order of an index. */
  sort(): void {
    const { things } = this;
    for (let i = 1; i < this.count; i++) {
      const thing = things[i];
      let at = i;
      for (; at > 0 && thing.precedes(things[at - 1]); at--) things[at] = things[at - 1];
      things[at] = thing;
    }
  }

  copy(other: Survey): void {
    this.clear();
    this.range.copyBounds(other.range);
    this.room = other.room;
    this.mask = other.mask;
    for (let i = 0; i < other.count; i++) this.add().copy(other.things[i]);
    this.ground = other.ground;
  }

  /** The index of a thing from another survey, or -1. */
  find(thing: Thing): number {
    const { things } = this;
    let found = -1;
    for (let i = 0; i < this.count; i++) {
      if (!things[i].is(thing)) continue;
      if (found >= 0) {
        thing.shape.center(middle);
        thing.pose.mapPoint(middle, middle);
      }
      if (found < 0 || this.isNearer(i, found, middle)) found = i;
    }
    return found;
  }

  /** Tells the images of one thing apart. */
  isNearer(a: number, b: number, point: Point): boolean {
    let lead = 0;
    for (let i = 0; i < 2; i++) {
      const { pose, shape } = this.things[i === 0 ? a : b];
      pose.mapBounds(shape, box);
      const x = Math.max(box.minX - point.x, point.x - box.maxX, 0);
      const y = Math.max(box.minY - point.y, point.y - box.maxY, 0);
      const z = Math.max(box.minZ - point.z, point.z - box.maxZ, 0);
      lead = x + y + z - lead;
    }
    return lead > 0;
  }
}
