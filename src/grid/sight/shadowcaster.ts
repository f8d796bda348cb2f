import type { CellField } from "../../cells/cell-field.js";
import { ensureCapacity, NO_INTEGERS, NO_REALS } from "../../internal/arrays.js";
import { createVec3 } from "../../query/input/read-vec.js";
import type { TileGrid } from "../tiles/tile-grid.js";
import { MAX_DEPTH, ROW_SHIFT, type Sector, Sectors } from "./sectors.js";
import { WallWindow } from "./wall-window.js";

/** Slopes are fractions over at most `2 * MAX_DEPTH`, so columns that differ by less than this are equal. */
const TIE = 1e-6;
/** Makes any column positive, so that `| 0` rounds it down. */
const BIAS = 4096;
/** A beam is the depth of its next row, its lowest slope and its highest. */
const BEAM_STRIDE = 3;
/** The depth of a beam that goes no further. */
const ENDED = MAX_DEPTH + 1;
/** A run of seen cells is its depth, then its first and last columns in 16 bits each. */
const RUN_STRIDE = 2;
/** The depth to which walls are loaded at first. Most views end long before a large radius does. */
const FIRST_REACH = 24;
/** In words. A caster that has needed more is not worth keeping. */
const SMALL = 65_536;

/**
 * Albert Ford's symmetric shadowcasting, with a stack in place of recursion. Beams of light cross each sector row by
 * row, and a wall cuts out of them the slopes that meet the middle line of its row within its cell. A wall is seen if
 * any light reaches it, and an open cell only if light reaches its centre, which makes sight mutual.
 */
export class Shadowcaster {
  readonly viewer = createVec3();
  readonly sectors = new Sectors();
  readonly #walls = new WallWindow();
  /** The depth to which `walls` is loaded. */
  #reach = 0;
  #beams = NO_REALS;
  #runs = NO_INTEGERS;
  #runsEnd = 0;
  /** Where the runs of each sector end. */
  readonly #sectorEnds = new Int32Array(6);

  get isSmall(): boolean {
    return this.#runs.length + this.#walls.words.length <= SMALL;
  }

  /** Finds what `viewer` sees within the radius of `sectors`. */
  cast(tiles: TileGrid, mask: number): void {
    const { sectors } = this;
    const footprint = tiles.field.kinds.drawn?.footprint(true) ?? tiles.field;
    sectors.begin(tiles, this.viewer);
    this.#walls.mask = mask;
    this.#reach = 0;
    this.#runsEnd = 0;
    // Shadows are at least a cell wide, so there are no more beams than cells in the last row.
    this.#beams = ensureCapacity(this.#beams, BEAM_STRIDE * (2 * sectors.deepest + 2));
    for (let index = 0; index < sectors.count; index++) {
      this.#castSector(footprint, sectors.list[index]);
      this.#sectorEnds[index] = this.#runsEnd;
    }
  }

  forEachSeen(visit: (x: number, y: number) => void): void {
    const { shiftX, shiftY, startX, startY, list, count } = this.sectors;
    const runs = this.#runs;
    const viewerX = this.viewer.x | 0;
    const viewerY = this.viewer.y | 0;
    visit(viewerX, viewerY);
    for (let index = 0, at = 0; index < count; index++) {
      const { outX, outY, alongX, alongY } = list[index];
      for (const end = this.#sectorEnds[index]; at < end; at = (at + RUN_STRIDE) | 0) {
        const depth = runs[at];
        const first = runs[at + 1] >> 16;
        let x = (startX + Math.imul(depth, outX) + Math.imul(first, alongX)) | 0;
        let y = (startY + Math.imul(depth, outY) + Math.imul(first, alongY)) | 0;
        let left = (((runs[at + 1] << 16) >> 16) - first) | 0;
        // Tiles have no shifts, and take a shorter loop.
        if (shiftX === shiftY) {
          x = (x + viewerX) | 0;
          y = (y + viewerY) | 0;
          for (; left >= 0; left = (left - 1) | 0, x = (x + alongX) | 0, y = (y + alongY) | 0) visit(x, y);
        }
        for (; left >= 0; left = (left - 1) | 0, x = (x + alongX) | 0, y = (y + alongY) | 0) {
          visit((viewerX + (x >> shiftX)) | 0, (viewerY + (y >> shiftY)) | 0);
        }
      }
    }
  }

