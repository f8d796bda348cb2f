import { FlowField, Terrain, terrainKinds, VoxelPathfinder, VoxelStore } from "partitia";
import { describe, expect, test } from "vitest";
import { cells, centre, feet } from "./paths.js";
import { SLAB, shapeKinds } from "./voxel-worlds.js";

const { Air, Ground, Road, Wall, Underwater } = Terrain;
const SEARCH = { lineFirst: false };

/** Level ground whose surface is y = 0, with more places than a search's default budget. */
function plain() {
  const voxels = new VoxelStore({ kinds: terrainKinds });
  voxels.fill(cells(-160, -1, -160, 160, 0, 160), Ground);
  return voxels;
}

/** The same, without end, around the origin. */
async function streamedPlain() {
  const voxels = new VoxelStore({ generate: ({ from }, values) => void values.fill(from.y < 0 ? Ground : Air) });
  await voxels.load(cells(-32, -16, -32, 32, 16, 32));
  return voxels;
}

function wallIn(voxels, x, z, reach) {
  voxels.fill(cells(x - reach, 0, z - reach, x + reach + 1, 4, z + reach + 1), Wall);
  voxels.fill(cells(x - reach + 1, 0, z - reach + 1, x + reach, 4, z + reach), Air);
}

/** The path of a search in slices of ten nodes, and about how many nodes it took. */
function inSlices(search) {
  for (let nodes = 10; ; nodes += 10) {
    const path = search.step(10);
    if (path) return { path, nodes };
  }
}

