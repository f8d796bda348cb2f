// A convex shape is the hull of its `vertices`, grown by `radius`. `edges` holds the directions of the
// hull's edges, `faces` the normals of its faces up to sign, and a `flat` shape has no interior.

import { boundsOfPoints } from "./bounds.js";
import { axesOfRotation, combination } from "./rotation.js";
import { add, axesOf, cross, equal, normalize, scale, subtract, UNIT, vec, ZERO } from "./vector.js";

export function convex(dimensions, vertices, { type = "hull", edges = [], faces = [], radius = 0, flat = false }) {
  return { dimensions, type, vertices, edges, faces, radius, flat };
}

export const pointAt = (dimensions, point) => convex(dimensions, [point], { type: "box", flat: true });

export function box(dimensions, { min, max }) {
  const corners = (dimensions === 2 ? [0] : [min.z, max.z]).flatMap((z) =>
    [min.y, max.y].flatMap((y) => [vec(min.x, y, z), vec(max.x, y, z)]),
  );
  const faces = axesOf(dimensions).map((axis) => UNIT[axis]);
  const flat = axesOf(dimensions).some((axis) => min[axis] === max[axis]);
  return convex(dimensions, corners, { type: "box", edges: faces, faces, flat });
}

export function orientedBox(dimensions, center, half, axes) {
  const own = box(dimensions, { min: scale(half, -1), max: half });
  const faces = axes.slice(0, dimensions);
  const vertices = own.vertices.map((corner) => add(center, combination(axes, corner)));
  const isSquare = faces.every(({ x, y, z }) => Math.min(Math.hypot(x, y), Math.hypot(y, z), Math.hypot(z, x)) < 1e-15);
  return isSquare
    ? box(dimensions, boundsOfPoints(own.vertices.map((corner) => add(center, combination(axes.map(rounded), corner)))))
    : convex(dimensions, vertices, { edges: faces, faces, flat: own.flat });
}

const rounded = ({ x, y, z }) => vec(Math.round(x), Math.round(y), Math.round(z));

/** All the space from `from` to `to` along one axis. */
export function slab(dimensions, axis, from, to) {
  return convex(dimensions, [scale(UNIT[axis], from), scale(UNIT[axis], to)], { type: "slab", faces: [UNIT[axis]] });
}

export function polygon(points) {
  const edges = edgesAround(points);
  return convex(2, points, { edges, faces: edges.map((edge) => cross(edge, UNIT.z)) });
}

export function triangle(corners) {
  const edges = edgesAround(corners);
  const faces = edges.length === 3 ? directions([cross(edges[0], edges[1])]) : [];
  return convex(3, corners, { edges, faces, flat: true });
}

/** Any shape that the library accepts. */
export function fromShape(dimensions, shape) {
  const full = ({ x, y, z }) => vec(x, y, dimensions === 3 ? z : 0);
  if (shape.min) return box(dimensions, { min: full(shape.min), max: full(shape.max) });
  if (shape.halfSize)
    return orientedBox(dimensions, full(shape.center), full(shape.halfSize), axesOfRotation(shape.rotation));
  if (shape.points) return polygon(shape.points.map(full));
  if ("width" in shape) return box(2, { min: full(shape), max: vec(shape.x + shape.width, shape.y + shape.height) });
  const core = (shape.start ? [shape.start, shape.end] : [shape.center ?? shape]).map(full);
  const edges = directions([subtract(core.at(-1), core[0])]);
  return convex(dimensions, core, { type: "round", edges, radius: shape.radius, flat: shape.radius === 0 });
}

export const moved = (shape, offset) =>
  convex(
    shape.dimensions,
    shape.vertices.map((vertex) => add(vertex, offset)),
    shape,
  );

/** All the space that `shape` covers as it moves `distance` along the unit vector `direction`. */
export function swept(shape, direction, distance) {
  if (distance === 0) return shape;
  const vertices = [...shape.vertices, ...moved(shape, scale(direction, distance)).vertices];
  return convex(shape.dimensions, vertices, { ...shape, type: "hull", edges: [...shape.edges, direction], faces: [] });
}

export const boundsOf = (shape) => boundsOfPoints(shape.vertices, shape.radius);

export const sameShape = (a, b) =>
  a.type === b.type &&
  a.radius === b.radius &&
  a.vertices.length === b.vertices.length &&
  a.vertices.every((vertex, i) => equal(vertex, b.vertices[i]));

export const directions = (vectors) => vectors.filter((vector) => !equal(vector, ZERO)).map(normalize);

const edgesAround = (points) => directions(points.map((point, i) => subtract(point, points.at(i - 1))));
