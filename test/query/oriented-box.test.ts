import { BodyGrid, BspTree, Mover, TileGrid, VoxelStore } from "partitia";
import { describe, expect, test } from "vitest";
import { shapeAt } from "../conformance/subjects/shapes.js";
import { fromShape } from "../support/brute/convex.js";
import { signedDistance } from "../support/brute/distance.js";
import { perAxis, vec } from "../support/brute/vector.js";
import { Random } from "../support/random.js";

const aboutY = (angle) => ({ x: 0, y: Math.sin(angle / 2), z: 0, w: Math.cos(angle / 2) });
const crate = (rotation) => ({ center: vec(0, 0, 0), halfSize: vec(2, 1, 0.5), rotation });

function stored(dimensions, shape) {
  const grid = new BodyGrid({ dimensions });
  grid.set(1, shape);
  return grid.get(1);
}

test("our sine and cosine are the engine's, to rounding", () => {
  const random = new Random(1);
  for (let i = 0; i < 2000; i++) {
    const rotation = random.float(-20, 20);
    const { points } = stored(2, { center: vec(0, 0), halfSize: vec(1, 1), rotation });
    const [x, y] = [(points[1].x - points[0].x) / 2, (points[1].y - points[0].y) / 2];
    expect(Math.hypot(x - Math.cos(rotation), y - Math.sin(rotation))).toBeLessThan(2e-15);
  }
});

test("quarter turns leave a box, however they were rounded", () => {
  for (const quarters of [-3, -1, 1, 3, 5]) {
    const angle = (quarters * Math.PI) / 2;
    expect(stored(2, crate(angle))).toEqual({ min: vec(-1, -2), max: vec(1, 2) });
    expect(stored(3, crate(aboutY(angle)))).toEqual({ min: vec(-0.5, -1, -2), max: vec(0.5, 1, 2) });
  }
});

test("what get returns can be set again", () => {
  const once = stored(3, crate(aboutY(0.4)));
  expect(once.halfSize).toEqual(vec(2, 1, 0.5));
  const twice = stored(3, once);
  for (const [i, value] of once.rotation.elements.entries()) expect(twice.rotation.elements[i]).toBeCloseTo(value, 15);
});

test.each([
  [3, 1, /rotation must be \{ x, y, z, w \}/],
  [2, Number.NaN, /rotation must be a finite/],
  [3, undefined, /rotation must be/],
  [3, { x: 0, y: 0, z: 0, w: 0 }, /unit length/],
  [3, { x: 0, y: Number.NaN, z: 0, w: 1 }, /rotation\.y/],
  [3, { x: 0, y: 1, z: 0, order: "XYZ" }, /rotation must be/],
  [3, { elements: [2, 0, 0, 0, 1, 0, 0, 0, 1] }, /only turn/],
  [3, { elements: new Array(16).fill(0) }, /3x3/],
  [2, aboutY(1), /about z/],
])("in %iD, the rotation %o is refused", (dimensions, rotation, cause) => {
  expect(() => stored(dimensions, crate(rotation))).toThrow(cause);
});

test.each([2, 3])("pairs of oriented boxes and other shapes agree with the brute force in %iD", (dimensions) => {
  const random = new Random(dimensions);
  const grid = new BodyGrid({ dimensions });
  const hulls = Array.from({ length: 70 }, (_, id) => {
    const at = perAxis(dimensions, () => random.float(0, 18 / dimensions));
    const shape = shapeAt({ dimensions, unit: 1 }, random, at, {
      snapped: false,
      name: id % 3 ? "oriented" : undefined,
    });
    grid.set(id, shape);
    return fromShape(dimensions, shape);
  });
  const found = new Set([...grid.pairs()].map(String));
  expect(found.size).toBeGreaterThan(30);
  for (const [a, first] of hulls.entries()) {
    for (let b = a + 1; b < hulls.length; b++) {
      if (first.flat || hulls[b].flat) continue;
      expect(found.has(`${a},${b}`), `${a} and ${b}`).toBe(signedDistance(first, hulls[b], 0) < 0);
    }
  }
});

describe("as a mover's shape", () => {
  const voxels = new VoxelStore();
  voxels.fill({ from: vec(-20, -1, -20), to: vec(20, 0, 20) }, 1);
  voxels.fill({ from: vec(8, 0, -20), to: vec(9, 4, 20) }, 1);
  const quad = (a, b, c, d) => [a, b, c, a, c, d].flat();
  const floor = quad([-20, 0, -20], [-20, 0, 20], [20, 0, 20], [20, 0, -20]);
  const tree = new BspTree({ positions: [...floor, ...quad([8, 0, -20], [8, 4, -20], [8, 4, 20], [8, 0, 20])] });

  test.each([
    ["voxels", voxels],
    ["triangles", tree],
  ])("it lands on %s, and slides along a wall on its edge", (_, world) => {
    const mover = new Mover(world, { shape: crate(aboutY(0.5)), position: vec(0, 3, 0) });
    for (let i = 0; i < 100; i++) mover.move(vec(0.2, -0.3, 0.1));
    expect(mover.ground).not.toBeNull();
    expect(mover.position.x).toBeCloseTo(8 - 2 * Math.cos(0.5) - 0.5 * Math.sin(0.5), 2);
    expect(mover.position.y).toBeCloseTo(1, 2);
    expect(mover.position.z).toBeCloseTo(10, 1);
  });

  test("it slides over tiles on its corner", () => {
    const tiles = new TileGrid();
    tiles.fill({ from: vec(-5, -1), to: vec(50, 0) }, 1);
    const mover = new Mover(tiles, { shape: crate(0.3), position: vec(0, 4), up: vec(0, 1) });
    for (let i = 0; i < 100; i++) mover.move(vec(0.2, -0.3));
    expect(mover.position.x).toBeCloseTo(20, 1);
    expect(mover.position.y).toBeCloseTo(2 * Math.sin(0.3) + Math.cos(0.3), 2);
  });

  test("one without thickness is refused", () => {
    expect(() => new Mover(tree, { shape: { ...crate(aboutY(0.5)), halfSize: vec(1, 1, 0) } })).toThrow(/no volume/);
  });
});

test.each([2, 3] as const)("in %dD, a turned box that is read back and set again keeps its bits", (dimensions) => {
  const random = new Random(dimensions);
  const bodies = new BodyGrid({ dimensions });
  for (let i = 0; i < 500; i++) {
    const quaternion = { ...random.direction(), w: random.float(-2, 2) };
    const rotation = dimensions === 2 ? random.float(-7, 7) : quaternion;
    bodies.set(0, { center: random.direction(), halfSize: { x: 1.1, y: 0.1, z: 3 }, rotation });
    bodies.set(1, bodies.get(0));
    expect(bodies.get(1)).toEqual(bodies.get(0));
  }
});
