import { PlaneGeometry } from "three";
import { lazy, MISS, memoryRow, settings, speedRow } from "../harness.js";
import { BspTree, createHit, HeightField, Instances } from "../library.js";
import { loadVector, records, vector } from "../vectors.js";
import { bake, makeMeshes, placeProps } from "../worlds/props.js";
import { Random } from "../worlds/random.js";

const PROPS = 5000;
const RAYS = 30_000;
const REACH = 100;
const SWEEPS = 10_000;
const [RADIUS, HALF_HEIGHT, STRIDE] = [0.4, 0.5, 2];
/** Float32 moves a grazing ray on or off a prop, and such a ray is not counted as wrong. */
const GRAZING = 0.002;

const meshes = lazy(makeMeshes);
const trees = lazy(() => meshes().map((mesh) => new BspTree(mesh)));

function instancesOf(props) {
  const scene = new Instances({ dimensions: 3 });
  for (const [id, prop] of props.entries()) scene.set(id, trees()[prop.mesh], prop);
  return scene;
}

/** Each is an origin among the props, and a direction of this length that is nearly level. */
function pathsAmong({ somewhere, random }, count, length) {
  return records(count, () => {
    const [angle, rise] = [random.between(0, 2 * Math.PI), random.between(-0.1, 0.1)];
    const level = Math.sqrt(1 - rise * rise);
    return [...somewhere(), ...[level * Math.cos(angle), rise, level * Math.sin(angle)].map((part) => part * length)];
  }).map(Math.fround);
}

const level = lazy(() => {
  const placed = placeProps(PROPS);
  return {
    ...placed,
    scene: instancesOf(placed.props),
    rays: pathsAmong(placed, RAYS, 1),
    moves: pathsAmong(placed, SWEEPS, STRIDE),
  };
});
const baked = lazy(() => new BspTree(bake(meshes(), level().props)));

function casting(world, rays, maxDistance = REACH) {
  const ray = { origin: vector(), direction: vector() };
  const [options, out] = [{ maxDistance }, createHit()];
  const answers = new Float64Array(rays.length / 6);
  return () => {
    for (let i = 0; i < answers.length; i++) {
      loadVector(ray.origin, rays, 6 * i);
      loadVector(ray.direction, rays, 6 * i + 3);
      if (world.raycast(ray, options, out)) answers[i] = out.distance;
      else answers[i] = MISS;
    }
    return answers;
  };
}

function sweeping(world, moves) {
  const capsule = { start: vector(), end: vector(), radius: RADIUS };
  const [delta, out] = [vector(), createHit()];
  const answers = new Float64Array(moves.length / 6);
  return () => {
    for (let i = 0; i < answers.length; i++) {
      loadVector(capsule.start, moves, 6 * i);
      loadVector(capsule.end, moves, 6 * i);
      capsule.start.y -= HALF_HEIGHT;
      capsule.end.y += HALF_HEIGHT;
      loadVector(delta, moves, 6 * i + 3);
      answers[i] = world.sweep(capsule, delta, undefined, out) ? out.t : 1;
    }
    return answers;
  };
}

const rapierLevel = lazy(async () => {
  const { default: rapier } = await import("@dimforge/rapier3d-simd-compat");
  await rapier.init();
  const world = new rapier.World({ x: 0, y: 0, z: 0 });
  for (const { mesh, position, rotation, scale } of level().props) {
    const { positions, indices } = meshes()[mesh];
    const collider = rapier.ColliderDesc.trimesh(
      positions.map((value) => value * scale),
      indices,
    );
    world.createCollider(collider.setTranslation(...position).setRotation(rotation));
  }
  world.step(); // Queries see a collider only after a step.
  return { rapier, world };
});

async function rapierCasting(paths, makeCast) {
  const { rapier, world } = await rapierLevel();
  const ray = new rapier.Ray(vector(), vector());
  const cast = makeCast(rapier, world, ray);
  const answers = new Float64Array(paths.length / 6);
  return () => {
    for (let i = 0; i < answers.length; i++) {
      loadVector(ray.origin, paths, 6 * i);
      loadVector(ray.dir, paths, 6 * i + 3);
      answers[i] = cast();
    }
    return answers;
  };
}

const rays = (peers) => ({
  count: RAYS,
  ours: casting(level().scene, level().rays),
  peers,
  tolerance: 5e-3,
  strays: GRAZING,
});
const sweeps = (peers) => ({
  count: SWEEPS,
  ours: sweeping(level().scene, level().moves),
  peers,
  tolerance: 5e-3,
  strays: GRAZING,
});

async function rapierRays() {
  const cast = (_, world, ray) => () => world.castRay(ray, REACH, true)?.timeOfImpact ?? MISS;
  return { ...rays({ "world.castRay": await rapierCasting(level().rays, cast) }), wasm: true };
}

async function rapierSweeps() {
  const cast = (rapier, world, move) => {
    const [capsule, upright] = [new rapier.Capsule(HALF_HEIGHT, RADIUS), { x: 0, y: 0, z: 0, w: 1 }];
    return () => world.castShape(move.origin, upright, move.dir, capsule, 0, 1, true)?.time_of_impact ?? 1;
  };
  return { ...sweeps({ "world.castShape": await rapierCasting(level().moves, cast) }), wasm: true };
}

/** The rays differ, so only the share that hit is compared. They are short, or more would leave the small scene. */
function growth() {
  const [large, small] = [50_000, 500].map((count) => {
    const placed = placeProps(count);
    return casting(instancesOf(placed.props), pathsAmong(placed, RAYS, 1), 30);
  });
  const digest = (answers) => [answers.filter((answer) => answer !== MISS).length / answers.length];
  return { count: RAYS, ours: large, peers: { "500 props": small }, digest, tolerance: 0.1 };
}

