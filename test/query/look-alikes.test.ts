import { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { BodyGrid, Mover, TileGrid, WrapBounds } from "partitia";
import * as PIXI from "pixi.js";
import * as THREE from "three";
import { expect, test, vi } from "vitest";

// Pixi looks at the browser as it loads, and Node 20 has no navigator.
vi.hoisted(() => vi.stubGlobal("navigator", { userAgent: "" }));

class Thing {}
const instance = (members) => Object.assign(new Thing(), members);
const RECT = { x: 0.25, y: 0.5, width: 0.5, height: 0.25 };
const method = () => {};
const info = new BoundingInfo(new Vector3(-1, -1, -1), new Vector3(1, 1, 1), Matrix.Translation(50, 0, 0));
const event = new PIXI.FederatedPointerEvent(null);
event.buttons = 0;

/** Every way in which a shape comes in. */
const READERS = [
  (shape) => new BodyGrid({ dimensions: 2 }).set(0, shape),
  (shape) => new BodyGrid({ dimensions: 2 }).overlap(shape),
  (shape) => new TileGrid({ tileSize: 1 }).sweep(shape, { x: 1, y: 0 }),
  (shape) => new TileGrid({ tileSize: 1 }).define(1, { shape }),
  (shape) => new Mover(new TileGrid({ tileSize: 1 }), { shape, position: { x: 0, y: 0 } }),
  (shape) => new WrapBounds({ min: { x: 0, y: 0 }, max: { x: 9, y: 9 } }).forEachImage(shape, method),
];

// Phaser is not installed: its rows have the members that its classes have, in versions 3 and 4.
test.each([
  ["a Pixi sprite", new PIXI.Sprite({ width: 1, height: 1, anchor: 0.5 }), /getBounds\(\)/],
  ["a Pixi container", new PIXI.Container(), /getBounds\(\)/],
  ["a Pixi event", event, /is a pointer/],
  ["a Babylon.js bounding sphere", info.boundingSphere, /centerWorld/],
  ["a Babylon.js bounding box", info.boundingBox, /minimumWorld/],
  ["a three.js sprite given a radius", Object.assign(new THREE.Sprite(), { radius: 1 }), /in world space/],
  ["a three.js spline", new THREE.SplineCurve([0, 1, 2].map((x) => new THREE.Vector2(x, x * x))), /is a curve/],
  ["a Phaser image", instance({ ...RECT, getWorldTransformMatrix: method }), /getBounds\(\)/],
  ["a Phaser camera", instance({ ...RECT, worldView: RECT }), /worldView/],
  ["a Phaser ellipse", instance({ ...RECT, right: 0.5, bottom: 0.625 }), /does not start at x and y/],
  ["a Phaser tile", instance({ x: 0, y: 1, width: 16, height: 16, right: 16, bottom: 32 }), /bounding rectangle/],
])("%s is refused as a shape, with what to pass", (_, shape, advice) => {
  for (const read of READERS) {
    expect(() => read(shape)).toThrow(TypeError);
    expect(() => read(shape)).toThrow(advice);
  }
});

test("a pointer is refused as a vector", () => {
  const tiles = new TileGrid({ tileSize: 1 });
  for (const pointer of [event, instance({ x: 1, y: 1, buttons: 0, movementX: 0 })]) {
    expect(() => tiles.overlapPoint(pointer)).toThrow(/^point is a pointer/);
    expect(() => tiles.raycast({ origin: pointer, direction: { x: 1, y: 0 } })).toThrow(/^ray.origin is a pointer/);
    expect(() => tiles.overlap({ center: pointer, radius: 1 })).toThrow(/^shape.center is a pointer/);
  }
});

test.each([
  ["a literal with any fields", { ...RECT, worldTransform: {}, right: 9, bottom: 9, buttons: 1, movementX: 0 }],
  ["an entity with a look of its own", instance({ ...RECT, world: {}, anchor: 0.5, rotation: 1, getBounds: method })],
  ["an entity with its controls", instance({ ...RECT, left: 0, right: 1, movementX: 1 })],
  ["an entity with rounded edges", instance({ ...RECT, right: 0.74, bottom: 0.76 })],
  ["a Pixi rectangle", new PIXI.Rectangle(0.25, 0.5, 0.5, 0.25)],
  ["Pixi's bounds", new PIXI.Bounds(0.25, 0.5, 0.75, 0.75)],
])("%s is read by its fields", (_, shape) => {
  for (const read of READERS) read(shape);
  const bodies = new BodyGrid({ dimensions: 2 });
  bodies.set(0, shape);
  expect(bodies.get(0)).toEqual({ min: { x: 0.25, y: 0.5, z: 0 }, max: { x: 0.75, y: 0.75, z: 0 } });
  expect(bodies.overlapPoint(shape).length).toBe(1);
});
