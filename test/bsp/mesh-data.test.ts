import { BspTree, MeshTree, PolygonBsp, SOLID } from "partitia";
import { describe, expect, test } from "vitest";
import { ids, vec } from "./meshes.js";

// Two triangles, at z = 1 and z = 2.
const POSITIONS = [0, 0, 1, 4, 0, 1, 0, 4, 1, 0, 0, 2, 4, 0, 2, 0, 4, 2];
const RAY = { origin: vec(1, 1, 0), direction: vec(0, 0, 1) };
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

const distances = (mesh, ray = RAY) => Array.from(new BspTree(mesh).raycastAll(ray), ({ distance }) => distance);
const changed = (list, at, value) => list.map((old, i) => (i === at ? value : old));
const interleaved = POSITIONS.flatMap((value, i) => (i % 3 === 0 ? [Number.NaN, Number.NaN, value] : [value]));

describe("forms of a mesh", () => {
  test.each([
    ["a plain array", { positions: POSITIONS }],
    ["null indices", { positions: Float32Array.from(POSITIONS), indices: null }],
    ["integer positions", { positions: Int16Array.from(POSITIONS) }],
    ["indices", { positions: [...POSITIONS, Number.NaN, 0, 0], indices: Uint16Array.of(2, 1, 0, 4, 5, 3) }],
    ["interleaved", { positions: interleaved, stride: 5, offset: 2 }],
    ["interleaved, position first", { positions: [...interleaved.slice(2), 9, 9], stride: 5 }],
    ["interleaved, without the last padding", { positions: interleaved.slice(2), stride: 5 }],
    ["an identity transform", { positions: POSITIONS, transform: Float32Array.from(IDENTITY) }],
  ])("%s", (_, mesh) => {
    const tree = new BspTree(mesh);
    expect([tree.size, tree.dimensions]).toEqual([2, 3]);
    expect(tree.bounds()).toEqual({ min: vec(0, 0, 1), max: vec(4, 4, 2) });
    expect(ids(tree.raycastAll(RAY))).toEqual([0, 1]);
    expect(distances(mesh)).toEqual([1, 2]);
    expect(ids(BspTree.fromBytes(tree.toBytes()).raycastAll(RAY))).toEqual([0, 1]);
    const polygons = new PolygonBsp(mesh);
    const { sources, positions } = polygons.pieces;
    const order = [...polygons.frontToBack({ eye: RAY.origin })];
    expect(order.flatMap((piece) => [sources[piece], positions[9 * piece + 2]])).toEqual([0, 1, 1, 2]);
  });

  test("stride, offset, indices, layers and a transform work together", () => {
    const transform = changed(changed(IDENTITY, 10, -1), 14, 10);
    const mesh = {
      positions: interleaved,
      stride: 5,
      offset: 2,
      indices: [3, 4, 5, 0, 1, 2],
      layers: [4, 8],
      transform,
    };
    const tree = BspTree.fromBytes(new BspTree(mesh).toBytes());
    expect(tree.raycast(RAY)).toMatchObject({ id: 0, distance: 8 });
    const { id, distance, point } = tree.raycast(RAY, { mask: 8 });
    expect([id, distance, tree.barycentric(id, point)]).toEqual([1, 9, vec(0.5, 0.25, 0.25)]);
    const { sources, positions } = new PolygonBsp(mesh).pieces;
    expect([...positions.subarray(9 * sources.indexOf(1)).subarray(0, 9)]).toEqual([0, 0, 9, 4, 0, 9, 0, 4, 9]);
  });

  test("a transform is column-major and is not rounded to Float32", () => {
    const transform = [0, 1, 0, 0, 0, 0, 1, 0, 2, 0, 0, 0, 0.1, 0, 0, 1];
    const ray = { origin: vec(0, 1, 1), direction: vec(1, 0, 0) };
    expect(distances({ positions: Float32Array.from(POSITIONS), transform }, ray)).toEqual([2.1, 4.1]);
  });

  test("positions keep their precision", () => {
    const positions = POSITIONS.map((value, i) => (i % 3 === 2 ? value / 10 : value));
    expect(distances({ positions })).toEqual([0.1, 0.2]);
    expect(distances({ positions: Float32Array.from(positions) })).toEqual([0.1, 0.2].map(Math.fround));
  });

  test("the input is copied", () => {
    const mesh = { positions: Float32Array.from(POSITIONS), indices: [0, 1, 2, 3, 4, 5], layers: Int32Array.of(1, 1) };
    const tree = new BspTree(mesh);
    for (const list of Object.values(mesh)) list.fill(0);
    expect(ids(tree.raycastAll(RAY))).toEqual([0, 1]);
  });

  test.each([
    [undefined, SOLID, [0, 1]],
    [undefined, 2, []],
    [6, 2, [0, 1]],
    [[1, 2], 2, [1]],
    [[0, 1], -1, [1]],
    [Uint32Array.of(2 ** 31, 1), 1 << 31, [0]],
  ])("layers %o under mask %i", (layers, mask, expected) => {
    const tree = new BspTree({ positions: POSITIONS, layers });
    expect(ids(tree.raycastAll(RAY, { mask }))).toEqual(expected);
    expect(ids(tree.nearest(RAY.origin, { mask, count: 2 }))).toEqual(expected);
    expect(ids(tree.overlap({ center: RAY.origin, radius: 9 }, { mask }).sort())).toEqual(expected);
    expect(tree.sweep({ center: RAY.origin, radius: 0.1 }, vec(0, 0, 9), { mask })?.id).toBe(expected[0]);
  });
});

