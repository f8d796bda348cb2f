import { BspTree, combine, translate } from "partitia";
import { describe, expect, test } from "vitest";
import { Random } from "../support/random.js";
import { cube, FRAMES, ids, prism, quad, sortedIds, soup, turn, vec } from "./meshes.js";

const FLOOR = quad([0, 0, 0], [4, 0, 0], [4, 0, 4], [0, 0, 4]);

describe.each(FRAMES)("$name", ({ at, mesh, scale }) => {
  test("a ray does not leak at a shared edge", () => {
    const tree = new BspTree(mesh([...quad([0, 0, 0], [3, 0, 0], [3, 7, 0], [0, 7, 0])]));
    const hit = tree.raycast({ origin: at(1, 2, 5), direction: at(0.3 - 1, 0.7 - 2, -5) });
    expect(hit.t).toBeCloseTo(1, 12);
  });

  test("a turned Float32 cube far from the origin is closed", () => {
    const far = (point) => turn(point).map((value) => value + 1e4);
    const positions = Float32Array.from(mesh(cube().map((corners) => corners.map(far))).positions);
    const tree = new BspTree({ positions });
    const origin = at(...far([0.5, 0.5, 0.5]));
    for (let i = 0; i < positions.length; i += 3) {
      const direction = vec(positions[i] - origin.x, positions[i + 1] - origin.y, positions[i + 2] - origin.z);
      expect(tree.raycast({ origin, direction }).t).toBeCloseTo(1, 9);
    }
    expect(tree.nearest(origin).distanceAt(0) / scale).toBeCloseTo(0.5, 2);
  });

  test("rays along split planes and through corners of cells do not leak", () => {
    const tree = new BspTree(mesh(cube(4)));
    const steps = [-1, -0, 0, 1];
    for (const origin of [at(2, 2, 2), at(1, 2, 3)]) {
      for (const [x, y, z] of steps.flatMap((x) => steps.flatMap((y) => steps.map((z) => [x, y, z])))) {
        if (x || y || z) expect(tree.raycast({ origin, direction: at(x, y, z) })).not.toBeNull();
      }
    }
  });

  test("the normal faces the ray, and a ray that starts on a triangle misses it", () => {
    const tree = new BspTree(mesh(FLOOR));
    for (const side of [1, -1]) {
      const { normal, distance, inside } = tree.raycast({ origin: at(3, 2 * side, 1), direction: at(0, -side, 0) });
      const expected = at(0, side / scale, 0);
      for (const axis of "xyz") expect(normal[axis]).toBeCloseTo(expected[axis], 12);
      expect([distance, inside]).toEqual([2 * scale, false]);
      expect(tree.raycast({ origin: at(3, 1e-14, 1), direction: at(0.1, side, 0) })).toBeNull();
    }
    expect(tree.raycast({ origin: at(-1, 0, 1), direction: at(1, 0, 0) })).toBeNull();
  });

  test("triangles without area stop no ray, and open no gap at the joint that they fill", () => {
    const [left, middle, right] = [0, 0.1, 0.7].map((x) => [x, x / 3, 0]);
    const flat = [
      [left, middle, right],
      [left, left, right],
      [middle, middle, middle],
    ];
    const around = [
      [left, right, [0, 5, 0]],
      [left, middle, [1, -5, 0]],
      [middle, right, [1, -5, 0]],
    ];
    const [alone, filled] = [flat, [...flat, ...around]].map((triangles) => new BspTree(mesh(triangles)));
    for (let x = 0.05; x < 0.7; x += 0.05) {
      const ray = { origin: at(1, 2, 3), direction: at(x - 1, x / 3 - 2, -3) };
      expect(alone.raycast(ray)).toBeNull();
      expect(filled.raycast(ray).t).toBeCloseTo(1, 12);
    }
    expect(alone.nearest(at(0.1, 0.1 / 3, 2)).distanceAt(0) / scale).toBeCloseTo(2, 12);
  });

  test("round shapes land on a floor, slide along it and only touch it", () => {
    const tree = new BspTree(mesh(FLOOR));
    const radius = 0.5 * scale;
    const shapesAt = (y) => [
      { center: at(3, y, 1), radius },
      { start: at(3, y + 1, 1.5), end: at(3, y, 1), radius },
    ];
    for (const shape of shapesAt(2.5)) {
      const { t, id, point } = tree.sweep(shape, at(0, -4, 0));
      expect([t, id]).toEqual([expect.closeTo(0.5, 12), 0]);
      for (const axis of "xyz") expect(point[axis] / scale).toBeCloseTo(at(3, 0, 1)[axis] / scale, 12);
      expect(tree.sweep(shape, at(0, -2, 0))).toBeNull();
    }
    for (const shape of shapesAt(0.5)) {
      expect(tree.sweep(shape, at(-2, 0, 2))).toBeNull();
      expect(tree.sweep(shape, at(0, -1, 0))).toMatchObject({ t: 0, inside: false });
      expect(tree.overlap(shape).length).toBe(0);
    }
    for (const shape of shapesAt(0.4)) expect(ids(tree.overlap(shape))).toEqual([0]);
  });
});

