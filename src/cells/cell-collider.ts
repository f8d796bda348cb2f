import { BOX, Convex, POLYGON } from "../geometry/convex.js";
import { Point } from "../geometry/point.js";
import { windCounterClockwise } from "../geometry/polygon.js";
import { SOLID } from "../query/constants.js";

// A stored value is an id with these three bits above it. A `HexGrid` uses the sign bit too.
export const MIRROR_X = 1;
export const MIRROR_Y = 2;
export const SWAP_XY = 4;
export const FLIP_SHIFT = 28;
export const ID_MASK = 0x0fff_ffff;

/** A kind as queries need it, turned by one flip. */
export class CellCollider {
  layers = SOLID;
  oneWay: Point | null = null;
  /** In cell units, 0 to 1. Null for the full cell. */
  parts: Convex[] | null = null;
  /** The full cell, blocking from every side. */
  plain = true;

  constructor(layers: number, oneWay: Point | null, parts: Convex[] | null) {
    this.layers = layers;
    this.oneWay = oneWay;
    this.parts = parts;
    this.plain = oneWay === null && parts === null;
  }

  flipped(flip: number): CellCollider {
    let oneWay: Point | null = null;
    if (this.oneWay !== null) {
      oneWay = new Point();
      oneWay.copy(this.oneWay);
      flipPoint(oneWay, flip, 0);
    }
    return new CellCollider(this.layers, oneWay, this.parts?.map((part) => flipPart(part, flip)) ?? null);
  }
}

/** A mirror takes x to `span - x`: 1 for a place in the cell, 0 for a direction. */
function flipPoint(point: Point, flip: number, span: number): void {
  if (flip & SWAP_XY) point.set(point.y, point.x, point.z);
  if (flip & MIRROR_X) point.x = span - point.x;
  if (flip & MIRROR_Y) point.y = span - point.y;
}

function flipPart(part: Convex, flip: number): Convex {
  const { minX, minY, maxX, maxY, kind } = part;
  const corners = kind > BOX ? part.vertices : Float64Array.of(minX, minY, 0, maxX, maxY, 0);
  const flipped = new Convex();
  const vertices = flipped.reset(kind, kind > BOX ? part.count : 2);
  const point = new Point();
  for (let i = 0; i < flipped.count; i++) {
    point.load(corners, i);
    flipPoint(point, flip, 1);
    vertices.set([point.x, point.y, 0], 3 * i);
  }
  flipped.fitBounds();
  flipped.radius = part.radius;
  if (kind === POLYGON) windCounterClockwise(flipped);
  return flipped;
}

/** Writes `part` as it lies in the world, in the cell whose box is `cell`. */
export function placePart(part: Convex, cell: Convex, cellSize: Point, out: Convex): void {
  const { minX, minY, minZ, maxX, maxY, maxZ } = cell;
  const from = part.vertices;
  const to = out.reset(part.kind, part.kind > BOX ? part.count : 0);
  for (let at = 0; at < 3 * out.count; at += 3) {
    to[at] = between(minX, maxX, from[at]);
    to[at + 1] = between(minY, maxY, from[at + 1]);
    to[at + 2] = between(minZ, maxZ, from[at + 2]);
  }
  out.minX = between(minX, maxX, part.minX);
  out.minY = between(minY, maxY, part.minY);
  out.minZ = between(minZ, maxZ, part.minZ);
  out.maxX = between(minX, maxX, part.maxX);
  out.maxY = between(minY, maxY, part.maxY);
  out.maxZ = between(minZ, maxZ, part.maxZ);
  out.radius = part.radius * Math.min(cellSize.x, cellSize.y);
}

/** Exact at both ends, so that the shapes of neighbouring cells meet. */
function between(min: number, max: number, share: number): number {
  return share === 1 ? max : min + share * (max - min);
}