describe("a goal out of reach is known without visiting the world", () => {
  test.each([
    ["on a pillar", (voxels) => voxels.fill(cells(20, 0, 0, 21, 4, 1), Wall), feet(20, 4, 0), 19],
    ["walled in", (voxels) => wallIn(voxels, 20, 0, 4), feet(20, 0, 0), 15],
    ["in a wall", (voxels) => voxels.fill(cells(19, 0, -5, 22, 3, 5), Wall), { x: 19.1, y: 0.5, z: 0.5 }, 18],
    ["high in the air", () => {}, feet(20, 12, 0), 20],
  ])("%s", async (_, build, goal, endX) => {
    for (const voxels of [plain(), await streamedPlain()]) {
      build(voxels);
      // It could come down from there.
      const finder = new VoxelPathfinder(voxels, { maxDrop: 4 });
      const { path, nodes } = inSlices(finder.begin(feet(0, 0, 0), goal));
      expect(path).toEqual({
        status: "unreachable",
        points: [feet(0, 0, 0), feet(endX, 0, 0)],
        cost: endX,
        direct: false,
      });
      expect(nodes).toBeLessThan(3000);
      expect(finder.findPath(feet(0, 0, 0), goal)).toEqual(path);
    }
  });

  test("of places that are equally near, it goes to the cheaper", () => {
    const voxels = plain();
    wallIn(voxels, 6, 6, 1);
    const { points, cost } = new VoxelPathfinder(voxels).findPath(feet(4, 0, 7), feet(6, 0, 6));
    expect([points.at(-1), cost]).toEqual([feet(4, 0, 6), 1]);
  });

  test("an island that is larger than the default budget is surveyed once, and again only around edits", () => {
    const voxels = plain();
    voxels.fill(cells(165, -1, -130, 425, 0, 130), Ground);
    const finder = new VoxelPathfinder(voxels);
    const ask = () => inSlices(finder.begin(feet(150, 0, 0), feet(170, 0, 0)));
    const first = ask();
    expect(first.path).toMatchObject({ status: "unreachable", points: [feet(150, 0, 0), feet(159, 0, 0)] });
    expect(first.nodes).toBeLessThan(10_000);
    voxels.set(171, 0, 0, Wall);
    voxels.set(164, -1, 100, Ground);
    expect(ask()).toMatchObject({
      path: { status: "unreachable" },
      nodes: expect.toSatisfy((nodes) => nodes < 0.6 * first.nodes),
    });
    voxels.fill(cells(160, -1, 100, 164, 0, 101), Ground);
    expect(ask().path.status).toBe("found");
  });

  test("a yard that holds the start is known too", () => {
    const voxels = plain();
    wallIn(voxels, 0, 0, 30);
    const finder = new VoxelPathfinder(voxels);
    const ends = [feet(25, 0, 0), feet(33, 0, 0)];
    const path = finder.findPath(...ends);
    voxels.set(0, 0, 0, Wall);
    expect(inSlices(finder.begin(...ends))).toEqual({ path, nodes: expect.toSatisfy((nodes) => nodes < 1500) });
    voxels.fill(cells(-30, 0, 0, -29, 4, 1), Air);
    expect([path.status, finder.findPath(...ends).status]).toEqual(["unreachable", "found"]);
  });

  test.each([
    ["walk", "unreachable"],
    ["fly", "budget"],
  ])("a goal further than the default budget could lead gets a small one, in mode %s", (mode, status) => {
    const voxels = plain();
    voxels.set(150, 0, 150, Wall);
    const { path, nodes } = inSlices(new VoxelPathfinder(voxels, { mode }).begin(feet(0, 0, 0), feet(9, 1e6, 0)));
    expect(path.status).toBe(status);
    expect(path.points.at(-1)).not.toEqual(path.points[0]);
    expect(nodes).toBeLessThan(25_000);
  });

  test("two sides that are far larger than the caller's budget are out of budget, even if they are known", () => {
    const voxels = plain();
    voxels.fill(cells(10, 0, -160, 11, 4, 160), Wall);
    const finder = new VoxelPathfinder(voxels);
    const statusWith = (maxNodes) => finder.findPath(feet(0, 0, 0), feet(20, 0, 0), { maxNodes }).status;
    expect([500, 5000, 500].map(statusWith)).toEqual(["budget", "unreachable", "budget"]);
  });

  test.each([
    ["a wall across the world", {}, cells(0, 0, -600, 1, 4, 600), feet(-1, 0, 0), cells(0, 0, 9, 1, 4, 10)],
    [
      "a cliff that leads only down",
      { maxDrop: 3 },
      cells(0, 0, -600, 600, 3, 600),
      feet(-1, 0, 0),
      cells(0, 1, 9, 1, 3, 10),
    ],
  ])("%s has more than 512 × 512 cells on each side", (_, options, barrier, end, gap) => {
    const voxels = new VoxelStore({ kinds: terrainKinds });
    voxels.fill(cells(-600, -1, -600, 600, 0, 600), Ground);
    voxels.fill(barrier, Wall);
    const finder = new VoxelPathfinder(voxels, options);
    const goal = feet(200, barrier.to.x > 1 ? 3 : 0, 0);
    const { path, nodes } = inSlices(finder.begin(feet(-20, 0, 0), goal));
    expect([path.status, path.points.at(-1), path.cost]).toEqual(["unreachable", end, 19]);
    expect(nodes).toBeLessThan(100_000);
    voxels.fill(gap, Air);
    voxels.fill({ from: { x: 1, y: 2, z: 9 }, to: { x: 2, y: 3, z: 10 } }, Air);
    expect(finder.findPath(feet(-20, 0, 0), goal).status).toBe("found");
  });

  test.each([
    ["a flyer outside a hall", "fly", centre(-9, 50, 50), centre(30, 50, 50), centre(-1, 50, 50)],
    ["a flyer inside it", "fly", centre(9, 50, 50), centre(-30, 50, 50), centre(1, 50, 50)],
    ["a swimmer in the lake beside it", "swim", centre(-9, 50, 50), centre(30, 50, 50), centre(-1, 50, 50)],
  ])("%s is a wall away from a million cells", (_, mode, start, goal, end) => {
    const voxels = new VoxelStore({ kinds: terrainKinds });
    const medium = mode === "fly" ? Air : Underwater;
    voxels.fill(cells(-100, 0, 0, 0, 100, 100), medium);
    voxels.fill(cells(0, 0, 0, 102, 102, 102), Wall);
    voxels.fill(cells(1, 1, 1, 101, 101, 101), medium);
    const finder = new VoxelPathfinder(voxels, { mode });
    const { path, nodes } = inSlices(finder.begin(start, goal));
    expect([path.status, path.points.at(-1), path.cost]).toEqual(["unreachable", end, 8]);
    expect(nodes).toBeLessThan(50_000);
    voxels.fill(cells(0, 55, 50, 1, 57, 51), medium);
    expect(finder.findPath(start, goal).status).toBe("found");
  });

  test("a start on a large island is cut off from a mainland that runs into unloaded space", async () => {
    const voxels = await streamedPlain();
    await voxels.load(cells(-320, -16, -160, 32, 16, 160));
    voxels.fill(cells(-300, 0, -150, 1, 4, 150), Wall);
    voxels.fill(cells(-299, 0, -149, 0, 4, 149), Air);
    const finder = new VoxelPathfinder(voxels);
    const ask = () => finder.findPath(feet(-9, 0, 0), feet(9, 0, 0));
    expect(ask()).toMatchObject({ status: "unreachable", cost: 8 });
    await voxels.unload(cells(-304, -16, 0, -288, 16, 16));
    expect(ask()).toMatchObject({ status: "unloaded", cost: 8 });
  });

  test("a yard that runs into unloaded space may have a gate there", async () => {
    const voxels = await streamedPlain();
    voxels.fill(cells(20, 0, -32, 21, 4, 32), Wall);
    const { status, points } = new VoxelPathfinder(voxels).findPath(feet(0, 0, 0), feet(25, 0, 0));
    expect([status, points.at(-1)]).toEqual(["unloaded", feet(19, 0, 0)]);
  });

  test("but a flyer finds one on the ground that rounding has put just below it", () => {
    const { status, points } = new VoxelPathfinder(plain(), { mode: "fly" }).findPath(
      centre(0, 5, 0),
      feet(9, -1e-15, 0),
    );
    expect([status, points.at(-1)]).toEqual(["found", centre(9, 0, 0)]);
  });

  test("a flyer goes up to a wall that holds its goal", () => {
    const voxels = new VoxelStore();
    voxels.fill(cells(10, -9, -9, 19, 9, 9), Wall);
    const { path, nodes } = inSlices(
      new VoxelPathfinder(voxels, { mode: "fly" }).begin(centre(0, 0, 0), centre(11, 0, 0)),
    );
    expect([path.status, path.points.at(-1)]).toEqual(["unreachable", centre(9, 0, 0)]);
    expect(nodes).toBeLessThan(1000);
  });
});

