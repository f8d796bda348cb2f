import * as THREE from "three";
import { expect, test } from "vitest";
import { props } from "../../../examples/gallery/level/court.js";
import { testOverlayAndCost, testWithoutWebGL, useExample } from "./example.js";
import { type Game, numbers, VIEWPORT } from "./game.js";

const open = useExample("level");
testOverlayAndCost(open);
testWithoutWebGL(open);

// The same level in three.js, to say what should be seen.
const material = new THREE.MeshBasicMaterial({ side: THREE.DoubleSide });
const meshes = props.map(({ name, color, data }) => {
  const geometry = new THREE.BufferGeometry().setIndex([...data.indices]);
  geometry.setAttribute("position", new THREE.Float32BufferAttribute(data.positions, 3)).computeBoundingBox();
  return Object.assign(new THREE.Mesh(geometry, material), { name, userData: { color } });
});

/** The camera is 6 m behind the player's head, where nothing is in its way. */
function cameraOf(game: Game, yaw: number) {
  const camera = new THREE.PerspectiveCamera(180 / Math.PI, VIEWPORT.width / VIEWPORT.height, 0.1, 200);
  camera.position.fromArray(numbers(game.shown.Feet)).y += 1.5;
  camera.rotation.set(-0.25, yaw, 0, "YXZ");
  camera.translateZ(6).updateMatrixWorld();
  return camera;
}

function seenAt(camera: THREE.Camera, x: number, y: number) {
  const caster = new THREE.Raycaster();
  caster.setFromCamera(new THREE.Vector2((2 * x) / VIEWPORT.width - 1, 1 - (2 * y) / VIEWPORT.height), camera);
  return caster.intersectObjects(meshes);
}

test("the capsule climbs the stairs, stops at the wall, jumps, and comes down the ramp", async () => {
  const game = await open();
  const seen = await game.hold(["KeyW"], 5);
  const trodden = (seen) => [...new Set(seen.map(({ Underfoot }) => Underfoot))].filter((name) => name !== "air");
  expect(trodden(seen)).toEqual(["floor", "stairs", "terrace"]);
  // The wall's face is at -17.5, and the capsule's radius is 0.4.
  expect(game.shown.Feet).toBe("-6.0, 2.0, -17.1");
  const jump = await game.hold(["Space"], 0.4);
  expect(numbers(jump.at(-1).Feet)[1]).toBeGreaterThan(3.2);

  await game.until(["KeyD"], ({ Feet }) => numbers(Feet)[0] > 5.7);
  const down = await game.hold(["KeyS"], 2.5);
  expect(trodden(down)).toEqual(["terrace", "ramp", "floor"]);
  expect(down.filter(({ Underfoot }) => Underfoot === "air")).toEqual([]);
});

test("a click picks the triangle under the pointer, and only meshes in the frustum are kept", async () => {
  const game = await open();
  await game.hold([], 0.5);
  // In so small a window the panels would take the clicks.
  await game.page.addStyleTag({ content: "header, footer { display: none }" });
  const picked = new Set();
  for (const [x, y] of [
    [100, 200],
    [330, 90],
    [210, 70],
    [60, 60],
    [150, 40],
    [280, 2],
  ]) {
    await game.page.mouse.click(x, y);
    const [hit] = seenAt(cameraOf(game, 0), x, y);
    const earlier = meshes.slice(0, meshes.indexOf(hit?.object));
    const first = earlier.reduce((sum, { geometry }) => sum + geometry.index.count / 3, 0);
    expect((await game.frame(0)).Picked).toBe(
      hit ? `${hit.object.name}, triangle ${first + hit.faceIndex}` : "nothing",
    );
    picked.add(hit?.object.name);
  }
  expect(picked.size).toBeGreaterThanOrEqual(5);

  const counts = [];
  for (const [i, yaw] of [0, -1].entries()) {
    const camera = cameraOf(game, yaw);
    const frustum = new THREE.Frustum().setFromProjectionMatrix(
      camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse),
    );
    const opaque = meshes.filter(({ name }) => name !== "glass");
    counts[i] = opaque.filter(({ geometry }) => frustum.intersectsBox(geometry.boundingBox)).length;
    expect(game.shown["Meshes in view"]).toBe(`${counts[i]} of ${opaque.length}`);
    await game.hold(["ArrowRight"], 0.5);
  }
  expect(counts[0]).not.toBe(counts[1]);
});

test("glass that crosses is blended from back to front at each pixel, from either side", async () => {
  const game = await open();
  const ALPHA = 0.33;
  const blend = (behind: number[], panes: string[]) =>
    panes.reduce(
      (color, pane) =>
        color.map((value, i) => (1 - ALPHA) * value + ALPHA * Number.parseInt(pane.slice(1 + 2 * i, 3 + 2 * i), 16)),
      behind,
    );
  const alike = (a: number[], b: number[]) => a.every((value, i) => Math.abs(value - b[i]) < 4);

  async function checkFrom(yaw: number) {
    await game.hold([], 0.25);
    const picture = await game.picture();
    await game.page.evaluate("window.opaqueOnly = true");
    const bare = await game.picture();
    await game.page.evaluate("window.opaqueOnly = false");

    const camera = cameraOf(game, yaw);
    const verdicts = [];
    for (const { x, y } of picture.changesFrom(bare).filter(({ x, y }) => x % 4 === 0 && y % 4 === 0)) {
      const hits = seenAt(camera, x + 0.5, y + 0.5);
      const solid = hits.find(({ object }) => object.name !== "glass")?.distance ?? Infinity;
      const nearFirst = hits.filter(({ distance }) => distance < solid).map(({ object }) => object.userData.color);
      const [right, wrong] = [[...nearFirst].reverse(), nearFirst].map((panes) => blend(bare.at(x, y), panes));
      if (!alike(right, wrong)) verdicts.push(alike(picture.at(x, y), right));
    }
    expect(verdicts.length).toBeGreaterThan(100);
    // The rest lie on smoothed edges.
    expect(verdicts.filter(Boolean).length / verdicts.length).toBeGreaterThan(0.8);
  }

  await checkFrom(0);
  await game.hold(["KeyD"], 2);
  await game.hold(["KeyW"], 2);
  await game.hold(["ArrowLeft"], 1);
  await checkFrom(2);
});
