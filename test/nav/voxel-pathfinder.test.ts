import { Terrain, TileGrid, terrainKinds, VoxelPathfinder, VoxelStore } from "partitia";
import { describe, expect, test } from "vitest";
import { Random } from "../support/random.js";
import { cells, centre, feet } from "./paths.js";

const { Air, Ground, Road, Wall, Underwater } = Terrain;
const SEARCH = { lineFirst: false };
const LANE = cells(0, -8, 0, 12, 12, 1);

/** Level ground whose surface is y = 0. */
function plain(options = {}) {
  const voxels = new VoxelStore({ kinds: terrainKinds, ...options });
  voxels.fill(cells(-4, -6, -4, 16, 0, 16), Ground);
  return voxels;
}
const statusIn = (voxels, options, from, to) =>
  new VoxelPathfinder(voxels, { area: LANE, ...options }).findPath(from, to).status;

describe("walking", () => {
  test("a step or a drop needs room up to the higher head", () => {
    const voxels = plain();
    voxels.set(1, 0, 0, Ground);
    const finder = new VoxelPathfinder(voxels, { area: LANE });
    const ends = [feet(0, 0, 0), feet(1, 1, 0)];
    expect(finder.findPath(...ends)).toMatchObject({ status: "found", points: ends, cost: Math.SQRT2 });
    voxels.set(0, 2, 0, Ground);
    expect(finder.findPath(...ends).status).toBe("unreachable");
    expect(finder.findPath(...ends.toReversed()).status).toBe("unreachable");
  });

  test("steps and drops have their own limits", () => {
    const voxels = plain();
    voxels.fill(cells(3, 0, 0, 6, 3, 1), Wall);
    const [low, high] = [feet(0, 0, 0), feet(5, 3, 0)];
    const both = (options) => [statusIn(voxels, options, low, high), statusIn(voxels, options, high, low)];
    expect(both({ maxDrop: 3, stepUp: 2 })).toEqual(["unreachable", "found"]);
    expect(both({ maxDrop: 2, stepUp: 3 })).toEqual(["found", "unreachable"]);
  });

  test.each([true, false])("a path has a point on each side of each change of height (lineFirst %s)", (lineFirst) => {
    const voxels = plain();
    for (const y of [0, 1, 2]) voxels.fill(cells(3 + y, y, 0, 12, y + 1, 1), Ground);
    const points = [feet(0, 0, 0), feet(2, 0, 0), feet(3, 1, 0), feet(4, 2, 0), feet(5, 3, 0), feet(9, 3, 0)];
    const path = new VoxelPathfinder(voxels, { area: LANE }).findPath(points[0], points[5], { lineFirst });
    expect(path).toEqual({ status: "found", points, cost: expect.closeTo(6 + 3 * Math.SQRT2, 12), direct: lineFirst });
  });

  test("a bridge gives a column two floors", () => {
    const voxels = plain();
    voxels.fill(cells(4, 2, 0, 12, 3, 1), Road);
    voxels.set(3, 1, 0, Road);
    voxels.set(2, 0, 0, Road);
    const finder = new VoxelPathfinder(voxels);
    expect(finder.canGoStraight(feet(0, 0, 0), feet(9, 3, 0))).toBe(true);
    expect(finder.canGoStraight(feet(9, 0, 0), feet(9, 3, 0))).toBe(false);
    expect(finder.canGoStraight(feet(9, 0, -3), feet(9, 0, 3))).toBe(true);
    const { status, points } = finder.findPath(feet(9, 0, 0), feet(9, 3, 0));
    expect([status, points.at(-1)]).toEqual(["found", feet(9, 3, 0)]);
    expect(points).toContainEqual(feet(2, 1, 0));
  });

  test("it wades unless water is forbidden, and takes a road that is cheap for it", () => {
    const voxels = plain();
    voxels.set(4, -1, 0, Underwater);
    const ends = [feet(0, 0, 0), feet(8, 0, 0)];
    expect(statusIn(voxels, {}, ...ends)).toBe("found");
    expect(statusIn(voxels, { costs: { [Underwater]: Infinity } }, ...ends)).toBe("unreachable");
    voxels.fill(cells(0, -1, 1, 9, 0, 2), Road);
    const path = new VoxelPathfinder(voxels, { costs: { [Road]: 0.1 } }).findPath(...ends);
    expect(path).toMatchObject({ direct: false, cost: expect.closeTo(1.8 + 0.1 * Math.SQRT2 - 0.1, 12) });
  });

  test("a curve leaves a roof wholly before it turns back below it", () => {
    const voxels = plain();
    voxels.fill(cells(0, 2, -4, 3, 3, 16), Road);
    const finder = new VoxelPathfinder(voxels, { maxDrop: 3 });
    const { points } = finder.smooth(finder.findPath(feet(2, 3, 0), feet(2, 0, 0)));
    expect(Math.max(...points.map(({ x }) => x))).toBeGreaterThanOrEqual(3.5);
  });

  test("a line within one cell costs what that cell does now", () => {
    const voxels = plain();
    const finder = new VoxelPathfinder(voxels, { costs: { [Road]: 3 } });
    const cost = () => finder.smooth({ points: [feet(0, 0, 0), feet(0.25, 0, 0)] }).cost;
    expect(cost()).toBe(0.25);
    voxels.set(0, -1, 0, Road);
    expect(cost()).toBe(0.75);
  });

  test("feet may be on a slab, a little sunk or in a low jump, but not buried or high in the air", () => {
    const slab = 9;
    const voxels = plain({ voxelSize: 0.1 });
    voxels.define(slab, { shape: { min: { x: 0, y: 0, z: 0 }, max: { x: 1, y: 0.5, z: 1 } } });
    voxels.set(2, 0, 0, slab);
    const finder = new VoxelPathfinder(voxels);
    const startAt = (x, y) => finder.findPath({ x, y, z: 0.05 }, { x: 0.85, y: 0, z: 0.05 });
    expect(startAt(0.25, 0.05)).toMatchObject({ status: "found", points: { 0: { y: 0.05 } } });
    for (const y of [-1e-7, 0.15]) expect(startAt(0.05, y)).toMatchObject({ status: "found", points: { 0: { y: 0 } } });
    for (const y of [-0.05, 0.5]) expect(startAt(0.05, y)).toMatchObject({ status: "unreachable", cost: 0 });
  });
});

