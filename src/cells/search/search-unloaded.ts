import { BOX, RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import type { Search } from "../../query/search/search.js";
import { OUTWARDS, OVERLAP, PATH, REGION, SWEEP } from "../../query/search/search.js";
import { offerUnloaded, reachesUnloaded, seeksUnloaded } from "../../query/search/unloaded.js";
import { Block } from "../block.js";
import type { CellSpace } from "../cell-space.js";
import { clamp, larger, smaller } from "../compare.js";
import { cellOnAxis } from "../lattice.js";
import { BIAS, type Coverage, type Cube, END } from "../store/coverage.js";
import { selectCell } from "./offer-cell.js";

/** Within this many chunks, looking each one up beats descending the coverage. */
const FEW_CHUNKS = 64;
/** Covers the rounding of a border, as a share of its coordinate. */
const PADDING = 4 * RELATIVE_TOLERANCE;

// Unloaded space asks no filter, so no other query can start and these can be shared.
/** The chunks that the search can reach, biased. */
const range = /* @__PURE__ */ new Block();
/** The chunk where the search starts, biased. */
const start = /* @__PURE__ */ new Int32Array(3);
/** The chunks on offer, biased, and how they divide into cells. */
const offered = { chunks: /* @__PURE__ */ new Block(), chunkSize: 0, cellSize: 0.5 };

/**
 * Offers the search the unloaded space that it might reach, in a 3D grid of cubic cells whose origin is zero.
 * It costs least after the cells have been searched, which draws the limit in.
 */
export function searchUnloaded(space: CellSpace, coverage: Coverage, search: Search): void {
  if (!seeksUnloaded(search)) return;
  findRange(space, search);
  if (range.volume <= FEW_CHUNKS && isRangeResident(space)) return;
  search.item.kind = BOX;
  search.item.radius = 0;
  offered.chunkSize = 1 << space.store.shift;
  offered.cellSize = space.lattice.size.x;
  searchBox(space, search, coverage.root, 0, 0, 0, END, END, END);
}

function findRange({ lattice, store }: CellSpace, search: Search): void {
  const { walk, limit, direction, minX, minY, minZ, maxX, maxY, maxZ } = search;
  const scale = lattice.cellsPerUnit.x / (1 << store.shift);
  const dx = walk !== PATH || direction.x === 0 ? 0 : direction.x * limit;
  const dy = walk !== PATH || direction.y === 0 ? 0 : direction.y * limit;
  const dz = walk !== PATH || direction.z === 0 ? 0 : direction.z * limit;
  const pad =
    2 * search.tolerance + (walk === REGION ? 0 : walk === OUTWARDS ? limit : limit * search.stepLength * PADDING);
  range.minX = clamp(Math.floor((minX + smaller(dx, 0) - pad) * scale) + BIAS, 0, END - 1) | 0;
  range.minY = clamp(Math.floor((minY + smaller(dy, 0) - pad) * scale) + BIAS, 0, END - 1) | 0;
  range.minZ = clamp(Math.floor((minZ + smaller(dz, 0) - pad) * scale) + BIAS, 0, END - 1) | 0;
  range.maxX = clamp(Math.floor((maxX + larger(dx, 0) + pad) * scale) + BIAS + 1, 1, END) | 0;
  range.maxY = clamp(Math.floor((maxY + larger(dy, 0) + pad) * scale) + BIAS + 1, 1, END) | 0;
  range.maxZ = clamp(Math.floor((maxZ + larger(dz, 0) + pad) * scale) + BIAS + 1, 1, END) | 0;
  start[0] = clamp(minX * scale + BIAS, 0, END);
  start[1] = clamp(minY * scale + BIAS, 0, END);
  start[2] = clamp(minZ * scale + BIAS, 0, END);
}

function isRangeResident({ store: { table } }: CellSpace): boolean {
  for (let z = range.minZ; z < range.maxZ; z++) {
    for (let y = range.minY; y < range.maxY; y++) {
      for (let x = range.minX; x < range.maxX; x++) {
        if (table.find(x - BIAS, y - BIAS, z - BIAS) === null) return false;
      }
    }
  }
  return true;
}

/** Searches a box of chunks whose resident ones are all in `cube`. A side at 0 or `END` is at infinity. */
function searchBox(
  space: CellSpace,
  search: Search,
  cube: Cube | null,
  minX: number,
  minY: number,
  minZ: number,
  maxX: number,
  maxY: number,
  maxZ: number,
): void {
  if (maxX <= range.minX || maxY <= range.minY || maxZ <= range.minZ) return;
  if (minX >= range.maxX || minY >= range.maxY || minZ >= range.maxZ) return;
  const { item } = search;
  const side = space.lattice.size.x * (1 << space.store.shift);
  item.minX = minX === 0 ? -Infinity : (minX - BIAS) * side;
  item.minY = minY === 0 ? -Infinity : (minY - BIAS) * side;
  item.minZ = minZ === 0 ? -Infinity : (minZ - BIAS) * side;
  item.maxX = maxX === END ? Infinity : (maxX - BIAS) * side;
  item.maxY = maxY === END ? Infinity : (maxY - BIAS) * side;
  item.maxZ = maxZ === END ? Infinity : (maxZ - BIAS) * side;
  if (!reachesUnloaded(search, item)) return;
  if (cube === null) {
    offered.chunks.set(minX, minY, minZ, maxX, maxY, maxZ);
    offerItem(search);
    return;
  }

  searchOctants(space, search, cube);
  // The rest of the box, as slabs that overlap so as to have no seams.
  const { x, y, z } = cube;
  const width = 2 << cube.level;
  if (minX < x) searchBox(space, search, null, minX, minY, minZ, x, maxY, maxZ);
  if (minY < y) searchBox(space, search, null, minX, minY, minZ, maxX, y, maxZ);
  if (minZ < z) searchBox(space, search, null, minX, minY, minZ, maxX, maxY, z);
  if (x + width < maxX) searchBox(space, search, null, x + width, minY, minZ, maxX, maxY, maxZ);
  if (y + width < maxY) searchBox(space, search, null, minX, y + width, minZ, maxX, maxY, maxZ);
  if (z + width < maxZ) searchBox(space, search, null, minX, minY, z + width, maxX, maxY, maxZ);
}

/** Goes from the octant on the search's side to the opposite one. */
function searchOctants(space: CellSpace, search: Search, cube: Cube): void {
  const half = 1 << cube.level;
  const first =
    +(start[0] >= cube.x + half) | (+(start[1] >= cube.y + half) << 1) | (+(start[2] >= cube.z + half) << 2);
  for (let turn = 0; turn < 8; turn++) {
    const octant = turn ^ first;
    if ((cube.whole & (1 << octant)) !== 0) continue;
    const x = cube.x + (octant & 1) * half;
    const y = cube.y + ((octant >> 1) & 1) * half;
    const z = cube.z + (octant >> 2) * half;
    searchBox(space, search, cube.children[octant], x, y, z, x + half, y + half, z + half);
  }
}

/** A shape without thickness would slip into the seam between two boxes. Like a point, it belongs to the upper one. */
function offerItem(search: Search): void {
  const { item, shape, direction, mode, tolerance } = search;
  if (mode === OVERLAP || mode === SWEEP) {
    const thin = 2 * (tolerance - shape.radius);
    // At the origin, a point has no tolerance.
    const margin = 4 * tolerance || Number.MIN_VALUE;
    if (shape.maxX - shape.minX <= thin && (mode === OVERLAP || direction.x === 0)) item.minX -= margin;
    if (shape.maxY - shape.minY <= thin && (mode === OVERLAP || direction.y === 0)) item.minY -= margin;
    if (shape.maxZ - shape.minZ <= thin && (mode === OVERLAP || direction.z === 0)) item.minZ -= margin;
  }
  offerUnloaded(search, item, nameCell);
}

/** Selects the cell on offer that holds the contact. */
function nameCell(search: Search): void {
  const { item, contact, tolerance } = search;
  const { x, y, z } = contact.point;
  const { chunks } = offered;
  // A contact on a side of the item, which a wrap may have cut, belongs to the cell within.
  const inset = larger(tolerance, RELATIVE_TOLERANCE * Math.max(Math.abs(x), Math.abs(y), Math.abs(z)));
  selectCell(
    search,
    cellWithin(clamp(x, item.minX + inset, item.maxX - inset), chunks.minX, chunks.maxX),
    cellWithin(clamp(y, item.minY + inset, item.maxY - inset), chunks.minY, chunks.maxY),
    cellWithin(clamp(z, item.minZ + inset, item.maxZ - inset), chunks.minZ, chunks.maxZ),
    0,
  );
}

/** A result holds 32 bits. That is past the last cell, so no edit can take a far contact for a real one. */
const FURTHEST_CELL = 0x7fff_ffff;

function cellWithin(at: number, minChunk: number, maxChunk: number): number {
  const { chunkSize, cellSize } = offered;
  const first = minChunk === 0 ? -Infinity : (minChunk - BIAS) * chunkSize;
  const last = maxChunk === END ? Infinity : (maxChunk - BIAS) * chunkSize - 1;
  return clamp(clamp(cellOnAxis(at, 0, cellSize), first, last), -FURTHEST_CELL, FURTHEST_CELL) | 0;
}
