import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { BspTree, MeshTree } from "partitia";
import { describe, expect, test } from "vitest";
import { cube, prism, soup, turn } from "../bsp/meshes.js";
import { randomRotation } from "../support/brute/rotation.js";
import { add, along, dot, perAxis, scale, subtract, vec } from "../support/brute/vector.js";
import { hasData, loadMesh, MESHES, trianglesOf, vertexOf } from "../support/meshes.js";
import { Random } from "../support/random.js";

const indexed = (mesh) => ({ indices: Array.from({ length: mesh.positions.length / 3 }, (_, i) => i), ...mesh });
const plain = (result) =>
  result?.length === undefined ? result && { ...result, source: null } : Array.from(result.sort?.() ?? result, plain);

/** Every kind of query and shape, about as large as the triangles that it is aimed at, or far larger. */
function queriesOn(mesh, count) {
  const random = new Random(1);
  const triangles = trianglesOf(mesh);
  return Array.from({ length: count }, () => {
    const id = random.int(0, triangles.length - 1);
    const [a, b] = triangles[id];
    const size = (Math.hypot(...Object.values(subtract(b, a))) || 1) * random.pick([0.3, 1, 3]);
    const target = along(a, subtract(b, a), random.pick([0, 0.5, random.next()]));
    const direction = random.pick([random.direction(), random.direction(), vec(0, -1, 0), vec(1, 0, 0)]);
    const origin = along(target, direction, -size * random.pick([0, 1, 2, 2, 1e3, 1e9]));
    const near = along(target, direction, -size * random.pick([0, 1, 2]));
    const half = perAxis(3, () => size * random.float(0.1, 1));
    const shape = random.pick([
      { center: near, radius: size * random.pick([0, 0.5, 1]) },
      { start: near, end: along(near, random.direction(), size), radius: size / 2 },
      { min: subtract(near, half), max: add(near, half) },
      { center: near, halfSize: half, rotation: randomRotation(random, 3, false) },
    ]);
    const planes = Array.from({ length: random.pick([6, 12]) }, () => random.direction()).map((normal) => ({
      normal,
      constant: size - dot(normal, near),
    }));
    return (tree, options) =>
      [
        tree.raycast({ origin, direction }, options),
        tree.raycastAll({ origin, direction }, options),
        tree.sweep(shape, scale(direction, 4 * size), options),
        tree.overlap(shape, options),
        tree.overlap({ planes }, options),
        tree.nearest(origin, { count: 3, ...options }),
      ]
        .map(plain)
        .concat([tree.contains(add(near, half)), tree.barycentric(id, near)]);
  });
}

function expectSameBits(mesh, count, tree = new MeshTree(mesh)) {
  const reference = new BspTree(mesh);
  expect([tree.size, tree.bounds()]).toEqual([reference.size, reference.bounds()]);
  for (const [i, ask] of queriesOn(indexed(mesh), count).entries()) {
    expect(JSON.stringify(ask(tree)), `query ${i}`).toBe(JSON.stringify(ask(reference)));
  }
}

describe("it has the bits of a BspTree", () => {
  test.skipIf(!hasData).each(MESHES)("on %s, in both precisions", (name) => {
    const { positions, indices } = loadMesh(name);
    for (const Numbers of [Float32Array, Float64Array])
      expectSameBits({ positions: Numbers.from(positions), indices }, 25);
  });

  const block = cube(5).flat().flatMap(turn);
  test.each([
    ["far from the origin", Float32Array, 1, 1e5],
    ["very far from the origin", Float64Array, 1, 1e10],
    ["tiny", Float32Array, 1e-20, 0],
    ["huge", Float32Array, 1e30, 0],
    ["too small for Float32", Float64Array, 1e-60, 0],
    ["too large for Float32", Float64Array, 1e60, 0],
  ])("%s", (_, Numbers, size, away) => {
    expectSameBits({ positions: Numbers.from(block, (value) => value * size + away) }, 60);
  });

  const random = new Random(2);
  const scattered = (place) =>
    Array.from({ length: 400 }, (_, i) => cube()[i % 12].map((corner) => place(turn(corner), i)));
  test.each([
    ["at one point", scattered(() => [1, 2, 3])],
    ["on top of each other", scattered((corner) => corner)],
    ["on one line", scattered(([x]) => [x + random.float(0, 99), 0, 0])],
    ["a billion apart", scattered((corner, i) => corner.map((value) => value + 1e9 * (i % 7)))],
    ["of all sizes", scattered((corner, i) => corner.map((value) => (value + 1) * 1.1 ** (i - 200)))],
    ["in a fan", prism(200)],
    ["alone", [cube()[0]]],
  ])("on triangles %s", (_, triangles) => {
    expectSameBits(soup(triangles), 15);
  });

  test("after refits that bend, scale and change precision, with unused and interleaved vertices", () => {
    const indices = Array.from({ length: block.length / 3 - 30 }, (_, i) => i + 30);
    const laidOut = (change) =>
      block.flatMap((value, at) => (at % 3 ? change(value, at) : [9, at < 90 ? Number.NaN : change(value, at)]));
    const layout = { indices, stride: 4, offset: 1, transform: [2, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 5, 0, 0, 1] };
    const tree = new MeshTree({ ...layout, positions: laidOut((value) => value) });
    for (const positions of [
      laidOut((value, at) => value * 1e9 + at),
      Float32Array.from(laidOut((value, at) => value + Math.sin(at))),
    ]) {
      tree.refit(positions);
      const reference = new BspTree({ ...layout, positions });
      const center = reference.nearest(vec(0, 0, 0)).at(0).point;
      const answers = (world) => [
        world.bounds(),
        plain(world.nearest(center, { count: 20 })),
        world.contains(add(center, vec(1, 1, 1))),
      ];
      expect(answers(tree)).toEqual(answers(reference));
    }
  });

  test("under a filter that queries, builds and disposes of trees", () => {
    const mesh = indexed({ positions: Float32Array.from(block) });
    const large = { positions: Float32Array.from(cube(50).flat(2)) };
    // It lies before the tree in memory, which so moves when it goes.
    let other = new MeshTree(large);
    const [tree, reference] = [new MeshTree(mesh), new BspTree(mesh)];
    let calls = 0;
    const meddle = ({ id }) => {
      if (calls++ % 97 === 0) {
        other.dispose();
        other = new MeshTree(calls % 2 ? large : mesh);
      }
      for (const world of [tree, other])
        world.nearest(vertexOf(mesh, id), { count: 2, filter: () => world.contains(vec(1, 1, 1)) || true });
      return id % 3 > 0;
    };
    for (const ask of queriesOn(mesh, 12))
      expect(ask(tree, { filter: meddle })).toEqual(ask(reference, { filter: ({ id }) => id % 3 > 0 }));
    expect(calls).toBeGreaterThan(400);
  });
});

