import { keepNearest } from "../query/collect.js";
import type { Probe } from "../query/probe.js";
import { CONTACT_STRIDE, DEPTH, DISTANCE, NORMAL, POINT, RANK, RANK_OF_FACE, T } from "../query/rows.js";
import type { Buckets } from "./body-buckets.js";
import { offerBody } from "./body-offer.js";
import type { BodyStore } from "./body-store.js";

export const MAX_WINNERS = 32;

/** The nearest boxes that a search has met so far, nearest first. The extra place is for the one that drops out. */
export const winners = {
  count: 0,
  entries: /* @__PURE__ */ new Int32Array(MAX_WINNERS + 1),
  distances: /* @__PURE__ */ new Float64Array(MAX_WINNERS + 1),
};

/** Gives the winners to the probe, and empties the list. */
export function offerWinners(probe: Probe, store: BodyStore, buckets: Buckets): void {
  const { entries, distances } = winners;
  const { rows } = probe;
  const wasEmpty = rows.kept === 0;
  let from = 0;
  let to = winners.count;
  winners.count = 0;
  for (; from < to && distances[from] <= probe.tolerance; from++) offerBody(probe, store, buckets.slots[entries[from]]);
  while (to > from && distances[to - 1] > probe.limit) to--;
  if (from === to) return;
  const first = rows.count;
  addHits(probe, buckets, from, to);
  for (let row = first; row < rows.count; row++) {
    rows.keep(row);
    // Winners come in order, so in a list of their own only the last needs a look, to draw the limit in.
    if (!wasEmpty || row === rows.count - 1) keepNearest(probe);
  }
}

/** The rows that `findNearest` and `addHit` make of winners that are not touched, to the same bits. */
function addHits(probe: Probe, { boxes, ids, list }: Buckets, from: number, to: number): void {
  const { entries, distances } = winners;
  const { rows, shape, offset } = probe;
  const { dimensions } = list;
  const { minX: x, minY: y, minZ: z } = shape;
  const { x: offsetX, y: offsetY, z: offsetZ } = offset;
  let at = rows.count * CONTACT_STRIDE;
  rows.addPicked(probe, ids, entries, from, to);
  const contacts = rows.reserveContacts();
  for (let i = from; i < to; i++, at += CONTACT_STRIDE) {
    const min = 2 * dimensions * entries[i];
    const max = min + dimensions;
    const distance = distances[i];
    const pointX = clamp(x, boxes[min], boxes[max]);
    const pointY = clamp(y, boxes[min + 1], boxes[max + 1]);
    const pointZ = dimensions === 2 ? 0 : clamp(z, boxes[min + 2], boxes[max + 2]);
    contacts[at + DISTANCE] = distance;
    contacts[at + T] = 0;
    contacts[at + POINT] = pointX + offsetX;
    contacts[at + POINT + 1] = pointY + offsetY;
    contacts[at + POINT + 2] = pointZ + offsetZ;
    contacts[at + NORMAL] = (x - pointX) / distance + 0;
    contacts[at + NORMAL + 1] = (y - pointY) / distance + 0;
    contacts[at + NORMAL + 2] = (z - pointZ) / distance + 0;
    contacts[at + DEPTH] = 0;
    contacts[at + RANK] = RANK_OF_FACE;
  }
}

/** Without a branch: which side of a box is nearest cannot be guessed. */
function clamp(value: number, min: number, max: number): number {
  const below = +(value < min);
  const above = +(value > max);
  return min * below + max * above + value * (1 - below - above);
}
