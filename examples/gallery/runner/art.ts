import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { seeded } from "../shared/noise.js";
import { createStage } from "../shared/three-stage.js";
import { LANE, LENGTH, type Part } from "./track.js";

/** The three.js layer of the overlay. */
export const OVERLAY = 1;
const HAZE = "#ffb987";
const COLORS = { road: "#474463", rail: "#f3dfd0", hurdle: "#ffc933", container: "#1fa6a6" };

export const { scene, camera, render } = createStage(HAZE, 200);
const random = seeded(5);
const lit = new THREE.MeshLambertMaterial({ vertexColors: true, flatShading: true });
const unlit = new THREE.MeshBasicMaterial({ vertexColors: true, fog: false, side: THREE.DoubleSide });

/** Colours a geometry's vertices, evenly or by height, so that many can be merged and drawn at once. */
function paint(geometry: THREE.BufferGeometry, color: string | ((y: number) => THREE.Color)): THREE.BufferGeometry {
  const { position } = geometry.attributes;
  const at = typeof color === "string" ? () => new THREE.Color(color) : color;
  const colors = Array.from({ length: position.count }, (_, i) => at(position.getY(i)).toArray());
  return geometry.setAttribute("color", new THREE.Float32BufferAttribute(colors.flat(), 3));
}
const fade = (from: string, to: string, height: number) => (y: number) =>
  new THREE.Color(from).lerp(new THREE.Color(to), THREE.MathUtils.clamp(y / height, 0, 1));
const block = (color: string, width: number, height: number, depth: number): THREE.BufferGeometry =>
  paint(new THREE.BoxGeometry(width, height, depth), color);
const merge = (shapes: THREE.BufferGeometry[], material: THREE.Material = lit): THREE.Mesh =>
  new THREE.Mesh(mergeGeometries(shapes), material);

function drawPart({ kind, box }: Part): THREE.BufferGeometry[] {
  const [{ x, y, z }, size] = [box.getCenter(new THREE.Vector3()), box.getSize(new THREE.Vector3())];
  const shapes = [block(COLORS[kind], size.x, size.y, size.z)];
  for (const step of [-1, 0, 1]) {
    if (kind === "hurdle") shapes.push(block("#2b2940", 0.45, 0.82, 0.27).translate(step, 0, 0));
    if (kind === "container") shapes.push(block("#17808a", 0.2, 2.7, 5.6).translate(0.8 * step, 0, 0));
    if (kind === "container") shapes.push(block("#17808a", 2.6, 2.7, 0.2).translate(0, 0, 2 * step));
  }
  return shapes.map((shape) => shape.translate(x, y, z));
}

export function drawSegment(parts: Part[]): THREE.Group {
  const length = -parts[0].box.min.z;
  const shapes = [...parts.flatMap(drawPart), block("#d98b5f", 400, 1, length).translate(0, -0.7, -length / 2)];
  for (const side of [-1, 1]) {
    shapes.push(block("#fff3e6", 0.35, 6, 0.35).translate(5.3 * side, 2.8, -LENGTH));
    for (let z = -3; z > -length; z -= 6) {
      shapes.push(block("#f3dfd0", 0.14, 0.02, 2.6).translate((side * LANE) / 2, 0, z));
      const [x, height] = [side * random(8, 32), random(4, 9)];
      shapes.push(block("#6b4034", 0.4, 2, 0.4).translate(x, 0.5, z));
      for (const tier of [1, 0.7]) {
        const cone = new THREE.ConeGeometry(0.3 * height * tier, 0.7 * height * tier, 6);
        shapes.push(paint(cone, x % 2 > 0 ? "#2f7d68" : "#3f9168").translate(x, 1 + height * (1.35 - tier), z));
      }
    }
    const hill = paint(new THREE.ConeGeometry(28, random(14, 30), 5), "#b5665c");
    shapes.push(hill.translate(side * random(55, 75), 6, -LENGTH / 2));
  }
  // A checkpoint has a chequered banner. The finish has a tall one, and a line on the road.
  const finish = length > LENGTH;
  for (let i = 0; i < 21 * (finish ? 5 : 2); i++) {
    const [color, x, row] = [
      i % 2 ? "#fff3e6" : finish ? "#1b1a29" : "#f0476c",
      (i % 21) / 2 - 5,
      Math.floor(i / 21) / 2,
    ];
    shapes.push(block(color, 0.5, 0.5, 0.1).translate(x, 5 + row, -LENGTH));
    if (finish) shapes.push(block(color, 0.5, 0.05, 0.5).translate(x, 0, row - LENGTH - 1));
  }

  const whole = new THREE.Box3(new THREE.Vector3(-6, -0.1, -LENGTH), new THREE.Vector3(6, 8, 0));
  const outlines = [
    new THREE.Box3Helper(whole, "#ffffff"),
    ...parts.map(({ box }) => new THREE.Box3Helper(box, "#5eff9d")),
  ];
  for (const outline of outlines) {
    outline.layers.set(OVERLAY);
    (outline.material as THREE.Material).depthTest = false;
    outline.renderOrder = 1;
  }
  const model = new THREE.Group().add(merge(shapes), ...outlines);
  scene.add(model);
  return model;
}

