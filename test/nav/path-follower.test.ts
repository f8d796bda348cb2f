import { BspTree, PathFollower, Terrain, terrainKinds, VoxelPathfinder, VoxelStore } from "partitia";
import { describe, expect, test } from "vitest";
import { cells, feet } from "./paths.js";

const pathOf = (...points) => ({ status: "found", points, cost: 0, direct: false });
const near = (x, y, z) => ({ x: expect.closeTo(x, 9), y: expect.closeTo(y, 9), z: expect.closeTo(z, 9) });

function following(path, options) {
  const follower = new PathFollower(options);
  follower.follow(path);
  return follower;
}

/** The position after each tick, until it arrives. */
function track(follower, seconds = 1 / 60) {
  const positions = [];
  while (!follower.arrived && positions.length < 10_000) {
    follower.advance(seconds);
    positions.push({ ...follower.position });
  }
  return positions;
}

describe("without ground", () => {
  const bend = () => pathOf({ x: 0, y: 0, z: 0 }, { x: 3, y: 4, z: 0 }, { x: 3, y: 4, z: 0 }, { x: 3, y: 4, z: 5 });

  test("keeps its speed round corners, and stops at the end", () => {
    const path = bend();
    const follower = following(path, { speed: 2 });
    path.points[1].x = 99;
    expect(follower).toMatchObject({ position: near(0, 0, 0), heading: near(0.6, 0.8, 0), arrived: false });
    follower.advance(1.25);
    expect(follower.position).toMatchObject(near(1.5, 2, 0));
    follower.speed = 4;
    follower.advance(1);
    expect(follower).toMatchObject({ position: near(3, 4, 1.5), heading: near(0, 0, 1), arrived: false });
    follower.advance(1e300);
    expect(follower).toMatchObject({ position: { x: 3, y: 4, z: 5 }, heading: near(0, 0, 1), arrived: true });
  });

  test("has arrived with no path or a single point, and waits at speed 0", () => {
    const idle = new PathFollower({ speed: 1 });
    idle.advance(1);
    expect(idle.arrived).toBe(true);
    expect(following(pathOf({ x: 1, y: 2, z: 3 }), { speed: 1 })).toMatchObject({
      position: near(1, 2, 3),
      arrived: true,
    });
    const stopped = following(bend(), { speed: 0 });
    stopped.advance(5);
    expect(stopped).toMatchObject({ position: near(0, 0, 0), arrived: false });
  });
});

