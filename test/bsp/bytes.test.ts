import { once } from "node:events";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { crc32 } from "node:zlib";
import { BspTree, FormatError } from "partitia";
import { describe, expect, onTestFinished, test } from "vitest";
import { Random } from "../support/random.js";
import { cube, prism, soup, turn } from "./meshes.js";

// These follow docs/tree-format.md, and share nothing with the source.
const HEADER_AT = 16;
const WORDS_AT = 128;
const [COUNT, WORD_COUNT, LAYER_COUNT, COORDINATE_BYTES, ROOT, MIN_X] = [0, 1, 2, 3, 4, 5];
const [MAX_X, ITEM_SIZE_X] = [8, 11];

function sectionsOf({ buffer }) {
  const header = new Float64Array(buffer, HEADER_AT, 14);
  const words = new Int32Array(buffer, WORDS_AT, header[WORD_COUNT]);
  const Coordinates = header[COORDINATE_BYTES] === 4 ? Float32Array : Float64Array;
  const corners = new Coordinates(buffer, WORDS_AT + words.byteLength, 9 * header[COUNT]);
  const layers = new Int32Array(buffer, corners.byteOffset + corners.byteLength, header[LAYER_COUNT]);
  return { header, words, planes: new Float64Array(buffer, WORDS_AT, words.length / 2), corners, layers };
}

function resealed(bytes) {
  const view = new DataView(bytes.buffer);
  view.setUint32(8, bytes.length, true);
  view.setUint32(12, crc32(bytes.subarray(16), crc32(bytes.subarray(0, 12))), true);
  return bytes;
}

/** Asks one of each kind of query. It is also sent to workers as text, so it stands alone. */
function answersOf(tree) {
  return Array.from({ length: 12 }, (_, i) => {
    const origin = { x: 0.3 * i - 0.4, y: 0.4 + 0.1 * i, z: 0.7 };
    const direction = { x: Math.cos(i), y: Math.sin(3 * i), z: Math.sin(i) };
    const sphere = { center: origin, radius: 0.3 };
    const lists = [tree.raycastAll({ origin, direction }), tree.nearest(origin, { count: 3, mask: 1 + (i % 3) })];
    return [
      lists.map((hits) => Array.from(hits, ({ id, distance }) => [id, distance])),
      Array.from(tree.overlap(sphere).sort(), ({ id }) => id),
      tree.sweep(sphere, direction)?.t,
      tree.contains(origin),
      tree.bounds(),
    ];
  });
}

const TRIANGLES = cube(3).map((corners) => corners.map(turn));
const LAYERED = { ...soup(TRIANGLES), layers: TRIANGLES.map((_, i) => 1 << (i % 3)) };
const tree = new BspTree(LAYERED);

describe("a stored tree", () => {
  test.each([
    ["doubles with layers", LAYERED],
    ["an odd number of singles", { positions: Float32Array.from(soup(TRIANGLES.slice(1)).positions), layers: 2 }],
    ["a prism", soup(prism(100))],
    [
      "a deep tree",
      soup(Array.from({ length: 600 }, (_, i) => TRIANGLES[i % 5].map((p) => p.map((v) => v / 1.2 ** i)))),
    ],
    ["one triangle", soup(TRIANGLES.slice(0, 1))],
    ["no triangles", { positions: [] }],
    ["no triangles and no layers", { positions: [], layers: [] }],
  ])("of %s answers as the original, and stores the same again", (_, mesh) => {
    const original = new BspTree(mesh);
    const bytes = original.toBytes();
    expect(Buffer.compare(new BspTree(mesh).toBytes(), bytes)).toBe(0);
    for (const verify of [true, false]) {
      const opened = BspTree.fromBytes(bytes, { verify });
      expect([opened.size, answersOf(opened)]).toEqual([original.size, answersOf(original)]);
      expect(Buffer.compare(opened.toBytes(), bytes)).toBe(0);
    }
  });

  test.each([0, 1, 4, 8, 24])("at offset %i of a Buffer is borrowed if that is aligned, else copied", (offset) => {
    const bytes = tree.toBytes();
    const file = Buffer.alloc(bytes.length + 50);
    file.set(bytes, offset);
    const opened = BspTree.fromBytes(file.subarray(offset, offset + bytes.length));
    expect(answersOf(opened)).toEqual(answersOf(tree));
    expect(Buffer.compare(file.subarray(offset, offset + bytes.length), bytes)).toBe(0);
    file.fill(0);
    expect(opened.bounds().max.x === 0).toBe(offset % 8 === 0);
  });

  test("toBytes gives a copy, which may be transferred", () => {
    const before = answersOf(tree);
    const { buffer } = tree.toBytes().fill(0);
    structuredClone(buffer, { transfer: [buffer] });
    expect(answersOf(tree)).toEqual(before);
  });

  test.each([
    ["single", Float32Array, () => 5],
    ["double", Float64Array, (count) => Array.from({ length: count }, (_, i) => 1 << (i % 3))],
  ])("of version 1 in %s precision opens, and its triangles can be read out", (precision, Coordinates, layersOf) => {
    const bytes = new Uint8Array(readFileSync(new URL(`../fixtures/bsp-v1-${precision}.bin`, import.meta.url)));
    const positions = Coordinates.from(soup(cube(2)).positions, (value) => value * 1.1);
    const expected = answersOf(new BspTree({ positions, layers: layersOf(48) }));
    expect(answersOf(BspTree.fromBytes(bytes))).toEqual(expected);
    const { corners, layers } = sectionsOf(bytes);
    expect([corners, [...layers]]).toEqual([positions, [layersOf(48)].flat()]);
    expect(resealed(bytes.slice())).toEqual(bytes);
  });
});

