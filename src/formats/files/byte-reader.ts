import { Place } from "./place.js";

/** Reads little-endian values in order, and refuses to pass the end. */
export class ByteReader extends Place {
  readonly #bytes: Uint8Array;
  #at = 0;

  constructor(bytes: Uint8Array, where: string) {
    super(where);
    this.#bytes = bytes;
  }

  get position(): number {
    return this.#at;
  }

  get remaining(): number {
    return this.#bytes.length - this.#at;
  }

  /** A view of all that remains, which stays unread. */
  get rest(): Uint8Array {
    return this.#bytes.subarray(this.#at);
  }

  /** A view of the next bytes. */
  take(length: number): Uint8Array {
    const start = this.#advance(length);
    return this.#bytes.subarray(start, this.#at);
  }

  /** An integer of `length` bytes. */
  unsigned(length: number): number {
    const start = this.#advance(length);
    let value = 0;
    for (let at = this.#at - 1; at >= start; at--) value = value * 256 + this.#bytes[at];
    return value;
  }

  #advance(length: number): number {
    if (length > this.remaining) {
      throw this.error(`the data is cut short: ${length} more bytes are needed, but ${this.remaining} remain`);
    }
    this.#at += length;
    return this.#at - length;
  }
}
