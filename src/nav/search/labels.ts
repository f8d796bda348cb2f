import { ensureCapacity } from "../../internal/arrays.js";

/** Labels come in pages of `1 << PAGE_SHIFT` consecutive nodes. */
const PAGE_SHIFT = 8;
const PAGE = 1 << PAGE_SHIFT;
const IN_PAGE = PAGE - 1;

/** 2^20. More room than this is given back when a search ends. */
const MAX_KEPT_SLOTS = 1_048_576;

/**
 * What one search knows of each node. It has them to itself, so any number of searches may be under way, and it takes
 * a page only where it reaches. A node's slot is `pages[node >> PAGE_SHIFT] | (node & IN_PAGE)`.
 */
export class Labels {
  /** The first slot of each page. All that are not taken share page 0, which is never written. */
  pages = new Int32Array(0);
  /** Infinite until reached. */
  costs = new Float64Array(2 * PAGE).fill(Infinity);
  /** How it was reached, in the search's own terms; 0 until then. */
  links = new Int32Array(2 * PAGE);
  /** The pages taken, by their index in `pages`, in the order of their slots. */
  readonly taken: number[] = [];

  /** Makes room in `pages` for the nodes below `count`. */
  reserve(count: number): void {
    this.pages = ensureCapacity(this.pages, (count + IN_PAGE) >> PAGE_SHIFT);
  }

  slotOf(node: number): number {
    return this.pages[node >> PAGE_SHIFT] | (node & IN_PAGE);
  }

  /** A slot that may be written. It may replace `costs` and `links`. */
  claim(node: number): number {
    return (this.pages[node >> PAGE_SHIFT] || this.#takePage(node >> PAGE_SHIFT)) | (node & IN_PAGE);
  }

  /** The reached nodes, in an order that depends on their numbers. */
  forEach(visit: (node: number, slot: number) => void): void {
    for (const page of this.taken) {
      for (let i = 0, first = this.pages[page]; i < PAGE; i++) {
        if (this.costs[first + i] < Infinity) visit((page << PAGE_SHIFT) | i, first + i);
      }
    }
  }

  clear(): void {
    const { taken, pages } = this;
    while (taken.length > 0) pages[taken.pop() as number] = 0;
    if (this.costs.length <= MAX_KEPT_SLOTS) return;
    this.costs = this.costs.slice(0, 2 * PAGE);
    this.links = this.links.slice(0, 2 * PAGE);
  }

  #takePage(page: number): number {
    const first = this.taken.push(page) << PAGE_SHIFT;
    this.costs = ensureCapacity(this.costs, first + PAGE).fill(Infinity, first, first + PAGE);
    this.links = ensureCapacity(this.links, first + PAGE).fill(0, first, first + PAGE);
    this.pages[page] = first;
    return first;
  }
}
