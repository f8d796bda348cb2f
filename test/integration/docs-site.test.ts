import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { inflateSync } from "node:zlib";
import { preview } from "vite";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launchChromium } from "./chromium.js";
import { copySources, lendTools, PATIENCE, run, temporaryFolder } from "./release/support.js";

const clone = temporaryFolder();
const site = join(clone, "site");

beforeAll(async () => {
  await copySources(clone);
  lendTools(clone);
  await run(clone, ["npm", "run", "docs"]);
}, PATIENCE);

const allPages = () => readdirSync(site, { recursive: true }).filter((name) => name.endsWith(".html"));
const urlOf = (page: string) => new URL(page, pathToFileURL(`${site}/`));

/** A link that leaves the site's folder is broken wherever the site is served. */
function leadsSomewhere(url: URL) {
  const file = fileURLToPath(url);
  if (!file.startsWith(site) || !existsSync(file)) return false;
  const needsAnchor = url.hash !== "" && file.endsWith(".html");
  return !needsAnchor || readFileSync(file, "utf8").includes(`id="${decodeURIComponent(url.hash.slice(1))}"`);
}

test("every link and picture within the site leads somewhere", () => {
  const links = allPages().flatMap((page) => {
    const found = readFileSync(join(site, page), "utf8").matchAll(/ (?:href|src)="([^"]+)"/g);
    return [...found].map(([, link]) => ({ page, link, url: new URL(link, urlOf(page)) }));
  });
  const broken = links.filter(({ url }) => url.protocol === "file:" && !leadsSomewhere(url));
  expect(broken.map(({ page, link }) => `${page}: ${link}`)).toEqual([]);
  expect(links.map(({ link }) => link)).toContain("gallery/index.html");
});

test("every guide, and the page for contributors, is in it", () => {
  const guides = readdirSync("docs").filter((name) => name.endsWith(".md"));
  expect(readdirSync(join(site, "documents"))).toHaveLength(guides.length + 1);
});

test.each(["grid.TileGrid", "grid.BodyGrid", "voxel.VoxelStore", "bsp.BspTree", "stack.SegmentStream"])(
  "the page of %s has all six queries",
  (name) => {
    const page = readFileSync(join(site, `classes/partitia_${name}.html`), "utf8");
    const queries = ["overlappoint", "overlap", "raycast", "raycastall", "sweep", "nearest"];
    expect(queries.filter((query) => !page.includes(`id="${query}"`))).toEqual([]);
  },
);

test("every entry of the search leads somewhere", () => {
  const [, packed] = readFileSync(join(site, "assets/search.js"), "utf8").split('"');
  const { rows } = JSON.parse(inflateSync(Buffer.from(packed, "base64")).toString());
  expect(rows.length).toBeGreaterThan(500);
  expect(rows.filter(({ url }) => !leadsSomewhere(urlOf(url)))).toEqual([]);
});

