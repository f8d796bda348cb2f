import {
  BodyGrid,
  BspTree,
  combine,
  defineStructure,
  Instances,
  TileGrid,
  translate,
  VoxelStore,
  WrapBounds,
  wrapAround,
} from "partitia";
import { describe, expect, test } from "vitest";
import { shapeAt, shapeNames } from "../conformance/subjects/shapes.js";
import { pointIn, siteFor } from "../conformance/subjects/site.js";
import { Random } from "../support/random.js";

const at = (x, y, z = 0) => ({ x, y, z });
const ball = (x, y, z, radius) => ({ center: at(x, y, z), radius });
const block = (from, to) => ({ from: at(from, from, from), to: at(to, to, to) });
const EVERYWHERE = { min: at(-1e9, -1e9, -1e9), max: at(1e9, 1e9, 1e9) };
const names = (matches) => Array.from(matches, ({ cell }) => `${cell.x},${cell.y},${cell.z}`).sort();
const filled = (grid) => names(grid.overlap(EVERYWHERE));

function changesOf(grid) {
  const changes = [];
  grid.on("change", (cells) => changes.push(cells));
  return changes;
}

describe.each([2, 3])("a shape in %iD", (dimensions) => {
  test.each(shapeNames(dimensions))("a %s fills and clears just the cells that overlap finds", (name) => {
    let total = 0;
    for (let seed = 0; seed < 21; seed++) {
      const random = new Random(seed);
      const site = siteFor(seed, random, dimensions);
      const { unit, centre } = site;
      const snapped = seed % 3 > 0;
      const create = () =>
        dimensions === 2
          ? new TileGrid({ tileSize: { x: unit / 16, y: unit / 8 }, origin: { x: 3 * unit, y: 0 } })
          : new VoxelStore({ voxelSize: unit / 4, chunkSize: 4 });
      const [solid, empty] = [create(), create()];
      const corner = (way) => solid.cellAt(at(...["x", "y", "z"].map((axis) => (centre[axis] + way) * unit)));
      const range = { from: corner(-6), to: corner(6) };
      solid.fill(range, 1);
      const shape = shapeAt(site, random, pointIn(site, random, snapped, 1), { snapped, name });
      const expected = names(solid.overlap(shape));
      const around = { min: solid.bounds().min, max: solid.bounds().max };

      const changes = changesOf(empty);
      empty.fill(shape, 2);
      expect(names(empty.overlap(around)), `seed ${seed}`).toEqual(expected);
      expect(changes.length).toBe(Math.min(expected.length, 1));
      if (changes.length > 0) expect(empty.read(changes[0]).filter(Boolean).length).toBe(expected.length);
      solid.fill(shape, 0);
      const marked = empty.read(range);
      expect(solid.read(range).findIndex((value, i) => 2 * value + marked[i] !== 2)).toBe(-1);
      total += expected.length;
    }
    expect(total).toBeGreaterThan(500);
  });
});

describe("a triangle on a border", () => {
  const corners = [at(0.1, 0.3, 0.1), at(0.1, 0.3, 0.2), at(0.2, 0.3, 0.1)];
  const meshOf = (points) => new BspTree({ positions: Float64Array.from(points.flatMap(Object.values)) });
  function voxelised(structure) {
    const voxels = new VoxelStore({ voxelSize: 0.1 });
    voxels.fill(structure, 1);
    return filled(voxels);
  }

  test.each([0, 1, 2])("fills the cell behind it, and none beside it, on axis %i", (turns) => {
    const turn = (point, left = turns) => (left === 0 ? point : turn(at(point.z, point.x, point.y), left - 1));
    const points = corners.map((corner) => turn(corner));
    expect(voxelised(meshOf(points))).toEqual(names([{ cell: turn(at(1, 2, 1)) }]));
    expect(voxelised(meshOf(points.reverse()))).toEqual(names([{ cell: turn(at(1, 3, 1)) }]));
  });

  test("keeps its back under a mirror, and far from its own origin", () => {
    const mirrored = new Instances({ dimensions: 3 });
    mirrored.set(1, meshOf(corners), { scale: at(-1, 1, 2) });
    expect(voxelised(mirrored)).toEqual(["-2,2,2", "-2,2,3"]);
    const far = meshOf(corners.map(({ x, y, z }) => at(x, y - 1e6, z)));
    expect(voxelised(translate(far, at(0, 1e6, 0)))).toEqual(["1,2,1"]);
  });
});

