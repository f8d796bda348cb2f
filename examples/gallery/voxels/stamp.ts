import type { Vec3, VoxelStore } from "partitia";
import { readVox } from "partitia/formats";
import { PAINTED } from "./terrain.js";

/** Builds a MagicaVoxel model into the world, standing on the ground that `site` gives for its radius. */
export async function stampModel(world: VoxelStore, file: File, site: (radius: number) => Vec3): Promise<void> {
  const { voxels, palette } = readVox(await file.arrayBuffer(), { maxCells: 2 ** 22 });
  const bounds = voxels.bounds();
  if (!bounds) throw new Error(`${file.name} has no voxels.`);
  const { min, max } = bounds;
  const foot = site(Math.hypot(max.x - min.x, max.z - min.z) / 2);
  const shift = ({ x, y, z }: Vec3): Vec3 => ({
    x: x + Math.round(foot.x - (min.x + max.x) / 2),
    y: y + Math.round(foot.y - min.y),
    z: z + Math.round(foot.z - (min.z + max.z) / 2),
  });

  for (const cells of voxels.chunks()) {
    const target = { from: shift(cells.from), to: shift(cells.to) };
    // A large model reaches past what the player's anchor holds, and only resident chunks can be edited.
    await world.load(target);
    const values = world.read(target);
    for (const [i, value] of voxels.read(cells).entries()) {
      if (value === 0) continue;
      const [red, green, blue] = palette.subarray(4 * value);
      values[i] = PAINTED | ((red >> 3) << 10) | ((green >> 3) << 5) | (blue >> 3);
    }
    world.write(target, values);
  }
}
