import { BodyGrid, combine, TileGrid, translate, WrapBounds, wrapAround } from "partitia";
import { describe, expect, test } from "vitest";
import { Random } from "../support/random.js";

const map = (x, y, options?) => new WrapBounds({ min: { x: 0, y: 0 }, max: { x, y } }, options);
const rightFrom = (x, y = 0.5) => ({ origin: { x, y }, direction: { x: 1, y: 0 } });

function bodiesOf(...shapes) {
  const bodies = new BodyGrid({ dimensions: 2 });
  for (const [id, shape] of shapes.entries()) bodies.set(id, shape);
  return bodies;
}

test("a small torus lists each tile once, and none from beyond the bounds", () => {
  const tiles = new TileGrid();
  tiles.fill({ from: { x: -3, y: -3 }, to: { x: 9, y: 9 } }, 1);
  const torus = wrapAround(tiles, map(4, 6));
  expect(torus.overlap({ x: -2, y: -2, width: 5, height: 5 }).length).toBe(20);
  expect(torus.overlap({ x: -10, y: -10, width: 21, height: 21 }).length).toBe(24);
  expect(torus.overlap({ x: -1e9, y: -1e9, width: 2e9, height: 2e9 }).length).toBe(24);
  expect(torus.nearest({ x: 0.5, y: 0.5 }, { count: 100 }).length).toBe(24);
});

test("a ray hits across the seam, and says which image it met", () => {
  const world = wrapAround(bodiesOf({ x: 1, y: 0, width: 2, height: 1 }), map(100, 100));
  expect(world.raycast(rightFrom(90))).toMatchObject({ distance: 11, point: { x: 101 }, offset: { x: 100, y: 0 } });
  expect(world.raycast(rightFrom(-910))).toMatchObject({ distance: 11, offset: { x: -900 } });
  expect(world.raycastAll(rightFrom(90), { maxDistance: 1000 }).length).toBe(1);
  expect(world.raycast(rightFrom(90), { maxDistance: 300, filter: ({ offset }) => offset.x > 100 }).distance).toBe(111);
});

test("the default length of a ray holds for the wrapped part alone", () => {
  const torus = wrapAround(bodiesOf({ x: 1, y: 3, width: 1, height: 1 }), map(5, 5));
  const world = combine(torus, bodiesOf({ x: 5000, y: 0, width: 1, height: 1 }));
  expect(world.raycast(rightFrom(0)).distance).toBe(5000);
});

test("items far wider than the map show wherever they reach", () => {
  const floor = wrapAround(bodiesOf({ x: -1e9, y: 0, width: 1e9 + 1, height: 1 }), map(10, 10));
  expect(floor.overlapPoint({ x: 7, y: 0.5 }).length).toBe(1);
  const wire = wrapAround(bodiesOf({ start: { x: 0, y: 1 }, end: { x: 80, y: 9 }, radius: 0.1 }), map(10, 10));
  expect(wire.overlapPoint({ x: 0, y: 8 }).at(0).offset).toEqual({ x: -70, y: 0, z: 0 });
});

test("bounds are endless on the axes that wrap", () => {
  const world = wrapAround(bodiesOf({ x: 1, y: 1, width: 1, height: 1 }), map(5, 5, { axes: ["x"] }));
  expect(world.bounds()).toMatchObject({ min: { x: -Infinity }, max: { x: Infinity } });
  expect(Number.isFinite(world.bounds().max.y)).toBe(true);
  expect(wrapAround(bodiesOf(), map(5, 5)).bounds()).toBeNull();
});

test("a query may span 64 periods and no more", () => {
  const world = wrapAround(bodiesOf(), map(10, 10));
  expect(world.raycast(rightFrom(0), { maxDistance: 640 })).toBeNull();
  expect(() => world.raycast(rightFrom(0), { maxDistance: 641 })).toThrow(/64 periods along x/);
  expect(() => world.raycast(rightFrom(0), { maxDistance: Infinity })).toThrow(RangeError);
  expect(() => world.sweep({ x: 0, y: 0, radius: 1 }, { x: 0, y: -1e9 })).toThrow(/64 periods along y/);
  expect(() => world.overlap({ x: 0, y: 0, radius: 1e9 })).toThrow(RangeError);
  expect(() => world.overlap({ planes: [] })).toThrow(RangeError);
  expect(() => world.overlapPoint({ x: 1e300, y: 0 })).toThrow(RangeError);
});

