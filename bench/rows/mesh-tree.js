// `MeshTree` beside the fastest peer at each job: three-mesh-bvh, Jolt, and Rapier's SIMD build.

import { existsSync, readFileSync } from "node:fs";
import { BufferAttribute, BufferGeometry, PlaneGeometry, Sphere } from "three";
import { MeshBVH } from "three-mesh-bvh";
import { lazy, MISS, memoryRow, speedRow } from "../harness.js";
import { createHit, Matches, MeshTree } from "../library.js";
import { loadVector, records, vector } from "../vectors.js";
import { Random } from "../worlds/random.js";
import {
  building,
  closestPoints,
  dragon,
  meshBvhRays,
  ourRays,
  rapierCasts,
  reducedDragon,
  scene,
} from "./triangles.js";

const RAYS = 30_000;
const SWEEPS = 3000;
/** The share of answers that a peer's Float32 may put on the other side of an edge. */
const GRAZING = 0.002;
const DUNGEON = "../shared/data/meshes/dungeon.obj";

function readDungeon() {
  const lines = readFileSync(DUNGEON, "utf8")
    .split("\n")
    .map((line) => line.trim().split(/\s+/));
  const numbers = (key) => lines.filter(([first]) => first === key).map((line) => line.slice(1).map(Number.parseFloat));
  const fan = ([a, ...rest]) => rest.slice(1).flatMap((c, i) => [a - 1, rest[i] - 1, c - 1]);
  return { positions: Float32Array.from(numbers("v").flat()), indices: Uint32Array.from(numbers("f").flatMap(fan)) };
}

const fromWithin = (random, _, { min, max }) => [
  ...["x", "y", "z"].map((axis) => random.between(min[axis], max[axis])),
  ...random.direction(),
];
const withTrees = (given) => ({
  ...given,
  tree: lazy(() => new MeshTree(given.mesh())),
  jolt: lazy(() => joltShapeOf(given.mesh())),
});
const levels = [...(existsSync(DUNGEON) ? [scene("dungeon", readDungeon, fromWithin)] : []), building].map(withTrees);
const scenes = [...levels, withTrees(dragon)];
/** The full dragon does not fit in Jolt's heap. */
const joltScenes = [...levels, withTrees(reducedDragon)];

function defaultBvhOf({ positions, indices }) {
  const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3));
  return new MeshBVH(geometry.setIndex(new BufferAttribute(indices.slice(), 1)));
}

const racing = (scene, peers, rays) => ({ count: RAYS, ours: ourRays(scene.tree(), rays), peers });
const inFloat32 = (scene) => ({ wasm: true, tolerance: 2e-4 * scene.diagonal(), strays: GRAZING });

/** A few rays show that each new tree works. */
function builds(scene) {
  const [mesh, rays] = [scene.mesh(), scene.rays(16)];
  function ours() {
    const tree = new MeshTree(mesh);
    const answers = ourRays(tree, rays)();
    tree.dispose();
    return answers;
  }
  return {
    ours,
    peers: { default: () => meshBvhRays(defaultBvhOf(mesh), rays)() },
    tolerance: 1e-9 * scene.diagonal(),
  };
}

function refits(scene) {
  const { positions: rest, indices } = scene.mesh();
  const positions = rest.slice();
  const [tree, bvh, rays] = [
    new MeshTree({ positions, indices }),
    defaultBvhOf({ positions, indices }),
    scene.rays(16),
  ];
  const size = scene.diagonal();
  let phase = 0;
  return {
    prepare() {
      phase++;
      for (let at = 0; at < rest.length; at += 3)
        positions[at] = rest[at] + 0.02 * size * Math.sin(phase + (9 * rest[at + 1]) / size);
    },
    ours() {
      tree.refit(positions);
      return ourRays(tree, rays)();
    },
    peers: {
      default() {
        bvh.refit();
        return meshBvhRays(bvh, rays)();
      },
    },
    tolerance: 1e-9 * size,
  };
}

function firstHits(scene) {
  const rays = scene.rays(RAYS);
  return {
    ...racing(
      scene,
      scene.meshBvhSettings((bvh) => meshBvhRays(bvh, rays)),
      rays,
    ),
    tolerance: 1e-9 * scene.diagonal(),
  };
}

/** Points within `share` of the diagonal of some vertex. */
function pointsNear(scene, count, share, more = () => []) {
  const random = new Random(9);
  const { positions, indices } = scene.mesh();
  return records(count, () => {
    const [vertex, away] = [random.pick(indices), random.between(0, share * scene.diagonal())];
    return [...random.direction().map((step, axis) => positions[3 * vertex + axis] + away * step), ...more(random)];
  }).map(Math.fround);
}

