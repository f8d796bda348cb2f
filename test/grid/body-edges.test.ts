import { BodyGrid } from "partitia";
import { expect, test } from "vitest";

const vec = (x, y, z = 0) => ({ x, y, z });
const row = (count, y = 0) => Float64Array.from(Array.from({ length: count }, (_, x) => [x, y, x + 1, y + 1]).flat());

test("bounds follow each body that is added to a crowd set in bulk", () => {
  const grid = new BodyGrid({ dimensions: 2 });
  grid.setBoxes(row(100));
  for (let id = 100; id < 300; id++) {
    grid.set(id, { x: id, y: 0, width: 1, height: 1 });
    expect(grid.bounds().max.x).toBe(id + 1);
  }
});

test("a query between two bulk moves sees every body in its new place", () => {
  const grid = new BodyGrid({ dimensions: 2 });
  for (const y of [0, 10, 20]) {
    grid.setBoxes(row(100, y));
    expect(grid.overlap({ x: 90, y, width: 3, height: 1 }).length).toBe(3);
    expect(grid.bounds().min.y).toBe(y);
  }
});

test.each([0, 1, 2])("setBoxes refuses a box that is inverted on axis %d alone", (axis) => {
  const grid = new BodyGrid({ dimensions: 3 });
  const box = Float64Array.of(0, 0, 0, 1, 1, 1);
  box[axis] = 2;
  expect(() => grid.setBoxes(box)).toThrow(`inverted box: boxes[${axis}]`);
  expect(grid.size).toBe(0);
});

test("ids from 2^31 up lose ties to lower ones", () => {
  const grid = new BodyGrid({ dimensions: 2 });
  const ids = [5, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1];
  for (const id of [...ids].reverse()) grid.set(id, { x: 1, y: 0, width: 1, height: 1 });
  const idsOf = (list) => [...list].map(({ id }) => id);
  const ray = { origin: vec(0, 0.5), direction: vec(1, 0) };
  expect(grid.raycast(ray).id).toBe(5);
  expect(idsOf(grid.raycastAll(ray))).toEqual(ids);
  expect(idsOf(grid.overlapPoint(vec(1.5, 0.5)).sort())).toEqual(ids);
});

test("what comes down on a one-way body is stopped by its top, and passes through its side", () => {
  const grid = new BodyGrid({ dimensions: 2 });
  grid.set(0, { x: 0, y: 0, width: 4, height: 4 }, { oneWay: vec(0, 1) });
  const slant = vec(4, -2);
  expect(grid.raycast({ origin: vec(-1, 5), direction: slant }).normal).toEqual(vec(0, 1));
  expect(grid.raycast({ origin: vec(-1, 3), direction: slant })).toBeNull();
  expect(grid.sweep({ x: -2, y: 2, width: 1, height: 1 }, slant)).toBeNull();
});

test("a ray in the plane between two boxes meets the upper one", () => {
  const grid = new BodyGrid({ dimensions: 2 });
  for (const y of [0, 1]) grid.set(y, { x: 2, y, width: 1, height: 1 });
  const hits = grid.raycastAll({ origin: vec(0, 1), direction: vec(1, 0) });
  expect([...hits].map(({ id }) => id)).toEqual([1]);
});
