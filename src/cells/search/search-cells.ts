import { BOX, POINT, POLYGON, SEGMENT } from "../../geometry/convex.js";
import { Pool } from "../../internal/pool.js";
import type { Search } from "../../query/search/search.js";
import { AT_POINT, OVERLAP, RAY, SWEEP } from "../../query/search/search.js";
import type { CellSpace } from "../cell-space.js";
import { CellRay } from "../fast/cell-ray.js";
import { DONE } from "../fast/outcome.js";
import { scanRegion } from "../fast/scan-region.js";
import { CellSweep } from "../fast/step-shape.js";
import { CellWalk } from "./cell-walk.js";
import { offerCells } from "./offer-cell.js";

// A filter may start another query.
const walks = /* @__PURE__ */ new Pool(() => new CellWalk(offerCells));
const rays = /* @__PURE__ */ new Pool(() => new CellRay());
const sweeps = /* @__PURE__ */ new Pool(() => new CellSweep());

/** Offers the search the cells that it might reach, by the quickest way that serves it. */
export function searchCells(space: CellSpace, search: Search): void {
  const { root } = space.store.tree;
  if (root === null) return;
  const { mode, item } = search;
  item.kind = BOX;
  item.radius = 0;
  if (mode === RAY) {
    if (castRay(space, search)) return;
  } else if (mode === SWEEP) {
    if (sweepShape(space, search)) return;
  } else if (mode === OVERLAP || mode === AT_POINT) {
    if (scanRegion(space, search, root.bounds)) return;
  }
  walks.at(search.depth).run(space, search, root);
}

/** False if the ray needs the general walk. */
export function castRay(space: CellSpace, search: Search): boolean {
  const { shape } = search;
  const ray = rays.at(search.depth);
  const { start } = ray;
  start.x = shape.minX;
  start.y = shape.minY;
  start.z = shape.minZ;
  ray.direction.copy(search.direction);
  ray.limit = search.limit;
  ray.tolerance = search.tolerance;
  if (search.count > 1) {
    // The general walk would list the same cells again. So first a ray that hits nothing tries the whole way.
    ray.mask = 0;
    if (ray.run(space, search) !== DONE) return false;
  }
  ray.mask = search.mask;
  return ray.run(space, search) === DONE;
}

/** False if the sweep needs the general walk. */
function sweepShape(space: CellSpace, search: Search): boolean {
  const { shape, direction } = search;
  const { kind } = shape;
  if (!(kind === BOX || kind === POINT || kind === SEGMENT || kind === POLYGON)) return false;
  const sweep = sweeps.at(search.depth);
  const { x, y, z } = sweep;
  x.min = shape.minX;
  y.min = shape.minY;
  z.min = shape.minZ;
  x.max = shape.maxX;
  y.max = shape.maxY;
  z.max = shape.maxZ;
  x.move = direction.x;
  y.move = direction.y;
  z.move = direction.z;
  sweep.radius = shape.radius;
  sweep.isBox = kind === BOX;
  sweep.length = search.stepLength;
  sweep.tolerance = search.tolerance;
  sweep.mask = search.mask;
  return sweep.run(space, search) === DONE;
}
