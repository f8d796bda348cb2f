import {
  BodyGrid,
  BspTree,
  combine,
  SegmentStream,
  TileGrid,
  translate,
  VoxelStore,
  WrapBounds,
  wrapAround,
} from "partitia";
import { describe, expect, test } from "vitest";
import { add, axesOf, vec } from "../../support/brute/vector.js";
import { remember } from "../same.js";
import { SUBJECTS } from "../subjects/index.js";
import { createWorld, explained } from "../worlds.js";
import { badShapes, badVectors, expectRefusal, filledWith } from "./bad-inputs.js";

const BAD_NUMBERS = [1.5, Number.NaN, Infinity, "1", undefined];

/** Calls the named subject's methods with each `[naming, method, ...arguments]`. */
function expectAllRefused(name, callsFor) {
  const world = createWorld(
    SUBJECTS.find((subject) => subject.name === name),
    0,
  );
  const contents = () => {
    const everything = { min: vec(-4096, -4096, -4096), max: vec(4096, 4096, 4096) };
    const { size, distance } = world.index;
    const found = [1, 2, -1].map((mask) => [...world.index.overlap(everything, { mask }).sort()].map(({ id }) => id));
    return JSON.stringify({ size, distance, found });
  };
  const before = contents();
  const unchanged = remember(world);
  for (const [naming, method, ...inputs] of callsFor(world)) {
    explained(world, { method, inputs }, () => {
      expectRefusal(() => world.index[method](...inputs), naming);
      expect(contents()).toBe(before);
    });
  }
  unchanged();
}

const badKinds = (dimensions) => [
  ...[1.5, Number.NaN, 2 ** 32, "1"].map((layers) => [/layers/, { layers }]),
  ...[filledWith(dimensions, 0), filledWith(dimensions, Number.NaN)].map((oneWay) => [/oneWay/, { layers: 8, oneWay }]),
];

describe("a bad edit throws a clear error and changes nothing", () => {
  test.each(["2D bodies", "3D bodies"])("%s", (name) => {
    expectAllRefused(name, ({ site: { dimensions }, landmarks: [{ id: held }] }) => {
      const box = { min: filledWith(dimensions, 5000), max: filledWith(dimensions, 5001) };
      const flat = (...boxes) =>
        Float64Array.from(boxes.flatMap((ends) => ends.flatMap((end) => Array(dimensions).fill(end))));
      const good = [5000, 5001];
      return [
        ...[held, 999].flatMap((id) =>
          badShapes(dimensions).map((shape) => [/shape/, "set", id, shape, { layers: 8 }]),
        ),
        ...badKinds(dimensions).map(([naming, kind]) => [naming, "set", held, box, kind]),
        ...[...BAD_NUMBERS, -1, 2 ** 32].map((id) => [/id/, "set", id, box]),
        // The fault comes last, after a box that would move a body.
        [/boxes/, "setBoxes", flat(good, [0, Number.NaN]), [held, 999]],
        [/boxes/, "setBoxes", flat(good, [1, 0]), [held, 999]],
        [/boxes/, "setBoxes", flat(good, [0]), [held, 999]],
        [/ids/, "setBoxes", flat(good, good), [held, -1]],
        [/ids/, "setBoxes", flat(good, good), [held]],
      ];
    });
  });

  test.each([
    ["shaped tiles", 2 ** 28],
    ["shaped voxels", 2 ** 16],
  ])("%s", (name, idLimit) => {
    expectAllRefused(name, ({ site: { dimensions }, landmarks: [{ cell, id }] }) => {
      const axes = axesOf(dimensions);
      const coordinates = (at) => axes.map((axis) => at[axis]);
      const pair = { from: cell, to: add(cell, vec(2, 1, 1)) };
      const badIds = [...BAD_NUMBERS, -1, idLimit];
      const badCells = axes.flatMap((axis) =>
        [...BAD_NUMBERS, 2 ** 30 + 2, -(2 ** 30) - 1, 2 ** 32].map((value) => [axis, { ...cell, [axis]: value }]),
      );
      const vast = { from: filledWith(dimensions, -(2 ** 29)), to: filledWith(dimensions, 2 ** 29) };
      const badShapeKinds = badShapes(dimensions)
        .filter(Boolean)
        .map((shape) => [/shape/, { layers: 8, shape }]);
      return [
        ...badCells.flatMap(([axis, bad]) => [
          [new RegExp(`\\b${axis}\\b`), "set", ...coordinates(bad), 77],
          [/from/, "fill", { ...pair, from: bad }, 77],
          [/to/, "fill", { ...pair, to: { ...pair.to, [axis]: bad[axis] } }, 77],
        ]),
        ...badIds.flatMap((bad) => [
          [/id|value/, "set", ...coordinates(cell), bad],
          [/id|value/, "fill", pair, bad],
          // A tile's flip lies in the three bits above its id.
          [/id|value/, "write", pair, [77, bad === 2 ** 28 ? 2 ** 31 : bad]],
          [/id|value/, "define", bad, {}],
        ]),
        [/id|value/, "write", pair, [77]],
        [/cells/, "fill", { from: pair.to, to: pair.from }, 77],
        [/cells/, "fill", vast, 77],
        [/cells/, "read", vast],
        ...[...badKinds(dimensions), ...badShapeKinds].map(([naming, kind]) => [naming, "define", id, kind]),
        ...[0, -1, Number.NaN].map((cost) => [/cost/, "define", id, { layers: 8, cost }]),
        ...badVectors(dimensions).map((point) => [/point/, "cellAt", point]),
        ...(dimensions === 2 ? [-1, 8, 0.5].map((flip) => [/flip/, "set", cell.x, cell.y, 77, flip]) : []),
      ];
    });
  });

  test("combined parts", () => {
    expectAllRefused("combined 2D", () => [
      [/dimensions|[23]D/, "add", new VoxelStore()],
      [/part/, "add", {}],
      [/part/, "add", undefined],
    ]);
  });

  test("an offset that is spoilt after translate took it", () => {
    const offset = vec(0, 0);
    const view = translate(new TileGrid(), offset);
    offset.x = Number.NaN;
    expectRefusal(() => view.overlapPoint(vec(0, 0)), /offset/);
  });

  test("a stream", () => {
    expectAllRefused("2D stream, player frame", () =>
      ["advance", "seek"].flatMap((method) => [Number.NaN, Infinity, -1, "1"].map((bad) => [/distance/, method, bad])),
    );
  });
});

