// Filling from shapes and meshes, and blocks as bytes.

import { deflateRawSync, inflateRawSync } from "node:zlib";
import * as recast from "recast-navigation";
import { lazy, settings, speedRow } from "../harness.js";
import { BspTree, decodeVoxels, encodeVoxels, VoxelStore } from "../library.js";
import { median } from "../measure.js";
import { formatTime } from "../table.js";
import { Random } from "../worlds/random.js";
import { testMeshes } from "./trees.js";
import { surfaceChunks } from "./voxel-edits.js";
import { CHUNK_MAP, cellIndex, chunkKey, chunkMapOf, hills, storeOf } from "./voxels.js";

const RADIUS = 12;
const CRATERS = 64;
const CELL = 0.25;
const VOLUME = 16 ** 3;

/** A row that must also take under `seconds` for each of its `count` units. */
function within(seconds, count, { name, measure }) {
  async function measureBoth() {
    const line = await measure();
    const holds = line.holds && median(line.samples) / count < seconds;
    return { ...line, holds, floor: `${line.floor}, < ${formatTime(seconds)}` };
  }
  return { name, measure: measureBoth };
}

/** Balls under the hills, dug out in one round and filled in the next, so that every voxel changes. */
function craters() {
  const [random, store, chunks] = [new Random(21), storeOf(hills()), chunkMapOf(hills())];
  const balls = Array.from({ length: CRATERS }, (_, i) => {
    const [x, z] = [i & 7, i >> 3].map((n) => 60 * n + 16 + random.between(0, 28));
    return { center: { x, y: hills().groundAt(x, z) - 8.3, z }, radius: RADIUS };
  });
  const gap = (at, cell) => Math.max(cell - at, at - cell - 1, 0);
  function setRow(fromX, toX, y, z, value) {
    for (let x = fromX; x < toX; x = (x | 31) + 1) {
      const key = chunkKey(x, y, z);
      if (!chunks.has(key)) chunks.set(key, new Uint8Array(32 ** 3));
      const [chunk, start] = [chunks.get(key), cellIndex(x, y, z)];
      for (let at = start, end = start + Math.min((x | 31) + 1, toX) - x; at < end; at++) chunk[at] = value;
    }
  }
  let value = 3;
  function ours() {
    for (const ball of balls) store.fill(ball, value);
    return (x, y, z) => store.get(x, y, z);
  }
  function theirs() {
    for (const { center } of balls) {
      for (let z = Math.floor(center.z - RADIUS); z < center.z + RADIUS; z++) {
        for (let y = Math.floor(center.y - RADIUS); y < center.y + RADIUS; y++) {
          const half = Math.sqrt(RADIUS ** 2 - gap(center.y, y) ** 2 - gap(center.z, z) ** 2);
          if (half > 0) setRow(Math.floor(center.x - half), Math.ceil(center.x + half), y, z, value);
        }
      }
    }
    return (x, y, z) => chunks.get(chunkKey(x, y, z))?.[cellIndex(x, y, z)] ?? 0;
  }
  const digest = (get) =>
    Uint8Array.from({ length: 4 * 27 ** 3 }, (_, i) => {
      const { x, y, z } = balls[i & 3].center;
      const [dx, dy, dz] = [1, 27, 729].map((stride) => (Math.floor((i >> 2) / stride) % 27) - 13);
      return get(Math.floor(x) + dx, Math.floor(y) + dy, Math.floor(z) + dz);
    });
  function prepare() {
    value = 3 - value;
  }
  return { count: CRATERS, ours, peers: { "chord by chord": theirs }, prepare, digest };
}

