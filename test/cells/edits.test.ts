import { TileGrid, VoxelStore } from "partitia";
import { describe, expect, test } from "vitest";
import { Random } from "../support/random.js";

const vec = (x, y, z = 0) => ({ x, y, z });

function cellsOf({ from, to }) {
  const cells = [];
  for (let z = from.z; z < Math.max(to.z, from.z + 1); z++) {
    for (let y = from.y; y < to.y; y++) for (let x = from.x; x < to.x; x++) cells.push([x, y, z]);
  }
  return cells;
}

describe.each([
  ["tiles", 2, 22, () => new TileGrid()],
  ["voxels in chunks of 4", 3, 4, () => new VoxelStore({ chunkSize: 4 })],
  ["voxels in chunks of 8", 3, 6, () => new VoxelStore({ chunkSize: 8 })],
])("%s", (_, dimensions, radius, create) => {
  test.each([0, 1, 2, 3])("edits agree with a Map, seed %i", (seed) => {
    const random = new Random(seed);
    const grid = create();
    const model = new Map();
    const middle = [0, -1000, 2 ** 30 - 200, 200 - 2 ** 30][seed];
    const perAxis = (make) => vec(make("x"), make("y"), dimensions === 3 ? make("z") : 0);
    const all = { from: perAxis(() => middle - radius), to: perAxis(() => middle + 3 * radius) };
    const note = (cell, id) => (id === 0 ? model.delete(`${cell}`) : model.set(`${cell}`, id));

    for (let step = 0; step < 40; step++) {
      const most = random.pick([1, 3, 20, 60_000]);
      const anyId = () => (random.chance(0.4) ? 0 : random.int(1, most));
      const from = perAxis(() => middle + random.int(-radius, radius));
      const range = { from, to: perAxis((axis) => from[axis] + random.int(1, 2 * radius)) };
      const cells = cellsOf(range);
      const way = random.pick(["set", "fill", "write"]);
      const ids = random.chance(0.5) || way === "fill" ? Array(cells.length).fill(anyId()) : cells.map(anyId);
      if (way === "fill") grid.fill(range, ids[0]);
      if (way === "write") grid.write(range, ids);
      for (const [i, cell] of cells.entries()) {
        if (way === "set") grid.set(...cell.slice(0, dimensions), ids[i]);
        note(cell, ids[i]);
      }
      if (step % 20 !== 19) continue;

      const held = cellsOf(all).filter((cell) => model.has(`${cell}`));
      const ends = (end) => perAxis((axis) => end(held.map((cell) => cell["xyz".indexOf(axis)])));
      const extent = { from: ends((at) => Math.min(...at)), to: ends((at) => Math.max(...at) + 1) };
      expect(grid.extent?.() ?? extent).toEqual(extent);
      expect(grid.bounds()).toEqual({ min: extent.from, max: extent.to });
      expect(grid.read(all).join()).toBe(`${cellsOf(all).map((cell) => model.get(`${cell}`) ?? 0)}`);
      expect(held.every((cell) => grid.get(...cell) === model.get(`${cell}`))).toBe(true);
      expect(grid.overlap({ min: all.from, max: all.to }).length).toBe(model.size);
      expect(grid.size ?? model.size).toBe(model.size);
    }
    grid.fill({ from: perAxis(() => -(2 ** 30)), to: perAxis(() => 2 ** 30) }, 0);
    expect([grid.bounds(), grid.field.store.table.size]).toEqual([null, 0]);
  });
});

test.each([2, 4, 16, 200, 3000])("any block of voxels with %i values reads as it was written", (count) => {
  const random = new Random(count);
  for (const chunkSize of [8, 16, 64]) {
    const store = new VoxelStore({ chunkSize });
    const palette = Array.from({ length: count }, (_, i) => (i === 0 ? 0 : random.int(1, 0xffff)));
    const range = { from: vec(-16, 0, 0), to: vec(48, 16, 16) };
    let value = 0;
    const values = new Uint16Array(64 * 16 * 16).map(() => {
      if (random.chance(count > 16 ? 0.8 : 0.1)) value = random.pick(palette);
      return value;
    });
    store.write(range, values);
    const chunk = { from: vec(48, 0, 0), to: vec(64, 16, 16) };
    store.write(chunk, values.subarray(0, 4096));
    expect(store.read(chunk).join()).toBe(values.subarray(0, 4096).join());

    for (let i = 0; i < 8; i++) {
      const from = vec(random.int(-20, 20), random.int(-2, 8), random.int(-2, 8));
      const block = { from, to: vec(random.int(from.x + 1, 48), random.int(9, 18), random.int(9, 18)) };
      const expected = cellsOf(block).map(([x, y, z]) =>
        x < -16 || ((y | z) & ~15) !== 0 ? 0 : values[x + 16 + 64 * (y + 16 * z)],
      );
      const padded = new Uint16Array(expected.length + 2).fill(7);
      store.read(block, padded.subarray(1));
      expect(padded.join()).toBe([7, ...expected, 7].join());
    }
  }
});

test("a chunk that is dropped leaves its memory to the next", () => {
  const store = new VoxelStore();
  const pages = new Set();
  for (let chunk = 0; chunk < 50; chunk++) {
    store.set(16 * chunk, 0, 0, 1);
    const { store: chunks } = store.field;
    pages.add(chunks.table.find(chunk, 0, 0).data);
    chunks.remove(chunks.table.find(chunk, 0, 0));
  }
  expect(pages.size).toBe(1);
});

test("a palette grows and shrinks with its values, and an emptied chunk is freed", () => {
  const store = new VoxelStore();
  const { table } = store.field.store;
  const paint = (valueAt) => {
    for (let i = 0; i < 300; i++) store.set(i & 15, (i >> 4) & 15, i >> 8, valueAt(i));
    return table.find(0, 0, 0);
  };
  const { bytes } = paint((i) => i + 1);
  expect(paint((i) => i + 1).bits).toBe(16);
  expect(paint(() => 1).bits).toBeLessThanOrEqual(2);
  expect(paint(() => 1).bytes).toBeLessThan(bytes / 4);
  expect(paint(() => 0)).toBeNull();

  store.fill({ from: vec(0, 0, 0), to: vec(16, 16, 16) }, 9);
  expect(paint(() => 9).dataBytes).toBe(0);
  expect(paint(() => 0).bits).toBe(1);
  expect(paint(() => 9).dataBytes).toBe(0);
});
