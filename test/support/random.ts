/** A seeded generator: the same seed gives the same values on every machine. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = scramble(seed ^ 0x5bd1e995);
  }

  /** An integer from 0 to 2^32 - 1. */
  uint32() {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    return scramble(this.#state) >>> 0;
  }

  /** In [0, 1), with all 53 bits in use, so that sums and products round as real data does. */
  next() {
    return ((this.uint32() >>> 11) * 2 ** 32 + this.uint32()) / 2 ** 53;
  }

  /** In [min, max). */
  float(min: number, max: number) {
    return min + (max - min) * this.next();
  }

  /** From `min` to `max`, both included. */
  int(min: number, max: number) {
    return min + Math.floor(this.next() * (max - min + 1));
  }

  chance(probability: number) {
    return this.next() < probability;
  }

  pick<T>(choices: readonly T[]) {
    return choices[this.int(0, choices.length - 1)];
  }

  /** A copy in random order. */
  shuffled<T>(values: Iterable<T>) {
    const result = [...values];
    for (let i = result.length - 1; i > 0; i--) {
      const j = this.int(0, i);
      [result[i], result[j]] = [result[j], result[i]];
    }
    return result;
  }

  /** A unit vector, with no direction favoured. `z` is 0 in 2D. */
  direction(dimensions: 2 | 3 = 3) {
    for (;;) {
      const x = this.float(-1, 1);
      const y = this.float(-1, 1);
      const z = dimensions === 3 ? this.float(-1, 1) : 0;
      const length = Math.sqrt(x * x + y * y + z * z);
      if (length > 0.1 && length <= 1) return { x: x / length, y: y / length, z: z / length };
    }
  }
}

/** Spreads each input bit over the whole word, so that neighbouring seeds are unrelated. */
function scramble(word: number) {
  let bits = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}
