import { SOLID, Terrain, terrainKinds, VoxelStore, WATER } from "partitia";
import { describe, expect, test } from "vitest";

const vec = (x, y, z) => ({ x, y, z });
const ZERO = vec(0, 0, 0);

describe.each([0, 1, 2].flatMap((turns) => [1, 0.1, 32].flatMap((scale) => [0, -48].map((at) => [turns, scale, at]))))(
  "axes turned %i times, scale %d, at %i",
  (turns, scale, at) => {
    const turn = (...xyz) => vec(xyz[turns], xyz[(turns + 1) % 3], xyz[(turns + 2) % 3]);
    const place = (...xyz) => turn(...xyz.map((n) => (n + at) * scale));
    function solid(...cells) {
      const store = new VoxelStore({ voxelSize: scale });
      for (const cell of cells) store.set(...Object.values(turn(...cell.map((n) => n + at))), 1);
      return store;
    }

    test.each([0, -0])("a ray from a border with a component of %d", (zero) => {
      const hit = solid([1, 2, 0]).raycast({ origin: place(4, 2.5, 0.5), direction: turn(-1, zero, 0) });
      expect(hit.distance / scale).toBeCloseTo(2, 9);
      expect(hit.normal).toEqual(turn(1, 0, 0));
    });

    test("a ray does not slip through a corner", () => {
      const store = solid([1, 0, 0], [0, 1, 0]);
      const ray = { origin: place(0.5, 0.5, 0.5), direction: turn(1, 1, 0) };
      expect(store.raycast(ray).distance / scale).toBeCloseTo(Math.SQRT1_2, 9);
      expect(store.raycastAll(ray).length).toBe(2);
    });

    test("a ray in the plane between two cells hits", () => {
      const hit = solid([2, 0, 0], [2, 1, 0]).raycast({ origin: place(0, 1, 0.5), direction: turn(1, 0, 0) });
      expect(hit.distance / scale).toBeCloseTo(2, 9);
    });

    test.each([0, 1])("a ray onto a joint from %i above reports the exposed face", (height) => {
      const ray = { origin: place(1 - height, 1 + height, 0.5), direction: turn(1, -1, 0) };
      expect(solid([0, 0, 0], [1, 0, 0]).raycast(ray).normal).toEqual(turn(0, 1, 0));
    });

    test("the way out of a floor is up, even where a neighbour is nearer", () => {
      const floor = solid([0, 0, 0], [1, 0, 0], [0, -1, 0], [1, -1, 0]);
      const hit = floor.sweep({ min: place(0.9, 0.7, 0.4), max: place(0.95, 0.8, 0.6) }, ZERO);
      expect([hit.inside, hit.normal]).toEqual([true, turn(0, 1, 0)]);
      expect(hit.depth / scale).toBeCloseTo(0.3, 9);
    });

    test("the way out of the corner of a room does not lead through its walls", () => {
      const room = solid([0, 0, 0], [1, 0, 0], [0, 1, 0]);
      const hit = room.sweep({ min: place(0.9, 0.9, 0.2), max: place(1.5, 1.5, 0.8) }, ZERO);
      expect(hit.depth / scale).toBeCloseTo(0.1, 9);
      expect([turn(1, 0, 0), turn(0, 1, 0)]).toContainEqual(hit.normal);
    });

    test("negative and far cells do not alias", () => {
      const store = new VoxelStore({ voxelSize: scale });
      const cells = [-(2 ** 30), -17, -16, -1, 0, 16384, 2 ** 30 - 1, 2 ** 30].map((n) => turn(n, at, at));
      for (const [i, { x, y, z }] of cells.entries()) store.set(x, y, z, i + 1);
      expect(cells.map(({ x, y, z }) => store.get(x, y, z))).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
      expect(cells.map(({ x, y, z }) => store.cellAt(store.cellBox(x, y, z).min))).toEqual(cells);
      expect(() => store.set(...Object.values(turn(2 ** 32, 0, 0)), 1)).toThrow(RangeError);
    });
  },
);

test("terrain puts water on its own layer", () => {
  const store = new VoxelStore({ kinds: terrainKinds });
  store.write({ from: ZERO, to: vec(1, 3, 1) }, [Terrain.Ground, Terrain.Underwater, Terrain.WaterSurface]);
  const down = { origin: vec(0.5, 9.5, 0.5), direction: vec(0, -1, 0) };
  expect(store.raycast(down, { mask: SOLID }).id).toBe(Terrain.Ground);
  expect(store.raycast(down, { mask: WATER }).id).toBe(Terrain.WaterSurface);
});

test("chunks lists those that are not all air, in order", () => {
  const store = new VoxelStore({ chunkSize: 4 });
  for (const x of [9, -1, 5]) store.set(x, 0, 0, 1);
  store.set(5, 0, 0, 0);
  expect([...store.chunks()]).toEqual([-4, 8].map((x) => ({ from: vec(x, 0, 0), to: vec(x + 4, 4, 4) })));
});

test("bulk edits and reads keep to their limits", () => {
  const store = new VoxelStore();
  const cube = (side) => ({ from: ZERO, to: vec(side, side, side) });
  expect(() => store.fill(cube(2048), 1)).toThrow(/chunks.*limit/);
  expect(() => store.read(cube(1024))).toThrow(/cells.*limit/);
  expect(() => store.write(cube(1024), [])).toThrow(/cells.*limit/);
  expect(() => store.read(cube(2), new Uint16Array(7))).toThrow(/out/);
  expect(() => store.read(cube(2), new Uint8Array(8))).toThrow(TypeError);
  expect(() => store.write(cube(2), [1, 1, 1, 1, 1, 1, 1, 65536])).toThrow(/values\[7\]/);
  expect(store.bounds()).toBeNull();
});
