import { BodyGrid, type Shape, SOLID } from "partitia";
import { describe, expect, test } from "vitest";
import { idsOf, overlapIds, square } from "./body-worlds.js";

const flat = (cellSize?: number) => new BodyGrid({ dimensions: 2, cellSize });
const alongX = (y: number) => ({ origin: { x: 0, y }, direction: { x: 1, y: 0 } });
const at = (x: number, y: number) => ({ x, y, z: 0 });

describe("faults that other libraries had", () => {
  test("changing the caller's object leaves no ghost", () => {
    const grid = flat();
    const box = { min: { x: 0, y: 0 }, max: { x: 1, y: 1 } };
    grid.set(1, box);
    Object.assign(box.min, { x: 500, y: 500 });
    Object.assign(box.max, { x: 501, y: 501 });
    expect(overlapIds(grid, square(0, 1))).toEqual([1]);
    grid.delete(1);
    expect([overlapIds(grid, square(0, 1)), overlapIds(grid, box)]).toEqual([[], []]);
  });

  test("NaN and inverted boxes do not poison the index", () => {
    const grid = flat();
    grid.set(1, square(1, 2));
    expect(() => grid.set(1, square(Number.NaN, Number.NaN))).toThrow(RangeError);
    expect(() => grid.set(1, square(5, 3))).toThrow(RangeError);
    expect(overlapIds(grid, square(0, 3))).toEqual([1]);
  });

  test("a nested query, or a throw, does not corrupt the outer one", () => {
    const grid = flat(4);
    for (const id of [1, 2, 3]) grid.set(id, square(3, 5));
    const filter = () => grid.overlap(square(0, 8)).length === 3 && grid.pairs().length === 3;
    expect(grid.overlap(square(0, 8), { filter }).length).toBe(3);
    expect(() => grid.overlap(square(0, 8), { filter: () => grid.delete(1) })).toThrow(/filter/);
    expect(overlapIds(grid, square(0, 8))).toEqual([1, 2, 3]);
  });

  test("a ray reports by distance, once each", () => {
    const grid = flat(10);
    grid.set(1, { x: 20, y: 13, radius: 13 });
    grid.set(2, { x: 12, y: 0, width: 1, height: 2 });
    expect([...grid.raycastAll(alongX(1))]).toMatchObject([
      { id: 2, distance: 12 },
      { id: 1, distance: expect.closeTo(15, 9) },
    ]);
  });

  test("a move shows at once", () => {
    const grid = flat();
    const distances = [4, 7].map((x) => {
      grid.set(1, { x, y: -1, width: 2, height: 2 });
      return grid.raycast(alongX(0))?.distance;
    });
    expect(distances).toEqual([4, 7]);
  });

  test("cost does not follow the volume", () => {
    const grid = flat(1);
    for (const id of [1, 2, 3]) grid.set(id, square(3 * id, 3 * id + 1));
    expect(grid.overlap(square(-1e9, 1e9)).length).toBe(3);
    expect(grid.nearest({ x: 0, y: 0 }, { count: 10 }).length).toBe(3);
    grid.set(4, square(-5e8, 5e8));
    expect(overlapIds(grid, square(3, 4))).toEqual([1, 4]);
    expect(grid.pairs().length).toBe(3);
  });
});

