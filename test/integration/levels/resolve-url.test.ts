import { once } from "node:events";
import { createServer } from "node:http";
import { build } from "esbuild";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchChromium } from "../chromium.js";

const { outputFiles } = await build({
  entryPoints: [`${process.env.PARTITIA_TEST_BUILD}/formats.js`],
  bundle: true,
  globalName: "formats",
  write: false,
});

// The page's own server, one that holds maps, and one that must hear nothing. All allow any origin to read them.
const strayRequests = [];
const [own, maps, other] = Array.from({ length: 3 }, () =>
  createServer(({ url, socket }, response) => {
    if (socket.localPort === other.address().port) strayRequests.push(url);
    const location = { "/moved": "/here", "/away": `${originOf(other)}/a`, "/twice": "/away" }[url];
    response.setHeader("access-control-allow-origin", "*").setHeader("content-type", "text/html");
    if (location) response.writeHead(302, { location });
    response.end(url);
  }),
);
const originOf = (server) => `http://127.0.0.1:${server.address().port}`;
let browser: Browser;

beforeAll(async () => {
  for (const server of [own, maps, other]) await once(server.listen(0, "127.0.0.1"), "listening");
  browser = await launchChromium();
});
afterAll(async () => {
  await browser?.close();
  for (const server of [own, maps, other]) server.close();
});

test("in a browser, a redirect is followed only within the page's origin", async () => {
  const page = await browser.newPage();
  await page.goto(`${originOf(own)}/game/`);
  await page.addScriptTag({ content: outputFiles[0].text });
  const fetchText = (url, path) =>
    page.evaluate(
      ([url, path]) =>
        globalThis.formats
          .resolveUrl(url)(path)
          .then((bytes) => new TextDecoder().decode(bytes), String),
      [url, path],
    );

  expect(await fetchText("maps/a.tmx", "../b.tsx")).toBe("/game/b.tsx");
  expect(await fetchText("a.tmx", "/moved")).toBe("/here");
  expect(await fetchText(`${originOf(maps)}/maps/a.tmx`, "b.tsx")).toBe("/maps/b.tsx");
  for (const url of ["/a.tmx", `${originOf(maps)}/a.tmx`]) {
    for (const path of ["away", "twice"]) expect(await fetchText(url, path)).toContain("is redirected, and not within");
    expect(await fetchText(url, `${originOf(other)}/a`)).toContain("leads away from");
  }
  expect(strayRequests).toEqual([]);
});