describe("with ground", () => {
  /** A ledge four high up to x = 4, then level ground. */
  function cliff() {
    const ground = new VoxelStore({ kinds: terrainKinds });
    ground.fill(cells(0, -1, 0, 20, 0, 1), Terrain.Ground);
    ground.fill(cells(0, 0, 0, 4, 4, 1), Terrain.Ground);
    const path = () => new VoxelPathfinder(ground, { maxDrop: 4 }).findPath(feet(2, 4, 0), feet(18, 0, 0));
    return { ground, path };
  }

  test("falls off a ledge in a parabola, at an even horizontal speed", () => {
    const { ground, path } = cliff();
    const positions = track(following(path(), { speed: 3, ground, gravity: 8 }), 1 / 600);
    for (const [i, { x, y }] of positions.slice(0, -1).entries()) {
      expect(x).toBeCloseTo(2.5 + (i + 1) / 200, 9);
      expect(y).toBeCloseTo(Math.max(0, 4 - 4 * (Math.max(x - 4, 0) / 3) ** 2), 1);
    }
    expect(positions.at(-1)).toEqual(feet(18, 0, 0));
  });

  test("drops at once without gravity, and arrives only once it has landed", () => {
    const { ground, path } = cliff();
    expect(new Set(track(following(path(), { speed: 3, ground, gravity: 0 })).map(({ y }) => y))).toEqual(
      new Set([4, 0]),
    );
    const follower = following(pathOf(feet(3, 4, 0), feet(4, 0, 0)), { speed: 10, ground });
    follower.advance(0.2);
    expect(follower).toMatchObject({ position: { x: 4.5 }, arrived: false });
    follower.advance(1);
    expect(follower).toMatchObject({ position: feet(4, 0, 0), arrived: true });
  });

  test("a new path from where it is carries on its fall", () => {
    const { ground, path } = cliff();
    const [steady, rerouted] = [0, 1].map(() => following(path(), { speed: 3, ground }));
    for (let tick = 0; tick < 60; tick++) {
      if (tick === 45) rerouted.follow(pathOf({ ...rerouted.position }, feet(18, 0, 0)));
      for (const follower of [steady, rerouted]) follower.advance(1 / 60);
    }
    expect(rerouted.position.y).toBeCloseTo(steady.position.y, 9);
  });

  test("falls before it goes under an overhang, and keeps to the floor below it and below water", () => {
    const { ground, path } = cliff();
    ground.fill(cells(6, 2, 0, 20, 9, 1), Terrain.Wall);
    ground.fill(cells(10, 0, 0, 20, 1, 1), Terrain.Underwater);
    const positions = track(following(path(), { speed: 10, ground }));
    expect(positions.filter(({ x, y }) => x > 6 && y > 2)).toEqual([]);
    expect(positions.at(-1)).toEqual(feet(18, 0, 0));
  });

  test("keeps below a low bridge however long the leg is", () => {
    const { ground } = cliff();
    ground.fill(cells(8, 2, 0, 12, 3, 1), Terrain.Road);
    const follower = following(pathOf(feet(5, 0, 0), feet(60_000, 0, 0)), { speed: 1, ground });
    follower.advance(5);
    expect(follower.position).toMatchObject(feet(10, 0, 0));
  });

  test("lands at the end of a path that goes straight down", () => {
    const follower = following(pathOf(feet(8, 3, 0), feet(8, 0, 0)), { speed: 1, ground: cliff().ground });
    expect(track(follower).at(-1)).toEqual(feet(8, 0, 0));
  });

  test.each([2, 3])("a walker of width %i stays on what bears it, over a trench and past a ledge", (width) => {
    const ground = new VoxelStore({ voxelSize: 0.25 });
    ground.fill(cells(0, -9, 0, 20, 0, width), 1);
    ground.fill(cells(0, 0, 0, 10, 1, width), 1);
    ground.fill(cells(5, -8, 0, 6, 1, width), 0);
    const finder = new VoxelPathfinder(ground, { width });
    const z = (width - 1.5) / 4;
    const path = finder.findPath({ x: 0.375, y: 0.25, z }, { x: 4.125, y: 0, z });
    for (const way of [path, structuredClone(finder.smooth(path))]) {
      const positions = track(following(way, { speed: 1, ground, gravity: 0 }));
      const edge = (8 + width) / 4;
      const misplaced = ({ x, y }) => Math.abs(x - edge) > 0.01 && Math.abs(y - (x < edge ? 0.25 : 0)) > 1e-9;
      expect(positions.filter(misplaced)).toEqual([]);
      expect(positions.at(-1)).toEqual(near(4.125, 0, z));
    }
  });

  test("stays on a slope that goes down, and on the path where the ground ends", () => {
    const ramp = new BspTree({ positions: [0, 4, -9, 0, 4, 9, 8, 0, 0] });
    const follower = following(pathOf({ x: 0, y: 4, z: 0 }, { x: 12, y: -2, z: 0 }), { speed: 9, ground: ramp });
    for (const { x, y } of track(follower)) expect(y).toBeCloseTo(4 - x / 2, 9);
    expect(follower.position.x).toBe(12);
  });
});

test.each([
  [/options must be/, () => new PathFollower()],
  [/options.speed/, () => new PathFollower({ speed: -1 })],
  [/options.gravity/, () => new PathFollower({ speed: 1, gravity: -9.81 })],
  [/options.ground/, () => new PathFollower({ speed: 1, ground: {} })],
  [/speed must be/, () => Object.assign(new PathFollower({ speed: 1 }), { speed: NaN })],
  [/seconds must be/, () => new PathFollower({ speed: 1 }).advance(Infinity)],
  [
    /path.footprint.max/,
    () =>
      following(
        { ...pathOf(feet(0, 0, 0)), footprint: { min: feet(0, 0, 0) } },
        { speed: 1, ground: new VoxelStore() },
      ),
  ],
  [/path.points is empty/, () => following(pathOf(), { speed: 1 })],
  [/path.points\[0\].x/, () => following(pathOf({ x: NaN, y: 0, z: 0 }), { speed: 1 })],
])("bad input: %s", (message, act) => {
  expect(act).toThrow(message);
});
