import { Mover, PathFollower, SOLID, Terrain, terrainKinds, VoxelPathfinder, VoxelStore } from "partitia";
import { expect, test } from "vitest";
import { Random } from "../support/random.js";
import { type Cell, cells, costOfRoute, dijkstra, firstCollision, legsOf } from "./paths.js";

const SEEDS = Number(process.env.PARTITIA_SEEDS ?? 1);
const { Air, Ground, Road, Wall, Underwater } = Terrain;
const STEPS = [-1, 0, 1];

/** Rolling ground with roads, ponds, pillars and floating decks, and an agent for it. */
function makeWorld(random: Random, mode: string, side: number) {
  const top = mode === "walk" ? 14 : 7;
  const voxelSize = random.pick([1, 1, 0.25, 0.1]);
  const voxels = new VoxelStore({ kinds: terrainKinds, chunkSize: 4, voxelSize });
  const [waveX, waveZ] = [random.float(0, 0.6), random.float(0, 0.6)];
  const low = -3;
  if (mode === "swim") voxels.fill(cells(low, low, low, low + side, low + top, low + side), Underwater);
  for (let i = 0; i < side * side; i++) {
    const [x, z] = [low + (i % side), low + Math.floor(i / side)];
    const y = low + Math.round((mode === "walk" ? 3 : 0) + Math.sin(x * waveX) * 1.4 + Math.cos(z * waveZ) * 1.4);
    voxels.fill(cells(x, low - 4, z, x + 1, y, z + 1), random.chance(0.2) ? Road : Ground);
  }
  const pickCell = (): Cell => [side, top, side].map((span) => low + random.int(0, span - 1)) as Cell;
  function edit() {
    const [x, y, z] = pickCell();
    const [wide, high, deep] = random.pick([
      [1, 1, 1],
      [1, 3, 1],
      [5, 1, 3],
      [2, 2, 2],
    ]);
    if (random.chance(0.1)) voxels.define(Ground, { cost: random.pick([0.5, 1, 3]) });
    else voxels.fill(cells(x, y, z, x + wide, y + high, z + deep), random.pick([Air, Wall, Wall, Road, Underwater]));
  }
  for (let i = 0; i < side; i++) edit();
  const options = {
    mode,
    area: cells(low, low, low, low + side, low + top, low + side),
    width: random.pick([1, 1, 1, 2, 3]),
    height: random.pick([1, 2, 2, 3]),
    stepUp: random.pick([0, 1, 1, 1, 2, 4]),
    maxDrop: random.pick([0, 1, 1, 3]),
    costs: random.pick([
      {},
      {},
      { [Road]: 0.3 },
      { [Wall]: Infinity, [Air]: 2 },
      { [Underwater]: mode === "swim" ? 2 : Infinity },
    ]),
  };
  const lift = mode === "walk" ? 0 : 0.5;
  return {
    ...{ voxels, voxelSize, options, edit, pickCell, top },
    pointOf: ([x, y, z]: Cell) => ({ x: (x + 0.5) * voxelSize, y: (y + lift) * voxelSize, z: (z + 0.5) * voxelSize }),
    routeOf: ({ points }) =>
      points.map(({ x, y, z }) =>
        [x / voxelSize - 0.5, y / voxelSize - lift, z / voxelSize - 0.5].map((n) => Math.round(n) + 0),
      ),
  };
}

