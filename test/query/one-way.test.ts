import { BodyGrid, TileGrid, VoxelStore } from "partitia";
import { expect, test } from "vitest";

const unitBox = { min: { x: 0, y: 0, z: 0 }, max: { x: 1, y: 1, z: 1 } };
const fromBelow = { origin: { x: 0.5, y: -2, z: 0.5 }, direction: { x: 0, y: 1, z: 0 } };

function cells(world) {
  world.fill({ from: unitBox.min, to: unitBox.max }, 1);
  return [world, (kind) => world.define(1, kind)];
}
const bodies = (world) => [world, (kind) => world.set(1, unitBox, kind)];

test.each([
  ["a tile", ...cells(new TileGrid())],
  ["a voxel", ...cells(new VoxelStore())],
  ["a body", ...bodies(new BodyGrid({ dimensions: 3 }))],
])("a oneWay of null makes %s block from every side", (_, world, give) => {
  const distances = [null, { x: 0, y: 1, z: 0 }, null].map((oneWay) => {
    give({ layers: 2, oneWay });
    return world.raycast(fromBelow)?.distance;
  });
  expect(distances).toEqual([2, undefined, 2]);
});

test("a kind whose oneWay was taken away keeps its other fields", () => {
  const tiles = new TileGrid({ kinds: { 1: { cost: 2, oneWay: { x: 0, y: 1 } } } });
  tiles.define(1, { oneWay: null });
  expect(tiles.kindOf(1)).toStrictEqual({ cost: 2 });
});
