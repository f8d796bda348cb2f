import { inspect } from "node:util";
import { deflateSync, gzipSync } from "node:zlib";
import { FormatError } from "partitia";
import { readLdtk, readTiled, readVox } from "partitia/formats";
import { describe, expect, test } from "vitest";
import { CAVE, layer, level, project, tile } from "./ldtk-files.js";
import { readFiles, textOf } from "./levels.js";
import { CASTLE_TMJ, CASTLE_TMX, csvLayer, PACKED_PATTERN, packedMap, tmj, tmx, zstdRuns } from "./tiled-files.js";
import { BAR, group, model, SCENE, shape, transform, vox } from "./vox-files.js";

/** Each case is a name, a file, and the message that `read` must refuse it with. */
function refuses(read, cases) {
  test.each(cases)("%s", async (_, file, message) => {
    const error = await (async () => read(file))().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(FormatError);
    expect(error.message).toMatch(message);
  });
}

const flipBit = (bytes, at) => bytes.map((byte, i) => (i === at ? byte ^ 1 : byte));

describe("Tiled", () => {
  const zeros = Buffer.alloc(1 << 22);
  const { zlib, gzip, zstd } = PACKED_PATTERN;
  const ownChild = { type: "group", layers: [] };
  ownChild.layers.push(ownChild);
  const tangle = Array.from({ length: 3000 }, (_, i) => [(i * 7919) % 3001, (i * i) % 2999]);

  refuses(readTiled, [
    ["an empty file", " \n", "Tiled map: the file is empty."],
    ["truncated XML", CASTLE_TMX["castle.tmx"].slice(0, 300), /^Tiled map: the XML is cut short.*line \d+, column \d+/],
    ["truncated JSON", textOf(CASTLE_TMJ["castle.tmj"]).slice(0, 300), "Tiled map: the JSON is cut short after 300"],
    ["a path", "maps/castle.tmx", 'XML or JSON, but is "maps/castle.tmx"'],
    ["a tileset", CASTLE_TMX["sets/stone.tsx"], "expected a Tiled map, but this is a Tiled tileset"],
    ["a web page", "<html><body>404</body></html>", 'this is a file of type "html"'],
    ["an LDtk project", CAVE["cave.ldtk"], "this is an LDtk project"],
    ["a voxel model", SCENE, "use readVox"],
    [
      "no resolve",
      CASTLE_TMX["castle.tmx"],
      'Tiled map, tileset 0: it needs the file "sets/stone.tsx"; give options.resolve',
    ],
    ["a huge map", tmx("", { width: 1e6, height: 1e6 }), "Tiled map: the file comes to 1000000000000 cells"],
    [
      "a huge layer",
      packedMap("zlib", zlib, 1e5, 1e5),
      'layer "Ground": the file comes to 10000000000 cells, but the limit is 134217728',
    ],
    [
      "a large layer with little data",
      packedMap("zlib", zlib, 1e3, 1e3),
      "inflates to 5760 bytes, but its cells take 4000000",
    ],
    ["a large layer with little zstd", packedMap("zstd", zstd, 1e3, 1e3), "inflates to 5760 bytes"],
    [
      "a far chunk",
      tmj({ layers: [{ type: "tilelayer", chunks: [{ x: 2 ** 31, y: 0 }] }] }),
      'layer 0, chunk 0: "x" must be',
    ],
    [
      "too few cells",
      tmx(csvLayer([[1, 2], [3]])),
      'layer "Ground": the data holds 3 cells, but its width and height make 4',
    ],
    [
      "a cell that is no number",
      tmx(csvLayer([[1, "2x"]])),
      'cell 1 must be an integer from 0 to 4294967295, but is "2x"',
    ],
    [
      "a zlib bomb",
      packedMap("zlib", deflateSync(zeros)),
      'layer "Ground": the zlib data inflates past the 5760 bytes',
    ],
    ["a gzip bomb", packedMap("gzip", gzipSync(zeros)), "the gzip data inflates past the 5760 bytes"],
    ["a zstd bomb", packedMap("zstd", zstdRuns(200, 131_072)), "the zstd data inflates past the 5760 bytes"],
    [
      "a huge layer in little zstd",
      packedMap("zstd", zstdRuns(2048, 131_072, 30), 8192, 8192),
      /layer "Ground": .* more memory than .* 256 MiB; raise options.maxCells/,
    ],
    ["zstd one byte too long", packedMap("zstd", zstdRuns(1, 1025), 16, 16), "inflates past the 1024 bytes"],
    ["a wrong zlib checksum", packedMap("zlib", flipBit(zlib, zlib.length - 1)), "its checksum is wrong"],
    ["a wrong gzip checksum", packedMap("gzip", flipBit(gzip, gzip.length - 8)), "its checksum is wrong"],
    ...["zlib", "gzip", "zstd"].map((method) => [
      `truncated ${method}`,
      packedMap(method, PACKED_PATTERN[method].subarray(0, 90)),
      /layer "Ground": .*(damaged|cut short)/,
    ]),
    ["an unknown compression", packedMap("lzma", zlib), 'the compression "lzma" is unknown'],
    ["deep groups", tmx("<group>".repeat(300) + "</group>".repeat(300)), "nesting is deeper than the limit of 256"],
    ["XML that overflows the parser", tmx("<group>".repeat(50_000)), "nesting is deeper than the limit of 256"],
    ["a group inside itself", tmj({ layers: [ownChild] }), "nesting is deeper than the limit of 256"],
    [
      "a tangle of an outline",
      tmx(`<objectgroup><object id="4"><polygon points="${tangle.join(" ")}"/></object></objectgroup>`),
      /object 4: .* more (work|memory) than .*; raise options.maxCells/,
    ],
    [
      "an object's unknown tile",
      tmx('<objectgroup><object id="4" gid="9"/></objectgroup>'),
      'object 4: "gid" must be a tile of one of the tilesets',
    ],
    [
      "a decimal comma",
      tmx('<properties><property name="g" type="float" value="9,5"/></properties>'),
      'property "g": "value" must be a number, but is "9,5"',
    ],
  ]);
});

