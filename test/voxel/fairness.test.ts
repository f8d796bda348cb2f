import { VoxelStore } from "partitia";
import { expect, test } from "vitest";
import { idle, row, vec } from "./worlds.js";

test("chunks with the same stamp go by z, then y, then x", async () => {
  const world = new VoxelStore({ chunkSize: 4, generate() {}, maxChunks: 0 });
  const anchor = world.anchor(vec(0, 0, 0), 1);
  await world.settle();
  const evicted = [];
  world.on("evict", ({ from }) => evicted.push(from));
  anchor.release();
  world.update();
  expect(evicted.length).toBeGreaterThanOrEqual(7);
  expect(evicted).toEqual([...evicted].sort((a, b) => a.z - b.z || a.y - b.y || a.x - b.x));
});

test("hundreds of chunks that cannot be saved hold up no other", async () => {
  const records = new Map();
  const set = async (key, bytes) => {
    if (Number.parseInt(key, 10) < 300) throw new Error("This shard is down.");
    records.set(key, bytes);
  };
  const world = new VoxelStore({ chunkSize: 4, storage: { get: (key) => records.get(key), set } });
  world.on("error", () => {});
  await world.load(row(0, 300));
  world.fill(row(0, 299), 1);
  world.fill(row(300), 1);
  for (let frame = 0; frame < 100; frame++) {
    world.update();
    await idle();
  }
  expect([...records.keys()]).toEqual(["meta", "300_0_0"]);
});