describe("damaged bytes", () => {
  const small = new BspTree({ positions: Float32Array.from(soup(cube(2)).positions) }).toBytes();

  function isRefused(bytes, options) {
    try {
      BspTree.fromBytes(bytes, options);
      return false;
    } catch (error) {
      if (error instanceof FormatError) return true;
      throw error;
    }
  }

  test("a change to any byte is refused", () => {
    const random = new Random(1);
    expect([...small.keys()].filter((at) => !isRefused(small.with(at, small[at] ^ random.int(1, 255))))).toEqual([]);
  });

  test("any other length is refused, even unverified and resealed", () => {
    const padded = Uint8Array.of(...small, ...Array(16).fill(0));
    const opened = [...padded.keys()].filter((length) => {
      const bytes = padded.slice(0, length);
      return !isRefused(bytes, { verify: false }) || (length >= 16 && !isRefused(resealed(bytes)));
    });
    expect(opened).toEqual([small.length]);
  });

  test("whatever is altered under a right checksum, it is refused or every query ends", () => {
    const random = new Random(2);
    const outcomes = [0, 0];
    for (let i = 0; i < 300; i++) {
      const bytes = small.slice();
      const { words } = sectionsOf(bytes);
      const all = new Int32Array(bytes.buffer, HEADER_AT);
      const at = random.int(0, i % 4 ? 28 + words.length : all.length - 1);
      all[at] = random.pick([random.pick(words), all[at] ^ (1 << random.int(0, 31)), random.uint32(), -1, 0x7f80_0000]);
      const options = { verify: i % 2 === 1 };
      const refused = isRefused(resealed(bytes), options);
      outcomes[+refused]++;
      if (refused) continue;
      const ids = answersOf(BspTree.fromBytes(bytes, options)).flatMap(([, overlapping]) => overlapping);
      expect(ids.every((id) => id >= 0 && id < 48)).toBe(true);
    }
    expect(Math.min(...outcomes)).toBeGreaterThan(50);
  });

  test.each([
    ["a fractional count", "header", COUNT, 47.5, /counts/],
    ["another precision", "header", COORDINATE_BYTES, 2, /counts/],
    ["a root elsewhere", "header", ROOT, 16, /link/],
    ["no root", "header", ROOT, -1, /cut off/],
    ["inverted bounds", "header", MIN_X, 3, /bounds/],
    ["infinite bounds", "header", MAX_X, Infinity, /bounds/],
    ["an item larger than the bounds", "header", ITEM_SIZE_X, 3, /bounds/],
    ["a plane that is NaN", "planes", 0, Number.NaN, /plane/],
    ["a cycle", "words", 3, 0, /link/],
    ["a shared subtree", "words", 3, sectionsOf(small).words[2], /link/],
    ["a link past the end", "words", 3, 1 << 20, /link/],
    ["a triangle past the end", "words", sectionsOf(small).words.findLastIndex((word) => word < 0), ~48, /leaf/],
  ])("%s is refused, even unverified", (_, section, at, value, message) => {
    const bytes = small.slice();
    sectionsOf(bytes)[section][at] = value;
    expect(() => BspTree.fromBytes(resealed(bytes))).toThrow(message);
    expect(isRefused(bytes, { verify: false })).toBe(true);
  });

  test("only verifying looks at the checksum and the coordinates", () => {
    const bytes = small.slice();
    sectionsOf(bytes).corners[7] = Number.NaN;
    expect(isRefused(bytes, { verify: false })).toBe(false);
    expect(() => BspTree.fromBytes(bytes, {})).toThrow(/checksum/);
    expect(() => BspTree.fromBytes(resealed(bytes))).toThrow(/triangle is out of bounds/);
  });

  /** One triangle, listed on both sides of each of a chain of nodes that all split at z = 0.7. */
  function chainOf(depth) {
    const leaf = new BspTree({ positions: [0, 0, 0, 3, 0, 1, 0, 3, 1] }).toBytes();
    const words = new Int32Array(2 * Math.ceil((5 * depth + 1) / 2)).fill(~0);
    for (let node = 0; node < depth; node++) {
      new Float64Array(words.buffer)[2 * node] = 0.7;
      words.set([16 * (node + 1) + (node + 1 < depth ? 2 : 3), 4 * (5 * depth - node) + 3], 4 * node + 2);
    }
    const bytes = new Uint8Array(
      Buffer.concat([leaf.subarray(0, WORDS_AT), new Uint8Array(words.buffer), leaf.subarray(-76)]),
    );
    Object.assign(new Float64Array(bytes.buffer, HEADER_AT, 14), { [WORD_COUNT]: words.length, [ROOT]: 2 });
    return resealed(bytes);
  }

  test("a tree may be 80 deep, and no deeper", () => {
    expect(answersOf(BspTree.fromBytes(chainOf(80)))).toEqual(answersOf(BspTree.fromBytes(chainOf(1))));
    for (const depth of [81, 50_000]) expect(() => BspTree.fromBytes(chainOf(depth))).toThrow(/too far/);
  });

  test.each([-0.1, 1.1])("a plane at %d, outside its cell, is refused", (plane) => {
    const bytes = chainOf(1);
    sectionsOf(bytes).planes[0] = plane;
    expect(() => BspTree.fromBytes(resealed(bytes))).toThrow(/plane is outside/);
  });

  test("the message names other data and newer versions", () => {
    expect(() => BspTree.fromBytes(new TextEncoder().encode("<!doctype html>"))).toThrow(/not a BspTree/);
    expect(() => BspTree.fromBytes(resealed(small.with(4, 2)))).toThrow(/version 2.*upgrade/);
  });

  test("arguments of the wrong kind are not a FormatError", () => {
    for (const bytes of [small.buffer, [...small], undefined])
      expect(() => BspTree.fromBytes(bytes)).toThrow(TypeError);
    expect(() => BspTree.fromBytes(small, false)).toThrow(/options must be an object/);
    expect(() => BspTree.fromBytes(small, { verify: 0 })).toThrow(/options\.verify/);
  });
});