describe("the cost follows the cells", () => {
  test("of a long thin diagonal capsule", () => {
    const tiles = new TileGrid();
    tiles.fill({ start: at(0.5, 0.5), end: at(200_000.5, 200_000.5), radius: 0 }, 1);
    expect(tiles.size).toBe(200_001);
    const voxels = new VoxelStore();
    const capsule = { start: at(0.5, 0.5, 0.5), end: at(20_000.5, 20_000.5, 20_000.5), radius: 0.1 };
    voxels.fill(capsule, 1);
    // Each cell on the diagonal, and the six others at each corner that it passes.
    expect(voxels.overlap(EVERYWHERE).length).toBe(20_001 + 6 * 20_000);
    voxels.fill(capsule, 0);
    expect(voxels.stats.chunks).toBe(0);
  });

  test("of two bodies far apart, and of what a vast ball clears", () => {
    const [bodies, voxels] = [new BodyGrid({ dimensions: 3 }), new VoxelStore()];
    bodies.set(1, ball(0.5, 0.5, 0.5, 0.5));
    bodies.set(2, ball(1e8 + 0.5, 1e8 + 0.5, -1e8 + 0.5, 0.25));
    const changes = changesOf(voxels);
    voxels.fill(bodies, 1);
    expect(filled(voxels)).toEqual(["0,0,0", "100000000,100000000,-100000000"]);
    expect(changes).toEqual([{ from: at(0, 0, -1e8), to: at(1e8 + 1, 1e8 + 1, 1) }]);
    voxels.fill(ball(0, 0, 0, 1.5e8), 0);
    expect(filled(voxels)).toEqual(["100000000,100000000,-100000000"]);
    voxels.fill(ball(0, 0, 0, 1e30), 0);
    expect(filled(voxels)).toEqual([]);
  });
});

test("a grid fills from a view of itself as it was, and the view sees the edit", () => {
  const tiles = new TileGrid();
  tiles.set(0, 0, 1);
  const view = combine(translate(tiles, at(1, 0)), new TileGrid());
  for (let i = 0; i < 3; i++) tiles.fill(view, 2);
  expect([...tiles.read({ from: at(0, 0), to: at(5, 1) })]).toEqual([1, 2, 2, 2, 0]);
  expect(view.overlapPoint(at(4.5, 0.5)).length).toBe(1);
  const changes = changesOf(tiles);
  tiles.fill(ball(2.5, 0.5, 0, 0.5), 2);
  expect(changes).toEqual([]);
  tiles.fill(tiles, 0);
  expect([tiles.size, changes.length]).toEqual([0, 1]);
});

test("balls of many values, as palettes grow and shrink, leave and save what a plain array holds", async () => {
  const [random, storage, range] = [new Random(3), new Map(), block(0, 16)];
  const [voxels, reader] = [0, 1].map(() => new VoxelStore({ storage, chunkSize: 8 }));
  await voxels.load(block(-16, 32));
  const model = new Uint16Array(16 ** 3);
  const gap = (point, cell) => Math.max(cell - point, point - cell - 1, 0);
  for (let round = 0; round < 12; round++) {
    for (let edit = 0; edit < 25; edit++) {
      const [x, y, z] = [0, 1, 2].map(() => random.float(0, 16));
      const radius = random.float(0, round % 3 === 2 ? 12 : 3);
      const value = random.chance(0.3) ? 0 : random.int(1, round % 3 === 2 ? 2 : 60);
      voxels.fill(ball(x, y, z, radius), value);
      for (let i = 0; i < model.length; i++) {
        if (gap(x, i & 15) ** 2 + gap(y, (i >> 4) & 15) ** 2 + gap(z, i >> 8) ** 2 < radius ** 2) model[i] = value;
      }
    }
    await voxels.flush();
    await reader.unload(range);
    await reader.load(range);
    expect([voxels.read(range).join(), reader.read(range).join()]).toEqual([model.join(), model.join()]);
    expect(voxels.overlap({ min: range.from, max: range.to }).length).toBe(model.filter(Boolean).length);
  }
});