test("the arguments are checked", () => {
  expect(() => wrapAround(new BodyGrid({ dimensions: 3 }), map(1, 1))).toThrow(/bounds is 2D/);
  expect(() => wrapAround(bodiesOf(), { min: { x: 0, y: 0 }, max: { x: 1, y: 1 } })).toThrow(/must be a WrapBounds/);
  expect(() => wrapAround({}, map(1, 1))).toThrow(/index must be a partitia structure/);
});

describe("a ray without a length", () => {
  test("meets the first of the images laid out by hand, within 64 periods", () => {
    const random = new Random(1);
    const laps = [];
    for (let round = 0; round < 12; round++) {
      const [width, height] = [random.int(2, 90), random.int(2, 90)];
      const axes = random.pick([["x", "y"], ["x", "y"], ["x"], ["y"]]);
      const rock = { x: random.int(0, width - 1), y: random.int(0, height - 1), radius: Math.min(width, height) / 99 };
      const lapsOn = (axis) => (axes.includes(axis) ? Array.from({ length: 133 }, (_, i) => i - 66) : [0]);
      const images = lapsOn("x").flatMap((i) => lapsOn("y").map((j) => [rock.x + i * width, rock.y + j * height]));
      const world = wrapAround(bodiesOf(rock), map(width, height, { axes }));
      for (let i = 0; i < 40; i++) {
        const origin = { x: (random.int(1, 999) * width) / 1000, y: (random.int(1, 999) * height) / 1000 };
        const angle = random.int(1, 6283) / 1000;
        const direction = { x: Math.cos(angle), y: Math.sin(angle) };
        const limit = 64 * Math.min(...axes.map((axis) => (axis === "x" ? width : height) / Math.abs(direction[axis])));
        let first = Infinity;
        for (const [x, y] of images) {
          const ahead = (x - origin.x) * direction.x + (y - origin.y) * direction.y;
          const aside = (x - origin.x) * direction.y - (y - origin.y) * direction.x;
          const half = Math.sqrt(rock.radius ** 2 - aside ** 2);
          if (ahead + half > 0 && ahead - half <= limit) first = Math.min(first, Math.max(ahead - half, 0));
        }
        expect(world.raycast({ origin, direction })?.distance ?? Infinity).toBeCloseTo(first, 6);
        expect([...world.raycastAll({ origin, direction })][0]?.distance ?? Infinity).toBeCloseTo(first, 6);
        laps.push((64 * first) / limit);
      }
    }
    expect(laps.filter((lap) => lap > 32 && lap < 64).length).toBeGreaterThan(10);
    expect(laps).toContain(Infinity);
  });

  test("never throws, however thin the map, nested the wrap or slight the slope", () => {
    const rocks = bodiesOf({ x: 20, y: 9, radius: 1 });
    const strip = wrapAround(rocks, map(4000, 40));
    const nested = translate(wrapAround(strip, map(8000, 4000)), { x: 0, y: 0 });
    for (const world of [strip, nested, wrapAround(rocks, map(4000, 40, { axes: ["x"] }))]) {
      for (const x of [0, 5e-324, 1e-9]) {
        const ray = { origin: { x: 20, y: 0 }, direction: { x, y: 1 } };
        expect(world.raycast(ray).distance).toBeCloseTo(8);
        expect(world.raycastAll({ ...ray, length: Number.MAX_VALUE }).length).toBe(1);
      }
      for (let y = -20; y <= 20; y++) {
        expect(world.raycast({ origin: { x: 0, y: 0 }, direction: { x: 3, y } }, { mask: 2 })).toBeNull();
      }
    }
  });

  test("goes on along an axis past images that a filter refuses", () => {
    const world = wrapAround(bodiesOf({ x: 1, y: 0, width: 2, height: 1 }), map(10, 10));
    expect(world.raycast(rightFrom(0), { filter: ({ offset }) => offset.x > 500 }).distance).toBe(511);
  });
});
