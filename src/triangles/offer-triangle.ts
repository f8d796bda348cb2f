import { type Convex, TRIANGLE } from "../geometry/convex.js";
import type { Search } from "../query/search/search.js";
import { batch } from "./batch.js";
import { TRIANGLE_STRIDE } from "./corners.js";

// A triangle is named here by its place in the loaded batch.

/** Of a set of places, as bits. */
export function firstPlace(places: number): number {
  return 31 - Math.clz32(places & -places);
}

/** Leaves the bounds unfitted: most tests do without them, and they cost more than the rest. */
export function loadTriangle(place: number, out: Convex): void {
  const { corners } = batch;
  const vertices = out.reset(TRIANGLE, 3);
  for (let to = 0, from = place * TRIANGLE_STRIDE; to < TRIANGLE_STRIDE; to += 3, from += 3) {
    vertices[to] = corners[from];
    vertices[to + 1] = corners[from + 1];
    vertices[to + 2] = corners[from + 2];
  }
}

/** Puts a triangle through the general tests. */
export function offerTriangle(search: Search, place: number): void {
  const { item } = search;
  loadTriangle(place, item);
  item.fitBounds();
  search.id = batch.triangles[place];
  search.offer(item);
}

/** Reports the triangle in `search.item`, which has passed a test of its own. */
export function reportTriangle(search: Search, place: number): void {
  if (search.screened) search.item.fitBounds();
  search.id = batch.triangles[place];
  search.report(search.item);
}
