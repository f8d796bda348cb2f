// Edits one voxel of chunk 0_0_0 after another until it is killed, and prints each one's index once it is flushed.

import { writeSync } from "node:fs";
import { pathToFileURL } from "node:url";

const load = (name) => import(pathToFileURL(`${process.env.PARTITIA_TEST_BUILD}/${name}.js`).href);
const [{ VoxelStore }, { fileStorage }] = await Promise.all([load("voxel"), load("node")]);
const [directory, first, step] = process.argv.slice(2);

const world = new VoxelStore({ chunkSize: 32, storage: fileStorage(directory) });
await world.load({ from: { x: 0, y: 0, z: 0 }, to: { x: 1, y: 1, z: 1 } });
for (let index = Number(first); ; index += Number(step)) {
  world.set(index & 31, (index >> 5) & 31, index >> 10, 1 + (index % 13));
  await world.flush();
  writeSync(1, `${index}\n`);
}
