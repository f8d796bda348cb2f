import {
  BoxGeometry,
  CylinderGeometry,
  IcosahedronGeometry,
  Matrix4,
  Quaternion,
  TorusKnotGeometry,
  Vector3,
} from "three";
import { Random } from "./random.js";

/** A crate, a barrel, a rock and a tangle of pipe: 12 to 2,048 triangles. */
export function makeMeshes() {
  const geometries = [
    new BoxGeometry(2, 2, 2),
    new CylinderGeometry(0.8, 0.8, 2.4, 24, 2),
    new IcosahedronGeometry(1.3, 3),
    new TorusKnotGeometry(0.8, 0.25, 128, 8),
  ];
  return geometries.map(({ attributes: { position }, index }) => ({
    positions: position.array,
    indices: Uint32Array.from(index?.array ?? Array(position.count).keys()),
  }));
}

/** Turned and scaled, one for each 36 square units of ground, up to 8 units above it. */
export function placeProps(count) {
  const random = new Random(21);
  const side = 6 * Math.sqrt(count);
  const somewhere = () => [random.between(0, side), random.between(0, 8), random.between(0, side)].map(Math.fround);
  const props = Array.from({ length: count }, () => ({
    mesh: random.below(4),
    position: new Vector3(...somewhere()),
    rotation: new Quaternion(...Array.from({ length: 4 }, () => random.gaussian())).normalize(),
    scale: random.pick([0.75, 1, 1.5]),
  }));
  return { props, somewhere, random };
}

/** All their triangles as one mesh. */
export function bake(meshes, props) {
  const total = (size) => props.reduce((sum, { mesh }) => sum + size(meshes[mesh]), 0);
  const positions = new Float32Array(total((mesh) => mesh.positions.length));
  const indices = new Uint32Array(total((mesh) => mesh.indices.length));
  const point = new Vector3();
  let [vertexCount, indexCount] = [0, 0];
  for (const { mesh, position, rotation, scale } of props) {
    const matrix = new Matrix4().compose(position, rotation, new Vector3().setScalar(scale));
    for (const index of meshes[mesh].indices) indices[indexCount++] = vertexCount + index;
    for (let at = 0; at < meshes[mesh].positions.length; at += 3) {
      point
        .fromArray(meshes[mesh].positions, at)
        .applyMatrix4(matrix)
        .toArray(positions, 3 * vertexCount++);
    }
  }
  return { positions, indices };
}
