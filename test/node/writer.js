// Edits the world in a folder until it is killed. Each round gives every voxel of every chunk a value that holds the
// round's number, and prints that number once it is flushed.

import { writeSync } from "node:fs";
import { pathToFileURL } from "node:url";

const load = (name) => import(pathToFileURL(`${process.env.PARTITIA_TEST_BUILD}/${name}.js`).href);
const [{ VoxelStore }, { fileStorage }] = await Promise.all([load("voxel"), load("node")]);
const [directory, firstRound, chunks] = process.argv.slice(2);

const world = new VoxelStore({ storage: fileStorage(directory) });
const cells = { from: { x: 0, y: 0, z: 0 }, to: { x: 16, y: 16, z: 16 * Number(chunks) } };
await world.load(cells);
const values = world.read(cells);
for (let round = Number(firstRound); ; round++) {
  for (let i = 0; i < values.length; i++) values[i] = round + (i % 512);
  world.write(cells, values);
  await world.flush();
  writeSync(1, `${round}\n`);
}
