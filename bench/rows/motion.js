import { lazy, settings, speedRow } from "../harness.js";
import { BodyGrid, Instances, MeshTree, Mover, SegmentStream, TileGrid, WrapBounds, wrapAround } from "../library.js";
import { loadVector, records, vector } from "../vectors.js";
import { HEIGHT, WIDTH } from "../worlds/hills.js";
import { Random } from "../worlds/random.js";
import { joltReplay, joltWorld } from "./jolt-character.js";
import { joltShapeOf } from "./mesh-tree.js";
import { building } from "./triangles.js";
import { BODY, CHUNK_MAP, ourStore, PeerBox, peerReader, recordWalk, WALK, withBodies } from "./voxels.js";

// Both sides replay recorded ticks, each a position and a move, so that neither can drift to easier ground.

/** Gives each tick to its walker's mover, put back on course if it has left it, and writes where it ends. */
function replay(movers, ticks, dimensions) {
  const [position, delta] = [vector(), vector()];
  const keep = { keepGround: true };
  const ends = new Float64Array(ticks.length / 2);
  return () => {
    for (let i = 0; 6 * i < ticks.length; i++) {
      const mover = movers[i % movers.length];
      loadVector(position, ticks, 6 * i);
      loadVector(delta, ticks, 6 * i + 3);
      const { x, y, z } = mover.position;
      if (i < movers.length) mover.teleport(position);
      else if (x !== position.x || y !== position.y || (dimensions === 3 && z !== position.z)) {
        mover.teleport(position, keep);
      }
      mover.move(delta);
      ends[3 * i] = mover.position.x;
      ends[3 * i + 1] = mover.position.y;
      ends[3 * i + 2] = mover.position.z;
    }
    return ends;
  };
}

/**
 * Controllers differ at ledges and corners, so the answers are, for each thousand ticks, the share of the level
 * move that was made, and the mean change of height.
 */
function progressOf(ticks) {
  return (ends) => {
    const sums = new Float64Array(2 * Math.ceil(ends.length / 3000));
    for (let i = 0; 3 * i < ends.length; i++) {
      const [x, y, z, dx, , dz] = ticks.subarray(6 * i);
      const batch = 2 * Math.floor(i / 1000);
      sums[batch] += ((ends[3 * i] - x) * dx + (ends[3 * i + 2] - z) * dz) / (dx * dx + dz * dz) / 1000;
      sums[batch + 1] += (ends[3 * i + 1] - y) / Math.hypot(dx, dz) / 1000;
    }
    return sums;
  };
}

function replayBoxes(world, ticks) {
  const shape = { min: { x: 0, y: 0, z: 0 }, max: BODY };
  const movers = Array.from({ length: WALK.walkers }, () => new Mover(world, { shape }));
  return replay(movers, ticks, world.dimensions);
}

function againstVoxelSweep({ cells, getCell, ticks }, setting) {
  const box = new PeerBox();
  const ends = new Float64Array(ticks.length / 2);
  function theirs() {
    for (let i = 0; 6 * i < ticks.length; i++) {
      box.slide(getCell, ticks, 6 * i);
      for (let axis = 0; axis < 3; axis++) ends[3 * i + axis] = box.base[axis];
    }
    return ends;
  }
  const ours = replayBoxes(cells, ticks);
  return { count: ticks.length / 6, ours, peers: { [setting]: theirs }, digest: progressOf(ticks), tolerance: 0.02 };
}

function againstCellsAlone({ cells, ticks }) {
  const ours = replayBoxes(withBodies(cells), ticks);
  return { count: ticks.length / 6, ours, peers: { "the cells alone": replayBoxes(cells, ticks) } };
}

const onVoxels = () => ({ cells: ourStore(), getCell: peerReader(), ticks: recordWalk(peerReader()) });

/** A side-on cut through the hills. */
function onTiles() {
  const tiles = new TileGrid();
  const cut = new Uint8Array(WIDTH * HEIGHT).map((_, i) => peerReader()(i % WIDTH, Math.floor(i / WIDTH), WIDTH / 2));
  tiles.write({ from: { x: 0, y: 0 }, to: { x: WIDTH, y: HEIGHT } }, cut);
  const getTile = (x, y) => (x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT ? cut[x + y * WIDTH] : 0);
  return { cells: tiles, getCell: getTile, ticks: recordWalk(getTile, { sideOn: true }) };
}

// A capsule that steps, snaps and keeps a gap, beside Rapier's and Jolt's character controllers set up alike.

const CAPSULE = { radius: 0.3, halfHeight: 0.6 };
const GAIT = { stepHeight: 0.25, snapDistance: 0.25, skin: 0.01 };
const STROLL = { walkers: 40, ticks: 100, speed: 0.07, fall: 0.02 };

