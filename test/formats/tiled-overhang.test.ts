import { deflateSync } from "node:zlib";
import {
  BodyGrid,
  combine,
  createHit,
  FLIP_X,
  FlowField,
  FormatError,
  fieldOfView,
  Mover,
  TilePathfinder,
} from "partitia";
import { readTiled } from "partitia/formats";
import { describe, expect, test } from "vitest";
import { Random } from "../support/random.js";
import { box, vec } from "./levels.js";
import { bytesOfGids, csvLayer, D, H, R, sheet, tmx, V } from "./tiled-files.js";

const gridOf = async (tileset, rows, map = {}) => (await readTiled(tmx(tileset + csvLayer(rows), map))).layers[0].tiles;
const rectangle = (x, y, width, height) => `<object x="${x}" y="${y}" width="${width}" height="${height}"/>`;
const solid = (world, ...points) => points.map(([x, y]) => world.overlapPoint({ x, y }).length).join("");
const drop = (world, x) => world.raycast({ origin: { x, y: -100 }, direction: { x: 0, y: 1 } });

/** Tile 1 is three cells high. */
const PILLAR = sheet([rectangle(0, 0, 16, 48)], { tileheight: 48 });
/** A wall across the middle, but for its top row. */
const HALL = [
  [0, 0, 0],
  [0, 0, 0],
  [0, 0, 0],
  [0, 1, 0],
];
const AREA = { from: vec(0, 0), to: vec(3, 4) };
const lengthOfWay = (finder) => finder.findPath(vec(8, 56), vec(40, 56)).cost / 16;

