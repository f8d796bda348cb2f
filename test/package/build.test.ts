import { execFileSync } from "node:child_process";
import {
  copyFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";

const project = mkdtempSync(join(tmpdir(), "partitia-"));
const installed = join(project, "node_modules/partitia");

function runInProject(name, code) {
  writeFileSync(join(project, name), code);
  return execFileSync(process.execPath, [name], { cwd: project, encoding: "utf8" });
}

beforeAll(() => {
  mkdirSync(installed, { recursive: true });
  copyFileSync("package.json", join(installed, "package.json"));
  cpSync(process.env.PARTITIA_TEST_BUILD, join(installed, "dist"), { recursive: true });
});
afterAll(() => rmSync(project, { recursive: true }));

const NAMES = {
  query:
    "FormatError Hits Matches SOLID SpatialQuery UNLOADED combine createHit defineStructure frustumFromMatrix translate",
  grid: "BodyGrid FLIP_DIAGONAL FLIP_X FLIP_Y HexGrid Pairs TILE_ID TURN_120 TURN_60 TileGrid fieldOfView",
  wrap: "WrapBounds wrapAround",
  stack: "SegmentStream",
  voxel: "Terrain VoxelStore WATER decodeVoxels encodeVoxels indexedDbStorage terrainKinds",
  bsp: "BspTree PolygonBsp",
  mesh: "HeightField MeshTree",
  instance: "Instances",
  motion: "Loop Mover",
  nav: "FlowField PathFollower TilePathfinder VoxelPathfinder",
};

test.each([
  ["ESM", "names.mjs", "await import"],
  ["CJS", "names.cjs", "require"],
])("in %s, each subpath exports its own names, and the root the very same values", (_, file, load) => {
  const printed = runInProject(
    file,
    `const root = ${load}("partitia");
    const names = {};
    for (const subpath of ${JSON.stringify(Object.keys(NAMES))}) {
      const module = ${load}("partitia/" + subpath);
      names[subpath] = Object.keys(module).sort().map((name) => module[name] === root[name] ? name : "copy").join(" ");
    }
    const extendsOneClass = new root.TileGrid() instanceof (${load}("partitia/query")).SpatialQuery;
    console.log(JSON.stringify({ names, count: Object.keys(root).length, extendsOneClass }));`,
  );
  const count = Object.values(NAMES).join(" ").split(" ").length;
  expect(JSON.parse(printed)).toEqual({ names: NAMES, count, extendsOneClass: true });
});

test("no subpath goes untested here", () => {
  const { exports, typesVersions } = JSON.parse(readFileSync("package.json", "utf8"));
  const tested = [...Object.keys(NAMES), "formats", "node"].sort();
  expect(Object.keys(exports).sort()).toEqual([".", ...[...tested, "package.json"].sort().map((name) => `./${name}`)]);
  expect(Object.keys(typesVersions["*"]).sort()).toEqual(tested);
});

test.each([
  ["ESM", "node.mjs", "await import"],
  ["CJS", "node.cjs", "require"],
])("in %s, node stores the chunks of the root's VoxelStore", (_, file, load) => {
  const printed = runInProject(
    file,
    `const node = ${load}("partitia/node");
    const { VoxelStore } = ${load}("partitia");
    async function open() {
      const world = new VoxelStore({ storage: node.fileStorage("${file}-world") });
      await world.load({ from: { x: 0, y: 0, z: 0 }, to: { x: 1, y: 1, z: 1 } });
      return world;
    }
    open().then(async (world) => {
      world.set(0, 0, 0, 7);
      await world.flush();
      console.log(Object.keys(node).join(), String((await open()).get(0, 0, 0)));
    });`,
  );
  expect(printed.trim()).toBe("fileStorage,resolveFile 7");
});

test("structures, views and lists from the two builds work together", () => {
  const printed = runInProject(
    "mixed.mjs",
    `import { createRequire } from "node:module";
    import * as esm from "partitia";
    const cjs = createRequire(import.meta.url)("partitia");
    const tiles = new cjs.TileGrid();
    tiles.set(2, 0, 1);
    const bodies = new esm.BodyGrid({ dimensions: 2 });
    bodies.set(7, { x: 4, y: 0.5, radius: 0.5 });
    const world = esm.wrapAround(cjs.combine(tiles, bodies), cjs.WrapBounds.centered({ x: 20, y: 20 }));
    const ray = { origin: { x: 20, y: 0.5 }, direction: { x: 1, y: 0 } };
    console.log([...world.raycastAll(ray, {}, new cjs.Hits())].map((hit) => hit.distance).join());`,
  );
  expect(printed.trim()).toBe("2,3.5");
});

test.each([
  ["ESM", "formats.mjs", "await import"],
  ["CJS", "formats.cjs", "require"],
])("in %s, formats alone needs the dependencies, and shares the root's classes", (_, file, load) => {
  // The other tests here load every other subpath in a project that has no dependency installed.
  const printed = runInProject(file, `try { ${load}("partitia/formats"); } catch (error) { console.log(error.code); }`);
  expect(printed).toContain("MODULE_NOT_FOUND");

  const dependencies = join(installed, "node_modules");
  symlinkSync(resolve("node_modules"), dependencies, "junction");
  onTestFinished(() => rmSync(dependencies));
  const shared = runInProject(
    file,
    `const formats = ${load}("partitia/formats");
    const { FormatError } = ${load}("partitia");
    formats.readTiled("<map").catch((error) => console.log(Object.keys(formats).sort().join(), String(error instanceof FormatError)));`,
  );
  expect(shared.trim()).toBe("readLdtk,readTiled,readTiledWorld,readVox,resolveUrl true");
});
