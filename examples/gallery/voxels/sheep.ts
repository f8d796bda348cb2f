import * as THREE from "three";

const cube = new THREE.BoxGeometry();
const [WOOL, SKIN] = ["#fffaf0", "#4a3f45"].map((color) => new THREE.MeshLambertMaterial({ color }));

function block(material: THREE.Material, size: number[], center: number[]): THREE.Mesh {
  const mesh = new THREE.Mesh(cube, material);
  mesh.scale.fromArray(size);
  mesh.position.fromArray(center);
  return mesh;
}

/** It stands at the origin, facing +z. */
export function drawSheep(): THREE.Group {
  return new THREE.Group().add(
    block(WOOL, [0.66, 0.55, 0.9], [0, 0.58, 0]),
    block(WOOL, [0.38, 0.14, 0.26], [0, 0.98, 0.5]),
    block(SKIN, [0.32, 0.32, 0.36], [0, 0.78, 0.56]),
    block(SKIN, [0.58, 0.08, 0.1], [0, 0.86, 0.5]),
    ...[-0.2, 0.2].flatMap((x) => [-0.3, 0.3].map((z) => block(SKIN, [0.13, 0.32, 0.13], [x, 0.16, z]))),
  );
}
