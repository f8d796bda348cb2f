import { Point } from "../../geometry/point.js";

/**
 * What is left of a triangle after some cuts: its index and tolerance, then the corners of a convex polygon.
 * One flat array, since finding which side of a plane it is on takes most of a build.
 */
export type FlatPolygon = number[];
export const SOURCE = 0;
export const TOLERANCE = 1;
export const FIRST_CORNER = 2;
/** A corner is x, y and z, then the weights of the triangle's three vertices. */
export const CORNER_STRIDE = 6;

// The sides of a plane that a polygon reaches, as bits.
export const WITHIN = 0;
export const BEHIND = 1;
export const IN_FRONT = 2;
export const ACROSS = 3;

/** The points where `normal · p = offset`, give or take the tolerance. */
export class Plane {
  readonly normal = new Point();
  offset = 0;
  tolerance = 0;
  /** The polygon that it was laid on or stood on. */
  anchor: FlatPolygon = [];

  /** Keeps the normal, and passes through the corner that begins at `at`. */
  moveTo(polygon: FlatPolygon, at: number): void {
    const { x, y, z } = this.normal;
    this.offset = x * polygon[at] + y * polygon[at + 1] + z * polygon[at + 2];
    this.tolerance = polygon[TOLERANCE];
    this.anchor = polygon;
  }

  sidesOf(polygon: FlatPolygon): number {
    const { x, y, z } = this.normal;
    const tolerance = Math.max(this.tolerance, polygon[TOLERANCE]);
    let sides = WITHIN;
    for (let at = FIRST_CORNER; at < polygon.length; at += CORNER_STRIDE) {
      const gap = x * polygon[at] + y * polygon[at + 1] + z * polygon[at + 2] - this.offset;
      sides |= +(gap < -tolerance) | (+(gap > tolerance) << 1);
    }
    return sides;
  }

  /** The part of a polygon in front, for a `sign` of 1, or behind, for -1 (Sutherland and Hodgman). */
  clip(polygon: FlatPolygon, sign: number): FlatPolygon {
    const { x, y, z } = this.normal;
    const tolerance = Math.max(this.tolerance, polygon[TOLERANCE]);
    const part = polygon.slice(0, FIRST_CORNER);
    let last = polygon.length - CORNER_STRIDE;
    let lastGap = x * polygon[last] + y * polygon[last + 1] + z * polygon[last + 2] - this.offset;
    for (let at = FIRST_CORNER; at < polygon.length; at += CORNER_STRIDE) {
      const gap = x * polygon[at] + y * polygon[at + 1] + z * polygon[at + 2] - this.offset;
      const low = Math.min(gap, lastGap);
      const high = Math.max(gap, lastGap);
      if (low < -tolerance && high > tolerance) {
        // Always from behind, so that the two polygons on an edge cut it at the same point, to the bit.
        const from = gap < 0 ? at : last;
        const to = at + last - from;
        const t = low / (low - high);
        for (let i = 0; i < CORNER_STRIDE; i++)
          part.push(polygon[from + i] + t * (polygon[to + i] - polygon[from + i]));
      }
      if (gap * sign >= -tolerance) for (let i = 0; i < CORNER_STRIDE; i++) part.push(polygon[at + i]);
      last = at;
      lastGap = gap;
    }
    return part;
  }
}
