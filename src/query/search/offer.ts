import type { Convex } from "../../geometry/convex.js";
import { containsPoint, findNearest, overlaps } from "../../geometry/overlap.js";
import { raycastSolid } from "../../geometry/ray.js";
import { sweepAgainst } from "../../geometry/sweep.js";
import { keepHit } from "../results/collector.js";
import type { Probe } from "./probe.js";
import { AT_POINT, FRUSTUM, NEAREST, OVERLAP, REGION, SWEEP } from "./search.js";

/** The largest cosine between a slanted `oneWay` and a side that is square to it but for rounding. */
const SQUARE = 1e-9;

/** Whether the item answers the query. On a path or outwards, it fills `probe.contact`. */
export function answers(probe: Probe, item: Convex): boolean {
  switch (probe.mode) {
    case AT_POINT:
      return containsPoint(probe, item);
    case OVERLAP:
      return overlaps(probe, item);
    case FRUSTUM:
      return isInRegion(probe, item) && !probe.planes.excludes(item, probe.offset);
    case NEAREST:
      return findNearest(probe, item, probe.contact);
    case SWEEP:
      return sweepAgainst(probe, item, probe.contact) && blocks(probe, item);
    default:
      return raycastSolid(probe, item, probe.contact) && blocks(probe, item);
  }
}

/** An index may or may not offer an item that passes every plane but lies outside the frustum's bounds. */
function isInRegion(probe: Probe, { minX, minY, minZ, maxX, maxY, maxZ, radius }: Convex): boolean {
  const before = Math.max(minX - probe.maxX, minY - probe.maxY, minZ - probe.maxZ);
  return Math.max(before, probe.minX - maxX, probe.minY - maxY, probe.minZ - maxZ) <= radius;
}

/** A one-way item only stops what moves against its blocking side and meets it there. */
function blocks(probe: Probe, item: Convex): boolean {
  const { oneWay, contact } = probe;
  if (oneWay === null) return true;
  if (contact.inside || contact.normal.dot(oneWay) <= SQUARE) return false;
  return probe.meetOneWay?.(probe, item, oneWay) || probe.direction.dot(oneWay) < 0;
}

/** Keeps the probe's current item, which has passed its test, unless a clip or the filter refuses it. */
export function report(probe: Probe, item: Convex): boolean {
  const { id, cellX, cellY, cellZ } = probe;
  if (probe.screened) {
    if (probe.repeats?.isShown(probe, item) === false) return false;
    if (probe.relay !== null) return probe.relay.report(item);
    probe.onItem?.(item);
    if (!passesFilter(probe, id, cellX, cellY, cellZ)) return false;
  }
  if (probe.walk !== REGION) keepHit(probe, false);
  else if (probe.repeats !== null) probe.repeats.keepMatch(probe, item);
  else probe.rows.add(probe, id, cellX, cellY, cellZ);
  return true;
}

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
