// Makes images for maps, and has Tiled's own programs draw them.

import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative } from "node:path";
import { promisify } from "node:util";
import { encode } from "fast-png";
import { readTiled } from "partitia/formats";
import { tmx } from "../../formats/tiled-files.js";

/** Everything is written under this. The test removes it. */
export const root = mkdtempSync(join(tmpdir(), "partitia-drawing-"));
/** Every world is framed by two of these, so that the rasterizer's picture shows a known area. */
const CORNER = tmx("", { width: 1, height: 1, tilewidth: 1, tileheight: 1 });
const MARGIN = 128;
/** In milliseconds, for animations. */
export const TIME = 150;

export function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** Blocks of 3 × 3 pixels in colours of their own, some clear and some in colours that maps take as clear. */
export function colorAt(x, y, seed) {
  const hash = Math.imul(Math.imul(((x / 3) | 0) + 977 * ((y / 3) | 0) + seed, 0x9e3779b1) >>> 9, 0x85ebca6b) >>> 0;
  const special = [0, 0xff00ffff, 0x000000ff, 0xffffffff][(hash >>> 4) % 23] ?? hash | 0xff;
  return [special >>> 24, (special >> 16) & 255, (special >> 8) & 255, special & 255];
}

export const seedOf = (name) => [...name].reduce((sum, letter) => (31 * sum + letter.charCodeAt(0)) | 0, 0);

export function paint(path, width = 128, height = 96) {
  if (relative(root, path).startsWith("..")) throw new Error(`${path} is outside the test's folder.`);
  if (existsSync(path)) return;
  const data = new Uint8Array(4 * width * height);
  const seed = seedOf(basename(path));
  for (let i = 0; i < width * height; i++) data.set(colorAt(i % width, Math.floor(i / width), seed), 4 * i);
  write(path, encode({ width, height, data }, { zlib: { level: 1 } }));
}

/** Paints the images that a file names, and hides the objects that are outlines, which only the editor shows. */
export function prepare(path) {
  const text = readFileSync(path, "utf8");
  if (text.trimStart().startsWith("{")) {
    const visit = (key, value) => {
      if (value?.image) paint(join(dirname(path), value.image), value.imagewidth, value.imageheight);
      // Tiled 1.8 reads these from TMX only.
      if (key === "repeatx" || key === "repeaty") return undefined;
      return key === "objects" ? value.filter(({ gid, template }) => gid || template) : value;
    };
    return write(path, JSON.stringify(JSON.parse(text, visit)));
  }
  for (const [tag] of text.matchAll(/<image [^>]*>/g)) {
    const [source, ...size] = ["source", "width", "height"].map((name) => tag.match(` ${name}="(.*?)"`)?.[1]);
    paint(join(dirname(path), source), ...size.map((side) => side && Number(side)));
  }
  write(path, text.replace(/<object (?![^>]*(gid|template|visible)=)/g, '<object visible="0" '));
}

/** The part of the editor's screen that holds a map at (0, 0). */
export async function areaOf(path) {
  const resolve = (name) => readFileSync(join(dirname(path), name));
  const { bounds, toScreen, tileSize, parallaxOrigin } = await readTiled(readFileSync(path), { resolve });
  const { min, max } = bounds;
  const corners = [min, max, { x: min.x, y: max.y }, { x: max.x, y: min.y }].map(toScreen);
  const [xs, ys] = [corners.map(({ x }) => x - Math.min(0, parallaxOrigin.x)), corners.map(({ y }) => y)];
  // Tiled's own box around an infinite map is in chunks of 16 cells.
  const margin = /infinite(="1"|":true)/.test(readFileSync(path, "utf8")) ? 17 * tileSize.x : MARGIN;
  const [x, y] = [xs, ys].map((values) => Math.floor(Math.min(...values)) - margin);
  return { x, y, width: Math.ceil(Math.max(...xs)) + margin - x, height: Math.ceil(Math.max(...ys)) + margin - y };
}

export function writeWorld(path, maps, { x, y, width, height }) {
  write(join(dirname(path), "corner.tmx"), CORNER);
  const corners = [0, 1].map((far) => ({
    fileName: "corner.tmx",
    x: x + far * (width - 1),
    y: y + far * (height - 1),
  }));
  write(path, JSON.stringify({ type: "world", maps: [...maps, ...corners] }));
}

export function run(program, ...args) {
  const own = { XDG_RUNTIME_DIR: root, XDG_CONFIG_HOME: root, XDG_DATA_HOME: root, XDG_CACHE_HOME: root };
  return promisify(execFile)(program, args, { env: { ...process.env, QT_QPA_PLATFORM: "offscreen", ...own } });
}

/** Returns the path of the picture. */
export async function rasterize(world) {
  const picture = `${world}.png`;
  if (!existsSync(picture)) await run("tmxrasterizer", "--no-smoothing", "--advance-animations", TIME, world, picture);
  return picture;
}
