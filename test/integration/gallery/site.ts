import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, preview } from "vite";
import { launchChromium } from "../chromium.js";
import { Game } from "./game.js";

export const GALLERY = fileURLToPath(new URL("../../../examples/gallery", import.meta.url));
export const SOFTWARE_GL = [
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  "--disable-accelerated-2d-canvas",
];

/** Builds one example, serves it from a subfolder on loopback, and starts a browser for it. */
export async function serveExample(name: string) {
  const outDir = mkdtempSync(join(tmpdir(), "partitia-gallery-"));
  const config = { root: GALLERY, logLevel: "error", build: { outDir } } as const;
  const input = join(GALLERY, name, "index.html");
  const onlyThisPage = { name: "one-page", options: (options) => ({ ...options, input }) };
  await build({ ...config, plugins: [onlyThisPage], build: { outDir, minify: false } });
  const server = await preview({ ...config, base: "/gallery/", preview: { host: "127.0.0.1", port: 0 } });
  const browser = await launchChromium(SOFTWARE_GL);
  return {
    /** `prepare` runs in the page before its scripts, and then nothing waits for the game to start. */
    async open(viewport?: { width: number; height: number }, prepare?: () => void) {
      const game = await Game.open(browser, `${server.resolvedUrls.local[0]}${name}/index.html`, viewport, prepare);
      if (!prepare) await game.settle();
      return game;
    },
    async close() {
      await browser.close();
      await server.close();
      rmSync(outDir, { recursive: true });
    },
  };
}
