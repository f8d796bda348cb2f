import { FLIP_X, HexGrid, TURN_60, TURN_120 } from "partitia";
import { readTiled } from "partitia/formats";
import { describe, expect, test } from "vitest";
import { box, readFiles, snapshot, vec } from "./levels.js";
import { csvLayer, D, H, R, sheet, tmj, tmx } from "./tiled-files.js";

const read = (body, map) => readTiled(tmx(body, map));

describe("what it takes to draw", () => {
  const MAP = { class: "Cave", renderorder: "left-up", backgroundcolor: "#80112233", parallaxoriginx: 7 };
  const GROUP = { name: "Far", parallaxx: 0.5, tintcolor: "#80ff8040", offsetx: 3, opacity: 0.5 };
  const TMX = tmx(
    `<tileset firstgid="11" tilewidth="16" tileheight="24" columns="2" tilecount="4">
      <tileoffset x="1" y="-2"/><image source="t.png" trans="FF00FF"/>
      <properties><property name="biome" value="ice"/></properties>
      <tile id="1"><animation><frame tileid="2" duration="90"/><frame tileid="3" duration="10"/></animation></tile>
    </tileset>
    <group name="Far" parallaxx="0.5" tintcolor="#80ff8040" offsetx="3" opacity="0.5">
      <imagelayer name="Sky" offsety="4" parallaxx="0.5" repeatx="1" tintcolor="#808080"><image source="sky.png" trans="000000"/></imagelayer>
      <objectgroup name="Things" class="Props" visible="0" draworder="index" color="#00ff00">
        <properties><property name="solid" value="yes"/></properties>
        <object id="1" gid="${H + 12}" x="8" y="40" opacity="0.25"/>
      </objectgroup>
    </group>
    <layer name="Glow" mode="add" width="1" height="1"><data encoding="csv">12</data></layer>
    <objectgroup><object id="2" visible="0"><text bold="1" color="#ff0000" halign="right" pixelsize="9">Exit</text></object></objectgroup>`,
    MAP,
  );

  test("layers of all kinds are in one order, with what their groups pass down", async () => {
    const level = await readTiled(TMX);
    expect(level).toMatchObject({
      type: "Cave",
      renderOrder: "left-up",
      backgroundColor: "#11223380",
      parallaxOrigin: vec(7, 0),
      drawMargin: 26,
      layers: [{ order: 2, blendMode: "add", parallax: vec(1, 1) }],
      objectLayers: [
        { order: 1, type: "Props", drawOrder: "index", color: "#00ff00", properties: { solid: "yes" } },
        { order: 3, drawOrder: "topdown" },
      ],
      images: [{ order: 0, name: "Far/Sky", image: "sky.png", position: vec(3, 4), repeatX: true, repeatY: false }],
      objects: [
        { order: 1, visible: false, flip: FLIP_X, opacity: 0.25, anchor: vec(11, 40), pivot: vec(0, 1) },
        { order: 3, visible: false, text: { text: "Exit", bold: true, color: "#ff0000", halign: "right" } },
      ],
    });
    expect(level.images[0]).toMatchObject({
      parallax: vec(0.25, 1),
      tintColor: "#80402080",
      transparentColor: "#000000",
    });
    expect(level.layers[0].tile(12)).toEqual({
      type: "",
      image: "t.png",
      frame: { x: 16, y: 0, width: 16, height: 24 },
      offset: vec(1, -2),
      transparentColor: "#ff00ff",
      animation: [
        { tile: 13, duration: 90 },
        { tile: 14, duration: 10 },
      ],
      tilesetProperties: { biome: "ice" },
      properties: {},
    });
  });

  test("JSON gives the same", async () => {
    const animation = [
      { tileid: 2, duration: 90 },
      { tileid: 3, duration: 10 },
    ];
    const look = { image: "t.png", transparentcolor: "#ff00ff", tileoffset: { x: 1, y: -2 } };
    const cut = { firstgid: 11, tilewidth: 16, tileheight: 24, columns: 2, tilecount: 4 };
    const sky = { image: "sky.png", transparentcolor: "#000000", tintcolor: "#808080", repeatx: true, parallaxx: 0.5 };
    const things = {
      class: "Props",
      visible: false,
      draworder: "index",
      color: "#00ff00",
      properties: { solid: "yes" },
    };
    const text = { text: "Exit", bold: true, color: "#ff0000", halign: "right", pixelsize: 9 };
    const far = [
      { type: "imagelayer", name: "Sky", x: 0, y: 0, offsety: 4, ...sky },
      { type: "objectgroup", name: "Things", ...things, objects: [{ id: 1, gid: H + 12, x: 8, y: 40, opacity: 0.25 }] },
    ];
    const json = tmj({
      ...MAP,
      tilesets: [{ ...cut, ...look, properties: { biome: "ice" }, tiles: [{ id: 1, animation }] }],
      layers: [
        { type: "group", ...GROUP, layers: far },
        { type: "tilelayer", name: "Glow", mode: "add", width: 1, height: 1, data: [12] },
        { type: "objectgroup", objects: [{ id: 2, visible: false, text }] },
      ],
    });
    const [a, b] = [await readTiled(json), await readTiled(TMX)];
    expect([snapshot(a), a.tile(12)]).toEqual([snapshot(b), b.tile(12)]);
  });

  test("early maps place an image layer, and a tile layer, by x and y", async () => {
    const level = await read(`<imagelayer x="5" y="6"/>${csvLayer([[1]]).replace("<layer", '<layer x="2" y="1"')}`);
    expect([level.images[0].position, level.images[0].image, level.layers[0].tiles.get(2, 1)]).toEqual([
      vec(5, 6),
      "",
      1,
    ]);
  });

  test("an embedded image is a data URL", async () => {
    const tile = '<tile id="0"><image format="png"><data encoding="base64">\n ab//cd\n</data></image></tile>';
    const level = await readFiles({
      map: tmx('<tileset firstgid="1" source="sets/a.tsx"/>'),
      "sets/a.tsx": `<tileset tilewidth="1" tileheight="1">${tile}</tileset>`,
    });
    expect(level.tile(1).image).toBe("data:image/png;base64,ab//cd");
  });
});

