import type { PackedCells } from "./packed-cells.js";
import { lowestBitsOf } from "./slot-bits.js";

/** A set of one chunk's cells, by their index in it. */
export class CellMask {
  /** A bit for each cell; null while it has none of them, or all. */
  #words: Int32Array | null = null;
  #full = false;
  readonly #length: number = 0;

  constructor(length: number) {
    this.#length = length;
  }

  /** Whether `addAll` filled it. */
  get full(): boolean {
    return this.#full;
  }

  has(index: number): boolean {
    return this.#words === null ? this.#full : ((this.#words[index >> 5] >> index) & 1) !== 0;
  }

  /** Adds the cells from `index` on that `bits` names, lowest bit first. They must not pass a multiple of 32. */
  add(index: number, bits = 1): void {
    if (this.#full) return;
    this.#words ??= new Int32Array(this.#length >> 5);
    this.#words[index >> 5] |= bits << index;
  }

  /** Adds the cells that do not hold `value`, of which there must be some. */
  addOthers(cells: PackedCells, value: number): void {
    const slot = cells.findSlot(value);
    if (slot < 0) {
      this.addAll();
      return;
    }
    const { data, bits } = cells;
    const lowestBits = lowestBitsOf(bits);
    const cellsInWord = 32 / bits;
    const log = 31 - Math.clz32(bits);
    for (let index = 0, word = cells.slotsStart; index < this.#length; index += cellsInWord) {
      // Most words hold that slot throughout, or nowhere.
      let others = data[word++] ^ Math.imul(slot, lowestBits);
      for (let step = 1; step < bits; step *= 2) others |= others >>> step;
      others &= lowestBits;
      if (others === lowestBits) this.add(index, -1 >>> -cellsInWord);
      else for (; others !== 0; others &= others - 1) this.add(index + ((31 - Math.clz32(others & -others)) >> log));
    }
  }

  addAll(): void {
    this.#full = true;
    this.#words = null;
  }

  include(other: CellMask | null): this {
    if (other === null) return this;
    if (other.#full) this.addAll();
    other.#words?.forEach((bits, word) => void this.add(32 * word, bits));
    return this;
  }
}
