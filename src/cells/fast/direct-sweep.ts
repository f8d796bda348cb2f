import { RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import { isGiven } from "../../internal/checks.js";
import { isOnlyBox } from "../../query/input/read-shape.js";
import type { SpatialQuery } from "../../query/spatial-query.js";
import type { Box, Hit, QueryOptions, Shape, Vec, Vec3 } from "../../query/types.js";
import type { CellSpace } from "../cell-space.js";
import { clamp } from "../compare.js";
import { directMask, hitOn } from "./direct.js";
import { isLoadedAir } from "./is-air.js";
import { ROUNDING } from "./sweep-box.js";

/** In voxels: the sides of the box, and its move on each axis, added up. */
const MAX_REACH = 24;

/** What the three axes of a sweep share. */
class Measures {
  voxelSize = 0;
  voxelsPerUnit = 0;
  tolerance = 0;
  /** Leaves out the voxels that the box only touches. */
  inset = 0;
  length = 0;
  /** Well above the tolerance anywhere on the way. */
  margin = 0;
}

const measures = /* @__PURE__ */ new Measures();

/** One axis of a moving box. */
class Span {
  min = 0;
  max = 0;
  move = 0;
  // The layers of voxels that the box has been in so far.
  from = 0;
  to = 0;
  /** The next layer on the way, how far off that is, and when the box meets it: never, if it stops short. */
  layer = 0;
  gap = 0;
  time = 0;

  start(): void {
    const { inset, voxelsPerUnit } = measures;
    this.from = Math.floor((this.min + inset) * voxelsPerUnit) | 0;
    this.to = (Math.floor((this.max - inset) * voxelsPerUnit) + 1) | 0;
    this.#lookAhead();
  }

  enterLayer(): void {
    if (this.move < 0) this.from--;
    else this.to++;
    this.#lookAhead();
  }

  #lookAhead(): void {
    const { move } = this;
    const gap = move < 0 ? this.min - this.from * measures.voxelSize : this.to * measures.voxelSize - this.max;
    const speed = Math.abs(move);
    this.layer = move < 0 ? this.from - 1 : this.to;
    this.gap = gap;
    if (gap >= speed || speed === 0) this.time = Infinity;
    else this.time = gap > measures.tolerance ? gap / speed : 0;
  }

  /** Whether, when `leader` meets its layer, the box is well into this axis of a voxel, and stays so as it sinks in. */
  surelyCovers(cell: number, leader: Span): boolean {
    if (this === leader) return Math.abs(this.move) - this.gap > measures.margin;
    const { voxelSize, margin, length } = measures;
    const moved = this.move * leader.time;
    const sure = margin + (margin * length) / Math.abs(leader.move);
    return (
      this.time > leader.time + margin / length &&
      this.max + moved - cell * voxelSize > sure &&
      (cell + 1) * voxelSize - (this.min + moved) > sure
    );
  }

  contactOn(cell: number, leader: Span): number {
    const low = cell * measures.voxelSize;
    const high = (cell + 1) * measures.voxelSize;
    if (this === leader) return this.move < 0 ? high : low;
    const moved = this.move * leader.time;
    return clamp(clamp(low / 2 + high / 2, this.min + moved, this.max + moved), low, high) + 0;
  }

  normalOn(leader: Span): number {
    return this !== leader ? 0 : this.move < 0 ? 1 : -1;
  }
}

// No caller's code runs meanwhile, so these can be shared.
const x = /* @__PURE__ */ new Span();
const y = /* @__PURE__ */ new Span();
const z = /* @__PURE__ */ new Span();

/** Moves a box into one layer of voxels after another, in the order that its faces meet them. */
export function sweepDirectly(
  source: SpatialQuery,
  space: CellSpace,
  shape: Shape,
  delta: Vec,
  options: QueryOptions | undefined,
  out: Hit | undefined,
): Hit | null | undefined {
  if (!(isGiven(shape) && isGiven((shape as Box).min) && isOnlyBox(shape))) return undefined;
  const mask = directMask(options, out);
  if (mask === 0 || !aim(space, shape, delta as Vec3)) return undefined;
  const { store } = space;
  if (!isLoadedAir(store, x.from, y.from, z.from, x.to, y.to, z.to)) return undefined;
  for (;;) {
    const leader = y.time <= x.time && y.time <= z.time ? y : x.time <= z.time ? x : z;
    if (leader.time === Infinity) return null;
    const hit = meetLayer(source, space, leader, mask, out);
    if (hit !== null) return hit;
    leader.enterLayer();
  }
}