function capsuleMovers(world) {
  const { radius, halfHeight } = CAPSULE;
  const shape = { start: { x: 0, y: -halfHeight, z: 0 }, end: { x: 0, y: halfHeight, z: 0 }, radius };
  return Array.from({ length: STROLL.walkers }, () => new Mover(world, { shape, ...GAIT }));
}

/** Walkers that turn when something holds them up. */
function recordStroll(world, pickStart) {
  const random = new Random(8);
  const movers = capsuleMovers(world);
  const turn = () => random.direction(0, 0).map((n) => n * STROLL.speed);
  const headings = movers.map((mover) => {
    do {
      const [x, y, z] = pickStart(random);
      mover.teleport({ x, y, z });
      mover.move({ x: 0, y: -3, z: 0 });
    } while (mover.ground === null || mover.contacts.length > 1);
    return turn();
  });
  return records(STROLL.walkers * STROLL.ticks, (i) => {
    const walker = i % STROLL.walkers;
    const { position, moved } = movers[walker];
    const [x, , z] = headings[walker];
    const tick = [position.x, position.y, position.z, x, -STROLL.fall, z];
    movers[walker].move({ x, y: -STROLL.fall, z });
    if (Math.hypot(moved.x, moved.z) < STROLL.speed / 2) headings[walker] = turn();
    return tick;
  });
}

async function againstRapier(world, pickStart, describeColliders) {
  const { default: rapier } = await import("@dimforge/rapier3d-compat");
  await rapier.init();
  const physics = new rapier.World({ x: 0, y: 0, z: 0 });
  for (const description of describeColliders(rapier.ColliderDesc)) physics.createCollider(description);
  const capsule = physics.createCollider(rapier.ColliderDesc.capsule(CAPSULE.halfHeight, CAPSULE.radius));
  physics.step(); // Queries see a collider only after a step.
  const controller = physics.createCharacterController(GAIT.skin);
  controller.enableAutostep(GAIT.stepHeight, 0.05, false);
  controller.enableSnapToGround(GAIT.snapDistance);

  const ticks = recordStroll(world, pickStart);
  const [position, delta, moved] = [vector(), vector(), vector()];
  const ends = new Float64Array(ticks.length / 2);
  function theirs() {
    for (let i = 0; 6 * i < ticks.length; i++) {
      loadVector(position, ticks, 6 * i);
      loadVector(delta, ticks, 6 * i + 3);
      capsule.setTranslation(position);
      controller.computeColliderMovement(capsule, delta);
      const { x, y, z } = controller.computedMovement(moved);
      ends[3 * i] = position.x + x;
      ends[3 * i + 1] = position.y + y;
      ends[3 * i + 2] = position.z + z;
    }
    return ends;
  }
  const ours = replay(capsuleMovers(world), ticks, 3);
  const peers = { "character controller": theirs };
  return { count: ticks.length / 6, ours, peers, wasm: true, digest: progressOf(ticks), tolerance: 0.1 };
}

async function againstJolt(Jolt, bodies, world, pickStart) {
  const physics = joltWorld(Jolt, bodies);
  const ticks = recordStroll(world, pickStart);
  const gait = { ...CAPSULE, ...GAIT, walkers: STROLL.walkers, gap: world instanceof BodyGrid ? 0 : GAIT.skin };
  const peers = settings("CharacterVirtual looking ahead", [0.02, 0.1], (far) =>
    joltReplay(Jolt, physics, ticks, gait, far),
  );
  const ours = replay(capsuleMovers(world), ticks, 3);
  return { count: ticks.length / 6, ours, peers, wasm: true, digest: progressOf(ticks), tolerance: 0.1 };
}

async function inJoltBuilding() {
  const { Jolt, placed } = await joltShapeOf(building.mesh());
  return againstJolt(Jolt, [[placed.mShape, 0, 0, 0]], new MeshTree(building.mesh()), building.mesh().freePoint);
}

/** `show` puts the building's tree in a view that leaves it where it is. */
function inBuilding(show) {
  const { positions, indices, freePoint } = building.mesh();
  return againstRapier(show(building.tree()), freePoint, (colliders) => [colliders.trimesh(positions, indices)]);
}

const wrapped = (tree) => wrapAround(tree, new WrapBounds(tree.bounds(), { axes: ["x", "z"] }));
const onTrack = (tree) =>
  new SegmentStream({ dimensions: 3, track: () => tree, segmentLength: 43, geometry: (design) => design });

