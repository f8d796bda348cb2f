import { readFileSync } from "node:fs";
import { FormatError } from "partitia";
import { readLdtk } from "partitia/formats";
import { describe, expect, test } from "vitest";
import { dataPath, hasData } from "../support/data.js";
import { CAVE, field, layer, level, project, tile } from "./ldtk-files.js";
import { cellsOf, readFiles, snapshot, vec } from "./levels.js";

const HOME = { worldX: 100, worldY: 200 };
const { tilesets } = project().defs;
const read = async (layers, defs = {}, fields = {}) =>
  (
    await readLdtk(
      project({ defs: { ...project().defs, ...defs }, levels: [level("A", layers, { ...HOME, ...fields })] }),
    )
  )[0];
const cells = ({ layers }) => layers.map(({ tiles }) => cellsOf(tiles).join(" "));
const bat = (fields) => ({ __identifier: "Bat", px: [0, 0], __pivot: [0, 0], width: 8, height: 8, ...fields });
const withBat = (fields, layerFields = {}) => layer("Entities", { entityInstances: [bat(fields)], ...layerFields });

describe("IntGrid values", () => {
  const define = (uid, identifier, more = {}) => ({
    uid,
    intGridValues: [{ value: 1, identifier, groupUid: 4 }],
    ...more,
  });

  test("each layer has its own names and groups, and a layer of another type has none", async () => {
    const layers = [
      define(9, null, { __type: "Tiles" }),
      define(1, "rock"),
      define(2, "lava", { intGridValuesGroups: [{ uid: 4, identifier: "hot" }] }),
      { uid: 3, intGridValues: [{ value: 2 }] },
    ];
    const grids = [1, 2, 3].map((layerDefUid) => layer("IntGrid", { layerDefUid, intGridCsv: [1] }));
    const cave = await read(grids, { layers });
    expect(cave.layers.map(({ tile }) => tile(1)?.type)).toEqual([undefined, "lava", "rock"]);
    expect([cave.tile(1).type, cave.layers[1].tile(1).properties.group]).toEqual(["rock", "hot"]);
    expect(cave.layers[1].tile(3)).toEqual(cave.tile(3));
  });

  test.each([
    [[], ""],
    [[1, 3], "0,0,1 1,0,3"],
    [[0, 0, 0, 1, 3], "3,0,1 0,1,3"],
    [[0, 0, 0, 0, 0, 0, 0, 1, 3, 3], "3,1,1"],
  ])("a resized layer of 4 × 2 is filled from %j", async (intGridCsv, expected) => {
    expect(cells(await read([layer("IntGrid", { intGridCsv })]))).toEqual([expected]);
  });

  test("those that an offset moves out of the level are left out", async () => {
    const moved = layer("IntGrid", { intGridCsv: Array(8).fill(1), __pxTotalOffsetX: 17, __pxTotalOffsetY: -8 });
    expect(cells(await read([moved]))).toEqual(["0,1,1 1,1,1"]);
  });

  test("their colours show unless the layer has auto-tiles", async () => {
    const grids = [7, null].map((uid) => layer("IntGrid", { intGridCsv: [1], __tilesetDefUid: uid, __opacity: 0.5 }));
    expect((await read(grids)).layers.map(({ opacity }) => opacity)).toEqual([0.5, 0]);
  });
});

describe("a tileset that was deleted or has shrunk", () => {
  test.each([
    [null, 0],
    [8, 0],
    [7, 6],
  ])("with uid %s and tile %d, painted cells stay without a picture and auto-tiles go", async (__tilesetDefUid, t) => {
    const entries = [tile(8, 0, t, { src: [-1, -1] })];
    const cave = await read([
      layer("Tiles", { __tilesetDefUid, gridTiles: entries }),
      layer("AutoLayer", { __tilesetDefUid, autoLayerTiles: entries }),
    ]);
    expect(cave.layers.map(({ tiles }) => tiles.size)).toEqual([0, 1]);
    expect(cave.tile(cave.layers[1].tiles.get(1, 0))).toEqual({ type: "", properties: {} });
  });

  test("values, entities and fields lose their pictures", async () => {
    const picture = { tilesetUid: 7, x: 1, y: 1, w: 8, h: 8 };
    const cave = await read([withBat({ __tile: picture, fieldInstances: [field("icon", "Tile", picture)] })], {
      tilesets: [],
    });
    expect(cave.tile(3)).toEqual({ type: "lava", properties: { color: "#FF0000" } });
    expect(cave.objects).toMatchObject([{ tile: 0, properties: { icon: { tile: 0 } } }]);
  });

  test.each([null, 0, 99])("an auto-tile with the id %s shows its place in the image", async (t) => {
    expect(cells(await read([layer("AutoLayer", { autoLayerTiles: [tile(0, 0, t, { src: [11, 11] })] })]))).toEqual([
      "0,0,8",
    ]);
  });
});

