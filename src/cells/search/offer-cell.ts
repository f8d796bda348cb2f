import { BOX, POINT, SEGMENT } from "../../geometry/convex.js";
import { forwardPart } from "../../query/free-move.js";
import type { Search } from "../../query/search/search.js";
import { NEAREST, OVERLAP, PATH, ROUNDING_MARGIN, SWEEP } from "../../query/search/search.js";
import { ID_MASK } from "../cell-collider.js";
import type { CellSpace } from "../cell-space.js";
import type { Chunk } from "../store/chunk.js";
import { enterByExposedFace, leaveByExposedFace } from "./exposed-faces.js";
import { anyPartAnswers, leaveEveryPart, shrinkToParts } from "./parts.js";

/** Makes a cell the search's current item. */
export function selectCell(search: Search, x: number, y: number, z: number, value: number): void {
  search.id = value & ID_MASK;
  search.cellX = x;
  search.cellY = y;
  search.cellZ = z;
}

/** Offers the cells of a block within the chunk. It finds those that are not air a word at a time. */
export function offerCells(
  space: CellSpace,
  search: Search,
  chunk: Chunk,
  minX: number,
  minY: number,
  minZ: number,
  maxX: number,
  maxY: number,
  maxZ: number,
): void {
  for (let z = minZ; z < maxZ; z++) {
    for (let y = minY; y < maxY; y++) {
      const row = chunk.indexOf(minX, y, z) - minX;
      for (let index = row + minX, end = row + maxX; ; index++) {
        index = chunk.findSolid(index, end);
        if (index >= end) break;
        const value = chunk.valueAt(index);
        if (search.mode === OVERLAP || search.mode === NEAREST) siftCell(space, search, index - row, y, z, value);
        else offerCell(space, search, index - row, y, z, value);
      }
    }
  }
}

/** `offerCell` for an overlap or the nearest. It decides what is clear between a full cell and a box, sphere or capsule. */
function siftCell(space: CellSpace, search: Search, x: number, y: number, z: number, value: number): void {
  const collider = space.kinds.colliderOf(value);
  if ((collider.layers & search.mask) === 0) return;
  const { item, shape, tolerance } = search;
  const { kind, radius } = shape;
  space.lattice.boxOfCell(x, y, z, item);
  const isFull = collider.parts === null;
  let isSure = false;
  if (isFull && kind === BOX) {
    if (item.minX - shape.maxX >= -tolerance || shape.minX - item.maxX >= -tolerance) return;
    if (item.minY - shape.maxY >= -tolerance || shape.minY - item.maxY >= -tolerance) return;
    if (!search.flat && (item.minZ - shape.maxZ >= -tolerance || shape.minZ - item.maxZ >= -tolerance)) return;
    isSure = true;
  } else if (isFull && (kind === POINT || kind === SEGMENT)) {
    const gapX = forwardPart(item.minX - shape.maxX) + forwardPart(shape.minX - item.maxX);
    const gapY = forwardPart(item.minY - shape.maxY) + forwardPart(shape.minY - item.maxY);
    const gapZ = forwardPart(item.minZ - shape.maxZ) + forwardPart(shape.minZ - item.maxZ);
    const gap = Math.sqrt(gapX * gapX + gapY * gapY + gapZ * gapZ);
    if (gap > (search.mode === NEAREST ? search.limit * ROUNDING_MARGIN : radius) + tolerance) return;
    // Only a point, or a segment along an axis, fills its bounds.
    const sides = +(shape.minX < shape.maxX) + +(shape.minY < shape.maxY) + +(shape.minZ < shape.maxZ);
    isSure = sides < 2 && gap < radius - 4 * tolerance;
  }
  if (!isSure) {
    offerCell(space, search, x, y, z, value);
    return;
  }
  selectCell(search, x, y, z, value);
  search.report(item);
}

/** Tests a cell that is not air, and reports it, once, if it answers the query. True if it was kept. */
export function offerCell(space: CellSpace, search: Search, x: number, y: number, z: number, value: number): boolean {
  const collider = space.kinds.colliderOf(value);
  if ((collider.layers & search.mask) === 0) return false;
  const { item, walk, mode, contact } = search;
  space.lattice.boxOfCell(x, y, z, item);
  search.oneWay = collider.oneWay;
  if (!(collider.parts === null ? search.test(item) : anyPartAnswers(space, search, collider.parts))) return false;

  selectCell(search, x, y, z, value);
  if (collider.plain && walk === PATH) {
    if (mode === SWEEP && contact.inside) leaveByExposedFace(space, search);
    else if (mode !== SWEEP && !contact.inside) enterByExposedFace(space, search);
  }
  if (collider.parts !== null) {
    if (mode === SWEEP && contact.inside && collider.parts.length > 1) leaveEveryPart(space, search, collider.parts);
    if (search.screened) shrinkToParts(space, search, collider.parts);
  }
  return search.report(item);
}
