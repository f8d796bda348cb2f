import { CORNER, FACE } from "../geometry/contact.js";
import { RELATIVE_TOLERANCE } from "../geometry/convex.js";
import { keepHit } from "../query/collect.js";
import type { Probe } from "../query/probe.js";
import type { Block } from "./block.js";
import type { CellSpace } from "./cell-space.js";
import type { Chunk } from "./chunk.js";
import { clamp, larger, smaller } from "./compare.js";
import { offerCell, selectCell } from "./offer-cell.js";

/** A move that spans more cells than this is left to the general walk. */
const MAX_CELLS = 128;
/** Well above the rounding of a cell's border, as a share of the largest coordinate, and well below the tolerance. */
const ROUNDING = RELATIVE_TOLERANCE / 256;

// For each axis: how far the box must move to meet the cell, how far to pass it, and its speed.
const LOW = 0;
const HIGH = 1;
const SPEED = 2;
const AXIS_STRIDE = 3;
const NO_AXIS = -1;
const gaps = /* @__PURE__ */ new Float64Array(3 * AXIS_STRIDE);
/** When the box first met the face of a cell in this sweep. Later cells that it meets no sooner lose the tie. */
const firstFace = /* @__PURE__ */ new Float64Array(1);

/** Sweeps a box a short way, for a probe that is not screened. False, with nothing done, if the way is long. */
export function sweepBox(space: CellSpace, probe: Probe, stored: Block): boolean {
  const { origin, cellsPerUnit: scale, reach } = space.lattice;
  const { shape } = probe;
  const { x: dx, y: dy, z: dz } = probe.direction;
  // Leaves out the cells that the box only touches, such as the floor that it slides on.
  const inset = probe.tolerance / 2 - (reach + probe.distancePerStep) * ROUNDING;
  const fromX = Math.floor((shape.minX + smaller(dx, 0) + inset - origin.x) * scale.x);
  const fromY = Math.floor((shape.minY + smaller(dy, 0) + inset - origin.y) * scale.y);
  const fromZ = Math.floor((shape.minZ + smaller(dz, 0) + inset - origin.z) * scale.z);
  const toX = Math.floor((shape.maxX + larger(dx, 0) - inset - origin.x) * scale.x) + 1;
  const toY = Math.floor((shape.maxY + larger(dy, 0) - inset - origin.y) * scale.y) + 1;
  const toZ = Math.floor((shape.maxZ + larger(dz, 0) - inset - origin.z) * scale.z) + 1;
  if (toX <= stored.minX || toY <= stored.minY || toZ <= stored.minZ) return true;
  if (fromX >= stored.maxX || fromY >= stored.maxY || fromZ >= stored.maxZ) return true;
  const volume = (toX - fromX) * (toY - fromY) * (toZ - fromZ);
  if (!(volume > 0 && volume <= MAX_CELLS && toX > fromX && toY > fromY)) return false;

  sweepCells(space, probe, fromX | 0, fromY | 0, fromZ | 0, toX | 0, toY | 0, toZ | 0);
  return true;
}

/** Goes in the order that breaks ties. */
function sweepCells(
  space: CellSpace,
  probe: Probe,
  minX: number,
  minY: number,
  minZ: number,
  maxX: number,
  maxY: number,
  maxZ: number,
): void {
  const { table, shift } = space.store;
  let chunk: Chunk | null = null;
  firstFace[0] = Infinity;
  for (let z = minZ; z < maxZ; z++) {
    for (let y = minY; y < maxY; y++) {
      for (let x = minX; x < maxX; x++) {
        if (chunk === null || chunk.x !== x >> shift || chunk.y !== y >> shift || chunk.z !== z >> shift) {
          chunk = table.find(x >> shift, y >> shift, z >> shift);
          if (chunk === null) continue;
        }
        const value = chunk.get(x, y, z);
        if (value !== 0) sweepCell(space, probe, x, y, z, value);
      }
    }
  }
}

