import { createHit, Hits, Matches } from "partitia";
import {
  add,
  along,
  axesOf,
  midpoint,
  normalize,
  perAxis,
  scale,
  subtract,
  UNIT,
  ZERO,
} from "../support/brute/vector.js";
import { frustumAt } from "./frustums.js";
import { mapShape, shapeAt } from "./subjects/shapes.js";
import { amount, latticeStep } from "./subjects/site.js";

export const METHODS = ["overlapPoint", "overlap", "raycast", "raycastAll", "sweep", "nearest"];

const FILTERS = [
  function evenIds({ id }) {
    return id % 2 === 0;
  },
  function mostCells({ id, cell }) {
    return (id + cell.x + 2 * cell.y + cell.z) % 3 !== 0;
  },
  function evenSegments({ segment }) {
    return segment < 0 || segment % 2 === 0;
  },
];

/** A query as plain data: the `method`, its leading `inputs`, and its `options`. */
export function randomQuery(world, method) {
  const { random } = world;
  const snapped = random.chance(0.7);
  const query = { method, ...MAKERS[method](world, snapped) };
  const options = { ...query.options };
  if (random.chance(0.2)) options.mask = random.pick([1, 1, 2, 6, -1, ~1, 2 ** 31, -(2 ** 31), 2 ** 32 - 1, 0]);
  if (random.chance(0.15)) options.filter = random.pick(FILTERS);
  if (random.chance(0.2)) options.unloaded = random.pick(["empty", "empty", "solid"]);
  return { ...query, options: Object.keys(options).length > 0 ? options : undefined };
}

export const randomQueries = (world, each) =>
  METHODS.flatMap((method) => Array.from({ length: each }, () => randomQuery(world, method)));

export const ask = (index, { method, inputs, options }, out = undefined) => index[method](...inputs, options, out);

const MAKERS = {
  overlapPoint: (world, snapped) => ({ inputs: [spot(world, snapped)] }),

  overlap(world, snapped) {
    const { site, random } = world;
    const at = spot(world, snapped);
    if (random.chance(0.15)) {
      const { shape, ...frustum } = frustumAt(site, random, at, { snapped, mayBeOpen: !world.wraps });
      return { inputs: [shape], frustum };
    }
    const size = random.chance(0.05) ? { largest: 16, name: "box" } : {};
    return { inputs: [shapeAt(site, random, at, { snapped, ...size })] };
  },

  raycast: ray,
  raycastAll: ray,

  sweep(world, snapped) {
    const { site, random } = world;
    if (random.chance(0.15)) return { inputs: headOn(world) };
    const shape = shapeAt(site, random, spot(world, snapped), { snapped, largest: 2 });
    const step = heading(world, snapped);
    // It passes its spot at the start, on the way, or at the very end.
    const lead = random.pick([0, 0, 0.5, 1, 3]);
    const delta = random.chance(0.05) ? ZERO : scale(step, random.pick([lead || 0.25, lead + 1, lead + 3]));
    return { inputs: [mapShape(shape, (point) => along(point, step, -lead)), delta] };
  },

  nearest(world, snapped) {
    const { site, random } = world;
    const options = {};
    if (random.chance(0.7)) options.count = random.pick([1, 2, 3, 5, 12]);
    if (random.chance(0.4)) options.maxDistance = amount(random, snapped, 0, 3) * site.unit;
    const away = random.chance(0.1) ? scale(heading(world, snapped), 20) : ZERO;
    return { inputs: [add(spot(world, snapped), away)], options };
  },
};

function ray(world, snapped) {
  const { site, random } = world;
  const target = spot(world, snapped);
  const step = heading(world, snapped);
  const origin = random.chance(0.2) ? spot(world, snapped) : along(target, step, -random.pick([0, 0.5, 1, 2, 4, 9]));
  const aim = subtract(target, origin);
  const direction = scale(normalize(aim) === ZERO ? step : aim, random.pick([1, 1, 1 / site.unit, 2 ** -30, 2 ** 30]));
  const limit = () => amount(random, snapped, 0, 10) * site.unit;
  return {
    inputs: [{ origin, direction, ...(random.chance(0.15) && { length: limit() }) }],
    // The brute force cannot list the images along an endless ray; endless-rays.test.ts has those.
    options: world.wraps || random.chance(0.4) ? { maxDistance: limit() } : {},
  };
}

/** A box that moves along an axis onto a spot, and so often lands on several items at once. */
function headOn(world) {
  const { dimensions, unit } = world.site;
  const step = scale(UNIT[world.random.pick(axesOf(dimensions))], world.random.pick([unit, -unit]));
  const centre = along(spot(world, true), step, -3);
  const half = perAxis(dimensions, () => world.random.pick([0.5, 0.75]) * unit);
  return [{ min: subtract(centre, half), max: add(centre, half) }, scale(step, 6)];
}

const heading = ({ site, random }, snapped) =>
  snapped ? latticeStep(site, random) : scale(random.direction(site.dimensions), site.unit);

/** A corner of some item, a point between two of its corners, or a point nearby. */
function spot({ site, random, landmarks, magnitude }, snapped) {
  const { dimensions, unit, centre } = site;
  const piece = landmarks.length > 0 ? random.pick(random.pick(landmarks).pieces) : undefined;
  const corner = () => (piece ? random.pick(piece.vertices) : scale(centre, unit));
  const offset = (size) => perAxis(dimensions, size);

  let point = random.chance(0.5) ? corner() : midpoint(corner(), corner());
  if (piece?.radius) point = along(point, normalize(latticeStep(site, random)), piece.radius);
  if (random.chance(snapped ? 0.35 : 0.7)) {
    const spread = random.pick([0.5, 2]);
    const aside = offset(() => amount(random, snapped, -spread, spread));
    point = along(point, aside, unit);
  }
  // Barely past the tolerance: too wide a one, or an absolute one, takes this for touching.
  const nudge = offset(() => random.int(-1, 1));
  return random.chance(0.1) ? along(point, nudge, magnitude * 2 ** -33) : point;
}

export const withOptions = (query, options) => ({ ...query, options: { ...query.options, ...options } });

/** A fresh `out` argument for `method`. */
export function createOut(method) {
  if (method === "raycast" || method === "sweep") return createHit();
  return method.startsWith("overlap") ? new Matches() : new Hits();
}
