import { TileGrid, VoxelStore } from "partitia";
import { describe, expect, test } from "vitest";
import { Random } from "../support/random.js";
import { bitsOf, byGeneralWalk } from "./general-walk.js";

const SEEDS = Number(process.env.PARTITIA_SEEDS ?? 1);
const kinds = {
  2: { layers: 2 },
  3: { oneWay: { x: 0, y: 1, z: 0 } },
  4: { shape: { min: { x: 0, y: 0, z: 0 }, max: { x: 1, y: 0.5, z: 1 } } },
};
const FILTERS = [undefined, undefined, ({ cell }) => (cell.x + cell.y + cell.z) % 3 !== 0];

describe.each([
  ["tiles", 2, (tileSize) => new TileGrid({ tileSize, kinds })],
  ["oblong tiles", 2, (x) => new TileGrid({ tileSize: { x, y: x / 2 }, origin: { x: x / 4, y: -x }, kinds })],
  ["voxels", 3, (voxelSize) => new VoxelStore({ voxelSize, chunkSize: 4, kinds })],
])("the specialised loops over %s", (_, dimensions, create) => {
  test.each([1, 0.1, 32, 1e-6])("agree with the general walk to the bit at scale %d", (scale) => {
    const random = new Random(dimensions);
    const grid = create(scale);
    const radius = dimensions === 2 ? 40 : 9;
    const perAxis = (make) => Array.from({ length: dimensions }, make);
    for (let i = 0; i < 700; i++) {
      const [x, y, z = 0] = perAxis(() => random.int(-radius, radius));
      const [width, height, depth = 1] = perAxis(() => (i % 8 === 0 ? random.int(1, 4) : 1));
      const to = { x: x + width, y: y + height, z: z + depth };
      grid.fill({ from: { x, y, z }, to }, random.pick([1, 1, 1, 1, 2, 3, 4]));
    }

    for (let i = 0; i < 400 * SEEDS; i++) {
      const snapped = random.pick([0, 0.5, 1]);
      const number = (max) => (random.chance(snapped) ? random.int(-4 * max, 4 * max) / 4 : random.float(-max, max));
      const vector = (max) => ({ x: number(max) * scale, y: number(max) * scale, z: number(max) * scale });
      const [at, delta] = [vector(radius + 4), vector(random.pick([0.5, 2, 2, 12]))];
      const beside = (x, y, z) => ({ x: at.x + x * scale, y: at.y + y * scale, z: at.z + z * scale });
      const round = random.pick([0.25, 0.5, 0.7, 2]) * scale;
      const shapes = () => [
        { min: at, max: beside(0.75, 1.8, 1) },
        { min: at, max: beside(3, 2, 2.5) },
        { center: at, radius: round },
        { start: at, end: beside(0, 1.25, 0), radius: round },
        { start: at, end: beside(1, 0.5, -0.75), radius: round },
        dimensions === 2 ? { points: [at, beside(1.5, 0.25, 0), beside(0.5, 1, 0)] } : { center: at, radius: 0 },
      ];
      const options = { mask: random.pick([1, -1]), filter: random.pick(FILTERS) };
      options.maxDistance = random.pick([undefined, 4 * scale]);
      function check(method, ...inputs) {
        const ask = () => grid[method](...inputs, options);
        const answer = ask();
        const [ours, general] = [bitsOf(answer), bitsOf(byGeneralWalk(grid, ask))];
        if (ours !== general) expect(ours, `${method} ${JSON.stringify([inputs, options])}`).toBe(general);
        return answer;
      }

      if (delta.x !== 0 || delta.y !== 0) {
        for (const method of ["raycast", "raycastAll"]) check(method, { origin: at, direction: delta });
      }
      check("nearest", at);
      check("overlap", random.pick(shapes()));
      if (dimensions === 2)
        check("overlap", { x: at.x, y: at.y, width: random.pick([0, 0.75, 1]) * scale, height: scale });
      // Sliding on from each contact tries shapes that touch.
      for (let slide = 0, which = random.int(0, 5); slide < 3; slide++) {
        const hit = check("sweep", shapes()[which], delta);
        if (slide > 0) check("overlap", shapes()[which]);
        if (hit === null || hit.inside) break;
        for (const axis of "xyz") {
          at[axis] += hit.t * delta[axis];
          if (hit.normal[axis] !== 0 && random.chance(0.7)) delta[axis] = 0;
        }
      }
    }
  });
});

test("a ray that meets a shape just where it leaves the cell gives the tie to the lower cell", () => {
  const carpet = { shape: { min: { x: 0, y: 0, z: 0 }, max: { x: 1, y: 0, z: 1 } } };
  const store = new VoxelStore({ kinds: { 2: carpet } });
  store.set(0, 0, 0, 1);
  store.set(0, 1, 0, 2);
  const ray = { origin: { x: 0.5, y: 3.5, z: 0.5 }, direction: { x: 0, y: -1, z: 0 } };
  expect(store.raycast(ray)).toMatchObject({ id: 1, distance: 2.5 });
  expect(store.raycast(ray)).toEqual(store.raycastAll(ray).at(0));
});

test("a box does not pass through tiles that are as thin as the tolerance", () => {
  const tiles = new TileGrid({ tileSize: { x: 1000, y: 1 } });
  tiles.set(2 ** 30 - 1, 0, 1);
  const box = { x: (2 ** 30 - 1) * 1000, y: 2.5, width: 500, height: 0.6 };
  expect(tiles.sweep(box, { x: 0, y: -5 })?.distance).toBe(1.5);
});

test.each([2, 3])("long rays among scattered chunks agree with the general walk to the bit in %iD", (dimensions) => {
  const random = new Random(dimensions);
  const grid = dimensions === 2 ? new TileGrid({ kinds }) : new VoxelStore({ kinds, chunkSize: 8 });
  const reach = dimensions === 2 ? 600 : 60;
  const anyCell = () => Array.from({ length: dimensions }, () => random.int(-reach, reach));
  const cells = Array.from({ length: 200 }, anyCell);
  for (const cell of cells) grid.set(...cell, random.pick([1, 1, 1, 2, 3, 4]));
  const within = () => random.pick([0.5, 0.5, 0, 1, 1e-9, random.float(0, 1)]);
  let hits = 0;
  for (let i = 0; i < 1500 * SEEDS; i++) {
    const [x, y, z = 0] = random.pick(cells).map((at) => at + within());
    // Small whole steps pass through corner after corner.
    const step = () => (random.chance(0.6) ? random.int(-2, 2) : random.float(-1, 1) * random.pick([1, 1e-4, 1e-9]));
    const direction = { x: step() || 1, y: step(), z: step() };
    const back = random.int(1, random.pick([6, reach]));
    const origin = { x: x - back * direction.x, y: y - back * direction.y, z: z - back * direction.z };
    const options = { maxDistance: random.pick([undefined, back, 2 * back]), filter: random.pick(FILTERS) };
    for (const method of ["raycast", "raycastAll"]) {
      const ask = () => bitsOf(grid[method]({ origin, direction }, options));
      expect(ask(), JSON.stringify([method, origin, direction, options])).toBe(byGeneralWalk(grid, ask));
    }
    if (grid.raycast({ origin, direction }, options) !== null) hits++;
  }
  expect(hits).toBeGreaterThan(400 * SEEDS);
});
