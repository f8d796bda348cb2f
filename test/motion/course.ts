import { BspTree, TileGrid, VoxelStore } from "partitia";
import { gridOf, Player } from "./settings.js";
import { meshOfBoxes } from "./worlds.js";

export const STEP_HEIGHT = 0.3;
const CELL = 0.125;

// A stretch begins at 0, on a floor of height 0. It is made of blocks [from, low, to, high] on a lattice of CELL,
// convex outlines and pipes [along, height, radius]. `end` is the height at 8, or else `stop` is where a wall is.
const stairs = (rise, tread, count) => Array.from({ length: count }, (_, i) => [i * tread, 0, 12, (i + 1) * rise]);
const hill = (rise, tread, count) =>
  Array.from({ length: count }, (_, i) => [i * tread, 0, (2 * count - i) * tread + 1, (i + 1) * rise]);
const outline = (...numbers) => numbers.flatMap((n, i) => (i % 2 ? [] : [[n, numbers[i + 1]]]));
const kerb = (run, height) => outline(0, 0, 12, 0, 12, height, run, height);

export const STRETCHES = {
  "steep stairs": { blocks: stairs(0.25, 0.25, 8), end: 2 },
  "stairs with treads of an eighth": { blocks: stairs(0.125, 0.125, 8), end: 1 },
  "stairs up and down": { blocks: hill(0.25, 0.375, 6), end: 0 },
  "a thin sill": { blocks: [[0, 0, 0.125, 0.25]], end: 0 },
  "a step that is too high": { blocks: [[0, 0, 12, 0.375]], stop: 0 },
  "stairs with one riser too high": { blocks: [...stairs(0.25, 0.5, 2), [1, 0, 12, 0.875]], stop: 1 },
  "a step under a low ceiling": { blocks: [[0, 0, 12, 0.25]], ceiling: [[-1, 0.375, 4, 1]], end: 0.25 },
  "a step under too low a ceiling": { blocks: [[0, 0, 12, 0.25]], ceiling: [[-1, 0.125, 4, 1]], stop: 0 },
  "a ledge": {
    blocks: [...stairs(0.25, 0.25, 4).map(([from, low, , high]) => [from, low, 2, high])],
    end: 0,
    falls: true,
  },
  "a kerb at 70 degrees": { outlines: [kerb(0.073, 0.2)], end: 0.2 },
  "a kerb at 48 degrees": { outlines: [kerb(0.26, 0.29)], end: 0.29 },
  "a slanted kerb that is too high": { outlines: [kerb(0.2, 0.45)], stop: 0.1 },
  "a ridge": { outlines: [outline(0, 0, 0.2, 0, 0.1, 0.25)], end: 0 },
  "a steep bank": { outlines: [kerb(2, 3)], stop: 0 },
  "ramps up and down": { outlines: [outline(0, 0, 5, 0, 3, 2, 2, 2)], end: 0 },
  "a sharp crest": { outlines: [outline(0, 0, 4, 0, 2, 1.9)], end: 0 },
  "a step at the top of a ramp": { outlines: [kerb(2, 1)], blocks: [[2.5, 0, 12, 1.25]], end: 1.25 },
  "a wall at the foot of a ramp": { outlines: [outline(0, 0, 4, 0, 2, 1)], blocks: [[4.75, 0, 12, 0.375]], stop: 4.75 },
  "a low tunnel downhill": {
    outlines: [outline(0, 0, 6, 0, 2, 2)],
    roofs: [outline(2.5, 2.15, 6, 0.4, 6, 3, 2.5, 3)],
    end: 0,
  },
  "a pipe": { pipes: [[0.15, 0.125, 0.125]], end: 0 },
  "a rounded kerb": { pipes: [[0.25, 0, 0.25]], blocks: [[0.25, 0, 12, 0.25]], end: 0.25 },
  "a pipe that is too thick": { pipes: [[0.3, 0.3, 0.3]], stop: 0 },
};

