// npm run bench                       every row
// npm run bench -- voxels 3D          the rows whose name contains one of the words
// npm run bench -- --write            every row, and the figures go into docs/performance.md
// npm run bench -- --against main 3D  beside the build of a git revision, or the one in a folder, instead of the peers
//
// Wrong answers fail the run. A missed floor is only reported, since it depends on the machine.

import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { bundle, distOf } from "./bundle.js";
import { compare } from "./compare.js";
import { writeReport } from "./report.js";
import { bodyRows } from "./rows/bodies/index.js";
import { hexagonRows } from "./rows/hexagons.js";
import { hostileRows } from "./rows/hostile.js";
import { levelRows } from "./rows/levels.js";
import { meshTreeRows } from "./rows/mesh-tree.js";
import { motionRows } from "./rows/motion.js";
import { pathRows } from "./rows/paths.js";
import { sceneRows } from "./rows/scenes.js";
import { sightRows } from "./rows/sight.js";
import { streamingRows } from "./rows/streaming.js";
import { tileRows } from "./rows/tiles.js";
import { treeRows } from "./rows/trees.js";
import { triangleRows } from "./rows/triangles.js";
import { voxelEditRows } from "./rows/voxel-edits.js";
import { voxelTravelRows } from "./rows/voxel-travel.js";
import { voxelRows } from "./rows/voxels.js";
import { printHeader, printResult, printSummary } from "./table.js";
import { comparing, handOver } from "./turns.js";
import { warmCallSites } from "./warm-call-sites.js";

const SECTIONS = {
  Bodies: bodyRows,
  Tiles: tileRows,
  Hexagons: hexagonRows,
  "Field of view": sightRows,
  Voxels: [...voxelRows, ...voxelEditRows, ...voxelTravelRows],
  Triangles: triangleRows,
  MeshTree: meshTreeRows,
  Scenes: sceneRows,
  Motion: motionRows,
  Paths: pathRows,
  Streaming: streamingRows,
  "Drawing order and stored trees": treeRows,
  "Level files": levelRows,
  "Hostile contents": hostileRows,
};
const allRows = Object.values(SECTIONS).flat();
const options = { write: { type: "boolean" }, against: { type: "string" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const words = positionals.map((word) => word.toLowerCase());
const rows = allRows.filter(({ name }) => words.length === 0 || words.some((w) => name.toLowerCase().includes(w)));

if (!globalThis.gc) {
  console.error("The benchmark needs node --expose-gc.");
  process.exit(2);
}
if (values.write && (values.against || words.length > 0)) {
  console.error("--write records every row beside its peer, so it takes neither words nor --against.");
  process.exit(2);
}
if (rows.length === 0) {
  console.error(`No row matches. The rows are:\n${allRows.map(({ name }) => `  ${name}`).join("\n")}`);
  process.exit(2);
}

const machine = `Node ${process.versions.node} on ${cpus().length} cores of ${cpus()[0]?.model ?? process.arch}.`;
const measure = (row) => row.measure().catch((error) => ({ failure: error.stack }));

async function runBesidePeers() {
  warmCallSites();
  printHeader();
  const results = new Map();
  for (const row of rows) {
    const result = await measure(row);
    printResult(row.name, result);
    results.set(row, { ...result, name: row.name });
  }
  printSummary([...results.values()]);
  const sound = ![...results.values()].some(({ failure }) => failure);
  if (sound && values.write) {
    const sections = Object.entries(SECTIONS).map(([title, its]) => [title, its.map((row) => results.get(row))]);
    writeReport(Object.fromEntries(sections), machine);
  }
  return sound;
}

const runBesideOld = () => compare([bundle(distOf(values.against)), process.env.PARTITIA_BUNDLE], rows, words);

if (comparing) {
  warmCallSites();
  handOver("warm");
  for (const row of rows) handOver({ result: await measure(row) });
} else {
  console.log(`${machine} Medians of process CPU time.\n`);
  if (!(await (values.against ? runBesideOld() : runBesidePeers()))) process.exitCode = 1;
}