describe("a search in slices", () => {
  const ends = [feet(0, 0, 0), feet(20, 0, 0)];

  test("starts over only for an edit, load or eviction where it has looked", async () => {
    const run = async (disturb) => {
      const voxels = await streamedPlain();
      voxels.fill(cells(10, 0, -6, 11, 4, 6), Wall);
      const search = new VoxelPathfinder(voxels).begin(...ends);
      for (let slices = 1; ; slices++) {
        const path = search.step(10);
        if (path) return { slices, cost: path.cost };
        if (slices === 5) await disturb(voxels);
      }
    };
    const calm = await run(() => {});
    expect(await run((voxels) => voxels.set(-20, 0, -20, Wall))).toEqual(calm);
    expect(await run((voxels) => voxels.unload(cells(-32, -16, -32, -16, 16, -16)))).toEqual(calm);
    expect(await run((voxels) => voxels.load(cells(32, -16, 0, 48, 16, 16)))).toEqual(calm);
    expect((await run((voxels) => voxels.set(2, -1, 1, Road))).slices).toBe(calm.slices + 5);
    expect((await run((voxels) => voxels.fill(cells(10, 0, 0, 11, 4, 1), Air))).cost).toBe(20);
  });

  test("sees a gate shut behind the goal after it has found that there was a way", () => {
    const voxels = plain();
    wallIn(voxels, 60, 0, 50);
    voxels.fill(cells(110, 0, 0, 111, 4, 1), Air);
    const search = new VoxelPathfinder(voxels).begin(...ends, { maxNodes: 3000 });
    expect(search.step(2500)).toBeUndefined();
    voxels.set(25, 0, 40, Wall);
    expect(search.step(1)).toBeUndefined();
    voxels.fill(cells(110, 0, 0, 111, 4, 1), Wall);
    expect(search.step(Infinity).status).toBe("unreachable");
  });

  test("takes a line that an edit has cleared ahead of it", () => {
    const voxels = plain();
    voxels.fill(cells(15, 0, -6, 16, 4, 6), Wall);
    const search = new VoxelPathfinder(voxels).begin(ends[0], feet(20, 0, 3));
    search.step(2);
    voxels.fill(cells(15, 0, -6, 16, 4, 6), Air);
    expect(search.step(2).direct).toBe(true);
  });

  test("is not slowed by a cheap kind that is nowhere near, and takes it where it is", () => {
    const voxels = plain();
    voxels.set(150, -1, 150, Road);
    const finder = new VoxelPathfinder(voxels, { costs: { [Road]: 0.1 } });
    expect(inSlices(finder.begin(...ends, SEARCH)).nodes).toBeLessThan(50);
    expect(finder.findPath(...ends).direct).toBe(true);
    voxels.fill(cells(0, -1, 4, 21, 0, 5), Road);
    expect(finder.findPath(...ends).cost).toBeLessThan(10);
  });
});

