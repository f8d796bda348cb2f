import { type Convex, RELATIVE_TOLERANCE } from "../../../geometry/convex.js";
import { powerOfTwoFor } from "../../../internal/arrays.js";
import type { Buckets } from "./buckets.js";
import type { Runs } from "./runs.js";

/** Cells exceed their bodies by more than rounding can, so that bodies which meet are at most one cell apart. */
const ROOM = 1 + 1 / 1024;
/** Keeps the inverse of a cell's size finite. */
const SMALLEST_CELL = 1e-300;

const CELLS_PER_BODY = 2;
const BUCKETS_PER_BODY = 2.6;
const NARROWING = 0.8;
/** Enough for the shortest rows and layers, three times over. */
const MIN_BUCKETS_2D = 32;
const MIN_BUCKETS_3D = 128;
const MIN_SPAN = 3;
/** Starting on a row of cells costs about as much as testing this many boxes. */
const ROW_COST = 3;

/**
 * The grid for bodies of one size class. Each lies in the cell of its minimum corner, and no cell is smaller than
 * a body. Cells are numbered row by row, and those numbers wrap round a table of buckets.
 */
export class Tier {
  // The block of cells that `cover` chose.
  #corner = 0;
  #columnCount = 0;
  #rowCount = 0;
  #layerCount = 0;

  readonly is3D: boolean;
  /** The bodies that it had when it was laid out. */
  count = 0;

  // The bounds of the bodies' minimum corners, and their largest sizes.
  minX = 0;
  minY = 0;
  minZ = 0;
  maxX = 0;
  maxY = 0;
  maxZ = 0;
  sizeX = 0;
  sizeY = 0;
  sizeZ = 0;

  /** Cells are at least this wide, so that small bodies far apart do not leave most of them empty. */
  spacing = 0;
  /** Lowered when that crowds them. */
  maxSpacing = Infinity;
  /** Cells are this many times as large across their rows, since each row that a query meets is a cache miss. */
  stretch = 1;
  cellsPerX = 0;
  cellsPerY = 0;
  cellsPerZ = 0;

  firstBucket = 0;
  bucketCount = 0;
  /** How far apart the numbers of neighbouring cells are, along y and z. */
  rowStep = 0;
  layerStep = 0;

  constructor(dimensions: number, stretch: number) {
    this.is3D = dimensions === 3;
    this.stretch = stretch;
    this.empty();
  }

  /** Whether `narrow` would make cells smaller. */
  get widened(): boolean {
    return this.stretch > 1 || this.spacing > this.#narrowest();
  }

  /** Whether its bodies are all flat the same way, so that none can overlap another. */
  get isDegenerate(): boolean {
    return this.sizeX === 0 || this.sizeY === 0 || (this.is3D && this.sizeZ === 0);
  }

  /** No coordinate of its bodies is further from 0. */
  get reach(): number {
    return this.#furthestCorner() + this.sizeX + this.sizeY + this.sizeZ;
  }

  empty(): void {
    this.count = 0;
    this.minX = this.minY = Infinity;
    this.maxX = this.maxY = -Infinity;
    this.minZ = this.is3D ? Infinity : 0;
    this.maxZ = this.is3D ? -Infinity : 0;
    this.sizeX = this.sizeY = this.sizeZ = 0;
  }

  /** Grows to take the box at `at`. */
  include(boxes: Float64Array, at: number): void {
    const max = at + (this.is3D ? 3 : 2);
    const x = boxes[at];
    const y = boxes[at + 1];
    if (x < this.minX) this.minX = x;
    if (x > this.maxX) this.maxX = x;
    if (y < this.minY) this.minY = y;
    if (y > this.maxY) this.maxY = y;
    if (boxes[max] - x > this.sizeX) this.sizeX = boxes[max] - x;
    if (boxes[max + 1] - y > this.sizeY) this.sizeY = boxes[max + 1] - y;
    if (!this.is3D) return;
    const z = boxes[at + 2];
    if (z < this.minZ) this.minZ = z;
    if (z > this.maxZ) this.maxZ = z;
    if (boxes[max + 2] - z > this.sizeZ) this.sizeZ = boxes[max + 2] - z;
  }

