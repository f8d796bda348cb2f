// Makes what the benchmark measures: a build of the library, bundled and minified as a game's would be.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const PACKAGES = join(ROOT, "node_modules");

function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "partitia-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Returns the path of the bundle, which lasts as long as this process. */
export function bundle(dist = join(ROOT, "dist")) {
  const outfile = join(temporaryFolder(), "partitia.mjs");
  const stdin = { contents: 'export * from "./index.js"; export * from "./formats.js";', resolveDir: dist };
  buildSync({ stdin, outfile, bundle: true, minify: true, format: "esm", target: "es2022", nodePaths: [PACKAGES] });
  return outfile;
}

/** The folder `name` if it holds a build, or else a build of the git revision `name`, by its own configuration. */
export function distOf(name) {
  const given = resolve(process.env.INIT_CWD ?? ".", name);
  if (existsSync(join(given, "index.js"))) return given;
  const folder = temporaryFolder();
  const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, stdio: "inherit" });
  try {
    run(ROOT, "git", "archive", "--output", join(folder, "sources.tar"), "--end-of-options", name);
  } catch {
    throw new Error(`"${name}" is neither a git revision nor a folder that holds a build's index.js.`);
  }
  run(folder, "tar", "-xf", "sources.tar");
  symlinkSync(PACKAGES, join(folder, "node_modules"), "junction");
  run(folder, process.execPath, "node_modules/tsup/dist/cli-default.js", "--silent", "--no-dts");
  return join(folder, "dist");
}
