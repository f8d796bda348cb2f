// Several stores on one storage.

import { FormatError, VoxelStore } from "partitia";
import { expect, test } from "vitest";
import { Random } from "../support/random.js";
import { GatedStorage, idle, row, vec } from "./worlds.js";

async function open(storage, cells = row(0), options = {}) {
  const world = new VoxelStore({ chunkSize: 4, storage, generate: (_, values) => values.fill(1), ...options });
  await world.load(cells);
  return world;
}

/** Compare-and-set, with a turn of the event loop between the read and the write. */
function atomicStorage(records = new Map()) {
  return {
    get: async (key) => records.get(key),
    set: () => Promise.reject(new Error("update is there to be used")),
    async update(key, merge) {
      for (;;) {
        const stored = records.get(key);
        const bytes = merge(stored);
        await idle();
        if (records.get(key) === stored) return records.set(key, bytes);
      }
    },
  };
}

function plainStorage(records = new Map()) {
  return {
    get: (key) => Promise.resolve(records.get(key)).finally(idle),
    set: (key, bytes) => idle().then(() => records.set(key, bytes)),
  };
}

test.each([
  [4, 1],
  [4, 2],
  [8, 4],
  [8, 11],
  [8, 40],
  [16, 700],
])("a save writes just the voxels that changed, in chunks of side %i with %i values", async (side, count) => {
  const random = new Random(count);
  const cells = { from: vec(-side, 0, 0), to: vec(side, side, side) };
  const generate = (_, values) => {
    for (let at = 0; at < values.length; at += random.int(1, 9)) values.fill(random.int(0, count - 1), at);
  };
  const RIVAL = 65535;
  for (let turn = 0; turn < 24; turn++) {
    const storage = new Map();
    const reopen = () => open(storage, cells, { chunkSize: side, generate });
    const [world, rival] = [await reopen(), await reopen()];
    rival.fill(cells, RIVAL);
    await rival.flush();

    const before = world.read(cells);
    const from = vec(random.int(-side, 0), random.int(0, side - 1), random.int(0, side - 1));
    const part = turn % 2 ? cells : { from, to: vec(random.int(1, side), side, side) };
    const value = random.int(0, count);
    const edits = [
      () => world.fill(part, value),
      () =>
        world.write(
          part,
          world.read(part).map((old) => (random.chance(0.1) ? value : old)),
        ),
      () => world.set(from.x, from.y, from.z, value),
    ];
    edits[turn % 3]();
    await world.flush();
    const expected = world.read(cells).map((after, i) => (after === before[i] ? RIVAL : after));
    expect((await reopen()).read(cells).join()).toBe(expected.join());
  }
});

test.each([
  ["a Map", () => new Map()],
  ["a slow get and set", plainStorage],
  ["an atomic update", atomicStorage],
])("four stores that race over %s lose no edit", async (_, create) => {
  const storage = create();
  const worlds = await Promise.all([0, 1, 2, 3].map(() => open(storage)));
  const random = new Random(1);
  await Promise.all(
    worlds.map(async (world, z) => {
      for (let i = 0; i < 16; i++) {
        world.set(i & 3, i >> 2, z, 2 + i + 16 * z);
        if (random.chance(0.5)) await idle();
      }
      await world.flush();
    }),
  );
  expect([...(await open(storage)).read(row(0))]).toEqual(Array.from({ length: 64 }, (_, i) => 2 + i));
});

test("on one voxel the last save wins, even over a chunk that is never clean", async () => {
  const storage = new GatedStorage();
  const [busy, other] = [await open(storage), await open(storage.records)];
  storage.holds = (call) => call === "set 0_0_0";
  busy.set(0, 0, 0, 2);
  await idle();
  busy.set(1, 0, 0, 3);
  storage.holds = (call) => call === "get 0_0_0";
  await storage.end("set 0_0_0");
  other.set(0, 0, 0, 4);
  await other.flush();
  storage.holds = () => false;
  await storage.end("get 0_0_0");
  await busy.flush();
  const found = await open(storage);
  expect([found.get(0, 0, 0), found.get(1, 0, 0), busy.get(0, 0, 0)]).toEqual([4, 3, 2]);
});

test("an undo is saved after a save that was rejected but landed, whose merge is refused from then on", async () => {
  const records = new Map();
  let lateMerge = null;
  const world = await open({
    ...atomicStorage(records),
    update(key, merge) {
      records.set(key, merge(records.get(key)));
      if (key === "meta" || lateMerge) return;
      lateMerge = merge;
      throw new Error("timed out");
    },
  });
  world.set(0, 0, 0, 2);
  await expect(world.flush()).rejects.toThrow("timed out");
  world.set(0, 0, 0, 1);
  await world.unload(row(0));
  expect((await open(records)).get(0, 0, 0)).toBe(1);
  expect(() => lateMerge(undefined)).toThrow("saved already");
});

test("a reset replaces other writers' voxels too", async () => {
  const storage = new Map();
  const [world, other] = [await open(storage), await open(storage)];
  other.set(0, 0, 0, 2);
  await other.flush();
  await world.reset(row(0));
  await world.flush();
  expect((await open(storage)).get(0, 0, 0)).toBe(1);
});

test("a record that is damaged under a resident chunk is mended, and one that is another's is left", async () => {
  const storage = new Map();
  const world = await open(storage, row(0, 1));
  world.fill(row(0, 1), 2);
  await world.flush();
  const misplaced = storage.get("0_0_0");
  storage.set("0_0_0", misplaced.slice(0, 20)).set("1_0_0", misplaced);
  for (const x of [0, 4]) world.set(x, 0, 0, 3);
  await expect(world.flush()).rejects.toThrow(FormatError);
  expect([...(await open(storage)).read(row(0)).subarray(0, 2)]).toEqual([3, 2]);
  expect(storage.get("1_0_0")).toBe(misplaced);
  storage.delete("1_0_0");
  await world.flush();
});

test.each([
  ["set", "did not give back", (records) => ({ set: (key, bytes) => void idle().then(() => records.set(key, bytes)) })],
  [
    "update",
    "did not call merge",
    (records) => ({
      set() {},
      update: (...call) =>
        void idle()
          .then(() => atomicStorage(records).update(...call))
          .catch(() => {}),
    }),
  ],
])("a %s that finishes later and does not say so is caught over an existing record", async (_, message, methods) => {
  const records = new Map();
  const earlier = await open(records);
  earlier.set(0, 0, 0, 2);
  await earlier.flush();
  const world = await open({ get: (key) => records.get(key), ...methods(records) });
  world.on("error", () => {});
  world.set(0, 0, 0, 3);
  await expect(world.flush()).rejects.toThrow(message);
});
