import { BodyGrid } from "partitia";
import { readTiled } from "partitia/formats";
import { describe, expect, test } from "vitest";
import { Random } from "../support/random.js";
import { box, vec } from "./levels.js";
import { csvLayer, D, H, sheet, tmx, V } from "./tiled-files.js";

const SLOPE = '<object x="0" y="16"><polygon points="0,0 16,-16 16,0"/></object>';
const ISOMETRIC = { orientation: "isometric", tilewidth: 32, tileheight: 16 };

async function objectOf(object, tileset = sheet([SLOPE]), map = {}) {
  return (await readTiled(tmx(`${tileset}<objectgroup>${object}</objectgroup>`, map))).objects[0];
}

async function gridOf(tileset, gids = [1], map = {}) {
  return (await readTiled(tmx(tileset + csvLayer([gids]), map))).layers[0].tiles;
}

/** A grid refuses any shape that is not convex. */
function gridOfShapes(shapes) {
  const bodies = new BodyGrid({ dimensions: 2 });
  for (const [id, shape] of shapes.entries()) bodies.set(id, shape);
  return bodies;
}

const covers = (world, ...points) => points.map(([x, y]) => world.overlapPoint({ x, y }).length);

describe("objects", () => {
  test.each([
    ["a rectangle", 'width="6" height="4">', [box(10, 20, 16, 24)]],
    ["a quarter turn, exactly", 'width="6" height="4" rotation="90">', [box(6, 20, 10, 26)]],
    ["many turns back", 'width="6" height="4" rotation="-900">', [box(4, 16, 10, 20)]],
    ["a circle", 'width="6" height="6"><ellipse/>', [{ center: vec(13, 23), radius: 3 }]],
    ["a capsule", 'width="4" height="10"><capsule/>', [{ start: vec(12, 22), end: vec(12, 28), radius: 2 }]],
    ["a point", "><point/>", []],
    ["a rectangle without a size", ">", []],
    ["a polygon without an area", '><polygon points="0,0 1,1 2,2"/>', []],
  ])("%s", async (_, rest, shapes) => {
    const object = await objectOf(`<object x="10" y="20" ${rest}</object>`);
    expect([object.position, object.shapes]).toEqual([vec(10, 20), shapes]);
  });

  test("text is a box with a property", async () => {
    const object = await objectOf('<object width="8" height="4"><text wrap="1">Exit &amp; go</text></object>');
    expect(object).toMatchObject({ shapes: [box(0, 0, 8, 4)], properties: { text: "Exit & go" } });
  });

  test("an ellipse is a polygon close to it", async () => {
    const { shapes } = await objectOf('<object width="200" height="100"><ellipse/></object>');
    expect(covers(gridOfShapes(shapes), [1, 50], [100, 99], [170, 85], [172, 86])).toEqual([1, 1, 1, 0]);
  });

  test("a polyline turns clockwise by any angle", async () => {
    for (let degrees = -400; degrees < 400; degrees += 13.7) {
      const { polyline, shapes } = await objectOf(
        `<object rotation="${degrees}"><polyline points="0,0 1,0"/></object>`,
      );
      expect(polyline[1].x).toBeCloseTo(Math.cos((degrees * Math.PI) / 180), 14);
      expect(polyline[1].y).toBeCloseTo(Math.sin((degrees * Math.PI) / 180), 14);
      expect(shapes).toEqual([]);
    }
  });

  test("a concave polygon also has its corners as they were drawn, placed and turned", async () => {
    const { polygon, shapes } = await objectOf(
      '<object x="10" y="20" rotation="90"><polygon points="0,0 0,8 2,2 8,0"/></object>',
    );
    expect(polygon).toEqual([vec(10, 20), vec(2, 20), vec(8, 22), vec(10, 28)]);
    expect(shapes.length).toBe(2);
  });

  test("a convex polygon stays whole", async () => {
    const { shapes } = await objectOf('<object><polygon points="0,3 1,0 5,1 7,4 4,9 2,7"/></object>');
    expect(shapes.map(({ points }) => points.length)).toEqual([6]);
  });

  test("the convex parts of any outline, even one that crosses itself, cover it once (seed 7)", async () => {
    const random = new Random(7);
    for (let round = 0; round < 150; round++) {
      // Whole numbers give repeated points, upright edges and edges that overlap.
      const coordinate = () => (round % 2 ? random.int(0, 6) : random.float(0, 6));
      const outline = Array.from({ length: random.int(3, 12) }, () => [coordinate(), coordinate()]);
      const { shapes } = await objectOf(`<object><polygon points="${outline.join(" ")}"/></object>`, "");
      const probes = Array.from({ length: 60 }, () => [random.float(0, 6), random.float(0, 6)]);
      const crossings = ([x, y]) =>
        outline.filter(([ax, ay], i) => {
          const [bx, by] = outline[(i + 1) % outline.length];
          return ay > y !== by > y && x < ax + ((y - ay) / (by - ay)) * (bx - ax);
        }).length;
      expect(covers(gridOfShapes(shapes), ...probes), outline.join(" ")).toEqual(
        probes.map((probe) => crossings(probe) % 2),
      );
    }
  });

  test("a tile object stands on its position, and scales and flips its tile's shapes", async () => {
    const object = await objectOf(`<object gid="${H + 1}" x="100" y="64" width="32" height="64"/>`);
    expect(object).toMatchObject({ tile: 1, position: vec(100, 0), size: vec(32, 64) });
    expect(covers(gridOfShapes(object.shapes), [102, 10], [130, 10], [128, 62])).toEqual([1, 0, 1]);
  });

  test("a tile object takes its tileset's alignment and its tile's size, class and properties", async () => {
    const extra =
      '<tile id="2" type="coin"><properties><property name="worth" type="int" value="5"/></properties></tile>';
    const object = await objectOf(
      '<object gid="3" x="8" y="8" rotation="90"/>',
      sheet([], { objectalignment: "center", extra }),
    );
    expect(object).toMatchObject({
      type: "coin",
      properties: { worth: 5 },
      position: vec(16, 0),
      shapes: [box(0, 0, 16, 16)],
    });
  });
});

