import { combine, Mover, translate, UNLOADED, VoxelStore, WrapBounds, wrapAround } from "partitia";
import { describe, expect, test } from "vitest";
import { Random } from "../support/random.js";
import { cornerOf, GatedStorage, idle, row, vec, watch } from "./worlds.js";

const ZERO = vec(0, 0, 0);
const air = () => {};
const stone = (_, values) => values.fill(1);
const open = (options) => new VoxelStore({ chunkSize: 4, ...options });

/** Lists the x of each chunk that an event names. */
function record(world, event) {
  const seen = [];
  world.on(event, ({ from }) => seen.push(from.x / 4));
  return seen;
}

describe.each([0, 1, 2].flatMap((turns) => [1, 0.1, 32].flatMap((scale) => [0, -48].map((at) => [turns, scale, at]))))(
  "missing terrain is not air: axes turned %i times, scale %d, at %i",
  (turns, scale, at) => {
    const turn = (...xyz) => vec(xyz[turns], xyz[(turns + 1) % 3], xyz[(turns + 2) % 3]);
    const place = (...xyz) => turn(...xyz.map((n) => (n + at) * scale));
    const world = new VoxelStore({ voxelSize: scale, generate: air });
    world.anchor(place(8, 8, 8), 0);
    world.update();

    test("a ray stops, whatever its mask, and a write throws", () => {
      const ray = { origin: place(8, 8, 8), direction: turn(1, 0, 0) };
      const hit = world.raycast(ray, { mask: 0, filter: () => false });
      expect(hit).toMatchObject({ unloaded: true, id: UNLOADED, normal: turn(-1, 0, 0), source: world });
      expect(hit.distance / scale).toBeCloseTo(8, 9);
      expect(world.raycast(ray, { unloaded: "empty" })).toBeNull();
      const beyond = Object.values(turn(20 + at, at, at));
      expect(world.get(...beyond)).toBe(UNLOADED);
      expect(() => world.set(...beyond, 1)).toThrow(/is not loaded/);
    });

    test("a body falls to where loaded space ends", () => {
      const shape = { min: ZERO, max: vec(scale, scale, scale) };
      const body = new Mover(world, { shape, position: place(8, 1, 8) });
      body.move(turn(0, -5 * scale, 0));
      for (const axis of "xyz") expect(body.position[axis] / scale).toBeCloseTo(place(8, 0, 8)[axis] / scale, 9);
    });

    test("a wrap around just the loaded space sees nothing unloaded", () => {
      const torus = wrapAround(world, new WrapBounds({ min: place(0, 0, 0), max: place(16, 16, 16) }));
      const ray = { origin: place(1.3, 2.1, 3.2), direction: turn(1, -0.7, 0.3) };
      expect(torus.raycast(ray, { maxDistance: 300 * scale })).toBeNull();
    });
  },
);

