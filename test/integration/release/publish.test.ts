import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runServer } from "verdaccio";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import {
  commitAll,
  copySources,
  installIntoEmptyProject,
  lendTools,
  manifest,
  PATIENCE,
  readJson,
  run,
  temporaryFolder,
  writeJson,
} from "./support.js";
import { testRunning } from "./usage.js";

const SUMMARY = "Rehearse a release.";

const folder = temporaryFolder();
const clone = join(folder, "clone");
const project = join(folder, "project");

let server = null;
let registry = "";
let confined = {};

/** It has no uplink, so whatever a project gets from it was published to it. */
async function startRegistry() {
  server = await runServer({
    configPath: join(folder, "verdaccio.yaml"),
    self_path: folder,
    storage: join(folder, "storage"),
    uplinks: {},
    packages: { "**": { access: "$all", publish: "$all" } },
    web: { enable: false },
    log: { type: "stdout", format: "json", level: "fatal" },
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  registry = `http://127.0.0.1:${server.address().port}/`;
}

/** An environment in which npm knows this registry, and none of the machine's settings or tokens. */
function confineNpm() {
  const home = join(folder, "home");
  mkdirSync(home);
  writeFileSync(join(home, ".npmrc"), `${registry.replace("http:", "")}:_authToken=anonymous\nupdate-notifier=false\n`);
  confined = {
    PATH: process.env.PATH,
    HOME: home,
    CI: "true",
    npm_config_registry: registry,
    npm_config_userconfig: join(home, ".npmrc"),
    npm_config_globalconfig: join(home, "no-global-npmrc"),
  };
}

/** A manifest's own registry outranks the environment's, so it is pinned there too. */
function pinRegistry(directory: string, changes = {}) {
  const file = join(directory, "package.json");
  writeJson(file, { ...readJson(file), ...changes, publishConfig: { registry } });
}

async function mirrorDependency(name: string) {
  const copy = join(folder, "dependencies", name);
  cpSync(join("node_modules", name), copy, { recursive: true });
  pinRegistry(copy, { scripts: {} });
  await run(copy, ["npm", "publish", "--registry", registry], confined);
}

beforeAll(async () => {
  await startRegistry();
  confineNpm();
  await copySources(clone);
  pinRegistry(clone);
  // So that there is something to release, whatever else is waiting.
  writeFileSync(join(clone, ".changeset/rehearsal.md"), `---\n"${manifest.name}": patch\n---\n\n${SUMMARY}\n`);
  await commitAll(clone);
  lendTools(clone);
  await run(clone, ["npm", "run", "release:version"], confined);
}, PATIENCE);

afterAll(() => {
  server?.closeAllConnections();
  server?.close();
});

const released = () => readJson(clone, "package.json").version;

describe("versioning", () => {
  test("raises the version, and moves the changesets into the changelog", () => {
    expect(released()).not.toBe(manifest.version);
    const changelog = readFileSync(join(clone, "CHANGELOG.md"), "utf8");
    expect(changelog).toContain(`\n## ${released()}\n`);
    expect(changelog).toContain(SUMMARY);
    expect(readdirSync(join(clone, ".changeset"))).toEqual(["config.json"]);
  });

  test("changes the lock file's version, and nothing else in it", () => {
    const lock = readJson("package-lock.json");
    lock.version = released();
    lock.packages[""].version = released();
    expect(readJson(clone, "package-lock.json")).toEqual(lock);
  });
});

describe("a published release", { timeout: PATIENCE }, () => {
  beforeAll(async () => {
    await Promise.all([
      run(clone, ["npm", "run", "release:publish", "--registry", registry], confined),
      ...Object.keys(manifest.dependencies).map(mirrorDependency),
    ]);
    await installIntoEmptyProject(project, [manifest.name, "--registry", registry], confined);
  }, PATIENCE);

  test("is what a new project gets by name", () => {
    const { version, resolved } = readJson(project, "package-lock.json").packages[`node_modules/${manifest.name}`];
    expect(version).toBe(released());
    expect(resolved.startsWith(registry)).toBe(true);
  });

  test("is tagged in git", async () => {
    expect(await run(clone, ["git", "tag"])).toBe(`v${released()}\n`);
  });

  testRunning(project);
});
