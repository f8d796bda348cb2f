import { ensureCapacity } from "../../../internal/arrays.js";

/** A bit for each node. */
export class NodeSet {
  #words: Int32Array = new Int32Array(0);

  has(node: number): boolean {
    return node >> 5 < this.#words.length && ((this.#words[node >> 5] >> node) & 1) === 1;
  }

  add(node: number): void {
    if (node >> 5 >= this.#words.length) this.#words = ensureCapacity(this.#words, (node >> 5) + 1);
    this.#words[node >> 5] |= 1 << node;
  }
}