/** A fifth of the props travel and spin. A ray follows, so that no work is left undone. */
async function moving() {
  const { props, random } = placeProps(PROPS);
  const scene = instancesOf(props);
  const movers = props.slice(0, 1000).map((prop) => ({ prop, velocity: random.direction().map((part) => 0.2 * part) }));
  const { rapier } = await rapierLevel();
  const world = new rapier.World({ x: 0, y: 0, z: 0 });
  const colliders = props.map(({ mesh, position, rotation, scale }) => {
    const { positions, indices } = meshes()[mesh];
    const collider = rapier.ColliderDesc.trimesh(
      positions.map((value) => value * scale),
      indices,
    );
    return world.createCollider(collider.setTranslation(...position).setRotation(rotation));
  });
  const turn = props[0].rotation.clone().set(0, 0.02, 0, 1).normalize();
  const down = { origin: vector(), direction: { x: 0, y: -1, z: 0 } };
  const out = createHit();
  return {
    wasm: true,
    prepare() {
      for (const { prop, velocity } of movers) {
        prop.position.x += velocity[0];
        prop.position.z += velocity[2];
        prop.rotation.multiply(turn);
      }
      Object.assign(down.origin, props[0].position, { y: 20 });
    },
    ours() {
      for (let id = 0; id < movers.length; id++) scene.set(id, trees()[props[id].mesh], props[id]);
      return [scene.raycast(down, undefined, out)?.distance ?? MISS];
    },
    peers: settings("colliders,", ["step"], () => () => {
      for (let id = 0; id < movers.length; id++) {
        colliders[id].setTranslation(props[id].position);
        colliders[id].setRotation(props[id].rotation);
      }
      world.step();
      return [world.castRay(new rapier.Ray(down.origin, down.direction), 1e3, true)?.timeOfImpact ?? MISS];
    }),
    tolerance: 5e-3,
  };
}

// Terrain.

const SIDE = 1024;
const heights = lazy(() =>
  Float32Array.from({ length: SIDE * SIDE }, (_, at) => {
    const [x, z] = [at % SIDE, Math.floor(at / SIDE)];
    let height = 0;
    for (let size = 160, turn = 0; size > 2; size /= 2.3, turn += 1.1) {
      const [u, v] = [x * Math.cos(turn) - z * Math.sin(turn), x * Math.sin(turn) + z * Math.cos(turn)];
      height += 0.25 * size * Math.sin(u / size + turn) * Math.cos(v / size);
    }
    return height;
  }),
);
const fieldOf = () => new HeightField({ heights: heights(), columns: SIDE });
function terrainTree() {
  const positions = new Float32Array(3 * SIDE * SIDE);
  for (const [at, height] of heights().entries()) positions.set([at % SIDE, height, Math.floor(at / SIDE)], 3 * at);
  return new BspTree({ positions, indices: new PlaneGeometry(1, 1, SIDE - 1, SIDE - 1).index.array });
}
const terrains = lazy(() => [fieldOf(), terrainTree()]);

/** From `above` the ground, along what `direction` gives. */
function onTerrain(count, run, above, direction) {
  const [field, tree] = terrains();
  const random = new Random(22);
  const paths = records(count, () => {
    const [x, z] = [random.between(0, SIDE - 1), random.between(0, SIDE - 1)];
    return [x, field.heightAt(x, z) + above, z, ...direction(random)];
  });
  return {
    count,
    ours: run(field, paths, Infinity),
    peers: { "its triangles": run(tree, paths, Infinity) },
    tolerance: 1e-9,
  };
}

const lookingAround = (random) => random.direction().map((part, axis) => (axis === 1 ? 0.2 * part - 0.1 : part));
const picking = (random) => random.direction().map((part, axis) => (axis === 1 ? -1 : part));

const row = (name, unit, peer, floor, setUp) => speedRow({ name: `scenes ${name}`, unit, peer, floor }, setUp);

export const sceneRows = [
  row("rays, 5,000 props", "ray", "one BspTree", 0.5, () => rays({ baked: casting(baked(), level().rays) })),
  row("capsules, 5,000 props", "sweep", "one BspTree", 0.5, () => sweeps({ baked: sweeping(baked(), level().moves) })),
  row("rays, 5,000 props, Rapier", "ray", "Rapier SIMD", 1.2, rapierRays),
  row("capsules, 5,000 props, Rapier", "sweep", "Rapier SIMD", 1.2, rapierSweeps),
  row("rays, 50,000 props", "ray", "ourselves", 0.3, growth),
  row("1,000 of 5,000 props move", "frame", "Rapier SIMD", 1, moving),
  memoryRow({ name: "scenes memory, 5,000 props", unit: "prop", peer: "one BspTree", limit: 400 }, () => {
    const { props } = level();
    return { count: PROPS, ours: () => instancesOf(props), theirs: () => new BspTree(bake(meshes(), props)) };
  }),
  row("sight lines, 1024² terrain", "ray", "BspTree", 1, () => onTerrain(RAYS, casting, 2, lookingAround)),
  row("picking, 1024² terrain", "ray", "BspTree", 1, () => onTerrain(RAYS, casting, 80, picking)),
  row("capsules, 1024² terrain", "sweep", "BspTree", 1, () => onTerrain(SWEEPS, sweeping, 1.5, picking)),
  memoryRow({ name: "scenes memory, 1024² terrain", unit: "terrain", peer: "BspTree", limit: 8e6 }, () => {
    heights();
    return { count: 1, ours: fieldOf, theirs: terrainTree };
  }),
];
