import { FlowField, PathFollower, Terrain, terrainKinds, VoxelPathfinder, VoxelStore } from "../../library.js";
import { median, wallSeconds } from "../../measure.js";
import { formatTime } from "../../table.js";
import { takeTurns } from "../../turns.js";
import { generateContinent, groundAt } from "../../worlds/continent.js";
import { Random } from "../../worlds/random.js";

const MOBS = 200;
/** In frames, of which a second has 60: the run, how long the player flees and then hides, and a mob's time on one path. */
const [WARM_UP, FRAMES, SPELL, REPATH_EVERY] = [720, 2880, 180, 15];
/** In voxels a second. */
const [PLAYER_SPEED, MOB_SPEED] = [5, 4];
/** In voxels. A mob that is left behind or gets to the player is replaced by one between these distances. */
const [NEAR, FAR] = [20, 48];
const FRAME_LIMIT = 0.004;

const onGround = (x, z) => ({ x, y: groundAt(x, z), z });

/** The player flees over the streamed continent, and in between hides: on a pillar, or in a walled yard. */
class Player {
  position = onGround(9000.5, 9000.5);
  #built = [];

  constructor(voxels) {
    this.voxels = voxels;
  }

  update(frame) {
    const spell = Math.floor(frame / SPELL);
    if (spell % 2 === 1) {
      if (frame % SPELL === 0) this.#hide(spell % 4 === 1);
      return;
    }
    for (const cells of this.#built.splice(0)) this.voxels.fill(cells, Terrain.Air);
    this.position = onGround(this.position.x + PLAYER_SPEED / 60, this.position.z);
  }

  #hide(onPillar) {
    const [x, z] = [Math.floor(this.position.x), Math.floor(this.position.z)];
    const reach = onPillar ? 0 : 6;
    for (let i = x - reach; i <= x + reach; i++) {
      for (let k = z - reach; k <= z + reach; k++) {
        if (Math.max(Math.abs(i - x), Math.abs(k - z)) < reach) continue;
        this.#built.push({ from: onGround(i, k), to: { x: i + 1, y: groundAt(i, k) + 5, z: k + 1 } });
      }
    }
    for (const cells of this.#built) this.voxels.fill(cells, Terrain.Wall);
    if (onPillar) this.position = { x: x + 0.5, y: groundAt(x, z) + 5, z: z + 0.5 };
  }
}

/** Each mob asks for a path four times a second. */
function byPaths(finder, voxels) {
  const followers = Array.from({ length: MOBS }, () => new PathFollower({ speed: MOB_SPEED, ground: voxels }));
  return (frame, mobs, goal) => {
    for (let i = 0; i < MOBS; i++) {
      if (i % REPATH_EVERY === frame % REPATH_EVERY || mobs[i] !== followers[i].position)
        followers[i].follow(finder.findPath(mobs[i], goal, { exactStart: true }));
      followers[i].advance(1 / 60);
      mobs[i] = followers[i].position;
    }
  };
}

/** They share a field, made anew as often, to the place nearest to the player that one of them has a way to. */
function byField(finder) {
  const way = { x: 0, y: 0, z: 0 };
  let field;
  return (frame, mobs, goal) => {
    if (frame % REPATH_EVERY === 0)
      field = new FlowField(finder, [finder.findPath(mobs[frame % MOBS], goal).points.at(-1)], { maxCost: 1.5 * FAR });
    for (const mob of mobs) {
      if (field.directionAt(mob, way) === null) continue;
      const stride = MOB_SPEED / 60 / Math.hypot(way.x, way.z);
      mob.x += stride * way.x;
      mob.z += stride * way.z;
      mob.y = groundAt(mob.x, mob.z);
    }
  };
}

async function measureChase(makeSteering) {
  const voxels = new VoxelStore({ kinds: terrainKinds, generate: generateContinent, maxChunks: 2000 });
  const player = new Player(voxels);
  const middle = () => ({ ...player.position, y: 64 });
  const anchor = voxels.anchor(middle(), { x: 6, y: 4, z: 6 });
  await voxels.settle();
  const steer = makeSteering(new VoxelPathfinder(voxels, { maxDrop: 3 }), voxels);
  const random = new Random(14);
  function spawn() {
    const [angle, distance] = [random.between(0, 2 * Math.PI), random.between(NEAR, FAR)];
    return onGround(player.position.x + distance * Math.cos(angle), player.position.z + distance * Math.sin(angle));
  }
  const mobs = Array.from({ length: MOBS }, spawn);

  const times = [];
  let caught = 0;
  for (let frame = 0; frame < WARM_UP + FRAMES; frame++) {
    if (frame % 60 === 0) takeTurns();
    player.update(frame);
    anchor.moveTo(middle());
    voxels.update({ maxLoads: 8 });
    const start = wallSeconds();
    steer(frame, mobs, player.position);
    if (frame >= WARM_UP) times.push(wallSeconds() - start);
    for (const [i, { x, z }] of mobs.entries()) {
      const distance = Math.hypot(x - player.position.x, z - player.position.z);
      if (distance < 1.5) caught++;
      if (distance < 1.5 || distance > FAR + 2) mobs[i] = spawn();
    }
  }

  const sorted = times.toSorted((a, b) => a - b);
  const slow = sorted[Math.floor(0.99 * FRAMES)];
  return {
    unit: "frame",
    ours: formatTime(slow),
    floor: `≤ ${formatTime(FRAME_LIMIT)}`,
    holds: slow <= FRAME_LIMIT,
    peer: `none; 99th percentile; median ${formatTime(median(times))}, worst ${formatTime(sorted.at(-1))}, ${caught} arrivals`,
    failure: caught < MOBS ? `Only ${caught} mobs got to the player.` : undefined,
    samples: times,
  };
}

export const chaseRows = [
  { name: "paths, 200 mobs chase a player, each by its path", measure: () => measureChase(byPaths) },
  { name: "paths, 200 mobs chase a player, by a field", measure: () => measureChase(byField) },
];
