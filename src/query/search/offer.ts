import { FACE, ONE_WAY_EDGE } from "../../geometry/contact.js";
import type { Convex } from "../../geometry/convex.js";
import { containsPoint, findNearest, overlaps } from "../../geometry/overlap.js";
import { Point } from "../../geometry/point.js";
import { raycastSolid } from "../../geometry/ray.js";
import { sweepAgainst } from "../../geometry/sweep.js";
import { keepHit, keepImage } from "../results/collector.js";
import type { Probe } from "./probe.js";
import { passesFilter, reachesIntoClip } from "./screen.js";
import type { Search } from "./search.js";
import { AT_POINT, FRUSTUM, NEAREST, OVERLAP, PATH, REGION, SWEEP } from "./search.js";

const itemCenter = /* @__PURE__ */ new Point();
const queryCenter = /* @__PURE__ */ new Point();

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
      return sweepAgainst(probe, item, probe.contact) && blocks(probe);
    default:
      return raycastSolid(probe, item, probe.contact) && blocks(probe);
  }
}

/** An index may or may not offer an item that passes every plane but lies outside the frustum's bounds. */
function isInRegion(probe: Probe, { minX, minY, minZ, maxX, maxY, maxZ, radius }: Convex): boolean {
  const before = Math.max(minX - probe.maxX, minY - probe.maxY, minZ - probe.maxZ);
  return Math.max(before, probe.minX - maxX, probe.minY - maxY, probe.minZ - maxZ) <= radius;
}

/** A one-way item only stops what moves against its blocking side and meets it there, or a mover that walks up it. */
function blocks({ oneWay, contact, direction, walkable }: Probe): boolean {
  if (oneWay === null) return true;
  const facing = contact.normal.dot(oneWay);
  if (walkable > 0 && contact.feature !== FACE) contact.feature = ONE_WAY_EDGE;
  return !contact.inside && facing > 0 && (direction.dot(oneWay) < 0 || (walkable > 0 && facing >= walkable));
}

/** Keeps the probe's current item, which has passed its test, unless a clip or the filter refuses it. */
export function report(probe: Probe, item: Convex): boolean {
  const { id, cellX, cellY, cellZ } = probe;
  if (probe.screened) {
    if (probe.clipped && !reachesIntoClip(probe, item)) return false;
    if (probe.relay !== null) return probe.relay.report(item);
    if (!passesFilter(probe, id, cellX, cellY, cellZ)) return false;
  }
  if (probe.walk !== REGION) keepHit(probe, false);
  else if (probe.repeats) addImage(probe, item);
  else probe.rows.add(probe, id, cellX, cellY, cellZ);
  return true;
}

/** `Search.offerUnloaded`. */
export function offerUnloaded(probe: Probe, box: Convex, nameCell?: (search: Search) => void): void {
  if (!(probe.seeksUnloaded && confine(probe, box))) return;
  const { walk } = probe;
  probe.oneWay = null;
  if (!answers(probe, box)) return;
  probe.unloadedAt = Math.min(probe.unloadedAt, walk === REGION ? 0 : probe.contact.distance);
  if (walk !== PATH || !probe.unloadedIsSolid) return;
  probe.id = 0;
  nameCell?.(probe);
  keepUnloaded(probe);
}

export function keepUnloaded(probe: Probe): void {
  if (probe.relay === null) keepHit(probe, true);
  else probe.relay.keepUnloaded();
}

/** Stands in for infinity in the shape tests: beyond any world, yet safe to square. */
const FAR = 1e150;

/** Cuts unloaded space down to the clip. False if nothing is left. */
function confine({ clipped, clipMin, clipMax, offset, flat, tolerance }: Probe, box: Convex): boolean {
  box.minX = Math.max(box.minX, -FAR, clipped ? clipMin.x - offset.x : -FAR);
  box.minY = Math.max(box.minY, -FAR, clipped ? clipMin.y - offset.y : -FAR);
  box.minZ = flat ? 0 : Math.max(box.minZ, -FAR, clipped ? clipMin.z - offset.z : -FAR);
  box.maxX = Math.min(box.maxX, FAR, clipped ? clipMax.x - offset.x : FAR);
  box.maxY = Math.min(box.maxY, FAR, clipped ? clipMax.y - offset.y : FAR);
  box.maxZ = flat ? 0 : Math.min(box.maxZ, FAR, clipped ? clipMax.z - offset.z : FAR);
  // Rounding must not let what lies beyond the clip reach into it.
  const least = clipped ? tolerance : 0;
  return box.maxX - box.minX > least && box.maxY - box.minY > least && (flat || box.maxZ - box.minZ > least);
}

/** Lists a match with its distance from the query, centre to centre, so that its nearest image can be kept. */
function addImage(probe: Probe, item: Convex): void {
  const { contact } = probe;
  item.center(itemCenter);
  probe.shape.center(queryCenter);
  itemCenter.setDifference(itemCenter, queryCenter);
  // An open frustum has no centre.
  contact.distance = Math.sqrt(itemCenter.dot(itemCenter)) || 0;
  contact.inside = true;
  contact.depth = 0;
  keepImage(probe);
}