describe("meshes that defeat splitting", () => {
  test.each([FRAMES[0], FRAMES[10], FRAMES[14]])("a prism of 20,000 sides, $name", ({ at, mesh, scale }) => {
    const tree = new BspTree(mesh(prism(20_000)));
    const origin = at(0, 0.5, 0);
    const random = new Random(1);
    for (let i = 0; i < 20; i++) expect(tree.raycast({ origin, direction: random.direction() })).not.toBeNull();
    expect(tree.raycast({ origin, direction: at(0.6, 0, 0.8) }).distance / scale).toBeCloseTo(1, 6);
    expect(tree.raycast({ origin, direction: at(0, 1, 0) }).distance / scale).toBeCloseTo(0.5, 12);
    expect(tree.overlap({ center: origin, radius: 0.6 * scale }).length).toBe(40_000);
  });

  test.each([FRAMES[0], FRAMES[10], FRAMES[14]])("10,000 copies of one triangle, $name", ({ at, mesh }) => {
    const tree = new BspTree(mesh(Array(10_000).fill(FLOOR[0])));
    const ray = { origin: at(3, 1, 1), direction: at(0, -1, 0) };
    expect(tree.raycast(ray).id).toBe(0);
    expect(ids(tree.raycastAll(ray))).toEqual([...Array(10_000).keys()]);
    expect(ids(tree.nearest(ray.origin, { count: 3 }))).toEqual([0, 1, 2]);
    expect(tree.sweep({ center: ray.origin, radius: 0.1 * Math.abs(at(1, 1, 1).x) }, ray.direction).id).toBe(0);
  });

  test("triangles that halve in size 200 times", () => {
    const sizes = Array.from({ length: 200 }, (_, i) => 2 ** (100 - i));
    const tree = new BspTree(soup(sizes.map((s) => quad([s, -s, -s], [s, 3 * s, -s], [s, -s, 3 * s])[0])));
    expect(tree.raycastAll({ origin: vec(0, 0, 0), direction: vec(1, 0, 0) }).length).toBe(200);
    expect(tree.nearest(vec(0, 0, 0)).idAt(0)).toBe(199);
  });

  test("no triangles", () => {
    const tree = new BspTree({ positions: [] });
    const ray = { origin: vec(0, 0, 0), direction: vec(1, 0, 0) };
    const sphere = { center: ray.origin, radius: 1 };
    expect([tree.size, tree.bounds(), tree.raycast(ray), tree.sweep(sphere, ray.direction)]).toEqual([
      0,
      null,
      null,
      null,
    ]);
    for (const list of [tree.overlap(sphere), tree.raycastAll(ray), tree.nearest(ray.origin)])
      expect(list.length).toBe(0);
  });
});

