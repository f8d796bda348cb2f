import { TileGrid, VoxelStore } from "partitia";
import { describe, expect, test } from "vitest";
import { Random } from "../support/random.js";

const kinds = {
  2: { layers: 2 },
  3: { oneWay: { x: 0, y: 1, z: 0 } },
  4: { shape: { min: { x: 0, y: 0, z: 0 }, max: { x: 1, y: 0.5, z: 1 } } },
};

// A filter sends a query down the general walk.
describe.each([
  ["tiles", 2, (tileSize) => new TileGrid({ tileSize, kinds })],
  ["voxels", 3, (voxelSize) => new VoxelStore({ voxelSize, chunkSize: 4, kinds })],
])("the specialised loops over %s", (_, dimensions, create) => {
  test.each([1, 0.1, 32, 1e-6])("agree with the general walk to the bit at scale %d", (scale) => {
    const random = new Random(dimensions);
    const grid = create(scale);
    const radius = dimensions === 2 ? 40 : 9;
    for (let i = 0; i < 900; i++) {
      const cell = Array.from({ length: dimensions }, () => random.int(-radius, radius));
      grid.set(...cell, random.pick([1, 1, 1, 2, 3, 4]));
    }
    const summary = (hit) => JSON.stringify(hit && { ...hit, source: 0 });

    for (let i = 0; i < 1500; i++) {
      const snapped = random.pick([0, 0.5, 1]);
      const number = (max) => (random.chance(snapped) ? random.int(-4 * max, 4 * max) / 4 : random.float(-max, max));
      const vector = (max) => ({ x: number(max) * scale, y: number(max) * scale, z: number(max) * scale });
      const [min, delta] = [vector(radius + 4), vector(2)];
      const max = { x: min.x + 0.75 * scale, y: min.y + 1.8 * scale, z: min.z + scale };
      const options = { mask: random.pick([1, -1]), maxDistance: random.pick([undefined, 4 * scale]) };
      const filtered = { ...options, filter: () => true };
      const box = { min, max };
      expect(summary(grid.sweep(box, delta, options))).toBe(summary(grid.sweep(box, delta, filtered)));
      if (delta.x === 0 && delta.y === 0) continue;
      const ray = { origin: min, direction: delta };
      expect(summary(grid.raycast(ray, options))).toBe(summary(grid.raycast(ray, filtered)));
    }
  });
});

test("a ray that meets a shape just where it leaves the cell gives the tie to the lower cell", () => {
  const carpet = { shape: { min: { x: 0, y: 0, z: 0 }, max: { x: 1, y: 0, z: 1 } } };
  const store = new VoxelStore({ kinds: { 2: carpet } });
  store.set(0, 0, 0, 1);
  store.set(0, 1, 0, 2);
  const ray = { origin: { x: 0.5, y: 3.5, z: 0.5 }, direction: { x: 0, y: -1, z: 0 } };
  expect(store.raycast(ray)).toMatchObject({ id: 1, distance: 2.5 });
  expect(store.raycast(ray)).toEqual(store.raycastAll(ray).at(0));
});

test("a box does not pass through tiles that are as thin as the tolerance", () => {
  const tiles = new TileGrid({ tileSize: { x: 1000, y: 1 } });
  tiles.set(2 ** 30 - 1, 0, 1);
  const box = { x: (2 ** 30 - 1) * 1000, y: 2.5, width: 500, height: 0.6 };
  expect(tiles.sweep(box, { x: 0, y: -5 })?.distance).toBe(1.5);
});
