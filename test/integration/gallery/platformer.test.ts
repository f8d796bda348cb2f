import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { encode } from "fast-png";
import { expect, test } from "vitest";
import { layer, level, project } from "../../formats/ldtk-files.js";
import { csvLayer, tmx } from "../../formats/tiled-files.js";
import { dataPath, hasData } from "../../support/data.js";
import { testOverlayAndCost, useExample } from "./example.js";
import { type Game, numbers } from "./game.js";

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
const PLAIN = [75, 68, 126];
const png = (color: number[]) =>
  encode({ width: 8, height: 8, data: Uint8Array.from({ length: 4 * 64 }, (_, i) => color[i % 4]) });
const noticeOf = ({ page }: Game) => page.locator("#notice").textContent();

test("a dropped Tiled map is played with its tileset and image, and a bad drop changes nothing", async () => {
  const game = await open();
  await game.until([], landed);
  for (const [files, message] of [
    [{ "room.tmx": ROOM }, /^room\.tmx needs ice\.tsx\. Drop them together\.$/],
    [{ "room.tmx": ROOM.slice(0, 60) }, /^room\.tmx could not be opened.*XML/],
    [{ "notes.txt": "hello" }, /None of these is a Tiled map/],
  ]) {
    await game.drop(files);
    expect(await game.notice()).toMatch(message);
    expect(await game.frame()).toMatchObject({ Feet: "3.5, 14.0", Underfoot: "tile 1 grass" });
  }

  await game.drop({ "ice.png": png([...MAGENTA, 255]), "ice.tsx": ICE, "room.tmx": ROOM });
  await game.settle(({ Feet }) => Feet !== "3.5, 14.0");
  await game.hold(["ArrowRight"], 1);
  expect(game.shown).toMatchObject({ Feet: "3.5, 2.0", Underfoot: "tile 1 ice" });
  // Four tiles, in a view that is 15 tiles and 240 pixels high.
  expect((await game.picture()).find(MAGENTA)).toHaveLength(4 * 16 * 16);
});

test("with no image, a broken one, an empty one or another one, plain shapes show the level", async () => {
  const game = await open();
  const images = [
    {},
    { "ice.png": "no picture" },
    { "ice.png": png([0, 0, 0, 0]) },
    { "cat.png": png([9, 9, 9, 255]) },
  ];
  for (const [i, image] of images.entries()) {
    const name = `<b>${i}.tmx`;
    await game.drop({ [name]: ROOM, "ice.tsx": ICE, ...image });
    await game.settle(({ Level }) => Level === name);
    expect(await noticeOf(game)).toMatch(/^Plain shapes stand in.*ice\.png\.$/);
    expect((await game.picture()).find(PLAIN, 2)).toHaveLength(4 * 16 * 16);
  }
});

test("a backdrop layer is drawn and not collided with, and so are image layers and tile objects", async () => {
  const game = await open();
  const [full, empty] = [
    [1, 1, 1, 1],
    [0, 0, 0, 0],
  ];
  const content = `<tileset firstgid="1" source="ice.tsx"/>${csvLayer([full, full, full])}${csvLayer([empty, empty, full])}
    <imagelayer><image source="sun.png"/></imagelayer>
    <objectgroup><object gid="1" x="0" y="-8" width="8" height="8"/></objectgroup>`;
  const map = tmx(content, { width: 4, height: 3, tilewidth: 8, tileheight: 8 });
  await game.drop({
    "a.tmx": map,
    "ice.tsx": ICE,
    "ice.png": png([...MAGENTA, 255]),
    "sun.png": png([255, 255, 0, 255]),
  });
  await game.settle(({ Level }) => Level === "a.tmx");
  await game.hold(["ArrowRight"], 1);
  expect(game.shown).toMatchObject({ Feet: "3.5, 2.0", Underfoot: "tile 1 ice" });
  expect(await noticeOf(game)).toBe("");
  const picture = await game.picture();
  expect(picture.find([255, 255, 0])).toHaveLength(16 * 16);
  expect(picture.find(MAGENTA).filter(({ y }) => y < 240 - 3 * 16)).toHaveLength(16 * 16);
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
  await game.settle(({ Level }) => Level !== "Cave");
  await game.until([], landed);
  expect(game.shown).toMatchObject({ Level: "Crater", Underfoot: "tile 3 lava" });
  await game.press("KeyN");
  await game.settle(({ Level }) => Level === "Cave");
});

