import { Mover, PathFollower, VoxelPathfinder, VoxelStore } from "partitia";
import { describe, expect, test } from "vitest";
import { cells, centre, distance, feet } from "./paths.js";
import { BEAM, GATE, HIGH_SLAB, PLATFORM, POST, SLAB, SLOPE, STAIRS, shapeKinds } from "./voxel-worlds.js";

/** A lane along x whose floor is y = 0, with these values stacked from x = 3 on. */
function lane(...columns: number[][]) {
  const voxels = new VoxelStore({ kinds: shapeKinds });
  voxels.fill(cells(0, -1, 0, 10, 0, 1), 1);
  for (const [i, column] of columns.entries())
    for (const [y, value] of column.entries()) voxels.set(3 + i, y, 0, value);
  return voxels;
}
const pathIn = (voxels, options, to = feet(9, 0, 0)) =>
  new VoxelPathfinder(voxels, options).findPath(feet(0, 0, 0), to);
const passes = (voxels, options, to?) => pathIn(voxels, options, to).status === "found";

describe("shapes count by their true height", () => {
  test("a slab is no stool for a wall of two", () => {
    const voxels = lane([SLAB], [1, 1]);
    expect(pathIn(voxels, {}, feet(4, 2, 0))).toMatchObject({ status: "unreachable", points: { 2: feet(3, 0.5, 0) } });
    expect(passes(voxels, { stepUp: 1.5 }, feet(4, 2, 0))).toBe(true);
  });

  test("half a step climbs slabs, and stairs and slopes from the front only", () => {
    const climbs = (value, stepUp) => passes(lane([value], [1]), { stepUp }, feet(4, 1, 0));
    expect([SLAB, STAIRS, SLOPE].map((value) => climbs(value, 0.5))).toEqual([true, true, true]);
    expect([SLAB, STAIRS, SLOPE].map((value) => climbs(value, 0.125))).toEqual([false, false, true]);
    expect([1, STAIRS + 1, STAIRS + 2, POST].map((value) => climbs(value, 0.6))).toEqual([false, false, false, false]);
  });

  test("headroom runs from the true floor to the true ceiling", () => {
    const tunnel = lane([SLAB], [SLAB, 0, HIGH_SLAB], [SLAB]);
    expect([2, 2.1].map((height) => passes(tunnel, { height }))).toEqual([true, false]);
  });

  test("a beam bridges a gap along its length, and posts do not", () => {
    const bridged = (value) => {
      const voxels = lane();
      voxels.fill(cells(3, -1, 0, 6, 0, 1), value);
      return passes(voxels, {});
    };
    expect([BEAM, POST, PLATFORM, GATE].map(bridged)).toEqual([true, false, true, false]);
  });

  test("a one-way platform is walked through, and not climbed", () => {
    expect(pathIn(lane([PLATFORM]), {}).points).toEqual([feet(0, 0, 0), feet(9, 0, 0)]);
    expect(passes(lane([PLATFORM]), {}, feet(3, 1, 0))).toBe(false);
    expect(passes(lane([1], [PLATFORM]), {}, feet(4, 1, 0))).toBe(true);
  });
});

describe("an end counts wherever the agent could stand", () => {
  const bothWays = (finder, a, b) => [finder.findPath(a, b).status, finder.findPath(b, a).status];

  test.each([
    [10.15, 5.5],
    [5.5, -0.2],
    [-0.2, 10.2],
  ])("with its middle past a ledge, at %d, %d", (x, z) => {
    const voxels = new VoxelStore();
    voxels.fill(cells(0, -1, 0, 10, 0, 10), 1);
    const shape = { min: { x: -0.3, y: 0, z: -0.3 }, max: { x: 0.3, y: 1.8, z: 0.3 } };
    const mover = new Mover(voxels, { shape, position: { x, y: 0, z } });
    mover.move({ x: 0, y: -1, z: 0 });
    expect(mover.ground).not.toBeNull();
    expect(bothWays(new VoxelPathfinder(voxels), mover.position, feet(4, 0, 4))).toEqual(["found", "found"]);
  });

  test.each(["walk", "fly"])("against either wall with an even width, in mode %s", (mode) => {
    const voxels = new VoxelStore();
    voxels.fill(cells(0, -1, 0, 10, 4, 10), 1);
    voxels.fill(cells(1, 0, 1, 9, 4, 9), 0);
    const finder = new VoxelPathfinder(voxels, { mode, width: 2 });
    for (const x of [1.8, 2, 8, 8.2]) {
      expect(bothWays(finder, { x, y: 0.5, z: 10 - x }, centre(4, 0, 4))).toEqual(["found", "found"]);
    }
  });

  test("leaning on a fence, it is on its own side of it", () => {
    const finder = new VoxelPathfinder(lane([POST]), { stepUp: 0.5 });
    expect(bothWays(finder, { x: 3.075, y: 0, z: 0.5 }, feet(0, 0, 0))).toEqual(["found", "found"]);
    expect(finder.findPath({ x: 3.925, y: 0, z: 0.5 }, feet(0, 0, 0)).status).toBe("unreachable");
  });

  test("a follower that asks again as it falls off a roof goes on under it", () => {
    const voxels = lane([0, 0, 1], [0, 0, 1], [0, 0, 1]);
    const finder = new VoxelPathfinder(voxels, { maxDrop: 3 });
    const follower = new PathFollower({ speed: 4, ground: voxels });
    follower.follow(finder.findPath(feet(3, 3, 0), feet(4, 0, 0)));
    for (let tick = 0; tick < 200 && !follower.arrived; tick++) {
      follower.follow(finder.findPath(follower.position, feet(4, 0, 0), { exactStart: true }));
      follower.advance(1 / 60);
    }
    expect(distance(follower.position, feet(4, 0, 0))).toBeLessThan(1e-9);
  });
});
