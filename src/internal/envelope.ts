import { crc32 } from "./crc32.js";
import { FormatError } from "./format-error.js";

// Everything that users store begins with four little-endian words: magic, version, total length and checksum.
const VERSION_AT = 4;
const LENGTH_AT = 8;
const CHECKSUM_AT = 12;
/** Where the body begins. A multiple of 8, so a body of doubles can be read in place. */
export const HEADER_BYTES = 16;

export interface Format {
  /** For messages: "a chunk record". */
  readonly name: string;
  /** Four ASCII letters. */
  readonly magic: string;
  /** The one that is written. All from 1 up to it are read. */
  readonly version: number;
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

function checksumOf(bytes: Uint8Array): number {
  return crc32(bytes.subarray(HEADER_BYTES), crc32(bytes.subarray(0, CHECKSUM_AT)));
}

/** Fills in the header of bytes whose body is complete. */
export function seal(bytes: Uint8Array, { magic, version }: Format): void {
  const view = viewOf(bytes);
  for (let at = 0; at < VERSION_AT; at++) bytes[at] = magic.charCodeAt(at);
  view.setUint32(VERSION_AT, version, true);
  view.setUint32(LENGTH_AT, bytes.length, true);
  view.setUint32(CHECKSUM_AT, checksumOf(bytes), true);
}

/** Whether the bytes are a whole record, of any format and version. */
export function isSealed(bytes: Uint8Array): boolean {
  return bytes.length >= HEADER_BYTES && viewOf(bytes).getUint32(CHECKSUM_AT, true) === checksumOf(bytes);
}

/**
 * Checks the header, and with `verify` the checksum.
 * @param subject What a message begins with.
 */
export function unseal(bytes: Uint8Array, format: Format, subject: string, verify = true): void {
  const refuse = (cause: string): never => {
    throw new FormatError(`${subject} ${cause}.`);
  };
  if (bytes.length === 0) refuse("is empty");
  const magic = String.fromCharCode(...bytes.subarray(0, VERSION_AT));
  if (!format.magic.startsWith(magic)) refuse(`is not ${format.name}: it does not begin with "${format.magic}"`);
  if (bytes.length < HEADER_BYTES) refuse(`is truncated: its ${bytes.length} bytes are less than a header`);

  const view = viewOf(bytes);
  const version = view.getUint32(VERSION_AT, true);
  if (version === 0) refuse("is damaged: there is no format version 0");
  if (version > format.version) {
    refuse(`has format version ${version}, newer than the ${format.version} that this partitia reads: upgrade it`);
  }
  const length = view.getUint32(LENGTH_AT, true);
  if (bytes.length < length) refuse(`is truncated: it has ${bytes.length} of its ${length} bytes`);
  if (bytes.length > length) refuse(`is damaged: it has ${bytes.length} bytes and declares ${length}`);
  if (verify && view.getUint32(CHECKSUM_AT, true) !== checksumOf(bytes)) refuse("is damaged: its checksum is wrong");
}
