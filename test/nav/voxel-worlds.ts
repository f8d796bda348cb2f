import { Mover, Terrain, terrainKinds, VoxelStore } from "partitia";
import type { Random } from "../support/random.js";
import { type Cell, cells, legsOf } from "./paths.js";

export const SEEDS = Number(process.env.PARTITIA_SEEDS ?? 1);
const { Air, Ground, Road, Wall, Underwater } = Terrain;
const STEPS = [-1, 0, 1];

const box = (x0, y0, z0, x1, y1, z1) => ({ min: { x: x0, y: y0, z: z0 }, max: { x: x1, y: y1, z: z1 } });
/** So many steps that rise towards +x, +z, -x or -z. */
const flight = (steps, direction) =>
  Array.from({ length: steps }, (_, i) => {
    const [from, to] = direction < 2 ? [i / steps, 1] : [0, 1 - i / steps];
    return direction % 2 ? box(0, 0, from, 1, (i + 1) / steps, to) : box(from, 0, 0, to, (i + 1) / steps, 1);
  });
const UP = { x: 0, y: 1, z: 0 };

/** `STAIRS` and `SLOPE` are each the first of four, which rise towards +x, +z, -x and -z. */
export const [SLAB, HIGH_SLAB, CARPET, POST, BEAM, ROCK, PLATFORM, GATE, STAIRS, SLOPE] = [
  10, 11, 12, 13, 14, 15, 16, 17, 20, 24,
];
export const shapeKinds = {
  [SLAB]: { shape: box(0, 0, 0, 1, 0.5, 1) },
  [HIGH_SLAB]: { shape: box(0, 0.5, 0, 1, 1, 1) },
  [CARPET]: { shape: box(0, 0, 0, 1, 0.125, 1), cost: 0.75 },
  [POST]: { shape: box(0.375, 0, 0.375, 0.625, 1, 0.625) },
  [BEAM]: { shape: box(0, 0.3, 0.4, 1, 0.7, 0.6) },
  [ROCK]: { shape: { center: { x: 0.5, y: 0.25, z: 0.5 }, radius: 0.25 } },
  [PLATFORM]: { shape: box(0, 0.75, 0, 1, 1, 1), oneWay: UP },
  [GATE]: { oneWay: { x: 1, y: 0, z: 0 } },
  ...Object.fromEntries([0, 1, 2, 3].map((way) => [STAIRS + way, { shape: flight(2, way) }])),
  ...Object.fromEntries([0, 1, 2, 3].map((way) => [SLOPE + way, { shape: flight(8, way) }])),
};
export const SLABS = [SLAB, SLAB, HIGH_SLAB, CARPET];
export const SHAPES = Object.keys(shapeKinds).map(Number);

/** Rolling ground with roads, ponds, pillars, floating decks and some of `shapes`, and an agent for it. */
export function makeWorld(random: Random, mode: string, side: number, shapes: number[] = []) {
  const top = mode === "walk" ? 14 : 7;
  const voxelSize = random.pick([1, 1, 0.25, 0.1]);
  const kinds = { ...terrainKinds, ...Object.fromEntries(shapes.map((value) => [value, shapeKinds[value]])) };
  const voxels = new VoxelStore({ kinds, chunkSize: 4, voxelSize });
  const [waveX, waveZ] = [random.float(0, 0.6), random.float(0, 0.6)];
  const [roads, clutter] = [random.pick([0, 0.02, 0.2]), shapes.length && random.pick([0.1, 0.3, 0.7])];
  const low = -3;
  if (mode === "swim") voxels.fill(cells(low, low, low, low + side, low + top, low + side), Underwater);
  for (let i = 0; i < side * side; i++) {
    const [x, z] = [low + (i % side), low + Math.floor(i / side)];
    const y = low + Math.round((mode === "walk" ? 3 : 0) + Math.sin(x * waveX) * 1.4 + Math.cos(z * waveZ) * 1.4);
    voxels.fill(cells(x, low - 4, z, x + 1, y, z + 1), random.chance(roads) ? Road : Ground);
    if (random.chance(clutter)) voxels.set(x, y, z, random.pick(shapes));
  }
  const pickCell = (): Cell => [side, top, side].map((span) => low + random.int(0, span - 1)) as Cell;
  function edit() {
    const [x, y, z] = pickCell();
    const [wide, high, deep] = random.pick([
      [1, 1, 1],
      [1, 3, 1],
      [5, 1, 3],
      [2, 2, 2],
    ]);
    const value = random.pick([Air, Wall, Wall, Road, Underwater, ...(shapes.length ? [random.pick(shapes)] : [])]);
    if (random.chance(0.1)) voxels.define(Ground, { cost: random.pick([0.5, 1, 3]) });
    else voxels.fill(cells(x, y, z, x + wide, y + high, z + deep), value);
  }
  for (let i = 0; i < side; i++) edit();
  const options = {
    mode,
    area: cells(low, low, low, low + side, low + top, low + side),
    width: random.pick([1, 1, 1, 2, 3]),
    height: random.pick([1, 2, 2, 3, ...(shapes.length ? [1.5] : [])]),
    stepUp: random.pick([0, 1, 1, 1, 2, 4, ...(shapes.length ? [0.5, 0.6, 1.5] : [])]),
    maxDrop: random.pick([0, 1, 1, 3, ...(shapes.length ? [0.5, 2.5] : [])]),
    costs: random.pick([
      {},
      {},
      { [Road]: 0.3 },
      { [Wall]: Infinity, [Air]: 2 },
      { [Underwater]: mode === "swim" ? 2 : Infinity },
    ]),
  };
  const lift = mode === "walk" ? 0 : 0.5;
  return {
    ...{ voxels, voxelSize, options, edit, pickCell, top },
    pointOf: ([x, y, z]: Cell) => ({ x: (x + 0.5) * voxelSize, y: (y + lift) * voxelSize, z: (z + 0.5) * voxelSize }),
    routeOf: ({ points }) =>
      points.map(({ x, y, z }) =>
        [x / voxelSize - 0.5, y / voxelSize - lift, z / voxelSize - 0.5].map((n) => Math.round(8 * n) / 8 + 0),
      ),
  };
}

