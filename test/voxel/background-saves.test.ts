// What becomes of edits when nobody calls update or flush.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { VoxelStore } from "partitia";
import { expect, onTestFinished, test, vi } from "vitest";
import { GatedStorage, idle, row } from "./worlds.js";

async function open(storage, cells = row(0)) {
  const world = new VoxelStore({ chunkSize: 4, storage });
  await world.load(cells);
  return world;
}

test("an edit is saved, and so is one made during that save", async () => {
  const storage = new GatedStorage();
  storage.holds = (call) => call === "set 0_0_0";
  const world = await open(storage);
  world.set(0, 0, 0, 4);
  await idle();
  world.set(1, 0, 0, 5);
  for (let save = 0; save < 2; save++) await storage.end("set 0_0_0");
  expect([...(await open(storage.records)).read(row(0)).subarray(0, 2)]).toEqual([4, 5]);
  expect([world.stats.dirty, storage.waiting]).toEqual([0, []]);
});

test("a large edit over a storage that never waits lets the event loop turn", async () => {
  const world = await open(new Map(), row(0, 199));
  const dirtyAtNextTask = new Promise((resolve) => setTimeout(() => resolve(world.stats.dirty)));
  world.fill(row(0, 199), 1);
  expect(await dirtyAtNextTask).toBeGreaterThan(100);
  await vi.waitUntil(() => world.stats.dirty === 0, 20_000);
});

test("a failed save is reported and tried again, after pauses that double", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const records = new Map();
  const start = Date.now();
  const tries = [];
  function set(key, bytes) {
    if (key !== "meta" && tries.push(Date.now() - start) <= 7) throw new Error("down");
    records.set(key, bytes);
  }
  const world = await open({ get: (key) => records.get(key), set });
  const heard = [];
  world.on("error", (error, cells) => heard.push([error.message, cells]));
  world.set(0, 0, 0, 4);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(tries).toEqual([0, 32, 96, 224, 480, 992, 2016, 4064]);
  expect([heard, world.stats.dirty, vi.getTimerCount()]).toEqual([new Array(7).fill(["down", row(0)]), 0, 0]);
});

/** Runs a process that edits a chunk, over a storage whose first `failures` saves of it fail. */
function runProcess(failures, rest = "") {
  const script = `const { VoxelStore } = require(process.env.PARTITIA_TEST_BUILD + "/voxel.cjs");
    const records = new Map();
    let tries = 0;
    async function set(key, bytes) {
      await new Promise(setImmediate);
      if (key !== "meta" && ++tries <= ${failures}) throw new Error("The disk is full.");
      records.set(key, bytes);
    }
    let world = new VoxelStore({ storage: { get: (key) => records.get(key), set } });
    world.load({ from: { x: 0, y: 0, z: 0 }, to: { x: 1, y: 1, z: 1 } }).then(() => world.set(0, 0, 0, 7));
    process.on("exit", () => console.log(records.has("0_0_0") ? "saved" : "unsaved", "after " + tries));
    ${rest}`;
  return promisify(execFile)(process.execPath, ["--expose-gc", "-e", script]);
}

test.concurrent.for([
  [0, "saved after 1\n", 0],
  [3, "saved after 4\n", 0],
  [6, "saved after 7\n", 1],
  [Infinity, "unsaved after 7\n", 1],
])("a process whose save fails %d times ends, %j", async ([failures, printed, complaints], { expect }) => {
  const { stdout, stderr } = await runProcess(failures);
  expect([stdout, stderr.split("Error: The disk is full.").length - 1]).toEqual([printed, complaints]);
});

test.concurrent.for([0, Infinity])(
  "a dropped store whose save fails %d times is collected",
  async (failures, { expect }) => {
    const { stdout } = await runProcess(
      failures,
      `const reference = new WeakRef(world.field);
    setImmediate(() => (world = null));
    let looks = 0;
    const watch = setInterval(() => {
      gc();
      if (reference.deref() && ++looks < 40) return;
      console.log(reference.deref() ? "kept" : "collected");
      clearInterval(watch);
    }, 250);`,
    );
    expect(stdout).toContain("collected");
  },
);
