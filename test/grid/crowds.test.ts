import { BodyGrid, createHit, Matches, Pairs, SOLID, translate, WrapBounds } from "partitia";
import { describe, expect, test } from "vitest";
import { Random } from "../support/random.js";
import { idsOf, square } from "./body-worlds.js";

const flat = () => new BodyGrid({ dimensions: 2 });

describe("setSpheres", () => {
  test.each([2, 3] as const)("in %iD leaves what set would, among other shapes and kinds", (dimensions) => {
    const random = new Random(dimensions);
    const [bulk, single] = [0, 1].map(() => new BodyGrid({ dimensions }));
    const box = { min: { x: 0, y: 0, z: 0 }, max: { x: 1, y: 1, z: 1 } };
    for (let round = 0; round < 60; round++) {
      const Column = random.pick([Float64Array, Float32Array, Array]) as typeof Float64Array;
      const length = random.pick([0, 3, 200, 200]);
      const column = (min: number, max: number) => Column.from({ length }, () => random.float(min, max));
      const [x, y, z, radii] = [column(-9, 9), column(-9, 9), column(-9, 9), column(0, 1)];
      const radius = random.chance(0.5) ? radii : 0.5;
      const all = Array.from({ length }, (_, id) => id);
      const ids = random.chance(0.5) ? undefined : random.shuffled(all).slice(0, random.pick([2, 150]));
      bulk.setSpheres({ x, y, z, radius }, ids);
      for (const id of ids ?? all) {
        single.set(id, { center: { x: x[id], y: y[id], z: z[id] }, radius: radius === radii ? radii[id] : 0.5 });
      }
      const [added, deleted] = [random.int(0, 250), random.int(0, 250)];
      for (const grid of round < 10 ? [] : [bulk, single]) {
        grid.set(added, box, { layers: round });
        grid.delete(deleted);
      }
      const [actual, expected] = [bulk, single].map((grid) =>
        JSON.stringify([
          [...grid.ids()].map((id) => [id, grid.get(id), grid.kindOf(id)]),
          grid.bounds(),
          [...grid.pairs().sort()],
          idsOf(grid.overlap(box).sort()),
        ]),
      );
      expect(actual).toBe(expected);
    }
  });

  test("reads only the rows that are named, and copies them", () => {
    const grid = flat();
    const columns = { x: [Number.NaN, 1, 2], y: [0, 4], radius: 1 };
    grid.setSpheres(columns, [1, 1]);
    columns.x[1] = 9;
    expect([[...grid.ids()], grid.get(1)]).toEqual([[1], { center: { x: 1, y: 4, z: 0 }, radius: 1 }]);
  });

  test("takes spheres at the ends of the range of numbers", () => {
    const grid = flat();
    grid.setSpheres({ x: [Number.MAX_VALUE, 0, 0.5], y: [0, 0, 0], radius: [1e300, 1, 1] });
    expect([grid.bounds()?.max.x, [...grid.pairs()]]).toEqual([Number.MAX_VALUE, [[1, 2]]]);
  });

  const good = { x: [5, 6], y: [5, 6], z: [5, 6], radius: 1 };
  test.each([
    [null, undefined, TypeError, /^columns must be/],
    [{ ...good, z: undefined }, undefined, TypeError, /^columns.z must be an array/],
    [{ ...good, radius: "1" }, undefined, TypeError, /^columns.radius must be an array/],
    [{ ...good, radius: -1 }, undefined, RangeError, /^columns.radius must be/],
    [{ ...good, y: [5] }, undefined, RangeError, /^columns.y must hold one value for each of the 2 bodies/],
    [{ ...good, z: [5, Infinity] }, undefined, RangeError, /^Body 1: columns.z\[1\]/],
    [{ ...good, x: [5, "6"] }, undefined, TypeError, /^Body 1: columns.x\[1\]/],
    [{ ...good, radius: [1, -1] }, [0, 1], RangeError, /^Body 1: columns.radius\[1\]/],
    [good, [0, 7], TypeError, /^Body 7: columns.x\[7\]/],
    [good, [0, -1], RangeError, /^ids\[1\]/],
    [good, new Set([0]), TypeError, /^ids must be/],
  ])("refuses %j with the ids %j, and changes nothing", (columns, ids, type, message) => {
    const grid = new BodyGrid({ dimensions: 3 });
    const sphere = { center: { x: 0, y: 0, z: 0 }, radius: 2 };
    grid.set(0, sphere);
    expect(() => grid.setSpheres(columns as never, ids as never)).toThrow(type);
    expect(() => grid.setSpheres(columns as never, ids as never)).toThrow(message);
    expect([grid.size, grid.get(0)]).toEqual([1, sphere]);
  });
});

