import { FLIP_DIAGONAL, FLIP_X, FLIP_Y, TILE_ID, TileGrid } from "partitia";
import { describe, expect, test } from "vitest";

const vec = (x, y) => ({ x, y, z: 0 });
const range = (x0, y0, x1, y1) => ({ from: vec(x0, y0), to: vec(x1, y1) });
const rect = (x, y, width, height) => ({ x, y, width, height });

describe.each(
  [false, true].flatMap((swap) => [1, 0.1, 32].flatMap((scale) => [0, -70].map((at) => [swap, scale, at]))),
)("axes swapped: %s, scale %d, at %i", (swap, scale, at) => {
  const turn = (x, y) => (swap ? vec(y, x) : vec(x, y));
  const place = (x, y) => turn((x + at) * scale, (y + at) * scale);
  const sweep = (grid, x, y, dx, dy, side = 1) =>
    grid.sweep({ min: place(x, y), max: place(x + side, y + side) }, turn(dx * scale, dy * scale));
  function solid(x0, y0, x1, y1, kind = {}) {
    const grid = new TileGrid({ tileSize: scale, kinds: { 1: kind } });
    grid.fill({ from: turn(x0 + at, y0 + at), to: turn(x1 + at, y1 + at) }, 1);
    return grid;
  }

  test("a box does not snag on the joints of a floor", () => {
    const floor = solid(0, 0, 60, 1);
    for (let step = 0, x = 0.1; step < 500; step++, x += 0.1) {
      const { t, normal } = sweep(floor, x, 1, 0.1, -0.3, 0.8);
      expect([t, normal, sweep(floor, x, 1, 0.1, 0, 0.8)]).toEqual([0, turn(0, 1), null]);
    }
  });

  test("touching blocks only a move inwards", () => {
    const grid = solid(2, 2, 3, 3);
    expect([sweep(grid, 1, 1, -1, 1), sweep(grid, 1, 1, 0, 3), sweep(grid, 1, 1, 1, 1).t]).toEqual([null, null, 0]);
  });

  test("starting inside gives the shortest way out", () => {
    const hit = sweep(solid(2, 2, 3, 3), 2, 2.75, 1, 0);
    expect([hit.inside, hit.normal]).toEqual([true, turn(0, 1)]);
    expect(hit.depth / scale).toBeCloseTo(0.25, 9);
  });

  test("a diagonal move does not tunnel", () => {
    expect(sweep(solid(5, 5, 6, 6), 0, 0, 10, 10).t).toBeCloseTo(0.4, 9);
  });

  test("a one-way platform stops only what comes from above it", () => {
    const platform = solid(0, 4, 3, 5, { oneWay: turn(0, 1) });
    const [below, above, on] = [4.9, 5.1, 5].map((feet) => sweep(platform, 1, feet, 0, -0.5));
    expect([below, on.t, sweep(platform, 1, 2, 0, 5)]).toEqual([null, 0, null]);
    expect(above.t).toBeCloseTo(0.2, 9);
  });

  test("cellAt agrees with the computed borders", () => {
    const grid = new TileGrid({ tileSize: scale, origin: vec(0.3, -0.7) });
    for (let i = at; i < at + 70; i++) expect(grid.cellAt(grid.cellBox(i, i).min)).toEqual(vec(i, i));
  });
});