/** What `sweepAgainst` finds for two boxes, to the last bit, without the axes that other shapes need. */
function sweepCell(space: CellSpace, probe: Probe, x: number, y: number, z: number, value: number): void {
  const form = space.kinds.formOf(value);
  if (!form.plain) {
    offerCell(space, probe, x, y, z, value);
    return;
  }
  if ((form.layers & probe.mask) === 0) return;
  space.lattice.boxOfCell(x, y, z, probe.item);
  measureGaps(probe);

  const { tolerance } = probe;
  const end = (probe.flat ? 2 : 3) * AXIS_STRIDE;
  let touch = 0;
  let sinkStart = 0;
  let sinkEnd = 1;
  let lastEntered = NO_AXIS;
  for (let axis = 0; axis < end; axis += AXIS_STRIDE) {
    const low = gaps[axis + LOW];
    const high = gaps[axis + HIGH];
    const speed = gaps[axis + SPEED];
    if (high <= tolerance) return;
    if (high < 2 * (speed + tolerance) && speed > 0) {
      sinkEnd = Math.min(sinkEnd, (high - Math.max(tolerance, high * RELATIVE_TOLERANCE)) / speed);
    }
    if (low < -tolerance) continue;
    if (speed === 0) return;
    if (low > tolerance) touch = Math.max(touch, low / speed);
    const sunk = (low + Math.max(tolerance, low * RELATIVE_TOLERANCE)) / speed;
    if (sunk > sinkStart || lastEntered === NO_AXIS) {
      sinkStart = sunk;
      lastEntered = axis;
    }
  }
  if (lastEntered === NO_AXIS) {
    offerCell(space, probe, x, y, z, value);
  } else if (sinkStart < sinkEnd && touch <= probe.limit && touch < firstFace[0]) {
    probe.contact.distance = touch;
    describeContact(probe, lastEntered, end);
    if (probe.contact.feature === FACE) firstFace[0] = touch;
    selectCell(probe, x, y, z, value);
    keepHit(probe, false);
  }
}

function measureGaps({ shape, item, direction }: Probe): void {
  const { x, y, z } = direction;
  gaps[LOW] = x < 0 ? shape.minX - item.maxX : item.minX - shape.maxX;
  gaps[HIGH] = x < 0 ? shape.maxX - item.minX : item.maxX - shape.minX;
  gaps[SPEED] = Math.abs(x);
  gaps[AXIS_STRIDE + LOW] = y < 0 ? shape.minY - item.maxY : item.minY - shape.maxY;
  gaps[AXIS_STRIDE + HIGH] = y < 0 ? shape.maxY - item.minY : item.maxY - shape.minY;
  gaps[AXIS_STRIDE + SPEED] = Math.abs(y);
  gaps[2 * AXIS_STRIDE + LOW] = z < 0 ? shape.minZ - item.maxZ : item.minZ - shape.maxZ;
  gaps[2 * AXIS_STRIDE + HIGH] = z < 0 ? shape.maxZ - item.minZ : item.maxZ - shape.minZ;
  gaps[2 * AXIS_STRIDE + SPEED] = Math.abs(z);
}

/** Fills in the contact at `contact.distance`. */
function describeContact(probe: Probe, lastEntered: number, end: number): void {
  const { shape, item, direction, contact } = probe;
  const t = contact.distance;
  const minX = shape.minX + direction.x * t;
  const minY = shape.minY + direction.y * t;
  const minZ = shape.minZ + direction.z * t;
  const maxX = shape.maxX + direction.x * t;
  const maxY = shape.maxY + direction.y * t;
  const maxZ = shape.maxZ + direction.z * t;
  let { tolerance } = probe;
  if (t > 0) tolerance = Math.max(tolerance, Math.max(-minX, -minY, -minZ, maxX, maxY, maxZ) * RELATIVE_TOLERANCE);

  contact.feature = FACE;
  for (let axis = 0; axis < end; axis += AXIS_STRIDE) {
    if (axis !== lastEntered && gaps[axis + SPEED] * t - gaps[axis + LOW] <= tolerance) contact.feature = CORNER;
  }
  const { normal, point } = contact;
  normal.x = lastEntered === 0 ? -Math.sign(direction.x) : 0;
  normal.y = lastEntered === AXIS_STRIDE ? -Math.sign(direction.y) : 0;
  normal.z = lastEntered === 2 * AXIS_STRIDE ? -Math.sign(direction.z) : 0;
  point.x = clamp(clamp(item.minX / 2 + item.maxX / 2, minX, maxX), item.minX, item.maxX);
  point.y = clamp(clamp(item.minY / 2 + item.maxY / 2, minY, maxY), item.minY, item.maxY);
  point.z = clamp(clamp(item.minZ / 2 + item.maxZ / 2, minZ, maxZ), item.minZ, item.maxZ);
  // Rounding may leave the point just inside, and a mover rests exactly on it.
  if (normal.x !== 0) point.x = normal.x > 0 ? item.maxX : item.minX;
  else if (normal.y !== 0) point.y = normal.y > 0 ? item.maxY : item.minY;
  else point.z = normal.z > 0 ? item.maxZ : item.minZ;
  contact.inside = false;
  contact.depth = 0;
}
