// Files of up to 1 MB that ask for as much as they can. Each function makes a map, or a map and its companions.

import { deflateSync, gzipSync } from "node:zlib";
import { field, layer, level, project, tile } from "./ldtk-files.js";
import { bytesOfGids, csvLayer, packedMap, tmj, tmx, zstdFrame, zstdRuns } from "./tiled-files.js";
import { BAR, chunk, group, model, shape, transform, vox, words } from "./vox-files.js";

const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const joined = (count, make) => many(count, make).join("");
const fill = (text, bytes = 990_000) => text.repeat(Math.floor(bytes / text.length));
const noise = (i) => (Math.imul(i ^ (i >> 3), 0x9e3779b1) >>> 8) * 7919;

function packedLayer(width, height, gidAt) {
  const gids = new Uint32Array(width * height).map((_, i) => gidAt(i));
  const data = deflateSync(gids).toString("base64");
  return `<layer width="${width}" height="${height}"><data encoding="base64" compression="zlib">${data}</data></layer>`;
}
const chunked = (chunks, fields = {}) => tmj({ infinite: true, layers: [{ type: "tilelayer", chunks, ...fields }] });
const ZLIB = { encoding: "base64", compression: "zlib" };
const packedChunk = (x, y, width, height, gidAt) => {
  const data = deflateSync(bytesOfGids(many(width * height, gidAt))).toString("base64");
  return { x, y, width, height, data };
};

const objects = (text) => `<objectgroup>${text}</objectgroup>`;
const tileset = (tiles) => `<tileset firstgid="1" tilewidth="16" tileheight="16">${tiles}</tileset>`;
const shapedTiles = (count, shapes) => tileset(joined(count, (id) => `<tile id="${id}">${objects(shapes)}</tile>`));
const properties = (count, rest = 'value=""') =>
  `<properties>${joined(count, (i) => `<property name="p${i}" ${rest}/>`)}</properties>`;
const outline = (kind, count, pointAt) => `<object><${kind} points="${many(count, pointAt).join(" ")}"/></object>`;
const instances = (template, path = "t") => ({
  map: tmx(objects(fill(`<object template="${path}"/>`, 480_000))),
  [path]: `<template>${template}</template>`,
});
const ELLIPSE = '<object width="15" height="9"><ellipse/></object>';
const BOX = '<object width="4" height="4"/>';
const EMPTY_LAYER = '<layer width="0" height="0"><data/></layer>';

const tallTiles = (count, shapes) => shapedTiles(count, shapes).replace('tileheight="16"', 'tileheight="48"');
const everyFlip = (count) => packedLayer(16 * count, 1, (i) => (i << 28) | (1 + (i >> 4)));
const world = (count, map, pathOf = () => "m") => ({
  "map.world": { maps: many(count, (i) => ({ fileName: pathOf(i), x: 0, y: 0 })) },
  m: map,
});

const VAST = { worldX: 0, worldY: 0, pxWid: 1e9, pxHei: 1e9 };
const ldtk = (layers, fields = {}) => ({ "map.ldtk": project({ levels: [level("A", layers, VAST)], ...fields }) });
const ldtkEntities = (count, entity, definition) =>
  ldtk(
    [
      layer("Entities", {
        entityInstances: many(count, () => ({ __identifier: "", px: [0, 0], defUid: 1, ...entity })),
      }),
    ],
    {
      defs: { entities: [{ uid: 1, width: 1, height: 1, pivotX: 0, pivotY: 0, ...definition }] },
    },
  );
const ldtkTiles = (count, at) => ldtk([layer("Tiles", { gridTiles: many(count, (i) => ({ px: at(i), t: 0 })) })]);

/** Each step doubles the scene, and moves the copy. */
const doubled = (content, steps) => ({
  "map.vox": vox([
    content,
    ...steps.flatMap((step, i) => [
      group(2 * i, [2 * i + 1, 2 * i + 2]),
      transform(2 * i + 1, 2 * i + 2, { frames: [{ _t: step.join(" ") }] }),
    ]),
    shape(2 * steps.length, 0),
  ]),
});
const apart = (count, side) => many(count, (i) => [side << i, 0, 0]);
const cube = (count, colorAt) =>
  model(
    [16, 16, 16],
    many(count, (i) => [i & 15, (i >> 4) & 15, (i >> 8) & 15, colorAt(i)]),
  );