describe("entities", () => {
  test("points are the middles of their layer's cells, and tile fields have ids", async () => {
    const fieldInstances = [
      field("home", "Point", { cx: 3, cy: 1 }),
      field("patrol", "Array<Point>", [{ cx: 0, cy: 0 }, null]),
      field("unset", "Point", null),
      field("icons", "Array<Tile>", [{ tilesetUid: 7, x: 11, y: 1, w: 8, h: 8 }]),
      field("kind", "LocalEnum.Point", "Sharp"),
    ];
    const { objects } = await read([withBat({ fieldInstances }, { __gridSize: 4, __pxTotalOffsetY: -10 })]);
    expect(objects[0].properties).toEqual({
      home: { cx: 3, cy: 1, x: 114, y: 196 },
      patrol: [{ cx: 0, cy: 0, x: 102, y: 192 }, null],
      unset: null,
      icons: [{ tilesetUid: 7, x: 11, y: 1, w: 8, h: 8, tile: 5 }],
      kind: "Sharp",
    });
  });

  test("they have their tags, colour and way of drawing, and hide with their layer", async () => {
    const entities = [
      { uid: 5, color: "#000000", tileOpacity: 0.6, tileRenderMode: "NineSlice", nineSliceBorders: [1, 2, 3, 4] },
    ];
    const __tile = { tilesetUid: 7, x: 1, y: 1, w: 8, h: 8 };
    const fields = { defUid: 5, __tile, __tags: ["enemy"], __smartColor: "#123456" };
    const { objects, objectLayers } = await read([withBat(fields, { visible: false, iid: "l" })], { entities });
    expect(objects).toMatchObject([
      {
        tags: ["enemy"],
        color: "#123456",
        visible: false,
        opacity: 0.6,
        tileRenderMode: "NineSlice",
        nineSliceBorders: [1, 2, 3, 4],
      },
    ]);
    expect(objectLayers).toMatchObject([
      { name: "Entities", visible: false, drawOrder: "index", properties: { iid: "l" } },
    ]);
  });
});

describe("a level", () => {
  const background = {
    bgRelPath: "art\\sky.png",
    __bgPos: { topLeftPx: [3, 0], scale: [2, 0.5], cropRect: [0, 4.5, 13, 32] },
  };

  test("its background, tiles and entities are in one order", async () => {
    const stacked = layer("Tiles", { gridTiles: [tile(0, 0, 0), tile(0, 0, 1)] });
    const cave = await read([layer("AutoLayer"), withBat(), stacked], {}, { ...background, __bgColor: "#102030" });
    const orders = (list) => list.map(({ order }) => order);
    expect([cave.images, cave.layers, cave.objectLayers, cave.objects].map(orders)).toEqual([[0], [1, 2, 4], [3], [3]]);
    expect(cave).toMatchObject({ backgroundColor: "#102030", tileSize: vec(8, 8) });
    expect(cave.images).toMatchObject([
      {
        image: "art/sky.png",
        position: vec(103, 200),
        scale: vec(2, 0.5),
        frame: { x: 0, y: 4.5, width: 13, height: 32 },
        repeatX: false,
      },
    ]);
  });

  test("its margin for drawing is how far the largest picture reaches out of its cell", async () => {
    const margins = [[16], [8, 3, 5]].map((sizes) => read(sizes.map((__gridSize) => layer("Tiles", { __gridSize }))));
    expect((await Promise.all(margins)).map(({ drawMargin }) => drawMargin)).toEqual([0, 5]);
  });

  test("its background may repeat, or be lost", async () => {
    expect((await read([], {}, { ...background, bgPos: "Repeat" })).images).toMatchObject([
      { repeatX: true, repeatY: true },
    ]);
    expect((await read([], {}, { ...background, __bgPos: null })).images).toEqual([]);
  });

  test("parallax is about its middle, and scales only a layer that moves", async () => {
    const layers = [
      { uid: 1, parallaxFactorX: 0.25, parallaxFactorY: -0.5, parallaxScaling: true },
      { uid: 2, parallaxFactorX: 0.25, parallaxScaling: false },
      { uid: 3, parallaxScaling: true },
    ];
    const cave = await read(
      [3, 2, 1].map((layerDefUid) => layer("Tiles", { layerDefUid })),
      { layers },
    );
    expect(cave.parallaxOrigin).toEqual(vec(116, 208));
    expect(cave.layers.map(({ parallax, parallaxScaling }) => [parallax, parallaxScaling])).toEqual([
      [vec(0.75, 1.5), true],
      [vec(0.75, 1), undefined],
      [vec(1, 1), undefined],
    ]);
  });

  test.each([
    [{ iid: "a", uid: 1, __neighbours: [{ levelIid: "b", levelUid: 2, dir: "nw" }] }, "a", "b"],
    [{ uid: 0, __neighbours: [{ levelUid: 2, dir: "nw" }] }, "0", "2"],
  ])("it knows its neighbours by their ids: %j", async (fields, id, other) => {
    expect(await read([], {}, fields)).toMatchObject({ id, neighbours: [{ id: other, direction: "nw" }] });
  });
});