describe("unloaded space", () => {
  test("has no seam for a thin shape to slip into", () => {
    const world = open({ generate: air });
    world.anchor(ZERO, 0);
    world.anchor(vec(40, 40, 40), 0);
    world.update();
    for (let at = -8; at <= 64; at += 4) {
      const point = { min: vec(at, 20, 16), max: vec(at, 20, 16) };
      expect(world.overlap(point).incomplete).toBe(true);
      expect(world.sweep(point, vec(0, 1, 0))).toMatchObject({ unloaded: true, distance: 0 });
    }
  });

  test("keeps a body that is deep in it where it is", () => {
    const world = open({ generate: air });
    world.anchor(ZERO, 0);
    world.anchor(vec(40, 40, 40), 0);
    world.update();
    for (let at = 8; at < 36; at += 0.25) {
      const position = vec(at, at, 15.75);
      const body = new Mover(world, { shape: { min: ZERO, max: vec(0.6, 1.8, 0.6) }, position });
      body.move(vec(0.1, -0.1, 0));
      expect({ ...body.position }).toEqual(position);
    }
  });

  test("is not walked, however much of it a query covers", () => {
    const world = open({ generate: air });
    for (const x of [-1e9, 0, 1e9]) world.anchor(vec(x, x, x));
    world.update({ maxLoads: 64 });
    const huge = { min: vec(-2e9, -2e9, -2e9), max: vec(2e9, 2e9, 2e9) };
    const ray = { origin: vec(1, 1, 1), direction: vec(1, 1, 1) };
    for (const view of [world, combine(translate(world, ZERO))]) {
      expect(view.overlap(huge).incomplete).toBe(true);
      expect(view.sweep(huge, vec(1e9, 0, 0))).toMatchObject({ unloaded: true, inside: true });
      expect(view.nearest(ZERO).incomplete).toBe(true);
      expect(view.raycastAll(ray, { unloaded: "empty" })).toMatchObject({ length: 0, incomplete: true });
      expect(view.raycast({ ...ray, origin: vec(1e30, 0, 0) })).toMatchObject({ unloaded: true, distance: 0 });
    }
    expect(world.stats.loads).toBe(64);
  });

  test("refuses a whole edit or read that reaches into it", async () => {
    const world = open({ generate: stone });
    await world.load(row(0, 1));
    const everything = { from: vec(-(2 ** 30), 0, 0), to: vec(2 ** 30, 2 ** 30, 2 ** 30) };
    expect(() => world.fill(row(0, 2), 2)).toThrow("Chunk 2_0_0 is not loaded");
    expect(() => world.fill(everything, 0)).toThrow("is not loaded");
    expect(() => world.write(row(-1, 0), new Uint16Array(128))).toThrow("Chunk -1_0_0 is not loaded");
    expect(() => world.read(row(1, 2))).toThrow("options.unloaded");
    expect(world.stats.dirty).toBe(0);
    world.fill(row(1), 0);
    const line = { from: vec(-1, 0, 0), to: vec(9, 1, 1) };
    expect([...world.read(line, undefined, { unloaded: 9 })]).toEqual([9, 1, 1, 1, 1, 0, 0, 0, 0, 9]);
    expect([...world.chunks()]).toEqual([row(0)]);
  });
});

