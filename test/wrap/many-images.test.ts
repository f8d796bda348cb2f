import { BodyGrid, BspTree, combine, frustumFromMatrix, TileGrid, translate, VoxelStore } from "partitia";
import { WrapBounds, wrapAround } from "partitia/wrap";
import { expect, test } from "vitest";
import { Random } from "../support/random.js";

const vec = (x, y, z = 0) => ({ x, y, z });
const boundsTo = (max, axes?) => new WrapBounds({ min: vec(0, 0), max }, { axes });
const listed = (matches) => ({
  incomplete: matches.incomplete,
  items: [...matches.sort()].map(({ id, cell, offset }) => [id, cell, offset].map(JSON.stringify).join()),
});
const perspective = (far) =>
  frustumFromMatrix([1, 0, 0, 0, 0, 1.7, 0, 0, 0, 0, (far + 1) / (1 - far), -1, 0, 0, (2 * far) / (1 - far), 0]);

function randomWorld(random, dimensions) {
  const point = (from, to) => vec(...[0, 1, 2].map((axis) => (axis < dimensions ? random.float(from, to) : 0)));
  const bodies = new BodyGrid({ dimensions });
  for (let id = 0; id < 6; id++) {
    const [start, size] = [point(-1, 5), point(0, random.pick([1, 1, 6]))];
    const end = vec(start.x + size.x, start.y + size.y, start.z + size.z);
    bodies.set(
      id,
      random.pick([
        { min: start, max: end },
        { start, end, radius: 0.2 },
        { center: start, radius: 1 },
      ]),
    );
  }
  const cells = dimensions === 2 ? new TileGrid() : new VoxelStore();
  cells.fill({ from: vec(0, 0), to: vec(3, 1, 2) }, 1);
  const parts = [bodies, translate(cells, point(0, 2))];
  if (dimensions === 3) parts.push(new BspTree({ positions: Array.from({ length: 18 }, () => random.float(0, 5)) }));
  return { world: combine(...parts), point };
}

test.each([2, 3])("in %dD, skipping images changes no list", (dimensions) => {
  const random = new Random(dimensions);
  let found = 0;
  for (let round = 0; round < 60; round++) {
    const { world, point } = randomWorld(random, dimensions);
    const axes = random.pick(dimensions === 2 ? [undefined, ["x"]] : [undefined, ["x", "z"]]);
    const wrapped = translate(wrapAround(world, boundsTo(point(3, 6), axes)), point(-9, 9));
    const reach = dimensions === 2 ? 40 : 14;
    const [start, end, radius] = [point(-reach, reach), point(-reach, reach), random.float(2, reach)];
    const regions = [
      { center: start, radius },
      { start, end, radius },
    ];
    regions.push(dimensions === 2 ? { points: [start, end, point(-reach, reach)] } : perspective(30));
    for (const region of regions) {
      // A filter is shown every image.
      const expected = listed(wrapped.overlap(region, { filter: () => true }));
      expect(listed(wrapped.overlap(region)), `round ${round}`).toEqual(expected);
      found += expected.items.length;
    }
  }
  expect(found).toBeGreaterThan(1000);
});

test("a list takes room for its items, not for their images", () => {
  const tiles = new TileGrid();
  tiles.fill({ from: vec(0, 0), to: vec(16, 16) }, 1);
  const world = wrapAround(tiles, boundsTo(vec(16, 16)));
  const circle = { x: 8, y: 8, radius: 200 };
  const matches = world.overlap(circle, { filter: ({ offset }) => offset.x >= 0 || offset.y > 0 });
  expect(matches.length).toBe(256);
  expect([...matches].filter(({ offset }) => offset.x !== 0 || offset.y !== 0)).toEqual([]);
  // Of some 90,000 images.
  expect(matches.matchRows.count).toBeLessThan(65_536);
});

test("a sphere of 60 periods lists each voxel once", () => {
  const voxels = new VoxelStore();
  voxels.fill({ from: vec(0, 0, 0), to: vec(16, 16, 16) }, 1);
  const world = wrapAround(voxels, boundsTo(vec(16, 16, 16)));
  expect(world.overlap({ center: vec(8, 8, 8), radius: 480 }).length).toBe(4096);
});

test("unloaded space that only a far image brings into the region makes the list incomplete", async () => {
  const voxels = new VoxelStore({ chunkSize: 4, generate: () => {} });
  await voxels.load({ from: vec(0, 0, 0), to: vec(4, 12, 4) });
  voxels.set(1, 1, 1, 1);
  const world = wrapAround(voxels, boundsTo(vec(4, 16, 4), ["x", "z"]));
  const rising = { start: vec(-60, -8, 2), end: vec(60, 8, 2), radius: 7 };
  expect([world.overlap(rising).length, world.overlap(rising).incomplete]).toEqual([1, true]);
});

test("nested wraps find the nearest image that the outer bounds show", () => {
  const random = new Random(4);
  for (let round = 0; round < 300; round++) {
    const [x, width, outer] = [random.float(0, 9), random.float(0.1, 3), random.float(11, 40)];
    const bodies = new BodyGrid({ dimensions: 2 });
    bodies.set(1, { x, y: 4, width, height: 2 });
    const shift = vec(random.float(-50, 50), 0);
    const inner = translate(wrapAround(bodies, boundsTo(vec(10, 10), ["x"])), shift);
    const world = wrapAround(inner, boundsTo(vec(outer, 10), ["y"]));
    const shown = Array.from({ length: 21 }, (_, i) => x + shift.x + 10 * (i - 10)).filter(
      (left) => left + width > 0 && left < outer,
    );
    const from = random.float(-30, 70);
    const distance = Math.min(...shown.map((left) => Math.max(left - from, from - left - width, 0)));
    expect(world.nearest(vec(from, 5)).at(0).distance).toBeCloseTo(distance, 9);

    const wide = { x: from, y: 5, width: random.float(11, 60), height: 0.5 };
    const isMet = shown.some((left) => left + width > from && left < from + wide.width);
    expect(world.overlap(wide).length).toBe(Number(isMet));
    expect(world.sweep({ ...wide, y: 7 }, vec(0, -3))?.distance).toBe(isMet ? 1 : undefined);
  }
});

test("an outer wrap shows the whole of a box that is wider than the inner period", () => {
  const bodies = new BodyGrid({ dimensions: 2 });
  bodies.set(1, { x: 9, y: 4, width: 15, height: 2 });
  const world = wrapAround(wrapAround(bodies, boundsTo(vec(10, 10), ["x"])), boundsTo(vec(20, 10), ["y"]));
  // The last image that reaches into the outer bounds runs from 19 to 34.
  expect([31, 33, 35].map((x) => world.overlapPoint(vec(x, 5)).length)).toEqual([1, 1, 0]);
});
