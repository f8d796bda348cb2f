import { RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import type { ChunkStore } from "../store/chunk-store.js";

/** Well above the rounding of a cell's border, as a share of the largest coordinate, and well below the tolerance. */
export const ROUNDING = RELATIVE_TOLERANCE / 256;

/** Whether a block of the store is all air. Unloaded space is not. */
export function isLoadedAir(
  store: ChunkStore,
  minX: number,
  minY: number,
  minZ: number,
  maxX: number,
  maxY: number,
  maxZ: number,
): boolean {
  const { table, shift } = store;
  const last = (1 << shift) - 1;
  for (let z = minZ, endZ = z; z < maxZ; z = endZ) {
    endZ = Math.min((z | last) + 1, maxZ);
    for (let y = minY, endY = y; y < maxY; y = endY) {
      endY = Math.min((y | last) + 1, maxY);
      for (let x = minX, endX = x; x < maxX; x = endX) {
        endX = Math.min((x | last) + 1, maxX);
        const chunk = table.find(x >> shift, y >> shift, z >> shift);
        if (chunk === null ? store.keeper !== null : !chunk.isAir(x, y, z, endX, endY, endZ)) return false;
      }
    }
  }
  return true;
}
