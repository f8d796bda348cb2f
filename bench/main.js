// npm run bench                  every row
// npm run bench -- voxels 3D     the rows whose name contains one of the words
//
// To measure another build: PARTITIA_DIST=<folder> node --expose-gc bench/main.js [words]
// Wrong answers fail the run. A missed floor is only reported, since it depends on the machine.

import { cpus } from "node:os";
import { bodyRows } from "./rows/bodies.js";
import { hostileRows } from "./rows/hostile.js";
import { levelRows } from "./rows/levels.js";
import { motionRows } from "./rows/motion.js";
import { pathRows } from "./rows/paths.js";
import { streamingRows } from "./rows/streaming.js";
import { treeRows } from "./rows/trees.js";
import { triangleRows } from "./rows/triangles.js";
import { voxelRows } from "./rows/voxels.js";
import { printHeader, printResult, printSummary } from "./table.js";

const allRows = [
  bodyRows,
  voxelRows,
  streamingRows,
  triangleRows,
  treeRows,
  motionRows,
  pathRows,
  levelRows,
  hostileRows,
].flat();
const words = process.argv.slice(2).map((word) => word.toLowerCase());
const rows = allRows.filter(({ name }) => words.length === 0 || words.some((w) => name.toLowerCase().includes(w)));

if (!globalThis.gc) {
  console.error("The benchmark needs node --expose-gc.");
  process.exit(2);
}
if (rows.length === 0) {
  console.error(`No row matches. The rows are:\n${allRows.map(({ name }) => `  ${name}`).join("\n")}`);
  process.exit(2);
}

console.log(`Node ${process.versions.node} on ${cpus()[0]?.model ?? process.arch}; medians of process CPU time.\n`);
printHeader();
const results = [];
for (const { name, measure } of rows) {
  const result = await measure().catch((error) => ({ failure: error.stack }));
  printResult(name, result);
  results.push(result);
}
printSummary(results);
if (results.some(({ failure }) => failure)) process.exitCode = 1;
