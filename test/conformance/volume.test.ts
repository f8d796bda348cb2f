// Walking the empty space in any of these queries would take hours, so returning at all is the test.

import { BodyGrid, BspTree, combine, TileGrid, translate, VoxelStore } from "partitia";
import { describe, expect, test } from "vitest";
import { add, along, axesOf, perAxis, scale, UNIT, vec, ZERO } from "../support/brute/vector.js";
import { verify } from "./answers.js";
import { ask } from "./queries.js";
import { SUBJECTS } from "./subjects/index.js";
import { explained, worldsOf } from "./worlds.js";

const FAR = 1e9;
const cube = (dimensions, half) => ({ min: perAxis(dimensions, () => -half), max: perAxis(dimensions, () => half) });

describe.each(SUBJECTS)("$name", (subject) => {
  test("huge queries return the right answer, or pass the limit on periods", () => {
    for (const world of worldsOf(subject, 3)) {
      const { dimensions, unit, centre } = world.site;
      const home = scale(centre, unit);
      const heading = world.random.direction(dimensions);
      const remote = along(home, heading, -FAR * unit);
      const across = scale(heading, 2 * FAR * unit);
      const crate = { min: remote, max: add(remote, cube(dimensions, 2 * unit).max) };
      const options = { unloaded: "empty", maxDistance: Infinity };

      const spanning = [
        ["overlap", { center: home, radius: FAR * unit }],
        ["raycast", { origin: remote, direction: heading }],
        ["raycast", { origin: home, direction: heading }],
        ["raycastAll", { origin: remote, direction: heading }],
        ["sweep", crate, across],
        ["sweep", { center: remote, radius: unit }, across],
        ["sweep", { center: along(remote, heading, -FAR * unit), radius: FAR * unit }, across],
      ].map(([method, ...inputs]) => ({ method, inputs, options }));
      const everything = { method: "overlap", inputs: [cube(dimensions, FAR * unit)], options };
      const nearest = { method: "nearest", inputs: [remote], options: { count: 10 } };

      if (!world.wraps) {
        for (const query of [everything, nearest, ...spanning]) verify(world, query);
        continue;
      }
      // From so far away, neighbouring images tie within the tolerance.
      explained(world, nearest, () => expect(ask(world.index, nearest).length).toBe(10));
      explained(world, everything, () => {
        const count = (half) => world.index.overlap(cube(dimensions, half * unit)).length;
        expect(count(FAR)).toBe(count(4096));
        expect(count(FAR)).toBeGreaterThan(0);
      });
      for (const query of spanning.filter(({ method }) => method !== "sweep")) {
        explained(world, query, () => expect(() => ask(world.index, query)).toThrow(RangeError));
      }
    }
  });
});

/** Each holds a unit item with its minimum corner at each of `corners`. */
const SPARSE = [
  ["tiles", 2, (corners) => filled(new TileGrid(), corners, (grid, { x, y }) => grid.set(x, y, 1))],
  ["voxels", 3, (corners) => filled(new VoxelStore(), corners, (store, { x, y, z }) => store.set(x, y, z, 1))],
  ["2D bodies", 2, (corners) => filled(new BodyGrid({ dimensions: 2, cellSize: 1 }), corners, addBody)],
  ["3D bodies", 3, (corners) => filled(new BodyGrid({ dimensions: 3 }), corners, addBody)],
  ["triangles", 3, (corners) => new BspTree({ positions: corners.flatMap(wall) })],
];

function filled(index, corners, put) {
  for (const corner of corners) put(index, corner);
  return index;
}
const addBody = (grid, min) => grid.set(grid.size, { min, max: add(min, vec(1, 1, 1)) });
const wall = ({ x, y, z }) => [x, y, z, x, y + 1, z, x, y, z + 1];

describe.each(SPARSE)("%s", (_, dimensions, create) => {
  const views = (index) => [index, combine(translate(index, ZERO))];
  const diagonal = (distance) => perAxis(dimensions, () => distance);

  test("the space between items far apart is not walked", () => {
    const ends = axesOf(dimensions).flatMap((axis) => [scale(UNIT[axis], FAR), scale(UNIT[axis], -FAR)]);
    for (const index of views(create(ends))) {
      const origin = diagonal(0.25);
      const crate = { min: origin, max: diagonal(0.5) };
      expect(index.overlap(cube(dimensions, 2 * FAR)).length).toBe(ends.length);
      expect(index.overlap(cube(dimensions, FAR / 2)).length).toBe(0);
      expect(index.overlap({ center: origin, radius: FAR / 2 }).length).toBe(0);
      expect(index.overlap({ planes: [{ normal: UNIT.x, constant: -9 }] }).length).toBe(1);
      expect(index.raycast({ origin, direction: UNIT.x }).distance).toBeCloseTo(FAR - 0.25, 2);
      expect(index.raycast({ origin, direction: diagonal(1) })).toBeNull();
      expect(index.raycastAll({ origin: along(origin, UNIT.x, -2 * FAR), direction: UNIT.x }).length).toBe(2);
      expect(index.sweep(crate, scale(UNIT.x, 2 * FAR)).distance).toBeCloseTo(FAR - 0.5, 2);
      expect(index.sweep(crate, diagonal(FAR))).toBeNull();
      expect(index.nearest(origin, { count: 100 }).length).toBe(ends.length);
      expect(index.nearest(origin, { filter: () => false }).length).toBe(0);
    }
  });

  test("an empty one has no bounds and finds nothing", () => {
    for (const index of views(create([]))) {
      const ray = { origin: ZERO, direction: diagonal(1) };
      const lists = [
        index.overlapPoint(ZERO),
        index.overlap(cube(dimensions, FAR)),
        index.raycastAll(ray),
        index.nearest(ZERO),
      ];
      expect(lists.map(({ length, incomplete }) => [length, incomplete])).toEqual(lists.map(() => [0, false]));
      expect([index.bounds(), index.raycast(ray), index.sweep(cube(dimensions, 1), diagonal(FAR))]).toEqual([
        null,
        null,
        null,
      ]);
    }
  });
});
