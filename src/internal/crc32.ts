const SLICES = 8;

/** Slice n says what a byte adds to the checksum when n more bytes follow it. */
const TABLE = /* @__PURE__ */ Int32Array.from({ length: 256 * SLICES }, (_, entry) => {
  let crc = entry & 255;
  for (let bits = 8 * ((entry >> 8) + 1); bits > 0; bits--) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb8_8320 : 0);
  return crc;
});

/** What four bytes add, when `slice` more follow them. */
function ofWord(word: number, slice: number): number {
  const at = 256 * slice;
  const early = TABLE[at + 768 + (word & 255)] ^ TABLE[at + 512 + ((word >> 8) & 255)];
  return early ^ TABLE[at + 256 + ((word >> 16) & 255)] ^ TABLE[at + (word >>> 24)];
}

/** The checksum of gzip. Given the checksum of some `earlier` bytes, it carries on from them. */
export function crc32(bytes: Uint8Array, earlier = 0): number {
  const { length } = bytes;
  const view = new DataView(bytes.buffer, bytes.byteOffset, length);
  let crc = ~earlier;
  let at = 0;
  for (; at + SLICES <= length; at += SLICES) {
    crc = ofWord(crc ^ view.getInt32(at, true), 4) ^ ofWord(view.getInt32(at + 4, true), 0);
  }
  for (; at < length; at++) crc = TABLE[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}
