import type { CellMask } from "../../cells/store/cell-mask.js";
import type { Chunk } from "../../cells/store/chunk.js";
import { runs } from "../../cells/store/runs.js";
import { bitsFor } from "../../cells/store/slot-bits.js";
import { type Format, HEADER_BYTES, isSealed, seal, unseal, viewOf } from "../../internal/envelope.js";
import { FormatError } from "../../internal/format-error.js";

// docs/streaming.md describes both records. Numbers are little-endian.
const CHUNK: Format = { name: "a chunk record", magic: "PVXC", version: 1 };
const META: Format = { name: "a meta record", magic: "PVXM", version: 1 };

// Both bodies begin with the chunk size and a byte that no text encoding keeps.
const SIZE_AT = HEADER_BYTES;
const NOT_TEXT_AT = SIZE_AT + 1;
const NOT_TEXT = 0xff;
const META_BYTES = NOT_TEXT_AT + 1;
// A chunk goes on with the last slot of its palette, its coordinates, the palette, and a slot for each cell.
const LAST_SLOT_AT = META_BYTES;
const COORDINATES_AT = LAST_SLOT_AT + 2;
const PALETTE_AT = COORDINATES_AT + 12;

export const META_KEY = "meta";

/** Which chunk a record is of, and its size. */
export type ChunkPlace = Pick<Chunk, "x" | "y" | "z" | "shift">;

export function keyOf({ x, y, z }: ChunkPlace): string {
  return `${x}_${y}_${z}`;
}

export function encodeMeta(chunkSize: number): Uint8Array<ArrayBuffer> {
  const bytes = startRecord(META_BYTES, chunkSize);
  seal(bytes, META);
  return bytes;
}

/** @param subject What a message begins with. */
export function checkMeta(bytes: Uint8Array, chunkSize: number, subject: string): void {
  openRecord(bytes, META, META_BYTES, chunkSize, subject);
  checkLength(bytes, META_BYTES, subject);
}

export function valuesOf(chunk: Chunk): Int32Array {
  return chunk.unpack(new Int32Array(1 << (3 * chunk.shift)));
}

/**
 * The record that results from laying the `changed` of `values` over the `stored` one. Where that is missing or
 * damaged, `values` is the best copy that there is. It overwrites `values`.
 * @throws `FormatError` if the stored record is whole but does not suit.
 */
export function mergeChunk(
  stored: Uint8Array | undefined,
  chunk: ChunkPlace,
  values: Int32Array,
  changed: CellMask,
): Uint8Array<ArrayBuffer> {
  if (stored !== undefined && !changed.full && isSealed(stored)) decodeChunk(stored, chunk, values, changed);
  return encodeChunk(chunk, values);
}

/** The same cells always give the same bytes. */
export function encodeChunk(chunk: ChunkPlace, values: Int32Array): Uint8Array<ArrayBuffer> {
  const { palette, slots, ends } = runs.read(values, values.length);
  const bits = bitsFor(palette.length);
  const slotsAt = PALETTE_AT + 2 * palette.length;
  const bytes = startRecord(slotsAt + (values.length * bits) / 8, 1 << chunk.shift);

  const view = viewOf(bytes);
  view.setUint16(LAST_SLOT_AT, palette.length - 1, true);
  for (const [axis, at] of [chunk.x, chunk.y, chunk.z].entries()) view.setInt32(COORDINATES_AT + 4 * axis, at, true);
  for (const [slot, value] of palette.entries()) view.setUint16(PALETTE_AT + 2 * slot, value, true);
  for (let index = 0, bit = 0, run = 0; bits > 0 && index < values.length; index++, bit += bits) {
    if (index === ends[run]) run++;
    if (bits === 16) view.setUint16(slotsAt + 2 * index, slots[run], true);
    else bytes[slotsAt + (bit >> 3)] |= slots[run] << (bit & 7);
  }
  seal(bytes, CHUNK);
  return bytes;
}

/** Takes a record's word for it. */
export function placeOf(bytes: Uint8Array): ChunkPlace {
  const [x, y, z] = [0, 1, 2].map((axis) => viewOf(bytes).getInt32(COORDINATES_AT + 4 * axis, true));
  return { x, y, z, shift: 31 - Math.clz32(bytes[SIZE_AT]) };
}

/**
 * Fills `values`, but for those to `keep`, with what a record holds for `chunk`. Nothing is allocated by what the
 * bytes say.
 * @throws `FormatError`
 */
export function decodeChunk(
  bytes: Uint8Array,
  chunk: ChunkPlace,
  values: Uint16Array | Int32Array,
  keep?: CellMask,
): void {
  const subject = `Chunk ${keyOf(chunk)}`;
  openRecord(bytes, CHUNK, PALETTE_AT, 1 << chunk.shift, subject);
  const view = viewOf(bytes);
  const key = keyOf(placeOf(bytes));
  if (key !== keyOf(chunk)) throw new FormatError(`${subject} is misplaced: its record is that of chunk ${key}.`);

  const count = view.getUint16(LAST_SLOT_AT, true) + 1;
  const bits = bitsFor(count);
  const slotsAt = PALETTE_AT + 2 * count;
  checkLength(bytes, slotsAt + (values.length * bits) / 8, subject);
  if (bits === 0 && keep === undefined) {
    values.fill(view.getUint16(PALETTE_AT, true));
    return;
  }

  const mask = (1 << bits) - 1;
  for (let index = 0, bit = 0; index < values.length; index++, bit += bits) {
    const at = slotsAt + (bit >> 3);
    const slot = bits === 16 ? view.getUint16(at, true) : (bytes[at] >> (bit & 7)) & mask;
    if (slot >= count) throw new FormatError(`${subject} is damaged: it uses slot ${slot} of a palette of ${count}.`);
    if (!keep?.has(index)) values[index] = view.getUint16(PALETTE_AT + 2 * slot, true);
  }
}

function startRecord(length: number, chunkSize: number): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(length);
  bytes[SIZE_AT] = chunkSize;
  bytes[NOT_TEXT_AT] = NOT_TEXT;
  return bytes;
}

function openRecord(bytes: Uint8Array, format: Format, minLength: number, chunkSize: number, subject: string): void {
  unseal(bytes, format, subject);
  if (bytes.length < minLength) checkLength(bytes, minLength, subject);
  if (bytes[SIZE_AT] !== chunkSize) {
    throw new FormatError(`${subject} was saved with chunkSize ${bytes[SIZE_AT]}, but this store's is ${chunkSize}.`);
  }
}

function checkLength(bytes: Uint8Array, length: number, subject: string): void {
  if (bytes.length === length) return;
  throw new FormatError(`${subject} is damaged: it has ${bytes.length} bytes where its contents take ${length}.`);
}