test("a fill is saved as the voxels that it changed", async () => {
  const storage = new Map();
  const [first, second, third] = [0, 1, 2].map(() => new VoxelStore({ storage, chunkSize: 4 }));
  const range = block(-12, 12);
  await Promise.all([first.load(range), second.load(range)]);
  first.fill(ball(0, 0, 0, 11), 1);
  second.set(7, 7, 7, 2);
  await second.flush();
  await first.flush();
  await third.load(range);
  first.set(7, 7, 7, 2);
  expect(third.read(range)).toEqual(first.read(range));
});

describe("a refused fill changes nothing", () => {
  const near = ball(1, 1, 1, 1);
  function bodiesOf(...shapes) {
    const bodies = new BodyGrid({ dimensions: 3 });
    for (const [id, shape] of shapes.entries()) bodies.set(id, shape);
    return bodies;
  }
  const own = (search, bounds = EVERYWHERE) => defineStructure({ dimensions: 3, bounds: () => bounds, search });
  const period = new WrapBounds({ min: at(0, 0, 0), max: at(9, 9, 9), dimensions: 3 });

  test.each([
    ["a wrap", /endless/, () => wrapAround(bodiesOf(near), period)],
    ["infinite bounds", /endless/, () => own(() => {}, { min: at(0, 0, 0), max: at(Infinity, 1, 1) })],
    ["other dimensions", /region is 2D/, () => new TileGrid()],
    ["no shape", /region/, () => ({ radius: 1 })],
    ["nothing", /region/, () => undefined],
    ["a vast ball", /limit is 1048576/, () => bodiesOf(near, ball(0, 0, 0, 1e6))],
    ["a very long capsule", /limit is 1048576/, () => ({ start: at(0, 0, 0), end: at(1e9, 9e8, 8e8), radius: 1 })],
    ["a body past the last cell", /within 1073741824 cells/, () => bodiesOf(near, ball(2e9, 0, 0, 1))],
    [
      "a structure that edits it",
      /cannot be edited/,
      (voxels) =>
        own((search) => {
          search.offer(1, near);
          voxels.set(0, 0, 0, 1);
        }),
    ],
  ])("%s", (_, message, regionFor) => {
    const voxels = new VoxelStore();
    expect(() => voxels.fill(regionFor(voxels), 1)).toThrow(message);
    expect(voxels.stats.chunks).toBe(0);
    voxels.fill(bodiesOf(near), 1);
    expect(filled(voxels).length).toBe(8);
  });

  test("a bad value, or a call from a filter", () => {
    const voxels = new VoxelStore();
    expect(() => voxels.fill(near, 65_536)).toThrow(/value/);
    voxels.set(0, 0, 0, 1);
    expect(() => voxels.overlap(near, { filter: () => voxels.fill(near, 1) })).toThrow(/filter/);
    expect(filled(voxels)).toEqual(["0,0,0"]);
  });

  test.each([0, 2])("a chunk that is touched and not loaded, with the value %i", async (value) => {
    const voxels = new VoxelStore({ generate: (_, values) => void values.fill(1) });
    await voxels.load(block(0, 32));
    await voxels.unload(block(16, 32));
    const changes = changesOf(voxels);
    expect(() => voxels.fill(ball(12, 12, 12, 7), value)).toThrow(/Chunk 1_1_1 is not loaded/);
    expect([changes.length, voxels.stats.dirty]).toEqual([0, 0]);
    // Only its bounds reach that chunk.
    voxels.fill(ball(12, 12, 12, 6.9), value);
    expect([changes.length, voxels.get(12, 12, 12)]).toEqual([1, value]);
  });
});