describe("walking the tree", () => {
  const random = new Random(2);
  const corner = () => [0, 0, 0].map(() => random.float(0, 10));
  const near = (point, reach) => point.map((value) => value + random.float(-reach, reach));
  const triangles = Array.from({ length: 400 }, corner).map((a, i) => [a, near(a, i % 20 ? 0.7 : 9), near(a, 0.7)]);
  const tree = new BspTree(soup(triangles));
  const everything = { min: vec(-1e9, -1e9, -1e9), max: vec(1e9, 1e9, 1e9) };

  test("a filter that queries the same tree sees each triangle once", () => {
    const seen = [];
    const filter = ({ id }) => seen.push(id) && tree.overlap(everything, { filter: () => id % 50 === 0 }).length > 0;
    expect(sortedIds(tree.overlap(everything, { filter }))).toEqual([0, 50, 100, 150, 200, 250, 300, 350]);
    expect(seen.sort((a, b) => a - b)).toEqual([...triangles.keys()]);
  });

  test("no query is disturbed by a filter that asks other things, even if they throw", () => {
    const other = new BspTree(soup(cube(4)));
    const fail = () => expect.fail();
    function meddle() {
      other.raycastAll({ origin: vec(-1, 1.5, 1.2), direction: vec(1, 0.1, 0.2) });
      other.contains(vec(1, 1, 1));
      tree.nearest(vec(3, 3, 3), { count: 3 });
      expect(() => tree.overlap(everything, { filter: fail })).toThrow();
      return true;
    }
    for (let i = 0; i < 6; i++) {
      const [origin, direction] = [vec(...corner()), vec(...near([0, 0, 0], 5))];
      const [plain, disturbed] = [undefined, meddle].map((filter) => [
        sortedIds(tree.overlap({ center: origin, radius: 2 }, { filter })),
        ids(tree.raycastAll({ origin, direction }, { filter })),
        ids(tree.nearest(origin, { count: 12, filter })),
        tree.sweep({ center: origin, radius: 0.3 }, direction, { filter })?.id,
      ]);
      expect(disturbed).toEqual(plain);
    }
  });

  test("a triangle is found again after as many queries as there are stamps", () => {
    const two = new BspTree(soup([...FLOOR, ...FLOOR.map((corners) => corners.map(([x, , z]) => [x + 50, 0, z]))]));
    const far = { center: vec(99, 99, 99), radius: 1 };
    const both = { min: vec(-1, -1, -1), max: vec(60, 1, 5) };
    const out = two.overlap(both);
    for (let i = 1; i < 0xffff; i++) two.overlap(far, undefined, out);
    expect(sortedIds(two.overlap(both))).toEqual([0, 1, 2, 3]);
  });

  test("it answers as one tree for each triangle does", () => {
    const singles = triangles.map((triangle) => new BspTree(soup([triangle])));
    const parts = combine(...singles);
    const read = (hit) => hit && [hit.source === tree ? hit.id : singles.indexOf(hit.source), hit.distance];
    for (let i = 0; i < 100; i++) {
      const start = corner();
      const [origin, end, direction] = [start, near(start, 1), near([0, 0, 0], 5)].map((point) => vec(...point));
      const shape = random.pick([
        { center: origin, radius: 0.4 },
        { start: origin, end, radius: 0.2 },
        { min: origin, max: vec(...start.map((value) => value + 0.5)) },
      ]);
      const [ours, theirs] = [tree, parts].map((index) => [
        read(index.raycast({ origin, direction })),
        read(index.sweep(shape, direction)),
        Array.from(index.raycastAll({ origin, direction }), read),
        Array.from(index.nearest(origin, { count: 5 }), read),
        Array.from(index.overlap(shape).sort(), read),
      ]);
      expect(ours).toEqual(theirs);
    }
  });

  test("old visits hide nothing, however many queries follow", () => {
    const floor = new BspTree(soup(FLOOR));
    const [first, second] = [vec(3, 1, 1), vec(1, 1, 3)].map((origin) => ({ origin, direction: vec(0, -1, 0) }));
    for (const between of [65_534, 65_535]) {
      floor.raycast(first);
      for (let i = 0; i < between; i++) floor.raycast(second);
      expect(floor.raycast(first)?.id).toBe(0);
    }
  });

  test("a ray does not leak where rounding parts two moved trees", () => {
    const tile = new BspTree(soup(quad([0, 0, 0], [0.1, 0, 0], [0.1, 0, 1], [0, 0, 1])));
    const floor = combine(...Array.from({ length: 50 }, (_, i) => translate(tile, vec(i * 0.1, 0, 0))));
    for (let i = 1; i < 50; i++) {
      for (const x of [i * 0.1, i / 10]) {
        expect(floor.raycast({ origin: vec(x, 1, 0.5), direction: vec(0, -1, 0) })?.distance).toBe(1);
      }
    }
  });
});

test.each([1e-162, 1e-200, 1e-300])("a sweep meets a triangle with an edge of %d, whose square vanishes", (edge) => {
  const needle = new BspTree({ positions: Float64Array.of(0, 0, 0, edge, 0, 0, 0, 1, 0) });
  const hit = needle.sweep({ center: vec(0, -0.6, 3), radius: 1 }, vec(0, 0, -5));
  expect(hit?.distance).toBeCloseTo(2.2, 9);
});

test("nearest finds as many as asked from so far away that squared distances overflow", () => {
  const floors = Array.from({ length: 50 }, (_, i) => FLOOR.map((corners) => corners.map(([x, , z]) => [x, 9 * i, z])));
  expect(new BspTree(soup(floors.flat())).nearest(vec(1e200, 0, 0), { count: 100 }).length).toBe(100);
});

test("a filter's queries find the triangle that the outer query has claimed, whatever their stamps", () => {
  const floor = new BspTree(soup(FLOOR));
  const ray = { origin: vec(3, 1, 1), direction: vec(0, -1, 0) };
  const out = floor.raycast(ray);
  let misses = 0;
  function filter() {
    for (let i = 0; i < 0xffff; i++) misses += Number(floor.raycast(ray, undefined, out) === null);
    return true;
  }
  expect(floor.raycast(ray, { filter })?.id).toBe(0);
  expect(misses).toBe(0);
});

test("a sweep far longer than the world starts inside what cuts the back of its shape", () => {
  const random = new Random(7);
  for (let i = 0; i < 300; i++) {
    const y = random.float(-9, 9);
    const floor = new BspTree(soup(FLOOR.map((corners) => corners.map(([x, , z]) => [x, y, z]))));
    const capsule = { start: vec(1, y + 0.29, 2), end: vec(1, y + random.float(1, 4), 2), radius: 0.3 };
    expect(floor.sweep(capsule, vec(0, 1e15 * random.float(1, 50), 0))?.inside).toBe(true);
  }
});
