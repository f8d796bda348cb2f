import { FlowField, Mover, PathFollower, VoxelPathfinder, VoxelStore } from "partitia";
import { describe, expect, test } from "vitest";
import { cells, centre, feet } from "./paths.js";
import { BEAM, CARPET, HIGH_SLAB, PLATFORM, POST, ROCK, SLAB, SLOPE, STAIRS, shapeKinds } from "./voxel-worlds.js";

/** Ground whose top is y = 0, with these voxels: x, y, z and value. */
function yard(...things: number[][]) {
  const voxels = new VoxelStore({ kinds: { ...shapeKinds, 2: { cost: 0.25 }, 3: { cost: 4 } } });
  voxels.fill(cells(0, -1, 0, 8, 0, 8), 1);
  for (const [x, y, z, value] of things) voxels.set(x, y, z, value);
  return voxels;
}
const boxOf = (half: number, height = 0.99) => ({
  min: { x: -half, y: 0, z: -half },
  max: { x: half, y: height, z: half },
});

describe("a walker sets out from", () => {
  const floorOf = (voxels, x, y, z, options = {}) =>
    new VoxelPathfinder(voxels, options).findPath({ x, y, z }, feet(0, 0, 0)).points[0];

  test("the stairs that it is on, and not a floor beside them that is as high as its feet", () => {
    expect(floorOf(yard([3, 0, 3, STAIRS], [3, 0, 4, SLAB]), 3.2, 0.5, 3.51)).toEqual(feet(3, 1, 3));
  });

  test("the stairs that it has begun to climb, though it could not come down them", () => {
    const voxels = yard([3, 0, 3, STAIRS], [2, 0, 4, SLAB]);
    expect(floorOf(voxels, 2.8, 0.5, 3.51, { maxDrop: 0 })).toEqual(feet(3, 1, 3));
  });

  test("the low end of a slope that its middle is past", () => {
    expect(floorOf(yard([3, 1, 3, SLOPE]), 2.9, 1.25, 3.5, { maxDrop: 2 })).toEqual(feet(3, 2, 3));
  });

  test("the edge that a round foot hangs on, however thin", () => {
    expect(floorOf(yard([3, 0, 3, 1]), 2.8, 0.9, 3.5)).toEqual(feet(3, 1, 3));
    expect(floorOf(yard([3, 1, 3, CARPET]), 2.6, 0.95, 3.5, { maxDrop: 2 })).toEqual(feet(3, 1.125, 3));
  });

  test("the floor below, if it falls past an edge that does not lead there", () => {
    expect(floorOf(yard([3, 1, 3, 1]), 2.6, 1.8, 3.5)).toEqual(feet(2, 0, 3));
    expect(floorOf(yard([3, 0, 3, 1]), 2.51, 1, 3.5, { stepUp: 0, maxDrop: 0 })).toEqual(feet(2, 0, 3));
  });

  test("the voxel under a fence that it climbs, and not a post that it is all but clear of", () => {
    const voxels = yard([3, 0, 4, 1], [3, 1, 4, BEAM], [4, 0, 4, POST]);
    expect(floorOf(voxels, 3.51, 1, 3.75)).toEqual(feet(3, 1.7, 4));
  });

  test("the post at whose foot it is, and not the ground of a column that it hardly reaches", () => {
    const voxels = yard([3, 0, 3, POST], [3, 0, 4, ROCK]);
    expect(floorOf(voxels, 3.503, 0, 3.92)).toEqual(feet(3, 1, 3));
  });
});

describe("no way leads", () => {
  test("off the middle of anything round, which a narrow body would slide off", () => {
    const finder = new VoxelPathfinder(yard([3, 0, 3, ROCK]));
    expect(finder.canGoStraight(feet(0, 0, 3), feet(6, 0, 3))).toBe(true);
    expect(finder.canGoStraight(feet(0, 0, 2), feet(6, 0, 3))).toBe(false);
  });

  test("up stairs from which a step would end on a platform", () => {
    const voxels = yard([3, 0, 3, STAIRS], [3, 1, 3, PLATFORM]);
    const outcomes = [0.5, 1.5].map((stepUp) => {
      const mover = new Mover(voxels, { shape: boxOf(0.3, 1.99), position: feet(2, 0, 3), stepHeight: stepUp });
      for (let tick = 0; tick < 10; tick++) mover.move({ x: 0.1, y: -0.4, z: 0 });
      const { points } = new VoxelPathfinder(voxels, { stepUp }).findPath(feet(2, 0, 3), feet(3, 1, 3));
      return { height: mover.position.y, isOffered: points.length === 2 && points[1].y === 1 };
    });
    expect(outcomes).toEqual([
      { height: 1, isOffered: true },
      { height: 2, isOffered: false },
    ]);
  });

  test("from a platform into a gap, out of which a narrow body may slide under it", () => {
    const leads = (value) =>
      new VoxelPathfinder(yard([2, 0, 3, PLATFORM], [3, 0, 3, value])).canGoStraight(feet(2, 1, 3), feet(3, 0.5, 3));
    expect([SLAB, ROCK].map(leads)).toEqual([true, false]);
  });

  test("over a corner that hangs above the ground, which a follower would go through", () => {
    const rides = (value) => new VoxelPathfinder(yard([1, 0, 3, value])).canGoStraight(feet(0, 0, 3), feet(1, 0, 4));
    expect([SLAB, HIGH_SLAB].map(rides)).toEqual([true, false]);
  });

  test("from an exact start over a corner, from whose top the cheapest way is back", () => {
    const voxels = yard([4, 0, 2, 1], [3, -1, 2, 2], [3, -1, 3, 2], [4, -1, 3, 3], [3, 0, 4, 1], [4, 0, 4, 1]);
    const finder = new VoxelPathfinder(voxels);
    const { points } = finder.findPath({ x: 3.5, y: 0, z: 3.1 }, feet(4, 0, 3), { exactStart: true });
    expect(points.slice(1)).toEqual([feet(3, 0, 3), feet(4, 0, 3)]);
  });
});

