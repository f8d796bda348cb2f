import type { Vec3 } from "../../query/types.js";
import type { PathBuilder } from "./path-builder.js";

/** In cells along any axis. */
export const MAX_SPAN = 65_536;
/** Times this close are one. Rounding would take an agent that is on a diagonal through the cells beside it. */
export const TIE = 1e-10;
/** Times run from 0 to 1 along a line, so this is past its end. */
const NEVER = 2;

/**
 * Follows straight lines, given in cells. Between centres a body covers all the cells around it, so the grid traversal
 * (Amanatides and Woo) goes through the squares, or cubes, whose corners are centres. Cost is sampled once for each cell
 * along the longest axis, which for a single move gives just what a search pays.
 */
export abstract class LineOfSight {
  /** Of the last line that was clear. */
  cost = 0.5;
  /** Where it ended. A walker follows the floor, whatever height it was sent to. */
  height = 0.5;
  /** It gives up at a cell that costs more. */
  maxCellCost = Infinity;

  /** Whether the line is clear and ends at the height of `to`. */
  reaches(from: Vec3, to: Vec3, builder?: PathBuilder): boolean {
    return this.follow(from, to, builder) && this.height === to.y;
  }

  /** Returns whether the line is clear. Adds a walker's changes of height to `builder`, and the end. */
  abstract follow(from: Vec3, to: Vec3, builder?: PathBuilder): boolean;
}

// The rest are for one axis of a line that begins at `place` and goes on by `delta`.

export function centerOf(place: number): number {
  return Math.floor(place + 0.5) | 0;
}

/** The corner of the first square that the line leaves behind. */
export function cornerOf(place: number, delta: number): number {
  return (delta < 0 ? Math.ceil(place) : Math.floor(place)) | 0;
}

/** The step to the opposite corner. A body that stays between two centres covers both. */
export function signOf(place: number, delta: number): number {
  if (delta < 0) return -1;
  return delta > 0 || !Number.isInteger(place) ? 1 : 0;
}

/** The time at which the line passes a centre. */
export function timeAt(center: number, place: number, delta: number): number {
  return delta === 0 ? NEVER : (center - place) / delta;
}
