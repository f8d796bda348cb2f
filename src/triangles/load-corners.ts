import { LITTLE_ENDIAN } from "../internal/arrays.js";
import { batch } from "./batch.js";
import { TRIANGLE_STRIDE } from "./corners.js";

/** A view of `Corners`. */
export interface CornerSource {
  readonly cornerView: DataView;
  readonly hasDoubles: boolean;
}

/**
 * Fills `batch.corners` for the first `count` of `batch.triangles`. The tests then see one kind of array, and with
 * no inner loop, the cache misses of several triangles overlap.
 */
export function loadCorners({ cornerView, hasDoubles }: CornerSource, count: number): void {
  if (hasDoubles) loadDoubles(cornerView, count);
  else loadFloats(cornerView, count);
}

function loadFloats(view: DataView, count: number): void {
  const { triangles, corners } = batch;
  for (let place = 0, to = 0; place < count; place++, to += TRIANGLE_STRIDE) {
    const from = triangles[place] * TRIANGLE_STRIDE * 4;
    corners[to] = view.getFloat32(from, LITTLE_ENDIAN);
    corners[to + 1] = view.getFloat32(from + 4, LITTLE_ENDIAN);
    corners[to + 2] = view.getFloat32(from + 8, LITTLE_ENDIAN);
    corners[to + 3] = view.getFloat32(from + 12, LITTLE_ENDIAN);
    corners[to + 4] = view.getFloat32(from + 16, LITTLE_ENDIAN);
    corners[to + 5] = view.getFloat32(from + 20, LITTLE_ENDIAN);
    corners[to + 6] = view.getFloat32(from + 24, LITTLE_ENDIAN);
    corners[to + 7] = view.getFloat32(from + 28, LITTLE_ENDIAN);
    corners[to + 8] = view.getFloat32(from + 32, LITTLE_ENDIAN);
  }
}

function loadDoubles(view: DataView, count: number): void {
  const { triangles, corners } = batch;
  for (let place = 0, to = 0; place < count; place++, to += TRIANGLE_STRIDE) {
    const from = triangles[place] * TRIANGLE_STRIDE * 8;
    corners[to] = view.getFloat64(from, LITTLE_ENDIAN);
    corners[to + 1] = view.getFloat64(from + 8, LITTLE_ENDIAN);
    corners[to + 2] = view.getFloat64(from + 16, LITTLE_ENDIAN);
    corners[to + 3] = view.getFloat64(from + 24, LITTLE_ENDIAN);
    corners[to + 4] = view.getFloat64(from + 32, LITTLE_ENDIAN);
    corners[to + 5] = view.getFloat64(from + 40, LITTLE_ENDIAN);
    corners[to + 6] = view.getFloat64(from + 48, LITTLE_ENDIAN);
    corners[to + 7] = view.getFloat64(from + 56, LITTLE_ENDIAN);
    corners[to + 8] = view.getFloat64(from + 64, LITTLE_ENDIAN);
  }
}
