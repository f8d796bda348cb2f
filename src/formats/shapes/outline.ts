import type { Bounds, StoredShape, Vec3 } from "../../query/types.js";
import { type Affine, apply, point, rotate } from "./affine.js";
import { polygonAround } from "./convex-hull.js";

/** Keeps a polygon within half a percent of the curve that it stands for. */
const CURVE_CORNERS = 32;
const RIM = /* @__PURE__ */ Array.from({ length: CURVE_CORNERS }, (_, i) => rotate((360 * i) / CURVE_CORNERS));

/** A drawn shape in its own coordinates. */
export interface Outline {
  readonly kind: "box" | "ellipse" | "capsule" | "polygon" | "polyline";
  /** The first three kinds reach from the origin to here. */
  readonly size: Vec3;
  /** Of the last two kinds, as they were drawn. */
  readonly points: readonly Vec3[];
  /** A polygon's convex parts. */
  readonly parts: readonly Vec3[][];
}

export function boxOutline(size: Vec3): Outline {
  return { kind: "box", size, points: [], parts: [] };
}

/** The most corners that its shapes can have, where each shape counts as a few more. */
export function cornerCountOf({ kind, points, parts }: Outline): number {
  if (kind === "ellipse" || kind === "capsule") return CURVE_CORNERS + 2;
  if (kind === "polyline") return 4 * points.length;
  return parts.reduce((count, part) => count + 2 + part.length, 4);
}

/** The simplest shapes that an outline is once transformed. Without `round`, curves become polygons. */
export function shapesOf(outline: Outline, transform: Affine, round = true): StoredShape[] {
  const { kind, size, parts } = outline;
  const transformed = (corners: readonly Vec3[]): Vec3[] => corners.map((corner) => apply(transform, corner));
  if (kind === "polygon") return parts.flatMap((part) => polygonAround(transformed(part)));
  if (kind === "polyline") {
    const points = transformed(outline.points);
    return points.slice(1).map((end, i) => ({ start: points[i], end, radius: 0 }));
  }
  const { xx, xy, yx, yy } = transform;
  if (size.x * size.y * (xx * yy - xy * yx) === 0) return [];
  if (kind === "box") {
    const corners = transformed(cornersOf({ min: point(0, 0), max: size }));
    const upright = (xy === 0 && yx === 0) || (xx === 0 && yy === 0);
    return upright ? [boundsOf(corners)] : polygonAround(corners);
  }

  // Both curves are an ellipse drawn out along a segment, which for an ellipse has no length.
  const half = point(Math.abs(size.x) / 2, Math.abs(size.y) / 2);
  const least = Math.min(half.x, half.y);
  const radii = kind === "ellipse" ? half : point(least, least);
  const ends = [-1, 1].map((side) =>
    point(size.x / 2 + side * (half.x - radii.x), size.y / 2 + side * (half.y - radii.y)),
  );
  const keepsCircles = (xx === yy && xy === -yx) || (xx === -yy && xy === yx);
  if (round && keepsCircles && radii.x === radii.y) {
    const [start, end] = transformed(ends);
    const radius = least * Math.sqrt(xx * xx + yx * yx);
    return [half.x === half.y ? { center: start, radius } : { start, end, radius }];
  }
  return polygonAround(
    transformed(ends.flatMap(({ x, y }) => RIM.map((at) => point(x + at.xx * radii.x, y + at.yx * radii.y)))),
  );
}

export function cornersOf({ min, max }: Bounds): Vec3[] {
  return [min, point(max.x, min.y), max, point(min.x, max.y)];
}

/** Of one point or more. */
export function boundsOf(points: readonly Vec3[]): Bounds {
  const [min, max] = [{ ...points[0] }, { ...points[0] }];
  for (const { x, y } of points) {
    min.x = Math.min(min.x, x);
    min.y = Math.min(min.y, y);
    max.x = Math.max(max.x, x);
    max.y = Math.max(max.y, y);
  }
  return { min, max };
}