describe("kinds", () => {
  test.each([
    [0, vec(0.75, 0.1), vec(1, 0)],
    [FLIP_X, vec(0.25, 0.1), vec(-1, 0)],
    [FLIP_Y, vec(0.75, 0.9), vec(1, 0)],
    [FLIP_DIAGONAL, vec(0.1, 0.75), vec(0, 1)],
    [FLIP_DIAGONAL | FLIP_X, vec(0.9, 0.75), vec(0, 1)],
    [FLIP_DIAGONAL | FLIP_Y, vec(0.1, 0.25), vec(0, -1)],
  ])("flip %i turns the shape and its blocking side", (flip, inside, side) => {
    const grid = new TileGrid({ kinds: { 7: { shape: rect(0.5, 0, 0.5, 0.25), oneWay: vec(1, 0) } } });
    grid.set(0, 0, 7, flip);
    const castFrom = (sign) =>
      grid.raycast({
        origin: vec(inside.x + 2 * sign * side.x, inside.y + 2 * sign * side.y),
        direction: vec(-sign * side.x, -sign * side.y),
      });
    expect([grid.get(0, 0), grid.flipAt(0, 0)]).toEqual([7, flip]);
    expect([grid.overlapPoint(inside).length, castFrom(1).normal, castFrom(-1)]).toEqual([1, side, null]);
  });

  test("a cell of several shapes is one item", () => {
    const grid = new TileGrid({ kinds: { 1: { shape: [rect(0.5, 0, 0.5, 1), rect(0, 0, 0.25, 1)] } } });
    grid.set(0, 0, 1);
    let calls = 0;
    const hits = grid.raycastAll({ origin: vec(-1, 0.5), direction: vec(1, 0) }, { filter: () => ++calls > 0 });
    expect([hits.length, hits.distanceAt(0), calls, grid.overlap(rect(0, 0, 1, 1)).length]).toEqual([1, 1, 1, 1]);
  });

  test("a radius scales with the shorter side", () => {
    const grid = new TileGrid({ tileSize: vec(8, 2), kinds: { 1: { shape: { x: 0.5, y: 0.5, radius: 0.5 } } } });
    grid.set(0, 0, 1);
    expect(grid.raycast({ origin: vec(-1, 1), direction: vec(1, 0) }).distance).toBe(4);
  });

  test("define copies its input, keeps the other fields and applies to tiles already there", () => {
    const grid = new TileGrid();
    grid.set(0, 0, 1);
    const shape = rect(0, 0, 1, 0.5);
    grid.define(1, { shape, cost: 3 });
    shape.height = 1;
    grid.define(1, { layers: 4 });
    expect([grid.kindOf(1), grid.kindOf(2)]).toEqual([{ shape: rect(0, 0, 1, 0.5), cost: 3, layers: 4 }, undefined]);
    expect([0.25, 0.75].map((y) => grid.overlapPoint(vec(0.5, y), { mask: 4 }).length)).toEqual([1, 0]);
  });

  test.each([rect(0.5, 0, 1, 1), { x: 0.25, y: 0.5, radius: 0.5 }])("a shape outside its cell is refused", (shape) => {
    const grid = new TileGrid();
    expect(() => grid.define(1, { shape })).toThrow(/kind.shape must stay in its cell/);
    expect(grid.kindOf(1)).toBeUndefined();
  });
});

test("change fires once an edit is whole, and not for one that does nothing", () => {
  const grid = new TileGrid();
  const seen = [];
  const stop = grid.on("change", (cells) => seen.push([cells, grid.size]));
  grid.fill(range(-40, 0, 40, 1), 1);
  grid.set(0, 0, 1);
  grid.set(0, 5, 2);
  grid.define(2, { cost: 2 });
  stop();
  grid.set(0, 6, 2);
  expect(seen).toEqual([
    [range(-40, 0, 40, 1), 80],
    [range(0, 5, 1, 6), 81],
    [range(-40, 0, 40, 6), 81],
  ]);
});

test("the extent of tiles at the limits can be cleared", () => {
  const grid = new TileGrid();
  grid.set(2 ** 30, 2 ** 30, 2 ** 28 - 1, 7);
  grid.set(-(2 ** 30), 0, 1);
  expect(grid.get(2 ** 30, 2 ** 30)).toBe(2 ** 28 - 1);
  grid.fill(grid.extent(), 0);
  expect([grid.size, grid.extent()]).toEqual([0, null]);
});

test.each([3, 70])("read and write carry the flips of a block %i wide", (side) => {
  const [grid, copy] = [new TileGrid(), new TileGrid()];
  const cells = range(-2, -2, side - 2, side - 2);
  const tiles = Array.from({ length: side * side }, (_, i) => ({
    x: (i % side) - 2,
    y: Math.floor(i / side) - 2,
    id: i % 3 === 0 ? TILE_ID : 5,
    flip: i % 8,
  }));
  for (const { x, y, id, flip } of tiles) grid.set(x, y, id, flip);
  const values = grid.read(cells);
  copy.write(cells, values);
  const expected = tiles.map(({ id, flip }) => [id, flip]);
  expect(Array.from(values, (value) => [value & TILE_ID, value >>> 28])).toEqual(expected);
  expect(tiles.map(({ x, y }) => [copy.get(x, y), copy.flipAt(x, y)])).toEqual(expected);

  copy.write(
    cells,
    values.map((value) => value & ~TILE_ID),
  );
  expect([copy.size, copy.flipAt(-1, -2)]).toEqual([0, 0]);
  expect(() => copy.write(range(0, 0, 1, 1), [2 ** 31 + 1])).toThrow(/ids\[0\]/);
});
