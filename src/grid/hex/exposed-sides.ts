import { ID_MASK } from "../../cells/cell-collider.js";
import { Contact } from "../../geometry/contact.js";
import { Convex, RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { measureDepth } from "../../geometry/overlap.js";
import { Point } from "../../geometry/point.js";
import type { Search } from "../../query/search/search.js";
import type { HexSpace } from "./hex-space.js";

// These turn the search's contact with a full cell away from the sides that other cells cover.
const NO_SIDE = -1;
/** The least cosine between two normals that differ only by rounding. */
const PARALLEL = 1 - 1e-10;

const neighbour = /* @__PURE__ */ new Convex();
const inNeighbour = /* @__PURE__ */ new Contact();
const middle = /* @__PURE__ */ new Point();
const shadow = /* @__PURE__ */ new Float64Array(2);

/** Where a ray or a point meets a corner, gives it the normal of a side that is there, an exposed one if it can. */
export function enterByExposedSide(space: HexSpace, search: Search, x: number, y: number): void {
  const { contact, direction } = search;
  const covered = coveredSides(space, search, x, y, false);
  const { center, corners, normals, sides } = space.shapeAt(x, y, search);
  const tolerance = Math.max(search.itemTolerance, contact.distance * search.stepLength * RELATIVE_TOLERANCE);
  middle.setDifference(contact.point, center);
  let best = NO_SIDE;
  let bestScore = 0;
  for (let side = 0; side < sides; side++) {
    const normal = normals[side];
    const facing = -normal.dot(direction) / search.stepLength;
    if (!(facing > 0 && normal.dot(corners[side]) - normal.dot(middle) <= 2 * tolerance)) continue;
    const score = facing + ((covered >> side) & 1 ? 0 : 1);
    if (score <= bestScore) continue;
    best = side;
    bestScore = score;
  }
  if (best !== NO_SIDE) contact.normal.copy(normals[best]);
}

/**
 * Turns the way out of a cell that a sweep starts in, so that it does not lead into the next one. False if that one
 * is to answer instead: in the corner of a room, this cell's exposed sides are on the far side of the walls.
 */
export function leaveByExposedSide(space: HexSpace, search: Search, x: number, y: number): boolean {
  const { shape, contact, itemTolerance } = search;
  // Before any scratch is filled, because the filter may start another query.
  const covered = coveredSides(space, search, x, y, true);
  const { center, corners, normals, sides } = space.shapeAt(x, y, search);
  if ((covered & sidesAhead(space, contact.normal)) === 0) return true;

  const { layout } = space;
  const steps = layout.neighbors[layout.parityOf(x, y)];
  shape.center(middle);
  let best = NO_SIDE;
  let depth = Infinity;
  for (let side = 0; side < sides; side++) {
    const normal = normals[side];
    const plane = normal.dot(center) + normal.dot(corners[side]);
    if (((covered >> side) & 1) === 0) {
      shape.project(normal, shadow);
      const through = plane - shadow[0] + shape.radius;
      if (through < depth) best = side;
      depth = Math.min(depth, through);
    } else if (normal.dot(middle) > plane + itemTolerance) {
      // The query's middle is beyond this side.
      const at = side * layout.sideStride;
      layout.outlineOf(x + steps[at], y + steps[at + 1], neighbour);
      measureDepth(search, shape, neighbour, inNeighbour);
      if (inNeighbour.depth > Math.max(contact.depth - itemTolerance / 64, 2 * itemTolerance)) return false;
    }
  }
  if (best === NO_SIDE) return true;
  contact.normal.copy(normals[best]);
  contact.depth = depth;
  return true;
}

/** A bit for the side that has this normal, or else for the two at the corner that lies furthest that way. */
function sidesAhead({ shape: { corners, normals, sides } }: HexSpace, way: Point): number {
  let facing = 0;
  let furthest = 0;
  for (let side = 0; side < sides; side++) {
    if (normals[side].dot(way) > PARALLEL) facing |= 1 << side;
    if (corners[side].dot(way) > corners[furthest].dot(way)) furthest = side;
  }
  return facing || (1 << furthest) | (1 << ((furthest + sides - 1) % sides));
}

/** A bit for each side that has a full cell beyond it, which the query would see. */
function coveredSides(space: HexSpace, search: Search, x: number, y: number, asksFilter: boolean): number {
  const { layout, store, kinds } = space;
  const steps = layout.neighbors[layout.parityOf(x, y)];
  let covered = 0;
  for (let side = 0; side < layout.sides; side++) {
    const nextX = x + steps[side * layout.sideStride];
    const nextY = y + steps[side * layout.sideStride + 1];
    const value = store.get(nextX, nextY, 0);
    if (value === 0) continue;
    const { plain, layers } = kinds.colliderOf(value);
    if (!plain || (layers & search.mask) === 0) continue;
    layout.boxOf(nextX, nextY, nextX, nextY, neighbour);
    if (search.screened && !search.isShown(neighbour)) continue;
    if (asksFilter && search.isFiltered && !search.passesFilter(value & ID_MASK, nextX, nextY, 0)) continue;
    covered |= 1 << side;
  }
  return covered;
}
