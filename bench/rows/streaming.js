import { lazy, MISS, speedRow } from "../harness.js";
import { createHit, Terrain, terrainKinds, VoxelStore } from "../library.js";
import { liveBytes } from "../measure.js";
import { formatBytes, formatTime } from "../table.js";
import { takeTurns } from "../turns.js";
import { DEPTH, generateContinent, groundAt, VOXEL_SIZE, WIDTH } from "../worlds/continent.js";
import { Random } from "../worlds/random.js";

const MIB = 2 ** 20;
const MAX_BYTES = 64 * MIB;
const AGENTS = 1000;
/** In voxels a frame: 1.4 m/s at 60 Hz. */
const PACE = 1.4 / VOXEL_SIZE / 60;
/** The budget is full well before the end of the short run. */
const SHORT_RUN = 1200;
const LONG_RUN = 10 * SHORT_RUN;
const FRAMES_PER_EDIT = 20;
const FRAMES_PER_TURN = 50;
const QUARTER_FRAME = 1 / 240;
const INLAND = { x: 21_000, z: 18_000 };

function standingAt(x, z, out = { x: 0.5, y: 0.5, z: 0.5 }) {
  out.x = x * VOXEL_SIZE;
  out.y = groundAt(x, z) * VOXEL_SIZE;
  out.z = z * VOXEL_SIZE;
  return out;
}

/** One agent in each of 40 × 25 equal parts of the continent. */
function placeAgents(world, random) {
  return Array.from({ length: AGENTS }, (_, i) => {
    const x = (((i % 40) + random.between(0.05, 0.95)) * WIDTH) / 40;
    const z = ((Math.floor(i / 40) + random.between(0.05, 0.95)) * DEPTH) / 25;
    const feet = standingAt(x, z);
    return { x, z, feet, heading: random.between(0, 2 * Math.PI), anchor: world.anchor(feet) };
  });
}

/** Returns whether the store has ground under the agent's feet. */
function step(world, agent, random) {
  agent.heading += random.between(-0.02, 0.02);
  agent.x = Math.min(Math.max(agent.x + PACE * Math.cos(agent.heading), 0), WIDTH - 1);
  agent.z = Math.min(Math.max(agent.z + PACE * Math.sin(agent.heading), 0), DEPTH - 1);
  const feet = standingAt(agent.x, agent.z, agent.feet);
  agent.anchor.moveTo(feet);
  const below = world.get(Math.floor(agent.x), feet.y / VOXEL_SIZE - 1, Math.floor(agent.z));
  return below === Terrain.Ground || below === Terrain.Road;
}

function pave(world, { feet }) {
  const cell = world.cellAt(feet);
  world.set(cell.x, cell.y - 1, cell.z, Terrain.Road);
}

/** The clock also counts other processes' turns, and CPU time the collector's threads. A frame suffers neither. */
function secondsOf(run) {
  const before = process.cpuUsage();
  const start = performance.now();
  run();
  const elapsed = performance.now() - start;
  const { user, system } = process.cpuUsage(before);
  return Math.min(elapsed / 1e3, (user + system) / 1e6);
}

/** The generator and the storage are synchronous, so all of their work counts as `update`'s. */
const walk = lazy(async () => {
  const times = new Float64Array(LONG_RUN);
  const random = new Random(3);
  const before = liveBytes();
  const world = new VoxelStore({
    voxelSize: VOXEL_SIZE,
    kinds: terrainKinds,
    generate: generateContinent,
    storage: new Map(),
    maxBytes: MAX_BYTES,
  });
  const agents = placeAgents(world, random);
  await world.settle();

  const settled = world.stats.loads;
  const memory = [];
  let peak = 0;
  let stumbles = 0;
  for (let frame = 1; frame <= LONG_RUN; frame++) {
    if (frame % FRAMES_PER_TURN === 0) takeTurns();
    for (const agent of agents) if (!step(world, agent, random)) stumbles++;
    if (frame % FRAMES_PER_EDIT === 0) pave(world, random.pick(agents));
    times[frame - 1] = secondsOf(() => world.update());
    peak = Math.max(peak, world.stats.bytes);
    if (frame === SHORT_RUN || frame === LONG_RUN) memory.push({ used: liveBytes() - before, ...world.stats });
  }
  const [short, long] = memory;
  let failure;
  if (stumbles > 0) failure = `${stumbles} steps found no ground.`;
  if (short.evictions === 0) failure = "The short run never filled the budget.";
  return { times: times.sort(), peak, short, long, loadsPerFrame: (long.loads - settled) / LONG_RUN, failure };
});

