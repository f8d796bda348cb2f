import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import { readLdtk, readTiled, readVox } from "partitia/formats";
import { describe, expect, test } from "vitest";
import { dataPath, hasData } from "../support/data.js";
import { cellsOf, snapshot, vec, voxelsOf } from "./levels.js";

const expected = hasData ? JSON.parse(readFileSync(dataPath("expected.json"), "utf8")) : {};
const isSquare = (name) => ["orthogonal", "isometric"].includes(expected.tiled[name].orientation);

const open = (read, name) =>
  read(readFileSync(dataPath(name)), { resolve: (path) => readFileSync(dataPath(join(dirname(name), path))) });

const sum = (values) => values.reduce((total, value) => total + value, 0);

function spanOf(cells, axes = [0, 1]) {
  const corner = (pick) =>
    cells.length ? axes.map((axis) => cells.map((cell) => cell[axis]).reduce((a, b) => pick(a, b))) : null;
  return { min: corner(Math.min), max: corner(Math.max) };
}

function figuresOf({ name, visible, tiles }, { orientation, tileSize: [width, height] }) {
  const cells = cellsOf(tiles);
  const { x, y } = tiles.cellBox(0, 0).min;
  return {
    name,
    visible,
    offsetPx: orientation === "isometric" ? [((x - y) * width) / height / 2, (x + y) / 2] : [x, y],
    nonEmpty: tiles.size,
    ...spanOf(cells),
    flagged: cells.filter(([, , gid]) => gid >>> 28).length,
    gidSum: sum(cells.map(([, , gid]) => gid & 0x0fff_ffff)),
    cellsCrc32: crc32(Buffer.from(Uint32Array.from(cells.flat()).buffer)),
  };
}

async function checkTiled(name, map) {
  const level = await open(readTiled, name);
  const ofType = (wanted) => map.layers.filter(({ type }) => type === wanted);
  expect(level.layers.map((layer) => figuresOf(layer, map))).toEqual(
    ofType("tilelayer").map(({ type, encoding, ...figures }) => ({ visible: true, offsetPx: [0, 0], ...figures })),
  );
  expect(level.objects.map(({ layer }) => layer)).toEqual(
    ofType("objectgroup").flatMap(({ name, objects }) => Array(objects).fill(name)),
  );

  const cell = vec(map.tileSize[map.orientation === "isometric" ? 1 : 0], map.tileSize[1]);
  expect([level.orientation, level.layers[0].tiles.tileSize]).toEqual([map.orientation, cell]);
  if (!map.infinite && isSquare(name))
    expect(level.bounds.max).toEqual(vec(map.size[0] * cell.x, map.size[1] * cell.y));
  for (const [i, { firstgid, tilesWithCollision, tilesWithProperties }] of map.tilesets.entries()) {
    const end = map.tilesets[i + 1]?.firstgid ?? firstgid + 2000;
    const ids = Array.from({ length: end - firstgid }, (_, index) => firstgid + index);
    // One tile's collision objects are all points, and one template brings a tileset of its own.
    const markers = Number(name.includes("orthogonal-complex"));
    const extra = Number(name.includes("object_template"));
    expect(ids.filter((id) => level.layers[0].tiles.kindOf(id)).length).toBe(tilesWithCollision - markers);
    expect(ids.filter((id) => Object.keys(level.tile(id)?.properties ?? {}).length).length).toBe(
      tilesWithProperties + extra,
    );
  }
}

function checkLdtkLayer(level, { name, type, gridSize, size, offsetPx = [0, 0], ...figures }) {
  if (type === "Entities")
    return expect(level.objects.filter(({ layer }) => layer === name).length).toBe(figures.entities);
  const own = level.layers.filter((layer) => layer.name === name || layer.name.startsWith(`${name}/`));
  const origin = vec(level.bounds.min.x + offsetPx[0], level.bounds.min.y + offsetPx[1]);
  const drawn = own.slice(type === "IntGrid" ? 1 : 0).flatMap(({ tiles }) =>
    cellsOf(tiles).map(([x, y]) => {
      const { min } = tiles.cellBox(x, y);
      return [(min.x - origin.x) / gridSize, (min.y - origin.y) / gridSize];
    }),
  );
  const drawnCells = drawn.map((at) => at.map(Math.floor));
  const tileCells = new Set(drawnCells.map(String)).size;
  const values = cellsOf(own[0].tiles);
  expect({
    tiles: drawn.length,
    tileCells,
    offGridTiles: drawn.filter((at) => !at.every(Number.isInteger)).length,
    valueSum: sum(values.map(([, , value]) => value)),
    nonEmpty: type === "IntGrid" ? values.length : tileCells,
    ...spanOf(type === "IntGrid" ? values : drawnCells),
    visible: own[0].visible,
  }).toMatchObject({ tiles: 0, offGridTiles: 0, ...figures });
}

