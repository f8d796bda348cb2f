import { Point } from "../geometry/point.js";
import type { Extent } from "./extent.js";
import type { Probe } from "./probe.js";
import { readVec } from "./read-vec.js";
import { checkIndex, type SpatialQuery } from "./spatial-query.js";
import type { Vec } from "./types.js";
import { View } from "./view.js";

class TranslatedView extends View {
  readonly #offset: Vec;
  readonly #checkedOffset = new Point();

  constructor(index: SpatialQuery, offset: Vec) {
    super(index.dimensions, [index]);
    this.#offset = offset;
    this.#readOffset();
  }

  search(probe: Probe): void {
    probe.searchMoved(this.parts[0], this.#readOffset());
  }

  measure(out: Extent): void {
    this.parts[0].measure(out);
    out.move(this.#readOffset());
  }

  #readOffset(): Point {
    readVec(this.#offset, this.dimensions === 2, this.#checkedOffset, "offset");
    return this.#checkedOffset;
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
