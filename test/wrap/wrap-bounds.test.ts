import { BodyGrid, WrapBounds } from "partitia";
import { describe, expect, test } from "vitest";
import { Random } from "../support/random.js";

const on = (axis, value, rest = 1) => ({ x: rest, y: rest, z: rest, [axis]: value });
const range = (axis, min, max, options?) => new WrapBounds({ min: on(axis, min, 0), max: on(axis, max, 9) }, options);

function images(bounds, shape) {
  const offsets = [];
  bounds.forEachImage(shape, ({ x, y, z }) => offsets.push([x, y, z]));
  return offsets;
}

describe.each(["x", "y", "z"])("along %s", (axis) => {
  test("the shortest offset crosses the seam only where that is shorter", () => {
    const bounds = range(axis, -30, 50);
    expect(bounds.delta(on(axis, 12), on(axis, 7))).toStrictEqual(on(axis, -5, 0));
    expect(bounds.delta(on(axis, 48), on(axis, -27))).toStrictEqual(on(axis, 5, 0));
    expect(bounds.distance(on(axis, -27), on(axis, 48 + 800))).toBe(5);
  });

  test.each([
    [100, 0, true],
    [-250, 50, true],
    [-100, 0, true],
    [-1e-20, 0, true],
    [0.1, 0.1, false],
    [0, 0, false],
  ])("carry takes %d to %d", (value, wrapped, teleported) => {
    const point = on(axis, value);
    expect(range(axis, 0, 100).wrap(point)).toBe(teleported);
    expect(point).toStrictEqual(on(axis, wrapped));
  });

  test.each([
    [35, 35, false],
    [-35, -35, false],
    [35.5, -35, true],
    [-500, 35, true],
  ])("snap takes %d to %d", (value, wrapped, teleported) => {
    const point = on(axis, value);
    expect(range(axis, -35, 35, { mode: "snap" }).wrap(point)).toBe(teleported);
    expect(point[axis]).toBe(wrapped);
  });

  test("an axis that is left out bounds but does not wrap", () => {
    const bounds = range(axis, 0, 100, { axes: ["x", "y", "z"].filter((other) => other !== axis) });
    expect(bounds.wrap(on(axis, 150))).toBe(false);
    expect(bounds.contains(on(axis, 150))).toBe(false);
    expect(bounds.distance(on(axis, 1), on(axis, 99))).toBe(98);
    expect(images(bounds, { center: on(axis, 150), radius: 1 })).toEqual([]);
  });

  test.each(["carry", "snap"])("lerp goes through the seam in %s mode", (mode) => {
    const bounds = range(axis, 0, 100, { mode });
    const from = on(axis, 96);
    expect([0, 0.25, 0.75, 1].map((t) => bounds.lerp(from, on(axis, 4), t)[axis])).toEqual([96, 98, 2, 4]);
    expect(bounds.lerp(from, on(axis, 4), 0.75, from)).toEqual(on(axis, 2));
  });
});

test.each([1e-6, 1, 1e6])("wrap, delta and images agree with trying every lap, at scale %d", (scale) => {
  const random = new Random(7);
  const laps = Array.from({ length: 41 }, (_, i) => i - 20);
  for (let round = 0; round < 300; round++) {
    const min = random.float(-3, 3) * scale;
    const max = min + random.float(1, 3) * scale;
    const period = max - min;
    const bounds = new WrapBounds({ min: { x: min, y: 0 }, max: { x: max, y: 1 } });
    const [a, b] = [random.float(-8, 8) * scale, random.float(-8, 8) * scale];

    const point = { x: a, y: 0 };
    bounds.wrap(point);
    expect(bounds.contains(point)).toBe(true);
    expect(Math.min(...laps.map((lap) => Math.abs(a + lap * period - point.x))) / scale).toBeLessThan(1e-12);

    const shortest = Math.min(...laps.map((lap) => Math.abs(b - a + lap * period)));
    expect(bounds.distance({ x: a, y: 0 }, { x: b, y: 0 }) / scale).toBeCloseTo(shortest / scale, 12);

    const width = random.float(0, 4) * scale;
    const showing = laps.filter((lap) => a + lap * period < max && a + width + lap * period > min);
    expect(images(bounds, { x: a, y: 0.25, width, height: 0.5 })).toEqual(showing.map((lap) => [lap * period, 0, 0]));
  }
});

test("a map size gives bounds around the origin, which leave a 2D point's z alone", () => {
  const bounds = WrapBounds.centered({ x: 70, y: 40 });
  expect([bounds.min, bounds.max]).toStrictEqual([
    { x: -35, y: -20, z: 0 },
    { x: 35, y: 20, z: 0 },
  ]);
  const point = { x: 36, y: -21, z: 7 };
  bounds.wrap(point);
  expect(point).toEqual({ x: -34, y: 19, z: 7 });
});

test("an axis without size sets no bound", () => {
  const ground = WrapBounds.centered({ x: 10, y: 0, z: 10 }, { axes: ["x", "z"] });
  expect(ground.contains({ x: 0, y: 500, z: 0 })).toBe(true);
});

