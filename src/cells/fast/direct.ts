// A ray or a short sweep through voxels can take less time than setting up a search. So a store that is asked
// directly, without a filter, first tries to answer from the caller's own objects. Wherever the input is unusual or
// bad, or the answer hangs on the tolerance, it gives `undefined` and leaves the query to the search. Any answer is
// the search's, to the last bit.

import { isMask } from "../../internal/checks.js";
import { checkHit, createHit } from "../../query/results/hit.js";
import { queries } from "../../query/search/depth.js";
import type { SpatialQuery } from "../../query/spatial-query.js";
import type { Hit, QueryOptions } from "../../query/types.js";

/** The query's mask, or 0 if it takes a search. */
export function directMask(options: QueryOptions | undefined, out: Hit | undefined): number {
  // From inside a filter, `out` may be in use, which the search checks.
  if (queries.underWay > 0) return 0;
  if (out !== undefined) checkHit(out);
  if (options === undefined) return -1;
  if (typeof options !== "object" || options === null) return 0;
  const { mask = -1, filter, unloaded } = options;
  const isKnown = unloaded === undefined || unloaded === "solid" || unloaded === "empty";
  return filter === undefined && isKnown && isMask(mask) ? mask | 0 : 0;
}

/** Begins a hit on a face of a voxel. Its `distance`, `t`, `point` and `normal` are left to write. */
export function hitOn(source: SpatialQuery, value: number, x: number, y: number, z: number, out = createHit()): Hit {
  const { cell, offset } = out;
  out.source = source;
  out.id = value;
  cell.x = x;
  cell.y = y;
  cell.z = z;
  offset.x = 0;
  offset.y = 0;
  offset.z = 0;
  out.segment = -1;
  out.inside = false;
  out.depth = 0;
  out.unloaded = false;
  return out;
}
