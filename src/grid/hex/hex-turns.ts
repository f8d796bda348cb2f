import { CellCollider, MIRROR_X, MIRROR_Y, SWAP_XY } from "../../cells/cell-collider.js";
import { BOX, Convex, POINT, POLYGON } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";

/** Turns a hexagon by 60° from +x towards +y, after any mirroring, as Tiled does. It is the bit of `FLIP_DIAGONAL`. */
export const TURN_60: 4 = SWAP_XY;

/** Turns a hexagon by 120° from +x towards +y, after any mirroring. With `TURN_60` it makes 180°. */
export const TURN_120 = 8;

/** By sixths of a circle. */
const COSINES = [1, 0.5, -0.5, -1];
const SINES = [0, 0.866_025_403_784_438_6, 0.866_025_403_784_438_6, 0];

/** A hexagon's kind under a flip. It turns in the world, as its picture does, about the middle of a box of this size. */
export function turnCollider(collider: CellCollider, flip: number, size: Point): CellCollider {
  const mirrored = collider.flipped(flip & (MIRROR_X | MIRROR_Y));
  const sixths = Math.floor(flip / TURN_60);
  if (sixths === 0) return mirrored;
  const { layers, oneWay, parts } = mirrored;
  if (oneWay !== null) turn(oneWay, sixths);
  return new CellCollider(layers, oneWay, parts?.map((part) => turnPart(part, sixths, size)) ?? null);
}

function turn(point: Point, sixths: number): void {
  const { x, y } = point;
  point.set(x * COSINES[sixths] - y * SINES[sixths], x * SINES[sixths] + y * COSINES[sixths], 0);
}

function turnPart(part: Convex, sixths: number, size: Point): Convex {
  const { kind, minX, minY, maxX, maxY } = part;
  const corners =
    kind > BOX ? part.vertices : Float64Array.of(minX, minY, 0, maxX, minY, 0, maxX, maxY, 0, minX, maxY, 0);
  const turned = new Convex();
  const vertices = turned.reset(kind === BOX ? POLYGON : kind, kind === POINT ? 1 : kind === BOX ? 4 : part.count);
  const point = new Point();
  for (let i = 0; i < turned.count; i++) {
    point.set((corners[3 * i] - 0.5) * size.x, (corners[3 * i + 1] - 0.5) * size.y, 0);
    turn(point, sixths);
    vertices.set([point.x / size.x + 0.5, point.y / size.y + 0.5, 0], 3 * i);
  }
  turned.fitBounds();
  turned.radius = part.radius;
  return turned;
}
