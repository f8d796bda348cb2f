import { FlowField, TileGrid, TilePathfinder } from "../../library.js";
import { liveBytes, median, wallSeconds } from "../../measure.js";
import { formatBytes, formatTime } from "../../table.js";
import { takeTurns } from "../../turns.js";
import { GROUND_KINDS, mud, roads, WALL } from "../../worlds/grounds.js";
import { readTileMap } from "../../worlds/moving-ai.js";
import { Random } from "../../worlds/random.js";

const UNITS = 5000;
const FRAMES = 3600;
/** In frames. */
const [ORDER_EVERY, WALL_EVERY] = [900, 6];
/** Cells a frame: how far a unit goes, and how far a new order's field spreads while the units carry on with the last. */
const [STRIDE, SPREAD] = [0.3, 5000];
const FRAME_LIMIT = 0.004;

/** An army is sent to and fro over Aftershock, with mud and roads, while ten walls a second go up where it marches. */
async function measureArmy() {
  const map = readTileMap("Aftershock");
  const ids = Uint32Array.from(map.blocked);
  for (const lay of [mud, roads]) lay(ids, map);
  const tiles = new TileGrid({ kinds: GROUND_KINDS });
  tiles.write(map.area, ids);
  const finder = new TilePathfinder(tiles, { area: map.area });
  const random = new Random(5);
  const units = Array.from({ length: UNITS }, () => ({ ...random.pick(map.scenarios).from }));
  const direction = { x: 0, y: 0, z: 0 };

  const times = [];
  let [field, order, steps] = [undefined, undefined, 0];
  for (let frame = -ORDER_EVERY; frame < FRAMES; frame++) {
    if (frame % 60 === 0) takeTurns();
    const start = wallSeconds();
    if (frame % ORDER_EVERY === 0) order = new FlowField(finder, [random.pick(map.scenarios).to]);
    if (order?.advance(SPREAD)) [field, order] = [order, undefined];
    if (frame % WALL_EVERY === 0) {
      const { x, y } = random.pick(units);
      const from = { x: Math.floor(x + random.between(-40, 40)), y: Math.floor(y + random.between(-40, 40)) };
      tiles.fill({ from, to: { x: from.x + 1 + random.below(3), y: from.y + 1 + random.below(3) } }, WALL);
    }
    for (const unit of units) {
      if (!field?.directionAt(unit, direction)) continue;
      unit.x += STRIDE * direction.x;
      unit.y += STRIDE * direction.y;
      if (frame >= 0) steps++;
    }
    if (frame >= 0) times.push(wallSeconds() - start);
  }

  const sorted = times.toSorted((a, b) => a - b);
  const slow = sorted[Math.floor(0.99 * FRAMES)];
  const moving = steps / (UNITS * FRAMES);
  return {
    unit: "frame",
    ours: formatTime(slow),
    floor: `≤ ${formatTime(FRAME_LIMIT)}`,
    holds: slow <= FRAME_LIMIT,
    peer: `none; 99th percentile; median ${formatTime(median(times))}, worst ${formatTime(sorted.at(-1))}, ${Math.round(100 * moving)}% on the move`,
    failure: moving < 0.5 ? `Only ${moving} of the units were on the move.` : undefined,
    samples: times,
  };
}

const SIDE = 3000;
const ISLAND = { seconds: 0.1, bytes: 64 * 2 ** 20 };

/** A new pathfinder's first query, from one corner to a goal shut in at the other, over scattered mud and walls. */
async function measureIsland() {
  const tiles = new TileGrid({ kinds: GROUND_KINDS });
  const random = new Random(6);
  const square = (x, y, side) => ({ from: { x, y }, to: { x: x + side, y: y + side } });
  for (let i = 0; i < 2000; i++)
    tiles.fill(square(20 + random.below(SIDE - 80), random.below(SIDE), 1 + random.below(20)), 1 + (i % 2));
  tiles.fill(square(SIDE - 20, SIDE - 500, 9), WALL);
  tiles.fill(square(SIDE - 19, SIDE - 499, 7), 0);
  const [times, sizes] = [[], []];
  let failure;
  for (let round = 0; round < 7; round++) {
    takeTurns();
    const before = liveBytes();
    const start = wallSeconds();
    const finder = new TilePathfinder(tiles, { area: square(0, 0, SIDE) });
    const { status, points } = finder.findPath({ x: 5, y: 5 }, { x: SIDE - 16, y: SIDE - 496 });
    times.push(wallSeconds() - start);
    // With no collection, so that what the search has dropped counts too.
    const { heapUsed, external } = process.memoryUsage();
    sizes.push(heapUsed + external - before);
    if (status !== "unreachable" || points.at(-1).x < SIDE - 22) failure = `"${status}" at x = ${points.at(-1).x}.`;
  }
  return {
    unit: "path",
    ours: formatTime(median(times)),
    floor: `≤ ${formatTime(ISLAND.seconds)}, 64 MiB`,
    holds: median(times) <= ISLAND.seconds && median(sizes) <= ISLAND.bytes,
    peer: `none; allocates ${formatBytes(median(sizes))}`,
    failure,
    samples: times,
  };
}

export const armyRow = { name: "paths, 5,000 units while walls are built", measure: measureArmy };
export const islandRow = { name: "paths, a walled-in goal at 3000², first query", measure: measureIsland };
