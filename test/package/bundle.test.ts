import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { describe, expect, test } from "vitest";

const BUNDLE = { bundle: true, format: "esm", target: "es2022", write: false, logLevel: "silent" };

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const subpaths = Object.keys(manifest.exports).filter((subpath) => manifest.exports[subpath].import);

// In kB, minified and gzipped. The targets of the last two are not met, so they are held to a little over their size.
test.each([
  { names: "{ WrapBounds }", target: 3, ceiling: 3 },
  { names: "{ BodyGrid }", target: 16, ceiling: 29 },
  { names: "*", target: 50, ceiling: 97 },
])("a bundle of $names, whose target is $target kB, stays under $ceiling kB", async ({ names, ceiling }) => {
  const stdin = { contents: `export ${names} from "./index.js";`, resolveDir: process.env.PARTITIA_TEST_BUILD };
  const { outputFiles, warnings } = await build({ ...BUNDLE, stdin, minify: true });
  expect(warnings.map(({ text }) => text)).toEqual([]);
  expect(gzipSync(outputFiles[0].contents, { level: 9 }).length / 1000).toBeLessThan(ceiling);
});

describe.each(["import", "require"])("through %s", (condition) => {
  /** What the files behind a subpath import, other than each other. */
  async function outsideImports(subpath: string) {
    const file = join(process.env.PARTITIA_TEST_BUILD, basename(manifest.exports[subpath][condition].default));
    // Without annotations, files that claim to have no side effects are followed too.
    const options = { entryPoints: [file], packages: "external", ignoreAnnotations: true };
    const { metafile } = await build({ ...BUNDLE, ...options, metafile: true });
    const imports = Object.values(metafile.inputs).flatMap((input) => input.imports);
    const outside = imports.filter(({ external, path }) => external && path !== "<runtime>");
    return [...new Set(outside.map(({ path }) => path))].sort();
  }

  test.each(subpaths.filter((name) => !/\/(formats|node)$/.test(name)))("%s imports nothing", async (name) => {
    expect(await outsideImports(name)).toEqual([]);
  });

  test("./formats imports the declared dependencies alone", async () => {
    expect(await outsideImports("./formats")).toEqual(Object.keys(manifest.dependencies).sort());
  });

  test("./node imports Node's own modules alone", async () => {
    const imported = await outsideImports("./node");
    expect(imported).not.toEqual([]);
    expect(imported.filter((name) => !isBuiltin(name))).toEqual([]);
  });
});
