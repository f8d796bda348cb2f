import { cellOnAxis } from "../../cells/lattice.js";
import { BOX, type Convex, POLYGON } from "../../geometry/convex.js";
import type { Vec } from "../../query/types.js";

/** Anything that takes an x and a y. */
export interface XY {
  x: number;
  y: number;
}

/** All that differs between rows and columns of hexagons and diamonds. Lists go round from +x towards +y. */
interface Pattern {
  /** The half cells, then the lines, that an axial step along x crosses; and the same along y. */
  readonly basis: readonly [number, number, number, number];
  /** The half cell and the level of each corner of the cell's box. Side `i` begins at corner `i`. */
  readonly corners: readonly number[];
}

const HEXAGON_ROWS: Pattern = { basis: [2, 0, 1, 1], corners: [2, 1, 2, 2, 1, 3, 0, 2, 0, 1, 1, 0] };
const HEXAGON_COLUMNS: Pattern = { basis: [1, 1, 2, 0], corners: [1, 3, 2, 2, 2, 1, 1, 0, 0, 1, 0, 2] };
const DIAMOND_ROWS: Pattern = { basis: [1, 1, -1, 1], corners: [2, 2, 1, 4, 0, 2, 1, 0] };
const DIAMOND_COLUMNS: Pattern = { basis: [1, 1, 1, -1], corners: [1, 4, 2, 2, 1, 0, 0, 2] };
const HEXAGON_STEPS = [1, 0, 0, 1, -1, 1, -1, 0, 0, -1, 1, -1];
const DIAMOND_STEPS = [1, 0, 1, 1, 0, 1, -1, 1, -1, 0, -1, -1, 0, -1, 1, -1];

/**
 * Where staggered cells lie. It trusts its arguments, and an `out` may be the input.
 *
 * A *line* is a row, or a column if x is the staggered axis. Every other line is shifted by a *half* cell. Across the
 * lines, *level* 2n is where line n begins, and level 2n + 1 where its cells reach their full width.
 *
 * *Axial* coordinates are those of an unstaggered, skewed grid, in which a step is the same from every cell. Diamonds
 * are its squares, as on an isometric map.
 */
export class HexLayout {
  /** Whether x is the staggered axis. */
  readonly inColumns: boolean;
  /** 6, or 4 for diamonds. */
  readonly sides: 4 | 6;
  /**
   * The axial step to each neighbour as x, y, going round from +x towards +y. A hexagon has six. A diamond has eight, of
   * which the odd ones only share a corner.
   */
  readonly steps: readonly number[];
  /** The same steps in cell coordinates, by `parityOf` the cell that they leave. */
  readonly neighbors: readonly [Int8Array, Int8Array];
  /** In those lists, from the neighbour across one side to that across the next. */
  readonly sideStride: 2 | 4;
  /** The step across each side as x, y, counted in lines across the lines and in half cells along them. The list goes round twice. */
  readonly halfSteps: Int8Array;
  /** The size of a step of 1 among those, in world units. */
  readonly halfStep: Readonly<XY>;
  /** 1 if the even lines are the shifted ones. */
  readonly #even: number = 0;
  readonly #pattern: Pattern;
  // In world units, along a line and across the lines.
  readonly #alongOrigin: number = 0;
  readonly #acrossOrigin: number = 0;
  readonly #half: number = 0;
  readonly #pitch: number = 0;
  /** From a cell's tip to its full width. */
  readonly #cap: number = 0;

