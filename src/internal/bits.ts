import { resized } from "./arrays.js";

// Streams of numbers, each lowest bit first, from the low bit of each byte.

export class BitWriter {
  #bytes = new Uint8Array(1024);
  /** The whole bytes so far. */
  #length = 0;
  /** The bits that are taken in the next one. */
  #used = 0;

  /** Leaves `start` bytes of zeros, which must be under 1,000, before the stream. */
  constructor(start: number) {
    this.#length = start;
  }

  /** `value` must fit in `bits`, which are at most 30. */
  write(value: number, bits: number): void {
    if (this.#length + 5 > this.#bytes.length) this.#bytes = resized(this.#bytes, 2 * this.#bytes.length);
    const bytes = this.#bytes;
    const used = this.#used;
    let at = this.#length;
    bytes[at] |= value << used;
    for (let rest = value >> (8 - used); rest !== 0; rest >>= 8) bytes[++at] = rest;
    this.#length += (used + bits) >> 3;
    this.#used = (used + bits) & 7;
  }

  /** Elias gamma, for a number above 0: a zero for each bit below its highest, a one, and then those bits. */
  writeGamma(value: number): void {
    const bits = 31 - Math.clz32(value);
    this.write(1 << bits, bits + 1);
    this.write(value - (1 << bits), bits);
  }

  finish(): Uint8Array<ArrayBuffer> {
    return this.#bytes.slice(0, this.#length + Math.sign(this.#used));
  }
}

/** Past the end it reads zeros, and `left` is negative. */
export class BitReader {
  readonly #bytes: Uint8Array;
  /** The next byte to take. */
  #at = 0;
  /** Bits that are taken and not yet read, and how many. */
  #held = 0;
  #count = 0;

  constructor(bytes: Uint8Array, start: number) {
    this.#bytes = bytes;
    this.#at = start;
  }

  /** In bits. */
  get left(): number {
    return 8 * (this.#bytes.length - this.#at) + this.#count;
  }

  /** Up to 24 bits. */
  read(bits: number): number {
    for (; this.#count < bits; this.#count += 8) this.#held |= this.#bytes[this.#at++] << this.#count;
    const value = this.#held & ~(-1 << bits);
    this.#held >>>= bits;
    this.#count -= bits;
    return value;
  }

  /** A number of over 29 bits reads as 2^29. */
  readGamma(): number {
    let bits = 0;
    for (; this.#held === 0 && bits < 29; this.#count = 8) {
      bits += this.#count;
      this.#held = this.#bytes[this.#at++] | 0;
    }
    const zeros = 31 - Math.clz32(this.#held & -this.#held);
    bits += zeros;
    if (this.#held === 0 || bits >= 29) return 1 << 29;
    this.read(zeros + 1);
    return (1 << bits) + (bits > 16 ? this.read(16) + (this.read(bits - 16) << 16) : this.read(bits));
  }
}
