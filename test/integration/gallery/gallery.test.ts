import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import ts from "typescript";
import { createServer } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { TypedProject } from "../../docs/typed-project.js";
import { launchChromium } from "../chromium.js";
import { Game } from "./game.js";
import { GALLERY, SOFTWARE_GL } from "./site.js";

const EXAMPLES = ["runner", "asteroids", "platformer", "voxels", "level", "march"];

test("the server of `npm run demo` shows six pictures, and each leads to a game that starts", async () => {
  const cacheDir = mkdtempSync(join(tmpdir(), "partitia-gallery-"));
  const server = await createServer({
    root: GALLERY,
    cacheDir,
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0, watch: null },
  });
  const browser = await launchChromium(SOFTWARE_GL);
  onTestFinished(async () => {
    await browser.close();
    await server.close();
    rmSync(cacheDir, { recursive: true });
  });
  await server.listen();

  const game = await Game.open(browser, server.resolvedUrls.local[0]);
  const { page } = game;
  const widths = await page.locator("main img").evaluateAll((images) => images.map((image) => image.naturalWidth));
  expect(widths).toEqual(EXAMPLES.map(() => 960));
  await page.setViewportSize({ width: 390, height: 240 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  for (const [i, name] of EXAMPLES.entries()) {
    await page.locator("main a").nth(i).dispatchEvent("click");
    await page.waitForURL(`**/${name}/index.html`);
    await game.settle();
    await page.locator("header a").dispatchEvent("click");
    await page.waitForURL((url) => url.pathname === "/index.html");
  }
  expect(game.problems).toEqual([]);
}, 240_000);

test("the pictures are small", () => {
  for (const name of EXAMPLES)
    expect(readFileSync(join(GALLERY, `screenshots/${name}.jpg`)).length).toBeLessThan(80_000);
});

test("the examples compile against the published types, which lack the internal members", () => {
  const project = new TypedProject();
  onTestFinished(() => project.remove());
  project.create();
  const types = join(project.folder, "dist");
  const paths = { partitia: [join(types, "index.d.ts")], "partitia/*": [join(types, "*.d.ts")] };
  const { fileNames, options } = ts.getParsedCommandLineOfConfigFile(join(GALLERY, "tsconfig.json"), { paths }, ts.sys);
  expect(fileNames).toEqual(expect.arrayContaining(EXAMPLES.map((name) => join(GALLERY, name, "main.ts"))));
  const errors = ts.getPreEmitDiagnostics(ts.createProgram(fileNames, options));
  expect(ts.formatDiagnostics(errors, ts.createCompilerHost(options))).toBe("");
}, 240_000);
