import { BodyGrid, combine, Instances, Mover, TileGrid, translate } from "partitia";
import { Random } from "../support/random.js";
import { GRAVITY, gridOf, RATES, SETTINGS } from "./settings.js";
import { meshOfBoxes, vec } from "./worlds.js";

const AXES = ["x", "y", "z"];
const each = (make) => vec(...AXES.map(make));
const around = (center, half) => ({ min: each((k) => center[k] - half[k]), max: each((k) => center[k] + half[k]) });
const ORIGIN = vec(0, 0, 0);

/** Turns a point about an axis through the origin. */
function turned(point, axis, angle) {
  const [u, v] = [AXES[(AXES.indexOf(axis) + 1) % 3], AXES[(AXES.indexOf(axis) + 2) % 3]];
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return { ...point, [u]: point[u] * cos - point[v] * sin, [v]: point[u] * sin + point[v] * cos };
}

const rotationOf = (dimensions, axis, angle) =>
  dimensions === 2 ? angle : { x: 0, y: 0, z: 0, [axis]: Math.sin(angle / 2), w: Math.cos(angle / 2) };

function partOf(setting, half, form, oneWay) {
  const shape = around(ORIGIN, half);
  if (form === "triangles") return meshOfBoxes([shape]);
  if (form === "bodies") return gridOf(setting, [shape], { oneWay });
  // Two tiles, so that there is a joint.
  const tiles = new TileGrid({ tileSize: vec(half.x, 2 * half.y), origin: shape.min, kinds: { 1: { oneWay } } });
  tiles.fill({ from: ORIGIN, to: vec(2, 1) }, 1);
  return tiles;
}

/** The ways to hold a slab of half this size that moves. Each gives a `world`, and `place(center, axis, angle)`. */
export const HOLDERS = {
  "a body": (setting, half, oneWay) => {
    const world = new BodyGrid({ dimensions: setting.dimensions });
    const place = (center, axis = "z", angle = 0) =>
      world.set(7, { center, halfSize: half, rotation: rotationOf(setting.dimensions, axis, angle) }, { oneWay });
    return { world, place };
  },
};
for (const form of ["bodies", "tiles", "triangles"]) {
  HOLDERS[`an instance of ${form}`] = (setting, half, oneWay) => {
    const world = new Instances({ dimensions: setting.dimensions });
    const part = partOf(setting, half, form, oneWay);
    const place = (position, axis = "z", angle = 0) =>
      world.set(3, part, { position, rotation: rotationOf(setting.dimensions, axis, angle) });
    return { world, place };
  };
  HOLDERS[`translated ${form}`] = (setting, half, oneWay) => {
    const offset = vec(0, 0, 0);
    return { world: translate(partOf(setting, half, form, oneWay), offset), place: (to) => Object.assign(offset, to) };
  };
}

export function holdersFor({ dimensions }, { turns = false, oneWay = false } = {}) {
  const unfit = [dimensions === 3 && "tiles", (dimensions === 2 || oneWay) && "triangles", turns && "translated"];
  return Object.keys(HOLDERS).filter((name) => !unfit.some((word) => word && name.includes(word)));
}

export function halfOf({ at }, along, height, across) {
  const half = at(along, height, across);
  return each((k) => Math.abs(half[k]) || 1);
}

function createMachine(setting, random, rate) {
  const { at, dimensions, height } = setting;
  const kind = random.pick(["lift", "one-way lift", "pusher", "door", "turntable"]);
  const isUpright = kind === "pusher" || kind === "door";
  const thickness = random.pick([0.01, 0.1, 0.6]);
  const reach = random.float(1, 2);
  const half = isUpright ? halfOf(setting, thickness, 1.5, reach) : halfOf(setting, reach, thickness, reach);
  const thin = AXES.find((k) => half[k] === thickness);
  const turns = kind === "door" || kind === "turntable" || random.chance(0.2);
  const oneWay = kind === "one-way lift" ? setting.up : null;
  const name = random.pick(holdersFor(setting, { turns, oneWay: oneWay !== null }));
  const home = at(random.float(-4, 4), isUpright ? 1.5 : random.float(0, 1.5), random.float(-2, 2));
  const swing = isUpright ? at(3, 0, random.float(-1, 1)) : at(random.float(-1, 1), kind === "turntable" ? 0 : 2);
  // No point of it goes as far as the mover's size in a step.
  const topSpeed = Math.min(random.pick([1, 4, 12]), 0.45 * height * rate);
  const pace = topSpeed / 3.2;
  const phase = random.float(0, 6);
  const axis = dimensions === 2 ? "z" : kind === "door" || kind === "turntable" ? "y" : random.pick(["x", "z"]);
  const spins = kind === "door" || (kind === "turntable" && dimensions === 3);
  const poseAt = (time) => ({
    center: each((k) => home[k] + swing[k] * Math.sin(pace * time + phase)),
    angle: !turns ? 0 : spins ? pace * time : 0.3 * Math.sin(pace * time),
  });
  const { world, place } = HOLDERS[name](setting, half, oneWay);
  let pose = poseAt(0);
  return {
    ...{ name: `${kind} (${name})`, world, half, thin, oneWay },
    setTime(time) {
      pose = poseAt(time);
      place(pose.center, axis, pose.angle);
    },
    toLocal: (point) =>
      turned(
        each((k) => point[k] - pose.center[k]),
        axis,
        -pose.angle,
      ),
  };
}

/** Points of the shape: those of a box's corners, or the ends of a round shape's core. */
function cornersOf({ min, max, start, end, center }) {
  if (min === undefined) return center ? [center] : [start, end];
  return [0, 1, 2, 3, 4, 5, 6, 7].map((i) => each((k, bit) => (i & (1 << bit) ? max : min)[k]));
}

