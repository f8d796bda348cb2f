import { FACE } from "../../geometry/contact.js";
import { BOX } from "../../geometry/convex.js";
import { Pool } from "../../internal/pool.js";
import type { Search } from "../../query/search/search.js";
import { RAY, SWEEP } from "../../query/search/search.js";
import type { Block } from "../block.js";
import type { CellSpace } from "../cell-space.js";
import { DONE, ON_FACE, stepRay } from "../fast/step-ray.js";
import { sweepBox } from "../fast/sweep-box.js";
import { ray } from "./cell-ray.js";
import { CellWalk } from "./cell-walk.js";
import { selectCell } from "./offer-cell.js";

const walks = /* @__PURE__ */ new Pool(() => new CellWalk());

/** Offers the search the cells that it might reach, by the quickest way that serves it. */
export function searchCells(space: CellSpace, search: Search): void {
  const { root } = space.store.tree;
  if (root === null) return;
  const { mode, item } = search;
  item.kind = BOX;
  item.radius = 0;
  if (mode === RAY) {
    if (search.count === 1 && !search.isFiltered && castRay(space, search, root.bounds)) return;
  } else if (mode === SWEEP) {
    if (search.shape.kind === BOX && !search.screened && sweepBox(space, search, root.bounds)) return;
  }

  walks.at(search.depth).run(space, search, root);
}

/** False if the ray needs the general walk. */
function castRay(space: CellSpace, search: Search, stored: Block): boolean {
  const { shape, contact } = search;
  ray.start.set(shape.minX, shape.minY, shape.minZ);
  ray.direction.copy(search.direction);
  ray.limit = search.limit;
  ray.mask = search.mask;
  ray.tolerance = search.tolerance;
  const outcome = stepRay(space, stored, search);
  if (outcome !== ON_FACE) return outcome === DONE;

  contact.distance = ray.time;
  contact.inside = false;
  contact.depth = 0;
  contact.feature = FACE;
  ray.describeContact(contact.point, contact.normal);
  selectCell(search, ray.x ^ ray.mirrorX, ray.y ^ ray.mirrorY, ray.z ^ ray.mirrorZ, ray.value);
  search.report(search.item);
  return true;
}