/** The rules of docs/voxel-paths.md, voxel by voxel, for whole voxels and slabs. A walker's y is its true floor. */
export function rulesOf({ voxels, voxelSize, options }) {
  const { mode, area, width, height, stepUp, maxDrop, costs } = options;
  const costOf = (value) => costs[value] ?? voxels.kindOf(value)?.cost ?? 1;
  const isSolid = (value) => value !== Air && value !== Underwater;
  const isOpen = (value) => !isSolid(value) && costOf(value) < Infinity && (mode !== "swim" || value === Underwater);
  const topOf = (value) => shapeKinds[value]?.shape.max.y ?? 1;
  const bottomOf = (value) => shapeKinds[value]?.shape.min.y ?? 0;
  const offsets = Array.from({ length: width }, (_, i) => i - Math.floor((width - 1) / 2));
  const remembered = (work) => {
    const known = new Map();
    return (x, y, z) => {
      const key = x + 512 * y + 65_536 * z;
      if (!known.has(key)) known.set(key, work(x, y, z));
      return known.get(key);
    };
  };
  const layer = remembered((x, y, z) => offsets.flatMap((i) => offsets.map((k) => voxels.get(x + i, y, z + k))));
  function isClear(x, z, from, to, passes = isOpen) {
    for (let y = Math.floor(from); y < to; y++) {
      const misses = (value) => value in shapeKinds && (y + topOf(value) <= from || y + bottomOf(value) >= to);
      if (!layer(x, y, z).every((value) => passes(value) || misses(value))) return false;
    }
    return true;
  }
  const inside = (value, axis) => value >= area.from[axis] && value < area.to[axis];
  /** The height of the floor that the voxels under a cell make. */
  const floorUnder = (x, y, z) =>
    y -
    1 +
    Math.max(
      ...layer(x, y - 1, z)
        .filter(isSolid)
        .map(topOf),
    );
  const fits = remembered((x, y, z) => {
    if (!(inside(y, "y") && offsets.every((i) => inside(x + i, "x") && inside(z + i, "z")))) return false;
    const under = layer(x, Math.ceil(y) - 1, z);
    const borne = floorUnder(x, Math.ceil(y), z) === y && under.every((value) => costOf(value) < Infinity);
    return isClear(x, z, y, y + height) && (borne || mode !== "walk");
  });

  function flights([x, y, z]: Cell) {
    const moves = STEPS.flatMap((dx) => STEPS.flatMap((dy) => STEPS.map((dz) => [dx, dy, dz])));
    return moves
      .filter(([dx, dy, dz]) =>
        [0, dx].every((i) => [0, dy].every((j) => [0, dz].every((k) => fits(x + i, y + j, z + k)))),
      )
      .map(([dx, dy, dz]) => [
        [x + dx, y + dy, z + dz],
        Math.hypot(dx, dy, dz) * voxelSize * costOf(voxels.get(x + dx, y + dy, z + dz)),
      ]);
  }

  function walks([x, y, z]: Cell) {
    const withinStride = (from, to) => to - from <= stepUp && from - to <= maxDrop;
    const heightsIn = (from, to) => Array.from({ length: 8 * (to - from) }, (_, i) => from + i / 8);
    const fitsMover = (x, y, z) => isClear(x, z, y, y + height, (value) => !isSolid(value));
    const floorFrom = ([x, y, z], dx, dz) =>
      Array.from({ length: 10 }, (_, i) => floorUnder(x + dx, Math.ceil(y) - 4 + i, z + dz)).find((floor) => {
        if (!withinStride(y, floor) || (floor > y && isClear(x + dx, z + dz, y, y + height))) return false;
        if (heightsIn(y, floor).some((at) => fitsMover(x + dx, at, z + dz))) return false;
        const head = Math.max(y, floor) + height;
        return fits(x + dx, floor, z + dz) && isClear(x, z, y, head) && isClear(x + dx, z + dz, floor, head);
      });
    const floorAt = (dx, dz) => floorFrom([x, y, z], dx, dz);
    function diagonalFloor(dx, dz) {
      const [floor, sideX, sideZ] = [floorAt(dx, dz), floorAt(dx, 0), floorAt(0, dz)];
      const level = Math.max(y, floor);
      const passes = (side, i, k) =>
        side <= level &&
        withinStride(side, floor) &&
        isClear(x + i, z + k, side, level + height) &&
        floorFrom([x + i, side, z + k], dx - i, dz - k) === floor;
      if (!(passes(sideX, dx, 0) && passes(sideZ, 0, dz))) return;
      const foot = Math.max(...[y, sideX, sideZ].filter((at) => at < floor));
      const isDeck = (i, at, k) =>
        floorUnder(i, Math.ceil(at), k) === at &&
        !layer(i, Math.ceil(at), k).some((value) => isSolid(value) && !(value in shapeKinds));
      const overhead = heightsIn(level + height + 1 / 8, foot + stepUp + 1 / 8);
      return overhead.some((at) => [0, dx].some((i) => [0, dz].some((k) => isDeck(x + i, at, z + k))))
        ? undefined
        : floor;
    }
    function movesTo(dx, dz) {
      const floor = dx && dz ? diagonalFloor(dx, dz) : floorAt(dx, dz);
      if (floor === undefined) return [];
      const under = Math.ceil(floor) - 1;
      const middle = voxels.get(x + dx, under, z + dz);
      const bearers = isSolid(middle) ? [middle] : layer(x + dx, under, z + dz).filter(isSolid);
      return [[[x + dx, floor, z + dz], Math.hypot(dx, floor - y, dz) * voxelSize * Math.max(...bearers.map(costOf))]];
    }
    return STEPS.flatMap((dx) => STEPS.flatMap((dz) => movesTo(dx, dz)));
  }
  const moves = remembered((...cell: Cell) => (mode === "walk" ? walks : flights)(cell));
  return {
    movesFrom: (cell: Cell) => moves(...cell),
    /** The place of a cell, if the agent can be there. */
    placeOf([x, y, z]: Cell): Cell | undefined {
      const floor = mode === "walk" ? floorUnder(x, y, z) : y;
      return floor > -Infinity && fits(x, floor, z) ? [x, floor, z] : undefined;
    },
  };
}

