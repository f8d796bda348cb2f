// Each query takes a world, its options and a list of `{ at, way }`, and returns what asks the i-th and counts the answer.

import { createHit, frustumFromMatrix, Hits, Matches, Mover } from "../library.js";
import { aboutY, beside } from "./structures.js";

const RAY_LENGTH = 12;
const SWEEP_LENGTH = 2;
const STEP = 0.1;
const ORIGIN = { x: 0, y: 0, z: 0 };

const scaled = ({ x, y, z }, by) => ({ x: x * by, y: y * by, z: z * by });

/** All are about as large as a person. */
const SHAPES = {
  box: (at) => ({ min: beside(at, -0.4, -0.9, -0.4), max: beside(at, 0.4, 0.9, 0.4) }),
  sphere: (center) => ({ center, radius: 0.7 }),
  capsule: (at) => ({ start: beside(at, 0, -0.5, 0), end: beside(at, 0, 0.5, 0), radius: 0.4 }),
  oriented: (center, dimensions) => ({
    center,
    halfSize: { x: 0.4, y: 0.9, z: 0.4 },
    rotation: dimensions === 2 ? 0.6 : aboutY(0.6),
  }),
  polygon: (at) => ({ points: [beside(at, -0.7, -0.7), beside(at, 0.7, -0.7), beside(at, 0, 0.9)] }),
};

/** A cube as large as the other shapes. */
function frustumAt({ x, y, z }) {
  return frustumFromMatrix([1.5, 0, 0, 0, 0, 1.5, 0, 0, 0, 0, 1.5, 0, -1.5 * x, -1.5 * y, -1.5 * z, 1]);
}

const overlap = (shapeAt) => (world, options, spots) => {
  const [shapes, out] = [spots.map(({ at }) => shapeAt(at, world.dimensions)), new Matches()];
  return (i) => world.overlap(shapes[i], options, out).length;
};

const sweep = (shapeAt) => (world, options, spots) => {
  const [shapes, out] = [spots.map(({ at }) => shapeAt(at, world.dimensions)), createHit()];
  const moves = spots.map(({ way }) => scaled(way, SWEEP_LENGTH));
  return (i) => +(world.sweep(shapes[i], moves[i], options, out) !== null);
};

/** Each mover starts clear of everything, and steps to and fro. */
const move = (shapeAt) => (world, options, spots) => {
  const { dimensions } = world;
  const clear = spots.filter(({ at }) => world.overlap(shapeAt(at, dimensions)).length === 0).slice(0, 32);
  const movers = clear.map(
    ({ at }) => new Mover(world, { ...options, shape: shapeAt(ORIGIN, dimensions), position: at }),
  );
  const steps = [STEP, -STEP].flatMap((length) => clear.map(({ way }) => scaled(way, length)));
  return (i) => {
    movers[i % movers.length].move(steps[i % steps.length]);
    return 0;
  };
};

function cast(world, options, spots, all) {
  const rays = spots.map(({ at, way }) => ({ origin: at, direction: way }));
  const [limited, hit, hits] = [{ ...options, maxDistance: RAY_LENGTH }, createHit(), new Hits()];
  if (all) return (i) => world.raycastAll(rays[i], limited, hits).length;
  return (i) => +(world.raycast(rays[i], limited, hit) !== null);
}

const nearest = (count) => (world, options, spots) => {
  const [counted, out] = [{ ...options, count }, new Hits()];
  return (i) => world.nearest(spots[i].at, counted, out).length;
};

function overlapPoint(world, options, spots) {
  const out = new Matches();
  return (i) => world.overlapPoint(spots[i].at, options, out).length;
}

/** `like` names the query that is its neighbour. */
export function queriesFor(dimensions) {
  const shapes = Object.keys(SHAPES).filter((shape) => dimensions === 2 || shape !== "polygon");
  const withShapes = (method, make, names = shapes) =>
    names.map((shape) => ({ name: `${method} ${shape}`, make: make(SHAPES[shape]), like: `${method} box` }));
  return [
    { name: "overlapPoint", make: overlapPoint, like: "overlap box" },
    ...withShapes("overlap", overlap),
    { name: "overlap frustum", make: overlap(frustumAt), like: "overlap box" },
    { name: "raycast", make: cast, like: "raycastAll" },
    { name: "raycastAll", make: (...given) => cast(...given, true), like: "raycast" },
    ...withShapes("sweep", sweep),
    { name: "nearest", make: nearest(1), like: "sweep sphere" },
    { name: "nearest 4", make: nearest(4), like: "nearest" },
    ...withShapes("move", move, ["box", "sphere", "capsule"]),
  ];
}