describe("a tile that is larger than its cell", () => {
  test("is one item, with its own id and cell, and its whole shape", async () => {
    const tiles = await gridOf(PILLAR, HALL);
    expect(drop(tiles, 24)).toMatchObject({ id: 1, cell: vec(1, 3), point: vec(24, 16) });
    expect(tiles.overlap(box(0, 0, 48, 64)).length).toBe(1);
    expect([tiles.size, tiles.get(1, 2), tiles.kindOf(1).shape]).toEqual([1, 0, [box(0, -2, 1, 1)]]);
    expect(drop(combine(tiles, new BodyGrid({ dimensions: 2 })), 24).point.y).toBe(16);
  });

  test("carries a mover, and stops one", async () => {
    const tiles = await gridOf(PILLAR, HALL);
    const moverAt = (position) => new Mover(tiles, { shape: box(-4, -8, 4, 0), position, up: vec(0, -1) });
    const [faller, walker] = [moverAt(vec(24, -40)), moverAt(vec(-20, 30))];
    for (let i = 0; i < 40; i++) {
      faller.move(vec(0, 3));
      walker.move(vec(3, 0));
    }
    expect(faller.position.y).toBeCloseTo(16, 1);
    expect(walker.position.x).toBeCloseTo(12, 1);
  });

  test("blocks paths in every cell that it covers, as edits and definitions come", async () => {
    const tiles = await gridOf(PILLAR, HALL);
    const finder = new TilePathfinder(tiles, { area: AREA, diagonal: false });
    const lengths = [];
    tiles.on("change", () => lengths.push(lengthOfWay(finder)));
    expect(lengthOfWay(finder)).toBe(8);
    tiles.set(1, 3, 0);
    tiles.set(1, 4, 1);
    tiles.define(1, { ...tiles.kindOf(1), layers: 0 });
    tiles.define(1, { cost: 2 });
    tiles.define(1, { layers: 1 });
    tiles.define(1, { shape: box(0, 0, 1, 1) });
    expect(lengths).toEqual([2, 6, 2, 3, 6, 2]);
  });

  test("blocks sight and flow fields", async () => {
    const tiles = await gridOf(PILLAR, HALL);
    const seen = [];
    fieldOfView(tiles, vec(8, 40), { radius: 32 }, (x, y) => y === 2 && x >= 0 && seen.push(x));
    expect(seen.sort()).toEqual([0, 1]);
    const field = new FlowField(new TilePathfinder(tiles, { area: AREA, diagonal: false }), [vec(40, 56)]);
    expect(field.costAt(vec(8, 56)) / 16).toBe(8);
  });

  test("is only its cell once it is defined so", async () => {
    const tiles = await gridOf(PILLAR, HALL);
    tiles.define(1, { shape: box(0, 0.5, 1, 1) });
    expect([drop(tiles, 24).point.y, tiles.overlap(box(0, 0, 48, 64)).length]).toEqual([56, 1]);
  });

  test("stops a ray that starts from the hit which it is to overwrite", async () => {
    const tiles = await gridOf(PILLAR, [
      [0, 0, 2],
      [0, 0, 2],
      [0, 1, 2],
    ]);
    const hit = createHit();
    Object.assign(hit.point, vec(3, 5));
    expect(tiles.raycast({ origin: hit.point, direction: vec(1, 0) }, undefined, hit).distance).toBe(13);
  });

  test("can be set in a layer that had none", async () => {
    const tiles = await gridOf(PILLAR, [[2]]);
    expect(drop(tiles, 88)).toBeNull();
    tiles.fill({ from: vec(5, 5), to: vec(7, 6) }, 1);
    expect(drop(tiles, 88).point.y).toBe(48);
  });

  test("leaves free the cells that its shape only grazes, and its own if the shape is elsewhere", async () => {
    const shelf = sheet([rectangle(-0.4, 15.5, 16.9, 16.9)], { tileheight: 48 });
    const finder = new TilePathfinder(await gridOf(shelf, HALL), { area: AREA, diagonal: false });
    expect(finder.findPath(vec(8, 40), vec(40, 40)).cost / 16).toBe(4);
    // What reaches into its own cell counts, however little.
    expect(lengthOfWay(finder)).toBe(6);
    const lamp = sheet([rectangle(0, 0, 16, 16)], { tileheight: 48 });
    expect(lengthOfWay(new TilePathfinder(await gridOf(lamp, HALL), { area: AREA }))).toBe(2);
  });

  test("flips about the middle of its picture", async () => {
    const tiles = await gridOf(sheet([rectangle(0, 0, 4, 8)], { tilewidth: 32, tileheight: 48 }), [[0]]);
    const places = [0, 1, 2, 4].map((flip) => {
      tiles.set(0, 0, 1, flip);
      return solid(tiles, [2, -26], [30, -26], [2, 14], [6, -14]);
    });
    expect(places).toEqual(["1000", "0100", "0010", "0001"]);
  });
});

describe("what the first path will take is limited", () => {
  const giant = (shapes) => sheet([shapes], { tilewidth: 4000, tileheight: 4000 });
  const rowsOf = (side) => Array(side).fill(Array(side).fill(1));

  test.each([
    ["many vast tiles", giant(rectangle(0, 0, 4000, 4000)), 100],
    ["many long thin ones", giant(rectangle(0, 3999, 4000, 1)), 100],
    ["one of many vast shapes, though no cell holds it", giant(rectangle(0, 0, 4000, 4000).repeat(500)), 0],
  ])("%s", async (_, tileset, side) => {
    const reading = gridOf(tileset, side > 0 ? rowsOf(side) : [[0]]);
    await expect(reading).rejects.toThrow(FormatError);
    await expect(reading).rejects.toThrow(/more (work|memory|cells) than the limit/);
  });

  test("a large isometric town of high walls is within it", async () => {
    const wall = sheet([rectangle(0, 0, 64, 256)], { tilewidth: 64, tileheight: 256 });
    const data = deflateSync(bytesOfGids(new Uint32Array(1024 * 1024).fill(1))).toString("base64");
    const layer = `<layer width="1024" height="1024"><data encoding="base64" compression="zlib">${data}</data></layer>`;
    const { layers } = await readTiled(
      tmx(wall + layer + layer, { orientation: "isometric", tilewidth: 64, tileheight: 32 }),
    );
    expect(layers.map(({ tiles }) => tiles.size)).toEqual([2 ** 20, 2 ** 20]);
  });

  test("one vast tile is within it", async () => {
    const tiles = await gridOf(giant(rectangle(0, 0, 4000, 4000)), rowsOf(1));
    expect(tiles.footprint.store.filled).toBe(250 * 250);
  });
});