export function pickPlaces(world, { placeOf }, count: number): Cell[] {
  return Array.from({ length: 150 }, world.pickCell).map(placeOf).filter(Boolean).slice(0, count) as Cell[];
}

/** A box around the path's point that is `margin` voxels inside the agent's own. */
export function bodyOf({ options: { mode, width, height }, voxelSize }, margin: number) {
  const [low, high] = [margin - 0.5 - Math.floor((width - 1) / 2), 0.5 + Math.floor(width / 2) - margin];
  const bottom = mode === "walk" ? 0 : margin - 0.5;
  const scaled = (x, y, z) => ({ x: x * voxelSize, y: y * voxelSize, z: z * voxelSize });
  return {
    min: scaled(low, bottom, low),
    max: scaled(high, bottom + height - (mode === "walk" ? 0.01 : 2 * margin), high),
  };
}

export function moverAt(world, position, margin: number, isRound = false) {
  const stepHeight = world.options.mode === "walk" ? world.options.stepUp * world.voxelSize : 0;
  const body = bodyOf(world, margin);
  const radius = body.max.x;
  const capsule = { start: { x: 0, y: radius, z: 0 }, end: { x: 0, y: body.max.y - radius, z: 0 }, radius };
  return new Mover(world.voxels, { shape: isRound ? capsule : body, position, stepHeight });
}

/** Steers a mover from point to point, and returns where it ends. It stops where it is held up, or falls too far. */
export function replay(world, { points }, margin: number) {
  const { voxelSize, options } = world;
  const mover = moverAt(world, points[0], margin);
  const fall = (voxels) => mover.move({ x: 0, y: -(voxels + 0.01) * voxelSize, z: 0 });
  fall(1);
  for (const [from, to] of legsOf(points)) {
    const ticks = Math.ceil(Math.hypot(to.x - from.x, to.z - from.z) / (0.11 * voxelSize));
    const left = () => Math.hypot(to.x - mover.position.x, to.z - mover.position.z);
    for (let tick = 1; tick <= ticks; tick++) {
      const [x, z] = ["x", "z"].map((axis) => from[axis] + ((to[axis] - from[axis]) * tick) / ticks);
      // It slides ahead off anything round.
      if (left() < Math.hypot(to.x - x, to.z - z)) continue;
      // Under a low ceiling it has to land before it can go on.
      for (let tries = 0; tries < 2; tries++) {
        mover.move({ x: x - mover.position.x, y: 0, z: z - mover.position.z });
        fall(options.maxDrop);
      }
      const strayed = left() - Math.hypot(to.x - x, to.z - z) > 1e-2 * voxelSize;
      if (strayed || mover.ground === null) return mover.position;
    }
  }
  return mover.position;
}
