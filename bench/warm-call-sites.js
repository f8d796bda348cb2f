// V8 slows down at call sites that have seen many types. A game uses several structures and shapes, so the benchmark
// uses all of them before it measures any.

import {
  BodyGrid,
  BspTree,
  combine,
  frustumFromMatrix,
  Mover,
  SegmentStream,
  TileGrid,
  translate,
  VoxelStore,
  WrapBounds,
  wrapAround,
} from "./library.js";
import { Random } from "./worlds/random.js";

const SIDE = 20;
const ROUNDS = 300;
const random = new Random(11);

const point = () => ({ x: random.between(0, SIDE), y: random.between(0, SIDE), z: random.between(0, SIDE) });

function shapeAt({ x, y, z }, dimensions) {
  const [near, far] = [0, 1.5].map((step) => ({ x: x + step, y: y + step, z: z + step }));
  const solids = [
    { min: near, max: far },
    { center: near, radius: 0.7 },
    { start: near, end: far, radius: 0.4 },
  ];
  const flats = [{ x, y, width: 1.5, height: 0.5 }, { x, y, radius: 0.7 }, { points: [near, { x: far.x, y, z }, far] }];
  return random.pick(dimensions === 2 ? [...solids, ...flats] : solids);
}

function structures(dimensions) {
  const kinds = {
    2: { oneWay: { x: 0, y: 1, z: 0 } },
    3: { shape: { center: { x: 0.5, y: 0.5, z: 0.5 }, radius: 0.5 } },
  };
  const cells = dimensions === 2 ? new TileGrid({ kinds }) : new VoxelStore({ kinds });
  const bodies = new BodyGrid({ dimensions });
  for (let id = 0; id < 100; id++) {
    cells.set(...Array.from({ length: dimensions }, () => random.below(SIDE)), 1 + random.below(3));
    bodies.set(id, shapeAt(point(), dimensions));
  }
  const range = { from: { x: 0, y: 0, z: 0 }, to: { x: SIDE, y: SIDE, z: SIDE } };
  for (let round = 0; round < 10; round++) cells.write(range, cells.read(range));
  if (dimensions === 2) return [cells, bodies];
  const streamed = new VoxelStore({ generate: (_, values) => void values.fill(1, 0, 256) });
  streamed.anchor(point());
  streamed.update();
  return [
    cells,
    bodies,
    streamed,
    new BspTree({ positions: Array.from({ length: 270 }, () => random.between(0, SIDE)) }),
  ];
}

function worlds(dimensions) {
  const parts = structures(dimensions);
  const whole = combine(...parts);
  const bounds = WrapBounds.centered({ x: 2 * SIDE, y: 2 * SIDE, ...(dimensions === 3 && { z: 2 * SIDE }) });
  const track = new SegmentStream({ dimensions, track: parts, segmentLength: SIDE / 2, geometry: (part) => part });
  return [...parts, whole, translate(whole, point()), wrapAround(whole, bounds), track];
}

export function warmCallSites() {
  const frustum = frustumFromMatrix([0.2, 0, 0, 0, 0, 0.2, 0, 0, 0, 0, 0.2, 0, -1, -1, -1, 1]);
  for (const world of [2, 3].flatMap(worlds)) {
    const { dimensions } = world;
    for (let round = 0; round < ROUNDS; round++) {
      const [origin, [x, y, z]] = [point(), random.direction()];
      const ray = { origin, direction: { x, y, z } };
      const shape = shapeAt(origin, dimensions);
      const options = random.pick([undefined, { mask: 1 }, { filter: ({ id }) => id !== 5 }]);
      world.overlapPoint(origin, options);
      world.overlap(shape, options);
      world.overlap(frustum, options);
      world.raycast(ray, options);
      world.raycastAll(ray, options);
      world.sweep(shape, ray.direction, options);
      world.nearest(origin, options);
      const mover = new Mover(world, { shape, stepHeight: 0.5 });
      for (let step = 0; step < 3; step++) mover.move({ x, y: -2, z });
    }
  }
}
