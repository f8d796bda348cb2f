import { runInNewContext } from "node:vm";
import {
  BodyGrid,
  BspTree,
  frustumFromMatrix,
  Loop,
  Mover,
  PathFollower,
  SegmentStream,
  TileGrid,
  TilePathfinder,
  VoxelPathfinder,
  VoxelStore,
  WrapBounds,
} from "partitia";
import { describe, expect, test } from "vitest";

const origin = { x: 0, y: 0, z: 0 };
const area = { from: origin, to: { x: 8, y: 8, z: 8 } };
const shape = { center: origin, radius: 1 };
const triangle = [0, 0, 0, 1, 0, 0, 0, 1, 0];
const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const tileFinder = (options) => new TilePathfinder(new TileGrid(), { area, ...options });
const voxelFinder = (options) => new VoxelPathfinder(new VoxelStore(), options);
const mover = (options) => new Mover(new VoxelStore(), { shape, ...options });
const stream = (options) => new SegmentStream({ dimensions: 2, track: [0], segmentLength: 1, ...options });

/** Each call, and the names of its options. A flag ends in a question mark. */
const CALLS = {
  BodyGrid: [(options) => new BodyGrid({ dimensions: 2, ...options }), "dimensions cellSize"],
  TileGrid: [(options) => new TileGrid(options), "tileSize origin kinds"],
  VoxelStore: [(options) => new VoxelStore(options), "voxelSize chunkSize kinds generate storage maxBytes maxChunks"],
  WrapBounds: [(options) => WrapBounds.centered({ x: 1, y: 1 }, options), "axes mode"],
  SegmentStream: [
    stream,
    "dimensions track segmentLength loop? axis frame initial increment ahead behind maxLive load unload geometry",
  ],
  Mover: [mover, "shape position up maxSlope stepHeight snapDistance skin carry mask filter unloaded"],
  teleport: [(options) => mover().teleport(origin, options), "keepGround?"],
  Loop: [(options) => new Loop(options), "step maxSteps"],
  TilePathfinder: [tileFinder, "area diagonal? size mask wrap"],
  VoxelPathfinder: [voxelFinder, "mode area width height stepUp maxDrop mask costs"],
  findPath: [(options) => tileFinder().findPath(origin, origin, options), "lineFirst? prune? maxNodes"],
  PathFollower: [(options) => new PathFollower({ speed: 1, ...options }), "speed ground gravity"],
  fromBytes: [(options) => BspTree.fromBytes(new BspTree({ positions: triangle }).toBytes(), options), "verify?"],
  frustumFromMatrix: [(options) => frustumFromMatrix(identity, options), "depth"],
};

describe.each(Object.entries(CALLS))("%s", (_, [call, names]) => {
  test.each(names.split(" "))("refuses a bad %s by name", (marked) => {
    const name = marked.replace("?", "");
    expect(() => call({})).not.toThrow();
    expect(() => call({ [name]: null })).toThrow(`options.${name} `);
    if (marked === name) return;
    for (const value of [1, "no"]) expect(() => call({ [name]: value })).toThrow(TypeError);
  });
});

test("a Map is not taken for an empty table", () => {
  for (const table of [new Map([[1, { cost: 2 }]]), runInNewContext("new Map([[1, 2]])")]) {
    expect(() => new TileGrid({ kinds: table })).toThrow("options.kinds must be a plain object");
    expect(() => new VoxelStore({ kinds: table })).toThrow("options.kinds must be a plain object");
    expect(() => voxelFinder({ costs: table })).toThrow("options.costs must be a plain object");
  }
});

test("an error names the caller's argument, not that of a routine within", () => {
  const far = { x: 2 ** 40, y: 0, z: 0 };
  for (const makeFinder of [tileFinder, voxelFinder]) {
    expect(() => makeFinder({ area: { from: area.to, to: area.from } })).toThrow(/^options\.area is inverted/);
    expect(() => makeFinder({ area: { ...area, to: { ...origin, x: 0.5 } } })).toThrow(/^options\.area\.to\.x /);
    expect(() => makeFinder().findPath(far, origin)).toThrow(/^from must lie/);
    expect(() => makeFinder().canGoStraight(origin, far)).toThrow(/^to must lie/);
  }
  expect(() => new VoxelStore().cellAt(far)).toThrow(/^point must lie/);
  const bounds = WrapBounds.centered({ x: 1, y: 1 });
  expect(() => bounds.delta(origin, origin, null)).toThrow(/^out must be/);
  expect(() => bounds.lerp(origin, origin, 0, null)).toThrow(/^out must be/);
});

test("a mover's mask cannot be set from its own filter", () => {
  const world = new VoxelStore();
  world.set(2, 0, 0, 1);
  function filter() {
    walker.mask = 2;
    return true;
  }
  const walker = new Mover(world, { shape, mask: 1, filter });
  expect(() => walker.move({ x: 3, y: 0, z: 0 })).toThrow("from its own filter");
  expect(walker.mask).toBe(1);
});

test("a Float32Array from another realm is stored in single precision", () => {
  const bytesOf = (positions) => new BspTree({ positions }).toBytes();
  expect(bytesOf(runInNewContext(`new Float32Array([${triangle}])`))).toEqual(bytesOf(new Float32Array(triangle)));
});
