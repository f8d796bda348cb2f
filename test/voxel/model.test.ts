// Random edits, anchors and calls over a storage that is slow, out of order and fails one time in five, beside an
// array of what every cell should hold. PARTITIA_SEEDS=20 runs twenty times as many seeds.

import { UNLOADED, VoxelStore } from "partitia";
import { expect, test } from "vitest";
import { seeds } from "../conformance/worlds.js";
import { Random } from "../support/random.js";
import { cornerOf, idle, row, vec, watch } from "./worlds.js";

const [FIRST, LAST] = [-6, 5];
const WIDTH = 4 * (LAST - FIRST + 1);
const STEPS = 400;

class Outage extends Error {}

/** Calls wait until `endSome` picks them. A read may see the record as it was at either end of the wait. */
class FlakyStorage {
  records = new Map();
  pending = [];
  saving = new Set();
  faults = [];

  constructor(random) {
    this.random = random;
  }

  get(key) {
    const early = this.records.get(key);
    return this.later(() => (this.random.chance(0.5) ? early : this.records.get(key)));
  }

  set(key, bytes) {
    if (this.saving.has(key)) this.faults.push(`two saves of ${key} at once`);
    this.saving.add(key);
    // A save that reports a failure may have been stored all the same.
    if (this.random.chance(0.3)) this.records.set(key, bytes);
    return this.later(() => this.records.set(key, bytes)).finally(() => this.saving.delete(key));
  }

  later(effect) {
    return new Promise((resolve, reject) => {
      this.pending.push(() => (this.random.chance(0.2) ? reject(new Outage()) : resolve(effect())));
    });
  }

  async endSome() {
    const calls = this.random.shuffled(this.pending);
    this.pending = calls.splice(this.random.int(0, calls.length));
    for (const end of calls) end();
    await idle();
  }
}

const generated = (x) => (x & 4 ? 0 : 1 + (x & 1));
function generate({ from }, values) {
  for (let i = 0; i < values.length; i++) values[i] = generated(from.x + (i & 3));
}

async function play(seed) {
  const random = new Random(seed);
  const storage = new FlakyStorage(random);
  const world = new VoxelStore({
    chunkSize: 4,
    storage,
    generate: seed % 2 ? generate : (cells, values) => storage.later(() => generate(cells, values)),
    ...random.pick([{ maxChunks: 0 }, { maxChunks: 2 }, { maxBytes: 2500 }]),
  });
  const { faults } = storage;
  const expectOutage = (error) => error instanceof Outage || faults.push(error);
  world.on("error", expectOutage);

  // Only the first row of cells is edited. Each edit writes a higher value than any before.
  const model = Array.from({ length: WIDTH }, (_, i) => generated(i + 4 * FIRST));
  const line = { from: cornerOf(FIRST), to: vec(4 * LAST + 4, 1, 1) };
  let version = 2;
  let open = 0;
  const anyChunk = () => random.int(FIRST + 1, LAST - 1);
  const anchors = [0, 1].map((radius) => world.anchor(cornerOf(anyChunk()), vec(radius, 0, 0)));

  async function reopen() {
    const copy = new VoxelStore({ chunkSize: 4, storage: new Map(storage.records), generate });
    await copy.load(line);
    return [...copy.read(line)];
  }
  function call(promise, check = () => {}) {
    open++;
    promise
      .then(check)
      .catch(expectOutage)
      .finally(() => open--);
  }
  function edit() {
    const x = random.int(4 * FIRST, 4 * LAST);
    const cells = { from: vec(x, 0, 0), to: vec(x + random.int(1, 4), 1, 1) };
    if (world.get(x, 0, 0) === UNLOADED || world.get(cells.to.x - 1, 0, 0) === UNLOADED) {
      expect(() => world.fill(cells, 1)).toThrow("not loaded");
      return;
    }
    version++;
    if (random.chance(0.5)) world.fill(cells, version);
    else for (let at = x; at < cells.to.x; at++) world.set(at, 0, 0, version);
    model.fill(version, x - 4 * FIRST, cells.to.x - 4 * FIRST);
  }
  function flush() {
    const promised = [...model];
    call(world.flush(), async () => expect((await reopen()).filter((value, i) => value < promised[i])).toEqual([]));
  }
  const load = (x) => call(world.load(row(x)));
  const often = [edit, edit, edit, () => world.update(), () => storage.endSome(), () => storage.endSome()];
  const seldom = [
    () => random.pick(anchors).moveTo(cornerOf(anyChunk())),
    () => load(anyChunk()),
    () => call(world.settle()),
    () => call(world.unload(row(anyChunk(), LAST))),
    flush,
  ];

  for (let step = 0; step < STEPS; step++) {
    await random.pick(random.chance(0.85) ? often : seldom)();
    const wrong = model.findIndex((value, i) => ![value, UNLOADED].includes(world.get(i + 4 * FIRST, 0, 0)));
    if (wrong >= 0) faults.push(`cell ${wrong + 4 * FIRST} is wrong at step ${step}`);
  }
  while (world.stats.dirty > 0 || open > 0) {
    if (open === 0) flush();
    await storage.endSome();
  }
  expect(faults).toEqual([]);
  expect(await reopen()).toEqual(model);

  // Nothing is held for ever.
  for (const anchor of anchors) anchor.release();
  await world.unload(line);
  expect(world.stats).toMatchObject({ chunks: 0, bytes: 0, loading: 0, saving: 0, failed: 0 });
  expect(world.stats.evictions).toBe(world.stats.loads);
  return version - 2;
}