test("an isometric tile mirrors on the screen", async () => {
  const size = { tilewidth: 32, tileheight: 16 };
  const extra = '<grid orientation="isometric" width="32" height="16"/>';
  const tiles = await gridOf(sheet([rectangle(0, 0, 4, 16)], { ...size, extra }), [[1]], {
    ...size,
    orientation: "isometric",
  });
  const walls = () => solid(tiles, [2, 8], [8, 2], [14, 8], [8, 14]);
  expect(walls()).toBe("1000");
  tiles.set(0, 0, 1, FLIP_X);
  expect(walls()).toBe("0100");
  tiles.define(1, { layers: 3 });
  expect(walls()).toBe("0100");
});

test("a tile that fits a hexagon is cut off at its sides", async () => {
  const map = { orientation: "hexagonal", hexsidelength: 8 };
  const tiles = await gridOf(sheet([rectangle(0, 0, 16, 8)]), [[1]], map);
  expect(solid(tiles, [8, 1], [1, 1], [1, 7], [8, 9])).toBe("1010");
});

test.each(["staggered", "hexagonal"])(
  "a tall tile keeps a shape that is just the box around its %s cell",
  async (orientation) => {
    const tiles = await gridOf(sheet([rectangle(0, 32, 16, 16)], { tileheight: 48 }), [[1]], {
      orientation,
      hexsidelength: 8,
    });
    expect(solid(tiles, [8, 8], [1, 1], [15, 15], [8, -1])).toBe("1110");
  },
);

