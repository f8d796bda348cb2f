import { readTiled, readTiledWorld } from "partitia/formats";
import { expect, test } from "vitest";
import { box, vec } from "./levels.js";
import { csvLayer, sheet, tmx } from "./tiled-files.js";

const room = (map = {}) =>
  tmx(
    `<tileset firstgid="1" source="../sets/t.tsx"/>${csvLayer([[1]])}
    <objectgroup><object x="1" y="2"/></objectgroup><imagelayer><image source="sky.png"/></imagelayer>`,
    map,
  );
const FILES = {
  "maps/a.tmx": room(),
  "maps/b.tmx": room({ parallaxoriginx: 5 }),
  "maps/iso.tmx": room({ orientation: "isometric", tilewidth: 32 }),
  "sets/t.tsx": sheet(['<object y="8" width="16" height="8"/>']),
};
const worldOf = (...maps) => ({ type: "world", maps: maps.map(([fileName, x, y]) => ({ fileName, x, y })) });
const read = (world, options) => readTiledWorld(world, { resolve: (path) => FILES[path], ...options });

test("each map lies at its place, under its file's name, and a shared tileset is fetched once", async () => {
  const asked = [];
  const resolve = (path) => asked.push(path) && FILES[path];
  const levels = await read(worldOf(["maps/a.tmx", 0, 0], ["maps\\b.tmx", -64, 32], ["maps/a.tmx", 99, 0]), {
    resolve,
  });
  expect(asked).toEqual(["maps/a.tmx", "maps/b.tmx", "sets/t.tsx"]);
  expect(levels.map(({ bounds }) => bounds.min.x)).toEqual([0, -64, 99]);
  expect(levels[1]).toMatchObject({
    name: "maps/b.tmx",
    bounds: box(-64, 32, 0, 64),
    parallaxOrigin: vec(-59, 32),
    objects: [{ position: vec(-63, 34) }],
    images: [{ image: "maps/sky.png", position: vec(-64, 32) }],
  });
  expect(levels[1].tile(1).image).toBe("sets/sheet.png");
  levels[0].layers[0].tiles.define(1, { layers: 0 });
  expect(levels[1].layers[0].tiles.raycast({ origin: vec(-60, 0), direction: vec(0, 1) }).distance).toBe(40);
});

test("an isometric map is placed by the box around its picture", async () => {
  const [{ toScreen, bounds, images }] = await read(worldOf(["maps/iso.tmx", 100, 50]));
  expect([toScreen(bounds.min), toScreen(images[0].position)]).toEqual([vec(132, 50), vec(100, 50)]);
});

test.each([
  [{ patterns: [{ regexp: "m(\\d+)_(\\d+)" }] }, /^Tiled world: it finds its maps by a pattern/],
  [{ maps: [{ x: 1 }] }, /^Tiled world, map 0: "fileName" is missing/],
  [worldOf(["maps/a.tmx", "far"]), /map 0: "x" must be a number/],
  [worldOf(["gone.tmx"]), /map 0: it needs the file "gone.tmx"/],
  [worldOf(["//host/a.tmx"]), /only paths are followed/],
  [worldOf(["sets/t.tsx"]), /^sets\/t.tsx: expected a Tiled map, but this is a Tiled tileset/],
  [FILES["maps/a.tmx"], /expected a Tiled world, but this is a Tiled map/],
])("a bad world is refused by place and cause: %#", async (world, message) => {
  await expect(read(world)).rejects.toMatchObject({ name: "FormatError", message: expect.stringMatching(message) });
});

test("maxCells counts the cells of all maps", async () => {
  const world = (count) => worldOf(...Array(count).fill(["maps/a.tmx"]));
  expect(await read(world(3), { maxCells: 10 })).toHaveLength(3);
  await expect(read(world(11), { maxCells: 10 })).rejects.toThrow("raise options.maxCells");
});

test("readTiled names a world that it is given", async () => {
  await expect(readTiled(worldOf())).rejects.toThrow("expected a Tiled map, but this is a Tiled world");
});
