import { type Convex, TRIANGLE } from "../geometry/convex.js";
import { offer, report } from "../query/offer.js";
import type { Probe } from "../query/probe.js";
import { TRIANGLE_STRIDE } from "./layout.js";
import { scratch } from "./walk-scratch.js";

// A triangle is named here by its place in the loaded batch.

/** Of a set of places, as bits. */
export function firstPlace(places: number): number {
  return 31 - Math.clz32(places & -places);
}

/** Leaves the bounds unfitted: most tests do without them, and they cost more than the rest. */
export function loadTriangle(place: number, out: Convex): void {
  const { corners } = scratch;
  const vertices = out.reset(TRIANGLE, 3);
  for (let to = 0, from = place * TRIANGLE_STRIDE; to < TRIANGLE_STRIDE; to += 3, from += 3) {
    vertices[to] = corners[from];
    vertices[to + 1] = corners[from + 1];
    vertices[to + 2] = corners[from + 2];
  }
}

/** Puts a triangle through the general tests. */
export function offerTriangle(probe: Probe, place: number): void {
  const { item } = probe;
  loadTriangle(place, item);
  item.fitBounds();
  probe.id = scratch.triangles[place];
  offer(probe, item);
}

/** Reports the triangle in `probe.item`, which has passed a test of its own. */
export function reportTriangle(probe: Probe, place: number): void {
  if (probe.screened) probe.item.fitBounds();
  probe.id = scratch.triangles[place];
  report(probe, probe.item);
}
