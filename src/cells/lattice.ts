import type { Convex } from "../geometry/convex.js";
import { Point } from "../geometry/point.js";
import { badNumber, checkInteger, checkObject } from "../internal/checks.js";
import { readVec } from "../query/input/read-vec.js";
import type { CellRange, Cells, Vec, Vec3 } from "../query/types.js";
import { Block } from "./block.js";
import { clamp } from "./compare.js";

/** 2^30. Cell coordinates run from minus this to this. */
export const MAX_CELL = 1_073_741_824;

const position = /* @__PURE__ */ new Point();
const farCorner = /* @__PURE__ */ new Point();

/** Where cells lie in the world: cell i begins at `origin + i * size`, computed in just that way. */
export class Lattice {
  readonly flat: boolean;
  readonly origin = new Point();
  /** In 2D, z is 0 here and in `cellsPerUnit`. */
  readonly size = new Point();
  readonly cellsPerUnit = new Point();
  /** The magnitude that the lattice itself brings to the rounding of a border. */
  reach = 0;
  /** How far what a cell holds can reach out of it in x and y, as a hexagon does. `boxOfCells` must cover it. */
  readonly overhang = new Point();

  constructor(flat: boolean, size: Vec3, origin: Vec3) {
    this.flat = flat;
    this.origin.set(origin.x, origin.y, origin.z);
    this.size.set(size.x, size.y, size.z);
    this.cellsPerUnit.set(1 / size.x, 1 / size.y, flat ? 0 : 1 / size.z);
    this.reach = Math.max(Math.abs(origin.x), Math.abs(origin.y), Math.abs(origin.z)) + Math.max(size.x, size.y);
  }

  boxOfCell(x: number, y: number, z: number, out: Convex): void {
    this.boxOfCells(x, y, z, x + 1, y + 1, z + 1, out);
  }

  boxOfBlock({ minX, minY, minZ, maxX, maxY, maxZ }: Block, out: Convex): void {
    this.boxOfCells(minX, minY, minZ, maxX, maxY, maxZ, out);
  }

  /** `out` must be a box already. */
  boxOfCells(minX: number, minY: number, minZ: number, maxX: number, maxY: number, maxZ: number, out: Convex): void {
    const { origin, size } = this;
    out.minX = origin.x + minX * size.x;
    out.minY = origin.y + minY * size.y;
    out.minZ = origin.z + minZ * size.z;
    out.maxX = origin.x + maxX * size.x;
    out.maxY = origin.y + maxY * size.y;
    out.maxZ = origin.z + maxZ * size.z;
  }

  /** Writes a block with every cell that `shape` may overlap. False if that had to be cut to the cells that there are. */
  cellsAround(shape: Convex, out: Block): boolean {
    const { minX, minY, minZ, maxX, maxY, maxZ } = shape;
    const radius = shape.radius - shape.tolerance;
    const { origin, cellsPerUnit: scale, overhang } = this;
    let isWhole = true;
    const cut = (cell: number): number => {
      isWhole &&= cell >= -MAX_CELL && cell <= MAX_CELL + 1;
      return clamp(cell, -MAX_CELL, MAX_CELL + 1);
    };
    out.set(
      cut(Math.floor((minX - radius - overhang.x - origin.x) * scale.x)),
      cut(Math.floor((minY - radius - overhang.y - origin.y) * scale.y)),
      cut(Math.floor((minZ - radius - origin.z) * scale.z)),
      cut(Math.ceil((maxX + radius + overhang.x - origin.x) * scale.x)),
      cut(Math.ceil((maxY + radius + overhang.y - origin.y) * scale.y)),
      this.flat ? 1 : cut(Math.ceil((maxZ + radius - origin.z) * scale.z)),
    );
    return isWhole;
  }

  cellAt(point: Vec, out: Vec3, name = "point"): Vec3 {
    const { origin, size, flat } = this;
    readVec(point, flat, position, name);
    checkObject("out", out, "{ x, y, z }");
    const x = cellOnAxis(position.x, origin.x, size.x);
    const y = cellOnAxis(position.y, origin.y, size.y);
    const z = flat ? 0 : cellOnAxis(position.z, origin.z, size.z);
    if (!(isCell(x) && isCell(y) && isCell(z))) {
      throw new RangeError(`${name} must lie within ${MAX_CELL} cells of the origin, but is in cell ${x}, ${y}, ${z}.`);
    }
    out.x = x | 0;
    out.y = y | 0;
    out.z = z | 0;
    return out;
  }
}

/** The quotient can round across a border, so the borders have the last word. */
export function cellOnAxis(at: number, origin: number, size: number): number {
  const cell = Math.floor((at - origin) / size);
  if (origin + cell * size > at) return cell - 1;
  return origin + (cell + 1) * size <= at ? cell + 1 : cell;
}

function isInteger(value: number): boolean {
  return typeof value === "number" && (value | 0) === value;
}

export function isCell(value: number): boolean {
  return isInteger(value) && value >= -MAX_CELL && value <= MAX_CELL;
}

export function checkCell(x: number, y: number, z: number): void {
  // One test of the three ranges passes all but the last cell.
  const isInner =
    isInteger(x) && isInteger(y) && isInteger(z) && ((x + MAX_CELL) | (y + MAX_CELL) | (z + MAX_CELL)) >= 0;
  if (!(isInner || (isCell(x) && isCell(y) && isCell(z)))) throw badCell(x, y, z);
}

function badCell(x: number, y: number, z: number): Error {
  const [name, value] = isCell(x) ? (isCell(y) ? ["z", z] : ["y", y]) : ["x", x];
  return badNumber(name, value, `a cell coordinate, an integer from ${-MAX_CELL} to ${MAX_CELL}`);
}

/** Checks a caller's range and copies it. */
export function readRange(cells: CellRange, flat: boolean, name = "cells", block = new Block()): Block {
  checkObject(name, cells, "{ from, to }");
  const { from, to } = cells;
  readCorner(from, flat, name, ".from", MAX_CELL, position);
  readCorner(to, flat, name, ".to", MAX_CELL + 1, farCorner);
  const axis = position.x > farCorner.x ? "x" : position.y > farCorner.y ? "y" : "z";
  if (position[axis] > farCorner[axis]) {
    throw new RangeError(
      `${name} is inverted: ${name}.from.${axis} (${position[axis]}) must not be above ${name}.to.${axis} (${farCorner[axis]}).`,
    );
  }
  block.set(position.x, position.y, position.z, farCorner.x, farCorner.y, flat ? 1 : farCorner.z);
  return block;
}

function readCorner(corner: Vec, flat: boolean, name: string, field: string, max: number, out: Point): void {
  readVec(corner, flat, out, name, field);
  // Building the names for a good corner would make garbage.
  if (isCell(out.x) && isCell(out.y) && isCell(out.z)) return;
  for (const axis of ["x", "y", "z"] as const) checkInteger(`${name}${field}.${axis}`, out[axis], -MAX_CELL, max);
}

export function toCells({ minX, minY, minZ, maxX, maxY, maxZ }: Block, flat: boolean): Cells {
  return { from: { x: minX, y: minY, z: minZ }, to: { x: maxX, y: maxY, z: flat ? 0 : maxZ } };
}
