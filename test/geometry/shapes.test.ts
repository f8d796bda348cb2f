// These import the source, so a failure points at the line. Oriented boxes and polygons come through `readShape`.

import { describe, expect, test } from "vitest";
import { Contact } from "../../src/geometry/contact.js";
import { Convex, TRIANGLE } from "../../src/geometry/convex.js";
import { Mapping } from "../../src/geometry/mapping.js";
import { containsPoint, findNearest, overlaps } from "../../src/geometry/overlap.js";
import { PlaneSet } from "../../src/geometry/planes.js";
import { Point } from "../../src/geometry/point.js";
import { QueryShape } from "../../src/geometry/query-shape.js";
import { raycastSolid } from "../../src/geometry/ray.js";
import { raycastTriangle } from "../../src/geometry/ray-triangle.js";
import { sweepAgainst } from "../../src/geometry/sweep.js";
import { landsOnFace } from "../../src/geometry/sweep-face.js";
import { readShape } from "../../src/query/input/read-shape.js";
import { boundsOf, fromShape, moved, pointAt, triangle } from "../support/brute/convex.js";
import { firstContact, signedDistance } from "../support/brute/distance.js";
import { axesOfRotation, combination, randomRotation } from "../support/brute/rotation.js";
import { add, along, distance, midpoint, normalize, perAxis, scale, subtract, vec } from "../support/brute/vector.js";
import { Random } from "../support/random.js";

const random = new Random(1);
const somewhere = (dimensions, reach = 1.5) => perAxis(dimensions, () => random.float(-reach, reach));
const sizes = (dimensions) => perAxis(dimensions, () => random.float(0.2, 1));

const SHAPES = {
  box: (at, dimensions) => ({ min: at, max: add(at, sizes(dimensions)) }),
  sphere: (at) => ({ center: at, radius: random.float(0.2, 1) }),
  capsule: (at, dimensions) => ({ start: at, end: add(at, somewhere(dimensions, 1)), radius: random.float(0.1, 0.6) }),
  oriented: (at, dimensions) => ({
    center: at,
    halfSize: sizes(dimensions),
    rotation: randomRotation(random, dimensions, false),
  }),
  triangle: (at, dimensions) => ({ points: [at, add(at, somewhere(dimensions)), add(at, somewhere(dimensions))] }),
};

/** One shape as the library holds it, and as the brute force does. */
function make(name, dimensions) {
  const given = SHAPES[name](somewhere(dimensions), dimensions);
  const ours = new Convex();
  if (name !== "triangle" || dimensions === 2) {
    readShape(given, dimensions === 2, ours, "shape");
    return [ours, fromShape(dimensions, given)];
  }
  ours.reset(TRIANGLE, 3).set(given.points.flatMap(({ x, y, z }) => [x, y, z]));
  ours.fitBounds();
  return [ours, triangle(given.points)];
}

function queryOf(shape, dimensions, direction = vec(0, 0, 0), limit = Infinity) {
  const query = Object.assign(new QueryShape(), { shape, flat: dimensions === 2, limit, tolerance: 2 ** -38 });
  query.direction.copy(direction);
  return query;
}

function pointShape(point) {
  const shape = new Convex();
  shape.setPoint(point);
  return shape;
}

/** Runs `check` many times. It returns whether the shapes met, and both outcomes must come up. */
function sample(check) {
  expect(new Set(Array.from({ length: 60 }, check)).size).toBe(2);
}

