import { BodyGrid, BspTree, frustumFromMatrix, TileGrid, WrapBounds } from "partitia";
import { Circle, Point, Rectangle, RoundedRectangle } from "pixi.js";
import * as THREE from "three";
import { Capsule } from "three/addons/math/Capsule.js";
import { expect, test, vi } from "vitest";
import { Random } from "../../support/random.js";

// Pixi looks at the browser as it loads, and Node 20 has no navigator.
vi.hoisted(() => vi.stubGlobal("navigator", { userAgent: "" }));

// types.test.ts also type-checks this file, so it passes the engines' objects without a cast.

const random = new Random(11);
const vector = (reach: number) =>
  new THREE.Vector3(random.float(-reach, reach), random.float(-reach, reach), random.float(-reach, reach));
const boxes = Array.from({ length: 400 }, () =>
  new THREE.Box3().setFromCenterAndSize(vector(30), vector(2).addScalar(2.5)),
);
const idsOf = (matches: Iterable<{ id: number }>) => [...matches].map(({ id }) => id).sort((a, b) => a - b);
const idsWhere = <Item>(items: Item[], test: (item: Item) => boolean) =>
  [...items.keys()].filter((i) => test(items[i]));

function bodiesOfBoxes() {
  const bodies = new BodyGrid({ dimensions: 3 });
  for (const [id, box] of boxes.entries()) bodies.set(id, box);
  return bodies;
}

test("three.js boxes, spheres and rays get the answers that three.js gives", () => {
  const bodies = bodiesOfBoxes();
  let found = 0;
  for (let round = 0; round < 50; round++) {
    const area = new THREE.Box3().setFromCenterAndSize(vector(30), new THREE.Vector3(15, 10, 20));
    const sphere = new THREE.Sphere(vector(30), 8);
    const ray = new THREE.Ray(vector(1).setLength(80)).lookAt(vector(20));
    expect(idsOf(bodies.overlap(area))).toEqual(idsWhere(boxes, (box) => box.intersectsBox(area)));
    expect(idsOf(bodies.overlap(sphere))).toEqual(idsWhere(boxes, (box) => box.intersectsSphere(sphere)));
    const hits = bodies.raycastAll(ray);
    expect(idsOf(hits)).toEqual(idsWhere(boxes, (box) => ray.intersectsBox(box)));
    for (const { id, point } of hits) {
      expect(ray.intersectBox(boxes[id], new THREE.Vector3())?.distanceTo(point)).toBeLessThan(1e-9);
      found++;
    }
  }
  expect(found).toBeGreaterThan(20);
});

test.each([
  ["-1..1", THREE.WebGLCoordinateSystem],
  ["0..1", THREE.WebGPUCoordinateSystem],
] as const)("a frustum with depth %s has three.js's planes, and culls as it does", (depth, system) => {
  const bodies = bodiesOfBoxes();
  for (const camera of [
    new THREE.PerspectiveCamera(50, 1.5, 5, 60),
    new THREE.OrthographicCamera(-9, 9, 7, -7, 5, 60),
  ]) {
    camera.coordinateSystem = system;
    camera.position.set(25, 10, 30);
    camera.lookAt(0, 0, 0);
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    const matrix = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse);
    const frustum = new THREE.Frustum().setFromProjectionMatrix(matrix, system);
    const ours = frustumFromMatrix(matrix.elements, { depth });
    for (const { normal, constant } of ours.planes) {
      const same = (plane: THREE.Plane) => plane.normal.distanceTo(normal) + Math.abs(plane.constant - constant) < 1e-9;
      expect(frustum.planes.filter(same)).toHaveLength(1);
    }

    const certain = idsWhere(boxes, (box) => frustum.containsPoint(box.min) || frustum.containsPoint(box.max));
    const possible = idsWhere(boxes, (box) => frustum.intersectsBox(box));
    expect(certain.length).toBeGreaterThan(10);
    for (const seen of [idsOf(bodies.overlap(frustum)), idsOf(bodies.overlap(ours))]) {
      expect(seen).toEqual(expect.arrayContaining(certain));
      expect(possible).toEqual(expect.arrayContaining(seen));
    }
  }
});

test("a far plane at infinity rules nothing out", () => {
  const bodies = new BodyGrid({ dimensions: 3 });
  bodies.set(1, new THREE.Sphere(new THREE.Vector3(0, 0, -1e12), 1));
  bodies.set(2, new THREE.Sphere(new THREE.Vector3(0, 0, 5), 1));
  const endless = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -0.2, 0];
  expect(idsOf(bodies.overlap(frustumFromMatrix(endless)))).toEqual([1]);
  expect(() => frustumFromMatrix(endless.slice(1))).toThrow(/16 numbers/);
  expect(() => frustumFromMatrix([Number.NaN, ...endless.slice(1)])).toThrow(/matrix\[0\]/);
});

test("a three.js geometry becomes a tree, and its capsule sweeps", () => {
  const cube = new THREE.BoxGeometry(2, 2, 2);
  const tree = new BspTree({ positions: cube.attributes.position.array, indices: cube.index?.array });
  const capsule = new Capsule(new THREE.Vector3(0, 5, 0), new THREE.Vector3(0, 6, 0), 0.5);
  expect(tree.sweep(capsule, new THREE.Vector3(0, -10, 0))?.distance).toBeCloseTo(3.5, 12);
});

test("Pixi rectangles, circles and points get the answers that Pixi gives", () => {
  const place = () => random.float(0, 200);
  const rectangles = Array.from({ length: 200 }, () => new Rectangle(place(), place(), place() / 5, place() / 5));
  const circles = Array.from({ length: 200 }, () => new Circle(place(), place(), place() / 10));
  const [flat, round] = [rectangles, circles].map((shapes) => {
    const bodies = new BodyGrid({ dimensions: 2 });
    for (const [id, shape] of shapes.entries()) bodies.set(id, shape);
    return bodies;
  });
  let found = 0;
  for (const area of rectangles) {
    const point = new Point(place(), place());
    expect(idsOf(flat.overlap(area))).toEqual(idsWhere(rectangles, (other) => other.intersects(area)));
    expect(idsOf(round.overlapPoint(point))).toEqual(idsWhere(circles, (circle) => circle.contains(point.x, point.y)));
    found += round.overlapPoint(point).length;
  }
  expect(found).toBeGreaterThan(100);
});

test("a Pixi circle sweeps through tiles and its point wraps, but a rounded rectangle is ambiguous", () => {
  const tiles = new TileGrid({ tileSize: 32 });
  tiles.set(0, 4, 1);
  expect(tiles.sweep(new Circle(16, 0, 8), new Point(0, 500))?.distance).toBeCloseTo(120, 9);
  const point = new Point(36, 0);
  WrapBounds.centered(new Point(70, 40)).wrap(point);
  expect(point.x).toBe(-34);
  expect(() => tiles.overlap(new RoundedRectangle(0, 0, 9, 9, 2))).toThrow(/fits a rectangle and a circle/);
});
