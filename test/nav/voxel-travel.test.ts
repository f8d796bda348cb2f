import { FlowField, PathFollower, SOLID, Terrain, terrainKinds, VoxelPathfinder, VoxelStore } from "partitia";
import { describe, expect, test } from "vitest";
import { Random } from "../support/random.js";
import { cells, distance, feet, firstCollision, legsOf } from "./paths.js";
import {
  bodyOf,
  HIGH_SLAB,
  makeWorld,
  moverAt,
  PLATFORM,
  POST,
  replay,
  SEEDS,
  SHAPES,
  SLAB,
  SLABS,
  STAIRS,
  shapeKinds,
} from "./voxel-worlds.js";

/** Calls `travel` for some pairs of places in each of so many worlds. Returns how often it said true. */
function countTrips(mode: string, seeds: number, shapes: number[], travel) {
  let trips = 0;
  for (let seed = 0; seed < seeds * SEEDS; seed++) {
    const random = new Random(seed);
    const world = makeWorld(random, mode, mode === "walk" ? 16 : 8, shapes);
    const finder = new VoxelPathfinder(world.voxels, world.options);
    const places = Array.from({ length: 100 }, () => world.pointOf(world.pickCell()))
      .map((point) => finder.findPath(point, point))
      .flatMap(({ status, points }) => (status === "found" ? points : []));
    for (const [from, wanted] of legsOf(places.slice(0, 4))) {
      const to = finder.findPath(from, wanted).points.at(-1);
      const margin = random.pick([0.01, 0.2, 0.35]);
      // On stairs, a narrow body stands lower than the path.
      const slack = shapes === SHAPES ? 1 : 1e-5;
      const near = (point) =>
        Math.hypot(point.x - to.x, point.z - to.z) < 0.02 * world.voxelSize &&
        Math.abs(point.y - to.y) <= slack * world.voxelSize * 1.001;
      const isFar = distance(from, to) > 3 * world.voxelSize;
      travel({ world, finder, from, to, margin, near, random, label: `seed ${seed}` });
      trips += +isFar;
    }
  }
  return trips;
}

/** One tick of a mover that heads for a point, and falls slowly enough to be asked about in the air. */
function steer(mover, { x, y, z }, { voxelSize, options }, pace = 0.13) {
  const { position } = mover;
  const way = { x: x - position.x, y: options.mode === "walk" ? 0 : y - position.y, z: z - position.z };
  const share = Math.min(1, (pace * voxelSize) / Math.hypot(way.x, way.y, way.z));
  mover.move({ x: way.x * share, y: options.mode === "walk" ? -0.4 * voxelSize : way.y * share, z: way.z * share });
}

