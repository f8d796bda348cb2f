import { Gunzip, Unzlib } from "fflate";
import { decompress as decompressZstd } from "fzstd";
import { crc32 } from "../../internal/crc32.js";
import { FormatError } from "../../internal/format-error.js";
import type { Budget } from "../budget.js";
import { type Place, quote, reasonOf } from "../files/place.js";
import { adler32 } from "./adler32.js";
import { checkZstdFrame } from "./zstd-frame.js";

/** Deflate expands about a thousandfold at most, so a slice of this many bytes comes to a megabyte. */
const SLICE = 1024;

/** Decompresses the layers of one map into one buffer, so that they leave no large garbage. */
export class Decompressor {
  readonly #budget: Budget;
  #buffer = new Uint8Array(0);

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  /** `data` must come to exactly `size` bytes, which are lent until the next call. */
  decompress(data: Uint8Array, method: string, size: number, place: Place): Uint8Array {
    if (!["zlib", "gzip", "zstd"].includes(method)) {
      throw place.error(`the compression ${quote(method)} is unknown; use zlib, gzip, zstd or none`);
    }
    this.#budget.spend("stream", 1, place);
    this.#budget.spend("step", size / 2, place);
    if (size > this.#buffer.length) {
      this.#budget.spend("byte", size, place);
      this.#buffer = new Uint8Array(size);
    }
    const out = this.#buffer.subarray(0, size);
    let length: number;
    try {
      if (method === "zstd") {
        length = checkZstdFrame(data, size, this.#budget, place);
        // The decoder compares its buffer with a number, which would first turn every byte into text.
        if (length === size) decompressZstd(data, Object.assign(out, { valueOf: () => 0 }));
      } else {
        length = inflate(data, method === "zlib", out);
      }
    } catch (error) {
      if (error instanceof FormatError) throw error;
      throw place.error(`the ${method} data is damaged: ${reasonOf(error)}`, error);
    }
    if (length > size) throw place.error(`the ${method} data inflates past the ${size} bytes that its cells take`);
    if (length < size) throw place.error(`the ${method} data inflates to ${length} bytes, but its cells take ${size}`);
    return out;
  }
}

/** Returns the number of bytes, and stops once that passes the length of `out`. */
function inflate(data: Uint8Array, isZlib: boolean, out: Uint8Array): number {
  let length = 0;
  const decoder = new (isZlib ? Unzlib : Gunzip)((piece: Uint8Array) => {
    length += piece.length;
    if (length <= out.length) out.set(piece, length - piece.length);
  });
  for (let at = 0; at < data.length && length <= out.length; at += SLICE) {
    decoder.push(data.subarray(at, at + SLICE), at + SLICE >= data.length);
  }
  if (length !== out.length) return length;
  // The decoders check no sum.
  const trailer = new DataView(data.buffer, data.byteOffset + data.length - 8, 8);
  if (isZlib ? trailer.getUint32(4) === adler32(out) : trailer.getUint32(0, true) === crc32(out)) return length;
  throw new Error("its checksum is wrong");
}
