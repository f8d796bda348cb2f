import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import {
  copySources,
  installIntoEmptyProject,
  lendTools,
  manifest,
  PATIENCE,
  run,
  temporaryFolder,
  tool,
} from "./release-support.js";
import { testRunning, testTypes } from "./release-usage.js";

const folder = temporaryFolder();
const tarball = join(folder, `${manifest.name}-${manifest.version}.tgz`);
const project = join(folder, "project");
const installed = join(project, "node_modules", manifest.name);

beforeAll(async () => {
  const clone = join(folder, "clone");
  await copySources(clone);
  lendTools(clone);
  await run(clone, ["npm", "pack", "--pack-destination", folder]);
  await installIntoEmptyProject(project, [tarball]);
}, PATIENCE);

describe("the packed tarball", { timeout: PATIENCE }, () => {
  testRunning(project);
  testTypes(project);

  test("holds the build, the README and the licence alone", () => {
    expect(readdirSync(installed).sort()).toEqual(["LICENSE", "README.md", "dist", "package.json"]);
  });

  test("passes publint", async () => {
    expect(await run(folder, [tool("publint"), "run", tarball, "--strict"])).toContain("All good!");
  });

  test("passes attw", async () => {
    expect(await run(folder, [tool("attw"), tarball, "--no-definitely-typed"])).toContain("No problems found");
  });
});
