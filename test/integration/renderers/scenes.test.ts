import { BodyGrid, HeightField } from "partitia";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { OBB } from "three/addons/math/OBB.js";
import { expect, test } from "vitest";
import { Random } from "../../support/random.js";
import { glbWriter } from "../recipes/glb.js";
import { recipe } from "../recipes/recipe.js";

const random = new Random(12);
const numbers = (count, min, max) => Array.from({ length: count }, () => random.float(min, max));
const vector = (reach) => new THREE.Vector3(...numbers(3, -reach, reach));
const quaternion = () => new THREE.Quaternion(...numbers(4, -1, 1)).normalize();

/** Nested nodes, stretched and mirrored, with a plain, an interleaved and a quantised mesh, and one drawn 40 times. */
function makeGlb() {
  const glb = glbWriter();
  const { accessor } = glb;
  const { attributes, index } = new THREE.TorusGeometry(0.6, 0.3, 6, 9);
  const { count, array } = attributes.position;
  const padded = (before, after) =>
    Array.from({ length: count }, (_, i) => [...before, ...array.slice(3 * i, 3 * i + 3), ...after]).flat();
  const box = { min: [-1, -1, -1], max: [1, 1, 1] };
  const indices = accessor(index.array, "SCALAR", index.count);
  const meshes = [
    accessor(array, "VEC3", count, {}, box),
    accessor(Float32Array.from(padded([9, 9], [])), "VEC3", count, { byteStride: 20 }, { byteOffset: 8, ...box }),
    accessor(
      Int16Array.from(padded([], [0]), (value) => value * 32_767),
      "VEC3",
      count,
      { byteStride: 8 },
      { normalized: true, min: [-32_767, -32_767, -32_767], max: [32_767, 32_767, 32_767] },
    ),
  ].map((POSITION) => ({ primitives: [{ attributes: { POSITION }, indices, material: 0 }] }));

  const nodes = Array.from({ length: 30 }, (_, i) => ({
    mesh: i % 3,
    translation: numbers(3, -3, 3),
    rotation: quaternion().toArray(),
    scale: numbers(3, 0.6, 1.5).map((size) => size * random.pick([1, 1, -1])),
    children: i < 10 ? [10 + 2 * i, 11 + 2 * i] : [],
  }));
  const column = (values, type) => accessor(Float32Array.from(values), type, 40);
  const instancing = {
    TRANSLATION: column(numbers(120, -5, 5), "VEC3"),
    ROTATION: column(Array.from({ length: 40 }, () => quaternion().toArray()).flat(), "VEC4"),
    SCALE: column(numbers(120, 0.5, 1.5).fill(0, 0, 3), "VEC3"),
  };
  nodes[29].extensions = { EXT_mesh_gpu_instancing: { attributes: instancing } };

  return glb.pack({
    extensionsUsed: ["EXT_mesh_gpu_instancing", "KHR_mesh_quantization"],
    scenes: [{ nodes: [...Array(10).keys()] }],
    materials: [{ doubleSided: true }],
    nodes,
    meshes,
  });
}

test("the guide's recipe picks a glTF scene as a Raycaster does", async () => {
  const { scene } = await new GLTFLoader().parseAsync(makeGlb(), "");
  const { world, owners } = recipe("indexScene", { ...THREE, GLTFLoader })(scene);
  expect(world.size).toBe(29 + 39);

  const seen = new Set();
  for (let i = 0; i < 1000; i++) {
    const raycaster = new THREE.Raycaster(
      vector(6),
      vector(1).normalize(),
      random.pick([0, 2]),
      random.pick([5, Infinity]),
    );
    const hits = world.raycastAll(raycaster.ray, { minDistance: raycaster.near, maxDistance: raycaster.far });
    const theirs = raycaster.intersectObject(scene);
    expect(
      Array.from(hits, ({ instance, id, distance }) => [
        owners[instance].object.id,
        owners[instance].instanceId,
        id,
        distance,
      ]),
    ).toEqual(
      theirs.map(({ object, instanceId = 0, faceIndex, distance }) => [
        object.id,
        instanceId,
        faceIndex,
        expect.closeTo(distance, 9),
      ]),
    );
    for (const { object } of theirs) {
      const { position } = object.geometry.attributes;
      seen.add(
        object.isInstancedMesh
          ? "instanced"
          : position.normalized
            ? "quantised"
            : position.data
              ? "interleaved"
              : "plain",
      );
    }
  }
  expect(seen.size).toBe(4);
});

