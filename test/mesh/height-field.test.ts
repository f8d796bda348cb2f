import { BspTree, HeightField } from "partitia";
import { expect, test } from "vitest";
import { along, scale, vec } from "../support/brute/vector.js";
import { Random } from "../support/random.js";

const [COLUMNS, ROWS, CELL] = [70, 37, 0.3];
const origin = vec(-1000.1, 20, 7);

function makeTerrain(random, holes) {
  const heights = Float32Array.from({ length: COLUMNS * ROWS }, (_, at) =>
    random.chance(holes) ? Number.NaN : 2 * Math.sin((at % COLUMNS) / 9) + random.pick([0, random.float(0, 0.4)]),
  );
  const sample = (i, j) => vec(origin.x + i * CELL, origin.y + heights[i + j * COLUMNS], origin.z + j * CELL);
  return { heights, sample, field: new HeightField({ heights, columns: COLUMNS, cellSize: CELL, origin }) };
}

test("it has the bits of a tree of its triangles, through holes and edits", () => {
  const random = new Random(1);
  const { heights, sample, field } = makeTerrain(random, 0.02);
  for (let i = 0; i < 60; i++) {
    const at = random.pick([random.int(0, heights.length - 1), 0, heights.length - 1]);
    const height = random.pick([Number.NaN, random.float(-9, 9)]);
    heights[at] = height;
    field.setHeight(at % COLUMNS, Math.floor(at / COLUMNS), height);
  }
  const triangles = Array.from({ length: (COLUMNS - 1) * (ROWS - 1) }, (_, cell) => {
    const [i, j] = [cell % (COLUMNS - 1), Math.floor(cell / (COLUMNS - 1))];
    return [
      [sample(i, j), sample(i, j + 1), sample(i + 1, j)],
      [sample(i, j + 1), sample(i + 1, j + 1), sample(i + 1, j)],
    ];
  }).flat();
  const layers = triangles.map((corners) => +corners.every(({ y }) => !Number.isNaN(y)));
  const tree = new BspTree({ positions: triangles.flat().flatMap(({ x, y, z }) => [x, y || 0, z]), layers });

  for (let i = 0; i < 600; i++) {
    const at = vec(origin.x + random.float(-2, 23), 20 + random.float(-3, 4), origin.z + random.float(-2, 13));
    const direction = random.pick([random.direction(), vec(0, -1, 0), vec(-1, 0, 0), vec(1, -0.1, 1)]);
    const shape = random.pick([
      { center: at, radius: 0.6 },
      { min: at, max: along(at, vec(1, 2, 1), 0.4) },
    ]);
    const answers = (world) =>
      [
        [world.raycast({ origin: at, direction })],
        world.raycastAll({ origin: at, direction }),
        [world.sweep(shape, scale(direction, 5))],
        world.overlap(shape).sort(),
        world.nearest(at, { count: 3 }),
      ].map((list) => Array.from(list, (hit) => hit && { ...hit, source: null }));
    expect(answers(field)).toEqual(answers(tree));
    const below = tree.raycast({ origin: { ...at, y: 99 }, direction: vec(0, -1, 0) });
    expect(field.heightAt(at.x, at.z)).toEqual(below ? expect.closeTo(below.point.y, 9) : Number.NaN);
  }
});

test("no ray leaks through a sample or an edge", () => {
  const random = new Random(2);
  const { sample, field } = makeTerrain(random, 0);
  for (let ray = 0; ray < 3000; ray++) {
    const [i, j] = [random.int(2, COLUMNS - 3), random.int(2, ROWS - 3)];
    const [di, dj] = random.pick([
      [0, 0],
      [1, 0],
      [0, 1],
      [1, -1],
    ]);
    const target = scale(along(sample(i, j), sample(i + di, j + dj), 1), 0.5);
    const direction = random.pick([vec(0, -1, 0), vec(random.float(-0.1, 0.1), -1, random.pick([0, 0.1]))]);
    expect(field.raycast({ origin: along(target, direction, -7), direction }).t).toBeCloseTo(7, 9);
  }
});

test("heightAt agrees with a ray at every sample and edge, beside holes too", () => {
  const { field } = makeTerrain(new Random(3), 0.2);
  for (let at = 0; at < 4 * COLUMNS * ROWS; at++) {
    const [x, z] = [
      origin.x + ((at % (2 * COLUMNS)) / 2) * CELL,
      origin.z + (Math.floor(at / (2 * COLUMNS)) / 2) * CELL,
    ];
    const hit = field.raycast({ origin: vec(x, 99, z), direction: vec(0, -1, 0) });
    expect(field.heightAt(x, z)).toEqual(hit ? expect.closeTo(hit.point.y, 9) : Number.NaN);
  }
});

test("a field of holes is empty, until it is filled", () => {
  const field = new HeightField({ heights: Array(4).fill(Number.NaN), columns: 2, layers: 4 });
  expect([
    field.bounds(),
    field.nearest(vec(0, 0, 0)).length,
    field.overlap({ center: vec(0, 0, 0), radius: 9 }).length,
  ]).toEqual([null, 0, 0]);
  for (const at of [0, 1, 2]) field.setHeight(at & 1, at >> 1, 0.1);
  expect([1, 4].map((mask) => field.nearest(vec(0, 0, 0), { mask, count: 9 }).length)).toEqual([0, 1]);
  expect([field.heightAt(0.5, 0.5), field.heightAt(0.6, 0.6), field.heightAt(-1, 0)]).toEqual([
    0.1,
    Number.NaN,
    Number.NaN,
  ]);
});

test.each([
  [{ heights: [0, 0, 0, 0, 0], columns: 2 }, /whole rows of 2/],
  [{ heights: [0, 0, 0, 0], columns: 4 }, /options.columns/],
  [{ heights: [0, 0, Infinity, 0], columns: 2 }, /heights\[2\]/],
  [{ heights: [0, "1", 0, 0], columns: 2 }, /heights\[1\]/],
  [{ heights: { length: 2 ** 40 }, columns: 2 }, /heights.length/],
  [{ heights: [0, 0, 0, 0], columns: 2, cellSize: 0 }, /cellSize/],
  [{ heights: [0, 0, 0, 0], columns: 2, origin: { x: 0, y: 0 } }, /origin.z/],
  [{ columns: 2 }, /options.heights/],
])("%o is refused", (options, message) => {
  expect(() => new HeightField(options)).toThrow(message);
});

test("a bad edit changes nothing", () => {
  const field = new HeightField({ heights: [1, 1, 1, 1], columns: 2 });
  expect(() => field.setHeight(2, 0, 5)).toThrow(/i must be/);
  expect(() => field.setHeight(0, 0.5, 5)).toThrow(/j must be/);
  expect(() => field.setHeight(0, 0, undefined)).toThrow(/height/);
  expect(() => field.heightAt(0, Number.NaN)).toThrow(/z must be/);
  expect([field.heightAt(0, 0), field.heightAt(0, 1)]).toEqual([1, 1]);
});
