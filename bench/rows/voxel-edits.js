// Editing and reading voxels beside what a game writes by hand: unpacked bytes, unchecked.

import { speedRow } from "../harness.js";
import { VoxelStore } from "../library.js";
import { HEIGHT, WIDTH } from "../worlds/hills.js";
import { Random } from "../worlds/random.js";
import { CHUNK_MAP, cellIndex, chunkKey, chunkMapOf, hills, storeOf } from "./voxels.js";

const SIDE = 16;
const VOLUME = SIDE ** 3;
const CHUNKS = 256;

/** Digs out each of `cells`, then puts back what was there. The answers are what was dug. */
function digging(store, chunks, cells) {
  const count = cells.length / 3;
  const [ourValues, theirValues] = [new Uint16Array(count), new Uint16Array(count)];
  const held = ourValues.map((_, i) => store.get(cells[3 * i], cells[3 * i + 1], cells[3 * i + 2]));
  let dug = false;
  function ours() {
    for (let i = 0; i < count; i++) store.set(cells[3 * i], cells[3 * i + 1], cells[3 * i + 2], dug ? 0 : held[i]);
    return ourValues;
  }
  function setVoxel(x, y, z, value) {
    chunks.get(chunkKey(x, y, z))[cellIndex(x, y, z)] = value;
  }
  function theirs() {
    for (let i = 0; i < count; i++) setVoxel(cells[3 * i], cells[3 * i + 1], cells[3 * i + 2], dug ? 0 : held[i]);
    return theirValues;
  }
  function digest(values) {
    return values.map((_, i) => {
      const [x, y, z] = cells.subarray(3 * i);
      return values === ourValues ? store.get(x, y, z) : chunks.get(chunkKey(x, y, z))[cellIndex(x, y, z)];
    });
  }
  function prepare() {
    dug = !dug;
  }
  return { count, ours, peers: { "one look-up a voxel": theirs }, prepare, digest };
}

/** The top voxel at 30,000 places. */
function diggingHills() {
  const random = new Random(15);
  const columns = new Set();
  while (columns.size < 30_000) columns.add(random.below(WIDTH * WIDTH));
  const cells = [...columns].flatMap((column) => {
    const [x, z] = [column % WIDTH, Math.floor(column / WIDTH)];
    return [x, hills().groundAt(x, z) - 1, z];
  });
  return digging(storeOf(hills()), chunkMapOf(hills()), Int32Array.from(cells));
}

/** 250 craters, each of the solid voxels within 4 of a point on the surface. */
function diggingCraters() {
  const [random, store, cells] = [new Random(18), storeOf(hills()), []];
  for (let crater = 0; crater < 250; crater++) {
    const [x, z] = [crater % 16, crater >> 4].map((n) => 32 * n + 4 + random.below(24));
    const y = hills().groundAt(x, z);
    for (let i = 0; i < 9 ** 3; i++) {
      const [dx, dy, dz] = [i % 9, Math.floor(i / 9) % 9, Math.floor(i / 81)].map((n) => n - 4);
      if (Math.hypot(dx, dy, dz) <= 4 && store.get(x + dx, y + dy, z + dz) !== 0) cells.push(x + dx, y + dy, z + dz);
    }
  }
  return digging(store, chunkMapOf(hills()), Int32Array.from(cells));
}

/** A third of a block of 64 × 32 × 64 voxels in 250 colours, as a painted model has. */
function diggingColours() {
  const random = new Random(16);
  const [store, chunks, cells] = [new VoxelStore(), new Map(), []];
  const values = new Uint8Array(64 * 32 * 64).map(() => 1 + random.below(250));
  store.write({ from: { x: 0, y: 0, z: 0 }, to: { x: 64, y: 32, z: 64 } }, values);
  for (const [i, value] of values.entries()) {
    const cell = [i & 63, (i >> 6) & 31, i >> 11];
    if (!chunks.has(chunkKey(...cell))) chunks.set(chunkKey(...cell), new Uint8Array(32 ** 3));
    chunks.get(chunkKey(...cell))[cellIndex(...cell)] = value;
    if (random.below(3) === 0) cells.push(...cell);
  }
  return digging(store, chunks, Int32Array.from(cells));
}

/** Different chunks that the surface runs through, which are the ones that a game meshes. */
export function surfaceChunks() {
  const across = WIDTH / SIDE;
  return Array.from({ length: CHUNKS }, (_, i) => {
    const column = (37 * i) % (across * across);
    const [x, z] = [SIDE * (column % across), SIDE * Math.floor(column / across)];
    const y = (hills().groundAt(x, z) - 1) & -SIDE;
    return { from: { x, y, z }, to: { x: x + SIDE, y: y + SIDE, z: z + SIDE } };
  });
}

/** Rows this short are copied faster by a loop than by `set` and `subarray`. */
function copyRows(values, { from }, out) {
  for (let z = 0, at = 0; z < SIDE; z++) {
    for (let y = 0; y < SIDE; y++) {
      const start = from.x + WIDTH * (from.y + y + HEIGHT * (from.z + z));
      for (let x = 0; x < SIDE; x++) out[at++] = values[start + x];
    }
  }
  return out;
}

/** Every chunk's values end to end, as `read` gives them. */
function allOf(ranges, read) {
  const all = new Uint16Array(CHUNKS * VOLUME);
  for (const [i, range] of ranges.entries()) all.set(read(range), i * VOLUME);
  return all;
}

/** Each side reuses one buffer, as a mesher does. */
function reading() {
  const [store, ranges, { values }] = [storeOf(hills()), surfaceChunks(), hills()];
  const out = new Uint16Array(VOLUME);
  const side = (read) => () => {
    for (let i = 0; i < CHUNKS; i++) read(ranges[i]);
    return read;
  };
  const [ours, theirs] = [(range) => store.read(range, out), (range) => copyRows(values, range, out)].map(side);
  return { count: CHUNKS, ours, peers: { "row by row": theirs }, digest: (read) => allOf(ranges, read) };
}

function writing() {
  const ranges = surfaceChunks();
  const sources = ranges.map((range) => copyRows(hills().values, range, new Uint8Array(VOLUME)));
  function ours() {
    const store = new VoxelStore();
    for (let i = 0; i < CHUNKS; i++) store.write(ranges[i], sources[i]);
    return (range) => store.read(range);
  }
  const keyOf = ({ from }) => chunkKey(2 * from.x, 2 * from.y, 2 * from.z);
  function theirs() {
    const chunks = new Map();
    for (let i = 0; i < CHUNKS; i++) chunks.set(keyOf(ranges[i]), sources[i].slice());
    return (range) => chunks.get(keyOf(range));
  }
  return { count: CHUNKS, ours, peers: { "a copy of its bytes": theirs }, digest: (read) => allOf(ranges, read) };
}

export const voxelEditRows = [
  speedRow({ name: "voxels set, in craters", unit: "set", peer: CHUNK_MAP, floor: 0.15 }, diggingCraters),
  speedRow({ name: "voxels set, all over the surface", unit: "set", peer: CHUNK_MAP, floor: 0.2 }, diggingHills),
  speedRow({ name: "voxels set, among 250 colours", unit: "set", peer: CHUNK_MAP, floor: 0.2 }, diggingColours),
  speedRow({ name: "voxels read, one chunk", unit: "read", peer: "one flat array", floor: 2 }, reading),
  speedRow({ name: "voxels write, a new chunk", unit: "build", peer: "chunks in a Map", floor: 0.05 }, writing),
];
