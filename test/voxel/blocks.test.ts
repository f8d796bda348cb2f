import { readFileSync } from "node:fs";
import fc from "fast-check";
import { decodeVoxels, encodeVoxels, FormatError, TileGrid, VoxelStore } from "partitia";
import { describe, expect, test } from "vitest";
import { generate } from "../../examples/gallery/voxels/terrain.js";
import { Random } from "../support/random.js";
import { row, sealed, vec } from "./worlds.js";

const rangeAt = ([x, y, z], [width, height, depth]) => ({
  from: vec(x, y, z),
  to: vec(x + width, y + height, z + depth),
});

function encode(cells, values, chunkSize = 16) {
  const voxels = new VoxelStore({ chunkSize });
  voxels.write(cells, values);
  return encodeVoxels(voxels, cells);
}

/** A block as docs/multiplayer.md describes it, from fields of `[value, bits]`. */
function blockOf({ from, to }, fields) {
  const bits = fields.flatMap(([value, count]) => Array.from({ length: count }, (_, i) => (value >> i) & 1));
  const bytes = Buffer.alloc(40 + Math.ceil(bits.length / 8));
  bytes.write("PVXB\x01");
  for (const [i, at] of [from.x, from.y, from.z, to.x, to.y, to.z].entries()) bytes.writeInt32LE(at, 16 + 4 * i);
  for (const [i, bit] of bits.entries()) bytes[40 + (i >> 3)] |= bit << (i & 7);
  return sealed(bytes);
}
const literal = (slot, bits, ...value) => [[0, 2], [slot, bits], ...value.map((fresh) => [fresh, 16])];
function copy(along, length) {
  const low = Math.floor(Math.log2(length));
  return [
    ["_xyz".indexOf(along), 2],
    [0, low],
    [1, 1],
    [length - 2 ** low, low],
  ];
}

const SMALL = rangeAt([-2, 5, 2 ** 30 - 1], [3, 2, 2]);
const SMALL_VALUES = Uint16Array.of(7, 7, 65535, 7, 7, 65535, 0, 7, 65535, 7, 7, 65535);
const SMALL_STEPS = [
  literal(0, 0, 7),
  copy("x", 1),
  literal(1, 1, 65535),
  copy("y", 3),
  literal(2, 2, 0),
  copy("y", 2),
  copy("z", 3),
].flat();

/** What the fixture holds: hills with specks of ore. */
const HILLS = rangeAt([-9, -4, 1000], [20, 12, 7]);
const HILL_VALUES = Uint16Array.from({ length: 20 * 12 * 7 }, (_, i) => {
  const depth = 3 + (((i % 20) + Math.floor(i / 240)) >> 2) - (Math.floor(i / 20) % 12);
  return depth < 0 ? 0 : depth === 0 ? 1 : i % 37 === 0 ? 60_000 + (i % 5) : 300;
});
const FIXTURE = readFileSync("test/fixtures/voxel-block-v1.bin");

test("a block of version 1 opens, and so does one made from the guide", () => {
  expect(decodeVoxels(FIXTURE)).toEqual({ cells: HILLS, values: HILL_VALUES });
  expect(decodeVoxels(blockOf(SMALL, SMALL_STEPS))).toEqual({ cells: SMALL, values: SMALL_VALUES });
});

test("any block comes back as it was, in the same bytes from any store", () => {
  const corner = fc.oneof(fc.integer({ min: -40, max: 40 }), fc.constantFrom(-(2 ** 30), 2 ** 30 - 12));
  const side = fc.integer({ min: 0, max: 13 });
  const check = (from, size, kinds, seed) => {
    const random = new Random(seed);
    const cells = rangeAt(from, size);
    const [values, sameness] = [new Uint16Array(size[0] * size[1] * size[2]), random.next()];
    for (const i of values.keys()) {
      const neighbour = values[i - random.pick([1, size[0], size[0] * size[1]])];
      values[i] = random.chance(sameness) ? neighbour : 40_503 * random.int(0, kinds);
    }
    const bytes = encode(cells, values);
    expect(decodeVoxels(Buffer.concat([Buffer.of(0), bytes]).subarray(1))).toEqual({ cells, values });
    expect(encode(cells, values, 4)).toEqual(bytes);
  };
  const [from, size] = [fc.tuple(corner, corner, corner), fc.tuple(side, side, side)];
  fc.assert(fc.property(from, size, fc.constantFrom(0, 1, 4, 300, 65535), fc.nat(), check), { seed: 1, numRuns: 60 });
});

