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
  if (minX >= maxX || minY >= maxY || minZ >= maxZ) return true;
  if (((minX ^ (maxX - 1)) | (minY ^ (maxY - 1)) | (minZ ^ (maxZ - 1))) >> shift === 0) {
    const chunk = table.find(minX >> shift, minY >> shift, minZ >> shift);
    return chunk === null ? store.keeper === null : chunk.isAir(minX, minY, minZ, maxX, maxY, maxZ);
  }
  // It is cut in two at a border of chunks.
  const cutX = ((maxX - 1) >> shift) << shift;
  const cutY = ((maxY - 1) >> shift) << shift;
  const cutZ = ((maxZ - 1) >> shift) << shift;
  if (minX < cutX) {
    return (
      isLoadedAir(store, minX, minY, minZ, cutX, maxY, maxZ) && isLoadedAir(store, cutX, minY, minZ, maxX, maxY, maxZ)
    );
  }
  if (minY < cutY) {
    return (
      isLoadedAir(store, minX, minY, minZ, maxX, cutY, maxZ) && isLoadedAir(store, minX, cutY, minZ, maxX, maxY, maxZ)
    );
  }
  return (
    isLoadedAir(store, minX, minY, minZ, maxX, maxY, cutZ) && isLoadedAir(store, minX, minY, cutZ, maxX, maxY, maxZ)
  );
}