describe("anchors", () => {
  test("hold the chunks within their radius, over any budget, until they move or are released", () => {
    const world = open({ generate: air, maxChunks: 0 });
    const anchor = world.anchor(ZERO);
    const flat = world.anchor(vec(100, 0, 0), vec(2, 0, 1));
    expect([anchor.ready, world.stats.chunks]).toEqual([false, 0]);
    world.update();
    expect([anchor.ready, flat.ready]).toEqual([true, true]);
    expect(world.stats).toMatchObject({ chunks: 27 + 15, overBudget: true });

    flat.release();
    flat.release();
    anchor.moveTo(cornerOf(1));
    expect([anchor.ready, flat.ready, world.get(-4, 0, 0)]).toEqual([false, false, 0]);
    world.update();
    expect(world.stats).toMatchObject({ chunks: 27, loads: 51, evictions: 24 });
    expect([anchor.ready, world.get(-4, 0, 0), world.get(11, 0, 0)]).toEqual([true, UNLOADED, 0]);
    expect(() => flat.moveTo(ZERO)).toThrow("released");
  });

  test("end at the last cell", async () => {
    const world = open({ generate: air });
    world.anchor(vec(2 ** 30, -(2 ** 30), 0));
    await world.settle();
    expect([world.stats.chunks, world.get(2 ** 30, -(2 ** 30), 0)]).toEqual([12, 0]);
  });

  test("get their nearest chunks first, `maxLoads` at a time", () => {
    const world = open({ generate: air });
    const loaded = record(world, "load");
    world.anchor(cornerOf(0), vec(3, 0, 0));
    world.anchor(cornerOf(100), vec(3, 0, 0));
    const distances = [2, 4, 4, 4].map((maxLoads) => {
      world.update({ maxLoads });
      return loaded.splice(0).map((x) => Math.min(Math.abs(x), Math.abs(x - 100)));
    });
    expect(distances).toEqual([[0, 0], ...[1, 2, 3].map((distance) => new Array(4).fill(distance))]);
  });

  test.each([
    ["at once", 0],
    ["after 5 frames", 5],
  ])("are kept up with by default, however many move, when chunks come %s", async (_, latency) => {
    const due = [];
    let frame = 0;
    let slow = false;
    const wait = () => new Promise((resolve) => due.push({ at: frame + latency, resolve }));
    const world = open({ generate: () => (slow ? wait() : undefined), maxChunks: 0 });
    const walkers = Array.from({ length: 300 }, (_, i) => vec(100 * i, 0, (0.37 * i) % 4));
    const anchors = walkers.map((at) => world.anchor(at));
    await world.settle();
    slow = latency > 0;
    let stumbles = 0;
    // 84 new chunks a frame.
    for (; frame < 150; frame++) {
      for (const [i, at] of walkers.entries()) anchors[i].moveTo(Object.assign(at, { z: at.z + 0.125 }));
      world.update();
      stumbles += walkers.filter(({ x, z }) => world.get(x, -1, Math.floor(z)) === UNLOADED).length;
      while (due[0]?.at <= frame) due.shift().resolve();
      await idle();
    }
    expect(stumbles).toBe(0);
  });

  test("still spread a teleport over frames", async () => {
    const world = open({ generate: air });
    const anchor = world.anchor(ZERO, vec(8, 2, 8));
    anchor.moveTo(cornerOf(1000));
    world.update();
    expect(world.stats.loads).toBe(48);
  });

  test("see a finished load only at the next update, and at most 64 are in flight", async () => {
    const world = open({ generate: async () => {} });
    world.anchor(ZERO, 3);
    world.update();
    expect(world.stats.loading).toBe(48);
    world.update({ maxLoads: 1000 });
    await idle();
    expect(world.stats).toMatchObject({ chunks: 0, loading: 64 });
    world.update({ maxLoads: 0 });
    expect(world.stats).toMatchObject({ chunks: 64, loading: 0 });
  });
});

describe("eviction", () => {
  test("takes the oldest stamp first, ties by coordinate, as a sorted list would", async () => {
    const random = new Random(1);
    const world = open({ generate: stone, maxChunks: 40 });
    const evicted = record(world, "evict");
    const stamps = new Map();
    const uses = [
      (x) => world.get(4 * x, 0, 0),
      (x) => world.overlapPoint(cornerOf(x)),
      (x) => world.raycast({ origin: vec(4 * x + 1.5, 9, 1.5), direction: vec(0, -1, 0) }, { unloaded: "empty" }),
      (x) => world.anchor(cornerOf(x), 0).release(),
    ];
    let anchor = world.anchor(ZERO, 0);
    for (let now = 0, held = 0; now < 600; now++) {
      for (const x of stamps.keys()) {
        if (!random.chance(0.03)) continue;
        random.pick(uses)(x);
        stamps.set(x, now);
      }
      anchor.release();
      if (stamps.has(held)) stamps.set(held, now);
      held = random.int(-100, 100);
      anchor = world.anchor(cornerOf(held), 0);
      world.update();
      stamps.set(held, now + 1);
      const oldest = [...stamps].sort((a, b) => a[1] - b[1] || a[0] - b[0]).map(([x]) => x);
      expect(evicted).toEqual(oldest.slice(0, Math.max(stamps.size - 40, 0)));
      stamps.delete(evicted.pop());
    }
    expect(world.stats.evictions).toBeGreaterThan(300);
  });

  test("counts chunks of air towards maxBytes, and leaves no bytes behind", async () => {
    const world = open({ generate: air, maxBytes: 5000 });
    await world.load(row(0, 99));
    expect(world.stats).toMatchObject({ chunks: 100, overBudget: true });
    world.update();
    expect(world.stats.bytes).toBeLessThanOrEqual(5000);
    expect(world.stats.bytes + world.stats.bytes / world.stats.chunks).toBeGreaterThan(5000);
    await world.unload(row(-1e8, 1e8));
    expect(world.stats).toMatchObject({ chunks: 0, bytes: 0, evictions: 100 });
  });

  test("keeps to 128 MiB unless it is given a budget", async () => {
    const generate = (_, values) => values.set(Array.from({ length: 300 }, (_, i) => i));
    for (const [budget, evicts] of [
      [{}, true],
      [{ maxChunks: 1000 }, false],
    ]) {
      // Each takes over half a MiB.
      const world = new VoxelStore({ chunkSize: 64, generate, ...budget });
      await world.load({ from: ZERO, to: vec(64 * 245, 1, 1) });
      world.update();
      const { bytes, evictions } = world.stats;
      expect([bytes <= 2 ** 27, bytes > 2 ** 27 - 2 ** 20, evictions > 0]).toEqual([evicts, true, evicts]);
    }
  });

  test("never takes an edited chunk that has nowhere to go", async () => {
    const world = open({ generate: stone, maxChunks: 0, maxDirtyBytes: 0 });
    await world.load(row(0, 2));
    world.set(0, 0, 0, 5);
    world.set(4, 0, 0, 6);
    world.set(8, 0, 0, 1);
    await world.flush();
    await world.settle();
    await world.unload(row(0, 2));
    expect([0, 4, 8].map((x) => world.get(x, 0, 0))).toEqual([5, 6, UNLOADED]);
    expect(world.stats).toMatchObject({ dirty: 2, overBudget: true });
  });
});