test("the guide's recipe picks a skinned mesh as a Raycaster does", () => {
  const geometry = new THREE.CylinderGeometry(0.5, 0.5, 4, 12, 16);
  const bends = Array.from(
    { length: geometry.attributes.position.count },
    (_, i) => (geometry.attributes.position.getY(i) + 2) / 4,
  );
  geometry.setAttribute(
    "skinIndex",
    new THREE.Uint16BufferAttribute(
      bends.flatMap(() => [0, 1, 0, 0]),
      4,
    ),
  );
  geometry.setAttribute(
    "skinWeight",
    new THREE.Float32BufferAttribute(
      bends.flatMap((bend) => [1 - bend, bend, 0, 0]),
      4,
    ),
  );
  const arm = new THREE.SkinnedMesh(geometry, new THREE.MeshBasicMaterial({ side: THREE.DoubleSide }));
  const [shoulder, elbow] = [new THREE.Bone(), new THREE.Bone()];
  arm.add(shoulder.add(elbow)).bind(new THREE.Skeleton([shoulder, elbow]));
  const { tree, update } = recipe("followSkin", THREE)(arm);

  let hits = 0;
  for (let frame = 0; frame < 10; frame++) {
    elbow.quaternion.copy(quaternion());
    arm.position.copy(vector(1));
    update();
    arm.computeBoundingSphere();
    for (let i = 0; i < 40; i++) {
      const raycaster = new THREE.Raycaster();
      raycaster.ray.set(vector(1).setLength(9), vector(1)).lookAt(vector(1).add(arm.position));
      const [ours, [theirs]] = [tree.raycast(raycaster.ray), raycaster.intersectObject(arm)];
      expect(ours && [ours.id, ours.distance]).toEqual(
        theirs ? [theirs.faceIndex, expect.closeTo(theirs.distance, 9)] : null,
      );
      hits += +(ours !== null);
    }
  }
  expect(hits).toBeGreaterThan(100);
});

test("a height field numbers its triangles as a PlaneGeometry does", () => {
  const geometry = new THREE.PlaneGeometry(12, 8, 6, 4).rotateX(-Math.PI / 2);
  const heights = Float32Array.from(numbers(35, 0, 2));
  for (const [i, height] of heights.entries()) geometry.attributes.position.setY(i, height);
  const field = new HeightField({ heights, columns: 7, cellSize: 2, origin: { x: -6, y: 0, z: -4 } });
  for (let i = 0; i < 200; i++) {
    const raycaster = new THREE.Raycaster(vector(4).setY(9), new THREE.Vector3(0, -1, 0));
    const [{ faceIndex, distance }] = raycaster.intersectObject(new THREE.Mesh(geometry));
    expect(field.raycast(raycaster.ray)).toMatchObject({ id: faceIndex, distance: expect.closeTo(distance, 9) });
  }
});

test("OBBs overlap, and meet rays, as three.js says", () => {
  const rotation = () =>
    new THREE.Matrix3().setFromMatrix4(new THREE.Matrix4().makeRotationFromQuaternion(quaternion()));
  const boxes = Array.from({ length: 80 }, () => new OBB(vector(6), vector(0.5).addScalar(1), rotation()));
  const bodies = new BodyGrid({ dimensions: 3 });
  for (const [id, box] of boxes.entries()) bodies.set(id, box);
  const ids = (list) => Array.from(list, ({ id }) => id).sort((a, b) => a - b);
  for (const box of boxes) {
    expect(ids(bodies.overlap(box))).toEqual([...boxes.keys()].filter((id) => boxes[id].intersectsOBB(box)));
    const ray = new THREE.Ray(vector(1).setLength(20)).lookAt(box.center);
    expect(ids(bodies.raycastAll(ray))).toEqual([...boxes.keys()].filter((id) => boxes[id].intersectsRay(ray)));
  }
});
