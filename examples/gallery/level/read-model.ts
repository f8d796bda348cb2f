// three.js reads the files. Only their triangles are kept, so any renderer can draw them.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";

const MAX_TRIANGLES = 2_000_000;

async function parse(file: File): Promise<THREE.Object3D> {
  // OBJLoader would take an object with one loose edge or point for nothing but those.
  if (/\.obj$/i.test(file.name)) return new OBJLoader().parse((await file.text()).replace(/^[ \t]*[lp]\s.*/gm, ""));
  const manager = new THREE.LoadingManager().setURLModifier((url) => {
    if (url.startsWith("data:")) return url;
    throw new Error("It needs another file. Export it as one GLB.");
  });
  const skipMaterials = { name: "plain", loadMaterial: async () => new THREE.MeshBasicMaterial() };
  const gltf = await new GLTFLoader(manager).register(() => skipMaterials).parseAsync(await file.arrayBuffer(), "");
  return gltf.scene ?? new THREE.Group();
}

/** The x, y and z of each corner of each triangle in an OBJ or GLB file. */
export async function readModel(file: File): Promise<Float64Array> {
  const root = await parse(file);
  const placed: { mesh: THREE.Mesh; matrix: THREE.Matrix4; corners: number }[] = [];
  let total = 0;
  root.updateMatrixWorld();
  root.traverse((mesh) => {
    if (!(mesh instanceof THREE.Mesh)) return;
    const corners = 3 * Math.floor(((mesh.geometry.index ?? mesh.geometry.attributes.position)?.count ?? 0) / 3);
    for (let i = 0; i < mesh.count; i++) {
      const matrix = new THREE.Matrix4();
      if (mesh instanceof THREE.InstancedMesh) mesh.getMatrixAt(i, matrix);
      placed.push({ mesh, matrix: matrix.premultiply(mesh.matrixWorld), corners });
      total += corners;
    }
  });
  if (total === 0) throw new Error("It has no triangles.");
  if (total > 3 * MAX_TRIANGLES) throw new Error(`It has over ${MAX_TRIANGLES.toLocaleString("en")} triangles.`);

  const [positions, vertex] = [new Float64Array(3 * total), new THREE.Vector3()];
  let next = 0;
  for (const { mesh, matrix, corners } of placed) {
    // A mirror would turn its triangles inside out.
    const mirrored = matrix.determinant() < 0;
    for (let corner = 0; corner < corners; corner++) {
      const i = mirrored ? corners - 1 - corner : corner;
      mesh.getVertexPosition(mesh.geometry.index?.getX(i) ?? i, vertex);
      vertex.applyMatrix4(matrix).toArray(positions, 3 * next++);
    }
  }
  if (!positions.every(Number.isFinite)) throw new Error("Some of its corners are missing, or are not numbers.");
  return positions;
}
