// node --max-old-space-size=256 limits.js <build folder>
// Goes just past each limit, and prints what was thrown and the most memory that the process had used by then.

import { pathToFileURL } from "node:url";
import { group, model, shape, vox } from "../../formats/vox-files.ts";

const load = (entry) => import(pathToFileURL(`${process.argv[2]}/${entry}.js`));
const { BodyGrid, SegmentStream, TileGrid, TilePathfinder, VoxelStore, WrapBounds, wrapAround } = await load("index");
const { readTiled, readVox } = await load("formats");

const vec = (x, y, z = 0) => ({ x, y, z });
const upTo = (x, y, z) => ({ from: vec(0, 0, 0), to: vec(x, y, z) });
const streamed = () => new VoxelStore({ generate() {} });
const map = (body, size = 1) =>
  `<map orientation="orthogonal" width="${size}" height="${size}" tilewidth="1" tileheight="1">${body}</map>`;

function wrapped() {
  const bodies = new BodyGrid({ dimensions: 2 });
  bodies.set(0, { x: 0, y: 3, radius: 1 });
  return wrapAround(bodies, WrapBounds.centered(vec(10, 10)));
}

function solidCube() {
  const voxels = new VoxelStore();
  voxels.fill(upTo(272, 256, 256), 1);
  return voxels;
}

/** 4,096 voxels, shown 32,769 times. */
function repeatedModel() {
  const voxels = Array.from({ length: 4096 }, (_, i) => [i & 15, (i >> 4) & 15, i >> 8, 1]);
  return vox([model([16, 16, 16], voxels), group(0, Array(32_769).fill(1)), shape(1, 0)]);
}

function heap() {
  const bodies = new BodyGrid({ dimensions: 2 });
  for (let id = 0; id < 5794; id++) bodies.set(id, { x: 0, y: 0, width: 1, height: 1 });
  return bodies;
}

const PAST_LIMITS = {
  "a cell coordinate": () => new VoxelStore().set(2 ** 30 + 1, 0, 0, 1),
  "cells in a read": () => new TileGrid().read(upTo(2 ** 14 + 1, 2 ** 14)),
  "cells in a write": () => new VoxelStore().write(upTo(1025, 512, 512), { length: 1025 * 512 * 512 }),
  "chunks in a fill": () => new VoxelStore().fill(upTo(2 ** 14 + 1, 16, 2 ** 14), 1),
  "chunks in a load": () => streamed().load(upTo(2 ** 14 + 1, 16, 2 ** 14)),
  "an anchor's radius": () => streamed().anchor(vec(0, 0), 33),
  "periods of a ray": () => wrapped().raycast({ origin: vec(0, 0), direction: vec(1, 0), length: 700 }),
  "periods of a sweep": () => wrapped().sweep({ x: 0, y: 0, radius: 1 }, vec(700, 0)),
  "periods of a shape": () => wrapped().overlap({ x: 0, y: 0, radius: 400 }),
  "segments in an advance": () =>
    new SegmentStream({ dimensions: 2, track: () => 0, segmentLength: 1 }).advance(2 ** 20 + 1),
  "cells in a pathfinder's area": () => new TilePathfinder(new TileGrid(), { area: upTo(2 ** 13 + 1, 2 ** 13) }),
  "cells in a map file": () =>
    readTiled(map('<layer width="11600" height="11600"><data encoding="csv">1</data></layer>', 11_600)),
  "instances in a map file": () => readVox(repeatedModel()),
  "nesting in a map file": () => readTiled(map("<group>".repeat(300) + "</group>".repeat(300))),
  "external files of a map": () => {
    const tilesets = Array.from({ length: 16_385 }, (_, i) => `<tileset firstgid="${i + 1}" source="${i}.tsx"/>`);
    return readTiled(map(tilesets.join("")), {
      resolve: () => '<tileset tilewidth="1" tileheight="1" tilecount="1"/>',
    });
  },
  // Last, since these are refused only when they are reached.
  "pairs in a list": () => heap().pairs(),
  "items in a list": () => solidCube().overlap({ min: vec(0, 0, 0), max: vec(999, 999, 999) }),
};

const outcomes = {};
for (const [name, attempt] of Object.entries(PAST_LIMITS)) {
  const error = await (async () => void (await attempt()))().catch((thrown) => thrown);
  outcomes[name] = { error: String(error), megabytes: process.resourceUsage().maxRSS / 1024 };
}
console.log(JSON.stringify(outcomes));
