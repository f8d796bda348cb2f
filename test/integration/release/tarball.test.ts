import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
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
} from "./support.js";
import { testRunning, testTypes } from "./usage.js";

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

  test("holds the build, its source, the README and the licence alone", () => {
    expect(readdirSync(installed).sort()).toEqual(["LICENSE", "README.md", "dist", "package.json", "src"]);
  });

  test("stays under 2 MB", () => {
    expect(statSync(tarball).size).toBeLessThan(2e6);
  });

  test.each([
    ["traces.mjs", "await import"],
    ["traces.cjs", "require"],
  ])("gives %s stack traces that point into the source", async (file, load) => {
    writeFileSync(
      join(project, file),
      `const { BodyGrid } = ${load}("partitia/grid");
      const { readVox } = ${load}("partitia/formats");
      const { fileStorage } = ${load}("partitia/node");
      const bodies = new BodyGrid({ dimensions: 2 });
      const mistakes = [() => bodies.raycast({}), () => bodies.set(-1), () => readVox(new Uint8Array(9)), () => fileStorage(7)];
      console.log(JSON.stringify(mistakes.map((mistake) => { try { mistake(); } catch (error) { return error.stack; } })));`,
    );
    const stacks = JSON.parse(await run(project, [process.execPath, "--enable-source-maps", file]));
    for (const stack of stacks) {
      const frames = [...stack.matchAll(/at (?:new )?(?:\w+\.)?(\S+) \((.*node_modules.partitia.*):(\d+):(\d+)\)/g)];
      expect(frames.length, stack).toBeGreaterThan(1);
      // The first frame makes the error, and each later one calls the function before it.
      frames.forEach(([, , path, line, column], i) => {
        expect(path).toMatch(/src.+\.ts$/);
        const source = readFileSync(path, "utf8")
          .split("\n")
          [line - 1].slice(column - 1);
        expect(source, stack).toMatch(
          i === 0 ? /^new \w*Error\(/ : new RegExp(`^(new )?${frames[i - 1][1].replace(/\d+$/, "")}\\b`),
        );
      });
    }
  });

  test("passes publint", async () => {
    expect(await run(folder, [tool("publint"), "run", tarball, "--strict"])).toContain("All good!");
  });

  test("passes attw", async () => {
    expect(await run(folder, [tool("attw"), tarball, "--no-definitely-typed"])).toContain("No problems found");
  });
});