describe("tile collision", () => {
  test("shapes flip with their cell, and a tile without any is full", async () => {
    const tiles = await gridOf(sheet(['<object width="8" height="4"/>']), [1, H + 1, V + 1, D + 1, 2]);
    const solid = (cell) =>
      covers(
        tiles,
        ...[
          [6, 2],
          [10, 2],
          [6, 14],
          [2, 6],
        ].map(([x, y]) => [16 * cell + x, y]),
      ).join("");
    expect([0, 1, 2, 3, 4].map(solid)).toEqual(["1000", "0100", "0010", "0001", "1111"]);
  });

  test("a concave shape keeps its hollow", async () => {
    const tiles = await gridOf(sheet(['<object><polygon points="0,0 4,0 4,12 12,12 12,0 16,0 16,16 0,16"/></object>']));
    expect(covers(tiles, [2, 2], [8, 2], [14, 2], [8, 14])).toEqual([1, 0, 1, 1]);
  });

  test.each([
    ["a circle", '<object width="8" height="8"><ellipse/></object>', [{ center: vec(0.25, 0.25), radius: 0.25 }]],
    ["a box that overhangs", '<object x="-4" y="8" width="40" height="40"/>', [box(0, 0.5, 1, 1)]],
    [
      "a line that overhangs",
      '<object><polyline points="-8,8 8,8"/></object>',
      [{ start: vec(0, 0.5), end: vec(0.5, 0.5), radius: 0 }],
    ],
    ["a shape outside the cell", '<object x="16" width="4" height="4"/>', []],
    ["a marker alone", '<object x="4"><point/></object>', undefined],
  ])("%s", async (_, object, shape) => {
    expect((await gridOf(sheet([object]))).kindOf(1)?.shape).toEqual(shape);
  });

  test("a shape that reaches a border meets it exactly, whatever the tile size", async () => {
    const size = { tilewidth: 49, tileheight: 49 };
    const tiles = await gridOf(sheet(['<object width="49" height="49"/>'], size), [1], size);
    expect(tiles.kindOf(1).shape).toEqual([box(0, 0, 1, 1)]);
  });

  test.each([10, 20, 40])("a circle that touches the border of a tile of %d stays round", async (side) => {
    const size = { tilewidth: side, tileheight: side };
    for (let x = 0; x < side; x++) {
      const circle = `<object x="${x}" y="${x}" width="${side - x}" height="${side - x}"><ellipse/></object>`;
      const [{ radius }] = (await gridOf(sheet([circle], size), [1], size)).kindOf(1).shape;
      expect(radius).toBeCloseTo((side - x) / side / 2, 12);
    }
  });

  test("a circle that overhangs is cut off at the cell", async () => {
    const tiles = await gridOf(sheet(['<object x="8" width="16" height="16"><ellipse/></object>']));
    expect(covers(tiles, [15, 8], [9, 1], [17, 8])).toEqual([1, 0, 0]);
  });

  test("a large tile stands on its cell's bottom left, plus its offset, unless it is fitted to the grid", async () => {
    const trunk = ['<object x="0" y="24" width="8" height="8"/>'];
    const large = { tilewidth: 32, tileheight: 32 };
    const offset = await gridOf(sheet(trunk, { ...large, extra: '<tileoffset x="4" y="-4"/>' }));
    expect(offset.kindOf(1).shape).toEqual([box(0.25, 0.25, 0.75, 0.75)]);
    const fitted = await gridOf(sheet(trunk, { ...large, tilerendersize: "grid" }));
    expect(fitted.kindOf(1).shape).toEqual([box(0, 0.75, 0.25, 1)]);
    const tall = { tileheight: 32, tilerendersize: "grid", fillmode: "preserve-aspect-fit" };
    expect((await gridOf(sheet(trunk, tall))).kindOf(1).shape).toEqual([box(0.25, 0.75, 0.5, 1)]);
  });
});

