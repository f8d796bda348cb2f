import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { PATIENCE, readJson, run, temporaryFolder, writeJson } from "./support.js";

const root = temporaryFolder();
const install = (...args) => run(root, [process.execPath, resolve("scripts/install.js"), ...args]);
const versionIn = (folder) => readJson(root, folder, "node_modules/peer/package.json").version;

/** Gives `folder` a lock file with one package, a local tarball. */
async function pin(folder, version) {
  const [peer, path] = [join(root, "peer"), join(root, folder)];
  for (const each of [peer, path]) mkdirSync(each, { recursive: true });
  writeJson(join(peer, "package.json"), { name: "peer", version });
  await run(peer, ["npm", "pack"]);
  writeJson(join(path, "package.json"), { dependencies: { peer: `file:../peer/peer-${version}.tgz` } });
  await run(path, ["npm", "install", "--package-lock-only", "--offline"]);
}

test("a folder's packages are installed once, and again when its lock file moves", { timeout: PATIENCE }, async () => {
  await pin("first", "1.0.0");
  await install("first");
  expect(versionIn("first")).toBe("1.0.0");
  expect(existsSync(join(root, "node_modules"))).toBe(false);

  const mark = join(root, "first/node_modules/mark");
  writeFileSync(mark, "");
  await install("--link", "first");
  expect([existsSync(mark), versionIn(".")]).toEqual([true, "1.0.0"]);

  // A folder that borrows these packages, but needs others, gets its own and leaves them alone.
  await pin("second", "2.0.0");
  symlinkSync(join(root, "first/node_modules"), join(root, "second/node_modules"), "junction");
  await install("second");
  expect([versionIn("first"), versionIn("second")]).toEqual(["1.0.0", "2.0.0"]);

  rmSync(join(root, "first"), { recursive: true });
  await install("--link", "second");
  expect(versionIn(".")).toBe("2.0.0");
});
