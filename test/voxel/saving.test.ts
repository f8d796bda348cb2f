import { UNLOADED, VoxelStore } from "partitia";
import { describe, expect, test } from "vitest";
import { cornerOf, GatedStorage, idle, row, vec, watch } from "./worlds.js";

const FULL = Object.assign(new Error("no space left"), { code: "ENOSPC" });
const stone = (_, values) => values.fill(1);
const open = (storage, options = {}) => new VoxelStore({ chunkSize: 4, storage, generate: stone, ...options });

/** What a new store finds in the first cell of a chunk. */
async function stored({ records }, x = 0) {
  const world = open(records);
  await world.load(row(x));
  return world.get(4 * x, 0, 0);
}

/** A store with chunk 0 resident, whose saves of chunks wait for the test. */
async function slowToSave(options = {}) {
  const storage = new GatedStorage();
  storage.holds = (call) => /^set \d/.test(call);
  const world = open(storage, options);
  await world.load(row(0));
  return { storage, world };
}

test("a save keeps its own bytes while other chunks load", async () => {
  const { storage, world } = await slowToSave({ maxChunks: 1 });
  world.set(0, 0, 0, 7);
  world.update();
  await world.load(row(1));
  expect(world.stats).toMatchObject({ chunks: 2, dirty: 1, saving: 1, overBudget: true });
  await storage.end("set 0_0_0");
  expect(await stored(storage)).toBe(7);
});

test("a load wins over an earlier unload that is still saving, for its own chunks alone", async () => {
  const { storage, world } = await slowToSave();
  await world.load(row(0, 1));
  world.set(0, 0, 0, 2);
  const unloaded = watch(world.unload(row(0, 1)));
  await idle();
  await world.load(row(0));
  expect([world.get(0, 0, 0), unloaded.state]).toEqual([2, "pending"]);
  await storage.end("set 0_0_0");
  expect([world.get(0, 0, 0), world.get(4, 0, 0), unloaded.state]).toEqual([2, UNLOADED, "resolved"]);
  await world.unload(row(0));
  expect([world.get(0, 0, 0), await stored(storage)]).toEqual([UNLOADED, 2]);
});

describe("an edit during a save", () => {
  async function editedDuringSave() {
    const { storage, world } = await slowToSave({ maxChunks: 0 });
    world.set(0, 0, 0, 4);
    world.update();
    await idle();
    world.set(0, 0, 0, 5);
    return { storage, world, flushed: watch(world.flush()) };
  }

  test("is stored by flush, after that save and never beside it", async () => {
    const { storage, world, flushed } = await editedDuringSave();
    world.update();
    await idle();
    expect(storage.waiting.length).toBe(1);
    await storage.end("set 0_0_0");
    expect([flushed.state, world.stats.dirty, await stored(storage)]).toEqual(["pending", 1, 4]);
    await storage.end("set 0_0_0");
    expect([flushed.state, world.stats.dirty, await stored(storage)]).toEqual(["resolved", 0, 5]);
  });

  test("stays in memory if the save fails", async () => {
    const { storage, world, flushed } = await editedDuringSave();
    await storage.end("set 0_0_0", FULL);
    expect(flushed).toEqual({ state: "rejected", error: FULL });
    expect(world.stats).toMatchObject({ dirty: 1, failed: 1 });
    storage.holds = () => false;
    await world.flush();
    expect([await stored(storage), world.stats.failed]).toEqual([5, 0]);
  });

  test("does not hold up an earlier flush, but does hold up unload", async () => {
    const { storage, world } = await slowToSave();
    world.set(0, 0, 0, 4);
    const [flushed, unloaded] = [world.flush(), world.unload(row(0))].map(watch);
    await idle();
    world.set(0, 0, 0, 5);
    await storage.end("set 0_0_0");
    expect([flushed.state, unloaded.state]).toEqual(["resolved", "pending"]);
    await storage.end("set 0_0_0");
    expect([unloaded.state, world.get(0, 0, 0), await stored(storage)]).toEqual(["resolved", UNLOADED, 5]);
  });
});

