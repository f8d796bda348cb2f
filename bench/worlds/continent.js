import { Terrain } from "../library.js";
import { hash } from "./random.js";

const REGION = 255;
/** In columns: 160 by 140 regions. */
export const WIDTH = 160 * REGION;
export const DEPTH = 140 * REGION;
/** In metres. */
export const VOXEL_SIZE = 0.5;
/** Water fills the cells below this y. */
export const SEA_LEVEL = 24;

const SOIL_DEPTH = 3;
const ROAD_WIDTH = 4;
const LOT = 32;
const HUT = { from: 12, to: 20, height: 6 };

/** From 0 to 1. Each axis bends the other's waves, so that they line up nowhere. */
const swell = (x, z) => 0.5 + 0.5 * Math.sin(x + Math.sin(0.73 * z)) * Math.sin(z + Math.sin(0.61 * x));

/** The y of the first cell above the ground, from 8 to 104. Neighbours differ by one at most. */
export function groundAt(x, z) {
  return Math.floor(8 + 76 * swell(x / 310, z / 370) ** 2 + 20 * swell(x / 47, z / 41));
}

/** A road runs along two sides of each region. */
const isRoad = (x, z) => x % REGION < ROAD_WIDTH || z % REGION < ROAD_WIDTH;

/** Some lots have a solid hut in the middle. */
function isWall(x, z) {
  const [across, along] = [x % LOT, z % LOT];
  if (across < HUT.from || across >= HUT.to || along < HUT.from || along >= HUT.to) return false;
  return !isRoad(x, z) && hash(Math.floor(x / LOT) + WIDTH * Math.floor(z / LOT)) < 0.15;
}

/** The `generate` of a `VoxelStore`: plains, hills, lakes, roads and huts, with nothing beyond the coasts. */
export function generateContinent({ from, to }, values) {
  const side = to.x - from.x;
  for (let z = Math.max(from.z, 0); z < Math.min(to.z, DEPTH); z++) {
    for (let x = Math.max(from.x, 0); x < Math.min(to.x, WIDTH); x++) {
      const column = x - from.x + side * side * (z - from.z);
      let y = from.y;
      const fillUpTo = (top, value) => {
        for (const end = Math.min(top, to.y); y < end; y++) values[column + side * (y - from.y)] = value;
      };
      const ground = groundAt(x, z);
      fillUpTo(ground - SOIL_DEPTH, Terrain.Underground);
      fillUpTo(ground - 1, Terrain.Ground);
      fillUpTo(ground, isRoad(x, z) ? Terrain.Road : Terrain.Ground);
      if (ground >= SEA_LEVEL && isWall(x, z)) fillUpTo(ground + HUT.height, Terrain.Wall);
      fillUpTo(SEA_LEVEL - 1, Terrain.Underwater);
      fillUpTo(SEA_LEVEL, Terrain.WaterSurface);
    }
  }
}