  constructor(size: Vec, side: number, inColumns: boolean, isEven: boolean, origin: Vec) {
    const [along, across] = inColumns ? (["y", "x"] as const) : (["x", "y"] as const);
    // A side that is lost in rounding would have no normal.
    const isHexagon = size[across] + side > size[across];
    this.inColumns = inColumns;
    this.sides = isHexagon ? 6 : 4;
    this.sideStride = isHexagon ? 2 : 4;
    this.steps = isHexagon ? HEXAGON_STEPS : DIAMOND_STEPS;
    this.#even = +isEven;
    if (isHexagon) this.#pattern = inColumns ? HEXAGON_COLUMNS : HEXAGON_ROWS;
    else this.#pattern = inColumns ? DIAMOND_COLUMNS : DIAMOND_ROWS;
    this.#alongOrigin = origin[along];
    this.#acrossOrigin = origin[across];
    this.#half = size[along] / 2;
    this.#pitch = (size[across] + side) / 2;
    this.#cap = (size[across] - side) / 2;
    this.neighbors = [this.#stepsFrom(0), this.#stepsFrom(1)];
    this.halfStep = inColumns ? { x: this.#pitch, y: this.#half } : { x: this.#half, y: this.#pitch };
    this.halfSteps = new Int8Array(4 * this.sides);
    for (let side = 0; side < 2 * this.sides; side++)
      this.halfSteps.set(this.#halfStepAcross(side % this.sides), 2 * side);
  }

  parityOf(x: number, y: number): number {
    return (this.inColumns ? x : y) & 1;
  }

  /** 1 if the cell's line is shifted. */
  shiftOf(x: number, y: number): number {
    return this.parityOf(x, y) ^ this.#even;
  }

  centerOf(x: number, y: number, out: XY): void {
    const along = this.#alongOrigin + (this.#halfOf(x, y) + 1) * this.#half;
    const across = this.#acrossOrigin + (this.inColumns ? x : y) * this.#pitch + (this.#pitch + this.#cap) / 2;
    out.x = this.inColumns ? across : along;
    out.y = this.inColumns ? along : across;
  }

  /** Where a corner lies from the centre of its cell. Side `i` begins at corner `i`. */
  cornerOf<Out extends XY>(i: number, out: Out): Out {
    const [half, level] = this.#pattern.corners.slice(2 * i);
    const along = (half - 1) * this.#half;
    const across = ((level >> 1) - 0.5) * this.#pitch + ((level & 1) - 0.5) * this.#cap;
    out.x = this.inColumns ? across : along;
    out.y = this.inColumns ? along : across;
    return out;
  }

  /** The cell that holds a point, which may be past ±2^30. A border belongs to the later line, or the later cell of one. */
  locate(point: Readonly<XY>, out: XY): void {
    const along = this.inColumns ? point.y : point.x;
    const across = this.inColumns ? point.x : point.y;
    const half = cellOnAxis(along, this.#alongOrigin, this.#half);
    let line = cellOnAxis(across, this.#acrossOrigin, this.#pitch);
    // Between the tips of this line lie those of the one before.
    const isSecondHalf = (half + line + this.#even) & 1;
    const fromTip = Math.abs(along - (this.#alongOrigin + (half + 1 - isSecondHalf) * this.#half));
    if ((across - (this.#acrossOrigin + line * this.#pitch)) * this.#half < fromTip * this.#cap) line--;
    this.#writeCell(half, line, out);
  }

  toAxial(x: number, y: number, out: XY): void {
    out.x = this.#halfOf(x, y) - this.#even;
    out.y = this.inColumns ? x : y;
    this.#unskew(out);
  }

  fromAxial(x: number, y: number, out: XY): void {
    const { basis } = this.#pattern;
    this.#writeCell(x * basis[0] + y * basis[2] + this.#even, x * basis[1] + y * basis[3], out);
  }

  /** An affine map, under which the centres of cells have whole coordinates. */
  worldToAxial(point: Readonly<XY>, out: XY): void {
    const along = this.inColumns ? point.y : point.x;
    const across = this.inColumns ? point.x : point.y;
    out.x = (along - this.#alongOrigin) / this.#half - 1 - this.#even;
    out.y = (across - this.#acrossOrigin - (this.#pitch + this.#cap) / 2) / this.#pitch;
    this.#unskew(out);
  }

  axialToWorld({ x, y }: Readonly<XY>, out: XY): void {
    const { basis } = this.#pattern;
    const along = this.#alongOrigin + (x * basis[0] + y * basis[2] + this.#even + 1) * this.#half;
    const across = this.#acrossOrigin + (x * basis[1] + y * basis[3]) * this.#pitch + (this.#pitch + this.#cap) / 2;
    out.x = this.inColumns ? across : along;
    out.y = this.inColumns ? along : across;
  }

  /** Becomes the box around the cells from the first to the last, both included. */
  boxOf(firstX: number, firstY: number, lastX: number, lastY: number, out: Convex): void {
    const { inColumns } = this;
    const firstLine = inColumns ? firstX : firstY;
    const lastLine = inColumns ? lastX : lastY;
    const isOneLine = firstLine === lastLine;
    const shift = (firstLine + this.#even) & 1;
    const low = this.#alongOrigin + (2 * (inColumns ? firstY : firstX) + (isOneLine ? shift : 0)) * this.#half;
    const high = this.#alongOrigin + (2 * (inColumns ? lastY : lastX) + (isOneLine ? shift : 1) + 2) * this.#half;
    const start = this.#acrossOrigin + firstLine * this.#pitch;
    const reach = this.sides === 4 ? (lastLine + 2) * this.#pitch : (lastLine + 1) * this.#pitch + this.#cap;
    const end = this.#acrossOrigin + reach;
    out.kind = BOX;
    out.radius = out.minZ = out.maxZ = 0;
    out.minX = inColumns ? start : low;
    out.minY = inColumns ? low : start;
    out.maxX = inColumns ? end : high;
    out.maxY = inColumns ? high : end;
  }

  /** Becomes the cell's polygon. Neighbours compute the corners that they share to the same bits. */
  outlineOf(x: number, y: number, out: Convex): void {
    const { inColumns, sides } = this;
    const { corners } = this.#pattern;
    const half = this.#halfOf(x, y);
    const line = inColumns ? x : y;
    this.boxOf(x, y, x, y, out);
    const vertices = out.reset(POLYGON, sides);
    for (let i = 0; i < sides; i++) {
      const level = corners[2 * i + 1];
      const across = (line + (level >> 1)) * this.#pitch + (level & 1) * this.#cap;
      vertices[3 * i + +inColumns] = this.#alongOrigin + (half + corners[2 * i]) * this.#half;
      vertices[3 * i + 1 - +inColumns] = this.#acrossOrigin + across;
      vertices[3 * i + 2] = 0;
    }
  }

  /** The first of a cell's two halves. */
  #halfOf(x: number, y: number): number {
    return 2 * (this.inColumns ? y : x) + this.shiftOf(x, y);
  }

  /** Writes the cell of this line that has this half. */
  #writeCell(half: number, line: number, out: XY): void {
    const place = Math.floor((half - ((line + this.#even) & 1)) / 2);
    out.x = this.inColumns ? line : place;
    out.y = this.inColumns ? place : line;
  }

  /** From halves and lines to axial coordinates. Adding 0 turns -0 into 0. */
  #unskew(place: XY): void {
    const { basis } = this.#pattern;
    const { x: half, y: line } = place;
    const determinant = basis[0] * basis[3] - basis[1] * basis[2];
    place.x = (half * basis[3] - line * basis[2]) / determinant + 0;
    place.y = (line * basis[0] - half * basis[1]) / determinant + 0;
  }

  #halfStepAcross(side: number): number[] {
    const { basis } = this.#pattern;
    const [x, y] = this.steps.slice(side * this.sideStride);
    const step = [x * basis[0] + y * basis[2], x * basis[1] + y * basis[3]];
    return this.inColumns ? step.reverse() : step;
  }

  #stepsFrom(parity: number): Int8Array {
    const steps = Int8Array.from(this.steps);
    const cell = { x: 0, y: 0 };
    for (let at = 0; at < steps.length; at += 2) {
      this.toAxial(parity, parity, cell);
      this.fromAxial(cell.x + steps[at], cell.y + steps[at + 1], cell);
      steps.set([cell.x - parity, cell.y - parity], at);
    }
    return steps;
  }
}
