import { lazy } from "../../harness.js";
import { PathFollower, Terrain, terrainKinds, VoxelPathfinder, VoxelStore } from "../../library.js";
import { cpuSeconds, liveBytes } from "../../measure.js";
import { formatBytes, formatTime } from "../../table.js";
import { takeTurns } from "../../turns.js";
import { generateContinent, groundAt, VOXEL_SIZE } from "../../worlds/continent.js";
import { Random } from "../../worlds/random.js";

const CREATURES = 1000;
const FRAMES_A_SECOND = 60;
const SECONDS = { warmUp: 2, timed: 20 };
/** In voxels: how far from the player creatures live, and how far each wanders with one path. */
const RANGE = 96;
const WANDER = 32;
/** In voxels a second. */
const PLAYER_SPEED = 16;
const START = { x: 9000, z: 9000 };

const placeAt = (x, z) => ({
  x: x * VOXEL_SIZE,
  y: groundAt(Math.floor(x), Math.floor(z)) * VOXEL_SIZE,
  z: z * VOXEL_SIZE,
});

/** A player runs across the continent, among creatures that each take a new path once a second and follow it. */
const simulate = lazy(async () => {
  const voxels = new VoxelStore({
    voxelSize: VOXEL_SIZE,
    kinds: terrainKinds,
    generate: generateContinent,
    maxChunks: 3000,
  });
  const player = { ...START };
  const middle = () => ({ ...placeAt(player.x, player.z), y: 64 * VOXEL_SIZE });
  const anchor = voxels.anchor(middle(), { x: 8, y: 4, z: 8 });
  await voxels.settle();
  let finder = new VoxelPathfinder(voxels, { costs: { [Terrain.Underwater]: Infinity } });
  const random = new Random(13);
  const near = (x, z, range) => placeAt(x + random.between(-range, range), z + random.between(-range, range));
  const creatures = Array.from({ length: CREATURES }, () => new PathFollower({ speed: 2, ground: voxels }));

  const statuses = { found: 0, unreachable: 0, unloaded: 0, budget: 0 };
  function repath(creature) {
    const [x, z] = [creature.position.x / VOXEL_SIZE, creature.position.z / VOXEL_SIZE];
    const leftBehind = Math.max(Math.abs(x - player.x), Math.abs(z - player.z)) > RANGE;
    const from = leftBehind ? near(player.x, player.z, RANGE) : creature.position;
    const path = finder.findPath(from, near(from.x / VOXEL_SIZE, from.z / VOXEL_SIZE, WANDER), { maxNodes: 4096 });
    statuses[path.status]++;
    creature.follow(path);
  }

  const times = [];
  let streaming = 0;
  for (let frame = 0; frame < (SECONDS.warmUp + SECONDS.timed) * FRAMES_A_SECOND; frame++) {
    if (frame % FRAMES_A_SECOND === 0) takeTurns();
    player.x += PLAYER_SPEED / FRAMES_A_SECOND;
    const beforeStreaming = cpuSeconds();
    anchor.moveTo(middle());
    voxels.update({ maxLoads: 8 });
    const start = cpuSeconds();
    for (let i = frame % FRAMES_A_SECOND; i < CREATURES; i += FRAMES_A_SECOND) repath(creatures[i]);
    for (const creature of creatures) creature.advance(1 / FRAMES_A_SECOND);
    if (frame < SECONDS.warmUp * FRAMES_A_SECOND) continue;
    times.push(cpuSeconds() - start);
    streaming += start - beforeStreaming;
  }
  const withFinder = liveBytes();
  finder.dispose();
  finder = null;
  return { times, streaming, statuses, cacheBytes: withFinder - liveBytes(), stats: voxels.stats };
});

async function measureTime() {
  const { times, streaming, statuses } = await simulate();
  const share = statuses.found / Object.values(statuses).reduce((sum, count) => sum + count);
  const sorted = times.toSorted((a, b) => a - b);
  const [median, slow] = [0.5, 0.99].map((rank) => formatTime(sorted[Math.floor(rank * times.length)]));
  const failure = share < 0.5 ? `Too few paths were found: ${JSON.stringify(statuses)}.` : undefined;
  // The pathfinder drops what it knew of a chunk as that comes or goes.
  const upkeep = `streaming and the finder's upkeep add a mean ${formatTime(streaming / times.length)}`;
  return {
    unit: "frame",
    ours: median,
    peer: `none; 99th percentile ${slow}, ${Math.round(100 * share)}% found; ${upkeep}`,
    failure,
    samples: times,
  };
}

async function measureMemory() {
  const { cacheBytes, stats } = await simulate();
  const peer = `none; beside ${formatBytes(stats.bytes)} of chunks, after ${stats.evictions} evictions`;
  return { unit: "finder", ours: formatBytes(cacheBytes), peer, samples: [cacheBytes] };
}

export const creatureRows = [
  { name: "paths, 1,000 creatures, time", measure: measureTime },
  { name: "paths, 1,000 creatures, memory", measure: measureMemory },
];