describe("an isometric map", () => {
  test("has square cells, and its screen offsets are unprojected", async () => {
    const level = await readTiled(tmx(`<group offsety="-8">${csvLayer([[1]])}</group>`, ISOMETRIC));
    expect([level.orientation, level.bounds]).toEqual(["isometric", box(0, 0, 64, 32)]);
    expect(level.layers[0].tiles.cellBox(0, 0)).toEqual(box(-8, -8, 8, 8));
  });

  test("keeps objects as stored, and a tile object where it stands", async () => {
    expect((await objectOf('<object x="1" y="2" width="6" height="4"/>', "", ISOMETRIC)).shapes).toEqual([
      box(1, 2, 7, 6),
    ]);
    const tree = await objectOf('<object gid="2" x="40" y="40"/>', sheet(), ISOMETRIC);
    expect(tree.position).toEqual(vec(40, 40));
    expect(covers(gridOfShapes(tree.shapes), [39, 39], [41, 41], [25, 25])).toEqual([1, 0, 1]);
  });

  test.each([
    ["on the image", '<object><polygon points="16,16 32,24 24,28 8,20"/></object>', ""],
    [
      "on an isometric grid",
      '<object width="16" height="8"/>',
      '<grid orientation="isometric" width="32" height="16"/>',
    ],
  ])("unprojects collision shapes drawn %s", async (_, object, extra) => {
    const tiles = await gridOf(sheet([object], { tilewidth: 32, tileheight: 32, extra }), [1], ISOMETRIC);
    expect(covers(tiles, [1, 1], [15, 7], [1, 9], [15, 9])).toEqual([1, 1, 0, 0]);
  });
});