// A tile object with the same foot shows the same picture, and has its shapes by other means.
describe.each([
  ["orthogonal", {}],
  ["isometric", {}],
  ["oblique", { skewx: 5, skewy: -3 }],
  ["staggered", { staggeraxis: "x" }],
  ["hexagonal", { hexsidelength: 6, staggerindex: "even" }],
])("large tiles on a map that is %s", (orientation, more) => {
  const random = new Random(21);
  const shapes = [
    rectangle(3, 2, 9, 40),
    '<object x="2" y="5"><polygon points="0,0 35,9 12,14 8,31"/></object>',
    '<object x="20" y="10" width="14" height="9"><ellipse/></object>',
  ];
  const extra = '<tileoffset x="-7" y="3"/>';
  const tileset = sheet(shapes, { tilewidth: 40, tileheight: 44, objectalignment: "bottomleft", extra });
  const flags = () => [H, V, D, R].reduce((sum, flag) => sum + (random.chance(0.5) ? flag : 0), 0);
  const rows = Array.from({ length: 12 }, () =>
    Array.from({ length: 40 }, () => (random.chance(0.05) ? random.int(1, 3) + flags() : 0)),
  );
  const map = { orientation, tilewidth: 20, tileheight: 12, ...more };

  async function readBoth() {
    const level = await readTiled(tmx(tileset + csvLayer(rows), map));
    const { tiles } = level.layers[0];
    const objects = rows.flatMap((row, y) =>
      row.flatMap((gid, x) => {
        const { min, max } = tiles.cellBox(x, y);
        const tip = level.toScreen(max);
        const foot = orientation === "isometric" ? level.toWorld(vec(tip.x - 10, tip.y)) : vec(min.x, max.y);
        return gid ? `<object gid="${gid}" x="${foot.x}" y="${foot.y}"/>` : [];
      }),
    );
    const placed = await readTiled(tmx(`${tileset}<objectgroup>${objects.join("")}</objectgroup>`, map));
    const bodies = new BodyGrid({ dimensions: 2 });
    for (const [id, shape] of placed.objects.flatMap((object) => object.shapes).entries()) bodies.set(id, shape);
    return { tiles, bodies, bounds: bodies.bounds() };
  }

  test("answer queries as the same tiles placed as objects (seed 21)", async () => {
    const { tiles, bodies, bounds } = await readBoth();
    for (let i = 0; i < 200; i++) {
      const [x, y] = ["x", "y"].map((axis) => random.float(bounds.min[axis], bounds.max[axis]));
      const [direction, probe] = [random.direction(2), box(x, y, x + 5, y + 7)];
      const ask = (world) => [
        world.raycast({ origin: { x, y }, direction })?.distance ?? -1,
        world.sweep(probe, vec(90 * direction.x, 90 * direction.y))?.distance ?? -1,
        [...world.nearest({ x, y })][0].distance,
        Math.sign(world.overlap(probe).length),
        Math.sign(world.overlapPoint({ x, y }).length),
      ];
      expect(ask(tiles)).toEqual(ask(bodies).map((value) => expect.closeTo(value, 6)));
    }
  });

  test("are met by queries and movers among many plain tiles, as in a layer of their own (seed 21)", async () => {
    const sparse = Array.from({ length: 100 }, () =>
      Array.from({ length: 100 }, () => (random.chance(0.004) ? random.int(1, 3) + flags() : random.chance(0.08) * 4)),
    );
    const only = (keeps) => sparse.map((row) => row.map((gid) => (keeps(gid) ? gid : 0)));
    const tiles = await gridOf(tileset, sparse, map);
    const plain = await gridOf(
      sheet(),
      only((gid) => gid === 4),
      map,
    );
    const alone = await gridOf(
      tileset,
      only((gid) => gid !== 4),
      map,
    );
    const apart = combine(plain, alone);
    const large = Array.from(alone.overlap(alone.bounds()), ({ cell }) => tiles.cellBox(cell.x, cell.y).min);
    for (let i = 0; i < 80; i++) {
      const near = random.pick(large);
      const origin = vec(near.x + random.float(-70, 70), near.y + random.float(-70, 70));
      const { x, y } = random.direction(2);
      const probe = box(origin.x, origin.y, origin.x + 5, origin.y + 7);
      const cellsOf = (list) => Array.from(list, ({ cell }) => `${cell.x} ${cell.y}`).sort();
      const ask = (world) => {
        const mover = new Mover(world, { shape: box(0, 0, 5, 7), position: origin });
        if (world.overlap(probe).length === 0) for (let step = 0; step < 4; step++) mover.move(vec(6 * x, 6 * y));
        return [
          world.raycast({ origin, direction: vec(x, y) })?.distance,
          cellsOf(world.raycastAll({ origin, direction: vec(x, y) })),
          world.sweep(probe, vec(90 * x, 90 * y))?.distance,
          [...world.nearest(origin)][0].distance,
          cellsOf(world.overlap(probe)),
          cellsOf(world.overlapPoint(origin)),
          [mover.position.x.toFixed(6), mover.position.y.toFixed(6)],
        ];
      };
      expect(ask(tiles)).toEqual(ask(apart));
    }
  });

  test("block the cells that they cover, and no others", async () => {
    const { tiles, bodies } = await readBoth();
    const { store } = tiles.footprint;
    for (let y = -8; y < 20; y++) {
      for (let x = -6; x < 46; x++) {
        const { min, max } = tiles.cellBox(x, y);
        const center = vec((min.x + max.x) / 2, (min.y + max.y) / 2);
        if (bodies.overlap({ center, radius: 4 }).length > 0) expect(store.get(x, y, 0)).not.toBe(0);
        if (bodies.overlap({ min, max }).length === 0) expect(store.get(x, y, 0)).toBe(0);
      }
    }
  });
});