const wheel = (): THREE.BufferGeometry =>
  paint(new THREE.TorusGeometry(0.28, 0.13, 8, 16).rotateY(Math.PI / 2), "#1b1a29");
const bike = merge([
  wheel().translate(0, 0.41, -0.4),
  wheel().translate(0, 0.41, -1.6),
  block("#f0476c", 0.36, 0.3, 1.5).translate(0, 0.78, -0.9),
  block("#ffe27a", 0.22, 0.09, 0.05).translate(0, 0.82, -0.14),
  block("#d5d8e6", 0.9, 0.05, 0.05).translate(0, 1.1, -1.45),
  block("#f7f3ee", 0.44, 0.62, 0.26).rotateX(-0.55).translate(0, 1.22, -0.8),
  paint(new THREE.SphereGeometry(0.18, 10, 8), "#f0476c").translate(0, 1.62, -1.05),
  ...[-1, 1].flatMap((side) => [
    block("#31508f", 0.15, 0.55, 0.24)
      .rotateX(0.5)
      .translate(0.25 * side, 0.72, -0.85),
    block("#f7f3ee", 0.11, 0.11, 0.6)
      .rotateX(-0.5)
      .rotateY(-0.3 * side)
      .translate(0.32 * side, 1.26, -1.18),
    block("#d5d8e6", 0.09, 0.09, 0.6).translate(0.22 * side, 0.48, -0.35),
  ]),
]);
const shadow = merge([paint(new THREE.CircleGeometry(0.45).scale(1, 2.6, 1).rotateX(-Math.PI / 2), "#302d47")], unlit);
const sky = merge(
  [
    paint(new THREE.SphereGeometry(900, 16, 48), fade(HAZE, "#5a4b9c", 260)),
    paint(new THREE.CircleGeometry(60, 40).translate(130, 95, -800), "#fff0c2"),
    ...Array.from({ length: 22 }, (_, i) => {
      const peak = new THREE.ConeGeometry(random(90, 150), random(80, 230), 4).translate(80 * i - 840, 0, -600);
      return paint(peak, fade(HAZE, "#96588a", 80));
    }),
  ],
  unlit,
);
const sun = new THREE.DirectionalLight("#ffe2bd", 2);
sun.position.set(3, 4, 2);
scene.add(bike, shadow, sky, sun, new THREE.HemisphereLight("#d9d0ff", "#a8664f", 1.5));

export function poseBike(x: number, y: number, lean: number): void {
  bike.position.set(x, y, 0);
  bike.rotation.set(0, lean / 2, lean);
  shadow.position.set(x, 0.03, -1);
  camera.position.set(0.7 * x, 3.1 + 0.3 * y, 4.4);
  camera.lookAt(0.7 * x, 1.3, -8);
}
