import type { Vec3 } from "../../query/types.js";
import { point } from "../shapes/affine.js";
import { boundsOf } from "../shapes/outline.js";
import type { Layout } from "./layout.js";

/** Shapes are drawn by hand, so one covers another cell only from about this many pixels in. */
const SLIP = 0.99;
const ROUNDING = 1e-9;
/** 2^12: more than the rows that a tile can span. */
const ROWS = 4096;

/** The steps, as x, y, from a cell to those that some convex parts cover. The parts are in that cell's units. */
export function coveredCells(parts: Vec3[][], layout: Layout, x: number, y: number): number[] {
  const { cellSize, outline } = layout;
  const grid = layout.createGrid(point(0, 0));
  const { min: own } = grid.cellBox(x, y);
  const inset = (slip: number): Vec3[] => {
    const [left, top] = [cellSize.x, cellSize.y].map((side) => Math.min(slip, side / 8));
    return outline.map((at) => point(left + at.x * (cellSize.x - 2 * left), top + at.y * (cellSize.y - 2 * top)));
  };
  const [whole, inner] = [inset(ROUNDING), inset(SLIP)];
  const box = grid.cellBox(x, y);
  const found = new Set<number>();
  const steps: number[] = [];
  for (const part of parts) {
    const corners = part.map((at) => point(own.x + at.x * cellSize.x, own.y + at.y * cellSize.y));
    const [meetsOwn, meetsOther] = [meetingOf(corners, whole), meetingOf(corners, inner)];
    const { min, max } = boundsOf(corners);
    const [first, last] = [grid.cellAt(min), grid.cellAt(max)];
    // A staggered cell's box reaches into the next line.
    for (let row = first.y - 1; row <= last.y + 1; row++) {
      for (let column = first.x - 1; column <= last.x + 1; column++) {
        const meets = column === x && row === y ? meetsOwn : meetsOther;
        if (found.has(column * ROWS + row) || !meets(grid.cellBox(column, row, box).min)) continue;
        found.add(column * ROWS + row);
        steps.push(column - x, row - y);
      }
    }
  }
  return steps;
}

/** Tells whether one convex polygon meets another that is moved, by their separating axes. */
function meetingOf(fixed: Vec3[], moved: Vec3[]): (move: Vec3) => boolean {
  const slabs = [fixed, moved].flatMap((corners) =>
    corners.map((from, i) => {
      const to = corners[(i + 1) % corners.length];
      const [x, y] = [to.y - from.y, from.x - to.x];
      const [[low, high], [movedLow, movedHigh]] = [spanOf(fixed, x, y), spanOf(moved, x, y)];
      return { x, y, low: low - movedHigh, high: high - movedLow };
    }),
  );
  return (move) =>
    slabs.every(({ x, y, low, high }) => x * move.x + y * move.y >= low && x * move.x + y * move.y <= high);
}

function spanOf(corners: Vec3[], x: number, y: number): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (const corner of corners) {
    low = Math.min(low, x * corner.x + y * corner.y);
    high = Math.max(high, x * corner.x + y * corner.y);
  }
  return [low, high];
}
