// One world serves walking, the camera and picking. world.ts puts it together.
import "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { BodyGrid, frustumFromMatrix, Matches, Mover, type Vec3 } from "partitia";
import { between } from "../shared/between.js";
import { onFiles } from "../shared/drop.js";
import { onKey } from "../shared/input.js";
import { overlay, show, showPoint, startLoop } from "../shared/page.js";
import { Walker } from "../shared/walker.js";
import * as art from "./art.js";
import { pieces } from "./court.js";
import { createGlass } from "./glass.js";
import { island } from "./meadow.js";
import { placeModel, SITE } from "./visit.js";
import { court, courtTree, machines, nameOf, props, scattered, turnMachines, world } from "./world.js";

const { camera, figure, marker, scene } = art;
const meshes = pieces.filter(({ name }) => name !== "glass").map(art.drawPiece);
const orderGlass = createGlass(pieces.filter(({ name }) => name === "glass"));
const cells = art.drawCells(courtTree);
const turning = machines.map(({ solid, position }) => Object.assign(art.drawSolid(solid), { position }));
for (const { solid, matrices } of scattered) art.drawSolid(solid, matrices);
art.drawSolid(island).position.set(SITE.x, SITE.y, SITE.z);
art.drawTerrain();
art.bakeFloor(meshes[0], courtTree, court.owners);

// Culling asks about whole meshes, so it gets a grid of their boxes.
const boxes = new BodyGrid({ dimensions: 3 });
const inView = new Matches();
for (const [id, mesh] of meshes.entries()) {
  const { minimumWorld, maximumWorld } = mesh.getBoundingInfo().boundingBox;
  boxes.set(id, { min: minimumWorld, max: maximumWorld });
}

const START = { x: 0, y: 0, z: 30 };
const PITCH = -0.25;
const shape = { start: { x: 0, y: 0.4, z: 0 }, end: { x: 0, y: 1.4, z: 0 }, radius: 0.4 };
const player = new Mover(world, { shape, position: START, stepHeight: 0.3, carry: true });
let [home, time] = [START, 0];

const walker = new Walker(player, 0, PITCH, function pick({ offsetX, offsetY }) {
  const hit = world.raycast(scene.createPickingRay(offsetX, offsetY, null, camera));
  marker.isVisible = hit !== null;
  if (hit) marker.position.set(hit.point.x, hit.point.y, hit.point.z);
  show("Picked", hit ? `${nameOf(hit)}, triangle ${hit.id}` : "nothing");
});

function startAt(place: Vec3, yaw: number): void {
  home = place;
  player.teleport(place);
  Object.assign(walker, { yaw, pitch: PITCH });
}
onKey("KeyR", () => startAt(START, 0));

onFiles(async (files) => {
  const file = files.find(({ name }) => /\.(obj|glb|gltf)$/i.test(name));
  if (!file) throw new Error("Drop a model that ends in .obj or .glb.");
  try {
    const positions = await (await import("./read-model.js")).readModel(file);
    const place = placeModel(positions);
    art.drawModel(positions, SITE);
    startAt(place, Math.atan2(place.x - SITE.x, place.z - SITE.z));
    show("Model", `${(positions.length / 9).toLocaleString("en")} triangles`);
  } catch (error) {
    throw new Error(`${file.name} cannot be opened. ${(error as Error).message}`);
  }
});

/** Puts the camera behind the player, as far back as a small sphere can go. */
function follow(head: Vector3): void {
  const { yaw, pitch } = walker;
  const boom = new Vector3(Math.sin(yaw) * Math.cos(pitch), -Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)).scale(6);
  const free = world.sweep({ center: head, radius: 0.25 }, boom)?.t ?? 1;
  camera.position = head.add(boom.scale(free));
  camera.setTarget(head.subtract(boom));
  figure.setEnabled(free > 0.15);
}

await scene.whenReadyAsync();
const loop = startLoop();

loop.add("motion", (seconds) => {
  time += seconds;
  // The world moves first, and then the player.
  turnMachines(time);
  walker.step(seconds);
  if (player.position.y < -20) player.teleport(home);
});

loop.add("draw", () => {
  const { x, y, z } = between(player, loop.alpha);
  figure.position.set(x, y + 0.9, z);
  figure.rotation.y = walker.yaw;
  follow(new Vector3(x, y + 1.5, z));
  for (const [i, { angleAt }] of machines.entries())
    turning[i].rotation.y = angleAt(time - (1 - loop.alpha) * loop.step);

  const viewProjection = camera.getViewMatrix().multiply(camera.getProjectionMatrix());
  boxes.overlap(frustumFromMatrix(viewProjection.m), undefined, inView);
  for (const mesh of meshes) mesh.isVisible = false;
  for (let i = 0; i < inView.length; i++) meshes[inView.idAt(i)].isVisible = true;
  const shards = orderGlass(camera.position);
  cells.isVisible = overlay.visible;
  scene.getEngine().beginFrame();
  scene.render();
  scene.getEngine().endFrame();

  showPoint("Feet", x, y, z);
  show("Underfoot", player.ground ? nameOf(player.ground) : "air");
  show("Meshes in view", `${inView.length} of ${meshes.length}`);
  show("Instances", props.size.toLocaleString("en"));
  show("Glass pieces", shards);
});
