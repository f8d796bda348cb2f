import { Point } from "../../geometry/point.js";
import type { Extent } from "../extent.js";
import { readVec } from "../input/read-vec.js";
import { descend, type Frames } from "../search/frames.js";
import { checkIndex, type SpatialQuery } from "../spatial-query.js";
import type { Vec } from "../types.js";
import { View } from "./view.js";

class TranslatedView extends View {
  readonly isVolatile = true;
  readonly #offset: Vec;
  readonly #pose = { position: new Point() };

  constructor(index: SpatialQuery, offset: Vec) {
    super(index.dimensions, [index]);
    this.#offset = offset;
    this.#readOffset();
  }

  search(frames: Frames): void {
    this.#readOffset();
    descend(frames, this.parts[0], this.#pose, 0);
  }

  measure(out: Extent): void {
    this.parts[0].measure(out);
    out.move(this.#readOffset());
  }

  #readOffset(): Point {
    const { position } = this.#pose;
    readVec(this.#offset, this.dimensions === 2, position, "offset");
    return position;
  }
}

/**
 * `index` moved by `offset`. The view keeps `offset` and reads it at each query, so changing it moves the view.
 * @throws `RangeError` or `TypeError`, here or in a query, if `offset` is not finite.
 */
export function translate(index: SpatialQuery, offset: Vec): SpatialQuery {
  checkIndex("index", index);
  return new TranslatedView(index, offset);
}
