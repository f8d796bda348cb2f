// Arithmetic on words that are packed with slots of 1, 2, 4, 8 or 16 bits.

/** Times a slot of this many bits, it repeats the slot all through a word. */
export function lowestBitsOf(bits: number): number {
  return bits === 4 ? 0x1111_1111 : bits === 2 ? 0x5555_5555 : bits === 1 ? -1 : bits === 8 ? 0x0101_0101 : 0x1_0001;
}

/** Makes each number of `bits` bits in these words the exclusive or of itself and all before it. */
export function prefixXor(data: Int32Array, start: number, words: number, bits: number): void {
  for (let at = start, carry = 0; at < start + words; at++) {
    let word = data[at] ^ carry;
    if (bits < 2) word ^= word << 1;
    if (bits < 4) word ^= word << 2;
    if (bits < 8) word ^= word << 4;
    if (bits < 16) word ^= word << 8;
    word ^= word << 16;
    data[at] = word;
    carry = (word >>> -bits) | 0;
  }
}

/** The bits that a slot takes in a palette of this many values. */
export function bitsFor(count: number): number {
  let bits = 0;
  while (1 << bits < count) bits = 2 * bits || 1;
  return bits;
}
