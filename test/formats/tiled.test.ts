import { deflateSync, gzipSync } from "node:zlib";
import { readTiled } from "partitia/formats";
import { describe, expect, test } from "vitest";
import { Random } from "../support/random.js";
import { box, cellsOf, readFiles, snapshot, vec } from "./levels.js";
import {
  bytesOfGids,
  CASTLE_TMJ,
  CASTLE_TMX,
  csvLayer,
  D,
  H,
  PACKED_PATTERN,
  PATTERN,
  packedMap,
  sheet,
  tmj,
  tmx,
  V,
  zstdRuns,
} from "./tiled-files.js";

const cellsOfMap = async (file) => cellsOf((await readTiled(file)).layers[0].tiles);
const listCells = (gids, width) => gids.flatMap((gid, i) => (gid ? [[i % width, Math.floor(i / width), gid]] : []));

describe("encodings", () => {
  const inJson = (fields) => tmj({ layers: [{ type: "tilelayer", width: 40, height: 36, ...fields }] });
  const inXml = (data) => tmx(`<layer width="40" height="36">${data}</layer>`);
  test.each([
    ["XML", inXml(`<data>${PATTERN.map((gid) => (gid ? `<tile gid="${gid}"/>` : "<tile/>")).join("")}</data>`)],
    ["CSV", inXml(`<data encoding="csv">\n${PATTERN.join(", ")},\n</data>`)],
    ["a JSON array", inJson({ data: PATTERN })],
    ...Object.entries(PACKED_PATTERN).flatMap(([compression, bytes]) => [
      [`base64 ${compression} in TMX`, packedMap(compression, bytes)],
      [`base64 ${compression} in JSON`, inJson({ encoding: "base64", compression, data: bytes.toString("base64") })],
    ]),
  ])("%s", async (_, file) => {
    expect(await cellsOfMap(file)).toEqual(listCells(PATTERN, 40));
  });

  test.each([
    ["zlib", deflateSync, 0],
    ["zlib", deflateSync, 9],
    ["gzip", gzipSync, 6],
  ])("%s of many slices (%#)", async (compression, pack, level) => {
    const random = new Random(level);
    const gids = Uint32Array.from({ length: 300 * 300 }, () => random.int(1, 99));
    const { layers } = await readTiled(packedMap(compression, pack(bytesOfGids(gids), { level }), 300, 300));
    expect(bytesOfGids(layers[0].tiles.read({ from: vec(0, 0), to: vec(300, 300) })).equals(bytesOfGids(gids))).toBe(
      true,
    );
  });

  test("zstd that declares a window of a gigabyte takes only what its cells need", async () => {
    const frame = Buffer.from(PACKED_PATTERN.zstd);
    frame[5] = 20 << 3;
    expect(await cellsOfMap(packedMap("zstd", frame))).toEqual(listCells(PATTERN, 40));
  });

  test("zstd that declares its size, as Tiled's does", async () => {
    // One segment, whose size is two bytes that count from 256, and no checksum.
    const declaring = (size) => [0x28, 0xb5, 0x2f, 0xfd, 0x60, size & 255, (size >> 8) - 1];
    const map = (size) => packedMap("zstd", [...declaring(size), ...PACKED_PATTERN.zstd.subarray(6, -4)]);
    expect(await cellsOfMap(map(5760))).toEqual(listCells(PATTERN, 40));
    await expect(readTiled(map(5764))).rejects.toThrow("inflates past the 5760 bytes");
  });

  test("zstd of many small blocks", async () => {
    const [{ tiles }] = (await readTiled(packedMap("zstd", zstdRuns(1024, 1024, 10), 512, 512))).layers;
    expect([tiles.size, tiles.get(511, 511)]).toEqual([512 * 512, 0x0101_0101]);
  });

  test("every flip is kept, and the hexagonal bit is dropped", async () => {
    const gids = [H, V, D, H + V + D].map((flags) => flags + 5);
    expect(await cellsOfMap(tmx(csvLayer([[...gids, 0x1000_0005]])))).toEqual(listCells([...gids, 5], 5));
  });
});

