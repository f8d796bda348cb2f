// node scripts/install.js [--link] <folder...>
//
// Installs the packages of folders that have a lock file of their own, unless they are there already. This keeps the
// renderers, the peers and the like out of `npm install`, and out of every install from git.
// With --link, they can be imported from anywhere in the clone, until the next `npm install`.

import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";

const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

function isInstalled(folder) {
  // npm writes this last, so an install that was cut short has none.
  const record = join(folder, "node_modules/.package-lock.json");
  if (!existsSync(record)) return false;
  const installed = readJson(record).packages;
  return Object.entries(readJson(folder, "package-lock.json").packages).every(
    ([path, { version, optional }]) => path === "" || optional || installed[path]?.version === version,
  );
}

function install(folder) {
  console.log(`Installing the packages of ${folder}.`);
  // If this is a link to another clone's packages, `npm ci` would empty that clone's folder.
  rmSync(join(folder, "node_modules"), { recursive: true, force: true });
  execSync("npm ci --ignore-scripts --prefer-offline --no-audit --no-fund", { cwd: folder, stdio: "inherit" });
}

function link(folder) {
  for (const name of Object.keys(readJson(folder, "package.json").dependencies)) {
    const path = join("node_modules", name);
    if (existsSync(path)) continue;
    mkdirSync(dirname(path), { recursive: true });
    // A link dangles once the clone has moved.
    rmSync(path, { force: true });
    symlinkSync(resolve(folder, path), path, "junction");
  }
}

const { values, positionals } = parseArgs({ options: { link: { type: "boolean" } }, allowPositionals: true });
for (const folder of positionals) {
  if (!isInstalled(folder)) install(folder);
  if (values.link) link(folder);
}