test("a shape shows four times at a corner, once when it only touches a seam, and visitors may nest", () => {
  const bounds = new WrapBounds({ min: { x: 0, y: 0 }, max: { x: 10, y: 10 } });
  expect(images(bounds, { x: 8, y: 0, width: 2, height: 2 })).toStrictEqual([[0, 0, 0]]);
  expect(images(bounds, { x: 10, y: 0, radius: 0 })).toStrictEqual([[-10, 0, 0]]);
  const seen = [];
  bounds.forEachImage({ x: 0, y: 10, radius: 1 }, (offset) => {
    images(bounds, { x: 55, y: 55, radius: 1 });
    seen.push(`${offset.x},${offset.y}`);
  });
  expect(seen).toEqual(["0,-10", "10,-10", "0,0", "10,0"]);
});

test("on an axis that does not wrap, a point shows on the lower edge and not on the upper", () => {
  const bounds = WrapBounds.centered({ x: 10, y: 10 }, { axes: ["x"] });
  expect(images(bounds, { x: 0, y: -5, radius: 0 })).toEqual([[0, 0, 0]]);
  expect(images(bounds, { x: 0, y: 5, radius: 0 })).toEqual([]);
  expect(images(bounds, { x: 0, y: -6, radius: 1 })).toEqual([]);
});

test("bad input names its cause and changes nothing", () => {
  const bounds = WrapBounds.centered({ x: 10, y: 10, z: 10 });
  const point = { x: 99, y: Number.NaN, z: 0 };
  expect(() => bounds.wrap(point)).toThrow(/point\.y must be a finite number/);
  expect(point.x).toBe(99);
  expect(() => bounds.contains({ x: 0, y: 0 })).toThrow(/point\.z is missing/);
  expect(() => bounds.lerp(on("x", 0), on("x", 0), Number.NaN)).toThrow(/t must be/);
  expect(() => images(bounds, { center: on("x", 0), radius: 1000 })).toThrow(/64 periods/);
  expect(() => range("y", 5, 3)).toThrow(/inverted/);
  expect(() => WrapBounds.centered({ x: 0, y: 1 })).toThrow(/no size along x/);
  expect(() => WrapBounds.centered({ x: -1, y: 1 })).toThrow(/size must be .* 0 or more/);
  expect(() => WrapBounds.centered({ x: 1, y: 1 }, { axes: ["z"] })).toThrow(/no size along z/);
  expect(() => WrapBounds.centered({ x: 1, y: 1 }, { axes: ["w"] })).toThrow(/options\.axes/);
  expect(() => WrapBounds.centered({ x: 1, y: 1 }, { mode: "clamp" })).toThrow(/options\.mode/);
  expect(() => new WrapBounds({ min: { x: 0, y: 0 }, max: { x: 1, y: 1, z: 1 } })).toThrow(/box\.min\.z is missing/);
});

describe.each([2, 3])("in %dD, forEachImage", (dimensions) => {
  const bounds = WrapBounds.centered(dimensions === 2 ? { x: 10, y: 10 } : { x: 10, y: 10, z: 10 });
  const at = (x, y, z) => ({ x, y, z });
  const solids = [
    [{ center: at(4, -4, 4), radius: 2 }, at(2, -6, 2), at(6, -2, 6)],
    [{ center: at(-4, 4, -4), radius: 2 }, at(-6, 2, -6), at(-2, 6, -2)],
    [{ start: at(4, -4, 0), end: at(-14, 4, 14), radius: 2 }, at(-16, -6, -2), at(6, 6, 16)],
    [{ start: at(4, -4, 14), end: at(14, -14, -4), radius: 2 }, at(2, -16, -6), at(16, -2, 16)],
  ];
  const figures = [
    [{ x: 4, y: -4, width: 2, height: 20 }, at(4, -4), at(6, 16)],
    [{ x: 4, y: -4, radius: 2 }, at(2, -6), at(6, -2)],
    [{ points: [at(-16, 0), at(6, -6), at(0, 16)] }, at(-16, -6), at(6, 16)],
  ];

  test.each(dimensions === 2 ? [...solids, ...figures] : solids)(
    "shows %j where it shows its box",
    (shape, min, max) => {
      expect(images(bounds, shape)).toEqual(images(bounds, { min, max }));
    },
  );

  test.each([
    null,
    {},
    { x: 0, y: 0, radius: 1, width: 1, height: 1 },
    { min: at(0, 2, 0), max: at(1, 1, 1) },
    { min: at(0, 0, 0), max: at(1, Number.NaN, 1) },
    { center: 1, radius: 1 },
    { center: at(0, 0, 0), radius: -1 },
    { start: at(Infinity, 0, 0), end: at(0, 0, 0), radius: 1 },
    { start: at(0, 0, 0), end: at(0, "0", 0), radius: 1 },
    { x: 0, y: 0, width: -1, height: 1 },
    { x: 0, y: 0, width: 1, height: Number.NaN },
    { x: 0, radius: 1 },
    { points: "none" },
    { points: [at(0, 0), at(1, 0)] },
    { points: [null, at(1, 0), at(0, 1)] },
    { points: [at(0, 0), at(1, 0), at(0, Number.NaN)] },
  ])("refuses %j as a query does", (shape) => {
    let refusal = null;
    try {
      new BodyGrid({ dimensions }).sweep(shape, at(0, 0, 0));
    } catch (error) {
      refusal = error;
    }
    expect(refusal).toBeInstanceOf(Error);
    expect(() => images(bounds, shape)).toThrow(refusal);
  });
});
