import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchChromium } from "./chromium.js";

const PAGE = `<!doctype html>
<script type="module">
  import * as storage from "./idb-keyval.js";
  import { VoxelStore } from "./voxel.js";

  const generate = ({ from }, values) => values.fill(from.y < 0 ? 1 : 0);
  globalThis.storage = storage;
  globalThis.world = new VoxelStore({ storage, generate, maxChunks: 30 });
</script>`;

const server = createServer(async ({ url }, response) => {
  if (url === "/") return response.writeHead(200, { "content-type": "text/html" }).end(PAGE);
  const built = join(process.env.PARTITIA_TEST_BUILD, basename(url));
  const code = await readFile(url === "/idb-keyval.js" ? "node_modules/idb-keyval/dist/index.js" : built).catch(
    () => {},
  );
  response.writeHead(code ? 200 : 404, { "content-type": "text/javascript" }).end(code);
});
let browser: Browser;

beforeAll(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  browser = await launchChromium();
});
afterAll(async () => {
  await browser?.close();
  server.close();
});

/** Each has an IndexedDB of its own. */
async function openPage() {
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  return page;
}

test("edits outlive eviction and a reload of the page", async () => {
  const page = await openPage();
  const stats = await page.evaluate(async () => {
    const anchor = world.anchor({ x: 0, y: 0, z: 0 });
    for (let step = 0; step < 20; step++) {
      anchor.moveTo({ x: -16 * step, y: 0, z: 0 });
      await world.settle();
      world.set(-16 * step, -1, 3, 65535 - step);
    }
    await world.flush();
    return world.stats;
  });
  expect(stats).toMatchObject({ chunks: 30, dirty: 0, failed: 0 });

  await page.reload();
  const found = await page.evaluate(async () => {
    const before = world.get(0, -1, 3);
    const cells = { from: { x: -16 * 19, y: -1, z: 3 }, to: { x: 1, y: 0, z: 4 } };
    await world.load(cells);
    return {
      before,
      edits: [...world.read(cells)].filter((value) => value !== 1),
      keys: (await storage.keys()).length,
    };
  });
  expect(found).toEqual({ before: -1, edits: Array.from({ length: 20 }, (_, i) => 65535 - 19 + i), keys: 21 });
});

test("a damaged record is reported, and left as it is", async () => {
  const page = await openPage();
  await page.evaluate(() => storage.set("0_0_0", new TextEncoder().encode("PVXC")));
  await page.reload();
  const found = await page.evaluate(async () => {
    world.anchor({ x: 0, y: 0, z: 0 });
    const error = await world.settle().catch(String);
    await world.flush();
    return { error, chunks: world.stats.chunks, length: (await storage.get("0_0_0")).length };
  });
  expect(found).toEqual({
    error: expect.stringContaining("FormatError: Chunk 0_0_0 is truncated"),
    chunks: 26,
    length: 4,
  });
});