test("bad positions change nothing, and a tree that is disposed of says so", () => {
  const { positions } = soup(cube());
  const tree = new MeshTree({ positions });
  expect(() => tree.refit(positions.map((value) => 2 * value).with(107, Number.NaN))).toThrow(
    /positions\[107\] must be/,
  );
  expect(() => tree.refit(positions.slice(9))).toThrow(/the mesh's 36 vertices, but has 33/);
  expect(() => tree.refit(undefined)).toThrow(TypeError);
  expectSameBits({ positions }, 3, tree);
  tree.dispose();
  tree.dispose();
  for (const use of ["nearest", "overlapPoint", "contains", "bounds", "refit"])
    expect(() => tree[use](vec(0, 0, 0))).toThrow(/disposed/);
  expect(new MeshTree({ positions: [] }).nearest(vec(0, 0, 0)).length).toBe(0);
});

/** What `code` prints in a new process, where `mesh(count)` is a row of triangles, the last at x = count. */
function printedBy(code, ...flags) {
  const program = `
    const { MeshTree } = require(${JSON.stringify(join(process.env.PARTITIA_TEST_BUILD, "mesh.cjs"))});
    const mesh = (count) => ({ positions: Float32Array.from({ length: 9 * count }, (_, at) => (at % 3 ? +(at % 9 === 4 || at % 9 === 8) : 1 + Math.floor(at / 9))) });
    const lastOf = (tree) => tree.raycast({ origin: { x: 1e6, y: 0.2, z: 0.2 }, direction: { x: -1, y: 0, z: 0 } }).point.x;
    ${code}`;
  return execFileSync(process.execPath, [...flags, "-e", program], { encoding: "utf8" }).trim();
}

test.each([
  ["missing", "delete globalThis.WebAssembly;"],
  ["forbidden", "WebAssembly.Module = function () { throw new WebAssembly.CompileError(); };"],
])("it works where WebAssembly is %s", (_, setUp) => {
  const code = `${setUp} const tree = new MeshTree(mesh(5)); tree.refit(mesh(5).positions.map((value) => 2 * value));
    console.log(lastOf(tree), tree.nearest({ x: 0, y: 0, z: 0 }).at(0).source === tree);`;
  expect(printedBy(code)).toBe("10 true");
});

test("running out of memory is a clear error that harms no other tree", () => {
  const code = `const tree = new MeshTree(mesh(9));
    try { new MeshTree(mesh(1e5)); } catch (error) { console.log(error.name, error.message.slice(0, 16)); }
    console.log(lastOf(tree), lastOf(new MeshTree(mesh(99))));`;
  expect(printedBy(code, "--wasm-max-mem-pages=64")).toBe("RangeError There is no room\n9 99");
});

test("10,000 trees that are disposed of or dropped leave memory flat", () => {
  const code = `(async () => {
    const [kept, data, marks] = [new MeshTree(mesh(7)), mesh(100), []];
    for (let round = 0; round < 5; round++) {
      const trees = Array.from({ length: 2000 }, () => new MeshTree(data));
      gc();
      marks.push(process.memoryUsage().external);
      for (const tree of trees.splice(0).slice(1000)) tree.dispose();
      for (let turn = 0; turn < 4; turn++) await new Promise((resolve) => setTimeout(resolve, gc(), 5));
      marks.push(process.memoryUsage().external);
    }
    console.log(JSON.stringify([lastOf(kept), ...marks]));
  })();`;
  const [last, ...marks] = JSON.parse(printedBy(code, "--expose-gc"));
  expect(last).toBe(7);
  expect(marks[8] - marks[9]).toBeGreaterThan(8e6);
  expect(marks[9] - marks[1]).toBeLessThan(2.5e6);
});
