import { resolve } from "node:path";
import { deflateSync } from "node:zlib";
import { tsImport } from "tsx/esm/api";
import { readLdtk, readTiled, readVox } from "../library.js";
import { liveBytes, median, sampleSeconds } from "../measure.js";
import { formatBytes, formatTime } from "../table.js";
import { Random } from "../worlds/random.js";

/** The second has ten times the cells of the first. */
const SIDES = [512, 1620];
/** The least ratio of the cost per cell on the small map to that on the large one. */
const FLOOR = 0.67;
const MODEL_SIDE = 256;
const MOST_SECONDS = 3;

/** Runs of 60 kinds of tile, with a third of the cells empty. */
function makeCells(side) {
  const random = new Random(7);
  let id = 0;
  return Uint32Array.from({ length: side * side }, () => {
    if (random.between(0, 1) < 0.25) id = Math.max(0, Math.floor(random.between(-30, 61)));
    return id;
  });
}

const tmxOf = (side, data) =>
  Buffer.from(`<map orientation="orthogonal" width="${side}" height="${side}" tilewidth="16" tileheight="16">
    <layer width="${side}" height="${side}">${data}</layer></map>`);

function ldtkOf(side, cells) {
  const size = { __cWid: side, __cHei: side, __gridSize: 1 };
  const layer = { __identifier: "Walls", __type: "IntGrid", layerDefUid: 1, ...size, intGridCsv: [...cells] };
  const level = { identifier: "Level", worldX: 0, worldY: 0, pxWid: side, pxHei: side, layerInstances: [layer] };
  return Buffer.from(JSON.stringify({ defs: {}, levels: [level] }));
}

/** The map as a floor, in as many models as it takes. */
function voxOf(side, cells) {
  const words = (...values) => Buffer.from(Int32Array.from(values).buffer);
  const text = (value) => Buffer.concat([words(value.length), Buffer.from(value)]);
  const chunk = (id, ...parts) => Buffer.concat([Buffer.from(id), words(Buffer.concat(parts).length, 0), ...parts]);
  const across = Math.ceil(side / MODEL_SIDE);
  const models = Array.from({ length: across * across }, () => []);
  cells.forEach((id, i) => {
    const [x, y] = [i % side, Math.floor(i / side)];
    const voxels = models[Math.floor(y / MODEL_SIDE) * across + Math.floor(x / MODEL_SIDE)];
    if (id !== 0) voxels.push(x % MODEL_SIDE, y % MODEL_SIDE, 0, id);
  });
  const chunks = models.flatMap((voxels, i) => {
    const shift = `${(i % across) * MODEL_SIDE} ${Math.floor(i / across) * MODEL_SIDE} 0`;
    return [
      chunk("SIZE", words(MODEL_SIDE, MODEL_SIDE, 1)),
      chunk("XYZI", words(voxels.length / 4), Buffer.from(voxels)),
      chunk("nTRN", words(2 * i + 1, 0, 2 * i + 2, -1, -1, 1, 1), text("_t"), text(shift)),
      chunk("nSHP", words(2 * i + 2, 0, 1, i, 0)),
    ];
  });
  const root = chunk("nGRP", words(0, 0, models.length, ...models.map((_, i) => 2 * i + 1)));
  const scene = Buffer.concat([root, ...chunks]);
  return Buffer.concat([Buffer.from("VOX "), words(200), Buffer.from("MAIN"), words(0, scene.length), scene]);
}

const tilesOfTiled = async (file) => (await readTiled(file)).layers[0].tiles;

const FORMATS = {
  "TMX, CSV": [(side, cells) => tmxOf(side, `<data encoding="csv">${cells.join()}</data>`), tilesOfTiled],
  "TMX, zlib": [
    (side, cells) =>
      tmxOf(side, `<data encoding="base64" compression="zlib">${deflateSync(cells).toString("base64")}</data>`),
    tilesOfTiled,
  ],
  LDtk: [ldtkOf, async (file) => (await readLdtk(file))[0].layers[0].tiles],
  MagicaVoxel: [voxOf, async (file) => readVox(file).voxels],
};

/** The sum of the ids in a grid or a store. */
function sumOf(structure) {
  const blocks = structure.dimensions === 2 ? [structure.extent()] : [...structure.chunks()];
  return blocks.reduce((total, cells) => structure.read(cells).reduce((a, b) => a + b, total), 0);
}

async function keptBytes(load) {
  // Several copies outweigh what else comes and goes on the heap.
  const copies = [];
  const before = liveBytes();
  while (copies.length < 4) copies.push(await load());
  return (liveBytes() - before) / copies.length;
}

/** Makes a map and checks that it is read right. Returns how to load it. */
async function loaderOf([write, read], side) {
  const cells = makeCells(side);
  const file = write(side, cells);
  if (sumOf(await read(file)) !== cells.reduce((a, b) => a + b)) throw new Error(`The ${side}² map was misread.`);
  return () => read(file);
}

/** The small map is loaded ten times a turn, so that both turns make as much garbage and pay for collecting it. */
async function secondsOf(format) {
  const [loadSmall, loadLarge] = [await loaderOf(format, SIDES[0]), await loaderOf(format, SIDES[1])];
  const loadTen = async () => {
    for (let i = 0; i < 10; i++) await loadSmall();
  };
  const [ten, large] = await sampleSeconds(loadTen, loadLarge);
  return [ten.map((seconds) => seconds / 10), large];
}

/** The small map goes first and alone, since what is left of a large one would swamp it. */
async function bytesOf(format) {
  const bytes = [];
  for (const side of SIDES) bytes.push([await keptBytes(await loaderOf(format, side))]);
  return bytes;
}

/** The cost per cell of a large map, beside that of a small one. `costsOf` gives samples of each. */
function growthRow(name, format, costsOf, describe) {
  async function measure() {
    const costs = await costsOf(format);
    const [small, large] = costs.map((samples, i) => median(samples) / SIDES[i] ** 2);
    const ratio = small / large;
    const verdict = { ratio, floor: `≥ ${FLOOR}`, holds: ratio >= FLOOR, samples: costs[1] };
    return { unit: "cell", ours: describe(large), theirs: describe(small), peer: "ourselves, on 512²", ...verdict };
  }
  return { name, measure };
}

/** The slowest of the files that ask for as much as 1 MB can, each in a new process. */
async function slowestFile() {
  const { COSTLY_FILES } = await tsImport("../../test/formats/costly-files.ts", import.meta.url);
  const { costOf } = await tsImport("../../test/integration/levels/level-cost.ts", import.meta.url);
  const costs = [];
  for (const [name, make] of Object.entries(COSTLY_FILES)) {
    costs.push({ name, ...(await costOf(make(), resolve("dist"))) });
  }
  const [{ name, seconds }] = costs.sort((a, b) => b.seconds - a.seconds);
  const verdict = { ratio: MOST_SECONDS / seconds, floor: "≥ 1", holds: seconds <= MOST_SECONDS, samples: [seconds] };
  return {
    unit: "file",
    ours: formatTime(seconds),
    theirs: formatTime(MOST_SECONDS),
    peer: `the limit (${name})`,
    ...verdict,
  };
}

const growthRows = Object.entries(FORMATS).flatMap(([name, format]) => [
  growthRow(`levels 1620², ${name}, time`, format, secondsOf, formatTime),
  growthRow(`levels 1620², ${name}, memory`, format, bytesOf, formatBytes),
]);

export const levelRows = [...growthRows, { name: "levels, the costliest file of 1 MB", measure: slowestFile }];
