import { BodyGrid, TileGrid } from "partitia";
import { expect, test } from "vitest";
import { READERS } from "./shape-readers.js";

class Thing {}
const instance = (members) => Object.assign(new Thing(), members);
const RECT = { x: 0.25, y: 0.5, width: 0.5, height: 0.25 };
const method = () => {};

// These have the members of Phaser's classes, in versions 3 and 4. test/integration/renderers has other engines' objects.
test.each([
  ["a Phaser image", instance({ ...RECT, getWorldTransformMatrix: method }), /getBounds\(\)/],
  ["a Phaser camera", instance({ ...RECT, worldView: RECT }), /worldView/],
  ["a Phaser ellipse", instance({ ...RECT, right: 0.5, bottom: 0.625 }), /does not start at x and y/],
  ["a Phaser tile", instance({ x: 0, y: 1, width: 16, height: 16, right: 16, bottom: 32 }), /does not start/],
])("%s is refused as a shape, with what to pass", (_, shape, advice) => {
  for (const read of READERS) {
    expect(() => read(shape)).toThrow(TypeError);
    expect(() => read(shape)).toThrow(advice);
  }
});

test("a pointer is refused as a vector", () => {
  const tiles = new TileGrid({ tileSize: 1 });
  const pointer = instance({ x: 1, y: 1, buttons: 0, movementX: 0 });
  expect(() => tiles.overlapPoint(pointer)).toThrow(/^point is a pointer/);
  expect(() => tiles.raycast({ origin: pointer, direction: { x: 1, y: 0 } })).toThrow(/^ray.origin is a pointer/);
  expect(() => tiles.overlap({ center: pointer, radius: 1 })).toThrow(/^shape.center is a pointer/);
});

test.each([
  ["a literal with any fields", { ...RECT, worldTransform: {}, right: 9, bottom: 9, buttons: 1, movementX: 0 }],
  ["an entity with a look of its own", instance({ ...RECT, world: {}, anchor: 0.5, rotation: 1, getBounds: method })],
  ["an entity with its controls", instance({ ...RECT, left: 0, right: 1, movementX: 1 })],
  ["an entity with rounded edges", instance({ ...RECT, right: 0.74, bottom: 0.76 })],
])("%s is read by its fields", (_, shape) => {
  for (const read of READERS) read(shape);
  const bodies = new BodyGrid({ dimensions: 2 });
  bodies.set(0, shape);
  expect(bodies.get(0)).toEqual({ min: { x: 0.25, y: 0.5, z: 0 }, max: { x: 0.75, y: 0.75, z: 0 } });
  expect(bodies.overlapPoint(shape).length).toBe(1);
});
