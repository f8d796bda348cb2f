import { BodyGrid, Mover, SOLID, Terrain, terrainKinds, VoxelStore } from "partitia";
import { expect, test } from "vitest";
import { Random } from "../../support/random.js";
import { recipe } from "./recipe.js";

const placeBlock = recipe("placeBlock");
const AXES = ["x", "y", "z"];
const vector = (make) => Object.fromEntries(AXES.map((axis) => [axis, make(axis)]));
const cube = (from, to) => ({ from: vector(() => from), to: vector(() => to) });
const [SLAB, BALL, BRICK] = [20, 21, 22];
const kinds = {
  ...terrainKinds,
  [SLAB]: { shape: { min: vector(() => 0), max: { x: 1, y: 0.5, z: 1 } } },
  [BALL]: { shape: { center: vector(() => 0.5), radius: 0.5 } },
};

test.each([1, 0.6, 1.7])("a jumping player builds only in free cells, with voxels of %d", (voxelSize) => {
  const random = new Random(5);
  const counts = { placed: 0, refused: 0 };
  for (let round = 0; round < 20; round++) {
    const world = new VoxelStore({ voxelSize, kinds });
    world.fill({ from: { x: -99, y: -1, z: -99 }, to: { x: 99, y: 0, z: 99 } }, Terrain.Ground);
    for (let i = 0; i < 30; i++) {
      const [x, z] = [0, 0].map(() => Math.floor(random.float(-5, 5)));
      world.set(x, 0, z, random.pick([SLAB, BALL, Terrain.Underwater]));
    }
    const shape = { min: { x: -0.3, y: 0, z: -0.3 }, max: { x: 0.3, y: 1.8, z: 0.3 } };
    const player = new Mover(world, { shape, position: { x: 0.1, y: 2, z: 0.1 } });
    const creatures = new BodyGrid({ dimensions: 3 });
    let built = null;
    world.on("change", ({ from }) => (built = from));

    for (let step = 0; step < 60; step++) {
      player.move({ x: random.float(-0.4, 0.4), y: random.float(-1, 0.5), z: random.float(-0.4, 0.4) });
      const [min, max] = [shape.min, shape.max].map((end) => vector((axis) => player.position[axis] + end[axis]));
      creatures.set(0, { min, max });
      const ray = { origin: { ...player.position, y: min.y + 1.6 }, direction: vector(() => random.float(-1, 1)) };
      const before = world.read(cube(-20, 20));
      built = null;
      const placed = placeBlock(world, creatures, ray, BRICK, 3);
      expect(placed).toBe(built !== null);
      if (world.raycast(ray, { mask: SOLID, maxDistance: 3 })) counts[placed ? "placed" : "refused"]++;
      if (!placed) continue;
      const shared = (axis) =>
        Math.min(max[axis], (built[axis] + 1) * voxelSize) - Math.max(min[axis], built[axis] * voxelSize);
      expect(Math.min(...AXES.map(shared))).toBeLessThan(1e-9);
      const replaced = before[built.x + 20 + 40 * (built.y + 20 + 40 * (built.z + 20))];
      expect([Terrain.Air, Terrain.Underwater]).toContain(replaced);
    }
  }
  expect(Math.min(counts.placed, counts.refused)).toBeGreaterThan(20);
});

test("a block fits under the feet, flush", () => {
  const [world, creatures] = [new VoxelStore({ voxelSize: 0.1 }), new BodyGrid({ dimensions: 3 })];
  world.set(0, 1, 0, BRICK);
  creatures.set(0, { min: { x: 0, y: 0.3, z: 0 }, max: { x: 0.1, y: 2, z: 0.1 } });
  const ray = { origin: { x: 0.05, y: 1.8, z: 0.05 }, direction: { x: 0, y: -1, z: 0 } };
  expect([1, 2].map(() => placeBlock(world, creatures, ray, BRICK))).toEqual([true, false]);
});

test("nothing is built against unloaded space", async () => {
  const world = new VoxelStore({ generate() {} });
  await world.load(cube(0, 16));
  const ray = { origin: vector(() => 14.5), direction: { x: 1, y: 0, z: 0 } };
  expect(placeBlock(world, new BodyGrid({ dimensions: 3 }), ray, BRICK)).toBe(false);
});