describe("a sheet without a size", () => {
  const UNSIZED = '<tileset firstgid="1" tilewidth="16" tileheight="16" spacing="1"><image source="a.png"/></tileset>';

  test("finds its frames once the image's width is known", async () => {
    const { image, frame, frameIn } = (await read(UNSIZED)).tile(5);
    expect([image, frame, frameIn({ width: 50, height: 50 })]).toEqual([
      "a.png",
      undefined,
      { x: 17, y: 17, width: 16, height: 16 },
    ]);
  });

  test("keeps its ids from a template's tileset", async () => {
    const { tile, objects } = await readFiles({
      map: tmx(`${UNSIZED}<objectgroup><object template="coin"/></objectgroup>`),
      coin: '<template><tileset firstgid="1" source="items"/><object gid="1"/></template>',
      items: sheet(),
    });
    expect([2, 5000, objects[0].tile].map((id) => tile(id).image)).toEqual(["a.png", "a.png", "sheet.png"]);
  });
});

test.each([":/automap-tiles.tsx", "qrc:/automap-tiles.tsx"])("the editor's own %s is not fetched", async (source) => {
  const level = await read(`<tileset firstgid="1" source="${source}"/>${csvLayer([[5]])}`);
  expect([level.layers[0].tiles.get(0, 0), level.tile(5).image, level.tile(6)]).toEqual([5, undefined, undefined]);
});

describe("orientations", () => {
  test.each([
    [{ orientation: "hexagonal", hexsidelength: 8 }, box(8, 12, 24, 28), box(0, 0, 72, 28)],
    [{ orientation: "hexagonal", hexsidelength: 7, staggeraxis: "x" }, box(0, 16, 15, 32), box(0, 0, 48, 40)],
    [{ orientation: "staggered", staggerindex: "even", tilewidth: 33 }, box(0, 8, 32, 24), box(0, 0, 144, 24)],
  ])("%o has Tiled's cells and bounds", async (map, cell, bounds) => {
    const level = await read(csvLayer([[1]]), map);
    expect(level.layers[0].tiles).toBeInstanceOf(HexGrid);
    expect([level.layers[0].tiles.cellBox(0, 1), level.bounds]).toEqual([cell, bounds]);
  });

  test("only a hexagonal map keeps the fourth flip", async () => {
    const flipIn = async (orientation) =>
      (await read(csvLayer([[D + R + 1]]), { orientation, hexsidelength: 8 })).layers[0].tiles.flipAt(0, 0);
    expect([await flipIn("hexagonal"), await flipIn("staggered")]).toEqual([TURN_60 | TURN_120, TURN_60]);
  });

  test("an oblique map is given without its skew", async () => {
    const body = `<group offsetx="7" offsety="4">${csvLayer([[1]])}</group>`;
    const level = await read(body, { orientation: "oblique", tileheight: 8, skewx: 4, skewy: 2 });
    expect([level.toScreen(vec(16, 0)), level.toScreen(vec(0, 8))]).toEqual([vec(16, 2), vec(4, 8)]);
    expect(level.bounds).toEqual(box(0, 0, 64, 16));
    const { x, y } = level.toScreen(level.layers[0].tiles.cellBox(0, 0).min);
    expect([x, y]).toEqual([expect.closeTo(7, 12), expect.closeTo(4, 12)]);
  });
});

test.each([
  [{ orientation: "round" }, "", /^Tiled map: "orientation" must be orthogonal, .* or hexagonal, but is "round"/],
  [{ orientation: "hexagonal", hexsidelength: 17 }, "", /"hexsidelength" must be an integer from 0 to 16/],
  [{ orientation: "staggered", staggeraxis: "z" }, "", /"staggeraxis" must be y or x/],
  [{ orientation: "staggered", tilewidth: 1 }, "", /2 pixels or more/],
  [{ orientation: "oblique", skewx: 16, skewy: 16 }, "", /flatten the map/],
  [{ renderorder: "up" }, "", /"renderorder" must be/],
  [{}, '<group name="G" tintcolor="#12"/>', /layer "G": "tintcolor" must be a colour/],
  [{}, sheet([], { extra: '<tile id="3"><animation><frame tileid="1"/></animation></tile>' }), /tile 3, frame 0: "dur/],
  [{}, sheet(['<object width="9000" height="1"/>'], { tilewidth: 32 }), /tileset "sheet": .* over 256 cells/],
])("a bad map is refused by place and cause: %#", async (map, body, message) => {
  await expect(read(body, map)).rejects.toMatchObject({ name: "FormatError", message: expect.stringMatching(message) });
});
