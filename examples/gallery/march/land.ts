// A map of hexagons, in pixels with y down, and the pathfinder that serves everyone on it.
import { HexGrid, SOLID, TilePathfinder, type Vec } from "partitia";
import { hash, seeded } from "../shared/noise.js";

export const [GRASS, FOREST, WATER, ROAD, BRIDGE, WALL] = [0, 1, 2, 3, 4, 5];
/** The layer of what cannot be seen through. `SOLID` is that of what cannot be walked through. */
export const TALL = 2;
export const SIDE = 16;

export const map = new HexGrid({
  tileSize: { x: SIDE * Math.sqrt(3), y: 2 * SIDE },
  side: SIDE,
  kinds: {
    [FOREST]: { layers: TALL, cost: 2.5 },
    [WATER]: { layers: SOLID },
    [ROAD]: { layers: 0, cost: 0.7 },
    [BRIDGE]: { layers: 0, cost: 0.7 },
    [WALL]: { layers: SOLID | TALL },
  },
});

// About 1,800 cells, in the shape of the window.
const aspect = Math.max(0.45, Math.min(2.5, innerWidth / innerHeight));
export const [COLUMNS, ROWS] = [Math.round(40 * Math.sqrt(aspect)), Math.round(46 / Math.sqrt(aspect))];
export const SIZE = map.cellBox(COLUMNS - 1, ROWS - 1).max;
export const finder = new TilePathfinder(map, { area: { from: { x: 0, y: 0 }, to: { x: COLUMNS, y: ROWS } } });

/** Row by row, each with its place in this list and its centre. */
export const cells = Array.from({ length: COLUMNS * ROWS }, (_, index) => {
  const [x, y] = [index % COLUMNS, Math.floor(index / COLUMNS)];
  const { min, max } = map.cellBox(x, y);
  return { index, x, y, center: { x: (min.x + max.x) / 2, y: (min.y + max.y) / 2 } };
});
export type Cell = (typeof cells)[number];

/** Undefined off the map. */
export const cell = (x: number, y: number): Cell | undefined =>
  x >= 0 && x < COLUMNS ? cells[x + y * COLUMNS] : undefined;

const scratch = { x: 0, y: 0, z: 0 };
export function cellAt(point: Vec): Cell | undefined {
  const { x, y } = map.cellAt(point, scratch);
  return cell(x, y);
}

export const groundOf = ({ x, y }: Cell): number => map.get(x, y);

/** The army starts at the first. */
export const villages = [
  [0.2, 0.62],
  [0.36, 0.3],
  [0.68, 0.42],
  [0.88, 0.68],
  [0.6, 0.78],
  [0.1, 0.22],
  [0.72, 0.14],
].map(([x, y]) => cellAt({ x: x * SIZE.x, y: y * SIZE.y }) as Cell);

const random = seeded(4);
for (let i = 0; i < 110; i++) {
  const patch = { x: random(0, SIZE.x), y: random(0, SIZE.y), radius: random(0.5, 3.5) * SIDE };
  map.fill(patch, i < 100 ? FOREST : WATER);
}
for (const [i, { center }] of villages.entries()) map.fill({ ...center, radius: (i === 0 ? 11 : 3) * SIDE }, GRASS);

// Roads go where a traveller would: round the lakes and woods. Each village has one, to the village listed here.
const roads = [1, 2, 3, 4, 0, 1, 2].map((to, from) =>
  finder.findPath(villages[from].center, villages[to].center, { lineFirst: false }),
);
for (const { points } of roads) {
  for (let i = 1; i < points.length; i++) map.fill({ start: points[i - 1], end: points[i], radius: 1 }, ROAD);
}

for (const { x, y, center } of cells) {
  const river = SIZE.x * (0.52 + 0.035 * Math.sin((9 * center.y) / SIZE.y));
  if (Math.abs(center.x - river) < (1.8 + 0.4 * hash(x, y)) * SIDE)
    map.set(x, y, map.get(x, y) === ROAD ? BRIDGE : WATER);
}
