import { TileGrid, TilePathfinder, WrapBounds, wrapAround } from "partitia";
import { describe, expect, test } from "vitest";
import { Random } from "../support/random.js";
import { type Cell, costOfRoute, dijkstra, firstCollision, legsOf } from "./paths.js";

const SEEDS = 60 * Number(process.env.PARTITIA_SEEDS ?? 1);
const WALL = 1;
const PASSABLE = [2, 3, 4];

/** A random map and agent, with the agent's moves written out plainly. */
function makeWorld(random: Random, { weighted = false, wraps = false }) {
  const [width, height] = random.shuffled([random.int(3, 12), random.int(5, 45)]);
  const [minX, minY] = [random.int(-40, 40), random.int(-40, 40)];
  const tileSize = random.pick([
    { x: 1, y: 1 },
    { x: 16, y: 16 },
    { x: 0.3, y: 0.7 },
  ]);
  const origin = { x: random.pick([0, -3.3]), y: random.pick([0, 100]) };
  const pickCost = () => (weighted ? random.pick([0.01, 0.25, 1, 1.0001, 3, 5000]) : 1);
  const kinds = Object.fromEntries(PASSABLE.map((id) => [id, { layers: 0, cost: pickCost() }]));
  const tiles = new TileGrid({ tileSize, origin, kinds });
  const area = { from: { x: minX, y: minY }, to: { x: minX + width, y: minY + height } };
  const size = random.pick([1, 1, 1, 2, 3]);
  const diagonal = random.chance(0.7);
  const axes = wraps ? random.pick([["x"], ["y"], ["x", "y"]]) : [];
  const toWorld = (x, y) => ({ x: origin.x + x * tileSize.x, y: origin.y + y * tileSize.y });
  const wrap = wraps
    ? new WrapBounds({ min: toWorld(minX, minY), max: toWorld(area.to.x, area.to.y) }, { axes })
    : undefined;

  const density = random.float(0, 0.35) / size ** 2;
  const pickId = () => (random.chance(density) ? WALL : random.pick([0, 0, ...PASSABLE]));
  const pickCell = (): Cell => [minX + random.int(0, width - 1), minY + random.int(0, height - 1), 0];
  tiles.write(area, Array.from({ length: width * height }, pickId));

  const around = (value, min, period) => min + ((((value - min) % period) + period) % period);
  const fold = ([x, y]: Cell): Cell => [
    axes.includes("x") ? around(x, minX, width) : x,
    axes.includes("y") ? around(y, minY, height) : y,
    0,
  ];
  function fits(x, y) {
    for (let i = 0; i < size * size; i++) {
      const shift = Math.floor((size - 1) / 2);
      const [cx, cy] = fold([x + (i % size) - shift, y + Math.floor(i / size) - shift, 0]);
      if (cx < minX || cy < minY || cx >= area.to.x || cy >= area.to.y) return false;
      const id = tiles.get(cx, cy);
      if (id !== 0 && tiles.kindOf(id)?.layers !== 0) return false;
    }
    return true;
  }
  function movesFrom([x, y]: Cell) {
    const moves = [];
    for (const dx of [-1, 0, 1]) {
      for (const dy of [-1, 0, 1]) {
        if ((dx === 0 && dy === 0) || (dx !== 0 && dy !== 0 && !diagonal)) continue;
        if (!(fits(x + dx, y + dy) && fits(x + dx, y) && fits(x, y + dy))) continue;
        const next = fold([x + dx, y + dy, 0]);
        const rate = tiles.kindOf(tiles.get(next[0], next[1]))?.cost ?? 1;
        moves.push([next, Math.hypot(dx * tileSize.x, dy * tileSize.y) * rate]);
      }
    }
    return moves;
  }
  function edit() {
    const [x, y] = pickCell();
    const choice = random.int(0, 3);
    if (choice === 0)
      tiles.fill({ from: { x, y }, to: { x: x + random.int(1, 5), y: y + random.int(1, 5) } }, pickId());
    else if (choice === 1) tiles.define(random.pick(PASSABLE), { cost: pickCost(), layers: +random.chance(0.1) });
    else tiles.set(x, y, random.chance(0.6) ? WALL : pickId(), random.int(0, 7));
  }
  // A hair smaller than the agent, since world coordinates round.
  const reach = (cellsAway) => ({ x: cellsAway * tileSize.x, y: cellsAway * tileSize.y, z: 0 });
  const body = { min: reach(1e-6 - 0.5 - Math.floor((size - 1) / 2)), max: reach(0.5 + Math.floor(size / 2) - 1e-6) };
  return {
    ...{ tiles, fits, fold, movesFrom, edit, pickCell, body, diagonal, wrap, tileSize },
    options: { area, size, diagonal, wrap },
    obstacles: wrap ? wrapAround(tiles, wrap) : tiles,
    pointIn: ([x, y]: Cell) => toWorld(x + random.float(0.01, 0.99), y + random.float(0.01, 0.99)),
    centreOf: ([x, y]: Cell) => toWorld(x + 0.5, y + 0.5),
    routeOf: ({ points }) => points.map((point) => tiles.cellAt(point)).map(({ x, y }): Cell => [x, y, 0]),
  };
}

