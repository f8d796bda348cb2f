import type { StoredShape, Vec3 } from "../../query/types.js";
import { type Affine, point } from "./affine.js";
import { leftToRight, polygonAround } from "./convex-hull.js";
import { boundsOf, cornersOf, type Outline, shapesOf } from "./outline.js";

const ROUNDING = 1e-12;
/** A circle that touches the border may round this far past it, which a grid allows. */
const BORDER_SLACK = 1e-14;

/** The outline of a square cell. Like every cell's, it goes round from +x towards +y. */
export const SQUARE = /* @__PURE__ */ cornersOf({ min: { x: 0, y: 0, z: 0 }, max: { x: 1, y: 1, z: 0 } });

/** The shapes of an outline in cell units, cut down to a cell if one is given. */
export function shapesInCell(outline: Outline, toCell: Affine, cell?: readonly Vec3[]): StoredShape[] {
  const shapes = shapesOf(outline, toCell);
  if (shapes.every((shape) => isRoundIn(shape, cell))) return shapes;
  // Cutting a vast shape rounds by more than `snap` takes back.
  const settle = (share: number): number => snap(cell ? Math.min(Math.max(share, 0), 1) : share);
  return shapesOf(outline, toCell, false).flatMap((shape): StoredShape[] => {
    const corners = clip(coreOf(shape), cell ?? []).map(({ x, y }) => point(settle(x), settle(y)));
    if (corners.length === 0) return [];
    if ("start" in shape) {
      corners.sort(leftToRight);
      return [{ start: corners[0], end: corners[corners.length - 1], radius: 0 }];
    }
    const isBox = "min" in shape && (cell === undefined || cell === SQUARE);
    return polygonAround(corners).map((polygon) => (isBox ? boundsOf(corners) : polygon));
  });
}

/** A shape's corners, without its radius. */
export function coreOf(shape: StoredShape): Vec3[] {
  if ("min" in shape) return cornersOf(shape);
  if ("points" in shape) return shape.points;
  return "center" in shape ? [shape.center] : [shape.start, shape.end];
}

/** What lies of a convex polygon in another, by Sutherland and Hodgman's method. */
function clip(polygon: Vec3[], window: readonly Vec3[]): Vec3[] {
  let corners = polygon;
  for (let side = 0; side < window.length; side++) {
    corners = corners.flatMap((from, i, all) => {
      const to = all[(i + 1) % all.length];
      const [fromDepth, toDepth] = [depthIn(window, side, from), depthIn(window, side, to)];
      const kept = fromDepth >= 0 ? [from] : [];
      if (fromDepth >= 0 === toDepth >= 0) return kept;
      const share = fromDepth / (fromDepth - toDepth);
      return [...kept, point(from.x + share * (to.x - from.x), from.y + share * (to.y - from.y))];
    });
  }
  return corners;
}

/** How far a point lies within one side of a polygon. */
function depthIn(polygon: readonly Vec3[], side: number, { x, y }: Vec3): number {
  const [from, to] = [polygon[side], polygon[(side + 1) % polygon.length]];
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  return (dx * (y - from.y) - dy * (x - from.x)) / Math.sqrt(dx * dx + dy * dy);
}

function isRoundIn(shape: StoredShape, cell: readonly Vec3[] = []): boolean {
  return radiusOf(shape) > 0 && liesIn(shape, cell);
}

export function liesIn(shape: StoredShape, cell: readonly Vec3[]): boolean {
  const least = radiusOf(shape) - BORDER_SLACK;
  return coreOf(shape).every((corner) => cell.every((_, side) => depthIn(cell, side, corner) >= least));
}

function radiusOf(shape: StoredShape): number {
  return "radius" in shape ? shape.radius : 0;
}

/** Rounding must leave no gap between the shapes of neighbouring cells, and no sliver in the next. */
function snap(share: number): number {
  const border = Math.round(share);
  return Math.abs(share - border) < ROUNDING ? border + 0 : share;
}