test("a straight way along a diagonal stays open from every point of it", () => {
  const finder = new VoxelPathfinder(yard([3, 0, 2, 1], [3, 0, 6, 1]), { stepUp: 0 });
  for (let along = 0.01; along < 1; along += 0.01) {
    const path = finder.findPath({ x: 0.5 + along, y: 0, z: 1.5 + along }, feet(6, 0, 7), { exactStart: true });
    expect(path.points).toHaveLength(2);
  }
});

test("a flyer on a line that grazes a corner is not sent back to the middle of its cell", () => {
  const voxels = new VoxelStore();
  voxels.set(1, 0, 5, 1);
  const finder = new VoxelPathfinder(voxels, { mode: "fly", height: 1 });
  for (let share = 0.001; share < 0.08; share += 0.001) {
    const from = { x: 0.5 + 3 * share, y: 0.5, z: 0.5 + 6 * share };
    const { points, cost } = finder.findPath(from, centre(3, 0, 6), { exactStart: true });
    expect([points.length, cost]).toEqual([2, expect.closeTo((1 - share) * Math.hypot(3, 6), 9)]);
  }
});

describe("a field keeps a Mover off", () => {
  /** Every height at which it stands on the way, from each of some places along a stride. */
  function heightsOn(voxels, options, from, to) {
    const field = new FlowField(new VoxelPathfinder(voxels, options), [to], { maxCost: 20 });
    const heights = new Set();
    for (let lead = 0; lead < 0.05; lead += 0.01) {
      const mover = new Mover(voxels, { shape: boxOf(0.42), position: { ...from, x: from.x + lead }, stepHeight: 1 });
      for (let tick = 0, way = field.directionAt(from); way && tick < 200; tick++) {
        mover.move({ x: 0.05 * way.x, y: -0.4, z: 0.05 * way.z });
        heights.add(mover.position.y);
        way = field.directionAt(mover.position);
      }
      expect(field.costAt(mover.position)).toBe(0);
    }
    return [...heights];
  }

  test("a low corner that it passes before a diagonal step up", () => {
    const voxels = yard([2, 0, 4, CARPET], [4, 0, 4, SLAB]);
    expect(heightsOn(voxels, { maxDrop: 0 }, feet(1, 0, 3), feet(4, 0.5, 4))).toEqual([0, 0.5]);
  });

  test("the corner that it turns round", () => {
    const voxels = yard([2, 0, 4, 1], [1, 0, 4, 1], [2, 0, 5, 1]);
    expect(heightsOn(voxels, { maxDrop: 0 }, feet(1, 0, 3), feet(3, 0, 5))).toEqual([0]);
  });
});

describe("a follower", () => {
  test.each([
    ["down from a one-way platform", [3, 1, 3, PLATFORM], feet(3, 2, 3), feet(4, 0.5, 3), { stepUp: 0, maxDrop: 2 }],
    ["down from a thin floor", [3, 2, 3, CARPET], feet(3, 2.125, 3), feet(4, 0.5, 3), { stepUp: 0, maxDrop: 2 }],
    ["up to a thin floor", [3, 2, 3, CARPET], feet(4, 0.5, 3), feet(3, 2.125, 3), { stepUp: 2, maxDrop: 0 }],
  ])("without ground that asks at every tick gets %s", (_, floor, from, to, options) => {
    const finder = new VoxelPathfinder(yard(floor, [4, 0, 3, SLAB]), options);
    const follower = new PathFollower({ speed: 4 });
    follower.follow(finder.findPath(from, to));
    for (let tick = 0; tick < 100 && !follower.arrived; tick++) {
      follower.follow(finder.findPath(follower.position, to, { exactStart: true }));
      follower.advance(1 / 30);
    }
    expect(follower.position).toMatchObject(to);
  });

  test("that is wide goes over the corner that its line rides over, and not through it", () => {
    const voxels = yard([1, 0, 3, 1]);
    const path = new VoxelPathfinder(voxels, { width: 2 }).findPath(feet(0, 0, 5), feet(3, 0, 1));
    const follower = new PathFollower({ speed: 1, ground: voxels });
    for (follower.follow(path); !follower.arrived; follower.advance(0.07)) {
      expect(voxels.overlapPoint({ ...follower.position, y: follower.position.y + 1e-6 })).toHaveLength(0);
    }
  });
});