test("only edited chunks are saved, all-air ones too, after meta, each in a buffer of its own", async () => {
  const storage = new GatedStorage();
  const world = open(storage);
  await world.load(row(0, 3));
  await world.flush();
  expect(storage.records.size).toBe(0);
  world.set(0, 0, 0, 1);
  world.fill(row(1), 0);
  world.set(8, 0, 0, 9);
  await world.flush();
  expect([...storage.records.keys()]).toEqual(["meta", "1_0_0", "2_0_0"]);
  for (const bytes of storage.records.values()) expect(bytes.buffer.byteLength).toBe(bytes.length);
  expect(await stored(storage, 1)).toBe(0);

  storage.log.length = 0;
  world.set(8, 0, 0, 3);
  await world.flush();
  expect(storage.log).toEqual(["get 2_0_0", "set 2_0_0"]);
});

test("at most 16 saves are in flight, and a chunk that is always edited holds up no other", async () => {
  const { storage, world } = await slowToSave();
  await world.load(row(0, 39));
  world.fill(row(0, 39), 2);
  for (let frame = 0; frame < 3; frame++) {
    world.fill(row(0, 15), 3 + frame);
    world.update();
    await idle();
    expect(storage.waiting.length).toBe(16);
    for (const call of storage.waiting.splice(0)) call.end();
    await idle();
  }
  expect(storage.records.size).toBe(1 + 40);
});

test("storage that is full is reported, and the edits wait in memory up to maxDirtyBytes", async () => {
  const records = new Map();
  let full = true;
  const set = (key, bytes) => (full ? Promise.reject(FULL) : records.set(key, bytes));
  const world = open({ get: (key) => records.get(key), set }, { maxChunks: 0, maxDirtyBytes: 1 });
  await world.load(row(0, 1));
  world.set(0, 0, 0, 5);
  world.set(1, 0, 0, 5);
  expect(() => world.set(4, 0, 0, 5)).toThrow(/Chunk 1_0_0 .* maxDirtyBytes/);
  expect(() => world.fill(row(0, 1), 6)).toThrow(RangeError);
  await expect(world.reset(row(1))).rejects.toThrow("maxDirtyBytes");

  await idle();
  expect(() => world.update()).toThrow(FULL);
  for (const attempt of [() => world.flush(), () => world.settle(), () => world.unload(row(0))]) {
    await expect(attempt()).rejects.toBe(FULL);
    expect(world.get(0, 0, 0)).toBe(5);
  }
  full = false;
  await world.settle();
  expect(world.stats).toMatchObject({ chunks: 0, dirty: 0, failed: 0 });
  expect(await stored({ records })).toBe(5);
  await world.load(row(1));
  world.set(4, 0, 0, 5);
});

test("storage that cannot be reached is not taken for empty, and meta is read again", async () => {
  const storage = new GatedStorage();
  storage.holds = (call) => call === "get meta";
  const world = open(storage);
  const loaded = watch(world.load(row(0, 9)));
  const refused = new Error("connection refused");
  await storage.end("get meta", refused);
  expect([loaded.error, world.stats.chunks, storage.log]).toEqual([refused, 0, ["get meta"]]);
  storage.holds = () => false;
  await world.load(row(0, 9));
  expect(world.stats.chunks).toBe(10);
});

test.each([
  ["gives text", (bytes) => Buffer.from(bytes).toString(), "gave text"],
  ["keeps text", (bytes) => Buffer.from(Buffer.from(bytes).toString()), "must keep bytes"],
  ["drops writes", () => undefined, "did not give back"],
])("a client that %s is caught before any chunk is given to it", async (_, mangle, message) => {
  const records = new Map();
  let broken = true;
  const world = open({
    get: (key) => records.get(key),
    set: (key, bytes) => records.set(key, broken ? mangle(bytes) : bytes),
  });
  await world.load(row(0));
  world.set(0, 0, 0, 5);
  await expect(world.flush()).rejects.toThrow(message);
  expect([[...records.keys()], world.stats.dirty]).toEqual([["meta"], 1]);
  broken = false;
  await world.flush();
  expect(await stored({ records })).toBe(5);
});