test("a dropped world is played map by map, each at its place", async () => {
  const room = ROOM.replace("art/", "../art/");
  const maps = [
    { fileName: "rooms/west.tmx", x: -320, y: -80, width: 32, height: 24 },
    { fileName: "rooms/east.tmx", x: 4000, y: 160, width: 32, height: 24 },
  ];
  const world = JSON.stringify({ maps, onlyShowAdjacentMaps: false, type: "world" });
  const parts = { "east.tmx": room, "ice.tsx": ICE, "ice.png": png([...MAGENTA, 255]) };
  const game = await open();
  await game.drop({ ...parts, "land.world": world });
  expect(await game.notice()).toBe("land.world needs west.tmx. Drop them together.");
  await game.drop({ ...parts, "land.world": JSON.stringify({ patterns: [{ regexp: "(.+)" }] }) });
  expect(await game.notice()).toMatch(/^land\.world could not be opened.*by a pattern/);

  await game.drop({ ...parts, "west.tmx": room, "LAND.WORLD": world });
  for (const [name, Feet] of [
    ["rooms/west.tmx", "-36.5, -8.0"],
    ["rooms/east.tmx", "503.5, 22.0"],
  ]) {
    await game.settle(({ Level }) => Level === name);
    await game.hold(["ArrowRight"], 1);
    expect(game.shown).toMatchObject({ Feet, Underfoot: "tile 1 ice" });
    expect((await game.picture()).find(MAGENTA)).toHaveLength(4 * 16 * 16);
    expect(await noticeOf(game)).toBe("");
    await game.press("KeyN");
  }
});

test("no seam shows between the tiles of a map that its world puts between the screen's pixels", async () => {
  const game = await open();
  const room = ROOM.replace('tilewidth="8" tileheight="8"', 'tilewidth="32" tileheight="32"');
  const world = JSON.stringify({ maps: [{ fileName: "room.tmx", x: 7, y: -3 }] });
  await game.drop({ "a.world": world, "room.tmx": room, "ice.tsx": ICE });
  await game.settle(({ Level }) => Level === "room.tmx");
  expect((await game.picture()).find(PLAIN, 2)).toHaveLength(4 * 16 * 16);
});

/** Runs in the page, to spare some thousand round trips. What the readouts show after each key has been held. */
function tryKeys() {
  const hold = (code: string, frames: number) => {
    dispatchEvent(new KeyboardEvent("keydown", { code }));
    const shown = Array.from({ length: frames }, () => window.runFrame(5 / 60, false)).at(-1);
    dispatchEvent(new KeyboardEvent("keyup", { code }));
    return shown;
  };
  return [hold("", 1), hold("", 1), hold("ArrowUp", 1), hold("ArrowLeft", 1), hold("ArrowRight", 2)];
}

async function expectPlayable(game: Game, name: string) {
  const notice = await noticeOf(game);
  const seen = await game.page.evaluate(tryKeys);
  const [start, still, up, left, right] = seen.map(({ Feet }) => numbers(Feet));
  if (seen[0].Underfoot === "seen from above") expect(notice, name).toMatch(/no ledge to stand on/);
  else expect(seen[1].Underfoot, name).toMatch(/^tile/);
  expect(still, name).toEqual(start);
  expect(up[1], name).toBeLessThan(still[1]);
  expect(right[0], name).toBeGreaterThan(left[0]);
  return seen[0].Underfoot;
}

test.skipIf(!hasData)(
  "in every level made in the real editors, the player stands still, and moves when asked",
  async () => {
    const game = await open();
    const files = ["tiled", "ldtk"].flatMap((folder) =>
      readdirSync(dataPath(folder), { recursive: true }).map((path) => join(dataPath(folder), path)),
    );
    const maps = files.filter((path) => /(\.(tm[xj]|ldtk)|(map|platformer)\.json)$/.test(path));
    const parts = files.filter((path) => /(\.(ts[xj]|tx|ldtkl)|tileset\.json)$/.test(path));
    expect(maps.length).toBeGreaterThan(50);
    for (const [i, path] of maps.entries()) {
      // Of two with one name, the later is dropped: the one beside the map.
      const companions = [...parts, ...parts.filter((part) => part.startsWith(`${dirname(path)}/`))];
      const content = readFileSync(path);
      const project = path.endsWith(".ldtk") && JSON.parse(content.toString());
      const name = `${i} ${basename(path)}`;
      const levels = project
        ? [project, ...(project.worlds ?? [])].flatMap(({ levels }) => levels.map(({ identifier }) => identifier))
        : [name];
      await game.drop({
        [name]: content,
        ...Object.fromEntries(companions.map((other) => [basename(other), readFileSync(other)])),
      });
      for (const [n, level] of levels.entries()) {
        if (n > 0) await game.press("KeyN");
        await game.settle(async ({ Level }) => {
          expect(await noticeOf(game), path).not.toMatch(/needs|could not/);
          return Level === level;
        });
        const underfoot = await expectPlayable(game, `${path} ${level}`);
        if (/platformer|GridVania/.test(path)) expect(underfoot, `${path} ${level}`).not.toBe("seen from above");
      }
    }
  },
);