test("an error in set or setBoxes names the body", () => {
  const grid = flat();
  expect(() => grid.set(41, { x: Number.NaN, y: 0, radius: 1 })).toThrow(/^Body 41: shape.x/);
  expect(() => grid.set(42, square(0, 1), { layers: 0.5 })).toThrow(/^Body 42: kind.layers/);
  const boxes = Float64Array.of(0, 0, 1, 1, 2, 2, 1, 1);
  expect(() => grid.setBoxes(boxes)).toThrow(/^Body 1: boxes holds an inverted/);
  expect(() => grid.setBoxes(boxes, [5, 2 ** 32 - 1])).toThrow(/^Body 4294967295: /);
});

test("ids come lowest first, and a loop over them may delete", () => {
  const grid = flat();
  for (const id of [10, 2 ** 32 - 1, 9, 0, 2 ** 31]) grid.set(id, square(0, 1));
  expect([...grid.ids()]).toEqual([0, 9, 10, 2 ** 31, 2 ** 32 - 1]);
  for (const id of grid.ids()) grid.delete(id);
  expect([grid.size, [...grid.ids()]]).toEqual([0, []]);
});

test("kindOf follows edits, and gives the same frozen object until then", () => {
  const grid = flat();
  expect(grid.kindOf(1)).toBeUndefined();
  grid.set(1, square(0, 1));
  expect(grid.kindOf(1)).toEqual({ layers: SOLID });
  grid.set(1, square(0, 1), { layers: -1, oneWay: { x: 0, y: 5 } });
  const kind = grid.kindOf(1);
  expect(grid.kindOf(1)).toBe(kind);
  expect(Object.isFrozen(kind) && Object.isFrozen(kind?.oneWay)).toBe(true);
  grid.set(1, square(0, 1), { layers: 4, oneWay: { x: -2, y: 0 } });
  expect(kind).toEqual({ layers: 2 ** 32 - 1, oneWay: { x: 0, y: 1, z: 0 } });
  expect(grid.kindOf(1)).toEqual({ layers: 4, oneWay: { x: -1, y: 0, z: 0 } });
  grid.set(1, square(0, 1), { layers: 4 });
  expect(grid.kindOf(1)).toEqual({ layers: 4 });
});

