import type { Block } from "../../cells/block.js";
import type { Vec3 } from "../../query/types.js";
import { type Metric, wrapCell } from "../search/metric.js";
import type { Topology } from "./topology.js";

const NO_CELL = -1;
/** A patch is this many cells a side, and so fills one page of `Labels`. */
export const PATCH = 16;
/** No neighbour lies more cells away along an axis. */
export const REACH = 2;

/**
 * Numbers the cells of an area, patch by patch: `cell >> 8` is its patch, and the low bits are its row and column in that.
 * Coordinates here count from the area's corner; x and y are in cells, u and v in places.
 */
export class TileArea {
  readonly #shiftX: number = 0;
  readonly #shiftY: number = 0;
  /** 1 if the area's first line is a shifted one. */
  readonly #phase: number = 0;
  readonly topology: Topology;
  readonly block: Block;
  readonly width: number = 0;
  readonly height: number = 0;
  /** In cells; 0 on an axis that does not wrap. */
  readonly periodX: number = 0;
  readonly periodY: number = 0;
  readonly wraps: boolean;
  /** The place of the corner. */
  readonly minU: number = 0.5;
  readonly minV: number = 0.5;
  /** Each row of patches takes `1 << rowShift` numbers, not all of them used. */
  readonly rowShift: number = 0;
  readonly patches: number = 0;
  /** What each move adds to each cell of a patch, eight to a cell; then the same for one cell by an edge. */
  readonly steps = new Int32Array(257 * 8);

  constructor(block: Block, topology: Topology, metric: Metric) {
    const { shiftX, shiftY, moves } = topology;
    this.topology = topology;
    this.block = block;
    this.width = block.maxX - block.minX;
    this.height = block.maxY - block.minY;
    this.periodX = metric.periodX >> shiftX;
    this.periodY = metric.periodY >> shiftY;
    this.wraps = this.periodX + this.periodY > 0;
    this.minU = block.minX * (1 + shiftX);
    this.minV = block.minY * (1 + shiftY);
    this.rowShift = 32 - Math.clz32((this.width - 1) >> 4);
    this.patches = ((this.height + 15) >> 4) << this.rowShift;
    this.#shiftX = shiftX;
    this.#shiftY = shiftY;
    this.#phase = ((shiftX ? block.minY : block.minX) + topology.even) & 1;
    for (let cell = 0; cell < 256; cell++) {
      for (let move = 0; move < moves.length; move++) {
        const x = (this.uOf(cell) + moves[move].x) >> shiftX;
        const y = (this.vOf(cell) + moves[move].y) >> shiftY;
        this.steps[(cell << 3) | move] = this.#number(x, y) - cell;
      }
    }
  }

  xOf(cell: number): number {
    return (((cell >> 8) & ~(-1 << this.rowShift)) << 4) | (cell & 15);
  }

  yOf(cell: number): number {
    return (((cell >> 8) >> this.rowShift) << 4) | ((cell >> 4) & 15);
  }

  uOf(cell: number): number {
    return (this.xOf(cell) << this.#shiftX) | (((cell >> 4) + this.#phase) & this.#shiftX);
  }

  vOf(cell: number): number {
    return (this.yOf(cell) << this.#shiftY) | ((cell + this.#phase) & this.#shiftY);
  }

  /** 1 if this row, or column, is staggered and shifted. */
  shiftOf(line: number): number {
    return (line + this.#phase) & (this.#shiftX | this.#shiftY);
  }

  /** `NO_CELL` outside the area, once wrapped. */
  cellAt(x: number, y: number): number {
    const column = wrapCell(x, 0, this.periodX);
    const row = wrapCell(y, 0, this.periodY);
    return column >= 0 && row >= 0 && column < this.width && row < this.height ? this.#number(column, row) : NO_CELL;
  }

  /** The cell of a place, counted from the grid's origin, that is at or near a centre. */
  cellNear(u: number, v: number): number {
    const across = Math.floor((this.#shiftY ? u - this.minU : v - this.minV) + 0.5);
    const along = (this.#shiftY ? v - this.minV : u - this.minU) - this.shiftOf(across);
    const cell = Math.floor((this.#shiftX | this.#shiftY ? along / 2 : along) + 0.5);
    return this.#shiftY ? this.cellAt(across, cell) : this.cellAt(cell, across);
  }

  /** The same for a centre, and quicker. */
  cellOf({ x: u, y: v }: Vec3): number {
    const x = u - this.minU;
    const y = v - this.minV;
    const isInside = x >= 0 && y >= 0 && x < this.width << this.#shiftX && y < this.height << this.#shiftY;
    return isInside ? this.#number(x >> this.#shiftX, y >> this.#shiftY) : this.cellNear(u, v);
  }

  /** Where so many moves lead, or back if negative. */
  moved(cell: number, move: number, count: number): number {
    const { x, y } = this.topology.moves[move];
    return this.cellAt(
      (this.uOf(cell) + Math.imul(x, count)) >> this.#shiftX,
      (this.vOf(cell) + Math.imul(y, count)) >> this.#shiftY,
    );
  }

  /** Where a cell's moves are in `steps`, until the next call. A move that leaves the area leads to `NO_CELL`. */
  stepsOf(cell: number): number {
    const x = this.xOf(cell);
    const y = this.yOf(cell);
    const isInside = x >= REACH && y >= REACH && x < this.width - REACH && y < this.height - REACH;
    return isInside ? (cell & 255) << 3 : this.#stepsByEdge(cell);
  }

  /** For a move that stays in the area. */
  next(cell: number, move: number): number {
    return (cell + this.steps[(this.wraps ? this.stepsOf(cell) : (cell & 255) << 3) | move]) | 0;
  }

  /** Whether there are whole patches all round this one, with no seam between. */
  isInner(patch: number): boolean {
    const x = this.xOf(patch << 8);
    const y = this.yOf(patch << 8);
    return x > 0 && y > 0 && x + 2 * PATCH <= this.width && y + 2 * PATCH <= this.height;
  }

  /** Visits each patch that holds any of these cells, once wrapped; `max` is excluded. */
  forEachPatch(minX: number, minY: number, maxX: number, maxY: number, visit: (patch: number) => void): void {
    const columns = patchesOnAxis(minX, maxX, this.width, this.periodX);
    for (const row of patchesOnAxis(minY, maxY, this.height, this.periodY)) {
      for (const column of columns) visit((row << this.rowShift) | column);
    }
  }

  #stepsByEdge(cell: number): number {
    for (let move = 0; move < this.topology.moves.length; move++)
      this.steps[2048 + move] = this.moved(cell, move, 1) - cell;
    return 2048;
  }

  #number(x: number, y: number): number {
    return (((((y >> 4) << this.rowShift) + (x >> 4)) << 8) + ((y & 15) << 4) + (x & 15)) | 0;
  }
}

function patchesOnAxis(min: number, max: number, size: number, period: number): number[] {
  const patches: number[] = [];
  const first = period === 0 ? Math.max(min, 0) : wrapCell(min, 0, period);
  const end = period === 0 ? max : first + max - min;
  for (let patch = first >> 4; patch * PATCH < Math.min(end, size) && first < Math.min(end, size); patch++)
    patches.push(patch);
  for (let patch = 0; period > 0 && patch * PATCH < end - size && patch < first >> 4; patch++) patches.push(patch);
  return patches;
}
