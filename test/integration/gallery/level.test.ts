import { existsSync, readFileSync } from "node:fs";
import * as THREE from "three";
import { expect, test } from "vitest";
import { pieces } from "../../../examples/gallery/level/court.js";
import { testOverlayAndCost, testWithoutWebGL, useExample } from "./example.js";
import { type Game, numbers, VIEWPORT } from "./game.js";
import { glb } from "./glb.js";

const open = useExample("level");
testOverlayAndCost(open);
testWithoutWebGL(open);

// The same level in three.js, to say what should be seen.
const material = new THREE.MeshBasicMaterial({ side: THREE.DoubleSide });
const meshes = pieces.map(({ name, color, data }) => {
  const geometry = new THREE.BufferGeometry().setIndex([...data.indices]);
  geometry.setAttribute("position", new THREE.Float32BufferAttribute(data.positions, 3)).computeBoundingBox();
  return Object.assign(new THREE.Mesh(geometry, material), { name, userData: { color } });
});

/** The camera is 6 m behind the player's head, where nothing is in its way. */
function cameraOf(game: Game, yaw: number) {
  const camera = new THREE.PerspectiveCamera(180 / Math.PI, VIEWPORT.width / VIEWPORT.height, 0.1, 220);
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

const feet = ({ Feet }: Record<string, string>) => numbers(Feet);

async function jumpIntoCourt(game: Game) {
  await game.hold(["KeyA"], 1);
  await game.until(["KeyW", "Space"], (shown) => feet(shown)[2] < 16);
  // From against the wall, the place that it comes to is one that the readout does not round.
  await game.hold([], 0.6);
  await game.until(["KeyS"], ({ Feet }) => Feet === "-5.5, 0.0, 17.3");
  await game.hold(["KeyS"], 0);
  await game.hold(["KeyW"], 2);
  await game.hold([], 0);
}

// It comes first, since it counts on the time since the page opened.
test("the turntable carries the player round, the door pushes them, and the hills can be climbed", async () => {
  const game = await open.restart();
  expect(numbers(game.shown.Instances.replace(",", ""))[0]).toBeGreaterThan(4000);
  await game.hold(["KeyW", "KeyD"], 1.4);
  expect(game.shown.Underfoot).toBe("turntable");
  const polar = ([x, , z]: number[]) => ({ radius: Math.hypot(x - 7, z - 25), angle: Math.atan2(x - 7, z - 25) });
  const before = polar(feet(game.shown));
  await game.hold([], 2);
  const after = polar(feet(game.shown));
  expect(Math.abs(after.radius - before.radius)).toBeLessThan(0.15);
  expect(Math.abs(after.angle - before.angle - 2 * 0.8)).toBeLessThan(0.1);

  // By now the door has swung outwards. Stand in the gateway and wait for it.
  await game.press("KeyR");
  await game.hold(["KeyD"], 0.08);
  await game.hold([], 1);
  await game.until(["KeyW"], (shown) => feet(shown)[2] < 17.7);
  const [x, , z] = feet(game.shown);
  await game.hold([], 4);
  expect(feet(game.shown)[2]).toBeLessThan(z - 0.8);
  expect(feet(game.shown)[0]).not.toBe(x);

  await game.press("KeyR");
  await game.until(["KeyS"], (shown) => feet(shown)[1] > 1.5 && shown.Underfoot === "meadow", 6);
});

test("the capsule climbs the stairs, stops at the wall, jumps, and comes down the ramp", async () => {
  const game = await open.restart();
  await jumpIntoCourt(game);
  const seen = await game.hold(["KeyW"], 5);
  const trodden = (seen) => [...new Set(seen.map(({ Underfoot }) => Underfoot))].filter((name) => name !== "air");
  expect(trodden(seen)).toEqual(["floor", "stairs", "terrace"]);
  // The wall's face is at -17.5, and the capsule's radius is 0.4.
  expect(game.shown.Feet).toBe("-5.5, 2.0, -17.1");
  const jump = await game.hold(["Space"], 0.4);
  expect(numbers(jump.at(-1).Feet)[1]).toBeGreaterThan(3.2);

  await game.until(["KeyD"], ({ Feet }) => numbers(Feet)[0] > 5.7);
  const down = await game.hold(["KeyS"], 2.5);
  expect(trodden(down)).toEqual(["terrace", "ramp", "floor"]);
  expect(down.filter(({ Underfoot }) => Underfoot === "air")).toEqual([]);
});

const SQUARE = [0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1];

/** Drops a model, and returns what the player is standing on a moment later. */
async function visit(game: Game, name: string, content: string | Uint8Array) {
  await game.press("KeyR");
  await game.drop({ [name]: content });
  await game.settle(async (shown) => feet(shown)[2] > 400 || (await game.page.locator("#notice").textContent()));
  await game.hold([], 0.3);
  return game.shown.Underfoot;
}

test("a dropped model of any size or offset gives a place to stand, and a bad one changes nothing", async () => {
  const game = await open.restart();
  for (const [scale, offset] of [
    [1e-6, 0],
    [-1e6, 0],
    [1, 1e9],
  ]) {
    const nodes = [{ mesh: 0, scale: [scale, 1, Math.abs(scale)], translation: [offset, -offset, offset] }];
    expect(await visit(game, "square.glb", glb(SQUARE, { nodes }))).toBe("model");
  }
  expect(await visit(game, "wall.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")).toBe("island");

  // Files that a model names would be asked of the test's own server.
  const asked = [];
  game.page.on("request", (request) => asked.push(request.url()));
  const uri = new URL("other.bin", game.page.url()).href;
  const materials = [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }];
  const textured = glb(SQUARE, { materials, textures: [{ source: 0 }], images: [{ uri }] });
  expect(await visit(game, "textured.glb", textured)).toBe("model");
  const quad = `\ufeffmtllib ${uri}\r\nv 0 0 0\r\nv 0 0 1\r\nv 1 0 1\r\nv 1 0 0\r\nf 1 2 3 4\r\nl 1 3\r\n`;
  expect(await visit(game, "QUAD.OBJ", quad)).toBe("model");

  const { Feet } = game.shown;
  for (const [name, content, message] of [
    ["photo.png", "pixels", /ends in .obj or .glb/],
    ["<b>words.obj", "no model", /^<b>words.obj cannot be opened. It has no triangles/],
    ["short.obj", "v 0 0 0\nf 1 2 3", /corners are missing/],
    ["dot.obj", "v 1 1 1\nf 1 1 1", /one place/],
    ["cut.glb", glb(SQUARE).subarray(0, 90), /cannot be opened/],
    ["linked.glb", glb(SQUARE, { buffers: [{ byteLength: 72, uri }] }), /needs another file/],
  ]) {
    await game.drop({ [name]: content });
    expect(await game.notice()).toMatch(message);
    expect(await game.frame()).toMatchObject({ Feet, Underfoot: "model", Model: "2 triangles" });
  }
  expect(asked).toEqual([]);
});

