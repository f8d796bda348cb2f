import type { Convex } from "../../geometry/convex.js";
import type { Probe } from "./probe.js";
import type { Search } from "./search.js";
import { FRUSTUM, OUTWARDS, REGION, ROUNDING_MARGIN } from "./search.js";

/** `Search.reaches`. On a path it is the slab test of Kay and Kajiya, with the box grown by the region. */
export function reaches(probe: Probe, box: Convex): boolean {
  // How far the probe's region must move on each axis to meet the box, and to pass it.
  const lowX = box.minX - probe.maxX;
  const lowY = box.minY - probe.maxY;
  const lowZ = box.minZ - probe.maxZ;
  const highX = box.maxX - probe.minX;
  const highY = box.maxY - probe.minY;
  const highZ = box.maxZ - probe.minZ;
  const { walk } = probe;

  if (walk === REGION) {
    probe.entry = 0;
    if (lowX > 0 || lowY > 0 || lowZ > 0 || highX < 0 || highY < 0 || highZ < 0) return false;
    return probe.mode !== FRUSTUM || !probe.planes.excludes(box, probe.offset);
  }
  if (walk === OUTWARDS) {
    const x = Math.max(lowX, -highX, 0);
    const y = Math.max(lowY, -highY, 0);
    const z = Math.max(lowZ, -highZ, 0);
    probe.entry = Math.sqrt(x * x + y * y + z * z) / ROUNDING_MARGIN;
    return probe.entry <= probe.limit;
  }

  const { x, y, z } = probe.direction;
  if (x === 0 && (lowX > 0 || highX < 0)) return false;
  if (y === 0 && (lowY > 0 || highY < 0)) return false;
  if (z === 0 && (lowZ > 0 || highZ < 0)) return false;
  // Written out, since V8 would allocate for each call that it does not inline.
  let enter = 0;
  let exit = probe.limit;
  if (x !== 0) {
    enter = Math.max(enter, (x > 0 ? lowX : highX) / x);
    exit = Math.min(exit, (x > 0 ? highX : lowX) / x);
  }
  if (y !== 0) {
    enter = Math.max(enter, (y > 0 ? lowY : highY) / y);
    exit = Math.min(exit, (y > 0 ? highY : lowY) / y);
  }
  if (z !== 0) {
    enter = Math.max(enter, (z > 0 ? lowZ : highZ) / z);
    exit = Math.min(exit, (z > 0 ? highZ : lowZ) / z);
  }
  probe.entry = enter / ROUNDING_MARGIN;
  return probe.entry <= exit;
}

/** Writes a box around all that the search may still reach. It may be infinite. */
export function fitReach(search: Search, out: Convex): void {
  out.copyBounds(search);
  if (search.walk === REGION) return;
  const reach = search.limit * ROUNDING_MARGIN;
  const { x, y, z } = search.direction;
  const outwards = search.walk === OUTWARDS;
  // The far end of a path has a tolerance of its own, on every axis.
  const slack = reach === Infinity ? 0 : (reach - search.limit) * search.stepLength;
  out.minX += (outwards ? -reach : x < 0 ? reach * x : 0) - slack;
  out.minY += (outwards ? -reach : y < 0 ? reach * y : 0) - slack;
  out.minZ += (outwards ? -reach : z < 0 ? reach * z : 0) - slack;
  out.maxX += (outwards ? reach : x > 0 ? reach * x : 0) + slack;
  out.maxY += (outwards ? reach : y > 0 ? reach * y : 0) + slack;
  out.maxZ += (outwards ? reach : z > 0 ? reach * z : 0) + slack;
}
