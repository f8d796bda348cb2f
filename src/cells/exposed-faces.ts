import { BOX, RELATIVE_TOLERANCE } from "../geometry/convex.js";
import type { Probe } from "../query/probe.js";
import type { CellSpace } from "./cell-space.js";

// These look at the probe's current item, a full cell whose box is `probe.item`.
// Faces are numbered -x, +x, -y, +y, -z, +z.
const NO_FACE = -1;
/** For each face, how far the query must move through it to leave the cell. */
const depths = /* @__PURE__ */ new Float64Array(6);

/** Turns the way out of a cell that a sweep starts in, so that it does not lead into the next one. */
export function leaveByExposedFace(space: CellSpace, probe: Probe): void {
  const { shape, item, contact } = probe;
  const { radius } = shape;
  depths[0] = shape.maxX + radius - item.minX;
  depths[1] = item.maxX - shape.minX + radius;
  depths[2] = shape.maxY + radius - item.minY;
  depths[3] = item.maxY - shape.minY + radius;
  depths[4] = shape.maxZ + radius - item.minZ;
  depths[5] = item.maxZ - shape.minZ + radius;

  let blocked = false;
  let best = NO_FACE;
  for (let face = 0; face < (probe.flat ? 4 : 6); face++) {
    if (!isCovered(space, probe, face)) {
      if (best === NO_FACE || depths[face] < depths[best]) best = face;
    } else if (leadsThrough(probe, face)) {
      blocked = true;
      if (!liesBeyond(probe, face)) continue;
      // The neighbour holds the query at least as deep, and must win a tie. In the corner of a room,
      // this cell's own exposed faces are on the far side of the walls.
      contact.depth -= contact.depth * RELATIVE_TOLERANCE;
      return;
    }
  }
  if (!blocked || best === NO_FACE) return;
  contact.depth = depths[best];
  setNormal(probe, best);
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

function isCovered({ store, kinds }: CellSpace, probe: Probe, face: number): boolean {
  const value = store.get(probe.cellX + stepOf(face, 0), probe.cellY + stepOf(face, 1), probe.cellZ + stepOf(face, 2));
  if (value === 0) return false;
  const form = kinds.formOf(value);
  return form.plain && (form.layers & probe.mask) !== 0;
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