describe.each([2, 3])("in %dD", (dimensions) => {
  const names = Object.keys(SHAPES);
  const pairs = names.slice(0, dimensions === 2 ? 5 : 4).flatMap((query) => names.map((item) => [query, item]));

  test.each(pairs)("a %s overlaps, and sweeps against, a %s", (queryName, itemName) => {
    sample(() => {
      const [[shape, a], [item, b]] = [make(queryName, dimensions), make(itemName, dimensions)];
      const gap = signedDistance(a, b);
      expect(overlaps(queryOf(shape, dimensions), item)).toBe(gap < 0);

      const heading = normalize(add(subtract(b.vertices[0], a.vertices[0]), somewhere(dimensions, 0.7)));
      const arrival = firstContact(a, b, heading, 1e-11);
      const contact = new Contact();
      expect(sweepAgainst(queryOf(shape, dimensions, scale(heading, 2), 1), item, contact)).toBe(arrival < 2);
      if (arrival >= 2) return false;
      expect([contact.inside, 2 * contact.distance, contact.depth]).toEqual([
        gap < 0,
        expect.closeTo(arrival, 7),
        expect.closeTo(Math.max(-gap, 0), 7),
      ]);
      expect(
        signedDistance(moved(a, along(scale(heading, arrival), contact.normal, contact.depth + 1e-3)), b),
      ).toBeCloseTo(1e-3, 6);
      return true;
    });
  });

  test.each(names)("a point is near, inside, or casts a ray at a %s", (name) => {
    sample(() => {
      const [item, b] = make(name, dimensions);
      const origin = add(b.vertices[0], somewhere(dimensions));
      const gap = signedDistance(pointAt(dimensions, origin), b);
      const heading = normalize(
        add(subtract(midpoint(b.vertices[0], b.vertices.at(-1)), origin), somewhere(dimensions, 0.5)),
      );
      const query = queryOf(pointShape(origin), dimensions, heading);
      const contact = new Contact();
      findNearest(query, item, contact);
      expect([contact.distance, distance(contact.point, origin)]).toEqual(
        Array(2).fill(expect.closeTo(Math.max(gap, 0), 9)),
      );
      if (!b.flat) expect(containsPoint(query, item)).toBe(gap < 0);

      const arrival = firstContact(pointAt(dimensions, origin), b, heading, 1e-11);
      const hits = b.flat
        ? raycastTriangle(query, item, false, { slack: 1e-11 }, contact)
        : raycastSolid(query, item, contact);
      expect(hits ? contact.distance : Infinity).toBeCloseTo(arrival, 7);
      return hits;
    });
  });

  test.each(names)("a %s keeps its distances under a mirrored similarity, and its bounds hold it", (name) => {
    const axes = axesOfRotation(randomRotation(random, dimensions, false)).map((axis, i) => scale(axis, i ? 3 : -3));
    const [there, back] = [new Mapping(), new Mapping()];
    there.matrix.set(axes.flatMap(({ x, y, z }) => [x, y, z]));
    there.after.copy(somewhere(dimensions, 9));
    there.scale = 3;
    back.invert(there);
    const [item, b] = make(name, dimensions);
    const [image, box, point, contact] = [new Convex(), new Convex(), new Point(), new Contact()];
    there.mapShape(item, dimensions === 2, image);
    for (let i = 0; i < 20; i++) {
      const own = somewhere(dimensions, 3);
      const placed = add(there.after, combination(axes, own));
      findNearest(queryOf(pointShape(placed), dimensions), image, contact);
      expect(contact.distance).toBeCloseTo(3 * Math.max(signedDistance(pointAt(dimensions, own), b), 0), 9);
      back.mapPoint(placed, point);
      expect(distance(point, own)).toBeLessThan(1e-12);
    }
    there.mapBounds(item, box);
    const { min, max } = boundsOf({
      vertices: b.vertices.map((vertex) => add(there.after, combination(axes, vertex))),
      radius: 3 * b.radius,
    });
    expect(Math.min(min.x - box.minX, min.y - box.minY, box.maxX - max.x, box.maxY - max.y)).toBeGreaterThan(-1e-12);
  });
});

test.each(["sphere", "capsule"])("a %s that lands on a face has the general sweep's contact", (name) => {
  let landings = 0;
  for (let i = 0; i < 400; i++) {
    const [[shape, a], [item, b]] = [make(name, 3), make("triangle", 3)];
    const query = queryOf(shape, 3, scale(subtract(midpoint(b.vertices[0], b.vertices[1]), a.vertices[0]), 2), 1);
    const [quick, general] = [new Contact(), new Contact()];
    if (!landsOnFace(query, item, { slack: 1e-11 }, quick)) continue;
    landings++;
    expect(sweepAgainst(query, item, general)).toBe(true);
    expect(Math.abs(quick.distance - general.distance) + distance(quick.normal, general.normal)).toBeLessThan(1e-9);
  }
  expect(landings).toBeGreaterThan(5);
});

test("planes are bounded by their corners, or by nothing if they are open", () => {
  const planes = new PlaneSet();
  const box = new Convex();
  const slant = -1 / Math.sqrt(3);
  const tetrahedron = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, slant, slant, slant, -2 * slant];
  planes.reset(4).set(tetrahedron);
  planes.fitBox(box);
  expect([box.minX, box.minY, box.minZ, box.maxX, box.maxY, box.maxZ]).toEqual(
    [0, 0, 0, 2, 2, 2].map((side) => expect.closeTo(side, 4)),
  );
  expect([0.6, 0.7].map((at) => planes.excludes(pointShape(vec(at, at, at)), new Point()))).toEqual([false, true]);
  planes.reset(3);
  planes.fitBox(box);
  expect([box.minX, box.maxZ]).toEqual([-Infinity, Infinity]);
});
