import { BOX } from "../geometry/convex.js";
import { type Probe, RAY, SWEEP } from "../query/probe.js";
import type { CellSpace } from "./cell-space.js";
import { stepRay } from "./step-ray.js";
import { sweepBox } from "./sweep-box.js";
import { CellWalk } from "./walk.js";

/** One walk for each depth of nesting: a filter may start another query. */
const pool = { walks: [] as CellWalk[], depth: 0 };

/** Offers the probe the cells that it might reach, by the quickest way that serves it. */
export function searchCells(space: CellSpace, probe: Probe): void {
  const { root } = space.store.tree;
  if (root === null) return;
  const { mode, item } = probe;
  item.kind = BOX;
  item.radius = 0;
  if (mode === RAY) {
    if (probe.filter === undefined && stepRay(space, probe, root.bounds)) return;
  } else if (mode === SWEEP) {
    if (probe.shape.kind === BOX && !probe.screened && sweepBox(space, probe, root.bounds)) return;
  }

  const { walks } = pool;
  if (pool.depth === walks.length) walks.push(new CellWalk());
  try {
    walks[pool.depth++].run(space, probe, root);
  } finally {
    pool.depth--;
  }
}
