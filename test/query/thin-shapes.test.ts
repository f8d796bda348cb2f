import { BodyGrid, BspTree, VoxelStore } from "partitia";
import { expect, test } from "vitest";

const square = new BspTree({ positions: [0, 0, 0, 4, 0, 0, 4, 4, 0, 0, 4, 0], indices: [0, 1, 2, 0, 2, 3] });
const above = { x: 1, y: 1, z: 1 };

test.each([
  ["a point-sized box on a shared edge", { min: above, max: above }],
  ["a sphere without radius", { center: { x: 3, y: 1, z: 1 }, radius: 0 }],
  ["a flat box", { min: above, max: { x: 2, y: 2, z: 1 } }],
  ["a bare segment", { start: above, end: { x: 3, y: 2, z: 1 }, radius: 0 }],
])("%s cannot pass through a triangle, but may stop on it", (_, shape) => {
  expect(square.sweep(shape, { x: 0, y: 0, z: -2 })).toMatchObject({ t: 0.5, normal: { x: 0, y: 0, z: 1 } });
  expect(square.sweep(shape, { x: 0, y: 0, z: -1 })).toBeNull();
  expect(square.sweep(shape, { x: 20, y: 0, z: -2 })).toBeNull();
});

test("a point cannot pass through a body without width", () => {
  const bodies = new BodyGrid({ dimensions: 2 });
  bodies.set(1, { x: 3, y: 0, width: 0, height: 2 });
  expect(bodies.sweep({ x: 0, y: 1, radius: 0 }, { x: 6, y: 0 }).t).toBe(0.5);
});

test("a ray that lies in a face of a box grazes it, and is never NaN", () => {
  const [bodies, voxels] = [new BodyGrid({ dimensions: 3 }), new VoxelStore()];
  bodies.set(1, voxels.cellBox(0, 0, 0));
  voxels.set(0, 0, 0, 1);
  for (const world of [bodies, voxels]) {
    for (const [along, across] of ["xy", "xz", "yx", "yz", "zx", "zy"]) {
      const origin = { x: 0.5, y: 0.5, z: 0.5, [along]: -2 };
      for (const zero of [0, -0]) {
        const direction = { x: zero, y: zero, z: zero, [along]: 1 };
        // Like a point, it belongs to the box on the lower face only.
        const lower = { ...origin, [across]: 0 };
        const hit = world.raycast({ origin: lower, direction });
        expect([hit.distance, hit.point]).toEqual([2, { ...lower, [along]: 0 }]);
        expect(world.raycast({ origin: { ...origin, [across]: 1 }, direction })).toBeNull();
      }
    }
  }
});
