import { fieldOfView, TileGrid, VoxelStore } from "partitia";
import { describe, expect, test } from "vitest";
import { add, vec } from "../support/brute/vector.js";
import { Random } from "../support/random.js";
import { compareWithLines, GRIDS, nameOf, radiusFor, range, scatter, seenFrom } from "./sight.js";

describe.each(GRIDS)("$name", (kind) => {
  const { create, centerOf } = kind;

  test("it sees what single lines of sight do, each cell once", () => {
    for (let seed = 0; seed < 4; seed++) compareWithLines(kind, seed, 8, [0.15, 0.3]);
  });

  test("sight is mutual between open cells", () => {
    const grid = scatter(kind, new Random(20), 0.2, 1, 8);
    const cells = Array.from({ length: 64 }, (_, i) => vec((i % 8) - 4, (i >> 3) - 4));
    const open = cells.filter(({ x, y }) => grid.get(x, y) === 0);
    const views = open.map((cell) => new Set(seenFrom(grid, centerOf(cell), { radius: radiusFor(kind, 6) })));
    const sees = views.map((view) => open.map((cell) => +view.has(nameOf(cell))).join(""));
    expect(sees).toEqual(open.map((_, i) => sees.map((row) => row[i]).join("")));
    expect(new Set(sees.join(""))).toEqual(new Set("01"));
  });

  test("it does not see past the last cell", () => {
    const viewer = vec(2 ** 30, -(2 ** 30));
    const grid = create();
    const seen = [];
    fieldOfView(grid, centerOf(viewer), { radius: radiusFor(kind, 5) }, (x, y) => seen.push(grid.get(x, y)));
    expect(seen.length).toBeGreaterThan(5);
  });
});

test("a room's walls are all seen, from anywhere in it, and nothing beyond", () => {
  const grid = new TileGrid();
  grid.fill(range(0, 0, 12, 7), 1);
  grid.fill(range(1, 1, 11, 6), 0);
  for (const from of [vec(1, 1), vec(5, 3), vec(10, 2)])
    expect(seenFrom(grid, from, { radius: 2048 })).toHaveLength(84);
});

test("the radius is inclusive, whatever its rounding, and 0 is the viewer's cell", () => {
  const grid = new TileGrid({ tileSize: 0.1 });
  // Gauss's circle problem.
  expect(
    [0, 0.1, 0.3, 0.5, 100].map((radius) => {
      let count = 0;
      fieldOfView(grid, vec(0, 0), { radius }, () => count++);
      return count;
    }),
  ).toEqual([1, 5, 29, 81, 3_141_549]);
});

describe("visit", () => {
  const pillars = () => {
    const grid = new TileGrid();
    for (let i = 0; i < 49; i++) grid.set(3 * (i % 7) - 10, 3 * Math.floor(i / 7) - 10, 1);
    return grid;
  };
  const expected = seenFrom(pillars(), vec(0, 0), { radius: 9 });

  test.each([
    ["edit the grid", (grid, x, y) => grid.fill(range(x, y, x + 40, y + 40), x & 1)],
    ["ask again", (grid, x, y) => seenFrom(grid, add(vec(x, y), vec(1, 2)), { radius: 3 })],
  ])("may %s", (_, act) => {
    const [grid, names] = [pillars(), []];
    fieldOfView(grid, vec(0, 0), { radius: 9 }, (x, y) => {
      names.push(`${x},${y}`);
      act(grid, x, y);
    });
    expect(names.sort()).toEqual(expected);
  });

  test("may throw", () => {
    const grid = pillars();
    const stop = () => {
      throw new Error("stop");
    };
    expect(() => fieldOfView(grid, vec(3, 3), { radius: 20 }, stop)).toThrow("stop");
    grid.set(99, 99, 1);
    expect(seenFrom(grid, vec(0, 0), { radius: 9 })).toEqual(expected);
  });
});

test.each([
  [0, new VoxelStore(), "tiles must be a TileGrid"],
  [1, { x: 0 }, "from.y must be a finite number"],
  [1, vec(1e12, 0), "must lie within"],
  [2, undefined, "options must be { radius }"],
  [2, { radius: -1 }, "options.radius must be a finite number, 0 or more"],
  [2, { radius: Infinity }, "options.radius must be a finite number, 0 or more"],
  [2, { radius: 2049 }, "options.radius reaches across 2049 cells, but the limit is 2048"],
  [2, { radius: 1e300 }, "but the limit is 2048"],
  [2, { radius: 1, mask: 0.5 }, "options.mask"],
  [3, undefined, "visit must be a function"],
])("a bad argument %i is refused: %#", (at, value, message) => {
  const inputs = [new TileGrid(), vec(0, 0), { radius: 3 }, () => expect.unreachable()];
  expect(() => fieldOfView(...inputs.with(at, value))).toThrow(message);
});