const MESHES = new URL("../../../../shared/data/meshes/", import.meta.url);

test.skipIf(!existsSync(MESHES))("the player stands on real models, and inside a dungeon", async () => {
  const game = await open.restart();
  for (const name of ["fandisk", "nav_test", "spot", "suzanne", "teapot", "dungeon"]) {
    expect(await visit(game, `${name}.obj`, readFileSync(new URL(`${name}.obj`, MESHES))), name).toBe("model");
  }
  await game.hold(["ArrowUp"], 0.5);
  const sky = (await game.picture()).find([0xb5, 0xdc, 0xf7], 2);
  expect(sky.length).toBeLessThan(0.05 * VIEWPORT.width * VIEWPORT.height);
});

test("a click picks the triangle under the pointer, and only meshes in the frustum are kept", async () => {
  const game = await open.restart();
  // In so small a window the panels would take the clicks.
  await game.page.addStyleTag({ content: "header, footer { display: none }" });
  // The props are where they are drawn: the birches are the only yellow on the left.
  const yellow = (await game.picture()).find([225, 180, 65], 30).filter(({ x }) => x < 150);
  const isYellow = (x, y) => yellow.some((pixel) => pixel.x === x && pixel.y === y);
  const crowns = yellow.filter(({ x, y }) => isYellow(x - 1, y - 1) && isYellow(x + 1, y + 1));
  for (const { x, y } of [crowns[0], crowns[crowns.length >> 1], crowns.at(-1)]) {
    await game.page.mouse.click(x, y);
    expect((await game.frame(0)).Picked).toMatch(/^birch/);
  }

  await jumpIntoCourt(game);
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
    // three.js keeps every box that no single plane rules out, which is the most that a query may find.
    const most = opaque.filter(({ geometry }) => frustum.intersectsBox(geometry.boundingBox));
    const least = most.filter(
      ({
        geometry: {
          attributes: { position },
        },
      }) =>
        Array.from({ length: position.count }).some((_, i) =>
          frustum.containsPoint(new THREE.Vector3().fromBufferAttribute(position, i)),
        ),
    );
    [counts[i]] = numbers(game.shown["Meshes in view"]);
    expect(counts[i]).toBeGreaterThanOrEqual(least.length);
    expect(counts[i]).toBeLessThanOrEqual(most.length);
    await game.hold(["ArrowRight"], 0.5);
  }
  expect(counts[0]).not.toBe(counts[1]);
});

test("glass that crosses is blended from back to front at each pixel, from either side", async () => {
  const game = await open.restart();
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

  await jumpIntoCourt(game);
  await checkFrom(0);
  await game.hold(["KeyD"], 2);
  await game.hold(["KeyW"], 2);
  await game.hold(["ArrowLeft"], 1);
  await checkFrom(2);
});
