import { offer, report } from "../query/offer.js";
import type { Probe } from "../query/probe.js";
import type { FlatTree } from "./flat-tree.js";

/** Puts a triangle through the general tests. */
export function offerTriangle(probe: Probe, tree: FlatTree, triangle: number): void {
  const { item } = probe;
  tree.loadTriangle(triangle, item);
  item.fitBounds();
  probe.id = triangle;
  offer(probe, item);
}

/** Reports the triangle in `probe.item`, which has passed a test of its own. */
export function reportTriangle(probe: Probe, triangle: number): void {
  if (probe.screened) probe.item.fitBounds();
  probe.id = triangle;
  report(probe, probe.item);
}
