import { type Cells, Terrain } from "partitia";
import { hash } from "../shared/noise.js";

// Undeclared values are solid, so these need no kinds.
export const [SAND, WOOD, LEAVES] = [10, 11, 12];
/** A value from here on is a colour, with 5 bits each of red, green and blue. So models need no stored palette. */
export const PAINTED = 0x8000;
const SEA_LEVEL = 8;
const ROAD_SPACING = 96;
/** One tree at most grows in each square of this width, and stays within it. */
const PLOT = 8;

const rolling = (x: number, z: number): number =>
  10.5 + 5 * Math.sin(x / 23 + 3.6) * Math.cos(z / 31 + 0.9) + 2.5 * Math.sin((x + z) / 41 + 0.6);

/** The distance across a road that runs along `along`. */
const offRoad = (across: number, along: number): number => {
  const bent = across + 6 * Math.sin(along / 19);
  return Math.abs(bent - ROAD_SPACING * Math.round(bent / ROAD_SPACING));
};

/** The lowest cell above the ground, and the value just below it. */
export function columnAt(x: number, z: number): { height: number; top: number } {
  const road = Math.min(offRoad(x, z), offRoad(z + 40, x));
  // Roads cross water on causeways, and the hills flatten towards them.
  if (road < 2) return { height: Math.max(Math.round(rolling(x, z)), SEA_LEVEL + 1), top: Terrain.Road };
  const rough = 4 * Math.sin(x / 9 + Math.sin(z / 13)) * Math.sin(z / 11 + 1) + Math.sin(x / 4) * Math.cos(z / 5);
  const height = Math.round(rolling(x, z) + rough * Math.min(1, (road - 2) / 12));
  return { height, top: height <= SEA_LEVEL ? SAND : Terrain.Ground };
}

/** The tree of the plot that holds this column, as a function of y. */
function treeAt(x: number, z: number): (y: number) => number {
  const [plotX, plotZ] = [Math.floor(x / PLOT), Math.floor(z / PLOT)];
  const luck = hash(plotX, plotZ);
  const [trunkX, trunkZ] = [
    PLOT * plotX + 2 + (Math.floor(luck * 999) % 4),
    PLOT * plotZ + 2 + (Math.floor(luck * 77) % 4),
  ];
  const root = luck < 0.25 ? columnAt(trunkX, trunkZ) : undefined;
  if (root?.top !== Terrain.Ground) return () => Terrain.Air;
  const [across, crown] = [(x - trunkX) ** 2 + (z - trunkZ) ** 2, root.height + 5];
  return (y) => (across === 0 && y < crown ? WOOD : across + (y - crown) ** 2 < 7 ? LEAVES : Terrain.Air);
}

/** Fills one chunk. Values run along x, then y, then z. */
export function generate({ from, to }: Cells, values: Uint16Array): void {
  const size = to.x - from.x;
  for (let z = from.z; z < to.z; z++) {
    for (let x = from.x; x < to.x; x++) {
      const [{ height, top }, tree] = [columnAt(x, z), treeAt(x, z)];
      for (let y = from.y; y < to.y; y++) {
        let value: number;
        if (y < height) value = y === height - 1 ? top : Terrain.Underground;
        else if (y < SEA_LEVEL) value = y === SEA_LEVEL - 1 ? Terrain.WaterSurface : Terrain.Underwater;
        else value = tree(y);
        values[x - from.x + size * (y - from.y + size * (z - from.z))] = value;
      }
    }
  }
}
