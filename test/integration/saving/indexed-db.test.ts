import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, dirname, join } from "node:path";
import { fileStorage } from "partitia/node";
import { VoxelStore } from "partitia/voxel";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { blocksOf } from "../../docs/blocks.js";
import { Project } from "../../docs/project.js";
import { launchChromium } from "../chromium.js";

const PAGE = `<!doctype html>
<script type="importmap">{ "imports": { "fflate": "/fflate.js", "partitia/voxel": "/voxel.js" } }</script>
<script type="module">
  import * as keyval from "../idb-keyval.js";
  import { indexedDbStorage, VoxelStore } from "../voxel.js";

  const generate = ({ from }, values) => values.fill(from.y < 0 ? 1 : 0);
  const storage = indexedDbStorage();
  const create = (options) => new VoxelStore({ storage, generate, ...options });
  /** The first count chunks along x, down to their top layer of ground. */
  const strip = (count) => ({ from: { x: 0, y: -1, z: 0 }, to: { x: 16 * count, y: 0, z: 16 } });
  Object.assign(globalThis, { keyval, indexedDbStorage, storage, create, strip, world: create({ maxChunks: 30 }) });
</script>`;

const PACKAGES = {
  "/idb-keyval.js": "node_modules/idb-keyval/dist/index.js",
  "/fflate.js": "node_modules/fflate/esm/browser.js",
};

const server = createServer(async ({ url }, response) => {
  if (url === "/") return response.writeHead(200, { "content-type": "text/html" }).end(PAGE);
  const built = join(process.env.PARTITIA_TEST_BUILD, basename(url));
  const code = await readFile(PACKAGES[url] ?? built).catch(() => {});
  response.writeHead(code ? 200 : 404, { "content-type": "text/javascript" }).end(code);
});
let browser: Browser;

beforeAll(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  browser = await launchChromium(["--disable-gpu", "--js-flags=--expose-gc"]);
});
afterAll(async () => {
  await browser?.close();
  server.close();
});

/** Without another tab to open it beside, it has an IndexedDB of its own. */
async function openPage(beside?) {
  const context = beside?.context() ?? (await browser.newContext());
  if (!beside) onTestFinished(() => context.close());
  const page = await context.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  return page;
}

/** What a new store finds in the first cells of the ground. */
const firstCells = (page, count) =>
  page.evaluate(async (count) => {
    const fresh = create();
    await fresh.load(strip(1));
    return [...fresh.read(strip(1)).subarray(0, count)];
  }, count);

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
      keys: (await Array.fromAsync(storage.keys())).length,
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

test("a world that idb-keyval saved opens, and a name keeps worlds apart", async () => {
  const page = await openPage();
  const found = await page.evaluate(async () => {
    const old = create({ storage: { get: keyval.get, set: keyval.set } });
    await old.load(strip(1));
    old.set(0, -1, 0, 7);
    await old.flush();
    await keyval.set("a", 1, keyval.createStore("taken", "settings"));
    const refusal = await indexedDbStorage("taken").get("meta").catch(String);
    return [await Array.fromAsync(indexedDbStorage("nether").keys()), refusal];
  });
  expect(found).toEqual([[], expect.stringContaining('"taken" has no "keyval" store')]);
  expect(await firstCells(page, 2)).toEqual([7, 1]);
});

test("the guide's backup of a folder opens whole from IndexedDB", async () => {
  const [backUp, restore] = blocksOf("docs/streaming.md").filter(({ code }) => code.includes("world.zip"));
  const project = new Project();
  project.create();
  onTestFinished(() => project.remove());
  const folder = dirname(project.write(backUp, "mjs", ""));
  const region = { from: { x: -48, y: -32, z: -48 }, to: { x: 48, y: 32, z: 48 } };
  const open = async () => {
    const world = new VoxelStore({ storage: fileStorage(join(folder, "world")) });
    await world.load(region);
    return world;
  };
  const played = await open();
  played.write(
    region,
    played.read(region).map((_, i) => (i % 7 === 0 ? i : 0)),
  );
  await played.flush();
  await project.run(backUp);

  const page = await openPage();
  await page.route("**/world.zip", (route) => route.fulfill({ path: join(folder, "world.zip") }));
  await page.addScriptTag({ type: "module", content: `${restore.code}globalThis.restored = world;` });
  await page.waitForFunction("globalThis.restored");
  await page.reload();
  const found = await page.evaluate(async (region) => {
    const world = create({ storage: indexedDbStorage("restored"), generate: undefined });
    await world.load(region);
    return world.read(region).join();
  }, region);
  expect(found === (await open()).read(region).join()).toBe(true);
});

test("a backup lists the chunks that only the journal holds", async () => {
  const page = await openPage();
  const keys = await page.evaluate(async () => {
    const stalled = create({ storage: { ...storage, update: () => new Promise(() => {}) } });
    await stalled.load(strip(3));
    stalled.fill(strip(3), 9);
    dispatchEvent(new Event("pagehide"));
    return [localStorage.length, await Array.fromAsync(storage.keys()), localStorage.length];
  });
  expect(keys).toEqual([1, ["0_-1_0", "1_-1_0", "2_-1_0"], 0]);
});