describe("companions", () => {
  const castleWith = (name, file) => ({ ...CASTLE_TMX, [name]: file });
  const caveWith = (file) => ({ ...CAVE, "cave/Höhle.ldtkl": file });
  refuses(readFiles, [
    [
      "a missing template",
      castleWith("kinds/chest.tx", undefined),
      'layer "Things", object 1: it needs the file "kinds/chest.tx"',
    ],
    ["a missing level", caveWith(null), 'LDtk project, level "Höhle": it needs the file "cave/Höhle.ldtkl"'],
    ["a response not yet read", castleWith("sets/stone.tsx", new Response("")), "resolve gave a Response object"],
    ["a truncated tileset", castleWith("sets/stone.tsx", "<tileset"), /^sets\/stone.tsx: the XML is cut short/],
    [
      "a map for a tileset",
      castleWith("sets/stone.tsx", tmx("")),
      "sets/stone.tsx: expected a Tiled tileset, but this is a Tiled map",
    ],
    [
      "a cycle of tilesets",
      castleWith("sets/stone.tsx", '<tileset source="../sets/stone.tsx"/>'),
      'sets/stone.tsx: "tilewidth" is missing',
    ],
    [
      "a cycle of templates",
      castleWith("kinds/chest.tx", '<template><object template="chest.tx"/></template>'),
      "a template cannot have a template of its own",
    ],
    ["a cycle of levels", caveWith(CAVE["cave.ldtk"].levels[0]), 'cave/Höhle.ldtkl: "layerInstances" is missing'],
  ]);

  test("what resolve throws is the cause", async () => {
    const cause = new Error("offline");
    const reading = readFiles(CASTLE_TMX, { resolve: () => Promise.reject(cause) });
    await expect(reading).rejects.toMatchObject({
      name: "FormatError",
      cause,
      message: expect.stringContaining("offline"),
    });
  });

  test("too many files are refused", async () => {
    const levels = Array.from({ length: 20_000 }, (_, i) => ({ externalRelPath: `${i}` }));
    await expect(readLdtk(project({ levels }), { resolve: () => level("A") })).rejects.toThrow("more work");
  });

  test.each([
    "https://elsewhere.example/a.tsx",
    "HTTP:elsewhere.example/a.tsx",
    "//elsewhere.example/a.tsx",
    "\\\\elsewhere.example\\a.tsx",
    "/\t/elsewhere.example/a.tsx",
    "a/../https://elsewhere.example/a.tsx",
    "file://elsewhere.example/a.tsx",
  ])("%j is never given to resolve", async (path) => {
    const asked = [];
    const options = { resolve: (wanted) => void asked.push(wanted) };
    for (const reading of [
      () => readTiled(tmj({ tilesets: [{ firstgid: 1, source: path }] }), options),
      () => readTiled(tmj({ layers: [{ type: "objectgroup", objects: [{ template: path }] }] }), options),
      () => readLdtk(project({ levels: [level("A", null, { externalRelPath: path })] }), options),
    ]) {
      await expect(reading()).rejects.toThrow("only paths are followed");
    }
    expect(asked).toEqual([]);
  });

  test.each([
    "SECRET words",
    '{ "a": SECRET }',
    '{ "type": "SECRET" }',
    "<SECRET/>",
    "<a>&SECRET;</a>",
    "<a><SECRET></a>",
    '<tileset tilewidth="SECRET"/>',
    '<tileset tilewidth="1" tileheight="1"><tile id="SECRET"/></tileset>',
    '<template><object name="SECRET" rotation="SECRET"/></template>',
    '<template><object><properties><property name="SECRET" type="int" value="SECRET"/></properties></object></template>',
    '{ "identifier": "SECRET", "layerInstances": [{ "__identifier": "SECRET", "__type": "SECRET" }] }',
  ])("no error repeats the companion %s", async (file) => {
    for (const files of [castleWith("sets/stone.tsx", file), castleWith("kinds/chest.tx", file), caveWith(file)]) {
      const error = await readFiles(files).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(FormatError);
      expect(inspect(error)).not.toContain("SECRET");
    }
  });
});

