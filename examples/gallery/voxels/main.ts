// An endless voxel world. Chunks are generated around the player, and the edited ones are kept in IndexedDB.
import {
  type Hit,
  indexedDbStorage,
  Mover,
  SOLID,
  Terrain,
  terrainKinds,
  type Vec3,
  VoxelStore,
  WATER,
} from "partitia";
import * as THREE from "three";
import { between } from "../shared/between.js";
import { onFiles } from "../shared/drop.js";
import { onKey } from "../shared/input.js";
import { overlay, show, showPoint, startLoop, tell } from "../shared/page.js";
import { createStage } from "../shared/three-stage.js";
import { Walker } from "../shared/walker.js";
import { ChunkMeshes } from "./chunk-meshes.js";
import { adoptEarlierWorld } from "./earlier-world.js";
import { Flock } from "./flock.js";
import { createResidencyMap } from "./residency-map.js";
import { stampModel } from "./stamp.js";
import { columnAt, generate, LEAVES, PAINTED, SAND, WOOD } from "./terrain.js";

const storage = indexedDbStorage("partitia-gallery-voxels");
const complain = (error: unknown): void => tell(`The browser's storage failed: ${error}`);
await adoptEarlierWorld(storage).catch(complain);
const world = new VoxelStore({ kinds: terrainKinds, generate, storage, maxChunks: 900 });
world.on("error", complain);

const groundAt = (x: number, z: number): Vec3 => ({ x, y: columnAt(Math.floor(x), Math.floor(z)).height, z });
const body = new THREE.Box3(new THREE.Vector3(-0.3, 0, -0.3), new THREE.Vector3(0.3, 1.8, 0.3));
const player = new Mover(world, { shape: body, position: groundAt(0.5, 0.5), stepHeight: 1 });
const walker = new Walker(player, 0, -0.3, dig);
const anchor = world.anchor(player.position, { x: 5, y: 2, z: 5 });

const { scene, camera, render } = createStage("#bfe4fa", 80);
const chunks = new ChunkMeshes(world);
const cursor = new THREE.Box3Helper(new THREE.Box3(), "#1b1a29");
const drawMap = createResidencyMap(world);
const flock = new Flock(world, 10);
scene.add(
  chunks.meshes,
  chunks.outlines,
  flock.models,
  flock.trails,
  cursor,
  new THREE.HemisphereLight("#fff", "#778", 3.2),
);

/** The voxel in the middle of the view, looking through water. */
function aim(): Hit | null {
  const ray = new THREE.Ray(camera.position, camera.getWorldDirection(new THREE.Vector3()));
  const hit = world.raycast(ray, { mask: SOLID, maxDistance: 12 });
  return hit?.unloaded ? null : hit;
}

function dig(): void {
  const cell = aim()?.cell;
  if (cell) world.set(cell.x, cell.y, cell.z, Terrain.Air);
}

function build(): void {
  const hit = aim();
  if (!hit || hit.inside) return;
  const { x, y, z } = new THREE.Vector3().addVectors(hit.cell, hit.normal);
  const block = new THREE.Box3();
  world.cellBox(x, y, z, block);
  // To three.js, boxes that only touch intersect, so the block is shrunk a little.
  if (block.expandByScalar(-1e-6).intersectsBox(body.clone().translate(new THREE.Vector3().copy(player.position)))) {
    tell("You are standing there. Step back, or jump and build under your feet.");
  } else world.set(x, y, z, Terrain.Wall);
}

const ahead = (distance: number): Vec3 =>
  groundAt(player.position.x - distance * Math.sin(walker.yaw), player.position.z - distance * Math.cos(walker.yaw));

onKey("KeyE", dig);
onKey("KeyQ", build);
onKey("KeyC", () => flock.call(player.position));
// The player waits in the air until the ground there has loaded: unloaded space is solid to a mover.
onKey("KeyT", () => player.teleport(new THREE.Vector3(0, 9, 0).add(ahead(120))));
onFiles(([file]) => stampModel(world, file, (radius) => ahead(radius + 5)));

const NAMES = Object.entries({ ...Terrain, Sand: SAND, Wood: WOOD, Leaves: LEAVES });
const nameOf = (value: number): string =>
  value >= PAINTED ? "Model" : (NAMES.find(([, id]) => id === value)?.[0] ?? "");
const swimming = (): boolean =>
  world.overlapPoint(new THREE.Vector3(0, 0.6, 0).add(player.position), { mask: WATER }).length > 0;

const loop = startLoop();
loop.add("motion", (seconds) => {
  walker.step(seconds, swimming());
  // A player who arrives inside something that they built earlier rises to its top.
  if (player.crushed && anchor.ready) player.teleport(new THREE.Vector3(0, 1, 0).add(player.position));
});
loop.add("motion", (seconds) => flock.step(seconds, player.position));

loop.add("draw", (seconds) => {
  const { x, y, z } = between(player, loop.alpha);
  // The eye trails the feet a little, which turns steps into a glide.
  camera.position.set(x, THREE.MathUtils.damp(camera.position.y || y + 1.6, y + 1.6, 18, seconds), z);
  camera.rotation.set(walker.pitch, walker.yaw, 0, "YXZ");
  const cell = aim()?.cell;
  cursor.visible = cell !== undefined;
  if (cell) world.cellBox(cell.x, cell.y, cell.z, cursor.box);
  cursor.box.expandByScalar(0.004);
  chunks.update(camera.position);
  chunks.outlines.visible = flock.trails.visible = overlay.visible;
  render();
  drawMap(player.position, walker.yaw, flock.positions);

  const { chunks: resident, bytes, evictions, dirty } = world.stats;
  showPoint("Feet", x, y, z);
  show("Underfoot", swimming() ? "Water" : nameOf(player.ground?.id ?? Terrain.Air));
  show("Aiming at", cell ? `${nameOf(world.get(cell.x, cell.y, cell.z))} ${cell.x}, ${cell.y}, ${cell.z}` : "nothing");
  const near = flock.positions.filter((sheep) => Math.hypot(sheep.x - x, sheep.z - z) < 6);
  show("Sheep nearby", `${near.length} of ${flock.positions.length}`);
  show("World", anchor.ready && chunks.waiting === 0 ? "ready" : "loading");
  show("Resident", `${resident} chunks, ${Math.round(bytes / 1024)} kB`);
  show("Evicted", evictions);
  show("Unsaved", dirty);
});

loop.add("io", () => {
  anchor.moveTo(player.position);
  world.update({ maxLoads: 32 });
});
