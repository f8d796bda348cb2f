import traceVoxels from "fast-voxel-raycast";
import sweepVoxels from "voxel-aabb-sweep";
import { lazy, MISS, memoryRow, speedRow } from "../harness.js";
import { BodyGrid, combine, createHit, VoxelStore } from "../library.js";
import { loadArray, loadVector, records, vector } from "../vectors.js";
import { HEIGHT, makeHills, makeRuins, WIDTH } from "../worlds/hills.js";
import { Random } from "../worlds/random.js";
import { castAll, filteredRays } from "./tiles.js";

export const CHUNK_MAP = "32³ byte chunks in a Map";
const EYE_HEIGHT = 1.6;

export function storeOf({ values }) {
  const store = new VoxelStore();
  store.write({ from: { x: 0, y: 0, z: 0 }, to: { x: WIDTH, y: HEIGHT, z: WIDTH } }, values);
  return store;
}

export const chunkKey = (x, y, z) => ((x >> 5) & 1023) | (((y >> 5) & 1023) << 10) | (((z >> 5) & 1023) << 20);
export const cellIndex = (x, y, z) => (x & 31) | ((y & 31) << 5) | ((z & 31) << 10);

/** What the peers read from. Chunks of air are left out. */
export function chunkMapOf({ values }) {
  const chunks = new Map();
  for (let z = 0, at = 0; z < WIDTH; z++) {
    for (let y = 0; y < HEIGHT; y++) {
      for (let x = 0; x < WIDTH; x += 32, at += 32) {
        const row = values.subarray(at, at + 32);
        if (!row.some(Boolean)) continue;
        const key = chunkKey(x, y, z);
        if (!chunks.has(key)) chunks.set(key, new Uint8Array(32 ** 3));
        chunks.get(key).set(row, cellIndex(x, y, z));
      }
    }
  }
  return chunks;
}

function cachedReader(chunks) {
  let lastKey = -1;
  let lastChunk;
  return (x, y, z) => {
    const key = chunkKey(x, y, z);
    if (key !== lastKey) {
      lastKey = key;
      lastChunk = chunks.get(key);
    }
    return lastChunk === undefined ? 0 : lastChunk[cellIndex(x, y, z)];
  };
}

export const hills = lazy(makeHills);
export const ourStore = lazy(() => storeOf(hills()));
export const peerReader = lazy(() => cachedReader(chunkMapOf(hills())));

function atEyeLevel(random) {
  const [x, z] = [random.between(0, WIDTH), random.between(0, WIDTH)];
  return [x, hills().groundAt(x, z) + EYE_HEIGHT, z];
}

const pickingRay = (random) => [...atEyeLevel(random), ...random.direction()];
const sightRay = (random) => [...atEyeLevel(random), ...random.direction(-0.2, 0.2)];
const aerialRay = (random) => [
  ...[random.between(0, WIDTH), random.between(110, HEIGHT), random.between(0, WIDTH)],
  ...random.direction(-0.6, 0),
];

function randomRays(makeRay) {
  const random = new Random(4);
  return records(20_000, () => makeRay(random));
}

function rays(makeRay, maxDistance) {
  const numbers = randomRays(makeRay);
  const count = numbers.length / 6;
  const [store, getVoxel] = [ourStore(), peerReader()];
  // Each answer is the value that was hit, then the sum of the contact's coordinates.
  const [ourAnswers, theirAnswers] = [new Float64Array(2 * count), new Float64Array(2 * count)];

  const ray = { origin: vector(), direction: vector() };
  const options = { maxDistance };
  const out = createHit();
  function ours() {
    for (let i = 0; i < count; i++) {
      loadVector(ray.origin, numbers, 6 * i);
      loadVector(ray.direction, numbers, 6 * i + 3);
      const hit = store.raycast(ray, options, out);
      ourAnswers[2 * i] = hit ? hit.id : 0;
      if (hit) ourAnswers[2 * i + 1] = hit.point.x + hit.point.y + hit.point.z;
      else ourAnswers[2 * i + 1] = MISS;
    }
    return ourAnswers;
  }

  const [origin, direction, point, normal] = Array.from({ length: 4 }, () => new Float64Array(3));
  function theirs() {
    for (let i = 0; i < count; i++) {
      loadArray(origin, numbers, 6 * i);
      loadArray(direction, numbers, 6 * i + 3);
      const value = traceVoxels(getVoxel, origin, direction, maxDistance, point, normal);
      theirAnswers[2 * i] = value;
      if (value) theirAnswers[2 * i + 1] = point[0] + point[1] + point[2];
      else theirAnswers[2 * i + 1] = MISS;
    }
    return theirAnswers;
  }
  return { count, ours, peers: { [CHUNK_MAP]: theirs }, tolerance: 1e-8 };
}