describe("a small file that multiplies", () => {
  const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));
  const properties = many(1000, (i) => ({ name: `p${i}`, value: 0 }));
  const objects = (object) => [{ type: "objectgroup", objects: many(4000, () => object) }];
  const tileset = (tiles) => [{ firstgid: 1, tilewidth: 16, tileheight: 16, tiles }];
  const intGridValues = many(2000, (i) => ({ value: i + 1 }));
  const emptyGrids = many(2000, () => layer("IntGrid", { __cWid: 0, intGridCsv: [] }));
  const twice = many(2, () => level("A", null, { externalRelPath: "a.ldtkl" }));
  refuses(readFiles, [
    [
      "a group's properties",
      { map: tmj({ layers: [{ type: "group", properties, layers: many(4000, () => ({ type: "group" })) }] }) },
      "more memory",
    ],
    [
      "a tile's properties",
      { map: tmj({ tilesets: tileset([{ id: 0, properties }]), layers: objects({ gid: 1 }) }) },
      "more memory",
    ],
    [
      "a template",
      {
        map: tmj({ layers: objects({ template: "t" }) }),
        t: { type: "template", object: { properties: [{ name: "story", value: "long".repeat(10_000) }] } },
      },
      /object \d+: .* more memory than the limit/,
    ],
    [
      "IntGrid values",
      { "a.ldtk": project({ defs: { layers: [{ uid: 1, intGridValues }] }, levels: [level("A", emptyGrids)] }) },
      "more memory",
    ],
    [
      "a level file",
      { "a.ldtk": project({ levels: twice }), "a.ldtkl": level("A") },
      'level "A": an earlier level has the same file, "a.ldtkl"',
    ],
  ]);

  test("is read with a larger maxCells", async () => {
    const files = {
      map: tmj({ layers: objects({ template: "t" }) }),
      t: { type: "template", object: { name: "long".repeat(4000) } },
    };
    await expect(readFiles(files)).rejects.toThrow("more memory");
    expect((await readFiles(files, { maxCells: 2 ** 28 })).objects).toHaveLength(4000);
  });
});

describe("LDtk", () => {
  const withLayer = (type, fields) => project({ levels: [level("A", [layer(type, fields)])] });
  refuses(readLdtk, [
    ["truncated JSON", textOf(CAVE["cave.ldtk"]).slice(0, 200), "LDtk project: the JSON is cut short"],
    ["a level file", CAVE["cave/Höhle.ldtkl"], "expected an LDtk project, but this is an LDtk level"],
    ["a TMX map", tmx(""), "use readTiled"],
    [
      "a level without a place",
      project({ levels: [level("A", [], { worldX: null })] }),
      'level "A": "worldX" is missing',
    ],
    [
      "a huge layer",
      withLayer("IntGrid", { __cWid: 1e6, __cHei: 1e6 }),
      'LDtk project, level "A", layer "IntGrid": the file comes to',
    ],
    [
      "a value that is none",
      withLayer("IntGrid", { intGridCsv: [1, "x"] }),
      'layer "IntGrid": cell 1 must be an integer',
    ],
    ["half a tile", withLayer("Tiles", { gridTiles: [tile(0, 0, 0.5)] }), 'tile 0: "t" must be an integer, but is 0.5'],
    ["a tileset by name", withLayer("Tiles", { __tilesetDefUid: "cave" }), '"__tilesetDefUid" must be a number'],
  ]);
});

