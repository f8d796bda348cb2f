import { Pool } from "../internal/pool.js";
import type { Extent } from "../query/extent.js";
import type { Frames } from "../query/search/frames.js";
import { checkIndex, type SpatialQuery } from "../query/spatial-query.js";
import { View } from "../query/views/view.js";
import { ImageWalk } from "./image-walk.js";
import { checkWrapBounds, type WrapBounds } from "./wrap-bounds.js";

class WrappedView extends View {
  readonly #bounds: WrapBounds;
  readonly #walks: Pool<ImageWalk>;

  constructor(index: SpatialQuery, bounds: WrapBounds) {
    super(index.dimensions, [index]);
    this.#bounds = bounds;
    this.#walks = new Pool(() => new ImageWalk(index, bounds));
  }

  search(frames: Frames): void {
    this.#walks.at(frames.depth).search(frames);
  }

  measure(out: Extent): void {
    this.parts[0].measure(out);
    if (out.empty) return;
    const { x, y, z } = this.#bounds.period;
    const { min, max } = out;
    min.set(x > 0 ? -Infinity : min.x, y > 0 ? -Infinity : min.y, z > 0 ? -Infinity : min.z);
    max.set(x > 0 ? Infinity : max.x, y > 0 ? Infinity : max.y, z > 0 ? Infinity : max.z);
  }
}

/**
 * `index` repeated for ever. Items that reach into the bounds repeat, and others are not seen. Lists give each item
 * once, at its nearest matching image. A ray without a `maxDistance` goes on for 64 periods.
 * @throws `TypeError` if the dimensions differ. A query that spans more than 64 periods is a `RangeError`.
 */
export function wrapAround(index: SpatialQuery, bounds: WrapBounds): SpatialQuery {
  checkIndex("index", index);
  checkWrapBounds("bounds", bounds, index.dimensions);
  return new WrappedView(index, bounds);
}
