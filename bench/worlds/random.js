/** Scrambles a 32-bit integer into a number in [0, 1). */
export function hash(n) {
  let bits = Math.imul(n ^ (n >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** The same sequence for the same seed. */
export class Random {
  #state;

  constructor(seed) {
    this.#state = Math.imul(seed, 0x2c1b3c6d);
  }

  between(min, max) {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    return min + (max - min) * hash(this.#state);
  }

  below(limit) {
    return Math.floor(this.between(0, limit));
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  gaussian() {
    return Math.sqrt(-2 * Math.log(1 - this.between(0, 1))) * Math.cos(this.between(0, 2 * Math.PI));
  }

  /** A unit vector, uniform over those whose y lies in the range. */
  direction(minY = -1, maxY = 1) {
    const y = this.between(minY, maxY);
    const angle = this.between(0, 2 * Math.PI);
    const across = Math.sqrt(1 - y * y);
    return [across * Math.cos(angle), y, across * Math.sin(angle)];
  }
}
