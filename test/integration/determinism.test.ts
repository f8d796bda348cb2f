import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";

const folder = mkdtempSync(join(tmpdir(), "partitia-scene-"));
const scene = join(folder, "scene.mjs");
const hashesOn = (...command) =>
  execFileSync(command[0], [...command.slice(1), scene], { encoding: "utf8" })
    .trim()
    .split(" ");

let onNode: string[];

beforeAll(() => {
  const alias = { partitia: join(process.env.PARTITIA_TEST_BUILD, "index.js") };
  buildSync({
    entryPoints: ["test/integration/programs/scene.js"],
    bundle: true,
    format: "esm",
    alias,
    outfile: scene,
  });
  onNode = hashesOn(process.execPath);
}, 60_000);
afterAll(() => rmSync(folder, { recursive: true }));

// Replays and lockstep games depend on these bits. A change to them needs a changeset, and then a new hash here.
test("the answers are the pinned ones", () => {
  expect(onNode[0]).toBe("6de57a34559ef03a");
});

test("rebuilding every structure in another order half way changes no bit", () => {
  expect(onNode[1]).toBe(onNode[0]);
});

// From Debian's libjavascriptcoregtk-4.0-bin and libmozjs-102-dev.
test.each([
  ["JavaScriptCore", "jsc"],
  ["SpiderMonkey", "js102"],
])("%s gives the same bits as V8", (_, program) => {
  expect(hashesOn(program, "-m")).toEqual(onNode);
});
