import { FlowField, Terrain, VoxelPathfinder } from "partitia";
import { describe, expect, test } from "vitest";
import { Random } from "../support/random.js";
import { type Cell, costOfRoute, dijkstra, firstCollision, legsOf } from "./paths.js";
import { bodyOf, makeWorld, pickPlaces, rulesOf, SEEDS, SLABS } from "./voxel-worlds.js";

const SEARCH = { lineFirst: false };

function finish(search, nodes: number) {
  for (;;) {
    const path = search.step(nodes);
    if (path) return path;
  }
}

describe.each([
  ["a walker", "walk", 20, 12, []],
  ["a walker on slabs", "walk", 15, 12, SLABS],
  ["a flyer", "fly", 6, 7, []],
  ["a swimmer", "swim", 6, 7, []],
])("for %s, through edits", (_, mode, seeds, side, shapes) => {
  function forEachWorld(check) {
    for (let seed = 0; seed < seeds * SEEDS; seed++) {
      const random = new Random(seed);
      const world = makeWorld(random, mode, side, shapes);
      const makeFinder = () => new VoxelPathfinder(world.voxels, world.options);
      check({ world, random, makeFinder, finder: makeFinder(), label: `seed ${seed}` });
    }
  }

  test("paths agree with Dijkstra, and with those of a pathfinder that has no history", () => {
    const seen = new Set();
    forEachWorld(({ world, random, finder, makeFinder, label }) => {
      for (let round = 0; round < 3; round++) {
        const rules = rulesOf(world);
        const [start, ...goals] = pickPlaces(world, rules, 4);
        if (start === undefined) continue;
        const least = dijkstra(start, rules.movesFrom);
        const [x, , z] = world.pickCell();
        for (const goal of [...goals, [x, random.pick([-6, 30]), z]]) {
          const ends = [start, goal].map(world.pointOf);
          const path = finder.findPath(...ends, SEARCH);
          const pruned = finder.findPath(...ends, { ...SEARCH, prune: true });
          const status = least.has(`${goal}`) ? "found" : "unreachable";
          seen.add(status);
          expect([path.status, pruned.status], label).toEqual([status, status]);

          const gap = (cell) => cell.reduce((sum, value, axis) => sum + (value - goal[axis]) ** 2, 0);
          const reached = [...least].map(([key, cost]) => [gap(key.split(",")), cost]);
          const [[nearest, cheapest]] = reached.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
          expect([gap(world.routeOf(path).at(-1)), path.cost], label).toEqual([nearest, expect.closeTo(cheapest, 8)]);
          for (const one of [path, pruned]) {
            expect(costOfRoute(world.routeOf(one), rules.movesFrom), label).toBeCloseTo(one.cost, 8);
          }
          const options = { maxNodes: random.pick([Infinity, 5, 70]), prune: random.chance(0.3) };
          const quick = finder.findPath(...ends, options);
          expect(finish(makeFinder().begin(...ends, options), random.pick([1, 7, 100])), label).toEqual(quick);
          // A crowd has one goal, and not all of it has the same ways.
          for (const other of goals.map(world.pointOf)) {
            expect(finder.findPath(other, ends[1]), label).toEqual(makeFinder().findPath(other, ends[1]));
          }
          if (mode === "walk") continue;
          for (const { points } of [quick, finder.smooth(path, { cornerRadius: 2 * world.voxelSize })]) {
            expect(firstCollision(world.voxels, points, bodyOf(world, 1e-6)), label).toBeUndefined();
          }
        }
        for (let edits = random.int(1, 5); edits > 0; edits--) world.edit();
      }
    });
    expect([...seen].sort()).toEqual(["found", "unreachable"]);
  });

  test("what is known to be shut off stays right, one edit after another", () => {
    forEachWorld(({ world, finder, makeFinder, label }) => {
      const { from, to } = world.options.area;
      world.voxels.fill({ from: { ...from, x: 1 }, to: { ...to, x: 2 } }, Terrain.Wall);
      const places = pickPlaces(world, rulesOf(world), 5).map(world.pointOf);
      for (let round = 0; round < 6; round++, world.edit()) {
        for (const ends of legsOf(places))
          expect(finder.findPath(...ends), label).toEqual(makeFinder().findPath(...ends));
      }
    });
  });

  test("searches that take turns with edits end with the path of the world as it then is", () => {
    let ended = 0;
    forEachWorld(({ world, random, finder, makeFinder, label }) => {
      const places = pickPlaces(world, rulesOf(world), 8).map(world.pointOf);
      let searches = places.map((to) => {
        const query = [random.pick(places), to, { prune: random.chance(0.3), lineFirst: random.chance(0.5) }];
        return { query, search: finder.begin(...query) };
      });
      while (searches.length > 0) {
        if (random.chance(0.4)) world.edit();
        searches = searches.filter(({ query, search }) => {
          const path = search.step(random.int(1, 12));
          if (path) expect(path, label).toEqual(makeFinder().findPath(...query));
          if (path) ended++;
          return !path;
        });
      }
    });
    expect(ended).toBeGreaterThan(seeds);
  });

  test.each([false, true])(
    "a field agrees with Dijkstra, and to the last bit with a new one; outward: %s",
    (outward) => {
      let finite = 0;
      forEachWorld(({ world, random, finder, makeFinder, label }) => {
        const goals = pickPlaces(world, rulesOf(world), random.int(1, 3));
        const options = { maxCost: random.pick([Infinity, 6.1 * world.voxelSize]), outward };
        const field = new FlowField(finder, goals.map(world.pointOf), options);
        for (let round = 0; round < 5; round++) {
          const rules = rulesOf(world);
          const fresh = new FlowField(makeFinder(), goals.map(world.pointOf), options);
          // An edit may move a goal to another floor.
          const standing: Cell[] = goals
            .map((goal) => finder.findPath(world.pointOf(goal), world.pointOf(goal)))
            .flatMap((path) => (path.status === "found" ? world.routeOf(path) : []));
          if (random.chance(0.3)) field.advance(random.pick([20, Infinity]));
          pickPlaces(world, rules, random.pick([1, 12])).forEach((place, i) => {
            const point = world.pointOf(place);
            expect([field.costAt(point), field.directionAt(point)], label).toEqual([
              fresh.costAt(point),
              fresh.directionAt(point),
            ]);
            if (i > 1) return;
            const least = dijkstra(place, rules.movesFrom);
            const between = (goal) =>
              outward ? dijkstra(goal, rules.movesFrom).get(`${place}`) : least.get(`${goal}`);
            const cost = Math.min(...standing.map((goal) => between(goal) ?? Infinity));
            expect(field.costAt(point), label).toBeCloseTo(cost > options.maxCost ? Infinity : cost, 8);
            finite += +(cost < options.maxCost);
          });
          for (let edits = random.int(1, 3); edits > 0; edits--) world.edit();
        }
      });
      expect(finite).toBeGreaterThan(seeds);
    },
  );
});
