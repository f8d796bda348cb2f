import { BodyGrid, combine, defineStructure, TileGrid, translate, VoxelStore } from "partitia";
import { expect, test } from "vitest";
import { bitsOf } from "../cells/general-walk.js";
import { Random } from "../support/random.js";

const vec = (x, y, z = 0) => ({ x, y, z });

// A view is never skipped, so parts behind views that move nothing are the reference.
test.each([2, 3])("parts that are skipped, or asked alone, change no answer in %iD", (dimensions) => {
  const random = new Random(dimensions);
  const cells = () => (dimensions === 2 ? new TileGrid() : new VoxelStore({ chunkSize: 4 }));
  const parts = [cells(), new BodyGrid({ dimensions }), cells(), new BodyGrid({ dimensions })];
  const anywhere = (middle) => vec(middle + random.int(-12, 12) / 2, random.int(-8, 8) / 2, random.int(-4, 4) / 2);
  function edit(part, at) {
    if (part instanceof BodyGrid) {
      part.set(random.int(0, 30), { center: at, radius: 0.5 }, { layers: random.int(1, 2) });
    } else {
      part.set(...[at.x, at.y, at.z].slice(0, dimensions).map(Math.floor), random.int(0, 3));
    }
  }
  for (const [i, part] of parts.entries()) for (let n = 0; n < 20; n++) edit(part, anywhere(9 * i));
  const world = combine(...parts);
  const reference = combine(...parts.map((part) => translate(part, vec(0, 0))));

  const sources = new Set();
  for (let turn = 0; turn < 1500; turn++) {
    const at = anywhere(random.float(-5, 35 + turn / 50));
    // Each edit is where the next query looks, and often beyond the part's bounds.
    if (turn % 40 === 39) edit(random.pick(parts), at);
    const direction = random.chance(0.5) ? random.direction(dimensions) : vec(random.pick([1, -1]), 0);
    const options = { maxDistance: random.pick([0.5, 1, 4]), mask: random.pick([1, -1]) };
    if (random.chance(0.2)) options.filter = ({ id }) => id !== 2;
    for (const [method, ...inputs] of [
      ["raycast", { origin: at, direction }],
      ["sweep", { center: at, radius: 0.5 }, direction],
      ["overlap", { center: at, radius: 1 }],
      ["nearest", at],
    ]) {
      const [ours, expected] = [world, reference].map((index) => index[method](...inputs, options));
      expect(bitsOf(ours), `${method} at turn ${turn}`).toBe(bitsOf(expected));
      if (method !== "raycast") continue;
      expect(ours?.source === expected?.source).toBe(true);
      sources.add(ours?.source);
    }
  }
  expect(sources.size).toBe(parts.length + 1);
});

test("a part that changes without an edit is never skipped", async () => {
  const offset = vec(100, 0);
  const [near, lift, streamed] = [new VoxelStore(), new VoxelStore(), new VoxelStore({ generate() {} })];
  lift.set(0, 0, 0, 5);
  const own = { at: 100 };
  const boxOf = () => ({ min: vec(own.at, 0, 0), max: vec(own.at + 1, 1, 1) });
  const mine = defineStructure({ dimensions: 3, bounds: boxOf, search: (search) => search.offer(9, boxOf()) });
  const world = combine(near, translate(lift, offset), mine);
  const ask = (index) => Array.from({ length: 50 }, () => index.overlapPoint(vec(0.5, 0.5, 0.5))).pop();
  expect(ask(world).length).toBe(0);
  offset.x = own.at = 0;
  expect([...ask(world).sort()].map(({ id }) => id)).toEqual([5, 9]);
  await streamed.load({ from: vec(96, 0, 0), to: vec(97, 1, 1) });
  expect(ask(combine(near, streamed)).incomplete).toBe(true);
});

test("the filter of a ray cannot edit a part that the ray does not reach", () => {
  const [tiles, bodies] = [new TileGrid(), new BodyGrid({ dimensions: 2 })];
  tiles.set(1, 0, 1);
  const options = { maxDistance: 2, filter: () => bodies.clear() };
  const ray = { origin: vec(0.5, 0.5), direction: vec(1, 0) };
  expect(() => combine(tiles, bodies).raycast(ray, options)).toThrow("cannot be edited");
  bodies.clear();
});
