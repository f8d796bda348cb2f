import { BOX, type Convex } from "../../../geometry/convex.js";
import { ensureCapacity, NO_INTEGERS } from "../../../internal/arrays.js";
import { Pool } from "../../../internal/pool.js";
import type { Search } from "../../../query/search/search.js";
import { OVERLAP } from "../../../query/search/search.js";
import type { BodyStore } from "../body-store.js";
import type { BodyCells } from "../index/body-cells.js";

const candidates = /* @__PURE__ */ new Pool(() => ({ slots: NO_INTEGERS }));

export function offerBody(search: Search, store: BodyStore, slot: number): void {
  if ((store.layers[slot] & search.mask) === 0) return;
  search.id = store.ids[slot] >>> 0;
  search.oneWay = store.oneWayOf(slot);
  store.load(slot, search.item);
  search.offer(search.item);
}

/** Whether every body is a box that the search's mask lets through, so that its entry tells all. */
export function allPlain(search: Search, store: BodyStore): boolean {
  return search.mask === -1 && store.shapedCount === 0 && store.layerlessCount === 0;
}

/** Offers the bodies that meet `region`, which the cells have covered. */
export function offerCovered(search: Search, store: BodyStore, cells: BodyCells, region: Convex): void {
  if (search.mode === OVERLAP && search.shape.kind === BOX && !search.screened) {
    matchBox(search, store, cells);
    return;
  }
  const runs = cells.listRuns();
  runs.find(cells.buckets, region);
  // A filter may query this grid again, which overwrites what was found and may move the entries.
  const { found, foundCount } = runs;
  const { slots } = cells.buckets;
  const waiting = candidates.at(search.depth);
  waiting.slots = ensureCapacity(waiting.slots, foundCount);
  const copies = waiting.slots;
  for (let i = 0; i < foundCount; i++) copies[i] = slots[found[i]];
  for (let i = 0; i < foundCount; i++) offerBody(search, store, copies[i]);
}

/** With this gap, `Runs.find` is the very test that `overlaps` makes of two boxes. */
function matchBox(search: Search, store: BodyStore, cells: BodyCells): void {
  const runs = cells.listRuns();
  runs.gap = -search.tolerance;
  runs.find(cells.buckets, search.shape);
  const { found, foundCount } = runs;
  const { ids, slots } = cells.buckets;
  if (allPlain(search, store)) {
    search.reportAll(ids, found, foundCount);
    return;
  }
  const { shapeKinds, layers } = store;
  let boxCount = 0;
  for (let i = 0; i < foundCount; i++) {
    const slot = slots[found[i]];
    if (shapeKinds[slot] !== BOX) offerBody(search, store, slot);
    else if ((layers[slot] & search.mask) !== 0) found[boxCount++] = found[i];
  }
  search.reportAll(ids, found, boxCount);
}
