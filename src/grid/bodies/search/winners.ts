import { FACE } from "../../../geometry/contact.js";
import type { Search } from "../../../query/search/search.js";
import type { BodyStore } from "../body-store.js";
import type { Buckets } from "../index/buckets.js";
import { offerBody } from "./offer.js";

export const MAX_WINNERS = 32;

/** The nearest boxes that a search has met so far, nearest first. The extra place is for the one that drops out. */
export const winners = {
  count: 0,
  entries: /* @__PURE__ */ new Int32Array(MAX_WINNERS + 1),
  distances: /* @__PURE__ */ new Float64Array(MAX_WINNERS + 1),
};

/** Gives the winners to the search, and empties the list. */
export function offerWinners(search: Search, store: BodyStore, buckets: Buckets): void {
  const { entries, distances, count } = winners;
  winners.count = 0;
  for (let i = 0; i < count && distances[i] <= search.limit; i++) {
    if (distances[i] <= search.tolerance) offerBody(search, store, buckets.slots[entries[i]]);
    else reportWinner(search, buckets, i);
  }
}

/** The contact that `findNearest` gives a box that is not touched, to the same bits. */
function reportWinner(search: Search, { boxes, ids, list }: Buckets, rank: number): void {
  const { shape, contact } = search;
  const { point, normal } = contact;
  const { dimensions } = list;
  const { minX: x, minY: y, minZ: z } = shape;
  const entry = winners.entries[rank];
  const distance = winners.distances[rank];
  const min = 2 * dimensions * entry;
  const max = min + dimensions;
  point.x = clamp(x, boxes[min], boxes[max]);
  point.y = clamp(y, boxes[min + 1], boxes[max + 1]);
  point.z = dimensions === 2 ? 0 : clamp(z, boxes[min + 2], boxes[max + 2]);
  normal.x = (x - point.x) / distance;
  normal.y = (y - point.y) / distance;
  normal.z = (z - point.z) / distance;
  contact.distance = distance;
  contact.depth = 0;
  contact.inside = false;
  contact.feature = FACE;
  search.id = ids[entry] >>> 0;
  search.report(search.item);
}

/** Without a branch: which side of a box is nearest cannot be guessed. */
function clamp(value: number, min: number, max: number): number {
  const below = +(value < min);
  const above = +(value > max);
  return min * below + max * above + value * (1 - below - above);
}
