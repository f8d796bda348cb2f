import { FLIP_DIAGONAL, FLIP_X, FLIP_Y } from "partitia";
import { boundsOfPoints } from "../../support/brute/bounds.js";
import { box, fromShape } from "../../support/brute/convex.js";
import { perAxis, vec } from "../../support/brute/vector.js";
import { mapShape } from "./shapes.js";

const block = (...[x0, y0, z0, x1, y1, z1]) => ({ min: vec(x0, y0, z0), max: vec(x1, y1, z1) });
const UP = vec(0, 1);

/** Values 1 and `UNDECLARED` are plain solid cells. */
export const UNDECLARED = 40_000;

/** Round shapes are left out unless the cells are `square`. */
export function kindsFor(dimensions, square) {
  const kinds = {
    2: { layers: 2 },
    3: { layers: 2 ** 31 + 1 },
    4: { oneWay: UP },
    5: { shape: block(0, 0, 0, 1, 0.5, 1) },
    6: { shape: [block(0, 0, 0, 1, 0.5, 1), block(0.5, 0.5, 0, 1, 1, 1)], layers: 3 },
    7: { shape: block(0, 0.75, 0, 1, 1, 1), oneWay: UP },
    8: { shape: [block(0, 0, 0.25, 0.25, 1, 0.75), block(0.75, 0, 0.25, 1, 0.5, 0.75)], layers: 4 },
  };
  const round = {
    9: { shape: { center: vec(0.5, 0.5, 0.5), radius: 0.5 } },
    10: { shape: { start: vec(0.25, 0.25, 0.25), end: vec(0.75, 0.5, 0.75), radius: 0.25 } },
  };
  const planar = {
    11: { shape: { points: [vec(0, 0), vec(1, 0), vec(1, 1)] } },
    12: { shape: { points: [vec(0, 0), vec(0, 0.5), vec(1, 1), vec(1, 0)] } },
    13: { shape: { points: [vec(0, 0), vec(1, 0), vec(0, 0.5)] }, oneWay: UP },
    14: { shape: { x: 0.25, y: 0, width: 0.5, height: 0.75 } },
  };
  const disc = { 15: { shape: { x: 0.25, y: 0.5, radius: 0.25 } } };
  return { ...kinds, ...(square && round), ...(dimensions === 2 && planar), ...(dimensions === 2 && square && disc) };
}

/** The fields of the item that `kind`, turned by `flip`, makes of the cell with these `bounds`. */
export function placeKind(dimensions, kind, flip, bounds) {
  const { min, max } = bounds;
  const turn = (point, mirror) => {
    const [x, y] = flip & FLIP_DIAGONAL ? [point.y, point.x] : [point.x, point.y];
    return vec(flip & FLIP_X ? mirror - x : x, flip & FLIP_Y ? mirror - y : y, point.z);
  };
  const toWorld = (point) => {
    const share = turn(point, 1);
    return perAxis(dimensions, (axis) => min[axis] + share[axis] * (max[axis] - min[axis]));
  };
  const place = (shape) => {
    const local = fromShape(dimensions, shape);
    if (local.type === "box") return box(dimensions, boundsOfPoints(local.vertices.map(toWorld)));
    return { ...fromShape(dimensions, mapShape(shape, toWorld)), radius: local.radius * (max.x - min.x) };
  };
  return {
    bounds,
    layers: kind?.layers,
    oneWay: kind?.oneWay && turn(kind.oneWay, 0),
    full: !kind?.shape,
    pieces: kind?.shape ? [kind.shape].flat().map(place) : [box(dimensions, bounds)],
  };
}