function checkQuery(world, finder, start: Cell, goal: Cell, least: Map<string, number>) {
  const { fits, fold, movesFrom, routeOf, centreOf, wrap } = world;
  const [from, to] = [world.pointIn(start), world.pointIn(goal)];
  const path = finder.findPath(from, to, { lineFirst: false });
  const route = routeOf(path);
  const pruned = finder.findPath(from, to, { lineFirst: false, prune: true });
  const reachable = fits(start[0], start[1]) && least.has(`${goal}`);
  expect([path.status, pruned.status]).toEqual(Array(2).fill(reachable ? "found" : "unreachable"));
  expect(route[0]).toEqual(start);
  expect(costOfRoute(route, movesFrom, fold)).toBeCloseTo(path.cost, 5);
  expect(costOfRoute(routeOf(pruned), movesFrom, fold)).toBeCloseTo(pruned.cost, 5);
  if (!(fits(start[0], start[1]) && fits(goal[0], goal[1]))) return expect(route).toHaveLength(1);

  const end = fold(route.at(-1));
  expect(path.cost).toBeCloseTo(least.get(`${end}`), 5);
  const gap = (cell) => {
    const [a, b] = [centreOf(cell), centreOf(goal)];
    return wrap ? wrap.distance(a, b) : Math.hypot(a.x - b.x, a.y - b.y);
  };
  expect(gap(end)).toBeCloseTo(Math.min(...[...least.keys()].map((key) => gap(key.split(",").map(Number)))), 9);

  const quick = finder.findPath(from, to);
  expect(quick.status).toBe(path.status);
  expect(quick.cost).toBeLessThan(path.cost + 1e-5);
  if (quick.direct) expect(finder.canGoStraight(from, to)).toBe(true);
  const straightened = finder.smooth(path, { cornerRadius: 0 });
  expect(straightened.cost).toBeLessThan(path.cost * (1 + 1e-6) + 1e-9);
  for (const { points } of [quick, straightened, finder.smooth(path, { cornerRadius: 3 * world.tileSize.x })]) {
    expect(firstCollision(world.obstacles, points, world.body)).toBeUndefined();
    expect(fold(routeOf({ points }).at(-1))).toEqual(end);
    if (!world.diagonal) expect(legsOf(points).filter(([a, b]) => a.x !== b.x && a.y !== b.y)).toEqual([]);
  }
  if (wrap || !world.diagonal) return;
  const line = [start, goal].map((cell) => ({ ...centreOf(cell), z: 0 }));
  expect(finder.canGoStraight(from, to)).toBe(firstCollision(world.obstacles, line, world.body) === undefined);
}

test.each([true, false])("jumps that are kept through edits give the paths of fresh ones (diagonal %s)", (diagonal) => {
  for (let seed = 0; seed < SEEDS / 30; seed++) {
    const random = new Random(seed);
    const tiles = new TileGrid();
    const options = { area: { from: { x: -7, y: -7 }, to: { x: 57, y: 57 } }, diagonal };
    // Changes are dated by squares of 16, so a fault would show beside their borders.
    const coordinate = () => (random.chance(0.7) ? 16 * random.int(1, 3) + random.int(-10, -7) : random.int(-7, 56));
    const pickCell = () => ({ x: coordinate(), y: coordinate() });
    for (let i = 0; i < 150; i++) tiles.set(coordinate(), coordinate(), WALL);
    const finder = new TilePathfinder(tiles, options);
    for (let round = 0; round < 80; round++) {
      tiles.set(coordinate(), coordinate(), +random.chance(0.35));
      const fresh = new TilePathfinder(tiles, options);
      for (let i = 0; i < 10; i++) {
        const query = [pickCell(), pickCell(), { lineFirst: false }];
        expect(finder.findPath(...query), `seed ${seed}`).toEqual(fresh.findPath(...query));
      }
      fresh.dispose();
    }
  }
});

describe.each([
  ["even", {}],
  ["weighted", { weighted: true }],
  ["wrapping", { wraps: true, weighted: true }],
])("%s tile maps", (_, traits) => {
  test("agree with Dijkstra through edits, and with a pathfinder that has no history", () => {
    for (let seed = 0; seed < SEEDS; seed++) {
      const random = new Random(seed);
      const world = makeWorld(random, traits);
      const finder = new TilePathfinder(world.tiles, world.options);
      for (let round = 0; round < 3; round++) {
        const start = world.pickCell();
        const least = dijkstra(start, world.movesFrom);
        for (let i = 0; i < 2; i++) checkQuery(world, finder, start, world.pickCell(), least);
        for (let edits = random.int(1, 6); edits > 0; edits--) world.edit();
      }
      const ends = [world.pickCell(), world.pickCell()].map(world.centreOf);
      expect(finder.findPath(...ends), `seed ${seed}`).toEqual(
        new TilePathfinder(world.tiles, world.options).findPath(...ends),
      );
    }
  });
});