test("no edit is lost", { timeout: 0 }, async () => {
  let edits = 0;
  for (const seed of seeds(8)) {
    edits += await play(seed).catch((error) => {
      throw new Error(`PARTITIA_SEED=${seed}`, { cause: error });
    });
  }
  expect(edits).toBeGreaterThan(10 * seeds(8).length);
});

test("every call ends, and no edit is lost, when far more is asked than may be in flight", { timeout: 0 }, async () => {
  for (const seed of seeds(4)) {
    const random = new Random(seed);
    const storage = new FlakyStorage(random);
    const world = new VoxelStore({ chunkSize: 4, storage, maxChunks: 100 });
    world.on("error", () => {});
    const anchor = world.anchor(cornerOf(0), vec(32, 0, 0));
    const model = new Array(300).fill(0);
    const calls = [];
    const controllers = [new AbortController()];
    const abortable = () => ({ signal: controllers[controllers.push(new AbortController()) - 1].signal });
    const someChunks = (first = random.int(0, 200)) => row(first, first + random.pick([0, 99]));
    function edit() {
      for (const x of model.keys()) {
        if (world.get(4 * x, 0, 0) !== UNLOADED && random.chance(0.5)) world.set(4 * x, 0, 0, ++model[x]);
      }
    }
    const actions = [
      () => calls.push(watch(world.load(someChunks(), abortable()))),
      () => calls.push(watch(world.settle(abortable()))),
      () => calls.push(watch(world.unload(someChunks()))),
      () => calls.push(watch(world.flush())),
      () => random.pick(controllers.slice(-3)).abort(new Outage()),
      () => anchor.moveTo(cornerOf(random.int(0, 299))),
      () => world.update(),
      () => storage.endSome(),
      edit,
    ];
    for (let step = 0; step < 100; step++) await random.pick(actions)();
    do await storage.endSome();
    while (storage.pending.length > 0);
    const unexpected = calls.filter(({ state, error }) => state !== "resolved" && !(error instanceof Outage));
    expect([...unexpected, ...storage.faults], `PARTITIA_SEED=${seed}`).toEqual([]);

    storage.later = async (effect) => effect();
    await world.flush();
    const copy = new VoxelStore({ chunkSize: 4, storage: storage.records });
    await copy.load(row(0, 299));
    expect(model.map((_, x) => copy.get(4 * x, 0, 0))).toEqual(model);
  }
});
