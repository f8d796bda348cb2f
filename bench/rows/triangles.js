import { Box3, BufferAttribute, BufferGeometry, DoubleSide, Ray, Vector3 } from "three";
import { MeshBVH, SAH } from "three-mesh-bvh";
import { readDragon } from "../../examples/tour/dragon/read-dragon.js";
import { lazy, MISS, memoryRow, settings, speedRow } from "../harness.js";
import { BspTree, createHit, Hits } from "../library.js";
import { loadVector, records, vector } from "../vectors.js";
import { makeBuilding } from "../worlds/building.js";
import { Random } from "../worlds/random.js";

const MESH_BVH = "three-mesh-bvh";
const LEAF_SIZES = [10, 2];
const RAYS = 10_000;

const treeOf = ({ positions, indices }) => new BspTree({ positions, indices });

export function meshBvhOf({ positions, indices }, targetLeafSize) {
  const geometry = new BufferGeometry();
  geometry.setAttribute("position", new BufferAttribute(positions, 3));
  geometry.setIndex(new BufferAttribute(indices.slice(), 1)); // The peer reorders them.
  return new MeshBVH(geometry, { strategy: SAH, targetLeafSize });
}

/** A mesh with the rays and the trees that its rows share. */
export function scene(name, makeMesh, makeRay) {
  const mesh = lazy(makeMesh);
  const bounds = lazy(() => new Box3().setFromArray(mesh().positions));
  const meshBvhs = new Map(LEAF_SIZES.map((size) => [size, lazy(() => meshBvhOf(mesh(), size))]));
  return {
    name,
    mesh,
    diagonal: () => bounds().getSize(new Vector3()).length(),
    tree: lazy(() => treeOf(mesh())),
    meshBvhSettings: (makeRun) => settings("SAH, leaves of", LEAF_SIZES, (size) => makeRun(meshBvhs.get(size)())),
    rays(count) {
      const random = new Random(7);
      // Rounded, so that Rapier's Float32 is asked the same question.
      return records(count, () => makeRay(random, mesh(), bounds())).map(Math.fround);
    },
  };
}

const fromIndoors = (random, { freePoint }) => [...freePoint(random), ...random.direction()];

function fromAllAround(random, _mesh, { min, max }) {
  const middle = min.clone().lerp(max, 0.5);
  const origin = middle.addScaledVector(new Vector3(...random.direction()), min.distanceTo(max));
  const target = new Vector3(...["x", "y", "z"].map((axis) => random.between(min[axis], max[axis])));
  return [...origin, ...target.sub(origin).normalize()];
}

export const building = scene("building", makeBuilding, fromIndoors);
export const dragon = scene("dragon", () => readDragon("full"), fromAllAround);
export const reducedDragon = scene("dragon, 200k", () => readDragon("reduced"), fromAllAround);

// First-hit rays.

export function ourRays(tree, rays) {
  const ray = { origin: vector(), direction: vector() };
  const out = createHit();
  const answers = new Float64Array(rays.length / 6);
  return () => {
    for (let i = 0; i < answers.length; i++) {
      loadVector(ray.origin, rays, 6 * i);
      loadVector(ray.direction, rays, 6 * i + 3);
      const hit = tree.raycast(ray, undefined, out);
      if (hit) answers[i] = hit.distance;
      else answers[i] = MISS;
    }
    return answers;
  };
}

export function meshBvhRays(bvh, rays) {
  const ray = new Ray();
  const answers = new Float64Array(rays.length / 6);
  return () => {
    for (let i = 0; i < answers.length; i++) {
      ray.origin.fromArray(rays, 6 * i);
      ray.direction.fromArray(rays, 6 * i + 3);
      const hit = bvh.raycastFirst(ray, DoubleSide);
      if (hit) answers[i] = hit.distance;
      else answers[i] = MISS;
    }
    return answers;
  };
}

function firstHits(scene) {
  const rays = scene.rays(RAYS);
  return {
    count: RAYS,
    ours: ourRays(scene.tree(), rays),
    peers: scene.meshBvhSettings((bvh) => meshBvhRays(bvh, rays)),
    tolerance: 1e-9 * scene.diagonal(),
  };
}

/** From points within 1% of the mesh's diagonal of some triangle's middle. */
export function closestPoints(scene) {
  const count = 2000;
  const random = new Random(8);
  const { positions, indices } = scene.mesh();
  const points = records(count, () => {
    const first = 3 * random.below(indices.length / 3);
    const [a, b, c] = indices.subarray(first, first + 3);
    const away = random.between(0, scene.diagonal() / 100);
    const middle = (axis) => (positions[3 * a + axis] + positions[3 * b + axis] + positions[3 * c + axis]) / 3;
    return random.direction().map((step, axis) => middle(axis) + away * step);
  });

  const tree = scene.tree();
  const point = vector();
  const hits = new Hits();
  const ourDistances = new Float64Array(count);
  return {
    count,
    ours() {
      for (let i = 0; i < count; i++) {
        loadVector(point, points, 3 * i);
        ourDistances[i] = tree.nearest(point, undefined, hits).distanceAt(0);
      }
      return ourDistances;
    },
    peers: scene.meshBvhSettings((bvh) => {
      const from = new Vector3();
      const target = {};
      const distances = new Float64Array(count);
      return () => {
        for (let i = 0; i < count; i++) {
          distances[i] = bvh.closestPointToPoint(from.fromArray(points, 3 * i), target).distance;
        }
        return distances;
      };
    }),
    tolerance: 1e-9 * scene.diagonal(),
  };
}

