import { UNLOADED, VoxelStore } from "partitia";
import { expect, test } from "vitest";
import { cornerOf, idle, row } from "./worlds.js";

const stone = (_, values) => values.fill(1);

test("with keepEdits false, chunks leave within the budget however they were edited", async () => {
  const world = new VoxelStore({ chunkSize: 4, generate: stone, maxChunks: 3, keepEdits: false });
  const anchor = world.anchor(cornerOf(0), 0);
  const edits = [
    (x) => world.set(4 * x, 0, 0, 2),
    (x) => world.fill(row(x), 2),
    (x) => world.fill({ center: { x: 4 * x + 1, y: 1, z: 1 }, radius: 1 }, 2),
    (x) => world.write(row(x), new Uint16Array(64).fill(2)),
    (x) => world.reset(row(x)).then(() => world.set(4 * x, 0, 0, 2)),
  ];
  for (let x = 0; x < 10; x++) {
    anchor.moveTo(cornerOf(x));
    await world.settle();
    await edits[x % 5](x);
    expect(world.get(4 * x, 0, 0)).toBe(2);
    expect(world.stats).toMatchObject({ chunks: Math.min(x + 1, 3), dirty: 0, overBudget: false });
  }
  await world.unload(row(8));
  expect([world.get(0, 0, 0), world.get(32, 0, 0), world.get(36, 0, 0)]).toEqual([UNLOADED, UNLOADED, 2]);
  await world.load(row(0));
  expect(world.get(0, 0, 0)).toBe(1);
});

test("with keepEdits false, a storage is read and never written", async () => {
  const storage = new Map();
  const owner = new VoxelStore({ chunkSize: 4, storage });
  await owner.load(row(0));
  owner.set(0, 0, 0, 5);
  await owner.flush();
  const before = structuredClone(storage);

  const viewer = new VoxelStore({ chunkSize: 4, storage, keepEdits: false, maxDirtyBytes: 0 });
  await viewer.load(row(0, 1));
  viewer.fill(row(0), 6);
  viewer.fill(row(1), 6);
  await viewer.reset(row(2));
  await idle();
  await viewer.flush();
  await viewer.unload(row(0, 2));
  expect(storage).toEqual(before);
  await viewer.load(row(0));
  expect(viewer.get(0, 0, 0)).toBe(5);
  expect(() => new VoxelStore({ keepEdits: "false" })).toThrow("options.keepEdits must be true or false");
});