describe("load and settle", () => {
  test("loads of one chunk share a read, and each is whole when it resolves", async () => {
    const storage = new GatedStorage();
    const world = open({ storage, maxChunks: 2 });
    const values = await Promise.all([0, 0, 1, 2].map((x) => world.load(row(x)).then(() => world.get(4 * x, 0, 0))));
    expect(values).toEqual([0, 0, 0, 0]);
    expect(storage.log).toEqual(["get meta", "get 0_0_0", "get 1_0_0", "get 2_0_0"]);
    world.update();
    expect(world.stats).toMatchObject({ loads: 3, chunks: 2 });
  });

  test("one load after another keeps to the budget", async () => {
    const world = open({ generate: air, maxChunks: 2 });
    for (let x = 0; x < 9; x++) await world.load(row(x));
    expect(world.stats.chunks).toBe(2);
  });

  test("a load is whole when its caller resumes, whatever other callers ask for meanwhile", async () => {
    const world = open({ storage: new GatedStorage(), maxChunks: 0 });
    const seen = new Set();
    async function visit(caller) {
      for (let turn = 0; turn < 20; turn++) {
        const x = 100 * caller + turn;
        await world.load(row(x));
        seen.add(world.get(4 * x, 0, 0));
        for (let wait = (turn * caller) % 5; wait > 0; wait--) await undefined;
      }
    }
    await Promise.all([0, 1, 2, 3].map(visit));
    expect([...seen]).toEqual([0]);
  });

  test("many loads at once are not all woken by each read", async () => {
    const world = open({ storage: { get: idle, set: air } });
    let waits = 0;
    const signal = { aborted: false, addEventListener: () => waits++, removeEventListener() {} };
    await Promise.all(Array.from({ length: 500 }, (_, x) => world.load(row(x), { signal })));
    expect(world.stats.chunks).toBe(500);
    expect(waits).toBeLessThan(4 * 500);
  });

  test("a small load does not wait for the end of a large one, nor for one that gave up its turn", async () => {
    const storage = new GatedStorage();
    storage.holds = (call) => call !== "get meta";
    const world = open({ storage });
    const controller = new AbortController();
    world.load(row(0, 199));
    watch(world.load(row(-1), { signal: controller.signal }));
    const small = watch(world.load(row(-2)));
    await storage.end("get 0_0_0");
    storage.waiting.shift().end();
    controller.abort();
    await storage.end("get 2_0_0");
    await storage.end("get -2_0_0");
    expect([small.state, storage.count("get -1_0_0")]).toEqual(["resolved", 0]);
  });

  test("settle follows an anchor that moves meanwhile", async () => {
    const storage = new GatedStorage();
    storage.holds = (call) => call === "get 0_0_0";
    const world = open({ storage, maxChunks: 1 });
    const anchor = world.anchor(ZERO, 0);
    const settled = watch(world.settle());
    await idle();
    anchor.moveTo(cornerOf(5));
    await storage.end("get 0_0_0");
    expect([settled.state, anchor.ready, world.stats.chunks]).toEqual(["resolved", true, 1]);
  });

  test.each(["hangs", "fails", "has failed"])(
    "settle forgets a chunk that its anchor has left, whose read %s",
    async (fate) => {
      const storage = new GatedStorage();
      storage.holds = (call) => /^get [015]_/.test(call);
      const world = open({ storage });
      const anchor = world.anchor(ZERO, vec(1, 0, 0));
      const settled = watch(world.settle());
      await idle();
      if (fate === "has failed") await storage.end("get 0_0_0", new Error("lost"));
      anchor.moveTo(cornerOf(5));
      if (fate === "fails") await storage.end("get 0_0_0", new Error("lost"));
      await storage.end("get 5_0_0");
      expect([settled.state, anchor.ready]).toEqual(["resolved", true]);
    },
  );

  test.each(["load", "settle"])("%s rejects when aborted, and its read is not lost or repeated", async (method) => {
    const storage = new GatedStorage();
    storage.holds = (call) => call === "get 0_0_0";
    const world = open({ storage, maxChunks: 0 });
    const anchor = world.anchor(ZERO, 0);
    const call = (signal) => (method === "load" ? world.load(row(0), { signal }) : world.settle({ signal }));
    const controller = new AbortController();
    const first = watch(call(controller.signal));
    await idle();
    controller.abort("enough");
    await idle();
    expect(first).toEqual({ state: "rejected", error: "enough" });
    await expect(call(controller.signal)).rejects.toBe("enough");

    const second = watch(call(undefined));
    await storage.end("get 0_0_0");
    expect([second.state, storage.count("get 0_0_0")]).toEqual(["resolved", 1]);
    anchor.release();
    world.update();
    expect(world.stats.chunks).toBe(0);
  });
});

