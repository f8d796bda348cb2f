import type { StoredShape, Vec3 } from "../../query/types.js";
import { type Affine, point } from "./affine.js";
import { leftToRight, polygonAround } from "./convex-hull.js";
import { boundsOf, cornersOf, type Outline, shapesOf } from "./outline.js";

const ROUNDING = 1e-12;
/** A circle that touches the border may round this far past it, which a grid allows. */
const BORDER_SLACK = 1e-14;

/** The sides of the cell: an axis, the border on it, and the direction that leads inside. */
const SIDES = [
  ["x", 0, 1],
  ["x", 1, -1],
  ["y", 0, 1],
  ["y", 1, -1],
] as const;

/** The shapes of an outline, cut down to the cell from 0 to 1, outside of which a grid takes none. */
export function shapesInCell(outline: Outline, toCell: Affine): StoredShape[] {
  const shapes = shapesOf(outline, toCell);
  if (shapes.every(isRoundInCell)) return shapes;
  return shapesOf(outline, toCell, false).flatMap((shape): StoredShape[] => {
    const corners = clip(coreOf(shape));
    if (corners.length === 0) return [];
    if ("start" in shape) {
      corners.sort(leftToRight);
      return [{ start: corners[0], end: corners[corners.length - 1], radius: 0 }];
    }
    return polygonAround(corners).map((polygon) => ("min" in shape ? boundsOf(corners) : polygon));
  });
}

function coreOf(shape: StoredShape): Vec3[] {
  if ("min" in shape) return cornersOf(shape);
  if ("points" in shape) return shape.points;
  return "center" in shape ? [shape.center] : [shape.start, shape.end];
}

function isRoundInCell(shape: StoredShape): boolean {
  const radius = "radius" in shape ? shape.radius : 0;
  const reach = radius - BORDER_SLACK;
  return radius > 0 && coreOf(shape).every(({ x, y }) => Math.min(x, y) >= reach && Math.max(x, y) + reach <= 1);
}

function clip(polygon: Vec3[]): Vec3[] {
  let corners = polygon;
  for (const [axis, border, inward] of SIDES) {
    corners = corners.flatMap((from, i, all) => {
      const to = all[(i + 1) % all.length];
      const [fromDepth, toDepth] = [(from[axis] - border) * inward, (to[axis] - border) * inward];
      const kept = fromDepth >= 0 ? [from] : [];
      if (fromDepth >= 0 === toDepth >= 0) return kept;
      const share = fromDepth / (fromDepth - toDepth);
      return [
        ...kept,
        { ...point(from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)), [axis]: border },
      ];
    });
  }
  return corners.map(({ x, y }) => point(snap(x), snap(y)));
}

/** Rounding must leave no gap between the shapes of neighbouring cells, and nothing outside. */
function snap(share: number): number {
  if (share < ROUNDING) return 0;
  return share > 1 - ROUNDING ? 1 : share;
}
