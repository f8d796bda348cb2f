import { Contact } from "../../geometry/contact.js";
import { Convex, RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { measureDepth } from "../../geometry/overlap.js";
import { Point } from "../../geometry/point.js";
import { axes, HIGH, SLAB_STRIDE, SPEED } from "../../geometry/separating-axes.js";
import type { Search } from "../../query/search/search.js";
import { REGION, SWEEP } from "../../query/search/search.js";
import { placePart } from "../cell-collider.js";
import type { CellSpace } from "../cell-space.js";

// These make one item of the shapes in a cell, whose box is `search.item`. None runs the filter, so all share scratch.
const placed = /* @__PURE__ */ new Convex();
const moved = /* @__PURE__ */ new Convex();
const cell = /* @__PURE__ */ new Convex();
const wayOut = /* @__PURE__ */ new Point();
const best = /* @__PURE__ */ new Contact();

/** Leaves the best of the parts' contacts in the search. */
export function anyPartAnswers({ lattice }: CellSpace, search: Search, parts: Convex[]): boolean {
  let found = false;
  for (let i = 0; i < parts.length; i++) {
    placePart(parts[i], search.item, lattice.size, placed);
    if (!search.test(placed)) continue;
    if (search.onItem !== null) {
      search.report(placed);
      continue;
    }
    if (search.walk === REGION) return true;
    if (!found || beatsBest(search)) best.copy(search.contact);
    found = true;
  }
  if (found) search.contact.copy(best);
  return found;
}

/** The order that holds between items, for the parts of one. */
function beatsBest({ contact, mode, tolerance, stepLength }: Search): boolean {
  if (contact.inside !== best.inside) return contact.inside;
  if (contact.inside) return contact.depth > best.depth;
  const lead = best.distance - contact.distance;
  const window = mode === SWEEP ? best.distance * RELATIVE_TOLERANCE + tolerance / stepLength : 0;
  return Math.abs(lead) > window || contact.feature === best.feature ? lead > 0 : contact.feature < best.feature;
}

/** Lengthens the way out of the deepest part until it ends in none of the others. */
export function leaveEveryPart({ lattice }: CellSpace, search: Search, parts: Convex[]): void {
  const { shape, contact } = search;
  const { normal } = contact;
  for (let i = 0; i < parts.length; i++) {
    placePart(parts[i], search.item, lattice.size, placed);
    wayOut.set(normal.x * contact.depth, normal.y * contact.depth, normal.z * contact.depth);
    moved.setMoved(shape, wayOut);
    measureDepth(search, moved, placed, best);
    if (best.depth <= search.meet(placed).itemTolerance) continue;

    axes.gatherAll(shape, placed, search.flat);
    axes.orient(normal);
    const { values, end } = axes;
    let exit = Infinity;
    for (let slab = 0; slab < end; slab += SLAB_STRIDE) {
      if (values[slab + SPEED] > 0) exit = Math.min(exit, values[slab + HIGH] / values[slab + SPEED]);
    }
    if (exit <= contact.depth) continue;
    contact.depth = exit;
    // The longer way may end in a part that was clear before.
    i = -1;
  }
}

/** Draws `search.item` in around the parts, since a clip goes by an item's bounds. */
export function shrinkToParts({ lattice }: CellSpace, { item }: Search, parts: Convex[]): void {
  cell.copyBounds(item);
  item.setEmpty();
  for (let i = 0; i < parts.length; i++) {
    placePart(parts[i], cell, lattice.size, placed);
    const { radius } = placed;
    const radiusZ = lattice.flat ? 0 : radius;
    item.minX = Math.min(item.minX, placed.minX - radius);
    item.minY = Math.min(item.minY, placed.minY - radius);
    item.minZ = Math.min(item.minZ, placed.minZ - radiusZ);
    item.maxX = Math.max(item.maxX, placed.maxX + radius);
    item.maxY = Math.max(item.maxY, placed.maxY + radius);
    item.maxZ = Math.max(item.maxZ, placed.maxZ + radiusZ);
  }
}