describe("MagicaVoxel", () => {
  const doubling = Array.from({ length: 40 }, (_, id) => group(id, [id + 1, id + 1]));
  const chain = Array.from({ length: 300 }, (_, id) => transform(id, id + 1));
  const block = model(
    [48, 48, 1],
    Array.from({ length: 48 * 48 }, (_, i) => [i % 48, Math.floor(i / 48), 0, 1]),
  );
  const placed = (frame) => vox([BAR, transform(0, 1, { frames: [frame] }), shape(1, 0)]);
  refuses(readVox, [
    ["a truncated file", SCENE.subarray(0, 100), 'MagicaVoxel file, chunk "MAIN" at byte 8: the data is cut short'],
    ["a TMX map", Buffer.from(tmx("")), 'expected it to begin "VOX ", but it begins "<?xm"'],
    ["another version", vox([BAR], 300), "version 300 is unknown"],
    ["no model", vox([]), "it holds no model"],
    ["a huge size", vox([model([1e9, 1, 1], [])]), 'chunk "SIZE" at byte 20: the model is 1000000000 × 1 × 1'],
    ["a huge count", vox([model([1, 1, 1], [], 1e9)]), 'chunk "XYZI" at byte 44: the data is cut short'],
    ["a stray voxel", vox([model([1, 1, 1], [[0, 2, 0, 1]])]), "the voxel at 0, 2, 0 lies outside its model"],
    [
      "a cycle",
      vox([BAR, transform(0, 1), group(1, [0])]),
      /chunk "nGRP" at byte \d+: the nodes form a cycle: 0 → 1 → 0/,
    ],
    ["a missing node", vox([BAR, transform(0, 5)]), "it needs node 5, which is missing"],
    ["a missing model", vox([BAR, shape(0, 1)]), "it needs model 1, but the file holds 1"],
    ["a bad rotation", placed({ _r: "0" }), 'the rotation "0" is not a turn or a mirror'],
    ["a far instance", placed({ _t: "0 2000000000 0" }), "cells away"],
    ["deep nodes", vox([BAR, ...chain]), "nesting is deeper than the limit of 256"],
    ["instances that multiply", vox([block, ...doubling, shape(40, 0)]), "more work than the limit"],
    ["empty groups that multiply", vox([BAR, ...doubling, group(40, [])]), "more work than the limit"],
  ]);
});

test.each([
  ["Tiled", 8, (maxCells) => readFiles(CASTLE_TMX, { maxCells })],
  ["LDtk", 24, (maxCells) => readFiles(CAVE, { maxCells })],
  ["MagicaVoxel", 9, async (maxCells) => readVox(SCENE, { maxCells })],
])("maxCells counts every layer and instance of a %s file", async (_, cells, read) => {
  await read(cells);
  await expect(read(cells - 1)).rejects.toThrow(
    `${cells} cells, but the limit is ${cells - 1}; raise options.maxCells`,
  );
});

test("a wrong argument is not the file's fault", async () => {
  await expect(readTiled(undefined)).rejects.toThrow(TypeError);
  await expect(readLdtk("{}", { resolve: "levels/" })).rejects.toThrow(TypeError);
  await expect(readTiled(tmx(""), { maxCells: Number.NaN })).rejects.toThrow(RangeError);
  expect(() => readVox("model.vox")).toThrow(TypeError);
});

test.each([
  ["Promise", Promise.resolve(tmx(""))],
  ["Blob", new Blob([tmx("")])],
  ["URL", new URL("file:///castle.tmx")],
])("a %s in place of its contents is named", async (name, file) => {
  const error = new TypeError(`file must be text, bytes or parsed JSON, but is a ${name} object.`);
  await expect(readTiled(file)).rejects.toEqual(error);
  await expect(readLdtk(file)).rejects.toEqual(error);
  expect(() => readVox(file)).toThrow(`is a ${name} object`);
});