describe("contact", () => {
  const circles = (...places: number[][]) => {
    const grid = flat();
    for (const [id, [x, y, radius]] of places.entries()) grid.set(id, { x, y, radius });
    return grid;
  };

  test("overwrites every field of a used hit", () => {
    const grid = circles([0, 0, 1], [1.5, 0, 1]);
    const hit = createHit();
    translate(grid, { x: 1, y: 1 }).raycast({ origin: { x: -9, y: 1 }, direction: { x: 1, y: 0 } }, undefined, hit);
    expect(grid.contact(0, 1, undefined, hit)).toBe(hit);
    const [point, normal] = [0.5, -1].map((x) => ({ x, y: 0, z: 0 }));
    expect(hit).toEqual({ ...createHit(), source: grid, id: 1, point, normal, depth: 0.5, inside: true });
  });

  test("is null for bodies that only touch, for one with itself, and for one that is gone", () => {
    const grid = circles([0.1, 0, 0.1], [0.3, 0, 0.1]);
    const hit = createHit();
    for (const [a, b] of [
      [0, 1],
      [0, 0],
      [0, 2],
      [2, 0],
    ])
      expect(grid.contact(a, b, undefined, hit)).toBeNull();
    expect(hit).toEqual(createHit());
  });

  test("parts bodies that lie at one place in opposite directions", () => {
    const grid = circles([3, 3, 1], [3, 3, 1]);
    const [one, other] = [grid.contact(0, 1), grid.contact(1, 0)];
    expect([one.depth, Math.hypot(one.normal.x, one.normal.y)]).toEqual([2, 1]);
    expect([one.normal.x + other.normal.x, one.normal.y + other.normal.y]).toEqual([0, 0]);
  });

  test("gives the image across a seam", () => {
    const grid = circles([99.5, 5, 1], [0.5, 5, 1]);
    const wrap = new WrapBounds(square(0, 100));
    expect(grid.contact(0, 1)).toBeNull();
    expect(grid.contact(0, 1, { wrap })).toMatchObject({
      depth: 1,
      normal: { x: -1 },
      offset: { x: 100 },
      point: { x: 99.5 },
    });
    expect(grid.contact(1, 0, { wrap })).toMatchObject({
      depth: 1,
      normal: { x: 1 },
      offset: { x: -100 },
      point: { x: 0.5 },
    });
  });

  test("names a bad argument", () => {
    const grid = circles([0, 0, 1], [1, 0, 1]);
    expect(() => grid.contact(-1, 1)).toThrow(/^a must be/);
    expect(() => grid.contact(0, undefined as never)).toThrow(/^b must be/);
    expect(() => grid.contact(0, 1, { wrap: 1 as never })).toThrow(/^options.wrap/);
    expect(() => grid.contact(0, 1, undefined, {} as never)).toThrow(/^out must be/);
  });
});

describe("without", () => {
  function randomPairs(random: Random, count: number) {
    const grid = flat();
    for (let i = 0; i < count; i++) {
      const id = i % 2 ? i : 2 ** 32 - 1 - i;
      grid.set(id, { x: random.float(0, 6), y: random.float(0, 6), radius: 1 }, { layers: random.int(1, 2) });
    }
    return grid.pairs(random.chance(0.5) ? undefined : { between: [1, 2] });
  }

  test("agrees with a set, whichever list it writes", () => {
    const random = new Random(1);
    const nameOf = (pair: number[]) => pair.toSorted().join();
    const spare = new Pairs();
    for (let round = 0; round < 100; round++) {
      const [one, other] = [0, 1].map(() => randomPairs(random, random.pick([0, 2, 3, 40])));
      const known = new Set([...other].map(nameOf));
      const expected = [...one].filter((pair) => !known.has(nameOf(pair)));
      expect([...one.without(other, random.pick([undefined, spare, one, other]))]).toEqual(expected);
      expect(one.without(one, spare).length).toBe(0);
    }
  });

  test("refuses what is not a list of pairs", () => {
    const out = randomPairs(new Random(2), 40);
    const before = [...out];
    expect(() => out.without([] as never, out)).toThrow(/^other must be a Pairs/);
    expect(() => out.without(out, new Matches() as never)).toThrow(/^out must be a Pairs/);
    expect([...out]).toEqual(before);
  });
});

test("a filter may ask for pairs and run many queries, while the query that it serves goes on", () => {
  const random = new Random(3);
  const grid = flat();
  const put = (id: number) => grid.set(id, { x: random.float(0, 30), y: random.float(0, 30), radius: 0.7 });
  const ray = { origin: { x: 0, y: 1 }, direction: { x: 1, y: 1 } };
  const queries = [
    (filter?: () => boolean) => grid.overlap({ x: 15, y: 15, radius: 3 }, { filter }).sort(),
    (filter?: () => boolean) => grid.raycastAll(ray, { filter }),
    (filter?: () => boolean) => grid.nearest({ x: -50, y: 9 }, { filter, count: 9 }),
  ];
  const busy = () => {
    for (let i = 0; i < 20; i++) for (const query of queries) query();
    return grid.pairs().length > 0;
  };
  for (let id = 0; id < 300; id++) put(id);
  for (const query of [...queries, ...queries]) {
    for (let i = 0; i < 15; i++) put(random.int(0, 299));
    expect(idsOf(query(busy))).toEqual(idsOf(query()));
  }
});