describe("on a phone", { timeout: PATIENCE }, () => {
  const viewport = { width: 390, height: 844 };
  let server = null;
  let browser = null;
  let page = null;
  beforeAll(async () => {
    const address = { host: "127.0.0.1", port: 0 };
    server = await preview({
      root: clone,
      configFile: false,
      base: "/partitia/",
      build: { outDir: site },
      preview: address,
    });
    browser = await launchChromium();
    page = await browser.newPage({ viewport });
  });
  afterAll(async () => {
    await browser?.close();
    await server?.close();
  });

  const served = (name: string) => new URL(name, server.resolvedUrls.local[0]).href;

  async function open(name: string) {
    await page.goto(served(name));
    await page.locator("h1, h2").first().waitFor();
  }

  /** The text and address of each link that `selector` finds. */
  const linksAt = (selector: string) =>
    page.$$eval(selector, (links) => links.map((link) => [link.textContent.trim(), link.href]));

  test("no page scrolls sideways, and every exported name in a guide links to its page", async () => {
    const exported = new Map(
      allPages().flatMap((name) => {
        const found = name.match(/^(?:classes|functions|variables).*\.(\w+)\.html$/);
        return found ? [[found[1], served(name)]] : [];
      }),
    );
    // Scripts only fill the menu and the search, and would take most of the time. The games have tests of their own.
    const page = await browser.newPage({ viewport, javaScriptEnabled: false });
    const faults = [];
    let linked = 0;
    for (const name of allPages()) {
      await page.goto(served(name));
      const width = await page.evaluate(() => document.documentElement.scrollWidth);
      if (width > viewport.width) faults.push(`${name} is ${width} px wide`);
      if (!/^(documents|index)/.test(name)) continue;
      const spans = await page.$$eval(".col-content :is(p, li, td) code:not(pre *)", (spans) =>
        spans.map((span) => [span.textContent, span.closest("a")?.href]),
      );
      for (const [text, href] of spans.filter(([text]) => exported.has(text))) {
        if (href === exported.get(text)) linked++;
        else if (!href?.includes("/documents/")) faults.push(`${name} leads from ${text} to ${href}`);
      }
    }
    expect(faults).toEqual([]);
    expect(linked).toBeGreaterThan(100);
  });

  test.each([
    ["Motion", "maxSlope", /\.Mover\.html#constructor$/],
    ["Streaming_and_saving", "maxBytes", /\.VoxelStore\.html#constructor$/],
    ["Streaming_and_saving", "update(key, merge)", /\.ChunkStorage\.html#update$/],
    ["Queries", "raycast(ray)", /\.SpatialQuery\.html#raycast$/],
  ])("in the guide %s, %s links to its owner", async (guide, text, address) => {
    await open(`documents/${guide}.html`);
    expect(await linksAt(".col-content a:has(code)")).toContainEqual([text, expect.stringMatching(address)]);
  });

  test("a renderer's name does not link to ours", async () => {
    await open("documents/Renderers.html");
    const texts = await page.$$eval(".col-content code:not(a *)", (spans) => spans.map((span) => span.textContent));
    expect(texts).toEqual(expect.arrayContaining(["Ray", "Sphere", "Polygon"]));
  });

  test.each([
    ["API reference", "partitia/voxel"],
    ["Playable examples", /platform/i],
  ])("the front page's first screen leads to the %s", async (name, sign) => {
    await open("index.html");
    const link = page.locator(".col-content").getByRole("link", { name, exact: true }).first();
    expect((await link.boundingBox()).y).toBeLessThan(400);
    await link.click();
    await page.getByRole("link", { name: sign }).first().waitFor();
  });

  test.each([
    ["maxBytes", [/VoxelStore\.html#constructor/, /Streaming_and_saving/]],
    ["IndexedDB", [/indexedDbStorage/, /Streaming_and_saving/]],
    ["slope", [/Mover\.html#constructor/, /Motion\.html#/]],
    ["maxDistance", [/RayOptions/, /Queries/]],
    ["keepGround", [/Mover\.html#teleport/]],
    ["trigger", [/Recipes\.html#know-who/]],
    ["Redis", [/Streaming_and_saving\.html#/]],
    ["raycast", [/SpatialQuery\.html#raycast$/]],
  ])("a search for %s finds it", async (word, addresses) => {
    await open("index.html");
    await page.click("#tsd-search-trigger");
    // The index loads late, and only typing searches it.
    const search = async () => {
      await page.fill("#tsd-search-input", word);
      return (await linksAt("#tsd-search-results a")).map(([, href]) => href);
    };
    const expected = expect.arrayContaining(addresses.map((address) => expect.stringMatching(address)));
    await expect.poll(search, { interval: 500, timeout: 20_000 }).toEqual(expected);
  });
});

test("each kind of missing comment fails the build", { timeout: PATIENCE }, async () => {
  appendFileSync(
    join(clone, "src/wrap/index.ts"),
    `export const bareConstant = 1;
    export function bareFunction(): void {}
    export interface BareInterface {}
    /** Has a comment. */
    export class Commented {
      bareField = 1;
      get bareGetter(): number { return 1; }
      bareMethod(): void {}
      /** Has a comment. */
      configure(options: { bareOption: number }): void {}
    }`,
  );
  const failure = await run(clone, ["npm", "run", "docs"]).then(() => "it passed", String);
  for (const kind of ["Constant", "Function", "Interface", "Field", "Getter", "Method", "Option"]) {
    expect(failure).toMatch(new RegExp(`[Bb]are${kind}\\b.*(does not have any documentation|has no comment)`));
  }
});
