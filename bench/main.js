// npm run bench                  every row
// npm run bench -- voxels 3D     the rows whose name contains one of the words
// npm run bench -- --write       every row, and the figures go into docs/performance.md
//
// To measure another build: PARTITIA_DIST=<folder> node --expose-gc bench/main.js [words]
// Wrong answers fail the run. A missed floor is only reported, since it depends on the machine.

import { cpus } from "node:os";
import { writeReport } from "./report.js";
import { bodyRows } from "./rows/bodies.js";
import { hostileRows } from "./rows/hostile.js";
import { levelRows } from "./rows/levels.js";
import { motionRows } from "./rows/motion.js";
import { pathRows } from "./rows/paths.js";
import { streamingRows } from "./rows/streaming.js";
import { treeRows } from "./rows/trees.js";
import { triangleRows } from "./rows/triangles.js";
import { voxelRows } from "./rows/voxels.js";
import { season } from "./season.js";
import { printHeader, printResult, printSummary } from "./table.js";

const SECTIONS = {
  Bodies: bodyRows,
  Voxels: voxelRows,
  Triangles: triangleRows,
  Motion: motionRows,
  Paths: pathRows,
  Streaming: streamingRows,
  "Drawing order and stored trees": treeRows,
  "Level files": levelRows,
  "Hostile contents": hostileRows,
};
const allRows = Object.values(SECTIONS).flat();
const write = process.argv.includes("--write");
const words = write ? [] : process.argv.slice(2).map((word) => word.toLowerCase());
const rows = allRows.filter(({ name }) => words.length === 0 || words.some((w) => name.toLowerCase().includes(w)));

if (!globalThis.gc) {
  console.error("The benchmark needs node --expose-gc.");
  process.exit(2);
}
if (rows.length === 0) {
  console.error(`No row matches. The rows are:\n${allRows.map(({ name }) => `  ${name}`).join("\n")}`);
  process.exit(2);
}

const machine = `Node ${process.versions.node} on ${cpus().length} cores of ${cpus()[0]?.model ?? process.arch}.`;
console.log(`${machine} Medians of process CPU time.\n`);
season();
printHeader();
const results = new Map();
for (const row of rows) {
  const result = await row.measure().catch((error) => ({ failure: error.stack }));
  printResult(row.name, result);
  results.set(row, { ...result, name: row.name });
}
printSummary([...results.values()]);

if ([...results.values()].some(({ failure }) => failure)) {
  process.exitCode = 1;
} else if (write) {
  const sections = Object.entries(SECTIONS).map(([title, itsRows]) => [title, itsRows.map((row) => results.get(row))]);
  writeReport(Object.fromEntries(sections), machine);
}