function cellsOf(setting, boxes) {
  const grid = setting.dimensions === 2 ? new TileGrid({ tileSize: CELL }) : new VoxelStore({ voxelSize: CELL });
  const cell = ({ x, y, z }) => ({ x: Math.round(x / CELL), y: Math.round(y / CELL), z: Math.round(z / CELL) });
  for (const { min, max } of boxes) grid.fill({ from: cell(min), to: cell(max) }, 1);
  return grid;
}

function prismOf({ at }, corners) {
  return corners.flatMap((from, i) => {
    const to = corners[(i + 1) % corners.length];
    const quad = [at(...from, -2), at(...to, -2), at(...to, 2), at(...from, 2)];
    return [0, 1, 2, 0, 2, 3].flatMap((corner) => Object.values(quad[corner]));
  });
}

/** The stretch in each kind of structure that can hold it. */
export function worldsOf(setting, { blocks = [], ceiling = [], outlines = [], roofs = [], pipes = [] }) {
  const { at, block, height, dimensions } = setting;
  // Ceilings and roofs are measured from the head. On the lattice, that is at the nearest cell below.
  const head = Math.floor(height / CELL) * CELL;
  const over = ceiling.map(([from, low, to, high]) => [from, head + low, to, head + high]);
  const all = [[-4, -0.5, 12, 0], ...blocks, ...over];
  const boxes = all.map((each) => block(...each, 2));
  const shapes = [...outlines, ...roofs.map((roof) => roof.map(([along, h]) => [along, h + height]))];
  const round = pipes.map(([along, h, radius]) => ({ start: at(along, h, -2), end: at(along, h, 2), radius }));
  const worlds = {};
  if (shapes.length + pipes.length === 0) worlds.cells = cellsOf(setting, boxes);
  if (dimensions === 2 || shapes.length === 0) {
    const polygons = shapes.map((corners) => ({ points: corners.map((corner) => at(...corner)) }));
    worlds.bodies = gridOf(setting, [...boxes, ...polygons, ...round]);
  }
  if (dimensions === 3 && shapes.length + pipes.length === 0) worlds.triangles = meshOfBoxes(boxes);
  else if (dimensions === 3) {
    const turn = (i) => (i * Math.PI) / 8;
    const tubes = pipes.map(([along, h, r]) =>
      Array.from({ length: 16 }, (_, i) => [along + r * Math.cos(turn(i)), h + r * Math.sin(turn(i))]),
    );
    const slabs = all.map(([from, low, to, high]) => outline(from, low, to, low, to, high, from, high));
    const positions = [...slabs, ...shapes, ...tubes].flatMap((corners) => prismOf(setting, corners));
    worlds.triangles = new BspTree({ positions: Float32Array.from(positions) });
  }
  return worlds;
}

/** Runs at a stretch, and returns what is wrong with the outcome, if anything. */
export function runStretch(setting, world, { end, stop, falls = false }, speed, rate, start, across = 0) {
  const player = new Player(setting, world, rate, [start, 0.1], { stepHeight: STEP_HEIGHT }).land();
  const steps = Math.ceil((((stop ?? 7) + 1 - start) / speed) * rate);
  let flew = false;
  for (let i = 0; i < steps; i++) {
    player.step(speed, 0, across * speed);
    flew ||= player.mover.ground === null;
  }
  const { along } = player;
  for (let i = 0; i < rate && player.mover.ground === null; i++) player.step();
  const { height, mover } = player;
  const outcome = `${speed} m/s at ${rate} Hz from ${start} ends at ${along}, ${height}`;
  if (flew !== falls) return `${outcome}, and ${flew ? "left" : "never left"} the ground`;
  if (stop === undefined) {
    // Coming down a steep face gains a little.
    const lead = along - start - (steps * speed) / rate;
    return lead > -0.01 && lead < 0.35 && Math.abs(height - end) < 0.01 ? undefined : outcome;
  }
  player.step(speed);
  const isAtRest = Math.hypot(mover.moved.x, mover.moved.y, mover.moved.z) < 1e-3 && mover.onWall;
  return along < stop && along > stop - 0.45 && isAtRest ? undefined : outcome;
}
