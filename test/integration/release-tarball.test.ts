import { readdirSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { beforeAll, describe, expect, test } from "vitest";
import {
  copySources,
  installIntoEmptyProject,
  lendTools,
  manifest,
  PATIENCE,
  run,
  specifiers,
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

const BUNDLE = { bundle: true, format: "esm", target: "es2022", write: false, logLevel: "silent" };

// In kB, minified and gzipped. A bundle over its budget is held to a ceiling, and its budget is an expected failure.
describe.each([
  { names: "{ WrapBounds }", budget: 3, ceiling: 4.3 },
  { names: "{ BodyGrid }", budget: 16, ceiling: 28 },
  { names: "*", budget: 50, ceiling: 90 },
])("a bundle of $names", ({ names, budget, ceiling }) => {
  let size = 0;
  beforeAll(async () => {
    const stdin = { contents: `export ${names} from "partitia";`, resolveDir: project };
    const { outputFiles } = await build({ ...BUNDLE, stdin, minify: true });
    size = gzipSync(outputFiles[0].contents, { level: 9 }).length / 1000;
  }, PATIENCE);

  test(`stays under ${ceiling} kB`, () => expect(size).toBeLessThan(ceiling));
  test.fails(`is not yet within its budget of ${budget} kB`, () => expect(size).toBeLessThan(budget));
});

describe.each(["import", "require"])("through %s", (condition) => {
  /** What the files behind a subpath import, other than each other. */
  async function outsideImports(specifier: string) {
    const file = join(installed, manifest.exports[specifier.replace(manifest.name, ".")][condition].default);
    // Without annotations, files that claim to have no side effects are followed too.
    const options = { entryPoints: [file], packages: "external", ignoreAnnotations: true };
    const { metafile } = await build({ ...BUNDLE, ...options, metafile: true });
    const imports = Object.values(metafile.inputs).flatMap((input) => input.imports);
    const outside = imports.filter(({ external, path }) => external && path !== "<runtime>");
    return [...new Set(outside.map(({ path }) => path))].sort();
  }

  test.each(specifiers.filter((name) => !/\/(formats|node)$/.test(name)))("%s imports nothing", async (name) => {
    expect(await outsideImports(name)).toEqual([]);
  });

  test("partitia/formats imports the declared dependencies alone", async () => {
    expect(await outsideImports("partitia/formats")).toEqual(Object.keys(manifest.dependencies).sort());
  });

  test("partitia/node imports Node's own modules alone", async () => {
    const imported = await outsideImports("partitia/node");
    expect(imported).not.toEqual([]);
    expect(imported.filter((name) => !isBuiltin(name))).toEqual([]);
  });
});
