import type { Convex } from "../geometry/convex.js";
import { containsPoint, findNearest, overlaps } from "../geometry/overlap.js";
import { Point } from "../geometry/point.js";
import { raycastSolid } from "../geometry/ray.js";
import { sweepAgainst } from "../geometry/sweep.js";
import { keepHit, keepImage } from "./collect.js";
import { AT_POINT, FRUSTUM, NEAREST, OVERLAP, type Probe, RAY, SWEEP } from "./probe.js";
import type { Match } from "./types.js";

const itemCenter = /* @__PURE__ */ new Point();
const queryCenter = /* @__PURE__ */ new Point();

/** Tests the probe's current item, whose shape is `item`, and reports it if it answers the query. */
export function offer(probe: Probe, item: Convex): void {
  if (answers(probe, item)) report(probe, item);
}

/** The test alone. On a path or outwards, it fills `probe.contact`. Rays cannot be tested on triangles here. */
export function answers(probe: Probe, item: Convex): boolean {
  switch (probe.mode) {
    case AT_POINT:
      return containsPoint(probe, item);
    case OVERLAP:
      return overlaps(probe, item);
    case FRUSTUM:
      return !probe.planes.excludes(item, probe.offset);
    case NEAREST:
      return findNearest(probe, item, probe.contact);
    case SWEEP:
      return sweepAgainst(probe, item, probe.contact) && blocks(probe);
    default:
      return raycastSolid(probe, item, probe.contact) && blocks(probe);
  }
}

/** A one-way item only stops what moves against its blocking side and meets it there. */
function blocks({ oneWay, contact, direction }: Probe): boolean {
  return oneWay === null || (!contact.inside && direction.dot(oneWay) < 0 && contact.normal.dot(oneWay) > 0);
}

/**
 * Takes the probe's current item, which has passed its test, unless the filter or a clip refuses it.
 * `item` is only read when the probe is `screened`, and only for its bounds.
 */
export function report(probe: Probe, item: Convex): void {
  if (probe.screened && !passesScreen(probe, item)) return;
  if (probe.mode > FRUSTUM) keepHit(probe, false);
  else if (probe.wrapped) addImage(probe, item);
  else probe.addMatch(probe.id, probe.cellX, probe.cellY, probe.cellZ);
}

/**
 * Offers the unloaded space in `box`, which may be infinite and is changed. It answers whatever the mask or filter.
 * A grid gives `nameCell`, which selects the cell at the contact.
 */
export function offerUnloaded(probe: Probe, box: Convex, nameCell?: (probe: Probe) => void): void {
  if (!confine(probe, box)) return;
  const { mode } = probe;
  if ((mode === RAY || mode === SWEEP) && !probe.unloadedIsSolid) return;
  probe.oneWay = null;
  if (!answers(probe, box)) return;
  probe.unloadedAt = Math.min(probe.unloadedAt, mode > FRUSTUM ? probe.contact.distance : 0);
  if (mode < RAY || !probe.unloadedIsSolid) return;
  probe.id = 0;
  nameCell?.(probe);
  keepHit(probe, true);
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

function passesScreen(probe: Probe, item: Convex): boolean {
  if (probe.clipped && !reachesIntoClip(probe, item)) return false;
  const { filter, match } = probe;
  if (filter === undefined) return true;
  match.id = probe.id;
  match.cell.x = probe.cellX;
  match.cell.y = probe.cellY;
  match.cell.z = probe.cellZ;
  return Boolean(filter(placedMatch(probe)));
}

/** Completes `probe.match`, whose id and cell are set, with the place that the probe is in. */
export function placedMatch(probe: Probe): Match {
  const { match } = probe;
  match.source = probe.source;
  match.offset.x = probe.offset.x;
  match.offset.y = probe.offset.y;
  match.offset.z = probe.offset.z;
  match.segment = probe.segment;
  return match;
}

/** `reachesInto` on each axis, written out: V8 inlines only some of three calls here, and allocates for the rest. */
function reachesIntoClip({ clipMin, clipMax, offset, tolerance, flat }: Probe, item: Convex): boolean {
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

/** The cells next to the bounds stay out; a flat item on either edge, such as a floor, is in. */
export function reachesInto(min: number, max: number, clipMin: number, clipMax: number, slack: number): boolean {
  return (max > clipMin + slack || min >= clipMin - slack) && (min < clipMax - slack || max <= clipMax + slack);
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