describe("a chunk that fails to load", () => {
  const boom = new Error("boom");
  function failing() {
    const tries = [];
    const generate = ({ from }, values) => {
      values.fill(7);
      if (from.x !== 0) return;
      tries.push(from.x);
      throw boom;
    };
    const world = open({ generate });
    return { world, tries, anchor: world.anchor(ZERO, vec(1, 0, 0)) };
  }

  test("is tried again after a pause that doubles, and reported each time", () => {
    const { world, anchor } = failing();
    const reports = [];
    let update = 0;
    world.on("error", (error, cells) => reports.push([update, error, cells]));
    for (; update < 40; update++) world.update();
    expect(reports).toEqual([0, 1, 3, 7, 15, 31].map((at) => [at, boom, row(0)]));
    expect([anchor.ready, world.get(0, 0, 0), world.stats.failed]).toEqual([false, UNLOADED, 1]);
    anchor.release();
    expect(world.stats.failed).toBe(0);
  });

  test("makes update throw after its work if nobody listens", () => {
    const { world } = failing();
    expect(() => world.update()).toThrow(boom);
    expect(world.stats.chunks).toBe(2);
  });

  test("makes settle and load reject after one try, and is not reported again", async () => {
    const { world, tries, anchor } = failing();
    await expect(world.settle()).rejects.toBe(boom);
    await expect(world.load(row(0, 5))).rejects.toBe(boom);
    expect([tries.length, world.stats.chunks]).toEqual([2, 6]);
    anchor.release();
    world.update();
  });

  test("includes one whose generator returned an array instead of filling its own", async () => {
    const world = open({ generate: async () => new Uint16Array(64).fill(1) });
    await expect(world.load(row(0))).rejects.toThrow("returned an array for chunk 0_0_0");
    expect(world.get(0, 0, 0)).toBe(UNLOADED);
  });

  test("includes one whose values the generator gave away", async () => {
    const world = open({ generate: (_, { buffer }) => structuredClone(buffer, { transfer: [buffer] }) });
    await expect(world.load(row(0))).rejects.toThrow("transferred the values of chunk 0_0_0");
  });
});

