import { Convex, RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { Extent } from "../extent.js";
import type { SpatialQuery } from "../spatial-query.js";
import { acquireProbe, releaseProbe } from "./probe-pool.js";
import { prepare } from "./run.js";
import { OVERLAP, REGION } from "./search.js";

/** Bounds past this stand in for infinity, as `Number.MAX_VALUE` does. */
const ENDLESS = 1e150;

/**
 * Lends `visit` each convex piece of each loaded item, where the views show it, with its `tolerance` set.
 * @throws `RangeError`, which calls it `name`, if `index` is endless.
 */
export function forEachItem(index: SpatialQuery, name: string, visit: (item: Convex) => void): void {
  const extent = new Extent();
  index.measure(extent);
  if (extent.empty) return;
  const shown = new Convex();
  shown.setCorners(extent.min, extent.max);
  // Items on the very bounds must not merely touch the query.
  shown.tolerance = shown.measure().tolerance / RELATIVE_TOLERANCE || 1;
  if (!(shown.tolerance < ENDLESS)) throw new RangeError(`${name} is endless: it wraps, or its bounds are infinite.`);
  shown.growByTolerance();
  if (index.dimensions === 2) shown.minZ = shown.maxZ = 0;
  const probe = acquireProbe();
  index.hold(1);
  try {
    prepare(index, probe, REGION, OVERLAP, undefined);
    probe.callerShape.copyBounds(shown);
    // No item is listed, and with a filter none is reported without its shape.
    probe.filter = (): boolean => false;
    probe.onItem = (item): void => {
      const { x, y, z } = probe.offset;
      shown.setMoved(item, probe.offset);
      shown.tolerance = Math.max(shown.measure().tolerance, RELATIVE_TOLERANCE * Math.max(x, y, z, -x, -y, -z));
      visit(shown);
    };
    probe.start(index);
  } finally {
    probe.onItem = null;
    index.hold(-1);
    releaseProbe(probe);
  }
}