describe("flying and swimming", () => {
  test("a swimmer stays in water, where a flyer goes straight", () => {
    const voxels = new VoxelStore({ kinds: terrainKinds });
    voxels.fill(cells(0, 0, 0, 5, 3, 1), Underwater);
    voxels.fill(cells(2, 1, 0, 3, 3, 1), Air);
    const find = (mode) => new VoxelPathfinder(voxels, { mode, height: 1 }).findPath(centre(0, 2, 0), centre(4, 2, 0));
    expect(find("fly")).toMatchObject({ cost: 4, direct: true });
    expect(find("swim").cost).toBeCloseTo(4 + 2 * Math.SQRT2, 12);
    expect(new VoxelPathfinder(voxels, { mode: "swim" }).findPath(centre(0, 1, 0), centre(4, 1, 0)).status).toBe(
      "unreachable",
    );
  });

  test("in endless air a sealed room is known, and a line ends at its limit", () => {
    const voxels = new VoxelStore();
    voxels.fill(cells(10, 0, 0, 13, 3, 3), 1);
    voxels.set(11, 1, 1, Air);
    const finder = new VoxelPathfinder(voxels, { mode: "fly", height: 1 });
    const { status, points } = finder.findPath(centre(0, 1, 1), centre(11, 1, 1));
    expect([status, points.at(-1)]).toEqual(["unreachable", centre(9, 1, 1)]);
    expect(finder.canGoStraight(centre(0, 9, 0), centre(-1e9, 9, 0))).toBe(false);
    expect(finder.findPath(centre(0, 9, 0), centre(2 ** 30, 9, 0)).status).toBe("unreachable");
  });
});

