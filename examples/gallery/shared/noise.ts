/** A number from 0 to 1 that is always the same for the same two integers. */
export function hash(a: number, b: number): number {
  let bits = Math.imul(a, 0x27d4eb2d) ^ Math.imul(b + 0x3c6ef372, 0x165667b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** Numbers from `low` to `high`, in the same order on every visit. */
export function seeded(seed: number): (low: number, high: number) => number {
  let count = 0;
  return (low, high) => low + (high - low) * hash(seed, count++);
}
