import type { ByteReader } from "../files/byte-reader.js";
import { headOf } from "../files/bytes.js";

/** No text that is read comes near this. */
const MAX_TEXT = 256;

export type Dictionary = ReadonlyMap<string, string>;

export function readDictionary(content: ByteReader): Dictionary {
  const readText = (): string => headOf(content.take(content.unsigned(4)), MAX_TEXT);
  const dictionary = new Map<string, string>();
  for (let count = content.unsigned(4); count > 0; count--) dictionary.set(readText(), readText());
  return dictionary;
}
