import { Block } from "../cells/block.js";
import { MAX_BULK_CELLS } from "../cells/cell-field.js";
import { MAX_CELL, readRange, toCells } from "../cells/lattice.js";
import { BitReader, BitWriter } from "../internal/bits.js";
import { badType, checkLimit, checkObject, tagOf } from "../internal/checks.js";
import { type Format, HEADER_BYTES, seal, unseal, viewOf } from "../internal/envelope.js";
import { FormatError } from "../internal/format-error.js";
import type { CellRange, Cells } from "../query/types.js";
import type { VoxelStore } from "./voxel-store.js";

// docs/multiplayer.md describes the format: LZ77 whose only distances are a voxel's three earlier neighbours.
const BLOCK: Format = { name: "a block of voxels", magic: "PVXB", version: 1 };
/** After the header come `from` and `to`, as six int32. */
const STEPS_AT = HEADER_BYTES + 24;
const VALUE_BITS = 16;

// A step begins with its kind: a literal, or a copy along x, y or z.
const STEP_BITS = 2;
const LITERAL = 0;
const ALONG_X = 1;
const ALONG_Z = 3;
/** Up to this many voxels, a loop is faster than `copyWithin`. */
const LONG_COPY = 48;

/** 2^24: a cube of 256, in 32 MiB. */
const DEFAULT_MAX_CELLS = 16_777_216;
const SUBJECT = "The block";

/**
 * Any block of voxels as compact, checked bytes: for the network, undo and prefabs. The same voxels give the same
 * bytes, whatever the store's `chunkSize`.
 * @throws `RangeError` or `TypeError` for a bad range, or past 2^28 cells; `Error` where a chunk is not resident.
 */
export function encodeVoxels(voxels: VoxelStore, cells: CellRange): Uint8Array<ArrayBuffer> {
  if (voxels?.voxelSize === undefined) throw badType("voxels", voxels, "a VoxelStore");
  const block = readRange(cells, false);
  if (!block.empty) voxels.field.store.keeper?.checkResident(block);
  const writer = new BitWriter(STEPS_AT);
  writeSteps(voxels.read(cells), distancesIn(block), writer);
  const bytes = writer.finish();
  const view = viewOf(bytes);
  const { minX, minY, minZ, maxX, maxY, maxZ } = block;
  for (const [i, at] of [minX, minY, minZ, maxX, maxY, maxZ].entries()) view.setInt32(HEADER_BYTES + 4 * i, at, true);
  seal(bytes, BLOCK);
  return bytes;
}

/**
 * What `encodeVoxels` was given, ready for `write`.
 * @param options `maxCells` is the largest block to accept, since a few bytes can stand for a vast one. Default 2^24.
 * @throws `FormatError` for whatever is wrong with the bytes; `TypeError` if they are not a `Uint8Array`.
 */
export function decodeVoxels(
  bytes: Uint8Array,
  options: { maxCells?: number } = {},
): {
  /** The block's range. */
  cells: Cells;
  /** Its voxels, along x, then y, then z. */
  values: Uint16Array;
} {
  if (tagOf(bytes) !== "Uint8Array") throw badType("bytes", bytes, "a Uint8Array");
  checkObject("options", options);
  const { maxCells = DEFAULT_MAX_CELLS } = options;
  checkLimit("options.maxCells", maxCells);
  unseal(bytes, BLOCK, SUBJECT);
  const block = readBlock(bytes);
  const { volume } = block;
  if (volume > MAX_BULK_CELLS) refuse(`it has ${volume} cells, and none has over ${MAX_BULK_CELLS}`);
  if (volume > maxCells) throw new FormatError(`${SUBJECT} has ${volume} cells, but options.maxCells is ${maxCells}.`);
  const values = new Uint16Array(volume);
  readSteps(new BitReader(bytes, STEPS_AT), distancesIn(block), values);
  return { cells: toCells(block, false), values };
}

/** How far back each kind of step copies from. */
function distancesIn({ minX, minY, maxX, maxY }: Block): number[] {
  return [0, 1, maxX - minX, (maxX - minX) * (maxY - minY)];
}

/** Greedy: the longest copy, or else a literal. */
function writeSteps(values: Uint16Array, distances: number[], writer: BitWriter): void {
  const palette = new Map<number, number>();
  for (let at = 0; at < values.length; ) {
    let step = LITERAL;
    let length = 0;
    for (let along = ALONG_X; along <= ALONG_Z; along++) {
      const found = measureCopy(values, at, distances[along]);
      if (found <= length) continue;
      step = along;
      length = found;
    }
    writer.write(step, STEP_BITS);
    if (step === LITERAL) {
      const value = values[at++];
      const slot = palette.get(value);
      writer.write(slot ?? palette.size, bitLength(palette.size));
      if (slot !== undefined) continue;
      writer.write(value, VALUE_BITS);
      palette.set(value, palette.size);
    } else {
      writer.writeGamma(length);
      at += length;
    }
  }
}

function measureCopy(values: Uint16Array, start: number, distance: number): number {
  if (distance > start) return 0;
  let at = start;
  while (at < values.length && values[at] === values[at - distance]) at++;
  return at - start;
}

function readBlock(bytes: Uint8Array): Block {
  if (bytes.length < STEPS_AT) refuse("it ends within its range");
  const view = viewOf(bytes);
  const ends = [0, 1, 2, 3, 4, 5].map((i) => view.getInt32(HEADER_BYTES + 4 * i, true));
  for (let axis = 0; axis < 3; axis++) {
    const [from, to] = [ends[axis], ends[axis + 3]];
    if (Math.abs(from) > MAX_CELL || from > to || to > MAX_CELL + 1) refuse(`no range runs from ${from} to ${to}`);
  }
  const block = new Block();
  block.set(ends[0], ends[1], ends[2], ends[3], ends[4], ends[5]);
  return block;
}

function readSteps(reader: BitReader, distances: number[], values: Uint16Array): void {
  const palette: number[] = [];
  for (let at = 0; at < values.length && reader.left >= 0; ) {
    const step = reader.read(STEP_BITS);
    if (step === LITERAL) {
      const slot = reader.read(bitLength(palette.length));
      if (slot > palette.length || slot >> VALUE_BITS !== 0) refuse(`its palette has no slot ${slot}`);
      if (slot === palette.length) palette.push(reader.read(VALUE_BITS));
      values[at++] = palette[slot];
    } else {
      const distance = distances[step];
      const end = at + reader.readGamma();
      if (distance > at || end > values.length) refuse("a copy reaches outside it");
      // What has been copied repeats, so each piece may be twice as long as the last.
      for (const from = at - distance; end - at > LONG_COPY; ) {
        const length = Math.min(end - at, at - from);
        values.copyWithin(at, from, from + length);
        at += length;
      }
      for (; at < end; at++) values[at] = values[at - distance];
    }
  }
  if (reader.left < 0) refuse("it ends before its last voxel");
  if (reader.left >= 8) refuse("it goes on after its last voxel");
}

function bitLength(value: number): number {
  return 32 - Math.clz32(value);
}

function refuse(cause: string): never {
  throw new FormatError(`${SUBJECT} is damaged: ${cause}.`);
}