describe.each([
  ["whole voxels", []],
  ["slabs", SLABS],
  ["slabs, stairs, slopes, fences and one-way voxels", SHAPES],
])("a walker on %s", (_, shapes) => {
  test("is replayed through Mover and PathFollower along raw, straight and smoothed paths", () => {
    const trips = countTrips("walk", 25, shapes, ({ world, finder, from, to, margin, near, label }) => {
      const { voxels, voxelSize } = world;
      const raw = finder.findPath(from, to, { lineFirst: false });
      const smoothed = [0, 0.5, 3].map((radius) => finder.smooth(raw, { cornerRadius: radius * voxelSize }));
      expect(smoothed[0].cost, label).toBeLessThan(raw.cost + 1e-6);
      for (const path of [raw, ...smoothed, finder.findPath(from, to)]) {
        expect(distance(path.points.at(-1), to), label).toBeLessThan(1e-9);
        expect(replay(world, path, margin), label).toSatisfy(near);
        const follower = new PathFollower({ speed: 4 * voxelSize, ground: voxels, gravity: 20 * voxelSize });
        follower.follow(path);
        for (let tick = 0; tick < 2000 && !follower.arrived; tick++) {
          follower.advance(1 / 15);
          const { x, y, z } = follower.position;
          if (shapes !== SHAPES && voxels.overlapPoint({ x, y: y + 1e-6, z }, { mask: SOLID }).length > 0)
            expect.fail(`In the ground, ${label}`);
        }
        expect(follower.position, label).toSatisfy(near);
      }
    });
    expect(trips).toBeGreaterThan(20);
  });

  test("arrives as a Mover that asks for a path at every tick", () => {
    countTrips("walk", 15, shapes, ({ world, finder, from, to, margin, near, random, label }) => {
      const mover = moverAt(world, from, margin);
      const options = { exactStart: true, lineFirst: random.chance(0.7) };
      for (let tick = 0; tick < 1500 && !near(mover.position); tick++) {
        const { x, z } = mover.position;
        const { status, points } = finder.findPath(mover.position, to, options);
        if (status !== "found") expect.fail(`No path at tick ${tick}, ${label}`);
        steer(mover, points.find((point) => Math.hypot(point.x - x, point.z - z) > 1e-6) ?? to, world);
      }
      expect(mover.position, label).toSatisfy(near);
    });
  });

  test("arrives as a PathFollower that asks for a path at every tick, with ground or without", () => {
    countTrips("walk", 15, shapes, ({ world, finder, from, to, near, random, label }) => {
      const { voxels, voxelSize } = world;
      const ground = random.chance(0.6) ? voxels : undefined;
      const follower = new PathFollower({ speed: 4 * voxelSize, ground, gravity: 40 * voxelSize });
      follower.follow(finder.findPath(from, to));
      const options = { exactStart: true, lineFirst: random.chance(0.7) };
      for (let tick = 0; tick < 1500 && !follower.arrived; tick++) {
        const path = finder.findPath(follower.position, to, options);
        if (path.status !== "found") expect.fail(`No path at tick ${tick}, ${label}`);
        follower.follow(path);
        follower.advance(1 / 30);
      }
      expect(follower.position, label).toSatisfy(near);
    });
  });

  test("arrives as a Mover that follows a field", () => {
    countTrips("walk", 15, shapes, ({ world, finder, from, to, margin, label }) => {
      const field = new FlowField(finder, [to]);
      const mover = moverAt(world, from, Math.max(margin, 0.1));
      for (let tick = 0, way = field.directionAt(from); tick < 1500 && way; tick++) {
        const { x, z } = mover.position;
        steer(mover, { x: x + way.x * world.voxelSize, y: 0, z: z + way.z * world.voxelSize }, world);
        way = field.directionAt(mover.position);
      }
      expect(field.costAt(mover.position), label).toBe(0);
    });
  });

  test("arrives at other paces, and among level floors as a capsule, by paths and by a field", () => {
    countTrips("walk", 15, shapes, ({ world, finder, from, to, margin, random, label }) => {
      const { voxelSize, options } = world;
      const room = Math.max(margin, 0.1);
      const pace = random.float(0.03, room);
      const field = new FlowField(finder, [to]);
      const byField = (position) => {
        const { x, z } = field.directionAt(position) ?? expect.fail(`No direction, ${label}`);
        return { x: position.x + x * voxelSize, y: 0, z: position.z + z * voxelSize };
      };
      const byPath = (position) =>
        finder
          .findPath(position, to, { exactStart: true })
          .points.find(({ x, z }) => Math.hypot(x - position.x, z - position.z) > 1e-6) ?? to;
      for (const aim of [byField, byPath]) {
        const mover = moverAt(world, from, room, shapes !== SHAPES && options.width === 1);
        for (let tick = 0; tick < 200 / pace && field.costAt(mover.position) > 0; tick++) {
          steer(mover, aim(mover.position), world, pace);
        }
        expect(field.costAt(mover.position), label).toBe(0);
      }
    });
  });
});

/** Level ground whose top is at 0, with some voxels on it. */
function sceneOf(blocks: number[][], options, voxelSize = 1) {
  const voxels = new VoxelStore({ kinds: { ...terrainKinds, ...shapeKinds }, voxelSize });
  voxels.fill(cells(-4, -1, -4, 5, 0, 5), Terrain.Ground);
  for (const [x, y, z, value = Terrain.Ground] of blocks) voxels.set(x, y, z, value);
  const agent = { mode: "walk", width: 1, height: 2, maxDrop: 3, ...options };
  return { voxels, voxelSize, options: agent, finder: new VoxelPathfinder(voxels, agent) };
}

