import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { resolveFile } from "partitia/node";
import { afterAll, expect, test } from "vitest";

const top = mkdtempSync(join(tmpdir(), "partitia-resolve-"));
afterAll(() => rmSync(top, { recursive: true }));

// Each file holds its own path.
for (const path of ["root/maps/a.tmx", "root/sets/b.tsx", "root/..c.tsx", "root-2/secret", "secret"]) {
  mkdirSync(dirname(join(top, path)), { recursive: true });
  writeFileSync(join(top, path), path);
}
for (const [link, target] of Object.entries({
  "root/maps/in": "root/sets",
  "root/maps/out": "root-2",
  alias: "root",
})) {
  symlinkSync(join(top, target), join(top, link), "junction");
}

const read = async (path, map = "root/maps/a.tmx", root = "root") =>
  String(await resolveFile(join(top, map), join(top, root))(path));

test.each([
  ["", "root/maps/a.tmx"],
  ["../sets/b.tsx", "root/sets/b.tsx"],
  ["../../root/sets/b.tsx", "root/sets/b.tsx"],
  ["../..c.tsx", "root/..c.tsx"],
  ["in/b.tsx", "root/sets/b.tsx"],
])("the path %j reads %s, also where the root is a link", async (path, file) => {
  expect(await read(path)).toBe(file);
  expect(await read(path, "alias/maps/a.tmx", "alias")).toBe(file);
});

test.each([
  ["dots", "../../secret"],
  ["a folder whose name begins like the root's", "../../root-2/secret"],
  ["an absolute path", join(top, "secret")],
  ["a link", "out/secret"],
  ["a file that does not exist, which is not told apart", "../../missing"],
])("nothing outside the root is reached by %s", async (_, path) => {
  await expect(read(path)).rejects.toThrow("leads out of the root folder");
});

test("the map itself must lie in the root", async () => {
  await expect(read("", "root/../secret")).rejects.toThrow("leads out of the root folder");
});

test("what is missing, or no file, is refused", async () => {
  await expect(read("missing.tsx")).rejects.toMatchObject({ code: "ENOENT" });
  await expect(read("../sets")).rejects.toThrow("is not a file");
});

test("a root must be given", () => {
  expect(() => resolveFile("a.tmx")).toThrow(TypeError);
  expect(() => resolveFile("a.tmx", "")).toThrow(TypeError);
});