/** Both count the triangles in each sphere. */
function spheres(scene) {
  const count = 2000;
  const centers = pointsNear(scene, count, 0.005);
  const sphere = new Sphere(undefined, 0.005 * scene.diagonal());
  const counting = (countIn) => {
    const answers = new Float64Array(count);
    return () => {
      for (let i = 0; i < count; i++) {
        loadVector(sphere.center, centers, 3 * i);
        answers[i] = countIn();
      }
      return answers;
    };
  };
  const [tree, out] = [scene.tree(), new Matches()];
  let found = 0;
  const visitors = {
    intersectsBounds: (box) => sphere.intersectsBox(box),
    intersectsTriangle(triangle) {
      found += +triangle.intersectsSphere(sphere);
    },
  };
  const peer = (bvh) =>
    counting(() => {
      found = 0;
      bvh.shapecast(visitors);
      return found;
    });
  return {
    count,
    ours: counting(() => tree.overlap(sphere, undefined, out).length),
    peers: scene.meshBvhSettings(peer),
    strays: 0.01,
  };
}

async function rapierRays(scene) {
  const { default: rapier } = await import("@dimforge/rapier3d-simd-compat");
  await rapier.init();
  const { positions, indices } = scene.mesh();
  const world = new rapier.World({ x: 0, y: 0, z: 0 });
  const collider = world.createCollider(rapier.ColliderDesc.trimesh(positions, indices));
  const [rays, ray, reach] = [scene.rays(RAYS), new rapier.Ray(vector(), vector()), 3 * scene.diagonal()];
  const peers = {
    "collider.castRay": rapierCasts(rays, ray, () => Math.max(MISS, collider.castRay(ray, reach, true))),
  };
  return { ...racing(scene, peers, rays), ...inFloat32(scene) };
}

// Jolt drops triangles that are small in its units, so a small mesh is scaled to a size that it suits.

export async function joltShapeOf({ positions, indices }) {
  const Jolt = await (await import("jolt-physics")).default();
  // Only a world registers the routines that cast shapes.
  const world = new Jolt.JoltSettings();
  world.mObjectLayerPairFilter = new Jolt.ObjectLayerPairFilterTable(1);
  world.mBroadPhaseLayerInterface = new Jolt.BroadPhaseLayerInterfaceTable(1, 1);
  world.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(
    world.mBroadPhaseLayerInterface,
    1,
    world.mObjectLayerPairFilter,
    1,
  );
  new Jolt.JoltInterface(world);
  const largest = positions.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const scale = largest < 8 ? 1024 : 1;
  const [vertices, triangles] = [new Jolt.VertexList(), new Jolt.IndexedTriangleList()];
  vertices.resize(positions.length / 3);
  Jolt.HEAPF32.set(
    positions.map((value) => value * scale),
    Jolt.getPointer(vertices.at(0)) / 4,
  );
  triangles.reserve(indices.length / 3);
  const triangle = new Jolt.IndexedTriangle(0, 0, 0, 0);
  for (let at = 0; at < indices.length; at += 3) {
    Jolt.HEAPU32.set(indices.subarray(at, at + 3), Jolt.getPointer(triangle) / 4);
    triangles.push_back(triangle);
  }
  const shape = new Jolt.MeshShapeSettings(vertices, triangles, new Jolt.PhysicsMaterialList()).Create().Get();
  shape.AddRef();
  const placed = new Jolt.TransformedShape();
  placed.mShape = shape;
  placed.mShapePositionCOM = new Jolt.RVec3(0, 0, 0);
  placed.mShapeRotation = new Jolt.Quat(0, 0, 0, 1);
  placed.SetShapeScale(new Jolt.Vec3(1, 1, 1));
  return { Jolt, placed, scale };
}

async function joltRays(scene) {
  const { Jolt, placed, scale } = await scene.jolt();
  const [rays, reach] = [scene.rays(RAYS), 3 * scene.diagonal()];
  const [ray, hit] = [new Jolt.RRayCast(), new Jolt.RayCastResult()];
  const at = Jolt.getPointer(ray) / 4;
  const answers = new Float64Array(RAYS);
  function cast() {
    const heap = Jolt.HEAPF32;
    for (let i = 0; i < RAYS; i++) {
      for (let axis = 0; axis < 3; axis++) {
        heap[at + axis] = rays[6 * i + axis] * scale;
        heap[at + 4 + axis] = rays[6 * i + 3 + axis] * reach * scale;
      }
      hit.mFraction = 1;
      placed.CastRay(ray, hit);
      const fraction = hit.mFraction;
      if (fraction < 1) answers[i] = fraction * reach;
      else answers[i] = MISS;
    }
    return answers;
  }
  return { ...racing(scene, { "TransformedShape.CastRay": cast }, rays), ...inFloat32(scene) };
}

