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

/** For each place on an axis, two waves: of each, its sine and cosine, and those of how it bends the other axis's. */
const WAVE_STRIDE = 4;
function wavesAlong(length, wavelengths, bendRate) {
  return Float32Array.from({ length: length * 2 * WAVE_STRIDE }, (_, i) => {
    const angle = (i >> 3) / wavelengths[(i >> 2) & 1];
    return (i & 1 ? Math.cos : Math.sin)(i & 2 ? Math.sin(bendRate * angle) : angle);
  });
}
const ACROSS = wavesAlong(WIDTH, [310, 47], 0.61);
const ALONG = wavesAlong(DEPTH, [370, 41], 0.73);

/** From 0 to 1. */
function swell(i, k) {
  const across = ACROSS[i] * ALONG[k + 3] + ACROSS[i + 1] * ALONG[k + 2];
  const along = ALONG[k] * ACROSS[i + 3] + ALONG[k + 1] * ACROSS[i + 2];
  return 0.5 + 0.5 * across * along;
}

/** For a column of the continent, the y of the first cell above the ground: from 8 to 104, one at most from the next. */
export function groundAt(x, z) {
  const i = 2 * WAVE_STRIDE * (x | 0);
  const k = 2 * WAVE_STRIDE * (z | 0);
  const relief = swell(i, k);
  return (8 + 76 * relief * relief + 20 * swell(i + WAVE_STRIDE, k + WAVE_STRIDE)) | 0;
}

/** A road runs along two sides of each region. */
const isRoad = (x, z) => x % REGION < ROAD_WIDTH || z % REGION < ROAD_WIDTH;

/** Some lots have a solid hut in the middle. */
function isWall(x, z) {
  const across = x % LOT;
  const along = z % LOT;
  if (across < HUT.from || across >= HUT.to || along < HUT.from || along >= HUT.to) return false;
  return !isRoad(x, z) && hash(Math.floor(x / LOT) + WIDTH * Math.floor(z / LOT)) < 0.15;
}

/** The `generate` of a `VoxelStore`: plains, hills, lakes, roads and huts, with nothing beyond the coasts. */
export function generateContinent({ from, to }, values) {
  const side = to.x - from.x;
  const { x: left, y: bottom, z: back } = from;
  for (let z = Math.max(back, 0); z < Math.min(to.z, DEPTH); z++) {
    for (let x = Math.max(left, 0); x < Math.min(to.x, WIDTH); x++) {
      // From here on, heights count from the chunk's bottom.
      const ground = groundAt(x, z) - bottom;
      const sea = SEA_LEVEL - bottom;
      let at = x - left + side * side * (z - back);
      let y = 0;
      for (; y < side && y < ground - SOIL_DEPTH; y++, at += side) values[at] = Terrain.Underground;
      if (y === side || (y >= ground + HUT.height && y >= sea)) continue;
      const top = ground < sea ? sea : ground + (isWall(x, z) ? HUT.height : 0);
      for (; y < side && y < top; y++, at += side) {
        if (y < ground) values[at] = y === ground - 1 && isRoad(x, z) ? Terrain.Road : Terrain.Ground;
        else if (y >= sea) values[at] = Terrain.Wall;
        else values[at] = y === sea - 1 ? Terrain.WaterSurface : Terrain.Underwater;
      }
    }
  }
}
