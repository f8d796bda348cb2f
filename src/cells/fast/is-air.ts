import { RELATIVE_TOLERANCE } from "../../geometry/convex.js";
import type { Chunk } from "../store/chunk.js";
import type { ChunkStore } from "../store/chunk-store.js";

/** Well above the rounding of a cell's border, as a share of the largest coordinate, and well below the tolerance. */
export const ROUNDING = RELATIVE_TOLERANCE / 256;
/** An aligned run of this many cells along x has its slots, or its solid bits, in one word. */
const RUN = 16;

/** Whether a block within the chunk, and along x within one `RUN`, is all air. It reads a row at a time. */
function isAir(
  chunk: Chunk,
  minX: number,
  minY: number,
  minZ: number,
  maxX: number,
  maxY: number,
  maxZ: number,
): boolean {
  const { data, solidStart, shift, solidBits: bits, solidAir: airSlot } = chunk;
  if (bits === 0 || airSlot < 0) return airSlot === 0;
  const wordOfAir = Math.imul(airSlot, bits === 1 ? -1 : 0x5555_5555);
  const row = bits << shift;
  let layerStart = (solidStart << 5) + Math.imul(chunk.indexOf(minX, minY, minZ), bits);
  let solid = 0;
  for (let z = minZ; z < maxZ; z++) {
    for (let y = minY, at = layerStart; y < maxY; y++, at = (at + row) | 0) solid |= (data[at >> 5] ^ wordOfAir) >>> at;
    layerStart = (layerStart + (row << shift)) | 0;
  }
  return solid << (32 - Math.imul(maxX - minX, bits)) === 0;
}

/** As `isAir`, for any block of the store. Unloaded space is not air. */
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
  const lastOfRun = last & (RUN - 1);
  for (let z = minZ, endZ = z; z < maxZ; z = endZ) {
    endZ = Math.min((z | last) + 1, maxZ);
    for (let y = minY, endY = y; y < maxY; y = endY) {
      endY = Math.min((y | last) + 1, maxY);
      for (let x = minX, endX = x; x < maxX; x = endX) {
        endX = Math.min((x | lastOfRun) + 1, maxX);
        const chunk = table.find(x >> shift, y >> shift, z >> shift);
        if (chunk === null ? store.keeper !== null : !isAir(chunk, x, y, z, endX, endY, endZ)) return false;
      }
    }
  }
  return true;
}
