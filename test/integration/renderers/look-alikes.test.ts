import { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { BodyGrid } from "partitia";
import * as PIXI from "pixi.js";
import * as THREE from "three";
import { expect, test, vi } from "vitest";
import { READERS } from "../../query/shape-readers.js";

// Pixi looks at the browser as it loads, and Node 20 has no navigator.
vi.hoisted(() => vi.stubGlobal("navigator", { userAgent: "" }));

const info = new BoundingInfo(new Vector3(-1, -1, -1), new Vector3(1, 1, 1), Matrix.Translation(50, 0, 0));
const event = new PIXI.FederatedPointerEvent(null);
event.buttons = 0;

test.each([
  ["a Pixi sprite", new PIXI.Sprite({ width: 1, height: 1, anchor: 0.5 }), /getBounds\(\)/],
  ["a Pixi container", new PIXI.Container(), /getBounds\(\)/],
  ["a Pixi event", event, /is a pointer/],
  ["a Babylon.js bounding sphere", info.boundingSphere, /centerWorld/],
  ["a Babylon.js bounding box", info.boundingBox, /minimumWorld/],
  [
    "a three.js sprite given a radius",
    Object.assign(new THREE.Sprite(), { radius: 1 }),
    /has a transform; give a shape in the world/,
  ],
  ["a three.js spline", new THREE.SplineCurve([0, 1, 2].map((x) => new THREE.Vector2(x, x * x))), /is a curve/],
])("%s is refused as a shape, with what to pass", (_, shape, advice) => {
  for (const read of READERS) {
    expect(() => read(shape)).toThrow(TypeError);
    expect(() => read(shape)).toThrow(advice);
  }
});

test("a Pixi event is refused as a vector", () => {
  const bodies = new BodyGrid({ dimensions: 2 });
  expect(() => bodies.overlapPoint(event)).toThrow(/^point is a pointer/);
  expect(() => bodies.raycast({ origin: event, direction: { x: 1, y: 0 } })).toThrow(/^ray.origin is a pointer/);
  expect(() => bodies.overlap({ center: event, radius: 1 })).toThrow(/^shape.center is a pointer/);
});

test.each([
  ["a Pixi rectangle", new PIXI.Rectangle(0.25, 0.5, 0.5, 0.25)],
  ["Pixi's bounds", new PIXI.Bounds(0.25, 0.5, 0.75, 0.75)],
])("%s is read by its fields", (_, shape) => {
  for (const read of READERS) read(shape);
  const bodies = new BodyGrid({ dimensions: 2 });
  bodies.set(0, shape);
  expect(bodies.get(0)).toEqual({ min: { x: 0.25, y: 0.5, z: 0 }, max: { x: 0.75, y: 0.75, z: 0 } });
  expect(bodies.overlapPoint(shape).length).toBe(1);
});
