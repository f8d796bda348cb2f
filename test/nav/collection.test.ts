import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { TileGrid, TilePathfinder, VoxelPathfinder, VoxelStore } from "partitia";
import { describe, expect, test } from "vitest";

setFlagsFromString("--expose-gc");
const gc = runInNewContext("gc");

const at = (x, y, z = 0) => ({ x, y, z });
const area = { from: at(0, 0), to: at(512, 512, 1) };

/** Caches are typed arrays, which a second collection has surely swept. */
function bufferBytes() {
  gc();
  gc();
  return process.memoryUsage().arrayBuffers;
}

describe.each([
  ["tiles", () => new TileGrid(), (tiles) => new TilePathfinder(tiles, { area })],
  ["voxels", () => new VoxelStore(), (voxels) => new VoxelPathfinder(voxels, { area, mode: "fly", height: 1 })],
])("over %s", (_, createWorld, createFinder) => {
  const put = (world, x, y, value) => world.fill({ from: at(x, y), to: at(x + 1, y + 1, 1) }, value);
  const pathOf = (finder) => finder.findPath(at(0, 0), at(40, 0), { lineFirst: false });

  test("the world holds nothing of pathfinders that were dropped", () => {
    const world = createWorld();
    const before = bufferBytes();
    const finders = Array.from({ length: 20 }, () => createFinder(world));
    finders.forEach(pathOf);
    const inUse = bufferBytes() - before;
    finders.length = 0;
    expect(bufferBytes() - before).toBeLessThan(inUse / 4);
    // Keeps the world alive until here.
    put(world, 0, 0, 1);
  });

  test.each([0, 1023, 1024, 4095, 4096])("one that is kept sees an edit behind a collection and %i others", (count) => {
    const world = createWorld();
    const finder = createFinder(world);
    expect(pathOf(finder).cost).toBe(40);
    if (count === 0) gc();
    put(world, 20, 0, 1);
    for (let i = 0; i < count; i++) put(world, 600, 600, 1 + (i % 2));
    expect(pathOf(finder).cost).toBeCloseTo(38 + 2 * Math.SQRT2);
    put(world, 20, 0, 0);
    expect(pathOf(finder).cost).toBe(40);
  });
});

test("a pathfinder misses no edit when one with a larger area joins it", () => {
  const tiles = new TileGrid();
  const small = new TilePathfinder(tiles, { area: { from: at(0, 0), to: at(9, 9) } });
  expect(small.canGoStraight(at(0, 0), at(8, 0))).toBe(true);
  tiles.set(4, 0, 1);
  const large = new TilePathfinder(tiles, { area });
  expect([small, large].map((finder) => finder.canGoStraight(at(0, 0), at(8, 0)))).toEqual([false, false]);
});