/** `cells` with 200 crates that are just under the surface, so that they are in reach and change no answer. */
export function withBodies(cells) {
  const random = new Random(17);
  const bodies = new BodyGrid({ dimensions: cells.dimensions });
  while (bodies.size < 200) {
    const [x, z] = [random.below(WIDTH), cells.dimensions === 2 ? WIDTH / 2 : random.below(WIDTH)];
    const y = hills().groundAt(x, z) - 1 - random.below(3);
    const corner = (inset) => ({ x: x + inset, y: y + inset, z: z + inset });
    if (peerReader()(x, y, z) !== 0) bodies.set(bodies.size, { min: corner(0.1), max: corner(0.9) });
  }
  return combine(cells, bodies);
}

function raysWithBodies() {
  const numbers = randomRays(pickingRay);
  const [ours, alone] = [withBodies(ourStore()), ourStore()].map((world) =>
    castAll(world, numbers, { maxDistance: 8 }),
  );
  return { count: numbers.length / 6, ours, peers: { "the voxels alone": alone } };
}

// Walking. Speeds are in voxels a tick, at 60 ticks a second.

export const BODY = { x: 0.6, y: 1.8, z: 0.6 };
export const WALK = { walkers: 100, ticks: 200, speed: 0.075, gravity: 0.008, jump: 0.15 };

/** The box that voxel-aabb-sweep moves. */
export class PeerBox {
  base = new Float64Array(3);
  max = new Float64Array(3);
  #delta = new Float64Array(3);

  translate(by) {
    for (let axis = 0; axis < 3; axis++) {
      this.base[axis] += by[axis];
      this.max[axis] += by[axis];
    }
  }

