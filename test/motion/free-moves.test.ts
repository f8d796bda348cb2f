import { BodyGrid, combine, Mover, TileGrid, translate, VoxelStore } from "partitia";
import { expect, test } from "vitest";
import { Random } from "../support/random.js";
import { box, rect, vec } from "./worlds.js";

// A mover on cells skips its sweeps where it can. Under `translate` it never does, which makes that the reference.
const swept = (world) => translate(world, vec(0, 0, 0));

const KINDS = { 2: { layers: 2 }, 3: { oneWay: vec(0, 1) }, 4: { shape: box(0, 0, 0, 1, 0.5, 1) } };
const [FROM, SIDE] = [-20, 40];

/** Two floors with holes, and clutter between. Few kinds make narrow slots, and many make solid bits. */
function cellAt(random, y, kindCount) {
  const filled = random.chance(Math.abs(y) === 17 || y === -1 ? 0.9 : 0.02);
  return filled ? (random.chance(0.7) ? 1 : random.int(1, kindCount)) : 0;
}

function makeWorld(random, kind, size) {
  const kindCount = random.pick([1, 3, 20]);
  const depth = kind === "tiles" ? 1 : SIDE;
  const cells = { from: vec(FROM, FROM, FROM), to: vec(FROM + SIDE, FROM + SIDE, FROM + depth) };
  const values = Array.from({ length: SIDE * SIDE * depth }, (_, i) =>
    cellAt(random, FROM + (Math.floor(i / SIDE) % SIDE), kindCount),
  );
  const options = { kinds: KINDS, tileSize: size, voxelSize: size, chunkSize: random.pick([4, 16, 32]) };
  const world = kind === "tiles" ? new TileGrid(options) : new VoxelStore({ ...options, ...streaming(kind) });
  if (kind === "streamed voxels") return world.load(cells).then(() => write(world, cells, values));
  return write(world, cells, values);
}

const streaming = (kind) => (kind === "streamed voxels" ? { generate() {} } : {});

function write(world, cells, values) {
  world.write(cells, values);
  return world;
}

const withoutSource = (hit) => hit && { ...hit, source: undefined };
const stateOf = ({ position, moved, ground, contacts, onWall, onCeiling, crushed }) =>
  JSON.stringify([
    position,
    moved,
    withoutSource(ground),
    [...contacts].map(withoutSource),
    onWall,
    onCeiling,
    crushed,
  ]);

/** It refuses some cells of the floor, and some bodies. */
const choosy = ({ id, cell }) => (id + cell.x) % 5 !== 0;

test.each(["tiles", "voxels", "streamed voxels"])("a shape in bare %s moves to the bit as by sweeps", async (kind) => {
  let grounded = 0;
  for (let seed = 0; seed < 16; seed++) {
    const random = new Random(seed);
    const size = random.pick([1, 0.1, 32]);
    const world = await makeWorld(random, kind, size);
    const up = random.pick([1, -1]);
    const width = random.pick([0.6, 1, 2.5]) * size;
    const others = [
      { center: vec(0, 0), radius: width / 2 },
      { start: vec(0, 0), end: vec(0, size), radius: width / 2 },
      { center: vec(0, 0), halfSize: { x: width, y: size, z: size }, rotation: { x: 0, y: 0, z: 0.6, w: 0.8 } },
    ];
    const upright = kind === "tiles" ? rect(0, 0, width, 1.5 * size) : box(0, 0, 0, width, 1.5 * size, width);
    const filter = seed % 3 === 0 ? choosy : undefined;
    const options = { shape: others[seed - 13] ?? upright, filter, up: vec(0, up), stepHeight: random.pick([0, size]) };
    const movers = [new Mover(world, options), new Mover(swept(world), options)];
    const speed = () => random.pick([0, 0.25, -0.25, random.float(-0.4, 0.4)]) * size;

    let delta = vec(0, 0);
    for (let tick = 0; tick < 1000; tick++) {
      if (tick % 100 === 0) {
        const start = vec(random.int(-19, 19) * size, random.int(-4, 4) * size, random.int(-19, 19) * size);
        for (const mover of movers) mover.teleport(start);
      }
      if (tick % 10 === 0) delta = vec(speed(), -up * random.pick([0, 0.3, 0.3, 0.3, -0.1]) * size, speed());
      for (const mover of movers) mover.move(delta);
      expect(stateOf(movers[0]), `seed ${seed}, tick ${tick}`).toBe(stateOf(movers[1]));
      if (movers[0].ground?.source === world) grounded++;
    }
  }
  expect(grounded).toBeGreaterThan(2000);
});

