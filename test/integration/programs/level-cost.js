// node level-cost.js <build folder> <map>
// Reads a map, queries its first tiles, and prints what was thrown and what the process has taken.

import { readFileSync } from "node:fs";
import { basename, dirname, extname } from "node:path";
import { pathToFileURL } from "node:url";

const [build, map] = process.argv.slice(2);
const load = (entry) => import(pathToFileURL(`${build}/${entry}.js`));
const { readLdtk, readTiled, readTiledWorld, readVox } = await load("formats");
const { resolveFile } = await load("node");

const read = { ".ldtk": readLdtk, ".vox": readVox, ".world": readTiledWorld }[extname(map)] ?? readTiled;
const sibling = resolveFile(map, dirname(map));
let error = "";
try {
  // As on a server that ignores case, one file answers to many paths.
  const { layers = [] } = await read(readFileSync(map), { resolve: (path) => sibling(basename(path)) });
  // Flipped shapes are made when a query meets them.
  for (const { tiles } of layers) tiles.overlap({ x: 0, y: 0, width: 128, height: 16 });
} catch (thrown) {
  error = String(thrown);
}
const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
console.log(JSON.stringify({ error, mebibytes: maxRSS / 1024, seconds: (userCPUTime + systemCPUTime) / 1e6 }));
