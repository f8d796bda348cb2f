import { classOf } from "./place.js";

/** Undefined unless `file` is bytes, of this realm or another. */
export function bytesOf(file: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(file)) return new Uint8Array(file.buffer, file.byteOffset, file.byteLength);
  return classOf(file).endsWith("ArrayBuffer") ? new Uint8Array(file as ArrayBuffer) : undefined;
}

/** The first bytes as characters, for telling formats apart. */
export function headOf(bytes: Uint8Array, length: number): string {
  return String.fromCharCode(...bytes.subarray(0, length));
}