test.each(["tiles", "voxels"])(
  "a box among %s, a second grid and bodies moves to the bit as by sweeps",
  async (kind) => {
    const grounds = new Set();
    for (let seed = 0; seed < 8; seed++) {
      const random = new Random(seed);
      const first = await makeWorld(random, kind, 1);
      const second = await makeWorld(random, kind, random.pick([1, 0.75]));
      // Each has floor where the other has none, and both in between.
      first.fill({ from: vec(5, FROM, FROM), to: vec(SIDE, SIDE, SIDE) }, 0);
      second.fill({ from: vec(FROM, FROM, FROM), to: vec(-5, SIDE, SIDE) }, 0);
      const bodies = new BodyGrid({ dimensions: first.dimensions });
      const lift = new BodyGrid({ dimensions: first.dimensions });
      const anywhere = () => vec(random.int(-19, 19), random.pick([-1, 0, 0, 0.5, 2]), random.int(-19, 19));
      const scatter = (grid, id, { x, y, z }) =>
        grid.set(id, random.chance(0.7) ? box(x, y, z, x + 2, y + 1, z + 2) : { center: vec(x, y, z), radius: 0.5 }, {
          layers: random.pick([1, 1, 2]),
        });
      const count = kind === "tiles" ? 6 : 80;
      for (let id = 0; id < count; id++) scatter(id % 3 ? bodies : lift, id, anywhere());
      const world = combine(...random.shuffled([first, combine(second, bodies), translate(lift, vec(0.5, 0, 0))]));

      const shape = kind === "tiles" ? rect(0, 0, 0.6, 1.5) : box(0, 0, 0, 0.6, 1.5, 0.6);
      const filter = seed % 3 === 0 ? choosy : undefined;
      const movers = [world, swept(world)].map((index) => new Mover(index, { shape, filter, snapDistance: 0.3 }));
      let delta = vec(0, 0);
      for (let tick = 0; tick < 1000; tick++) {
        const start = anywhere();
        if (tick % 50 === 0) for (const mover of movers) mover.teleport(start);
        if (tick % 10 === 0) delta = vec(random.pick([0.25, -0.25, 0.11]), -0.3, random.pick([0, 0.25, -0.17]));
        if (tick % 7 === 0) scatter(bodies, random.int(0, count), anywhere());
        for (const mover of movers) mover.move(delta);
        expect(stateOf(movers[0]), `seed ${seed}, tick ${tick}`).toBe(stateOf(movers[1]));
        expect(movers[0].ground?.source === movers[1].ground?.source).toBe(true);
        grounds.add([first, second, bodies, lift].indexOf(movers[0].ground?.source));
      }
    }
    expect([...grounds].sort()).toEqual([-1, 0, 1, 2, 3]);
  },
);

