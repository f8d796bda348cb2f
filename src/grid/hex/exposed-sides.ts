import { ID_MASK } from "../../cells/cell-collider.js";
import { Convex, RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import type { Search } from "../../query/search/search.js";
import type { HexSpace } from "./hex-space.js";

// These turn the search's contact with a full cell away from the sides that other cells cover.
const NO_SIDE = -1;
/** The least cosine between two normals that differ only by rounding. */
const PARALLEL = 1 - 1e-10;

const neighbour = /* @__PURE__ */ new Convex();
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

/** Turns the way out of a cell that a sweep starts in, so that it does not lead into the next one. */
export function leaveByExposedSide(space: HexSpace, search: Search, x: number, y: number): void {
  const { shape, contact } = search;
  // Before any scratch is filled, because the filter may start another query.
  const covered = coveredSides(space, search, x, y, true);
  const { center, corners, normals, sides } = space.shapeAt(x, y, search);
  if ((covered & sidesAhead(space, contact.normal)) === 0) return;

  shape.center(middle);
  middle.setDifference(middle, center);
  let sidesPassed = 0;
  for (let side = 0; side < sides; side++) {
    if ((covered >> side) & 1 && normals[side].dot(middle) > normals[side].dot(corners[side])) sidesPassed++;
  }
  let depth = Infinity;
  for (let side = 0; side < sides; side++) {
    const normal = normals[side];
    // In the corner of a room, this cell's exposed sides are on the far side of the walls.
    if ((covered >> side) & 1 || (sidesPassed > 0 && normal.dot(middle) <= 0)) continue;
    shape.project(normal, shadow);
    const through = normal.dot(center) + normal.dot(corners[side]) - shadow[0] + shape.radius;
    if (through >= depth) continue;
    depth = through;
    contact.normal.copy(normal);
  }
  // Without a way out of its own, it lets the cells that the query is nearer to win a tie.
  contact.depth = depth < Infinity ? depth : contact.depth * (1 - (sidesPassed * RELATIVE_TOLERANCE) / 8);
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
