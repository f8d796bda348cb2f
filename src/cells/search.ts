import { FACE } from "../geometry/contact.js";
import { BOX } from "../geometry/convex.js";
import { keepHit } from "../query/collect.js";
import { type Probe, RAY, SWEEP } from "../query/probe.js";
import type { Block } from "./block.js";
import { ray } from "./cell-ray.js";
import type { CellSpace } from "./cell-space.js";
import { selectCell } from "./offer-cell.js";
import { DONE, ON_FACE, stepRay } from "./step-ray.js";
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
    if (probe.filter === undefined && castRay(space, probe, root.bounds)) return;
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

/** False if the ray needs the general walk. */
function castRay(space: CellSpace, probe: Probe, stored: Block): boolean {
  const { shape, contact } = probe;
  ray.start.set(shape.minX, shape.minY, shape.minZ);
  ray.direction.copy(probe.direction);
  ray.limit = probe.limit;
  ray.mask = probe.mask;
  ray.tolerance = probe.tolerance;
  const outcome = stepRay(space, stored, probe);
  if (outcome !== ON_FACE) return outcome === DONE;

  contact.distance = ray.time;
  contact.inside = false;
  contact.depth = 0;
  contact.feature = FACE;
  ray.describeContact(contact.point, contact.normal);
  selectCell(probe, ray.x ^ ray.mirrorX, ray.y ^ ray.mirrorY, ray.z ^ ray.mirrorZ, ray.value);
  keepHit(probe, false);
  return true;
}
