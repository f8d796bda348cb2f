import { ensureCapacity, LITTLE_ENDIAN, NO_INTEGERS, powerOfTwoFor } from "../../internal/arrays.js";
import { badIndex, badType } from "../../internal/checks.js";
import { MAX_RESULTS } from "../../query/constants.js";

const PAIR_STRIDE = 2;

/** Where in a pair its first id is: the high half of a 64-bit word, so that sorting the words sorts the pairs. */
export const FIRST = LITTLE_ENDIAN ? 1 : 0;

/**
 * The pairs of ids that `BodyGrid.pairs` found, in no set order. A reusable list; that call empties it first.
 * Iteration makes a new array for each pair. An index outside the list is a `RangeError`.
 */
export class Pairs implements Iterable<[number, number]> {
  #ids: Uint32Array = new Uint32Array(0);
  #length = 0;
  /** For `without`: a hash table of the other list's pairs, lower id first. A free place has two equal ids. */
  #table = NO_INTEGERS;

  /** The number of pairs. */
  get length(): number {
    return this.#length;
  }

  /** The first id of pair `i`: the lower one, or with `between`, the one in the first mask. */
  firstAt(i: number): number {
    return this.#ids[this.#placeOf(i) + FIRST];
  }

  /** The other id of pair `i`. */
  secondAt(i: number): number {
    return this.#ids[this.#placeOf(i) + 1 - FIRST];
  }

  /** An order that depends only on the contents, for lockstep and rollback: by first id, then second. */
  sort(): this {
    new BigUint64Array(this.#ids.buffer, 0, this.#length).sort();
    return this;
  }

  /**
   * The pairs that `other` lacks either way round, in the order that they have here. `now.without(before)` have just
   * met, and `before.without(now)` have just parted. `out` may be either list.
   * @throws `TypeError` if `other` or `out` is not a `Pairs`.
   */
  without(other: Pairs, out: Pairs = new Pairs()): Pairs {
    checkPairs("other", other);
    checkPairs("out", out);
    const size = PAIR_STRIDE * powerOfTwoFor(2 * other.length);
    this.#table = ensureCapacity(this.#table, size).fill(0, 0, size);
    const table = this.#table;
    for (let i = 0; i < other.length; i++) probe(table, size, other.firstAt(i) | 0, other.secondAt(i) | 0, true);
    const ids = this.#ids;
    const end = this.#length * PAIR_STRIDE;
    out.endPairsAt(0);
    for (let at = 0; at < end; at += PAIR_STRIDE) {
      const first = ids[at + FIRST] | 0;
      const second = ids[at + 1 - FIRST] | 0;
      if (!probe(table, size, first, second, false)) out.addPair(first, second);
    }
    return out;
  }

  /** Each pair, as a new array. */
  *[Symbol.iterator](): Iterator<[number, number]> {
    for (let i = 0; i < this.length; i++) yield [this.firstAt(i), this.secondAt(i)];
  }

  /**
   * Makes room for `count` more pairs and returns the array to write them in, unless they might pass the limit.
   * @internal
   */
  reservePairs(count: number): Uint32Array | undefined {
    if (this.#length + count > MAX_RESULTS) return undefined;
    this.#ids = ensureCapacity(this.#ids, (this.#length + count) * PAIR_STRIDE);
    return this.#ids;
  }

  /** @internal */
  endPairsAt(length: number): void {
    this.#length = length;
  }

  /**
   * Takes the ids signed or not.
   * @internal
   */
  addPair(first: number, second: number): void {
    const ids = this.reservePairs(1);
    if (ids === undefined) {
      this.#length = 0;
      throw new RangeError(`A list holds at most ${MAX_RESULTS} pairs; spread the bodies out, or use options.between.`);
    }
    const at = this.#length++ * PAIR_STRIDE;
    ids[at + FIRST] = first;
    ids[at + 1 - FIRST] = second;
  }

  #placeOf(i: number): number {
    if (i >>> 0 !== i || i >= this.#length) throw badIndex(i, this.#length);
    return i * PAIR_STRIDE;
  }
}

/** A list is told by a method, since the ESM and CJS builds each have their own class. */
export function checkPairs(name: string, list: Pairs): void {
  if (typeof list?.addPair !== "function") throw badType(name, list, "a Pairs list");
}

/** Whether the first `size` numbers of the table hold the pair, by linear probing. If not, `adds` puts it there. */
function probe(table: Int32Array, size: number, a: number, b: number, adds: boolean): boolean {
  const low = b ^ ((a ^ b) & (0 - +(a < b)));
  const high = a ^ b ^ low;
  let at = Math.imul(Math.imul(low, 0x85ebca6b) ^ high, 0x9e3779b1) >>> (Math.clz32(size) + 1);
  for (at &= -PAIR_STRIDE; table[at] !== table[at + 1]; at = (at + PAIR_STRIDE) & (size - 1)) {
    if (table[at] === low && table[at + 1] === high) return true;
  }
  if (adds) {
    table[at] = low;
    table[at + 1] = high;
  }
  return false;
}