  /** Sets `spacing` for about `CELLS_PER_BODY`, were they evenly spread. */
  chooseSpacing(): void {
    const narrowest = this.#narrowest();
    const widest = Math.max(this.maxX - this.minX, this.maxY - this.minY, this.maxZ - this.minZ);
    this.spacing = Math.min(widest, this.maxSpacing, Number.MAX_VALUE);
    for (; this.spacing > narrowest; this.spacing *= NARROWING) {
      const columns = (this.maxX - this.minX) / Math.max(this.sizeX, this.spacing) + 1;
      const rows = (this.maxY - this.minY) / Math.max(this.sizeY, this.spacing) + 1;
      const layers = (this.maxZ - this.minZ) / Math.max(this.sizeZ, this.spacing) + 1;
      if (columns * rows * layers * this.stretch >= CELLS_PER_BODY * this.count) break;
    }
    // Pairs pay more for needless neighbours than for a few more empty cells.
    if (this.stretch === 1 && this.spacing * NARROWING < narrowest) this.spacing = Math.min(this.spacing, narrowest);
  }

  narrow(factor: number): void {
    if (this.stretch > 1) this.stretch >>= 1;
    else this.maxSpacing = this.spacing / factor;
  }

  /** Undoes `narrow`, from the next `chooseSpacing` on. */
  widen(stretch: number): void {
    this.stretch = stretch;
    this.maxSpacing = Infinity;
  }