describe("a structure or view is not made from bad input", () => {
  const corners = [0, 0, 0, 1, 0, 0, 0, 1, 0];
  const track = { dimensions: 2, track: [1], segmentLength: 1 };
  const sizes = [0, -1, Number.NaN, Infinity];

  test.each([
    ...sizes.flatMap((size) => [
      [`tileSize ${size}`, /tileSize/, () => new TileGrid({ tileSize: size })],
      [`tileSize.y ${size}`, /tileSize/, () => new TileGrid({ tileSize: { x: 1, y: size } })],
      [`voxelSize ${size}`, /voxelSize/, () => new VoxelStore({ voxelSize: size })],
      [`cellSize ${size}`, /cellSize/, () => new BodyGrid({ dimensions: 2, cellSize: size })],
      [`segmentLength ${size}`, /segmentLength/, () => new SegmentStream({ ...track, segmentLength: size })],
    ]),
    ...[2, 12, 128].map((chunkSize) => [`chunkSize ${chunkSize}`, /chunkSize/, () => new VoxelStore({ chunkSize })]),
    ["a NaN origin", /origin/, () => new TileGrid({ origin: { x: 0, y: Number.NaN } })],
    ["four dimensions", /dimensions/, () => new BodyGrid({ dimensions: 4 })],
    ["a z axis in 2D", /axis/, () => new SegmentStream({ ...track, axis: "z" })],
    ["a NaN vertex", /positions/, () => new BspTree({ positions: corners.with(4, Number.NaN) })],
    ["a partial triangle", /positions/, () => new BspTree({ positions: corners.slice(3) })],
    ["an index past the vertices", /indices/, () => new BspTree({ positions: corners, indices: [0, 1, 3] })],
    ["too few layers", /layers/, () => new BspTree({ positions: [...corners, ...corners], layers: [1] })],
    ["parts of mixed dimensions", /dimensions|[23]D/, () => combine(new TileGrid(), new VoxelStore())],
    ["an offset without z", /offset/, () => translate(new VoxelStore(), { x: 0, y: 0 })],
    ["a NaN offset", /offset/, () => translate(new TileGrid(), { x: Number.NaN, y: 0 })],
    ["inverted wrap bounds", /box|min|max/, () => new WrapBounds({ min: vec(1, 0, 0), max: vec(0, 1, 1) })],
    ["a box for wrap bounds", /bounds/, () => wrapAround(new TileGrid(), { min: vec(0, 0), max: vec(1, 1) })],
  ])("%s", (_, naming, create) => expectRefusal(create, naming));
});