test("an infinite map has chunks of any size anywhere, and is bounded by its tiles", async () => {
  const chunks = [
    { x: -3, y: -2, width: 3, height: 1, data: [1, 0, 2] },
    { x: 100, y: 4, width: 1, height: 2, data: [0, V + 3] },
  ];
  const spelled = chunks.map(
    ({ x, y, width, height, data }) => `<chunk x="${x}" y="${y}" width="${width}" height="${height}">${data}</chunk>`,
  );
  const layers = [spelled.join(""), "\n"].map(
    (data) => `<layer width="4" height="2"><data encoding="csv">${data}</data></layer>`,
  );
  const level = await readTiled(tmx(layers.join(""), { infinite: 1 }));
  expect(level.layers.map(({ tiles }) => cellsOf(tiles))).toEqual([
    [
      [-3, -2, 1],
      [-1, -2, 2],
      [100, 5, V + 3],
    ],
    [],
  ]);
  expect(level.bounds).toEqual(box(-48, -32, 1616, 96));
  const json = tmj({
    infinite: true,
    layers: [chunks, []].map((list) => ({ type: "tilelayer", startx: -16, chunks: list })),
  });
  expect(snapshot(await readTiled(json))).toEqual(snapshot(level));
});

describe("a map with companions", () => {
  test("groups pass down their name, offset, opacity, visibility and properties", async () => {
    const { layers, bounds, orientation } = await readFiles(CASTLE_TMX);
    expect(layers).toMatchObject([{ name: "Höhle/Floor", visible: false, opacity: 0.25, properties: { damp: true } }]);
    expect(layers[0].tiles.cellBox(0, 0)).toEqual(box(8.5, -4, 24.5, 12));
    expect([orientation, bounds]).toEqual(["orthogonal", box(0, 0, 64, 32)]);
  });

  test("properties have their types", async () => {
    expect((await readFiles(CASTLE_TMX)).properties).toEqual({
      título: "Château 城",
      story: "first line\nsecond line",
      lives: 3,
      gravity: 9.5,
      dark: false,
      sky: "#ff102030",
      boss: 2,
      music: "sound/theme.ogg",
      wind: { speed: 4, gusts: [0.5] },
      keys: ["red", 7],
    });
  });

  test("a tile has its frame, and paths relative to the map", async () => {
    const { tile } = await readFiles(CASTLE_TMX);
    const frame = { x: 19, y: 1, width: 16, height: 16 };
    expect(tile(2)).toEqual({ type: "slope", image: "art/stone.png", frame, properties: { step: "sets/step.ogg" } });
    expect(tile(3).frame).toEqual({ ...frame, x: 1, y: 19 });
    expect([0, 5, 1.5].map(tile)).toEqual([undefined, undefined, undefined]);
  });

  test("an instance overrides its template, whose tile is renumbered", async () => {
    expect((await readFiles(CASTLE_TMX)).objects[0]).toMatchObject({
      id: 1,
      name: "Chest",
      type: "loot",
      layer: "Höhle/Things",
      position: vec(24, 12),
      size: vec(16, 16),
      rotation: 0,
      tile: 4,
      shapes: [box(24, 12, 40, 28)],
      properties: { gold: 50, locked: true },
    });
  });

  test("a template's tileset that the map lacks is numbered after the map's", async () => {
    const map = tmx(`${sheet()}<objectgroup><object template="kinds/chest.tx"/></objectgroup>`);
    const { objects, tile } = await readFiles({ map, ...CASTLE_TMX });
    expect([objects[0].tile, tile(12).image]).toEqual([12, "art/stone.png"]);
  });

  test("an instance's own shape replaces its template's, and a template may be a tile's collision shape", async () => {
    const instance = '<object template="ball.tx"/>';
    const { objects, layers } = await readFiles({
      map: tmx(`${sheet([instance])}${csvLayer([[1]])}
        <objectgroup>${instance}<object template="ball.tx"><point/></object></objectgroup>`),
      "ball.tx": '<template><object width="8" height="8"><ellipse/></object></template>',
    });
    expect(objects.map(({ shapes }) => shapes)).toEqual([[{ center: vec(4, 4), radius: 4 }], []]);
    expect(layers[0].tiles.kindOf(1).shape).toEqual([{ center: vec(0.25, 0.25), radius: 0.25 }]);
  });

  test("instances share the ids of a tileset that is inside their template", async () => {
    const { objects } = await readFiles({
      map: tmx(`<objectgroup>${'<object template="coin.tx"/>'.repeat(2)}</objectgroup>`),
      "coin.tx": `<template>${sheet()}<object gid="3"/></template>`,
    });
    expect(objects.map(({ tile }) => tile)).toEqual([3, 3]);
  });

  test("JSON reads the same, also with a tileset in XML", async () => {
    const expected = snapshot(await readFiles(CASTLE_TMX));
    expect(snapshot(await readFiles(CASTLE_TMJ))).toEqual(expected);
    expect(snapshot(await readFiles({ ...CASTLE_TMJ, "sets/stone.tsj": CASTLE_TMX["sets/stone.tsx"] }))).toEqual(
      expected,
    );
  });

  test("each companion is fetched once", async () => {
    const asked = [];
    await readFiles(CASTLE_TMX, { resolve: async (path) => asked.push(path) && CASTLE_TMX[path] });
    expect(asked).toEqual(["sets/stone.tsx", "kinds/chest.tx"]);
  });
});