describe("the caller's code", () => {
  test("a generator gets its cells and zeroed values, along x, then y, then z", async () => {
    const generate = ({ from, to }, values) => {
      expect([values.length, Math.max(...values), to.x - from.x]).toEqual([64, 0, 4]);
      values[1 + 4 * 2 + 16 * 3] = 1000 + from.x;
    };
    const world = open({ generate });
    for (const x of [-1, 0, 1]) await world.load(row(x));
    expect([-3, 1, 5].map((x) => world.get(x, 2, 3))).toEqual([996, 1000, 1004]);
  });

  test("a listener sees the chunk as the event says, and may edit and load", async () => {
    const world = open({ generate: stone, storage: new Map(), maxChunks: 0 });
    const seen = [];
    world.on("evict", ({ from }) => seen.push(world.get(from.x, 0, 0)));
    const stop = world.on("load", ({ from }) => {
      stop();
      world.set(from.x, 0, 0, world.get(from.x, 0, 0) + 1);
      world.load(row(9));
    });
    const anchor = world.anchor(ZERO, 0);
    world.update();
    await idle();
    expect([world.get(0, 0, 0), world.get(36, 0, 0)]).toEqual([2, 1]);
    anchor.release();
    world.update();
    expect(seen).toEqual([UNLOADED, UNLOADED]);
  });

  test("a listener's error rejects the load that called it, not a flush beside that", async () => {
    const storage = new GatedStorage();
    storage.holds = (call) => call === "get 1_0_0";
    const world = open({ storage });
    const error = new Error("no mesh");
    world.on("load", () => {
      throw error;
    });
    const loaded = watch(world.load(row(0, 1)));
    await idle();
    world.set(0, 0, 0, 1);
    await world.flush();
    await storage.end("get 1_0_0");
    expect(loaded).toEqual({ state: "rejected", error });
  });

  test("a listener's error that its call cannot throw goes to the error listeners, not to a later call", async () => {
    const [boom, noMesh] = [new Error("boom"), new Error("no mesh")];
    const world = open({ generate: ({ from }) => (from.x === 0 ? Promise.reject(boom) : undefined) });
    const heard = [];
    world.on("error", (error, cells) => heard.push([error, cells]));
    const stop = world.on("load", () => {
      throw noMesh;
    });
    await expect(world.load(row(0, 1))).rejects.toBe(boom);
    stop();
    world.update();
    await world.load(row(2));
    expect(heard).toEqual([[noMesh, row(1)]]);
  });

  test("a listener's error waits for its own call, while updates go on", async () => {
    const storage = new GatedStorage();
    storage.holds = (call) => call === "get 1_0_0";
    const world = open({ storage });
    const error = new Error("no mesh");
    world.on("load", ({ from }) => {
      if (from.x === 0) throw error;
    });
    const loaded = watch(world.load(row(0, 1)));
    await idle();
    world.update();
    await storage.end("get 1_0_0");
    expect(loaded).toEqual({ state: "rejected", error });
  });

  test.each([
    ["without storage", undefined],
    ["over a slow storage", { get: idle, set: air }],
  ])("generators may await the chunks below theirs, however many do, %s", async (_, storage) => {
    const world = open({
      storage,
      async generate({ from, to }, values) {
        if (from.y < -8) return;
        await idle();
        await world.load({ from: vec(from.x - 4, from.y - 4, 0), to: vec(to.x, from.y, 4) });
        values.fill(world.get(from.x, from.y - 1, 0) + 1);
      },
    });
    const anchor = world.anchor(cornerOf(-100), vec(32, 0, 0));
    for (let frame = 0; frame < 2; frame++) world.update();
    await Promise.all([world.load(row(0, 149)), world.settle()]);
    expect([anchor.ready, new Set(world.read(row(0, 149)))]).toEqual([true, new Set([3])]);
  });

  test("generators may await a load that began before theirs", async () => {
    const world = open({ storage: { get: idle, set: air }, generate: ({ from }) => (from.x < 0 ? undefined : ground) });
    const ground = world.load(row(-400, -1));
    await world.load(row(0, 199));
    expect(world.stats.chunks).toBe(600);
  });

  test("a listener that throws, or calls update, stops no work", () => {
    const world = open({ generate: air });
    world.on("load", () => world.update());
    const anchor = world.anchor(ZERO);
    expect(() => world.update()).toThrow("update cannot be called from a listener");
    expect(anchor.ready).toBe(true);
  });
});