/** An upright capsule of a two-hundredth of the diagonal in radius moves ten times that, from near the surface. */
async function capsules(scene) {
  const { Jolt, placed, scale } = await scene.jolt();
  const radius = scene.diagonal() / 200;
  const moves = pointsNear(scene, SWEEPS, 0.04, (random) => random.direction().map((part) => 10 * radius * part));
  const [tree, capsule, delta, out] = [scene.tree(), { start: vector(), end: vector(), radius }, vector(), createHit()];
  const [ours, theirs] = [new Float64Array(SWEEPS), new Float64Array(SWEEPS)];

  const [zero, one] = [new Jolt.RVec3(0, 0, 0), new Jolt.Vec3(1, 1, 1)];
  const shape = new Jolt.CapsuleShape(radius * scale, radius * scale);
  shape.AddRef();
  const cast = new Jolt.RShapeCast(shape, one, Jolt.RMat44.prototype.sIdentity(), one);
  const settings = new Jolt.ShapeCastSettings();
  settings.mBackFaceModeTriangles = Jolt.EBackFaceMode_CollideWithBackFaces;
  const [collector, filter] = [new Jolt.CastShapeClosestHitCollisionCollector(), new Jolt.ShapeFilter()];
  const [start, direction] = [Jolt.getPointer(cast.mCenterOfMassStart) / 4 + 12, Jolt.getPointer(cast.mDirection) / 4];
  // The cast keeps the shape's bounds after its direction.
  const bounds = direction + 4;
  return {
    count: SWEEPS,
    ours() {
      for (let i = 0; i < SWEEPS; i++) {
        loadVector(capsule.start, moves, 6 * i);
        loadVector(capsule.end, moves, 6 * i);
        capsule.start.y -= radius;
        capsule.end.y += radius;
        loadVector(delta, moves, 6 * i + 3);
        ours[i] = tree.sweep(capsule, delta, undefined, out) ? out.t : 1;
      }
      return ours;
    },
    peers: {
      "TransformedShape.CastShape"() {
        const heap = Jolt.HEAPF32;
        for (let i = 0; i < SWEEPS; i++) {
          for (let axis = 0; axis < 3; axis++) {
            const [middle, half] = [moves[6 * i + axis] * scale, (axis === 1 ? 2 : 1) * radius * scale];
            heap[start + axis] = middle;
            heap[direction + axis] = moves[6 * i + 3 + axis] * scale;
            heap[bounds + axis] = middle - half;
            heap[bounds + 4 + axis] = middle + half;
          }
          collector.Reset();
          placed.CastShape(cast, settings, zero, collector, filter);
          theirs[i] = collector.HadHit() ? collector.mHit.mFraction : 1;
        }
        return theirs;
      },
    },
    wasm: true,
    tolerance: 5e-3,
    // Jolt also lets a capsule that starts in a triangle move out of it.
    strays: 0.02,
  };
}

const TASKS = [
  ["build", "build", "three-mesh-bvh", 1.8, builds],
  ["refit", "build", "three-mesh-bvh", 2, refits],
  ["rays", "ray", "three-mesh-bvh", 2.7, firstHits],
  ["rays, Jolt", "ray", "Jolt", 2, joltRays],
  ["rays, Rapier", "ray", "Rapier SIMD", 1.7, rapierRays],
  ["capsules", "sweep", "Jolt", 1.4, capsules],
  ["spheres", "query", "three-mesh-bvh", 2, spheres],
  ["closest point", "query", "three-mesh-bvh", 3, closestPoints],
];

/** Of many copies, since all trees share one memory, which has some room to spare. The peer's vertices count too. */
function memory({ mesh }) {
  const triangles = mesh().indices.length / 3;
  const copies = Array.from({ length: Math.ceil(8e6 / triangles) }, mesh);
  return {
    count: copies.length * triangles,
    ours: () => copies.map((copy) => new MeshTree(copy)),
    theirs: () => copies.map(({ positions, indices }) => defaultBvhOf({ positions: positions.slice(), indices })),
  };
}

/** Rough ground of about so many triangles. */
function ground(count) {
  const side = Math.round(Math.sqrt(count / 2));
  const { attributes, index } = new PlaneGeometry(side, side, side, side);
  const random = new Random(10);
  for (let vertex = 0; vertex < attributes.position.count; vertex++)
    attributes.position.setZ(vertex, random.between(0, 2));
  return { positions: attributes.position.array, indices: index.array };
}

/** One mesh of 5 million triangles beside ten of a tenth as many. */
function growth() {
  const [large, small] = [ground(5e6), ground(5e5)];
  const build = (mesh) => {
    const tree = new MeshTree(mesh);
    tree.dispose();
    return Math.round(tree.size / 1e5);
  };
  const ten = () => [
    Array(10)
      .fill(small)
      .reduce((sum, mesh) => sum + build(mesh), 0),
  ];
  return { long: true, ours: () => [build(large)], peers: { "ten of 500k": ten } };
}

export const meshTreeRows = [
  ...TASKS.flatMap(([task, unit, peer, floor, setUp]) =>
    (peer === "Jolt" ? joltScenes : scenes).map((scene) =>
      speedRow({ name: `MeshTree ${task}, ${scene.name}`, unit, peer, floor }, () => setUp(scene)),
    ),
  ),
  speedRow({ name: "MeshTree growth, 5M triangles", unit: "build", peer: "ourselves", floor: 0.67 }, growth),
  ...[...scenes, { name: "5M triangles", mesh: lazy(() => ground(5e6)) }].map((scene) =>
    memoryRow({ name: `MeshTree memory, ${scene.name}`, unit: "triangle", peer: "three-mesh-bvh", limit: 44 }, () =>
      memory(scene),
    ),
  ),
];