test.each(["tiles", "voxels", "streamed voxels"])("a box in bare %s notices each edit around it", async (kind) => {
  const random = new Random(3);
  const world = await makeWorld(random, kind, 1);
  const shape = kind === "tiles" ? rect(0, 0, 0.6, 1.5) : box(0, 0, 0, 0.6, 1.5, 0.6);
  const movers = [new Mover(world, { shape }), new Mover(swept(world), { shape })];
  for (let tick = 0; tick < 3000; tick++) {
    if (tick % 50 === 0) {
      const start = vec(random.float(-15, 15), 0, random.float(-15, 15));
      for (const mover of movers) mover.teleport(start);
    }
    const { x, y, z } = movers[0].position;
    const cell = [x + random.int(0, 1) / 2, y + random.int(-1, 1), z].slice(0, world.dimensions).map(Math.floor);
    if (y > -15 && random.chance(0.15)) world.set(...cell, random.pick([0, 1, 1, 2, 5]));
    if (random.chance(0.05)) world.define(5, { layers: random.int(1, 2) });
    for (const mover of movers) mover.move(vec(0.04, -0.1, 0.02));
    expect(stateOf(movers[0]), `tick ${tick}`).toBe(stateOf(movers[1]));
  }
});

test("a box stops where the air that it was flying through has been unloaded", async () => {
  const world = new VoxelStore({ generate() {} });
  const cells = { from: vec(0, 0, 0), to: vec(16, 16, 16) };
  await world.load(cells);
  const mover = new Mover(world, { shape: box(0, 0, 0, 0.5, 0.5, 0.5), position: vec(8.1, 8.1, 8.1) });
  mover.move(vec(0.125, 0, 0));
  await world.unload(cells);
  mover.move(vec(0.125, 0, 0));
  expect([mover.crushed, mover.position.x]).toEqual([true, 8.225]);
});

test.each([0, 1, 2])("contacts that a query filled with %i hits are rewritten by the next move", (count) => {
  const tiles = new TileGrid();
  tiles.set(0, 0, 5);
  tiles.set(9, 9, 7);
  const mover = new Mover(tiles, { shape: rect(0, 0, 0.5, 1), position: vec(0.1, 1) });
  for (let i = 0; i < 3; i++) mover.move(vec(0.01, -1));
  tiles.nearest(vec(9, 8), { count }, mover.contacts);
  mover.move(vec(0.01, -1));
  expect([...mover.contacts]).toEqual([mover.ground]);
});

test("a landing lists its floor once", () => {
  const tiles = new TileGrid();
  tiles.set(0, 0, 5);
  const mover = new Mover(tiles, { shape: rect(0, 0, 0.5, 1), position: vec(0.1, 2) });
  mover.move(vec(0.1, -3));
  expect([...mover.contacts].map(({ id }) => id)).toEqual([5]);
});

test("a filter and a carry may move other movers", () => {
  const tiles = new TileGrid();
  tiles.fill({ from: vec(0, 0), to: vec(50, 1) }, 1);
  const shape = rect(0, 0, 1, 1);
  const other = new Mover(swept(tiles), { shape, position: vec(20, 1) });
  const nudge = () => other.move(vec(0.125, -1));
  const filter = () => nudge() ?? true;
  const mover = new Mover(tiles, { shape, position: vec(1, 1), filter, carry: () => nudge() ?? vec(1, 0) });
  mover.move(vec(0, -1));
  mover.move(vec(2, -1));
  expect(mover.position).toEqual(vec(4, 1));
  expect(other.position.y).toBe(1);
  expect(other.position.x).toBeGreaterThan(20);
});

test("the filter of a free move is told of its floor, and cannot edit the world", () => {
  const [tiles, bodies] = [new TileGrid(), new BodyGrid({ dimensions: 2 })];
  tiles.fill({ from: vec(0, 0), to: vec(50, 1) }, 7);
  let filter = () => true;
  const options = { shape: rect(0, 0, 0.5, 1), position: vec(1.25, 1), filter: (item) => filter(item) };
  const mover = new Mover(combine(tiles, bodies), options);
  mover.move(vec(0, -1));
  const asked = [];
  filter = ({ source, id, cell }) => asked.push([source === tiles, id, cell.x]);
  mover.move(vec(1, -1));
  expect(asked).toEqual([[true, 7, 2]]);
  filter = () => bodies.clear();
  expect(() => mover.move(vec(1, -1))).toThrow("cannot be edited");
  expect(mover.position.x).toBe(2.25);
  bodies.clear();
});
