import { Terrain } from "partitia/voxel";

/** Gentle hills around y = 0. Every server must generate the same. */
export function generate({ from, to }, values) {
  for (let z = from.z, at = 0; z < to.z; z++) {
    for (let y = from.y; y < to.y; y++) {
      for (let x = from.x; x < to.x; x++, at++) {
        const depth = Math.round(4 * Math.sin(x / 17) * Math.cos(z / 23)) - y;
        if (depth > 0) values[at] = depth === 1 ? Terrain.Ground : Terrain.Underground;
      }
    }
  }
}
