import { FLIP_DIAGONAL, FLIP_X, FLIP_Y, HexGrid, TILE_ID, TileGrid, TURN_60, TURN_120 } from "partitia";
import { describe, expect, test } from "vitest";
import { shapeAt, shapeNames } from "../conformance/subjects/shapes.js";
import { boxOfHex, centerOfHex, cornersOfHex, STAGGERS, sidesOfHex } from "../support/brute/hexagons.js";
import { along, subtract, vec } from "../support/brute/vector.js";
import { Random } from "../support/random.js";

const range = (x0, y0, x1, y1) => ({ from: vec(x0, y0), to: vec(x1, y1) });
const REGULAR = { tileSize: vec(Math.sqrt(3), 2), side: 1 };
const LAYOUTS = STAGGERS.flatMap((stagger) =>
  [0, 6, stagger.axis === "x" ? 14 : 12].map((side) => ({ tileSize: vec(14, 12), side, stagger, origin: vec(-3, 5) })),
);

describe.each(LAYOUTS)("side $side, $stagger.index on $stagger.axis", (options) => {
  const random = new Random(1);
  const cells = Array.from({ length: 24 }, (_, i) => {
    const far = i < 16 ? 3 : 2 ** 30 - 3;
    return vec(random.int(-far, far), random.int(-far, far));
  });

  test("cells lie where Tiled draws them, and hold the points inside their outlines", () => {
    const grid = new HexGrid(options);
    for (const cell of cells) {
      expect(grid.cellBox(cell.x, cell.y)).toEqual(boxOfHex(options, cell));
      const center = centerOfHex(options, cell);
      const points = cornersOfHex(options, cell).map((corner) => along(center, subtract(corner, center), 0.999));
      expect(points.map((point) => grid.cellAt(point))).toEqual(points.map(() => cell));
    }
  });

  test("neighbours are the cells across each side, in turning order", () => {
    const grid = new HexGrid(options);
    for (const cell of cells) {
      const found = [];
      grid.forEachNeighbor(cell.x, cell.y, (x, y) => found.push(vec(x, y)));
      expect(found).toEqual(sidesOfHex(options, cell).map((side) => side.cell));
    }
  });

  test("a point on a side or corner is in the one cell that cellAt names", () => {
    const grid = new HexGrid(options);
    grid.fill(range(-9, -9, 9, 9), 1);
    for (let y = -12; y < 12; y += 1.5) {
      for (let x = -14; x < 14; x += 1) {
        const point = vec(x - 3, y + 5);
        expect([...grid.overlapPoint(point)].map(({ cell }) => cell)).toEqual([grid.cellAt(point)]);
      }
    }
  });

  test("a ray along an axis finds a cell far ahead", () => {
    const grid = new HexGrid(options);
    grid.set(0, 0, 1);
    for (const direction of [vec(1, 0), vec(0, 1), vec(-1, 0), vec(0, -1)]) {
      const origin = along(along(centerOfHex(options, vec(0, 0)), vec(1, 1), 0.5), direction, -100);
      expect(grid.raycast({ origin, direction })?.cell).toEqual(vec(0, 0));
    }
  });

  test("fill reaches the cells that a shape overlaps, and clears them", () => {
    const full = new HexGrid(options);
    full.fill(range(-70, -70, 70, 70), 1);
    const site = { dimensions: 2, unit: 12 };
    const namesOf = (found) => [...found].map(({ cell }) => `${cell.x},${cell.y}`).sort();
    for (let i = 0; i < 28; i++) {
      const cell = vec(random.int(-2, 2), random.int(-2, 2));
      const at = random.pick([centerOfHex(options, cell), ...cornersOfHex(options, cell)]);
      const recipe = { snapped: i % 3 > 0, largest: i < 21 ? 2.5 : 20, name: shapeNames(2)[i % 7] };
      const shape = shapeAt(site, random, at, recipe);
      const expected = namesOf(full.overlap(shape));
      const grid = new HexGrid(options);
      grid.fill(shape, 2);
      expect([namesOf(grid.overlap(shape)), grid.size], JSON.stringify(shape)).toEqual([expected, expected.length]);
      grid.fill(shape, 0);
      expect(grid.size).toBe(0);
    }
  });

  test("a fill from a grid of the same cells copies them", () => {
    const [grid, copy] = [new HexGrid(options), new HexGrid(options)];
    for (const { x, y } of cells.slice(0, 16)) grid.set(x, y, 1);
    copy.fill(grid, 1);
    expect([copy.size, copy.read(range(-3, -3, 4, 4))]).toEqual([grid.size, grid.read(range(-3, -3, 4, 4))]);
  });

  test("axial coordinates agree with the centres and the steps", () => {
    const { layout } = new HexGrid(options);
    const ask = (method, ...inputs) => {
      const out = vec(0, 0);
      layout[method](...inputs, out);
      return out;
    };
    for (const cell of cells) {
      const [axial, center] = [ask("toAxial", cell.x, cell.y), centerOfHex(options, cell)];
      expect([ask("centerOf", cell.x, cell.y), ask("worldToAxial", center)]).toEqual([center, axial]);
      const offsets = layout.neighbors[layout.parityOf(cell.x, cell.y)];
      for (let at = 0; at < offsets.length; at += 2) {
        const next = ask("fromAxial", axial.x + layout.steps[at], axial.y + layout.steps[at + 1]);
        expect(next).toEqual(vec(cell.x + offsets[at], cell.y + offsets[at + 1]));
      }
    }
  });
});

