import { keepNearest } from "../results/collector.js";
import { CONTACT_STRIDE, DEPTH, DISTANCE, NORMAL, POINT, RANK, RANK_OF_FACE, T } from "../results/rows.js";
import type { Probe } from "./probe.js";
import type { Search } from "./search.js";

/** Some entries in the order of `nearest`, and how far each is. */
export interface Ranking {
  readonly count: number;
  readonly entries: Int32Array;
  readonly distances: Float64Array;
}

/**
 * Reports ranked boxes at once, to the same bits as `offer` would. They must be clear of the point and within the
 * limit, and the search not `screened`. It is not a method, so that only the structures that call it carry it.
 */
export function reportNearestBoxes(
  search: Search,
  { boxes, ids }: { readonly boxes: Float64Array; readonly ids: Int32Array },
  { count, entries, distances }: Ranking,
): void {
  const probe = search as Probe;
  const { rows, offset, flat } = probe;
  const { minX: x, minY: y, minZ: z } = probe.shape;
  const dimensions = flat ? 2 : 3;
  const first = rows.count;
  rows.addPicked(probe, ids, entries, count);
  const contacts = rows.reserveContacts();
  for (let i = 0, at = first * CONTACT_STRIDE; i < count; i++, at += CONTACT_STRIDE) {
    const min = Math.imul(entries[i], dimensions) << 1;
    const max = min + dimensions;
    const distance = distances[i];
    const pointX = clamp(x, boxes[min], boxes[max]);
    const pointY = clamp(y, boxes[min + 1], boxes[max + 1]);
    const pointZ = flat ? 0 : clamp(z, boxes[min + 2], boxes[max + 2]);
    contacts[at + DISTANCE] = distance;
    contacts[at + T] = contacts[at + DEPTH] = 0;
    contacts[at + POINT] = pointX + offset.x;
    contacts[at + POINT + 1] = pointY + offset.y;
    contacts[at + POINT + 2] = pointZ + offset.z;
    contacts[at + NORMAL] = (x - pointX) / distance + 0;
    contacts[at + NORMAL + 1] = (y - pointY) / distance + 0;
    contacts[at + NORMAL + 2] = (z - pointZ) / distance + 0;
    contacts[at + RANK] = RANK_OF_FACE;
  }
  // If they all come after those kept and all fit, only the last needs a look, to draw the limit in.
  const { kept, order } = rows;
  const needsMerge =
    kept + count > probe.count || (kept > 0 && contacts[order[kept - 1] * CONTACT_STRIDE + DISTANCE] >= distances[0]);
  for (let row = first; row < rows.count; row++) {
    rows.keep(row);
    if (needsMerge || row === rows.count - 1) keepNearest(probe);
  }
}

/** Without a branch: which side of a box is nearest cannot be guessed. */
function clamp(value: number, min: number, max: number): number {
  const below = +(value < min);
  const above = +(value > max);
  return min * below + max * above + value * (1 - below - above);
}