  /** Loads them further out than before. */
  #loadWalls(field: CellField): void {
    const { deepest, spreadX, spreadY } = this.sectors;
    const reach = Math.min(Math.max(2 * this.#reach, FIRST_REACH), deepest);
    this.#reach = reach;
    this.#walls.load(field, this.viewer, spreadX * reach, spreadY * reach);
  }

  #castSector(field: CellField, sector: Sector): void {
    const { lastDepth, lowestSlope } = sector;
    let rows = NO_INTEGERS;
    let reach = 0;
    const window = this.#walls;
    const beams = this.#beams;
    let beamsEnd = 0;
    let depth = 1;
    let low = lowestSlope;
    let high = 1;

    for (;;) {
      if (depth > lastDepth) {
        if (beamsEnd === 0) return;
        depth = beams[beamsEnd - 3] | 0;
        low = beams[beamsEnd - 2];
        high = beams[beamsEnd - 1];
        beamsEnd = (beamsEnd - BEAM_STRIDE) | 0;
      }
      if (depth > reach) {
        if (depth > this.#reach) this.#loadWalls(field);
        reach = this.#reach;
        rows = sector.rowsTo(reach);
        window.aim(sector, this.sectors);
      }
      const row = depth << ROW_SHIFT;
      const lowColumn = depth * low;
      const highColumn = depth * high;
      const first = larger((((lowColumn + (BIAS + 0.5 + TIE)) | 0) - BIAS) | 0, rows[row]);
      const last = smaller((((highColumn + (BIAS + 0.5 - TIE)) | 0) - BIAS) | 0, rows[row | 1]);
      if (first > last) {
        depth = ENDED;
        continue;
      }

      // Each wall after an open cell ends a beam, and each open cell after a wall begins one.
      let firstIsWall = 0;
      let wasWall = 0;
      for (let column = first; column <= last; column = (column + 32) | 0) {
        const walls = window.read(depth, column, last);
        if (column === first) wasWall = firstIsWall = walls & 1;
        const spare = larger((31 - last + column) | 0, 0);
        let changes = depth < lastDepth ? (walls ^ ((walls << 1) | wasWall)) & (-1 >>> spare) : 0;
        for (; changes !== 0; changes &= changes - 1) {
          const i = 31 - Math.clz32(changes & (0 - changes));
          const slope = (((column + i) | 0) - 0.5) / depth;
          // Written either way, and kept only for a wall, which saves a branch.
          beams[beamsEnd] = depth + 1;
          beams[beamsEnd + 1] = low;
          beams[beamsEnd + 2] = slope;
          beamsEnd = (beamsEnd + Math.imul(BEAM_STRIDE, (walls >> i) & 1)) | 0;
          low = slope;
        }
        wasWall = (walls << spare) >>> 31;
      }
      // An open cell at either end is seen only if its centre is in the beam.
      const firstSeen = larger((first + (+(first + TIE < lowColumn) & ~firstIsWall)) | 0, rows[row | 2]);
      const lastSeen = smaller((last - (+(last - TIE > highColumn) & ~wasWall)) | 0, rows[row | 3]);
      if (firstSeen <= lastSeen) this.#keepRun(depth, firstSeen, lastSeen);
      depth = wasWall === 0 ? (depth + 1) | 0 : ENDED;
    }
  }

  #keepRun(depth: number, first: number, last: number): void {
    const at = this.#runsEnd;
    if (at === this.#runs.length) this.#runs = ensureCapacity(this.#runs, at + RUN_STRIDE);
    this.#runs[at] = depth;
    this.#runs[at + 1] = (first << 16) | (last & 0xffff);
    this.#runsEnd = (at + RUN_STRIDE) | 0;
  }
}

// For whole numbers, without a branch that the processor would guess wrong.
function larger(a: number, b: number): number {
  return (a - ((a - b) & ((a - b) >> 31))) | 0;
}

function smaller(a: number, b: number): number {
  return (b + ((a - b) & ((a - b) >> 31))) | 0;
}
