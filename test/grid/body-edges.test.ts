import { BodyGrid, combine, VoxelStore } from "partitia";
import { expect, test } from "vitest";
import { Random } from "../support/random.js";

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

test("nearest merges the boxes of several grids in order", () => {
  const random = new Random(1);
  const grids = [0, 1, 2].map(() => new BodyGrid({ dimensions: 2 }));
  const whole = new BodyGrid({ dimensions: 2 });
  for (let id = 0; id < 90; id++) {
    const box = { x: random.float(0, 40), y: random.float(0, 40), width: 1, height: 1 };
    for (const grid of [whole, random.pick(grids)]) grid.set(id, box);
  }
  for (let i = 0; i < 30; i++) {
    const point = vec(random.float(0, 40), random.float(0, 40));
    const [merged, expected] = [combine(...grids), whole].map((index) =>
      Array.from(index.nearest(point, { count: 6 }), ({ distance }) => distance),
    );
    expect(merged).toEqual(expected);
  }
});

test.each([2, 3])(
  "a %dD heap with more partners to a body than one run of candidates gives every pair",
  (dimensions) => {
    const count = 2100;
    const grid = new BodyGrid({ dimensions });
    for (let id = 0; id < count; id++) grid.set(id, { min: vec(0, 0, 0), max: vec(1, 1, 1) });
    const pairs = grid.pairs();
    const partners = new Int32Array(count);
    for (let i = 0; i < pairs.length; i++) {
      partners[pairs.firstAt(i)]++;
      partners[pairs.secondAt(i)]++;
    }
    expect(new Set(partners)).toEqual(new Set([count - 1]));
  },
);

test("a list that held voxels gives bodies no cell", () => {
  const voxels = new VoxelStore();
  voxels.set(1, 2, 3, 1);
  const box = voxels.cellBox(1, 2, 3);
  const grid = new BodyGrid({ dimensions: 3 });
  grid.set(0, box);
  expect(grid.overlap(box, undefined, voxels.overlap(box)).at(0).cell).toEqual(vec(0, 0, 0));
});

test("boxes that overlap by rounding alone only touch", () => {
  const grid = new BodyGrid({ dimensions: 2 });
  grid.set(0, { min: vec(0, 0), max: vec(0.1 + 0.2, 1) });
  expect(grid.overlap({ min: vec(0.3, 0), max: vec(1, 1) }).length).toBe(0);
});