describe("a streamed world", () => {
  /** A corridor through rock along y = 1 and 2, z = 1, from x = 1 on. */
  function corridor({ from }, values) {
    values.fill(Wall);
    if (from.y !== 0 || from.z !== 0) return;
    for (const y of [1, 2]) values.fill(Air, (from.x === 0 ? 1 : 0) + 16 * (y + 16), 16 * (y + 17));
  }
  const along = (x) => feet(x, 1, 1);

  test("failures are told apart and carry a partial path", async () => {
    const voxels = new VoxelStore({ generate: corridor });
    await voxels.load(cells(0, 0, 0, 16, 16, 16));
    const finder = new VoxelPathfinder(voxels);
    const outcome = (from, to, options?) => {
      const { status, points, cost } = finder.findPath(along(from), along(to), options);
      return [status, points.at(-1).x - 0.5, cost];
    };
    expect(outcome(1, 40)).toEqual(["unloaded", 15, 14]);
    expect(outcome(1, 40, { prune: true })).toEqual(["unloaded", 15, 14]);
    expect(outcome(40, 1)).toEqual(["unloaded", 40, 0]);
    expect(outcome(1, 40, { maxNodes: 3 })).toEqual(["budget", 4, 3]);
    expect(outcome(1, 12, { maxNodes: 3, ...SEARCH })).toEqual(["budget", 4, 3]);
    expect(outcome(5, 5)).toEqual(["found", 5, 0]);
    expect(finder.canGoStraight(along(1), along(40))).toBe(false);
    voxels.set(9, 2, 1, Wall);
    expect(outcome(1, 12)).toEqual(["unreachable", 8, 7]);
    expect(outcome(1, 40)).toEqual(["unreachable", 8, 7]);
    expect(outcome(12, 1)).toEqual(["unreachable", 10, 2]);
  });

  test.each(["walk", "fly"])("%s follows chunks as they arrive and leave, and loads none itself", async (mode) => {
    const voxels = new VoxelStore({ generate: corridor });
    const finder = new VoxelPathfinder(voxels, { mode });
    const status = () => finder.findPath(along(1), along(40)).status;
    const middle = cells(16, 0, 0, 32, 16, 16);
    await voxels.load(cells(0, 0, 0, 48, 16, 16));
    expect(status()).toBe("found");
    await voxels.unload(middle);
    expect(status()).toBe("unloaded");
    expect(voxels.stats).toMatchObject({ chunks: 2, loading: 0 });
    await voxels.load(middle);
    expect(status()).toBe("found");
  });

  test("under a roaming anchor, a pathfinder agrees with one that has no history", async () => {
    const heightAt = (x, z) => Math.floor(2 * Math.sin(x / 3) + 2 * Math.sin(z / 4));
    const generate = ({ from }, values) => {
      for (let i = 0; i < 64; i++)
        values[i] = +(from.y + ((i >> 2) & 3) < heightAt(from.x + (i & 3), from.z + (i >> 4)));
    };
    const voxels = new VoxelStore({ chunkSize: 4, generate, maxChunks: 120 });
    const anchor = voxels.anchor(centre(0, 0, 0), { x: 2, y: 1, z: 2 });
    const finder = new VoxelPathfinder(voxels);
    const random = new Random(1);
    const statuses = new Set();
    for (let x = 0; x < 120; x += 3) {
      anchor.moveTo(centre(x, 0, 0));
      await voxels.settle();
      for (let i = 0; i < 5; i++) {
        const ends = [0, 1]
          .map(() => [x + random.int(-12, 12), random.int(-9, 9)])
          .map(([x, z]) => feet(x, heightAt(x, z), z));
        const path = finder.findPath(...ends, SEARCH);
        const fresh = new VoxelPathfinder(voxels);
        expect(path).toEqual(fresh.findPath(...ends, SEARCH));
        fresh.dispose();
        statuses.add(path.status);
      }
    }
    expect([...statuses]).toEqual(expect.arrayContaining(["found", "unloaded"]));
    expect(voxels.stats.evictions).toBeGreaterThan(100);
  });
});

describe("bad input", () => {
  const create = (options) => () => new VoxelPathfinder(plain(), options);

  test.each([
    [/voxels must be a VoxelStore/, () => new VoxelPathfinder(new TileGrid())],
    [/options must be/, create(null)],
    [/options.mode must be one of/, create({ mode: "run" })],
    [/options.width/, create({ width: 0 })],
    [/options.height/, create({ height: 0.5 })],
    [/options.stepUp/, create({ stepUp: -1 })],
    [/options.maxDrop/, create({ maxDrop: Infinity })],
    [/options.costs\[3\]/, create({ costs: { 3: 0 } })],
    [/options.costs\[3\]/, create({ costs: { 3: NaN } })],
    [/options.costs must be a plain object/, create({ costs: new Map([[3, 2]]) })],
    [/key of options.costs/, create({ costs: { road: 1 } })],
    [/options.area holds no cells/, create({ area: cells(0, 0, 0, 4, 0, 4) })],
    [/to.z is missing/, () => create({})().findPath(feet(0, 0, 0), { x: 1, y: 0 })],
  ])("%s", (message, act) => {
    expect(act).toThrow(message);
  });
});
