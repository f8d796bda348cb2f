import { classOf, type Place } from "./place.js";

// Browsers and Node both have it, but the language's own types do not.
declare const TextDecoder: new (encoding: string, options: { fatal: boolean }) => { decode(bytes: Uint8Array): string };

/** Undefined unless `file` is bytes, of this realm or another. */
export function bytesOf(file: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(file)) return new Uint8Array(file.buffer, file.byteOffset, file.byteLength);
  return classOf(file).endsWith("ArrayBuffer") ? new Uint8Array(file as ArrayBuffer) : undefined;
}

/** The first bytes as characters, for telling formats apart. */
export function headOf(bytes: Uint8Array, length: number): string {
  return String.fromCharCode(...bytes.subarray(0, length));
}

/** UTF-8, unless the first bytes or an XML declaration say otherwise. */
export function decodeText(bytes: Uint8Array, place: Place): string {
  const encoding = encodingOf(headOf(bytes, 128));
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    throw place.error(`the bytes are not ${encoding} text; if the file is whole, save it as UTF-8`, error);
  }
}

function encodingOf(head: string): string {
  if (head.startsWith("\xff\xfe") || head[1] === "\0") return "UTF-16LE";
  if (head.startsWith("\xfe\xff") || head[0] === "\0") return "UTF-16BE";
  const declared = /^\s*<\?xml[^>]*encoding\s*=\s*["']([\w-]+)/.exec(head)?.[1];
  // A declaration that can be read a byte at a time is not in UTF-16, whatever it says.
  return declared === undefined || /^utf/i.test(declared) ? "UTF-8" : declared;
}