/** Steps between chunks that the table of chunks hashes alike, found by trying them. */
function collidingSteps(count) {
  const steps = [];
  for (let x = 1; steps.length < count; x++) {
    for (let y = 0; y < 4096; y++) {
      if ((Math.imul(x, 0xd1b54a33) + Math.imul(y, 0xabc98389)) >>> 12 === 0) steps.push([x, y]);
    }
  }
  return steps.slice(0, count);
}

export const COSTLY_FILES = {
  "a huge zstd layer": () => packedMap("zstd", zstdRuns(4096, 131_072, 17), 8192, 16_384),
  "a large zstd layer in a large window": () => packedMap("zstd", zstdRuns(1000, 131_072, 30), 8192, 4000),
  "zstd blocks of one short match": () =>
    packedMap("zstd", zstdFrame([[0, 1, 2, 3, 4], ...many(70_000, () => [2, 0, 1, 0x54, 0, 0, 1, 1])]), 70_001, 1),
  "zstd blocks of many short matches": () =>
    packedMap(
      "zstd",
      zstdFrame([[0, 1, 2, 3, 4], ...many(1000, () => [2, 0, 255, 0, 0x2b, 0x54, 0, 0, 0, 1])]),
      32_641,
      1000,
    ),
  "empty layers": () => tmx(fill(packedLayer(2048, 2048, () => 0))),
  "uniform layers": () => tmx(fill(packedLayer(2048, 2048, () => 1))),
  "noisy layers": () => tmx(fill(packedLayer(2048, 2048, (i) => 1 + (i % 251)))),
  "chequered layers": () => tmx(fill(packedLayer(2048, 2048, (i) => i & 1))),
  "layers without two tiles alike in a chunk": () => tmx(fill(packedLayer(32, 65_536, (i) => 1 + (i % 1024)))),
  "flipped layers": () => tmx(fill(packedLayer(2048, 2048, (i) => ((i & 7) << 29) | 1))),
  "deflate blocks that hold nothing": () =>
    packedMap("zlib", Buffer.from(`789c${"0208208000".repeat(140_000)}`, "hex"), 0, 0),
  "gzip members that hold nothing": () => packedMap("gzip", Buffer.concat(Array(36_000).fill(gzipSync(""))), 0, 0),
  "layers of one row": () => tmx(fill(packedLayer(2 ** 22, 1, (i) => 1 + (i & 31)))),
  "layers of one column": () => tmx(fill(packedLayer(1, 2 ** 22, (i) => Number(i % 32 === 0)))),
  "layers that grow": () => tmx(joined(12, (i) => packedLayer(4096, 1024 + 256 * i, () => 0))),
  "layers without cells": () => tmx(fill(EMPTY_LAYER)),
  "scattered chunks": () =>
    chunked(
      many(10_000, (i) => packedChunk(64 * i - 1, -1, 2, 2, () => 1)),
      ZLIB,
    ),
  "chunks on top of each other": () =>
    chunked(
      [
        packedChunk(0, 0, 32, 32, (i) => i + 1),
        ...many(19_000, () => ({ x: 0, y: 0, width: 1, height: 1, data: "eJxjZGBgAAAACAAC" })).slice(0, 15_000),
      ],
      ZLIB,
    ),
  "chunks that hash alike": () =>
    chunked(
      collidingSteps(150).flatMap(([x, y], i, all) =>
        all.slice(0, i).map(([u, v]) => ({ x: 32 * (x + u), y: 32 * (y + v), width: 1, height: 1, data: [1] })),
      ),
    ),

  "XML elements": () => tmx(fill("<a/>")),
  "XML attributes": () => tmx(`<group ${joined(100_000, (i) => `a${i.toString(36)}="" `)}/>`),
  "XML references": () => tmx(`<a>😀${fill("&lt;")}</a>`),
  "deep XML": () => tmx(fill(`${"<group>".repeat(250)}${"<group/>".repeat(5000)}${"</group>".repeat(250)}`)),
  "JSON objects": () => tmj({ layers: [{ type: "objectgroup", objects: many(330_000, () => ({})) }] }),
  "JSON arrays": () => tmj({ properties: { p: many(140_000, () => [[[]]]) } }),
  "deep JSON": () => JSON.stringify(tmj({ a: 0 })).replace('"a":0', `"a":${"[".repeat(490_000)}${"]".repeat(490_000)}`),

  objects: () => tmx(objects(fill("<object/>"))),
  ellipses: () => tmx(objects(fill(ELLIPSE))),
  "a long polyline": () => tmx(objects(outline("polyline", 245_000, (i) => [i % 10, i % 7]))),
  "a comb": () => tmx(objects(outline("polygon", 110_000, (i) => [i, 1 + 8 * (i & 1)]))),
  "a zigzag": () => tmx(objects(outline("polygon", 100_000, (i) => [9 * (i & 1), i]))),
  tangles: () => tmx(objects(fill(outline("polygon", 40, (i) => [noise(i) % 97, noise(i + 50) % 89])))),
  "a group's properties": () => tmx(`<group>${properties(12_000)}${fill("<imagelayer/>", 480_000)}</group>`),
  "a group's name": () => tmx(`<group name="${fill("n", 480_000)}">${fill(EMPTY_LAYER, 480_000)}</group>`),
  "a tile's properties": () =>
    tmx(tileset(`<tile id="0">${properties(120)}</tile>`) + objects(fill('<object gid="1"/>', 980_000))),
  "a tile's 200 properties": () =>
    tmx(tileset(`<tile id="0">${properties(200)}</tile>`) + objects(fill('<object gid="1"/>', 980_000))),
  "a tile's class properties": () =>
    tmx(
      tileset(`<tile id="0">${properties(9000, 'type="class"')}</tile>`) + objects(fill('<object gid="1"/>', 480_000)),
    ),
  "a tile's shapes, by objects": () =>
    tmx(shapedTiles(1, BOX.repeat(5000)) + objects(fill('<object gid="1"/>', 480_000))),
  "a tile's ellipses, by objects": () =>
    tmx(shapedTiles(1, ELLIPSE.repeat(5000)) + objects(fill('<object gid="1"/>', 680_000))),
  "tiles' ellipses": () => tmx(shapedTiles(1, fill(ELLIPSE))),
  "a tile's polyline": () =>
    tmx(
      shapedTiles(
        1,
        outline("polyline", 245_000, (i) => [i % 10, i % 7]),
      ),
    ),
  "tiles' boxes, by layers": () => tmx(shapedTiles(500, BOX) + EMPTY_LAYER.repeat(150)),
  "tiles' ellipses, by layers": () => tmx(shapedTiles(100, ELLIPSE) + EMPTY_LAYER.repeat(180)),
  "tiles' shapes, by flips": () =>
    tmx(shapedTiles(1, BOX.repeat(2000)) + packedLayer(8, 1, (i) => (i << 29) | 1).repeat(50)),
  "tiles' ellipses, by hexagonal flips": () =>
    tmx(shapedTiles(1000, ELLIPSE.repeat(2)) + everyFlip(1000), { orientation: "hexagonal", hexsidelength: 8 }),
  "tall tiles' ellipses": () => tmx(tallTiles(1, fill(ELLIPSE)) + everyFlip(1)),
  "tall tiles' boxes, by flips": () => tmx(tallTiles(8000, BOX) + everyFlip(8000)),
  "tall tiles, by layers": () =>
    tmx(
      tallTiles(500, BOX) +
        fill(
          packedLayer(500, 1, (i) => i + 1),
          900_000,
        ),
    ),
  "layers of tall tiles": () =>
    tmx(
      tallTiles(1024, BOX) +
        fill(
          packedLayer(1024, 1024, (i) => 1 + (i % 1021)),
          900_000,
        ),
    ),
  "scattered tall tiles": () => tmx(tallTiles(1, BOX) + fill(packedLayer(1, 2 ** 20, (i) => Number(i % 64 === 0)))),
  "layers of distinct tiles beside a shape": () => tmx(tallTiles(1, BOX) + fill(packedLayer(256, 256, (i) => i + 1))),
  "hexagonal layers": () => tmx(shapedTiles(1, BOX) + fill(EMPTY_LAYER), { orientation: "hexagonal" }),
  "tinted image layers": () => tmx(`<group tintcolor="#80808080">${fill('<imagelayer tintcolor="888"/>')}</group>`),
  "text objects": () => tmx(objects(fill("<object><text/></object>"))),
  "a long animation, by objects": () =>
    tmx(
      tileset(`<tile id="0"><animation>${fill('<frame tileid="0" duration="1"/>', 480_000)}</animation></tile>`) +
        objects(fill('<object gid="1"/>', 480_000)),
    ),

  "a world of empty maps": () => world(33_000, tmx("", { orientation: "hexagonal" })),
  "a world of one map's properties": () => world(15_000, tmx(properties(15_000))),
  "a world of one map's cells": () => world(15_000, tmx(csvLayer(many(400, () => many(500, (i) => i % 10))))),
  "a world of one map's tilesets": () =>
    world(15_000, tmx(joined(4000, (i) => shapedTiles(1, "<object/>").replace('"1"', `"${i + 1}"`)))),
  "a world of one map under many names": () => world(14_000, tmx(tallTiles(3000, BOX)), (i) => `${i}/m`),

  "a template's properties": () => instances(`<object>${properties(100)}</object>`),
  "a template's attributes": () => instances(`<object ${joined(40_000, (i) => `a${i}="" `)}/>`),
  "a template's long number": () => instances(`<object x="${fill("0", 480_000)}"/>`),
  "a template's outline": () => instances(outline("polygon", 60, (i) => [i, i * i])),
  "a template's paths": () =>
    instances(`<object>${properties(9000, 'type="file" value="f"')}</object>`, `${"d/".repeat(400)}t`),
  "a tileset that is listed many times": () => ({
    map: tmx(joined(12_000, (i) => `<tileset firstgid="${1 + 1000 * i}" source="t"/>`)),
    t: shapedTiles(1000, ELLIPSE),
  }),
  "a tileset under many names": () => ({
    map: tmx(joined(9000, (i) => `<tileset firstgid="1" source="${i}/t"/>`)),
    t: shapedTiles(3000, BOX),
  }),
  "a small tileset under many names": () => ({
    map: tmj({ tilesets: many(30_000, (i) => ({ firstgid: 1, source: `${i}/t` })) }),
    t: tileset(""),
  }),

  "an LDtk level under many names": () => ({
    "map.ldtk": project({ levels: many(5000, (i) => ({ worldX: 0, worldY: 0, externalRelPath: `${i}/t` })) }),
    t: level("A", [layer("IntGrid", { __cWid: 500, __cHei: 500, intGridCsv: many(250_000, (i) => i % 10) })]),
  }),
  "stacked LDtk tiles": () => ldtkTiles(50_000, () => [0, 0]),
  "shifted LDtk tiles": () => ldtkTiles(36_000, (i) => [512 * i - 1, -1]),
  "LDtk tags, by entities": () => ldtkEntities(12_000, {}, { tags: many(150_000, () => "") }),
  "LDtk points": () =>
    ldtkEntities(1, {
      fieldInstances: [
        field(
          "",
          "Array<Point>",
          many(62_000, () => ({ cx: 0, cy: 0 })),
        ),
      ],
    }),
  "old IntGrid values": () => ldtk([], { defs: { layers: [{ uid: 1, intGridValues: many(140_000, () => ({})) }] } }),
  "old IntGrid cells": () => ldtk(many(5000, () => layer("IntGrid", { __cWid: 1000, __cHei: 1000, intGrid: [] }))),
  "IntGrid values, by layers": () =>
    ldtk(
      many(3000, () => layer("IntGrid", { __cWid: 0, intGridCsv: [] })),
      {
        defs: { layers: [{ uid: 1, intGridValues: many(25_000, (i) => ({ value: 1 + 4099 * i })) }] },
      },
    ),

  "scattered voxels": () =>
    doubled(
      model(
        [256, 256, 256],
        many(4096, (i) => [16 * (i & 15), i & 0xf0, 16 * (i >> 8), 1]),
      ),
      apart(12, 256),
    ),
  keyframes: () => ({
    "map.vox": vox([BAR, chunk("nTRN", words(0, 0, 1, -1, -1, 260_000), Buffer.alloc(1_040_000)), shape(1, 0)]),
  }),
  "solid instances": () =>
    doubled(
      cube(4096, () => 1),
      apart(12, 16),
    ),
  "noisy instances": () =>
    doubled(
      cube(4096, (i) => 1 + (i % 255)),
      apart(12, 16),
    ),
  "sparse instances of many colours": () =>
    doubled(
      cube(17, (i) => 1 + i),
      apart(18, 16),
    ),
  "instances on top of each other": () =>
    doubled(
      cube(8192, (i) => 1 + (((i >> 12) * 100 + i) % 255)),
      many(11, () => [0, 0, 0]),
    ),
  "a palette that grows and shrinks": () =>
    doubled(
      model(
        [4, 1, 1],
        many(8000, (i) => [i & 3, 0, 0, i & 4 ? 1 : 2 + (i & 3)]),
      ),
      many(11, () => [0, 0, 0]),
    ),
  "instances that hash alike": () =>
    doubled(
      cube(64, () => 1),
      collidingSteps(17).map(([x, y]) => [16 * x, 0, 16 * y]),
    ),
  "empty instances": () => doubled(model([1, 1, 1], []), apart(19, 1)),
};

