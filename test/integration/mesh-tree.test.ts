import { build } from "esbuild";
import { afterAll, expect, test } from "vitest";
import { launchChromium } from "./chromium.js";

const contents = `
  import { MeshTree } from "./mesh.js";
  let instances = 0;
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, { construct: (Own, given) => (instances++, new Own(...given)) });
  const floor = (y) => [0, y, 0, 8, y, 0, 0, y, 8];
  // More than the memories that a page may have.
  const trees = Array.from({ length: 300 }, (_, i) => new MeshTree({ positions: floor(-i) }));
  trees[7].refit(floor(-0.5));
  const ray = { origin: { x: 1, y: 1, z: 1 }, direction: { x: 0, y: -1, z: 0 } };
  document.title = [instances > 0, trees[7].raycast(ray).distance, trees[299].raycast(ray).distance].join();`;
const stdin = { contents, resolveDir: process.env.PARTITIA_TEST_BUILD };
const { outputFiles } = await build({ stdin, bundle: true, minify: true, write: false });
const browser = await launchChromium();
afterAll(() => browser.close());

test.each([
  ["script-src 'unsafe-inline' 'wasm-unsafe-eval'", true],
  ["script-src 'unsafe-inline'", false],
])("in Chromium, under %s", async (policy, usesKernel) => {
  const page = await browser.newPage();
  await page.setContent(
    `<meta http-equiv="Content-Security-Policy" content="${policy}"><script>${outputFiles[0].text}</script>`,
  );
  expect(await page.title()).toBe(`${usesKernel},1.5,300`);
});