/** The rules of docs/paths.md, voxel by voxel. */
function rulesOf({ voxels, voxelSize, options }) {
  const { mode, area, width, height, stepUp, maxDrop, costs } = options;
  const costOf = (value) => costs[value] ?? voxels.kindOf(value)?.cost ?? 1;
  const isSolid = (value) => value !== Air && value !== Underwater;
  const isOpen = (value) => !isSolid(value) && costOf(value) < Infinity && (mode !== "swim" || value === Underwater);
  const offsets = Array.from({ length: width }, (_, i) => i - Math.floor((width - 1) / 2));
  const remembered = (work) => {
    const known = new Map();
    return (x, y, z) => {
      const key = x + 64 * y + 4096 * z;
      if (!known.has(key)) known.set(key, work(x, y, z));
      return known.get(key);
    };
  };
  const layer = remembered((x, y, z) => offsets.flatMap((i) => offsets.map((k) => voxels.get(x + i, y, z + k))));
  const isClear = (x, z, from, to) => from >= to || (layer(x, from, z).every(isOpen) && isClear(x, z, from + 1, to));
  const inside = (value, axis) => value >= area.from[axis] && value < area.to[axis];
  const fits = remembered((x, y, z) => {
    if (!(inside(y, "y") && offsets.every((i) => inside(x + i, "x") && inside(z + i, "z")))) return false;
    const under = layer(x, y - 1, z);
    const borne = under.some(isSolid) && under.every((value) => costOf(value) < Infinity);
    return isClear(x, z, y, y + height) && (borne || mode !== "walk");
  });

  function flights([x, y, z]: Cell) {
    const moves = STEPS.flatMap((dx) => STEPS.flatMap((dy) => STEPS.map((dz) => [dx, dy, dz])));
    return moves
      .filter(([dx, dy, dz]) =>
        [0, dx].every((i) => [0, dy].every((j) => [0, dz].every((k) => fits(x + i, y + j, z + k)))),
      )
      .map(([dx, dy, dz]) => [
        [x + dx, y + dy, z + dz],
        Math.hypot(dx, dy, dz) * voxelSize * costOf(voxels.get(x + dx, y + dy, z + dz)),
      ]);
  }

  function walks([x, y, z]: Cell) {
    const withinStride = (from, to) => to - from <= stepUp && from - to <= maxDrop;
    const floorsAt = (dx, dz) =>
      Array.from({ length: stepUp + maxDrop + 1 }, (_, i) => y - maxDrop + i).filter((floor) => {
        const head = Math.max(y, floor) + height;
        return fits(x + dx, floor, z + dz) && isClear(x, z, y, head) && isClear(x + dx, z + dz, floor, head);
      });
    function diagonalFloors(dx, dz) {
      const [[floor], [sideX], [sideZ]] = [floorsAt(dx, dz), floorsAt(dx, 0), floorsAt(0, dz)];
      const level = Math.max(y, floor);
      const passes = (side, i, k) =>
        side <= level && withinStride(side, floor) && isClear(x + i, z + k, side, level + height);
      return passes(sideX, dx, 0) && passes(sideZ, 0, dz) ? [floor] : [];
    }
    const moveTo = (dx, floor, dz) => {
      const middle = voxels.get(x + dx, floor - 1, z + dz);
      const bearers = isSolid(middle) ? [middle] : layer(x + dx, floor - 1, z + dz).filter(isSolid);
      return [[x + dx, floor, z + dz], Math.hypot(dx, floor - y, dz) * voxelSize * Math.max(...bearers.map(costOf))];
    };
    return STEPS.flatMap((dx) =>
      STEPS.flatMap((dz) =>
        (dx && dz ? diagonalFloors(dx, dz) : floorsAt(dx, dz)).map((floor) => moveTo(dx, floor, dz)),
      ),
    );
  }
  return { fits, movesFrom: mode === "walk" ? walks : flights };
}

function pickPlaces(world, fits, count: number) {
  const places = Array.from({ length: 150 }, world.pickCell).filter((cell) => fits(...cell));
  return places.slice(0, count);
}

/** A box around the path's point that is `margin` voxels inside the agent's own. */
function bodyOf({ options: { mode, width, height }, voxelSize }, margin: number) {
  const [low, high] = [margin - 0.5 - Math.floor((width - 1) / 2), 0.5 + Math.floor(width / 2) - margin];
  const bottom = mode === "walk" ? 0 : margin - 0.5;
  const scaled = (x, y, z) => ({ x: x * voxelSize, y: y * voxelSize, z: z * voxelSize });
  return { min: scaled(low, bottom, low), max: scaled(high, bottom + height - 2 * margin, high) };
}

test.each([
  ["walk", 30, 12],
  ["fly", 8, 7],
  ["swim", 8, 7],
])("%s agrees with Dijkstra through edits, and with a pathfinder that has no history", (mode, seeds, side) => {
  const seen = new Set();
  for (let seed = 0; seed < seeds * SEEDS; seed++) {
    const random = new Random(seed);
    const world = makeWorld(random, mode, side);
    const finder = new VoxelPathfinder(world.voxels, world.options);
    for (let round = 0; round < 3; round++) {
      const { fits, movesFrom } = rulesOf(world);
      const [start, ...goals] = pickPlaces(world, fits, 4);
      const least = start && dijkstra(start, movesFrom);
      for (const goal of goals) {
        const ends = [start, goal].map(world.pointOf);
        const path = finder.findPath(...ends, { lineFirst: false });
        const pruned = finder.findPath(...ends, { lineFirst: false, prune: true });
        const status = least.has(`${goal}`) ? "found" : "unreachable";
        const end = world.routeOf(path).at(-1);
        const gap = (cell) => Math.hypot(...cell.map((value, axis) => value - goal[axis]));
        seen.add(status);
        expect([path.status, pruned.status], `seed ${seed}`).toEqual([status, status]);
        expect(path.cost, `seed ${seed}`).toBeCloseTo(least.get(`${end}`), 8);
        expect(gap(end)).toBeCloseTo(Math.min(...[...least.keys()].map((key) => gap(key.split(",")))), 8);
        for (const one of [path, pruned]) expect(costOfRoute(world.routeOf(one), movesFrom)).toBeCloseTo(one.cost, 8);
        expect(finder.findPath(...ends)).toEqual(new VoxelPathfinder(world.voxels, world.options).findPath(...ends));
        if (mode === "walk") continue;
        for (const { points } of [
          finder.findPath(...ends),
          finder.smooth(path, { cornerRadius: 2 * world.voxelSize }),
        ]) {
          expect(firstCollision(world.voxels, points, bodyOf(world, 1e-6)), `seed ${seed}`).toBeUndefined();
        }
      }
      for (let edits = random.int(1, 5); edits > 0; edits--) world.edit();
    }
  }
  expect(seen).toContain("found");
});

