import { createHit, VoxelStore } from "partitia";
import { expect, test } from "vitest";
import { Random } from "../support/random.js";
import { bitsOf, byGeneralWalk } from "./general-walk.js";

const SEEDS = Number(process.env.PARTITIA_SEEDS ?? 1);
const kinds = { 2: { layers: 2 }, 3: { shape: { min: { x: 0, y: 0, z: 0 }, max: { x: 1, y: 0.5, z: 1 } } } };
const vector = (make) => ({ x: make("x"), y: make("y"), z: make("z") });

/** Rough ground with blocks in the air, all in memory or ending in unloaded space. */
function landscape(random, voxelSize, centre) {
  const streamed = random.chance(0.4);
  const store = new VoxelStore({
    voxelSize,
    kinds,
    chunkSize: random.pick([4, 8]),
    ...(streamed && { generate() {} }),
  });
  if (streamed) {
    store.anchor(vector(() => centre * voxelSize));
    store.update();
  }
  for (let x = -4; x < 8; x++) {
    for (let y = -4; y < 8; y++) {
      for (let z = -4; z < 8; z++) {
        if (!random.chance(y < 0 ? 0.9 : 0.07)) continue;
        store.set(centre + x, centre + y, centre + z, random.pick([1, 1, 1, 1, 4, 5, 6, 2, 3]));
      }
    }
  }
  return store;
}

test.each([
  [1, 0],
  [0.1, 0],
  [0.5, -4096],
  [1e-6, 1024],
  [3e5, 2 ** 20],
])("voxels of %d around cell %d answer directly as the general walk does, to the bit", (size, centre) => {
  const random = new Random(centre);
  const tolerance = (Math.abs(centre) + 3) * 2 ** -40;
  const nudge = () => (random.chance(0.25) ? random.float(-3, 3) * random.pick([1, 10, 1000]) * tolerance : 0);
  const number = (min, max) =>
    random.chance(0.4) ? random.int(2 * min, 2 * max) / 2 + nudge() : random.float(min, max);
  const out = createHit();
  for (let world = 0; world < 3 * SEEDS; world++) {
    const store = landscape(random, size, centre);
    for (let i = 0; i < 250; i++) {
      const start = vector((axis) => (centre + number(axis === "y" ? 0 : -4, 7)) * size);
      const sides = vector(() => random.pick([0.6, 1, 1.8, 0.01]) * size);
      const delta = vector(() => (random.chance(0.2) ? nudge() : number(-2, 2) * random.pick([1, 1, 1e-3])) * size);
      const options = { mask: random.pick([1, -1]), unloaded: random.pick(["solid", "empty"]) };
      options.maxDistance = random.chance(0.3) ? undefined : number(1, 32) * size;

      const ray = { origin: start, direction: delta };
      if (delta.x !== 0) {
        expect(bitsOf(store.raycast(ray, options, out))).toBe(
          bitsOf(byGeneralWalk(store, () => store.raycast(ray, options))),
        );
      }
      // Sliding on from each contact tries boxes that touch.
      for (let slide = 0; slide < 4; slide++) {
        const box = { min: start, max: vector((axis) => start[axis] + sides[axis]) };
        const hit = store.sweep(box, delta, options, out);
        expect(bitsOf(hit)).toBe(bitsOf(byGeneralWalk(store, () => store.sweep(box, delta, options))));
        if (hit === null || hit.inside) break;
        for (const axis of "xyz") {
          start[axis] += hit.t * delta[axis];
          if (hit.normal[axis] !== 0 && random.chance(0.7)) delta[axis] = 0;
        }
      }
    }
  }
});

test("short rays and sweeps refuse bad input as any other does", () => {
  const store = new VoxelStore();
  store.set(0, -1, 0, 1);
  const [at, down] = [vector(() => 0.5), { x: 0, y: -1, z: 0 }];
  const box = { min: at, max: vector(() => 0.7) };
  const near = { maxDistance: 2 };
  for (const bad of [NaN, Infinity, "0.5", undefined, null]) {
    for (const axis of "xyz") {
      const spoilt = { ...at, [axis]: bad };
      for (const options of [near, undefined]) {
        expect(() => store.raycast({ origin: spoilt, direction: down }, options)).toThrow(`ray.origin.${axis}`);
        expect(() => store.raycast({ origin: at, direction: spoilt }, options)).toThrow(`ray.direction.${axis}`);
      }
      expect(() => store.sweep({ ...box, min: spoilt }, down)).toThrow(`shape.min.${axis}`);
      expect(() => store.sweep({ ...box, max: spoilt }, down)).toThrow(`shape.max.${axis}`);
      expect(() => store.sweep(box, spoilt)).toThrow(`delta.${axis}`);
    }
  }
  for (const options of [{ mask: 0.5 }, { mask: null }, { unloaded: "air" }, { filter: 1 }]) {
    const name = `options.${Object.keys(options)[0]}`;
    expect(() => store.raycast({ origin: at, direction: down }, { ...near, ...options })).toThrow(name);
    expect(() => store.sweep(box, down, options)).toThrow(name);
  }
  expect(() => store.sweep({ ...box, center: at, radius: 1 }, down)).toThrow("fits a box and a sphere");
  expect(() => store.sweep(box, at, undefined, {})).toThrow("createHit");
  const out = createHit();
  const filter = () => store.sweep(box, down, undefined, out);
  expect(() => store.sweep(box, down, { filter }, out)).toThrow("out is in use");
});

test("a direct hit counts as a use of its chunk", () => {
  const [at, down] = [vector(() => 1.5), { x: 0, y: -1, z: 0 }];
  const queries = [
    (store) => store.raycast({ origin: at, direction: down }, { maxDistance: 2 }),
    (store) => store.sweep({ min: at, max: vector(() => 1.7) }, down),
  ];
  for (const query of queries) {
    const store = new VoxelStore({ chunkSize: 4, maxChunks: 3, generate: (_, values) => void values.fill(1, 16, 20) });
    const anchor = store.anchor(at, 0);
    for (const x of [5, 9, 9, 9, 13]) {
      store.update();
      anchor.moveTo({ ...at, x });
    }
    expect(query(store).cell).toEqual({ x: 1, y: 0, z: 1 });
    store.update();
    expect([store.get(1, 0, 1), store.get(5, 0, 1)]).toEqual([1, -1]);
  }
});
