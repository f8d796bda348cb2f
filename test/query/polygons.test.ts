import { BodyGrid } from "partitia";
import { expect, test } from "vitest";
import { Random } from "../support/random.js";

const bodies = new BodyGrid({ dimensions: 2 });

test.each([0, 300, 1e5])("a box with vertices along its sides is convex in Float32, %d from the origin", (away) => {
  const random = new Random(1);
  const outline = [
    [-10, -5],
    [-3, -5],
    [0, -5],
    [7, -5],
    [10, -5],
    [10, 1],
    [10, 5],
    [10, 5 - 1e-9],
    [-10, 5],
    [-10, 0],
  ];
  for (let trial = 0; trial < 200; trial++) {
    const [cos, sin] = [Math.cos(trial), Math.sin(trial)];
    const place = ([x, y]) => ({ x: away + x * cos - y * sin, y: away + x * sin + y * cos });
    const points = outline.map(place).map(({ x, y }) => ({ x: Math.fround(x), y: Math.fround(y) }));
    bodies.set(0, { points: trial % 2 ? points : points.toReversed() });
    const x = random.float(-9, 9);
    const hit = bodies.raycast({ origin: place([x, -8]), direction: { x: -sin, y: cos } });
    expect(Math.abs(hit.distance - 3)).toBeLessThan(1e-6 * (away + 20));
  }
});

test.each([
  [0, 1e-3],
  [1e9, 1],
])("%d from the origin, a dent of %d is refused", (away, dent) => {
  const points = [
    [0, 0],
    [10, dent],
    [20, 0],
    [20, 10],
    [0, 10],
  ].map(([x, y]) => ({ x: away + x, y }));
  expect(() => bodies.set(0, { points })).toThrow(/must outline a convex polygon/);
});