/** False if the input is bad, or the way is long or far out. */
function aim({ lattice }: CellSpace, box: Box, delta: Vec3): boolean {
  if (!(isGiven(delta) && isGiven(box.max))) return false;
  const { x: minX, y: minY, z: minZ } = box.min as Vec3;
  const { x: maxX, y: maxY, z: maxZ } = box.max as Vec3;
  const { x: moveX, y: moveY, z: moveZ } = delta;
  if (typeof minX !== "number" || typeof minY !== "number" || typeof minZ !== "number") return false;
  if (typeof maxX !== "number" || typeof maxY !== "number" || typeof maxZ !== "number") return false;
  if (typeof moveX !== "number" || typeof moveY !== "number" || typeof moveZ !== "number") return false;

  const scale = lattice.cellsPerUnit.x;
  const length = Math.sqrt(moveX * moveX + moveY * moveY + moveZ * moveZ);
  const tolerance = Math.max(-minX, -minY, -minZ, maxX, maxY, maxZ) * RELATIVE_TOLERANCE;
  const margin = 4 * (tolerance + (lattice.reach + length) * RELATIVE_TOLERANCE);
  const reach = (maxX - minX + (maxY - minY) + (maxZ - minZ) + 3 * length) * scale;
  const isThick = maxX - minX > margin && maxY - minY > margin && maxZ - minZ > margin;
  if (!(isThick && reach < MAX_REACH && margin * scale < 1 / 1024)) return false;

  measures.voxelSize = lattice.size.x;
  measures.voxelsPerUnit = scale;
  measures.tolerance = tolerance;
  measures.inset = tolerance / 2 - (lattice.reach + length) * ROUNDING;
  measures.length = length;
  measures.margin = margin;
  x.min = minX;
  y.min = minY;
  z.min = minZ;
  x.max = maxX;
  y.max = maxY;
  z.max = maxZ;
  x.move = moveX;
  y.move = moveY;
  z.move = moveZ;
  x.start();
  y.start();
  z.start();
  return true;
}

/** The first voxel of the leader's next layer, in the order that breaks ties. Null if the layer is free. */
function meetLayer(
  source: SpatialQuery,
  { store, kinds }: CellSpace,
  leader: Span,
  mask: number,
  out: Hit | undefined,
): Hit | null | undefined {
  const { table, shift } = store;
  const { layer } = leader;
  const fromX = leader === x ? layer : x.from;
  const fromY = leader === y ? layer : y.from;
  const fromZ = leader === z ? layer : z.from;
  const toX = leader === x ? layer + 1 : x.to;
  const toY = leader === y ? layer + 1 : y.to;
  const toZ = leader === z ? layer + 1 : z.to;
  for (let cellZ = fromZ; cellZ < toZ; cellZ++) {
    for (let cellY = fromY; cellY < toY; cellY++) {
      for (let cellX = fromX; cellX < toX; cellX++) {
        const chunk = table.find(cellX >> shift, cellY >> shift, cellZ >> shift);
        if (chunk === null && store.keeper !== null) return undefined;
        const value = chunk === null ? 0 : chunk.get(cellX, cellY, cellZ);
        if (value === 0) continue;
        const collider = kinds.colliderOf(value);
        if ((collider.layers & mask) === 0) continue;
        const isSquarely =
          x.surelyCovers(cellX, leader) && y.surelyCovers(cellY, leader) && z.surelyCovers(cellZ, leader);
        if (!(collider.plain && isSquarely)) return undefined;
        return describeContact(hitOn(source, value, cellX, cellY, cellZ, out), leader);
      }
    }
  }
  return null;
}

function describeContact(hit: Hit, leader: Span): Hit {
  const { cell, point, normal } = hit;
  hit.t = leader.time;
  hit.distance = leader.time * measures.length;
  point.x = x.contactOn(cell.x, leader);
  point.y = y.contactOn(cell.y, leader);
  point.z = z.contactOn(cell.z, leader);
  normal.x = x.normalOn(leader);
  normal.y = y.normalOn(leader);
  normal.z = z.normalOn(leader);
  return hit;
}
