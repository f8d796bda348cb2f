import { join, resolve } from "node:path";
import { encode } from "fast-png";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchChromium } from "../chromium.js";
import { blockWith } from "./recipe.js";

const [WIDTH, HEIGHT, OFFSET] = [24, 20, 7];
const ROWS = ["#..........#", "#..........#", "#..........#", "#..........#", "#.....#....#", "############"];
const [COLUMNS, FLOOR] = [ROWS[0].length, OFFSET + 5 * HEIGHT];
const size = { tilewidth: WIDTH, tileheight: HEIGHT };
const extent = { width: COLUMNS, height: ROWS.length };
const data = [...ROWS.join("")].map((mark) => Number(mark === "#"));

const image = (width, height) =>
  Buffer.from(encode({ width, height, data: new Uint8Array(4 * width * height).fill(200) }));
const FILES = {
  "/": `<!doctype html>
    <script type="importmap">{ "imports": { "partitia": "/partitia/index.js", "phaser": "/phaser.js" } }</script>
    <script type="module">
      ${blockWith("extends Phaser.Scene")}
      Object.assign(window, { game, Phaser, partitia: await import("partitia") });
    </script>`,
  "/tiles.png": image(WIDTH, HEIGHT),
  "/hero.png": image(14, 30),
  "/map.json": JSON.stringify({
    orientation: "orthogonal",
    ...size,
    ...extent,
    tilesets: [{ firstgid: 1, name: "stone", image: "tiles.png", imagewidth: WIDTH, imageheight: HEIGHT, ...size }],
    layers: [
      {
        type: "tilelayer",
        name: "Ground",
        x: 0,
        y: 0,
        offsetx: OFFSET,
        offsety: OFFSET,
        opacity: 1,
        visible: true,
        ...extent,
        data,
      },
      { type: "objectgroup", name: "Objects", objects: [{ name: "Start", point: true, x: 70, y: 50 }] },
    ],
  }),
};

let browser = null;
let page = null;
const errors = [];

beforeAll(async () => {
  browser = await launchChromium();
  page = await browser.newPage();
  page.on("pageerror", (error) => errors.push(error.message));
  await page.route("**", (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname in FILES)
      return route.fulfill({ body: FILES[pathname], contentType: pathname === "/" ? "text/html" : undefined });
    if (pathname === "/phaser.js")
      return route.fulfill({ path: resolve("node_modules/phaser/dist/phaser.esm.min.js") });
    if (!pathname.startsWith("/partitia/")) return route.abort();
    return route.fulfill({ path: join(process.env.PARTITIA_TEST_BUILD, pathname.slice("/partitia/".length)) });
  });
  await page.goto("http://127.0.0.1/");
  await page.waitForFunction(() => window.game?.scene.scenes[0]?.children?.getByName("hero"));
  await page.evaluate(() => game.loop.stop());
});

afterAll(() => browser?.close());

/** Where the hero is after Phaser has run these frames at 90 Hz. */
async function play(frames, keys = []) {
  for (const key of keys) await page.keyboard.down(key);
  const position = await page.evaluate((frames) => {
    for (let i = 0; i < frames; i++) game.step(performance.now(), 1000 / 90);
    const { x, y } = game.scene.scenes[0].children.getByName("hero");
    return [x, y];
  }, frames);
  for (const key of keys) await page.keyboard.up(key);
  return position;
}

test("the hero lands, stops at a block, jumps it, and starts again with the scene", async () => {
  expect(await play(90)).toEqual([70, FLOOR]);
  expect(await play(90, ["ArrowRight"])).toEqual([OFFSET + 6 * WIDTH - 7, FLOOR]);
  await play(10, ["ArrowUp"]);
  expect(await play(180, ["ArrowRight"])).toEqual([OFFSET + 11 * WIDTH - 7, FLOOR]);
  await page.evaluate(() => void game.scene.scenes[0].scene.restart());
  expect(await play(90)).toEqual([70, FLOOR]);
  expect(errors).toEqual([]);
});

test("Phaser's objects pass or are refused as the guide says", async () => {
  const outcomes = await page.evaluate(() => {
    const { Geom } = Phaser;
    const [scene] = game.scene.scenes;
    const hero = scene.children.getByName("hero");
    const tile = scene.children.list[0].getTileAt(6, 4);
    const ellipse = new Geom.Ellipse(0, 0, 8, 4);
    const bodies = new partitia.BodyGrid({ dimensions: 2 });
    const outcome = (shape) => {
      try {
        bodies.set(0, shape);
        const { min, max } = bodies.bounds();
        return [min.x, min.y, max.x, max.y].map(Math.round).join(" ");
      } catch (error) {
        return error.name;
      }
    };
    return {
      passed: [
        new Geom.Rectangle(1, 2, 3, 4),
        new Geom.Circle(5, 5, 2),
        new Geom.Polygon([0, 0, 4, 0, 0, 3]),
        { points: ellipse.getPoints(16) },
        tile.getBounds(),
      ].map(outcome),
      refused: [hero, tile, ellipse, scene.cameras.main, scene.input.activePointer].map(outcome),
    };
  });
  expect(outcomes).toEqual({
    passed: ["1 2 4 6", "3 3 7 7", "0 0 4 3", "-4 -2 4 2", "151 87 175 107"],
    refused: Array(5).fill("TypeError"),
  });
});