test("bounds are those of Tiled's picture of the map", () => {
  const grid = new HexGrid({ tileSize: vec(14, 12), side: 6 });
  expect(grid.bounds()).toBeNull();
  grid.fill(range(0, 0, 20, 20), 1);
  expect(grid.bounds()).toEqual({ min: vec(0, 0), max: vec(287, 183) });
});

test("a side that is only rounding makes diamonds", () => {
  let count = 0;
  new HexGrid({ tileSize: vec(2, 1), side: 0.1 + 0.2 - 0.3 }).forEachNeighbor(0, 0, () => count++);
  expect(count).toBe(4);
});

test("the last cell has no neighbours past the limit", () => {
  const found = [];
  new HexGrid(REGULAR).forEachNeighbor(2 ** 30, 2 ** 30, (x, y) => found.push([x - 2 ** 30, y - 2 ** 30]));
  expect(found.join(" ")).toBe("-1,0 -1,-1 0,-1");
});

describe("flips", () => {
  test.each([1, TILE_ID])("all sixteen are kept with id %i, by set and by write", (id) => {
    const [grid, copy, signed] = [0, 1, 2].map(() => new HexGrid(REGULAR));
    const flips = Array.from({ length: 16 }, (_, flip) => flip);
    for (const flip of flips) grid.set(flip, 0, id, flip);
    const values = grid.read(range(0, 0, 32, 32));
    expect([...values.subarray(0, 17)]).toEqual([...flips.map((flip) => id + flip * 2 ** 28), 0]);
    copy.write(range(0, 0, 32, 32), values);
    signed.write(
      range(0, 0, 16, 1),
      flips.map((flip) => id | (flip << 28)),
    );
    for (const other of [grid, copy, signed]) {
      expect(flips.map((x) => [other.get(x, 0), other.flipAt(x, 0)])).toEqual(flips.map((flip) => [id, flip]));
      expect(other.size).toBe(16);
    }
    expect(() => grid.set(0, 0, 1, 16)).toThrow("flip must be an integer from 0 to 15");
    expect(() => new TileGrid().set(0, 0, 1, TURN_120)).toThrow("flip must be an integer from 0 to 7");
  });

  test.each([
    [0, 30],
    [TURN_60, 90],
    [TURN_120, 150],
    [TURN_60 | TURN_120, 210],
    [FLIP_X | TURN_60, 210],
    [FLIP_Y | TURN_120, 90],
  ])("flip %i mirrors a shape at 30°, then turns it to %i°", (flip, degrees) => {
    const at = (angle) => vec(0.8 * Math.cos((angle * Math.PI) / 180), 0.8 * Math.sin((angle * Math.PI) / 180));
    const shape = { x: 0.5 + at(30).x / Math.sqrt(3), y: 0.5 + at(30).y / 2, radius: 0.05 };
    const grid = new HexGrid({ ...REGULAR, origin: vec(-Math.sqrt(0.75), -1), kinds: { 1: { shape } } });
    grid.set(0, 0, 1, flip);
    expect(grid.nearest(at(degrees)).at(0).depth).toBeCloseTo(0.05 * Math.sqrt(3), 12);
  });

  test("a turned one-way platform is open at its ends", () => {
    const kind = { shape: { x: 0.25, y: 0.4, width: 0.5, height: 0.2 }, oneWay: vec(0, 1) };
    const grid = new HexGrid({ ...REGULAR, kinds: { 1: kind } });
    const [lengthwise, up] = [vec(0.5, Math.sqrt(0.75)), vec(-Math.sqrt(0.75), 0.5)];
    for (let x = 0; x < 20; x++) {
      grid.set(x, 0, 1, TURN_60);
      const center = vec((x + 0.5) * Math.sqrt(3), 1);
      const stops = [1, -1, 0].map((end) => {
        const origin = along(along(center, lengthwise, 0.6 * end), up, end === 0 ? 0.6 : 0.1);
        return grid.raycast({ origin, direction: subtract(center, origin) }, { maxDistance: 0.6 }) !== null;
      });
      expect(stops).toEqual([false, false, true]);
    }
  });

  test("on diamonds the diagonal flip swaps x and y", () => {
    const shape = { x: 0.6, y: 0.4, width: 0.2, height: 0.2 };
    const grid = new HexGrid({ tileSize: vec(20, 10), side: 0, kinds: { 1: { shape } } });
    grid.set(0, 0, 1, FLIP_DIAGONAL);
    expect([vec(14, 5), vec(10, 7)].map((point) => grid.overlapPoint(point).length)).toEqual([0, 1]);
  });
});

