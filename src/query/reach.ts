import { type Convex, RELATIVE_TOLERANCE } from "../geometry/convex.js";
import { FRUSTUM, NEAREST, type Probe } from "./probe.js";

/** Lets a bound that was rounded up still count as within the limit. */
export const ROUNDING_MARGIN = 1 + 4 * RELATIVE_TOLERANCE;

/**
 * Whether anything in `box` could answer the probe; it errs towards yes. On a path or outwards it also sets
 * `probe.entry`, so that a walk can take the nearer of two boxes first.
 */
export function reaches(probe: Probe, box: Convex): boolean {
  // How far the probe's region must move on each axis to meet the box, and to pass it.
  const lowX = box.minX - probe.maxX;
  const lowY = box.minY - probe.maxY;
  const lowZ = box.minZ - probe.maxZ;
  const highX = box.maxX - probe.minX;
  const highY = box.maxY - probe.minY;
  const highZ = box.maxZ - probe.minZ;
  const { mode } = probe;

  if (mode <= FRUSTUM) {
    probe.entry = 0;
    if (lowX > 0 || lowY > 0 || lowZ > 0 || highX < 0 || highY < 0 || highZ < 0) return false;
    return mode !== FRUSTUM || !probe.planes.excludes(box, probe.offset);
  }
  if (mode === NEAREST) {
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
  const enter = Math.max(0, reachesAt(lowX, highX, x), reachesAt(lowY, highY, y), reachesAt(lowZ, highZ, z));
  const exit = Math.min(probe.limit, passesAt(lowX, highX, x), passesAt(lowY, highY, y), passesAt(lowZ, highZ, z));
  probe.entry = enter / ROUNDING_MARGIN;
  return probe.entry <= exit;
}

function reachesAt(low: number, high: number, speed: number): number {
  return speed === 0 ? 0 : (speed > 0 ? low : high) / speed;
}

function passesAt(low: number, high: number, speed: number): number {
  return speed === 0 ? Infinity : (speed > 0 ? high : low) / speed;
}