describe.skipIf(!hasData)("public files", () => {
  test("Tiled maps give their known figures", async () => {
    for (const [name, map] of Object.entries(expected.tiled)) await checkTiled(name, map).catch(blame(name));
  });

  test("one Tiled map reads the same in every encoding", async () => {
    const cellsOfMap = async (name) =>
      (await open(readTiled, name)).layers.map(({ tiles }) => cellsOf(tiles).join(" ")).filter(Boolean);
    for (const names of expected.tiledEqualGroups) {
      const [first, ...others] = await Promise.all(names.map(cellsOfMap));
      for (const other of others) expect(other, names[0]).toEqual(first);
    }
  });

  test.each([
    ["excalibur/parser-spec/orthogonal-complex", {}],
    // These two files differ: only the TMX marks the map and each tile layer as solid.
    ["excalibur/isometric-infinite/isometric-infinite", { solid: true }],
  ])("%s has the same objects and properties in TMX and JSON", async (stem, onlyInTmx) => {
    // TMX keeps six digits, and JSON more.
    const round = (_, value) => (typeof value === "number" ? Math.round(value * 10) : value);
    const read = async (ending) =>
      JSON.parse(JSON.stringify(snapshot(await open(readTiled, `tiled/${stem}.${ending}`)), round));
    const json = await read("tmj");
    for (const { properties } of [json, ...json.layers]) Object.assign(properties, onlyInTmx);
    expect(await read("tmx")).toEqual(json);
  });

  test("LDtk projects give their known figures", async () => {
    for (const [file, project] of Object.entries(expected.ldtk)) {
      const levels = await open(readLdtk, file);
      expect(levels.length, file).toBe(project.levels.length);
      for (const [i, { name, world, worldPx, worldDepth, sizePx, layers }] of project.levels.entries()) {
        const {
          bounds: { min, max },
          properties: { __world, __worldDepth = 0 },
        } = levels[i];
        expect([levels[i].name, __world, __worldDepth, max.x - min.x, max.y - min.y]).toEqual([
          name,
          world,
          worldDepth,
          ...sizePx,
        ]);
        if (worldPx.join() !== "-1,-1") expect([min.x, min.y], name).toEqual(worldPx);
        for (const layer of layers) checkLdtkLayer(levels[i], layer);
      }
    }
  });

  test("MagicaVoxel files give their known figures", () => {
    for (const [name, file] of Object.entries(expected.vox)) {
      const bytes = readFileSync(dataPath(name));
      if (!file.sceneGraph && file.modelCount > 1) {
        const counts = file.voxelsPerModel.map((_, frame) => voxelsOf(readVox(bytes, { frame }).voxels).length);
        expect(counts, name).toEqual(file.voxelsPerModel);
        continue;
      }
      const fitsExactly = (count) => {
        expect(() => readVox(bytes, { maxCells: count - 1 }), name).toThrow("maxCells");
        return readVox(bytes, { maxCells: count });
      };
      if (file.hiddenInstances > 0) fitsExactly(file.visiblePlacedVoxels);
      // The known cells include hidden ones, so the attribute that hides them is misspelled.
      for (let at = bytes.indexOf("_hidden"); at >= 0; at = bytes.indexOf("_hidden", at)) bytes.write("x", at);
      const cells = voxelsOf(fitsExactly(file.totalPlacedVoxels).voxels).map(([x, y, z]) => [x, -1 - z, y]);
      expect({ distinctCells: cells.length, ...spanOf(cells, [0, 1, 2]) }, name).toEqual(file.world);
    }
  });
});

function blame(name) {
  return (error) => {
    error.message = `${name}: ${error.message}`;
    throw error;
  };
}