test.each([
  [undefined, "options must be { tileSize, side }"],
  [{ side: 1 }, "options.tileSize must be { x, y }"],
  [{ tileSize: vec(0, 1), side: 1 }, "options.tileSize.x"],
  [{ tileSize: vec(4, 2) }, "options.side must be a number from 0 to tileSize.y (2), but is undefined"],
  [{ tileSize: vec(4, 2), side: 3 }, "options.side must be a number from 0 to tileSize.y (2), but is 3"],
  [{ ...REGULAR, side: -1 }, "options.side"],
  [{ ...REGULAR, side: NaN }, "options.side"],
  [{ ...REGULAR, stagger: null }, "options.stagger must be { axis, index }"],
  [{ ...REGULAR, stagger: { axis: "z", index: "odd" } }, "options.stagger.axis"],
  [{ ...REGULAR, stagger: { axis: "x" } }, "options.stagger.index"],
])("options %j are refused", (options, message) => {
  expect(() => new HexGrid(options)).toThrow(message);
});

test("bad arguments are refused", () => {
  const grid = new HexGrid(REGULAR);
  expect(() => grid.forEachNeighbor(0.5, 0, () => {})).toThrow("x must be a cell coordinate");
  expect(() => grid.forEachNeighbor(0, 0)).toThrow("visit must be a function");
  expect(() => grid.cellAt(vec(0, 1e10))).toThrow("point must lie within");
  expect(() => grid.cellBox(0, NaN)).toThrow("y must be a cell coordinate");
});
