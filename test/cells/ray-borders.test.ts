import { TileGrid, VoxelStore } from "partitia";
import { expect, test } from "vitest";
import { byGeneralWalk } from "./general-walk.js";

const vec = (x, y, z) => ({ x, y, z });

test("a face exactly at maxDistance is hit, and one a hair beyond is not", () => {
  const [tiles, voxels] = [new TileGrid(), new VoxelStore()];
  tiles.set(3, 0, 1);
  voxels.set(3, 0, 0, 1);
  const ray = { origin: vec(0.5, 0.5, 0.5), direction: vec(1, 0, 0) };
  for (const cells of [tiles, voxels]) {
    expect(cells.raycast(ray, { maxDistance: 2.5 })?.distance).toBe(2.5);
    expect(cells.raycast(ray, { maxDistance: 2.5 - 1e-9 })).toBeNull();
  }
});

test("a ray that grazes a voxel's edge as it leaves the chunk answers as in the general walk", () => {
  for (const [leaving, beside, third] of ["xyz", "xzy", "yxz", "yzx", "zxy", "zyx"]) {
    const at = (a, b, c) => ({ ...vec(0, 0, 0), [leaving]: a, [beside]: b, [third]: c });
    const store = new VoxelStore({ chunkSize: 4 });
    const { x, y, z } = at(3, 2, 0);
    store.set(x, y, z, 1);
    for (const nudge of [-1e-13, -1e-15, 0, 1e-15, 1e-13]) {
      const ray = { origin: at(3.25 + nudge, 1.25, 0.5), direction: at(1, 1, 0), length: 2 };
      expect(store.raycast(ray)?.distance).toBe(byGeneralWalk(store, () => store.raycast(ray))?.distance);
    }
  }
});
