import { once } from "node:events";
import { createServer } from "node:http";
import { readTiled, resolveUrl } from "partitia/formats";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { readFiles, snapshot } from "./levels.js";
import { CASTLE_TMX } from "./tiled-files.js";

const strayRequests = [];
const other = createServer(({ url }, response) => response.end(String(strayRequests.push(url))));
const home = createServer(({ url }, response) => {
  const path = decodeURIComponent(url);
  const redirects = { "/moved": "/echo/here", "/away": `${originOf(other)}/a`, "/twice": "away", "/loop": "/loop" };
  if (path in redirects) return response.writeHead(302, { location: redirects[path] }).end();
  const body = path.startsWith("/echo/") ? url : CASTLE_TMX[path.replace("/maps/", "")];
  response.writeHead(body ? 200 : 404).end(body ?? "PRIVATE");
});
const originOf = (server) => `http://127.0.0.1:${server.address().port}`;
const fetchText = async (map, path) => Buffer.from(await resolveUrl(originOf(home) + map)(path)).toString();

beforeAll(() => Promise.all([home, other].map((server) => once(server.listen(0, "127.0.0.1"), "listening"))));
afterEach(() => expect(strayRequests.splice(0)).toEqual([]));
afterAll(() => {
  for (const server of [home, other]) server.close().closeAllConnections();
});

test("a map and its companions are fetched", async () => {
  const resolve = resolveUrl(new URL("/maps/castle.tmx", originOf(home)));
  expect(snapshot(await readTiled(await resolve(""), { resolve }))).toEqual(snapshot(await readFiles(CASTLE_TMX)));
});

test.each([
  ["", "/echo/a/map.tmx?v=2"],
  ["../b.tsx", "/echo/b.tsx"],
  ["/echo/c.tsx", "/echo/c.tsx"],
  ["100% #1?.tsx", "/echo/a/100%25%20%231%3F.tsx"],
  ["/moved", "/echo/here"],
])("the path %j leads to %s", async (path, url) => {
  expect(await fetchText("/echo/a/map.tmx?v=2", path)).toBe(url);
});

test("neither a path nor a redirect leads to another origin", async () => {
  const host = new URL(originOf(other)).host;
  for (const path of [
    `http://${host}/a`,
    `//${host}/a`,
    `\\\\${host}\\a`,
    `/\t/${host}/a`,
    "data:,a",
    "away",
    "twice",
  ]) {
    await expect(fetchText("/map.tmx", path), path).rejects.toThrow("leads away from");
  }
  await expect(fetchText("/away", "")).rejects.toThrow("leads away from");
});

test("a failure is named without the server's words", async () => {
  await expect(fetchText("/map.tmx", "a.tsx")).rejects.toEqual(new Error('"a.tsx" is answered with status 404.'));
  await expect(fetchText("/map.tmx", "loop")).rejects.toThrow("redirected more than 20 times");
});

test("a map that a bundler has made a data URL is fetched", async () => {
  expect(Buffer.from(await resolveUrl("data:,<map/>")("")).toString()).toBe("<map/>");
});

test.each([undefined, 7, "relative.tmx"])("%j is no address outside a page", (url) => {
  expect(() => resolveUrl(url)).toThrow(TypeError);
});
