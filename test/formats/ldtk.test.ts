import { readLdtk } from "partitia/formats";
import { expect, test } from "vitest";
import { CAVE, layer, level, project, tile } from "./ldtk-files.js";
import { box, cellsOf, readFiles, snapshot, vec } from "./levels.js";
import { H, V } from "./tiled-files.js";

test("layers run bottom to top, with auto-tiles and stacked tiles after their own", async () => {
  const [cave] = await readFiles(CAVE);
  expect(cave).toMatchObject({
    name: "Höhle",
    bounds: box(-64, 32, -32, 48),
    properties: { music: "sound/drip.ogg", 名前: null },
  });
  expect(
    cave.layers.map(({ name, visible, opacity, tiles }) => [name, visible, opacity, cellsOf(tiles).join(" ")]),
  ).toEqual([
    ["AutoLayer", true, 1, "3,1,9"],
    ["IntGrid", true, 0, "3,0,3 0,1,1 1,1,1 2,1,1 3,1,1"],
    ["IntGrid/tiles", true, 1, "0,1,6"],
    ["Tiles", false, 0.5, `0,0,5 1,0,${H + V + 4}`],
    ["Tiles/2", false, 0.5, "1,0,8"],
  ]);
  expect(cave.layers[0].tiles.cellBox(0, 0)).toEqual(box(-64, 24, -56, 32));
  expect(cave.layers[1].properties).toEqual({ type: "IntGrid", values: { 1: "rock", 3: "lava" } });
});

test("values and tiles are described by id", async () => {
  const [cave] = await readFiles(CAVE);
  const look = (at) => ({ image: "art/cave.png", frame: { x: at, y: at, width: 8, height: 8 } });
  expect([1, 2, 3, 8, 11].map(cave.tile)).toEqual([
    { type: "rock", properties: { color: "#808080" } },
    undefined,
    { type: "lava", ...look(1), properties: { color: "#FF0000" } },
    { type: "Ice", ...look(11), properties: { tags: ["Ice"], data: "slippery" } },
    undefined,
  ]);
});

test("an entity is placed by its pivot, and shows a tile or any part of an image", async () => {
  const [{ objects, tile: lookOf }] = await readFiles(CAVE);
  expect(objects[0]).toMatchObject({
    id: "a",
    name: "Bat",
    type: "Bat",
    layer: "Entities",
    position: vec(-52, 34),
    size: vec(4, 6),
    rotation: 0,
    tile: 8,
    shapes: [box(-52, 34, -48, 40)],
    properties: { patrol: [{ cx: 1, cy: 0 }] },
  });
  expect(lookOf(objects[1].tile).frame).toEqual({ x: 1, y: 1, width: 18, height: 8 });
  expect(objects[2].tile).toBe(0);
});

test("a level reads the same inside its project", async () => {
  const inside = await readLdtk(project({ levels: [CAVE["cave/Höhle.ldtkl"]] }));
  expect(snapshot(inside)).toEqual(snapshot(await readFiles(CAVE)));
});

test("tiles off the grid or faded keep their place, opacity and drawing order", async () => {
  const autoLayerTiles = [tile(0, 0, 0), tile(3, -2, 1), tile(8, 0, 2), tile(24, 0, 3), tile(24, 8, 4, { a: 0.5 })];
  const [{ layers }] = await readLdtk(
    project({ levels: [level("A", [layer("AutoLayer", { autoLayerTiles })], { worldX: 0, worldY: 0 })] }),
  );
  const drawn = layers.map(({ tiles, opacity }) => [
    opacity,
    ...cellsOf(tiles).map(([x, y, id]) => [id - 4, tiles.cellBox(x, y).min]),
  ]);
  expect(drawn).toEqual([
    [1, [0, vec(0, 0)], [3, vec(24, 0)]],
    [1, [1, vec(3, -2)]],
    [1, [2, vec(8, 0)]],
    [0.5, [4, vec(24, 8)]],
  ]);
});

test("a tile off the grid lies under later tiles in each of the four cells that it covers", async () => {
  const namesWith = async (x, y) => {
    const autoLayerTiles = [tile(24, 8, 0), tile(3, 3, 1), tile(x, y, 2)];
    const [{ layers }] = await readLdtk(project({ levels: [level("A", [layer("AutoLayer", { autoLayerTiles })])] }));
    return layers.map(({ name }) => name).at(-1);
  };
  for (const x of [0, 8]) for (const y of [0, 8]) expect(await namesWith(x, y)).toBe("AutoLayer/3");
  expect(await namesWith(16, 0)).toBe("AutoLayer/2");
});

test.each([
  ["LinearHorizontal", [vec(0, 0), vec(32, 0)]],
  ["LinearVertical", [vec(0, 0), vec(0, 16)]],
  ["GridVania", [vec(-1, -1), vec(256, -512)]],
  ["Free", [vec(-1, -1), vec(256, -512)]],
])("the layout %s", async (worldLayout, corners) => {
  const levels = await readLdtk(
    project({ worldLayout, levels: [level("A"), level("B", [], { worldX: 256, worldY: -512 })] }),
  );
  expect(levels.map(({ bounds }) => bounds.min)).toEqual(corners);
});

test("each world has its own layout, and levels say which world and depth is theirs", async () => {
  const worlds = [
    { identifier: "Over", worldLayout: "LinearHorizontal", levels: [level("A"), level("B")] },
    { identifier: "Under", worldLayout: "LinearVertical", levels: [level("C", [], { worldDepth: -1 })] },
  ];
  const levels = await readLdtk(project({ worldLayout: null, worlds }));
  expect(levels.map(({ name, bounds, properties }) => [name, bounds.min, properties])).toEqual([
    ["A", vec(0, 0), { __world: "Over" }],
    ["B", vec(32, 0), { __world: "Over" }],
    ["C", vec(0, 0), { __world: "Under", __worldDepth: -1 }],
  ]);
});
