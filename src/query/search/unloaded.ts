// The part of the contract for what may hold space that is not loaded.

import type { Convex } from "../../geometry/convex.js";
import { keepHit } from "../results/collector.js";
import { CELL, CONTACT_STRIDE, DISTANCE, ITEM_STRIDE } from "../results/rows.js";
import { answers } from "./offer.js";
import type { Probe } from "./probe.js";
import { PATH, REGION, type Search } from "./search.js";

/** Told of each cell that a search has kept. */
export interface CellVisitor {
  use(x: number, y: number, z: number): unknown;
}

/** False for a first hit that passes through unloaded space. */
export function seeksUnloaded(search: Search): boolean {
  return (search as Probe).unloadedIsSolid || search.walk !== PATH || search.count > 1;
}

/** As `Search.reaches`, for space that is not loaded. */
export function reachesUnloaded(search: Search, box: Convex): boolean {
  const probe = search as Probe;
  // Where it stops nothing, only the distance to the nearest counts.
  return probe.reaches(box) && ((probe.walk === PATH && probe.unloadedIsSolid) || probe.entry < probe.unloadedAt);
}

/**
 * Such space answers whatever the mask or filter. `box` may be infinite, and is changed. A grid gives `nameCell`,
 * which sets the cell at the contact.
 */
export function offerUnloaded(search: Search, box: Convex, nameCell?: (search: Search) => void): void {
  const probe = search as Probe;
  if (!(seeksUnloaded(probe) && confine(probe, box))) return;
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

/** Grows as items are kept. */
export function countFound(search: Search): number {
  return (search as Probe).rows.count;
}

/** Visits the cells that this structure has had kept since `countFound` was `since`, less those that have lost by now. */
export function visitFound(search: Search, since: number, visitor: CellVisitor): void {
  let probe = search as Probe;
  const { source } = probe;
  while (probe.relay !== null) probe = probe.relay.outer;
  const { rows, walk, limit, stepLength } = probe;
  const { items, contacts } = rows;
  // A better hit takes the place of the last.
  for (let row = Math.max(since - 1, 0); row < rows.count; row++) {
    const hasLost = walk !== REGION && contacts[row * CONTACT_STRIDE + DISTANCE] > limit * stepLength;
    if (hasLost || rows.sourceOf(row) !== source || (walk === PATH && rows.isUnloaded(row))) continue;
    const cell = row * ITEM_STRIDE + CELL;
    visitor.use(items[cell], items[cell + 1], items[cell + 2]);
  }
}