/** A few rays show that each new tree works. The peer builds faster with the larger of its leaf sizes. */
function builds(scene) {
  const mesh = scene.mesh();
  const rays = scene.rays(16);
  return {
    long: mesh.indices.length > 1e6,
    ours: () => ourRays(treeOf(mesh), rays)(),
    peers: { "SAH, leaves of 10": () => meshBvhRays(meshBvhOf(mesh, 10), rays)() },
    tolerance: 1e-9 * scene.diagonal(),
  };
}

function memory(scene) {
  const mesh = scene.mesh();
  return {
    count: mesh.indices.length / 3,
    ours: () => treeOf(mesh),
    // Our tree holds its own vertices, so the peer's are counted too.
    theirs: () => meshBvhOf({ ...mesh, positions: mesh.positions.slice() }, 10),
  };
}

// Rapier can be asked through its world or through the one collider.

const rapierBuilding = lazy(async () => {
  const { default: rapier } = await import("@dimforge/rapier3d-compat");
  await rapier.init();
  const { positions, indices } = building.mesh();
  const world = new rapier.World({ x: 0, y: 0, z: 0 });
  const collider = world.createCollider(rapier.ColliderDesc.trimesh(positions, indices));
  world.step(); // Queries see a collider only after a step.
  return { rapier, world, collider };
});

/** Runs `cast` on each origin and direction. */
export function rapierCasts(rays, ray, cast) {
  const answers = new Float64Array(rays.length / 6);
  return () => {
    for (let i = 0; i < answers.length; i++) {
      loadVector(ray.origin, rays, 6 * i);
      loadVector(ray.dir, rays, 6 * i + 3);
      answers[i] = cast();
    }
    return answers;
  };
}

async function rapierRays() {
  const { rapier, world, collider } = await rapierBuilding();
  const rays = building.rays(RAYS);
  const ray = new rapier.Ray(vector(), vector());
  const reach = building.diagonal();
  return {
    count: RAYS,
    ours: ourRays(building.tree(), rays),
    // These skip the normal, which ours always gives.
    peers: {
      "world.castRay": rapierCasts(rays, ray, () => world.castRay(ray, reach, true)?.timeOfImpact ?? MISS),
      "collider.castRay": rapierCasts(rays, ray, () => Math.max(MISS, collider.castRay(ray, reach, true))),
    },
    wasm: true,
    tolerance: 1e-3,
  };
}

async function rapierSweeps() {
  const { rapier, world, collider } = await rapierBuilding();
  const [count, radius, length] = [3000, 0.35, 3];
  const moves = building.rays(count).map((value, i) => (i % 6 < 3 ? value : Math.fround(value * length)));

  const tree = building.tree();
  const sphere = { center: vector(), radius };
  const delta = vector();
  const out = createHit();
  const ourTimes = new Float64Array(count);

  const ball = new rapier.Ball(radius);
  const move = new rapier.Ray(vector(), vector());
  const still = { x: 0, y: 0, z: 0 };
  const upright = { x: 0, y: 0, z: 0, w: 1 };
  const target = new rapier.ShapeCastHit(0, vector(), vector(), vector(), vector());
  const viaWorld = () => world.castShape(move.origin, upright, move.dir, ball, 0, 1, true);
  const viaCollider = () => collider.castShape(still, ball, move.origin, upright, move.dir, 0, 1, true, target);
  return {
    count,
    ours() {
      for (let i = 0; i < count; i++) {
        loadVector(sphere.center, moves, 6 * i);
        loadVector(delta, moves, 6 * i + 3);
        const hit = tree.sweep(sphere, delta, undefined, out);
        ourTimes[i] = hit ? hit.t : 1;
      }
      return ourTimes;
    },
    peers: {
      "world.castShape": rapierCasts(moves, move, () => viaWorld()?.time_of_impact ?? 1),
      "collider.castShape": rapierCasts(moves, move, () => viaCollider()?.time_of_impact ?? 1),
    },
    wasm: true,
    // Rapier stops up to 1.5 mm short of a surface, which at a glancing angle is a centimetre of the move.
    tolerance: 5e-3,
  };
}

const meshBvhRow = (task, unit, scene, floor, setUp) =>
  speedRow({ name: `triangles ${task}, ${scene.name}`, unit, peer: MESH_BVH, floor }, () => setUp(scene));
const rapierRow = (task, unit, floor, setUp) =>
  speedRow({ name: `triangles ${task}, building, Rapier`, unit, peer: "Rapier", floor }, setUp);
const meshMemoryRow = (scene) =>
  memoryRow({ name: `triangles memory, ${scene.name}`, unit: "triangle", peer: `${MESH_BVH}, SAH, leaves of 10` }, () =>
    memory(scene),
  );

export const triangleRows = [
  meshBvhRow("rays", "ray", building, 2.5, firstHits),
  meshBvhRow("rays", "ray", dragon, 1.5, firstHits),
  meshBvhRow("closest point", "query", building, 2, closestPoints),
  meshBvhRow("closest point", "query", dragon, 2, closestPoints),
  meshBvhRow("construction", "build", building, 0.6, builds),
  meshBvhRow("construction", "build", dragon, 0.6, builds),
  rapierRow("rays", "ray", 1.5, rapierRays),
  rapierRow("sweeps", "sweep", 2.5, rapierSweeps),
  meshMemoryRow(building),
  meshMemoryRow(dragon),
];