test("a shaped kind changes no search until one is placed, nor once the last has gone", () => {
  const worlds = [plain(), plain()];
  worlds[1].define(SLAB, shapeKinds[SLAB]);
  const [even, shaped] = worlds.map((voxels) => {
    for (let x = 1; x <= 20; x++) voxels.fill(cells(x, 0, -20, 21, x, 20), Ground);
    const finder = new VoxelPathfinder(voxels);
    return () => inSlices(finder.begin(feet(0, 0, 0), feet(20, 20, 0), SEARCH));
  });
  expect(shaped()).toEqual(even());
  worlds[1].set(-100, 0, 0, SLAB);
  expect(shaped().path.cost).toBeCloseTo(even().path.cost, 9);
  worlds[1].fill(cells(20, 19, 0, 21, 20, 1), SLAB);
  worlds[1].set(-100, 0, 0, Air);
  expect(shaped().path.points.at(-1)).toEqual(feet(20, 19.5, 0));
  worlds[1].set(20, 19, 0, Ground);
  expect(shaped()).toEqual(even());
});

describe("a field", () => {
  test("leads down a cliff and not up it", () => {
    const voxels = plain();
    voxels.fill(cells(5, 0, -2, 8, 3, 2), Wall);
    const finder = new VoxelPathfinder(voxels, { maxDrop: 3 });
    const [low, high] = [feet(4, 0, 0), feet(5, 3, 0)];
    expect(new FlowField(finder, [low], { maxCost: 9 }).costAt(high)).toBe(Math.sqrt(10));
    expect(new FlowField(finder, [high], { maxCost: 9 }).directionAt(low)).toBeNull();
  });

  test("follows chunks as they leave and arrive, and stays whole through edits beyond it", async () => {
    const voxels = await streamedPlain();
    const field = new FlowField(new VoxelPathfinder(voxels), [feet(-3, 0, 0)], { maxCost: 24 });
    const strip = cells(0, -16, -32, 16, 16, 32);
    expect([field.costAt(feet(20, 0, 0)), field.advance(Infinity)]).toEqual([23, true]);
    voxels.set(30, 0, 30, Wall);
    expect(field.advance(1)).toBe(true);
    voxels.set(30, 0, 30, Air);
    await voxels.unload(strip);
    expect([field.costAt(feet(20, 0, 0)), field.costAt(feet(-1, 0, 0))]).toEqual([Infinity, 2]);
    await voxels.load(strip);
    expect(field.directionAt(feet(20, 0, 0))).toEqual({ x: -1, y: 0, z: 0 });
  });

  test("is mended around an edit at its rim, and not spread again", () => {
    const voxels = plain();
    const field = new FlowField(new VoxelPathfinder(voxels), [feet(0, 0, 0)], { maxCost: 40 });
    field.advance(Infinity);
    voxels.fill(cells(36, 0, 0, 37, 3, 1), Wall);
    expect([field.advance(100), field.costAt(feet(37, 0, 0))]).toEqual([true, expect.closeTo(37 + Math.SQRT2, 9)]);
  });
});