test.each(["indexedDbStorage", "get and set"])("two tabs that race over %s lose no edit", async (kind) => {
  const first = await openPage();
  const tabs = [first, await openPage(first)];
  for (const tab of tabs) {
    await tab.evaluate(async (plain) => {
      if (plain) world = create({ storage: { get: keyval.get, set: keyval.set } });
      await world.load(strip(1));
    }, kind !== "indexedDbStorage");
  }
  async function edit(parity) {
    for (let i = parity; i < 256; i += 2) {
      world.set(i & 15, -1, i >> 4, 2 + i);
      await world.flush();
    }
  }
  await Promise.all(tabs.map((tab, parity) => tab.evaluate(edit, parity)));
  expect(await firstCells(first, 256)).toEqual(Array.from({ length: 256 }, (_, i) => 2 + i));
});

test.each([
  ["a reload", "location.reload()", "load"],
  ["a link", 'location.href = "/?elsewhere"', "load"],
  ["a closed tab", "close()", "close"],
])("500 dirty chunks survive %s, with saves in flight in two tabs", async (_, leave, event) => {
  const other = await openPage();
  // A script may close only a tab that a script opened.
  const [page] = await Promise.all([
    other.context().waitForEvent("page"),
    other.evaluate(() => void open("/", "_blank", "noopener")),
  ]);
  await page.waitForFunction(() => globalThis.world);
  await Promise.all([page, other].map((tab) => tab.evaluate(() => world.load(strip(500)))));
  await other.evaluate(() => {
    globalThis.busy = (async () => {
      for (let x = 0; x < 16 * 500; x += 16) {
        world.set(x, -1, 2, 9);
        if (x % 160 === 0) await world.flush();
      }
      await world.flush();
    })();
  });
  const left = page.waitForEvent(event);
  await page.evaluate((leave) => {
    const editAll = (z) => {
      for (let chunk = 0; chunk < 500; chunk++) world.set(16 * chunk, -1, z, 100 + chunk);
    };
    setTimeout(async () => {
      editAll(0);
      await new Promise((resolve) => setTimeout(resolve, 20));
      editAll(1);
      localStorage.stats = JSON.stringify(world.stats);
      new Function(leave)();
    });
  }, leave);
  await left;
  await other.evaluate(() => busy);

  const reopened = await openPage(other);
  const found = await reopened.evaluate(async () => {
    await world.load(strip(500));
    const rows = [0, 1, 2, 3].map((z) => Array.from({ length: 500 }, (_, chunk) => world.get(16 * chunk, -1, z)));
    return { rows, items: Object.keys(localStorage), stats: JSON.parse(localStorage.stats) };
  });
  const own = Array.from({ length: 500 }, (_, chunk) => 100 + chunk);
  expect(found).toMatchObject({
    rows: [own, own, new Array(500).fill(9), new Array(500).fill(1)],
    items: ["stats"],
    stats: { dirty: 500, saving: 16 },
  });
});

test("an edit that the page makes as it goes survives", async () => {
  const page = await openPage();
  await page.evaluate(async () => {
    await world.load(strip(1));
    addEventListener("pagehide", () => world.set(0, -1, 0, 5));
    addEventListener("visibilitychange", () => world.set(1, -1, 0, 6));
  });
  await page.reload();
  expect(await firstCells(page, 3)).toEqual([5, 6, 1]);
});

test("the player is asked to stay only if the journal does not fit", async () => {
  const page = await openPage();
  const asked = await page.evaluate(async () => {
    await world.load(strip(1));
    const asks = () => !dispatchEvent(new Event("beforeunload", { cancelable: true }));
    world.set(0, -1, 0, 5);
    const withRoom = asks();
    await world.flush();
    const items = localStorage.length;
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem(size, "x".repeat(size));
      } catch {}
    }
    world.set(0, -1, 0, 6);
    const whenFull = asks();
    await world.flush();
    return { withRoom, items, whenFull, onceSaved: asks() };
  });
  expect(asked).toEqual({ withRoom: false, items: 0, whenFull: true, onceSaved: false });
});

test("a journal entry of version 1 is folded in once, and never into a new world", async () => {
  const page = await openPage();
  // Chunk 0_-1_0 of ground, in which the first cell of the top layer has changed to 7 and the third to 300.
  const entry = await readFile("test/fixtures/voxel-journal-v1.bin", "utf16le");
  const plant = (order, id, text = entry) =>
    page.evaluate((item) => localStorage.setItem(...item), [`partitia/journal/v1/${order}/${id}/keyval-store`, text]);
  await page.evaluate(() => storage.get("meta"));
  await plant(1, 6, entry.slice(9));
  await plant(2, 5);
  expect(await firstCells(page, 4)).toEqual([7, 1, 300, 1]);

  await page.evaluate(async () => {
    await world.load(strip(1));
    world.set(0, -1, 0, 8);
    await world.flush();
  });
  // As a tab sees them that has not yet heard that they were removed.
  await plant(1, 5);
  await plant(2, 5);
  expect(await firstCells(page, 4)).toEqual([8, 1, 300, 1]);

  await plant(3, 5);
  await page.evaluate(() => keyval.promisifyRequest(indexedDB.deleteDatabase("keyval-store")));
  expect(await firstCells(page, 4)).toEqual([1, 1, 1, 1]);
});

test("a dropped store is collected", async () => {
  const page = await openPage();
  await page.evaluate(async () => {
    const dropped = create();
    await dropped.load(strip(1));
    dropped.set(0, -1, 0, 5);
    globalThis.reference = new WeakRef(dropped.field.store);
  });
  async function isCollected() {
    await gc({ type: "major", execution: "async" });
    return reference.deref() === undefined;
  }
  await expect.poll(() => page.evaluate(isCollected), { timeout: 10_000 }).toBe(true);
  expect(await firstCells(page, 1)).toEqual([5]);
});
