import { Gunzip, Unzlib } from "fflate";
import { Decompress } from "fzstd";
import { crc32 } from "../../internal/crc32.js";
import { FormatError } from "../../internal/format-error.js";
import type { Budget } from "../budget.js";
import { type Place, quote, reasonOf } from "../files/place.js";
import { adler32 } from "./adler32.js";
import { tameZstdFrame } from "./zstd-frame.js";

const MIN_SLICE = 1024;

/**
 * Inflates `data`, which must come to exactly `size` bytes. Memory is taken as output arrives, and never on the
 * word of `size` or of a header.
 */
export function decompress(data: Uint8Array, method: string, size: number, budget: Budget, place: Place): Uint8Array {
  const pieces: Uint8Array[] = [];
  let length = 0;
  const collect = (piece: Uint8Array): void => {
    length += piece.length;
    if (length > size) throw place.error(`the ${method} data inflates past the ${size} bytes that its cells take`);
    pieces.push(piece);
  };
  try {
    if (method === "zstd") new Decompress(collect).push(tameZstdFrame(data, size, budget, place), true);
    else if (method === "zlib") pushInSlices(new Unzlib(collect), data, size);
    else if (method === "gzip") pushInSlices(new Gunzip(collect), data, size);
    else throw place.error(`the compression ${quote(method)} is unknown; use zlib, gzip, zstd or none`);
  } catch (error) {
    throw error instanceof FormatError
      ? error
      : place.error(`the ${method} data is damaged: ${reasonOf(error)}`, error);
  }
  if (length < size) throw place.error(`the ${method} data inflates to ${length} bytes, but its cells take ${size}`);

  const bytes = new Uint8Array(size);
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  if (!checksumHolds(data, method, bytes)) throw place.error(`the ${method} data is damaged: its checksum is wrong`);
  return bytes;
}

/** Deflate expands about a thousandfold at most, so no slice overshoots `size` by more than a few times. */
function pushInSlices(decoder: Unzlib | Gunzip, data: Uint8Array, size: number): void {
  const slice = Math.max(MIN_SLICE, Math.floor(size / 256));
  for (let at = 0; at < data.length; at += slice) {
    decoder.push(data.subarray(at, at + slice), at + slice >= data.length);
  }
}

/** The decoders check none. Tiled writes none for zstd. */
function checksumHolds(data: Uint8Array, method: string, bytes: Uint8Array): boolean {
  if (method === "zstd") return true;
  if (data.length < 8) return false;
  const trailer = new DataView(data.buffer, data.byteOffset + data.length - 8, 8);
  return method === "zlib" ? trailer.getUint32(4) === adler32(bytes) : trailer.getUint32(0, true) === crc32(bytes);
}