test("a collection of images has gaps, and may use part of an image", async () => {
  const { tile } = await readTiled(
    tmx(`${sheet()}<tileset firstgid="9" tilewidth="50" tileheight="50" tilecount="2" columns="0">
      <tile id="0"><image source="a.png" width="50" height="20"/></tile>
      <tile id="40" x="2" y="3" width="4" height="5"><image source="b.png" width="50" height="50"/></tile></tileset>`),
  );
  expect([8, 9, 10, 49].map((id) => tile(id) && [tile(id).image, ...Object.values(tile(id).frame)])).toEqual([
    ["sheet.png", 48, 16, 16, 16],
    ["a.png", 0, 0, 50, 20],
    undefined,
    ["b.png", 2, 3, 4, 5],
  ]);
});

test("JSON from before Tiled 1.2 keeps its properties and tiles", async () => {
  const tileset = {
    firstgid: 1,
    tilewidth: 16,
    tileheight: 16,
    tiles: { 2: { type: "wall" } },
    tileproperties: { 2: { hp: 4 } },
  };
  const level = await readTiled(tmj({ type: undefined, properties: { lives: 3 }, tilesets: [tileset] }));
  expect([level.properties, level.tile(3)]).toEqual([{ lives: 3 }, { type: "wall", properties: { hp: 4 } }]);
});

test("a file property in JSON from before Tiled 1.2 is made relative to the map", async () => {
  const tileset = {
    tilewidth: 16,
    tileheight: 16,
    tileproperties: { 0: { sound: "thud.ogg", label: "thud.ogg" } },
    tilepropertytypes: { 0: { sound: "file", label: "string" } },
  };
  const level = await readTiled(tmj({ tilesets: [{ firstgid: 1, source: "sets/a.json" }] }), {
    resolve: () => tileset,
  });
  expect(level.tile(1).properties).toEqual({ sound: "sets/thud.ogg", label: "thud.ogg" });
});

test("properties that Tiled 1.0 kept on a tile's collision layer lie under the tile's own", async () => {
  const { tile } = await readTiled(
    tmx(`<tileset firstgid="1" tilewidth="16" tileheight="16"><tile id="0">
      <properties><property name="feel" value="icy"/></properties>
      <objectgroup><properties><property name="feel" value="dry"/><property name="hurts" value="yes"/></properties></objectgroup>
    </tile></tileset>`),
  );
  expect(tile(1).properties).toEqual({ feel: "icy", hurts: "yes" });
});