function shapeAt({ shape }, position, shrink) {
  const moved = (point, by = 0) => each((k) => point[k] + position[k] + by);
  if (shape.min) return { min: moved(shape.min, shrink), max: moved(shape.max, -shrink) };
  return { start: moved(shape.start ?? shape.center), end: moved(shape.end ?? shape.center), radius: 0.3 - shrink };
}

/** In the machine's own frame: 1 or -1 if the shape is squarely on that side of its thin axis, and 0 if beside it. */
function sideOf(setting, machine, position) {
  const { half, thin, oneWay } = machine;
  const points = cornersOf(setting.shape).map((point) => machine.toLocal(each((k) => point[k] + position[k])));
  const axes = AXES.slice(0, setting.dimensions).filter((k) => k !== thin);
  const middle = each((k) => points.reduce((sum, point) => sum + point[k], 0) / points.length);
  if (axes.some((k) => Math.abs(middle[k]) > half[k] - (oneWay ? 0.6 : 0.3))) return 0;
  if (oneWay === null) return Math.sign(middle[thin]);
  const clearance = Math.min(...points.map((point) => point.y * oneWay.y)) - (setting.shape.radius ?? 0) - half.y;
  return clearance > -1e-12 ? 1 : clearance < -0.02 ? -1 : 0;
}

export const stateOf = ({ position, moved, ground, contacts, onWall, onCeiling, crushed, mask }) =>
  JSON.stringify([position, moved, ground, [...contacts], onWall, onCeiling, crushed, mask], (key, value) =>
    key === "source" ? undefined : value,
  );

/** Plays in a yard of random machines, beside a twin that is rolled back at each step. Throws at the first fault. */
export function playAmongMachines(seed, steps, tally = { crushed: 0, pushed: 0, riding: 0 }) {
  const random = new Random(seed);
  const setting = random.pick(SETTINGS);
  const rate = random.pick(RATES);
  const { at, block, shape, up } = setting;
  const walls = [block(-9, -3, 9, 0), block(-9, 0, -6, 20), block(6, 0, 9, 20), block(-9, 7, 9, 20)];
  if (setting.dimensions === 3)
    walls.push(...[-1, 1].map((side) => around(at(0, 0, 7 * side), halfOf(setting, 9, 20, 3))));
  const yard = gridOf(setting, walls);
  const machines = Array.from({ length: random.int(1, 4) }, () => createMachine(setting, random, rate));
  const world = combine(yard, ...machines.map((machine) => machine.world));
  const setTime = (step) => {
    for (const machine of machines) machine.setTime(step / rate);
  };
  const findRoom = () => {
    for (;;) {
      const position = at(random.float(-5, 5), random.float(0, 5), random.float(-3, 3));
      const isSealed = machines.some(({ toLocal, half }) =>
        AXES.every((k) => Math.abs(toLocal(position)[k]) < half[k]),
      );
      if (!isSealed && world.overlap(shapeAt(setting, position, -0.01)).length === 0) return position;
    }
  };
  setTime(0);
  const options = { shape, up, position: findRoom(), stepHeight: random.pick([0, 0.3]), carry: random.chance(0.6) };
  const [mover, twin] = [new Mover(world, options), new Mover(world, options)];
  const saved = twin.save();
  let sides = machines.map((machine) => sideOf(setting, machine, mover.position));
  let [rise, speed, across, crushedFor] = [0, 0, 0, 0];

  for (let step = 1; step <= steps; step++) {
    const fail = (fault) => {
      throw new Error(`seed ${seed}, step ${step}, ${setting.name} at ${rate} Hz: ${fault}`);
    };
    twin.save(saved);
    for (const ahead of [0, 3]) {
      setTime(step + ahead);
      twin.move(at(random.float(-1, 1), random.float(-1, 1), random.float(-1, 1)));
    }
    twin.restore(saved);
    if (stateOf(twin) !== stateOf(mover)) fail("restore left a difference");

    if (random.chance(3 / rate)) [speed, across] = [random.pick([0, 0, -3, 3, 6, -6]), random.pick([0, 0, 2, -2])];
    if (mover.ground || mover.crushed || (mover.onCeiling && rise > 0)) rise = random.chance(1 / rate) ? 9 : 0;
    rise = Math.max(rise - GRAVITY / rate, -15);
    setTime(step);
    const delta = at(speed / rate, rise / rate, across / rate);
    mover.move(delta);
    twin.move(delta);
    if (stateOf(twin) !== stateOf(mover)) fail("the rollback changed the move");

    const here = shapeAt(setting, mover.position, 1e-6);
    if (yard.overlap(here).length > 0) fail("in a wall");
    const before = sides;
    sides = machines.map((machine) => sideOf(setting, machine, mover.position));
    for (const [i, { name, world, oneWay }] of machines.entries()) {
      if (mover.crushed || crushedFor > 0) break;
      if (oneWay === null && world.overlap(here).length > 0) fail(`in the ${name}`);
      if (before[i] * sides[i] < 0 && (oneWay === null || before[i] > 0)) fail(`through the ${name}`);
    }
    crushedFor = mover.crushed ? crushedFor + 1 : 0;
    tally.crushed += +(crushedFor === 1);
    tally.pushed += +(speed === 0 && across === 0 && mover.onWall && !mover.crushed);
    tally.riding += +(mover.ground !== null && mover.ground.source !== yard);
    if (crushedFor < rate / 2) continue;
    const position = findRoom();
    for (const each of [mover, twin]) each.teleport(position);
    sides = sides.map(() => 0);
  }
  return tally;
}
