import { ensureCapacity, LITTLE_ENDIAN } from "../../internal/arrays.js";
import { badIndex } from "../../internal/checks.js";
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