  /** Plays the tick at `at`: a min corner, then a delta. */
  slide(getVoxel, ticks, at) {
    loadArray(this.base, ticks, at);
    this.max[0] = ticks[at] + BODY.x;
    this.max[1] = ticks[at + 1] + BODY.y;
    this.max[2] = ticks[at + 2] + BODY.z;
    loadArray(this.#delta, ticks, at + 3);
    sweepVoxels(getVoxel, this, this.#delta, dropBlockedAxis);
  }
}

function dropBlockedAxis(_distance, axis, _sign, remaining) {
  remaining[axis] = 0;
  return false;
}

/** Walkers that jump at walls and turn back in corners. Both sides replay these ticks, so neither can drift. */
export function recordWalk(getVoxel, { sideOn = false, groundAt = hills().groundAt } = {}) {
  const random = new Random(5);
  const walkers = Array.from({ length: WALK.walkers }, () => {
    const [x, z] = [0, 0].map(() => 32 + random.below(WIDTH - 64) + random.between(0.05, 0.35));
    if (sideOn) return Float64Array.of(x, groundAt(x, WIDTH / 2), 0.2, random.pick([-1, 1]) * WALK.speed, 0, 0);
    return Float64Array.of(x, groundAt(x, z), z, ...random.direction(0, 0).map((n) => n * WALK.speed));
  });
  const box = new PeerBox();
  return records(WALK.walkers * WALK.ticks, (i) => {
    const walker = walkers[i % WALK.walkers];
    walker[4] -= WALK.gravity;
    const tick = [...walker];
    box.slide(getVoxel, walker, 0);
    const [stopsX, stopsY, stopsZ] = [0, 1, 2].map((n) => Math.abs(tick[n] + tick[n + 3] - box.base[n]) > 1e-9);
    walker.set(box.base);
    if (stopsY) walker[4] = tick[4] < 0 && (stopsX || stopsZ) ? WALK.jump : 0;
    if (stopsX && stopsZ) [walker[3], walker[5]] = [-tick[3], -tick[5]];
    return tick;
  });
}

function walkingInRuins() {
  const ruins = makeRuins();
  return walking(storeOf(ruins), cachedReader(chunkMapOf(ruins)), ruins);
}

function walking(store = ourStore(), getVoxel = peerReader(), { groundAt } = hills()) {
  const ticks = recordWalk(getVoxel, { groundAt });
  const count = ticks.length / 6;
  const [ourEnds, theirEnds] = [new Float64Array(3 * count), new Float64Array(3 * count)];

  const box = { min: vector(), max: vector() };
  const delta = vector();
  const out = createHit();
  function slide() {
    const { min, max } = box;
    // Each contact takes one axis out of the motion.
    for (let contacts = 0; contacts < 3 && (delta.x !== 0 || delta.y !== 0 || delta.z !== 0); contacts++) {
      max.x = min.x + BODY.x;
      max.y = min.y + BODY.y;
      max.z = min.z + BODY.z;
      const hit = store.sweep(box, delta, undefined, out);
      const t = hit ? hit.t : 1;
      min.x += t * delta.x;
      min.y += t * delta.y;
      min.z += t * delta.z;
      if (!hit) return;
      delta.x *= hit.normal.x === 0 ? 1 - t : 0;
      delta.y *= hit.normal.y === 0 ? 1 - t : 0;
      delta.z *= hit.normal.z === 0 ? 1 - t : 0;
    }
  }
  function ours() {
    for (let i = 0; i < count; i++) {
      loadVector(box.min, ticks, 6 * i);
      loadVector(delta, ticks, 6 * i + 3);
      slide();
      ourEnds[3 * i] = box.min.x;
      ourEnds[3 * i + 1] = box.min.y;
      ourEnds[3 * i + 2] = box.min.z;
    }
    return ourEnds;
  }

  const peerBox = new PeerBox();
  function theirs() {
    for (let i = 0; i < count; i++) {
      peerBox.slide(getVoxel, ticks, 6 * i);
      for (let axis = 0; axis < 3; axis++) theirEnds[3 * i + axis] = peerBox.base[axis];
    }
    return theirEnds;
  }
  return { count, ours, peers: { [CHUNK_MAP]: theirs }, tolerance: 1e-8 };
}

function randomReads() {
  const count = 300_000;
  const random = new Random(6);
  const cells = new Int32Array(3 * count).map((_, i) => random.below(i % 3 === 1 ? HEIGHT : WIDTH));
  const [store, getVoxel] = [ourStore(), peerReader()];
  const [ourValues, theirValues] = [new Uint16Array(count), new Uint16Array(count)];
  function ours() {
    for (let i = 0; i < count; i++) ourValues[i] = store.get(cells[3 * i], cells[3 * i + 1], cells[3 * i + 2]);
    return ourValues;
  }
  function theirs() {
    for (let i = 0; i < count; i++) theirValues[i] = getVoxel(cells[3 * i], cells[3 * i + 1], cells[3 * i + 2]);
    return theirValues;
  }
  return { count, ours, peers: { "last one cached": theirs } };
}

function memory() {
  const world = hills();
  return { count: world.values.length, ours: () => storeOf(world), theirs: () => chunkMapOf(world) };
}

const rayRow = (name, floor, setUp) =>
  speedRow({ name: `voxels rays, ${name}`, unit: "ray", peer: "fast-voxel-raycast", floor }, setUp);

export const voxelRows = [
  rayRow("8 long", 1, () => rays(pickingRay, 8)),
  rayRow("256 from eye level", 1.5, () => rays(sightRay, 256)),
  rayRow("256 from the air", 2.5, () => rays(aerialRay, 256)),
  speedRow({ name: "voxels rays, with a filter", unit: "ray", peer: "ourselves", floor: 0.6 }, () =>
    filteredRays(ourStore(), randomRays(sightRay), 64),
  ),
  speedRow(
    { name: "voxels rays, 8 long, with 200 bodies", unit: "ray", peer: "ourselves", floor: 0.45 },
    raysWithBodies,
  ),
  speedRow({ name: "voxels walking tick", unit: "tick", peer: "voxel-aabb-sweep", floor: 1 }, walking),
  speedRow(
    { name: "voxels walking tick, along walls", unit: "tick", peer: "voxel-aabb-sweep", floor: 1 },
    walkingInRuins,
  ),
  speedRow({ name: "voxels random get", unit: "get", peer: CHUNK_MAP, floor: 0.7 }, randomReads),
  memoryRow({ name: "voxels memory", unit: "voxel", peer: CHUNK_MAP, limit: 0.35 }, memory),
];