test.each([
  [
    "a deck that it could walk under",
    [
      [1, 0, 0],
      [0, 0, 0],
      [1, 2, 1],
      [2, 3, 1],
    ],
    feet(1, 0, 2),
    feet(2, 4, 1),
    3,
  ],
  ["dear ground", [[0, 0, 0], ...[0, 1, 2].map((y) => [1, y, 1, Terrain.Wall])], feet(1, 0, 0), feet(1, 3, 1), 1],
])("a PathFollower that asks at every tick gets past a low corner up to %s", (_, blocks, from, to, maxDrop) => {
  const { voxels, finder } = sceneOf(blocks, { stepUp: 3, maxDrop, costs: { [Terrain.Wall]: 9 } });
  const follower = new PathFollower({ speed: 2, gravity: 0, ground: voxels });
  follower.follow(finder.findPath(from, to));
  for (let tick = 0; tick < 300 && !follower.arrived; tick++) {
    follower.follow(finder.findPath(follower.position, to, { exactStart: true }));
    follower.advance(1 / 15);
  }
  expect(distance(follower.position, to)).toBeLessThan(1e-6);
});

test("a PathFollower without ground that asks at every tick gets down a step beside a slab", () => {
  const blocks = [
    [1, 1, 4, STAIRS + 2],
    [1, 0, 5],
    [2, 1, 4],
    [2, 1, 5, HIGH_SLAB],
    [3, 2, 4, SLAB],
    [3, 2, 5, HIGH_SLAB],
  ];
  const { finder } = sceneOf(blocks, { costs: { [Terrain.Ground]: 3 } });
  const to = feet(1, 2, 4);
  const follower = new PathFollower({ speed: 4 });
  follower.follow(finder.findPath(feet(3, 3, 5), to));
  for (let tick = 0; tick < 300 && !follower.arrived; tick++) {
    follower.follow(finder.findPath(follower.position, to, { exactStart: true, lineFirst: false }));
    follower.advance(1 / 60);
  }
  expect(distance(follower.position, to)).toBeLessThan(1e-6);
});

test("feet that fall under the middle of a deck are not on it", () => {
  const { finder } = sceneOf([[1, 1, 0]], { height: 1, stepUp: 2 });
  const falling = { x: 1.45, y: 0.7, z: 0.5 };
  expect(finder.findPath(falling, falling).points).toEqual([feet(1, 0, 0)]);
});

test("feet that fall off a platform, and are short of its edge by rounding, are past it", () => {
  const { voxels, finder } = sceneOf(
    [
      [1, 0, 0, PLATFORM],
      [2, 0, 0, SLAB],
    ],
    {},
    0.1,
  );
  const origin = { x: 0.19999999999999993, y: 0.0998, z: 0.05 };
  const { y } = voxels.raycast({ origin, direction: { x: 0, y: -1, z: 0 } }).point;
  expect(finder.findPath(origin, origin).points[0].y).toBeCloseTo(y, 9);
});

test.each([
  ["water that it avoids", [[1, 0, 0, Terrain.Underwater]], "unreachable"],
  ["a post", [[1, 1, 0, POST]], "unreachable"],
  [
    "a wall with a stair on it",
    [
      [1, 0, 0],
      [1, 1, 0, STAIRS],
    ],
    "unreachable",
  ],
  ["a wall", [[1, 1, 0]], "found"],
])("a walker steps to a deck above its head only as a Mover does: over %s", (_, blocks, status) => {
  const scene = sceneOf([[1, 3, 0], ...blocks], { height: 1.5, stepUp: 4, costs: { [Terrain.Underwater]: Infinity } });
  const [from, to] = [feet(0, 0, 0), feet(1, 4, 0)];
  expect(distance(replay(scene, { points: [from, to] }, 0.35), to) < 1e-6).toBe(status === "found");
  const { finder } = sceneOf([[1, 3, 0], ...blocks], { ...scene.options, area: cells(0, 0, 0, 2, 9, 1) });
  expect(finder.findPath(from, to).status).toBe(status);
});