/** Steers a mover from point to point, and returns where it ends. It must never be held up while on the ground. */
function replay(world, { points }, margin: number) {
  const { voxels, voxelSize, options } = world;
  const mover = new Mover(voxels, {
    shape: bodyOf(world, margin),
    position: points[0],
    stepHeight: options.stepUp * voxelSize,
  });
  const fall = () => mover.move({ x: 0, y: -(options.maxDrop + 0.01) * voxelSize, z: 0 });
  fall();
  for (const [from, to] of legsOf(points)) {
    const ticks = Math.ceil(Math.hypot(to.x - from.x, to.z - from.z) / (0.13 * voxelSize));
    for (let tick = 1; tick <= ticks; tick++) {
      const [x, z] = ["x", "z"].map((axis) => from[axis] + ((to[axis] - from[axis]) * tick) / ticks);
      // Under a low ceiling it has to land before it can go on.
      for (let tries = 0; tries < 2; tries++) {
        mover.move({ x: x - mover.position.x, y: 0, z: z - mover.position.z });
        fall();
      }
      const strayed = Math.hypot(x - mover.position.x, z - mover.position.z) > 1e-3 * voxelSize;
      if (strayed || mover.ground === null) return mover.position;
    }
  }
  return mover.position;
}

test("walking paths, raw, straight and smoothed, are replayed through Mover and PathFollower and arrive", () => {
  const counts = { paths: 0, direct: 0, climbing: 0 };
  for (let seed = 0; seed < 40 * SEEDS; seed++) {
    const random = new Random(seed);
    const world = makeWorld(random, "walk", 20);
    const { voxels, voxelSize, options } = world;
    // A mover does not jump to a ledge that it can walk under.
    options.stepUp = Math.min(options.stepUp, options.height);
    const finder = new VoxelPathfinder(voxels, options);
    for (const [from, to] of legsOf(pickPlaces(world, rulesOf(world).fits, 4).map(world.pointOf))) {
      const raw = finder.findPath(from, to, { lineFirst: false });
      const quick = finder.findPath(from, to);
      counts.paths++;
      counts.direct += +quick.direct;
      counts.climbing += +raw.points.some(({ y }) => y > from.y);
      const smoothed = [0, 0.5, 3].map((radius) => finder.smooth(raw, { cornerRadius: radius * voxelSize }));
      expect(smoothed[0].cost).toBeLessThan(raw.cost + 1e-6);
      for (const path of [raw, ...smoothed, ...(quick.direct ? [quick] : [])]) {
        const last = path.points.at(-1);
        const near = { x: expect.closeTo(last.x, 6), y: expect.closeTo(last.y, 6), z: expect.closeTo(last.z, 6) };
        if (path !== quick) expect(last).toEqual(raw.points.at(-1));
        expect({ ...replay(world, path, random.pick([0.01, 0.2])) }, `seed ${seed}`).toEqual(near);
        if (options.width > 1) continue;
        const follower = new PathFollower({ speed: 4 * voxelSize, ground: voxels, gravity: 20 * voxelSize });
        follower.follow(path);
        for (let tick = 0; tick < 2000 && !follower.arrived; tick++) {
          follower.advance(1 / 15);
          const { x, y, z } = follower.position;
          if (voxels.overlapPoint({ x, y: y + 1e-6, z }, { mask: SOLID }).length > 0)
            expect.fail(`In the ground, seed ${seed}`);
        }
        expect({ ...follower.position }, `seed ${seed}`).toEqual(near);
      }
    }
  }
  expect(counts.direct).toBeGreaterThan(counts.paths / 20);
  expect(counts.climbing).toBeGreaterThan(counts.paths / 5);
});
