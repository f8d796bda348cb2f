import type { Convex } from "../../geometry/convex.js";
import type { Probe } from "./probe.js";

/** Whether the filter, if there is one, keeps an item of the structure that the probe is in. */
export function passesFilter(probe: Probe, id: number, cellX: number, cellY: number, cellZ: number): boolean {
  const { filter, match } = probe;
  if (filter === undefined) return true;
  const { cell, offset } = match;
  match.source = probe.source;
  match.id = id;
  cell.x = cellX;
  cell.y = cellY;
  cell.z = cellZ;
  offset.x = probe.offset.x;
  offset.y = probe.offset.y;
  offset.z = probe.offset.z;
  match.segment = probe.segment;
  match.instance = probe.instance;
  return Boolean(filter(match));
}

/**
 * The cells next to the clip stay out; a flat item on either edge, such as a floor, is in. The axes are written out:
 * V8 inlines only some of three calls here, and allocates for the rest.
 */
export function reachesIntoClip({ clipMin, clipMax, offset, tolerance, flat }: Probe, item: Convex): boolean {
  const { minX, minY, minZ, maxX, maxY, maxZ, radius } = item;
  const slack = Math.max(tolerance, item.measure().tolerance);
  const lowX = clipMin.x - offset.x;
  const lowY = clipMin.y - offset.y;
  const lowZ = clipMin.z - offset.z;
  const highX = clipMax.x - offset.x;
  const highY = clipMax.y - offset.y;
  const highZ = clipMax.z - offset.z;
  return (
    (maxX + radius > lowX + slack || minX - radius >= lowX - slack) &&
    (minX - radius < highX - slack || maxX + radius <= highX + slack) &&
    (maxY + radius > lowY + slack || minY - radius >= lowY - slack) &&
    (minY - radius < highY - slack || maxY + radius <= highY + slack) &&
    (flat || maxZ + radius > lowZ + slack || minZ - radius >= lowZ - slack) &&
    (flat || minZ - radius < highZ - slack || maxZ + radius <= highZ + slack)
  );
}
