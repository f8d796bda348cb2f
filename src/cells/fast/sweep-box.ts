import { CORNER, FACE } from "../../geometry/contact.js";
import { RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { forwardPart } from "../../query/capabilities.js";
import type { Search } from "../../query/search/search.js";
import { NO_AXIS, X, Y, Z } from "../axes.js";
import type { Block } from "../block.js";
import type { CellSpace } from "../cell-space.js";
import { clamp, larger, smaller } from "../compare.js";
import { offerCell, selectCell } from "../search/offer-cell.js";
import type { Chunk } from "../store/chunk.js";
import { isAir, RUN } from "./is-air.js";

/** A move that spans more cells than this is left to the general walk. */
export const MAX_SWEPT_CELLS = 128;
/** Well above the rounding of a cell's border, as a share of the largest coordinate, and well below the tolerance. */
export const ROUNDING = RELATIVE_TOLERANCE / 256;

/** Sweeps a box a short way, for a search that is not screened. False, with nothing done, if the way is long or far out. */
export function sweepBox(space: CellSpace, search: Search, stored: Block): boolean {
  const { origin, cellsPerUnit: scale, reach } = space.lattice;
  // Cells as thin as the tolerance are sheets, which only the general test stops at.
  if (search.tolerance * (scale.x + scale.y) > 1 / 8) return false;
  const { shape } = search;
  const { x: dx, y: dy, z: dz } = search.direction;
  const aheadX = forwardPart(dx);
  const aheadY = forwardPart(dy);
  const aheadZ = forwardPart(dz);
  // Leaves out the cells that the box only touches, such as the floor that it slides on.
  const inset = search.tolerance / 2 - (reach + search.stepLength) * ROUNDING;
  const fromX = Math.floor((shape.minX + (dx - aheadX) + inset - origin.x) * scale.x);
  const fromY = Math.floor((shape.minY + (dy - aheadY) + inset - origin.y) * scale.y);
  const fromZ = Math.floor((shape.minZ + (dz - aheadZ) + inset - origin.z) * scale.z);
  const toX = Math.floor((shape.maxX + aheadX - inset - origin.x) * scale.x) + 1;
  const toY = Math.floor((shape.maxY + aheadY - inset - origin.y) * scale.y) + 1;
  const toZ = Math.floor((shape.maxZ + aheadZ - inset - origin.z) * scale.z) + 1;
  if (toX <= stored.minX || toY <= stored.minY || toZ <= stored.minZ) return true;
  if (fromX >= stored.maxX || fromY >= stored.maxY || fromZ >= stored.maxZ) return true;
  const volume = (toX - fromX) * (toY - fromY) * (toZ - fromZ);
  if (!(volume > 0 && volume <= MAX_SWEPT_CELLS && toX > fromX && toY > fromY)) return false;

  sweepCells(space, search, fromX | 0, fromY | 0, fromZ | 0, toX | 0, toY | 0, toZ | 0);
  return true;
}

/** Goes in the order that breaks ties, so once the box meets a face, no cell in that layer or behind it can win. */
function sweepCells(
  space: CellSpace,
  search: Search,
  minX: number,
  minY: number,
  minZ: number,
  maxX: number,
  maxY: number,
  maxZ: number,
): void {
  const { table, shift } = space.store;
  const { direction } = search;
  let chunk = table.find(minX >> shift, minY >> shift, minZ >> shift);
  const inOneChunk = ((minX ^ (maxX - 1)) | (minY ^ (maxY - 1)) | (minZ ^ (maxZ - 1))) >> shift === 0;
  if (inOneChunk && chunk === null) return;
  if (inOneChunk && (minX ^ (maxX - 1)) < RUN && isAir(chunk as Chunk, minX, minY, minZ, maxX, maxY, maxZ)) return;

  for (let z = minZ; z < maxZ; z++) {
    for (let y = minY; y < maxY; y++) {
      for (let x = minX; x < maxX; x++) {
        if (!inOneChunk) chunk = table.find(x >> shift, y >> shift, z >> shift);
        if (chunk === null) continue;
        const slot = chunk.slotAt(chunk.indexOf(x, y, z));
        if (slot === chunk.airSlot) continue;
        const face = sweepCell(space, search, x, y, z, chunk.valueOfSlot(slot));
        if (face === Y) {
          if (direction.y < 0) minY = y + 1;
          else maxY = y;
          break;
        }
        if (face === X) {
          if (direction.x < 0) minX = x + 1;
          else maxX = x;
        } else if (face === Z) {
          if (direction.z > 0) return;
          y = maxY;
          break;
        }
      }
    }
  }
}

/**
 * What `sweepAgainst` finds for two boxes, to the last bit, without the axes that other shapes need.
 * Returns the axis of the cell's face, if the box meets one squarely.
 */
function sweepCell(space: CellSpace, search: Search, x: number, y: number, z: number, value: number): number {
  const collider = space.kinds.colliderOf(value);
  if (!collider.plain) {
    offerCell(space, search, x, y, z, value);
    return NO_AXIS;
  }
  if ((collider.layers & search.mask) === 0) return NO_AXIS;
  space.lattice.boxOfCell(x, y, z, search.item);
  measureGaps(search);

  const { tolerance } = search;
  const axes = search.flat ? 2 : 3;
  let touch = 0;
  let sinkStart = 0;
  let sinkEnd = 1;
  let lastEntered = NO_AXIS;
  for (let axis = 0; axis < axes; axis++) {
    const low = lows[axis];
    const high = highs[axis];
    const speed = speeds[axis];
    if (high <= tolerance) return NO_AXIS;
    if (high < 2 * (speed + tolerance) && speed > 0) {
      sinkEnd = smaller(sinkEnd, (high - larger(tolerance, high * RELATIVE_TOLERANCE)) / speed);
    }
    if (low < -tolerance) continue;
    if (speed === 0) return NO_AXIS;
    if (low > tolerance) touch = larger(touch, low / speed);
    const sunk = (low + larger(tolerance, low * RELATIVE_TOLERANCE)) / speed;
    if (sunk > sinkStart || lastEntered === NO_AXIS) {
      sinkStart = sunk;
      lastEntered = axis;
    }
  }
  if (lastEntered === NO_AXIS) offerCell(space, search, x, y, z, value);
  if (lastEntered === NO_AXIS || sinkStart >= sinkEnd || touch > search.limit) return NO_AXIS;
  search.contact.distance = touch;
  describeContact(search, lastEntered, axes);
  selectCell(search, x, y, z, value);
  search.report(search.item);
  return search.contact.feature === FACE ? lastEntered : NO_AXIS;
}

// For each axis: how far the box must move to meet the cell, how far to pass it, and its speed.
const lows = /* @__PURE__ */ new Float64Array(3);
const highs = /* @__PURE__ */ new Float64Array(3);
const speeds = /* @__PURE__ */ new Float64Array(3);

function measureGaps({ shape, item, direction }: Search): void {
  const { x, y, z } = direction;
  lows[X] = x < 0 ? shape.minX - item.maxX : item.minX - shape.maxX;
  highs[X] = x < 0 ? shape.maxX - item.minX : item.maxX - shape.minX;
  speeds[X] = Math.abs(x);
  lows[Y] = y < 0 ? shape.minY - item.maxY : item.minY - shape.maxY;
  highs[Y] = y < 0 ? shape.maxY - item.minY : item.maxY - shape.minY;
  speeds[Y] = Math.abs(y);
  lows[Z] = z < 0 ? shape.minZ - item.maxZ : item.minZ - shape.maxZ;
  highs[Z] = z < 0 ? shape.maxZ - item.minZ : item.maxZ - shape.minZ;
  speeds[Z] = Math.abs(z);
}

/** Fills in the contact at `contact.distance`. */
function describeContact(search: Search, lastEntered: number, axes: number): void {
  const { shape, item, direction, contact } = search;
  const t = contact.distance;
  const minX = shape.minX + direction.x * t;
  const minY = shape.minY + direction.y * t;
  const minZ = shape.minZ + direction.z * t;
  const maxX = shape.maxX + direction.x * t;
  const maxY = shape.maxY + direction.y * t;
  const maxZ = shape.maxZ + direction.z * t;
  let { tolerance } = search;
  if (t > 0) tolerance = Math.max(tolerance, Math.max(-minX, -minY, -minZ, maxX, maxY, maxZ) * RELATIVE_TOLERANCE);

  contact.feature = FACE;
  for (let axis = 0; axis < axes; axis++) {
    if (axis !== lastEntered && speeds[axis] * t - lows[axis] <= tolerance) contact.feature = CORNER;
  }
  const { normal, point } = contact;
  normal.x = lastEntered === X ? -Math.sign(direction.x) : 0;
  normal.y = lastEntered === Y ? -Math.sign(direction.y) : 0;
  normal.z = lastEntered === Z ? -Math.sign(direction.z) : 0;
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
