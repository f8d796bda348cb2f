import type { Budget } from "../budget.js";
import { ByteReader } from "../files/byte-reader.js";
import type { Place } from "../files/place.js";
import { readFseTable, SequenceWalker } from "./zstd-sequences.js";

const MAGIC = 0xfd2f_b528;
const SINGLE_SEGMENT = 0x20;
const HAS_CHECKSUM = 0x04;
// The types of a block, and of its literals.
const RUN = 1;
const COMPRESSED = 2;
const MAX_BLOCK = 131_072;
const MIN_WINDOW = 1024;

/**
 * The number of bytes in a Zstandard frame (RFC 8878), or some number above `size`. The decoder believes whatever a
 * frame claims: a dozen bytes can keep it copying for seconds, or for ever. A frame that passes here cannot.
 */
export function checkZstdFrame(frame: Uint8Array, size: number, budget: Budget, place: Place): number {
  const reader = new ByteReader(frame, place.where);
  if (reader.unsigned(4) !== MAGIC) throw place.error("the data is not zstd");
  const flags = reader.unsigned(1);
  const window = flags & SINGLE_SEGMENT ? size : windowSize(reader.unsigned(1));
  if (reader.unsigned([0, 1, 2, 4][flags & 3]) !== 0) throw place.error("the zstd data needs a dictionary");
  const sizeBytes = [flags & SINGLE_SEGMENT ? 1 : 0, 2, 4, 8][flags >> 6];
  const declared = sizeBytes === 0 ? size : reader.unsigned(sizeBytes) + (sizeBytes === 2 ? 256 : 0);
  if (declared !== size) return declared;

  const sequences = new SequenceWalker();
  let total = 0;
  for (let last = false; !last; ) {
    const header = reader.unsigned(3);
    const type = (header >> 1) & 3;
    last = (header & 1) === 1;
    let length = header >> 3;
    const block = reader.take(type === RUN ? 1 : length);
    if (type === COMPRESSED) {
      budget.spend("stream", 1, place);
      const content = new ByteReader(block, place.where);
      length = skipLiterals(content) + sequences.matchedBytes(content, budget);
    }
    total += length;
    if (total > size) return total;
    if (length > Math.min(window, MAX_BLOCK)) throw place.error("the zstd data is damaged: a block is too long");
  }
  if (flags & HAS_CHECKSUM) reader.take(4);
  if (reader.remaining > 0) throw place.error(`${reader.remaining} stray bytes follow the zstd data`);
  return total;
}

function windowSize(descriptor: number): number {
  return MIN_WINDOW * ((1 << (descriptor >> 3)) >>> 0) * (1 + (descriptor & 7) / 8);
}

/** Returns how many literals a compressed block begins with (3.1.1.3.1). */
function skipLiterals(block: ByteReader): number {
  const first = block.unsigned(1);
  const type = first & 3;
  const format = (first >> 2) & 3;
  if (type < COMPRESSED) {
    const count = format & 1 ? (first >> 4) + 16 * block.unsigned(format === 1 ? 1 : 2) : first >> 3;
    block.take(type === RUN ? 1 : count);
    return count;
  }
  // Their number and their stored size, in fields of equal width, follow the first four bits.
  const extra = Math.max(format, 1) + 1;
  const sizes = block.unsigned(extra);
  const stored = new ByteReader(block.take(sizes >>> (4 * extra - 2)), block.where);
  // Huffman weights are read until their bits run out, which they never do if one weight is certain.
  if (type === COMPRESSED && stored.unsigned(1) < 128 && readFseTable(stored, 6, 255).every(({ bits }) => bits === 0)) {
    throw block.error("the zstd data is damaged: its Huffman weights never end");
  }
  return (first >> 4) + 16 * (sizes & ((1 << (4 * extra - 2)) - 1));
}
