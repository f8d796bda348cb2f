import { BOX } from "../../../geometry/convex.js";
import type { Search } from "../../../query/search/search.js";
import type { BodyStore } from "../body-store.js";
import { type Entries, slotAt } from "../box-list.js";

/** Whether the search's mask lets every body through. */
export function admitsAll(search: Search, store: BodyStore): boolean {
  return search.mask === -1 && store.layerlessCount === 0;
}

/** Makes an entry the search's item. The entry of a box tells all, which spares a cache miss in the store. */
export function loadEntry(search: Search, store: BodyStore, entries: Entries, entry: number): void {
  const id = entries.ids[entry];
  search.id = id >>> 0;
  search.oneWay = store.oneWayOf(id);
  if (store.soleKind === BOX) search.item.loadBox(entries.boxes, entry, store.dimensions);
  else store.load(slotAt(entries, entry), search.item);
}

/** Gives an entry the general test, if it is on a layer of the mask. */
export function offerEntry(search: Search, store: BodyStore, entries: Entries, entry: number): void {
  if (!admitsAll(search, store) && (store.layers[slotAt(entries, entry)] & search.mask) === 0) return;
  loadEntry(search, store, entries, entry);
  search.offer(search.item);
}
