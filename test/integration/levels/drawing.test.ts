// Set PARTITIA_PICTURES to a folder, and it keeps each drawing there beside Tiled's.

import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { build } from "esbuild";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { layer, level, project, tile } from "../../formats/ldtk-files.js";
import { dataPath, hasData } from "../../support/data.js";
import { launchChromium } from "../chromium.js";
import { EXACT_MAPS, scene, TURNED_MAPS } from "./drawing-maps.js";
import {
  areaOf,
  colorAt,
  paint,
  prepare,
  rasterize,
  root,
  run,
  seedOf,
  TIME,
  write,
  writeWorld,
} from "./rasterizer.js";

const keep = process.env.PARTITIA_PICTURES;
/** Some maps look for their images several folders up. */
const folder = join(root, "a/b/c");
const PUBLIC_MAPS = hasData ? Object.keys(JSON.parse(readFileSync(dataPath("expected.json"), "utf8")).tiled) : [];
/** Those with tiles that are turned, or objects between pixels. */
const OFF_PIXEL_MAPS = /60x60x30|orthogonal-(complex|infinite)/;
let browser: Browser;
let page: Page;

async function compare(world, reference, area, options = {}) {
  const args = [relative(root, world), relative(root, reference), area, { time: TIME, keep, ...options }];
  const { picture, ...counts } = await page.evaluate((args) => globalThis.drawing.compare(...args), args);
  const name = relative(folder, world).replaceAll("/", "-") + (options.spoil ?? "");
  if (keep) {
    write(join(keep, `${name}.ours.png`), Buffer.from(picture.split(",")[1], "base64"));
    cpSync(reference, join(keep, `${name}.tiled.png`));
  }
  return counts;
}

