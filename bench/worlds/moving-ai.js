// Nathan Sturtevant's pathfinding benchmarks (Moving AI Lab), read from a shared/data folder beside the clone.

import { existsSync, readFileSync } from "node:fs";

const FOLDER = new URL("../../../shared/data/movingai/", import.meta.url);

export const hasMovingAi = existsSync(FOLDER);
export const GAME_MAPS = ["den520d", "brc202d", "Aftershock"];
export const TILE_MAPS = ["arena", ...GAME_MAPS, "16room_000", "maze512-8-0", "random512-20-0"];
export const VOXEL_MAPS = ["Simple", "Complex"];

const linesOf = (file) => readFileSync(new URL(file, FOLDER), "latin1").trim().split(/\s*\n/);
const fieldsOf = (line) => line.split(/\s+/).map(Number);

/** `blocked` runs along x, then y. Scenarios go between cell centres; their lengths have six significant digits. */
export function readTileMap(name) {
  const [, heightLine, widthLine, , ...rows] = linesOf(`${name}.map`);
  const [width, height] = [widthLine, heightLine].map((line) => fieldsOf(line)[1]);
  const blocked = Uint8Array.from(rows.join(""), (symbol) => (".G".includes(symbol) ? 0 : 1));
  const scenarios = linesOf(`${name}.map.scen`)
    .slice(1)
    .map((line) => {
      const [fromX, fromY, toX, toY, length] = fieldsOf(line).slice(4);
      return { from: { x: fromX + 0.5, y: fromY + 0.5 }, to: { x: toX + 0.5, y: toY + 0.5 }, length };
    });
  return { width, height, area: { from: { x: 0, y: 0 }, to: { x: width, y: height } }, blocked, scenarios };
}

/** `blocked` lists voxels as [x, y, z]. Scenarios go between voxel centres. */
export function readVoxelMap(name) {
  const [[, x, y, z], ...blocked] = linesOf(`${name}.3dmap`).map(fieldsOf);
  const centre = ([x, y, z]) => ({ x: x + 0.5, y: y + 0.5, z: z + 0.5 });
  const scenarios = linesOf(`${name}.3dmap.3dscen`)
    .slice(2)
    .map(fieldsOf)
    .map((fields) => ({ from: centre(fields), to: centre(fields.slice(3)), length: fields[6] }));
  return { area: { from: { x: 0, y: 0, z: 0 }, to: { x, y, z } }, blocked, scenarios };
}

/** About `count` of the scenarios, spread evenly from the shortest to the longest. */
export function sampleOf(scenarios, count) {
  const stride = Math.max(1, Math.floor(scenarios.length / count));
  return scenarios.filter((_, i) => i % stride === stride >> 1);
}