describe("unload", () => {
  test("saves what an anchor holds and keeps it", async () => {
    const storage = new GatedStorage();
    const world = open(storage);
    world.anchor(cornerOf(0), 0);
    await world.load(row(0, 2));
    world.fill(row(0, 2), 8);
    await world.unload({ from: vec(3, 0, 0), to: vec(5, 1, 1) });
    expect([0, 4, 8].map((x) => world.get(x, 0, 0))).toEqual([8, UNLOADED, 8]);
    expect([await stored(storage, 0), await stored(storage, 1)]).toEqual([8, 8]);
  });

  test("discards a read in flight, which other writers' edits would outdate", async () => {
    const storage = new GatedStorage();
    storage.holds = (call) => call === "get 0_0_0";
    const world = open(storage);
    const anchor = world.anchor(cornerOf(0), 0);
    world.update();
    anchor.release();
    await world.unload(row(0));
    await storage.end("get 0_0_0");
    world.update();
    expect(world.stats).toMatchObject({ chunks: 0, loading: 0 });
  });
});

describe("reset", () => {
  test("is an edit of whole chunks, resident or not", async () => {
    const storage = new GatedStorage();
    const world = open(storage);
    await world.load(row(0, 1));
    world.fill(row(0, 1), 5);
    await world.unload(row(1));
    const events = [];
    for (const event of ["load", "change"]) world.on(event, (cells) => events.push([event, cells]));
    await world.reset({ from: vec(3, 0, 0), to: vec(5, 1, 1) });
    expect(events).toEqual([
      ["change", row(0)],
      ["load", row(1)],
      ["change", row(1)],
    ]);
    await world.flush();
    expect([await stored(storage, 0), await stored(storage, 1)]).toEqual([1, 1]);
  });

  test("wins over a load in flight, and ends the wait for it", async () => {
    const storage = new GatedStorage();
    const earlier = open(storage);
    await earlier.load(row(0));
    earlier.set(0, 0, 0, 5);
    await earlier.flush();

    storage.holds = (call) => call === "get 0_0_0";
    const world = open(storage);
    const loaded = watch(world.load(row(0)));
    await idle();
    await world.reset(row(0));
    world.set(1, 0, 0, 6);
    await idle();
    expect(loaded.state).toBe("resolved");
    await storage.end("get 0_0_0");
    world.update();
    expect([world.get(0, 0, 0), world.get(1, 0, 0), world.stats.loads]).toEqual([1, 6, 1]);
  });

  test("changes nothing where the generator fails", async () => {
    const world = open(new Map(), { generate: () => Promise.reject(FULL) });
    await expect(world.reset(row(0))).rejects.toBe(FULL);
    world.update();
    expect(world.stats).toMatchObject({ chunks: 0, dirty: 0, failed: 0 });
  });
});

test("after a failed write of meta, another store's record is not overwritten", async () => {
  const records = new Map();
  let down = true;
  function set(key, bytes) {
    if (down) throw FULL;
    records.set(key, bytes);
  }
  const [first, second] = [4, 8].map((chunkSize) => open({ get: (key) => records.get(key), set }, { chunkSize }));
  first.on("error", () => {});
  await first.load(row(0));
  first.set(0, 0, 0, 2);
  await expect(first.flush()).rejects.toBe(FULL);
  down = false;
  await second.load(row(0));
  second.set(0, 0, 0, 3);
  await second.flush();
  const before = structuredClone(records);
  await expect(first.flush()).rejects.toThrow("chunkSize");
  expect(records).toEqual(before);
});

test("unload drops a read from before another writer's save", async () => {
  const records = new Map();
  const slow = { get: (key) => Promise.resolve(records.get(key)).finally(idle), set: records.set.bind(records) };
  const [old, next] = [open(records), open(slow)];
  await Promise.all([old.load(row(0)), next.load(row(9))]);
  const anchor = next.anchor(cornerOf(0), 0);
  next.update();
  anchor.release();
  old.set(0, 0, 0, 7);
  await old.unload(row(0));
  await next.unload(row(0));
  await next.load(row(0));
  expect(next.get(0, 0, 0)).toBe(7);
});

test("settle waits for an anchor that a listener adds at its last eviction", async () => {
  const world = open(new Map(), { maxChunks: 0 });
  await world.load(row(0));
  const anchors = [];
  world.on("evict", () => anchors.push(world.anchor(cornerOf(5), 0)));
  await world.settle();
  expect(anchors.map(({ ready }) => ready)).toEqual([true]);
});
