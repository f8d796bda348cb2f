import { readFileSync } from "node:fs";
import fc from "fast-check";
import { FormatError, UNLOADED, VoxelStore } from "partitia";
import { describe, expect, test } from "vitest";
import { Random } from "../support/random.js";
import { row, sealed, vec } from "./worlds.js";

const stone = (_, values) => values.fill(1);
const open = (storage, chunkSize = 4) => new VoxelStore({ chunkSize, storage, generate: stone });

/** A chunk record as docs/streaming.md describes it. */
function recordOf([x, y, z], chunkSize, values) {
  const palette = new Map([...new Set(values)].map((value, slot) => [value, slot]));
  const bits = [0, 1, 2, 4, 8, 16].find((width) => 2 ** width >= palette.size);
  const slotsAt = 32 + 2 * palette.size;
  const record = Buffer.alloc(slotsAt + (values.length * bits) / 8);
  record.write("PVXC\x01");
  record.set([chunkSize, 255], 16);
  record.writeUInt16LE(palette.size - 1, 18);
  for (const [axis, at] of [x, y, z].entries()) record.writeInt32LE(at, 20 + 4 * axis);
  for (const [value, slot] of palette) record.writeUInt16LE(value, 32 + 2 * slot);
  for (let bit = 0; bit < values.length * bits; bit++) {
    record[slotsAt + (bit >> 3)] |= ((palette.get(values[Math.floor(bit / bits)]) >> (bit % bits)) & 1) << (bit & 7);
  }
  return sealed(record);
}

const SAMPLE = Uint16Array.from({ length: 64 }, (_, i) => [0, 7, 65535][i % 3]);
const GOOD = recordOf([0, 0, 0], 4, SAMPLE);
const withByte = (bytes, at, value) => Buffer.from(bytes).fill(value, at, at + 1);

test.each([
  [4, 1],
  [4, 2],
  [4, 64],
  [8, 3],
  [8, 5],
  [16, 16],
  [16, 17],
  [16, 256],
  [16, 257],
  [32, 4],
  [64, 2],
])("a chunk of side %i and %i values is stored as documented, and comes back", async (side, count) => {
  const random = new Random(count);
  const values = Uint16Array.from(
    { length: side ** 3 },
    (_, i) => 65535 - 3 * (i < count ? i : random.int(0, count - 1)),
  );
  const cells = { from: vec(-side, 2 ** 30 - side, 0), to: vec(0, 2 ** 30, side) };
  const at = [-1, 2 ** 30 / side - 1, 0];
  const storage = new Map();
  const world = open(storage, side);
  await world.load(cells);
  world.write(cells, values);
  await world.unload(cells);
  expect(recordOf(at, side, values).equals(storage.get(at.join("_")))).toBe(true);
  await world.load(cells);
  expect(Buffer.from(world.read(cells).buffer).equals(Buffer.from(values.buffer))).toBe(true);
});

test("a record of version 1 opens", async () => {
  const world = open(new Map([["-1_2_-3", readFileSync("test/fixtures/voxel-chunk-v1.bin")]]));
  const cells = { from: vec(-4, 8, -12), to: vec(0, 12, -8) };
  await world.load(cells);
  expect(world.read(cells)).toEqual(SAMPLE);
});

