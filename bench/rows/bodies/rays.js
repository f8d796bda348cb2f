import { MISS } from "../../harness.js";
import { BodyGrid, createHit } from "../../library.js";
import { loadVector, records, vector } from "../../vectors.js";
import { Crowd } from "../../worlds/crowd.js";
import { Random } from "../../worlds/random.js";
import { frameRow, gridOf, queryRow } from "./shared.js";

const COUNT = 10_000;
const RAYS = 30_000;
const REACH = 100;
/** Of the world, by dimensions: about half of the rays hit something. */
const SIDES = { 2: 1400, 3: 100 };

/** Each is an origin and a unit direction, rounded so that Rapier's Float32 is asked the same question. */
function randomRays(count, dimensions, side, random) {
  return records(count, () => {
    const origin = [0, 1, 2].map((axis) => (axis < dimensions ? random.between(0, side) : 0));
    const angle = random.between(0, 2 * Math.PI);
    return [...origin, ...(dimensions === 3 ? random.direction() : [Math.cos(angle), Math.sin(angle), 0])].map(
      Math.fround,
    );
  });
}

function ourCaster(grid, rays, maxDistance) {
  const ray = { origin: vector(), direction: vector() };
  const options = { maxDistance };
  const hit = createHit();
  return (i, answers) => {
    loadVector(ray.origin, rays, 6 * i);
    loadVector(ray.direction, rays, 6 * i + 3);
    if (grid.raycast(ray, options, hit) === null) answers[i] = MISS;
    else answers[i] = hit.distance;
  };
}

function eachRay(count, cast) {
  const answers = new Float64Array(count);
  return () => {
    for (let i = 0; i < count; i++) cast(i, answers);
    return answers;
  };
}

/** Float32 may take a graze either way, so this keeps the rays that hit the same body when they are moved a little. */
function withoutGrazes(grid, rays) {
  const ray = { origin: vector(), direction: vector() };
  const kept = [];
  for (let at = 0; kept.length < 6 * RAYS; at += 6) {
    const ids = new Set();
    loadVector(ray.direction, rays, at + 3);
    for (const [axis, step] of ["x", "y", "z"].flatMap((axis) => [-0.003, 0.003].map((step) => [axis, step]))) {
      loadVector(ray.origin, rays, at);
      ray.origin[axis] += step;
      ids.add(grid.raycast(ray, { maxDistance: REACH })?.id);
    }
    if (ids.size === 1) kept.push(...rays.subarray(at, at + 6));
  }
  return Float64Array.from(kept);
}

/** Boxes and balls in turn. */
async function longRays(dimensions) {
  const { default: rapier } = await import(`@dimforge/rapier${dimensions}d-simd-compat`);
  await rapier.init();
  const random = new Random(6);
  const world = new rapier.World({ x: 0, y: 0, z: 0 });
  const grid = new BodyGrid({ dimensions });
  const draw = (min, max) => [0, 1, 2].map(() => Math.round(64 * random.between(min, max)) / 64);
  for (let id = 0; id < COUNT; id++) {
    const [[x, y, z], [a, b, c]] = [draw(0, SIDES[dimensions]), draw(0.25, 0.75)];
    const box = { min: { x: x - a, y: y - b, z: z - c }, max: { x: x + a, y: y + b, z: z + c } };
    grid.set(id, id % 2 ? box : { center: { x, y, z }, radius: a });
    const collider = id % 2 ? rapier.ColliderDesc.cuboid(a, b, c) : rapier.ColliderDesc.ball(a);
    world.createCollider(collider.setTranslation(x, y, z));
  }
  world.step(); // Queries see a collider only after a step.
  const rays = withoutGrazes(grid, randomRays(1.1 * RAYS, dimensions, SIDES[dimensions], random));
  const ray = new rapier.Ray(vector(), vector());
  const theirs = eachRay(RAYS, (i, answers) => {
    loadVector(ray.origin, rays, 6 * i);
    loadVector(ray.dir, rays, 6 * i + 3);
    answers[i] = world.castRay(ray, REACH, true)?.timeOfImpact ?? MISS;
  });
  const ours = eachRay(RAYS, ourCaster(grid, rays, REACH));
  return { count: RAYS, ours, peers: { "world.castRay": theirs }, wasm: true, tolerance: 0.05 };
}

/** The slab test on every box, leaving it at the first axis that rules it out. */
function plainCaster({ boxes, count }, rays) {
  return (i, answers) => {
    const [x, y, z] = [rays[6 * i], rays[6 * i + 1], rays[6 * i + 2]];
    const [perX, perY, perZ] = [1 / rays[6 * i + 3], 1 / rays[6 * i + 4], 1 / rays[6 * i + 5]];
    const [sideX, sideY, sideZ] = [perX < 0 ? 3 : 0, perY < 0 ? 3 : 0, perZ < 0 ? 3 : 0];
    let nearest = Infinity;
    for (let at = 0; at < 6 * count; at += 6) {
      const inX = (boxes[at + sideX] - x) * perX;
      const outY = (boxes[at + 4 - sideY] - y) * perY;
      if (inX > outY) continue;
      const inY = (boxes[at + 1 + sideY] - y) * perY;
      const outX = (boxes[at + 3 - sideX] - x) * perX;
      if (inY > outX) continue;
      const enter = Math.max(0, inX, inY, (boxes[at + 2 + sideZ] - z) * perZ);
      if (enter < nearest && enter <= Math.min(outX, outY, (boxes[at + 5 - sideZ] - z) * perZ)) nearest = enter;
    }
    answers[i] = nearest < Infinity ? nearest : MISS;
  };
}

/** A run is several frames, each with its own ray. We pay for taking the boxes in, which the plain loop need not do. */
function afterMoving() {
  const count = 32;
  const crowd = new Crowd("uniform", COUNT, 3);
  const rays = randomRays(count, 3, crowd.side, new Random(7));
  const grid = gridOf(crowd);
  const cast = ourCaster(grid, rays, Infinity);
  return {
    count,
    prepare: () => crowd.moveAll(),
    tolerance: 1e-6,
    ours: eachRay(count, (i, answers) => {
      grid.setBoxes(crowd.boxes);
      cast(i, answers);
    }),
    peers: { "over the boxes": eachRay(count, plainCaster(crowd, rays)) },
  };
}

export const rayRows = [
  queryRow("long rays, 2D", "Rapier SIMD", 1.2, () => longRays(2)),
  queryRow("long rays, 3D", "Rapier SIMD", 1.2, () => longRays(3)),
  frameRow("all move, one long ray", "a plain loop", 0.4, afterMoving),
];