test("a block with every value, and a vast plain one, come back", () => {
  const values = Uint16Array.from({ length: 66_000 }, (_, i) => (i < 65_536 ? i : 40_503 * i));
  const decoded = decodeVoxels(encode(rangeAt([0, 0, 0], [66, 10, 100]), values));
  expect(Buffer.from(decoded.values.buffer).equals(Buffer.from(values.buffer))).toBe(true);
  const bytes = encodeVoxels(new VoxelStore(), rangeAt([0, 0, 0], [256, 256, 257]));
  expect(bytes.length).toBeLessThan(60);
  expect(() => decodeVoxels(bytes)).toThrow("has 16842752 cells, but options.maxCells is 16777216");
  expect(decodeVoxels(bytes, { maxCells: Infinity }).values.length).toBe(16_842_752);
});

test("no chunk of terrain with trees, roads and lakes takes 2 bits a voxel", async () => {
  const world = new VoxelStore({ generate });
  await world.load(rangeAt([-48, 0, -48], [96, 32, 96]));
  const sizes = Array.from(world.chunks(), (cells) => encodeVoxels(world, cells).length);
  expect(sizes.length).toBeGreaterThan(36);
  expect((8 * Math.max(...sizes)) / 16 ** 3).toBeLessThan(2);
});

test("bad arguments and unloaded chunks are named", () => {
  expect(() => encodeVoxels(new TileGrid(), row(0))).toThrow("voxels must be a VoxelStore");
  expect(() => encodeVoxels(new VoxelStore(), rangeAt([0, 0, 0], [1024, 1024, 1024]))).toThrow("the limit is");
  expect(() => encodeVoxels(new VoxelStore({ storage: new Map() }), row(0))).toThrow(/not loaded.* is ready\.$/);
  expect(() => decodeVoxels(new ArrayBuffer(50))).toThrow("bytes must be a Uint8Array");
  expect(() => decodeVoxels(FIXTURE, { maxCells: Number.NaN })).toThrow(RangeError);
});

describe("a FormatError is what comes of", () => {
  const place = fc.nat(FIXTURE.length - 1);
  const changes = fc.uniqueArray(fc.tuple(place, fc.integer({ min: 1, max: 255 })), {
    minLength: 1,
    maxLength: 4,
    selector: ([at]) => at,
  });
  function altered(list) {
    const bytes = Uint8Array.from(FIXTURE);
    for (const [at, flips] of list) bytes[at] ^= flips;
    return bytes;
  }
  const isRefused = (bytes) => expect(() => decodeVoxels(bytes)).toThrow(FormatError);

  test("altered bytes", () => {
    fc.assert(
      fc.property(changes, (list) => void isRefused(altered(list))),
      { seed: 2, numRuns: 500 },
    );
  });

  test("every truncation and addition, even under a true checksum", () => {
    for (let length = 0; length < FIXTURE.length; length++) {
      isRefused(FIXTURE.subarray(0, length));
      if (length >= 16) isRefused(sealed(FIXTURE.subarray(0, length)));
    }
    isRefused(sealed([...FIXTURE, 0]));
  });

  test("altered bytes under a true checksum, unless they are a whole block", () => {
    let refusals = 0;
    const check = (list) => {
      try {
        const { cells, values } = decodeVoxels(sealed(altered(list)));
        new VoxelStore().write(cells, values);
      } catch (error) {
        expect(error).toBeInstanceOf(FormatError);
        refusals++;
      }
    };
    fc.assert(fc.property(changes, check), { seed: 3, numRuns: 500 });
    expect(refusals).toBeGreaterThan(250);
  });

  test("a huge declared size, whatever the limit", () => {
    const side = fc.integer({ min: 646, max: 2 ** 30 });
    const check = (...size) => {
      const bytes = blockOf(rangeAt([0, 0, 0], size), [...literal(0, 0, 1), ...copy("x", 2 ** 28)]);
      expect(() => decodeVoxels(bytes, { maxCells: Infinity })).toThrow(FormatError);
    };
    fc.assert(fc.property(side, side, side, check), { seed: 4 });
  });

  test.each([
    ["a copy reaches outside it", SMALL, copy("x", 12)],
    ["a copy reaches outside it", SMALL, [...literal(0, 0, 1), ...copy("y", 11)]],
    ["a copy reaches outside it", SMALL, [...literal(0, 0, 1), ...copy("x", 12)]],
    ["its palette has no slot 3", SMALL, [...literal(0, 0, 1), ...literal(1, 1, 2), ...literal(3, 2)]],
    ["no range runs from 0 to -1", rangeAt([0, 0, 0], [-1, -1, 1]), literal(0, 0, 1)],
    ["no range runs from 1073741825", rangeAt([2 ** 30 + 1, 0, 0], [0, 1, 1]), []],
  ])("%s", (message, cells, steps) => {
    expect(() => decodeVoxels(blockOf(cells, steps))).toThrow(message);
  });
});
