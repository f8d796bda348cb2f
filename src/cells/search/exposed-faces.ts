import { BOX, Convex, RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import type { Search } from "../../query/search/search.js";
import { ID_MASK } from "../cell-collider.js";
import type { CellSpace } from "../cell-space.js";

// These look at the search's current item, a full cell whose box is `search.item`.
// Faces are numbered -x, +x, -y, +y, -z, +z.
const NO_FACE = -1;
/** For each face, how far the query must move through it to leave the cell. */
const depths = /* @__PURE__ */ new Float64Array(6);
const neighbour = /* @__PURE__ */ new Convex();

/** Turns the way out of a cell that a sweep starts in, so that it does not lead into the next one. */
export function leaveByExposedFace(space: CellSpace, search: Search): void {
  const { shape, item, contact } = search;
  const { radius } = shape;
  const faces = search.flat ? 4 : 6;
  // Before `depths` is filled, because the filter may start another query.
  let covered = 0;
  for (let face = 0; face < faces; face++) {
    if (isCovered(space, search, face) && filterKeepsNeighbour(space, search, face)) covered |= 1 << face;
  }
  depths[0] = shape.maxX + radius - item.minX;
  depths[1] = item.maxX - shape.minX + radius;
  depths[2] = shape.maxY + radius - item.minY;
  depths[3] = item.maxY - shape.minY + radius;
  depths[4] = shape.maxZ + radius - item.minZ;
  depths[5] = item.maxZ - shape.minZ + radius;

  let blocked = false;
  let best = NO_FACE;
  for (let face = 0; face < faces; face++) {
    if ((covered & (1 << face)) === 0) {
      if (best === NO_FACE || depths[face] < depths[best]) best = face;
    } else if (leadsThrough(search, face)) {
      blocked = true;
      if (!liesBeyond(search, face)) continue;
      yieldToNeighbours(search);
      return;
    }
  }
  if (!blocked || best === NO_FACE) return;
  contact.depth = depths[best];
  setNormal(search, best);
}

/**
 * The next cell holds the query at least as deep, and must win a tie: in the corner of a room, this cell's own
 * exposed faces are on the far side of the walls.
 */
function yieldToNeighbours(search: Search): void {
  let facesPassed = 0;
  for (let face = 0; face < (search.flat ? 4 : 6); face++) {
    if (liesBeyond(search, face)) facesPassed++;
  }
  search.contact.depth *= 1 - (facesPassed * RELATIVE_TOLERANCE) / 8;
}

/** Where a ray meets an edge of the cell, turns its normal from a buried face to an exposed one. */
export function enterByExposedFace(space: CellSpace, search: Search): void {
  const { item, contact, direction } = search;
  const { x, y, z } = contact.point;
  const tolerance = Math.max(search.tolerance, contact.distance * RELATIVE_TOLERANCE);
  const touched =
    (direction.x > 0 && x - item.minX <= tolerance ? 1 : 0) |
    (direction.x < 0 && item.maxX - x <= tolerance ? 2 : 0) |
    (direction.y > 0 && y - item.minY <= tolerance ? 4 : 0) |
    (direction.y < 0 && item.maxY - y <= tolerance ? 8 : 0) |
    (direction.z > 0 && z - item.minZ <= tolerance ? 16 : 0) |
    (direction.z < 0 && item.maxZ - z <= tolerance ? 32 : 0);
  const onAnEdge = (touched & (touched - 1)) !== 0;
  if (!onAnEdge) return;

  let exposed = NO_FACE;
  for (let face = 5; face >= 0; face--) {
    if ((touched & (1 << face)) === 0 || isCovered(space, search, face)) continue;
    if (leadsThrough(search, face)) return;
    exposed = face;
  }
  if (exposed !== NO_FACE) setNormal(search, exposed);
}

function stepOf(face: number, axis: number): number {
  return face >> 1 === axis ? 2 * (face & 1) - 1 : 0;
}

function isCovered({ lattice, store, kinds }: CellSpace, search: Search, face: number): boolean {
  const x = search.cellX + stepOf(face, 0);
  const y = search.cellY + stepOf(face, 1);
  const z = search.cellZ + stepOf(face, 2);
  const value = store.get(x, y, z);
  if (value === 0) return false;
  const collider = kinds.colliderOf(value);
  if (!collider.plain || (collider.layers & search.mask) === 0) return false;
  if (!search.screened) return true;
  lattice.boxOfCell(x, y, z, neighbour);
  return search.isShown(neighbour);
}

function filterKeepsNeighbour({ store }: CellSpace, search: Search, face: number): boolean {
  const x = search.cellX + stepOf(face, 0);
  const y = search.cellY + stepOf(face, 1);
  const z = search.cellZ + stepOf(face, 2);
  return !search.isFiltered || search.passesFilter(store.get(x, y, z) & ID_MASK, x, y, z);
}

function leadsThrough({ contact: { normal } }: Search, face: number): boolean {
  return normal.x * stepOf(face, 0) + normal.y * stepOf(face, 1) + normal.z * stepOf(face, 2) > 0;
}

/** Whether the middle of the query, or the part of its core that is nearest to the cell, is past a face. */
function liesBeyond({ shape, item, contact, tolerance }: Search, face: number): boolean {
  if (shape.kind > BOX) return contact.depth < shape.radius;
  const side = face < 2 ? item.maxX - item.minX : face < 4 ? item.maxY - item.minY : item.maxZ - item.minZ;
  return depths[face ^ 1] - depths[face] > side + tolerance;
}

function setNormal({ contact }: Search, face: number): void {
  contact.normal.set(stepOf(face, 0), stepOf(face, 1), stepOf(face, 2));
}
