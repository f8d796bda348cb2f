import { FlowField, PathFollower, TileGrid, TilePathfinder } from "partitia";
import { describe, expect, test } from "vitest";
import { Random } from "../support/random.js";
import { type Cell, dijkstra, distance, firstCollision, legsOf } from "./paths.js";
import { makeWorld, WALL } from "./tile-world.js";

const SEEDS = 60 * Number(process.env.PARTITIA_SEEDS ?? 1);
const SEARCH = { lineFirst: false };

const near = (cost) => (cost === Infinity ? cost : expect.closeTo(cost, 8 - Math.log10(1 + cost)));

function checkQuery(world, finder, start: Cell, goal: Cell, least: Map<string, number>) {
  const { fits, fold, cellOf, centreOf, wrap } = world;
  const [from, to] = [world.pointIn(start), world.pointIn(goal)];
  const path = finder.findPath(from, to, SEARCH);
  expect(path.status).toBe(fits(start) && least.has(`${goal}`) ? "found" : "unreachable");
  expect(cellOf(path.points[0])).toEqual(start);
  if (!fits(start)) return expect(path.points).toHaveLength(1);
  expect(world.costOf(path)).toEqual(near(path.cost));

  const gap = (cell) =>
    wrap ? wrap.distance(centreOf(cell), centreOf(goal)) : distance(centreOf(cell), centreOf(goal));
  const ends = [...least].map(([key, cost]) => ({ gap: gap(key.split(",").map(Number)), cost }));
  const nearest = Math.min(...ends.map((end) => end.gap));
  const end = fold(cellOf(path.points.at(-1)));
  expect(gap(end)).toBeCloseTo(nearest, 9);
  expect(path.cost).toEqual(near(Math.min(...ends.filter(({ gap }) => gap < nearest + 1e-9).map(({ cost }) => cost))));

  const cut = finder.findPath(from, to, { ...SEARCH, maxNodes: 3 });
  expect(world.costOf(cut)).toEqual(near(cut.cost));
  if (cut.status !== "budget") expect(cut.status).toBe(path.status);

  const quick = finder.findPath(from, to);
  expect(quick.status).toBe(path.status);
  expect(quick.cost).toBeLessThan(path.cost + 1e-5);
  if (quick.direct) expect(finder.canGoStraight(from, to)).toBe(true);
  const straightened = finder.smooth(path, { cornerRadius: 0 });
  expect(straightened.cost).toBeLessThan(path.cost * (1 + 1e-6) + 1e-9);
  const obstacles = world.obstacles();
  for (const { points } of [quick, straightened, finder.smooth(path, { cornerRadius: 3 * world.tileSize.x })]) {
    expect(firstCollision(obstacles, points, world.body)).toBeUndefined();
    expect(fold(cellOf(points.at(-1)))).toEqual(end);
    if (world.keepsToAxes) expect(legsOf(points).filter(([a, b]) => a.x !== b.x && a.y !== b.y)).toEqual([]);
  }
  if (wrap || world.keepsToAxes || world.staggered || !fits(goal)) return;
  const line = [start, goal].map(centreOf);
  expect(finder.canGoStraight(from, to)).toBe(firstCollision(obstacles, line, world.body) === undefined);
}

