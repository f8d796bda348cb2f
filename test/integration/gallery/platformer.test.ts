import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { encode } from "fast-png";
import { expect, test } from "vitest";
import { layer, level, project } from "../../formats/ldtk-files.js";
import { csvLayer, tmx } from "../../formats/tiled-files.js";
import { dataPath, hasData } from "../../support/data.js";
import { testOverlayAndCost, useExample } from "./example.js";
import { numbers } from "./game.js";

const open = useExample("platformer");
testOverlayAndCost(open);

const landed = ({ Underfoot }) => Underfoot !== "air";
const past =
  (x: number) =>
  ({ Feet }) =>
    numbers(Feet)[0] > x;

test("a plank lets the player up through it, holds them, and lets them drop", async () => {
  const game = await open();
  await game.until([], landed);
  expect(game.shown).toMatchObject({ Feet: "3.5, 14.0", Underfoot: "tile 1 grass" });
  await game.hold(["Space"], 0);
  await game.until([], landed);
  expect(game.shown).toMatchObject({ Feet: "3.5, 12.0", Underfoot: "tile 5 plank" });
  await game.hold(["ArrowDown"], 1);
  expect(game.shown).toMatchObject({ Feet: "3.5, 14.0", Underfoot: "tile 1 grass" });
});

test("the player keeps to the slopes of the hill, and rides the lift to the ledge", async () => {
  const game = await open();
  const seen = await game.until(["ArrowRight"], past(18));
  expect(new Set(seen.map(({ Underfoot }) => Underfoot))).toEqual(new Set(["tile 1 grass", "tile 3 slope"]));
  for (const [x, y] of seen.map(({ Feet }) => numbers(Feet))) {
    // The hill rises from x = 8 and falls to x = 17, and a corner 0.3 from the feet rests on it.
    const height = Math.max(0, Math.min(3, x + 0.3 - 8, 17 - (x - 0.3)));
    expect(Math.abs(14 - height - y)).toBeLessThan(0.11);
  }
  expect(game.shown.Coins).toBe("3");

  // The lift is one-way, so a player who falls into its pit jumps up through it.
  await game.until(["ArrowRight"], past(41));
  await game.until(["Space"], ({ Underfoot }) => Underfoot === "lift");
  await game.until([], ({ Feet }) => numbers(Feet)[1] === 14);
  const ride = await game.until([], ({ Feet }) => numbers(Feet)[1] === 6);
  expect(ride.length).toBeGreaterThan(20);
  expect(new Set(ride.map(({ Underfoot }) => Underfoot))).toEqual(new Set(["lift"]));
  await game.hold(["ArrowRight"], 1.5);
  expect(game.shown).toMatchObject({ Feet: "47.5, 6.0", Underfoot: "tile 1 grass", Coins: "7" });
});

const ROOM = tmx(
  `<tileset firstgid="1" source="art/ice.tsx"/>${csvLayer([
    [0, 0, 0, 0],
    [0, 0, 0, 0],
    [1, 1, 1, 1],
  ])}`,
  {
    width: 4,
    height: 3,
    tilewidth: 8,
    tileheight: 8,
  },
);
const ICE = `<tileset name="ice" tilewidth="8" tileheight="8" tilecount="1" columns="1">
  <image source="ice.png" width="8" height="8"/><tile id="0" type="ice"/></tileset>`;
const MAGENTA = [255, 0, 255];

test("a dropped Tiled map is played with its tileset and image, and a bad drop changes nothing", async () => {
  const game = await open();
  await game.until([], landed);
  for (const [files, message] of [
    [{ "room.tmx": ROOM }, /ice\.tsx.*drop it together with the map/],
    [{ "room.tmx": ROOM.slice(0, 60) }, /XML/],
    [{ "room.tmx": ROOM, "ice.tsx": ICE, "ice.png": "no picture" }, /ice\.png/],
    [{ "notes.txt": "hello" }, /None of these is a Tiled map/],
  ]) {
    await game.drop(files);
    expect(await game.notice()).toMatch(message);
    expect(await game.frame()).toMatchObject({ Feet: "3.5, 14.0", Underfoot: "tile 1 grass" });
  }

  const data = Uint8Array.from({ length: 3 * 64 }, (_, i) => MAGENTA[i % 3]);
  await game.drop({ "ice.png": encode({ width: 8, height: 8, channels: 3, data }), "ice.tsx": ICE, "room.tmx": ROOM });
  await game.settle(({ Feet }) => Feet !== "3.5, 14.0");
  await game.hold(["ArrowRight"], 1);
  expect(game.shown).toMatchObject({ Feet: "3.5, 2.0", Underfoot: "tile 1 ice" });
  // Four tiles, in a view that is 15 tiles and 240 pixels high.
  expect((await game.picture()).find(MAGENTA)).toHaveLength(4 * 16 * 16);
});

test("an LDtk project from the file dialog is played, and N steps through its levels", async () => {
  const floor = (name: string, value: number) =>
    level(name, [layer("IntGrid", { intGridCsv: [0, 0, 0, 0, value, value, value, value] })], { worldX: 0, worldY: 0 });
  const buffer = Buffer.from(JSON.stringify(project({ levels: [floor("Cave", 1), floor("Crater", 3)] })));
  const game = await open();
  await game.page.setInputFiles("input", { name: "world.ldtk", mimeType: "application/json", buffer });
  await game.settle(({ Level }) => Level === "Cave");
  await game.hold(["ArrowLeft"], 1);
  expect(game.shown).toMatchObject({ Feet: "0.5, 1.0", Underfoot: "tile 1 rock" });
  await game.press("KeyN");
  await game.until([], landed);
  expect(game.shown).toMatchObject({ Level: "Crater", Underfoot: "tile 3 lava" });
  expect((await game.press("KeyN")).Level).toBe("Cave");
});

test.skipIf(!hasData)("levels made in the real editors can be stood on and jumped in", async () => {
  const game = await open();
  for (const path of [
    "tiled/phaser/platformer.json",
    "ldtk/Typical_2D_platformer_example.ldtk",
    "tiled/phaser/platformer.tmx",
    "ldtk/WorldMap_GridVania_layout.ldtk",
  ]) {
    const before = game.shown;
    await game.drop({ [basename(path)]: readFileSync(dataPath(path)) });
    await game.settle(({ Level, Feet }) => Level !== before.Level || Feet !== before.Feet);
    await game.until([], landed, 2);
    const standing = numbers(game.shown.Feet)[1];
    await game.hold(["Space"], 0);
    expect(numbers(game.shown.Feet)[1], path).toBeLessThan(standing - 0.5);
  }
});
