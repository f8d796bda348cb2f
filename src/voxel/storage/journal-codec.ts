import { CellMask } from "../../cells/store/cell-mask.js";
import type { Chunk } from "../../cells/store/chunk.js";
import { type ChunkPlace, decodeChunk, encodeChunk, placeOf, valuesOf } from "./chunk-codec.js";

// docs/streaming.md describes the text. Each UTF-16 unit below 256 is a byte.
const SEPARATOR = "\u0100";
/** Added to the length of a run of equal bytes. The longest keeps it below the surrogates. */
const RUN = 0x100;

/** One chunk's unsaved edits. The other voxels serve if it has no record yet. */
export interface Patch {
  readonly place: ChunkPlace;
  readonly values: Int32Array;
  readonly changed: CellMask;
}

export function encodePatch(chunk: Chunk, changed: CellMask): string {
  const values = valuesOf(chunk);
  const mask = new Uint8Array(values.length / 8);
  for (let index = 0; index < values.length; index++) if (changed.has(index)) mask[index >> 3] |= 1 << (index & 7);
  return toText(encodeChunk(chunk, values)) + SEPARATOR + toText(mask) + SEPARATOR;
}

/** Passes over a patch that is damaged: it must not keep the world from opening. */
export function* decodePatches(text: string): Generator<Patch> {
  const parts = text.split(SEPARATOR);
  for (let at = 0; at + 1 < parts.length; at += 2) {
    const [record, mask] = [parts[at], parts[at + 1]].map(toBytes);
    const values = new Int32Array(8 * mask.length);
    let place: ChunkPlace;
    try {
      place = placeOf(record);
      decodeChunk(record, place, values);
    } catch {
      continue;
    }
    const changed = new CellMask(values.length);
    // As a reset needs, to replace a record that does not suit.
    if (mask.every((bits) => bits === 0xff)) changed.addAll();
    mask.forEach((bits, byte) => void changed.add(8 * byte, bits));
    if (values.length === 1 << (3 * place.shift)) yield { place, values, changed };
  }
}

/** Run-length encoding, since localStorage is small. */
function toText(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => String.fromCharCode(byte))
    .join("")
    .replace(/(.)\1{2,4095}/gs, (run, byte) => byte + String.fromCharCode(RUN + run.length));
}

function toBytes(text: string): Uint8Array {
  const plain = text.replace(/(.)([\u0101-\u1100])/gs, (_, byte, run) => byte.repeat(run.charCodeAt(0) - RUN));
  return Uint8Array.from(plain, (byte) => byte.charCodeAt(0));
}