describe("older versions", () => {
  test("0.8 reads alike with either numbering of its second list of values", async () => {
    const intGrid = [
      { coordId: 1, v: 0 },
      { coordId: 6, v: 2 },
    ];
    const values = [0, 1, 0, 0, 0, 0, 3, 0];
    for (const intGridCsv of [values, values.map((value) => value - 1)]) {
      const [{ tiles }] = (await read([layer("IntGrid", { intGrid, intGridCsv })])).layers;
      expect([...tiles.read({ from: { x: 0, y: 0 }, to: { x: 4, y: 2 } })]).toEqual(values);
    }
  });

  test("0.6 reads as the same level of today", async () => {
    const today = CAVE["cave/Höhle.ldtkl"];
    const old = structuredClone(today);
    const [entities, , intGrid] = old.layerInstances;
    for (const entity of entities.entityInstances) {
      const { tilesetUid, x, y, w, h } = entity.__tile ?? {};
      if (entity.__tile) entity.__tile = { tilesetUid, srcRect: [x, y, w, h] };
      Object.assign(entity, { defUid: 5, width: undefined, height: undefined, __pivot: undefined });
    }
    intGrid.intGrid = intGrid.intGridCsv.flatMap((value, coordId) => (value ? [{ coordId, v: value - 1 }] : []));
    intGrid.intGridCsv = undefined;
    const values = ["rock", "ice", "lava"].map((identifier) => ({ identifier }));
    const defs = {
      layers: [{ uid: 1, intGridValues: values }],
      entities: [{ uid: 5, width: 4, height: 6, pivotX: 0.5, pivotY: 1 }],
      tilesets: [{ ...tilesets[0], __cWid: undefined, __cHei: undefined, pxWid: 30, pxHei: 20 }],
    };
    const [[was], [is]] = [
      await readLdtk(project({ jsonVersion: "0.6.2", defs, levels: [old] })),
      await readFiles(CAVE),
    ];
    expect([cells(was), was.objects]).toEqual([cells(is), is.objects]);
    expect([was.layers[1].tile(3).type, was.tile(9)]).toEqual(["lava", is.tile(9)]);
  });

  test("before 1.0, an entity's tags are in its definition, and to cover was to crop", async () => {
    const entities = [{ uid: 5, tags: ["enemy"], color: "#abcdef", tileRenderMode: "Crop" }];
    const { objects } = await read([withBat({ defUid: 5, __tile: { tilesetUid: 7, srcRect: [1, 1, 8, 8] } })], {
      entities,
    });
    expect(objects).toMatchObject([{ tags: ["enemy"], color: "#abcdef", tile: 4, tileRenderMode: "Cover" }]);
  });

  test.each([
    [project({ jsonVersion: "0.5.2" }), 'LDtk project: its version is "0.5.2", but 0.6 and later are read'],
    [project({ jsonVersion: 1 }), "its version is 1,"],
    [{ identifier: "A", layers: ["Walls.png"], customFields: {}, entities: {} }, "this is LDtk's simplified export"],
  ])("%# is refused by its version or kind", async (file, message) => {
    await expect(readLdtk(file)).rejects.toThrow(FormatError);
    await expect(readLdtk(file)).rejects.toThrow(message);
  });
});

test.each([
  [withBat({ __tags: [1] }), 'entity "Bat": "__tags" must be an array of text'],
  [withBat({ fieldInstances: [field("home", "Point", { cx: 1 })] }), 'field "home", value: "cy" is missing'],
  [withBat({ __tile: { tilesetUid: 7, srcRect: [0] } }), '__tile, srcRect: "y" is missing'],
  [layer("IntGrid", { intGrid: [{ coordId: -1, v: 0 }] }), 'layer "IntGrid", cell 0: "coordId" must be an integer'],
])("bad layer %# is named", async (bad, message) => {
  await expect(read([bad])).rejects.toThrow(message);
});

describe.skipIf(!hasData)("the editor's samples", () => {
  const saved = (name) => JSON.parse(readFileSync(dataPath(`ldtk/${name}.ldtk`), "utf8"));

  test("neighbours touch on the side that they name", async () => {
    const levels = await readLdtk(saved("WorldMap_GridVania_layout"));
    const gaps = levels.flatMap(({ bounds: { min, max }, neighbours }) =>
      neighbours.flatMap(({ id, direction }) => {
        const other = levels.find((it) => it.id === id).bounds;
        const gap = { n: min.y - other.max.y, s: other.min.y - max.y, w: min.x - other.max.x, e: other.min.x - max.x };
        return [...direction].flatMap((side) => gap[side] ?? []);
      }),
    );
    expect(gaps.length).toBeGreaterThan(20);
    expect(new Set(gaps)).toEqual(new Set([0]));
  });

  test("what the editor repeats for readers agrees with what older versions left to them", async () => {
    const file = saved("Typical_2D_platformer_example");
    const repeated = ["__pivot", "__tags", "src"];
    const bare = JSON.parse(JSON.stringify(file, (key, value) => (repeated.includes(key) ? undefined : value)));
    for (const tileset of bare.defs.tilesets) Object.assign(tileset, { __cWid: null, __cHei: null });
    const plain = async (it) => JSON.stringify(snapshot(await readLdtk(it)));
    expect(await plain(bare)).toBe(await plain(file));
  });
});