test.each([
  [
    "over a ledge that it avoids",
    [
      [1, 0, 0, Terrain.Wall],
      [1, 3, 0],
    ],
    feet(0, 0, 0),
    feet(1, 4, 0),
  ],
  [
    "over a ledge under water",
    [
      [1, 0, 0],
      [1, 1, 0, Terrain.Underwater],
      [1, 3, 0],
    ],
    feet(0, 0, 0),
    feet(1, 4, 0),
  ],
  [
    "from a post",
    [
      [0, 0, 0, POST],
      [1, 2, 0],
    ],
    feet(0, 1, 0),
    feet(1, 3, 0),
  ],
  [
    "from the low side of a stair",
    [
      [0, 0, 0, STAIRS],
      [-1, 2, 0],
    ],
    feet(0, 1, 0),
    feet(-1, 3, 0),
  ],
])("a walker does not step to a deck that a Mover would go under: %s", (_, blocks, from, to) => {
  const scene = sceneOf(blocks, {
    height: 1.5,
    stepUp: 4,
    costs: { [Terrain.Wall]: Infinity, [Terrain.Underwater]: Infinity },
  });
  expect(replay(scene, { points: [from, to] }, 0.35).y).toBeLessThan(2);
  expect(scene.finder.findPath(from, to).status).toBe("unreachable");
});

test("a Mover that steps higher than it is tall gets up a corner under a deck", () => {
  const scene = sceneOf(
    [
      [-3, 0, -2],
      [-3, 3, -2],
      [-2, 3, -2],
    ],
    { height: 1.8, stepUp: 4 },
  );
  const to = feet(-3, 1, -2);
  expect(distance(replay(scene, scene.finder.findPath(feet(-2, 0, -1), to), 0.2), to)).toBeLessThan(1e-6);
});

test("a diagonal is worked out again when a deck appears two steps above its start", () => {
  const { voxels, finder, options } = sceneOf([], { height: 1, stepUp: 8, maxDrop: 0 });
  voxels.fill(cells(1, 0, 0, 2, 7, 2), Terrain.Ground);
  voxels.fill(cells(0, 0, 1, 2, 7, 2), Terrain.Ground);
  voxels.set(1, 7, 1, Terrain.Ground);
  const costBy = (one) => one.findPath(feet(0, 0, 0), feet(1, 8, 1)).cost;
  const before = costBy(finder);
  voxels.set(1, 14, 1, Terrain.Ground);
  expect(costBy(finder)).toBeGreaterThan(before);
  expect(costBy(finder)).toBe(costBy(new VoxelPathfinder(voxels, options)));
});

describe.each(["fly", "swim"])("an agent in mode %s", (mode) => {
  test("keeps its clearance and arrives when it asks for a path at every tick", () => {
    const trips = countTrips(mode, 10, [], ({ world, finder, from, to, near, label }) => {
      const follower = new PathFollower({ speed: 4 * world.voxelSize });
      follower.follow(finder.findPath(from, to));
      for (let tick = 0; tick < 1000 && !follower.arrived; tick++) {
        const path = finder.findPath(follower.position, to, { exactStart: true });
        if (firstCollision(world.voxels, path.points, bodyOf(world, 1e-5))) expect.fail(`Too near, ${label}`);
        follower.follow(path);
        follower.advance(1 / 20);
      }
      expect(follower.position, label).toSatisfy(near);
    });
    expect(trips).toBeGreaterThan(5);
  });

  test("arrives as a Mover that follows a field", () => {
    countTrips(mode, 10, [], ({ world, finder, from, to, margin, label }) => {
      const field = new FlowField(finder, [to]);
      const mover = moverAt(world, from, Math.max(margin, 0.1));
      const pace = 0.13 * world.voxelSize;
      for (let tick = 0, way = field.directionAt(from); tick < 1000 && way; tick++) {
        mover.move({ x: way.x * pace, y: way.y * pace, z: way.z * pace });
        way = field.directionAt(mover.position);
      }
      expect(field.costAt(mover.position), label).toBe(0);
    });
  });
});