/** Runs of 200 kinds of tile, a few of them flipped. */
const terrain = (i) => {
  const roll = noise(((i & 4095) >> 3) + 512 * ((i >> 12) % 61));
  return roll % 3 === 0 ? 0 : 1 + (roll % 200) + (roll % 20 === 1 ? 0x8000_0000 : 0);
};

/** Large files of the kinds that games have, which must open. */
export const LARGE_FILES = {
  "4096² tiles of terrain": () => tmx(packedLayer(4096, 4096, terrain), { width: 4096, height: 4096 }),
  "4096² tiles of a pattern": () =>
    tmx(
      packedLayer(4096, 4096, (i) => 1 + (i % 60)),
      { width: 4096, height: 4096 },
    ),
  "4096² tiles in three layers": () =>
    tmx(
      packedLayer(4096, 4096, (i) => 1 + ((i >> 5) % 7)) +
        packedLayer(4096, 4096, (i) => Number(i % 9973 === 0)).repeat(2),
      { width: 4096, height: 4096 },
    ),
  "an infinite map of 20,000 chunks": () =>
    tmx(
      `<layer><data encoding="base64" compression="zlib">${joined(20_000, (i) => {
        const { x, y, data } = packedChunk(
          16 * (i % 200),
          16 * Math.floor(i / 200),
          16,
          16,
          (at) => 1 + ((i + (at >> 6)) % 9),
        );
        return `\n   <chunk x="${x}" y="${y}" width="16" height="16">\n    ${data}\n   </chunk>`;
      })}</data></layer>`,
      { infinite: 1 },
    ),
  "1,000 shaped tiles in 20 layers": () => tmx(shapedTiles(1000, BOX) + packedLayer(256, 256, terrain).repeat(20)),
  "a world of 400 maps that share 1,000 shaped tiles": () => ({
    "map.world": { maps: many(400, (i) => ({ fileName: `${i}.tmx`, x: 1024 * i, y: 0 })) },
    t: `<tileset tilewidth="16" tileheight="16">${joined(1000, (id) => `<tile id="${id}">${objects(BOX)}</tile>`)}</tileset>`,
    ...Object.fromEntries(
      many(400, (i) => [
        `${i}.tmx`,
        tmx(`<tileset firstgid="1" source="t"/>${packedLayer(64, 64, (at) => terrain(at + 4096 * i)).repeat(4)}`),
      ]),
    ),
  }),
  "15,000 instances of a template": () => ({
    map: tmx(objects(joined(15_000, (i) => `\n  <object id="${i}" template="t" x="${i}" y="${i}"/>`))),
    t: `<template><object name="Crate" width="16" height="16">${properties(20)}</object></template>`,
  }),
  "100,000 LDtk tiles": () =>
    ldtk([layer("Tiles", { gridTiles: many(100_000, (i) => tile(8 * (i % 300), 8 * Math.floor(i / 600), i % 6)) })]),
  "four million voxels in instances": () =>
    doubled(
      cube(4096, (i) => 1 + (i >> 9)),
      apart(10, 16),
    ),
};