/** A yard of 10,000 crates, some low enough to step on. */
const yard = lazy(() => {
  const random = new Random(9);
  const boxes = [[-10, -1, -10, 310, 0, 310]];
  while (boxes.length <= 10_000) {
    const [x, z] = [random.between(0, 300), random.between(0, 300)];
    boxes.push([x, 0, z, x + random.between(0.5, 2), random.pick([0.2, 1, 2]), z + random.between(0.5, 2)]);
  }
  const bodies = new BodyGrid({ dimensions: 3 });
  bodies.setBoxes(Float64Array.from(boxes.flat()));
  return { boxes, bodies, pickStart: (random) => [random.between(0, 300), 3, random.between(0, 300)] };
});

async function amongJoltBodies() {
  const { boxes, bodies, pickStart } = yard();
  const Jolt = await (await import("jolt-physics")).default();
  const crates = boxes.map(([x0, y0, z0, x1, y1, z1]) => {
    const shape = new Jolt.BoxShape(new Jolt.Vec3((x1 - x0) / 2, (y1 - y0) / 2, (z1 - z0) / 2));
    return [shape, (x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2];
  });
  return againstJolt(Jolt, crates, bodies, pickStart);
}

function amongBodies() {
  const { boxes, bodies, pickStart } = yard();
  const cuboids = (colliders) =>
    boxes.map(([x0, y0, z0, x1, y1, z1]) =>
      colliders
        .cuboid((x1 - x0) / 2, (y1 - y0) / 2, (z1 - z0) / 2)
        .setTranslation((x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2),
    );
  return againstRapier(bodies, pickStart, cuboids);
}

/** Capsules that stand on turning platforms, and are saved and restored at each tick, beside the same ones at rest. */
function onTurntables() {
  const deck = new BodyGrid({ dimensions: 3 });
  deck.set(0, { min: { x: -2, y: -1, z: -2 }, max: { x: 2, y: 0, z: 2 } });
  const shape = { start: { x: 0, y: 0.3, z: 0 }, end: { x: 0, y: 1.5, z: 0 }, radius: 0.3 };
  const pose = { position: { x: 0, y: 0, z: 0 }, rotation: { x: 0, y: 0, z: 0, w: 1 } };
  const fall = { x: 0, y: -STROLL.fall, z: 0 };
  const play = (turn) => {
    const decks = new Instances({ dimensions: 3 });
    const place = (id, angle) => {
      pose.position.x = 10 * id;
      pose.rotation.y = Math.sin(angle / 2);
      pose.rotation.w = Math.cos(angle / 2);
      decks.set(id, deck, pose);
    };
    const riders = Array.from({ length: STROLL.walkers }, (_, id) => {
      place(id, 0);
      return new Mover(decks, { shape, position: { x: 10 * id + 1, y: 0, z: 0 }, carry: true });
    });
    const state = riders[0].save();
    const radii = new Float64Array(riders.length);
    return () => {
      for (let tick = 0; tick < STROLL.ticks; tick++) {
        for (let id = 0; id < riders.length; id++) place(id, (turn * 2 * Math.PI * tick) / STROLL.ticks);
        for (let id = 0; id < riders.length; id++) {
          const rider = riders[id];
          rider.restore(rider.save(state));
          rider.move(fall);
          radii[id] = (rider.position.x - 10 * id) ** 2 + rider.position.z ** 2;
        }
      }
      return radii;
    };
  };
  return { count: STROLL.walkers * STROLL.ticks, ours: play(1), peers: { "at rest": play(0) }, tolerance: 1e-6 };
}

const row = (name, peer, floor, setUp) => speedRow({ name: `mover, ${name}`, unit: "move", peer, floor }, setUp);

export const motionRows = [
  row("box on voxel hills", "voxel-aabb-sweep", 1, () => againstVoxelSweep(onVoxels(), CHUNK_MAP)),
  row("box on tiles", "voxel-aabb-sweep", 1, () => againstVoxelSweep(onTiles(), "one flat array")),
  row("box on voxels, with 200 bodies", "ourselves", 0.5, () => againstCellsAlone(onVoxels())),
  row("box on tiles, with 200 bodies", "ourselves", 0.5, () => againstCellsAlone(onTiles())),
  row("capsule among crates", "Rapier", 3, amongBodies),
  row("capsule in a building", "Rapier", 3, () => inBuilding((tree) => tree)),
  row("the same, wrapped", "Rapier", 3, () => inBuilding(wrapped)),
  row("the same, on a track", "Rapier", 3, () => inBuilding(onTrack)),
  row("capsule among crates, beside Jolt", "Jolt", 1.4, amongJoltBodies),
  row("capsule in a building, beside Jolt", "Jolt", 1.4, inJoltBuilding),
  row("riding turntables, with rollback", "ourselves", 0.4, onTurntables),
];