describe("threads", () => {
  async function inWorker(job, workerData) {
    const entry = pathToFileURL(`${process.env.PARTITIA_TEST_BUILD}/bsp.js`).href;
    const code = `const threads = require("node:worker_threads");
      import(${JSON.stringify(entry)}).then(({ BspTree }) => { ${answersOf}; ${job} });`;
    const worker = new Worker(code, { eval: true, workerData });
    onTestFinished(() => worker.terminate());
    return (await once(worker, "message"))[0];
  }

  test("a tree built in a worker is transferred to the main thread", async () => {
    const job = `const bytes = new BspTree(threads.workerData).toBytes();
      threads.parentPort.postMessage(bytes, [bytes.buffer]);`;
    expect(answersOf(BspTree.fromBytes(await inWorker(job, LAYERED)))).toEqual(answersOf(tree));
  });

  test("workers query one shared copy at once, and write nothing to it", async () => {
    const bytes = tree.toBytes();
    const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
    shared.set(bytes);
    const job = `const { shared, ready } = threads.workerData;
      const tree = BspTree.fromBytes(shared);
      Atomics.add(ready, 0, 1);
      while (Atomics.load(ready, 0) < 2) Atomics.wait(ready, 0, 1, 1);
      threads.parentPort.postMessage(Array.from({ length: 10 }, () => answersOf(tree)));`;
    const ready = new Int32Array(new SharedArrayBuffer(4));
    const rounds = await Promise.all([0, 1].map(() => inWorker(job, { shared, ready })));
    expect(rounds.flat()).toEqual(Array(20).fill(answersOf(tree)));
    expect(Buffer.compare(shared, bytes)).toBe(0);

    const opened = BspTree.fromBytes(shared);
    expect(opened.toBytes().buffer).toBeInstanceOf(ArrayBuffer);
    shared.fill(0);
    expect(opened.bounds().max.x).toBe(0);
  });
});
