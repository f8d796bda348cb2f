import { FLIP_X, TileGrid, VoxelStore } from "partitia";
import { expect, test } from "vitest";
import { Random } from "../support/random.js";

const range = (from, to) => ({ from: { x: from, y: from, z: from }, to: { x: to, y: to, z: to } });

test.each([
  ["tiles", () => new TileGrid(), 40],
  ["voxels", () => new VoxelStore({ chunkSize: 4 }), 6],
  ["streamed voxels", () => new VoxelStore({ chunkSize: 4, storage: new Map() }), 6],
])("in %s, a fill or write is an edit exactly when a cell changes", async (name, create, reach) => {
  const random = new Random(1);
  const grid = create();
  await grid.load?.(range(-reach, reach));
  let events = 0;
  grid.on("change", () => events++);
  const outcomes = new Set();
  for (let turn = 0; turn < 300; turn++) {
    const from = random.int(-reach, reach - 1);
    const cells = range(from, random.int(from + 1, reach));
    const before = grid.read(cells);
    const values = before.slice();
    const way = random.pick(["fill", "write"]);
    events = 0;
    if (way === "fill") {
      grid.fill(cells, values.fill(random.int(0, 1))[0]);
    } else {
      values[random.int(0, values.length - 1)] = random.int(0, 1);
      grid.write(cells, values);
    }
    const changed = before.some((value, i) => value !== values[i]);
    expect([events, grid.stats?.dirty > 0]).toEqual([Number(changed), changed && name === "streamed voxels"]);
    expect(grid.read(cells).join()).toBe(values.join());
    outcomes.add(`${way} ${changed}`);
    await grid.flush?.();
  }
  expect(outcomes.size).toBe(4);
});

test("a fill that only takes a flip away is an edit", () => {
  const tiles = new TileGrid();
  tiles.set(0, 0, 3, FLIP_X);
  tiles.fill(range(0, 1), 3);
  expect(tiles.flipAt(0, 0)).toBe(0);
});
