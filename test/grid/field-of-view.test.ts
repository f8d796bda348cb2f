import { fieldOfView, HexGrid, TileGrid, VoxelStore } from "partitia";
import { describe, expect, test } from "vitest";
import { centerOfHex, STAGGERS, sidesOfHex } from "../support/brute/hexagons.js";
import { add, along, distance, subtract, vec } from "../support/brute/vector.js";
import { Random } from "../support/random.js";

const range = (x0, y0, x1, y1) => ({ from: vec(x0, y0), to: vec(x1, y1) });
const nameOf = ({ x, y }) => `${x},${y}`;

function seenFrom(grid, from, options) {
  const names = [];
  fieldOfView(grid, from, options, (x, y) => names.push(`${x},${y}`));
  return names.sort();
}

/** Each sector is a step out and a step along its rows, in world units. */
function tiles(tileSize) {
  const origin = vec(0.25, -3);
  const steps = [vec(tileSize.x, 0), vec(0, tileSize.y), vec(-tileSize.x, 0), vec(0, -tileSize.y)];
  return {
    name: `tiles of ${nameOf(tileSize)}`,
    create: (kinds) => new TileGrid({ tileSize, origin, kinds }),
    centerOf: ({ x, y }) => vec(origin.x + (x + 0.5) * tileSize.x, origin.y + (y + 0.5) * tileSize.y),
    sectors: steps.map((out, i) => ({ out, sideways: steps[(i + 1) % 4], lowest: -1 })),
  };
}

function hexes(options) {
  const centerOf = (cell) => centerOfHex(options, cell);
  const steps = sidesOfHex(options, vec(0, 0)).map(({ cell }) => subtract(centerOf(cell), centerOf(vec(0, 0))));
  return {
    name: `side ${options.side}, ${options.stagger.index} on ${options.stagger.axis}`,
    create: (kinds) => new HexGrid({ ...options, kinds }),
    centerOf,
    sectors: steps.map((out, i) => {
      const next = steps[(i + 1) % steps.length];
      return options.side > 0 ? { out, sideways: subtract(next, out), lowest: 0 } : { out, sideways: next, lowest: -1 };
    }),
  };
}

const DEPTH = 12;

/**
 * Follows single lines, between every two slopes at which anything can change. Positions are whole numbers over
 * `SCALE`, so that none is rounded.
 */
function bruteForce({ centerOf, sectors }, grid, viewer, radius, isWall) {
  const SCALE = 4 * 27_720;
  const eye = centerOf(viewer);
  const edges = new Set();
  for (let depth = 1; depth <= DEPTH; depth++) {
    for (let half = -2 * depth; half <= 2 * depth; half++) edges.add((half * SCALE) / (2 * depth));
  }
  const seen = new Set([nameOf(viewer)]);
  for (const { out, sideways, lowest } of sectors) {
    for (const edge of edges) {
      for (const slope of [edge - 1, edge + 1].filter((other) => other > lowest * SCALE && other < SCALE)) {
        for (let depth = 1, isBlocked = false; depth <= DEPTH && !isBlocked; depth++) {
          const column = Math.round((depth * slope) / SCALE);
          const center = along(along(eye, out, depth), sideways, column);
          const cell = grid.cellAt(center);
          isBlocked = isWall(cell);
          const isNear = distance(center, eye) <= radius + 1e-9;
          if (isNear && (isBlocked || depth * edge === column * SCALE)) seen.add(nameOf(cell));
        }
      }
    }
  }
  return [...seen].sort();
}

describe.each([
  tiles(vec(1, 1)),
  tiles(vec(0.1, 0.35)),
  ...STAGGERS.flatMap((stagger) => [0, 6].map((side) => hexes({ tileSize: vec(24, 12), side, stagger }))),
])("$name", (kind) => {
  const { create, centerOf, sectors } = kind;
  const rowGap = ({ out, sideways }) => (out.x * sideways.y - out.y * sideways.x) / Math.hypot(sideways.x, sideways.y);
  const furthest = DEPTH * Math.min(...sectors.map(rowGap));

  function scatter(random) {
    const grid = create({ 2: { layers: 2 }, 3: { layers: 0 }, 4: { shape: { x: 0.5, y: 0.5, radius: 0.1 } } });
    const share = random.pick([0.03, 0.15, 0.4]);
    grid.write(
      range(-32, -32, 32, 32),
      Array.from({ length: 64 * 64 }, () => (random.chance(share) ? random.int(1, 4) : 0)),
    );
    return grid;
  }

  test("it sees what single lines of sight do, each cell once", () => {
    for (let seed = 0; seed < 8; seed++) {
      const random = new Random(seed);
      const grid = scatter(random);
      const viewer = vec(random.int(-4, 4), random.int(-4, 4));
      const [radius, mask, walls] = seed % 2 ? [furthest, undefined, [1, 4]] : [furthest * random.next(), 3, [1, 2, 4]];
      const expected = bruteForce(kind, grid, viewer, radius, ({ x, y }) => walls.includes(grid.get(x, y)));
      const from = along(centerOf(viewer), sectors[0].out, 0.4);
      expect(seenFrom(grid, from, { radius, mask }), `seed ${seed}`).toEqual(expected);
    }
  });

  test("sight is mutual between open cells", () => {
    const grid = scatter(new Random(20));
    const cells = Array.from({ length: 100 }, (_, i) => vec((i % 10) - 5, Math.floor(i / 10) - 5));
    const open = cells.filter(({ x, y }) => grid.get(x, y) === 0);
    const views = open.map((cell) => new Set(seenFrom(grid, centerOf(cell), { radius: furthest / 2 })));
    const sees = views.map((view) => open.map((cell) => +view.has(nameOf(cell))).join(""));
    expect(sees).toEqual(open.map((_, i) => sees.map((row) => row[i]).join("")));
    expect(new Set(sees.join(""))).toEqual(new Set("01"));
  });

  test("it does not see past the last cell", () => {
    const viewer = vec(2 ** 30, -(2 ** 30));
    const grid = create();
    const seen = [];
    fieldOfView(grid, centerOf(viewer), { radius: furthest }, (x, y) => seen.push(grid.get(x, y)));
    expect(seen.length).toBeGreaterThan(DEPTH);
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
