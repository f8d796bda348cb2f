import { BOX, type Convex } from "../geometry/convex.js";
import { withRoom } from "../internal/arrays.js";
import { offer } from "../query/offer.js";
import { OVERLAP, type Probe } from "../query/probe.js";
import type { BodyCells } from "./body-cells.js";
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

/** Offers the bodies that meet `region`, which the cells have covered. */
export function offerCovered(probe: Probe, store: BodyStore, cells: BodyCells, region: Convex): void {
  if (probe.mode === OVERLAP && probe.shape.kind === BOX && !probe.screened) {
    matchBox(probe, store, cells);
    return;
  }
  const runs = cells.listRuns();
  runs.find(cells.buckets, region);
  // A filter may query this grid again, which overwrites what was found and may move the entries.
  const { found, foundCount } = runs;
  const { slots } = cells.buckets;
  probe.integers = withRoom(probe.integers, foundCount);
  const { integers } = probe;
  for (let i = 0; i < foundCount; i++) integers[i] = slots[found[i]];
  for (let i = 0; i < foundCount; i++) offerBody(probe, store, integers[i]);
}

/** With this gap, `Runs.find` is the very test that `overlaps` makes of two boxes. */
function matchBox(probe: Probe, store: BodyStore, cells: BodyCells): void {
  const runs = cells.listRuns();
  runs.gap = -probe.tolerance;
  runs.find(cells.buckets, probe.shape);
  const { found, foundCount } = runs;
  const { ids, slots } = cells.buckets;
  if (allPlain(probe, store)) {
    probe.rows.addPicked(probe, ids, found, 0, foundCount);
    return;
  }
  const { shapeKinds, layers } = store;
  for (let i = 0; i < foundCount; i++) {
    const slot = slots[found[i]];
    if (shapeKinds[slot] !== BOX) offerBody(probe, store, slot);
    else if ((layers[slot] & probe.mask) !== 0) probe.addMatch(ids[found[i]], 0, 0, 0);
  }
}
