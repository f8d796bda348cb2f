import { type Place, quote } from "./files/place.js";

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const DIGITS = /* @__PURE__ */ Int8Array.from({ length: 128 }, (_, code) =>
  ALPHABET.indexOf(String.fromCharCode(code)),
);

/** Skips white space and padding. */
export function decodeBase64(text: string, place: Place): Uint8Array {
  const bytes = new Uint8Array(Math.floor(text.length * 0.75));
  let length = 0;
  for (let at = 0, bits = 0, bitCount = 0; at < text.length; at++) {
    const digit = DIGITS[text.charCodeAt(at)];
    if (digit >= 0) {
      bits = (bits << 6) | digit;
      bitCount += 6;
      if (bitCount < 8) continue;
      bitCount -= 8;
      bytes[length++] = bits >> bitCount;
    } else if (!" \t\r\n=".includes(text[at])) {
      throw place.error(`the data is not base64: character ${at} is ${quote(text[at])}`);
    }
  }
  return bytes.subarray(0, length);
}
