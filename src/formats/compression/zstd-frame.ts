import type { Budget } from "../budget.js";
import { ByteReader } from "../files/byte-reader.js";
import type { Place } from "../files/place.js";

const MAGIC = 0xfd2f_b528;
const SINGLE_SEGMENT = 0x20;
const HAS_CHECKSUM = 0x04;
const RUN_BLOCK = 1;
const COMPRESSED_BLOCK = 2;
const MAX_BLOCK = 131_072;
const MIN_WINDOW = 1024;
const MIN_MATCH = 3;

/**
 * The decoder believes a frame: it allocates the window declared, and works through whatever the blocks claim.
 * So this checks the claims against `size`, the bytes expected, and returns the frame with a window that fits them.
 */
export function tameZstdFrame(frame: Uint8Array, size: number, budget: Budget, place: Place): Uint8Array {
  const reader = new ByteReader(frame, place.where);
  if (reader.unsigned(4) !== MAGIC) throw place.error("the data is not zstd");
  const flags = reader.unsigned(1);
  const declaredWindow = flags & SINGLE_SEGMENT ? size : windowSize(reader.unsigned(1));
  if (reader.unsigned([0, 1, 2, 4][flags & 3]) !== 0) throw place.error("the zstd data needs a dictionary");
  const sizeBytes = [flags & SINGLE_SEGMENT ? 1 : 0, 2, 4, 8][flags >> 6];
  const declared = sizeBytes === 0 ? size : reader.unsigned(sizeBytes) + (sizeBytes === 2 ? 256 : 0);
  if (declared !== size) throw place.error(`the zstd data inflates to ${declared} bytes, but its cells take ${size}`);

  const start = reader.position;
  const blockCount = checkBlocks(reader, size);
  const blocks = frame.subarray(start, reader.position);
  if (flags & HAS_CHECKSUM) reader.take(4);
  if (reader.remaining > 0) throw place.error(`${reader.remaining} stray bytes follow the zstd data`);

  // The decoder silently cuts a block down to the window, so an excess only shows in a window larger than `size`.
  let window = 0;
  while (windowSize(window) <= Math.min(declaredWindow, size)) window++;
  budget.zstd.spend(blockCount * windowSize(window), place);
  const tamed = new Uint8Array(6 + blocks.length);
  tamed.set([...frame.subarray(0, 4), 0, window]);
  tamed.set(blocks, 6);
  return tamed;
}

function windowSize(descriptor: number): number {
  return MIN_WINDOW * ((1 << (descriptor >> 3)) >>> 0) * (1 + (descriptor & 7) / 8);
}

/** Returns their number. */
function checkBlocks(reader: ByteReader, size: number): number {
  let count = 0;
  let capacity = 0;
  for (let last = false; !last; ) {
    count++;
    const header = reader.unsigned(3);
    const type = (header >> 1) & 3;
    const length = header >> 3;
    last = (header & 1) === 1;
    if (length > MAX_BLOCK) throw reader.error(`zstd block ${count} is damaged`);
    const block = reader.take(type === RUN_BLOCK ? 1 : length);
    capacity += type === COMPRESSED_BLOCK ? MAX_BLOCK : length;
    if (type !== COMPRESSED_BLOCK) continue;
    if (MIN_MATCH * countMatches(new ByteReader(block, reader.where)) > Math.min(size, MAX_BLOCK)) {
      throw reader.error(`zstd block ${count} inflates past its size`);
    }
  }
  if (capacity < size) throw reader.error(`the zstd data holds at most ${capacity} bytes, but its cells take ${size}`);
  return count;
}

/** The number of sequences in a compressed block, which follows its literals (RFC 8878, 3.1.1.3). */
function countMatches(block: ByteReader): number {
  const first = block.unsigned(1);
  const type = first & 3;
  const format = (first >> 2) & 3;
  if (type < COMPRESSED_BLOCK) {
    const length = format & 1 ? (first >> 4) + 16 * block.unsigned(format === 1 ? 1 : 2) : first >> 3;
    block.take(type === RUN_BLOCK ? 1 : length);
  } else {
    // Two sizes of equal width follow the first four bits; the stored size is the second.
    const extra = Math.max(format, 1) + 1;
    block.take(block.unsigned(extra) >>> (4 * extra - 2));
  }
  const count = block.unsigned(1);
  if (count < 128) return count;
  return count < 255 ? (count - 128) * 256 + block.unsigned(1) : 0x7f00 + block.unsigned(2);
}