function continentRow(name, describe) {
  return {
    name: `continent, ${name}`,
    measure: () => walk().then((run) => ({ ...describe(run), failure: run.failure })),
  };
}

const atMost = (value, limit, format) => ({
  ours: format(value),
  samples: [value],
  floor: `≤ ${format(limit)}`,
  holds: value <= limit,
});
const mebibytes = (bytes) => `${Number((bytes / MIB).toFixed(1))} MiB`;
const factor = (ratio) => `${Number(ratio.toFixed(3))}×`;
const percentile = (sorted, share) => sorted[Math.floor(share * sorted.length)];

/** A player's surroundings, streamed, and the same chunks in a store where all of space counts as loaded. */
const surroundings = lazy(async () => {
  const options = { voxelSize: VOXEL_SIZE, kinds: terrainKinds };
  const streamed = new VoxelStore({ ...options, generate: generateContinent });
  streamed.anchor(standingAt(INLAND.x, INLAND.z), { x: 12, y: 6, z: 12 });
  await streamed.settle();
  const plain = new VoxelStore(options);
  for (const cells of streamed.chunks()) plain.write(cells, streamed.read(cells));
  return { streamed, plain };
});

/** What it costs to look out for unloaded space, in queries that meet none. */
function lookoutRow(name, floor, makeQuery, ask) {
  return speedRow({ name: `streamed voxels, ${name}`, unit: "query", peer: "VoxelStore", floor }, async () => {
    const { streamed, plain } = await surroundings();
    const random = new Random(4);
    const queries = Array.from({ length: 20_000 }, () =>
      makeQuery(standingAt(INLAND.x + random.between(-100, 100), INLAND.z + random.between(-100, 100)), random),
    );
    const out = createHit();
    function runOn(world) {
      const distances = new Float64Array(queries.length);
      return () => {
        for (let i = 0; i < queries.length; i++) {
          if (ask(world, queries[i], out)) distances[i] = out.distance;
          else distances[i] = MISS;
        }
        return distances;
      };
    }
    return { count: queries.length, ours: runOn(streamed), peers: { "not streamed": runOn(plain) } };
  });
}

const sightRay = (length) => (feet, random) => {
  const [x, y, z] = random.direction(-0.5, 0.5);
  return { origin: { ...feet, y: feet.y + 1.6 }, direction: { x, y, z }, length };
};
const castRay = (world, ray, out) => world.raycast(ray, undefined, out);

function stride({ x, y, z }, random) {
  const box = { min: { x, y: y + 1.05, z }, max: { x: x + 0.6, y: y + 2.85, z: z + 0.6 } };
  return { box, delta: { x: random.between(-0.1, 0.1), y: -0.6, z: random.between(-0.1, 0.1) } };
}

export const streamingRows = [
  continentRow("update p50", ({ times, loadsPerFrame }) => ({
    unit: "frame",
    ours: formatTime(percentile(times, 0.5)),
    samples: [percentile(times, 0.5)],
    peer: `${AGENTS} agents, ${Math.round(loadsPerFrame)} chunks generated a frame`,
  })),
  continentRow("update p99", ({ times }) => ({
    unit: "frame",
    ...atMost(percentile(times, 0.99), QUARTER_FRAME, formatTime),
  })),
  continentRow("update p99.9", ({ times }) => ({
    unit: "frame",
    ours: formatTime(percentile(times, 0.999)),
    samples: [percentile(times, 0.999)],
    peer: "frames in which the garbage collector runs",
  })),
  continentRow("highest stats.bytes", ({ peak }) => atMost(peak, MAX_BYTES, mebibytes)),
  continentRow("memory really used", ({ long }) => ({
    ...atMost(long.used, 96 * MIB, mebibytes),
    peer: `${long.chunks} chunks of ${formatBytes(long.used / long.chunks)}`,
  })),
  continentRow("that over stats.bytes", ({ long }) => atMost(long.used / long.bytes, 1.5, factor)),
  continentRow("growth in 10× the run", ({ short, long }) => atMost(long.used / short.used, 1.05, factor)),
  lookoutRow("short box sweep", 0.7, stride, (world, { box, delta }, out) => world.sweep(box, delta, undefined, out)),
  lookoutRow("rays 8 voxels long", 0.7, sightRay(4), castRay),
  lookoutRow("rays 80 voxels long", 0.5, sightRay(40), castRay),
];
