// Each structure with `count` items of about one unit, equally dense whatever their number. The world runs from 0 to
// `side` along x, and along y in 2D or z in 3D, where it is `HEIGHT` high.

import { BodyGrid, BspTree, HeightField, HexGrid, Instances, MeshTree, TileGrid, VoxelStore } from "../library.js";
import { Random } from "../worlds/random.js";

export const HEIGHT = 8;

export const sideFor = (dimensions, count) => Math.round(Math.sqrt(count * (dimensions === 2 ? 8 : 2)));

function places(dimensions, count) {
  const [random, side] = [new Random(count), sideFor(dimensions, count)];
  return Array.from({ length: count }, () => {
    const [x, y, z] = [side, dimensions === 2 ? side : HEIGHT, side].map((most) => random.between(0, most - 1));
    return { x, y, z: dimensions === 2 ? 0 : z };
  });
}

export const beside = ({ x, y, z }, dx, dy = dx, dz = dx) => ({ x: x + dx, y: y + dy, z: z + dz });

function filled(grid, count) {
  for (const [i, place] of places(grid.dimensions, count).entries()) {
    grid.set(...Object.values(place).slice(0, grid.dimensions).map(Math.floor), 1 + (i % 3));
  }
  return grid;
}

async function streamed(count) {
  const store = new VoxelStore({ generate() {} });
  const far = sideFor(3, count) + 32;
  await store.load({ from: { x: -32, y: -32, z: -32 }, to: { x: far, y: HEIGHT + 32, z: far } });
  return filled(store, count);
}

/** Half boxes and half balls. */
function bodies(dimensions, count) {
  const grid = new BodyGrid({ dimensions });
  for (const [id, min] of places(dimensions, count).entries()) {
    grid.set(id, id % 2 === 0 ? { min, max: beside(min, 1) } : { center: beside(min, 0.5), radius: 0.5 });
  }
  return grid;
}

function triangles(Tree, count) {
  const random = new Random(1);
  const corner = ({ x, y, z }) => [x, y, z].map((at) => at + random.between(0, 1));
  return new Tree({ positions: places(3, count).flatMap((at) => [at, at, at].flatMap(corner)) });
}

function terrain(count) {
  const [random, columns] = [new Random(2), (sideFor(3, count) >> 1) + 1];
  const heights = Float32Array.from({ length: columns * columns }, () => random.between(1, 3));
  return new HeightField({ heights, columns, cellSize: 2 });
}

function props(count) {
  const [random, scene] = [new Random(3), new Instances({ dimensions: 3 })];
  const prop = new BspTree({ positions: Array.from({ length: 9 * 4 }, () => random.between(-0.3, 0.3)) });
  for (const [id, place] of places(3, count).entries()) {
    scene.set(id, prop, { position: beside(place, 0.5), rotation: aboutY(random.between(0, 6)) });
  }
  return scene;
}

export const aboutY = (angle) => ({ x: 0, y: Math.sin(angle / 2), z: 0, w: Math.cos(angle / 2) });

export const STRUCTURES = {
  tiles: (count) => filled(new TileGrid(), count),
  hexagons: (count) => filled(new HexGrid({ tileSize: { x: 1, y: 4 / 3 }, side: 2 / 3 }), count),
  voxels: (count) => filled(new VoxelStore(), count),
  "streamed voxels": streamed,
  "2D bodies": (count) => bodies(2, count),
  "3D bodies": (count) => bodies(3, count),
  BspTree: (count) => triangles(BspTree, count),
  MeshTree: (count) => triangles(MeshTree, count),
  HeightField: terrain,
  Instances: props,
};
