// One BspTree serves walking, the camera, picking and the floor's shadows.
import "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { BodyGrid, BspTree, frustumFromMatrix, Matches, Mover } from "partitia";
import { between } from "../shared/between.js";
import { overlay, show, showPoint, startLoop } from "../shared/page.js";
import { Walker } from "../shared/walker.js";
import { bakeFloor, camera, drawCells, drawProp, figure, marker, scene } from "./art.js";
import { join, props } from "./court.js";
import { createGlass } from "./glass.js";

const { positions, indices, owners } = join(props);
const tree = new BspTree({ positions, indices });

const opaque = props.filter(({ name }) => name !== "glass");
const meshes = opaque.map(drawProp);
const orderGlass = createGlass(props.filter(({ name }) => name === "glass"));
const cells = drawCells(tree);
bakeFloor(meshes[0], tree, owners);

// Culling asks about whole meshes, so it gets a grid of their boxes.
const boxes = new BodyGrid({ dimensions: 3 });
const inView = new Matches();
for (const [id, mesh] of meshes.entries()) {
  const { minimumWorld, maximumWorld } = mesh.getBoundingInfo().boundingBox;
  boxes.set(id, { min: minimumWorld, max: maximumWorld });
}

const START = { x: -6, y: 0.1, z: 6 };
const player = new Mover(tree, {
  shape: { start: { x: 0, y: 0.4, z: 0 }, end: { x: 0, y: 1.4, z: 0 }, radius: 0.4 },
  position: START,
  stepHeight: 0.3,
  snapDistance: 0.3,
});

const walker = new Walker(player, 0, -0.25, function pick({ offsetX, offsetY }) {
  const hit = tree.raycast(scene.createPickingRay(offsetX, offsetY, null, camera));
  marker.isVisible = hit !== null;
  if (hit) marker.position.set(hit.point.x, hit.point.y, hit.point.z);
  show("Picked", hit ? `${owners[hit.id].name}, triangle ${hit.id}` : "nothing");
});

/** Puts the camera behind the player, as far back as a small sphere can go. */
function follow(head: Vector3): void {
  const { yaw, pitch } = walker;
  const boom = new Vector3(Math.sin(yaw) * Math.cos(pitch), -Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)).scale(6);
  const free = tree.sweep({ center: head, radius: 0.25 }, boom)?.t ?? 1;
  camera.position = head.add(boom.scale(free));
  camera.setTarget(head.subtract(boom));
  figure.setEnabled(free > 0.15);
}

await scene.whenReadyAsync();
const loop = startLoop();

loop.add("motion", (seconds) => {
  walker.step(seconds);
  if (player.position.y < -20) player.teleport(START);
});

loop.add("draw", () => {
  const { x, y, z } = between(player, loop.alpha);
  figure.position.set(x, y + 0.9, z);
  figure.rotation.y = walker.yaw;
  follow(new Vector3(x, y + 1.5, z));

  const viewProjection = camera.getViewMatrix().multiply(camera.getProjectionMatrix());
  boxes.overlap(frustumFromMatrix(viewProjection.m), undefined, inView);
  for (const mesh of meshes) mesh.isVisible = false;
  for (let i = 0; i < inView.length; i++) meshes[inView.idAt(i)].isVisible = true;
  const pieces = orderGlass(camera.position);
  cells.isVisible = overlay.visible;
  scene.getEngine().beginFrame();
  scene.render();
  scene.getEngine().endFrame();

  showPoint("Feet", x, y, z);
  show("Underfoot", player.ground ? owners[player.ground.id].name : "air");
  show("Meshes in view", `${inView.length} of ${meshes.length}`);
  show("Triangles", tree.size);
  show("Glass pieces", pieces);
});