describe.each([BspTree, MeshTree, PolygonBsp])("a bad mesh for $name", (Tree) => {
  test.each([
    [{ positions: undefined }, TypeError, /mesh\.positions/],
    [{ positions: new ArrayBuffer(36) }, TypeError, /mesh\.positions/],
    [{ positions: POSITIONS.slice(1) }, RangeError, /3 numbers for each vertex/],
    [{ positions: POSITIONS.slice(3) }, RangeError, /3 vertices for each triangle/],
    [{ positions: changed(POSITIONS, 10, Number.NaN) }, RangeError, /positions\[10\], in triangle 1,.*NaN/],
    [{ positions: changed(POSITIONS, 2, Infinity) }, RangeError, /triangle 0/],
    [{ positions: changed(POSITIONS, 2, "1") }, TypeError, /triangle 0/],
    [{ indices: [0, 1, 2, 3] }, RangeError, /mesh\.indices must hold 3/],
    [{ indices: [0, 1, 2, 3, 4, 6] }, RangeError, /indices\[5\], in triangle 1,.*6 vertices/],
    [{ indices: [0, -1, 2] }, RangeError, /triangle 0/],
    [{ indices: [0, 0.5, 2] }, RangeError, /triangle 0/],
    [{ indices: 3 }, TypeError, /mesh\.indices/],
    [{ stride: 2 }, RangeError, /mesh\.stride/],
    [{ offset: -1 }, RangeError, /mesh\.offset/],
    [{ offset: 21 }, RangeError, /mesh\.offset/],
    [{ layers: 0.5 }, RangeError, /mesh\.layers/],
    [{ layers: null }, TypeError, /mesh\.layers/],
    [{ layers: [1] }, RangeError, /each of 2 triangles/],
    [{ layers: [1, 2 ** 32] }, RangeError, /triangle 1/],
    [{ transform: IDENTITY.slice(4) }, RangeError, /16 numbers/],
    [{ transform: changed(IDENTITY, 5, Number.NaN) }, RangeError, /mesh\.transform\[5\]/],
    [{ transform: changed(IDENTITY, 15, 0) }, RangeError, /mesh\.transform.*triangle 0/],
  ])("%o", (fields, type, message) => {
    const build = () => new Tree({ positions: POSITIONS, ...fields });
    expect(build).toThrow(type);
    expect(build).toThrow(message);
  });

  test("is not an object", () => {
    expect(() => new Tree(undefined)).toThrow(/mesh must be/);
  });
});