test("without storage or a generator, residency has nothing to do", async () => {
  const world = open({});
  world.fill(row(0, 1), 3);
  expect(world.anchor(vec(99, 0, 0)).ready).toBe(true);
  world.update();
  await Promise.all([world.settle(), world.load(row(5)), world.unload(row(0)), world.flush()]);
  await world.reset({ from: vec(5, 1, 1), to: vec(6, 2, 2) });
  expect([0, 4, 99].map((x) => world.get(x, 0, 0))).toEqual([3, 0, 0]);
  expect(world.stats).toMatchObject({ chunks: 1, dirty: 0, loads: 0, overBudget: false });
});

test.each([{}, { generate: air }])("the last chunk is named by a range that can be used, given %o", async (options) => {
  const world = open(options);
  const last = 2 ** 30;
  const cells = { from: vec(last, last, last), to: vec(last + 1, last + 1, last + 1) };
  const changes = [];
  await world.load(cells);
  world.set(last, last, last, 7);
  expect([...world.chunks()]).toEqual([cells]);
  world.on("change", (changed) => changes.push([...world.read(changed)]));
  await world.reset(cells);
  expect(changes).toEqual([[0]]);
});

describe("bad input", () => {
  const world = open({ generate: air });
  const anchor = world.anchor(ZERO, 0);
  const vast = { from: ZERO, to: vec(4096, 4096, 8) };
  test.each([
    ["options.maxBytes needs", () => open({ maxBytes: 1 })],
    ["options.maxChunks needs", () => open({ maxChunks: 1 })],
    ["options.maxBytes must", () => open({ generate: air, maxBytes: Number.NaN })],
    ["options.maxChunks must", () => open({ generate: air, maxChunks: -1 })],
    ["options.maxDirtyBytes must", () => open({ generate: air, maxDirtyBytes: "1" })],
    ["options.generate must", () => open({ generate: 1 })],
    ["options.storage must", () => open({ storage: null })],
    ["options.storage.set must", () => open({ storage: { get: air } })],
    ["options.storage.update must", () => open({ storage: { get: air, set: air, update: 1 } })],
    ["radius must", () => world.anchor(ZERO, 33)],
    ["radius.z must", () => world.anchor(ZERO, { x: 1, y: 1 })],
    ["point.x must", () => anchor.moveTo(vec(Number.NaN, 0, 0))],
    ["point must lie within", () => world.anchor(vec(2 ** 31, 0, 0))],
    ["options.maxLoads must", () => world.update({ maxLoads: -1 })],
    ["options.signal must", () => world.settle({ signal: true })],
    ["options.unloaded must", () => world.read(row(0), undefined, { unloaded: -1 })],
    ["2097152 chunks", () => world.load(vast)],
    ["2097152 chunks", () => world.reset(vast)],
    ["inverted", () => world.unload(row(3, 0))],
    ["event must", () => world.on("loaded", air)],
  ])("says %j and changes nothing", async (message, call) => {
    await expect(async () => call()).rejects.toThrow(message);
    await world.settle();
    expect(world.stats).toMatchObject({ chunks: 1, loads: 1 });
  });
});
