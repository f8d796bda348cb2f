import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
import { type Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateCapsule } from "@babylonjs/core/Meshes/Builders/capsuleBuilder.js";
import { CreateLineSystem } from "@babylonjs/core/Meshes/Builders/linesBuilder.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import { Scene } from "@babylonjs/core/scene.js";
import { type BspTree, Hits, type Vec3 } from "partitia";
import { hash } from "../shared/noise.js";
import { canvas, onResize, requireWebGL } from "../shared/page.js";
import { WIDTH } from "./court.js";
import { terrain } from "./meadow.js";
import type { Piece, Solid } from "./shapes.js";

const SKY = "#b5dcf7";
const TO_SUN = new Vector3(-0.55, 0.75, 0.4);
requireWebGL();
const engine = new Engine(canvas, true, undefined, true);
export const scene = new Scene(engine);
scene.useRightHandedSystem = true;
scene.clearColor = Color4.FromHexString(SKY);
Object.assign(scene, { fogMode: Scene.FOGMODE_LINEAR, fogColor: Color3.FromHexString(SKY), fogStart: 60, fogEnd: 220 });
// partitia picks and culls here, so Babylon need not.
scene.detachControl();
scene.skipFrustumClipping = true;
export const camera = Object.assign(new FreeCamera("camera", Vector3.Zero()), { minZ: 0.1, maxZ: 220 });
onResize((width, height) => {
  engine.resize();
  camera.fov = width < height ? 1.4 : 1;
});
Object.assign(new HemisphericLight("sky", Vector3.Up()), { intensity: 0.75, groundColor: new Color3(0.6, 0.55, 0.65) });
Object.assign(new DirectionalLight("sun", TO_SUN.negate()), { intensity: 0.55, diffuse: new Color3(1, 0.92, 0.75) });

function paint(mesh: Mesh, color: string): Mesh {
  const look = { diffuseColor: Color3.FromHexString(color), specularColor: Color3.Black() };
  mesh.material = scene.getMaterialByName(color) ?? Object.assign(new StandardMaterial(color), look);
  return mesh;
}

export const figure = paint(CreateCapsule("player", { height: 1.8, radius: 0.4 }), "#ff5d7e");
const pack = paint(CreateSphere("pack", { diameterX: 0.55, diameterY: 0.7, diameterZ: 0.4, segments: 8 }), "#31508f");
Object.assign(pack, { parent: figure, position: new Vector3(0, 0.1, 0.38) });
export const marker = Object.assign(paint(CreateSphere("pick", { diameter: 0.3 }), "#ff1744"), { isVisible: false });

export function drawPiece({ name, color, data }: Piece): Mesh {
  const mesh = new Mesh(name);
  data.applyToMesh(mesh);
  return paint(mesh, color);
}

// A mesh without normals is shaded flat.
const faceted = Object.assign(new StandardMaterial("faceted"), {
  specularColor: Color3.Black(),
  backFaceCulling: false,
});

/** Each three corners are a triangle, of one colour. */
function drawTriangles(positions: ArrayLike<number>, colorOf: (triangle: number) => Color3): Mesh {
  const colors = new Float32Array((4 * positions.length) / 3).fill(1);
  for (let corner = 0; corner < positions.length / 3; corner++)
    colorOf(Math.floor(corner / 3)).toArray(colors, 4 * corner);
  const mesh = Object.assign(new Mesh("triangles"), { material: faceted, isUnIndexed: true });
  mesh.setVerticesData("position", Float32Array.from(positions));
  mesh.setVerticesData("color", colors);
  return mesh;
}

/** Draws it once, or once under each matrix. */
export function drawSolid({ positions, indices, owners }: Solid, matrices?: Matrix[]): Mesh {
  const corners = indices.flatMap((index) => positions.slice(3 * index, 3 * index + 3));
  const mesh = drawTriangles(corners, (triangle) => Color3.FromHexString(owners[triangle].color));
  if (matrices) mesh.thinInstanceAdd(matrices);
  return mesh;
}

/** Splits each cell as a HeightField does. */
export function drawTerrain(): void {
  const { heights, columns, cellSize, origin } = terrain;
  const corners: number[] = [];
  for (let cell = 0; cell < heights.length - columns; cell++) {
    if (cell % columns === columns - 1) continue;
    for (const i of [cell, cell + columns, cell + 1, cell + 1, cell + columns, cell + columns + 1]) {
      corners.push((i % columns) * cellSize, heights[i], Math.floor(i / columns) * cellSize);
    }
  }
  const [low, high] = ["#79b356", "#a9bd62"].map((color) => Color3.FromHexString(color));
  const colorOf = (triangle: number): Color3 =>
    Color3.Lerp(low, high, corners[9 * triangle + 1] / 40 + hash(triangle, 0) / 5);
  drawTriangles(corners, colorOf).position.set(origin.x, origin.y, origin.z);
}

let model: Mesh | undefined;

/** Draws a dropped model instead of the one before, in clay that pales with height. */
export function drawModel(positions: Float64Array, { x, y, z }: Vec3): void {
  const [low, high] = ["#c9805e", "#e6d8c0"].map((color) => Color3.FromHexString(color));
  model?.dispose();
  model = drawTriangles(positions, (triangle) => Color3.Lerp(low, high, Math.min(positions[9 * triangle + 1] / 25, 1)));
  model.position.set(x, y, z);
}

/** Paints the floor's tiles and shadows, with a ray towards the sun from each texel. Glass colours the light. */
export function bakeFloor(floor: Mesh, tree: BspTree, owners: Piece[]): void {
  const size = 512;
  const pixels = new Uint8Array(4 * size * size);
  const ray = { origin: { x: 0, y: 0.01, z: 0 }, direction: TO_SUN };
  const hits = new Hits();
  for (let texel = 0; texel < size * size; texel++) {
    const x = (((texel % size) + 0.5) / size - 0.5) * WIDTH;
    const z = ((Math.floor(texel / size) + 0.5) / size - 0.5) * WIDTH;
    Object.assign(ray.origin, { x, z });
    let light = Color3.White();
    for (const { id } of tree.raycastAll(ray, undefined, hits)) {
      const { name, color } = owners[id];
      light = name === "glass" ? light.multiply(Color3.FromHexString(color)) : Color3.Black();
    }
    const tile = (Math.floor(x / 2) + Math.floor(z / 2)) % 2 ? 1 : 0.93;
    pixels.set([tile * (150 + 95 * light.r), tile * (145 + 83 * light.g), tile * (170 + 28 * light.b), 255], 4 * texel);
  }
  const corners = floor.getVerticesData("position") ?? [];
  floor.setVerticesData(
    "uv",
    [...corners].filter((_, i) => i % 3 !== 1).map((value) => value / WIDTH + 0.5),
  );
  (floor.material as StandardMaterial).diffuseTexture = RawTexture.CreateRGBATexture(pixels, size, size, scene);
}

/** The overlay: the cells of the tree's first few levels. */
export function drawCells(tree: BspTree): Mesh {
  const lines: Vector3[][] = [];
  tree.forEachNode(({ min, max }, depth, leaf) => {
    if (depth > 11 || (depth < 11 && !leaf)) return;
    const corner = (i: number): Vector3 =>
      new Vector3((i & 1 ? max : min).x, (i & 2 ? max : min).y, (i & 4 ? max : min).z);
    for (let i = 0; i < 8; i++) for (const bit of [1, 2, 4]) if (!(i & bit)) lines.push([corner(i), corner(i | bit)]);
  });
  return Object.assign(CreateLineSystem("cells", { lines }), { color: Color3.FromHexString("#1238b8") });
}