/** Calls `check` on so many seeded worlds, and names the seed that fails. */
function forEachWorld(traits, count, check) {
  for (let seed = 0; seed < count; seed++) {
    const random = new Random(seed);
    const world = makeWorld(random, traits);
    try {
      check(world, new TilePathfinder(world.tiles, world.options), random);
    } catch (error) {
      error.message = `Seed ${seed}: ${error.message}`;
      throw error;
    }
  }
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
  ["even", SEEDS, {}],
  ["weighted", SEEDS, { weighted: true }],
  ["wrapping", SEEDS / 2, { wraps: true, weighted: true }],
  ["staggered", SEEDS, { staggered: true, weighted: true }],
  ["staggered, wrapping", SEEDS / 3, { staggered: true, wraps: true, weighted: true }],
  ["large", SEEDS / 15, { large: true, weighted: true }],
  ["large, wrapping", SEEDS / 30, { large: true, wraps: true, weighted: true }],
  ["large, staggered", SEEDS / 30, { large: true, staggered: true, weighted: true }],
])("%s tile maps", (_, seeds, traits) => {
  test("agree with Dijkstra through edits, and with a pathfinder that has no history", () => {
    forEachWorld(traits, seeds, (world, finder, random) => {
      for (let round = 0; round < 3; round++) {
        const start = world.pickCell();
        const least = dijkstra(start, world.movesFrom);
        for (let i = 0; i < 2; i++) checkQuery(world, finder, start, world.pickCell(), least);
        for (let edits = random.int(1, 6); edits > 0; edits--) world.edit();
      }
      const ends = [world.pickCell(), world.pickCell()].map(world.centreOf);
      expect(finder.findPath(...ends)).toEqual(new TilePathfinder(world.tiles, world.options).findPath(...ends));
    });
  });

  test("searches in slices, taking turns between edits, end with the path of a whole one", () => {
    forEachWorld(traits, seeds, (world, finder, random) => {
      let searches = Array.from({ length: 6 }, () => {
        const query = [
          world.pointIn(world.pickCell()),
          world.pointIn(world.pickCell()),
          { exactStart: random.chance(0.3) },
        ];
        return { query, search: finder.begin(...query) };
      });
      while (searches.length > 0) {
        if (random.chance(0.3)) world.edit();
        searches = searches.filter(({ query, search }) => {
          const path = search.step(random.int(1, 6));
          if (path) expect(path).toEqual(new TilePathfinder(world.tiles, world.options).findPath(...query));
          return !path;
        });
      }
    });
  });

  test.each([false, true])("fields agree with Dijkstra and with a new field through edits; outward: %s", (outward) => {
    forEachWorld(traits, seeds, (world, finder, random) => {
      const goals = Array.from({ length: random.pick([1, 1, 3]) }, world.pickCell);
      const maxCost = random.pick([Infinity, Infinity, 9.87 * world.tileSize.x]);
      const create = (finder) => new FlowField(finder, goals.map(world.pointIn), { maxCost, outward });
      const field = create(finder);
      for (let round = 0; round < 4; round++) {
        const fields = goals
          .filter(world.fits)
          .map((goal) => dijkstra(goal, outward ? world.movesFrom : world.movesTo));
        const costOf = (cell) => Math.min(...fields.map((least) => least.get(`${cell}`) ?? Infinity));
        const fresh = create(new TilePathfinder(world.tiles, world.options));
        // A few questions leave the field half spread for the next edit.
        for (let i = random.pick([1, 60]); i > 0; i--) {
          const cell = world.pickCell();
          const point = world.pointIn(cell);
          const cost = costOf(cell) > maxCost ? Infinity : costOf(cell);
          expect(field.costAt(point)).toEqual(near(cost));
          expect([field.costAt(point), field.directionAt(point)]).toEqual([
            fresh.costAt(point),
            fresh.directionAt(point),
          ]);
          const direction = field.directionAt(point);
          expect(direction === null).toBe(cost === 0 || cost === Infinity);
          if (direction === null) continue;
          const [next, price] = world.stepAlong(cell, point, direction);
          const [, priceBack] = world.movesTo(cell).find(([other]) => `${other}` === `${next}`);
          expect((outward ? priceBack : price) + costOf(next)).toEqual(near(cost));
        }
        for (let edits = random.int(1, 3); edits > 0; edits--) world.edit();
      }
    });
  });

  test("an agent that asks for a new path every frame keeps its clearance, and arrives", () => {
    forEachWorld(traits, seeds / 2, (world, finder, random) => {
      const [from, to] = [world.pickCell(), world.pickCell()].map(world.centreOf);
      const first = finder.findPath(from, to);
      if (first.status !== "found") return;
      const length = legsOf(first.points).reduce((sum, leg) => sum + distance(...leg), 0);
      const stride = random.pick([0.11, 0.37, 1.3]) * Math.min(world.tileSize.x, world.tileSize.y);
      const smooths = random.chance(0.3);
      const obstacles = world.obstacles();
      const follower = new PathFollower({ speed: stride });
      follower.follow(first);
      for (let frame = 0; !follower.arrived; frame++) {
        expect(frame).toBeLessThan((2 * length) / stride + 9);
        const path = finder.findPath(follower.position, to, { exactStart: true });
        expect(path.points[0]).toEqual({ ...follower.position });
        expect(firstCollision(obstacles, path.points.slice(0, 3), world.body)).toBeUndefined();
        follower.follow(smooths ? finder.smooth(path) : path);
        follower.advance(1);
      }
      expect(world.fold(world.cellOf(follower.position))).toEqual(world.fold(world.cellOf(first.points.at(-1))));
    });
  });
});