describe.each([
  ["is empty", new Uint8Array(0)],
  ["is truncated", GOOD.subarray(0, 9)],
  ["is truncated", GOOD.subarray(0, -1)],
  ["is damaged: its checksum", withByte(GOOD, 40, 0)],
  ["is damaged: it has", Buffer.concat([GOOD, GOOD])],
  ["is damaged: it has", sealed(GOOD.subarray(0, 20))],
  ["is damaged: it has", sealed(withByte(GOOD, 19, 255))],
  ["is damaged: it uses slot 3", sealed(withByte(GOOD, 40, 255))],
  ["is not a chunk record", Buffer.from("<html>Bad gateway</html>")],
  ["is misplaced: its record is that of chunk 0_-1_0", recordOf([0, -1, 0], 4, SAMPLE)],
  ["has format version 2, newer", sealed(withByte(GOOD, 4, 2))],
  ["was saved with chunkSize 8", recordOf([0, 0, 0], 8, new Uint16Array(512))],
])("a chunk that %s", (cause, bytes) => {
  test("stays unloaded and is never overwritten, until it is reset", async () => {
    const storage = new Map([["0_0_0", bytes]]);
    const world = open(storage);
    const errors = [];
    world.on("error", (error) => errors.push(error));
    const anchor = world.anchor(vec(0, 0, 0), vec(1, 0, 0));
    world.update();
    errors.push(await world.load(row(0)).catch((error) => error));
    expect(errors.map((error) => error instanceof FormatError)).toEqual([true, true]);
    expect(errors[0].message).toContain(`Chunk 0_0_0 ${cause}`);
    world.set(4, 0, 0, 2);
    await world.unload(row(-1, 1));
    expect(world.get(0, 0, 0)).toBe(UNLOADED);
    expect(storage.get("0_0_0")).toBe(bytes);

    await world.reset(row(0));
    await world.flush();
    expect([anchor.ready, world.stats.failed]).toEqual([true, 0]);
    expect(recordOf([0, 0, 0], 4, new Array(64).fill(1)).equals(storage.get("0_0_0"))).toBe(true);
  });
});

describe("the meta record", () => {
  const metaOf = (version, chunkSize) =>
    sealed([...Buffer.from("PVXM"), version, ...new Array(11).fill(0), chunkSize, 255]);

  test.each([
    ["was saved with chunkSize 16, but this store's is 4", metaOf(1, 16)],
    ["has format version 2", metaOf(2, 4)],
    ["is empty", new Uint8Array(0)],
    ["is not a meta record", GOOD],
  ])("fails every load and lets nothing be written if it %s", async (cause, meta) => {
    const storage = new Map([["meta", meta]]);
    const world = open(storage);
    for (const method of ["load", "reset"]) {
      const error = await world[method](row(3)).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(FormatError);
      expect(error.message).toContain(`Chunk 3_0_0 is in a storage whose "meta" record ${cause}`);
    }
    await world.flush();
    expect([...storage]).toEqual([["meta", meta]]);
  });

  test("is written as documented, and stops a store that opened the storage while it was empty", async () => {
    const storage = new Map();
    const [first, second] = [open(storage, 8), open(storage, 4)];
    for (const world of [first, second]) await world.load(row(0));
    first.set(0, 0, 0, 2);
    await first.flush();
    const before = new Map(storage);
    second.on("error", () => {});
    second.set(0, 0, 0, 2);
    await expect(second.flush()).rejects.toThrow("chunkSize 8");
    expect(storage).toEqual(before);
    expect(metaOf(1, 8).equals(storage.get("meta"))).toBe(true);
  });
});

test("altered bytes are a FormatError, and with a mended checksum that or a whole chunk", async () => {
  const originals = [1, 2, 3, 9, 64].map((count) =>
    recordOf(
      [0, 0, 0],
      4,
      SAMPLE.map((_, i) => i % count),
    ),
  );
  const change = fc.tuple(fc.oneof(fc.nat(33), fc.nat(300)), fc.nat(255));
  const outcomes = new Set();
  const property = fc.asyncProperty(
    fc.constantFrom(...originals),
    fc.array(change, { maxLength: 3 }),
    fc.oneof(fc.constant(0), fc.integer({ min: -40, max: 40 })),
    fc.boolean(),
    async (original, changes, growth, mend) => {
      const bytes = Buffer.alloc(Math.max(original.length + growth, 0));
      original.copy(bytes);
      for (const [at, value] of changes) bytes[at % bytes.length] = value;
      const mended = mend && bytes.length >= 16;
      const world = open(new Map([["0_0_0", mended ? sealed(bytes) : bytes]]));
      const error = await world.load(row(0)).catch((thrown) => thrown);
      outcomes.add(`${mended} ${error?.name}`);
      if (error) expect(`${error}`).toMatch(/^FormatError: Chunk 0_0_0 /);
      else expect(mended || bytes.equals(original)).toBe(true);
      expect(world.stats.chunks).toBe(error ? 0 : 1);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 400 });
  expect(outcomes.size).toBe(4);
});
