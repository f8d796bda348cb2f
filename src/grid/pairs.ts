import { withRoom } from "../internal/arrays.js";

/** 2^24. */
const MAX_PAIRS = 16_777_216;
const PAIR_STRIDE = 2;
const MIN_PAIRS = 16;

/** The first id is the high half of a 64-bit word, so that sorting the words sorts the pairs. */
const FIRST = /* @__PURE__ */ highHalf();

function highHalf(): number {
  return new Uint32Array(BigUint64Array.of(1n).buffer)[0];
}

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

  /** @internal */
  clearPairs(): void {
    this.#length = 0;
  }

  /**
   * Takes the ids signed or not.
   * @internal
   */
  addPair(first: number, second: number): void {
    const at = this.#length * PAIR_STRIDE;
    if (at === this.#ids.length) this.#grow();
    this.#ids[at + FIRST] = first;
    this.#ids[at + 1 - FIRST] = second;
    this.#length++;
  }

  #placeOf(i: number): number {
    if (i >>> 0 !== i || i >= this.#length) {
      throw new RangeError(`i must be an index into a list of ${this.#length}, but is ${String(i)}.`);
    }
    return i * PAIR_STRIDE;
  }

  #grow(): void {
    if (this.#length === MAX_PAIRS) {
      this.#length = 0;
      throw new RangeError(`A list holds at most ${MAX_PAIRS} pairs; spread the bodies out, or use options.between.`);
    }
    // Doubling meets the limit exactly.
    this.#ids = withRoom(this.#ids, Math.max(this.#length + 1, MIN_PAIRS) * PAIR_STRIDE);
  }
}