/** Has both draw a map, in a world of its own. */
async function drawBoth(path, options) {
  const area = await areaOf(path);
  // The rasterizer cannot open templates, so the editor makes it a copy without them.
  const plain = /template(=|":)/.test(readFileSync(path, "utf8")) ? `${path}.plain.tmx` : path;
  if (plain !== path) await run("tiled", "--detach-templates", "--export-map", "tmx", path, plain);
  for (const map of [path, plain]) writeWorld(`${map}.world`, [{ fileName: basename(map), x: 0, y: 0 }], area);
  return compare(`${path}.world`, await rasterize(`${plain}.world`), area, options);
}

function ownMap(name, text) {
  const path = join(folder, "own", `${name}.tmx`);
  write(path, text);
  prepare(path);
  return path;
}

function expectSame({ painted, different }) {
  expect(painted).toBeGreaterThan(500);
  expect(different).toBe(0);
}

/** The browser smooths the edge of a picture that is turned or lies between pixels, and Qt does not. */
function expectSameButForEdges({ painted, different, inPatches }) {
  expect(painted).toBeGreaterThan(500);
  expect(different / painted).toBeLessThan(0.08);
  expect(inPatches).toBe(0);
}

beforeAll(async () => {
  const library = process.env.PARTITIA_TEST_BUILD;
  const { outputFiles } = await build({
    entryPoints: ["test/integration/levels/drawing-page.js"],
    alias: { partitia: join(library, "index.js"), "partitia/formats": join(library, "formats.js") },
    tsconfigRaw: {},
    bundle: true,
    globalName: "drawing",
    write: false,
  });
  browser = await launchChromium();
  page = await browser.newPage();
  await page.route("**", (route) => {
    const path = join(root, decodeURIComponent(new URL(route.request().url()).pathname));
    return route.fulfill(route.request().isNavigationRequest() ? { body: "", contentType: "text/html" } : { path });
  });
  await page.goto("http://localhost/");
  await page.addScriptTag({ content: outputFiles[0].text });
});
afterAll(async () => {
  await browser?.close();
  rmSync(root, { recursive: true });
});

describe.skipIf(!hasData)("public maps look as in tmxrasterizer", () => {
  beforeAll(() => {
    cpSync(dataPath("tiled"), join(folder, "tiled"), { recursive: true });
    const files = readdirSync(join(folder, "tiled"), { recursive: true }).filter((name) => /\.(t\w+|json)$/.test(name));
    // TMX first, which also gives the sizes of image layers.
    for (const name of files.sort((a, b) => b.endsWith("x") - a.endsWith("x"))) prepare(join(folder, "tiled", name));
  });

  test.each(PUBLIC_MAPS)("%s", async (name) => {
    const counts = await drawBoth(join(folder, name));
    (OFF_PIXEL_MAPS.test(name) ? expectSameButForEdges : expectSame)(counts);
  });
});

describe("maps made for the purpose look as in tmxrasterizer", () => {
  test.each(Object.entries(EXACT_MAPS))("%s", async (name, map) => expectSame(await drawBoth(ownMap(name, map))));

  test.each(Object.entries(TURNED_MAPS))("%s", async (name, map) => {
    expectSameButForEdges(await drawBoth(ownMap(name, map)));
  });

  test("a world of three orientations", async () => {
    const [world, area] = [join(folder, "own/all.world"), { x: -300, y: -100, width: 800, height: 500 }];
    const places = { isometric: [-250, 30], "hexagonal-x-odd": [20, -60], "left-up": [150, 140] };
    const maps = Object.entries(places).map(([name, [x, y]]) => {
      return { fileName: basename(ownMap(name, EXACT_MAPS[name])), x, y };
    });
    writeWorld(world, maps, area);
    expectSame(await compare(world, await rasterize(world), area));
  });

  test("in a small view, a layer with parallax lies where an offset would put it", async () => {
    const map = { parallaxoriginx: 10, parallaxoriginy: 20 };
    const far = ownMap("parallax", scene(map, { ground: 'parallaxx="0.5" parallaxy="0.25"' }));
    const near = ownMap("offset", scene(map, { ground: 'offsetx="30" offsety="45"' }));
    const area = await areaOf(near);
    for (const path of [far, near]) writeWorld(`${path}.world`, [{ fileName: basename(path), x: 0, y: 0 }], area);
    const view = { x: 50, y: 60, width: 40, height: 40 };
    expectSame(await compare(`${far}.world`, await rasterize(`${near}.world`), area, { view }));
  });

  test.each(["tile", "flip", "offset", "order", "render order", "tint"])("a wrong %s shows", async (spoil) => {
    const { inPatches, different } = await drawBoth(ownMap("left-up", EXACT_MAPS["left-up"]), { spoil });
    expect(spoil === "offset" ? different : inPatches).toBeGreaterThan(20);
  });
});

test("an LDtk level shows its background, values, tiles and entities", async () => {
  const entity = (defUid, px) => {
    const __tile = { tilesetUid: 7, x: 1, y: 1, w: 8, h: 8 };
    return { __identifier: "E", defUid, px, __pivot: [0, 0], width: 12, height: 16, __tile };
  };
  const layers = [
    layer("Entities", { entityInstances: [entity(1, [40, 0]), entity(2, [60, 0]), entity(3, [80, 0])] }),
    layer("Tiles", { gridTiles: [tile(8, 0, 1, { f: 1 }), tile(28, 8, 0)] }),
    layer("IntGrid", { __tilesetDefUid: null, intGridCsv: [3, 3, 0, 0, 0, 0, 0, 0] }),
  ];
  const file = project({ levels: [level("A", layers, { iid: "a", worldX: 0, worldY: 0, __bgColor: "#0000ff" })] });
  const modes = ["Repeat", "Cover", "NineSlice"];
  file.defs.entities = modes.map((tileRenderMode, i) => ({
    uid: i + 1,
    tileRenderMode,
    nineSliceBorders: [2, 2, 2, 2],
  }));
  write(join(folder, "a.ldtk"), JSON.stringify(file));
  paint(join(folder, "art/cave.png"));

  const art = (x, y) => colorAt(x, y, seedOf("cave.png"));
  const colors = [
    [1, 9, [0, 0, 255, 255]],
    [1, 1, [255, 0, 0, 255]],
    [8, 5, art(18, 6)],
    [31, 8, art(4, 1)],
    [33, 8, [0, 0, 0, 0]],
    [51, 13, art(4, 6)],
    [71, 15, art(6, 8)],
    [72, 15, [0, 0, 0, 0]],
    [86, 15, art(3, 8)],
  ];
  const args = [relative(root, join(folder, "a.ldtk")), { x: 0, y: 0, width: 100, height: 20 }, colors];
  expect(await page.evaluate((args) => globalThis.drawing.sample(...args), args)).toEqual(colors.map((at) => at[2]));
});
