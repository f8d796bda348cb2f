import { BOX } from "../geometry/convex.js";
import { withRoom } from "../internal/arrays.js";
import { offer } from "../query/offer.js";
import { OVERLAP, type Probe } from "../query/probe.js";
import type { Buckets } from "./body-buckets.js";
import type { BodyStore } from "./body-store.js";

export function offerBody(probe: Probe, store: BodyStore, slot: number): void {
  if ((store.layers[slot] & probe.mask) === 0) return;
  probe.id = store.ids[slot] >>> 0;
  probe.oneWay = store.oneWayOf(slot);
  store.load(slot, probe.item);
  offer(probe, probe.item);
}

/** Whether every body is a box that the probe's mask lets through, so that its entry tells all. */
export function allPlain(probe: Probe, store: BodyStore): boolean {
  return probe.mask === -1 && store.shapedCount === 0 && store.layerlessCount === 0;
}

/** Offers the entries that the buckets have found. */
export function offerFound(probe: Probe, store: BodyStore, buckets: Buckets): void {
  if (probe.mode === OVERLAP && probe.shape.kind === BOX && !probe.screened) {
    matchBoxes(probe, store, buckets);
    return;
  }
  // A filter may query this grid again, which overwrites what was found and may move the entries.
  const { found, foundCount, slots } = buckets;
  probe.integers = withRoom(probe.integers, foundCount);
  const { integers } = probe;
  for (let i = 0; i < foundCount; i++) integers[i] = slots[found[i]];
  for (let i = 0; i < foundCount; i++) offerBody(probe, store, integers[i]);
}

/** The test of `overlaps` for two boxes, straight from the entries. */
function matchBoxes(probe: Probe, store: BodyStore, buckets: Buckets): void {
  const { found, foundCount, boxes, ids, slots } = buckets;
  const { dimensions, kinds, layers } = store;
  const { minX, minY, minZ, maxX, maxY, maxZ } = probe.shape;
  const touching = -probe.tolerance;
  const plain = allPlain(probe, store);
  for (let i = 0; i < foundCount; i++) {
    const entry = found[i];
    if (!plain && (kinds[slots[entry]] !== BOX || (layers[slots[entry]] & probe.mask) === 0)) {
      offerBody(probe, store, slots[entry]);
      continue;
    }
    const min = 2 * dimensions * entry;
    const max = min + dimensions;
    if (boxes[min] - maxX >= touching || minX - boxes[max] >= touching) continue;
    if (boxes[min + 1] - maxY >= touching || minY - boxes[max + 1] >= touching) continue;
    if (dimensions === 3 && (boxes[min + 2] - maxZ >= touching || minZ - boxes[max + 2] >= touching)) continue;
    probe.addMatch(ids[entry], 0, 0, 0);
  }
}