describe("bodies", () => {
  const triangle = [at(0, 0), at(2, 0), at(0, 2)];
  const SHAPES: [Shape, object][] = [
    [
      { x: 1, y: 2, width: 3, height: 4 },
      { min: at(1, 2), max: at(4, 6) },
    ],
    [
      { x: 1, y: 2, radius: 0.1 },
      { center: at(1, 2), radius: 0.1 },
    ],
    [{ points: triangle }, { points: triangle }],
    [
      { start: { x: 3, y: 0 }, end: { x: 0, y: 1 }, radius: 2 },
      { start: at(3, 0), end: at(0, 1), radius: 2 },
    ],
  ];

  test("get returns the shape last set, also after other bodies leave", () => {
    const grid = flat();
    for (let turn = 0; turn < SHAPES.length; turn++) {
      for (let id = 0; id < 200; id++) grid.set(id, SHAPES[(id + turn) % 4][0]);
      for (let id = 0; id < 192; id++) grid.delete(id);
      for (let id = 192; id < 200; id++) expect(grid.get(id)).toEqual(SHAPES[(id + turn) % 4][1]);
    }
  });

  test("size, has, delete and clear agree, for any 32-bit id", () => {
    const grid = flat();
    const ids = [0, 5, 2 ** 31, 2 ** 32 - 1];
    for (const id of [...ids, ...ids]) grid.set(id, square(0, 1));
    expect([grid.size, overlapIds(grid, square(0, 1))]).toEqual([4, ids]);
    expect([grid.delete(5), grid.delete(5), grid.has(5), grid.get(5), grid.has(2 ** 31)]).toEqual([
      true,
      false,
      false,
      undefined,
      true,
    ]);
    grid.clear();
    expect([grid.size, grid.bounds(), grid.has(0), grid.pairs().length]).toEqual([0, null, false, 0]);
  });

  test("a kind lasts until another is given or the body is deleted", () => {
    const grid = flat();
    const state = () => [grid.overlap(square(-9, 9), { mask: SOLID }).length, grid.raycast(alongX(1.5)) !== null];
    grid.set(0, square(1, 2), { layers: 4, oneWay: { x: 1, y: 0 } });
    grid.set(0, square(1, 3));
    grid.setBoxes(Float32Array.of(1, 1, 2, 2));
    expect(state()).toEqual([0, false]);
    grid.set(0, square(1, 2), {});
    expect(state()).toEqual([1, true]);
    grid.set(0, square(1, 2), { layers: 0, oneWay: { x: 1, y: 0 } });
    expect(grid.overlap(square(-9, 9)).length).toBe(0);
    grid.delete(0);
    grid.set(0, square(1, 2));
    expect(state()).toEqual([1, true]);
  });

  test("setBoxes numbers from 0, replaces other shapes and leaves other bodies", () => {
    const boxes = Float32Array.from({ length: 600 }, (_, i) => Math.floor(i / 6) + (i % 6 < 3 ? 0 : 1));
    for (const first of [0, 1, 500]) {
      const grid = new BodyGrid({ dimensions: 3 });
      grid.set(first, { center: at(-9, 0), radius: 1 });
      grid.setBoxes(boxes);
      expect(grid.size).toBe(first === 500 ? 101 : 100);
      expect(grid.get(1)).toEqual({ min: { x: 1, y: 1, z: 1 }, max: { x: 2, y: 2, z: 2 } });
      expect(idsOf(grid.overlapPoint({ x: 99, y: 99, z: 99 }))).toEqual([99]);
    }
  });

  test("boxes at the ends of the number range do not hide the others", () => {
    const grid = flat();
    const { MAX_VALUE, MIN_VALUE } = Number;
    grid.setBoxes(Float64Array.of(-MAX_VALUE, -MAX_VALUE, MAX_VALUE, MAX_VALUE, 0, 0, MIN_VALUE, MIN_VALUE));
    grid.set(2, square(MAX_VALUE, MAX_VALUE));
    grid.set(3, square(-MAX_VALUE, -MAX_VALUE));
    grid.set(4, square(1, 2));
    expect(overlapIds(grid, square(1, 3))).toEqual([0, 4]);
    expect(idsOf(grid.nearest({ x: 3, y: 3 }, { count: 3 }))).toEqual([0, 4, 1]);
    expect([...grid.pairs().sort()]).toEqual([
      [0, 1],
      [0, 4],
    ]);
  });
});

describe("bad input", () => {
  test.each([
    [undefined, TypeError, /options/],
    [{ dimensions: 4 }, RangeError, /options.dimensions/],
    [{ dimensions: 2, cellSize: 0 }, RangeError, /options.cellSize/],
    [{ dimensions: 2, cellSize: "1" }, TypeError, /options.cellSize/],
  ])("options %j are refused", (options, type, message) => {
    expect(() => new BodyGrid(options as never)).toThrow(type);
    expect(() => new BodyGrid(options as never)).toThrow(message);
  });

  const two = (...last: number[]) => Float64Array.of(5, 5, 6, 6, ...last);
  test.each<[RegExp, (grid: BodyGrid) => unknown]>([
    [/id must be/, (grid) => grid.set(-1, square(5, 6))],
    [/id must be/, (grid) => grid.has(2 ** 32)],
    [/id must be/, (grid) => grid.delete(0.5)],
    [/id must be/, (grid) => grid.get("0" as never)],
    [/kind.layers/, (grid) => grid.set(0, square(5, 6), { layers: 0.5 })],
    [/kind.oneWay/, (grid) => grid.set(1, square(5, 6), { oneWay: { x: 0, y: 0 } })],
    [/Float32Array/, (grid) => grid.setBoxes([5, 5, 6, 6] as never)],
    [/4 numbers/, (grid) => grid.setBoxes(two(1))],
    [/boxes\[5\]/, (grid) => grid.setBoxes(two(0, Number.NaN, 1, 1))],
    [/boxes\[6\]/, (grid) => grid.setBoxes(two(0, 0, Infinity, 1))],
    [/inverted/, (grid) => grid.setBoxes(two(0, 2, 1, 1))],
    [/one value for each/, (grid) => grid.setBoxes(two(), [0, 1])],
    [/ids\[1\]/, (grid) => grid.setBoxes(two(0, 0, 1, 1), [0, -1])],
    [/ids must be/, (grid) => grid.setBoxes(two(), null as never)],
  ])("an error that matches %s changes nothing", (message, call) => {
    const grid = flat();
    grid.set(0, square(0, 1));
    expect(() => call(grid)).toThrow(message);
    expect([grid.size, overlapIds(grid, square(0, 1))]).toEqual([1, [0]]);
  });
});
