import { BOX, Convex, RELATIVE_TOLERANCE } from "../geometry/convex.js";
import { placedMatch, reachesInto } from "../query/offer.js";
import type { Probe } from "../query/probe.js";
import type { CellSpace } from "./cell-space.js";
import { ID_MASK } from "./form.js";

// These look at the probe's current item, a full cell whose box is `probe.item`.
// Faces are numbered -x, +x, -y, +y, -z, +z.
const NO_FACE = -1;
/** For each face, how far the query must move through it to leave the cell. */
const depths = /* @__PURE__ */ new Float64Array(6);
const neighbour = /* @__PURE__ */ new Convex();

/** Turns the way out of a cell that a sweep starts in, so that it does not lead into the next one. */
export function leaveByExposedFace(space: CellSpace, probe: Probe): void {
  const { shape, item, contact } = probe;
  const { radius } = shape;
  const faces = probe.flat ? 4 : 6;
  // Before `depths` is filled, because the filter may start another query.
  let covered = 0;
  for (let face = 0; face < faces; face++) {
    if (isCovered(space, probe, face) && filterKeepsNeighbour(space, probe, face)) covered |= 1 << face;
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
    } else if (leadsThrough(probe, face)) {
      blocked = true;
      if (!liesBeyond(probe, face)) continue;
      yieldToNeighbours(probe);
      return;
    }
  }
  if (!blocked || best === NO_FACE) return;
  contact.depth = depths[best];
  setNormal(probe, best);
}

/**
 * The next cell holds the query at least as deep, and must win a tie: in the corner of a room, this cell's own
 * exposed faces are on the far side of the walls.
 */
function yieldToNeighbours(probe: Probe): void {
  let facesPassed = 0;
  for (let face = 0; face < (probe.flat ? 4 : 6); face++) {
    if (liesBeyond(probe, face)) facesPassed++;
  }
  probe.contact.depth *= 1 - (facesPassed * RELATIVE_TOLERANCE) / 8;
}

/** Where a ray meets an edge of the cell, turns its normal from a buried face to an exposed one. */
export function enterByExposedFace(space: CellSpace, probe: Probe): void {
  const { item, contact, direction } = probe;
  const { x, y, z } = contact.point;
  const tolerance = Math.max(probe.tolerance, contact.distance * RELATIVE_TOLERANCE);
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
    if ((touched & (1 << face)) === 0 || isCovered(space, probe, face)) continue;
    if (leadsThrough(probe, face)) return;
    exposed = face;
  }
  if (exposed !== NO_FACE) setNormal(probe, exposed);
}

function stepOf(face: number, axis: number): number {
  return face >> 1 === axis ? 2 * (face & 1) - 1 : 0;
}

function isCovered({ lattice, store, kinds }: CellSpace, probe: Probe, face: number): boolean {
  const x = probe.cellX + stepOf(face, 0);
  const y = probe.cellY + stepOf(face, 1);
  const z = probe.cellZ + stepOf(face, 2);
  const value = store.get(x, y, z);
  if (value === 0) return false;
  const form = kinds.formOf(value);
  if (!form.plain || (form.layers & probe.mask) === 0) return false;
  if (!probe.clipped) return true;

  // On the other axes the neighbour lies as this cell does.
  const { clipMin, clipMax, offset, tolerance } = probe;
  lattice.boxOfCell(x, y, z, neighbour);
  const { minX, minY, minZ, maxX, maxY, maxZ } = neighbour;
  if (face < 2) return reachesInto(minX, maxX, clipMin.x - offset.x, clipMax.x - offset.x, tolerance);
  if (face < 4) return reachesInto(minY, maxY, clipMin.y - offset.y, clipMax.y - offset.y, tolerance);
  return reachesInto(minZ, maxZ, clipMin.z - offset.z, clipMax.z - offset.z, tolerance);
}

function filterKeepsNeighbour({ store }: CellSpace, probe: Probe, face: number): boolean {
  const { filter, match } = probe;
  if (filter === undefined) return true;
  const { cell } = match;
  cell.x = probe.cellX + stepOf(face, 0);
  cell.y = probe.cellY + stepOf(face, 1);
  cell.z = probe.cellZ + stepOf(face, 2);
  match.id = store.get(cell.x, cell.y, cell.z) & ID_MASK;
  return Boolean(filter(placedMatch(probe)));
}

function leadsThrough({ contact: { normal } }: Probe, face: number): boolean {
  return normal.x * stepOf(face, 0) + normal.y * stepOf(face, 1) + normal.z * stepOf(face, 2) > 0;
}

/** Whether the middle of the query, or the part of its core that is nearest to the cell, is past a face. */
function liesBeyond({ shape, item, contact, tolerance }: Probe, face: number): boolean {
  if (shape.kind > BOX) return contact.depth < shape.radius;
  const side = face < 2 ? item.maxX - item.minX : face < 4 ? item.maxY - item.minY : item.maxZ - item.minZ;
  return depths[face ^ 1] - depths[face] > side + tolerance;
}

function setNormal({ contact }: Probe, face: number): void {
  contact.normal.set(stepOf(face, 0), stepOf(face, 1), stepOf(face, 2));
}
