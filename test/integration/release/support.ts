import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { afterAll } from "vitest";

/** For anything that builds or installs, on a slow machine. */
export const PATIENCE = 600_000;

export const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));
export const writeJson = (path: string, value) => writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);
export const tool = (name: string, folder = "test/integration") => resolve(folder, "node_modules/.bin", name);

export const manifest = readJson("package.json");
/** Each name that users can import. */
export const specifiers = Object.keys(manifest.exports)
  .filter((subpath) => manifest.exports[subpath].import)
  .map((subpath) => subpath.replace(".", manifest.name));

// `npm run` passes this project's settings down, and a git hook its repository. A user's shell has neither.
const PASSED_DOWN = /^(npm_(package|lifecycle)_|npm_config_(local_prefix|save_|omit_)|GIT_(DIR|INDEX|WORK)|NODE_ENV$)/;
const shell = Object.fromEntries(Object.entries(process.env).filter(([name]) => !PASSED_DOWN.test(name)));

/** Resolves to what the command printed; rejects with all of it if the command fails. */
export async function run(cwd: string, [command, ...args]: string[], env = shell) {
  try {
    const options = { cwd, env: { ...env, FORCE_COLOR: "0" }, timeout: PATIENCE, maxBuffer: 2 ** 26 };
    return (await promisify(execFile)(command, args, options)).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/** A folder outside the repository, where none of its packages can be found by accident. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "partitia-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }), PATIENCE);
  return folder;
}

/** Copies what a commit of the working tree would hold, so nothing that was built. */
export async function copySources(folder: string) {
  const listed = await run(".", ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const file of listed.split("\0").filter(existsSync)) cpSync(file, join(folder, file));
}

/** Stands in for installing, in a copy. */
export function lendTools(folder: string) {
  for (const path of ["node_modules", "examples/gallery/node_modules"]) {
    symlinkSync(resolve(path), join(folder, path), "junction");
  }
}

export async function commitAll(folder: string) {
  await run(folder, ["git", "init", "--initial-branch=main"]);
  const settings = { "user.name": "test", "user.email": "test@example.invalid", "commit.gpgsign": "false" };
  for (const setting of Object.entries(settings)) await run(folder, ["git", "config", ...setting]);
  await run(folder, ["git", "add", "--all"]);
  await run(folder, ["git", "commit", "-m", "Copy the sources"]);
}

export async function installIntoEmptyProject(project: string, args: string[], env = shell) {
  mkdirSync(project, { recursive: true });
  writeJson(join(project, "package.json"), { private: true });
  await run(project, ["npm", "install", "--prefer-offline", "--no-audit", "--no-fund", ...args], env);
}
