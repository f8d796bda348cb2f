import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { expect, test, vi } from "vitest";
import { glbWriter } from "./glb.js";
import { recipe } from "./recipe.js";

// three.js reports a download's progress with this.
vi.stubGlobal("ProgressEvent", Event);

const loadLevel = recipe("loadLevel", { ...THREE, GLTFLoader });

/** One cube, stretched into a floor, a step and a door along x, under a root that is moved, turned and scaled. */
function levelUrl({ turn = 0, scale = 1, start = "Start" }) {
  const { accessor, pack } = glbWriter();
  const { attributes, index } = new THREE.BoxGeometry();
  const bounds = { min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5] };
  const POSITION = accessor(attributes.position.array, "VEC3", attributes.position.count, {}, bounds);
  const meshes = [
    { primitives: [{ attributes: { POSITION }, indices: accessor(index.array, "SCALAR", index.count) }] },
  ];
  const rotation = [0, Math.sin(turn / 2), 0, Math.cos(turn / 2)];
  const nodes = [
    { name: "Root", translation: [40, 7, -13], rotation, scale: [scale, 1, Math.abs(scale)], children: [1, 2, 3, 4] },
    { name: "Floor", mesh: 0, translation: [10, -0.5, 0], scale: [40, 1, 8] },
    { name: "Step", mesh: 0, translation: [13, 0.125, 0], scale: [20, 0.25, 8] },
    { name: "Door", mesh: 0, translation: [6.1, 1.5, 0], scale: [0.2, 3, 8] },
    { name: start },
  ];
  return URL.createObjectURL(new Blob([pack({ scenes: [{ nodes: [0] }], nodes, meshes })]));
}

test.each([
  { turn: 0, scale: 1 },
  { turn: 2.1, scale: 1.7 },
  { turn: -0.6, scale: -0.8 },
])("a player climbs a step, stops at a door, and passes once it opens: %o", async (pose) => {
  const { scene, world, owners, player } = await loadLevel(levelUrl(pose));
  const root = scene.getObjectByName("Root");
  const stride = new THREE.Vector3(1, 0, 0).transformDirection(root.matrixWorld).multiplyScalar(0.1).setY(-0.05);
  function walk(steps) {
    for (let step = 0; step < steps; step++) player.move(stride);
    return root.worldToLocal(new THREE.Vector3().copy(player.position));
  }
  const near = (value) => expect.closeTo(value, 2);
  expect(walk(150).toArray()).toEqual([near(6 - 0.3 / Math.abs(pose.scale)), near(0.25), near(0)]);
  expect(owners[player.ground.instance].object.name).toBe("Step");

  const id = owners.findIndex(({ object }) => object.name === "Door");
  const { object, tree } = owners[id];
  object.translateY(3).updateMatrixWorld();
  world.set(id, tree, object.matrixWorld.elements);
  expect(walk(30).x).toBeGreaterThan(7);
});

test("a level without a start says so", async () => {
  await expect(loadLevel(levelUrl({ start: "Spawn" }))).rejects.toThrow("no node named Start");
});
