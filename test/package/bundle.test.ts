import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { describe, expect, test } from "vitest";

const BUNDLE = { bundle: true, format: "esm", target: "es2022", write: false, logLevel: "silent" };

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const subpaths = Object.keys(manifest.exports).filter((subpath) => manifest.exports[subpath].import);

// In kB, minified and gzipped. Those that miss their target are held to a little over their size.
test.each([
  { names: "{ WrapBounds }", target: 3.1, ceiling: 3.1 },
  { names: "{ BspTree }", target: 29, ceiling: 30.5 },
  { names: "{ TileGrid }", target: 32, ceiling: 37.3 },
  { names: "{ BodyGrid }", target: 32, ceiling: 37.3 },
  { names: "{ VoxelStore }", target: 45, ceiling: 50 },
])("a bundle of $names, whose target is $target kB, stays under $ceiling kB", async ({ names, ceiling }) => {
  const stdin = { contents: `export ${names} from "./index.js";`, resolveDir: process.env.PARTITIA_TEST_BUILD };
  const { outputFiles, warnings } = await build({ ...BUNDLE, stdin, minify: true });
  expect(warnings.map(({ text }) => text)).toEqual([]);
  expect(gzipSync(outputFiles[0].contents, { level: 9 }).length / 1000).toBeLessThan(ceiling);
});

test("only a bundle with MeshTree holds its kernel", async () => {
  const holdsKernel = async (names) => {
    const stdin = { contents: `export { ${names} } from "./index.js";`, resolveDir: process.env.PARTITIA_TEST_BUILD };
    return (await build({ ...BUNDLE, stdin })).outputFiles[0].text.includes("nextOnRay");
  };
  expect([await holdsKernel("BspTree, HeightField, Instances"), await holdsKernel("MeshTree")]).toEqual([false, true]);
});

test("only a bundle with HexGrid or fieldOfView holds any of it", async () => {
  const holds = async (names) => {
    const stdin = { contents: `export { ${names} } from "./index.js";`, resolveDir: process.env.PARTITIA_TEST_BUILD };
    const { text } = (await build({ ...BUNDLE, stdin })).outputFiles[0];
    return [/\b(HexLayout|HexShape|offerHex|stepHexRay|turnCollider)\b/, /\b(Shadowcaster|WallWindow)\b/].map((name) =>
      name.test(text),
    );
  };
  expect(await holds("TileGrid, TilePathfinder, Mover")).toEqual([false, false]);
  expect(await holds("HexGrid")).toEqual([true, false]);
  expect(await holds("fieldOfView")).toEqual([false, true]);
});

// The core is one file, so a bundler can leave out only what it sees to be harmless. A call or a `new` at the top of a
// module needs `/* @__PURE__ */`.
test("a bundle that uses nothing of the core holds nothing of it", async () => {
  const folder = process.env.PARTITIA_TEST_BUILD;
  const chunks = readdirSync(folder).filter((name) => /^chunk-.*\.js$/.test(name));
  expect(chunks).not.toEqual([]);
  for (const chunk of chunks) {
    // Served by a plugin, the file is out of reach of the manifest's `sideEffects`.
    const setup = ({ onResolve }) => onResolve({ filter: /^core$/ }, () => ({ path: join(folder, chunk) }));
    const stdin = { contents: 'import "core";' };
    const { outputFiles } = await build({ ...BUNDLE, stdin, plugins: [{ name: "core", setup }] });
    expect(outputFiles[0].text).toBe("");
  }
});

test("a bundle names no numeric constant but those that it exports", async () => {
  const stdin = { contents: 'export * from "./index.js";', resolveDir: process.env.PARTITIA_TEST_BUILD };
  const { outputFiles, metafile } = await build({ ...BUNDLE, stdin, metafile: true });
  const [{ exports }] = Object.values(metafile.outputs);
  const numbers = Array.from(outputFiles[0].text.matchAll(/^var (\w+) = -?[\d.]/gm), ([, name]) => name);
  expect(numbers).toContain("SOLID");
  expect(numbers.filter((name) => !exports.includes(name))).toEqual([]);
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
