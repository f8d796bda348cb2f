import { BodyGrid, combine, createHit, frustumFromMatrix, Hits, Matches, translate } from "partitia";
import { expect, test } from "vitest";

const right = { origin: { x: 0, y: 0.5 }, direction: { x: 2, y: 0 } };

function wallAt(x, id = 1) {
  const bodies = new BodyGrid({ dimensions: 2 });
  bodies.set(id, { x, y: 0, width: 1, height: 1 });
  return bodies;
}

test("combine gives ties to the earlier part, and follows add and remove", () => {
  const [first, second] = [wallAt(4, 9), wallAt(4, 2)];
  const world = combine(first);
  world.add(second);
  world.add(first);
  expect([...world.raycastAll(right)].map((hit) => hit.id)).toEqual([9, 2]);
  expect([world.remove(first), world.remove(first)]).toEqual([true, false]);
  expect(world.raycast(right).source).toBe(second);
  world.remove(second);
  expect([world.raycast(right), world.bounds()]).toEqual([null, null]);
});

test("combine refuses no parts, mixed dimensions and itself", () => {
  const world = combine(wallAt(0));
  expect(() => combine()).toThrow(/at least one/);
  expect(() => combine(wallAt(0), new BodyGrid({ dimensions: 3 }))).toThrow(/parts\[1\] is 3D/);
  expect(() => world.add(translate(world, { x: 1, y: 0 }))).toThrow(/contains the world/);
  expect(world.raycastAll(right).length).toBe(1);
});

test("translate reads its offset at each query", () => {
  const offset = { x: 3, y: 0 };
  const moved = translate(wallAt(4), offset);
  expect(moved.raycast(right)).toMatchObject({ distance: 7, t: 3.5, offset: { x: 3 } });
  offset.x = -2;
  expect(moved.raycast(right).point).toStrictEqual({ x: 2, y: 0.5, z: 0 });
  offset.x = Number.NaN;
  expect(() => moved.raycast(right)).toThrow(/offset\.x must be a finite number/);
});

test("a ray's length is the default maxDistance, which is inclusive", () => {
  const wall = wallAt(4);
  expect(wall.raycast({ ...right, length: 3 })).toBeNull();
  expect(wall.raycast({ ...right, length: 3 }, { maxDistance: 4 }).distance).toBe(4);
});

test.each([1e-300, 1e300])("a direction %d long works", (length) => {
  expect(wallAt(4).raycast({ ...right, direction: { x: length, y: 0 } }).distance).toBe(4);
});

test("the wrong kind of out, and an index outside a list, are refused", () => {
  const wall = wallAt(4);
  expect(() => wall.raycastAll(right, {}, new Matches())).toThrow(/out must be a Hits list/);
  expect(() => wall.overlapPoint(right.origin, {}, new Hits())).toThrow(/out must be a Matches list/);
  expect(() => wall.raycast(right, {}, {})).toThrow(/createHit/);
  const hits = wall.raycastAll(right);
  for (const index of [1, -1, 0.5, Number.NaN]) expect(() => hits.at(index, createHit())).toThrow(RangeError);
});

test("a filter cannot edit any part of the world that is being queried", () => {
  const other = wallAt(90);
  const world = combine(wallAt(4), translate(other, { x: 0, y: 0 }));
  expect(() => world.raycast(right, { filter: () => other.delete(1) })).toThrow(/cannot be edited/);
  expect(() => world.raycast(right, { filter: () => world.remove(other) })).toThrow(/cannot be edited/);
  expect(other.delete(1)).toBe(true);
});

test("a query that fails midway leaves its list empty", () => {
  const world = new BodyGrid({ dimensions: 2 });
  for (const id of [0, 1]) world.set(id, { x: 3 * id, y: 0, radius: 1 });
  const failsLater = (calls = 0) => ({ filter: () => calls++ === 0 || expect.unreachable("second item") });
  const [matches, hits] = [new Matches(), new Hits()];
  expect(() => world.overlap({ x: 0, y: 0, radius: 9 }, failsLater(), matches)).toThrow("second item");
  const ray = { origin: { x: -5, y: 0 }, direction: { x: 1, y: 0 } };
  expect(() => world.raycastAll(ray, failsLater(), hits)).toThrow("second item");
  expect([matches.length, hits.length]).toEqual([0, 0]);
});

test("a sweep too long to measure is refused", () => {
  const world = new BodyGrid({ dimensions: 2 });
  world.set(0, { x: 3, y: 0, width: 1, height: 1 });
  const box = { x: 0, y: 0, width: 1, height: 1 };
  expect(world.sweep(box, { x: 1e150, y: 0 }).distance).toBeCloseTo(2, 12);
  expect(() => world.sweep(box, { x: Number.MAX_VALUE, y: 0 })).toThrow("delta is too long");
});

test("a depth range given in place of the options is refused", () => {
  expect(() => frustumFromMatrix(new Array(16).fill(1), "0..1")).toThrow("options must be an object");
});