  /** Fixes the cells and their numbering, from `spacing` and the bodies included. */
  layOut(firstBucket: number): void {
    const least = Math.max(this.spacing, this.#resolution());
    this.cellsPerX = 1 / Math.max(this.sizeX * ROOM, least);
    const across = this.is3D ? Math.sqrt(this.stretch) : this.stretch;
    this.cellsPerY = 1 / across / Math.max(this.sizeY * ROOM, least);
    this.cellsPerZ = 1 / across / Math.max(this.sizeZ * ROOM, least);
    this.firstBucket = firstBucket;
    this.bucketCount = Math.max(
      powerOfTwoFor(Math.ceil((BUCKETS_PER_BODY * this.count) / this.stretch)),
      this.is3D ? MIN_BUCKETS_3D : MIN_BUCKETS_2D,
    );

    // Where the bodies span more cells than there are buckets, the longest side folds over.
    let columns = this.#span(this.maxX * this.cellsPerX - this.minX * this.cellsPerX);
    let rows = this.#span(this.maxY * this.cellsPerY - this.minY * this.cellsPerY);
    let layers = this.is3D ? this.#span(this.maxZ * this.cellsPerZ - this.minZ * this.cellsPerZ) : 1;
    while (step(columns) * (this.is3D ? step(rows) : rows) * layers > this.bucketCount) {
      if (columns >= rows && columns >= layers) columns = folded(columns);
      else if (rows >= layers) rows = folded(rows);
      else layers = folded(layers);
    }
    this.rowStep = step(columns);
    this.layerStep = this.is3D ? this.rowStep * step(rows) : this.bucketCount;
  }

  /** Whether the cells are still as large as every body included. */
  get fits(): boolean {
    const cells = Math.max(this.sizeX * this.cellsPerX, this.sizeY * this.cellsPerY, this.sizeZ * this.cellsPerZ);
    return cells * (ROOM + 1) <= 2;
  }

  /** The bucket of the box at `at`. */
  keyAt(boxes: Float64Array, at: number): number {
    let cell = cellNumber(boxes[at] * this.cellsPerX, boxes[at + 1] * this.cellsPerY, this.rowStep);
    if (this.is3D) cell += Math.imul(Math.floor(boxes[at + 2] * this.cellsPerZ), this.layerStep);
    return this.firstBucket + (cell & (this.bucketCount - 1));
  }

  /** Files the first `count` boxes as if they were all its own. */
  fileAll(boxes: Float64Array, keyOf: Int32Array, count: number): void {
    const { is3D, cellsPerX, cellsPerY, cellsPerZ, rowStep, layerStep, firstBucket } = this;
    const stride = is3D ? 6 : 4;
    const mask = this.bucketCount - 1;
    for (let slot = 0; slot < count; slot++) {
      const at = Math.imul(slot, stride);
      const layer = is3D ? Math.imul(Math.floor(boxes[at + 2] * cellsPerZ), layerStep) : 0;
      const cell = cellNumber(boxes[at] * cellsPerX, boxes[at | 1] * cellsPerY, rowStep) + layer;
      keyOf[slot] = firstBucket + (cell & mask);
    }
  }

  /** Chooses the cells whose bodies may meet `region`, for `addRuns`. Returns their cost, in box tests. */
  cover(region: Convex): number {
    const lowX = region.minX - this.sizeX * ROOM;
    const lowY = region.minY - this.sizeY * ROOM;
    const lowZ = region.minZ - this.sizeZ * ROOM;
    this.#layerCount = 0;
    if (lowX > this.maxX || lowY > this.maxY || lowZ > this.maxZ) return 0;
    if (region.maxX < this.minX || region.maxY < this.minY || region.maxZ < this.minZ) return 0;

    const x = Math.floor(Math.max(lowX, this.minX) * this.cellsPerX);
    const y = Math.floor(Math.max(lowY, this.minY) * this.cellsPerY);
    const z = Math.floor(Math.max(lowZ, this.minZ) * this.cellsPerZ);
    const columns = Math.floor(Math.min(region.maxX, this.maxX) * this.cellsPerX) - x + 1;
    const rows = Math.floor(Math.min(region.maxY, this.maxY) * this.cellsPerY) - y + 1;
    const layers = Math.floor(Math.min(region.maxZ, this.maxZ) * this.cellsPerZ) - z + 1;

    const { rowStep, layerStep, bucketCount } = this;
    if (columns <= rowStep && rows * rowStep <= layerStep && layers * layerStep <= bucketCount) {
      this.#corner = ((x | 0) + Math.imul(y, rowStep) + Math.imul(z, layerStep)) & (bucketCount - 1);
      this.#columnCount = columns | 0;
      this.#rowCount = rows | 0;
      this.#layerCount = layers | 0;
      return this.#rowCount * this.#layerCount * (ROW_COST + (this.#columnCount >> 1));
    }
    // The block would meet some bucket twice, so the whole table is taken as one row.
    this.#corner = 0;
    this.#columnCount = bucketCount;
    this.#rowCount = 1;
    this.#layerCount = 1;
    return this.count;
  }

  /** Adds the cells that `cover` chose to `runs`. */
  addRuns(buckets: Buckets, runs: Runs): void {
    const { rowStep, layerStep } = this;
    for (let layer = 0; layer < this.#layerCount; layer++) {
      for (let row = 0; row < this.#rowCount; row++) {
        this.addRow(buckets, this.#corner + row * rowStep + layer * layerStep, this.#columnCount, runs);
      }
    }
  }

  /** A row that runs off the table goes on at its start. */
  addRow(buckets: Buckets, firstCell: number, length: number, runs: Runs): void {
    const { firstBucket, bucketCount } = this;
    const from = firstCell & (bucketCount - 1);
    const to = from + length;
    buckets.addRuns(firstBucket + from, firstBucket + Math.min(to, bucketCount), runs);
    if (to > bucketCount) buckets.addRuns(firstBucket, firstBucket + to - bucketCount, runs);
  }

  /** Cells any smaller would be lost in the rounding of their coordinates. */
  #resolution(): number {
    return Math.max(this.#furthestCorner() * RELATIVE_TOLERANCE, SMALLEST_CELL);
  }

  #furthestCorner(): number {
    return Math.max(-this.minX, -this.minY, -this.minZ, this.maxX, this.maxY, this.maxZ);
  }

  #narrowest(): number {
    return Math.max(Math.min(this.sizeX, this.sizeY, this.is3D ? this.sizeZ : Infinity), this.#resolution());
  }

  #span(cells: number): number {
    return Math.min(cells + MIN_SPAN, this.bucketCount) | 0;
  }
}

/** Within a layer, for a place measured in cells. Only the low bits count. */
export function cellNumber(x: number, y: number, rowStep: number): number {
  return ((Math.floor(x) | 0) + Math.imul(Math.floor(y), rowStep)) | 0;
}

/** Rounds up to twice an odd number, so that bodies along an axis or a diagonal spread over the table. */
function step(span: number): number {
  return ((span + 1) & ~3) + 2;
}

function folded(span: number): number {
  return span - 1 - (span >> 3);
}