/** The answers are the top of each column. Recast rounds a triangle's heights outwards, and takes cells that it touches. */
async function voxelising(mesh) {
  await recast.init();
  const level = new BspTree(mesh);
  const { min, max } = level.bounds();
  const grid = new VoxelStore({ voxelSize: CELL });
  const [from, last] = [grid.cellAt(min), grid.cellAt(max)];
  const to = { x: last.x + 1, y: last.y + 1, z: last.z + 1 };
  const [width, height, depth] = [to.x - from.x, to.y - from.y, to.z - from.z];
  function ours() {
    const voxels = new VoxelStore({ voxelSize: CELL });
    voxels.fill(level, 1);
    return (x, z) => {
      const column = {
        from: { x: from.x + x, y: from.y, z: from.z + z },
        to: { x: from.x + x + 1, y: to.y, z: from.z + z + 1 },
      };
      return voxels.read(column).lastIndexOf(1) + 1;
    };
  }
  const context = new recast.RecastBuildContext(false);
  const [vertices, triangles, areas] = [
    new recast.VerticesArray(),
    new recast.TrianglesArray(),
    new recast.TriangleAreasArray(),
  ];
  const count = mesh.indices.length / 3;
  vertices.copy([...mesh.positions]);
  triangles.copy([...mesh.indices]);
  areas.copy(Array(count).fill(1));
  const corners = [from, to].map(({ x, y, z }) => [x * CELL, y * CELL, z * CELL]);
  let field;
  function theirs() {
    if (field) recast.freeHeightfield(field);
    field = recast.allocHeightfield();
    recast.createHeightfield(context, field, width, depth, ...corners, CELL, CELL);
    recast.rasterizeTriangles(context, vertices, mesh.positions.length / 3, triangles, areas, count, field);
    return (x, z) => {
      let top = 0;
      for (let span = field.spans(x + width * z); span && !recast.Raw.isNull(span.raw); span = span.next())
        top = span.smax();
      return Math.min(top, height);
    };
  }
  const digest = (topOf) => Int32Array.from({ length: 4000 }, (_, i) => topOf((i * 37) % width, (i * 101) % depth));
  return { ours, peers: { rasterizeTriangles: theirs }, digest, tolerance: 1, strays: 0.01, wasm: true };
}

const dungeonRow = {
  name: "voxels fill, the dungeon's triangles",
  async measure() {
    const { hasData, loadMesh } = await testMeshes();
    if (!hasData) return { peer: "skipped: no shared/data beside the clone" };
    const row = speedRow({ unit: "build", peer: "recast-navigation", floor: 0.15 }, () =>
      voxelising(loadMesh("dungeon")),
    );
    return within(0.2, 1, row).measure();
  },
};

const blocks = lazy(() => {
  const [store, ranges] = [storeOf(hills()), surfaceChunks()];
  const raw = ranges.map((range) => store.read(range));
  const deflated = (level) => raw.map((values) => deflateRawSync(values, { level }));
  return { store, ranges, raw, deflated, encoded: ranges.map((range) => encodeVoxels(store, range)) };
});
const inflate = (bytes) => new Uint16Array(new Uint8Array(inflateRawSync(bytes)).buffer);
const joined = (arrays) => Uint16Array.from(arrays.flatMap((values) => [...values]));

/** The peer is given the voxels in an array, and adds no checksum. */
function encoding() {
  const { store, ranges, deflated } = blocks();
  const ours = () => [ranges.map((range) => encodeVoxels(store, range)), (bytes) => decodeVoxels(bytes).values];
  const peers = settings("level", [1, 6], (level) => () => [deflated(level), inflate]);
  return { count: ranges.length, ours, peers, digest: ([list, decode]) => joined(list.slice(0, 16).map(decode)) };
}

function decoding() {
  const { encoded, deflated } = blocks();
  const packed = deflated(9);
  const ours = () => encoded.map((bytes) => decodeVoxels(bytes).values);
  const theirs = () => packed.map((bytes) => inflateRawSync(bytes));
  const widen = (array) => new Uint16Array(array.buffer, array.byteOffset, VOLUME);
  return {
    count: encoded.length,
    ours,
    peers: { "level 9": theirs },
    digest: (list) => joined(list.slice(0, 16).map(widen)),
  };
}

async function sizes() {
  const { encoded, deflated } = blocks();
  const bitsOf = (list) => (8 * list.reduce((sum, { length }) => sum + length, 0)) / (list.length * VOLUME);
  const [ours, theirs] = [encoded, deflated(9)].map(bitsOf);
  return {
    unit: "voxel",
    ours: `${ours.toFixed(2)} bits`,
    theirs: `${theirs.toFixed(2)} bits`,
    ratio: theirs / ours,
    floor: "< 2 bits",
    holds: ours < 2,
    peer: "Node's zlib, level 9",
    samples: [ours],
  };
}

export const voxelTravelRows = [
  within(
    0.0005,
    CRATERS,
    speedRow({ name: "voxels fill, a crater of radius 12", unit: "build", peer: CHUNK_MAP, floor: 0.1 }, craters),
  ),
  dungeonRow,
  speedRow({ name: "voxels encode, a surface chunk", unit: "build", peer: "Node's zlib", floor: 0.9 }, encoding),
  speedRow({ name: "voxels decode, a surface chunk", unit: "build", peer: "Node's zlib", floor: 0.4 }, decoding),
  { name: "voxels encoded size, a surface chunk", measure: sizes },
];
